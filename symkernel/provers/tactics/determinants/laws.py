"""The laws of determinants, each as an equation whose left side is the determinant of a given matrix."""

from __future__ import annotations

from symkernel.checker.expressions import Expr, identity, number
from symkernel.checker.facts import Statement
from symkernel.checker.letters import det, inverse, unit
from symkernel.checker.nodes import Letter
from symkernel.provers.algebra.knowledge import Knowledge, restated, times
from symkernel.provers.derived import Derived, by, each_by


def matrix_in(letter: Letter | None) -> Expr | None:
    """The matrix, if the letter is a determinant or the unit of one."""
    if letter is not None and letter.kind == "unit":
        letter = letter.args[0].letter
    return letter.args[0] if letter is not None and letter.kind == "det" else None


def matrices_in(value: Expr) -> list[Expr]:
    """Those whose determinants occur in the number, if only in a unit or in the argument of a function."""
    found: list[Expr] = []
    for letter in value.letters:
        inside = letter.args[1] if letter.kind == "function" else letter.args if letter.kind == "unit" else ()
        found += letter.args if letter.kind == "det" else [own for part in inside for own in matrices_in(part)]
    return list(dict.fromkeys(found))


def flipped(equation: Derived) -> Derived:
    return restated(Statement(equation.right, "==", equation.left), times(number(-1), equation))


def chained(*equations: Derived, reason: str = "") -> Derived:
    """The right side of each is the left side of the next."""
    needed = [own for own in equations if own.expr]
    return restated(Statement(equations[0].left, "==", equations[-1].right), *needed, reason=reason)


def of_equal(equation: Derived) -> Derived:
    """Equal matrices have equal determinants."""
    left, right = det(equation.left), det(equation.right)
    if equation.left.is_number:
        return equation
    if left == right:
        return restated(Statement(left, "==", right))
    if left.letter is None:
        return flipped(of_equal(flipped(equation)))
    return by("congruent", left, (equation if left.letter.args[0] == equation.left else by("transpose", equation),))


def _as(knowledge: Knowledge, matrix: Expr, other: Expr) -> Derived:
    return of_equal(knowledge.follows(Statement(matrix, "==", other)))


def of_product(knowledge: Knowledge, matrix: Expr, first: Expr, second: Expr) -> Derived:
    """The matrix must equal the product of the two."""
    law = by("multiplicative", first, second)
    return chained(_as(knowledge, matrix, first * second), law, reason="the determinant of a product")


def of_turned(knowledge: Knowledge, matrix: Expr, u: Expr, v: Expr) -> Derived:
    """The matrix must equal I + U V."""
    same = _as(knowledge, matrix, identity(u.rows) + u * v)
    return chained(same, by("sylvester", u, v), reason="Sylvester's identity")


def of_update(knowledge: Knowledge, matrix: Expr, rest: Expr, outer: Expr, u: Expr, v: Expr) -> Derived:
    """The matrix must equal A + U V, where A is the `rest` and `outer` is its inverse."""
    split = of_product(knowledge, matrix, rest, identity(u.rows) + outer * u * v)
    turned = times(det(rest), by("sylvester", outer * u, v))
    value = det(rest) * det(identity(v.rows) + v * outer * u)
    return restated(Statement(det(matrix), "==", value), split, turned, reason="Sylvester's identity")


def nonzero(regular: Derived) -> Derived:
    """The determinant of an invertible matrix is not 0."""
    matrix = regular.expr
    if matrix.is_number:
        return regular
    product = chained(flipped(by("multiplicative", matrix, inverse(matrix))), of_equal(by("invert", regular)))
    return by("invertible", det(matrix), det(inverse(matrix)), product, reason="the matrix is invertible")


def of_quotient(matrix: Expr, regular: Derived, is_left: bool) -> Derived:
    """The determinant from that of the matrix times an invertible one, which stands on the left or the right."""
    other = regular.expr
    product = by("multiplicative", *((other, matrix) if is_left else (matrix, other)))
    reciprocal, same = unit(det(other)) ** -1, each_by("invert", nonzero(regular))[2]
    parts = times(-reciprocal, product), times(reciprocal * det(matrix), same)
    statement = Statement(det(matrix), "==", reciprocal * product.left)
    return restated(statement, *parts, reason="the determinant of a product")
