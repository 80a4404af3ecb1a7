"""Was it rounding, or is the matrix really indefinite?"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from flint import fmpq
from numpy.typing import NDArray

from symkernel.api.arrays import Triangle, mirrored
from symkernel.api.binary import binary
from symkernel.api.kernel import as_kernel
from symkernel.api.keys import as_vector
from symkernel.api.problem import Problem
from symkernel.api.verbs import check
from symkernel.errors import InputError
from symkernel.evaluation.data import matrix_of
from symkernel.exact.deciding.signs import at_rising_precision
from symkernel.exact.matrices.definiteness import is_semidefinite, symmetric_part
from symkernel.exact.matrices.elimination import rank
from symkernel.exact.matrices.matrix import BallMatrix
from symkernel.exact.numbers.case import ImpreciseError, current
from symkernel.language.context import POINTS
from symkernel.language.formulas import Formula
from symkernel.oracle.floats import real_array
from symkernel.problems.entries import about, formula, rational
from symkernel.problems.reading import gram
from symkernel.verbs.shapes import leaves

Sign = Literal["definite", "singular", "indefinite", "undecided"]
Agreement = Literal["equal", "close", "different"]
_FROM_BEST_TO_WORST = ("definite", "singular", "indefinite")
_ROUNDING = 1e-4
_EXPLANATIONS = {
    "asymmetric": "The two triangles of the stored matrix differ, and a factorisation reads only one of them. "
    'Make the matrix symmetric, or say which was read with triangle="lower" or "upper".',
    "factorisation": "The stored matrix is positive definite. A failure came from rounding inside the factorisation.",
    "entries": "The true matrix is positive definite, and the stored one is not. Its entries are inexact.",
    "singular": "The matrix is semidefinite but singular, so a pivot is zero. Add a ridge.",
    "indefinite": "The true matrix is indefinite. No precision will help: the function is not a kernel.",
    "stored": "The stored matrix is indefinite. To learn if rounding made it so, give the kernel and the points.",
    "mismatch": "The stored matrix is not this kernel's: its entries differ by far more than rounding could explain.",
    "undecided": "The stored matrix is not positive definite, and the true one could not be decided.",
}


@dataclass(frozen=True)
class Diagnosis:
    """`stored` is about the floats as they are, and `true` about the kernel's exact Gram matrix plus the ridge."""

    stored: Sign
    true: Sign | None
    matches: bool = True  # whether the stored entries are within single precision of the true ones
    triangles: Agreement = "equal"  # if they are close, `stored` is the worse of their two signs

    @property
    def cause(self) -> str:
        """One of: factorisation, entries, singular, indefinite, stored, asymmetric, mismatch, undecided."""
        if self.triangles == "different":
            return "asymmetric"
        if not self.matches:
            return "mismatch"
        if self.true in ("singular", "indefinite"):
            return self.true
        if self.stored == "definite":
            return "factorisation"
        if self.true is None:
            return "singular" if self.stored == "singular" else "stored"
        return "entries" if self.true == "definite" else "undecided"

    @property
    def is_rounding(self) -> bool:
        return self.cause in ("factorisation", "entries")

    def __repr__(self) -> str:
        remark = " The two triangles of the stored matrix differ slightly." if self.triangles == "close" else ""
        return _EXPLANATIONS[self.cause] + remark


