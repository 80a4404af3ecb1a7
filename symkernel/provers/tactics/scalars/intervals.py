"""A polynomial in one atom, or a homogeneous one in two, that is positive on an interval or a half-line.

The range is cut until on each piece the polynomial has no negative coefficient in the distances to the ends.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import permutations
from math import comb
from typing import NamedTuple

from flint import fmpq, fmpq_poly

from symkernel.checker.expressions import Expr, number, of_letter
from symkernel.checker.facts import Statement
from symkernel.checker.nodes import Letter
from symkernel.provers.algebra.evident import atom_sign, monomial_sign, unity
from symkernel.provers.algebra.knowledge import Knowledge
from symkernel.provers.algebra.shapes import denominator
from symkernel.provers.derived import Derived
from symkernel.provers.tactics.scalars.premises import Premise
from symkernel.provers.tactics.scalars.steps import UNITY, either_way, product_of, supposed, weighted

_MOST_CUTS, _HIGHEST_DEGREE = 24, 24


class _End(NamedTuple):
    """The fact says that the distance from the atom to this multiple of the base is not negative."""

    at: fmpq
    fact: Derived


@dataclass
class _Line:
    """The goal is `outside` times the polynomial in x/base, times the power of the base that clears it."""

    knowledge: Knowledge
    statement: Statement
    x: Expr
    base: Derived
    outside: Derived
    polynomial: fmpq_poly
    degree: int
    cuts: int = 0

    def proof(self, low: _End | None, high: _End | None) -> Derived | None:
        if (parts := self._parts(low, high)) is not None:
            parts = [product_of([self.outside, own]) for own in parts]
            return self.knowledge.conclude(self.statement, parts, "expanding about the ends of the range")
        cut, self.cuts = _cut(low, high), self.cuts + 1
        if self.cuts > _MOST_CUTS or self.polynomial(cut) < 0:
            return None
        split = Statement(self.x, ">=", number(cut) * self.base.expr)
        above = self.proof(_End(cut, supposed(split)[1]), high)
        below = above and self.proof(low, _End(cut, supposed(split, False)[1]))
        return above and below and either_way(split, above, below, "by cases")

    def _parts(self, low: _End | None, high: _End | None) -> list[Derived] | None:
        n, parts = self.degree, []
        if low and high:
            # These are Bernstein's coefficients. The least of them is a constant that can be taken out.
            width = high.at - low.at
            shifted = self.polynomial(fmpq_poly([low.at, width]))
            values = [sum(shifted[j] * comb(k, j) / comb(n, j) for j in range(k + 1)) for k in range(n + 1)]
            least = max(min(values), 0)
            parts += [weighted(least, product_of([self.base] * n))] if least else []
            weights = [(own - least) * comb(n, k) / width**n for k, own in enumerate(values)]
            near, far = low.fact, high.fact
        elif end := low or high:
            shifted = self.polynomial(fmpq_poly([end.at, 1 if low else -1]))
            weights, near, far = [shifted[k] for k in range(n + 1)], end.fact, self.base
        else:
            return None
        if min(weights) < 0:
            return None
        parts += [weighted(c, product_of([near] * k + [far] * (n - k))) for k, c in enumerate(weights) if c]
        return parts if self.statement.relation == ">=" or any(own.relation == ">" for own in parts) else None


def _cut(low: _End | None, high: _End | None) -> fmpq:
    if low and high:
        return (low.at + high.at) / 2
    if low:
        return low.at + max(abs(low.at), fmpq(1))
    return high.at - max(abs(high.at), fmpq(1)) if high else fmpq(0)


def _in_one_atom(form: Expr, x: Letter, base: Letter | None) -> tuple[fmpq_poly, int] | None:
    """The form where the base is 1, and its degree, if it has no other atoms and is homogeneous with the base."""
    terms = [(dict(monomial), c) for (monomial, _), c in form.terms.items()]
    degrees = {sum(powers.values()) for powers, _ in terms}
    if not terms or not set(form.letters) <= {x, base} or (base and len(degrees) > 1) or denominator(form) != UNITY:
        return None
    return sum((c * fmpq_poly([0, 1]) ** powers.get(x, 0) for powers, c in terms), fmpq_poly()), max(degrees)


def _ends(x: Letter, base: Letter | None, premises: Sequence[Premise]) -> tuple[_End | None, _End | None]:
    """The nearest bounds of the atom."""
    lows, highs = list[_End](), list[_End]()
    for form, fact in premises:
        if (
            fact.relation in (">=", ">")
            and (found := _in_one_atom(form, x, base))
            and found[0].degree() == found[1] == 1
        ):
            constant, slope = found[0].coeffs()
            (lows if slope > 0 else highs).append(_End(-constant / slope, weighted(1 / abs(slope), fact)))
    return max(lows, key=lambda end: end.at, default=None), min(highs, key=lambda end: end.at, default=None)


def on_intervals(knowledge: Knowledge, statement: Statement, premises: Sequence[Premise]) -> Derived | None:
    form = knowledge.normal(statement.expr)
    below = denominator(form)
    (((monomial, _), _),) = (below**-1).terms.items()
    outside, atoms = monomial_sign(knowledge, monomial), (below * form).letters
    choices: list[tuple[Letter, Letter | None]] = [(own, None) for own in atoms if len(atoms) == 1]
    choices += [(x, base) for x, base in permutations(atoms, 2)] if len(atoms) == 2 else []
    for x, base in choices:
        sign, found = atom_sign(knowledge, base) if base else unity(UNITY), _in_one_atom(below * form, x, base)
        if outside is None or sign is None or found is None or found[1] > _HIGHEST_DEGREE:
            continue
        low, high = _ends(x, base, premises)
        if low and high and low.at >= high.at:
            continue
        if fact := _Line(knowledge, statement, of_letter(x), sign, outside, *found).proof(low, high):
            return fact
    return None
