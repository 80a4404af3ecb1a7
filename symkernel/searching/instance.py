"""One way to fill in what a problem leaves open, and the test of a claim on it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from symkernel.evaluation.data import Datum, Table, symbols_in, value_of
from symkernel.exact.numbers.quotient import ONE
from symkernel.language.parser import parse
from symkernel.language.tree import Node
from symkernel.problems.claim import Claim
from symkernel.problems.evaluation import setting_of
from symkernel.problems.goal import prepare
from symkernel.problems.outcomes import Outcome, closed_outcome
from symkernel.problems.problem import DEFAULT_RIDGE, Problem
from symkernel.problems.reading import as_tree
from symkernel.problems.setting import KernelCache, Setting
from symkernel.problems.theorem import Theorem
from symkernel.spaces.domain import Domain
from symkernel.spaces.indefinite import failing_subset


class Instance(NamedTuple):
    """A part is None if the problem fixes it or has no use for it. `numbers` are for symbols and for givens."""

    dimension: int
    kernels: tuple[Node, ...] | None = None
    points: Table | None = None
    outcomes: tuple[Datum, ...] | None = None
    ridge: Datum | None = None
    target: Node | None = None
    weights: tuple[Datum, ...] | None = None
    numbers: Mapping[str, Datum] = {}


class Field:
    """A claim on a problem with open parts: which they are, and how to test the claim once they are filled in."""

    def __init__(self, claim: Claim, problem: Problem, others: Sequence[Claim] = ()) -> None:
        if isinstance(claim, Theorem) and claim.kernel is not None and not problem.sources:
            problem = replace(problem, kernel=claim.kernel)
        self.claim, self.problem, self.others = claim, problem, others
        self.goal = goal = prepare(claim, problem, others=others, is_open=True)
        self.kind, self.kernels = goal.kind, KernelCache()
        table = next((source for source in problem.sources if isinstance(source, tuple)), None)
        ridge = problem.ridge_or_default
        self.varies_kernels = problem.kernel is None and problem.kernels is None
        # A formula that no rule settles can be shown not to be a kernel only by points.
        self.hunts_points = (
            self.kind == "kernel" and isinstance(problem.kernel, Node) and goal.conclusion == parse("psd(K)")
        )
        self.varies_points = (self.kind != "kernel" or self.hunts_points) and problem.points is None and table is None
        self.varies_outcomes = self.kind == "ridge" and problem.outcomes is None
        self.varies_ridge = self.kind == "ridge" and ridge == DEFAULT_RIDGE and "a" not in problem.values
        self.varies_target = self.kind == "ensemble" and problem.target is None
        self.varies_weights = problem.weights == "any"
        known = next((part for part in (problem.points, problem.outcomes, table) if part is not None), None)
        self.size = None if known is None else len(known)
        members = problem.kernels or (problem.weights if isinstance(problem.weights, tuple) else None)
        self.members = None if members is None else len(members)
        in_ridge = symbols_in(ridge) if isinstance(ridge, Node) and ridge != DEFAULT_RIDGE else set()
        self.data_symbols = sorted((problem.data_symbols | in_ridge).difference(problem.values))
        self.symbols = sorted({*self.data_symbols, *goal.symbols})

    @property
    def varies_data(self) -> bool:
        parts = (self.varies_kernels, self.varies_points, self.varies_outcomes, self.varies_target, self.varies_weights)
        return any(parts)

    def filled(self, instance: Instance, symbols: Sequence[str]) -> Problem:
        """The problem with the instance's parts, and values for these symbols."""
        changes: dict[str, Any] = {
            key: part for key, part in zip(instance._fields[2:-1], instance[2:-1]) if part is not None
        }
        if instance.kernels is not None:
            changes |= {"kernels": instance.kernels} if self.kind == "ensemble" else {"kernel": instance.kernels[0]}
        if self.kind == "kernel" and instance.points is None and (instance.dimension > 1 or not self.goal.dimension):
            changes["input_dim"] = instance.dimension
        if fixed := {label: as_tree(instance.numbers[label]) for label in symbols if label in instance.numbers}:
            changes["values"] = {**self.problem.values, **fixed}
        return replace(self.problem, **changes)

    def setting(self, instance: Instance) -> Setting:
        setting = setting_of(self.filled(instance, self.data_symbols), instance.dimension, self.kernels)
        setting.unknown = lambda label: value_of(instance.numbers.get(label, ONE), "a symbol")
        setting.has_remainders = False  # a witness has to be written down
        return setting

    def test(self, instance: Instance) -> Outcome:
        if self.problem.domain is not None:
            domain = Domain(self.problem.domain, instance.dimension)
            if not all(domain.has(point) for point in instance.points or ()):
                return Outcome("excluded", "the points are in the domain")
        setting = self.setting(instance)
        if self.hunts_points:
            points = list({str(point): list(point) for point in instance.points or ()}.values())
            if not failing_subset(setting.kernel, points):  # type: ignore[arg-type]
                return Outcome("true")
        return closed_outcome(self.goal, setting)


def simplicity(instance: Instance) -> tuple[int, ...]:
    """Smaller is simpler: fewer points, then fewer kernels, then fewer inputs, then less to write."""
    cells = [cell for row in instance.points or () for cell in row]
    cells += [*(instance.outcomes or ()), *(instance.weights or ()), *instance.numbers.values()]
    cells += [part for part in (*(instance.kernels or ()), instance.ridge, instance.target) if part is not None]
    return len(instance.points or ()), len(instance.kernels or ()), instance.dimension, sum(map(length, cells))


def length(datum: Datum) -> int:
    """0, 1, -1, 2, 1/2, … cost ever more; a power of ten costs less than its neighbours; a formula costs its parts."""
    if isinstance(datum, Node):
        return sum(length(node.label) if node.kind == "number" else 3 for node in datum.walk())
    return _digits(abs(datum.p)) + (0 if datum.q == 1 else _digits(datum.q)) + (datum < 0)


def _digits(whole: Any) -> int:
    return 2 * int(whole.bit_length()) + 2 * len(str(whole).rstrip("0")[1:]) + int(whole == 3)
