"""Designs on some of the points of another, at any rank. A loop over them shares one Gram matrix and its factors."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from typing import Protocol

from flint import fmpq

from symkernel.errors import InputError, UndecidedError, UndefinedError
from symkernel.exact.matrices.fast.resolvent import REFINED_FROM
from symkernel.exact.matrices.matrix import BallMatrix, Matrix, RationalMatrix, principal_product
from symkernel.exact.numbers.case import current, tracked
from symkernel.exact.numbers.quotient import Scalar
from symkernel.spaces.design import Design

_SHARED_FROM = 13  # Fewer points cost little, and their irrational values may be held exactly.
_SOLVES_FOR_FACTORS = {BallMatrix: 1, RationalMatrix: 5}
_MOST_RIDGES = {BallMatrix: 8, RationalMatrix: 1}  # Exact factors take far more memory.


class Systems(Protocol):
    def solve(self, places: Sequence[int], right: Matrix) -> Matrix | None: ...


class Cover:
    """The first points of the whole design, with what the selections among them share."""

    def __init__(self, design: Design) -> None:
        self.design = design

    @tracked
    def gram(self) -> Matrix | None:
        """A point that no selection has may be one where the kernel has no value, and that must not show."""
        with suppress(UndefinedError, InputError, UndecidedError):
            if type(gram := self.design.gram) in (RationalMatrix, BallMatrix):
                return gram
        return None

    @tracked
    def _ridges(self) -> dict[fmpq, tuple[int, Systems | None]]:
        """How often each was asked for, and its factors, the latest last. Each precision has its own."""
        current().note_mode()
        return {}

    def systems(self, ridge: fmpq) -> Systems | None:
        """The factors of a Gram matrix that is there, once the solves at this ridge have cost about as much."""
        gram, known = self.design.gram, self._ridges
        count, found = known.pop(ridge, (0, None))
        if count == _SOLVES_FOR_FACTORS[type(gram)]:
            # These import NumPy.
            from symkernel.exact.matrices.fast.principal import PrincipalSystems
            from symkernel.exact.matrices.fast.principal_residues import ExactPrincipalSystems

            found = (PrincipalSystems if type(gram) is BallMatrix else ExactPrincipalSystems)(gram, ridge)
        known[ridge] = count + 1, found
        if len(known) > _MOST_RIDGES[type(gram)]:
            del known[next(iter(known))]
        return found


class Selections:
    """The selections from one design.

    A cover is computed only once the selections have cost about as much one by one. So a single `where`, or a loop
    over the first few of many points, never pays for the whole design.
    """

    def __init__(self, whole: Design) -> None:
        self.whole, self._spent, self._covers = whole, 0, {whole.size: Cover(whole)}
        kernel = whole.kernel
        # Values that nobody asked for must not split the case, and the ridge must bound each inverse.
        self._may_share = type(whole.points) is RationalMatrix and not kernel.has_symbols and kernel.reason is not None

    def design(self, places: Sequence[int]) -> Selection | None:
        return Selection(self, places) if self._may_share and len(places) >= _SHARED_FROM else None

    def cover(self, places: Sequence[int]) -> Cover | None:
        """Its size is T, two thirds of that, and so on, so that all of them together cost little more than the last."""
        size, end = self.whole.size, max(places) + 1
        while 2 * size // 3 >= end:
            size = 2 * size // 3
        spent, self._spent = self._spent, self._spent + len(places) ** 2
        if spent < size**2:
            return None
        if size not in self._covers:
            self._covers[size] = Cover(Design(self.whole.kernel, self.whole.points.select(range(size))))
        return self._covers[size]


class Selection(Design):
    """The points at these places of a design whose kernel is a true one."""

    is_assumed = True

    def __init__(self, source: Selections, places: Sequence[int]) -> None:
        self.kernel, self.size, self.places, self._source = source.whole.kernel, len(places), places, source
        self.points = source.whole.points.select(places)

    @cached_property
    def cover(self) -> Cover | None:
        return self._source.cover(self.places)

    @tracked
    def gram(self) -> Matrix:
        if self.cover is None or (shared := self.cover.gram) is None:
            return self.kernel.gram(self.points)
        return Matrix.select(shared, self.places, self.places)  # By entries, which sheds the others' denominators.

    @property
    def _close_cover(self) -> Cover | None:
        """The cover, if a product with it costs little more than one with this Gram matrix."""
        cover = self.cover if self.size >= REFINED_FROM else None
        return cover if cover and 2 * self.size >= cover.design.size and cover.gram else None

    def shared_solution(self, ridge: Scalar, right: Matrix) -> Matrix | None:
        if type(ridge) is not fmpq or ridge <= 0 or right.width != 1 or type(right) not in (RationalMatrix, BallMatrix):
            return None
        cover = self._close_cover if len(set(self.places)) == self.size else None
        systems = cover.systems(ridge) if cover else None
        return systems.solve(self.places, right) if systems else None

    def gram_times(self, weights: Matrix) -> Matrix:
        shared = cover.gram if (cover := self._close_cover) else None
        if type(weights) is BallMatrix and type(shared) is BallMatrix:
            return BallMatrix(principal_product(shared.balls, self.places, weights.balls))
        if type(weights) is RationalMatrix and type(shared) is RationalMatrix:
            product = principal_product(shared.integers, self.places, weights.integers)
            return RationalMatrix(product, shared.denominator * weights.denominator)
        return self.gram @ weights
