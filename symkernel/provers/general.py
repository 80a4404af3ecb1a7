"""The proof of a claim for every size, with what the problem fixes taken as known."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from flint import fmpq

from symkernel.errors import SymkernelError
from symkernel.evaluation.data import are_rational, as_term
from symkernel.exact.deciding.exploration import GenericCase
from symkernel.exact.matrices.matrix import from_rows
from symkernel.exact.numbers.relations import tidied
from symkernel.language.arguments import X, Y, sides
from symkernel.language.building import ZERO, number
from symkernel.language.context import KERNEL, KERNELS, METRIC, OUTCOMES, RIDGE, WEIGHTS, Context
from symkernel.language.definitions import filled
from symkernel.language.operators import NEGATIVE, POWER, PRODUCT, SUM
from symkernel.language.substitution import replaced
from symkernel.language.terms import Term
from symkernel.problems.goal import Goal
from symkernel.problems.hypotheses import EQUAL_WEIGHTS
from symkernel.problems.problem import DEFAULT_RIDGE
from symkernel.provers.bilinearity import by_bilinearity
from symkernel.provers.induction import by_induction
from symkernel.provers.lemmas import in_order
from symkernel.provers.reach import require_within_reach
from symkernel.provers.record import Proof, StuckError
from symkernel.spaces.evaluator import setting_of
from symkernel.spaces.kernel import FormulaKernel
from symkernel.spaces.pairs import values_at_pairs
from symkernel.spaces.words.ensembles import ARE_KERNELS
from symkernel.spaces.words.kernels import IS_KERNEL
from symkernel.spaces.words.points import IS_SEMIDEFINITE

_DISTANCES = ("dist", "dist1", "dist2")


def general_proof(goal: Goal, known: Sequence[Term] = ()) -> Proof:
    """Raises StuckError if there is none, and VacuousError if nothing meets the hypotheses."""
    require_within_reach(goal.context)
    extra, context = extra_hypotheses(goal), goal.context.with_values_applied()
    if KERNELS not in context:
        return replace(by_induction(goal, [*known, *_facts_of_steps(context)]), extra=extra)
    proof = by_bilinearity(goal, [*known, *_facts_of_members(context)])
    return replace(proof, extra=extra, lemmas=in_order([*proof.lemmas, *ensemble_lemmas(goal)]))


def ensemble_lemmas(goal: Goal) -> tuple[str, ...]:
    """With the default metric, a lemma puts the members in its space. With any other, that is a hypothesis."""
    return ("bilinearity",) if METRIC in goal.context else ("bilinearity", "inclusion")


def extra_hypotheses(goal: Goal, *, needs_kernel: bool = False) -> tuple[Term, ...]:
    """What every proof rests on, where the claim does not have it already."""
    if goal.claim.dropped & {IS_SEMIDEFINITE, IS_KERNEL}:
        raise StuckError("the lemmas need a semidefinite Gram matrix, and that hypothesis was dropped")
    texts = [IS_KERNEL if needs_kernel else IS_SEMIDEFINITE]
    if KERNELS in goal.context:
        texts = [ARE_KERNELS, IS_KERNEL, "member(f)"]
        if METRIC in goal.context:
            texts.append("all(member(fhat[p]) for p in members)")
    own = {hypothesis.term for hypothesis in goal.hypotheses}
    return tuple(term for term in map(filled, texts) if term not in own)


def _facts_of_members(context: Context) -> list[Term]:
    """What the kernels and the weights that the problem fixes imply, in the words that a proof knows."""
    facts = [filled("n == count", count=number(len(context[KERNELS])))] if context[KERNELS] else []
    weights = context[WEIGHTS]
    is_numeric = bool(weights) and are_rational(weights)
    if WEIGHTS not in context or (is_numeric and min(weights) == max(weights)):
        facts.append(filled(EQUAL_WEIGHTS))
    elif is_numeric and min(weights) >= 0:
        facts.append(filled("all(w[p] >= 0 for p in members)"))
    return facts


def _facts_of_steps(context: Context) -> list[Term]:
    """What the ridge and the kernel that the problem fixes imply, in the words that a proof knows."""
    facts = []
    if OUTCOMES in context and (ridge := as_term(context[RIDGE])) != DEFAULT_RIDGE:
        facts.append(filled("a == value", value=ridge))
    if (diagonal := _constant_diagonal(context)) is not None:
        facts.append(filled("all(K(x[t], x[t]) == value for t in steps)", value=number(diagonal)))
    return facts


def _is_branchless(formula: Term) -> bool:
    return all(
        part.word in (None, SUM, PRODUCT, NEGATIVE)
        or (part.word is POWER and not part.parts[1].free)
        or part.is_word("pi", "exp", "sin", "cos", "sqrt", "abs", "dot", *_DISTANCES)
        for part in formula.walk()
    )


def _is_radial(formula: Term) -> bool:
    """Whether the points enter only through their distance, which on the diagonal is 0 in every dimension."""
    distances = {part: ZERO for part in formula.walk() if part.is_word(*_DISTANCES) and set(part.parts) <= {X, Y}}
    return not sides(replaced(formula, distances))


def _constant_diagonal(context: Context) -> fmpq | None:
    """K(u, u), if it is the same rational at every point in every dimension that the problem allows."""
    if not isinstance(formula := context[KERNEL], Term):
        return None
    kernel = setting_of(context).kernel
    assert isinstance(kernel, FormulaKernel)
    with suppress(SymkernelError), GenericCase([[]]) as case:
        point = from_rows([kernel.domain.symbolic_point()], kernel.dimension)
        value = tidied(values_at_pairs(kernel.formula, point, point)[0])
        # In a formula that takes no branch, a condition on a parameter can only be that a divisor is not zero.
        variables = set(kernel.domain.symbol_names())
        on_parameters = all(condition.ring.symbols.isdisjoint(variables) for condition in case.conditions())
        is_sure = not case.conditions() or (on_parameters and _is_branchless(formula))
        if type(value) is fmpq and is_sure and (not kernel.any_dimension or _is_radial(formula)):
            return value
    return None
