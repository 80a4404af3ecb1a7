"""Guessing the points at which a function is a combination of sections. Every guess is verified afterwards."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice

from flint import fmpq

from symkernel.errors import UndecidedError, UndefinedError
from symkernel.evaluation.function import Function
from symkernel.exact.matrices.matrix import from_rows
from symkernel.exact.numbers.printing import irreducible, scalar_text
from symkernel.exact.numbers.quotient import ONE, ZERO, Quotient, Scalar, lowest_terms, simplest
from symkernel.exact.numbers.relations import tidied
from symkernel.exact.numbers.ring import Exponents
from symkernel.exact.numbers.scalars import divide, is_zero, product
from symkernel.spaces.domain import Domain
from symkernel.spaces.kernel import FormulaKernel
from symkernel.spaces.norms.euler import (
    Complex,
    as_exponentials,
    by_monomials,
    fraction_of,
    is_plainly_zero,
    over,
    polynomial_in,
    text_of,
    varies,
)
from symkernel.spaces.norms.germs import SIDE, Germ, germ, inner_points, value_at
from symkernel.spaces.pairs import values_at_pairs

_OTHER_SIDE = "u"
_MOST_POINTS = 24
_SIMPLE_POINTS = 6


def pair_names(kernel: FormulaKernel) -> list[str]:
    return kernel.domain.symbol_names(SIDE) + kernel.domain.symbol_names(_OTHER_SIDE)


def pair_value(kernel: FormulaKernel) -> Scalar:
    """The kernel's formula at two points of symbols, which need not be in the domain."""
    return formula_at(kernel, kernel.domain.symbolic_point(SIDE), kernel.domain.symbolic_point(_OTHER_SIDE))


def formula_at(kernel: FormulaKernel, left: Sequence[Scalar], right: Sequence[Scalar]) -> Scalar:
    """The value of the kernel's formula, with no question about the domain."""
    first, second = (from_rows([list(point)], kernel.dimension) for point in (left, right))
    return values_at_pairs(kernel.formula, first, second)[0]


def near_diagonal(kernel: FormulaKernel) -> Germ | None:
    """The kernel's formula at two points that are close to each other."""
    for probe in _probes(kernel.domain)[-1:]:
        moved = [entry + fmpq(1, 10**9 + 7 + place) for place, entry in enumerate(probe.values())]
        with suppress(UndefinedError):
            return germ(partial(pair_value, kernel), dict(zip(pair_names(kernel), [*probe.values(), *moved])))
    return None


def near_origin(kernel: FormulaKernel) -> Germ | None:
    """The kernel's formula there. Exponentials and roots are no edges: a root's argument is one already."""
    try:
        found = germ(partial(pair_value, kernel), dict.fromkeys(pair_names(kernel), ZERO))
    except UndefinedError:
        return None
    if found is None:
        return None
    factors = [factor for edge in found.edges for factor in _factors(edge) if varies(factor, pair_names(kernel))]
    return Germ(found.value, [factor for factor in factors if not _is_exp_or_root(factor)])


def _is_exp_or_root(factor: Quotient) -> bool:
    return factor.ring.is_line and factor.ring.generators[0].kind in ("exp", "sqrt") and factor.fraction()[0].is_gen()


def _factors(value: Scalar) -> list[Scalar]:
    """The irreducible factors of the numerator."""
    if type(value) is not Quotient:
        return []
    return [lowest_terms(simplest(value.ring, own)) for own, _ in irreducible(value.ring, value.fraction()[0])]


def _probes(domain: Domain, around: Sequence[Scalar] | None = None) -> list[dict[str, Scalar]]:
    """Points near which to read a formula. Without an interior they lie outside the domain."""
    if domain.centre is not None:
        return list(islice(inner_points(domain, around), 3))
    start = around or next(domain.samples(), [ONE] * domain.dimension)
    return [{name: entry + fmpq(1, 7 + k) for k, (name, entry) in enumerate(zip(domain.symbol_names(SIDE), start))}]


def places_to_compare(domain: Domain, points: Sequence[Sequence[Scalar]]) -> Iterator[dict[str, Scalar]]:
    """Beside the centre, and on both sides of each point, where a section may change its formula."""
    rational = [point for point in points if Quotient not in map(type, point)]
    beside = [[entry + step for entry in point] for point in rational for step in (fmpq(1, 1009), fmpq(-1, 1009))]
    yield from _probes(domain)[-1:]
    for point in beside:
        yield from _probes(domain, point)[:1]


def proposed_points(function: Function, kernel: FormulaKernel) -> Iterator[list[list[Scalar]]]:
    """Lists of points of the domain: where a polynomial inside the kernel's formula matches one inside the function's,
    and then simple points, which serve a kernel of finite rank.
    """
    domain, names = kernel.domain, kernel.domain.symbol_names(SIDE)
    unknowns, patterns, parts = domain.symbol_names(_OTHER_SIDE), _polynomials(near_diagonal(kernel), names), []
    for probe in _probes(domain)[-1:]:
        with suppress(UndefinedError):
            parts += _polynomials(germ(partial(value_at, function, domain.symbolic_point(SIDE)), probe), names)
    matches = [point for pattern in patterns for part in parts for point in _matches(pattern, part, unknowns)]
    simple = list(islice(domain.samples(), _SIMPLE_POINTS))
    for points in (matches, [*matches, [ZERO] * domain.dimension], simple):
        distinct = {str(list(map(scalar_text, point))): point for point in points}.values()
        if inside := [point for point in islice(distinct, _MOST_POINTS) if _is_inside(domain, point)]:
            yield inside


