"""The names that a proof makes up: for its indices, and for what the claim's language has no word."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, count

from symkernel.checker.binding import indices_in
from symkernel.checker.letters import index
from symkernel.checker.nodes import Index, Space
from symkernel.language.building import word
from symkernel.language.operators import APPLY, COMPARE, INDEX
from symkernel.language.sorts import POINT, TRUTH, Sort
from symkernel.language.terms import Applied, Term, Variable
from symkernel.language.text import text_of
from symkernel.provers.showing.forms import COLUMN, MATRIX, composed, entry, index_variable, transposed

Parts = Sequence[str | Term]
_INDICES = {"T": "tsrij", "n": "pqrij"}


class Names:
    """None of its names is among those that are `taken`. `glosses` says what each is."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self.taken = set(taken)
        self.glosses: dict[Variable, Parts] = {}
        # For each kernel whose sections are used: the kernel, the matrix of them, and the map from a point to one.
        self.features: dict[object, tuple[Term, Term, Term]] = {}
        self.on_values: set[Variable] = set()  # These are operators to or from the values of functions.
        self._made: dict[object, Variable] = {}
        self._indices: dict[Index, Variable] = {}

    def made(self, key: object, wishes: str, sort: Sort) -> Variable:
        """The name for this key. It is the first of the wishes, which spaces separate, that is free."""
        if key not in self._made:
            name = next(own for own in _spellings(wishes.split()) if own not in self.taken)
            self.taken.add(name)
            self._made[key] = Variable(name, sort, "macro")
        return self._made[key]

    def explained(self, terms: Iterable[Term]) -> list[Parts]:
        """What the made-up names in these terms are, and those in the explanations."""
        parts = {part for term in terms for part in term.walk()}
        glosses: dict[Variable, Parts] = {}
        while new := {name: own for name, own in self.glosses.items() if name in parts and name not in glosses}:
            glosses |= new
            parts |= {part for own in new.values() for term in own if isinstance(term, Term) for part in term.walk()}
        return [*(own for each in self.features.values() for own in _of_features(*each, parts)), *glosses.values()]

    def meet(self, groups: Iterable[Iterable[Index]]) -> None:
        """Name these indices, so that those of one group differ."""
        sets = [{own for own in group if own.is_variable} for group in groups]
        for at in sorted(set[Index]().union(*sets), key=lambda own: (_is_made_up(own), len(own.args[1]), own.key)):
            if at not in self._indices:
                others = {other for group in sets if at in group for other in group}
                self._indices[at] = self._free_name(at.space, others, [] if _is_made_up(at) else [at.args[1]])

    def variable(self, at: Index) -> Variable:
        if at not in self._indices:
            self.meet([[at, *self._indices]])
        return self._indices[at]

    def variables(self, value: object) -> dict[Variable, Index]:
        """Those of its free indices."""
        found = sorted((own for own in indices_in(value) if own.is_variable), key=lambda own: own.key)
        return {self.variable(own): own for own in found}

    def bound(self, of: Space, value: object) -> Index:
        """An index for a sum, which differs from the free ones of the value."""
        variable = self._free_name(of, self.variables(value).values(), [])
        self._indices[at := index(of, f"#page {variable.name}")] = variable
        return at

    def _free_name(self, of: Space, others: Iterable[Index], wishes: list[str]) -> Variable:
        used = {self._indices[own].name for own in others if own in self._indices} | self.taken
        usual = _INDICES.get(of.args[0], "ijlr") if of.kind == "space" else "ijlr"
        return index_variable(next(own for own in _spellings([*wishes, *usual]) if own not in used))


def _is_made_up(at: Index) -> bool:
    """The reader calls an index t if the claim gives it no name, whatever its space is."""
    return not at.args[1].isalpha() or (at.args[1] == "t" and at.space.args[0] != "T")


def _spellings(wishes: Sequence[str]) -> Iterator[str]:
    return chain(wishes, (f"{wishes[0]}{k}" for k in count(1)))


def _of_features(kernel: Term, rows: Term, section: Term, used: set[Term]) -> Iterator[Parts]:
    if rows not in used and section not in used:
        return
    u, t = Variable("u", POINT, "bound", -2), index_variable("t")
    at_u, at_step = (Applied(APPLY, [section, own], sort=COLUMN) for own in (u, word("x[]", t)))
    yield [at_u, " is the section of ", kernel, " at ", u, ", as a vector of its space"]
    if any(own.word is INDEX and own.parts[0] == section for own in used):
        yield [entry(section, COLUMN, t), " is ", at_step]
    if rows in used:
        gram = word("G") if kernel.is_word("K") else Applied(APPLY, [kernel, word("X"), word("X")], sort=MATRIX)
        product = Applied(COMPARE, [gram, composed([rows, transposed(rows)], MATRIX)], ["=="], TRUTH)
        yield [rows, " has the rows ", transposed(at_step), ", so that ", product]
    if others := [own for own in used if own.word is APPLY and own.parts[0] == rows]:
        yield [min(others, key=text_of), " is the same for those points"]
