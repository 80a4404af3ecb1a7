"""The value of a claim's tree on a problem."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any, NamedTuple

from flint import fmpq

from symkernel.errors import InputError, UndefinedError
from symkernel.evaluation.arguments import argument_names
from symkernel.evaluation.builtins import CONSTANTS, as_list
from symkernel.evaluation.evaluator import Evaluator
from symkernel.evaluation.function import Function, Monomials, monomials_of
from symkernel.evaluation.indexing import position, positions
from symkernel.evaluation.operators import SCALARS, Value, as_function, as_scalar, as_vector, summed
from symkernel.exact.matrices.matrix import Matrix, column, from_rows
from symkernel.exact.numbers.case import NONNEGATIVE
from symkernel.exact.numbers.column import Column, NeedsLoopError
from symkernel.exact.numbers.quotient import Scalar
from symkernel.exact.numbers.scalars import batch_total, holds, is_zero, product, spread, total
from symkernel.language.canonical import canonical
from symkernel.language.parser import parse
from symkernel.language.tree import Node, number, substitute
from symkernel.problems.conditionals import asks_at_each_point, in_pieces
from symkernel.problems.dimension import OpenDimensionError
from symkernel.problems.problem import Problem
from symkernel.problems.setting import KernelCache, Setting
from symkernel.problems.vocabulary import BY_FORM, Word, word_for
from symkernel.spaces.kernel import Kernel
from symkernel.spaces.rules.shapes import Reason

_BATCH_FROM = 8
_EVERY_STEP = object()
_GRAM_IS_SEMIDEFINITE = parse("psd(G)")
CHANGES = {"ridge": "ridge", "outcomes": "ridge", "steps": "points", "target": "ensemble", "weights": "ensemble"}


class Finding(NamedTuple):
    """The last thing that a claim asked, which is what settled it. `node` is None for a psd or a membership."""

    relation: str
    left: Value
    right: Value
    answer: bool
    variables: Mapping[str, Value]
    node: Node | None = None
    place: int = 0
    reason: Reason | None = None


class ClaimEvaluator(Evaluator):
    def __init__(self, setting: Setting, constants: Mapping[str, Value] | None = None) -> None:
        super().__init__(constants)
        self.setting = setting
        self.finding: Finding | None = None
        self._names: dict[str, Value] = {}
        self._is_in_condition = False

    def name(self, label: str) -> Value:
        if label not in self._names:
            self._names[label] = self._looked_up(label)
        return self._names[label]

    def _looked_up(self, label: str) -> Value:
        word = BY_FORM["name"].get(label)
        if word is not None and word.is_in(self.setting.kind):
            return word.meaning(self)
        if label not in self.setting.symbols and argument_names([label], "x"):
            if self.setting.any_dimension:
                raise OpenDimensionError
            coordinates = self.coordinates
            if label == "x":
                return coordinates[0] if len(coordinates) == 1 else coordinates
            if int(label[1:]) > len(coordinates):
                raise InputError(f"{label} is not an input: the points have {len(coordinates)} coordinates.")
            return coordinates[int(label[1:]) - 1]
        return super().name(label) if label in CONSTANTS else self.setting.unknown(label)

    @cached_property
    def coordinates(self) -> list[Function]:
        return [Function.coordinate(self.setting.dimension, place) for place in range(self.setting.dimension)]

    def item(self, node: Node) -> Value:
        word = BY_FORM["item"].get(node.label)
        if word is None:
            return super().item(node)
        if len(node.children) != 1:
            raise InputError(f"{word.label} takes one index, as in {word.usage}.")
        index = self.value(node.children[0])
        if index is _EVERY_STEP:
            return self._batch(word.label)
        key = word.label + "[]"
        if key not in self._names:
            self._names[key] = word.meaning(self)
        length, get = self._names[key]
        return list(map(get, positions(index, length))) if isinstance(index, slice) else get(position(index, length))

    def call(self, node: Node) -> Value:
        if node.label == "where":
            return self._where(node)
        if (
            node == _GRAM_IS_SEMIDEFINITE
            and "G" not in self.variables
            and self.setting.kind != "kernel"
            and self.setting.kernel.reason is not None
        ):
            return self.noted("psd", self.setting.design, self.setting.design.is_semidefinite)  # without building G
        word = word_for("call", node.label)
        if word is None:
            return super().call(node)
        if node.label == "norm2" and len(self.variables) > 1 and set(map(type, self.variables.values())) == {fmpq}:
            # A double sum over members meets each distance twice.
            key = canonical(substitute(node, {label: number(value) for label, value in self.variables.items()}))[1]
            if key not in self._names:
                self._names[key] = self._called(word, node)
            return self._names[key]
        return self._called(word, node)

    def _if(self, node: Node) -> Value:
        return in_pieces(self, node) if asks_at_each_point(self, node.children[1]) else super()._if(node)

    def condition(self, node: Node) -> bool:
        outer, self._is_in_condition = self._is_in_condition, True
        try:
            return self.truth(node)
        finally:
            self._is_in_condition = outer

    def _compare(self, node: Node) -> Value:
        if self._is_in_condition and asks_at_each_point(self, node):
            raise InputError(
                "a condition on x can only choose between two values, by comparisons joined with and, or and not. "
                "Write a sum of such terms, as in sum(1 if x == x[t] else 0 for t in steps)."
            )
        return super()._compare(node)

    def _called(self, word: Word, node: Node) -> Value:
        arguments = [self.value(child) for child in node.children]
        if word.form == "name":
            return self.applied(self.name(word.label), arguments)
        most = word.parameters.count(",") + 1
        if not most - word.parameters.count("[") <= len(arguments) <= most:
            raise InputError(f"the number of arguments is {len(arguments)}. Write {word.usage}.")
        return word.meaning(self, *arguments)

    def applied(self, head: Value, arguments: list[Value]) -> Value:
        if isinstance(head, Kernel):
            if len(arguments) != 2:
                raise InputError("a kernel takes two points, as in K(u, v).")
            return self._kernel_at(head, *arguments)
        if type(head) is not Function:
            return super().applied(head, arguments)
        point = self._coordinates_of(arguments[0] if len(arguments) == 1 else arguments)
        if point == self.coordinates:
            return head
        if self._is_composable(point) and (found := head.in_monomials()):
            return self._combined(found[1].entries, monomials_of(found[0], list(map(self.function, point))))

        def value(row: Matrix) -> Scalar:
            self.setting.kernel.require_inside(row)
            return head.at(row).at(0)

        return self.at_points(value, point)

    def _is_composable(self, coordinates: list[Value]) -> bool:
        """Whether these are polynomials in x, at which a polynomial can be taken without leaving the domain."""
        functions = [entry for entry in coordinates if type(entry) is Function]
        is_whole_space = self.setting.problem.domain is None and isinstance(self.setting.kernel.source, Node)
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

    def is_zero_function(self, function: Function) -> bool:
        return self.setting.space().is_zero(function)

    def related(self, node: Node, place: int, left: Value, right: Value, relation: str) -> bool:
        answer = super().related(node, place, left, right, relation)
        self.finding = Finding(relation, left, right, answer, self.variables, node, place)
        return answer

    def noted(self, question: str, subject: Value, answer: bool) -> bool:
        reason = subject.reason if isinstance(subject, Kernel) else None
        self.finding = Finding(question, subject, None, answer, self.variables, reason=reason)
        return answer

    def fold(self, node: Node) -> Value:
        """A sum or product over all the steps is evaluated once, on batches, if its body is plain arithmetic."""
        if node.label in ("sum", "prod") and len(node.children) == 1 and len(parts := node.children[0].children) == 2:
            body, clause = parts
            is_over_steps = (
                clause.kind == "for" and clause.children[0].is_name("steps") and "steps" not in self.variables
            )
            if is_over_steps and self.setting.points.height >= _BATCH_FROM and self._is_plain(body, clause.label):
                outer, size = self.variables, self.setting.points.height
                self.variables = {**outer, clause.label: _EVERY_STEP}
                try:
                    if type(batch := self.value(body)) in SCALARS:
                        return batch_total(batch, size) if node.label == "sum" else product(spread(batch, size))
                except (UndefinedError, InputError, NeedsLoopError):
                    pass  # the loop will name the step at fault
                finally:
                    self.variables = outer
        return super().fold(node)

    def _is_plain(self, node: Node, step: str) -> bool:
        if step not in node.free:
            return True
        if node.kind == "item":
            series = ("gamma", "d", "y", *(["x"] if self.setting.dimension == 1 else []))
            is_free = node.label != step and node.label not in self.variables and node.label not in self.constants
            return node.label in series and is_free and len(node.children) == 1 and node.children[0].is_name(step)
        is_arithmetic = node.kind in ("sum", "negative", "power") or (node.kind == "product" and "@" not in node.label)
        return is_arithmetic and all(self._is_plain(child, step) for child in node.children)

    def _batch(self, label: str) -> Scalar:
        if label in ("x", "y"):
            return Column((self.setting.points if label == "x" else self.setting.outcomes).entries)
        steps = self.setting.run.steps
        return (steps.predictions if label == "gamma" else steps.variances).batch

    def changed(self, node: Node) -> ClaimEvaluator:
        """The evaluator for the inside of a `where`."""
        changes = {change.label: self.value(change.children[0]) for change in node.children[1:]}
        inner = ClaimEvaluator(self.setting.changed(**self._changed_parts(changes)), self.constants)
        inner.variables, inner.coordinates = self.variables, self.coordinates
        inner._is_in_condition = self._is_in_condition
        return inner

    def _where(self, node: Node) -> Value:
        inner = self.changed(node)
        value = inner.value(node.children[0])
        self.finding = inner.finding or self.finding
        return value

    def _changed_parts(self, changes: dict[str, Value]) -> dict[str, Any]:
        setting, parts = self.setting, dict[str, Any]()
        if "steps" in changes:
            chosen = [position(step, setting.points.height) for step in as_list(changes["steps"], "steps=")]
            parts["points"] = setting.points.select(chosen)
            if setting.kind == "ridge":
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


def _target(setting: Setting, node: Node) -> Function:
    evaluator = ClaimEvaluator(setting)
    return evaluator.function(evaluator.value(node))


def setting_of(problem: Problem, dimension: int | None, kernels: KernelCache | None = None) -> Setting:
    return Setting(problem, dimension, _target, kernels)
