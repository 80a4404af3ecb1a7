"""The value of a claim's term on a problem: functions and kernels at points, `where`, and the fast routes for loops."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import NamedTuple, Self

from flint import fmpq

from symkernel.errors import InputError, UndefinedError
from symkernel.evaluation.batches import folded_at_once, line_of_entries
from symkernel.evaluation.conditionals import in_pieces, is_in_pieces
from symkernel.evaluation.evaluator import Evaluator
from symkernel.evaluation.function import Function, Monomials, monomials_of
from symkernel.evaluation.operators import Value, as_function, as_list, as_scalar, as_vector, collapsed, noun, summed
from symkernel.exact.matrices.matrix import Matrix, from_rows
from symkernel.exact.numbers.quotient import Scalar
from symkernel.language.arguments import place_of
from symkernel.language.building import number
from symkernel.language.canonical import canonical
from symkernel.language.context import DOMAIN, Context
from symkernel.language.functions import MAXIMUM, MINIMUM, PRODUCT_OF_ALL, TOTAL
from symkernel.language.operators import APPLY, COMPARE, IF, INDEX, KERNEL_OF, PRODUCT, SUM, WHERE
from symkernel.language.sorts import FEATURES, Size
from symkernel.language.substitution import substitute
from symkernel.language.terms import Binder, Term, Variable
from symkernel.spaces.algebra import ARITHMETIC, Algebra, on_the_domain
from symkernel.spaces.at_data import Row, at_data_point
from symkernel.spaces.changes import changed_setting
from symkernel.spaces.derived import PointwiseKernel
from symkernel.spaces.indefinite import is_kernel
from symkernel.spaces.kernel import FormulaKernel, Kernel
from symkernel.spaces.lemmas import (
    is_plainly_fitted_member,
    is_plainly_orthogonal,
    is_plainly_semidefinite,
    is_plainly_unequal,
)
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


def _has_lists_of_points(application: Term) -> bool:
    """Several arguments of a function are the coordinates of one point."""
    head, *points = application.parts
    return any(point.sort.is_points for point in points) and (len(points) == 1 or head.sort.kind in ("kernel", "mixed"))


class ClaimEvaluator(Evaluator):
    """`constants` are the values of the givens."""

    def __init__(self, setting: Setting, constants: Mapping[Variable, Value] | None = None) -> None:
        super().__init__(constants)
        self.setting = setting
        self.finding: Finding | None = None
        self._norms: dict[str, Value] = {}
        self._kernels: dict[Term, Kernel] = {}
        self._rows: dict[tuple[Term, ...], Row] = {}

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
            return self.setting.count
        if size == FEATURES:
            return self.setting.design.named_features.sigma.height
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
        if term.sort.kind == "kernel" and term.word in (KERNEL_OF, TOTAL, PRODUCT_OF_ALL, *ARITHMETIC):
            return self._made_kernel(term)
        if term.word is APPLY and _has_lists_of_points(term):
            found = self.by_fast_route(term)
            return self._on_lists(term) if found is None else found
        may_be_fast = term.word in (APPLY, COMPARE, INDEX) or (term.word is not None and term.word.form == "call")
        found = self.by_fast_route(term) if may_be_fast else None
        return super().computed(term) if found is None else found

    def _made_kernel(self, term: Term) -> Kernel:
        """One term gives one object, so that its sections are known to share a space."""
        is_kept = term.free.isdisjoint(self.variables)
        if is_kept and term in self._kernels:
            return self._kernels[term]
        algebra = Algebra(self, self.setting)
        if isinstance(term, Binder):
            kernel = algebra.of_formula(term.body)
        elif term.word in ARITHMETIC:
            kernel = algebra.of_arithmetic(term)
        else:
            items = self.items(term.parts[0]) if len(term.parts) == 1 else map(self.value, term.parts)
            kernel = algebra.folded(SUM if term.word is TOTAL else PRODUCT, list(items))
        return self._kernels.setdefault(term, kernel) if is_kept else kernel

    def _on_lists(self, term: Term) -> Value:
        """A function or a kernel at lists of points. Only the sorts tell a list of one point from a point."""
        head, parts = self.value(term.parts[0]), term.parts[1:]
        sides = [self.points(as_list(self.value(p)) if p.sort.is_points else [self.value(p)]) for p in parts]
        if not isinstance(head, Kernel) and len(sides) == 1:
            self.setting.kernel.require_inside(sides[0])
            return collapsed(self.function(head).at(sides[0]))
        if len(sides) != 2:
            raise InputError("a kernel takes two points, as in K(u, v).")
        kernel = as_kernel(head)
        return collapsed(kernel.gram(sides[0]) if parts[0] == parts[1] else kernel.between(*sides))

    def by_fast_route(self, term: Term) -> Value | None:
        """The value, if the shape of the term allows a faster way to it than word by word."""
        if term.word in (TOTAL, PRODUCT_OF_ALL, MINIMUM, MAXIMUM):
            return folded_at_once(self, term)
        if term.word is APPLY and [part.word and part.word.key for part in term.parts] == ["K", "X", "X"]:
            return collapsed(self.setting.design.lazy_gram)
        if term.word is APPLY:
            return at_data_point(self, term, self._rows)
        if term.word is INDEX:
            return line_of_entries(self, term)
        if term.word is COMPARE and is_plainly_unequal(term, self.setting, self.value):
            self.finding = Finding("==", None, None, False, self.variables, term)
            return False
        if term.is_word("psd") and is_plainly_semidefinite(term.parts[0], self.setting):
            return self.noted("psd", self.setting.design, True)
        is_in_metric = term.is_word("member") and len(term.parts) == 1
        if is_in_metric and is_plainly_fitted_member(term.parts[0], self.setting, self.value):
            return self.noted("member", None, True)
        if term.is_word("inner") and is_plainly_orthogonal(term, self.setting, self.value):
            return fmpq(0)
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
            Function.pointwise(on_numbers, *coordinates, is_exact=False)
            if Function in map(type, coordinates)
            else on_numbers(*coordinates)
        )

    def function(self, value: Value) -> Function:
        return as_function(value, self.setting.dimension)

    def space(self, kernel: Value = None) -> Space:
        """The space of a kernel, by default that of K. One that no hypothesis covers is checked first."""
        setting = self.setting
        own = setting.kernel if kernel is None else on_the_domain(as_kernel(kernel), setting.kernel)
        space = setting.space(own)
        is_covered = not setting.is_changed_kernel and (own is setting.kernel or own in setting.kernels)
        if not (is_covered or is_kernel(own)):
            raise UndefinedError("the kernel is not positive semidefinite, so it has no space")
        if isinstance(own, PointwiseKernel):
            own.require_formula()
        return space

    def is_zero_function(self, function: Function) -> bool:
        return self.setting.space().is_zero(function)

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
        inner = type(self)(changed_setting(self, where), self.constants)
        inner.variables, inner.coordinates = self.variables, self.coordinates
        return inner


def _target(setting: Setting, term: Term) -> Function:
    evaluator = ClaimEvaluator(setting)
    return evaluator.function(evaluator.value(term))


def setting_of(context: Context, kernels: KernelCache | None = None) -> Setting:
    """The setting for a context whose parts all have values. Settings may share their `kernels`."""
    return Setting(context, _target, kernels)
