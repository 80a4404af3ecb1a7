"""High powers of a matrix, whose entries grow so fast that their size is estimated first."""

from __future__ import annotations

import operator

from symkernel.exact.matrices.matrix import Matrix, RationalMatrix
from symkernel.exact.numbers.costs import require_affordable
from symkernel.exact.numbers.quotient import ONE, Quotient
from symkernel.exact.numbers.scalars import by_squaring, total


def dense_power(square: Matrix, exponent: int) -> Matrix:
    """For a positive exponent."""
    size = square.height
    if type(square) is RationalMatrix:
        require_affordable("the power of a matrix", bits=size**2 * exponent * (square.bits + size.bit_length()))
    elif Quotient in map(type, square.entries):
        # An entry of the power is about as long as that power of a sum of the entries. Each product of matrices makes
        # size^3 products of such polynomials, one at a time.
        typical = total([ONE, *square.diagonal(), *square.rows()[0]])
        if type(typical) is Quotient:
            typical.ring.require_room([(part, exponent) for part in typical.fraction()], copies=size**3)
    result: Matrix = by_squaring(square, exponent, operator.matmul)
    return result
