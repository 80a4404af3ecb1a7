"""Finding the squares of which a form is the sum.

Candidates come in rounds. One is taken if a term of its square is a term of the form, or of an earlier candidate's
products. That also fixes the monomial in front of it, so no degrees have to be counted.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations_with_replacement

from flint import fmpq

from symkernel.checker.expressions import Expr, Key, Monomial, Word, number, of_monomial, times, total
from symkernel.checker.nodes import ONE, Letter, Space
from symkernel.deadline import require_time
from symkernel.provers.algebra.evident import atom_sign
from symkernel.provers.algebra.knowledge import Knowledge
from symkernel.provers.algebra.shapes import denominator, quotient
from symkernel.provers.derived import Derived
from symkernel.provers.tactics.squares.equations import Equations, Multiple
from symkernel.provers.tactics.squares.factors import first_factors, longer_factors
from symkernel.provers.tactics.squares.gram import Block, sum_of_squares
from symkernel.provers.tactics.squares.vectors import UNITY, Span, Vector, combination
from symkernel.provers.tactics.squares.weights import Square, Weight, alphabet, bearing_on, complements, weights

# Once searches with so many products in all have failed, the later ones for the same claim stop after two rounds.
_PATIENCE = 5000
_MOST_MULTIPLES = 600
# Factors can be combined in one square if they have the same weight, monomial in front, and shape.
Family = tuple[Weight, Monomial, Space, Space]


@dataclass(frozen=True)
class Reach:
    """For each round it says whether the factors get another letter, and how many products there may be in all."""

    rounds: tuple[tuple[bool, int], ...]
    may_use_floats: bool = False


NEAR = Reach(((False, 60), (False, 100)))
MIDDLE = Reach(((False, 100), (True, 250), (False, 400)))
FAR = Reach(((False, 300), (True, 600), (False, 1200), (True, 2000)), may_use_floats=True)


@dataclass(frozen=True)
class Decomposition:
    """The form is the sum of the squares, and of the multiples of equations with their coefficients."""

    squares: list[Square]
    zeros: list[tuple[Multiple, fmpq]]


class _Search:
    def __init__(self, knowledge: Knowledge, form: Expr, extra: Sequence[Derived]) -> None:
        self.knowledge, self.form = knowledge, form
        self.signs = bearing_on(knowledge, form, [*extra, *knowledge.signs, *complements(knowledge, form)])
        self.equations = Equations(bearing_on(knowledge, form, knowledge.equations))
        self.factors = first_factors(knowledge, form, [own.expr for own in self.signs])
        self.families: dict[Family, list[tuple[Monomial, Expr]]] = {}
        self.entries: dict[Family, dict[tuple[int, int], Expr]] = {}
        self.multiples: dict[Multiple, Expr] = {}
        self.terms: dict[Key, bool] = dict.fromkeys(form.terms, False)  # It says if the term's multiples are there.
        self._products: dict[tuple[Weight, Expr, Expr], Expr] = {}
        self._signs_of_atoms: dict[Letter, Derived | None] = {}
        powers = {atom: [0, *(dict(own).get(atom, 0) for own, _ in form.terms)] for atom in form.letters}
        self._powers = {atom: (min(own), max(own)) for atom, own in powers.items()}
        lefts = [own for rule in knowledge.rules for own, _ in rule.left.terms]
        self._rewrites_monomials = bool(knowledge.open_units) or any(sum(k for _, k in own) > 1 for own in lefts)

    @property
    def size(self) -> int:
        return sum(map(len, self.entries.values()))

    def _product(self, weight: Weight, first: Expr, second: Expr) -> Expr:
        """The normal form of what the two factors add to the square of their sum."""
        if (found := self._products.get((weight, first, second))) is None:
            if weight.numbers:
                found = weight.factor * self._product(Weight((), weight.inner, weight.outer), first, second)
            else:
                found = weight.between(first, second, is_traced=self.form.is_number)
                if first != second:
                    found += weight.between(second, first, is_traced=self.form.is_number)
            is_normal = weight.numbers and not self._rewrites_monomials
            found = self._products[weight, first, second] = found if is_normal else self.knowledge.rewritten(found)
        return found

    def _times(self, monomial: Monomial, value: Expr, count: int = 1) -> Expr:
        terms = [((times(monomial, own), word), count * c) for (own, word), c in value.terms.items()]
        found = Expr(value.rows, value.columns, terms)
        return self.knowledge.rewritten(found) if self._rewrites_monomials else found

    def _halved(self, monomial: Monomial, *, is_bare: bool) -> tuple[Monomial, Monomial] | None:
        """Monomials m and s with m s² as given, if each atom of m is known not to be negative.

        A `bare` monomial multiplies no word. If one of its atoms is a square, that square's own family has it.
        """
        odd = tuple((atom, 1) for atom, k in monomial if k % 2)
        for atom, _ in odd:
            if atom not in self._signs_of_atoms:
                self._signs_of_atoms[atom] = atom_sign(self.knowledge, atom)
            sign = self._signs_of_atoms[atom]
            if sign is None or (is_bare and atom.kind in ("closed", "trace") and sign.rule in ("square", "trace")):
                return None
        return odd, tuple((atom, k // 2) for atom, k in monomial if k // 2)

    def _strangeness(self, monomial: Monomial) -> int:
        """A power counts more where it lies beyond those that the form has of its atom."""
        spans = ((k, *self._powers.get(atom, (0, 0))) for atom, k in monomial)
        return sum(abs(k) + 2 * max(0, least - k, k - most) for k, least, most in spans)

    def _upright(self, factor: Expr) -> Expr:
        """Inside a trace, a factor and its transpose have the same squares, so one of the two shapes is enough."""
        is_turned = self.form.is_number and factor.columns is not ONE and factor.rows.key > factor.columns.key
        return factor.T if is_turned else factor

    def _candidates(self) -> Iterator[tuple[int, Family, Monomial, Expr]]:
        """Each comes with a cost, which counts its letters, its powers and the terms of its square that are new."""
        near: dict[tuple[Word, Letter | None], list[Monomial]] = {}
        for monomial, word in self.terms:
            for atom in (None, *(atom for atom, _ in monomial)):
                near.setdefault((word, atom), []).append(monomial)
        for factor in dict.fromkeys(map(self._upright, self.factors)):
            require_time()
            length = max(len(word) for _, word in factor.terms)
            for weight in weights(self.signs, factor, is_traced=self.form.is_number):
                square, found = self._product(weight, factor, factor), dict[Monomial | None, int]()
                for own, word in square.terms:
                    atom = next((atom for atom, _ in own if atom.kind != "unit"), None)
                    for monomial in (quotient(other, own) for other in near.get((word, atom), ())):
                        found[monomial] = found.get(monomial, 0) + 1
                is_bare = factor.is_number and len(weight.numbers) < 2
                for monomial, count in found.items():
                    if monomial is not None and (halves := self._halved(monomial, is_bare=is_bare)):
                        cost = length + 2 * (len(square.terms) - count) + self._strangeness(monomial)
                        yield cost, (weight, halves[0], factor.rows, factor.columns), halves[1], factor

    def widen(self, most: int) -> bool:
        """Take in further candidates, the nearest first. Gives False if there is none."""
        count = before = self.size
        for _, family, monomial, factor in sorted(self._candidates(), key=lambda own: own[0]):
            members = self.families.get(family, [])
            if (monomial, factor) in members or count + len(members) >= most:
                continue
            members = self.families[family] = [*members, (monomial, factor)]
            count += len(members)
            for i, (other_monomial, other) in enumerate(members):
                twice = 2 if other == factor and other_monomial != monomial else 1
                front = times(family[1], times(monomial, other_monomial))
                entry = self._times(front, self._product(family[0], other, factor), twice)
                self.entries.setdefault(family, {})[i, len(members) - 1] = entry
                self.terms |= {key: False for key in entry.terms if key not in self.terms}
        self._add_multiples()
        return count > before

    def _add_multiples(self) -> None:
        for key in [key for key, is_done in self.terms.items() if not is_done]:
            self.terms[key] = True
            for multiple in self.equations.through(key, self.form.rows):
                if multiple not in self.multiples and len(self.multiples) < _MOST_MULTIPLES:
                    value = self.multiples[multiple] = self.knowledge.rewritten(multiple.expr)
                    self.terms |= {own: False for own in value.terms if own not in self.terms}

    def _common_denominator(self) -> Expr:
        """Normal forms are unique only where they divide by no open unit."""
        terms = [(key, UNITY) for key in self.terms] if self.knowledge.open_units else []
        return denominator(Expr(self.form.rows, self.form.rows, terms), self.knowledge.open_units)

    def solved(self, *, may_use_floats: bool) -> Decomposition | None:
        rows, below = {key: k for k, key in enumerate(self.terms)}, self._common_denominator()

        def vector(value: Expr) -> Vector:
            value = value if below == number(1) else self.knowledge.rewritten(below * value)
            return {rows.setdefault(key, len(rows)): c for key, c in value.terms.items()}

        zeros = Span([vector(own) for own in self.multiples.values()])
        blocks = [
            Block(
                k, {i: {i: UNITY} for i, j in own if i == j}, {at: zeros.divided(vector(e))[0] for at, e in own.items()}
            )
            for k, own in enumerate(self.entries.values())
        ]
        found = sum_of_squares(blocks, zeros.divided(vector(self.form))[0], may_use_floats=may_use_floats)
        if found is None:
            return None
        squares, rest = [], [(UNITY, vector(self.form))]
        for place, c, shares in found:
            family = weight, front, *shape = list(self.families)[place]
            members, entries = self.families[family], self.entries[family]
            factor = total((of_monomial(members[i][0], own) * members[i][1] for i, own in shares.items()), *shape)
            squares.append(Square(c, front, weight, factor))
            pairs = combinations_with_replacement(sorted(shares), 2)
            rest += [(-c * shares[i] * shares[j], vector(entries[i, j])) for i, j in pairs]
        multiples = list(self.multiples)
        return Decomposition(squares, [(multiples[k], c) for k, c in zeros.divided(combination(rest))[1].items()])


def decomposed(knowledge: Knowledge, form: Expr, reach: Reach, extra: Sequence[Derived] = ()) -> Decomposition | None:
    """The form is in normal form. The `extra` signs are used beside the known ones."""
    search = _Search(knowledge, form, extra)
    letters = alphabet(knowledge, [form, *(own.expr for own in search.signs)])
    spent: list[int] = knowledge.notes.setdefault("squares tried", ([],))[0]  # The tuple makes forks share the list.
    for is_longer, most in reach.rounds[: 2 if sum(spent) > _PATIENCE else None]:
        if is_longer:
            search.factors = longer_factors(knowledge, search.factors, letters)
        if search.widen(most) and (found := search.solved(may_use_floats=reach.may_use_floats)):
            return found
    spent += [search.size] * reach.may_use_floats
    return None
