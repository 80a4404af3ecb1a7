"""The functions that every formula may call, whatever problem it belongs to."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from flint import fmpq

from symkernel import limits
from symkernel.errors import InputError
from symkernel.evaluation import operators
from symkernel.evaluation.indexing import whole_number
from symkernel.evaluation.operators import Value, as_matrix, collapsed
from symkernel.exact.matrices import elimination
from symkernel.exact.numbers import elementary


class Builtin(NamedTuple):
    parameters: str  # as the docs and error messages show them
    function: Callable[..., Value]

    @property
    def count(self) -> int:  # type: ignore[override]
        return self.parameters.count(",") + 1


def _of_numbers(name: str, parameters: str = "v") -> Builtin:
    return Builtin(parameters, partial(operators.elementwise, elementary.FUNCTIONS[name], name))


def _distance(left: Value, right: Value) -> Value:
    if len(operators.as_vector(left)) == len(operators.as_vector(right)) == 1:
        return BUILTINS["abs"].function(operators.subtract(*operators.as_vector(left), *operators.as_vector(right)))
    return BUILTINS["sqrt"].function(operators.squared_distance(left, right))


def _range(start: Value, stop: Value) -> list[Value]:
    first, end = whole_number(start, "the start of a range"), whole_number(stop, "the end of a range")
    limits.require(end - first, limits.SEQUENCE_LENGTH, "the length of a range")
    return list(map(fmpq, range(first, end)))


def as_list(value: Value, role: str) -> list[Value]:
    if type(value) is not list:
        raise InputError(f"{role} needs a sequence such as steps or [1, 2, 3], not {operators.noun(value)}.")
    return value


BUILTINS = {
    **{name: _of_numbers(name) for name in ("abs", "sqrt", "exp", "log", "sin", "cos", "tanh")},
    "clip": _of_numbers("clip", "v, low, high"),
    "dot": Builtin("u, v", operators.dot),
    "dist2": Builtin("u, v", operators.squared_distance),
    "dist1": Builtin("u, v", operators.manhattan_distance),
    "dist": Builtin("u, v", _distance),
    "det": Builtin("M", lambda m: as_matrix(m).determinant()),
    "trace": Builtin("M", lambda m: as_matrix(m).trace()),
    "rank": Builtin("M", lambda m: fmpq(elimination.rank(as_matrix(m).compressed()))),
    "inv": Builtin("M", lambda m: collapsed(as_matrix(m).inverse())),
    "pinv": Builtin("M", lambda m: collapsed(as_matrix(m).pseudo_inverse())),
    "dense": Builtin("M", lambda m: collapsed(as_matrix(m).dense)),
    "range": Builtin("start, stop", _range),
    "reversed": Builtin("sequence", lambda items: as_list(items, "reversed")[::-1]),
    "len": Builtin("sequence", lambda items: fmpq(len(as_list(items, "len")))),
}
# These take a sequence, and the evaluator walks it for them.
FOLDS = ("sum", "prod", "min", "max", "all", "any")
CALLS = frozenset([*BUILTINS, *FOLDS, "root"])
CONSTANTS = frozenset(["pi"])
