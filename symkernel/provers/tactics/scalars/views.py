"""Two ways to see a goal as a statement about plain numbers: with its names folded, and in normal form.

In both, an atom such as d[t] or a closed word is just a number, with the natural bounds that the other tactics prove.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import permutations

from symkernel.checker.expressions import Expr, number, of_letter, of_word, trace
from symkernel.checker.facts import Statement
from symkernel.checker.letters import after, steps
from symkernel.checker.nodes import BINDERS, ONE, Letter
from symkernel.provers.algebra.evident import atom_sign, unity
from symkernel.provers.algebra.knowledge import Effort, Knowledge
from symkernel.provers.algebra.shapes import all_letters
from symkernel.provers.derived import Derived, by, each_by
from symkernel.provers.tactics.scalars.growth import learn_growth
from symkernel.provers.tactics.scalars.premises import Premise, atoms_in, linked, premises_for
from symkernel.provers.tactics.scalars.signs import on_a_guess
from symkernel.provers.tactics.scalars.steps import ZERO

Prover = Callable[[Knowledge, Statement, Effort], Derived | None]
_OF_NUMBERS = ("function", "unit", "indicator")
_PLAIN = (*_OF_NUMBERS, "name", "dimension", "place")
_MOST_ATOMS, _MOST_COMPARED = 16, 4


@dataclass
class Budget:
    """How many more subgoals may be tried with full effort. The forks of a view share it."""

    goals: int = 60


def _stated_signs(outer: Knowledge) -> list[Derived]:
    return [own for own in outer.signs if own not in outer.notes.get("bounds of functions", ())]


class Scalars(Knowledge):
    """Its prover has only the scalar tactics. What needs more is asked of the `outer` knowledge."""

    def __init__(self, outer: Knowledge, prover: Prover, *, is_folded: bool) -> None:
        super().__init__(prover, is_primal=outer.is_primal)
        self.outer, self.is_folded, self.budget = outer, is_folded, Budget()
        self.allowance = outer.allowance
        if is_folded:
            self.context, self.signs, self.regular = outer.context, _stated_signs(outer), list(outer.regular)
        else:
            vars(self).update(vars(outer.fork()), _prover=prover, open_goals=[])
            self.notes.pop("pending", None)

    def prepare(self, letter: Letter) -> None:
        is_scalar = letter.kind in _OF_NUMBERS or (letter.kind == "inverse" and letter.args[0].is_number)
        if is_scalar or not (self.is_folded or letter.kind in BINDERS):  # A view takes no further index.
            super().prepare(letter)


def is_plain(value: Expr) -> bool:
    """Whether no operator has a part in it."""
    return all(atom.kind in _PLAIN for atom in atoms_in(value))


def _without_inverses(value: Expr) -> Expr:
    def is_free(atom: Letter) -> bool:
        return all(own.kind not in ("inverse", "let") for own in all_letters(atom))

    return Expr(ONE, ONE, [(key, c) for key, c in value.terms.items() if all(is_free(atom) for atom, _ in key[0])])


def _bounds(outer: Knowledge, atom: Letter) -> Iterator[Derived | None]:
    """A name for a square less a correction, as a variance is, tends to lie between 0 and that square."""
    own = of_letter(atom)
    if atom.kind in ("dimension", "place"):
        space = atom.args[0] if atom.kind == "dimension" else steps(after(atom.args[0]))
        yield from (by("whole", space, number(k), reason="it is a whole number") for k in (0, 1))
        yield from each_by("split", atom.args[0], reason="it is a place")[2:] if atom.kind == "place" else ()
    if atom.kind in _PLAIN:
        return
    value = own
    while value.letter is not None and value.letter.kind == "let":
        value = value.letter.args[1]
    if (
        value != own
        and (square := _without_inverses(value))
        and square != value
        and outer.prove(Statement(square, ">="), Effort.EVIDENT)
    ):
        yield on_a_guess(outer, Statement(own, ">="))
        yield on_a_guess(outer, Statement(square, ">=", own))
    else:
        yield outer.prove(Statement(own, ">"), Effort.SIDE) or outer.prove(Statement(own, ">="), Effort.SIDE)


def _natural_bounds(outer: Knowledge, atom: Letter) -> list[Derived]:
    found: dict[Letter, list[Derived]] = outer.notes.setdefault("natural bounds", {})
    if atom not in found:
        found[atom] = []  # A bound is not used in its own proof.
        found[atom] = [own for own in _bounds(outer, atom) if own and own.context <= outer.context]
    return found[atom]


def _schwarz(view: Scalars, atoms: Sequence[Letter]) -> list[Derived]:
    """The inequality for the inner products of vectors whose squared norms occur as well, or one of them."""
    known = atoms_in(*(view.rewritten(own.expr) for own in stated_facts(view.outer, ZERO)))
    found = []
    for atom in dict.fromkeys([*atoms, *known]):
        word = atom.args[0] if atom.kind in ("closed", "trace") else ()
        for k in range(1, len(word)):
            first, second = of_word(word[:k], ONE).T, of_word(word[k:], ONE)
            norms = [trace(own.T * own).letter for own in (first, second)]
            missing = sum(own not in atoms and own not in known for own in norms)
            if first != second and missing <= (atom in known) and any(own in atoms for own in (atom, *norms)):
                found.append((missing, first, second))
    return [
        by("schwarz", first, unity(first), second, reason="the Cauchy–Schwarz inequality")
        for _, first, second in sorted(found, key=lambda own: own[0])[:_MOST_COMPARED]
    ]


def _comparisons(view: Scalars, atoms: Sequence[Letter]) -> Iterator[Derived]:
    """Which of the quadratic forms that occur are plainly larger than others."""
    forms = [of_letter(atom) for atom in atoms if atom.kind in ("closed", "trace") and atom_sign(view, atom)]
    for larger, smaller in permutations(forms[:_MOST_COMPARED], 2):
        is_damped = any(own.kind == "inverse" for own in all_letters(smaller.letters[0]))
        if is_damped and (fact := view.outer.prove(Statement(larger, ">=", smaller), Effort.SIDE)):
            yield fact


def stated_facts(outer: Knowledge, goal: Expr) -> list[Derived]:
    """The facts about numbers that bear on the goal as they were stated."""
    facts = (*_stated_signs(outer), *outer.regular, *outer.notes.get("stated equations", {}).values())
    premises = (Premise(own.expr, own) for own in facts if own.expr.is_number)
    return [own.fact for own in linked(premises, [goal] if goal.letters else [], atoms_in)]


def _with_bounds(view: Scalars, goal: Expr) -> list[Letter]:
    """The atoms that bear on the goal, once the view has their bounds."""
    atoms = atoms_in(goal, *(own.expr for own in stated_facts(view.outer, goal)))[:_MOST_ATOMS]
    for atom in atoms:
        for bound in _natural_bounds(view.outer, atom):
            view.learn(bound)
    return atoms


def view_of(outer: Knowledge, goal: Expr, prover: Prover, *, is_folded: bool) -> Scalars | None:
    """Gives None for the normal form if that shows nothing more than the folded goal does."""
    view = Scalars(outer, prover, is_folded=is_folded)
    stated = _with_bounds(view, goal)
    if is_folded:
        for equation in outer.notes.get("stated equations", {}).values():
            if equation.expr.is_number and equation.context <= view.context:
                view.learn(equation)
    elif all(atom.kind in _PLAIN or outer.normal(of_letter(atom)) == of_letter(atom) for atom in stated):
        return None
    form = view.normal(goal)
    for premise in premises_for(view, form):
        view.normal(premise.form)
    form = view.normal(goal)
    atoms = atoms_in(form, *(own.form for own in premises_for(view, form)))
    for atom in (own for own in atoms[:_MOST_ATOMS] if own not in stated and (is_folded or own.kind != "let")):
        for bound in _natural_bounds(outer, atom):
            view.learn(bound)
    for fact in (*_schwarz(view, atoms), *_comparisons(view, atoms)):
        view.learn(fact)
    learn_growth(view, goal, [*atoms_in(goal), *atoms, *stated])
    return view
