"""The definitions, slowly and obviously, in Fractions and SymPy. Nothing here comes from symkernel.

A matrix is a list of rows, and a kernel is a Python function of two points.
"""

from fractions import Fraction
from itertools import combinations
from typing import NamedTuple

import sympy

X, Y = sympy.symbols("x y")


def fraction(value):
    """A rational of SymPy, of FLINT or of Python, or its text."""
    return Fraction(int(value.p), int(value.q)) if hasattr(value, "q") else Fraction(value)


def dot(left, right):
    return sum((u * v for u, v in zip(left, right, strict=True)), Fraction(0))


def gram(kernel, points):
    return [[Fraction(kernel(u, v)) for v in points] for u in points]


def shifted(rows, shift):
    return [[entry + shift * (i == j) for j, entry in enumerate(row)] for i, row in enumerate(rows)]


def determinant(rows):
    rows, result = [list(map(Fraction, row)) for row in rows], Fraction(1)
    while rows:
        place = next((i for i, row in enumerate(rows) if row[0]), None)
        if place is None:
            return Fraction(0)
        top = rows.pop(place)
        result *= top[0] * (-1) ** place
        rows = [[entry - row[0] / top[0] * other for entry, other in zip(row[1:], top[1:])] for row in rows]
    return result


def solve(rows, right):
    """For a regular matrix, by Gauss and Jordan."""
    rows = [list(map(Fraction, [*row, value])) for row, value in zip(rows, right, strict=True)]
    for j in range(len(rows)):
        place = next(i for i in range(j, len(rows)) if rows[i][j])
        top = rows.pop(place)
        top = [entry / top[j] for entry in top]
        rows = [[entry - row[j] * other for entry, other in zip(row, top)] for row in rows]
        rows.insert(j, top)
    return [row[-1] for row in rows]


def is_semidefinite(rows):
    """Symmetric, with no negative principal minor."""
    places = range(len(rows))
    subsets = (subset for size in places for subset in combinations(places, size + 1))
    return all(rows[i][j] == rows[j][i] for i in places for j in places) and all(
        determinant([[rows[i][j] for j in subset] for i in subset]) >= 0 for subset in subsets
    )


def prediction(kernel, points, outcomes, ridge, at):
    return dot(solve(shifted(gram(kernel, points), ridge), outcomes), [kernel(point, at) for point in points])


def variance(kernel, points, ridge, at):
    return kernel(at, at) - prediction(kernel, points, [kernel(point, at) for point in points], ridge, at)


class Run(NamedTuple):
    gamma: list
    d: list
    alpha: list
    loss: Fraction
    objective: Fraction


def ridge_run(kernel, points, outcomes, ridge):
    """For a positive ridge. Each step is solved from nothing."""
    gamma = [prediction(kernel, points[:t], outcomes[:t], ridge, point) for t, point in enumerate(points)]
    d = [variance(kernel, points[:t], ridge, point) for t, point in enumerate(points)]
    matrix = gram(kernel, points)
    alpha = solve(shifted(matrix, ridge), outcomes)
    fitted = [dot(row, alpha) for row in matrix]
    error = sum((value - outcome) ** 2 for value, outcome in zip(fitted, outcomes))
    loss = sum(((value - outcome) ** 2 for value, outcome in zip(gamma, outcomes)), Fraction(0))
    return Run(gamma, d, alpha, loss, error + ridge * dot(alpha, fitted))


def least_norm_weights(rows, right):
    """`pinv(rows) @ right`, for a square matrix."""
    matrix = sympy.Matrix(rows)
    if matrix.is_zero_matrix:
        return [Fraction(0)] * len(right)
    return list(map(fraction, matrix.pinv() * sympy.Matrix(right)))


def limit_prediction(kernel, points, outcomes, at):
    """At ridge 0."""
    return dot(least_norm_weights(gram(kernel, points), outcomes), [kernel(point, at) for point in points])


def limit_variance(kernel, points, at):
    return kernel(at, at) - limit_prediction(kernel, points, [kernel(point, at) for point in points], at)


# From here on a kernel is a SymPy polynomial in X and Y, and a function one in X.


def section(kernel, point):
    return kernel.subs(Y, point)


def projection(kernel, function, points):
    rows = [[kernel.subs({X: u, Y: v}) for v in points] for u in points]
    weights = least_norm_weights(rows, [function.subs(X, point) for point in points])
    return sympy.expand(sum(weight * section(kernel, point) for weight, point in zip(weights, points)))


def _nodes(kernel):
    """So many points that their sections span the space."""
    return range(sympy.Poly(kernel + 1, X).degree() + 1)


def dimension(kernel):
    return sympy.Matrix([[kernel.subs({X: u, Y: v}) for v in _nodes(kernel)] for u in _nodes(kernel)]).rank()


def is_member(kernel, function):
    return sympy.expand(projection(kernel, function, _nodes(kernel)) - function) == 0


def inner(kernel, left, right):
    """Of two members, by the reproducing property."""
    nodes = _nodes(kernel)
    rows = [[kernel.subs({X: u, Y: v}) for v in nodes] for u in nodes]
    weights = least_norm_weights(rows, [left.subs(X, node) for node in nodes])
    return dot(weights, [fraction(right.subs(X, node)) for node in nodes])
