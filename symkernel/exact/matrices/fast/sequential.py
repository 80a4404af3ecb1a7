"""The leading systems of a matrix, one after another, in a single pass.

For a symmetric K and a column y, step t concerns the first t rows: `D[t] = det(K_t + λI)`, and the numerator N[t] of
`y_t.T @ inv(K_t + λI) @ k_t == N[t] / D[t]`, where k_t is the top of the next column. Coefficients are listed from
the highest power down. Large integer problems go to `modular`, which runs the same recurrences modulo primes.
"""

from __future__ import annotations

from typing import Any

from flint import fmpq, fmpz, fmpz_mat

from symkernel.counting import counted
from symkernel.deadline import require_time
from symkernel.exact.matrices.elimination import solve
from symkernel.exact.matrices.matrix import BallMatrix, Matrix, RationalMatrix, beside
from symkernel.exact.numbers.costs import longest_entry, require_affordable, require_characteristic
from symkernel.exact.numbers.quotient import ONE, ZERO, Scalar
from symkernel.exact.numbers.scalars import divide, dot, is_zero

Coefficients = list[list[Any]]
_SCALAR_PIVOTS = 24


def bordered_polynomials(gram: Matrix, outcomes: Matrix) -> tuple[Coefficients, Coefficients]:
    """D[0..T] and N[0..T-1] by Berkowitz's step, which never divides."""
    determinants, numerators = [[ONE]], []
    for t, row in enumerate(counted(gram.rows(), "steps")):
        require_time()
        corner, border, last = gram.select(range(t), range(t)), gram.select(range(t), [t]), determinants[-1]
        vectors = _adjugate_times(corner, last, border)
        numerators.append([dot(outcomes.entries, vector) for vector in vectors])
        removed = [ZERO, ZERO, *(dot(row, vector) for vector in vectors)]
        determinants.append([c + row[t] * b - q for c, b, q in zip([*last, ZERO], [ZERO, *last], removed)])
    return determinants, numerators


def updated_polynomials(features: Matrix, weighted: Matrix, outcomes: Matrix) -> tuple[Coefficients, Coefficients]:
    """The same for `K = features @ weighted.T`, in feature space: D[t] has the degree r of that space throughout."""
    size = features.width
    determinants, numerators = [[ONE] + [ZERO] * size], []
    covariance, moment = RationalMatrix(fmpz_mat(size, size)).scaled(ONE), [ZERO] * size
    for t, (feature, outcome) in enumerate(zip(counted(features.rows(), "steps"), outcomes.entries)):
        require_time()
        update = weighted.select([t]).transposed()
        vectors = _adjugate_times(covariance, determinants[-1], update)
        numerators.append([dot(moment, vector) for vector in vectors])
        determinants.append([ONE] + [c + dot(feature, v) for c, v in zip(determinants[-1][1:], vectors)])
        covariance += update @ features.select([t])
        moment = [old + outcome * entry for old, entry in zip(moment, feature)]
    return determinants, numerators


def _adjugate_times(square: Matrix, characteristic: list[Scalar], vector: Matrix) -> list[list[Scalar]]:
    return [coefficient.entries for coefficient in adjugate_coefficients(square, characteristic, vector)]


def adjugate_coefficients(square: Matrix, characteristic: list[Scalar], right: Matrix) -> list[Matrix]:
    """The coefficients of `adj(square + λI) @ right`, from the highest power down, by Cayley and Hamilton."""
    found = [right][: square.height]
    if type(square) is RationalMatrix and right.width > 1:
        require_characteristic(square.height, square.bits * right.width)
    for coefficient in characteristic[1:-1]:
        require_time()
        found.append(right.scaled(coefficient) - square @ found[-1])
    return found


def eliminate(symmetric: Matrix, right: Matrix) -> tuple[list[Scalar], list[Scalar]] | None:
    """The pivots of elimination without row exchanges, and the right side as each pivot finds it.

    None if a pivot other than the last is zero.
    """
    size = symmetric.height
    if size > _SCALAR_PIVOTS and type(symmetric) is RationalMatrix and type(right) is RationalMatrix:
        from symkernel.exact.matrices.fast.minors import leading_minors

        if (found := leading_minors(symmetric.integers, right.integers)) is not None:
            minors, residuals = found
            pivots = [fmpq(new, old * symmetric.denominator) for old, new in zip([1, *minors], minors)]
            return pivots, [fmpq(value, old * right.denominator) for old, value in zip([1, *minors], residuals)]
    if size > _SCALAR_PIVOTS and type(symmetric) is BallMatrix:
        return _eliminate_by_halves(symmetric, right)
    rows = [[*row, value] for row, value in zip(symmetric.rows(), right.entries)]
    for t in counted(range(size - 1), "steps"):
        require_time()
        row = rows[t]
        if is_zero(row[t]):
            return None
        for i in range(t + 1, size):
            ratio = divide(row[i], row[t])
            rows[i][i:] = [entry - ratio * other for entry, other in zip(rows[i][i:], row[i:])]
    return [row[t] for t, row in enumerate(rows)], [row[-1] for row in rows]


def _eliminate_by_halves(symmetric: Matrix, right: Matrix) -> tuple[list[Scalar], list[Scalar]] | None:
    """Blocks let Arb multiply matrices, which is faster and keeps balls narrower than one row at a time."""
    size = symmetric.height
    top, bottom = range(size // 2), range(size // 2, size)
    corner, border = symmetric.select(top, top), symmetric.select(top, bottom)
    removed = border.transposed() @ solve(corner, beside([border, right.select(top)], len(top)))
    first = eliminate(corner, right.select(top))
    second = eliminate(
        symmetric.select(bottom, bottom) - removed.select(columns=range(len(bottom))),
        right.select(bottom) - removed.select(columns=[len(bottom)]),
    )
    return first and second and (first[0] + second[0], first[1] + second[1])


def updated_numbers(features: Any, weighted: Any, outcomes: list[fmpz], shift: fmpz) -> tuple[list[Any], list[Any]]:
    """`updated_polynomials` at one integer λ, for integer matrices, by rank-one updates of the adjugate.

    The lists stop short where a determinant is zero.
    """
    size = features.ncols()
    length = size * max(shift.bit_length(), longest_entry(features) + longest_entry(weighted))
    require_affordable("the on-line steps", bits=(size**2 + 2 * len(outcomes)) * length)
    adjugate, moment = fmpz_mat(size, size), fmpz_mat(1, size)
    for i in range(size):
        adjugate[i, i] = shift ** (size - 1)
    determinants, numerators = [shift**size], []
    for feature, update, outcome in zip(features.tolist(), weighted.tolist(), outcomes):
        last, row = determinants[-1], fmpz_mat(1, size, feature)
        if not last:
            break
        require_time()
        solved = adjugate * fmpz_mat(size, 1, update)
        numerators.append((moment * solved)[0, 0])
        determinants.append(last + (row * solved)[0, 0])
        adjugate = (adjugate * determinants[-1] - solved * (row * adjugate)) / last
        moment += row * outcome
    return determinants, numerators
