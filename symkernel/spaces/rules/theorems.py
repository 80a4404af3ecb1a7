"""The theorems that a proof of `psd(K)` may rest on. Verdicts and pages cite them, and the manual's table lists them.

In a statement K and L are kernels, N is of negative type, c is a constant, and g is defined on the whole domain.
"""

from __future__ import annotations

from typing import NamedTuple


class Theorem(NamedTuple):
    """`statement` has every side condition, with formulas in backticks. `source` says to whom the theorem is due.

    `rules` are the phrases by which a `Reason` points to it. Each says what a formula is, as in "a sum of kernels".
    """

    name: str
    statement: str
    source: str
    rules: tuple[str, ...]


ELEMENTARY = "elementary"

THEOREMS = (
    Theorem(
        "the cone of kernels",
        "`c`, `c*K` and `K + L` are kernels if `c >= 0`. Like terms may be added first",
        ELEMENTARY,
        (
            "a constant that is not negative",
            "a kernel times a constant that is not negative",
            "a sum of kernels",
            "a sum of kernels, once like terms are added",
        ),
    ),
    Theorem(
        "the product theorem",
        "`K*L` is a kernel, and so is `K^n` if `n` is whole and not negative",
        "Schur",
        ("a product of kernels", "a whole power of a kernel"),
    ),
    Theorem(
        "feature maps",
        "`g(x)*g(y)`, `g(x)*K*g(y)`, `dot(g(x), g(y))` and `cos(g(x) - g(y))` are kernels",
        ELEMENTARY,
        (
            "g(x)*g(y), times a constant that is not negative",
            "g(x)*K*g(y) for a kernel K",
            "an inner product of features",
            "the cosine of a difference, an inner product in the plane",
        ),
    ),
    Theorem(
        "polynomial kernels",
        "A polynomial is a kernel if its matrix of coefficients is semidefinite",
        ELEMENTARY,
        ("a polynomial whose matrix of coefficients is semidefinite",),
    ),
    Theorem(
        "exponentials of negative type",
        "`exp(K - N + g(x) + g(y) + c)` is a kernel, also as a power of a positive constant",
        "Schoenberg",
        (
            "exp of kernels, less functions of negative type, plus g(x) + g(y)",
            "exp of a polynomial kernel plus g(x) + g(y)",
        ),
    ),
    Theorem(
        "negative powers of negative type",
        "`N^(-p)` is a kernel if `N > 0` and `p > 0`",
        "Schoenberg",
        ("a negative power of a positive function of negative type",),
    ),
    Theorem(
        "the binomial series",
        "`(c - K)^(-p)` is a kernel if `K(x, x) < c` and `p > 0`",
        "Schur",
        ("a convergent power series in a kernel",),
    ),
    Theorem(
        "Matérn kernels",
        "`exp(-s)` times `1`, `1 + s`, `1 + s + s^2/3` or a mixture of them is a kernel, if `s` is a positive multiple "
        "of a Euclidean distance",
        "Matérn",
        ("a Matérn kernel of a Euclidean distance",),
    ),
    Theorem(
        "Brownian covariances",
        "`min(g(x), g(y))` is a kernel if `g >= 0`. So are its integrals on `x >= 0`, and the bridge "
        "`min(x, y) - x*y/c` on `0 <= x <= c`",
        "Wiener",
        (
            "Brownian motion, at times that are not negative",
            "Brownian motion or its integrals on x >= 0, plus a polynomial kernel",
            "a Brownian bridge on its interval, plus kernels",
        ),
    ),
    Theorem(
        "distances of negative type",
        "These are of negative type: `dist`, `dist1` or `dist2` of `g(x)` and `g(y)`, `abs(g(x) - g(y))`, "
        "`sin(g(x) - g(y))^2`, a Euclidean distance to a power `0 < p <= 2`, and a polynomial that is a squared "
        "distance plus `c >= 0`",
        "Schoenberg",
        (
            "a distance, which is of negative type",
            "a squared distance, which is of negative type",
            "a squared distance between points of a circle",
            "a distance to a power of at most 2, which is of negative type",
            "a squared distance plus a constant, multiplied out",
        ),
    ),
    Theorem(
        "the cone of negative type",
        "If `N >= 0`, then `N^p` with `0 < p <= 1` and `log(1 + N)` are of negative type. So are sums of such "
        "functions and constants, where no weight or constant is negative",
        "Schoenberg",
        (
            "a sum of functions of negative type, with weights that are not negative",
            "a root of a function of negative type",
            "log(1 + N) for N of negative type",
        ),
    ),
)

THEOREM_OF_RULE = {rule: theorem for theorem in THEOREMS for rule in theorem.rules}
