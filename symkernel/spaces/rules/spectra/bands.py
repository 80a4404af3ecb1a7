"""Where a stationary formula's spectrum is negative. That refutes nothing, but tells a search which grid to try."""

from __future__ import annotations

from contextlib import suppress
from typing import NamedTuple

from flint import arb, ctx, fmpq

from symkernel.errors import LimitError, UndecidedError, UndefinedError
from symkernel.evaluation.evaluator import Evaluator
from symkernel.evaluation.operators import as_scalar
from symkernel.evaluation.points import at_point
from symkernel.exact.deciding.signs import NumericCase, enclose
from symkernel.exact.numbers.balls import ball_ends
from symkernel.exact.numbers.quotient import ONE, ZERO, Scalar
from symkernel.exact.numbers.roots import simplest_between
from symkernel.language.arguments import symbols_in
from symkernel.language.terms import Term
from symkernel.spaces.rules.shapes import KernelDomain
from symkernel.spaces.rules.spectra.enclosures import PRECISION, in_balls, taylor
from symkernel.spaces.rules.spectra.profiles import Profile
from symkernel.spaces.rules.spectra.radii import Radius, is_elementary, radii
from symkernel.spaces.rules.spectra.reading import Reader
from symkernel.spaces.rules.spectra.transforms import Parts, parts_of, spectrum

_OCTAVES, _SAMPLES_IN_AN_OCTAVE, _MOST_DIMENSION = 6, 8, 5


class Band(NamedTuple):
    """In this many inputs the spectrum is certified negative at the angular frequency, in the units of x1.

    The width is an estimate. A negative point mass has the distance to the next mass for its width.
    """

    frequency: fmpq
    width: fmpq
    dimension: int


def negative_band(term: Term, domain: KernelDomain) -> Band | None:
    """The band round the lowest value that is found, in the fewest inputs of the domain that show one."""
    if symbols_in(term) or not is_elementary(term):
        return None
    with NumericCase(), suppress(UndecidedError, UndefinedError, LimitError):
        for radius in radii(term, domain):
            if (profile := Reader(radius, domain).profile(term)) and (unit := _unit(radius, domain)):
                parts, most = parts_of(profile), min(radius.dimension or _MOST_DIMENSION, domain.points.dimension)
                bands = (_in_density(parts, size) for size in range(1, min(most, _MOST_DIMENSION) + 1))
                band = _in_masses(parts.masses) or next(filter(None, bands), None)
                return band and Band(band.frequency * unit, band.width * unit, band.dimension)
    return None


def _near(value: Scalar) -> fmpq:
    """The value if it is rational, or else a short rational within a billionth of it."""
    if type(value) is fmpq:
        return value
    middle = ball_ends(value if type(value) is arb else arb(enclose(value, {}, PRECISION)))[0]
    slack = abs(middle) / 10**9
    return simplest_between(middle - slack, middle + slack) if middle else ZERO


def _unit(radius: Radius, domain: KernelDomain) -> fmpq | None:
    """The radius of a unit step in x1, if three steps show it to be proportional to the step."""
    rest, sizes = [ZERO] * (domain.points.dimension - 1), set()
    for start, end in ((0, 1), (1, 3), (-4, -1)):
        values = at_point("x", [fmpq(start), *rest]) | at_point("y", [fmpq(end), *rest])
        value = arb(enclose(as_scalar(Evaluator(values).value(radius.term), "a distance"), {}, PRECISION))
        sizes.add(_near((abs(value) if radius.is_signed else value.sqrt()) / (end - start)))
    return sizes.pop() if len(sizes) == 1 else None


def _in_masses(masses: Profile) -> Band | None:
    weights = {abs(_near(mode.frequency)): _near(mode.weight) for mode in masses}
    lowest = min(weights, key=weights.__getitem__, default=None)
    if lowest is None or weights[lowest] >= 0:
        return None
    return Band(lowest, min((abs(own - lowest) for own in weights if own != lowest), default=lowest or ONE), 1)


def _in_density(parts: Parts, dimension: int) -> Band | None:
    decaying = [*parts.damped, *parts.gaussian]
    if not decaying or (found := spectrum(parts, dimension)) is None:
        return None
    pieces, is_in_square = found
    balls, frequencies = [in_balls(piece) for piece in pieces], _frequencies(decaying)
    lift = 0 if is_in_square else max(dimension - 2, 0)
    with ctx.workprec(PRECISION):
        values = [
            arb(taylor(balls, arb(w * w if is_in_square else w), 1)[0]) / w**lift if w or not lift else arb(0)
            for w in frequencies
        ]
    negative = [place for place, value in enumerate(values) if value < 0]
    if not negative:
        return None
    first = last = lowest = min(negative, key=lambda place: values[place].mid())
    # The band ends where the spectrum has risen to a tenth of its depth, as it may stay negative for ever.
    level = values[lowest] / 10
    while first and values[first] < level:
        first -= 1
    while last + 1 < len(values) and values[last] < level:
        last += 1
    width = frequencies[last] - frequencies[first]
    return Band(frequencies[lowest], width if first else 2 * width, dimension)


def _frequencies(modes: Profile) -> list[fmpq]:
    """Round each peak, at distances that grow geometrically from far below its width to far above it."""
    peaks = {
        (abs(_near(mode.frequency)), _near(mode.rate) or _near(arb(4 * _near(mode.gamma)).sqrt())) for mode in modes
    }
    octaves, steps = range(-_OCTAVES, _OCTAVES), range(_SAMPLES_IN_AN_OCTAVE, 2 * _SAMPLES_IN_AN_OCTAVE)
    offsets = [ZERO, *(fmpq(2) ** k * step / _SAMPLES_IN_AN_OCTAVE for k in octaves for step in steps)]
    found = {centre + side * size * offset for centre, size in peaks for offset in offsets for side in (1, -1)}
    return sorted({ZERO, *(own for own in found if own > 0)})
