"""A kernel, or what is offered as one: the interface, and a formula in x and y."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, field

from flint import arb, fmpq

from symkernel import limits
from symkernel.deadline import require_time
from symkernel.errors import UndecidedError, UndefinedError
from symkernel.evaluation.data import Table
from symkernel.evaluation.function import Basis, Function, Monomials
from symkernel.exact.matrices.definiteness import is_semidefinite
from symkernel.exact.matrices.matrix import Matrix, beside, from_rows, identity, matrix, require_cells, zeros
from symkernel.exact.numbers.case import current, tracked
from symkernel.exact.numbers.quotient import Quotient, Scalar
from symkernel.exact.numbers.relations import with_common_exponentials
from symkernel.language.arguments import swapped, symbols_in
from symkernel.language.canonical import canonical
from symkernel.language.terms import Term
from symkernel.spaces.domain import Domain
from symkernel.spaces.expansion import Expansion, expand, extent
from symkernel.spaces.pairs import values_at_pairs
from symkernel.spaces.rules.closure import construction
from symkernel.spaces.rules.infinite import has_infinite_rank
from symkernel.spaces.rules.shapes import KernelDomain, Reason

_TRIED_ON_A_CORNER_FROM = 40
_SECONDS_FOR_AN_ENTRY = 2e-6  # about the least, for a formula that is evaluated pair by pair
_EXPONENTIAL_DEGREES = 20_000
_EXACT_SIZES = (12, 9, 8, 7, 6, 6, 6, 5)  # the most points for 1, 2, … atoms


def _related(entries: list[Scalar], size: int) -> list[Scalar]:
    """Exact algebra on a Gram matrix of irrational numbers is feasible only if they are few, once related."""
    if current().precision is not None or Quotient not in map(type, entries):
        return entries
    entries = with_common_exponentials(entries, _EXPONENTIAL_DEGREES // size if size > _EXACT_SIZES[-1] else 50)
    atoms = {g for entry in entries if type(entry) is Quotient for g in entry.ring.generators if g.kind != "symbol"}
    if atoms and size > _EXACT_SIZES[min(len(atoms), len(_EXACT_SIZES)) - 1]:
        raise UndecidedError("exact algebra on so many points with irrational kernel values is out of reach")
    return entries


class Kernel(ABC):
    """Points are the rows of a matrix."""

    source: Term | Table | None = None  # A kernel that is known only by its values has none.
    dimension: int
    has_symbols: bool
    any_dimension = False

    @abstractmethod
    def between(self, left: Matrix, right: Matrix) -> Matrix:
        """The value at each pair of points."""

    def gram(self, points: Matrix) -> Matrix:
        return self.between(points, points)

    @abstractmethod
    def contains(self, point: list[Scalar]) -> bool:
        """Whether the point is in the domain."""

    @abstractmethod
    def require_inside(self, points: Matrix) -> None:
        """A point outside the domain makes a term undefined."""

    @abstractmethod
    def expansion(self, most_terms: float = limits.POLYNOMIAL_TERMS) -> Expansion | None:
        """The kernel on a finite basis, if it has one that can be found at no more than this cost."""

    @property
    @abstractmethod
    def reason(self) -> Reason | None:
        """Why this is a kernel, if that can be shown."""

    @abstractmethod
    def by_coefficients(self) -> bool | None:
        """Whether this is a kernel, if its expansion tells."""

    @abstractmethod
    def samples(self, seed: int = 0) -> Iterator[list[fmpq]]:
        """Distinct points of the domain, simple ones first."""

    @property
    def is_symmetric(self) -> bool:
        """Whether that is known without looking at any values."""
        return self.reason is not None

    @property
    def has_infinite_rank(self) -> bool:
        """True only if that is proved."""
        return False

    def require_possibly_finite(self, wanted: str) -> None:
        """What exists only for a finite rank is undefined where the rank is proved to be infinite."""
        if self.has_infinite_rank:
            raise UndefinedError(f"{wanted} needs a finite rank, and the kernel's space has infinite dimension")

    def in_dimensions(self) -> list[Kernel]:
        return [self]

    def section(self, point: Matrix) -> Function:
        """K(·, point)."""
        self.require_inside(point)
        return Function(self.dimension, [(Sections(self, point), identity(1))])


@dataclass(frozen=True)
class Sections(Basis):
    """K(·, u) for each of some points u."""

    kernel: Kernel
    points: Matrix

    def at(self, points: Matrix) -> Matrix:
        return self.kernel.between(points, self.points)

    @property
    def is_total(self) -> bool:  # type: ignore[override]
        return self.kernel.reason is not None

    @property
    def is_exact(self) -> bool:  # type: ignore[override]
        return self.kernel.source is not None and arb not in map(type, self.points.entries)

    def followed_by(self, other: Basis) -> Sections | None:
        if type(other) is not Sections or other.kernel is not self.kernel:
            return None
        return Sections(
            self.kernel, beside([self.points.transposed(), other.points.transposed()], self.points.width).transposed()
        )

    def against(self, other: Sections) -> Matrix:
        """The inner products of these functions with the other's."""
        return self.kernel.gram(self.points) if other == self else other.at(self.points)

    def as_polynomial(self, weights: Matrix) -> tuple[Monomials, Matrix] | None:
        expansion = self.kernel.expansion()
        if expansion is None or type(expansion.basis) is not Monomials:
            return None
        return expansion.basis, expansion.sigma @ (expansion.basis.at(self.points).transposed() @ weights)


