"""The words for an ensemble of kernel regressors."""

from __future__ import annotations

from functools import partial

from flint import fmpq

from symkernel.errors import InputError
from symkernel.evaluation.indexing import Entries, position
from symkernel.evaluation.operators import Value, as_list
from symkernel.language.definitions import define
from symkernel.language.operators import SUM
from symkernel.spaces.algebra import Algebra
from symkernel.spaces.evaluator import ClaimEvaluator, as_kernel
from symkernel.spaces.kernel import Kernel
from symkernel.spaces.words.kernels import IS_KERNEL
from symkernel.spaces.words.points import numbers_up_to

ARE_KERNELS = "all(psd(kernel[p]) for p in members)"
_define = partial(define, needs="kernels")
_define_of_spaces = partial(_define, hypotheses=(ARE_KERNELS,))
_define_fitted = partial(_define_of_spaces, needs="target")
_define_error = partial(_define_fitted, hypotheses=(ARE_KERNELS, IS_KERNEL))


def _kernels(value: Value) -> list[Kernel]:
    if not as_list(value):
        raise InputError("a list of kernels is needed, such as kernel[:] or [kernel[1], kernel[2]].")
    return list(map(as_kernel, value))


def _share(evaluator: ClaimEvaluator, function: Value, member: Value) -> Value:
    setting = evaluator.setting
    own = evaluator.space(setting.kernels[position(member, len(setting.kernels))])
    return setting.space(setting.sum_of(setting.kernels)).share(evaluator.function(function), own)


def _common(evaluator: ClaimEvaluator, kernels: Value) -> Value:
    first, *rest = map(evaluator.space, _kernels(kernels))
    return first.common_basis(rest)


_define(
    "n",
    "The number of kernels",
    "number",
    compute=lambda e: fmpq(len(e.setting.kernels)),
    symbol="n",
    spare="m for the number of members",
)
_define(
    "members",
    "The list 1, …, n",
    "list(number, n)",
    compute=lambda e: numbers_up_to(len(e.setting.kernels)),
    layout="run",
)
_define(
    "kernel[p]",
    "A member's kernel",
    "list(kernel, n)",
    compute=lambda e: Entries.of(e.setting.kernels),
    symbol="K",
    spare=r"\kappa for the members' kernels",
)
_define(
    "w[p]",
    "Its weight",
    "list(number, n)",
    compute=lambda e: Entries.of(e.setting.weights),
    needs="target",
    symbol="w",
    spare=r"\omega for the weights",
    gloss="the weight of member $p$",
)
_define(
    "f",
    "The target",
    "function",
    needs="target",
    compute=lambda e: e.setting.target,
    symbol="f",
    spare="h for the target",
)
_define_fitted(
    "fhat[p]",
    "A member's projection of the target",
    "list(function, n)",
    definition="sum(c[t] * kernel[p](x, x[t]) "
    "for c in [pinv(gram(kernel[p])) @ [f(x[s]) for s in steps]] for t in steps)",
    compute=lambda e: Entries(len(e.setting.kernels), e.setting.ensemble.member),
    symbol=r"\hat{f}",
    spare=r"\hat{h} for the members",
    gloss="the projection of $f$ with $kernel[p]$",
)
_define_fitted(
    "fe",
    "The ensemble: the weighted mean of the members",
    "function",
    definition="sum(w[p] * fhat[p] for p in members)",
    compute=lambda e: e.setting.ensemble.mean,
    symbol=r"\hat{f}_e",
    spare=r"\bar{f}",
    gloss="the ensemble",
)
_define_error(
    "Je",
    "The squared error of the ensemble",
    "number",
    definition="norm2(f - fe)",
    compute=lambda e: e.setting.ensemble.error_of_mean,
    symbol="J_e",
    spare=r"\mathcal{J}_e",
    gloss="the squared error of the ensemble",
)
_define_error(
    "Jm",
    "The mean squared error of the members",
    "number",
    definition="sum(w[p] * norm2(f - fhat[p]) for p in members)",
    compute=lambda e: e.setting.ensemble.mean_error,
    symbol="J_m",
    spare=r"\mathcal{J}_m",
    gloss="the mean squared error of the members",
)
_define(
    "added(kernels)",
    "The sum of a list of kernels, such as `kernel[:]`",
    "list(kernel) -> kernel",
    compute=lambda e, kernels: Algebra(e, e.setting).folded(SUM, _kernels(kernels)),
    gloss="$added(kernel[:])$ is the sum of the kernels",
)
_define_of_spaces(
    "common(kernels)",
    "A basis of the functions that are in all their spaces",
    "list(kernel) -> list(function)",
    compute=_common,
    gloss="$common(kernel[:])$ is a basis of the intersection of the spaces",
)
_define_of_spaces(
    "share(g, p)",
    "Member p's part in the least-norm split of `g`",
    "function, number -> function",
    compute=_share,
    gloss="the part in space $p$ of the least-norm split of $g$",
)
