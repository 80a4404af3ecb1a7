"""The order of the eigenvalues, and Rayleigh's bounds: a symmetric matrix lies between its least and its largest."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import permutations

from symkernel.checker.binding import indices_in, substituted
from symkernel.checker.expressions import Expr, dimension, identity, of_letter
from symkernel.checker.facts import Statement
from symkernel.checker.letters import basis, eigenvectors, end, indicator, place
from symkernel.checker.nodes import Index
from symkernel.provers.algebra.knowledge import Effort, Knowledge, restated, times
from symkernel.provers.derived import Derived, by, each_by
from symkernel.provers.tactics.scalars.steps import UNITY, divided, either_way, supposed
from symkernel.provers.tactics.spectral.eigenbasis import eigenbasis, eigenvalue, spectrum
from symkernel.provers.tactics.spectral.reduction import from_eigenvalue
from symkernel.provers.tactics.sums.inside import deep_letters


def _in_order(knowledge: Knowledge, first: Index, second: Index) -> Derived | None:
    """That the second place is not before the first."""
    statement = Statement(place(second), ">=", place(first))
    bounds = [own for at in (first, second) for own in each_by("split", at)[2:] if own.expr == statement.expr]
    return restated(statement, bounds[0]) if bounds else knowledge.prove(statement, Effort.SIDE)


def ascending(knowledge: Knowledge, matrix: Expr, first: Index, second: Index) -> Derived | None:
    """The later place has the larger eigenvalue. If it is not later, the two unit vectors are the same."""
    if (weak := _in_order(knowledge, first, second)) is None:
        return None
    statement, is_later = (
        Statement(eigenvalue(matrix, second), ">=", eigenvalue(matrix, first)),
        Statement(weak.expr, ">"),
    )
    if weak.expr.rational:
        return divided(statement, spectrum(knowledge, matrix, first, second)[1], by("positive", weak.expr, UNITY))
    later = divided(statement, spectrum(knowledge, matrix, first, second)[1], supposed(is_later)[1])
    (apart, contrary), gap = supposed(is_later, is_true=False), basis(second) - basis(first)
    zero = times(-UNITY, by("antisymmetry", weak, contrary))
    behind = by("congruent", indicator(">", -weak.expr), (restated(Statement(-weak.expr, "=="), zero),))
    parts = times(-UNITY - UNITY, by("order", first, second)), times(UNITY + UNITY, apart), times(UNITY + UNITY, behind)
    same = by("cancel", gap, restated(Statement(gap.T * gap, "=="), *parts))
    turned = eigenvectors(matrix).T * matrix * eigenvectors(matrix)
    equal = restated(
        statement, times(basis(second).T * turned, same), times(UNITY, by("transpose", same), turned * basis(first))
    )
    return either_way(is_later, later, equal, "the order of the eigenvalues")


def places(matrix: Expr, form: Expr) -> list[Index]:
    return sorted((own for own in indices_in(form) if own.space is matrix.rows), key=lambda own: own.key)


def orders(knowledge: Knowledge, matrix: Expr, form: Expr) -> Iterator[Derived]:
    """Those between the eigenvalues at the places that the form shows."""
    pairs = permutations(places(matrix, form), 2)
    yield from filter(None, (ascending(knowledge, matrix, *pair) for pair in pairs))


def rayleigh(knowledge: Knowledge, matrix: Expr, form: Expr) -> Iterator[Derived]:
    """The bounds on the matrix by the extreme eigenvalues that the form shows."""
    maxima = [own for own in deep_letters(form) if own.kind == "largest" and own.args[1] is end(matrix.rows)]
    ends = [at for at in places(matrix, form) if place(at) in (UNITY, dimension(at.space))]
    if not maxima and not ends:
        return
    found = eigenbasis(knowledge, matrix, form)
    at, one, value = found.at, identity(matrix.rows), eigenvalue(matrix, found.at)
    bounds = [
        by("bounded", at, substituted(own.args[2], {own.args[0]: at}))
        for own in maxima
        if of_letter(own).free <= form.free
    ]
    bounds += filter(
        None, (ascending(found.knowledge, matrix, *((own, at) if place(own) == UNITY else (at, own))) for own in ends)
    )
    for bound in bounds:
        for sign in (own for own in (UNITY, -UNITY) if at not in (bound.expr + own * value).free):
            statement = Statement((bound.expr + sign * value) * one, ">=", sign * matrix)
            yield from_eigenvalue(knowledge, statement, found, bound)
