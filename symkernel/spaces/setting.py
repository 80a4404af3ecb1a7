"""The mathematical objects of one problem, each built when a claim first needs it."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from copy import copy
from functools import cached_property
from typing import Any

from flint import fmpq

from symkernel.errors import InputError
from symkernel.evaluation.data import Table, are_rational, as_term, matrix_of, value_of
from symkernel.evaluation.function import Function
from symkernel.evaluation.unrolling import unrolled
from symkernel.exact.matrices.matrix import Matrix, column
from symkernel.exact.numbers.case import tracked
from symkernel.exact.numbers.quotient import Scalar, symbol
from symkernel.language.arguments import highest_coordinate, sides
from symkernel.language.building import sum_of
from symkernel.language.context import (
    DOMAIN,
    KERNEL,
    KERNELS,
    METRIC,
    OUTCOMES,
    POINTS,
    RIDGE,
    TARGET,
    WEIGHTS,
    Context,
)
from symkernel.language.terms import Term
from symkernel.spaces.design import Design
from symkernel.spaces.domain import Domain
from symkernel.spaces.ensemble import Ensemble
from symkernel.spaces.kernel import FormulaKernel, Kernel
from symkernel.spaces.ridge import Run
from symkernel.spaces.rkhs import Space
from symkernel.spaces.table_kernel import TableKernel

KernelSource = Term | Table
KernelCache = dict[Any, Kernel]


class OpenDimensionError(InputError):
    """What is asked for differs with the number of inputs, and nothing fixes that."""

    def __init__(self, message: str = "the kernel's space depends on the number of inputs. Give input_dim, or points."):
        super().__init__(message)


def formulas_in(context: Context) -> list[Term]:
    """The formulas in x and y: the kernels that are not tables, and the domain."""
    return [source for source in (*context.sources, context[DOMAIN]) if isinstance(source, Term)]


def summed_sources(sources: Iterable[Any]) -> KernelSource:
    sources = list(sources)
    if isinstance(sources[0], Term):
        return sum_of(sources)
    return tuple(tuple(sum_of(list(map(as_term, cell))) for cell in zip(*rows)) for rows in zip(*sources))


class Setting:
    """For a context whose parts all have values. `evaluate_target` reads the target, which may use K(x, u).

    Where the context leaves the number of inputs open, `dimension` is the least, and `any_dimension` is true.
    """

    def __init__(
        self, context: Context, evaluate_target: Callable[[Setting, Term], Function], kernels: KernelCache | None = None
    ) -> None:
        self.context, fixed = context.with_values_applied(), context.sizes.get("input_dim")
        self.dimension = fixed or max(1, highest_coordinate(formulas_in(context)))
        self.any_dimension = fixed is None and any(isinstance(s, Term) and sides(s) for s in context.sources)
        self.unknown: Callable[[str], Scalar] = symbol  # A search puts numbers for the symbols of claims and givens.
        self.has_remainders = True  # A given function may have a part that is no combination of sections.
        self.is_changed_kernel = False  # Inside where(kernel=...), no hypothesis says that G is semidefinite.
        self._evaluate_target, self._kernels = evaluate_target, {} if kernels is None else kernels
        self._has_values = self.context is not context

    def kernel_of(self, source: KernelSource) -> Kernel:
        """Equal formulas give one object, so that their sections are known to share a space."""
        if not isinstance(source, Term):
            return TableKernel(source)
        key = source, self.context[DOMAIN], self.dimension, self.any_dimension
        if key not in self._kernels:
            source = unrolled(source) if self._has_values else source  # A value may have fixed the end of a loop.
            if (highest := highest_coordinate([source])) > self.dimension:
                raise InputError(f"the kernel uses coordinate {highest}, but the points have {self.dimension}.")
            domain = Domain(self.context[DOMAIN], self.dimension)
            self._kernels[key] = FormulaKernel(source, domain, any_dimension=self.any_dimension)
        return self._kernels[key]

    @cached_property
    def kernels(self) -> list[Kernel]:
        """The members of an ensemble."""
        return list(map(self.kernel_of, self.context[KERNELS] or ()))

    @cached_property
    def kernel(self) -> Kernel:
        """For an ensemble, its metric."""
        source = self.context[METRIC if KERNELS in self.context else KERNEL]
        return self.sum_of(self.kernels) if source is None else self.kernel_of(source)

    def sum_of(self, kernels: Iterable[Kernel]) -> Kernel:
        return self.kernel_of(summed_sources(kernel.source for kernel in kernels))

    def space(self, kernel: Kernel | None = None) -> Space:
        if self.any_dimension:
            raise OpenDimensionError
        kernel = kernel or self.kernel
        space: Space = vars(kernel).get("space") or vars(kernel).setdefault("space", Space(kernel))
        return space

    @tracked
    def points(self) -> Matrix:
        return matrix_of(self.context[POINTS] or (), self.dimension)

    @tracked
    def design(self) -> Design:
        return Design(self.kernel, self.points)

    @tracked
    def outcomes(self) -> Matrix:
        outcomes = self.context[OUTCOMES] or ()
        return column(outcomes if are_rational(outcomes) else list(map(value_of, outcomes)))

    @tracked
    def ridge(self) -> Scalar:
        return value_of(self.context[RIDGE])

    @tracked
    def run(self) -> Run:
        return Run(self.design, self.outcomes, self.ridge)

    @tracked
    def target(self) -> Function:
        return self._evaluate_target(self, self.context[TARGET])

    @tracked
    def weights(self) -> list[Scalar]:
        if self.context[WEIGHTS] is not None:
            return list(map(value_of, self.context[WEIGHTS]))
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
