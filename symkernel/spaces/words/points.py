"""The words for a kernel with points."""

from __future__ import annotations

from functools import partial

from flint import fmpq

from symkernel.errors import InputError, UndecidedError
from symkernel.evaluation.function import Function
from symkernel.evaluation.indexing import Entries
from symkernel.evaluation.operators import Value, as_list, collapsed
from symkernel.exact.matrices.lazy import LazyMatrix
from symkernel.exact.numbers.column import Column
from symkernel.language.definitions import define
from symkernel.language.operators import Marks, Parts
from symkernel.language.overloads import read_projection
from symkernel.language.reader import FORM_READERS
from symkernel.language.sizes import Sizes
from symkernel.language.sorts import FUNCTION, Sort
from symkernel.spaces.evaluator import ClaimEvaluator, as_kernel
from symkernel.spaces.fitting import project
from symkernel.spaces.projection import projected
from symkernel.spaces.words.kernels import IS_KERNEL

IS_SEMIDEFINITE = "psd(G)"
_define = partial(define, needs="points")


def numbers_up_to(count: int) -> list[Value]:
    return list(map(fmpq, range(1, count + 1)))


def _points(evaluator: ClaimEvaluator) -> Entries:
    points = evaluator.setting.points
    if points.width == 1:
        return Entries(points.height, points.at, lambda: Column(points.entries))
    return Entries(points.height, lambda place: LazyMatrix.of(points.select([place]).transposed()))


def _sections_at(evaluator: ClaimEvaluator, point: Value) -> Value:
    design, row = evaluator.setting.design, evaluator.point(point)
    features = design.low_rank
    if features is None or not design.kernel.contains(row.entries):
        return collapsed(design.kernel.between(design.points, row))
    return collapsed(LazyMatrix.of(features.phi, features.sigma @ features.basis.at(row).transposed()))


def _features_at(evaluator: ClaimEvaluator, point: Value) -> Value:
    """A proof takes features of a finite rank to give the kernel everywhere, which sections at the data need not."""
    setting = evaluator.setting
    if setting.kernel.expansion() is None and not setting.kernel.has_infinite_rank:
        raise UndecidedError("the kernel's rank may be finite, and its features are not known")
    return collapsed(setting.design.named_features.basis.at(evaluator.point(point)).transposed())


def _of_projection(sizes: Sizes, parts: Parts, marks: Marks) -> Sort:
    sizes.require(FUNCTION, parts[0].sort, "project")
    item = sizes.item(parts[1].sort, "project")
    if not (item.of_x or item.kind in ("function", "mixed")):
        raise InputError(
            "project takes a list of functions, and numbers could be points. For the sections at points, write "
            "[K(x, u) for u in [1, 2]]; for the constants, write [x1^0]."
        )
    sizes.require(FUNCTION, item, "project")
    return FUNCTION


def _projection(evaluator: ClaimEvaluator, function: Value, functions: Value) -> Function:
    span = list(map(evaluator.function, as_list(functions)))
    return projected(evaluator.space(), evaluator.function(function), span)


_define(
    "T",
    "The number of points",
    "number",
    compute=lambda e: fmpq(e.setting.count),
    symbol="T",
    spare="m for the number of points",
)
_define(
    "steps",
    "The list 1, …, T",
    "list(number, T)",
    compute=lambda e: numbers_up_to(e.setting.count),
    layout="run",
)
_define("x[t]", "A point", "list(point, T)", compute=_points, symbol="x", spare=r"\xi for the inputs")
_define(
    "X",
    "The list of the points",
    "list(point, T)",
    definition="x[:]",
    symbol="X",
    spare=r"\Xi",
    gloss="the list of the points",
)
_define(
    "gram(kernel)",
    "The Gram matrix of any kernel, computed entry by entry",
    "kernel -> matrix(T, T)",
    definition="[[kernel(x[s], x[t]) for t in steps] for s in steps]",
    compute=lambda e, kernel: collapsed(as_kernel(kernel).gram(e.setting.points)),
    symbol="G",
    gloss="$gram(K)$ is the Gram matrix of $K$",
    layout="subscript",
)
_define(
    "G",
    "The Gram matrix of `K`",
    "matrix(T, T)",
    definition="gram(K)",
    compute=lambda e: collapsed(e.setting.design.lazy_gram),
    symbol="G",
    spare=r"\Gamma",
    gloss="the Gram matrix",
)
_define(
    "k(u)",
    "The column of the kernel's values at the points and `u`",
    "point -> matrix(T, 1)",
    definition="[K(x[t], u) for t in steps]",
    compute=_sections_at,
    symbol="k",
    spare=r"\mathbf{k} for the column of the kernel's values at the points",
    gloss="the column of the $K(x[t], u)$",
)
_PROJECT = _define(
    "project(g, [functions])",
    "The projection onto the span of the sections at the points, or of a list of functions in the space",
    "function -> function",
    definition="sum(c[t] * K(x, x[t]) for c in [pinv(G) @ [g(x[s]) for s in steps]] for t in steps)",
    compute=lambda e, g: project(e.setting.design, e.function(g)),
    least_needs="kernel",
    hypotheses=(IS_SEMIDEFINITE,),
    symbol=r"\Pi",
    spare="P for the projection",
    gloss="the projection of $g$ onto the sections at the points",
)
define(
    "projection(g, functions)",
    "Another name for `project(g, functions)`",
    _of_projection,
    compute=_projection,
    needs="kernel",
    hypotheses=(IS_KERNEL,),
    gloss="the projection of $g$ onto the span of the functions",
)
FORM_READERS[_PROJECT] = read_projection
_define(
    "Phi",
    "For finite rank, the features at the points: `G == Phi @ Sigma @ Phi.T`",
    "matrix(T, features)",
    compute=lambda e: collapsed(e.setting.design.named_features.phi),
    symbol=r"\Phi",
    spare=r"\Psi for the matrix of features",
    gloss="the matrix of features at the points",
)
_define(
    "Sigma",
    "The matrix of the kernel in those features",
    "matrix(features, features)",
    compute=lambda e: collapsed(e.setting.design.named_features.sigma),
    symbol=r"\Sigma",
    spare=r"\Lambda",
    gloss="the matrix of the kernel in its features",
)
_define(
    "phi(u)",
    "The column of features at `u`",
    "point -> matrix(features, 1)",
    compute=_features_at,
    symbol=r"\phi",
    spare=r"\psi for the column of features",
    gloss="the column of features at $u$",
)
