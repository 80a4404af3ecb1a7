"""Known signs as weights, and the squares that they weigh."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

from flint import fmpq

from symkernel.checker.expressions import Expr, Monomial, identity, number, product, trace
from symkernel.checker.reading.state import FUNCTIONS
from symkernel.provers.algebra.evident import monomial_sign, scaled, unity
from symkernel.provers.algebra.knowledge import AstrayError, Knowledge
from symkernel.provers.derived import Derived, by

_MOST_PAIRED = 6


class Weight(NamedTuple):
    """It makes of X the square s X* W X, or s tr(X* W X V), where s is the product of the `numbers`.

    W is `inner` and V is `outer`. One that is missing is the identity.
    """

    numbers: tuple[Derived, ...] = ()
    inner: Derived | None = None
    outer: Derived | None = None

    def between(self, first: Expr, second: Expr, *, is_traced: bool) -> Expr:
        """The bilinear form whose square this is, without the numbers."""
        found = first.T * second if self.inner is None else first.T * self.inner.expr * second
        found = found if self.outer is None else found * self.outer.expr
        return trace(found) if is_traced and not found.is_number else found

    @property
    def is_symmetric(self) -> bool:
        """Whether its matrices are symmetric as they are written."""
        return all(own is None or own.expr == own.expr.T for own in (self.inner, self.outer))

    @property
    def factor(self) -> Expr:
        return product((own.expr for own in self.numbers), number(1))


@dataclass(frozen=True)
class Square:
    """The weight's square of the factor, times a positive coefficient and a monomial that is not negative."""

    coefficient: fmpq
    monomial: Monomial
    weight: Weight
    factor: Expr

    def multiplier(self, knowledge: Knowledge) -> Derived:
        if (sign := monomial_sign(knowledge, self.monomial)) is None:
            raise AstrayError
        for own in (*self.weight.numbers, by("positive", number(self.coefficient), number(1))):
            sign = scaled(own, sign)
        return sign

    def fact(self, knowledge: Knowledge, *, is_traced: bool) -> Derived:
        form = self.weight.inner or unity(self.factor)
        if self.factor != identity(self.factor.rows):
            form = by("square", self.factor, form, reason="a square")
        if self.weight.outer is not None:
            form = by(
                "trace_of_product", form, self.weight.outer, reason="the trace of a product of semidefinite matrices"
            )
        elif is_traced and not form.expr.is_number:
            form = by("trace", form)
        return scaled(self.multiplier(knowledge), form)


def weights(signs: Sequence[Derived], factor: Expr, *, is_traced: bool) -> Iterator[Weight]:
    """Those that fit a factor of this shape, the simplest first."""
    numbers, matrices = ([own for own in signs if own.expr.is_number == flag] for flag in (True, False))
    # The space of all functions has no inner product that a claim could mean.
    inner: list[Derived | None] = [None] * (factor.rows is not FUNCTIONS)
    outer: list[Derived | None] = [None] * (factor.columns is not FUNCTIONS or not is_traced)
    inner += [own for own in matrices if own.expr.rows is factor.rows]
    outer += [own for own in matrices if is_traced and own.expr.rows is factor.columns]
    pairs = list(combinations(numbers[:_MOST_PAIRED], 2)) if factor.is_number else []
    for chosen in [(), *((own,) for own in numbers), *pairs]:
        yield from (Weight(chosen, first, second) for second in outer for first in inner)
