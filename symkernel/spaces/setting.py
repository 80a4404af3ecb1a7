"""The mathematical objects of one problem, each built when a claim first needs it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from copy import copy
from functools import cached_property
from typing import Any, NamedTuple

from flint import fmpq

from symkernel.errors import InputError, UndecidedError, UndefinedError
from symkernel.evaluation.data import Table, are_rational, as_term, matrix_of, value_of
from symkernel.evaluation.function import Function
from symkernel.evaluation.unrolling import unrolled
from symkernel.exact.matrices.matrix import Matrix, RationalMatrix, column, zeros
from symkernel.exact.numbers.case import NONNEGATIVE, tracked
from symkernel.exact.numbers.quotient import Scalar, symbol
from symkernel.exact.numbers.scalars import holds
from symkernel.language.arguments import highest_coordinate, sides
from symkernel.language.building import number, sum_of, word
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
from symkernel.language.substitution import replaced
from symkernel.language.terms import Term, Variable
from symkernel.language.words import CLAIM
from symkernel.spaces.design import Design, Part
from symkernel.spaces.domain import Domain
from symkernel.spaces.ensemble import Ensemble
from symkernel.spaces.fitting import Solver
from symkernel.spaces.kernel import FormulaKernel, Kernel
from symkernel.spaces.noise import ridge_column
from symkernel.spaces.online import Series
from symkernel.spaces.prefixes import LeadingRun, PartRun, Prefixes, PrefixRun
from symkernel.spaces.ridge import Run
from symkernel.spaces.rkhs import Space
from symkernel.spaces.selections import Selection, Selections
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


class _Change(NamedTuple):
    """How a setting came from another. The `terms` gave the values of the `parts`."""

    before: Setting
    steps: Sequence[int] | None
    parts: dict[str, Any]
    terms: Sequence[Term]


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
        self.has_ridge_column = self.context.has_ridge_for_each_point
        self._has_new_points = False
        self._has_rational_outcomes = self.context[OUTCOMES] is not None and are_rational(self.context[OUTCOMES])
        # Inside a `where` with other points: the setting outside it, and which of its steps they are, if any.
        self._outer: Setting | None = None
        self._chosen: Sequence[int] | None = None
        self._evaluate_target, self._kernels = evaluate_target, {} if kernels is None else kernels
        self._declared, self._has_values = context, self.context is not context
        self._change: _Change | None = None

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

    @property
    def count(self) -> int:
        """T. The points that a `where` has chosen are not copied for it."""
        return self.points.height if self._chosen is None else len(self._chosen)

    def _inherited(self, part: str) -> Matrix:
        """The rows of this part of the outer setting, at the chosen steps."""
        if self._chosen is None:
            raise UndefinedError(f"the new points have no {part}")
        whole: Matrix = getattr(self._outer, part)
        return whole.select(self._chosen)

    @tracked
    def points(self) -> Matrix:
        return self._inherited("points") if self._outer else matrix_of(self.context[POINTS] or (), self.dimension)

    @tracked
    def design(self) -> Design:
        outer, chosen = self._outer, self._chosen
        shared = None
        if outer and chosen is not None and outer.kernel is self.kernel:
            shared = outer.design.part(chosen) or outer._selections.design(chosen)
        is_assumed = not (self.is_changed_kernel or self._has_new_points)
        return shared or Design(self.kernel, self.points, is_assumed=is_assumed)

    @tracked
    def _selections(self) -> Selections:
        return Selections(self.design)

    @tracked
    def outcomes(self) -> Matrix:
        if self._outer:
            return self._inherited("outcomes")
        outcomes = self.context[OUTCOMES] or ()
        return column(outcomes if are_rational(outcomes) else list(map(value_of, outcomes)))

    @tracked
    def ridge(self) -> Scalar | Matrix:
        """A column if `has_ridge_column`, and otherwise a scalar."""
        ridge = self.context[RIDGE]
        if self.has_ridge_column:
            return self._inherited("ridge") if self._outer else ridge_column(list(map(value_of, ridge)))
        if not self.context.has_ridge_that_follows_the_size:
            return value_of(ridge)
        value = value_of(replaced(ridge, {word("T"): number(fmpq(self.count))}))
        # The hypothesis a > 0 speaks only of the whole problem, and only if there are symbols.
        return nonnegative_ridge(value) if self._outer or not ridge.free else value

    @tracked
    def solver(self) -> Solver:
        return Solver(self.design, self.ridge)

    @tracked
    def run(self) -> Run:
        outer, is_inherited = self._outer, "outcomes" not in vars(self) and self._has_rational_outcomes
        if outer and is_inherited and not self.has_ridge_column:
            if type(part := self.design) is Part:
                return (PrefixRun if part.missing is None else PartRun)(self.solver, part, outer._prefixes)
            if type(part) is Selection and part.places == range(part.size):
                return LeadingRun(self.solver, self.outcomes, outer._prefixes)
        return Run(self.solver, self.outcomes)

    @tracked
    def _prefixes(self) -> Prefixes:
        return Prefixes(self.design, self.outcomes)

    @tracked
    def variances(self) -> Series:
        """The on-line variances. They need no outcomes, but share the pass of the predictions where that is safe."""
        if self._has_rational_outcomes:
            with suppress(UndefinedError):
                return self.run.steps.variances
        return Run(self.solver, zeros(self.count, 1)).steps.variances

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

    def changed(self, steps: Sequence[int] | None = None, terms: Sequence[Term] = (), **parts: Any) -> Setting:
        """A setting for the current case only, in which these of the kernel, points, ridge and so on are replaced.

        `steps` chooses among the points, counted from 0, with their outcomes and their entries of the ridge. The
        `terms` are those whose values the parts are.
        """
        other, stale = copy(self), ["solver", "run", "_prefixes", "variances", "ensemble"]
        other._change = _Change(self, steps, parts, terms)
        if steps is not None or "points" in parts:
            other._outer, other._chosen = self, steps
            other._has_new_points |= steps is None
            other._has_rational_outcomes &= steps is not None
            stale += ["design", "points", "outcomes", "ridge"]
            for label in ["points", "outcomes", *["ridge"] * self.has_ridge_column]:
                vars(other).pop(label, None)
        if "kernel" in parts:
            other.is_changed_kernel = True
            stale.append("design")
        if "ridge" in parts:
            other.has_ridge_column = isinstance(parts["ridge"], Matrix)
        if "outcomes" in parts:
            other._has_rational_outcomes = type(parts["outcomes"]) is RationalMatrix
        if "design" in stale:
            other._evaluate_target = lambda *_: self.target  # A target that is written with K keeps its values.
            stale += ["target", "_selections"]
        for label in stale:
            vars(other).pop(f"_{label}_records", None)
        vars(other).update(parts)
        return other

    def with_symbol(self, symbol: Variable, value: Term) -> Setting:
        """The setting in whose parts this term stands for the symbol, even one that has a value. It may be this one."""
        if self._change is not None:
            return self._changed_again(self._change, symbol, value)
        if not self._declared.parts_with(symbol):
            return self
        other = Setting(self._declared.with_values({symbol: value}), self._evaluate_target, self._kernels)
        other.unknown, other.has_remainders = self.unknown, self.has_remainders
        return other

    def _changed_again(self, change: _Change, symbol: Variable, value: Term) -> Setting:
        """The new parts are held as values, so they serve again only if the symbol cannot have entered them."""
        before = change.before.with_symbol(symbol, value)
        is_moved, context = before is not change.before, self._declared

        def may_depend(term: Term) -> bool:
            is_free = (own != symbol and (context.is_open(own) or own in context.symbols) for own in term.free)
            uses_parts = any(own.needs not in (None, CLAIM) for own in term.words)
            return not all(is_free) or (is_moved and (uses_parts or any(own.sort.is_function for own in term.walk())))

        if any(map(may_depend, change.terms)) or ("ridge" in change.parts and context[RIDGE] == symbol):
            raise UndecidedError(f"the changes of a where may depend on {symbol.name}. Put diff outside the where")
        return before.changed(change.steps, change.terms, **change.parts) if is_moved else self


def nonnegative_ridge(ridge: Scalar) -> Scalar:
    """The ridge, which is undefined if it is negative."""
    if not holds(ridge, NONNEGATIVE):
        raise UndefinedError("the ridge is negative")
    return ridge
