"""The same jobs as one would write them in plain SymPy, or in mpmath for the Gaussian kernel."""

from itertools import product
from math import comb, factorial, prod

import mpmath
import sympy
from sympy import Matrix, Rational, eye

a, x, y = sympy.symbols("a x y")


def _gram(keys):
    points = [Matrix(list(map(Rational, point))) for point in keys["points"]]
    degree = keys["kernel"].partition("^")[2]

    def kernel(u, v):
        return (1 + u.dot(v)) ** int(degree) if degree else 1 / (1 + (u - v).dot(u - v))

    return Matrix([[kernel(u, v) for v in points] for u in points])


def _outer_sides(keys, ridge):
    gram, outcomes, left = _gram(keys), Matrix(list(map(Rational, keys["outcomes"]))), 0
    for t in range(gram.rows):
        solved = (gram[:t, :t] + ridge * eye(t)).solve(gram[:t, t]) if t else gram[:0, 0]
        prediction, variance = (solved.T * outcomes[:t, :])[0], gram[t, t] - (solved.T * gram[:t, t])[0]
        left = sympy.cancel(left + (prediction - outcomes[t]) ** 2 / (1 + variance / ridge))
    assert sympy.cancel(left - ridge * outcomes.dot((gram + ridge * eye(gram.rows)).solve(outcomes))) == 0


def dense(keys, size):
    _outer_sides(keys, a)


low_rank = dense


def numeric(keys, size):
    _outer_sides(keys, sympy.Integer(1))


def kernel_test(keys, size):
    polynomial = sympy.Poly(1 + x + y + 2 * x * y, x, y) ** size - (x * y) ** size / 2
    assert Matrix(size + 1, size + 1, polynomial.nth).is_positive_semidefinite


def norm(keys, size):
    return sum(c**2 / comb(size, k) for (k,), c in (sympy.Poly(2 + x) ** size).terms())


def projection(keys, size):
    exponents = [e for e in product(range(7), repeat=4) if sum(e) <= 6]
    target = Matrix([factorial(6) // factorial(6 - sum(e)) // prod(map(factorial, e)) for e in exponents])
    values = Matrix([[prod(map(pow, point, e)) for e in exponents] for point in keys["points"]]) * target
    return values.dot(_gram(keys).pinv() * values)


def gaussian(keys, size):
    """At 50 digits, and not certified."""
    mpmath.mp.dps = 50
    points = [mpmath.mpf(point[0]) for point in keys["points"]]
    gram = mpmath.matrix([[mpmath.exp(-((u - v) ** 2) / 2) for v in points] for u in points])
    weights = mpmath.cholesky_solve(gram + mpmath.eye(size) / 10, list(map(mpmath.mpf, keys["outcomes"])))
    return mpmath.fdot(weights, [mpmath.exp(-((u - 1) ** 2) / 2) for u in points])
