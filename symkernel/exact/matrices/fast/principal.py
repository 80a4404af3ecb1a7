"""Certified solves of many principal subsystems of one `A + s*I`, for a symmetric semidefinite A of balls and s > 0.

One Cholesky factorisation in floats proposes all the solutions. Each enclosure comes from the residual of the
subsystem's own equations, so it owes nothing to the formula for leaving rows out, which a claim may be testing.
A principal submatrix of A is semidefinite too, so the bound in `refinement` holds for it.
"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np
from flint import arb

from symkernel.exact.matrices.fast.refinement import as_floats, refined
from symkernel.exact.matrices.matrix import Matrix, principal_product


class PrincipalSystems:
    """The `places` of a subsystem are distinct, and in any order."""

    def __init__(self, base: Matrix, shift: Any) -> None:
        self._balls, self._shift = base.as_balls(), arb(shift)
        # With L @ L.T for the system, each leading block of inv(L) is the inverse of that block of L.
        self._inverse_factor = None
        with suppress(np.linalg.LinAlgError, OverflowError), np.errstate(all="ignore"):
            self._inverse_factor = np.linalg.inv(np.linalg.cholesky(as_floats(base, self._shift)))

    @np.errstate(all="ignore")
    def solve(self, places: Sequence[int], right: Matrix) -> Matrix | None:
        """`inv(A[places, places] + s*I) @ right` for one column. None if floats are too coarse for it."""
        if self._inverse_factor is None:
            return None
        end, kept = max(places) + 1, np.array(places)
        factor = self._inverse_factor[:end, :end]
        # To leave rows out is to project away their columns of the inverse factor.
        left_out = np.linalg.qr(np.delete(factor, kept, axis=1))[0]

        def propose(residual: Any) -> Any:
            padded = np.zeros(end)
            padded[kept] = residual
            half = factor @ padded
            return ((half - left_out @ (half @ left_out)) @ factor)[kept]

        return refined(right, propose, partial(principal_product, self._balls, places), self._shift)
