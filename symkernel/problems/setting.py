"""The mathematical objects of one problem, each built when a claim first needs it."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from copy import copy
from functools import cached_property
from typing import Any

from flint import fmpq

from symkernel.evaluation.arguments import require_dimension, sides
from symkernel.evaluation.data import matrix_of, value_of
from symkernel.evaluation.function import Function
from symkernel.exact.matrices.matrix import Matrix, column
from symkernel.exact.numbers.case import tracked
from symkernel.exact.numbers.quotient import Scalar, symbol
from symkernel.language.tree import Node, sum_of
from symkernel.problems.dimension import OpenDimensionError, highest_named
from symkernel.problems.problem import KernelSource, Problem
from symkernel.problems.reading import as_tree
from symkernel.spaces.design import Design
from symkernel.spaces.domain import Domain
from symkernel.spaces.ensemble import Ensemble
from symkernel.spaces.kernel import FormulaKernel, Kernel
from symkernel.spaces.ridge import Run
from symkernel.spaces.rkhs import Space
from symkernel.spaces.table_kernel import TableKernel
from symkernel.spaces.unrolling import unrolled

KernelCache = dict[Any, Kernel]


def summed_sources(sources: Iterable[Any]) -> KernelSource:
    sources = list(sources)
    if isinstance(sources[0], Node):
        return sum_of(sources)
    return tuple(tuple(sum_of(list(map(as_tree, cell))) for cell in zip(*rows)) for rows in zip(*sources))


class Setting:
    """For a problem with nothing left open. `evaluate_target` reads the target, which may use K(x, u)."""

    def __init__(
        self,
        problem: Problem,
        dimension: int | None,
        evaluate_target: Callable[[Setting, Node], Function],
        kernels: KernelCache | None = None,
    ) -> None:
        self.problem, self.kind = problem.with_values_applied(), problem.kind
        self.dimension = dimension or max(1, highest_named(problem))
        self.any_dimension = dimension is None and any(sides(s) for s in problem.sources if isinstance(s, Node))
        self.symbols = problem.data_symbols | problem.ridge_symbols
        self.unknown: Callable[[str], Scalar] = symbol  # a search puts numbers for the symbols of claims and givens
        self.has_remainders = True  # whether a given function may have a part that is no combination of sections
        self._evaluate_target, self._kernels = evaluate_target, {} if kernels is None else kernels

    def _kernel(self, source: KernelSource) -> Kernel:
        """Equal formulas give one object, so that their sections are known to share a space."""
        if not isinstance(source, Node):
            return TableKernel(source)
        key = source, self.problem.domain, self.dimension, self.any_dimension
        if key not in self._kernels:
            source = unrolled(source) if self.problem.values else source
            require_dimension(source, self.dimension, "the kernel")
            domain = Domain(self.problem.domain, self.dimension)
            self._kernels[key] = FormulaKernel(source, domain, any_dimension=self.any_dimension)
        return self._kernels[key]

    @cached_property
    def kernels(self) -> list[Kernel]:
        """The members of an ensemble."""
        return list(map(self._kernel, self.problem.kernels or ()))

    @cached_property
    def kernel(self) -> Kernel:
        """For an ensemble, its metric."""
        source = self.problem.metric if self.problem.kernels else self.problem.kernel
        return self.sum_of(self.kernels) if source is None else self._kernel(source)

    def sum_of(self, kernels: Iterable[Kernel]) -> Kernel:
        return self._kernel(summed_sources(kernel.source for kernel in kernels))

    def space(self, kernel: Kernel | None = None) -> Space:
        if self.any_dimension:
            raise OpenDimensionError
        kernel = kernel or self.kernel
        space: Space = vars(kernel).get("space") or vars(kernel).setdefault("space", Space(kernel))
        return space

    @tracked
    def points(self) -> Matrix:
        if self.problem.points is None and isinstance(self.kernel, TableKernel):
            return self.kernel.basis.points
        return matrix_of(self.problem.points or (), self.dimension, "a coordinate of a point")

    @tracked
    def design(self) -> Design:
        return Design(self.kernel, self.points)

    @tracked
    def outcomes(self) -> Matrix:
        outcomes = self.problem.outcomes or ()
        return column(
            [value_of(datum, "an outcome") for datum in outcomes] if Node in map(type, outcomes) else outcomes
        )

    @tracked
    def ridge(self) -> Scalar:
        return value_of(self.problem.ridge_or_default, "the ridge")

    @tracked
    def run(self) -> Run:
        return Run(self.design, self.outcomes, self.ridge)

    @tracked
    def target(self) -> Function:
        assert self.problem.target is not None
        return self._evaluate_target(self, self.problem.target)

    @tracked
    def weights(self) -> list[Scalar]:
        if isinstance(self.problem.weights, tuple):
            return [value_of(weight, "a weight") for weight in self.problem.weights]
        return [fmpq(1, len(self.kernels))] * len(self.kernels)

    @tracked
    def ensemble(self) -> Ensemble:
        return Ensemble(self.kernels, self.points, self.target, self.weights, self.space())

    def changed(self, **parts: Any) -> Setting:
        """A setting for the current case only, in which these of the points, outcomes, ridge and so on are replaced."""
        other = copy(self)
        stale = ["run", "ensemble", *(["design"] if "points" in parts else [])]
        for label in stale:
            vars(other).pop(f"_{label}_records", None)
        vars(other).update(parts)
        return other
