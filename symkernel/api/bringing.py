"""What a kernel brings to a problem that uses it: its assumptions, its values, its domain and its number of inputs."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from symkernel.errors import InputError
from symkernel.language.context import DOMAIN, INPUT_DIM, KERNEL
from symkernel.language.formulas import Formula
from symkernel.problems import entries
from symkernel.problems.problem import Problem


def with_what_kernels_bring(keys: Mapping[str, Any], kernels: Sequence[Problem]) -> dict[str, Any]:
    """The plain keys of a problem, with those of the kernels joined to them. The domains are intersected."""
    if not kernels:
        return dict(keys)
    with entries.about("assume"):
        assume = entries.statements(keys.get("assume", ()))
    with entries.about("domain"):
        domain = entries.statements(keys.get("domain", ()))
    with entries.about("values"):
        values = entries.named(keys.get("values", {}), entries.formula)
    dimensions = {keys.get("input_dim"), *(kernel[INPUT_DIM] for kernel in kernels)} - {None}
    if len(set(map(str, dimensions))) > 1:
        raise InputError("the kernels have different values of input_dim.")
    shared = {
        "assume": list(dict.fromkeys([*(text for kernel in kernels for text in kernel.assume), *assume])),
        "values": _agreed_values(kernels) | values,
        "domain": list(dict.fromkeys([*domain, *(Formula.of(k[DOMAIN]) for k in kernels if DOMAIN in k)])),
        "input_dim": dimensions.pop() if dimensions else None,
    }
    own = {key: value for key, value in keys.items() if key not in shared}
    return own | {key: value for key, value in shared.items() if value}


def closed(kernel: Problem) -> Problem | None:
    """The kernel with its values put in, so that their names clash with no others; or None if a symbol is open."""
    if kernel.data_symbols - kernel.values.keys():
        return None
    context = kernel.context.with_values_applied()
    return Problem({part: context[part] for part in (KERNEL, DOMAIN, INPUT_DIM) if part in kernel})


def _agreed_values(kernels: Sequence[Problem]) -> dict[str, Formula]:
    """The values of all the kernels. A symbol that one of them fixes must have that value in each that uses it."""
    values: dict[str, Formula] = {}
    for name, value in (pair for kernel in kernels for pair in kernel.values.items()):
        is_open_elsewhere = any(name in kernel.data_symbols and name not in kernel.values for kernel in kernels)
        if values.setdefault(name, value) != value or is_open_elsewhere:
            raise InputError(f"the kernels disagree on the value of {name}. Give the two symbols different names.")
    return values
