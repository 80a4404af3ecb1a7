"""Handelman's certificates: the goal as a sum of products of known signs, and of multiples of known equations."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from operator import add, le, sub
from typing import NamedTuple

from flint import fmpq

from symkernel.checker.expressions import Expr, of_monomial
from symkernel.checker.facts import Statement
from symkernel.deadline import require_time
from symkernel.provers.algebra.evident import monomial_sign
from symkernel.provers.algebra.knowledge import AstrayError, Knowledge, times
from symkernel.provers.algebra.work import Allowance
from symkernel.provers.derived import Derived
from symkernel.provers.tactics.scalars.premises import Premise
from symkernel.provers.tactics.scalars.simplex import combination
from symkernel.provers.tactics.scalars.steps import ABSURD, from_absurdity, product_of, weighted

Powers = tuple[int, ...]
Polynomial = dict[Powers, fmpq]
_ROUNDS, _MOST_PRODUCTS, _MOST_COLUMNS, _MOST_QUICK_COLUMNS, _MOST_TRIALS = 4, 250, 500, 50, 25_000
_ENTRIES_TO_A_TERM = 4  # So many entries of a linear programme take about as long as rewriting one term.
# This row of the programme adds up the weights of the strict terms.
_STRICT: Powers = (1 << 30,)


class _Product(NamedTuple):
    factors: tuple[Premise, ...]
    terms: Polynomial

    @property
    def is_equation(self) -> bool:
        return bool(self.factors) and self.factors[0].relation == "=="


class _Column(NamedTuple):
    """Only an equation may have the sign -1."""

    product: _Product
    multiplier: Powers
    sign: int


def _multiplied(first: Polynomial, second: Polynomial) -> Polynomial:
    found: Polynomial = {}
    for powers, c in first.items():
        for other, other_c in second.items():
            key = tuple(map(add, powers, other))
            found[key] = found.get(key, 0) + c * other_c
    return {key: c for key, c in found.items() if c}


class _Programme:
    """The columns are found backwards from the goal: each cancels a term that is not evidently positive."""

    def __init__(self, form: Expr, relation: str, premises: Sequence[Premise], most_columns: int) -> None:
        self.most_columns = most_columns
        premises = [own for own in premises if own.relation == "==" or (own.relation != "!=" and relation != "==")]
        atoms = {atom for own in (form, *(own.form for own in premises)) for atom in own.letters}
        self.atoms, self.relation = sorted(atoms, key=lambda atom: atom.key), relation
        signs = {own.form.letter: own.relation for own in premises if own.form.letter and own.relation != "=="}
        self.unsigned = [k for k, atom in enumerate(self.atoms) if atom not in signs]
        self.units = [atom.kind == "unit" for atom in self.atoms]
        self.weak = [k for k, atom in enumerate(self.atoms) if signs.get(atom) != ">" and not self.units[k]]
        self.origin, self.goal = (0,) * len(self.atoms), self.polynomial(form)
        self.facts = [_Product((own,), self.polynomial(own.form)) for own in premises if own.form.letter not in signs]
        self.nothing = _Product((), {self.origin: fmpq(1)})
        powers = [self.origin, *self.goal, *(own for fact in self.facts for own in fact.terms)]
        self.lowest, self.highest = (tuple(map(extreme, zip(*powers))) for extreme in (min, max))

    def polynomial(self, form: Expr) -> Polynomial:
        return {tuple(dict(own).get(atom, 0) for atom in self.atoms): c for (own, _), c in form.terms.items()}

    def is_signed(self, powers: Powers) -> bool:
        return self.relation != "==" and not any(powers[k] % 2 for k in self.unsigned)

    def widen(self) -> None:
        """Let each atom have one more power than the goal and the facts give it."""
        self.highest = tuple(own + 1 for own in self.highest)
        self.lowest = tuple(own - is_unit for own, is_unit in zip(self.lowest, self.units))

    def products(self, degree: int) -> list[_Product]:
        """Those of so many facts at most, whose powers spread no further than a column's may."""
        signs, width = [own for own in self.facts if not own.is_equation], tuple(map(sub, self.highest, self.lowest))
        found, layer = list(self.facts), list(enumerate(signs))
        for _ in range(degree - 1):
            pairs, layer = [(k, own, signs[k]) for first, own in layer for k in range(first, len(signs))], []
            for k, own, other in sorted(pairs, key=lambda triple: triple[0])[: 6 * _MOST_PRODUCTS]:
                terms = _multiplied(own.terms, other.terms)
                if all(max(powers) - min(powers) <= most for powers, most in zip(zip(*terms), width)):
                    layer.append((k, _Product((*own.factors, *other.factors), terms)))
                if len(found) + len(layer) >= _MOST_PRODUCTS:
                    break
            found += [own for _, own in layer]
        return found

    def columns(self, products: Sequence[_Product]) -> Iterator[dict[tuple[int, Powers, int], Polynomial]]:
        """More of them after each round. A need is a monomial, and whether a positive term is to meet it."""
        found: dict[tuple[int, Powers, int], Polynomial] = {}
        needs = [
            (own, c > 0) for own, c in self.goal.items() if c < 0 or self.relation != ">=" or not self.is_signed(own)
        ]
        if not self.goal:
            needs = [(own, c > 0) for fact in self.facts for own, c in fact.terms.items()]
        seen, trials = set(needs), 0
        bounds = [[tuple(map(extreme, zip(*own.terms))) for extreme in (min, max)] for own in products]
        for _ in range(_ROUNDS):
            count, later = len(found), []
            for k, product in enumerate(products):
                require_time()
                least = tuple(
                    own if is_unit else 0 for own, is_unit in zip(map(sub, self.lowest, bounds[k][0]), self.units)
                )
                most, is_equation = tuple(map(sub, self.highest, bounds[k][1])), product.is_equation
                trials += len(needs) * len(product.terms)
                for powers, c in product.terms.items():
                    for need, is_positive in needs:
                        sign = 1 if (c > 0) == is_positive else -1
                        if sign < 0 and not is_equation:
                            continue
                        shift = tuple(map(sub, need, powers))
                        if not (all(map(le, least, shift)) and all(map(le, shift, most))) or (k, shift, sign) in found:
                            continue
                        if is_equation or self.is_signed(shift):
                            column = {tuple(map(add, own, shift)): sign * value for own, value in product.terms.items()}
                            found[k, shift, sign] = column
                            later += [
                                (own, value < 0) for own, value in column.items() if value > 0 or self._is_owed(own)
                            ]
                if len(found) > self.most_columns or trials > _MOST_TRIALS:
                    yield found
                    return
            if len(found) > count or not count:
                yield found
            needs = [own for own in dict.fromkeys(later) if own not in seen]
            seen.update(needs)
            if not needs:
                return

    def _is_owed(self, powers: Powers) -> bool:
        """Whether a positive term that is left over must be accounted for. Its sign may be strict for a reason."""
        return self.relation == ">" or not self.is_signed(powers)

    def is_strict(self, column: _Column) -> bool:
        is_weak = any(column.multiplier[k] for k in self.weak)
        return not is_weak and all(own.relation == ">" for own in column.product.factors)

    def solution(self, degree: int, allowance: Allowance) -> tuple[fmpq, list[tuple[_Column, fmpq]]] | None:
        """A multiple of the goal, and weighted columns that add up to it. The multiple 0 shows a contradiction."""
        products = self.products(degree)
        for found in self.columns(products):
            powers = dict.fromkeys([self.origin, *self.goal, *(own for column in found.values() for own in column)])
            slack = [own for own in powers if self.is_signed(own)]
            columns = [_Column(self.nothing, own, 1) for own in slack]
            columns += [_Column(products[k], shift, sign) for k, shift, sign in found]
            vectors = [*({own: fmpq(1)} for own in slack), *found.values()]
            allowance.spend(sum(map(len, vectors)) // _ENTRIES_TO_A_TERM)
            if self.relation != ">":
                weights, scale = combination(vectors, self.goal), fmpq(1)
            else:
                vectors = [own | {_STRICT: fmpq(1)} if self.is_strict(c) else own for c, own in zip(columns, vectors)]
                weights = combination([*vectors, {own: -c for own, c in self.goal.items()}], {_STRICT: fmpq(1)})
                scale = (weights or {}).pop(len(vectors), fmpq(0))
            if weights is not None:
                return scale, [(columns[k], weight) for k, weight in sorted(weights.items())]
        return None

    def fact(self, knowledge: Knowledge, column: _Column, weight: fmpq) -> Derived:
        monomial = tuple((atom, k) for atom, k in zip(self.atoms, column.multiplier) if k)
        if column.product.is_equation:
            return times(of_monomial(monomial, column.sign * weight), column.product.factors[0].fact)
        if (sign := monomial_sign(knowledge, monomial)) is None:
            raise AstrayError
        return product_of([weighted(weight, sign), *(own.fact for own in column.product.factors)])


def as_sum_of_products(
    knowledge: Knowledge,
    statement: Statement,
    premises: Sequence[Premise],
    degrees: Sequence[int],
    *,
    is_wide: bool = False,
    is_quick: bool = False,
) -> Derived | None:
    """Products of so many facts are tried in turn, each times any monomial of evident sign."""
    programme = _Programme(
        knowledge.normal(statement.expr),
        statement.relation,
        premises,
        _MOST_QUICK_COLUMNS if is_quick else _MOST_COLUMNS,
    )
    if is_wide:
        programme.widen()
    has_signs = any(not own.is_equation for own in programme.facts)
    for degree in degrees if has_signs else degrees[:1]:
        if (solution := programme.solution(degree, knowledge.allowance)) is not None:
            scale, columns = solution
            parts = [programme.fact(knowledge, column, weight / (scale or 1)) for column, weight in columns]
            reason = "a sum of products of known signs" if degree > 1 else ""
            if scale or statement.form == ABSURD.form:
                return knowledge.conclude(statement, parts, reason)
            return (absurdity := knowledge.conclude(ABSURD, parts, reason)) and from_absurdity(statement, absurdity)
    return None
