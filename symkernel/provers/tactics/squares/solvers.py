"""What floating-point solvers propose. Nothing here is believed: the caller solves again, exactly."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from itertools import accumulate, pairwise
from math import isqrt, sqrt
from types import SimpleNamespace
from typing import Any

from flint import fmpq

from symkernel.provers.tactics.squares.vectors import Vector, numbered_rows

Matrix = dict[tuple[int, int], float]  # It has the upper triangle of a symmetric matrix.
_NEGLIGIBLE, _MOST_ITERATIONS = 1e-9, 40
# An eigenvalue that should be 0 comes out below this, and its eigenvector is about as far off as the second.
_VANISHING, _TOLERANCE = 1e-3, 4e-3


def _compressed(columns: Sequence[Sequence[tuple[int, float]]], height: int) -> Any:
    """A matrix by sparse columns, with the attributes of SciPy's, whose import would take longer than the solving."""
    return SimpleNamespace(
        shape=(height, len(columns)),
        indptr=[0, *accumulate(map(len, columns))],
        indices=[row for column in columns for row, _ in sorted(column)],
        data=[value for column in columns for _, value in sorted(column)],
        has_canonical_format=True,
    )


def support(columns: Sequence[Vector], costs: Sequence[float], target: Vector) -> list[int] | None:
    """The columns of a cheapest combination that gives the target, with no negative coefficient."""
    import highspy

    rows, program = numbered_rows([target, *columns]), highspy.HighsLp()
    matrix = _compressed([[(rows[row], float(c)) for row, c in own.items()] for own in columns], len(rows))
    program.num_row_, program.num_col_ = matrix.shape
    program.col_cost_, program.col_lower_ = list(costs), [0.0] * len(columns)
    program.col_upper_ = [highspy.kHighsInf] * len(columns)
    program.row_lower_ = program.row_upper_ = [float(target.get(row, 0)) for row in rows]
    program.a_matrix_.start_, program.a_matrix_.index_ = matrix.indptr, matrix.indices
    program.a_matrix_.value_ = matrix.data
    solver: Any = highspy.Highs()  # type: ignore[no-untyped-call]
    for option, value in (("output_flag", False), ("threads", 1), ("simplex_iteration_limit", 20_000)):
        solver.setOptionValue(option, value)
    solver.passModel(program)
    solver.run()
    if solver.getModelStatus() != highspy.HighsModelStatus.kOptimal:
        return None
    return [k for k, value in enumerate(solver.getSolution().col_value) if value > _NEGLIGIBLE]


def gram_matrices(
    blocks: Sequence[dict[tuple[int, int], Vector]], target: Vector, *, is_least: bool
) -> list[Matrix] | None:
    """Semidefinite matrices whose entries, as coefficients, nearly give the target.

    They have the least trace, or else the highest rank.
    """
    import clarabel  # type: ignore[import-untyped]

    rows = numbered_rows([target, *(own for block in blocks for own in block.values())])
    # Clarabel takes a triangle by columns, with each entry off the diagonal times the root of 2.
    places = [(k, at) for k, block in enumerate(blocks) for at in sorted(block, key=lambda at: at[::-1])]
    scales = [1.0 if i == j else sqrt(2) for _, (i, j) in places]
    columns = [
        [*((rows[row], float(c)) for row, c in blocks[k][at].items()), (len(rows) + n, -scale)]
        for n, ((k, at), scale) in enumerate(zip(places, scales))
    ]
    cones = [clarabel.ZeroConeT(len(rows)), *(clarabel.PSDTriangleConeT(isqrt(2 * len(own))) for own in blocks)]
    settings = clarabel.DefaultSettings()
    settings.verbose, settings.max_iter, settings.max_threads = False, _MOST_ITERATIONS, 1
    settings.tol_feas = settings.tol_gap_abs = settings.tol_gap_rel = 1e-11
    settings.chordal_decomposition_enable = False
    right = [float(target.get(row, 0)) for row in rows] + [0.0] * len(places)
    nothing, matrix = _compressed([[] for _ in places], len(places)), _compressed(columns, len(right))
    costs = [float(is_least and i == j) * (1 + k / len(blocks)) for k, (i, j) in places]
    result = clarabel.DefaultSolver(nothing, costs, matrix, right, cones, settings).solve()
    if "Infeasible" in str(result.status) or not result.r_prim < 1e-6:
        return None
    found: list[Matrix] = [{} for _ in blocks]
    for (k, at), value in zip(places, result.x):
        found[k][at] = value
    return found


def _simplest(value: float) -> fmpq:
    fractions = (Fraction(value).limit_denominator(most) for most in (1, 2, 4, 8, 16, 32, 64, 1000))
    near = next(own for own in fractions if abs(own - value) <= _TOLERANCE * max(1, abs(value)))
    return fmpq(near.numerator, near.denominator)


def ranges(matrices: Sequence[Matrix]) -> list[list[Vector]]:
    """For each matrix, simple rational vectors that nearly span its range."""
    import numpy as np

    spectra = []
    for matrix in matrices:
        labels = sorted(i for i, j in matrix if i == j)
        spectra.append((labels, *np.linalg.eigh([[matrix[min(i, j), max(i, j)] for j in labels] for i in labels])))
    # The eigenvalues that should be 0 are those below the widest gap.
    sizes = sorted([_NEGLIGIBLE, *(max(own, _NEGLIGIBLE) for _, values, _ in spectra for own in values)])
    gaps = [(high / low, low) for low, high in pairwise(sizes) if low < _VANISHING]
    found = []
    for labels, values, vectors in spectra:
        basis = vectors[:, values > max(gaps)[1]].T
        for k in range(len(basis)):
            sizes = np.abs(basis[k:]).max(axis=0)
            column = int(np.argmax(sizes >= sizes.max() / 4))
            row = k + int(np.argmax(np.abs(basis[k:, column])))
            basis[[k, row]] = basis[[row, k]]
            pivot = basis[k] / basis[k, column]
            basis -= np.outer(basis[:, column], pivot)
            basis[k] = pivot
        found.append([{i: c for i, value in zip(labels, row) if (c := _simplest(float(value)))} for row in basis])
    return found
