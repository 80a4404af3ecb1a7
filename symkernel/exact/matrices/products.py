"""The terms of a lazy matrix: products of factors, what can be read off them, and the order to multiply them in."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeAlias

from flint import fmpq

from symkernel.errors import UndecidedError
from symkernel.exact.matrices.definiteness import is_definite
from symkernel.exact.matrices.fast.resolvent import Resolvent
from symkernel.exact.matrices.matrix import (
    DiagonalMatrix,
    Matrix,
    RationalMatrix,
    identity,
)
from symkernel.exact.numbers.case import POSITIVE
from symkernel.exact.numbers.quotient import Scalar
from symkernel.exact.numbers.scalars import is_surely

Factor: TypeAlias = Matrix | Resolvent
Halves: TypeAlias = tuple[tuple[Factor, ...], tuple[Factor, ...]]


class Term(NamedTuple):
    """`scale` times a product of factors, or times the identity if there are none."""

    scale: Scalar
    factors: tuple[Factor, ...]
    semidefinite: bool = False  # of the product, without the scale; set only where it has been shown


def rotated(factors: tuple[Factor, ...]) -> tuple[tuple[Factor, ...], Halves | None]:
    """For a square product L @ R that narrows in the middle: R @ L, and the two halves."""
    cut = min(range(len(factors)), key=lambda i: factors[i].height)
    return (factors[cut:] + factors[:cut], (factors[:cut], factors[cut:])) if cut else (factors, None)


def is_diagonal(term: Term) -> bool:
    """Whether it has only diagonal factors, or none."""
    return all(type(factor) is DiagonalMatrix for factor in term.factors)


def is_rational(factor: Factor) -> bool:
    if isinstance(factor, Resolvent):
        return type(factor.shift) is fmpq and is_rational(factor.base)
    return type(factor.values if type(factor) is DiagonalMatrix else factor) is RationalMatrix


def surely_passes(test: Callable[[Matrix], bool], factor: Factor) -> bool:
    """Whether a test of definiteness is known to pass. An inverse is as definite as what it inverts."""
    try:
        return test(factor.base.shifted(factor.shift) if isinstance(factor, Resolvent) else factor)
    except UndecidedError:
        return False


def is_definite_term(term: Term) -> bool:
    """True only if it is a positive multiple of the identity or of one definite factor."""
    is_short = len(term.factors) <= 1 and is_surely(term.scale, POSITIVE)
    return is_short and all(surely_passes(is_definite, factor) for factor in term.factors)


def rank_bound(products: Sequence[Term]) -> int:
    """At least the rank of their sum."""
    return sum(min(factor.height for factor in term.factors) for term in products)


def resolvent_of(term: Term, shift: Scalar) -> tuple[Resolvent, Halves | None]:
    factors, outer = rotated(term.factors)
    definite = term.semidefinite and is_surely(shift, POSITIVE)
    return Resolvent(multiplied_out(factors), shift, definite=definite, symmetric=len(factors) == 1), outer


def _cost(left: Factor, right: Factor) -> float:
    """Roughly what a product takes. Symbols are dear, and a resolvent is a solve for each column it is given."""
    if isinstance(left, Resolvent):
        return float("inf") if isinstance(right, Resolvent) else 1000.0 * left.height**2 * right.width
    if isinstance(right, Resolvent):
        return 1001.0 * right.height**2 * left.height
    inner = min(left.width, 20) + 10 if type(left) is DiagonalMatrix else left.width  # its loop runs in Python
    plain = all(type(side) in (RationalMatrix, DiagonalMatrix) for side in (left, right))
    return left.height * inner * right.width * (1.0 if plain else 50.0)


def multiplied_out(factors: Sequence[Factor]) -> Matrix:
    """The product, with the cheapest pair of neighbours taken first."""
    chain = list(factors)
    if all(isinstance(factor, Resolvent) for factor in chain):
        chain.append(identity(chain[-1].width))
    while len(chain) > 1:
        i = min(range(len(chain) - 1), key=lambda i: _cost(chain[i], chain[i + 1])) if len(chain) > 2 else 0
        left, right = chain[i : i + 2]
        if isinstance(right, Resolvent):
            assert isinstance(left, Matrix)
            chain[i : i + 2] = [(right.transposed() @ left.transposed()).transposed()]
        else:
            chain[i : i + 2] = [left @ right]
    assert isinstance(chain[0], Matrix)
    return chain[0]
