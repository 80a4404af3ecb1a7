"""Real roots of a polynomial with rational coefficients, isolated exactly by Descartes' rule of signs."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import pairwise

from flint import arb, ctx, fmpq, fmpq_poly, fmpz_poly

from symkernel.deadline import require_time
from symkernel.exact.numbers.balls import ball_ends
from symkernel.exact.numbers.costs import require_polynomial


@dataclass
class Isolated:
    """The only root of a squarefree polynomial in the open interval, or the root `low` if the two ends are equal."""

    polynomial: fmpq_poly
    low: fmpq
    high: fmpq

    def narrow(self) -> None:
        """Shrink the interval, by half or more on a logarithmic scale."""
        if self.low == self.high:
            return
        require_time()
        middle = _middle(self.low, self.high)
        value = self.polynomial(middle)
        # The low end may itself be a neighbouring root; the slope then gives the sign just inside it.
        inside = self.polynomial(self.low) or self.polynomial.derivative()(self.low)
        if not value:
            self.low = self.high = middle
        elif (value > 0) == (inside > 0):
            self.low = middle
        else:
            self.high = middle

    def ball(self) -> arb:
        """An enclosure at the working precision."""
        slope = self.polynomial.derivative()
        while (self.high - self.low) * fmpq(2) ** ctx.prec > abs(self.low):
            self.narrow()
            self._newton(slope)
        return arb(self.low).union(arb(self.high))

    def _newton(self, slope: fmpq_poly) -> None:
        """One step of the interval Newton method, which doubles the correct digits once it takes hold."""
        with ctx.workprec(ctx.prec + 64 + self.polynomial.numer().height_bits()):
            around, middle = arb(self.low).union(arb(self.high)), (self.low + self.high) / 2
            step = arb(middle) - self.polynomial(middle) * slope.denom() / slope.numer()(around)
            if step.is_finite():
                low, high = ball_ends(step)
                if self.low < low < high < self.high:
                    self.low, self.high = low, high


def squarefree(polynomial: fmpq_poly) -> fmpq_poly:
    whole = polynomial.numer()
    require_polynomial("a search for roots", len(whole), whole.height_bits() + len(whole), products=20)
    return fmpq_poly(whole / whole.gcd(whole.derivative()))


def real_roots(polynomial: fmpq_poly, low: fmpq | None = None, high: fmpq | None = None) -> list[Isolated]:
    """The distinct roots strictly between `low` and `high`, in increasing order, with disjoint closed intervals."""
    if polynomial.is_constant() or (low is not None and low >= 0 and not _variations(polynomial.numer())):
        return []
    simple = squarefree(polynomial)
    bound = _root_bound(simple.numer())
    low, high = -bound if low is None else max(low, -bound), bound if high is None else min(high, bound)
    found, pending = [], [(low, high)] if low < high else []
    while pending:
        start, end = pending.pop()
        count = _root_count_bound(simple, start, end)
        if count == 1:
            found.append(Isolated(simple, start, end))
        elif count:
            middle = _middle(start, end)
            pending += [(start, middle), (middle, end)]
            if not simple(middle):
                found.append(Isolated(simple, middle, middle))
    found.sort(key=lambda root: (root.low, root.high))
    for left, right in pairwise([Isolated(simple, low, low), *found, Isolated(simple, high, high)] if found else []):
        while left.high >= right.low:
            left.narrow()
            right.narrow()
    return found


def simplest_between(low: fmpq | None, high: fmpq | None) -> fmpq:
    """The rational with the least denominator, then the least size, in the open interval."""
    if (low is None or low < 0) and (high is None or high > 0):
        return fmpq(0)
    if low is None or low < 0:
        assert high is not None
        return -simplest_between(-high, None if low is None else -low)
    quotients = []
    while high is not None and low.floor() + 1 >= high:
        whole = low.floor()
        quotients.append(whole)
        low, high = 1 / (high - whole), None if low == whole else 1 / (low - whole)
    result = fmpq(low.floor() + 1)
    for whole in reversed(quotients):
        result = whole + 1 / result
    return result


def _variations(polynomial: fmpz_poly) -> int:
    signs = [c > 0 for c in polynomial.coeffs() if c]
    return sum(left != right for left, right in pairwise(signs))


def _root_count_bound(polynomial: fmpq_poly, low: fmpq, high: fmpq) -> int:
    """At least the number of roots in the open interval, and exact when it is 0 or 1."""
    growth = polynomial.degree() * (low.height_bits() + high.height_bits() + 1)
    require_polynomial("a search for roots", len(polynomial), polynomial.numer().height_bits() + growth, products=20)
    on_unit_interval = polynomial(fmpq_poly([low, high - low])).numer()
    return _variations(fmpz_poly(on_unit_interval.coeffs()[::-1])(fmpz_poly([1, 1])))


def _root_bound(polynomial: fmpz_poly) -> fmpq:
    """A power of two beyond every root (Fujiwara's bound, rounded up)."""
    leading, *rest = (c.bit_length() for c in reversed(polynomial.coeffs()))
    return fmpq(2) ** (2 + max(0, *((bits - leading + 1) // k + 1 for k, bits in enumerate(rest, start=1))))


def _middle(low: fmpq, high: fmpq) -> fmpq:
    """Where to cut an interval: at zero, then by orders of magnitude, then in half."""
    if low < 0 < high:
        return fmpq(0)
    if high <= 0:
        return -_middle(-high, -low)
    if not low:
        return fmpq(1) if high > 1 else high * min(high, fmpq(1, 2))
    octaves = (high / low).floor().bit_length()
    return low * 2 ** (octaves // 2) if octaves > 3 else (low + high) / 2
