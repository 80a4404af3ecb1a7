"""Exact verification for kernel methods."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from symkernel.errors import InputError, LimitError, SymkernelError, UndecidedError, UndefinedError

if TYPE_CHECKING:
    from symkernel.api.public import *  # noqa: F403

__version__ = "0.1.0"
__all__ = [  # noqa: F405
    "RKHS",
    "Claim",
    "Derivation",
    "Ensemble",
    "InputError",
    "Kernel",
    "LimitError",
    "Problem",
    "Proofreading",
    "Ridge",
    "SymkernelError",
    "UndecidedError",
    "UndefinedError",
    "Verdict",
    "binary",
    "check",
    "derive",
    "illustrations",
    "load",
    "proofread",
    "prove",
    "search",
    "theorems",
    "verify",
]


def __getattr__(name: str) -> Any:
    """The public names load on first use, so that the command line never waits for SymPy."""
    if name in ("exercises", "kernels", "oracle", "plots"):
        return import_module(f"symkernel.{name}")
    if name not in __all__:
        raise AttributeError(f"module 'symkernel' has no attribute {name!r}")
    return getattr(import_module("symkernel.api.public"), name)


def __dir__() -> list[str]:
    return __all__
