"""On-line ridge regression. A run is built step by step, from the examples that keep that step's numbers small."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from typing import Any, NamedTuple

from flint import fmpq, fmpq_mat

from symkernel.exercises import reminders
from symkernel.exercises.draws import DeadEndError, Draws
from symkernel.exercises.exercise import Exercise
from symkernel.exercises.formulas import diagonal_kernel, sum_of_sections
from symkernel.exercises.solution import Solution
from symkernel.language.building import number, power, product_of
from symkernel.language.definitions import filled
from symkernel.language.terms import Term

WEIGHTED_LOSS = "sum((gamma[t] - y[t])^2 / (1 + d[t]/a) for t in steps)"
_STEPS = 3


class Run(NamedTuple):
    """`weights` are those of a diagonal kernel."""

    weights: tuple[int, ...]
    ridge: int
    points: tuple[int, ...] = ()
    outcomes: tuple[int, ...] = ()

    @property
    def steps(self) -> range:
        return range(1, len(self.points) + 1)

    def keys(self) -> dict[str, Any]:
        """The data as the keys of a problem file."""
        kernel = diagonal_kernel(self.weights)
        return {"kernel": kernel, "points": list(self.points), "outcomes": list(self.outcomes), "ridge": self.ridge}

    def kernels(self) -> dict[str, Term]:
        """The formula of each kernel, by the name that a sheet gives it."""
        return {"K(x, y)": diagonal_kernel(self.weights)}

    def numbers(self) -> dict[str, Term]:
        """The rest of the data, by the names that a sheet gives them."""
        data = {"x": self.points, "y": self.outcomes}
        return {"a": number(self.ridge)} | {f"{v}[{t}]": number(data[v][t - 1]) for v in data for t in self.steps}

    def work_steps(self, work: Solution, lead: str = "") -> None:
        """Write how each prediction and each variance is found."""
        work.say(
            "The Gram matrix holds every kernel value that is needed, and step 1 has no earlier points:", lead=lead
        )
        work.show("G", "gamma[1]", work.chain("d[1]", "K(x[1], x[1])"))
        for t in self.steps[1:]:
            earlier, column = f"1:{t - 1}", f"G[1:{t - 1}, {t}]"
            work.say(f"Step {t}:")
            work.show(*work.system(f"(G + a*I)[{earlier}, {earlier}]", "v", column))
            explained = work.products("-v", column)
            work.show(
                work.added(f"gamma[{t}]", work.products("v", f"Y[{earlier}]")),
                work.added(f"d[{t}]", [number(work.value(f"G[{t}, {t}]")), *explained]),
            )

    def work_fit(self, work: Solution, leads: tuple[str, str] = ("", "")) -> None:
        """Write how the fit is found, and then its regularised loss."""
        work.say("The coefficients of the fit solve the system for all the points:", lead=leads[0])
        work.show(*work.system("G + a*I", "alpha", "Y"), "fit")
        work.say("Its values at the points give both its norm and its error:", lead=leads[1])
        work.show(*(f"fit(x[{t}])" for t in self.steps))
        errors = [power(number(work.value(f"fit(x[{t}]) - y[{t}]")), 2) for t in self.steps]
        penalty = product_of([number(self.ridge), number(work.value("norm2(fit)"))])
        work.show(
            work.added("norm2(fit)", work.products("alpha[:]", "[fit(x[t]) for t in steps]")),
            work.added("objective", [*errors, penalty]),
        )

    @property
    def identity(self) -> Hashable:
        return self

    def exercise(self) -> Exercise:
        page = Exercise(self.keys())
        work = Solution(page.solution, self.keys())
        self.work_steps(work, "(a), (b)")
        work.say("Each squared error is multiplied by $a / (a + d[t])$:", lead="(c)")
        work.show(work.added(WEIGHTED_LOSS, [_weighted_error(work, t) for t in self.steps]))
        self.work_fit(work, ("(d)", "(e)"))
        work.require(f"{WEIGHTED_LOSS} == objective")
        work.say("This is the value of (c), as the identity for ridge regression says.")

        page.tell(f"Ridge regression meets $T == {len(self.points)}$ examples in turn. Take")
        numbers = self.numbers()
        page.give(self.kernels() | {"a": numbers["a"]})
        for letter in "xy":
            page.give({label: value for label, value in numbers.items() if label[0] == letter})
        page.ask("Find the predictions $gamma[1]$, $gamma[2]$, $gamma[3]$.", work.key("gamma[:]"))
        page.ask("Find the variances $d[1]$, $d[2]$, $d[3]$.", work.key("d[:]"))
        page.ask(f"Find the weighted on-line loss ${WEIGHTED_LOSS}$.", work.key(WEIGHTED_LOSS))
        page.ask("Write the fit $fit$ as a polynomial.", work.key("fit"))
        page.ask("Find $objective$ from its definition, and compare it with (c).", work.key("objective"))
        page.remind(reminders.RIDGE)
        return page


def _weighted_error(work: Solution, t: int) -> Term:
    """The term of step t in the weighted loss, in numbers, with no fraction inside another."""
    share, error = work.value(f"a / (a + d[{t}])"), work.value(f"gamma[{t}] - y[{t}]")
    form = "share * e^2" if error.q > 1 or share.q == 1 else "e^2 / below" if share.p == 1 else "above * e^2 / below"
    return filled(form, share=number(share), above=number(share.p), below=number(share.q), e=number(error))


def _dot(left: list[fmpq], right: Sequence[int]) -> fmpq:
    return sum((u * v for u, v in zip(left, right)), fmpq(0))


def _continuations(run: Run, draws: Draws) -> Iterator[Run]:
    """The runs with one more example whose step, and whose coefficients of the fit, are within the limit."""

    def kernel(u: int, v: int) -> int:
        return sum(weight * (u * v) ** k for k, weight in enumerate(run.weights))

    def solved(right: Sequence[int]) -> list[fmpq]:
        return system.solve(fmpq_mat(len(right), 1, list(right))).entries() if right else []

    a = run.ridge
    system = fmpq_mat([[kernel(u, v) + a * (u == v) for v in run.points] for u in run.points])
    alpha = solved(run.outcomes)
    for x in sorted(set(range(-draws.reach, draws.reach + 1)).difference(run.points)):
        column = [kernel(point, x) for point in run.points]
        v = solved(column)
        gamma, d = _dot(v, run.outcomes), kernel(x, x) - _dot(v, column)
        if not d or (v and not gamma) or not draws.allows(*v):
            continue
        if gamma.q > 1 and not draws.allows(gamma**2, a / (a + d)):
            continue
        for y in range(-3 * draws.reach, 3 * draws.reach + 1):
            last = (y - gamma) / (a + d)
            coefficients = [*(old - last * entry for old, entry in zip(alpha, v)), last]
            # The errors of the fit are a times its coefficients. A fit to one point is never asked for.
            squares = [(a * entry) ** 2 for entry in coefficients] if v else []
            if not (y and all(coefficients) and draws.allows(*coefficients, a * last * (y - gamma), *squares)):
                continue
            if any(sum_of_sections(run.weights, (*run.points, x), coefficients)[1:]):  # the fit is not constant
                yield run._replace(points=(*run.points, x), outcomes=(*run.outcomes, y))


def draw(draws: Draws, steps: int = _STEPS) -> Run:
    """A run of so many steps, whose outcomes are not all equal."""
    weights = draws.pick([(1, 1), (1, 1), (2, 1), (1, 2), (3, 1), (0, 1), (1, 0, 1), (1, 1, 1), (0, 1, 1)])
    run = Run(weights, draws.pick(range(1, draws.reach + 2)))
    for _ in range(steps):
        run = draws.pick(_continuations(run, draws))
    if len(set(run.outcomes)) == 1:
        raise DeadEndError
    return run
