"""Arithmetic, the scalar functions, and the words for matrices."""

from __future__ import annotations

from flint import fmpq

from symkernel.checker.expressions import Expr, identity, total, trace
from symkernel.checker.facts import Statement
from symkernel.checker.letters import det, eigenvectors, function, inverse, unit
from symkernel.checker.nodes import ONE, Space, require
from symkernel.checker.reading.places import inclusions, is_whole, space_of_size, unit_vector
from symkernel.checker.reading.sequences import as_matrix, condition, mapped, matrix_of, number_of, places
from symkernel.checker.reading.state import ANY_SIZE, TRUE, Reader, Value, reads
from symkernel.language.building import literal
from symkernel.language.definitions import filled
from symkernel.language.operators import IF, LIST, NEGATIVE, POWER, PRODUCT, SUM, TRANSPOSE
from symkernel.language.terms import Term
from symkernel.language.text import text_of


def loose(reader: Reader, term: Term) -> Expr:
    """A matrix, which may be a multiple of an identity whose size is still open."""
    return as_matrix(reader, reader.value(term), may_be_identity=True)


def fitted(matrix: Expr, of: Space) -> Expr:
    return Expr(of, of, matrix.terms.items()) if matrix.rows is ANY_SIZE else matrix


def alike(left: Expr, right: Expr) -> tuple[Expr, Expr]:
    return fitted(left, right.rows), fitted(right, left.rows)


def defined_if(reader: Reader, statement: Statement, text: str, source: Term) -> None:
    """The text says in the claim's language what is asked of the source, which it calls `u`."""
    if not reader.is_in_definition and not source.sort.of_x:
        asked = filled(text, u=source)
        reader.state(statement, "defined", f"that {text_of(asked)}", asked if reader.is_closed(source) else None)
    else:
        reader.state(statement, "defined", "that a function is defined")


def inverted(reader: Reader, matrix: Expr, source: Term) -> Expr:
    if matrix.rows is ANY_SIZE:
        return inverted(reader, fitted(matrix, ONE), filled("1")) * identity(ANY_SIZE)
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
    first, second = alike(*branches)
    return second + truth * (first - second)


@reads(POWER.key)
def _power(reader: Reader, term: Term) -> Value:
    base, exponent = loose(reader, term.parts[0]), number_of(reader, term.parts[1])
    if (whole := exponent.rational) is not None and whole.q == 1:
        return (inverted(reader, base, term.parts[0]) if whole < 0 else base) ** abs(int(whole.p))
    require(base.is_number, "the power of a matrix is no written whole number")
    if whole == fmpq(1, 2):
        return square_root(reader, base, term.parts[0])
    if is_whole(exponent):
        return det(base * identity(space_of_size(reader, exponent)))
    reader.state(Statement(base, ">"), "model", "that the base of a power is positive")
    return function("exp", (exponent * function("log", (base,)),))


def square_root(reader: Reader, value: Expr, source: Term) -> Expr:
    defined_if(reader, Statement(value, ">="), "u >= 0", source)
    return function("sqrt", (value,))


@reads("#scalar")
def _scalar_function(reader: Reader, term: Term) -> Value:
    assert term.word is not None and term.word.scalar is not None
    label, arguments = term.word.name, tuple(number_of(reader, part) for part in term.parts)
    if label == "sqrt":
        return square_root(reader, arguments[0], term.parts[0])
    if label == "log":
        defined_if(reader, Statement(arguments[0], ">"), "u > 0", term.parts[0])
    elif label in ("asin", "acos"):
        defined_if(reader, Statement(TRUE, ">=", arguments[0] ** 2), "u^2 <= 1", term.parts[0])
    elif label == "clip":
        reader.state(Statement(arguments[2], ">=", arguments[1]), "defined", "that the interval of clip is not empty")
    else:
        require(term.word.scalar.is_total, f"the checker does not know the word {label}")
    return function(label, arguments)


