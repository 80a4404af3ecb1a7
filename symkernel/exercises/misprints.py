"""Find the misprint: three statements, one of them changed in one place, and data on which that one fails."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from contextlib import suppress
from typing import NamedTuple

from symkernel.exercises import ensembles, reminders, ridge
from symkernel.exercises.draws import DeadEndError, Draws
from symkernel.exercises.exercise import Exercise
from symkernel.exercises.marking import CounterexampleKey, ValueKey, verdict_of
from symkernel.exercises.solution import Solution
from symkernel.language.parser import parse
from symkernel.language.tree import Node, call, literal, number, product_of, substitute, sum_of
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
            page.question.say(parse(statement), lead=f"{place}.")
        page.ask(
            "Exactly one has a misprint. Which? Say how to repair it.", ValueKey(str(self.place + 1), work.problem)
        )
        wanted = "points, outcomes and a ridge" if is_ridge else "points, a target and weights"
        page.ask(
            f"Refute it with {wanted}. Two points are enough, and you may take",
            CounterexampleKey(Claim(false, assume=hypotheses), keys, (given,)),
        )
        page.give(example.kernels())
        page.reminder = reminders.RIDGE if is_ridge else f"{reminders.ENSEMBLE} {reminders.NORM}"
        self._solve(work)
        return page

    def _solve(self, work: Solution) -> None:
        example, false, true = self.example, parse(self.statements[self.place]), parse(self.repaired)
        work.say(f"Statement {self.place + 1} has the misprint. It should read $true$.", lead="(a)", true=true)
        work.say("One counterexample among many is", lead="(b)")
        work.show(*(work.chain(label) for label in example.numbers()))
        used = false.free | true.free
        if isinstance(example, ensembles.Pair):
            example.work_members(work)
            if "Jm" in used:
                example.work_mean_error(work)
            example.work_error(work)
        else:
            if used & {"gamma", "d"}:
                example.work_steps(work)
            if used & {"fit", "alpha", "objective"}:
                example.work_fit(work)
        left, right = (work.ledger.value(side) for side in false.children)
        self._new_inner_products(work, [*false.children, *true.children])
        work.say("So the statement as printed fails:")
        sides = [_worked(work, side) for side in false.children]
        comparison = Node("compare", [number(left), number(right)], ("<" if left < right else ">",))
        work.show(*(side for side in sides if side.steps), Chain(work.require(comparison)))
        mended = [_worked(work, side) for side in true.children if side not in false.children]
        if mended:
            work.say("The repaired statement holds here, since")
            work.show(*mended)

    def _new_inner_products(self, work: Solution, sides: list[Node]) -> None:
        if isinstance(self.example, ensembles.Pair):
            parts = dict.fromkeys(part for side in sides for part in _written_out(work, side).walk())
            new = [part for part in parts if part.is_call("norm2", "inner") and not work.has_shown(part)]
            work.show(*(work.by_coefficients(part, self.example.metric) for part in new))


def _worked(work: Solution, side: Node) -> Chain:
    return work.chain(side, _with_values(work, _written_out(work, side)))


def _written_out(work: Solution, node: Node) -> Node:
    """With each sum, product or extremum over the steps or the members written term by term."""
    if not node.is_call("sum", "prod", "min", "max"):
        return node.rebuilt([_written_out(work, child) for child in node.children])
    body, clause = node.children[0].children
    terms = [substitute(body, {clause.label: number(k)}) for k in work.ledger.value(clause.children[0])]
    return {"sum": sum_of, "prod": product_of}.get(node.label, lambda parts: call(node.label, *parts))(terms)


def _with_values(work: Solution, node: Node) -> Node:
    if literal(node) is not None:
        return node
    if node.is_call("det"):
        return call("det", work.ledger.result(node.children[0]))
    if node.kind == "product" and "@" in node.label:  # the one such product ends in inv(G + a*I) @ Y, which is alpha
        total = sum_of(work.products("Y", "alpha[:]"))
        return product_of([*(_with_values(work, factor) for factor in node.children[:-3]), total])
    # A quotient is given by its value, so that no fraction stands inside another.
    is_open = node.kind in ("sum", "power") or node.is_call("min", "max") or node.label == ("*",) * len(node.children)
    return node.rebuilt([_with_values(work, child) for child in node.children]) if is_open else work.ledger.result(node)


def _examples(draws: Draws, statements: Statements) -> Iterator[ridge.Run | ensembles.Pair]:
    for _ in range(_TRIES):
        with suppress(DeadEndError):
            yield ridge.draw(draws, steps=2) if statements is RIDGE else ensembles.draw(draws)


def draw(draws: Draws) -> Misprint:
    statements = draws.pick([RIDGE, RIDGE, ENSEMBLE])
    chosen, place = draws.sample(statements, _STATEMENTS), draws.pick(range(_STATEMENTS))
    repaired = chosen[place]
    chosen[place] = repaired.replace(*draws.pick(statements[repaired]), 1)
    for example in _examples(draws, statements):
        if not Solution(Document(""), example.keys()).value(chosen[place]):
            return Misprint(tuple(chosen), place, repaired, example)
    raise DeadEndError
