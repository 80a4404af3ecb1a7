"""Where curves are sampled. The places are round rationals, so that a gap at 0 or 1/2 is met and not stepped over."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import count
from math import log10

from flint import arb, fmpq

from symkernel.errors import InputError
from symkernel.evaluation.data import Datum, value_of
from symkernel.exact.deciding.signs import at_rising_precision, certified_digits
from symkernel.language.arguments import symbols_in
from symkernel.problems import entries

Interval = tuple[fmpq, fmpq]
_MOST_SAMPLES = 10_000
_PLACE_DIGITS = 15
_FARTHEST, _FINEST = fmpq(10) ** 200, 10**12


def place_of(datum: Datum) -> fmpq:
    """The number itself if it is rational, and otherwise a decimal that no eye could tell from it."""
    if isinstance(datum, fmpq):
        return datum
    if symbols := symbols_in(datum):
        raise InputError(f"a number is needed, and {min(symbols)} is a symbol.")
    return place_of(entries.datum(at_rising_precision(lambda: certified_digits(value_of(datum), _PLACE_DIGITS))))


def read_interval(over: object) -> Interval:
    with entries.about("over"):
        ends = list(map(place_of, entries.listed(over, entries.datum)))
        if len(ends) != 2 or ends[0] >= ends[1]:
            raise InputError("two numbers are needed, the lower first.")
    return _drawable(ends[0], ends[1])


def _drawable(low: fmpq, high: fmpq) -> Interval:
    reach = max(abs(low), abs(high))
    if not 1 / _FARTHEST < reach < _FARTHEST or (high - low) * _FINEST < reach:
        raise InputError("floats cannot show this range: it is too large or too narrow. Shift or rescale the inputs.")
    return low, high


def around(places: Sequence[fmpq]) -> Interval:
    """The places with a margin, in which a fit shows how it extrapolates."""
    low, high = min(places, default=fmpq(0)), max(places, default=fmpq(0))
    margin = (high - low) / (4 if len(places) > 2 else 2) or fmpq(2)
    return _drawable(low - margin, high + margin)


def _steps(samples: object) -> int:
    with entries.about("samples"):
        return entries.count(samples, 2, _MOST_SAMPLES) - 1


def _decade(value: fmpq) -> float:
    return log10(int(value.p)) - log10(int(value.q))


def linear(interval: Interval, samples: object) -> list[fmpq]:
    """Both ends, and the multiples of a round step between them: at least `samples` places in all."""
    low, high = interval
    widest = (high - low) / _steps(samples)
    powers = (fmpq(10) ** exponent for exponent in count(int(_decade(widest)) + 1, -1))
    step = next(step for power in powers for step in (power, power / 2, power / 4, power / 5) if step <= widest)
    return [low, *(k * step for k in range(int((low / step).floor()) + 1, int((high / step).ceil()))), high]


def logarithmic(interval: Interval, samples: object) -> list[fmpq]:
    """Both ends, and places in near-equal ratios between them. Short decimals keep exact arithmetic quick."""
    low, high = interval
    steps, first, last = _steps(samples), _decade(low), _decade(high)
    digits = 2 if steps <= 20 * (last - first) else 6
    exponents = (first + (last - first) * k / steps for k in range(1, steps))
    inner = (entries.datum((arb(10) ** exponent).mid().str(digits, radius=False)) for exponent in exponents)
    return sorted({low, high, *(place for place in map(place_of, inner) if low < place < high)})
