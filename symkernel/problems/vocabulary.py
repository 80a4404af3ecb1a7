"""The names that a problem gives to its claims."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from flint import fmpq

from symkernel.errors import InputError
from symkernel.evaluation.indexing import position
from symkernel.evaluation.operators import Value, as_matrix, collapsed, noun
from symkernel.exact.matrices.lazy import IDENTITY, LazyMatrix
from symkernel.problems.problem import Kind
from symkernel.spaces.fitting import project
from symkernel.spaces.indefinite import is_kernel
from symkernel.spaces.kernel import Kernel

if TYPE_CHECKING:
    from symkernel.problems.evaluation import ClaimEvaluator

Form = Literal["name", "item", "call"]
_KINDS_WITH: dict[Kind, tuple[Kind, ...]] = {
    "kernel": ("kernel", "points", "ridge", "ensemble"),
    "points": ("points", "ridge", "ensemble"),
    "ridge": ("ridge",),
    "ensemble": ("ensemble",),
}


class Word(NamedTuple):
    """`meaning` takes the evaluator, then a call's arguments. That of an item gives a length and a getter from 0.

    `rests_on` is the hypothesis that a claim gets by using the word: psd of "G", of "K", or of the "members".
    """

    form: Form
    label: str
    needs: Kind
    meaning: Callable[..., Any]
    parameters: str = ""
    rests_on: tuple[str, ...] = ()

    def is_in(self, kind: Kind) -> bool:
        return kind in _KINDS_WITH[self.needs]

    @property
    def usage(self) -> str:
        return {"name": "{}", "item": "{}[{}]", "call": "{}({})"}[self.form].format(self.label, self.parameters)


def _numbers(count: int) -> list[Value]:
    return list(map(fmpq, range(1, count + 1)))


def as_kernel(value: Value) -> Kernel:
    if not isinstance(value, Kernel):
        raise InputError(f"a kernel is needed, such as K or kernel[p], not {noun(value)}.")
    return value


def _space(e: ClaimEvaluator, kernel: Value = None) -> Any:
    return e.setting.space(None if kernel is None else as_kernel(kernel))


def _psd(e: ClaimEvaluator, value: Value) -> bool:
    setting = e.setting
    if not isinstance(value, Kernel):
        matrix = as_matrix(value)
        return e.noted("psd", matrix, matrix.is_semidefinite())
    fails_here = value is setting.kernel and setting.kind != "kernel" and value.reason is None
    if fails_here and not setting.design.is_semidefinite:
        return e.noted("psd", setting.design, False)
    return e.noted("psd", value, is_kernel(value))


def _norm2(e: ClaimEvaluator, function: Value, kernel: Value = None) -> Value:
    return _space(e, kernel).norm2(e.function(function))


def _inner(e: ClaimEvaluator, left: Value, right: Value, kernel: Value = None) -> Value:
    return _space(e, kernel).inner(e.function(left), e.function(right))


def _input_dim(e: ClaimEvaluator) -> Value:
    return fmpq(_space(e).kernel.dimension)


def _sections_at(e: ClaimEvaluator, point: Value) -> Value:
    design, row = e.setting.design, e.point(point)
    features = design.low_rank
    if features is None or not design.kernel.contains(row.entries):
        return collapsed(design.kernel.between(design.points, row))
    return collapsed(LazyMatrix.of(features.phi, features.sigma @ features.basis.at(row).transposed()))


def _features_at(e: ClaimEvaluator, point: Value) -> Value:
    return collapsed(e.setting.design.named_features.basis.at(e.point(point)).transposed())


def _share(e: ClaimEvaluator, function: Value, member: Value) -> Value:
    kernel = e.setting.kernels[position(member, len(e.setting.kernels))]
    return _space(e, e.setting.sum_of(e.setting.kernels)).share(e.function(function), _space(e, kernel))


def _kernels(value: Value) -> list[Kernel]:
    if type(value) is not list or not value:
        raise InputError("a list of kernels is needed, such as kernel[:] or [kernel[1], kernel[2]].")
    return list(map(as_kernel, value))


def _common(e: ClaimEvaluator, kernels: Value) -> Value:
    first, *rest = (_space(e, kernel) for kernel in _kernels(kernels))
    return first.common_basis(rest)


def _expansion(e: ClaimEvaluator, function: Value, points: Value) -> Value:
    if type(points) is not list:
        raise InputError("expansion takes a function and a list of points.")
    return _space(e).in_sections(e.function(function), e.points(points)).entries


def _point(e: ClaimEvaluator) -> Any:
    points = e.setting.points
    return points.height, points.at if points.width == 1 else lambda t: LazyMatrix.of(points.select([t]).transposed())


def _entries(values: Any) -> Any:
    return (len(values), values.__getitem__) if isinstance(values, list) else (values.height, values.at)


def _series(series: Any) -> Any:
    return series.length, series.at


_G, _K, _BOTH = ("G",), ("K",), ("members", "K")
WORDS = [
    Word("name", "I", "kernel", lambda e: IDENTITY),
    Word("name", "K", "kernel", lambda e: e.setting.kernel),
    Word("name", "dim", "kernel", lambda e: fmpq(_space(e).dimension), rests_on=_K),
    Word("name", "input_dim", "kernel", _input_dim),
    Word("call", "psd", "kernel", _psd, "M"),
    Word(
        "call",
        "member",
        "kernel",
        lambda e, g, k=None: e.noted("member", g, _space(e, k).contains(e.function(g))),
        "g, [kernel]",
        _K,
    ),
    Word("call", "norm2", "kernel", _norm2, "g, [kernel]", _K),
    Word("call", "inner", "kernel", _inner, "g, h, [kernel]", _K),
    Word("call", "basis", "kernel", lambda e, kernel: _space(e, kernel).basis, "kernel", _K),
    Word("call", "expansion", "kernel", _expansion, "g, points", _K),
    Word("call", "phi", "points", _features_at, "u"),
    Word("call", "in_domain", "kernel", lambda e, u: e.setting.kernel.contains(e.point(u).entries), "u"),
    Word("name", "T", "points", lambda e: fmpq(e.setting.points.height)),
    Word("name", "steps", "points", lambda e: _numbers(e.setting.points.height)),
    Word("name", "G", "points", lambda e: collapsed(e.setting.design.lazy_gram)),
    Word("name", "Phi", "points", lambda e: collapsed(e.setting.design.named_features.phi)),
    Word("name", "Sigma", "points", lambda e: collapsed(e.setting.design.named_features.sigma)),
    Word("item", "x", "points", _point, "t"),
    Word("call", "gram", "points", lambda e, kernel: collapsed(as_kernel(kernel).gram(e.setting.points)), "kernel"),
    Word("call", "k", "points", _sections_at, "u"),
    Word("call", "project", "points", lambda e, g: project(e.setting.design, e.function(g)), "g", _G),
    Word("name", "a", "ridge", lambda e: e.setting.ridge),
    Word("name", "Y", "ridge", lambda e: collapsed(e.setting.outcomes)),
    Word("name", "loss", "ridge", lambda e: e.setting.run.loss, rests_on=_G),
    Word("name", "fit", "ridge", lambda e: e.setting.run.fit.function, rests_on=_G),
    Word("name", "objective", "ridge", lambda e: e.setting.run.objective, rests_on=_G),
    Word("item", "y", "ridge", lambda e: _entries(e.setting.outcomes), "t"),
    Word("item", "gamma", "ridge", lambda e: _series(e.setting.run.steps.predictions), "t", _G),
    Word("item", "d", "ridge", lambda e: _series(e.setting.run.steps.variances), "t", _G),
    Word("item", "alpha", "ridge", lambda e: _entries(e.setting.run.coefficients), "t", _G),
    Word("call", "variance", "ridge", lambda e, u: e.at_points(e.setting.run.solver.variance, u), "u", _G),
    Word("name", "n", "ensemble", lambda e: fmpq(len(e.setting.kernels))),
    Word("name", "members", "ensemble", lambda e: _numbers(len(e.setting.kernels))),
    Word("name", "f", "ensemble", lambda e: e.setting.target),
    Word("name", "fe", "ensemble", lambda e: e.setting.ensemble.mean, rests_on=("members",)),
    Word("name", "Je", "ensemble", lambda e: e.setting.ensemble.error_of_mean, rests_on=_BOTH),
    Word("name", "Jm", "ensemble", lambda e: e.setting.ensemble.mean_error, rests_on=_BOTH),
    Word("item", "fhat", "ensemble", lambda e: _entries(e.setting.ensemble.members), "p", ("members",)),
    Word("item", "w", "ensemble", lambda e: _entries(e.setting.weights), "p"),
    Word("item", "kernel", "ensemble", lambda e: _entries(e.setting.kernels), "p"),
    Word("call", "share", "ensemble", _share, "g, p", ("members",)),
    Word("call", "added", "ensemble", lambda e, kernels: e.setting.sum_of(_kernels(kernels)), "kernels"),
    Word("call", "common", "ensemble", _common, "kernels", ("members",)),
]
BY_FORM: dict[str, dict[str, Word]] = {
    form: {word.label: word for word in WORDS if word.form == form} for form in ("name", "item", "call")
}
# These names are functions, kernels or matrices, so a bracket may follow them.
_APPLIED, _INDEXED = ("K", "fit", "f", "fe"), ("G", "Phi", "Sigma", "Y", "steps", "members")


def word_for(form: str, label: str) -> Word | None:
    """The word that a name, an item or a call of a tree stands for."""
    is_value = (form == "call" and label in _APPLIED) or (form == "item" and label in _INDEXED)
    return BY_FORM["name" if is_value else form].get(label)
