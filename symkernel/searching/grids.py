"""Instances whose points are a regular grid, for the claim that a formula is a kernel."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from flint import fmpq

from symkernel.deadline import OutOfTimeError
from symkernel.exact.deciding.signs import NumericCase
from symkernel.language.context import INPUT_DIM, POINTS
from symkernel.language.terms import Term
from symkernel.problems.outcomes import closed_outcome
from symkernel.searching.instance import Instance
from symkernel.searching.proposals import Proposer
from symkernel.searching.space import SearchSpace
from symkernel.spaces.indefinite import failing_subset
from symkernel.spaces.kernel import FormulaKernel

_VALUES_OF_SYMBOLS = 3


def grid_instance(space: SearchSpace) -> Instance | None:
    """A counterexample on a grid, at the plainest values of the symbols, if one is found by the current deadline."""
    with suppress(OutOfTimeError):
        for instance, kernel in _kernels(space):
            for points in _refuting_points(kernel):
                sizes = {**instance.sizes, "T": len(points), INPUT_DIM.name: len(points[0])}
                found = Instance({**instance.values, POINTS: tuple(map(tuple, points))}, sizes)
                if space.test(found).result == "false":
                    return found
    return None


def _refuting_points(first: FormulaKernel) -> Iterator[list[list[fmpq]]]:
    from symkernel.spaces.grids import suspect_grids  # NumPy is loaded only when it is needed.

    for kernel in first.in_dimensions():
        assert isinstance(kernel, FormulaKernel)
        # A wider kernel needs only the grids that span its new input.
        axes = range(1 if kernel is first else kernel.dimension, kernel.dimension + 1)
        yield from filter(None, (failing_subset(kernel, points) for points in suspect_grids(kernel, axes)))


def _kernels(space: SearchSpace) -> Iterator[tuple[Instance, FormulaKernel]]:
    """The formula at a few values of its symbols that meet the hypotheses, and at which no rule proves it."""
    seen, count = set[Term](), 0
    for instance in Proposer(space).simple():
        setting = space.setting(instance)
        kernel = setting.kernel
        if not isinstance(kernel, FormulaKernel) or kernel.formula in seen:
            continue
        seen.add(kernel.formula)
        if closed_outcome(space.goal_at(instance), setting, hypotheses_only=True).result != "true":
            continue
        kernel = FormulaKernel(kernel.formula, kernel.domain, any_dimension=space.goal.dimension is None)
        with NumericCase():
            is_proved = kernel.reason is not None
        if not is_proved:
            yield instance, kernel
            if (count := count + 1) == _VALUES_OF_SYMBOLS:
                return
