"""Two projections and their weighted mean. The target's slope is scaled to clear the denominators."""

from __future__ import annotations

from collections.abc import Hashable
from typing import Any, NamedTuple

from flint import fmpq

from symkernel.exercises import reminders
from symkernel.exercises.draws import DeadEndError, Draws
from symkernel.exercises.exercise import Exercise
from symkernel.exercises.formulas import diagonal_kernel, polynomial
from symkernel.exercises.solution import Solution
from symkernel.language.building import number
from symkernel.language.terms import Term

_SHARES = [fmpq(1, 2)] * 4 + [fmpq(1, 3), fmpq(2, 3), fmpq(1, 4), fmpq(3, 4)]


class Pair(NamedTuple):
    """The weights of two diagonal kernels. The points are 0 and `point`, and `share` is the first member's weight."""

    first: tuple[int, ...]
    second: tuple[int, ...]
    point: int
    target: tuple[int, int]
    share: fmpq

    @property
    def metric(self) -> list[int]:
        """The weights of the sum of the two kernels."""
        return [u + v for u, v in zip(self.first, self.second)]

    def keys(self) -> dict[str, Any]:
        """The data as the keys of a problem file."""
        return {
            "kernels": [diagonal_kernel(self.first), diagonal_kernel(self.second)],
            "points": [0, self.point],
            "target": polynomial(self.target),
            "weights": [self.share, 1 - self.share],
        }

    def kernels(self) -> dict[str, Term]:
        """The formula of each kernel, by the name that a sheet gives it."""
        return {f"kernel[{p}](x, y)": kernel for p, kernel in enumerate(self.keys()["kernels"], start=1)}

    def numbers(self) -> dict[str, Term]:
        """The rest of the data, by the names that a sheet gives them."""
        values = {"x[1]": fmpq(0), "x[2]": fmpq(self.point), "w[1]": self.share, "w[2]": 1 - self.share}
        return {"f(x)": polynomial(self.target)} | {label: number(value) for label, value in values.items()}

    def work_members(self, work: Solution, leads: tuple[str, str] = ("", "")) -> None:
        """Write how each member is found, and then their mean."""
        work.say("For each member, the Gram matrix of its kernel and the values of $f$ give a system:", lead=leads[0])
        for p in (1, 2):
            system = work.system(f"gram(kernel[{p}])", "c", "I @ [f(x[1]), f(x[2])]")
            work.show(*system, work.chain(f"fhat[{p}]", f"c[1]*kernel[{p}](x, x[1]) + c[2]*kernel[{p}](x, x[2])"))
        work.say(
            "Their weighted mean is $fe == mean$. Errors are measured with $K(x, y) == summed$.",
            lead=leads[1],
            mean=work.result("fe"),
            summed=diagonal_kernel(self.metric),
        )

    def work_norm(self, work: Solution, function: str) -> None:
        work.show(function, work.by_coefficients(f"norm2({function})", self.metric))

    def work_mean_error(self, work: Solution) -> None:
        for p in (1, 2):
            self.work_norm(work, f"f - fhat[{p}]")
        work.show(work.added("Jm", work.products("w[:]", "[norm2(f - fhat[p]) for p in members]")))

    def work_error(self, work: Solution) -> None:
        steps = work.by_coefficients("norm2(f - fe)", self.metric).steps
        work.show("f - fe", work.chain("Je", *(step.term for step in steps)))

    @property
    def identity(self) -> Hashable:
        return frozenset([(self.first, self.share), (self.second, 1 - self.share)]), self.point, self.target

    def exercise(self) -> Exercise:
        page = Exercise(self.keys())
        work = Solution(page.solution, self.keys())
        self.work_members(work, ("(a), (b)", "(c)"))
        work.say("Divide each squared coefficient of an error by the weight of its power in $K$:", lead="(d)")
        self.work_mean_error(work)
        work.say("In the same way,", lead="(e)")
        self.work_error(work)
        work.say("The gain of the ensemble comes from the difference of its members:", lead="(f)")
        self.work_norm(work, "fhat[1] - fhat[2]")
        spread = "norm2(fhat[1] - fhat[2])"
        work.show(work.chain("Jm - Je", f"w[1] * w[2] * {spread}"))

        page.tell("Take the kernels, the target, the points and the weights")
        page.give(self.kernels())
        page.give(self.numbers())
        page.ask("Find the first member $fhat[1]$.", work.key("fhat[1]"))
        page.ask("Find the second member $fhat[2]$.", work.key("fhat[2]"))
        page.ask("Find the ensemble $fe$.", work.key("fe"))
        page.ask("Find the mean error $Jm$.", work.key("Jm"))
        page.ask("Find the error $Je$.", work.key("Je"))
        page.ask(f"Find ${spread}$, and confirm that $Jm - Je == w[1] * w[2] * {spread}$.", work.key(spread))
        page.remind(f"{reminders.ENSEMBLE} {reminders.NORM}")
        return page


def draw(draws: Draws) -> Pair:
    """Each kernel is 1 + bxy + c(xy)^k, so both spaces hold the linear target and neither member equals it."""
    point, share = draws.pick((-1, 1)), draws.pick(share for share in _SHARES if draws.allows(share))
    kernels, errors, linear = [], [], []
    for degree in draws.pick([(2, 3), (2, 3), (2, 2), (3, 3)]):
        b, c = draws.positive(), draws.positive()
        kernels.append((1, b, *(c * (k == degree) for k in (2, 3))))
        # For the slope 1, up to signs, the member is (bx + cx^k) / (b + c).
        errors.append([fmpq(entry, b + c) for entry in (0, c, *(-weight for weight in kernels[-1][2:]))])
        linear.append(fmpq(1, b + c))
    if errors[0] == errors[1]:
        raise DeadEndError
    metric = [u + v for u, v in zip(*kernels)]
    errors.append([share * u + (1 - share) * v for u, v in zip(*errors)])
    errors.append([u - v for u, v in zip(*errors[:2])])
    squares = [[entry**2 / weight for entry, weight in zip(error, metric) if weight] for error in errors]
    means = [share * sum(squares[0]), (1 - share) * sum(squares[1])]
    slope = draws.scale([*linear, *errors[2]], [*means, *(term for terms in squares for term in terms)])
    return Pair(kernels[0], kernels[1], point, (draws.nonzero(), slope), share)
