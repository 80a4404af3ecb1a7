"""Inverses and determinants in the Loewner order. Each step is written out, so none depends on a normal form."""

from __future__ import annotations

from symkernel.checker.expressions import Expr, identity, number, trace
from symkernel.checker.facts import Statement
from symkernel.checker.letters import det, features, inverse
from symkernel.checker.rules import log
from symkernel.provers.algebra.evident import unity
from symkernel.provers.algebra.knowledge import restated, times
from symkernel.provers.derived import Derived, by
from symkernel.provers.tactics.determinants.laws import chained, of_equal
from symkernel.provers.tactics.determinants.logarithms import log_of_equal
from symkernel.provers.tactics.determinants.signs import positive
from symkernel.provers.tactics.scalars.steps import UNITY
from symkernel.provers.tactics.squares.lemmas import inverses_reversed
from symkernel.provers.tactics.squares.strictness import inverted


def log_det(matrix: Expr) -> Expr:
    return log(det(matrix))


def tangent(at: Derived, other: Derived) -> Derived:
    """The logarithm of the determinant lies below its tangent at a definite matrix."""
    return by("tangent", other, at, reason="the concavity of the logarithm of the determinant")


def slope(at: Derived, gap: Derived) -> Derived:
    """The trace of the inverse times a semidefinite matrix is not negative."""
    return by("trace_of_product", inverted(at)[2], gap)


def monotone(larger: Derived, smaller: Derived, gap: Derived) -> Derived:
    """The `gap` says that the difference of the two definite matrices is semidefinite."""
    parts = tangent(larger, smaller), slope(larger, gap), by("trace", times(number(-1), inverted(larger)[1]))
    statement = Statement(log_det(larger.expr), ">=", log_det(smaller.expr))
    return restated(statement, *parts, reason="the monotonicity of the determinant")


def capped(smaller: Derived, larger: Derived, gap: Derived, order: Derived) -> Derived:
    """The tangent at the smaller matrix, with its inverse replaced by the larger side of the `order`."""
    parts = tangent(smaller, larger), by("trace_of_product", order, gap)
    statement = Statement(trace(order.left * gap.expr), ">=", log_det(larger.expr) - log_det(smaller.expr))
    zero = by("trace", times(number(-1), inverted(smaller)[1]))
    return restated(statement, *parts, zero, reason="the tangent, with a bound on the inverse")


def _gain(definite: Derived, added: Derived) -> tuple[Derived, Derived]:
    """With B as C C*, log det(P + B) - log det(P) is log det(I + C* R C), and that matrix is definite."""
    p, c, (first, _, weak) = definite.expr, features(added.expr), inverted(definite)
    r = weak.expr
    inner = restated(Statement(identity(c.columns) + c.T * r * c, ">"), unity(c.T), by("square", c, weak))
    outer, parts = identity(p.rows) + r * c * c.T, (by("factor", added), times(UNITY, first, c * c.T))
    same = restated(Statement(p + added.expr, "==", p * outer), *(times(number(-1), own) for own in parts))
    product = chained(of_equal(same), by("multiplicative", p, outer), _times_both(det(p), by("sylvester", r * c, c.T)))
    split = by("logarithm", positive(definite), positive(inner))
    return chained(log_of_equal(product), split, reason="Sylvester's identity"), inner


def _times_both(factor: Expr, equation: Derived) -> Derived:
    return restated(Statement(factor * equation.left, "==", factor * equation.right), times(factor, equation))


def submodular(larger: Derived, smaller: Derived, gap: Derived, added: Derived) -> Derived:
    """A semidefinite matrix adds less to the logarithm of the determinant of the larger matrix."""
    (less, first), (more, second) = _gain(larger, added), _gain(smaller, added)
    order = monotone(second, first, by("square", features(added.expr), inverses_reversed(larger, smaller, gap)))
    statement = Statement(more.left + log_det(larger.expr), ">=", less.left + log_det(smaller.expr))
    return restated(statement, order, more, times(number(-1), less), reason="comparing the two gains")


def restricted(added: Derived, inclusion: Expr) -> Derived:
    """With A as C C*, det(I + E* A E) is det(I + C* E E* C), and E E* is below the identity for an isometry E."""
    e, c, one = inclusion, features(added.expr), unity(added.expr)
    (whole, larger), outside = _gain(one, added), one.expr - e * e.T
    smaller = restated(Statement(larger.expr - c.T * outside * c, ">"), unity(c.T), by("square", e.T * c, unity(e.T)))
    order = monotone(larger, smaller, by("square", outside * c, one))
    corner, part = identity(e.columns) + e.T * added.expr * e, times(-e.T, by("factor", added), e)
    same = of_equal(restated(Statement(corner, "==", identity(e.columns) + e.T * c * c.T * e), part))
    logs = log_of_equal(chained(same, by("sylvester", e.T * c, c.T * e), reason="Sylvester's identity"))
    return restated(Statement(whole.left, ">=", logs.left), whole, order, times(number(-1), logs))


def exponentiated(larger: Derived, smaller: Derived, logs: Derived) -> Derived:
    """Two positive numbers are in the order of their logarithms."""
    p, q = larger.expr, smaller.expr
    ratio = restated(Statement(inverse(q) * p, logs.relation, UNITY), by("tangent", larger, smaller), logs)
    parts = by("scale", smaller, ratio), times(-p, inverted(smaller)[0])
    return restated(Statement(p, logs.relation, q), *parts, reason="taking logarithms")
