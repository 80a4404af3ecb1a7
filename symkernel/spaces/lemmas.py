"""Hypotheses that are true by construction, so that no Gram matrix is built in order to verify them."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress

from symkernel.errors import UndecidedError
from symkernel.evaluation.function import Function
from symkernel.evaluation.indexing import position
from symkernel.evaluation.operators import Value
from symkernel.language.terms import Term
from symkernel.spaces.kernel import Kernel
from symkernel.spaces.setting import Setting


def is_plainly_semidefinite(matrix: Term, setting: Setting) -> bool:
    """Whether it is G or Sigma, of a kernel that is one by construction. Raises if a point is outside the domain.

    Without an expansion, Sigma is the inverse of a regular principal part of G, and so is definite.
    """
    if not matrix.is_word("G", "Sigma") or setting.kernel.reason is None:
        return False
    return (matrix.is_word("G") or setting.kernel.expansion() is None) and setting.design.is_semidefinite


def is_plainly_fitted_member(function: Term, setting: Setting, value: Callable[[Term], Value]) -> bool:
    """Whether it is a member's fit, and K is the members' sum. The fit combines its sections, whatever the weights."""
    if not function.is_word("fhat[]") or not _is_infinite_sum(setting.kernel, setting):
        return False
    position(value(function.parts[0]), len(setting.kernels))
    # The fit is defined wherever these are.
    setting.kernel.require_inside(setting.points)
    setting.ensemble.target.at(setting.points)
    return True


def is_in_a_summand(function: Function, kernel: Kernel, setting: Setting) -> bool:
    """Whether the kernel is the members' sum, and each part of the function is in the space of one of them."""

    def is_placed(part: Function) -> bool:
        for own in (kernel, *setting.kernels):
            with suppress(UndecidedError):
                if setting.space(own).contains(part):
                    return True
        return False

    parts = (Function(function.dimension, [part]) for part in function.parts)
    return _is_infinite_sum(kernel, setting) and all(map(is_placed, parts))


def _is_infinite_sum(kernel: Kernel, setting: Setting) -> bool:
    """The space of a sum of kernels holds the space of each (Aronszajn). In a finite one, coefficients decide."""
    members = setting.kernels
    if not members or any(own.reason is None for own in members) or kernel is not setting.sum_of(members):
        return False
    return not setting.space(kernel).is_finite
