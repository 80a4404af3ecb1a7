"""Columns of polynomials as residues, against the same as lists."""

import operator
import random
from fractions import Fraction
from itertools import pairwise
from math import prod

import pytest
from flint import fmpq, fmpq_poly
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from symkernel import Kernel, Ridge, check
from symkernel.exact.matrices.fast.packed import Packed, packed
from symkernel.exact.matrices.fast.residues import Integers, primes, primes_beyond
from symkernel.exact.numbers import scalars
from symkernel.exact.numbers.column import Column, last_of
from symkernel.spaces import online

BITS = 25
IDENTITY = "sum((gamma[t] - y[t])^2 / (1 + d[t]/a) for t in steps) == a * Y.T @ inv(G + a*I) @ Y"


def pack(polynomials, scale=1):
    """With bounds that are reached."""
    terms = max(1, *map(len, polynomials))
    powers = [[int(polynomial[k].p) for polynomial in polynomials] for k in range(terms)]
    bounds = [max(map(abs, row)) for row in powers]
    moduli = primes_beyond(BITS, max(bounds))
    residues = Integers([c for row in powers for c in row]).modulo(moduli).reshape(len(moduli), terms, -1)
    return packed(residues, moduli, bounds, fmpq(scale))


integers = st.integers(-3, 3) | st.integers(-(2**90), 2**90)
rationals = st.builds(fmpq, integers, st.sampled_from([1, 6, 10**12]))
polynomials = st.lists(integers, max_size=4).map(fmpq_poly)
columns = st.builds(pack, st.lists(polynomials, min_size=3, max_size=3), rationals.filter(bool))
operands = columns | rationals | integers | polynomials | st.lists(rationals, min_size=3, max_size=3).map(Column)
operations = st.tuples(st.sampled_from([operator.add, operator.sub, operator.mul]), operands, st.booleans())


def both(value):
    return (Column(packed=value), Column(value.items())) if type(value) is Packed else (value, value)


@seed(1)
@settings(max_examples=80, deadline=None)
@given(columns, st.lists(operations, max_size=5), st.integers(1, 3))
def test_arithmetic_agrees_with_lists(start, steps, exponent):
    fast, slow = both(start)
    for operation, operand, is_swapped in steps:
        pairs = zip((fast, slow), both(operand))
        fast, slow = (operation(*pair[:: -1 if is_swapped else 1]) for pair in pairs)
    fast, slow = (-fast) ** exponent, (-slow) ** exponent
    assert last_of(fast) == slow.items[-1]
    assert fast.part(slice(1, None)).items == slow.items[1:]
    denominator = prod(item.denom() for item in slow.items)
    same = Column(packed=pack((slow * denominator).items, fmpq(1, denominator)))
    assert fast == same
    assert fast != same + Column([fmpq(0), fmpq(1), fmpq(0)])


@pytest.mark.parametrize("count", range(1, 7))
def test_a_multiple_of_the_first_primes_is_not_zero(count):
    moduli, zero = primes(BITS, count), pack([fmpq_poly()])
    left, right = pack([fmpq_poly([0, prod(moduli[::2])])]), pack([fmpq_poly([prod(moduli[1::2])])])
    product = left.combined(operator.mul, right)
    assert not product.is_same_as(zero)
    assert not zero.combined(operator.add, prod(moduli)).is_same_as(zero)


@pytest.mark.parametrize("terms", [11, 12, 40])
def test_products_of_the_largest_residues_are_exact(terms):
    """Eleven terms are the most that these primes allow, and longer polynomials are left to FLINT."""
    polynomial = fmpq_poly([primes(BITS, 1)[0] // 2] * terms)
    column = Column(packed=pack([polynomial]))
    assert bool((column * column).packed) == (terms == 11)
    assert column * column + column * column + column * column == Column(packed=pack([3 * polynomial**2]))


def telescope(lead, count=6):
    draw = random.Random(lead)
    below = [fmpq_poly([draw.randrange(2**40), draw.randrange(2**40), lead]) for _ in range(count + 1)]
    sums = [fmpq_poly(), *(fmpq_poly([draw.randrange(-(2**50), 2**50) for _ in range(3)]) for _ in range(count))]
    above = [new * before - old * after for (old, new), (before, after) in zip(pairwise(sums), pairwise(below))]
    return above, below[:-1], below[1:], sums[-1]


@pytest.mark.parametrize("lead", [1, -7, 10**9, primes(BITS, 1)[0]])
def test_a_sum_that_telescopes(lead):
    above, before, after, last = telescope(lead)
    assert pack(above, 5).telescoped(pack(before, 3), pack(after, 3)) == last * fmpq(5, 3)
    assert pack(above).telescoped(pack(after), pack(before)) is None


@pytest.mark.parametrize("count", range(9))
@pytest.mark.parametrize("place", [0, 5])
def test_a_sum_that_telescopes_only_modulo_the_first_primes(count, place):
    above, before, after, _ = telescope(1)
    above[place] += prod(primes(BITS, count))
    assert pack(above).telescoped(pack(before), pack(after)) is None


def test_denominators_must_form_a_chain():
    """Here the identity of every step is true."""
    x, one = fmpq_poly([0, 1]), fmpq_poly([1])
    assert pack([x, one]).telescoped(pack([x, x + 3]), pack([x + 1, x + 2])) is None


def problem(rows, ridge="a", denominator=100):
    draw = random.Random(rows)
    points = [[Fraction(draw.randrange(500), denominator), Fraction(draw.randrange(9), 2)] for _ in range(rows)]
    return Ridge(Kernel("1 + dot(x, y)"), points, [Fraction(draw.randrange(9), 3) for _ in points], ridge=ridge)


@pytest.mark.parametrize("ridge", ["a", "2*b^2 + 1", "0"])
@pytest.mark.parametrize(
    "body",
    [
        "(gamma[t] - y[t])^2 / (1 + d[t]/a)",
        "(gamma[t] - y[t])^2 / (2*a + 2*d[t])",
        "y[t] * (gamma[t] - y[t])^2 / (a + d[t])",
        "gamma[t]^3 - d[t] / 7",
        "sqrt(2) / (a + d[t])",
        "(1 + d[t]/a)^-2",
    ],
)
def test_sums_over_the_steps_do_not_depend_on_the_route(monkeypatch, ridge, body):
    formula = f"sum({body} for t in steps)" if ridge != "0" else "sum(gamma[t] + d[t] for t in steps)"
    expected = problem(14, ridge).value(formula)
    monkeypatch.setattr(online, "_LOW_RANK_BY_PRIMES_FROM", 1)
    assert problem(14, ridge).value(formula) == expected


@pytest.mark.parametrize("denominator", [1, 100, primes(BITS, 1)[0]])
def test_the_identity_is_summed_without_unpacking(monkeypatch, denominator):
    monkeypatch.delattr(Packed, "items")
    assert check(IDENTITY, problem(210, denominator=denominator), proofs=False).status == "holds"


@pytest.mark.parametrize("body", ["a * (gamma[t] - y[t])^2 / (a + d[t])", "(gamma[t] - y[t])^2 / (1 + d[t]/a)"])
@pytest.mark.parametrize("rows", [30, 210])
def test_the_sum_telescopes_at_a_ridge_that_is_a_polynomial(monkeypatch, rows, body):
    monkeypatch.setattr(scalars, "_distinct", None)  # which only a sum that fails to telescope needs
    claim = f"sum({body} for t in steps) == {IDENTITY.split('==')[1]}"
    assert check(claim, problem(rows, "2*b^2 + 1"), proofs=False).status == "holds"
