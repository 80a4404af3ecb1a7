"""The spaces and letters that an expression is built of, and what each means.

Every letter has a value whatever its arguments are, so a certificate may build any. That a claim's own inverses,
quotients and logarithms are defined is a goal of its own.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar

from flint import fmpq

from symkernel.checker import expressions
from symkernel.checker.expressions import Expr, dimension, identity, new_letter, number, of_letter, product
from symkernel.checker.nodes import EMPTY, ONE, Index, Node, Space, Time, require
from symkernel.exact.numbers.functions import SCALAR_FUNCTIONS

Maker = TypeVar("Maker", bound=Callable[..., Any])
MAKERS: dict[str, Callable[..., Any]] = {}
RELATIONS = ("==", ">=", ">", "!=")


def maker(function: Maker) -> Maker:
    MAKERS[function.__name__.replace("_", " ").strip()] = function
    return function


def letter(kind: str, args: tuple[object, ...], rows: Space = ONE, columns: Space = ONE, even: bool = False) -> Expr:
    """It is symmetric if it is `even`."""
    return of_letter(new_letter(kind, args, rows, columns, even))


@maker
def space(label: str, marks: tuple[Expr, ...] = ()) -> Space:
    """A space of any dimension, which may depend on the marks. Only "1" and "0" have the dimension that they say."""
    return Space.of("space", label, *[marks] * bool(marks))


@maker
def direct_sum(parts: tuple[Space, ...]) -> Space:
    return Space.of("direct sum", parts) if len(parts) > 1 else parts[0] if parts else EMPTY


@maker
def steps(time: Time) -> Space:
    """The span of the places up to this time."""
    return time.space if time.kind == "end" else EMPTY if time.kind == "start" else Space.of("steps", time)


@maker
def index(of: Space, label: str | Expr) -> Index:
    require(of is not ONE and (isinstance(label, str) or label.is_number), "this is no index")
    return Index.of("index", of, label)


@maker
def start(of: Space) -> Time:
    return Time.of("start", of)


@maker
def end(of: Space) -> Time:
    return Time.of("end", of)


@maker
def before(at: Index) -> Time:
    return start(at.space) if at.args[1] == number(1) else Time.of("before", at)


@maker
def after(at: Index) -> Time:
    return end(at.space) if at.args[1] == dimension(at.space) else Time.of("after", at)


@maker
def place(at: Index) -> Expr:
    """The number of the place, from 1."""
    return dimension(steps(after(at)))


@maker
def name(label: str, rows: Space, columns: Space, marks: tuple[Node | Expr, ...] = (), even: bool = False) -> Expr:
    """Any operator. It may depend on the sizes of its spaces and on the values of its marks, but not on their form."""
    require(rows is columns or not even, "only a square operator is symmetric")
    return letter("name", (label, rows, columns, marks, even), rows, columns, even)


@maker
def let(label: str, value: Expr) -> Expr:
    """The value, under a name."""
    return letter("let", (label, value), value.rows, value.columns, value == value.T) if value.letters else value


@maker
def basis(at: Index) -> Expr:
    """The unit vector of the place."""
    return letter("basis", (at,), at.space)


@maker
def prefix(time: Time) -> Expr:
    """The inclusion of the steps up to this time in their space."""
    return identity(time.space) if time.kind == "end" else letter("prefix", (time,), time.space, steps(time))


@maker
def part(whole: Space, k: int) -> Expr:
    """The inclusion of part k, from 0, in a direct sum."""
    require(whole.kind == "direct sum" and 0 <= k < len(whole.args[0]), "this is no part of a direct sum")
    return letter("part", (whole, k), whole, whole.args[0][k])


@maker
def chosen(marked: Expr) -> Expr:
    """An isometry onto the range of an orthogonal projection, which takes the places in order if that is diagonal.

    If the operator is no orthogonal projection, it is the isometry from the empty space.
    """
    require(marked.rows is marked.columns, "places are chosen by a square operator")
    return letter("chosen", (marked,), marked.rows, Space.of("chosen places", marked))


@maker
def reversal(of: Space) -> Expr:
    """The permutation that takes the places from the end."""
    return letter("reversal", (of,), of, of, even=True)


@maker
def features(form: Expr) -> Expr:
    """An injective F, with F F* equal to the form if that is semidefinite, and otherwise to 0."""
    require(form.rows is form.columns, "only a square operator has features")
    known = [own for x in form.letters if x.kind == "features" and form == (own := of_letter(x)) * own.T]
    return known[0] if known else letter("features", (form,), form.rows, Space.of("feature space", form))


@maker
def coordinates(of: Expr) -> Expr:
    """The pseudo-inverse of a `features` letter, which is its left inverse."""
    is_features = of.letter is not None and of.letter.kind == "features"
    return letter("coordinates", (of.letter,), of.columns, of.rows) if is_features else inverse(of)


@maker
def eigenvectors(of: Expr) -> Expr:
    """An orthogonal operator. If the argument is symmetric, its columns are eigenvectors, by ascending eigenvalue."""
    require(of.rows is of.columns, "only a square operator has eigenvectors")
    return number(1) if of.is_number else letter("eigenvectors", (of,), of.rows, of.rows)


@maker
def inverse(of: Expr) -> Expr:
    """The pseudo-inverse."""
    if not of or of == identity(of.rows):
        return of.T
    return inverse(of.T).T if of.T.key < of.key else letter("inverse", (of,), of.columns, of.rows, of == of.T)


@maker
def unit(of: Expr) -> Expr:
    """The number itself, or 1 if it is 0. These are the only atoms that have negative powers."""
    require(of.is_number, "only a number is a unit")
    return of if of.is_unit else letter("unit", (of,)) if of else number(1)


@maker
def det(of: Expr) -> Expr:
    require(of.rows is of.columns, "only a square operator has a determinant")
    if of.is_number or of == identity(of.rows):
        return of if of.is_number else number(1)
    return letter("det", (min(of, of.T, key=lambda own: own.key),))


@maker
def function(label: str, arguments: tuple[Expr, ...]) -> Expr:
    """A scalar function of the language. Outside its domain it has some value, of which nothing is known."""
    entry = SCALAR_FUNCTIONS.get(label)
    count = entry and (2 if entry.parameters == ("…",) else len(entry.parameters))
    require(count == len(arguments) and all(own.is_number for own in arguments), f"{label} does not take these")
    values = [value for own in arguments if (value := own.rational) is not None]
    plain = _plain_value(label, *values) if values and len(values) == count else None
    return letter("function", (label, arguments)) if plain is None else number(plain)


def _plain_value(label: str, u: fmpq, *others: fmpq) -> fmpq | int | None:
    if label in ("min", "max", "abs"):
        return min(u, *others) if label == "min" else max(u, *others or [-u])
    if label == "clip":
        return min(max(u, others[0]), others[1])
    if label == "sqrt" and u >= 0 and (root := fmpq(u.p.isqrt(), u.q.isqrt())) ** 2 == u:
        return root
    if u == 0 and label in ("exp", "cos", "cosh"):
        return 1
    is_zero = SCALAR_FUNCTIONS[label].symmetry == "odd" if u == 0 else u == 1 and label in ("log", "acos")
    return 0 if is_zero else None


@maker
def indicator(relation: str, of: Expr) -> Expr:
    """1 if the operator stands in this relation to 0, and otherwise 0. `facts.Statement` explains the relations."""
    require(relation in RELATIONS and (relation == "==" or of.rows is of.columns), "this is no statement")
    if (value := of.rational) is not None:
        return number(int({"==": value == 0, ">=": value >= 0, ">": value > 0, "!=": value != 0}[relation]))
    return number(1) if not of and relation in ("==", ">=") else letter("indicator", (relation, of))


@maker
def _transposed(of: Expr) -> Expr:
    return of.T


@maker
def _closed(factors: tuple[Expr, ...]) -> Expr:
    return product(factors[1:], factors[0])


@maker
def _trace(factors: tuple[Expr, ...]) -> Expr:
    return expressions.trace(_closed(factors))


@maker
def chosen_places(marked: Expr) -> Space:
    return chosen(marked).columns


@maker
def feature_space(form: Expr) -> Space:
    return features(form).columns


maker(dimension)
