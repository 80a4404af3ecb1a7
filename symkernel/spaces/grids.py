"""Regular grids on which a stationary formula seems not to be a kernel.

A spectrum that is negative only in a narrow band needs many evenly spaced points, which random ones never are.
Floats choose the grid here, and decide nothing: whoever asks must certify it.
"""

from __future__ import annotations

import math
from bisect import bisect_left
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from itertools import islice, product
from typing import Any

import numpy as np
from flint import fmpq

from symkernel.deadline import require_time
from symkernel.errors import LimitError, UndecidedError, UndefinedError
from symkernel.exact.deciding.signs import NumericCase
from symkernel.exact.matrices.matrix import from_rows
from symkernel.spaces.kernel import FormulaKernel
from symkernel.spaces.pairs import values_at_pairs
from symkernel.spaces.rules.shapes import KernelDomain
from symkernel.spaces.rules.spectra.bands import negative_band

Point = list[fmpq]
Lattice = Any  # An array of whole numbers, with a row for each point.

_MOST_POINTS = 100
_BITS = 96
_NOISE = 1e-13  # Relative to the matrix's norm. Rounding alone gives about 1e-16.
_KEPT_SHARE = 1 / 16  # Fewer points must keep this much of the negative eigenvalue, so that the vector stays short.
_FAILURES = (UndecidedError, UndefinedError, LimitError)
_ROUND = (100, 120, 150, 200, 250, 300, 400, 500, 600, 700, 800)
_BETWEEN = (110, 130, 140, 160, 180, 220, 275, 350, 450, 550, 650, 750, 900)
_FINEST, _COARSEST = 1 / 12, 5  # Spacings, as multiples of the distance over which the formula changes.


def _lattice(*lengths: int, even: bool = False) -> Lattice:
    """A box, or those of its points whose coordinates have an even sum. Each prefix is near the origin."""
    points = [point[::-1] for point in product(*map(range, lengths[::-1])) if not (even and sum(point) % 2)]
    return np.array(sorted(points, key=max)[:_MOST_POINTS])


_LATTICES = (
    _lattice(_MOST_POINTS),
    _lattice(10, 10),
    _lattice(5, 5, 4),
    _lattice(3, 3, 3, 3),
    _lattice(14, 14, even=True),
    _lattice(6, 6, 6, even=True),
    _lattice(4, 4, 4, 3, even=True),
)


def suspect_grids(kernel: FormulaKernel, axes: Collection[int], *, thorough: bool = True) -> Iterator[list[Point]]:
    """Parts of grids in the domain, on which the Gram matrix seems to have a negative eigenvalue.

    `axes` are the numbers of inputs, from the first on, that a grid may span.
    """
    try:
        if not _seems_stationary(kernel) or (scale := _length_scale(kernel)) is None:
            return
        is_isotropic = _seems_isotropic(kernel, _spacings(scale, _ROUND)[0])
    except _FAILURES:
        return
    lattices = [own for own in _LATTICES if own.shape[1] in axes and own.shape[1] <= kernel.dimension]
    hints = _spacings_from_spectrum(kernel)
    rounds = [[*hints, *_spacings(scale, _ROUND)]]
    for spacings in [*rounds, _spacings(scale, _BETWEEN)] if thorough else rounds:
        for lattice, spacing in product(lattices, dict.fromkeys(spacings)):
            require_time()
            with suppress(*_FAILURES):
                if points := _suspect(kernel, lattice, spacing, is_isotropic):
                    yield points
    # Far out in a Gaussian's tail a negative spectrum is too small for floats, so there its word is taken.
    for spacing in hints[:2] if thorough and 1 in axes else ():
        points, inside = _in_domain(kernel, [_padded(kernel, [step], spacing) for step in range(_MOST_POINTS)], spacing)
        yield [points[place] for place in inside]


def _floats(kernel: FormulaKernel, points: Sequence[Point], other: Point | None = None) -> Any:
    """The formula at each point and one other, by default the origin, whether or not they are in the domain."""
    size = kernel.dimension
    with NumericCase(_BITS):
        values = values_at_pairs(kernel.formula, from_rows(points, size), from_rows([other or [fmpq(0)] * size], size))
    try:
        floats = np.array([float(value) for value in values])
    except OverflowError:
        floats = np.array([math.inf])
    if not np.all(np.abs(floats) < 1e150):
        raise UndecidedError("the values are too large for floats")
    return floats


def _seems_stationary(kernel: FormulaKernel) -> bool:
    """Whether a shift of both points leaves the value as it is, for a few of them."""
    shift = [fmpq(3 + 2 * place, 7) for place in range(kernel.dimension)]
    points = [[step * own for own in shift[::-1]] for step in (fmpq(0), fmpq(1, 37), fmpq(5, 4))]
    moved = [[own + step for own, step in zip(point, shift)] for point in points]
    return bool(np.allclose(_floats(kernel, points), _floats(kernel, moved, shift), rtol=1e-9, atol=0))


