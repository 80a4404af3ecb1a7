"""Ridge regression step by step: the prediction gamma[t] and the variance d[t] from the points before t."""

from __future__ import annotations

from functools import cached_property, reduce
from itertools import pairwise
from typing import NamedTuple

from flint import fmpq, fmpq_poly, fmpz

from symkernel import limits
from symkernel.errors import UndefinedError
from symkernel.exact.matrices.definiteness import is_semidefinite
from symkernel.exact.matrices.fast import sequential
from symkernel.exact.matrices.fast.sequential import Coefficients
from symkernel.exact.matrices.fast.units import in_units
from symkernel.exact.matrices.matrix import BallMatrix, DiagonalMatrix, Matrix, RationalMatrix
from symkernel.exact.matrices.products import is_rational
from symkernel.exact.numbers.case import POSITIVE
from symkernel.exact.numbers.column import Column, last_of
from symkernel.exact.numbers.costs import product_cost
from symkernel.exact.numbers.quotient import ONE, ZERO, Quotient, Scalar
from symkernel.exact.numbers.scalars import (
    accept_positive,
    divide,
    is_surely,
    is_zero,
    polynomial_at,
    rational_polynomial_at,
    spread,
)
from symkernel.spaces.design import Design
from symkernel.spaces.noise import plus_diagonal, precisions

_DENSE_BY_PRIMES_FROM = 24
_DENSE_IS_FASTER_BY = 15
_NUMBERS_BY_PRIMES_FROM = 20_000  # These are the word products of one update.
_LOW_RANK_BY_PRIMES_FROM = 600


class Series:
    """One value for each step, held as a batch."""

    def __init__(self, batch: Scalar, length: int) -> None:
        self.batch, self.length = batch, length

    @cached_property
    def items(self) -> list[Scalar]:
        return spread(self.batch, self.length)

    def at(self, place: int) -> Scalar:
        if type(self.batch) is Quotient and "items" not in self.__dict__:
            return self.batch.item(place)
        return self.items[place]


class Steps(NamedTuple):
    predictions: Series
    variances: Series


class _Polynomials(NamedTuple):
    """With m = scale * a: `gamma[t] == numerators[t](m) / (outcome_scale * determinants[t](m))`."""

    determinants: Column
    numerators: Column
    scale: fmpq = ONE
    outcome_scale: fmpq = ONE
    are_of_features: bool = True  # Otherwise the determinants are those of the Gram matrix, of growing degree.


def steps(design: Design, outcomes: Matrix, ridge: Scalar | Matrix) -> Steps:
    design.require_fit_for_regression()
    if not design.size:
        found = ZERO, ZERO
    elif design.low_rank and (modular := _by_primes(design, outcomes, ridge)):
        found = modular
    elif isinstance(ridge, Matrix):
        found = (_with_scaled_rows if design.low_rank else _with_diagonal)(design, outcomes, ridge)
    else:
        found = _with_one_ridge(design, outcomes, ridge)
    return Steps(*(Series(batch, design.size) for batch in found))


def _with_one_ridge(design: Design, outcomes: Matrix, ridge: Scalar) -> tuple[Scalar, Scalar]:
    found = None
    if type(ridge) is not Quotient and design.low_rank:
        found = _by_updates(*_weighted(design), outcomes, ridge)
    elif type(ridge) is not Quotient:
        found = _by_elimination(design.gram.shifted(ridge), outcomes, ridge)
    if found is not None:
        return found
    polynomials = _polynomials(design, outcomes)
    return _limits(polynomials) if is_zero(ridge) else _at_ridge(design, polynomials, ridge)


def _with_scaled_rows(design: Design, outcomes: Matrix, ridges: Matrix) -> tuple[Scalar, Scalar]:
    """With each row divided by its ridge, the steps at ridge 1 give `gamma[t]/a[t]` and `d[t]/a[t]`."""
    (phi, weighted), scales = _weighted(design), precisions(ridges)
    data = phi, scales @ weighted, scales @ outcomes
    found = _by_updates(*data, ONE)
    if found is None:
        determinants, numerators = sequential.updated_polynomials(*data)
        found = _at_ridge(design, _Polynomials(_prepared(determinants), _prepared(numerators)), ONE)
    return found[0] * Column(ridges.entries), found[1] * Column(ridges.entries)


