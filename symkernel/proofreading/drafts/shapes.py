"""The shapes that most of a paper's formulas agree on. Where they force nothing, custom decides."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeVar

from symkernel.proofreading.drafts.constraints import COLUMN, MATRIX, NUMBER, Demands, Fixed
from symkernel.proofreading.drafts.kinds import Kinds
from symkernel.proofreading.drafts.letters import COMMA, core, holes_in, is_bold, is_capital
from symkernel.proofreading.drafts.sizes import Ties
from symkernel.proofreading.drafts.survey import Survey
from symkernel.tex.atoms import Row

Solver = TypeVar("Solver", Kinds, Ties)
_ROUNDS = 4
_USUAL_NUMBERS = {rf"\{name}" for name in ("lambda", "sigma", "eta", "gamma", "tau", "rho", "kappa")}


class Shapes:
    """`conflicts` are the formulas that were outvoted. `wholes` has the column or matrix of each family of entries."""

    def __init__(self, survey: Survey) -> None:
        self._survey = survey
        self.kinds, self.conflicts = _most(Kinds, survey.demands)
        outvoted = set(self.conflicts)
        kept = [own for own in survey.demands if own not in outvoted]
        wholes = {name: whole for name in survey.names if (whole := self._whole(name))}
        self._guess(kept, wholes)
        self.wholes = {
            name: whole
            for name, whole in wholes.items()
            if self.kinds.of(name) + self.kinds.of(whole) == NUMBER + (COLUMN, MATRIX)[holes_in(name) - 1]
        }
        for name, whole in self.wholes.items():
            kept.insert(0, entries := Demands(survey.places[name]))
            for axis in range(holes_in(name)):
                entries.add("size", whole, detail=(axis, ("length", name, axis)))
        self.ties, conflicts = _most(lambda: Ties(self.kinds), kept)
        self.conflicts += conflicts

    def _whole(self, name: Row) -> Row | None:
        """The same letter without its indices, in its own font or in bold."""
        first = name[0]
        if (
            len(name) > 1
            or holes_in(name) not in (1, 2)
            or any(own.kind != "hole" and own != COMMA for own in first.below)
        ):
            return None
        forms = [(replace(first, below=(), font=font),) for font in (first.font, r"\mathbf", r"\boldsymbol")]
        return next((form for form in forms if first.below and form in self._survey.names), None)

    def _guess(self, demands: Sequence[Demands], wholes: dict[Row, Row]) -> None:
        """The surer a custom is, the sooner it is tried, since each guess may force others."""
        guess, names = self.kinds.guess, list(self._survey.names)
        rules = [rule for own in demands for rule in own.rules]
        sizes = [own for rule in rules if rule.name in ("size", "tie") for own in rule.detail if isinstance(own, Fixed)]
        hints = [hint for own in demands for hint in own.hints]
        for size in sizes:
            guess(size.label, [NUMBER])
        for name in names:
            if is_bold(name[0]):
                guess(name, [MATRIX if is_capital(name[0]) else COLUMN])
        for name in names:
            if core(name[0]).text in _USUAL_NUMBERS or holes_in(name) > 1:
                guess(name, [NUMBER])
            if not is_capital(name[0]):
                guess(name, [NUMBER + COLUMN])
        for name, whole in wholes.items():
            guess(whole, [(COLUMN, MATRIX)[holes_in(name) - 1]])
        has_matrices = any(rule.name == "transpose" for rule in rules) or any(kind == MATRIX for _, kind in hints)
        has_matrices = has_matrices or any(self.kinds.of(name) == MATRIX for name in names)
        for node, kind in hints:
            if kind == NUMBER:
                guess(node, [kind])
        for name in names:
            if is_capital(name[0]):
                guess(name, [MATRIX, NUMBER] if has_matrices else [NUMBER])
        for node, kind in hints:
            guess(node, [kind])
        for matrix, node in (pair for own in demands for pair in own.neighbours):
            if self.kinds.of(matrix) == MATRIX:
                guess(node, [COLUMN])
        for name in names:
            guess(name, [NUMBER, COLUMN, MATRIX])


def _most(fresh: Callable[[], Solver], demands: Sequence[Demands]) -> tuple[Solver, list[Demands]]:
    """A solver that has met most of the demands, and the others.

    A slip that comes early makes the sound formulas after it fail. So those that failed go first in the next round.
    """
    outcomes = []
    for _ in range(_ROUNDS):
        solver = fresh()
        failed: list[Demands] = [own for own in demands if not solver.meet(own)]
        outcomes.append((solver, failed))
        if len(failed) < 2:
            break
        demands = list(dict.fromkeys([*failed, *demands]))
    return min(outcomes, key=lambda outcome: len(outcome[1]))
