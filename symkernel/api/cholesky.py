"""Was it rounding, or is the matrix really indefinite?"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from symkernel.api.incoming import binary
from symkernel.api.kernel import as_kernel
from symkernel.api.verbs import check
from symkernel.claims.entries import tree
from symkernel.claims.reading import gram
from symkernel.errors import InputError
from symkernel.exact.case import ImpreciseError, current
from symkernel.exact.constants import at_rising_precision
from symkernel.exact.definiteness import is_semidefinite, symmetric_part
from symkernel.exact.elimination import rank
from symkernel.exact.matrix import BallMatrix
from symkernel.spaces.kernel import matrix_of
from symkernel.syntax.parser import parse
from symkernel.syntax.tree import substitute

Sign = Literal["definite", "singular", "indefinite", "undecided"]
_EXPLANATIONS = {
    "factorisation": "The stored matrix is positive definite. A failure came from rounding inside the factorisation.",
    "entries": "The true matrix is positive definite, and the stored one is not. Its entries are inexact.",
    "singular": "The matrix is semidefinite but singular, so a pivot is zero. Add a ridge.",
    "indefinite": "The true matrix is indefinite. No precision will help: the function is not a kernel.",
    "stored": "The stored matrix is indefinite. To learn if rounding made it so, give the kernel and the points.",
    "undecided": "The stored matrix is not positive definite, and the true one could not be decided.",
}


@dataclass(frozen=True)
class Diagnosis:
    """`stored` is about the floats as they are, and `true` about the kernel's exact Gram matrix plus the ridge."""

    stored: Sign
    true: Sign | None

    @property
    def cause(self) -> str:
        """One of: factorisation, entries, singular, indefinite, stored, undecided."""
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
        return _EXPLANATIONS[self.cause]


def diagnose_cholesky(matrix: Any, *, kernel: Any = None, points: Any = None, ridge: Any = 0) -> Diagnosis:
    """`matrix` is what was factorised, with any ridge already added. As in LAPACK, only its lower triangle is read."""
    floats = np.asarray(matrix, dtype=np.float64)
    if floats.ndim != 2 or floats.shape[0] != floats.shape[1]:
        raise InputError(f"a square matrix is needed, not an array of the shape {floats.shape}.")
    if (kernel is None) != (points is None) or (points is not None and len(points) != len(floats)):
        raise InputError("give both the kernel and one point for each row, or neither.")
    table = gram(binary(np.tril(floats) + np.tril(floats, -1).T))

    def sign() -> Sign:
        exact = matrix_of(table, len(table), "an entry")
        # Balls are far quicker than fractions with long denominators, and give way to them at a tie.
        held = exact if current().precision is None else symmetric_part(BallMatrix(exact.as_balls()))
        if not is_semidefinite(held):
            return "indefinite"
        if (count := rank(held)) < len(table) and held is not exact:
            raise ImpreciseError("balls cannot show a matrix singular")
        return "definite" if count == len(table) else "singular"

    return Diagnosis(at_rising_precision(sign), None if kernel is None else _true_sign(kernel, points, ridge))


def _true_sign(kernel: Any, points: Any, ridge: Any) -> Sign:
    problem, shift = as_kernel(kernel).on(binary(points)), {"s": tree(binary(ridge))}
    status = check(substitute(parse("psd(G + s*I)"), shift), problem).status
    if status != "holds":
        return "indefinite" if status == "refuted" else "undecided"
    signs: dict[str, Sign] = {"holds": "definite", "refuted": "singular"}
    return signs.get(
        check(substitute(parse("(s > 0 and psd(G)) or det(G + s*I) > 0"), shift), problem).status, "undecided"
    )
