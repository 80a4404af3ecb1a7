"""The part of a paper's problem that bears on one step."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from symkernel.language.arguments import is_argument_name
from symkernel.language.context import PARTS
from symkernel.language.declarations import declared, space_text
from symkernel.language.formulas import Formula, Use
from symkernel.language.words import CLAIM
from symkernel.problems.givens import KINDS_WITH_A_KERNEL, size_names
from symkernel.problems.problem import Problem

# The kernel, the data and the other parts depend on each other, so they count as one name. No user can type it.
_PARTS = "#parts"


class _Links:
    """Which names of a problem each one depends on."""

    def __init__(self, problem: Problem) -> None:
        self.problem, self.own = problem, {*problem.given, *problem.let, *size_names(problem.given)} - {"T"}

    def reached(self, formulas: Iterable[Formula]) -> set[str]:
        """The names that the formulas use, directly or through macros, declarations and values."""
        found, pending = set[str](), [name for formula in formulas for name in self._in(formula)]
        while pending:
            if (name := pending.pop()) not in found:
                found.add(name)
                pending += self._behind(name)
        return found

    def _in(self, formula: Formula) -> list[str]:
        return [name for use in formula.uses() for name in self._of(use)]

    def _of(self, use: Use) -> list[str]:
        if use.form == "keyword":
            return []
        # A given number leaves a word with a bracket alone.
        is_word = use.form == "word" or (use.form != "name" and self.problem.given.get(use.name) == "number")
        if use.name in self.own and not is_word:
            return [use.name]
        if is_argument_name(use.name, "x") or use.name in self.problem.context.named:
            return [use.name, _PARTS]
        if (word := use.word) is None:
            return [use.name]
        return [use.name, _PARTS] if word.needs in PARTS and word.least_needs != CLAIM else []

    def _behind(self, name: str) -> list[str]:
        problem = self.problem
        if name == _PARTS:
            return list(problem.context.named)
        formulas, names = [problem.let.get(name), problem.values.get(name)], [_PARTS] * (name in problem.context.named)
        if name in problem.given:
            declaration = declared(problem.given[name])
            formulas.append(space_text(declaration))
            names += declaration.size_names
            names += [_PARTS] * (declaration.kind in KINDS_WITH_A_KERNEL or name == "T")
        elif name in ("T", "input_dim", "n"):
            names += [_PARTS] * (name != "n" or bool(problem.parts))
        # The value of a given fixes its sizes.
        fixed = (given for given in problem.values if given in problem.given)
        names += [given for given in fixed if name in declared(problem.given[given]).size_names]
        return names + [inner for formula in formulas if formula is not None for inner in self._in(formula)]


def relevant(problem: Problem, formulas: Iterable[Formula]) -> tuple[Problem, tuple[Formula, ...]]:
    """The problem without what the formulas do not depend on, and the hypotheses that went with that.

    Those share no name, size or part with what is kept. So values that meet them extend any instance of the rest.
    """
    links = _Links(problem)
    names, apart = links.reached(formulas), {text: links.reached([text]) for text in problem.assume}
    while joined := [text for text, own in apart.items() if not own or not own.isdisjoint(names)]:
        names = names.union(*map(apart.pop, joined))
    given = {name: text for name, text in problem.given.items() if name in names}
    for name, text in problem.given.items():
        # A size has a meaning only while some given declares it.
        if not (names - size_names(given) - {"T"}).isdisjoint(declared(text).size_names):
            given[name] = text
    kept = replace(
        problem,
        parts=problem.parts if _PARTS in names else {},
        assume=tuple(text for text in problem.assume if text not in apart),
        let={name: text for name, text in problem.let.items() if name in names},
        given=given,
        values={name: text for name, text in problem.values.items() if name in names},
    )
    return kept, tuple(apart)
