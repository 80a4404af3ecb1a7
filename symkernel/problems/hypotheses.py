"""The hypotheses that a claim gets without stating them: from its problem, its words and its givens."""

from __future__ import annotations

from symkernel.language.context import DOMAIN, POINTS, RIDGE, TARGET, WEIGHTS, Context, Hypothesis
from symkernel.language.definitions import filled, unfolded
from symkernel.language.operators import WHERE
from symkernel.language.sorts import Sort
from symkernel.language.terms import Applied, Term
from symkernel.language.words import word_named
from symkernel.problems.givens import hypotheses_of
from symkernel.problems.goal import Goal
from symkernel.spaces.words.ensembles import ARE_KERNELS
from symkernel.spaces.words.kernels import IS_KERNEL
from symkernel.spaces.words.points import IS_SEMIDEFINITE

EQUAL_WEIGHTS = "all(w[p] == 1/n for p in members)"
_IN_ORDER = (ARE_KERNELS, IS_KERNEL, IS_SEMIDEFINITE)


def brought_by(term: Term) -> set[str]:
    """The hypotheses that the term's words need in order to have their meaning."""
    found = _on_this_problem(term)
    return found | {ARE_KERNELS} if IS_KERNEL in found and term.uses("kernel[]") else found


def _on_this_problem(term: Term) -> set[str]:
    """Under a `where` with another kernel or other points, a word is undefined if its hypotheses fail there."""
    if WHERE not in term.words:
        return {text for word in term.words for text in word.hypotheses}
    own, inner = set(term.word.hypotheses if term.word else ()), list(map(_on_this_problem, term.parts))
    if term.word is WHERE:
        inner[0] -= {IS_SEMIDEFINITE} if "points" in term.marks else set()
        inner[0] -= {IS_SEMIDEFINITE, IS_KERNEL} if "kernel" in term.marks else set()
    return own.union(*inner)


def all_hypotheses(goal: Goal, *, is_open: bool) -> list[Hypothesis]:
    """The goal's own with the implicit ones. Each comes after those that it needs in order to have a meaning."""
    context, first, later = goal.context, list[Hypothesis](), list[Hypothesis]()
    for hypothesis in goal.hypotheses:
        is_simple = not brought_by(hypothesis.term) and hypothesis.term.free.isdisjoint(context.givens)
        (first if is_simple else later).append(hypothesis)
    ridges = context[RIDGE] if context.has_ridge_for_each_point else [context[RIDGE]]
    if any(isinstance(ridge, Term) and any(map(context.is_open, ridge.free)) for ridge in ridges):
        first.insert(0, _positive_ridge(context))
    texts = [*_of_the_data(goal, is_open=is_open), *_of_the_words(goal, [h.term for h in later])]
    implicit = [Hypothesis(text, filled(text)) for text in texts]
    implicit += hypotheses_of(context)
    return list({hypothesis.term: hypothesis for hypothesis in (*first, *implicit, *later)}.values())


def _positive_ridge(context: Context) -> Hypothesis:
    if not context.has_ridge_for_each_point:
        return Hypothesis("a > 0", filled("a > 0"), stated=True)
    column = Applied(word_named("a"), sort=Sort("matrix", "T", 1))
    return Hypothesis("all(a[t] > 0 for t in steps)", filled("all(a[t] > 0 for t in steps)", a=column), stated=True)


def _of_the_data(goal: Goal, *, is_open: bool) -> list[str]:
    """What reading the problem could not check, because symbols or open parts are involved."""
    with_formulas, texts = {part for part, _ in goal.problem.formulas}, []
    if DOMAIN in goal.context and POINTS in with_formulas:
        texts.append("all(in_domain(x[t]) for t in steps)")
    if WEIGHTS in with_formulas:
        texts.append("sum(w[p] for p in members) == 1")
    # On data the default weights are data. Where the data vary, they restrict what the claim is about.
    has_default_weights = is_open and TARGET in goal.context and WEIGHTS not in goal.context
    if has_default_weights and any(unfolded(term).uses("w[]") for term in goal.terms):
        texts.append(EQUAL_WEIGHTS)
    return texts


def _of_the_words(goal: Goal, hypotheses: list[Term]) -> list[str]:
    texts = set[str]().union(*map(brought_by, [goal.conclusion, *hypotheses]))
    if any(own.kind == "function" and own.space is None for own in goal.context.declarations.values()):
        texts.add(IS_KERNEL)
    texts -= {*goal.claim.dropped, *([ARE_KERNELS] if IS_KERNEL in goal.claim.dropped else [])}
    return [text for text in _IN_ORDER if text in texts] + sorted(texts.difference(_IN_ORDER))
