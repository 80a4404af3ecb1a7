"""The setting inside a `where`."""

from __future__ import annotations

from symkernel.checker.expressions import Expr
from symkernel.checker.facts import Statement
from symkernel.checker.letters import name, place, steps
from symkernel.checker.nodes import EMPTY, ONE, RejectedError, require
from symkernel.checker.reading.data import MEMBERS, require_positive
from symkernel.checker.reading.folds import sum_of
from symkernel.checker.reading.functions import vector_of
from symkernel.checker.reading.kernels import as_point, features_of
from symkernel.checker.reading.places import restriction, time_of, whole_unit
from symkernel.checker.reading.sequences import Run, as_list, mapped, matrix_of, number_of, side_by_side
from symkernel.checker.reading.state import AT, FIRST, FUNCTIONS, SECOND, TRUE, Reader, Setting, Value, reads
from symkernel.language.operators import WHERE, is_column_of_ridges
from symkernel.language.terms import Term


def _with_steps(reader: Reader, setting: Setting, term: Term) -> Setting:
    of, whole = setting.space, time_of(setting.space).space
    runs = as_list(reader, reader.value(term))
    units = mapped(reader, runs, lambda n: whole_unit(reader, of, n))
    for at, time in runs[0].loops if len(runs) == 1 else ():
        if runs[0] == Run(place(at), ((at, time),)) and at.space is whole and steps(time) is not EMPTY:
            return setting._replace(space=steps(time))
    chosen = side_by_side(units) if units else Expr(whole, EMPTY)
    of, chosen = chosen.columns, chosen * restriction(chosen.columns)
    require(setting.ridge.is_number or of is not ONE, "a column of one ridge is beyond the checker")
    ridge = setting.ridge if setting.ridge.is_number else chosen.T * setting.ridge
    return setting._replace(space=of, points=setting.points * chosen, outcomes=chosen.T * setting.outcomes, ridge=ridge)


def _with_points(reader: Reader, setting: Setting, term: Term) -> Setting:
    """The language refuses a claim that uses the old outcomes with new points."""
    runs = mapped(reader, as_list(reader, reader.value(term)), lambda own: as_point(reader, own, None))
    points = side_by_side(runs) if runs else Expr(FUNCTIONS, EMPTY)
    onto = restriction(points.columns)
    outcomes = name(reader.label("Y"), onto.columns, ONE)
    return setting._replace(space=points.columns, points=points * onto, outcomes=outcomes)


def changed_setting(reader: Reader, term: Term) -> Setting:
    """The new values are read outside the `where`."""
    changes, setting = dict(zip(term.marks[1:], term.parts[1:])), reader.setting._replace()
    if "steps" in changes:
        setting = _with_steps(reader, setting, changes["steps"])
    if "points" in changes:
        require(setting.ridge.is_number or "ridge" in changes, "the ridge belongs to the old points")
        setting = _with_points(reader, setting, changes["points"])
    if "kernel" in changes:
        reader.traits.add("off the data")
        setting = setting._replace(features=features_of(reader, changes["kernel"]))
    for key in [key for key in changes if key in ("outcomes", "ridge", "weights", "target")]:
        setting = _with_part(reader, setting, key, changes[key])
    if setting.ridge_formula is not None and setting.space is not reader.setting.space:
        with reader.having(setting=setting):
            setting = setting._replace(ridge=number_of(reader, setting.ridge_formula), ridge_is_positive=False)
    parts = (setting.points, setting.outcomes, setting.ridge, setting.weights)
    require(not any(own.letter in part.free for part in parts for own in (AT, FIRST, SECOND)), "the data depend on x")
    return setting


def _with_part(reader: Reader, setting: Setting, key: str, term: Term) -> Setting:
    value = matrix_of(reader, term)
    if key == "target":
        return setting._replace(target=AT.T * vector_of(value))
    is_column = key != "ridge" or is_column_of_ridges(term.sort)
    rows = MEMBERS if key == "weights" else setting.space if is_column else ONE
    if value.rows is not rows or value.columns is not ONE or (key == "ridge" and is_column and rows is ONE):
        raise RejectedError(f"the length of the {key} does not plainly fit")
    if key == "weights":
        whole = sum_of(reader, as_list(reader, value))
        reader.state(Statement(whole, "==", TRUE), "defined", "that the weights sum to 1")
        return setting._replace(weights=value)
    if key == "outcomes":
        return setting._replace(outcomes=restriction(rows).T * value)
    if is_positive := is_column or bool(value):
        require_positive(reader, value, "model")
    return setting._replace(ridge=restriction(rows).T * value, ridge_is_positive=is_positive, ridge_formula=None)


@reads(WHERE.key)
def _where(reader: Reader, term: Term) -> Value:
    with reader.having(setting=changed_setting(reader, term)):
        return reader.value(term.parts[0])
