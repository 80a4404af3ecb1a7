"""Making a rule of an equation."""

from __future__ import annotations

from flint import fmpq

from symkernel.checker.expressions import Expr, number, of_letter, of_monomial, of_word
from symkernel.checker.facts import Fact, Statement
from symkernel.checker.letters import let, unit
from symkernel.checker.nodes import Letter
from symkernel.checker.rewriting import Rewriter
from symkernel.provers.algebra.knowledge import LEARNERS, WITH_ARGUMENTS, Effort, Knowledge, restated, times
from symkernel.provers.algebra.shapes import (
    all_letters,
    coefficients,
    letters_in,
    monomial_order,
    occurs,
    plain,
    weight,
    word_order,
)
from symkernel.provers.derived import Derived, by

_MOST_TERMS = 60
_HALF = number(fmpq(1, 2))


def solved_atom(form: Expr) -> tuple[Letter, Expr] | None:
    """An atom of a number, and its coefficient, if it occurs just once, to the first power and beside units alone."""
    found = []
    for (monomial, _), c in form.terms.items():
        others = [pair for pair in monomial if pair[0].kind != "unit"]
        if len(others) == 1 and others[0][1] == 1:
            factor = of_monomial(tuple(pair for pair in monomial if pair not in others), c)
            if not occurs(atom := others[0][0], form - factor * of_letter(atom)):
                found.append((atom, factor))
    return max(found, key=lambda pair: (len(all_letters(pair[0])), weight(pair[0]), pair[0].key), default=None)


def _leading(knowledge: Knowledge, form: Expr) -> tuple[Expr, Expr] | None:
    """The word or monomial that the equation is solved for, and its coefficient, which is not 0."""
    if not form.is_number:
        word, factor = max(coefficients(form).items(), key=lambda pair: word_order(pair[0]))
        is_divisor = word and (factor.is_unit or knowledge.prove(Statement(factor, "!="), Effort.EVIDENT))
        return (of_word(word, form.rows), factor) if is_divisor else None
    if solved := solved_atom(form):
        return of_letter(solved[0]), solved[1]
    (monomial, _), c = max(form.terms.items(), key=lambda term: monomial_order(term[0][0]))
    lead, units = (tuple(pair for pair in monomial if (pair[0].kind == "unit") == flag) for flag in (False, True))
    if lead:
        return of_monomial(lead), of_monomial(units, c)
    # One unit is a multiple of others, as when the problem fixes the ridge.
    for (own, _), own_c in form.terms.items() if len(form.terms) == 2 else ():
        for atom in (atom for atom, k in own if k == 1 and atom not in knowledge.open_units):
            if atom not in (form - of_monomial(own, own_c)).letters:
                return of_letter(atom), of_monomial(own, own_c) * of_letter(atom) ** -1
    return None


def _would_loop(left: Expr, right: Expr) -> bool:
    """Whether rewriting would find the left side in the right, if only inside a closed word or an argument."""
    probe = Rewriter([Fact(Statement(left, "=="))])
    inside = {own for letter in letters_in(right) if letter.kind in WITH_ARGUMENTS for own in all_letters(letter)}
    return bool(probe.rewritten(right)[1]) or (left.letter is not None and plain(left.letter) in inside)


def _name_symmetric(knowledge: Knowledge, equation: Derived) -> None:
    """A rule rewrites the transpose of its word too, so neither w = w* nor w = -w* can be one.

    The word becomes a new symmetric letter S, or S - S* for a new letter that is half of it.
    """
    word, is_even = equation.left, equation.right == equation.left.T
    name = let("S", _HALF * (word + word.T) if is_even else _HALF * word)
    knowledge.prepared[name.letters[0]] = True
    meaning = by("definition", name)
    parts = [times(_HALF, equation), times(number(-1), meaning), *[by("transpose", meaning)] * (not is_even)]
    value = name if is_even else name - name.T
    knowledge.add_rule(restated(Statement(word, "==", value), *parts, reason=equation.reason))


def orient(knowledge: Knowledge, equation: Derived, reason: str = "", *, may_name: bool = True) -> bool:
    """Add what is new in the equation as a rule. Gives False if it cannot be one."""
    factor, form = knowledge.cleared(equation.expr)
    if not form:
        return True
    if len(form.terms) > _MOST_TERMS or (lead := _leading(knowledge, form)) is None:
        return False
    left, reciprocal = lead[0], unit(lead[1]) ** -1
    right = knowledge.normal(reciprocal * (lead[1] * left - form))
    is_symmetry = may_name and not left.is_number and left.T in (right, -right) and left != left.T
    if (
        (_would_loop(left, right) and not is_symmetry)
        or knowledge.rewritten(left) != left
        or left in knowledge.withdrawn
    ):
        return False
    scale = factor * reciprocal
    part = equation if scale == number(1) else times(scale, equation)
    if (rule := knowledge.conclude(Statement(left, "==", right), [part], reason or equation.reason)) is None:
        return False
    if is_symmetry:
        _name_symmetric(knowledge, rule)
    else:
        knowledge.add_rule(rule)
    return True


def define(knowledge: Knowledge, equation: Derived) -> None:
    """Add the equation as a rule from left to right, with its right side in normal form."""
    right = knowledge.normal(equation.right)
    if knowledge.rewritten(equation.left) != equation.left or _would_loop(equation.left, right):
        knowledge.learn(equation)
    else:
        knowledge.add_rule(knowledge.follows(Statement(equation.left, "==", right), [equation], equation.reason))


def _learn(knowledge: Knowledge, fact: Derived) -> bool:
    if fact.rule == "hypothesis" and fact.relation in (">=", ">") and fact.expr != fact.expr.T:
        knowledge.learn(by("symmetric", fact, reason="a semidefinite matrix is symmetric"))
    return fact.relation == "==" and orient(knowledge, fact)


LEARNERS.append(_learn)
