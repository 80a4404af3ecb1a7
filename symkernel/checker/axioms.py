"""What is true of the letters by their meaning: their definitions, and the laws of sums and determinants."""

from __future__ import annotations

from symkernel.checker import letters
from symkernel.checker.binding import indices_in, largest, previous, product_, substituted, sum_
from symkernel.checker.expressions import Expr, dimension, identity, number, of_letter, total, trace
from symkernel.checker.facts import Fact, Statement, sides
from symkernel.checker.letters import MAKERS, after, basis, before, det, end, function, indicator, place, prefix
from symkernel.checker.nodes import Index, Letter, Space, Time, require
from symkernel.checker.rules import log, rule

ONE = number(1)


def _letter(expr: Expr, *kinds: str) -> Letter:
    require(expr.letter is not None and expr.letter.kind in kinds, f"a letter is needed, of the kind {kinds[0]}")
    assert expr.letter is not None
    return expr.letter


def _equal(*pairs: tuple[Expr, Expr]) -> list[Statement]:
    return [Statement(left, "==", right) for left, right in pairs]


@rule
def definition(of: Expr) -> list[Statement]:
    own = _letter(of, "let", "inverse", "coordinates", "part", "eigenvectors", "function", "indicator")
    if own.kind in ("inverse", "coordinates"):
        m = own.args[0] if own.kind == "inverse" else of_letter(own.args[0])
        return _equal((m * of * m, m), (of * m * of, of), ((m * of).T, m * of), ((of * m).T, of * m))
    if own.kind in ("part", "eigenvectors"):
        count = range(len(own.rows.args[0])) if own.kind == "part" else ()
        parts = [letters.part(own.rows, k) for k in count] or [of]
        return _equal((total((part * part.T for part in parts), own.rows, own.rows), identity(own.rows)))
    if own.kind == "function":
        return _of_function(of, own.args[0], *own.args[1])
    return _equal((of, own.args[1]) if own.kind == "let" else (of * of, of))


def _of_function(value: Expr, label: str, u: Expr = ONE, v: Expr = ONE, z: Expr = ONE) -> list[Statement]:
    if label == "exp":
        return [Statement(log(value), "==", u), Statement(value, ">")]
    if label in ("max", "min", "abs"):
        v = -u if label == "abs" else v
        return _equal((value, v + indicator(">=", v - u if label == "min" else u - v) * (u - v)))
    require(label in ("clip", "pi"), f"only the solver knows {label}")
    return (
        _equal((value, function("min", (function("max", (u, v)), z)))) if label == "clip" else [Statement(value, ">")]
    )


@rule
def angles(u: Expr, v: Expr) -> list[Statement]:
    """The cosine and the sine of a difference. `function` refuses what is no number."""
    cos_u, sin_u, cos_v, sin_v, cos, sin = (
        function(label, (own,)) for own in (u, v, u - v) for label in ("cos", "sin")
    )
    return _equal((cos, cos_u * cos_v + sin_u * sin_v), (sin, sin_u * cos_v - cos_u * sin_v))


@rule
def split(at: Index) -> list[Statement]:
    """The steps up to a place are those before it, and itself."""
    e, first, both = basis(at), prefix(before(at)), prefix(after(at))
    found = _equal((both * both.T, first * first.T + e * e.T), (first.T * e, Expr(first.columns, e.columns)))
    return [*found, Statement(place(at), ">=", ONE), Statement(dimension(at.space), ">=", place(at))]


@rule
def order(first: Index, second: Index) -> list[Statement]:
    """Two places are the same, or one is at least 1 after the other."""
    require(first.space is second.space, "the places are in different spaces")
    same, gap = basis(first).T * basis(second), place(second) - place(first)
    found = _equal(
        (same + indicator(">", gap) + indicator(">", -gap), ONE), (same * same, same), (same * gap, ONE - ONE)
    )
    return [*found, Statement(indicator(">", gap) * (gap - ONE), ">=")]


@rule
def whole(of: Space, below: Expr) -> Statement:
    """A dimension does not lie between two whole numbers that follow each other."""
    require(below.rational is not None and below.rational.q == 1, "this is no whole number")
    return Statement((dimension(of) - below) * (dimension(of) - below - ONE), ">=")