def _with_diagonal(design: Design, outcomes: Matrix, ridges: Matrix) -> tuple[Scalar, Scalar]:
    system, diagonal = plus_diagonal(design.gram, ridges.entries), Column(ridges.entries)
    if found := _by_elimination(system, outcomes, diagonal):
        return found
    _require_few_points(design)
    # The system holds the ridge already, so only the constant coefficients count.
    minors, tops = ([p[-1] if p else ZERO for p in side] for side in sequential.bordered_polynomials(system, outcomes))
    if design.is_known_semidefinite:
        accept_positive(Column(minors))
    return Column(map(divide, tops, minors)), Column(map(divide, minors[1:], minors)) - diagonal


def _by_elimination(system: Matrix, outcomes: Matrix, ridge: Scalar) -> tuple[Scalar, Scalar] | None:
    """Eliminating in order leaves d[t] + a as the pivot, and y[t] - gamma[t] beside it."""
    if type(system) not in (RationalMatrix, BallMatrix):
        return None
    found = sequential.eliminate(system, outcomes)
    return found and (Column(outcomes.entries) - Column(found[1]), Column(found[0]) - ridge)


def _weighted(design: Design) -> tuple[Matrix, Matrix]:
    _, phi, sigma = design.features
    return phi, (sigma @ phi.transposed()).transposed()


def _by_primes(design: Design, outcomes: Matrix, ridge: Scalar | Matrix) -> tuple[Scalar, Scalar] | None:
    """With many features or long ones, elimination modulo primes costs less than updating an adjugate."""
    _, phi, sigma = design.features
    if not (type(phi) is type(outcomes) is RationalMatrix and is_rational(sigma)):
        return None
    if phi.width**2 * product_cost(2 * phi.width * phi.bits) < _NUMBERS_BY_PRIMES_FROM:
        return None
    ridges = ridge.entries if isinstance(ridge, Matrix) else [ridge] * design.size
    if set(map(type, ridges)) != {fmpq} or min(ridges) <= 0 or not is_semidefinite(sigma):
        return None
    from symkernel.exact.matrices.fast.minors import updated_minors

    unit = reduce(fmpq.gcd, ridges)
    units, multiples = in_units(phi, sigma.scaled(1 / unit)), [int((own / unit).p) for own in ridges]
    if (found := updated_minors(units, list(map(int, outcomes.integers.entries())), multiples)) is None:
        return None
    minors = list(map(fmpz, [units.lead, *found[0]]))
    errors = Column(fmpq(value, last * outcomes.denominator) for value, last in zip(found[1], minors))
    pivots = Column(fmpq(new, last) for last, new in pairwise(minors))
    return Column(outcomes.entries) - errors, pivots * unit - Column(ridges)


def _by_updates(phi: Matrix, weighted: Matrix, outcomes: Matrix, ridge: Scalar) -> tuple[Scalar, Scalar] | None:
    if not (type(phi) is type(weighted) is type(outcomes) is RationalMatrix and type(ridge) is fmpq and ridge):
        return None
    shift = ridge * phi.denominator * weighted.denominator
    updates = weighted.integers * shift.q
    determinants, numerators = sequential.updated_numbers(phi.integers, updates, outcomes.integers.entries(), shift.p)
    if len(numerators) < phi.height:
        return None
    predictions = [fmpq(value, last * outcomes.denominator) for value, last in zip(numerators, determinants)]
    return Column(predictions), Column(fmpq(new - last, last) for last, new in pairwise(determinants)) * ridge


def _require_few_points(design: Design) -> None:
    fix = "Give the ridge as a positive number, such as 1, or use a kernel of lower rank."
    limits.require(design.size, limits.FULL_RANK_POINTS, "the number of points at full rank with this ridge", fix)


def _pays_in_features(design: Design) -> bool:
    """The work grows as T r^4 in feature space, and as T^5 on a rational Gram matrix, with a smaller factor."""
    if (features := design.low_rank) is None:
        return False
    rank = features.phi.width
    is_possible = design.size <= limits.FULL_RANK_POINTS and is_rational(features.phi) and is_rational(features.sigma)
    return not (is_possible and rank >= _DENSE_BY_PRIMES_FROM and design.size**4 < _DENSE_IS_FASTER_BY * rank**4)


