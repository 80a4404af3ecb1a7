"""The rule: a function of a Euclidean distance is a kernel if its spectrum is nowhere negative."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from flint import fmpq

from symkernel.errors import LimitError, UndecidedError
from symkernel.exact.numbers.case import NONNEGATIVE, POSITIVE
from symkernel.exact.numbers.quotient import ONE
from symkernel.exact.numbers.scalars import divide, is_surely, total
from symkernel.language.arguments import sides
from symkernel.language.building import is_scalar_product, product_of, sum_of
from symkernel.language.operators import NEGATIVE, SUM
from symkernel.language.terms import Term
from symkernel.spaces.rules.shapes import KernelDomain, Prover, Reason, factored, summands
from symkernel.spaces.rules.spectra.axes import separated
from symkernel.spaces.rules.spectra.polynomials import has_no_negative_coefficient, has_symbols
from symkernel.spaces.rules.spectra.profiles import Profile, in_units, scaled, square_root
from symkernel.spaces.rules.spectra.radii import is_elementary, radii
from symkernel.spaces.rules.spectra.reading import Reader
from symkernel.spaces.rules.spectra.signs import is_nowhere_negative
from symkernel.spaces.rules.spectra.transforms import Parts, mixing_density, oscillates, parts_of, spectrum

_MOST_DIMENSION = 64


def bochner(term: Term, domain: KernelDomain, kernel: Prover) -> Reason | None:
    """The whole formula, or else those of its terms or factors that share a distance, beside kernels."""
    is_product = term.word is NEGATIVE or is_scalar_product(term)
    if not (is_product or term.word is SUM or is_elementary(term)):
        return None
    readers = []
    for radius in radii(term, domain):
        readers.append(reader := Reader(radius, domain))
        if reason := _of_whole(term, reader) or _in_sum(term, reader, kernel):
            return reason
    if not is_product or not readers:
        return None
    scale, factors = factored(term)
    if len(factors) < 2 or not is_surely(scale, NONNEGATIVE):
        return None
    if reason := _in_product(term, factors, readers, kernel):
        return reason
    apart = [own for factor in factors for own in separated(factor, domain)]
    if len(apart) == len(factors):
        return None
    return _in_product(term, apart, [Reader(radius, domain) for radius in radii(product_of(apart), domain)], kernel)


def _in_sum(term: Term, reader: Reader, kernel: Prover) -> Reason | None:
    own, others = list[Term](), list[Term]()
    for part in summands(term):
        (own if reader.is_readable(part) else others).append(part)
    if len(own) < 2 or not others or not (first := _of_whole(sum_of(own), reader)):
        return None
    rest = kernel(sum_of(others))
    return rest and Reason("a sum of kernels", term, (first, rest), "sum")


def _in_product(term: Term, factors: list[Term], readers: list[Reader], kernel: Prover) -> Reason | None:
    """Neither factor of a Matérn kernel or a Mexican hat is a kernel alone, so they must be found together."""
    for reader in readers if len(factors) > 2 else ():
        for chosen in _groups(factors, reader, kernel):
            if first := _of_whole(product_of([factors[place] for place in chosen]), reader):
                rest = kernel(product_of([factor for place, factor in enumerate(factors) if place not in chosen]))
                # One group is enough, since the rest is searched in turn. Trying more would take exponential time.
                return rest and Reason("a product of kernels", term, (first, rest), "product")
    return None


def _groups(factors: list[Term], reader: Reader, kernel: Prover) -> Iterator[list[int]]:
    """All the factors in one distance, and then the first that is no kernel with each other one."""
    readable = [place for place, own in enumerate(factors) if len(sides(own)) == 2 and reader.is_readable(own)]
    odd = next((place for place in readable if not kernel(factors[place])), None)
    if odd is not None:
        yield from [readable] if 2 < len(readable) < len(factors) else []
        yield from ([odd, place] for place in readable if place != odd)


def _of_whole(term: Term, reader: Reader) -> Reason | None:
    with suppress(UndecidedError, LimitError):
        if (profile := reader.profile(term)) is not None:
            return _of_profile(term, _normalised(profile), reader.radius.dimension)
    return None


def _normalised(profile: Profile) -> Parts:
    """The parts in units of the first scale and the first weight, which takes common symbols and roots out."""
    parts = parts_of(profile)
    if parts.damped and type(rate := parts.damped[0].rate) is not fmpq:
        profile = in_units(profile, rate)
    elif not parts.damped and parts.gaussian and has_symbols([gamma := parts.gaussian[0].gamma]):
        profile = in_units(profile, square_root(gamma))
    if profile and has_symbols([weight := profile[0].weight]):
        for sign in (ONE, -ONE):
            if is_surely(sign * weight, POSITIVE):
                profile = scaled(profile, divide(sign, weight))
    return parts_of(profile)


def _of_profile(term: Term, parts: Parts, dimension: int | None) -> Reason | None:
    masses, damped, gaussian = parts
    decaying = [*damped, *gaussian]
    if not has_no_negative_coefficient([mode.weight for mode in masses]) or (oscillates(masses) and dimension != 1):
        return None
    # A density that is continuous and not negative is either zero, and then so is the diagonal of its kernel, or
    # positive on an open set, which makes the kernel strictly definite.
    diagonal = total([mode.weight for mode in decaying if not mode.degree and not mode.is_sine])
    is_strict = bool(decaying) and (not masses or is_surely(diagonal, POSITIVE))
    found = Reason("a trigonometric polynomial with no negative weight", term, shape="strict" if is_strict else None)
    if not decaying:
        return found
    is_plain = not oscillates(decaying) and all(not m.degree and is_surely(m.weight, NONNEGATIVE) for m in gaussian)
    density = mixing_density(damped) if is_plain else []
    if len(density) == 1 and not gaussian and not masses and has_no_negative_coefficient(density[0].polynomial):
        return found._replace(rule="a Matérn kernel of a Euclidean distance")
    with suppress(UndecidedError):
        if dimension is not None and dimension <= _MOST_DIMENSION and _has_spectrum(parts, dimension):
            return found._replace(rule="a function of a distance whose spectrum is nowhere negative")
    if is_plain and is_nowhere_negative(density):
        return found._replace(rule="a function of a distance that is a mixture of Gaussians")
    return None


def _has_spectrum(parts: Parts, dimension: int) -> bool:
    """One that is nowhere negative. In an odd dimension the damped modes' is rational, and that covers one less."""
    if (found := spectrum(parts, dimension)) and is_nowhere_negative(found.pieces):
        return True
    is_easier_above = dimension % 2 == 0 and bool(parts.damped or oscillates(parts.gaussian))
    return is_easier_above and _has_spectrum(parts, dimension + 1)
