"""Plain linear algebra on rational matrices of any size from 0, for `models`.

All is exact until a root, a logarithm or an eigenvector is irrational. That is rounded to 120 digits, so whatever is
smaller than 1e-50 counts as 0. Nothing here is certified: it is a second opinion on the checker, and decides no claim.
"""

import mpmath
from flint import fmpq, fmpq_mat

NUMERICS = mpmath.mp.clone()
NUMERICS.dps = 120
_TINY = fmpq(1, 10**50)


def matrix(rows, columns, entry):
    return fmpq_mat(rows, columns, [entry(i, j) for i in range(rows) for j in range(columns)])


def inclusion(rows, columns, first=0):
    return matrix(rows, columns, lambda i, j: int(i == j + first))


def scalar(value):
    return fmpq_mat(1, 1, [value])


def side_by_side(rows, columns):
    return matrix(rows, len(columns), lambda i, j: columns[j][i, 0])


def column(a, j):
    return matrix(a.nrows(), 1, lambda i, _: a[i, j])


def sign(value):
    return 0 if abs(value) < _TINY else 1 if value > 0 else -1


def rounded(value, digits=60):
    """Values that differ only by rounding errors become the same."""
    return fmpq((value * 10**digits).round(), 10**digits)


def as_real(value):
    return NUMERICS.mpf(int(value.p)) / int(value.q)


def as_rational(real):
    is_negative, mantissa, exponent, _ = NUMERICS.mpf(real)._mpf_
    return (-1) ** is_negative * fmpq(int(mantissa)) * fmpq(2) ** int(exponent)


def root(value):
    exact = fmpq(value.p.isqrt(), value.q.isqrt())
    return exact if exact * exact == value else as_rational(NUMERICS.sqrt(as_real(value)))


def is_zero(a):
    return not any(map(sign, a.entries()))


def column_space(a):
    """Orthogonal columns with the same span, by Gram and Schmidt."""
    found = []
    for j in range(a.ncols()):
        v = column(a, j)
        for u in found:
            v -= u * ((u.transpose() * v)[0, 0] / (u.transpose() * u)[0, 0])
        found += [] if is_zero(v) else [v]
    return side_by_side(a.nrows(), found)


def pseudo_inverse(a):
    q = column_space(a)
    if not q.ncols():
        return fmpq_mat(a.ncols(), a.nrows())
    c = q.transpose() * a
    return c.transpose() * (c * c.transpose()).inv() * q.transpose()


def _pivots(a):
    """Pairs (v, d) with a equal to the sum of the v v* / d, or None if it is not symmetric and semidefinite."""
    if not is_zero(a - a.transpose()):
        return None
    found = []
    for j in range(a.nrows()):
        if sign(a[j, j]) > 0:
            v = column(a, j)
            found.append((v, a[j, j]))
            a = a - v * v.transpose() / a[j, j]
    return found if is_zero(a) else None


def cholesky(a):
    """An injective F with F F* = a. It has no columns unless a is semidefinite."""
    return side_by_side(a.nrows(), [v / root(d) for v, d in _pivots(a) or []])


def eigenvectors(a):
    """By ascending eigenvalue. Any orthogonal matrix will do if it is not symmetric."""
    n = a.nrows()
    if not n or not is_zero(a - a.transpose()):
        return matrix(n, n, lambda i, j: int(i == (j + 1) % n))
    _, vectors = NUMERICS.eigsy(NUMERICS.matrix([[as_real(rounded(x, 90)) for x in row] for row in a.tolist()]))
    return matrix(n, n, lambda i, j: as_rational(vectors[i, j]))


def stands(a, relation):
    """Whether it is 0 (==), invertible (!=), or symmetric and semidefinite (>=) or definite (>)."""
    if relation == "==":
        return is_zero(a)
    if relation == "!=":
        return column_space(a).ncols() == a.nrows()
    pivots = _pivots(a)
    return pivots is not None and (relation == ">=" or len(pivots) == a.nrows())
