"""Balls as floats with a bound on their rounding, and what a Cholesky factor in floats then proves."""

from __future__ import annotations

from typing import Any

import numpy as np
from flint import arb

from symkernel.exact.matrices.matrix import Matrix

_ULP = 2.0**-52
# Far above what underflow can lose in a sum of products, or in the square root of one.
UNDERFLOW = 2.0**-400
_FLOOR_OVER_ROUNDING = 16


def rounding(floats: Any, size: int) -> Any:
    """The share of each float in the rounding of a sum of `size` products, with two ulps to spare."""
    return abs(floats) * ((size / 2 + 2) * _ULP)


def with_slack(balls: list[arb], size: int) -> tuple[Any, Any]:
    """Floats, and for each a slack that covers both its `rounding` and its distance from its whole ball.

    A midpoint is converted to within an ulp. Tiny ones are dropped, since subnormal products are very slow.
    """
    middles = np.fromiter(map(float, balls), float, len(balls))
    radii = np.fromiter(map(float, map(arb.rad, balls)), float, len(balls))
    middles[abs(middles) < UNDERFLOW] = 0
    return middles, radii + rounding(middles, size) + 2 * UNDERFLOW


def system_with_slack(symmetric: Matrix, shift: arb) -> tuple[Any, Any]:
    """`with_slack` for `symmetric + shift*I`, of which only the lower half is read."""
    size, entries = symmetric.height, symmetric.entries
    floats, slack = np.empty((size, size)), np.empty((size, size))
    for i in range(size):
        row = [entry if type(entry) is arb else arb(entry) for entry in entries[i * size : i * size + i + 1]]
        row[i] += shift
        for whole, part in zip((floats, slack), with_slack(row, size)):
            whole[i, : i + 1] = whole[: i + 1, i] = part
    return floats, slack


def _factored(system: Any, slack: Any) -> tuple[Any, float] | None:
    """A lower triangular L, and a bound on the norm of `M - L @ L.T` for every M that the floats stand for.

    LAPACK only proposes L. The bound is the residual in floats, plus the slack, plus the rounding of the product,
    whose Frobenius norm is at most that share of the squares in L. The factor 2 covers the bound's own rounding.
    """
    try:
        factor = np.linalg.cholesky(system)
    except np.linalg.LinAlgError:
        return None
    factor[abs(factor) < UNDERFLOW] = 0
    residual = np.linalg.norm(system - factor @ factor.T)
    distance = 2 * float(residual + np.linalg.norm(slack) + rounding((factor**2).sum(), len(system))) + UNDERFLOW
    return (factor, distance) if np.isfinite(distance) else None


@np.errstate(all="ignore")
def eigenvalue_floor(symmetric: Matrix) -> arb | None:
    """A positive number that no eigenvalue is below, or None if floats cannot show one.

    If `M - s*I` is within a distance of some `L @ L.T`, no eigenvalue of M is below s less that distance.
    """
    system, slack = system_with_slack(symmetric, arb(0))
    if not np.isfinite(system).all() or not (shift := float(np.linalg.eigvalsh(system)[0]) / 2) > 0:
        return None
    system[np.diag_indices_from(system)] -= shift
    found = _factored(system, slack + np.diag(rounding(system.diagonal(), 0)))
    if found is None or not _FLOOR_OVER_ROUNDING * found[1] < shift:
        return None
    return (arb(shift) - found[1]).lower()


@np.errstate(all="ignore")
def eliminated(semidefinite: Matrix, shift: arb, right: Matrix) -> tuple[list[arb], list[arb]] | None:
    """What `sequential.eliminate` gives for M = semidefinite + shift*I, in balls as coarse as floats. The shift is > 0.

    With e = distance/shift, `L @ L.T` lies between (1 - e) M and (1 + e) M, and so it is for each leading block. So a
    block's inverse is `inv(L).T @ (I + F) @ inv(L)`, with |F| <= e. Its last row shows that the pivot is l^2/(1 + f)
    and the right side is l (z + (F z))/(1 + f), where l is on the diagonal of L, |f| <= e, and `L @ z == right`.
    For e < 1/2, the z from floats is off by at most the length of its residual over sqrt(shift/2).
    """
    size = right.height
    found = _factored(*system_with_slack(semidefinite, shift))
    if found is None or not (excess := (found[1] / shift).upper()) < 0.5:
        return None
    factor, (wanted, slack) = found[0], with_slack(right.as_balls().entries(), size)
    guess = np.zeros(size)
    for t in range(size):
        guess[t] = (wanted[t] - factor[t, :t] @ guess[:t]) / factor[t, t]
    residual = abs(wanted - factor @ guess) + slack + abs(factor) @ rounding(guess, size)
    # These are the lengths of each prefix. The factor 2 covers their own rounding.
    lengths, misses = (2 * np.sqrt(np.cumsum(column**2)) + UNDERFLOW for column in (guess, residual))
    if not np.isfinite(lengths + misses).all():
        return None
    pivots, sides, near_one, root = [], [], arb(1, excess), (shift / 2).sqrt()
    for corner, z, length, miss in zip(*(own.tolist() for own in (factor.diagonal(), guess, lengths, misses))):
        error = miss / root + excess * (length + miss / root)
        pivots.append(arb(corner) * corner / near_one)
        sides.append(arb(z, error.upper()) * corner / near_one)
    return pivots, sides
