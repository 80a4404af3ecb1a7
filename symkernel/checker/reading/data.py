"""The variables, the words for a problem's data, the words that have definitions, and `where`."""

from __future__ import annotations

from collections.abc import Callable

from symkernel.checker.expressions import Expr, dimension, number
from symkernel.checker.facts import Statement
from symkernel.checker.letters import coordinates, let, name, place, space, steps
from symkernel.checker.nodes import ONE, RejectedError, Space, require
from symkernel.checker.reading.folds import sum_of
from symkernel.checker.reading.functions import (
    ARE_KERNELS,
    as_point,
    base_features,
    coordinates_in,
    features_of,
    kernel_with,
    operator_on,
    vector_of,
)
from symkernel.checker.reading.indexing import selected
from symkernel.checker.reading.places import index_at, named_space, restriction, time_of, unit_vector, whole_unit
from symkernel.checker.reading.sequences import (
    Run,
    as_list,
    as_matrix,
    mapped,
    matrix_of,
    number_of,
    places,
    side_by_side,
)
from symkernel.checker.reading.state import AT, FIRST, FUNCTIONS, SECOND, TRUE, Reader, Setting, Value, reads
from symkernel.language.arguments import place_of
from symkernel.language.definitions import definition_of, filled
from symkernel.language.operators import WHERE, is_column_of_ridges
from symkernel.language.terms import Applied, Term, Variable

MEMBERS, NAMED_FEATURES = space("n"), space("#features")
PHI, SIGMA = name("phi", FUNCTIONS, NAMED_FEATURES), name("Sigma", NAMED_FEATURES, NAMED_FEATURES, (), True)
# A proof keeps the names of these words, so that each is simplified once and a reader knows it.
_NAMED = ("fit", "objective", "gamma[]", "d[]", "variance", "loss", "project", "fhat[]", "fe", "Je", "Jm")


@reads("#variable")
def _variable(reader: Reader, term: Variable) -> Value:
    context = reader.context
    if term.role == "argument":
        require(term.name[0] in reader.arguments, "y is no variable of a function")
        point, inputs = reader.arguments[term.name[0]], named_space(reader, "input_dim")
        return unit_vector(reader, inputs, number(k)).T * as_matrix(reader, point) if (k := place_of(term)) else point
    require(term.role in ("symbol", "size") and term in context, f"{term.name} is not declared")
    if term.role == "size":
        return dimension(named_space(reader, term.name))
    if term not in context.givens:
        return name(term.name, ONE, ONE) if context.is_open(term) else number_of(reader, context[term])
    _, kind, sort, kernel = context.declarations[term]
    label = f"given {term.name}"
    if kind == "kernel":
        return kernel_with(base_features(label))
    if kind == "function":
        reader.traits |= {"off the data", "norms"}
        with reader.having(setting=reader.problem):
            root = features_of(reader, kernel)
        return AT.T * root * name(label, root.columns, ONE)
    if kind not in ("point", "points"):
        rows, columns = named_space(reader, sort.rows), named_space(reader, sort.columns)
        return name(label, rows, columns, (), kind in ("symmetric", "psd", "pd", "diagonal"))
    points = any_points(reader, label, ONE if kind == "point" else named_space(reader, sort.rows))
    return points[0].value if kind == "point" else points


def any_points(reader: Reader, label: str, of: Space) -> list[Run]:
    reader.traits.add("off the data")
    return mapped(reader, places(reader, of), lambda n: name(label, FUNCTIONS, of) * unit_vector(reader, of, n))


def _length(reader: Reader, size: object) -> Space:
    return (
        reader.setting.space
        if size in ("T", "steps")
        else MEMBERS
        if size in ("n", "members")
        else named_space(reader, size)
    )


@reads("T", "n", "input_dim", "steps", "members")
def _size(reader: Reader, term: Applied) -> Value:
    of = _length(reader, term.word.key)
    return dimension(of) if term.sort.kind == "number" else places(reader, of)


@reads("x[]", "y[]", "w[]", "kernel[]")
def _datum(reader: Reader, term: Applied) -> Value:
    of, setting = _length(reader, term.word.length), reader.setting
    if term.is_word("kernel[]"):
        reader.need(ARE_KERNELS)
        return selected(reader, of, term.parts[0], lambda n: kernel_with(base_features("K", index_at(reader, of, n))))
    row = {"x[]": setting.points, "y[]": setting.outcomes.T, "w[]": setting.weights.T}[term.word.key]
    return selected(reader, of, term.parts[0], lambda n: row * whole_unit(reader, of, n))


@reads("f")
def _target(reader: Reader, term: Term) -> Value:
    reader.traits |= {"off the data", "norms"}
    return reader.setting.target


@reads("a")
def _ridge(reader: Reader, term: Term) -> Value:
    setting = reader.setting
    if setting.ridge_formula is not None and setting is not reader.problem:
        reader.state(Statement(setting.ridge, ">="), "defined", "that the ridge is not negative")
    return setting.ridge if setting.ridge.is_number else restriction(setting.space) * setting.ridge


def _require_positive(reader: Reader, ridge: Expr) -> None:
    """At ridge 0 the words are limits, and not what their definitions say."""
    purpose = "that the ridge is positive"
    mapped(reader, as_list(reader, ridge), lambda own: reader.state(Statement(own, ">"), "model", purpose))


