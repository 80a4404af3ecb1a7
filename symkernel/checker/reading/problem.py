"""The setting of a problem, and what is true of it though no hypothesis says so."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial

from flint import fmpq

from symkernel.checker.binding import sum_
from symkernel.checker.expressions import Expr, dimension, identity, number
from symkernel.checker.facts import Statement
from symkernel.checker.letters import end, features, name, space, unit
from symkernel.checker.nodes import ONE, RejectedError
from symkernel.checker.reading.data import MEMBERS, PHI, SIGMA
from symkernel.checker.reading.kernels import IS_FINITE, base_features
from symkernel.checker.reading.places import MOST_WRITTEN_OUT, named_space
from symkernel.checker.reading.sequences import Run, as_list, mapped, number_of
from symkernel.checker.reading.state import AT, FUNCTIONS, TRUE, Reader, Setting
from symkernel.checker.reading.truths import assert_true
from symkernel.language import building
from symkernel.language.context import KERNEL, KERNELS, METRIC, OUTCOMES, POINTS, RIDGE, TARGET, WEIGHTS, Context
from symkernel.language.definitions import filled
from symkernel.language.terms import Term, Variable

_STEPS = space("T")
OF_FORMULA = "the kernel's formula"  # This is the purpose of each fact that a fixed kernel gives.


def reader_of(context: Context) -> Reader:
    """The points, the outcomes, the target and the weights are any at all, whatever values the problem has."""
    reader, ridge = Reader(context), context[RIDGE]
    root = base_features("K")
    if KERNELS in context and METRIC not in context:
        member = reader.new_index(MEMBERS)
        root = features(sum_(member, end(MEMBERS), base_features("K", member) * base_features("K", member).T))
    data = name("points", FUNCTIONS, _STEPS), name("Y", _STEPS, ONE)
    any_ridge = name("#ridge", _STEPS if context.has_ridge_for_each_point else ONE, ONE)
    target, weights = AT.T * name("f", FUNCTIONS, ONE), name("w", MEMBERS, ONE)
    reader.setting = reader.problem = Setting(_STEPS, *data, any_ridge, root, target, weights, False, None)
    is_assumed = any(own.term == filled("a > 0") for own in context.hypotheses)
    if isinstance(ridge, fmpq):
        value, is_positive = unit(any_ridge) if ridge > 0 else number(ridge), ridge > 0
    elif isinstance(ridge, Term):
        value, is_positive = number_of(reader, ridge), is_assumed
        value = unit(value) if is_assumed else value
        # The symbol of the ridge is then its own unit, since it is not 0.
        reader.values = {ridge: value} if isinstance(ridge, Variable) and is_assumed else {}
    else:
        value, is_positive = any_ridge, False
    formula = ridge if context.has_ridge_that_follows_the_size else None
    reader.setting = reader.problem = reader.problem._replace(
        ridge=value, ridge_is_positive=is_positive, ridge_formula=formula
    )
    return reader


def _formulas(value: object) -> Iterator[Term]:
    if isinstance(value, tuple):
        yield from (own for item in value if not isinstance(item, fmpq) for own in _formulas(item))
    elif isinstance(value, Term):
        yield value


def require_data(reader: Reader) -> None:
    """The data are read as any at all, but a formula among them may be undefined. A member of a space is not."""
    context = reader.context
    for part in (POINTS, OUTCOMES, RIDGE, WEIGHTS):
        for formula in _formulas(context[part]) if isinstance(context[part], tuple) else ():
            if formula.free:
                reader.value(formula)
    if context[TARGET] is not None and all(own.term != filled("member(f)") for own in context.hypotheses):
        try:
            reader.value(context[TARGET])
        except RejectedError:
            reader.need("member(f)")


def _say(reader: Reader, text: str, **values: fmpq) -> None:
    assert_true(reader, filled(text, **{key: building.number(value) for key, value in values.items()}))


def _equal(reader: Reader, left: Expr, right: Expr, purpose: str) -> None:
    reader.state(Statement(left, "==", right), "claim", purpose)


def _of_sizes(reader: Reader) -> None:
    context = reader.context
    for size, count in context.sizes.items():
        if size in ("T", "n") or count > MOST_WRITTEN_OUT:
            _equal(reader, dimension(named_space(reader, size)), number(count), f"{size} == {count}")
    counted = ["n"] * (KERNELS in context) + ["input_dim"] * ("input_dim" not in context.sizes)
    for size in (*context.open_sizes, *counted):
        reader.state(Statement(dimension(named_space(reader, size)), ">=", TRUE), "claim", f"{size} >= 1")


def _of_ridge(reader: Reader) -> None:
    ridge, value = reader.context[RIDGE], reader.problem.ridge
    if isinstance(ridge, fmpq) and ridge > 0:
        _say(reader, "a > 0 and a == value", value=ridge)
    elif isinstance(ridge, tuple) and all(isinstance(own, fmpq) and own > 0 for own in ridge):
        mapped(reader, as_list(reader, value), lambda own: reader.state(Statement(own, ">"), "claim", "a[t] > 0"))
    elif isinstance(ridge, Term) and reader.problem.ridge_is_positive and not isinstance(ridge, Variable):
        assert_true(reader, filled("ridge > 0", ridge=ridge))


def _of_weights(reader: Reader) -> None:
    weights = reader.context[WEIGHTS]
    _say(reader, "sum(w[p] for p in members) == 1")
    if WEIGHTS not in reader.context:
        _say(reader, "all(w[p] == 1/n for p in members)")
    elif weights and all(isinstance(own, fmpq) for own in weights):
        _say(reader, "all(low <= w[p] <= high for p in members)", low=min(weights), high=max(weights))


def _of_formula(reader: Reader, first: Term, second: Term) -> None:
    """The values of a fixed kernel at two lists of points, which are given in the claim's language."""

    def at(u: Expr, v: Expr) -> None:
        value = u.T * reader.problem.features * reader.problem.features.T * v
        with reader.having(arguments={"x": u, "y": v}):
            _equal(reader, value, number_of(reader, reader.context[KERNEL]), OF_FORMULA)

    reader.value(filled("K"))
    lists: list[list[Run]] = [as_list(reader, reader.value(own)) for own in (first, second)]
    mapped(reader, lists[0], lambda u: mapped(reader, lists[1], partial(at, u)))


def _of_features(reader: Reader) -> None:
    """Without a finite rank, the features are sections at the data. They give K only where one point is of the data."""
    root, kernel = reader.problem.features, PHI * SIGMA * PHI.T
    is_finite = any(own.term == filled(IS_FINITE) for own in reader.context.hypotheses)
    rows = identity(FUNCTIONS) if is_finite or "off the data" not in reader.traits else reader.problem.points.T
    _equal(reader, rows * root * root.T, rows * kernel, "G == Phi @ Sigma @ Phi.T")


def known_of_problem(reader: Reader) -> Iterator[Callable[[], None]]:
    """Each of these states something that is true. One that cannot be read is left out."""
    context = reader.context
    yield partial(_of_sizes, reader)
    yield partial(_of_ridge, reader)
    if TARGET in context:
        yield partial(_of_weights, reader)
    if "features" in reader.traits:
        yield partial(_of_features, reader)
    if isinstance(context[KERNEL], Term):
        lists = [
            own if own.sort.is_points else building.list_of([own])
            for own in context.givens
            if context.declarations[own].kind in ("point", "points")
        ]
        lists += [filled("X")] * (POINTS in context)
        yield from (partial(_of_formula, reader, own, other) for k, own in enumerate(lists) for other in lists[k:])
