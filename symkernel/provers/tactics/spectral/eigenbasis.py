"""What is known at one eigenvector of a symmetric matrix, where each function of the matrix is a number."""

from __future__ import annotations

from dataclasses import dataclass

from symkernel.checker.binding import substituted
from symkernel.checker.expressions import Expr
from symkernel.checker.facts import Statement
from symkernel.checker.letters import basis, eigenvectors, end, inverse, let, unit
from symkernel.checker.nodes import Index
from symkernel.provers.algebra.knowledge import AstrayError, Effort, Knowledge, restated, times
from symkernel.provers.algebra.shapes import all_letters, coefficients
from symkernel.provers.derived import Derived, by, each_by
from symkernel.provers.tactics.scalars.steps import UNITY
from symkernel.provers.tactics.squares.strictness import definite_square
from symkernel.provers.tactics.sums.inside import deep_letters, new_index


def eigenvalue(matrix: Expr, at: Index) -> Expr:
    vector = eigenvectors(matrix) * basis(at)
    return vector.T * matrix * vector


def spectrum(knowledge: Knowledge, matrix: Expr, at: Index, other: Index) -> list[Derived]:
    """The equation of the eigenvector at one place, and the order of its eigenvalue and that at the other."""
    if (symmetry := knowledge.prove(Statement(matrix, "==", matrix.T), Effort.SIDE)) is None:
        raise AstrayError
    return each_by("spectrum", matrix, symmetry, at, other, reason="the spectral theorem")


@dataclass(frozen=True)
class Eigenbasis:
    """The `knowledge` is that at any place `at`, whose eigenvalue has the name `value`."""

    matrix: Expr
    at: Index
    knowledge: Knowledge
    vector: Expr
    value: Expr

    def factor(self, operator: Expr) -> Expr | None:
        """The number by which the operator multiplies the eigenvector, if it is a function of the matrix."""
        found = coefficients(self.knowledge.normal(operator * self.vector))
        word = next(iter(coefficients(self.vector)))
        return found.get(word, UNITY - UNITY) if set(found) <= {word} else None

    def unnamed(self, value: Expr) -> Expr:
        """The number with the eigenvalue written out."""
        found: Expr = substituted(value, {self.value.letter: eigenvalue(self.matrix, self.at)})
        return found

    def summed(self, fact: Derived) -> Derived:
        return by("add_up", fact, self.at, end(self.at.space), reason="summing over the eigenvectors")


def _learn_inverse(basis_: Eigenbasis, regular: Derived) -> None:
    """If P u is p u, then p is not 0, and the inverse of P divides u by it."""
    knowledge, u, matrix = basis_.knowledge, basis_.vector, regular.expr
    if not (p := basis_.factor(matrix)):
        return
    scales, undone = knowledge.follows(Statement(matrix * u, "==", p * u)), each_by("invert", regular)[1]
    r = inverse(matrix)
    equation = restated(Statement(p * r * u, "==", u), times(UNITY, undone, u), times(-r, scales))
    knowledge.learn(by("invertible", p, u.T * r * u, times(u.T, equation), reason="the matrix is invertible"))
    knowledge.normal(unit(p))
    knowledge.learn(equation)


def _learn_sign(basis_: Eigenbasis, sign: Derived) -> None:
    knowledge, u = basis_.knowledge, basis_.vector
    if (value := basis_.factor(sign.expr)) and basis_.value.letter in deep_letters(value):
        fact = definite_square(knowledge, u, sign) or by("square", u, sign)
        knowledge.learn(knowledge.follows(Statement(value, fact.relation), [fact], "the sign of the matrix"))


def eigenbasis(knowledge: Knowledge, matrix: Expr, form: Expr, place: Index | None = None) -> Eigenbasis:
    """It has the signs of the eigenvalue that are known, and the action of each inverse in the form."""
    at = place or new_index(knowledge, matrix.rows, matrix, form)
    letters = sorted(deep_letters(form), key=lambda own: len(all_letters(own)))
    inverted = [own.args[0] for own in letters if own.kind == "inverse" and own.rows is own.columns is at.space]
    regular = [knowledge.prove(Statement(own, "!="), Effort.SIDE) for own in inverted]
    own_sign = next(filter(None, (knowledge.prove(Statement(matrix, r), Effort.SIDE) for r in (">", ">="))), None)
    u, value, inner = eigenvectors(matrix) * basis(at), let("lambda", eigenvalue(matrix, at)), knowledge.at(at)
    inner.prepared[value.letters[0]] = True
    parts = spectrum(knowledge, matrix, at, at)[0], times(-u, by("definition", value))
    equation = restated(Statement(matrix * u, "==", value * u), *parts, reason="the spectral theorem")
    inner.learn(equation)
    for rule in (own for own in knowledge.rules if own.expr.rows is own.expr.columns is at.space):
        if inner.rewritten((own := times(u.T, rule, u)).expr).letters == value.letters:
            inner.learn(own)
    found = Eigenbasis(matrix, at, inner, u, value)
    for sign in (*filter(None, [own_sign]), *(own for own in knowledge.signs if own.expr.rows is at.space)):
        _learn_sign(found, sign)
    for fact in filter(None, regular):
        _learn_inverse(found, fact)
    return found
