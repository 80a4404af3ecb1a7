"""The primitive scalar functions. An entry here, with its arithmetic, is all that a new one needs."""

from __future__ import annotations

from collections.abc import Callable
from typing import Literal, NamedTuple

from symkernel.exact.numbers import elementary
from symkernel.exact.numbers.quotient import Scalar


class ScalarFunction(NamedTuple):
    """The parameters `("…",)` stand for any number of them. `symbol` and `layout` are as in a word."""

    name: str
    meaning: str
    compute: Callable[..., Scalar]
    parameters: tuple[str, ...] = ("v",)
    sympy: str | None = None
    symmetry: Literal["even", "odd", "unordered"] | None = None
    is_total: bool = True  # It has a value at all real numbers.
    is_rational: bool = False  # Its value at rationals is rational.
    symbol: str | None = None
    layout: str | None = None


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
        is_rational=True,
    ),
    ScalarFunction(
        "max",
        _EXTREME.format("largest"),
        elementary.maximum,
        ("…",),
        "Max",
        "unordered",
        symbol=r"\max",
        is_rational=True,
    ),
    ScalarFunction(
        "abs", "The absolute value", elementary.absolute, sympy="Abs", layout="bars", symmetry="even", is_rational=True
    ),
    ScalarFunction(
        "clip",
        "The nearest number to `v` in that interval",
        elementary.clip,
        ("v", "low", "high"),
        is_total=False,
        is_rational=True,
    ),
    ScalarFunction("sqrt", "The square root", elementary.sqrt, sympy="sqrt", layout="radical", is_total=False),
    ScalarFunction(
        "exp", "The exponential function", elementary.exp, sympy="exp", symbol=r"\exp", layout="exponential"
    ),
    ScalarFunction("log", "The natural logarithm", elementary.log, sympy="log", symbol=r"\ln", is_total=False),
    ScalarFunction("sin", "The sine", elementary.sin, sympy="sin", symbol=r"\sin", symmetry="odd"),
    ScalarFunction("cos", "The cosine", elementary.cos, sympy="cos", symbol=r"\cos", symmetry="even"),
    ScalarFunction("tanh", "The hyperbolic tangent", elementary.tanh, sympy="tanh", symbol=r"\tanh", symmetry="odd"),
    ScalarFunction("pi", "The number π", elementary.pi, (), "pi", symbol=r"\pi"),
]
SCALAR_FUNCTIONS = {function.name: function for function in _FUNCTIONS}