def _by_definition(reader: Reader, key: str, read: Callable[[], Value]) -> Value:
    setting = reader.setting
    if key in ("alpha[]", "variance", "covariance") and not setting.ridge_is_positive:
        _require_positive(reader, _ridge(reader, filled("a")))
    require(key != "objective" or setting.ridge.is_number, "objective is undefined with a ridge for each point")
    is_on_line = (
        key in ("gamma[]", "d[]") and setting.ridge_formula is not None
    )  # These keep the whole problem's ridge.
    with reader.having(is_in_definition=True, setting=setting._replace(ridge_formula=None) if is_on_line else setting):
        value = read()
    if key not in _NAMED:
        return value
    label, root = key.removesuffix("[]"), setting.features
    if AT.letter not in value.free or (row := operator_on(value, AT)) is None:
        return let(label, value)
    is_inside = root * coordinates(root) * row.T == row.T
    return AT.T * (root * let(label, coordinates(root) * row.T) if is_inside else let(label, row.T))


@reads("#defined")
def _defined(reader: Reader, term: Applied) -> Value:
    parameters, body = definition_of(term.word)

    def at(*values: Value) -> Value:
        with reader.binding(dict(zip(parameters, values))):
            return _by_definition(reader, term.word.key, lambda: reader.value(body))

    def entry(n: Expr) -> Value:
        whole_unit(reader, of, n)  # This asks that the index is in range.
        return at(n)

    if term.word.form == "item":
        return selected(reader, of := _length(reader, term.word.length), term.parts[0], entry)
    values = [reader.value(part) for part in term.parts]
    pairs = zip(values, term.parts, parameters)
    return at(*(as_point(reader, own, part) if meant.sort.kind == "point" else own for own, part, meant in pairs))


@reads("covariance")
def _covariance(reader: Reader, term: Term) -> Value:
    u, v = (Variable(label, filled("x[1]").sort, "bound", -1) for label in "uv")
    body = filled("K(u, v) - k(u).T @ inv(G + a*I) @ k(v)", u=u, v=v)
    with reader.binding({u: FIRST, v: SECOND}):
        return _by_definition(reader, "covariance", lambda: reader.value(body))


@reads("share")
def _share(reader: Reader, term: Term) -> Value:
    """The least-norm split of g has the parts K_p S⁺ g, where S is the sum of the kernels."""
    whole, own = (
        features_of(reader, filled("added(kernel[:])")),
        features_of(reader, filled("kernel[p]", p=term.parts[1])),
    )
    return AT.T * own * own.T * coordinates(whole).T * coordinates_in(reader, number_of(reader, term.parts[0]), whole)


@reads("Phi", "Sigma", "phi")
def _named_features(reader: Reader, term: Term) -> Value:
    setting, problem = reader.setting, reader.problem
    require(setting.features is problem.features and setting.points is problem.points, "the features may have changed")
    reader.value(filled("K"))
    reader.need("psd(Sigma)")  # Only a kernel of finite rank has one.
    reader.traits |= {"off the data", "features"}
    if term.is_word("phi"):
        return PHI.T * as_point(reader, reader.value(term.parts[0]), term.parts[0])
    return SIGMA if term.is_word("Sigma") else restriction(setting.space) * setting.points.T * PHI


def _with_steps(reader: Reader, setting: Setting, runs: list[Run]) -> Setting:
    whole, of = time_of(setting.space).space, setting.space
    units = mapped(reader, runs, lambda n: whole_unit(reader, of, n))
    for at, time in runs[0].loops if len(runs) == len(runs[0].loops) == 1 else ():
        if (runs[0].value, runs[0].keep, runs[0].order) == (place(at), TRUE, 1) and at.space is whole:
            return setting._replace(space=steps(time))
    chosen = side_by_side(reader, units, whole)
    of, chosen = chosen.columns, chosen * restriction(chosen.columns)
    require(setting.ridge.is_number or of is not ONE, "a column of one ridge is beyond the checker")
    ridge = setting.ridge if setting.ridge.is_number else chosen.T * setting.ridge
    return setting._replace(space=of, points=setting.points * chosen, outcomes=chosen.T * setting.outcomes, ridge=ridge)


def changed_setting(reader: Reader, term: Term) -> Setting:
    """The setting inside a `where`. The new values are read outside it."""
    changes, setting = dict(zip(term.marks[1:], term.parts[1:])), reader.setting._replace()
    if "steps" in changes:
        require(runs := as_list(reader, reader.value(changes["steps"])), "there are no steps")
        setting = _with_steps(reader, setting, runs)
    if "points" in changes:
        runs = mapped(
            reader,
            as_list(reader, reader.value(changes["points"])),
            lambda own: as_point(reader, own, changes["points"]),
        )
        points = side_by_side(reader, runs, FUNCTIONS)
        require(setting.ridge.is_number or "ridge" in changes, "the ridge belongs to the old points")
        onto = restriction(points.columns)
        outcomes = name(reader.label("Y"), onto.columns, ONE)  # A claim that uses them must give them.
        setting = setting._replace(space=points.columns, points=points * onto, outcomes=outcomes)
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
        reader.state(
            Statement(sum_of(reader, as_list(reader, value)), "==", TRUE), "defined", "that the weights sum to 1"
        )
        return setting._replace(weights=value)
    if key == "outcomes":
        return setting._replace(outcomes=restriction(rows).T * value)
    _require_positive(reader, value)
    return setting._replace(ridge=restriction(rows).T * value, ridge_is_positive=True, ridge_formula=None)


@reads(WHERE.key)
def _where(reader: Reader, term: Term) -> Value:
    with reader.having(setting=changed_setting(reader, term)):
        return reader.value(term.parts[0])