def _seems_isotropic(kernel: FormulaKernel, scale: fmpq) -> bool:
    """Whether some vectors of one length give one value."""
    rows = [
        row
        for row in ([9], [0, 9], [fmpq(27, 5), fmpq(-36, 5)], [1, 4, 8], [2, 4, 5, 6])
        if len(row) <= kernel.dimension
    ]
    values = _floats(kernel, [_padded(kernel, row, scale / 13) for row in rows])
    return bool(np.allclose(values, values[0], rtol=1e-9, atol=0))


def _padded(kernel: FormulaKernel, row: Sequence[Any], unit: fmpq) -> Point:
    return [own * unit for own in row] + [fmpq(0)] * (kernel.dimension - len(row))


def _length_scale(kernel: FormulaKernel) -> float | None:
    """About the least distance over which the formula makes a third of all its change."""
    steps = [fmpq(101, 100) * fmpq(2) ** exponent for exponent in range(-20, 21)]
    values = _floats(kernel, [[step] * kernel.dimension for step in steps])
    changes = np.abs(values - values[0])
    return float(steps[int(np.argmax(changes > changes.max() / 3))]) if changes.max() else None


def _spacings(scale: float, digits: Sequence[int]) -> list[fmpq]:
    """Short decimals around the scale, the nearest first."""
    middle = math.floor(math.log10(scale))
    near = [own * fmpq(10) ** (exponent - 2) for exponent in range(middle - 2, middle + 2) for own in digits]
    kept = [own for own in near if _FINEST <= float(own) / scale <= _COARSEST]
    return sorted(kept, key=lambda own: abs(math.log(float(own) / scale)))


def _spacings_from_spectrum(kernel: FormulaKernel) -> list[fmpq]:
    """A grid shows frequencies up to pi over its spacing, and adds the higher ones to those."""
    band = negative_band(kernel.formula, KernelDomain(kernel.domain, False))
    if band is None or not fmpq(1, 10**100) < band.frequency < 10**100:  # A float must hold it.
        return []
    return [_spacings(math.pi / float(band.frequency) / share, _ROUND + _BETWEEN)[0] for share in (1, 2, 3)]


def _suspect(kernel: FormulaKernel, lattice: Lattice, spacing: fmpq, is_isotropic: bool) -> list[Point] | None:
    def placed(rows: Lattice) -> list[Point]:
        return [_padded(kernel, row, spacing) for row in rows.tolist()]

    # Differences that give one value get one key: their squared length, or else their digits but for the sign.
    differences = (lattice[:, None] - lattice).reshape(-1, lattice.shape[1])
    digits = (2 * int(lattice.max()) + 1) ** np.arange(lattice.shape[1])
    keys = (differences**2).sum(axis=1) if is_isotropic else np.abs(differences @ digits)
    _, firsts, places = np.unique(keys, return_index=True, return_inverse=True)
    gram = _floats(kernel, placed(differences[firsts]))[places].reshape(len(lattice), -1)
    if not _depth(gram):
        return None
    points, inside = _in_domain(kernel, placed(lattice), spacing)
    if not inside or not (depth := _depth(gram[np.ix_(inside, inside)])):
        return None
    return [points[place] for place in _fewer(gram, inside, depth * _KEPT_SHARE)]


def _is_below(gram: Any, depth: float) -> bool:
    """Whether an eigenvalue is about this far below zero. Cholesky's test costs far less than the eigenvalues."""
    try:
        np.linalg.cholesky(gram + depth * np.eye(len(gram)))
    except np.linalg.LinAlgError:
        return True
    return False


def _depth(gram: Any) -> float:
    """How far the least eigenvalue is below zero, within a factor of two, or 0 if rounding could explain that."""
    depths = _NOISE * np.abs(gram).sum(axis=1).max() * 2.0 ** np.arange(48)
    if not _is_below(gram, depths[0]):
        return 0
    return float(depths[bisect_left(depths, True, key=lambda depth: not _is_below(gram, depth)) - 1])


def _in_domain(kernel: FormulaKernel, points: list[Point], spacing: fmpq) -> tuple[list[Point], list[int]]:
    """The shift of the grid that has the most points in the domain, and the places of those."""
    if kernel.domain.condition is None:
        return points, list(range(len(points)))
    middle = [(max(column) / spacing / 2).floor() * spacing for column in zip(*points)]
    anchors = [*islice(kernel.samples(), 1), *filter(None, [kernel.domain.centre])]
    found: list[tuple[list[Point], list[int]]] = [([], [])]
    for anchor, share in product(anchors, (0, 1, 2)):
        moved = [[a + own - share * m for a, own, m in zip(anchor, point, middle)] for point in points]
        found.append((moved, [place for place, point in enumerate(moved) if kernel.domain.has(point)]))
    return max(found, key=lambda own: len(own[1]))


def _fewer(gram: Any, places: list[int], depth: float) -> list[int]:
    """The shortest prefix of the places whose least eigenvalue is this far below zero."""
    prefixes = [places[:count] for count in range(1, len(places) + 1)]
    return prefixes[bisect_left(prefixes[:-1], True, key=lambda kept: _is_below(gram[np.ix_(kept, kept)], depth))]
