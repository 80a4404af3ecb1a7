"""A fast certified solve of `(A + s*I) x == b`, for a symmetric semidefinite A of balls and s > 0.

Floats only propose x, by iterative refinement. The enclosure comes from the residual r, computed in balls: no
eigenvalue is below s, so x is within |r|/s of the solution.
"""

from __future__ import annotations

from contextlib import suppress
from typing import Any

import numpy as np
from flint import arb, arb_mat, ctx

from symkernel.exact.matrices.matrix import BallMatrix, Matrix

_LEAST_GAIN = 2.0**-8


class Refiner:
    def __init__(self, base: Matrix, shift: Any) -> None:
        self._balls, self._shift, size = base.as_balls(), arb(shift), base.height
        self._inverse = None
        with suppress(np.linalg.LinAlgError, OverflowError), np.errstate(all="ignore"):
            floats = np.array(list(map(float, base.entries))).reshape(size, size) + float(self._shift) * np.eye(size)
            self._inverse = np.linalg.inv(floats)

    @np.errstate(all="ignore")
    def solve(self, right: Matrix) -> Matrix | None:
        """For one column. None if floats are too coarse for this matrix."""
        wanted, size = right.as_balls(), right.height
        solution, residual = arb_mat(size, 1), wanted
        error = start = _length(residual)
        while self._inverse is not None and error > start * arb(2) ** (40 - ctx.prec):
            step = self._inverse @ np.array([float(entry / error) for entry in residual.entries()])
            if not np.isfinite(step).all():
                return None
            solution = (solution + arb_mat(size, 1, step.tolist()) * error).mid()
            residual = wanted - self._balls * solution - solution * self._shift
            previous, error = error, _length(residual)
            if not error < previous * _LEAST_GAIN:
                break
        if not error <= start * arb(2) ** (-ctx.prec // 2):
            return None
        radius = arb(0, (error / self._shift).upper())
        return BallMatrix(arb_mat(size, 1, [entry + radius for entry in solution.entries()]))


def _length(column: Any) -> arb:
    """An exact number that is at least the Euclidean length."""
    return sum((abs(entry).upper() ** 2 for entry in column.entries()), arb(0)).upper().sqrt().upper()
