"""The proof of a claim for every size, with what the problem fixes taken as known."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from flint import fmpq

from symkernel.errors import SymkernelError
from symkernel.evaluation.data import symbols_in
from symkernel.exact.deciding.exploration import GenericCase
from symkernel.exact.matrices.matrix import from_rows
from symkernel.exact.numbers.relations import tidied
from symkernel.language.parser import parse
from symkernel.language.tree import Node, number, substitute
from symkernel.problems.evaluation import setting_of
from symkernel.problems.goal import EQUAL_WEIGHTS, Goal
from symkernel.problems.problem import DEFAULT_RIDGE, Problem
from symkernel.problems.reading import as_tree
from symkernel.provers.bilinearity import by_bilinearity
from symkernel.provers.formulas import filled
from symkernel.provers.induction import by_induction
from symkernel.provers.lemmas import in_order
from symkernel.provers.record import Proof, StuckError
from symkernel.spaces.kernel import FormulaKernel
from symkernel.spaces.pairs import values_at_pairs


def symbols_of(goal: Goal, problem: Problem) -> frozenset[str]:
    in_ridge = symbols_in(problem.ridge) - {"a"} if isinstance(problem.ridge, Node) else set()
    return (goal.symbols | problem.data_symbols | in_ridge).difference(problem.values)


def general_proof(goal: Goal, problem: Problem, known: Sequence[Node] = ()) -> Proof:
    """Raises StuckError if there is none, and VacuousError if nothing meets the hypotheses."""
    if goal.kind == "kernel":
        raise StuckError("it is about no points and no members, so there is nothing to induct on")
    extra = extra_hypotheses(goal, problem)
    facts = [*known, *known_facts(goal, problem)]
    if goal.kind != "ensemble":
        return replace(by_induction(goal, symbols_of(goal, problem), facts), extra=extra)
    proof = by_bilinearity(goal, symbols_of(goal, problem), facts)
    return replace(proof, extra=extra, lemmas=in_order([*proof.lemmas, *ensemble_lemmas(problem)]))


def ensemble_lemmas(problem: Problem) -> tuple[str, ...]:
    """With the default metric, a lemma puts the members in its space. With any other, that is a hypothesis."""
    return ("bilinearity", "inclusion") if problem.metric is None else ("bilinearity",)


def extra_hypotheses(goal: Goal, problem: Problem, *, needs_kernel: bool = False) -> tuple[Node, ...]:
    """What every proof rests on, where the claim does not have it already."""
    if goal.claim.dropped & {"psd(G)", "psd(K)"}:
        raise StuckError("the lemmas need a semidefinite Gram matrix, and that hypothesis was dropped")
    texts = ["psd(K)" if needs_kernel else "psd(G)"]
    if goal.kind == "ensemble":
        texts = ["all(psd(kernel[p]) for p in members)", "psd(K)", "member(f)"]
        if problem.metric is not None:
            texts.append("all(member(fhat[p]) for p in members)")
    own = {hypothesis.node for hypothesis in goal.hypotheses}
    return tuple(node for node in map(parse, texts) if node not in own)


def known_facts(goal: Goal, problem: Problem) -> list[Node]:
    """What the parts that the problem fixes imply, in the words that a proof knows."""
    closed = problem.with_values_applied()
    if goal.kind == "ensemble":
        facts = [filled("n == count", count=number(len(closed.kernels)))] if closed.kernels else []
        weights = closed.weights
        numbers = [weight for weight in weights if isinstance(weight, fmpq)] if isinstance(weights, tuple) else []
        is_numeric = bool(numbers) and len(numbers) == len(weights or ())
        if weights is None or (is_numeric and min(numbers) == max(numbers)):
            facts.append(parse(EQUAL_WEIGHTS))
        elif is_numeric and min(numbers) >= 0:
            facts.append(parse("all(w[p] >= 0 for p in members)"))
        return facts
    ridge = substitute(as_tree(problem.ridge_or_default), problem.values)
    facts = (
        [Node("compare", [DEFAULT_RIDGE, ridge], ("==",))] if goal.kind == "ridge" and ridge != DEFAULT_RIDGE else []
    )
    if (diagonal := _constant_diagonal(goal, closed)) is not None:
        facts.append(filled("all(K(x[t], x[t]) == value for t in steps)", value=number(diagonal)))
    return facts


def _is_branchless(formula: Node) -> bool:
    return all(
        part.kind in ("number", "name", "sum", "product", "negative")
        or (part.kind == "power" and not part.children[1].free)
        or part.is_call("exp", "sin", "cos", "sqrt", "abs", "dot", "dist", "dist1", "dist2")
        for part in formula.walk()
    )


def _constant_diagonal(goal: Goal, problem: Problem) -> fmpq | None:
    """K(u, u), if it is the same rational at every point in every dimension that the problem allows."""
    if not isinstance(problem.kernel, Node):
        return None
    kernel = setting_of(problem, goal.dimension).kernel
    assert isinstance(kernel, FormulaKernel)
    distances = [part for part in problem.kernel.walk() if part.is_call("dist", "dist1", "dist2")]
    is_radial = sum(len(part.free & {"x", "y"}) for part in distances) == sum(
        part.label in ("x", "y") for part in problem.kernel.walk()
    )
    with suppress(SymkernelError), GenericCase([[]]) as case:
        point = from_rows([kernel.domain.symbolic_point()], kernel.dimension)
        value = tidied(values_at_pairs(kernel.formula, point, point)[0])
        is_plain = all(side.kind == "name" for part in distances for side in part.children)
        # In a formula that takes no branch, a condition on a parameter can only be that a divisor is not zero.
        variables = set(kernel.domain.symbol_names())
        on_parameters = all(condition.ring.symbols.isdisjoint(variables) for condition in case.conditions())
        is_sure = not case.conditions() or (on_parameters and _is_branchless(problem.kernel))
        if type(value) is fmpq and is_sure and (not kernel.any_dimension or (is_radial and is_plain)):
            return value
    return None