def _polynomials(design: Design, outcomes: Matrix) -> _Polynomials:
    features = design.low_rank if _pays_in_features(design) else None
    if features:
        sources = [features.phi, features.sigma, outcomes]
        is_large = design.size * features.phi.width >= _LOW_RANK_BY_PRIMES_FROM
        is_large = (
            is_large
            and type(getattr(features.sigma, "values", features.sigma)) is RationalMatrix
            and is_semidefinite(features.sigma)
        )
    else:
        _require_few_points(design)
        sources, is_large = [design.gram, outcomes], design.size >= _DENSE_BY_PRIMES_FROM
    rational = (
        [m for m in (m.select() if type(m) is DiagonalMatrix else m for m in sources) if type(m) is RationalMatrix]
        if is_large
        else []
    )
    if len(rational) < len(sources):
        if features:
            determinants, numerators = sequential.updated_polynomials(*_weighted(design), outcomes)
        else:
            determinants, numerators = sequential.bordered_polynomials(design.gram, outcomes)
        return _Polynomials(_prepared(determinants), _prepared(numerators), are_of_features=bool(features))
    from symkernel.exact.matrices.fast import modular

    integers, outcome_scale = rational[-1].integers, fmpq(rational[-1].denominator)
    if features:
        below, above = modular.updated_polynomials(in_units(rational[0], rational[1]), integers)
        return _Polynomials(Column(packed=below), Column(packed=above), ONE, outcome_scale)
    polynomials, tops = modular.bordered_polynomials(rational[0].integers, integers)
    return _Polynomials(Column(polynomials), Column(tops), fmpq(rational[0].denominator), outcome_scale, False)


def _prepared(polynomials: Coefficients) -> Column:
    """FLINT's polynomials if the coefficients allow, otherwise the coefficients from the lowest power up."""
    if all(set(map(type, coefficients)) <= {fmpq} for coefficients in polynomials):
        return Column(fmpq_poly(coefficients[::-1]) for coefficients in polynomials)
    return Column(coefficients[::-1] for coefficients in polynomials)


def _at(polynomials: Column, point: Scalar) -> Scalar:
    if polynomials.length and type(last_of(polynomials)) is fmpq_poly:
        return rational_polynomial_at(polynomials, point)
    return Column(polynomial_at(coefficients, point) for coefficients in polynomials.items)


def _part(batch: Scalar, where: slice) -> Scalar:
    return batch.part(where) if type(batch) is Column else Quotient(batch.ring, _part(batch.numerator, where))


def _at_ridge(design: Design, found: _Polynomials, ridge: Scalar) -> tuple[Scalar, Scalar]:
    point, determinants = ridge * found.scale, found.determinants
    values = _at(determinants, point)
    before, after = _part(values, slice(-1)), _part(values, slice(1, None))
    divisor, last = (side.factored() if type(side) is Quotient else side for side in (before, after))
    if design.is_known_semidefinite and is_surely(ridge, POSITIVE):
        accept_positive(divisor)
        accept_positive(last)
    inverse = divide(ONE, divisor)
    predictions = _at(found.numerators, point) * (inverse * (1 / found.outcome_scale))
    if found.are_of_features:
        # As a factor the ridge cancels from d[t] / a, and a sum over the steps still telescopes.
        return predictions, (after - before) * (inverse * (ridge.factored() if type(ridge) is Quotient else ridge))
    return predictions, (after - before * point) * (inverse * (1 / found.scale))


def _limits(found: _Polynomials) -> tuple[Scalar, Scalar]:
    determinants, numerators = ([p if type(p) is list else p.coeffs() for p in side.items] for side in found[:2])
    predictions, variances = [], []
    for before, after, numerator in zip(determinants, determinants[1:], numerators):
        predictions.append(_limit(numerator, before) * (1 / found.outcome_scale))
        variances.append(_limit([ZERO, *after] if found.are_of_features else after, before) * (1 / found.scale))
    return Column(predictions), Column(variances)


def _limit(above: list[Scalar], below: list[Scalar]) -> Scalar:
    """At 0, of a ratio of polynomials of which the lower is monic."""
    order = next(k for k, coefficient in enumerate(below) if not is_zero(coefficient))
    if not all(map(is_zero, above[:order])):
        raise UndefinedError("an on-line step has no limit at ridge 0")
    return divide(above[order], below[order]) if order < len(above) else ZERO
