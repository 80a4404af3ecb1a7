"""The words for any kernel and its space."""

from __future__ import annotations

from functools import partial

from flint import fmpq

from symkernel.evaluation.operators import Value, as_list, as_matrix
from symkernel.exact.matrices.lazy import IDENTITY
from symkernel.language.building import word
from symkernel.language.context import POINTS
from symkernel.language.definitions import define
from symkernel.language.operators import Marks, Parts
from symkernel.language.overloads import read_norm, read_squared_norm
from symkernel.language.reader import FORM_READERS
from symkernel.language.sizes import Sizes
from symkernel.language.sorts import TRUTH, Sort
from symkernel.language.words import CLAIM
from symkernel.spaces.algebra import on_the_domain
from symkernel.spaces.evaluator import ClaimEvaluator
from symkernel.spaces.indefinite import is_kernel
from symkernel.spaces.kernel import Kernel
from symkernel.spaces.lemmas import is_in_a_summand
from symkernel.spaces.rkhs import Space

IS_KERNEL = "psd(K)"
_define = partial(define, needs="kernel")
_define_in_space = partial(_define, hypotheses=(IS_KERNEL,))


def _of_psd(sizes: Sizes, parts: Parts, marks: Marks) -> Sort:
    if parts[0].sort.kind != "kernel":
        sizes.shape(parts[0].sort)
    return TRUTH


def _is_semidefinite(evaluator: ClaimEvaluator, value: Value) -> bool:
    setting = evaluator.setting
    if not isinstance(value, Kernel):
        matrix = as_matrix(value)
        return evaluator.noted("psd", matrix, matrix.is_semidefinite())
    may_fail_here = value is setting.kernel and POINTS in setting.context and value.reason is None
    if may_fail_here and not setting.design.is_semidefinite:
        return evaluator.noted("psd", setting.design, False)
    kernel = on_the_domain(value, setting.kernel)
    return evaluator.noted("psd", kernel, is_kernel(kernel))


def _is_member(evaluator: ClaimEvaluator, function: Value, kernel: Value = None) -> bool:
    space, own = evaluator.space(kernel), evaluator.function(function)
    is_inside = is_in_a_summand(own, space.kernel, evaluator.setting) or space.contains(own)
    return evaluator.noted("member", function, is_inside)


def _inner(evaluator: ClaimEvaluator, left: Value, right: Value, kernel: Value = None) -> Value:
    return evaluator.space(kernel).inner(evaluator.function(left), evaluator.function(right))


def _finite_space(evaluator: ClaimEvaluator, wanted: str, kernel: Value = None) -> Space:
    space = evaluator.space(kernel)
    space.kernel.require_possibly_finite(wanted)
    return space


def _expansion(evaluator: ClaimEvaluator, function: Value, points: Value) -> Value:
    return evaluator.space().in_sections(evaluator.function(function), evaluator.points(as_list(points))).entries


_define(
    "K",
    "The kernel, with the value `K(u, v)`. In an ensemble, the metric",
    "kernel",
    compute=lambda e: e.setting.kernel,
    symbol="K",
    spare=r"\kappa for the kernel",
)
_define(
    "psd(M)",
    "The matrix is symmetric and positive semidefinite. `psd(K)`: this is a kernel on its whole domain",
    _of_psd,
    compute=_is_semidefinite,
    needs=CLAIM,
    layout="semidefinite",
)
_define(
    "I",
    "The identity of the size that fits",
    "matrix(any, any)",
    compute=lambda _: IDENTITY,
    needs=CLAIM,
    symbol="I",
    spare=r"\mathrm{Id} for the identity matrix",
)
_define(
    "input_dim",
    "The number of a point's coordinates",
    "number",
    compute=lambda e: fmpq(e.setting.space().kernel.dimension),
    symbol="N",
    spare="D",
    gloss="the number of inputs",
)
_define(
    "in_domain(u)",
    "The point is in the domain",
    "point -> truth",
    compute=lambda e, u: e.setting.kernel.contains(e.point(u).entries),
    symbol="is in the domain",
    layout="predicate",
)
_define_in_space(
    "dim",
    "The dimension of the RKHS",
    "number",
    compute=lambda e: fmpq(_finite_space(e, "dim").dimension),
    symbol=r"\dim",
    layout="before the space",
)
_define_in_space(
    "member(g, [kernel])",
    "The function is in the space of `K`, or of another kernel",
    "function, [kernel] -> truth",
    compute=_is_member,
    layout="membership",
)
_SQUARED_NORM = _define_in_space(
    "norm2(g, [kernel])",
    "Its squared norm there, as in `norm2(g, kernel[1])`. For a column `v`, it is `dot(v, v)`",
    "function, [kernel] -> number",
    compute=lambda e, g, kernel=None: e.space(kernel).norm2(e.function(g)),
    least_needs=CLAIM,
    symmetry="even",
    gloss="the squared norm in the space of $K$",
    layout="squared norm",
)
_NORM = define(
    "norm(g, [kernel])",
    "The root of `norm2`, for a function or a column",
    "function, [kernel] -> number",
    evaluate=lambda e, term: e.value(word("sqrt", word("norm2", *term.parts))),
    layout="norm",
)
FORM_READERS.update({_SQUARED_NORM: read_squared_norm, _NORM: read_norm})
_define_in_space(
    "inner(g, h, [kernel])",
    "The inner product there",
    "function, function, [kernel] -> number",
    compute=_inner,
    layout="inner product",
)
_define_in_space(
    "basis(kernel)",
    "A basis of its space, as in `basis(K)`",
    "kernel -> list(function)",
    compute=lambda e, kernel: _finite_space(e, "basis", kernel).basis,
    gloss="$basis(K)$ is a basis of the space of $K$",
)
_define_in_space(
    "expansion(g, points)",
    "The coefficients of `g` on the sections at a list of points",
    "function, list(point) -> list(number)",
    compute=_expansion,
    gloss="$expansion(g, u)$ is the coefficients of $g$ in the sections at the points $u$",
)
