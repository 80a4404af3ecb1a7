"""One draw of a template: its problem, and the answer to each question."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from string import ascii_lowercase
from typing import NamedTuple

from symkernel.derivations.ledger import Ledger
from symkernel.errors import InputError, LimitError, UndecidedError, UndefinedError
from symkernel.exact.deciding.exploration import GenericCase
from symkernel.exercises.formulas import collected
from symkernel.exercises.marking import Key, TruthKey, ValueKey
from symkernel.exercises.solution import answer_term
from symkernel.exercises.templates.drawing import Drawn
from symkernel.exercises.templates.reading import Template
from symkernel.language.arguments import arguments_in, symbols_in
from symkernel.language.context import KERNEL, KERNELS, METRIC, OUTCOMES, PARTS, RIDGE, TARGET
from symkernel.language.formulas import Formula
from symkernel.language.lets import entries_of
from symkernel.language.operators import LIST
from symkernel.language.sorts import NUMBER
from symkernel.language.terms import Term, Variable
from symkernel.problems import entries
from symkernel.problems.claim import Claim
from symkernel.problems.entries import about
from symkernel.problems.givens import size_names
from symkernel.problems.goal import Goal
from symkernel.problems.outcomes import closed_outcome, evaluator_for
from symkernel.problems.preparation import prepare
from symkernel.problems.problem import Problem
from symkernel.problems.problem_files import read_job
from symkernel.problems.reading import READERS
from symkernel.spaces.evaluator import setting_of
from symkernel.spaces.setting import Setting
from symkernel.verbs import checking
from symkernel.verbs.showing import admissible
from symkernel.verbs.verdict import Verdict

REFUSED = "the problem is refused"
_KINDS_OF_ANSWER = "the answer must be one number, column, matrix, function or statement. Ask for each in a question."


class DroppedError(Exception):
    """This draw makes no sheet. Other draws may share the `kind` of its fault, and the `detail` is its own."""

    def __init__(self, kind: str, detail: str = "") -> None:
        super().__init__(kind, detail)
        self.kind, self.detail = kind, detail.rstrip(".")


class Answer(NamedTuple):
    """A yes/no question has a verdict."""

    goal: Goal
    key: Key
    verdict: Verdict | None


class Instance:
    """A drawn given or size keeps its name, and gets a value. Any other name is `inline`: its value is put in."""

    def __init__(self, template: Template, drawn: Drawn) -> None:
        self.template, self.drawn, keys = template, drawn, dict(template.keys)
        with about("given"):
            declared = READERS["given"](keys.get("given", {}))
        given = {*declared, *size_names(declared)}
        self.inline = {name: value for name, value in drawn.items() if name not in given}
        keys |= {key: formula.with_values(self.inline) for key, formula in template.data.items()}
        with about("let"):
            self.macros: Mapping[str, Formula] = READERS["let"](keys.get("let", {}))
        with about("values"):
            self.values: Mapping[str, Formula] = READERS["values"](keys.get("values", {}))
        for name in drawn.keys() & {*self.macros, *self.values}:
            raise InputError(f"{name} is drawn, and is also in let or values. Keep one of them.")
        keys["let"] = entries_of({name: body.with_values(self.inline) for name, body in self.macros.items()})
        keys["values"] = {name: value.with_values(drawn) for name, value in self.values.items()}
        keys["values"] |= {name: value for name, value in drawn.items() if name in given}
        with about("assume"):
            self.assumed = entries.statements(keys.get("assume", ()))
        keys["assume"] = [text.with_values(self.inline) for text in self.assumed]
        self._require_every_draw_used()
        # A template may be a problem file with claims of its own, which the sheets leave alone.
        try:
            self.job = read_job({key: value for key, value in keys.items() if key not in ("claims", "show", "drop")})
        except LimitError:
            raise
        except InputError as error:  # Only some values may be at fault, as with a negative ridge.
            raise DroppedError(REFUSED, str(error)) from None
        self.problem = _tidied(self.job.problem) if template.data else self.job.problem
        self._claims = [Claim(question.answer.with_values(self.inline)) for question in template.questions]
        self._settings: dict[object, Setting] = {}

    def _require_every_draw_used(self) -> None:
        """A misspelt name would otherwise pass for a symbol."""
        template = self.template
        formulas = [*template.data.values(), *template.draws.values(), *template.prose_formulas(), *self.assumed]
        formulas += [*self.macros.values(), *self.values.values(), *(own.answer for own in template.questions)]
        if unused := self.inline.keys() - {use.name for formula in formulas for use in formula.uses()}:
            raise InputError(f"draw: {min(unused)} is used nowhere. Put it in the data or in a question, or remove it.")

    def goal(self, formula: Formula) -> Goal:
        """The goal for a formula of the template."""
        claim = Claim(formula.with_values(self.inline))
        given = [Claim(name) for name in self.problem.values]  # Every value has a use: it is on the sheet.
        return prepare(claim, self.problem, others=[*self._claims, *given], is_statement=False)

    def setting(self, goal: Goal) -> Setting:
        """Goals with the same data share their work."""
        label = tuple(goal.context.values.items()), tuple(goal.context.sizes.items())
        if label not in self._settings:
            self._settings[label] = setting_of(goal.context)
        return self._settings[label]

    def answers(self) -> Iterator[Answer]:
        """Raises DroppedError if a hypothesis is not met, or if an answer cannot be found."""
        for letter, question in zip(ascii_lowercase, self.template.questions):
            with about(f"question ({letter})"):
                try:
                    yield self._answer(self.goal(question.answer), question.marks)
                except UndefinedError as error:
                    raise DroppedError("an answer is undefined", f"in ({letter}), {error}") from None
                except UndecidedError as error:
                    raise DroppedError("an answer was not found", f"in ({letter}), {error}") from None

    def _answer(self, goal: Goal, marks: int | float) -> Answer:
        setting = self.setting(goal)
        self._require_hypotheses(goal, setting)
        if goal.conclusion.sort.kind == "truth":
            verdict = checking.check(goal, setting)
            if verdict.status not in ("holds", "refuted"):
                raise (UndecidedError if verdict.status == "undecided" else UndefinedError)(verdict.reason)
            return Answer(goal, TruthKey(bool(verdict), marks=marks), verdict)
        sort = goal.conclusion.sort
        if {sort.kind, (sort.item or sort).kind} & {"kernel", "truth", "condition"}:
            raise InputError(_KINDS_OF_ANSWER)
        with GenericCase([[]] if goal.is_closed else admissible(goal, setting)[0]) as case:
            value = answer_term(Ledger(evaluator_for(goal.conclusion, goal, setting)), goal.conclusion)
            if case.conditions() and not symbols_in(value):
                raise UndecidedError("it may differ for special values of a symbol. Exclude those in assume")
        if not _can_be_typed(value):
            raise InputError(_KINDS_OF_ANSWER)
        return Answer(goal, ValueKey(value, self._for_marking(value), marks=marks), None)

    def _for_marking(self, value: Term) -> Problem:
        """The problem without what only the question needs. The assumptions matter to an answer in symbols."""
        symbols = symbols_in(value) or (arguments_in(value) and self.problem.data_symbols - self.problem.values.keys())
        used = {name: text for name, text in self.problem.values.items() if name in self.problem.context.named}
        return self.problem if symbols else Problem(self.problem.parts, values=used)

    def _require_hypotheses(self, goal: Goal, setting: Setting) -> None:
        """Those without an open symbol are a filter on the draws. The sheet states the others."""
        fixed = goal.assuming([own for own in goal.hypotheses if goal.is_closed or is_fixed(own.term, goal)])
        outcome = closed_outcome(fixed, setting, hypotheses_only=True)
        if outcome.unmet is not None:
            written = {str(text): str(own) for text, own in zip(self.problem.assume, self.assumed)}
            raise DroppedError(f"{written.get(outcome.unmet.text, outcome.unmet.text)} is false")
        if outcome.result != "true":
            raise (UndefinedError if outcome.result == "undefined" else UndecidedError)(outcome.detail)


def _tidied(problem: Problem) -> Problem:
    """With its kernels and its target as the sheet prints them, since the solutions quote their parts."""

    def tidy(value: object) -> object:
        return collected(value) if isinstance(value, Term) else value

    parts = {part: tidy(problem[part]) for part in (KERNEL, METRIC, TARGET) if part in problem}
    return problem.with_parts(parts | ({KERNELS: tuple(map(tidy, problem[KERNELS]))} if KERNELS in problem else {}))


def _can_be_typed(value: Term) -> bool:
    """Whether it is no list, a list of numbers, or a list of such lists of one length."""
    if value.word is not LIST:
        return True
    rows = [row.parts if row.word is LIST else (row,) for row in value.parts]
    is_of_numbers = all(entry.sort == NUMBER for row in rows for entry in row)
    return is_of_numbers and len(set(map(len, rows))) == 1


def is_fixed(term: Term, goal: Goal) -> bool:
    """Whether it depends on nothing that is open. A word of the problem may reach a symbol through the data."""
    context = goal.context
    reached = {part for name in goal.open_symbols for part in context.parts_with(Variable(name))}
    needs = {word.needs for word in term.words} & PARTS.keys()
    if reached == {RIDGE}:
        needs &= {RIDGE.name, OUTCOMES.name}
    return not any(map(context.is_open, term.free)) and not (reached and needs)
