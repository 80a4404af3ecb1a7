"""What a claim's context leaves open, and the test of the claim on one instance of that."""

from __future__ import annotations

from collections.abc import Sequence
from copy import copy
from dataclasses import replace

from symkernel.evaluation.data import as_term, value_of
from symkernel.exact.numbers.quotient import ONE
from symkernel.language.context import DOMAIN, INPUT_DIM, KERNEL, PARTS, POINTS, RIDGE, Context
from symkernel.language.definitions import filled
from symkernel.language.formulas import Formula
from symkernel.language.terms import Term, Variable
from symkernel.problems.claim import Claim
from symkernel.problems.givens import as_formula
from symkernel.problems.goal import Goal
from symkernel.problems.outcomes import Outcome, closed_outcome
from symkernel.problems.preparation import prepare
from symkernel.problems.problem import DEFAULT_RIDGE, Problem
from symkernel.problems.theorem import Theorem
from symkernel.searching.instance import Instance, is_free_object
from symkernel.spaces.domain import Domain
from symkernel.spaces.evaluator import setting_of
from symkernel.spaces.indefinite import failing_subset
from symkernel.spaces.setting import KernelCache, Setting


class SearchSpace:
    """A claim on a problem with open parts. `others` are the other claims of the same file.

    `open` has the declarations that an instance gives values to: the parts, and then the symbols and givens by name.
    `data_symbols` are those of the symbols that occur in the fixed parts. `lengths` are the names of the sizes
    of the lists and matrices, but for the number of inputs.
    """

    def __init__(self, claim: Claim, problem: Problem, others: Sequence[Claim] = ()) -> None:
        if isinstance(claim, Theorem) and claim.kernel is not None and not problem.sources:
            problem = problem.with_parts({KERNEL: claim.kernel})
        self.claim, self.problem, self.others = claim, problem, others
        self.goal = goal = prepare(claim, problem, others=others, is_open=True)
        # A formula that no rule settles can be shown not to be a kernel only by points.
        self.hunts_points = (
            POINTS not in goal.context and isinstance(problem[KERNEL], Term) and goal.conclusion == filled("psd(K)")
        )
        context = _with_ridge_open(goal.context).with_open([POINTS] if self.hunts_points else [])
        sizes = {size for own in context.declarations.values() for size in own.size_names}
        self._has_inputs = INPUT_DIM.name in sizes or any(part in context for part in PARTS.values())
        self.context = context = context if self._has_inputs else context.with_sizes(input_dim=1)
        named = [own for _, own in sorted(context.named.items()) if own.role != "size"]
        self.open = list(filter(context.is_open, [*PARTS.values(), *named]))
        self.data_symbols = [own for own in self.open if own.role == "symbol" and own in problem.context]
        sizes |= {str(own.sort.rows) for own in context.values if own.role == "part" and own.sort.kind == "list"}
        self.lengths = sorted({*sizes, *context.open_sizes} - {INPUT_DIM.name})
        self.has_free_objects = bool(context.open_sizes) or any(map(is_free_object, self.open))
        self._kernels: KernelCache = {}

    def also_assuming(self, terms: Sequence[Term]) -> SearchSpace:
        """The same space, in which an instance must meet these hypotheses too."""
        other = copy(self)
        other.goal = self.goal.also_assuming(terms)
        other.context = replace(self.context, hypotheses=other.goal.hypotheses)
        return other

    def varies(self, part: Variable) -> bool:
        return self.context.is_open(part)

    @property
    def varies_data(self) -> bool:
        """Whether a part, a size or a kernel is open, which `check` refuses. It takes an open ridge as a symbol."""
        is_needed = (own.sort == KERNEL.sort or (own.role == "part" and own != RIDGE) for own in self.open)
        return bool(self.context.open_sizes) or any(is_needed)

    def goal_at(self, instance: Instance, goal: Goal | None = None) -> Goal:
        """The goal, by default the claim's own, with the instance's free objects."""
        goal, objects = goal or self.goal, instance.free_objects
        return replace(goal, context=goal.context.with_values(objects)) if objects else goal

    def setting(self, instance: Instance) -> Setting:
        """The instance's objects. The symbols that only the claim has are looked up as it is evaluated."""
        values, unknowns = _parts_of(instance) | instance.free_objects, instance.unknowns
        values |= {symbol: as_term(instance.values[symbol]) for symbol in self.data_symbols}
        setting = setting_of(self.context.with_values(values).with_sizes(**instance.sizes), self._kernels)
        setting.unknown = lambda name: value_of(unknowns.get(name, ONE))
        setting.has_remainders = False  # A witness has to be written down.
        return setting

    def test(self, instance: Instance) -> Outcome:
        """What the claim comes to on the instance."""
        points = instance.values.get(POINTS, ())
        if DOMAIN in self.context and not all(map(Domain(self.context[DOMAIN], instance.dimension).has, points)):
            return Outcome("excluded", "the points are in the domain")
        setting = self.setting(instance)
        if self.hunts_points and not failing_subset(setting.kernel, list({str(p): list(p) for p in points}.values())):
            return Outcome("true")
        return closed_outcome(self.goal_at(instance), setting)

    def problem_at(self, instance: Instance) -> Problem:
        """The problem with the instance's parts, free objects and sizes, and its inputs if no points show them."""
        declarations = self.context.declarations
        values = {name: Formula.of(instance.sizes[name]) for name in self.context.open_sizes}
        values |= {own.name: as_formula(declarations[own], value) for own, value in instance.free_objects.items()}
        problem = self.problem.with_parts(_parts_of(instance)).with_values(values)
        if not self._has_inputs:
            return problem
        is_implied = instance.dimension == 1 and (POINTS in problem or self.goal.dimension is not None)
        return problem if problem[POINTS] or is_implied else problem.with_parts({INPUT_DIM: instance.dimension})


def _parts_of(instance: Instance) -> dict[Variable, object]:
    return {variable: value for variable, value in instance.values.items() if variable.role == "part"}


def _with_ridge_open(context: Context) -> Context:
    """The context with the ridge itself open, if that is only the open symbol a."""
    if context[RIDGE] != DEFAULT_RIDGE or not context.is_open(DEFAULT_RIDGE):
        return context
    values = {variable: value for variable, value in context.values.items() if variable != DEFAULT_RIDGE}
    return replace(context, values=values | {RIDGE: None})
