"""A fast certified solve of `(A + s*I) x == b`, for a symmetric semidefinite A of balls and s > 0.

Floats only propose x, by iterative refinement. The enclosure comes from the residual r, computed in balls: no
eigenvalue is below s, so x is within |r|/s of the solution.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any

import numpy as np
from flint import arb, arb_mat, ctx

from symkernel.exact.matrices.fast.floats import UNDERFLOW, rounding, system_with_slack, with_slack
from symkernel.exact.matrices.matrix import BallMatrix, Matrix

_LEAST_GAIN = 2.0**-8


class Refiner:
    def __init__(self, base: Matrix, shift: Any) -> None:
        self._balls, self._shift = base.as_balls(), arb(shift)
        self._base, self._inverse = base, None
        with suppress(np.linalg.LinAlgError, OverflowError), np.errstate(all="ignore"):
            self._inverse = np.linalg.inv(as_floats(base, self._shift))

    @cached_property
    def _system(self) -> tuple[Any, Any]:
        """`A + s*I` as floats, and the slack of each."""
        return system_with_slack(self._base, self._shift)

    @np.errstate(all="ignore")
    def quadratic_forms(self, rows: Sequence[Any]) -> list[arb]:
        """Enclosures of `k @ inv(M) @ k.T`, with M = A + s*I, for rows k of balls. One may be infinitely wide.

        For any row z, with r = k - z M, the form is `k.z + r.z + r inv(M) r.T`, and the last term lies between 0 and
        |r|^2/s. Floats propose z and compute r and the two dot products.

        A sum of n products in floats, in any order, is off by at most n*ulp/2 (1 + o(1)) times the sum of their sizes.
        So the slack of `with_slack` covers an entry's own error and its share of the rounding in any one such sum and
        one more addition. Then `drift` bounds the error of r, and `error` that of `k.z + r.z`. These bounds are sums
        of products of positive floats, whose own rounding is far less than the factor 2 that they are given.
        """
        if self._inverse is None or not rows:
            return [arb(0, np.inf)] * len(rows)
        (system, system_slack), size = self._system, self._balls.nrows()
        wanted, slack = map(np.array, zip(*(with_slack(row.entries(), size) for row in rows)))
        guess = wanted @ self._inverse
        guess += (wanted - guess @ system) @ self._inverse
        guess[abs(guess) < UNDERFLOW] = 0
        residual = wanted - guess @ system
        drift = slack + abs(guess) @ system_slack
        value = (wanted * guess).sum(axis=1) + (residual * guess).sum(axis=1)
        error = 2 * ((slack + drift + rounding(residual, size)) * abs(guess)).sum(axis=1) + UNDERFLOW
        square = 2 * ((abs(residual) + drift) ** 2).sum(axis=1) + UNDERFLOW
        return [
            arb(v, e) + arb(0, r) / self._shift if np.isfinite(v + e + r) else arb(0, np.inf)
            for v, e, r in zip(value.tolist(), error.tolist(), square.tolist())
        ]

    def solve(self, right: Matrix) -> Matrix | None:
        """For one column. None if floats are too coarse for this matrix."""
        if self._inverse is None:
            return None
        return refined(right, self._inverse.__matmul__, self._balls.__mul__, self._shift)


def as_floats(base: Matrix, shift: arb) -> Any:
    """About `A + s*I`."""
    return np.array(list(map(float, base.entries))).reshape(base.shape) + float(shift) * np.eye(base.height)


@np.errstate(all="ignore")
def refined(right: Matrix, propose: Callable[[Any], Any], times: Callable[[Any], Any], shift: arb) -> Matrix | None:
    """`propose` solves roughly, in floats, and is not trusted. `times` multiplies a column of balls by A."""
    wanted, size = right.as_balls(), right.height
    solution, residual = arb_mat(size, 1), wanted
    error = start = _length(residual)
    while error > start * arb(2) ** (40 - ctx.prec):
        step = propose(np.array([float(entry / error) for entry in residual.entries()]))
        if not np.isfinite(step).all():
            return None
        solution = (solution + arb_mat(size, 1, step.tolist()) * error).mid()
        residual = wanted - times(solution) - solution * shift
        previous, error = error, _length(residual)
        if not error < previous * _LEAST_GAIN:
            break
    if not error <= start * arb(2) ** (-ctx.prec // 2):
        return None
    radius = arb(0, (error / shift).upper())
    return BallMatrix(arb_mat(size, 1, [entry + radius for entry in solution.entries()]))


def _length(column: Any) -> arb:
    """An exact number that is at least the Euclidean length."""
    return sum((abs(entry).upper() ** 2 for entry in column.entries()), arb(0)).upper().sqrt().upper()
