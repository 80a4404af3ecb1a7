"""The value of a claim's term on a problem: functions and kernels at points, `where`, and the fast routes for loops."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any, NamedTuple, Self

from flint import fmpq

from symkernel.errors import InputError, UndefinedError
from symkernel.evaluation.batches import folded_at_once
from symkernel.evaluation.conditionals import in_pieces, is_in_pieces
from symkernel.evaluation.evaluator import Evaluator
from symkernel.evaluation.function import Function, Monomials, monomials_of
from symkernel.evaluation.indexing import position
from symkernel.evaluation.operators import Value, as_function, as_list, as_scalar, as_vector, noun, summed
from symkernel.exact.matrices.matrix import Matrix, column, from_rows
from symkernel.exact.numbers.case import NONNEGATIVE
from symkernel.exact.numbers.quotient import Scalar
from symkernel.exact.numbers.scalars import holds, is_zero, total
from symkernel.language.arguments import place_of
from symkernel.language.building import number
from symkernel.language.canonical import canonical
from symkernel.language.context import DOMAIN, OUTCOMES, Context
from symkernel.language.functions import PRODUCT_OF_ALL, TOTAL
from symkernel.language.operators import IF, WHERE
from symkernel.language.sorts import Size
from symkernel.language.substitution import substitute
from symkernel.language.terms import Term, Variable
from symkernel.spaces.kernel import FormulaKernel, Kernel
from symkernel.spaces.rkhs import Space
from symkernel.spaces.rules.shapes import Reason
from symkernel.spaces.setting import KernelCache, OpenDimensionError, Setting


class Finding(NamedTuple):
    """The last thing that a claim asked, which is what settled it. `comparison` is None for a psd or a membership."""

    relation: str
    left: Value
    right: Value
    answer: bool
    variables: Mapping[Variable, Value]
    comparison: Term | None = None
    place: int = 0
    reason: Reason | None = None


def as_kernel(value: Value) -> Kernel:
    if not isinstance(value, Kernel):
        raise InputError(f"a kernel is needed, such as K or kernel[p], not {noun(value)}.")
    return value


class ClaimEvaluator(Evaluator):
    """`constants` are the values of the givens."""

    def __init__(self, setting: Setting, constants: Mapping[Variable, Value] | None = None) -> None:
        super().__init__(constants)
        self.setting = setting
        self.finding: Finding | None = None
        self._norms: dict[str, Value] = {}

    def unbound(self, variable: Variable) -> Value:
        if variable.role == "size":
            return fmpq(self.setting.context.sizes[variable.name])
        if variable.role != "argument":
            return self.setting.unknown(variable.name)
        if self.setting.any_dimension:
            raise OpenDimensionError
        coordinates, place = self.coordinates, place_of(variable)
        if place > len(coordinates):
            raise InputError(f"{variable.name} is not an input: the points have {len(coordinates)} coordinates.")
        return coordinates[place - 1] if place or len(coordinates) == 1 else coordinates

    def size(self, size: Size) -> int | None:
        if size == "T":
            return self.setting.points.height
        own = {"n": len(self.setting.kernels), "input_dim": self.setting.dimension}
        return {**own, **self.setting.context.sizes}.get(str(size), super().size(size))

    @cached_property
    def coordinates(self) -> list[Function]:
        return [Function.coordinate(self.setting.dimension, place) for place in range(self.setting.dimension)]

    def computed(self, term: Term) -> Value:
        if term.word is WHERE:
            inner = self.changed(term)
            value = inner.value(term.parts[0])
            self.finding = inner.finding or self.finding
            return value
        if term.word is IF and is_in_pieces(term):
            return in_pieces(self, term, self.setting.dimension)
        found = self.by_fast_route(term) if term.word is not None and term.word.form == "call" else None
        return super().computed(term) if found is None else found

    def by_fast_route(self, term: Term) -> Value | None:
        """The value, if the shape of the term allows a faster way to it than word by word."""
        if term.word in (TOTAL, PRODUCT_OF_ALL):
            return folded_at_once(self, term)
        if term.is_word("psd") and term.parts[0].is_word("G") and self.setting.kernel.reason is not None:
            return self.noted("psd", self.setting.design, self.setting.design.is_semidefinite)  # G is never built.
        if term.is_word("norm2") and len(self.variables) > 1 and set(map(type, self.variables.values())) == {fmpq}:
            # A double sum over members meets each distance twice.
            key = canonical(substitute(term, {own: number(value) for own, value in self.variables.items()}))[1]
            if key not in self._norms:
                self._norms[key] = super().computed(term)
            return self._norms[key]
        return None

    def applied(self, head: Value, arguments: list[Value]) -> Value:
        if isinstance(head, Kernel):
            if len(arguments) != 2:
                raise InputError("a kernel takes two points, as in K(u, v).")
            return self._kernel_at(head, *arguments)
        function, point = self.function(head), self._coordinates_of(arguments[0] if len(arguments) == 1 else arguments)
        if point == self.coordinates:
            return function
        if self._is_composable(point) and (found := function.in_monomials()):
            return self._combined(found[1].entries, monomials_of(found[0], list(map(self.function, point))))

        def value(row: Matrix) -> Scalar:
            self.setting.kernel.require_inside(row)
            return function.at(row).at(0)

        return self.at_points(value, point)

    def _is_composable(self, coordinates: list[Value]) -> bool:
        """Whether these are polynomials in x, at which a polynomial can be taken without leaving the domain."""
        functions = [entry for entry in coordinates if type(entry) is Function]
        is_whole_space = DOMAIN not in self.setting.context and isinstance(self.setting.kernel, FormulaKernel)
        return bool(functions) and is_whole_space and all(function.in_monomials() for function in functions)

    def _combined(self, weights: list[Scalar], functions: list[Function]) -> Function:
        return self.function(summed([function.scaled(weight) for weight, function in zip(weights, functions)]))

    def _kernel_at(self, kernel: Kernel, left: Value, right: Value) -> Value:
        first, second = self._coordinates_of(left), self._coordinates_of(right)
        if Function not in map(type, second) and first == self.coordinates:
            return kernel.section(self.point(second))
        if Function not in map(type, first) and second == self.coordinates and kernel.reason is not None:
            return kernel.section(self.point(first))
        if self._is_composable(first + second) and (found := kernel.expansion()) and type(found.basis) is Monomials:
            us, vs = (monomials_of(found.basis, list(map(self.function, point))) for point in (first, second))
            return self.function(summed([u * self._combined(row, vs) for u, row in zip(us, found.sigma.rows())]))
        return self.at_points(lambda u, v: kernel.between(u, v).at(0), first, second)

    def _coordinates_of(self, value: Value) -> list[Value]:
        vector = as_vector(value)
        if len(vector) != self.setting.dimension:
            raise InputError(f"a point has {self.setting.dimension} coordinates here, not {len(vector)}.")
        return vector

    def point(self, value: Value) -> Matrix:
        return self.points([value])

    def points(self, values: list[Value]) -> Matrix:
        rows = [[as_scalar(entry, "a coordinate") for entry in self._coordinates_of(value)] for value in values]
        return from_rows(rows, self.setting.dimension)

    def at_points(self, operation: Callable[..., Scalar], *points: Value) -> Value:
        """An operation on points. If a coordinate is a function of x, so is the result."""
        coordinates, size = [entry for point in points for entry in self._coordinates_of(point)], self.setting.dimension

        def on_numbers(*entries: Scalar) -> Scalar:
            return operation(*(self.point(list(entries[i : i + size])) for i in range(0, len(entries), size)))

        return (
            Function.pointwise(on_numbers, *coordinates)
            if Function in map(type, coordinates)
            else on_numbers(*coordinates)
        )

    def function(self, value: Value) -> Function:
        return as_function(value, self.setting.dimension)

    def space(self, kernel: Value = None) -> Space:
        """The space of a kernel, by default that of K."""
        return self.setting.space(None if kernel is None else as_kernel(kernel))

    def is_zero_function(self, function: Function) -> bool:
        return self.space().is_zero(function)

    def related(self, comparison: Term, place: int, left: Value, right: Value) -> bool:
        answer = super().related(comparison, place, left, right)
        self.finding = Finding(comparison.marks[place], left, right, answer, self.variables, comparison, place)
        return answer

    def noted(self, question: str, subject: Value, answer: bool) -> bool:
        """The answer, which is now the finding."""
        reason = subject.reason if isinstance(subject, Kernel) else None
        self.finding = Finding(question, subject, None, answer, self.variables, reason=reason)
        return answer

    def changed(self, where: Term) -> Self:
        """The evaluator for the inside of a `where`."""
        changes = dict(zip(where.marks[1:], map(self.value, where.parts[1:])))
        inner = type(self)(self.setting.changed(**self._changed_parts(changes)), self.constants)
        inner.variables, inner.coordinates = self.variables, self.coordinates
        return inner

    def _changed_parts(self, changes: dict[str, Value]) -> dict[str, Any]:
        setting, parts = self.setting, dict[str, Any]()
        if "steps" in changes:
            chosen = [position(step, setting.points.height) for step in as_list(changes["steps"])]
            parts["points"] = setting.points.select(chosen)
            if OUTCOMES in setting.context:
                parts["outcomes"] = setting.outcomes.select(chosen)
        if "ridge" in changes:
            parts["ridge"] = as_scalar(changes["ridge"], "the ridge")
            if not holds(parts["ridge"], NONNEGATIVE):
                raise UndefinedError("the ridge is negative")
        if "outcomes" in changes:
            parts["outcomes"] = column(
                _numbers(changes["outcomes"], parts.get("points", setting.points).height, "outcomes")
            )
        if "target" in changes:
            parts["target"] = self.function(changes["target"])
        if "weights" in changes:
            parts["weights"] = _numbers(changes["weights"], len(setting.kernels), "weights")
            if not is_zero(total(parts["weights"]) - fmpq(1)):
                raise UndefinedError("the weights do not sum to 1")
        return parts


def _numbers(value: Value, count: int, role: str) -> list[Scalar]:
    entries = [as_scalar(entry, f"each of the {role}") for entry in as_vector(value)]
    if len(entries) != count:
        raise UndefinedError(f"{count} {role} are needed, and there are {len(entries)}")
    return entries


def _target(setting: Setting, term: Term) -> Function:
    evaluator = ClaimEvaluator(setting)
    return evaluator.function(evaluator.value(term))


def setting_of(context: Context, kernels: KernelCache | None = None) -> Setting:
    """The setting for a context whose parts all have values. Settings may share their `kernels`."""
    return Setting(context, _target, kernels)
