"""Arithmetic in float64 against Python's integers."""

import random
from math import prod

import numpy as np
import pytest
import sympy

from symkernel.errors import LimitError
from symkernel.exact.matrices.fast.residues import Basis, Integers, prime_bits, primes, primes_beyond, reduce


@pytest.mark.parametrize("bits", [1, 15, 16, 17, 31, 32, 51, 52, 53, 63, 64, 65, 500, 8000])
def test_integers_survive_reduction_extension_and_reconstruction(bits):
    draw, bound = random.Random(bits), 2**bits - 1
    values = [0, 1, -1, bound, -bound, 2 ** (bits - 1), -(2 ** (bits - 1))]
    values += [draw.randint(-bound, bound) for _ in range(10)]
    moduli = primes_beyond(prime_bits(1, bits), bound)
    others = primes(prime_bits(1, bits), len(moduli) + 3)[-3:]
    assert prod(moduli) > 4 * bound
    residues, basis = Integers(values).modulo(moduli), Basis(moduli)
    for p, row in [*zip(moduli, residues), *zip(others, basis.extend(residues, others))]:
        assert all((int(r) - value) % p == 0 and abs(r) <= p / 2 + 2 for r, value in zip(row, values, strict=True))
    assert basis.integers(residues) == values


@pytest.mark.parametrize("terms", [1, 100, 251, 252, 1019, 1020, 5000, 100_000])
def test_the_longest_sum_of_the_largest_products_is_exact(terms):
    p = primes(prime_bits(terms, 1000), 1)[0]
    assert terms * (p // 2 + 2) ** 2 < 2**52


def test_reduction_is_exact_up_to_the_bound():
    p = primes(23, 1)[0]
    near_halves = [k * p + p // 2 + step for k in (0, 2**52 // p - 1) for step in range(-2, 4)]
    values = [sign * value for value in [*near_halves, 2**52 - 1] for sign in (1, -1)]
    found = reduce(np.array(values, dtype=np.float64), float(p))
    assert all((int(r) - value) % p == 0 and abs(r) <= p / 2 + 2 for r, value in zip(found, values))


def test_the_primes_are_prime_distinct_and_of_the_size_asked_for():
    found = primes(20, 300)
    assert len(set(found)) == 300
    assert all(sympy.isprime(p) and p.bit_length() == 20 for p in found)


def test_numbers_too_long_for_exact_sums_are_refused():
    with pytest.raises(LimitError):
        prime_bits(10, 10**8)


@pytest.mark.parametrize(("bits", "count"), [(25, 15), (25, 16), (25, 70), (26, 3), (26, 4), (27, 2), (28, 2), (30, 9)])
def test_extension_on_both_sides_of_the_length_at_which_products_are_halved(bits, count):
    """The first values have the largest coordinates but for one. With 70 primes the columns take two passes."""
    *moduli, other = primes(bits, count + 1)
    whole, draw = prod(moduli), random.Random(count)
    *others, last = moduli
    start = sum(whole // p * (p // 2) for p in others)
    values = [sign * (start % (whole // last)) for sign in (1, -1)]
    values += [draw.randrange(-whole // 4 + 1, whole // 4) for _ in range(600)]
    (row,) = Basis(moduli).extend(Integers(values).modulo(moduli), [other])
    assert all((int(r) - value) % other == 0 for r, value in zip(row, values, strict=True))
