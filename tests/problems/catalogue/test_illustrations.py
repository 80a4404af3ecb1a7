from fractions import Fraction
from functools import cache

import pytest

from symkernel import illustrations

PI_SQUARED_OVER_SIX = Fraction("1.6449340668482264")


@cache
def table(name):
    return {size: Fraction(shown.exact) for size, shown in illustrations[name].table()}


def cycle(t):
    return Fraction(t % 3, 2)


def line_fits(outcome, size):
    """Ridge regression on the features 1 and x by Cramer's rule: d[T], the loss and the objective for each T."""
    s0, s1, s2, b0, b1, squares, loss = 1, 0, 1, 0, 0, 0, 0
    for t in range(1, size + 1):
        x, y, det = cycle(t), outcome(t), s0 * s2 - s1**2
        variance = (s2 - 2 * s1 * x + s0 * x**2) / det
        loss += (((s2 * b0 - s1 * b1) + (s0 * b1 - s1 * b0) * x) / det - y) ** 2
        s0, s1, s2, b0, b1, squares = s0 + 1, s1 + x, s2 + x**2, b0 + y, b1 + x * y, squares + y**2
        yield t, variance, loss, squares - (s2 * b0**2 - 2 * s1 * b0 * b1 + s0 * b1**2) / (s0 * s2 - s1**2)


def test_the_illustrations():
    assert {name: entry.limit for name, entry in illustrations.items()} == {
        "variance_vanishes": "0",
        "loss_stays_finite": "a finite number",
        "ratio_tends_to_one": "1",
        "variance_needs_compactness": "3",
        "ratio_needs_infinite_error": "pi^2/6",
    }


def test_the_variance_vanishes():
    rows = table("variance_vanishes")
    assert rows == {t: variance for t, variance, _, _ in line_fits(lambda t: 0, max(rows)) if t in rows}
    assert rows[max(rows)] < Fraction(3, max(rows))


def test_the_loss_stays_finite():
    rows = table("loss_stays_finite")
    assert rows == {t: loss for t, _, loss, _ in line_fits(lambda t: 1 + 2 * cycle(t), max(rows)) if t in rows}
    assert max(rows.values()) <= (1 + 2) * (1**2 + 2**2)  # the multiplicative bound, against the exact fit 1 + 2x


def test_the_ratio_tends_to_one():
    rows = table("ratio_tends_to_one")
    assert rows == {t: loss / least for t, _, loss, least in line_fits(lambda t: (-1) ** t, max(rows)) if t in rows}
    assert 1 < rows[max(rows)] < Fraction(105, 100)


def test_on_an_unbounded_domain_the_variance_tends_to_three():
    rows = table("variance_needs_compactness")
    assert rows == {t: Fraction(3 * 4**t, 4**t - 1) for t in rows}
    assert max(rows) >= 20


def test_with_a_finite_error_the_ratio_tends_to_the_basel_sum():
    rows = table("ratio_needs_infinite_error")
    assert rows == {t: sum(Fraction(1, s**2) for s in range(1, t + 1)) * (t + 1) / t for t in rows}
    assert abs(rows[max(rows)] - PI_SQUARED_OVER_SIX) < Fraction(1, max(rows))


@pytest.mark.parametrize("digits", [3, 20])
def test_decimals_agree_with_the_exact_values(digits):
    rows = illustrations["variance_needs_compactness"].table(digits)
    assert all(abs(Fraction(row.decimal) - Fraction(row.exact)) <= Fraction(10, 10**digits) for _, row in rows)
