"""A polynomial that is symmetric in all the roots of another is rational in them, as a sum of eigenvalues is."""

from __future__ import annotations

from collections import Counter
from math import factorial, prod

from flint import arb, ctx, fmpq, fmpq_poly

from symkernel.deadline import require_time
from symkernel.exact.numbers.quotient import Quotient, Scalar, simplest
from symkernel.exact.numbers.ring import Exponents
from symkernel.exact.numbers.roots import real_roots


def without_conjugates(value: Quotient) -> Scalar:
    """The same value, free of each full set of conjugate roots in which its numerator is symmetric."""
    ring, families = value.ring, dict[str, list[int]]()
    for place, generator in enumerate(ring.generators):
        if generator.kind == "root":
            families.setdefault(str(generator.arguments[0]), []).append(place)
    numerator = value.numerator
    for places in families.values():
        minimal = ring.generators[places[0]].arguments[0]
        if len({ring.generators[place].arguments[1] for place in places}) == len(places) == minimal.degree():
            terms = _collected(ring.terms(numerator), places, minimal)
            numerator = numerator if terms is None else ring.from_terms(terms)
    return value if numerator is value.numerator else simplest(ring, numerator, value.factors)


def _collected(
    terms: list[tuple[Exponents, fmpq]], places: list[int], minimal: fmpq_poly
) -> list[tuple[Exponents, fmpq]] | None:
    """The terms with each orbit of monomials in the roots summed, or None unless they consist of whole orbits."""
    orbits: dict[tuple[Exponents, Exponents, fmpq], list[Exponents]] = {}
    for exponents, coefficient in terms:
        own = tuple(exponents[place] for place in places)
        rest = tuple(0 if place in places else k for place, k in enumerate(exponents))
        orbits.setdefault((rest, tuple(sorted(own)), coefficient), []).append(own)
    for (_, pattern, _), orbit in orbits.items():
        if len(orbit) * prod(map(factorial, Counter(pattern).values())) != factorial(len(places)):
            return None
    sums = _orbit_sums({pattern: orbit for (_, pattern, _), orbit in orbits.items()}, minimal)
    found: dict[Exponents, fmpq] = {}
    for rest, pattern, coefficient in orbits:
        found[rest] = found.get(rest, fmpq(0)) + coefficient * sums[pattern]
    return [(rest, coefficient) for rest, coefficient in found.items() if coefficient]


def _orbit_sums(orbits: dict[Exponents, list[Exponents]], minimal: fmpq_poly) -> dict[Exponents, fmpq]:
    """Each sum, times the leading coefficient to its highest exponent, is whole. So a narrow ball gives it exactly."""
    whole, roots, sums = minimal.numer(), real_roots(minimal), dict[Exponents, fmpq]()
    precision = 64 + whole.height_bits()
    while len(sums) < len(orbits):
        with ctx.workprec(precision := 2 * precision):
            balls = [root.ball() for root in roots]
            for pattern in orbits.keys() - sums.keys():
                require_time()
                scale = whole.leading_coefficient() ** pattern[-1]
                monomials = (prod((r**k for r, k in zip(balls, own) if k), start=arb(1)) for own in orbits[pattern])
                if (integer := (sum(monomials, arb(0)) * scale).unique_fmpz()) is not None:
                    sums[pattern] = fmpq(integer, scale)
    return sums
