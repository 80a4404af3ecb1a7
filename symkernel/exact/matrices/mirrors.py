"""Whether one product of factors is plainly the transpose of another. Balls alone could never show that."""

from __future__ import annotations

from collections.abc import Sequence

from flint import fmpq

from symkernel.exact.matrices.fast.resolvent import Resolvent
from symkernel.exact.matrices.matrix import BallMatrix, DiagonalMatrix, Matrix, RationalMatrix
from symkernel.exact.numbers.quotient import ZERO, Quotient, Scalar


def are_twins(left: Scalar, right: Scalar) -> bool:
    """Whether they are one object, equal rationals, or one formula."""
    if type(left) is Quotient and type(right) is Quotient and left is not right:
        left, right = left - right, ZERO
    return left is right or (type(left) is type(right) is fmpq and left == right)


def are_mirrored(left: Sequence[Matrix | Resolvent], right: Sequence[Matrix | Resolvent]) -> bool:
    """True only if the one product is the transpose of the other. It asks the case nothing."""
    return len(left) == len(right) and all(map(_is_transpose, left, reversed(right)))


def _is_transpose(left: Matrix | Resolvent, right: Matrix | Resolvent) -> bool:
    if (left.height, left.width) != (right.width, right.height):
        return False
    if isinstance(left, Resolvent) and isinstance(right, Resolvent):
        return are_twins(left.shift, right.shift) and _is_transpose(left.base, right.base)
    if isinstance(left, Resolvent) or isinstance(right, Resolvent):
        return False
    if type(left) is RationalMatrix and type(right) is RationalMatrix:
        return (left.transposed() - right).is_zero()
    if DiagonalMatrix in (type(left), type(right)):
        return left is right
    if any(type(u) is BallMatrix and u.transpose_of is v for u, v in ((left, right), (right, left))):
        return True
    if type(left) is type(right) is BallMatrix and left.transpose_of is not None and right.transpose_of is not None:
        return _is_transpose(left.transpose_of, right.transpose_of)
    return all(map(are_twins, left.entries, (entry for own in right.columns() for entry in own)))
