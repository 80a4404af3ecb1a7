"""The primitive scalar functions. An entry here, with its arithmetic, is all that a new one needs.

The texts of an entry call the arguments u, v and z. They are in the part of the claim language that Python shares:
whole numbers, `+ - * /`, comparisons, `and`, `or`, `if`, the function itself, and functions that have `pieces`.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Literal, NamedTuple

from symkernel.exact.numbers import angles, bessel, elementary, whole
from symkernel.exact.numbers.quotient import Scalar

LETTERS = ("u", "v", "z")


class Axioms(NamedTuple):
    """All that a solver knows of a function, wherever that is defined. A proof cites it as the lemma `label`."""

    label: str
    words: str
    statements: tuple[str, ...]
    fix_the_value: bool = False


class ScalarFunction(NamedTuple):
    """The parameters `("…",)` stand for any number of them. `symbol`, `layout` and `gloss` are as in a word."""

    name: str
    meaning: str
    compute: Callable[..., Scalar]
    parameters: tuple[str, ...] = ("v",)
    sympy: str | None = None
    symmetry: Literal["even", "odd", "unordered"] | None = None
    symbol: str | None = None
    layout: str | None = None
    gloss: str | None = None
    domain: str | None = None  # It has a value only where this is true.
    pieces: str | None = None  # This is its value. Any number of arguments are taken two at a time.
    axioms: Axioms | None = None
    derivative: str | None = None  # In the last argument: any text of the claim language, in the `parameters`.
    of_whole_numbers: bool = False  # No solver is told of such a function, and it makes no atom.

    @property
    def is_total(self) -> bool:
        """Whether it has a value at all real numbers."""
        return self.domain is None and not self.of_whole_numbers

    @property
    def is_rational(self) -> bool:
        """Whether its value at rationals is rational."""
        return self.pieces is not None

    @property
    def is_algebraic(self) -> bool:
        """Whether polynomial equations and inequalities fix its value."""
        return self.is_rational or (self.axioms is not None and self.axioms.fix_the_value)


_EXTREME = "The {} of several numbers or of a sequence. Undefined if that is empty, unless `default=` is given"
_FUNCTIONS = [
    ScalarFunction(
        "min",
        _EXTREME.format("least"),
        elementary.minimum,
        ("…",),
        "Min",
        "unordered",
        symbol=r"\min",
        pieces="u if u <= v else v",
    ),
    ScalarFunction(
        "max",
        _EXTREME.format("largest"),
        elementary.maximum,
        ("…",),
        "Max",
        "unordered",
        symbol=r"\max",
        pieces="u if u >= v else v",
    ),
    ScalarFunction(
        "abs",
        "The absolute value",
        elementary.absolute,
        sympy="Abs",
        layout="bars",
        symmetry="even",
        pieces="u if u >= -u else -u",
    ),
    ScalarFunction(
        "clip",
        "The nearest number to `v` in that interval",
        elementary.clip,
        ("v", "low", "high"),
        domain="v <= z",
        pieces="min(max(u, v), z)",
    ),
    ScalarFunction(
        "sqrt",
        "The square root",
        elementary.sqrt,
        sympy="sqrt",
        derivative="1/(2*sqrt(v))",
        layout="radical",
        domain="u >= 0",
        axioms=Axioms(
            "root", "A square root is not negative:", ("sqrt(u) >= 0", "sqrt(u)*sqrt(u) == u"), fix_the_value=True
        ),
    ),
    ScalarFunction(
        "exp",
        "The exponential function",
        elementary.exp,
        sympy="exp",
        derivative="exp(v)",
        symbol=r"\exp",
        layout="exponential",
        axioms=Axioms(
            "exponential",
            "The exponential is convex:",
            ("exp(u) > 0", "exp(u) >= 1 + u", "exp(u)*(1 - u) <= 1", "u == 0 or exp(u) > 1 + u"),
        ),
    ),
    ScalarFunction(
        "log",
        "The natural logarithm",
        elementary.log,
        sympy="log",
        derivative="1/v",
        symbol=r"\ln",
        domain="u > 0",
        axioms=Axioms(
            "logarithm",
            "The logarithm is concave:",
            ("u - 1 <= u*log(u)", "log(u) <= u - 1", "u == 1 or (u - 1 < u*log(u) and log(u) < u - 1)"),
        ),
    ),
    ScalarFunction(
        "sin",
        "The sine",
        elementary.sin,
        sympy="sin",
        derivative="cos(v)",
        symbol=r"\sin",
        symmetry="odd",
        axioms=Axioms(
            "sine", "The sine is bounded by 1 and by its argument:", ("sin(u)*sin(u) <= 1", "sin(u)*sin(u) <= u*u")
        ),
    ),
    ScalarFunction(
        "cos",
        "The cosine",
        elementary.cos,
        sympy="cos",
        derivative="-sin(v)",
        symbol=r"\cos",
        symmetry="even",
        axioms=Axioms(
            "cosine",
            "The cosine is bounded by 1, and lies above a parabola:",
            ("cos(u)*cos(u) <= 1", "2*cos(u) >= 2 - u*u"),
        ),
    ),
    ScalarFunction(
        "tanh",
        "The hyperbolic tangent",
        elementary.tanh,
        sympy="tanh",
        derivative="1 - tanh(v)^2",
        symbol=r"\tanh",
        symmetry="odd",
        axioms=Axioms(
            "tanh",
            "The hyperbolic tangent is bounded by 1 and by its argument, whose sign it has:",
            ("tanh(u)*tanh(u) < 1", "tanh(u)*tanh(u) <= u*u", "u == 0 or u*tanh(u) > 0"),
        ),
    ),
    ScalarFunction(
        "asin",
        "The inverse sine, from -π/2 to π/2",
        angles.asin,
        sympy="asin",
        derivative="1/sqrt(1 - v^2)",
        symbol=r"\arcsin",
        symmetry="odd",
        domain="-1 <= u <= 1",
        axioms=Axioms(
            "asin",
            "The inverse sine lies between its argument and 1.571 times that:",
            ("u*u <= u*asin(u)", "1000*u*asin(u) <= 1571*u*u", "u != 0 or asin(u) == 0"),
        ),
    ),
    ScalarFunction(
        "acos",
        "The inverse cosine, from 0 to π",
        angles.acos,
        sympy="acos",
        derivative="-1/sqrt(1 - v^2)",
        symbol=r"\arccos",
        domain="-1 <= u <= 1",
        axioms=Axioms(
            "acos",
            "The inverse cosine is an angle of a triangle, and no shorter than its chord:",
            ("0 <= acos(u) < 3142/1000", "acos(u)*acos(u) >= 2 - 2*u", "u != 1 or acos(u) == 0"),
        ),
    ),
    ScalarFunction(
        "atan",
        "The inverse tangent",
        angles.atan,
        sympy="atan",
        derivative="1/(1 + v^2)",
        symbol=r"\arctan",
        symmetry="odd",
        axioms=Axioms(
            "atan",
            "The inverse tangent is bounded by 1.571 and by its argument, whose sign it has:",
            ("-1571/1000 < atan(u) < 1571/1000", "atan(u)*atan(u) <= u*u", "u == 0 or u*atan(u) > 0"),
        ),
    ),
    ScalarFunction(
        "sinh",
        "The hyperbolic sine",
        elementary.sinh,
        sympy="sinh",
        derivative="cosh(v)",
        symbol=r"\sinh",
        symmetry="odd",
        axioms=Axioms(
            "sinh", "The hyperbolic sine outgrows its argument:", ("u*sinh(u) >= u*u", "u != 0 or sinh(u) == 0")
        ),
    ),
    ScalarFunction(
        "cosh",
        "The hyperbolic cosine",
        elementary.cosh,
        sympy="cosh",
        derivative="sinh(v)",
        symbol=r"\cosh",
        symmetry="even",
        axioms=Axioms(
            "cosh", "The hyperbolic cosine lies above a parabola:", ("2*cosh(u) >= 2 + u*u", "u != 0 or cosh(u) == 1")
        ),
    ),
    ScalarFunction(
        "erf",
        "The error function",
        elementary.erf,
        sympy="erf",
        derivative="2*exp(-v^2)/sqrt(pi)",
        symbol=r"\operatorname{erf}",
        symmetry="odd",
        axioms=Axioms(
            "erf",
            "The error function is bounded by 1 and by a multiple of its argument, whose sign it has:",
            ("erf(u)*erf(u) < 1", "100*erf(u)*erf(u) <= 128*u*u", "u == 0 or u*erf(u) > 0"),
        ),
    ),
    ScalarFunction(
        "matern_profile",
        "`2^(1 - nu)/Γ(nu) * abs(v)^nu` times the modified Bessel function `K_nu(abs(v))`, for `nu > 0`. It is 1 at 0",
        bessel.matern_profile,
        ("nu", "v"),
        # The second formula is true of every order, but has no value at 0.
        derivative="-v*matern_profile(nu - 1, v)/(2*(nu - 1)) if nu > 1"
        " else 2*nu*(matern_profile(nu, v) - matern_profile(nu + 1, v))/v",
        symbol=r"\mathcal{M}",
        gloss="$matern_profile(u, v)$ is $abs(v)^u$ times the modified Bessel function of the second kind and "
        "order $u$ at $abs(v)$, scaled to be 1 at 0",
        domain="u > 0",
        axioms=Axioms(
            "matern_profile",
            "The Matérn profile is a mean of Gaussians:",
            (
                "0 < matern_profile(u, v) <= 1",
                "v == 0 or matern_profile(u, v) < 1",
                "v != 0 or matern_profile(u, v) == 1",
            ),
        ),
    ),
    # These have no name for SymPy, whose gcd and lcm are those of polynomials: its gcd(x, y) is 1.
    ScalarFunction(
        "gcd",
        "The greatest common divisor of two whole numbers",
        whole.gcd,
        ("u", "v"),
        symmetry="unordered",
        symbol=r"\gcd",
        of_whole_numbers=True,
    ),
    ScalarFunction(
        "lcm",
        "Their least common multiple",
        whole.lcm,
        ("u", "v"),
        symmetry="unordered",
        symbol=r"\operatorname{lcm}",
        of_whole_numbers=True,
    ),
    ScalarFunction(
        "pi",
        "The number π",
        elementary.pi,
        (),
        "pi",
        symbol=r"\pi",
        axioms=Axioms("pi", "To two places,", ("314/100 < pi < 315/100",)),
    ),
]
SCALAR_FUNCTIONS = {function.name: function for function in _FUNCTIONS}