def _is_inside(domain: Domain, point: list[Scalar]) -> bool:
    try:
        return domain.contains(point)
    except UndecidedError:
        return False


def _polynomials(formula: Germ | None, names: Sequence[str]) -> list[dict[Exponents, Scalar]]:
    """The polynomials that show where a formula is centred: edges, exponents and the arguments of atoms."""
    if formula is None:
        return []
    found = [factor for edge in formula.edges for factor in _factors(edge)]
    found += [part for term in as_exponentials(formula.value, names) or () for part in vars(term.exponent).values()]
    pending = [formula.value]
    while pending:
        if varies(value := pending.pop(), names):
            arguments = [own for g in value.ring.generators if not g.symbols.isdisjoint(names) for own in g.arguments]
            pending += arguments
            found += arguments + [factor for own in arguments for factor in _factors(own)]
    distinct = {scalar_text(own): own for own in map(lowest_terms, found) if varies(own, names)}
    return [own for value in distinct.values() if (own := polynomial_in(value, names))]


def _matches(
    pattern: Mapping[Exponents, Scalar], part: Mapping[Exponents, Scalar], unknowns: Sequence[str]
) -> Iterator[list[Scalar]]:
    """Points that make the pattern like a multiple of the part, in as many coefficients as there are unknowns."""
    if not part.keys() <= pattern.keys():
        return
    fixed = [key for key in sorted(part, reverse=True) if not varies(pattern[key], unknowns) and not is_zero(part[key])]
    for ratio in [divide(pattern[fixed[0]], part[fixed[0]])] if fixed else [ONE, -ONE]:
        roots: dict[str, list[Scalar]] = {}
        for key in sorted(pattern, reverse=True):
            gap = lowest_terms(pattern[key] - ratio * part.get(key, ZERO))
            named = [name for name in unknowns if varies(gap, [name])]
            if len(named) == 1 and named[0] not in roots:
                lines = [polynomial_in(factor, named) for factor in _factors(gap)]
                sloping = [own for own in lines if own and max(own) == (1,) and not is_zero(own[1,])]
                roots[named[0]] = [divide(-own.get((0,), ZERO), own[1,]) for own in sloping]
        if len(roots) == len(unknowns) and all(roots.values()):
            for first in roots[unknowns[0]]:
                yield list(map(tidied, [first, *(roots[name][0] for name in unknowns[1:])]))


def coordinates_of(values: Sequence[Scalar], names: Sequence[str]) -> list[list[Scalar]]:
    """One row for each kind of term, with its coefficient in each value, once all have one denominator.

    A combination of the values vanishes if it does in every row.
    """
    fractions = [fraction_of(lowest_terms(value)) for value in values]
    divisors = {scalar_text(below): below for _, below in fractions if varies(below, names)}
    common = ONE
    for below in divisors.values():
        common = product([common, fraction_of(over(common, below))[1]])
    rows: dict[object, list[Scalar]] = {}
    for place, (above, below) in enumerate(fractions):
        terms = as_exponentials(lowest_terms(above * over(common, below)), names)
        assert terms is not None  # No divisor is left that depends on the coordinates.
        for amplitude, exponent in terms:
            real, imaginary = (_constant_term(part, names) for part in (exponent.real, exponent.imaginary))
            shift = Complex(real, imaginary)
            turned = amplitude * shift.exp()
            for side, part in enumerate((turned.real, turned.imaginary)):
                for monomial, coefficient in _terms(lowest_terms(part), names):
                    row = rows.setdefault((text_of(exponent - shift), side, monomial), [ZERO] * len(values))
                    row[place] += coefficient
    return [list(map(tidied, row)) for row in rows.values() if not all(map(is_plainly_zero, row))]


def _constant_term(value: Scalar, names: Sequence[str]) -> Scalar:
    value = lowest_terms(value)
    return ZERO if varies(fraction_of(value)[1], names) else dict(_terms(value, names)).get((), ZERO)


def _terms(value: Scalar, names: Sequence[str]) -> Iterator[tuple[object, Scalar]]:
    """The monomials in whatever depends on the coordinates, with their coefficients. No divisor depends on them."""
    if not varies(value, names):
        yield (), value
        return
    moving = [generator for generator in value.ring.generators if not generator.symbols.isdisjoint(names)]
    above, below = value.fraction()
    for powers, coefficient in by_monomials(value.ring, above, moving).items():
        yield tuple((g, k) for g, k in zip(moving, powers) if k), over(coefficient, simplest(value.ring, below))
