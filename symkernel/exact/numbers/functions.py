"""The primitive scalar functions. An entry here, with its arithmetic, is all that a new one needs.

The texts of an entry call the arguments u, v and z. They are in the part of the claim language that Python shares:
whole numbers, `+ - * /`, comparisons, `and`, `or`, `if`, the function itself, and functions that have `pieces`.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Literal, NamedTuple

from symkernel.exact.numbers import elementary
from symkernel.exact.numbers.quotient import Scalar

LETTERS = ("u", "v", "z")


class Axioms(NamedTuple):
    """All that a solver knows of a function, wherever that is defined. A proof cites it as the lemma `label`."""

    label: str
    words: str
    statements: tuple[str, ...]
    fix_the_value: bool = False


class ScalarFunction(NamedTuple):
    """The parameters `("…",)` stand for any number of them. `symbol` and `layout` are as in a word."""

    name: str
    meaning: str
    compute: Callable[..., Scalar]
    parameters: tuple[str, ...] = ("v",)
    sympy: str | None = None
    symmetry: Literal["even", "odd", "unordered"] | None = None
    symbol: str | None = None
    layout: str | None = None
    domain: str | None = None  # It has a value only where this is true.
    pieces: str | None = None  # This is its value. Any number of arguments are taken two at a time.
    axioms: Axioms | None = None

    @property
    def is_total(self) -> bool:
        """Whether it has a value at all real numbers."""
        return self.domain is None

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
        symbol=r"\tanh",
        symmetry="odd",
        axioms=Axioms(
            "tanh",
            "The hyperbolic tangent is bounded by 1 and by its argument, whose sign it has:",
            ("tanh(u)*tanh(u) < 1", "tanh(u)*tanh(u) <= u*u", "u == 0 or u*tanh(u) > 0"),
        ),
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
