"""The normal form of a logarithm: a sum of those of positive factors that cannot be split."""

from __future__ import annotations

from contextlib import suppress

from symkernel.checker.expressions import Expr, number
from symkernel.checker.facts import Statement
from symkernel.checker.letters import unit
from symkernel.checker.nodes import Letter
from symkernel.checker.rules import log
from symkernel.provers.algebra.equations import define
from symkernel.provers.algebra.evident import nonzero_unit, unity
from symkernel.provers.algebra.knowledge import AstrayError, Effort, Knowledge, prepares, restated, times
from symkernel.provers.algebra.shapes import coefficients
from symkernel.provers.derived import Derived, by, each_by
from symkernel.provers.tactics.determinants.folds import det_of_diagonal, log_of_product
from symkernel.provers.tactics.determinants.laws import chained, flipped, matrix_in
from symkernel.provers.tactics.determinants.numbers import prime_factors

ONE = number(1)


def argument_of(letter: Letter) -> Expr | None:
    """The number, if the letter is its logarithm."""
    return letter.args[1][0] if letter.kind == "function" and letter.args[0] == "log" else None


def log_of_equal(equation: Derived) -> Derived:
    left, right = log(equation.left), log(equation.right)
    if left == right:
        return restated(Statement(left, "==", right))
    return by("congruent", left, (equation,)) if left else flipped(log_of_equal(flipped(equation)))


def reciprocal(sign: Derived) -> Derived:
    """That 1/u is positive, for the unit u of a positive number."""
    own, same = unit(sign.expr), each_by("invert", by("regular", sign))[2]
    weak = restated(Statement(own**-1, ">="), by("square", own**-1, sign), times(own**-2, same))
    return by("definite", weak, nonzero_unit(own**-1))


def _rest_sign(knowledge: Knowledge, value: Expr, rest: Expr, taken: Derived) -> Derived | None:
    """What is left of a positive number is positive, once a positive factor is taken out."""
    if sign := knowledge.prove(Statement(rest, ">"), Effort.EVIDENT):
        return sign
    if taken.expr == ONE or (whole := knowledge.prove(Statement(value, ">"), Effort.EVIDENT)) is None:
        return None
    quotient, same = by("scale", reciprocal(taken), whole), each_by("invert", by("regular", taken))[2]
    return restated(Statement(rest, ">"), quotient, times(rest * unit(taken.expr) ** -1, same))


def _of_product(knowledge: Knowledge, value: Expr) -> Derived | None:
    """Factors of unknown sign stay together."""
    found, rest, taken, parts, logs = prime_factors(value), ONE, unity(ONE), [], ONE - ONE
    if [k for _, k in found] == [1] or (len(found) == 2 and found[0][0] == -ONE and found[1][1] == 1):
        return None
    for factor, k in found:
        tried = (knowledge.prove(Statement(own, ">"), Effort.SIDE) for own in (factor, -factor))
        if factor == -ONE or (sign := next(filter(None, tried), None)) is None:
            rest *= factor**k
            continue
        rest, logs = rest if sign.expr == factor else rest * (-ONE) ** k, logs + number(k) * log(sign.expr)
        own = sign if k > 0 else reciprocal(sign)
        for _ in range(abs(k)):
            parts += [by("logarithm", own, taken)]
            parts += [] if k > 0 else [times(-ONE, by("logarithm", own, sign))]
            taken = own if taken.expr == ONE else by("scale", own, taken)
    if taken.expr == ONE or (sign := _rest_sign(knowledge, value, rest, taken)) is None:
        return None
    parts.append(by("logarithm", taken, sign))
    statement = Statement(log(value), "==", logs + log(rest))
    return restated(statement, *(own for own in parts if own.expr), reason="the logarithm of a product")


def _of_power(knowledge: Knowledge, value: Expr) -> Derived | None:
    """The determinant of c I is a power of c."""
    if (matrix := matrix_in(value.letter)) is None or list(coefficients(matrix)) != [()]:
        return None
    sign = knowledge.prove(Statement(coefficients(matrix)[()], ">"), Effort.SIDE)
    return sign and by("logarithm", sign, unity(matrix), reason="the logarithm of a power")


def _of_function(knowledge: Knowledge, value: Expr) -> Derived | None:
    """The value is a square root or an exponential."""
    letter = value.letter
    if letter is None or letter.kind != "function" or letter.args[0] not in ("sqrt", "exp"):
        return None
    if letter.args[0] == "exp":
        return by("definition", value, reason="the logarithm of an exponential")
    sign, inner = (knowledge.prove(Statement(own, ">"), Effort.SIDE) for own in (value, letter.args[1][0]))
    if sign is None or inner is None:
        return None
    twice = chained(flipped(by("logarithm", sign, sign)), log_of_equal(by("root", inner)))
    half = number(2) ** -1
    return restated(Statement(log(value), "==", half * twice.right), times(half, twice), reason="halving the logarithm")


def _of_fold(knowledge: Knowledge, value: Expr) -> Derived | None:
    """The value is a product over the places, or a determinant that is one."""
    if (matrix := matrix_in(value.letter)) is None:
        return log_of_product(knowledge, value)
    product = det_of_diagonal(knowledge, matrix)
    law = product and log_of_product(knowledge, product.right)
    return product and law and chained(log_of_equal(product), law, reason=law.reason)


def _of_atom(knowledge: Knowledge, value: Expr) -> Derived | None:
    """An atom that has been divided by is written as its unit."""
    atom = value.letter.args[0] if value.letter is not None and value.letter.kind == "unit" else value
    law = _of_power(knowledge, atom) or _of_function(knowledge, atom) or _of_fold(knowledge, atom)
    if law is None or atom == value:
        return law
    regular = knowledge.prove(Statement(atom, "!="), Effort.SIDE)
    return regular and chained(log_of_equal(each_by("invert", regular)[2]), law, reason=law.reason)


@prepares("function")
def _logarithm(knowledge: Knowledge, letter: Letter) -> bool:
    if not (value := argument_of(letter)) or knowledge.normal(value) != value:
        return True
    with suppress(AstrayError):
        if equation := _of_atom(knowledge, value) or _of_product(knowledge, value):
            define(knowledge, equation)
            return True
    return False
