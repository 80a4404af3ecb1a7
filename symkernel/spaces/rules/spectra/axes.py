"""Gaussians with a length scale for each input: their factors, and the signed sums of them that are kernels."""

from __future__ import annotations

from symkernel.exact.numbers.case import NONNEGATIVE, NONPOSITIVE, POSITIVE
from symkernel.exact.numbers.quotient import ZERO, Scalar
from symkernel.exact.numbers.scalars import divide, is_surely, product
from symkernel.language.arguments import X, Y, argument
from symkernel.language.building import difference, power, sum_of, word
from symkernel.language.operators import SUM
from symkernel.language.substitution import replaced
from symkernel.language.terms import Term
from symkernel.spaces.rules.shapes import KernelDomain, Prover, Reason, factored, summands
from symkernel.spaces.rules.spectra.profiles import Mode, is_absent, square_root
from symkernel.spaces.rules.spectra.radii import Radius, is_elementary, width
from symkernel.spaces.rules.spectra.reading import Reader

_MOST_INPUTS = 16


def _steps(size: int) -> list[Term]:
    return [difference(argument(f"x{place}"), argument(f"y{place}")) for place in range(1, size + 1)]


def separated(factor: Term, domain: KernelDomain) -> list[Term]:
    """An exponential as the product of those of its exponent's terms. A Gaussian in few inputs has one for each."""
    if not factor.is_word("exp"):
        return [factor]
    size, exponent = width(X, domain), factor.parts[0]
    if size is not None and 1 < size <= _MOST_INPUTS:
        squares = sum_of([power(step, 2) for step in _steps(size)])
        exponent = replaced(exponent, {word("dist2", X, Y): squares, word("dist2", Y, X): squares})
    return [word("exp", part) for part in summands(exponent)]


def gaussians_by_axis(term: Term, domain: KernelDomain, kernel: Prover) -> Reason | None:
    """The spectrum of each negative term lies below a share of those of positive terms that are nowhere wider.

    That of exp(-sum(a_i*t_i^2)) is a constant times exp(-sum(w_i^2/(4*a_i)))/sqrt(prod(a_i)).
    """
    size = domain.points.dimension
    if not 1 < size <= _MOST_INPUTS or term.word is not SUM or not term.uses("exp") or not is_elementary(term):
        return None
    readers = [Reader(Radius(step, 1, is_signed=True), domain) for step in _steps(size)]
    terms = []
    for summand in summands(term):
        if (found := _gaussian(summand, readers, domain)) is None:
            return None
        terms.append(found)
    used = [place for place in range(size) if not all(is_absent(gammas[place]) for _, gammas in terms)]
    shapes = [[gammas[place] for place in used] for _, gammas in terms]
    if not used or not all(is_surely(gamma, POSITIVE) for gammas in shapes for gamma in gammas):
        return None
    peaks = [divide(weight, product(list(map(square_root, own)))) for (weight, _), own in zip(terms, shapes)]
    givers = [place for place, peak in enumerate(peaks) if is_surely(peak, NONNEGATIVE)]
    for taker in (place for place in range(len(peaks)) if place not in givers):
        for giver in givers:
            is_narrower = all(is_surely(own - other, NONNEGATIVE) for own, other in zip(shapes[giver], shapes[taker]))
            if is_narrower and is_surely(peaks[taker], NONPOSITIVE):
                both = peaks[giver] + peaks[taker]
                peaks[giver], peaks[taker] = (both, ZERO) if is_surely(both, NONNEGATIVE) else (ZERO, both)
    if not all(is_surely(peak, NONNEGATIVE) for peak in peaks):
        return None
    return Reason("a sum of Gaussians whose spectrum is nowhere negative", term, shape="strict")


def _gaussian(term: Term, readers: list[Reader], domain: KernelDomain) -> tuple[Scalar, list[Scalar]] | None:
    """Its weight, and its a_i."""
    weight, factors = factored(term)
    gammas = [ZERO] * len(readers)
    for factor in (own for whole in factors for own in separated(whole, domain)):
        for place, reader in enumerate(readers):
            match reader.profile(factor):
                case [Mode(scale, 0, gamma, rate, frequency, False)] if is_absent(rate) and is_absent(frequency):
                    weight, gammas[place] = weight * scale, gammas[place] + gamma
                    break
        else:
            return None
    return weight, gammas
