"""The words for vectors and matrices."""

from __future__ import annotations

from symkernel.checker.expressions import Expr, identity, total, trace
from symkernel.checker.facts import Statement
from symkernel.checker.letters import det, eigenvectors, function, inverse
from symkernel.checker.nodes import ONE, require
from symkernel.checker.reading.algebra import alike, composed, defined_if, fitted, inverted, loose
from symkernel.checker.reading.places import inclusions
from symkernel.checker.reading.sequences import as_matrix, diagonal_matrix, matrix_of, on_units
from symkernel.checker.reading.state import ANY_SIZE, Reader, Value, reads, short
from symkernel.checker.tensors import kronecker
from symkernel.language.building import literal
from symkernel.language.operators import LIST
from symkernel.language.terms import Term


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
    matrix = matrix_of(reader, term.parts[0])
    if term.is_word("det", "trace"):
        return det(matrix) if term.is_word("det") else trace(matrix)
    return inverse(matrix) if term.is_word("pinv") else trace(matrix * inverse(matrix))


@reads("inv")
def _inverse(reader: Reader, term: Term) -> Value:
    return inverted(reader, loose(reader, term.parts[0]), term.parts[0])


@reads("I")
def _identity(reader: Reader, term: Term) -> Value:
    return identity(ANY_SIZE)


@reads("diag")
def _diag(reader: Reader, term: Term) -> Value:
    matrix, sort = matrix_of(reader, term.parts[0]), term.parts[0].sort
    if matrix.columns is ONE and not (sort.kind == "matrix" and sort.columns is None):
        return diagonal_matrix(reader, matrix)
    require(matrix.rows is matrix.columns, "a square matrix is needed")
    return as_matrix(reader, on_units(reader, matrix.rows, lambda e: e.T * matrix * e))


@reads("hadamard")
def _hadamard(reader: Reader, term: Term) -> Value:
    first, second = (as_matrix(reader, own) for own in alike(*(loose(reader, part) for part in term.parts)))
    require((first.rows, first.columns) == (second.rows, second.columns), "the shapes do not plainly fit")

    def row(e: Expr) -> Value:
        return on_units(reader, first.columns, lambda f: (e.T * first * f) * (e.T * second * f))

    return as_matrix(reader, on_units(reader, first.rows, row))


@reads("kron")
def _kronecker(reader: Reader, term: Term) -> Value:
    return short(kronecker(*(matrix_of(reader, part) for part in term.parts)))


@reads("eig")
def _eigenvalues(reader: Reader, term: Term) -> Value:
    matrix = matrix_of(reader, term.parts[0])
    defined_if(reader, Statement(matrix, "==", matrix.T), "u == u.T", term.parts[0])
    turned = eigenvectors(matrix).T * matrix * eigenvectors(matrix)
    return on_units(reader, matrix.rows, lambda e: e.T * turned * e)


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
