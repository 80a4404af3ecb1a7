"""Weighted sums with their common denominator in front. The ledger checks them like any other step."""

from __future__ import annotations

from collections.abc import Sequence

from flint import arb, fmpq

from symkernel.exact.numbers.quotient import ONE, Quotient, Scalar, lowest_terms
from symkernel.exact.numbers.scalars import divide
from symkernel.language.building import product_of
from symkernel.language.operators import POWER
from symkernel.language.terms import Term, Variable
from symkernel.language.tidying import tidy, weighted_sum
from symkernel.spaces.constants import Weighted, combination, scalar_term

_SPARE_BITS = 20


def pulled_out(pairs: Weighted) -> Term:
    """A weighted sum with the common denominator of its weights in front, as in (1/12)(-23 u + 48 v)."""
    pairs = [(weight, factors) for weight, factors in pairs if type(weight) is not fmpq or weight]
    scale = common_scale([weight for weight, _ in pairs]) if len(pairs) > 1 else None
    if scale is not None:
        whole = [(divide(weight, scale), factors) for weight, factors in pairs]
        return product_of([scalar_term(scale), _with_weights_in_front(whole)])
    if all(isinstance(factor, Variable) or factor.word is POWER for _, factors in pairs for factor in factors):
        return combination(pairs)
    return _with_weights_in_front(pairs)


def _with_weights_in_front(pairs: Weighted) -> Term:
    """The sum in which each weight stands before its factors, and never under them."""
    return tidy(weighted_sum((scalar_term(weight), product_of(factors)) for weight, factors in pairs))


def common_scale(values: Sequence[Scalar]) -> Scalar | None:
    """One over the common denominator, or None if that is 1 or would not make things shorter."""
    scale: Scalar = ONE
    for value in values:
        rest = lowest_terms(divide(value, scale))
        if isinstance(rest, Quotient):
            above, below = rest.fraction()
            scale = scale * divide(fmpq(1, rest.ring.content(above).q), Quotient(rest.ring, below))
        elif isinstance(rest, fmpq):
            scale = scale * fmpq(1, rest.q)
        elif isinstance(rest, arb):
            return None
    scale = lowest_terms(scale)
    if not isinstance(scale, fmpq):
        return scale
    largest = max((value.q if isinstance(value, fmpq) else scale.q for value in values), default=scale.q)
    is_much_longer = scale.q.bit_length() > 2 * largest.bit_length() + _SPARE_BITS
    return None if scale == 1 or is_much_longer else scale
