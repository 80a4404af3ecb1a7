"""Find the misprint: three statements, one of them changed in one place, and data on which that one fails."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from contextlib import suppress
from typing import NamedTuple

from symkernel.evaluation.unrolling import instances
from symkernel.exercises import ensembles, reminders, ridge
from symkernel.exercises.draws import DeadEndError, Draws
from symkernel.exercises.exercise import Exercise
from symkernel.exercises.marking import CounterexampleKey, ValueKey, verdict_of
from symkernel.exercises.solution import Solution
from symkernel.language.building import conjunction, folded_loop, literal, number, product_of, related, sum_of
from symkernel.language.definitions import filled
from symkernel.language.functions import MAXIMUM, MINIMUM, PRODUCT_OF_ALL, TOTAL
from symkernel.language.operators import POWER, PRODUCT, SUM
from symkernel.language.terms import Term
from symkernel.problems.claim import Claim
from symkernel.typeset.document import Chain, Document

# Each true statement, with the changes that make it false.
Statements = dict[str, list[tuple[str, str]]]
RIDGE: Statements = {
    f"{ridge.WEIGHTED_LOSS} == objective": [("d[t]/a", "d[t]"), ("1 + d[t]/a", "a + d[t]")],
    "objective == a * Y.T @ inv(G + a*I) @ Y": [("a * Y.T", "Y.T"), ("a * Y.T", "a^2 * Y.T")],
    "prod(d[t] + a for t in steps) == det(G + a*I)": [("d[t] + a", "d[t] + 1"), ("G + a*I", "I + G/a")],
    "d[T] <= K(x[T], x[T])": [("<=", ">="), ("d[T]", "d[T] + a")],
    "y[T] - fit(x[T]) == a * alpha[T]": [("a * alpha", "alpha"), ("y[T] - fit(x[T])", "fit(x[T]) - y[T]")],
    "(d[T] + a) * alpha[T] == y[T] - gamma[T]": [("d[T] + a", "d[T] + 1"), ("- gamma", "+ gamma")],
    "objective <= sum((gamma[t] - y[t])^2 for t in steps)": [("<=", ">=")],
    "objective <= sum(y[t]^2 for t in steps)": [("<=", ">="), ("y[t]^2", "y[t]")],
    "a * norm2(fit) <= objective": [("a *", "a^2 *")],
}
ENSEMBLE: Statements = {
    "Jm - Je == w[1] * w[2] * norm2(fhat[1] - fhat[2])": [("Jm - Je", "Je - Jm"), ("w[1] *", "2 * w[1] *")],
    "Jm - Je == sum(w[p] * norm2(fhat[p] - fe) for p in members)": [("w[p]", "w[p]^2"), ("Jm - Je", "Jm + Je")],
    "Je == sum(w[p] * inner(f - fhat[p], f - fe) for p in members)": [("f - fe", "f - fhat[p]"), ("w[p] * ", "")],
    "Je <= Jm": [("<=", ">="), ("Jm", "Jm/2")],
    "Je <= max(norm2(f - fhat[p]) for p in members)": [("max", "min")],
}
RIDGE_HYPOTHESES = ("a > 0", "T >= 1", "psd(K)")
ENSEMBLE_HYPOTHESES = ("n == 2", "all(w[p] >= 0 and member(f, kernel[p]) for p in members)")
_STATEMENTS, _TRIES = 3, 12


class Misprint(NamedTuple):
    """`statements` are as printed. The one at `place` should read `repaired`, and `example` refutes it."""

    statements: tuple[str, ...]
    place: int
    repaired: str
    example: ridge.Run | ensembles.Pair

    @property
    def identity(self) -> Hashable:
        return frozenset(self.statements), tuple(self.example.kernels().values())

    def exercise(self) -> Exercise:
        example, false = self.example, self.statements[self.place]
        is_ridge, keys = isinstance(example, ridge.Run), example.keys()
        given = "kernel" if is_ridge else "kernels"
        page = Exercise({"statements": self.statements, given: keys[given]})
        work = Solution(page.solution, keys)
        hypotheses = RIDGE_HYPOTHESES if is_ridge else ENSEMBLE_HYPOTHESES
        for statement in self.statements:
            status = verdict_of(Claim(statement, assume=hypotheses), work.problem).status
            if status != ("refuted" if statement == false else "holds"):
                raise AssertionError(f"a sheet was about to misjudge {statement}")

        page.tell(
            "These statements are about ridge regression with any kernel, any $T >= 1$ examples and any ridge $a > 0$."
            if is_ridge
            else "These statements are about an ensemble of any $n == 2$ kernels, with any points, any target $f$ in "
            "both of their spaces, and any weights $w[p] >= 0$ that sum to 1."
        )
        for place, statement in enumerate(self.statements, start=1):
            page.question.say(filled(statement), lead=f"{place}.")
        page.ask(
            "Exactly one has a misprint. Which? Say how to repair it.", ValueKey(number(self.place + 1), work.problem)
        )
        wanted = "points, outcomes and a ridge" if is_ridge else "points, a target and weights"
        page.ask(
            f"Refute it with {wanted}. Two points are enough, and you may take",
            CounterexampleKey(Claim(false, assume=hypotheses), keys, (given,)),
        )
        page.give(example.kernels())
        page.remind(reminders.RIDGE if is_ridge else f"{reminders.ENSEMBLE} {reminders.NORM}")
        self._solve(work)
        return page

    def _solve(self, work: Solution) -> None:
        example, false, true = self.example, filled(self.statements[self.place]), filled(self.repaired)
        work.say(f"Statement {self.place + 1} has the misprint. It should read $true$.", lead="(a)", true=true)
        work.say("One counterexample among many is", lead="(b)")
        work.show(*(work.chain(label) for label in example.numbers()))
        both = conjunction([false, true])
        if isinstance(example, ensembles.Pair):
            example.work_members(work)
            if both.uses("Jm"):
                example.work_mean_error(work)
            example.work_error(work)
        else:
            if both.uses("gamma[]", "d[]"):
                example.work_steps(work)
            if both.uses("fit", "alpha[]", "objective"):
                example.work_fit(work)
        left, right = map(work.value, false.parts)
        self._work_new_inner_products(work, [*false.parts, *true.parts])
        work.say("So the statement as printed fails:")
        sides = [_worked(work, side) for side in false.parts]
        comparison = related(number(left), "<" if left < right else ">", number(right))
        work.show(*(side for side in sides if side.steps), Chain(work.require(comparison)))
        mended = [_worked(work, side) for side in true.parts if side not in false.parts]
        if mended:
            work.say("The repaired statement holds here, since")
            work.show(*mended)

    def _work_new_inner_products(self, work: Solution, sides: list[Term]) -> None:
        """Write out each norm and inner product of these sides that the solution has not yet shown."""
        if isinstance(self.example, ensembles.Pair):
            parts = dict.fromkeys(part for side in sides for part in _written_out(work, side).walk())
            new = [part for part in parts if part.is_word("norm2", "inner") and part not in work.shown]
            work.show(*(work.by_coefficients(part, self.example.metric) for part in new))


def _worked(work: Solution, side: Term) -> Chain:
    """The chain from a side of a statement, through the same in numbers, to its value."""
    return work.chain(side, _with_values(work, _written_out(work, side)))


def _written_out(work: Solution, term: Term) -> Term:
    """The term with each sum, product or extremum over the steps or the members written item by item."""
    if (loop := folded_loop(term)) is None:
        return term.rebuilt([_written_out(work, part) for part in term.parts])
    items = list(instances(loop, work.value, number))
    return (
        sum_of(items)
        if term.word is TOTAL
        else product_of(items)
        if term.word is PRODUCT_OF_ALL
        else term.rebuilt(items)
    )


def _with_values(work: Solution, term: Term) -> Term:
    """The term with values in place of its words, and its arithmetic still to be done."""
    if literal(term) is not None:
        return term
    if term.is_word("det"):
        return term.rebuilt([work.result(term.parts[0])])
    if "@" in term.marks:  # The one such product ends in Y.T @ inv(G + a*I) @ Y, which is Y.T @ alpha.
        total = sum_of(work.products("Y", "alpha[:]"))
        return product_of([*(_with_values(work, factor) for factor in term.parts[:-3]), total])
    # A quotient is given by its value, so that no fraction stands inside another.
    if term.word in (SUM, PRODUCT, POWER, MINIMUM, MAXIMUM) and "/" not in term.marks:
        return term.rebuilt([_with_values(work, part) for part in term.parts])
    return work.result(term)


def _examples(draws: Draws, statements: Statements) -> Iterator[ridge.Run | ensembles.Pair]:
    for _ in range(_TRIES):
        with suppress(DeadEndError):
            yield ridge.draw(draws, steps=2) if statements is RIDGE else ensembles.draw(draws)


def draw(draws: Draws) -> Misprint:
    """Three statements of one family, with a misprint in one, and an example on which that one fails."""
    statements = draws.pick([RIDGE, RIDGE, ENSEMBLE])
    chosen, place = draws.sample(statements, _STATEMENTS), draws.pick(range(_STATEMENTS))
    repaired = chosen[place]
    chosen[place] = repaired.replace(*draws.pick(statements[repaired]), 1)
    for example in _examples(draws, statements):
        if not Solution(Document(""), example.keys()).value(chosen[place]):
            return Misprint(tuple(chosen), place, repaired, example)
    raise DeadEndError
