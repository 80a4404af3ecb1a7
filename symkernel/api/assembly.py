"""A new problem on the kernels of others, with all that those bring: symbols, assumptions, values and domains."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, TypeVar

from symkernel.api.incoming import Reader
from symkernel.api.problem import Problem
from symkernel.api.symbols import SymbolTable
from symkernel.errors import InputError
from symkernel.language.context import DOMAIN, INPUT_DIM, KERNEL
from symkernel.language.formulas import Formula
from symkernel.problems import entries
from symkernel.problems import problem as core

Built = TypeVar("Built", bound=Problem)


def assembled(kind: type[Built], kernels: Sequence[Problem], reader: Reader | None = None, /, **keys: Any) -> Built:
    """A problem of this class with these keys, and with what the kernels bring."""
    problem = object.__new__(kind)
    read_on(problem, kernels, reader, **keys)
    return problem


def read_on(problem: Problem, kernels: Sequence[Problem], reader: Reader | None = None, /, **keys: Any) -> None:
    """Fill a new problem from these keys, and from what the kernels bring."""
    parts, reader = [kernel._problem for kernel in kernels], reader or Reader()
    reader.symbols = SymbolTable(reader.symbols, *(kernel._symbols for kernel in kernels))
    with entries.about("assume"):
        assume = () if keys.get("assume") is None else entries.statements(reader.plain(keys["assume"]))
    with entries.about("values"):
        values = {} if keys.get("values") is None else entries.named(reader.data(keys["values"]), entries.formula)
    dimensions = {keys.get("input_dim"), *(part[INPUT_DIM] for part in parts)} - {None}
    if len(dimensions) > 1:
        raise InputError("the kernels have different values of input_dim.")
    shared = {
        "assume": list(dict.fromkeys([*(text for part in parts for text in part.assume), *assume])),
        "values": _agreed_values(parts) | values,
        "domain": list(dict.fromkeys(part[DOMAIN] for part in parts if DOMAIN in part)) or None,
        "input_dim": dimensions.pop() if dimensions else None,
    }
    problem._read(keys | shared, reader)


def source_key(kernel: Problem) -> dict[str, Any]:
    """The kernel's formula or Gram matrix, under its key in a problem file."""
    return {"gram" if kernel._problem.is_table else "kernel": kernel._problem[KERNEL]}


def _agreed_values(parts: Sequence[core.Problem]) -> dict[str, Formula]:
    """The values of all the kernels. A symbol that one of them fixes must have that value in each that uses it."""
    values: dict[str, Formula] = {}
    for name, value in (pair for part in parts for pair in part.values.items()):
        is_open_elsewhere = any(name in part.data_symbols and name not in part.values for part in parts)
        if values.setdefault(name, value) != value or is_open_elsewhere:
            raise InputError(f"the kernels disagree on the value of {name}. Give the two symbols different names.")
    return values
