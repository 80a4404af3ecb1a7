"""Arithmetic and the scalar functions."""

from __future__ import annotations

from contextlib import suppress
from functools import reduce

from flint import fmpq

from symkernel.checker.expressions import Expr, identity, of_monomial
from symkernel.checker.facts import Statement
from symkernel.checker.letters import det, function, inverse, unit
from symkernel.checker.nodes import ONE, RejectedError, Space, require
from symkernel.checker.reading.places import is_whole, space_of_size
from symkernel.checker.reading.sequences import as_matrix, condition, diagonal_matrix, number_of
from symkernel.checker.reading.state import ANY_SIZE, TRUE, Reader, Value, reads, short
from symkernel.language.definitions import filled
from symkernel.language.operators import IF, NEGATIVE, POWER, PRODUCT, SUM, TRANSPOSE
from symkernel.language.terms import Term
from symkernel.language.text import text_of

_HIGHEST_POWER = 200


def loose(reader: Reader, term: Term) -> Expr:
    """A matrix, which may be a multiple of an identity whose size is still open."""
    return as_matrix(reader, reader.value(term), may_be_identity=True)


def fitted(matrix: Expr, of: Space) -> Expr:
    return Expr(of, of, matrix.terms.items()) if matrix.rows is ANY_SIZE else matrix


def alike(left: Expr, right: Expr) -> tuple[Expr, Expr]:
    return fitted(left, right.rows), fitted(right, left.rows)


def defined_if(reader: Reader, statement: Statement, text: str, source: Term) -> None:
    """The text says in the claim's language what is asked of the source, which it calls `u`."""
    if reader.is_in_definition or source.sort.of_x or source.sort.kind in ("function", "kernel"):
        reader.state(statement, "defined", "that a function is defined")
    else:
        asked = filled(text, u=source)
        reader.state(statement, "defined", f"that {text_of(asked)}", asked if reader.is_closed(source) else None)


def inverted(reader: Reader, matrix: Expr, source: Term) -> Expr:
    if matrix.rows is ANY_SIZE:
        factor = fitted(matrix, ONE)
        reader.state(Statement(factor, "!="), "defined", "that a multiple of I is not 0")
        return unit(factor) ** -1 * identity(ANY_SIZE)
    defined_if(reader, Statement(matrix, "!="), "u != 0" if matrix.is_number else "det(u) != 0", source)
    return unit(matrix) ** -1 if matrix.is_number else inverse(matrix)


def composed(left: Expr, right: Expr) -> Expr:
    left, right = fitted(left, right.rows), fitted(right, left.columns)
    require(left.columns is right.rows, "the shapes of a product do not plainly fit")
    return left * right


@reads(SUM.key, PRODUCT.key)
def _chain(reader: Reader, term: Term) -> Value:
    value = loose(reader, term.parts[0])
    for sign, part in zip(term.marks[1:], term.parts[1:]):
        other = loose(reader, part)
        if sign in "+-":
            value, other = alike(value, other)
            value = value + other if sign == "+" else value - other
        elif sign == "@":
            value = composed(value, other)
        elif sign == "/":
            require(other.is_number, "only a number divides")
            value = value * inverted(reader, other, part)
        elif reader.is_in_definition and other.rows is ANY_SIZE and not value.is_number:
            value = diagonal_matrix(reader, value)  # With a ridge for each point, a*I is diag(a).
        else:
            require(value.is_number or other.is_number, "* needs a number")
            value = value * other
        value = short(value)
    return value


@reads(NEGATIVE.key, TRANSPOSE.key, "dense")
def _unary(reader: Reader, term: Term) -> Value:
    value = loose(reader, term.parts[0])
    return -value if term.word is NEGATIVE else value.T if term.word is TRANSPOSE else value


@reads(IF.key)
def _conditional(reader: Reader, term: Term) -> Value:
    truth, branches = condition(reader, term.parts[1]), []
    for guard, part in ((truth, term.parts[0]), (TRUE - truth, term.parts[2])):
        with reader.guarded(guard):
            branches.append(loose(reader, part))
    is_plain = term.sort.item is None or term.sort.item.is_scalar
    require(is_plain and branches[0].is_number == branches[1].is_number, "the branches are no matrices of one shape")
    first, second = alike(*branches)
    return short(second + truth * (first - second))


@reads(POWER.key)
def _power(reader: Reader, term: Term) -> Value:
    base, exponent = loose(reader, term.parts[0]), number_of(reader, term.parts[1])
    if (whole := exponent.rational) is not None and whole.q == 1:
        base = inverted(reader, base, term.parts[0]) if whole < 0 else base
        require(abs(whole) <= _HIGHEST_POWER, "a power is too high")
        return reduce(lambda power, _: short(power * base), range(abs(int(whole.p))), base**0)
    require(base.is_number, "the power of a matrix is no written whole number")
    if whole == fmpq(1, 2):
        return square_root(reader, base, term.parts[0])
    if is_whole(exponent):
        with suppress(RejectedError):
            return det(base * identity(space_of_size(reader, exponent)))
        return _power_by_terms(reader, base, exponent)
    reader.state(Statement(base, ">"), "model", "that the base of a power is positive")
    return function("exp", (exponent * function("log", (base,)),))


def _power_by_terms(reader: Reader, base: Expr, exponent: Expr) -> Expr:
    """A whole exponent that is no size, such as T - 2*m, gives a factor for each of its terms."""
    value = TRUE
    for (monomial, _), c in exponent.terms.items():
        factor = det(base * identity(space_of_size(reader, of_monomial(monomial))))
        if c < 0:
            reader.state(Statement(base, "!="), "model", "that the base of a power is not 0")
        value = short(value * (unit(factor) if c < 0 else factor) ** int(c.p))
    return value


def square_root(reader: Reader, value: Expr, source: Term) -> Expr:
    defined_if(reader, Statement(value, ">="), "u >= 0", source)
    return function("sqrt", (value,))


@reads("#scalar")
def _scalar_function(reader: Reader, term: Term) -> Value:
    assert term.word is not None and term.word.scalar is not None
    label, arguments = term.word.name, tuple(number_of(reader, part) for part in term.parts)
    if label == "sqrt":
        return square_root(reader, arguments[0], term.parts[0])
    if label in ("log", "matern_profile"):
        defined_if(reader, Statement(arguments[0], ">"), "u > 0", term.parts[0])
    elif label in ("asin", "acos"):
        defined_if(reader, Statement(TRUE, ">=", arguments[0] ** 2), "u^2 <= 1", term.parts[0])
    elif label == "clip":
        reader.state(Statement(arguments[2], ">=", arguments[1]), "defined", "that the interval of clip is not empty")
    else:
        require(term.word.scalar.is_total, f"the checker does not know the word {label}")
    return function(label, arguments)
