"""Plots of problems, with matplotlib. Each returns its Figure, and draws on `ax` if one is given.

Every symbol needs a value, which `values` can give for this plot alone. `over` is the horizontal range, and `samples`
the least number of places in it. With several inputs, functions are drawn `along` one, through the point `at`.
`notation` gives names your own symbols in the labels, as it does for `derive`.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from symkernel.plots.figures import asymptotics, ensemble, fit, functions, loss, save, sides

__all__ = ["asymptotics", "ensemble", "fit", "functions", "loss", "save", "sides"]


def __getattr__(name: str) -> object:
    """The functions are loaded on first use. They import SymPy, which the command does not need."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module("symkernel.plots.figures"), name)


def __dir__() -> list[str]:
    return __all__