@reads("dot", "dist2", "dist")
def _of_two_vectors(reader: Reader, term: Term) -> Value:
    first, second = (own.T if (own := matrix_of(reader, part)).rows is ONE else own for part in term.parts)
    require(first.columns is second.columns is ONE, "a vector is needed")
    if term.is_word("dot"):
        return composed(first.T, second)
    square = (first - second).T * (first - second)
    return square if term.is_word("dist2") else function("sqrt", (square,))


@reads("det", "trace", "pinv", "rank")
def _of_matrix(reader: Reader, term: Term) -> Value:
    assert term.word is not None
    matrix = matrix_of(reader, term.parts[0])
    words = {"det": det, "trace": trace, "pinv": inverse, "rank": lambda own: trace(own * inverse(own))}
    return words[term.word.key](matrix)


@reads("inv")
def _inverse(reader: Reader, term: Term) -> Value:
    return inverted(reader, loose(reader, term.parts[0]), term.parts[0])


@reads("I")
def _identity(reader: Reader, term: Term) -> Value:
    return identity(ANY_SIZE)


def _on_units(reader: Reader, of: Space, entry: Value) -> Value:
    return mapped(reader, places(reader, of), lambda n: entry(unit_vector(reader, of, n)))


def diagonal_matrix(reader: Reader, column: Expr) -> Expr:
    require(column.columns is ONE, "a column is needed")
    return as_matrix(reader, _on_units(reader, column.rows, lambda e: e.T * column * e))


@reads("diag")
def _diag(reader: Reader, term: Term) -> Value:
    matrix, sort = matrix_of(reader, term.parts[0]), term.parts[0].sort
    if matrix.columns is ONE and not (sort.kind == "matrix" and sort.columns is None):
        return diagonal_matrix(reader, matrix)
    require(matrix.rows is matrix.columns, "a square matrix is needed")
    return as_matrix(reader, _on_units(reader, matrix.rows, lambda e: e.T * matrix * e))


@reads("hadamard")
def _hadamard(reader: Reader, term: Term) -> Value:
    first, second = (as_matrix(reader, own) for own in alike(*(loose(reader, part) for part in term.parts)))
    require((first.rows, first.columns) == (second.rows, second.columns), "the shapes do not plainly fit")

    def row(e: Expr) -> Value:
        return _on_units(reader, first.columns, lambda f: (e.T * first * f) * (e.T * second * f))

    return as_matrix(reader, _on_units(reader, first.rows, row))


@reads("eig")
def _eigenvalues(reader: Reader, term: Term) -> Value:
    matrix = matrix_of(reader, term.parts[0])
    defined_if(reader, Statement(matrix, "==", matrix.T), "u == u.T", term.parts[0])
    turned = eigenvectors(matrix).T * matrix * eigenvectors(matrix)
    return _on_units(reader, matrix.rows, lambda e: e.T * turned * e)


@reads("block")
def _block(reader: Reader, term: Term) -> Value:
    rows = term.parts[0].parts
    require(all(own.word is LIST for own in (term.parts[0], *rows)), "the blocks are not written out")
    cells = {
        (i, j): loose(reader, own) for i, row in enumerate(rows) for j, own in enumerate(row.parts) if literal(own) != 0
    }
    heights, widths = [ANY_SIZE] * len(rows), [ANY_SIZE] * len(rows[0].parts)
    for (i, j), cell in [*cells.items()] * (len(cells) + 1):  # One identity may fix the size of the next.
        cells[i, j] = cell = fitted(fitted(cell, heights[i]), widths[j])
        if cell.rows is not ANY_SIZE:
            heights[i], widths[j] = cell.rows, cell.columns
    require(ANY_SIZE not in (*heights, *widths), "nothing fixes the size of a block")
    down, across = inclusions(heights), inclusions(widths)
    blocks = [composed(composed(down[i], cell), across[j].T) for (i, j), cell in cells.items()]
    return total(blocks, down[0].rows, across[0].rows)
