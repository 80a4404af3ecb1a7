"""The hypotheses that a claim gets without stating them: from its problem, its words and its givens."""

from __future__ import annotations

from symkernel.language.building import word
from symkernel.language.context import DOMAIN, KERNELS, POINTS, RIDGE, WEIGHTS, Hypothesis
from symkernel.language.definitions import filled, unfolded
from symkernel.language.sorts import FUNCTION, POINT
from symkernel.language.terms import Term
from symkernel.language.text import text_of
from symkernel.problems.goal import Goal
from symkernel.spaces.words.ensembles import ARE_KERNELS
from symkernel.spaces.words.kernels import IS_KERNEL
from symkernel.spaces.words.points import IS_SEMIDEFINITE

EQUAL_WEIGHTS = "all(w[p] == 1/n for p in members)"
_IN_ORDER = (ARE_KERNELS, IS_KERNEL, IS_SEMIDEFINITE)


def brought_by(term: Term) -> set[str]:
    """The hypotheses that the term's words need in order to have their meaning."""
    found = {text for word in term.words for text in word.hypotheses}
    return found | {ARE_KERNELS} if IS_KERNEL in found and term.uses("kernel[]") else found


def all_hypotheses(goal: Goal, *, is_open: bool) -> list[Hypothesis]:
    """The goal's own with the implicit ones. Each comes after those that it needs in order to have a meaning."""
    context, first, later = goal.context, list[Hypothesis](), list[Hypothesis]()
    for hypothesis in goal.hypotheses:
        is_simple = not brought_by(hypothesis.term) and hypothesis.term.free.isdisjoint(context.givens)
        (first if is_simple else later).append(hypothesis)
    if isinstance(ridge := context[RIDGE], Term) and any(map(context.is_open, ridge.free)):
        first.insert(0, Hypothesis("a > 0", filled("a > 0"), stated=True))
    texts = [*_of_the_data(goal, is_open=is_open), *_of_the_words(goal, [h.term for h in later])]
    implicit = [Hypothesis(text, filled(text)) for text in texts]
    for given in context.givens:
        if given.sort == POINT or not context.is_open(given):
            term = word("in_domain" if given.sort == POINT else "member", given)
            implicit.append(Hypothesis(text_of(term), term))
    return list({hypothesis.term: hypothesis for hypothesis in (*first, *implicit, *later)}.values())


def _of_the_data(goal: Goal, *, is_open: bool) -> list[str]:
    """What reading the problem could not check, because symbols or open parts are involved."""
    with_formulas, texts = {part for part, _ in goal.problem.formulas}, []
    if DOMAIN in goal.context and POINTS in with_formulas:
        texts.append("all(in_domain(x[t]) for t in steps)")
    if WEIGHTS in with_formulas:
        texts.append("sum(w[p] for p in members) == 1")
    # On data the default weights are data. Where the data vary, they restrict what the claim is about.
    has_default_weights = is_open and KERNELS in goal.context and WEIGHTS not in goal.context
    if has_default_weights and any(unfolded(term).uses("w[]") for term in goal.terms):
        texts.append(EQUAL_WEIGHTS)
    return texts


def _of_the_words(goal: Goal, hypotheses: list[Term]) -> list[str]:
    texts = set[str]().union(*map(brought_by, [goal.conclusion, *hypotheses]))
    if any(given.sort == FUNCTION for given in goal.context.givens):
        texts.add(IS_KERNEL)
    texts -= {*goal.claim.dropped, *([ARE_KERNELS] if IS_KERNEL in goal.claim.dropped else [])}
    return [text for text in _IN_ORDER if text in texts] + sorted(texts.difference(_IN_ORDER))
