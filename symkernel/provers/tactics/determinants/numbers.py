"""A number as a product of factors that cannot be split, for its powers and its logarithm."""

from __future__ import annotations

from symkernel.checker.expressions import Expr, number, of_letter, product
from symkernel.provers.algebra.units import factors

Factors = list[tuple[Expr, int]]
# Factorising a longer integer could take any time.
_MOST_BITS = 64


def prime_factors(value: Expr) -> Factors:
    """Primes, -1, units and irreducible polynomials, each with its power. The number must not be 0."""
    scale, found = factors(value)
    (((monomial, _), c),) = scale.terms.items()
    whole: Factors = [(number(-1), 1)] * (c < 0)
    for own, sign in ((abs(c.p), 1), (c.q, -1)):
        primes = own.factor() if own.bit_length() <= _MOST_BITS else [(own, 1)]
        whole += [(number(int(prime)), sign * k) for prime, k in primes]
    return [*whole, *((of_letter(atom), k) for atom, k in monomial), *found]


def without(found: Factors, factor: Expr) -> Expr:
    """Their product, with the power of this one less by 1."""
    return product((own ** (k - (own == factor)) for own, k in found), number(1))
