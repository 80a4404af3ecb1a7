"""Values for drawing. They are exact or enclosed until the last moment, and the enclosures are finer than any pixel."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from math import isfinite, nan

from flint import arb, fmpq

from symkernel.errors import InputError, UndecidedError, UndefinedError
from symkernel.exact.deciding.signs import QUICK_PRECISIONS, NumericCase, at_rising_precision, certified_digits
from symkernel.exact.numbers.case import ImpreciseError, current
from symkernel.exact.numbers.quotient import Quotient, Scalar
from symkernel.exact.numbers.threads import rare_collections
from symkernel.language.context import OUTCOMES, Context
from symkernel.language.formulas import Formula
from symkernel.language.terms import Term, Variable
from symkernel.plots import coarse
from symkernel.problems.claim import Claim
from symkernel.problems.goal import Goal
from symkernel.problems.outcomes import closed_outcome, evaluator_for
from symkernel.problems.preparation import prepare
from symkernel.problems.problem import Problem
from symkernel.spaces.evaluator import ClaimEvaluator, setting_of
from symkernel.spaces.setting import Setting

Values = Sequence[Scalar | None]  # None where a term is undefined
EXACT_UP_TO = 12
_RESOLUTION = 1e-12
_SMALLEST, _LARGEST = 1e-300, 1e300  # past these, the arithmetic of an axis overflows


def open_symbols(problem: Problem) -> set[str]:
    """The symbols of the data and of the ridge that have no value."""
    return set(problem.data_symbols | problem.ridge_symbols).difference(problem.values)


def closed_goal(claim: Claim, problem: Problem) -> Goal:
    """The goal of a statement or an expression, if every symbol and given has a value."""
    goal = prepare(claim, problem, is_statement=False)
    if givens := sorted(goal.open_givens, key=lambda given: given.name):
        raise needs_values([given.name for given in givens], _example(goal, givens[0]))
    if goal.open_symbols:
        raise needs_values(goal.open_symbols, "1")
    return goal


def _example(goal: Goal, given: Variable) -> str:
    """How a value of this given is written."""
    kind = goal.context.declarations[given].kind
    return {"function": "x", "number": "1", "point": "1", "vector": "[…]", "points": "[…]"}.get(kind, "[[…], …]")


def needs_values(labels: Sequence[str], example: str) -> InputError:
    first = labels[0]
    return InputError(
        f"a plot needs a value for {', '.join(labels)}. "
        f"Give values={{{first!r}: {example!r}}}, or on the command line --values {first}={example}."
    )


def require_hypotheses(goal: Goal, setting: Setting) -> None:
    outcome = closed_outcome(goal, setting, hypotheses_only=True)
    if outcome.result == "unknown":
        raise UndecidedError(outcome.detail)
    if outcome.result == "excluded":
        raise UndefinedError(f"the plot needs {outcome.detail}, which is false here")
    if outcome.result != "true":
        raise UndefinedError(outcome.detail)


def prepared(expression: Formula | Term, problem: Problem) -> tuple[Goal, Setting]:
    """The goal and the setting for an expression that has no symbol left open, and whose hypotheses are met.

    Our own expressions come as terms, whose words no macro or given of the problem can hide.
    """
    goal = closed_goal(Claim(expression), problem)
    setting = setting_of(goal.context)
    require_hypotheses(goal, setting)
    return goal, setting


def defined(compute: Callable[..., Scalar], *arguments: object) -> Scalar | None:
    """What `compute` gives, or None if that is undefined."""
    try:
        return compute(*arguments)
    except UndefinedError:
        return None


def enclosed(value: Scalar) -> Scalar:
    """A rational as a ball, where balls are in use: what is computed from it then stays short."""
    return arb(value) if type(value) is fmpq and current().precision is not None else value


def has_plain_ridge(context: Context) -> bool:
    """Whether the ridge is the same for all the points, and for every number of them."""
    return not (context.has_ridge_for_each_point or context.has_ridge_that_follows_the_size)


def is_large_and_dense(setting: Setting) -> bool:
    """Whether there are too many points to solve exactly, and no features to solve with instead."""
    return setting.points.height > EXACT_UP_TO and setting.design.low_rank is None


@rare_collections()
def sample(goal: Goal, setting: Setting, compute: Callable[[ClaimEvaluator], Sequence[Values]]) -> list[list[float]]:
    """The rows that `compute` gives, as floats, at whatever precision each row needs."""

    def attempt(is_coarse: bool = False) -> list[list[float]]:
        own = setting
        ridge = setting.ridge if OUTCOMES in setting.context and has_plain_ridge(setting.context) else None
        if type(ridge) is fmpq and ridge and is_large_and_dense(setting):
            # An exact solve would give thousands of digits. A ridge that is a ball makes it a solve in balls.
            own = setting.changed(ridge=enclosed(ridge))
        if is_coarse:
            coarse.take_coarse_steps(own := own.changed())
        return list(map(partial(_floats, is_coarse=is_coarse), compute(evaluator_for(goal.conclusion, goal, own))))

    if len(setting.context[OUTCOMES] or ()) >= coarse.FROM_POINTS and goal.conclusion.uses(*coarse.STEP_WORDS):
        with suppress(UndecidedError, UndefinedError), NumericCase(QUICK_PRECISIONS[0]):
            return attempt(is_coarse=True)
    return at_rising_precision(attempt)


def _floats(values: Values, *, is_coarse: bool = False) -> list[float]:
    balls = [arb(certified_digits(v, 17)) if type(v) is Quotient else None if v is None else arb(v) for v in values]
    known = [ball for ball in balls if ball is not None]
    height = max((ball.abs_lower() for ball in known if ball.is_finite()), default=arb(0))
    least, share = height * _RESOLUTION + _SMALLEST, coarse.RESOLUTION if is_coarse else 0
    if not all(ball.is_finite() and ball.rad() < least + share * ball.abs_lower() for ball in known):
        raise ImpreciseError("the enclosure is too wide to draw")
    middle = coarse.without_noise if is_coarse else float
    floats = [nan if ball is None else 0.0 if ball.contains(0) else middle(ball) for ball in balls]
    return [value if isfinite(value) and abs(value) < _LARGEST else nan for value in floats]


def as_floats(places: Sequence[fmpq]) -> list[float]:
    return [float(arb(place)) for place in places]


def require_something(rows: Sequence[Sequence[float]], cause: str = "every value is undefined or too large") -> None:
    if not any(isfinite(value) for row in rows for value in row):
        raise UndefinedError(f"there is nothing to draw in this range: {cause}. Choose another with over")
