"""Small random inputs, with many zeros, repeats and singular matrices among them."""

from collections.abc import Callable
from dataclasses import dataclass, field
from fractions import Fraction

from hypothesis import strategies as st

integers = st.integers(-3, 3)
rationals = st.one_of(integers.map(Fraction), st.builds(Fraction, st.integers(-9, 9), st.integers(1, 4)))
positives = st.builds(Fraction, st.integers(1, 9), st.integers(1, 4))


def vectors(size, entries=rationals):
    return st.lists(entries, min_size=size, max_size=size)


def matrices(height, width, entries=rationals):
    return vectors(height, vectors(width, entries))


@st.composite
def low_rank_matrices(draw, height, width):
    """Of any rank from 0 up."""
    rank = draw(st.sampled_from(range(min(height, width), -1, -1)))
    left, right = draw(matrices(height, rank)), draw(matrices(width, rank, integers))
    return [[sum((u * v for u, v in zip(row, column)), Fraction(0)) for column in right] for row in left]


@st.composite
def gram_matrices(draw, size):
    """Semidefinite, of any rank."""
    rows = draw(matrices(size, draw(st.sampled_from(range(size, -1, -1)))))
    return [[sum((u * v for u, v in zip(row, other)), Fraction(0)) for other in rows] for row in rows]


@st.composite
def symmetric_matrices(draw, size):
    """Semidefinite, or one symmetric change away from it."""
    rows = draw(gram_matrices(size))
    i, j = draw(st.integers(0, size - 1)), draw(st.integers(0, size - 1))
    rows[i][j] = rows[j][i] = rows[i][j] + draw(rationals)
    return rows


@dataclass(frozen=True)
class Formula:
    """A kernel of one input twice over: as text, and as a Python function."""

    text: str
    function: Callable = field(repr=False)

    def __call__(self, left, right):
        return self.function(left, right)


def feature_kernel(features):
    """Each feature is a list of coefficients, from the constant up."""

    def text(feature, variable):
        return " + ".join(f"({c})*{variable}^{k}" for k, c in enumerate(feature))

    def value(feature, point):
        return sum(c * point**k for k, c in enumerate(feature))

    return Formula(
        " + ".join(f"({text(feature, 'x')})*({text(feature, 'y')})" for feature in features),
        lambda u, v: sum(value(feature, u) * value(feature, v) for feature in features),
    )


def power_kernel(offset, degree):
    return Formula(f"({offset} + x*y)^{degree}", lambda u, v: (offset + u * v) ** degree)


# On distinct points these have full rank.
CAUCHY = Formula("1/(1 + (x - y)^2)", lambda u, v: 1 / Fraction(1 + (u - v) ** 2))
BROWNIAN = Formula("1 + (abs(x) + abs(y) - abs(x - y))/2", lambda u, v: 1 + Fraction(abs(u) + abs(v) - abs(u - v), 2))

polynomial_kernels = st.one_of(
    st.builds(power_kernel, st.just(Fraction(0)) | positives, st.integers(1, 3)),
    st.lists(st.lists(integers, min_size=1, max_size=4), min_size=1, max_size=3).map(feature_kernel),
)
kernels = st.one_of(polynomial_kernels, st.sampled_from([CAUCHY, BROWNIAN]))


@st.composite
def data(draw, sizes=range(6)):
    """Points and outcomes."""
    size = draw(st.sampled_from(sizes))
    return draw(vectors(size)), draw(vectors(size))