@dataclass(frozen=True)
class Remainder(Basis):
    """The function with this number among orthonormal ones that vanish at these points. Nothing else is known of it."""

    kernel: Kernel
    points: tuple[tuple[Scalar, ...], ...] = field(compare=False)
    number: int

    def at(self, points: Matrix) -> Matrix:
        if not all(any(not any(map(_differs, row, own)) for own in self.points) for row in points.rows()):
            raise UndecidedError(
                "a given function of this space is known only at the data's points and the given points"
            )
        return zeros(points.height, 1)


def _differs(left: Scalar, right: Scalar) -> bool:
    return type(gap := left - right) is not fmpq or bool(gap)


class FormulaKernel(Kernel):
    """With `any_dimension`, the formula must be a kernel in the domain's dimension and in every higher one."""

    def __init__(self, formula: Term, domain: Domain, *, any_dimension: bool = False) -> None:
        self.formula, self.domain, self.dimension, self.any_dimension = formula, domain, domain.dimension, any_dimension
        self.source = formula
        self.has_symbols = bool(symbols_in(formula))

    def contains(self, point: list[Scalar]) -> bool:
        return self.domain.contains(point)

    def require_inside(self, points: Matrix) -> None:
        if self.domain.condition is not None and not all(map(self.contains, points.rows())):
            raise UndefinedError("a point is outside the domain")

    def between(self, left: Matrix, right: Matrix) -> Matrix:
        require_cells(left.height, right.height)
        self.require_inside(left)
        self.require_inside(right)
        return matrix(left.height, right.height, values_at_pairs(self.formula, left, right))

    def gram(self, points: Matrix) -> Matrix:
        if points.height > _TRIED_ON_A_CORNER_FROM and current().precision is None:
            self.gram(points.select(range(_EXACT_SIZES[0] + 1)))  # which shows early if exact algebra is out of reach
        require_time(points.height**2 * _SECONDS_FOR_AN_ENTRY)
        if not self.is_symmetric:
            return matrix(points.height, points.height, _related(self.between(points, points).entries, points.height))
        size = points.height
        require_cells(size, size)
        self.require_inside(points)
        half = _related(values_at_pairs(self.formula, points, points, lower_half=True), size)
        starts = [i * (i + 1) // 2 for i in range(size)]
        return from_rows([half[s : s + i] + [half[t + i] for t in starts[i:]] for i, s in enumerate(starts)], size)

    @tracked
    def is_symmetric(self) -> bool:
        """By the way it is written. Balls could never show it."""
        return self.reason is not None or canonical(self.formula) == canonical(swapped(self.formula))

    @tracked
    def _terms(self) -> float | None:
        found = extent(self.formula, self.dimension)
        return found and found.terms

    @tracked
    def _expansion(self) -> Expansion:
        return expand(self.formula, self.domain)

    def expansion(self, most_terms: float = limits.POLYNOMIAL_TERMS) -> Expansion | None:
        terms = self._terms
        if terms is not None and most_terms == limits.POLYNOMIAL_TERMS:
            limits.require(terms, limits.POLYNOMIAL_TERMS, "the number of terms of the expanded kernel")
        return None if terms is None or terms > most_terms else self._expansion

    @tracked
    def reason(self) -> Reason | None:
        return construction(self.formula, KernelDomain(self.domain, self.any_dimension))

    @tracked
    def has_infinite_rank(self) -> bool:
        return self.reason is not None and has_infinite_rank(self.reason, self.domain)

    def by_coefficients(self) -> bool | None:
        """Monomials are independent on any open set, so there the coefficients decide."""
        expansion = self.expansion()
        if expansion is None or self.domain.centre is None:
            return None
        return is_semidefinite(expansion.sigma) and (None if self.any_dimension else True)

    def samples(self, seed: int = 0) -> Iterator[list[fmpq]]:
        return self.domain.samples(seed)

    def in_dimensions(self) -> list[Kernel]:
        """The kernel itself, and the same formula on more inputs if their number is open."""
        wider = range(self.dimension + 1, self.dimension + 4) if self.any_dimension else ()
        return [self, *(FormulaKernel(self.formula, Domain(self.domain.condition, size)) for size in wider)]
