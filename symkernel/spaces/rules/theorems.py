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
        "extension by zero",
        "`K if P(x) and P(y) else 0` is a kernel if the condition `P` is defined, and `K` is a kernel where it is true",
        ELEMENTARY,
        ("a kernel on a part of the domain, extended by zero",),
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
        "`(g(x) + g(y) - K)^(-p)` is a kernel if `K(x, x) < 2*g(x)` and `p > 0`, as is `(c - K)^(-p)` if `K(x, x) < c`",
        "Schur",
        ("a convergent power series in a kernel", "a negative power of g(x) + g(y) - K for a kernel K"),
    ),
    Theorem(
        "power series in a kernel",
        "`g(x)*f(K)*g(y)` is a kernel if the series of `f` has no negative coefficient and `K(x, x)` is less than its "
        "radius. It may equal the radius if `f` is continuous up to both ends",
        "Schur, Abel",
        ("a power series in a kernel, with no negative coefficient",),
    ),
    Theorem(
        "the normal form",
        "A formula is a kernel if its normal form is one",
        ELEMENTARY,
        ("a kernel in another spelling",),
    ),
    Theorem(
        "Matérn kernels",
        "A Matérn kernel of half-integer order, such as `(1 + s)*exp(-s)`, or a mixture of them is a kernel, if `s` is "
        "a positive multiple of a Euclidean distance",
        "Matérn",
        ("a Matérn kernel of a Euclidean distance",),
    ),
    Theorem(
        "nonnegative spectra",
        "`f(g(x) - g(y))` is a kernel if the Fourier transform of `f` is a measure that is nowhere negative. For a "
        "function of a Euclidean distance, the transform may be taken in more dimensions than `g` has",
        "Bochner",
        (
            "a function of a distance whose spectrum is nowhere negative",
            "a trigonometric polynomial with no negative weight",
            "a sum of Gaussians whose spectrum is nowhere negative",
        ),
    ),
    Theorem(
        "mixtures of Gaussians",
        "`f(r)` is a kernel for a Euclidean distance `r` in any dimension, if it is the integral of `exp(-t*r^2)` over "
        "`t >= 0` against a measure that is nowhere negative",
        "Schoenberg",
        ("a function of a distance that is a mixture of Gaussians",),
    ),
    Theorem(
        "Matérn kernels of any order",
        "`matern_profile(nu, s)` is a kernel if `nu > 0` and `s^2` is of negative type, as for a Euclidean distance",
        "Matérn, Schoenberg",
        ("a Matérn kernel of any order, a mixture of Gaussians",),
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
        "truncated powers",
        "`max(0, 1 - r)^k` is a kernel if `r` is a Euclidean distance in `d` dimensions and `k >= (d + 1)/2`. So is a "
        "continuous `f(r)` of bounded support if `-f'(r)/r` is such a kernel in `d + 2` dimensions",
        "Askey, Wendland",
        ("a function of Askey or Wendland, in a dimension that its exponent allows",),
    ),
    Theorem(
        "criteria of Pólya's type",
        "A continuous `f(r) >= 0` is a kernel on the line if it is decreasing and convex, and in `2*n + 1` dimensions "
        "if `-f'(sqrt(t))` is `n + 1` times monotone. It is one in `d` dimensions if `-f'(r)/r` passes in `d + 2`, "
        "or if `-f'(r)` is `c*max(0, 1 - r^2)^((d - 1)/2)` with `c >= 0`. Its value at 0 may be raised",
        "Pólya, Williamson, Gneiting",
        ("a function of a distance whose derivatives alternate in sign, as its dimension asks",),
    ),
    Theorem(
        "splines of bounded support",
        "An even spline `f(g(x) - g(y))` of bounded support, whose derivative of odd order `k` alone jumps, by `J(t)` "
        "at `t`, is a kernel if the sum of `(-1)^((k + 1)/2)*J(t)*cos(w*t)` is never negative. B-splines of odd degree "
        "are such",
        "Bochner",
        ("a spline of a difference whose spectrum is nowhere negative",),
    ),
    Theorem(
        "waves on a sphere",
        "`sin(r)/r`, with a value of at least 1 at 0, is a kernel if `r` is a Euclidean distance in at most three "
        "dimensions",
        "Schoenberg",
        ("sinc of a distance in at most three dimensions, or a sum of products of such",),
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
    Theorem(
        "negative type that varies on the diagonal",
        "These are of negative type: `g(x) + g(y)`, `c - K`, `max(g(x), g(y))`, `-min(g(x), g(y))` and their sums; "
        "`log(N)` if `N > 0`; `N/(c + N)` if `c >= 0` and `c + N > 0`; and `(g(x) - g(y))^2/(g(x) + g(y))` if `g > 0`, "
        "or if `g >= 0` and it is 0 where both are. Such an `N` has every lower bound that `N(x, x)` has",
        "Schoenberg",
        (
            "g(x) + g(y), which is of negative type",
            "a sum of functions of negative type, less kernels, plus g(x) + g(y)",
            "g(x) + g(y) less a polynomial kernel, which is of negative type",
            "a constant less a multiple of a kernel, which is of negative type",
            "a maximum or minus a minimum, which is of negative type",
            "the logarithm of a positive function of negative type",
            "N/(c + N) for N of negative type",
            "a chi-squared distance, which is of negative type",
        ),
    ),
    Theorem(
        "the method of images",
        "`N(x, y) + c*N(x, -y)` is of negative type if `abs(c) <= 1`, and `N` is so at all real points, with "
        "`N(-x, -y) == N(x, y)`",
        ELEMENTARY,
        ("N(x, y) + c*N(x, -y), which is of negative type",),
    ),
    Theorem(
        "changes of form",
        "`K(g(x), g(y))` is a kernel if `K` is one on the values of `g`. A rational function that is defined is a "
        "kernel if it is one in lowest terms",
        ELEMENTARY,
        ("a kernel on the line or on a half of it, at g(x) and g(y)", "a rational function that factors into a kernel"),
    ),
    Theorem(
        "induced kernels",
        "`N(x, o) + N(o, y) - N(x, y) - N(o, o)` is a kernel if `N` is of negative type on the domain together with "
        "the point `o`. Fractional Brownian motion is one",
        "Schoenberg",
        (
            "the kernel induced by a function of negative type",
            "the kernel induced by a function of negative type, plus kernels",
        ),
    ),
    Theorem(
        "mixtures of exponentials",
        "`exp(-N)` is a kernel. If `N > 0` and `c >= 0`, so are `log(1 + c/N)`, `log(1 + c*N)/N` and "
        "`(1 - exp(-c*N))/N`. If `g >= 0`, so is `g(x)*g(y)/(g(x) + g(y))`, with 0 where both are 0",
        "Bernstein and Schoenberg",
        (
            "exp(-N) for N of negative type",
            "log(1 + c/N) for a positive N of negative type",
            "a completely monotone function of a positive N of negative type",
            "the additive chi-squared kernel, with 0 where it has no value",
        ),
    ),
    Theorem(
        "monotone functions of extremes",
        "If `h >= 0`, then `h(min(g(x), g(y)))` is a kernel if `h` increases, and `h(max(g(x), g(y)))` if it decreases",
        ELEMENTARY,
        ("an increasing function of a minimum, or a decreasing one of a maximum, with no negative value",),
    ),
    Theorem(
        "Gauss-Markov covariances",
        "`u(min(x, y))*v(max(x, y))` is a kernel if `u` and `v` are analytic on an interval that has the domain in "
        "it, and `u/v` is not negative and increases there",
        "Doob",
        ("the covariance of a Gauss-Markov process",),
    ),
    Theorem(
        "indicators of equality",
        "`K if g(x) == g(y) else L` is a kernel if `K - L` is one. The condition may also be `N == 0` with `N >= 0`, "
        "several joined by `and`, or any relation that is symmetric and transitive. "
        "If it is `x == y`, it is enough that `K(x, x) >= L(x, x)`",
        ELEMENTARY,
        (
            "an indicator of equality times a kernel, plus a kernel",
            "white noise with a variance that is not negative, plus a kernel",
        ),
    ),
    Theorem(
        "GCD matrices",
        "`gcd(g(x), g(y))^p`, `lcm(g(x), g(y))^(-p)` and `log(gcd(g(x), g(y)))` are kernels if `p >= 0`, and the "
        "values of `g` are whole and not 0",
        "Smith",
        ("a sum over the common divisors of whole numbers, with weights that are not negative",),
    ),
)

THEOREM_OF_RULE = {rule: theorem for theorem in THEOREMS for rule in theorem.rules}