def diagnose_cholesky(
    matrix: Any, *, kernel: Any = None, points: Any = None, ridge: Any = 0, triangle: Triangle | None = None
) -> Diagnosis:
    """`matrix` is what was factorised, with any ridge already added. That is one number, or one for each point.

    NumPy reads only the lower triangle, and SciPy by default the upper. Unless `triangle` names one, both are examined.
    """
    with about("matrix"):
        floats = real_array(matrix)
    if floats.ndim != 2 or floats.shape[0] != floats.shape[1]:
        raise InputError(f"a square matrix is needed, not an array of the shape {floats.shape}.")
    if triangle not in (None, "lower", "upper"):
        raise InputError('triangle: write "lower" or "upper", or leave it out to have both examined.')
    if (kernel is None) != (points is None):
        raise InputError("give both the kernel and one point for each row, or neither.")
    symmetric = mirrored(floats, triangle or "lower")
    stored = _stored_sign(symmetric)
    triangles = "equal" if triangle else _agreement(floats)
    if triangles == "close" and (upper := _stored_sign(mirrored(floats, "upper"))) != stored:
        stored = max(stored, upper, key=_FROM_BEST_TO_WORST.index)
        # Only a kernel that both triangles match could show that the difference is rounding.
        triangles = "different" if kernel is None else "close"
    if kernel is None:
        return Diagnosis(stored, None, triangles=triangles)
    ridges = _ridges(ridge, len(floats))
    problem = as_kernel(kernel).on(binary(points))
    if len(problem._problem[POINTS] or ()) != len(floats):
        raise InputError(f"points: one is needed for each of the {len(floats)} rows.")
    return Diagnosis(stored, _true_sign(problem, ridges), _matches(symmetric, problem, ridges), triangles)


def _ridges(ridge: Any, size: int) -> list[fmpq]:
    """What was added to each entry of the diagonal."""
    with about("ridge"):
        exact = as_vector(binary(ridge))
        ridges = list(map(rational, exact if isinstance(exact, list) else [exact]))
        if len(numbers := [own for own in ridges if own is not None and own >= 0]) < len(ridges):
            raise InputError("a number that is not negative is needed, or one for each point.")
        if len(numbers) not in (1, size):
            raise InputError(f"there are {len(numbers)} for {size} rows. Give one number, or one for each row.")
    return numbers * size if len(numbers) == 1 else numbers


def _agreement(matrix: NDArray[Any]) -> Agreement:
    if np.array_equal(matrix, matrix.T):
        return "equal"
    if not np.isfinite(matrix).all():
        return "different"
    floats = matrix.astype(np.longdouble)
    # In a definite matrix this bounds each entry, whatever the scale of the other rows.
    roots = np.sqrt(np.abs(np.diag(floats)))
    scale = np.maximum(np.outer(roots, roots), np.abs(floats))
    return "close" if (np.abs(floats - floats.T) <= _ROUNDING * scale).all() else "different"


def _stored_sign(symmetric: NDArray[Any]) -> Sign:
    with about("matrix"):
        table = gram(binary(symmetric))

    def sign() -> Sign:
        exact = matrix_of(table, len(table))
        # Balls are far quicker than fractions with long denominators, and give way to them at a tie.
        held = exact if current().precision is None else symmetric_part(BallMatrix(exact.as_balls()))
        if not is_semidefinite(held):
            return "indefinite"
        if (count := rank(held)) < len(table) and held is not exact:
            raise ImpreciseError("balls cannot show a matrix singular")
        return "definite" if count == len(table) else "singular"

    return at_rising_precision(sign)


def _matches(stored: NDArray[Any], problem: Problem, ridges: list[fmpq]) -> bool:
    """Whether the entries are within rounding of the problem's Gram matrix plus the ridge."""
    digits = problem._shown(Formula.around("gram(K)"), 8).digits
    if digits is None:
        raise InputError("the kernel has symbols in it. Give each a value.")
    true = np.array(list(map(float, leaves(digits)))).reshape(stored.shape) + np.diag(list(map(float, ridges)))
    return bool(np.abs(true - stored).max(initial=0) <= _ROUNDING * np.abs(true).max(initial=0))


def _true_sign(problem: Problem, ridges: list[fmpq]) -> Sign:
    """The sign of the problem's exact Gram matrix plus the ridge."""
    system = "G + diag(ridges)" if len(set(ridges)) > 1 else "G + s*I"
    holes = {"s": formula(min(ridges, default=0)), "ridges": formula(ridges)}
    semidefinite = check(Formula.around(f"psd({system})", **holes), problem)
    if not semidefinite:
        return "indefinite" if semidefinite.status == "refuted" else "undecided"
    definite = check(Formula.around(f"(s > 0 and psd(G)) or det({system}) > 0", **holes), problem)
    return "definite" if definite else "singular" if definite.status == "refuted" else "undecided"
