"""Each feature in a unit of its own, so that one column of long decimals does not lengthen the others."""

from __future__ import annotations

from math import gcd, lcm, prod
from typing import Any, NamedTuple

from flint import fmpq, fmpq_mat, fmpz_mat

from symkernel.exact.matrices.matrix import Matrix, RationalMatrix


class Units(NamedTuple):
    """`phi @ sigma @ phi.T` is `F @ mixing @ F.T`, where F has these whole `columns`, each with no common factor.

    For any whole matrix M, `lead * det(mixing @ M + λI)` has whole coefficients: `lead` is the product of one number
    for each row of `mixing` that clears its denominators, and a determinant is linear in each row.
    """

    columns: list[list[int]]
    mixing: Any
    lead: int

    def moments(self) -> Any:
        """`F.T @ F`."""
        rows = fmpz_mat(self.columns)
        return rows * rows.transpose()


def in_units(phi: RationalMatrix, sigma: Matrix) -> Units:
    """For features at one point or more, and a rational sigma."""
    entries, size = list(map(int, phi.integers.entries())), phi.width
    columns = [entries[j::size] for j in range(size)]
    factors = [gcd(*column) or 1 for column in columns]
    columns = [own if factor == 1 else [entry // factor for entry in own] for own, factor in zip(columns, factors)]
    units = [fmpq(factor, phi.denominator) for factor in factors]
    rows = [[entry and u * entry * v for entry, v in zip(row, units)] for u, row in zip(units, sigma.rows())]
    return Units(columns, fmpq_mat(rows), prod(lcm(*(int(entry.q) for entry in row if entry)) for row in rows))
