"""A new problem on the kernels of others, with all that those bring: symbols, assumptions, values and domains."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, TypeVar

from symkernel.api.incoming import Reader
from symkernel.api.problem import Problem
from symkernel.api.symbols import SymbolTable
from symkernel.language.context import KERNEL

Built = TypeVar("Built", bound=Problem)


def assembled(kind: type[Built], kernels: Sequence[Problem], reader: Reader | None = None, /, **keys: Any) -> Built:
    """A problem of this class with these keys, and with what the kernels bring."""
    problem = object.__new__(kind)
    read_on(problem, kernels, reader, **keys)
    return problem


def read_on(problem: Problem, kernels: Sequence[Problem], reader: Reader | None = None, /, **keys: Any) -> None:
    """Fill a new problem from these keys, and from what the kernels bring."""
    reader = reader or Reader()
    reader.symbols = SymbolTable(reader.symbols, *(kernel._symbols for kernel in kernels))
    reader.kernels += [kernel._problem for kernel in kernels]
    problem._read(keys, reader)


def source_key(kernel: Problem) -> dict[str, Any]:
    """The kernel's formula or Gram matrix, under its key in a problem file."""
    return {"gram" if kernel._problem.is_table else "kernel": kernel._problem[KERNEL]}