@rule
def advance(of: Expr, at: Index) -> Statement:
    """How a sum, a product or a recurrence goes on at a place. The letter's own time does not matter."""
    own = _letter(of, "sum", "product", "recurrence")
    bound, _, *others, body = own.args
    require(at.space is bound.space, "the place is in another space")

    def until(time: Time) -> Expr:
        value: Expr = MAKERS[own.kind](bound, time, *others, body)
        return value

    earlier = until(before(at))
    step = substituted(body, {bound: at, previous(bound, body).letter: earlier})
    value = step if own.kind == "recurrence" else earlier + step if own.kind == "sum" else earlier * step
    return Statement(until(after(at)), "==", value)


@rule
def bounded(at: Index, body: Expr) -> Statement:
    return Statement(largest(at, end(at.space), body), ">=", body)


@rule
def distribute(left: Expr, at: Index, time: Time, body: Expr, right: Expr, is_traced: bool) -> Fact:
    """A product, and its trace, are linear in each factor."""
    require(at not in left.free | right.free, "a factor outside the sum depends on its index")
    outside, inside = left * sum_(at, time, body) * right, left * body * right
    outside, inside = (trace(outside), trace(inside)) if is_traced else (outside, inside)
    context = indices_in((left, time, right)) | (indices_in(body) - {at})
    return Fact(Statement(outside, "==", sum_(at, time, inside)), context)


@rule
def exchange(first: Index, first_time: Time, second: Index, second_time: Time, body: Expr) -> Fact:
    require(first is not second and not {first, second} & (first_time.free | second_time.free), "the ranges depend")
    inner, outer = sum_(second, second_time, body), sum_(first, first_time, body)
    context = indices_in((first_time, second_time)) | (indices_in(body) - {first, second})
    return Fact(Statement(sum_(first, first_time, inner), "==", sum_(second, second_time, outer)), context)


@rule
def congruent(of: Expr, equations: tuple[Fact, ...]) -> Statement:
    """A letter with the right side of each equation in place of an argument that is its left side."""
    own = _letter(of, "let", "inverse", "unit", "det", "function", "indicator", "name", "kronecker")
    values = {equation.left: equation.right for equation in equations if sides(equation, "==") is not None}

    def replaced(argument: object) -> object:
        if isinstance(argument, tuple):
            return tuple(map(replaced, argument))
        return values.get(argument, argument) if isinstance(argument, Expr) else argument

    return Statement(of, "==", MAKERS[own.kind](*map(replaced, own.args)))


@rule
def multiplicative(first: Expr, second: Expr) -> Statement:
    require(first.rows is second.rows, "the two are on different spaces")
    return Statement(det(first * second), "==", det(first) * det(second))


@rule
def sylvester(first: Expr, second: Expr) -> Statement:
    """The shapes fit, or else the sums are refused."""
    return Statement(det(identity(first.rows) + first * second), "==", det(identity(second.rows) + second * first))


@rule
def power(base: Expr, of: Space, first: Space, second: Space, equation: Fact) -> Statement:
    """The determinant of c I is c to the power of the dimension."""
    require(base.is_number, "the base is no number")
    require(sides(equation, "==") == dimension(of) - dimension(first) - dimension(second), "the dimensions differ")
    return Statement(det(base * identity(of)), "==", det(base * identity(first)) * det(base * identity(second)))


@rule
def spectrum(operator: Expr, symmetry: Fact, at: Index, other: Index) -> list[Statement]:
    """A symmetric operator has an eigenvector at each place, and the eigenvalues ascend."""
    require(sides(symmetry, "==") == operator - operator.T, "this does not say that it is symmetric")
    require(at.space is other.space is operator.rows, "the places are in another space")
    u, v = (letters.eigenvectors(operator) * basis(own) for own in (at, other))
    gap = (place(other) - place(at)) * (v.T * operator * v - u.T * operator * u)
    return [Statement(operator * u, "==", u.T * operator * u * u), Statement(gap, ">=")]


def diagonal_determinant(operator: Expr, at: Index) -> tuple[Expr, Statement]:
    """What is 0 if the operator is diagonal, and its determinant then."""
    require(operator.rows is at.space and at not in operator.free, "the operator does not fit the index")
    entry = basis(at).T * operator * basis(at)
    return operator * basis(at) - entry * basis(at), Statement(det(operator), "==", product_(at, end(at.space), entry))
