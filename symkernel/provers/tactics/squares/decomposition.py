"""Finding the squares of which a form is the sum, among more candidates in each round."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations_with_replacement

from flint import fmpq

from symkernel.checker.expressions import Expr, Key, number, of_monomial, total
from symkernel.provers.algebra.knowledge import Knowledge
from symkernel.provers.algebra.shapes import denominator
from symkernel.provers.derived import Derived
from symkernel.provers.tactics.squares.candidates import Candidates, Family, Member
from symkernel.provers.tactics.squares.equations import Equations, Multiple, cut_rules
from symkernel.provers.tactics.squares.factors import first_factors, longer_factors
from symkernel.provers.tactics.squares.gram import Block, Method, Pair, Solution, sum_of_squares
from symkernel.provers.tactics.squares.relevance import bearing_on, complements
from symkernel.provers.tactics.squares.vectors import UNITY, Span, Vector, combination
from symkernel.provers.tactics.squares.weights import Square

# Each time that searches for one claim have failed with so much work in all, the later ones reach less far.
_PATIENCE, _OF_SOLVING = 400_000, 40
_MOST_MULTIPLES = 600


@dataclass(frozen=True)
class Reach:
    """For each round it says whether the factors get another letter, and how many products there may be in all."""

    rounds: tuple[tuple[bool, int], ...]
    method: Method
    longest_form: int
    most_work: int

    def after(self, work: int) -> Reach:
        """What is left of it once so much work has been in vain."""
        share = 1 + work // _PATIENCE
        rounds = tuple((is_longer, max(most // share, min(most, 100))) for is_longer, most in self.rounds)
        method = self.method if share < 4 else Method.EXACT
        return Reach(rounds[: max(2, 5 - share)], method, self.longest_form, max(self.most_work // share, 10_000))


NEAR = Reach(((False, 60), (False, 100)), Method.EXACT, 40, 10_000)
MIDDLE = Reach(((False, 100), (True, 250), (False, 400)), Method.LINEAR, 60, 50_000)
FAR = Reach(((False, 300), (True, 600), (False, 1200), (True, 2000)), Method.SEMIDEFINITE, 120, 200_000)


@dataclass(frozen=True)
class Decomposition:
    """The form is the sum of the squares, and of the multiples of equations with their coefficients."""

    squares: list[Square]
    zeros: list[tuple[Multiple, fmpq]]


class _System:
    """The products of the candidates so far. Each term that they have is one linear equation."""

    def __init__(self, knowledge: Knowledge, form: Expr, signs: Sequence[Derived]) -> None:
        self.knowledge, self.form, self.size = knowledge, form, 0
        self.candidates = Candidates(knowledge, form, signs)
        self.equations = Equations([*bearing_on(knowledge, form, knowledge.equations), *cut_rules(knowledge)])
        self.members: dict[Family, list[Member]] = {}
        self.entries: dict[Family, dict[Pair, Expr]] = {}
        self.multiples: dict[Multiple, Expr] = {}
        self.rows: dict[Key, int] = {key: k for k, key in enumerate(form.terms)}
        self._matched = 0  # So many terms have been matched with the equations.

    def _entered(self, value: Expr) -> Expr:
        for key in value.terms:
            self.rows.setdefault(key, len(self.rows))
        return value

    def widen(self, words: Sequence[Expr], most: int, most_work: int) -> bool:
        """Take in further candidates. Gives False if there is none."""
        before = self.size
        for family, member in self.candidates.nearest_first(words, self.rows, most_work):
            if self.candidates.work > 2 * most_work:
                break
            members = self.members.get(family, [])
            if self.size + len(members) < most and member not in members:
                self.members[family], self.size = [*members, member], self.size + len(members) + 1
                for i, other in enumerate(self.members[family]):
                    entry = self._entered(self.candidates.entry(family, other, member))
                    self.entries.setdefault(family, {})[i, len(members)] = entry
        new, self._matched = list(self.rows)[self._matched :], len(self.rows)
        for multiple in (own for key in new for own in self.equations.through(key, self.form.rows)):
            if multiple not in self.multiples and len(self.multiples) < _MOST_MULTIPLES:
                self.multiples[multiple] = self._entered(self.knowledge.rewritten(multiple.expr))
        return self.size > before

    def _common_denominator(self) -> Expr:
        """Normal forms are unique only where they divide by no open unit."""
        terms = [(key, UNITY) for key in self.rows] if self.knowledge.open_units else []
        return denominator(Expr(self.form.rows, self.form.rows, terms), self.knowledge.open_units)

    def _square(self, family: Family, coefficient: fmpq, shares: Vector) -> Square:
        members = [(self.members[family][i], c) for i, c in shares.items()]
        factor = total((of_monomial(own.monomial, c) * own.word for own, c in members), family.rows, family.columns)
        return Square(coefficient, family.front, family.weight, factor)

    def solved(self, method: Method) -> Decomposition | None:
        rows, below = dict(self.rows), self._common_denominator()
        is_cleared = below != number(1)

        def vector(value: Expr) -> Vector:
            value = self.knowledge.rewritten(below * value) if is_cleared else value
            return {rows.setdefault(key, len(rows)): c for key, c in value.terms.items()}

        zeros, target = Span([vector(own) for own in self.multiples.values()]), vector(self.form)
        entries = [{at: vector(value) for at, value in own.items()} for own in self.entries.values()]
        blocks = [
            Block(k, {i: {i: UNITY} for i, j in own if i == j}, {at: zeros.divided(own[at])[0] for at in own})
            for k, own in enumerate(entries)
        ]
        found: Solution | None = sum_of_squares(blocks, zeros.divided(target)[0], method, self.knowledge.allowance)
        if found is None:
            return None
        taken = (
            (-c * shares[i] * shares[j], entries[k][i, j])
            for k, c, shares in found
            for i, j in combinations_with_replacement(sorted(shares), 2)
        )
        used, multiples = zeros.divided(combination([(UNITY, target), *taken]))[1], list(self.multiples)
        squares = [self._square(list(self.members)[k], c, shares) for k, c, shares in found]
        return Decomposition(squares, [(multiples[k], c) for k, c in used.items()])


def decomposed(knowledge: Knowledge, form: Expr, reach: Reach, lemmas: Sequence[Derived] = ()) -> Decomposition | None:
    """The form is in normal form. The lemmas are signs that are used beside the known ones."""
    if len(form.terms) > reach.longest_form:
        return None
    signs = bearing_on(knowledge, form, [*lemmas, *knowledge.signs, *complements(knowledge, form)])
    system, forms = _System(knowledge, form, signs), [own.expr for own in signs]
    words = first_factors(knowledge, form, forms)
    spent: list[int] = knowledge.notes.setdefault("squares tried", ([],))[0]  # The tuple makes forks share the list.
    reach = reach.after(sum(spent))
    for is_longer, most in reach.rounds:
        if system.candidates.work > reach.most_work:
            break
        if is_longer:
            words = longer_factors(knowledge, words, [form, *forms])
        if system.widen(words, most, reach.most_work) and (found := system.solved(reach.method)):
            return found
    spent.append(system.candidates.work + _OF_SOLVING * system.size * reach.method)
    return None
