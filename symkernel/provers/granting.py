"""The hypotheses that `prove` may add to a claim. A verdict lists each one.

What "every kernel" means may be assumed of a kernel that is open. Of one that the problem fixes, it must be true.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from symkernel.errors import InputError, UndecidedError
from symkernel.language.arguments import sides
from symkernel.language.building import ONE, whole_literal
from symkernel.language.canonical import canonical
from symkernel.language.context import KERNEL, KERNELS, METRIC, PARTS, POINTS, TARGET
from symkernel.language.definitions import filled, unfolded
from symkernel.language.operators import NEGATIVE, POWER, PRODUCT, SUM
from symkernel.language.sorts import NUMBER
from symkernel.language.terms import Term
from symkernel.language.text import text_of
from symkernel.problems.goal import Goal
from symkernel.problems.outcomes import closed_outcome, outcomes
from symkernel.provers.failures import StuckError
from symkernel.spaces.evaluator import setting_of
from symkernel.spaces.setting import OpenDimensionError
from symkernel.spaces.words.ensembles import ARE_KERNELS
from symkernel.spaces.words.kernels import IS_KERNEL
from symkernel.spaces.words.points import IS_SEMIDEFINITE

_OF_KERNELS = (IS_KERNEL, IS_SEMIDEFINITE, ARE_KERNELS)
_OF_FINITE_RANK = ("psd(Sigma)", "dim >= 0")
_OF_MEMBERS = ("member(f)", "all(member(fhat[p]) for p in members)")


def is_routine(term: Term) -> bool:
    """Whether it says only that the kernels are kernels, that their rank is finite, or that errors have a norm."""
    return term in map(filled, (*_OF_KERNELS, *_OF_FINITE_RANK, *_OF_MEMBERS))


def granted(goal: Goal, needed: Sequence[Term]) -> list[Term]:
    """Hypotheses that give all of these. Raises StuckError if one may not be assumed."""
    return [_granted(goal, term) for term in needed]


def _granted(goal: Goal, needed: Term) -> Term:
    is_of_gram, is_open = needed == filled(IS_SEMIDEFINITE), _is_about_an_open_kernel(goal, needed)
    term = filled(IS_KERNEL) if is_of_gram and (is_open or goal.context.is_open(POINTS)) else needed
    if needed in map(filled, _OF_KERNELS) and goal.claim.dropped & {IS_SEMIDEFINITE, IS_KERNEL}:
        raise StuckError(f"a proof needs {text_of(needed)}, and that hypothesis was dropped")
    if needed in map(filled, _OF_MEMBERS):
        if needed not in memberships(goal):
            raise StuckError(f"a proof needs the hypothesis {text_of(needed)}")
    elif not is_open:
        # Whatever the number of inputs, a polynomial has finitely many features.
        is_finite = term in map(filled, _OF_FINITE_RANK) and all(map(_is_polynomial, goal.context.sources))
        _require_true(goal, filled(IS_KERNEL) if is_finite and not goal.context.is_open(KERNELS) else term)
    elif canonical(term) in (canonical(own) for own in goal.conclusion.walk() if own.size == term.size):
        raise StuckError(f"a proof would have to assume {text_of(term)}, which the claim itself speaks of")
    return term


def memberships(goal: Goal) -> list[Term]:
    """That an ensemble's errors have a norm. It is not assumed in a claim about membership, or after any `drop`."""
    if TARGET not in goal.context or goal.claim.dropped or goal.conclusion.uses("member"):
        return []
    return list(map(filled, _OF_MEMBERS if METRIC in goal.context else _OF_MEMBERS[:1]))


def _is_about_an_open_kernel(goal: Goal, term: Term) -> bool:
    context, plain = goal.context, unfolded(term)
    if term.is_word("in_domain"):
        return False
    if any(own.sort == KERNEL.sort and context.is_open(own) for own in term.free):
        return True
    if context.is_open(KERNELS) and plain.uses("kernel[]"):
        return True
    return not context.sources and any(word.needs in PARTS for word in plain.words)


def _is_polynomial(formula: object) -> bool:
    """Whether it is plainly one in the coordinates of its two points."""
    if not isinstance(formula, Term):
        return False
    if not sides(formula) or not formula.parts:
        return True
    if formula.word is POWER:
        return (whole_literal(formula.parts[1]) or -1) > 0 and _is_polynomial(formula.parts[0])
    divisors = [part for mark, part in zip(formula.marks, formula.parts) if mark == "/"]
    is_plain = formula.word in (SUM, PRODUCT, NEGATIVE) or formula.is_word("dot", "dist2")
    return is_plain and not any(map(sides, divisors)) and all(map(_is_polynomial, formula.parts))


def _require_true(goal: Goal, term: Term) -> None:
    """Raises StuckError unless it is true of what the problem fixes, wherever the hypotheses on its symbols are."""
    context = goal.context
    is_symbol = {own: own.sort == NUMBER and own.role == "symbol" for own in context.values}
    values = {own: value for own, value in context.values.items() if value is not None or is_symbol[own]}
    values |= {} if context.sources else {KERNEL: ONE}  # The term is not about it, but every setting has a kernel.
    missing = {own.name for own in context.values.keys() - values.keys()}
    is_shown, advice = False, ""
    if term.free <= values.keys() and not any(word.needs in missing for word in term.words):
        on_symbols = [
            own
            for own in goal.hypotheses
            if all(map(is_symbol.get, own.term.free)) and all(word.needs is None for word in own.term.words)
        ]
        declarations = {given: own for given, own in context.declarations.items() if given in term.free}
        values = {own: value for own, value in values.items() if own in declarations or own not in context.givens}
        fixed = replace(context, values=values, hypotheses=tuple(on_symbols), declarations=declarations)
        try:
            is_shown = _is_always_true(replace(goal, context=fixed, conclusion=term))
        except OpenDimensionError:
            advice = " for every number of inputs. Give input_dim"
        except (InputError, UndecidedError):
            is_shown = False
    if not is_shown:
        raise StuckError(f"a proof needs {text_of(term)}, which is not shown of what the problem fixes{advice}")


def _is_always_true(goal: Goal) -> bool:
    setting = setting_of(goal.context)
    found = [closed_outcome(goal, setting)] if goal.is_closed else (own for _, _, own in outcomes(goal, setting))
    return all(outcome.result in ("true", "excluded") for outcome in found)
