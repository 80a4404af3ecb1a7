"""The variables, and the words for a problem's data."""

from __future__ import annotations

from symkernel.checker.expressions import Expr, dimension, number
from symkernel.checker.facts import Statement
from symkernel.checker.letters import coordinates, name, space
from symkernel.checker.nodes import ONE, Space, require
from symkernel.checker.reading.indexing import selected
from symkernel.checker.reading.kernels import (
    ARE_KERNELS,
    IS_FINITE,
    as_point,
    base_features,
    coordinates_in,
    features_of,
    kernel_with,
)
from symkernel.checker.reading.places import (
    index_at,
    named_space,
    restriction,
    space_of_length,
    unit_vector,
    whole_unit,
)
from symkernel.checker.reading.sequences import Run, as_list, as_matrix, mapped, number_of, places
from symkernel.checker.reading.state import AT, FUNCTIONS, Reader, Role, Value, reads
from symkernel.language.arguments import place_of
from symkernel.language.definitions import filled
from symkernel.language.terms import Applied, Term, Variable

MEMBERS, NAMED_FEATURES = space("n"), space("#features")
PHI, SIGMA = name("phi", FUNCTIONS, NAMED_FEATURES), name("Sigma", NAMED_FEATURES, NAMED_FEATURES, (), True)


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
        reader.need("psd(L)", L=term)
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


@reads("T", "n", "input_dim", "steps", "members")
def _size(reader: Reader, term: Applied) -> Value:
    of = space_of_length(reader, {"steps": "T", "members": "n"}.get(term.word.key, term.word.key))
    return dimension(of) if term.sort.kind == "number" else places(reader, of)


@reads("x[]", "y[]", "w[]", "kernel[]")
def _datum(reader: Reader, term: Applied) -> Value:
    of, setting = space_of_length(reader, term.word.length), reader.setting
    if term.is_word("kernel[]"):
        reader.need(ARE_KERNELS)
        return selected(reader, of, term.parts[0], lambda n: kernel_with(base_features("K", index_at(reader, of, n))))
    row = {"x[]": setting.points, "y[]": setting.outcomes.T, "w[]": setting.weights.T}[term.word.key]
    return selected(reader, of, term.parts[0], lambda n: row * whole_unit(reader, of, n))


@reads("f")
def _target(reader: Reader, term: Term) -> Value:
    reader.traits |= {"off the data", "norms"}
    return reader.setting.target


def require_positive(reader: Reader, ridge: Expr, role: Role) -> None:
    purpose = "that the ridge is positive"
    mapped(reader, as_list(reader, ridge), lambda own: reader.state(Statement(own, ">"), role, purpose))


@reads("a")
def ridge_of(reader: Reader, term: Term | None = None) -> Expr:
    """One ridge for all the points may be 0. One for each point may not."""
    setting = reader.setting
    ridge = setting.ridge if setting.ridge.is_number else restriction(setting.space) * setting.ridge
    if not setting.ridge_is_positive and setting.ridge.is_number:
        reader.state(Statement(ridge, ">="), "defined", "that the ridge is not negative")
    elif not setting.ridge_is_positive:
        require_positive(reader, ridge, "defined")
    return ridge


@reads("share")
def _share(reader: Reader, term: Term) -> Value:
    """The least-norm split of g has the parts K_p S⁺ g, where S is the sum of the kernels."""
    whole = features_of(reader, filled("added(kernel[:])"))
    own = features_of(reader, filled("kernel[p]", p=term.parts[1]))
    return AT.T * own * own.T * coordinates(whole).T * coordinates_in(reader, number_of(reader, term.parts[0]), whole)


@reads("Phi", "Sigma", "phi")
def _named_features(reader: Reader, term: Term) -> Value:
    setting, problem = reader.setting, reader.problem
    require(setting.features is problem.features and setting.points is problem.points, "the features may have changed")
    reader.value(filled("K"))
    reader.need("psd(Sigma)")
    reader.traits.add("features")
    if setting.space is not problem.space:
        reader.need(IS_FINITE)  # Without a finite rank, other steps have other features.
        reader.traits.add("off the data")
    if term.is_word("phi"):
        reader.traits |= {"off the data", "phi"}
        return PHI.T * as_point(reader, reader.value(term.parts[0]), term.parts[0])
    return SIGMA if term.is_word("Sigma") else restriction(setting.space) * setting.points.T * PHI
