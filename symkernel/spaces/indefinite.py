"""Points and a vector that show a function not to be a kernel."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from flint import arb, fmpq

from symkernel.deadline import require_time
from symkernel.errors import LimitError, UndecidedError, UndefinedError
from symkernel.exact.deciding.signs import NumericCase
from symkernel.exact.matrices.definiteness import is_semidefinite, negative_direction, symmetric_part
from symkernel.exact.matrices.elimination import whole_multiple
from symkernel.exact.matrices.matrix import Matrix, column, from_rows, inner_product
from symkernel.exact.numbers.balls import ball_ends
from symkernel.exact.numbers.case import NEGATIVE, NONZERO
from symkernel.exact.numbers.quotient import Scalar
from symkernel.exact.numbers.scalars import holds, is_surely
from symkernel.language.terms import Term
from symkernel.spaces.domain import Domain
from symkernel.spaces.kernel import FormulaKernel, Kernel

_SCREENING_BITS = 384
_POINTS_IN_A_CASE = 4


class Indefinite(NamedTuple):
    """`vector.T @ G @ vector == form < 0` on these points. Without a vector, G is not symmetric on them."""

    places: list[int]
    vector: list[fmpq] | None = None
    form: Scalar = None


def indefinite_part(gram: Matrix) -> Indefinite | None:
    """For a matrix without symbols: the rows that matter and a small integer vector, or None if none is found."""
    for pair in ([j, i] for i in range(gram.height) for j in range(i)):
        if is_surely(gram.at(*pair) - gram.at(*pair[::-1]), NONZERO):
            return Indefinite(pair)
    direction = negative_direction(symmetric_part(gram))
    if direction is None:
        return None
    if not set(map(type, direction)) <= {fmpq, arb}:
        raise UndecidedError("no rational vector was found")
    middle: list[Scalar] = [ball_ends(entry.mid())[0] if type(entry) is arb else entry for entry in direction]
    largest = max(map(abs, middle))
    exact = [whole_multiple(middle)] if arb not in map(type, direction) else []
    scales = [*range(1, 13), *(2**k for k in range(4, 200))]
    for vector in [*([fmpq((entry * scale / largest).round()) for entry in middle] for scale in scales), *exact]:
        form = inner_product(column(vector), gram @ column(vector))
        if is_surely(form, NEGATIVE):
            places = [place for place, entry in enumerate(vector) if entry]
            return Indefinite(places, [vector[place] for place in places], form)
    holds(form, NEGATIVE)  # raises if the balls were too wide
    raise UndecidedError("no rational vector was found")


def indefinite_points(kernel: Kernel, sizes: Iterable[int], seed: int = 0) -> list[list[fmpq]] | None:
    """Few points on which the Gram matrix is not semidefinite, among ever more of the domain's sample points."""
    stream = kernel.samples(seed)
    points: list[list[fmpq]] = []
    for size in sizes:
        require_time()
        points += islice(stream, size - len(points))
        if found := failing_subset(kernel, points):
            return found
        if len(points) < size:
            break
    return None


def counterexample(kernel: Kernel) -> tuple[Kernel, list[list[fmpq]]] | None:
    """For a kernel without symbols: points that refute it. Where its coefficients say that some exist, all sizes up to
    the number of monomials and beyond are tried; otherwise only a few points, and grids on a line.
    """
    if kernel.source is None and kernel.has_symbols:
        return None  # Its values belong to the case in which it was made.
    for candidate in kernel.in_dimensions():
        sizes = [1, 2, 3, 4, 6, 8]
        if candidate.by_coefficients() is False and (expansion := candidate.expansion()):
            sizes += [2**k for k in range(4, expansion.sigma.height.bit_length() + 5)]
        if found := indefinite_points(candidate, sizes):
            return candidate, found
    if isinstance(kernel, FormulaKernel) and not kernel.has_symbols and kernel.is_symmetric:
        found = _on_a_line(kernel.formula, kernel.domain.condition, kernel.dimension)
        return (kernel, list(found)) if found else None
    return None


@lru_cache(maxsize=64)
def _on_a_line(formula: Term, condition: Term | None, dimension: int) -> list[list[fmpq]] | None:
    """Evenly spaced points that refute a stationary formula. A verdict, its evidence and its page all ask for them."""
    from symkernel.spaces.grids import suspect_grids  # NumPy is loaded only when it is needed.

    kernel = FormulaKernel(formula, Domain(condition, dimension))
    return next(filter(None, (failing_subset(kernel, own) for own in suspect_grids(kernel, [1], thorough=False))), None)


def is_kernel(kernel: Kernel) -> bool:
    """Whether every Gram matrix on the domain is symmetric and semidefinite."""
    if kernel.reason is not None:
        return True
    answer, *wider = (candidate.by_coefficients() for candidate in kernel.in_dimensions())
    if answer is not None:
        return answer
    if False in wider or (not kernel.has_symbols and counterexample(kernel)):
        return False
    if kernel.source is None and _fails_in_this_case(kernel):
        return False
    for point in islice(kernel.samples(), 12):
        try:
            kernel.gram(from_rows([point], kernel.dimension))
        except UndefinedError as error:
            place = str(point[0]) if len(point) == 1 else str(point)
            raise UndefinedError(f"{error} at the point {place}. Say where the kernel lives with domain") from None
    raise UndecidedError("no rule shows that the formula is a kernel, and no points tried show that it is not")


def _fails_in_this_case(kernel: Kernel) -> bool:
    """Whether the Gram matrix of the first few sample points is shown not to be semidefinite."""
    points = list(islice(kernel.samples(), _POINTS_IN_A_CASE))
    for size in range(1, len(points) + 1):
        with suppress(UndecidedError, UndefinedError):
            if not is_semidefinite(kernel.gram(from_rows(points[:size], kernel.dimension))):
                return True
    return False


def failing_subset(kernel: Kernel, points: list[list[fmpq]]) -> list[list[fmpq]] | None:
    """Some of the points, none of which can be spared, if the Gram matrix of all of them is shown to be indefinite."""
    try:
        with NumericCase(_SCREENING_BITS):
            found = indefinite_part(kernel.gram(from_rows(points, kernel.dimension)))
    except (UndecidedError, UndefinedError, LimitError):
        return None
    if found is None:
        return None
    kept = [points[place] for place in found.places]
    for place in range(len(kept) if 1 < len(kept) <= 12 else 0):
        if smaller := failing_subset(kernel, kept[:place] + kept[place + 1 :]):
            return smaller
    return kept
