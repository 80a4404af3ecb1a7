"""Making a rule of an equation, and completing the rules where their left sides overlap."""

from __future__ import annotations

import heapq
from collections.abc import Iterator

from symkernel.checker.expressions import ISOMETRIES, Expr, Word, number, of_letter, of_monomial, of_word, transposed
from symkernel.checker.facts import Statement
from symkernel.checker.letters import coordinates, unit
from symkernel.checker.nodes import Letter
from symkernel.checker.rewriting import Rewriter
from symkernel.provers.algebra.knowledge import LEARNERS, Effort, Knowledge, times
from symkernel.provers.algebra.shapes import (
    all_letters,
    coefficients,
    monomial_order,
    occurs,
    plain,
    weight,
    word_order,
)
from symkernel.provers.derived import Derived, by

_LONGEST_OVERLAP, _MOST_NEW_RULES, _MOST_OVERLAPS, _MOST_TERMS = 40, 40, 600, 60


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
    """The word or monomial that the equation is solved for, and its coefficient, which is a unit."""
    if not form.is_number:
        word, factor = max(coefficients(form).items(), key=lambda pair: word_order(pair[0]))
        if word and not factor.is_unit and knowledge.prove(Statement(factor, "!="), Effort.EVIDENT):
            factor = knowledge.normal(unit(factor))
        return (of_word(word, form.rows), factor) if word and factor.is_unit else None
    if solved := solved_atom(form):
        return of_letter(solved[0]), solved[1]
    (monomial, _), c = max(form.terms.items(), key=lambda term: monomial_order(term[0][0]))
    lead, units = (tuple(pair for pair in monomial if (pair[0].kind == "unit") == flag) for flag in (False, True))
    return (of_monomial(lead), of_monomial(units, c)) if lead else None


def _would_loop(left: Expr, right: Expr) -> bool:
    """Whether the left side is to be found in the right, if only inside a closed word."""
    probe = Rewriter([Statement(left, "==")])  # type: ignore[list-item]
    return bool(probe.rewritten(right)[1]) or (left.letter is not None and occurs(left.letter, right))


def orient(knowledge: Knowledge, equation: Derived, reason: str = "") -> bool:
    """Add what is new in the equation as a rule. Gives False if it cannot be one."""
    factor, form = knowledge.cleared(equation.expr)
    if not form:
        return True
    if len(form.terms) > _MOST_TERMS or (lead := _leading(knowledge, form)) is None:
        return False
    left, right = lead[0], knowledge.normal(lead[0] - lead[1] ** -1 * form)
    if _would_loop(left, right) or knowledge.rewritten(left) != left:
        return False
    scale = factor * lead[1] ** -1
    part = equation if scale == number(1) else times(scale, equation)
    rule = knowledge.conclude(Statement(left, "==", right), [part], reason or equation.reason)
    if rule is not None:
        knowledge.add_rule(rule)
    return rule is not None


def define(knowledge: Knowledge, equation: Derived) -> None:
    """Add the equation as a rule from left to right, with its right side in normal form."""
    right = knowledge.normal(equation.right)
    if knowledge.rewritten(equation.left) != equation.left or _would_loop(equation.left, right):
        knowledge.learn(equation)
    else:
        knowledge.add_rule(knowledge.follows(Statement(equation.left, "==", right), [equation], equation.reason))


def _learn(knowledge: Knowledge, fact: Derived) -> bool:
    return fact.relation == "==" and orient(knowledge, fact)


LEARNERS.append(_learn)


def _word_of(rule: Derived) -> Word:
    return next(iter(rule.left.terms))[1]


def _overlaps(first: Word, second: Word) -> Iterator[tuple[Word, Word, Word]]:
    """Words u, v and w with first u == v second w."""
    for start in range(len(first)):
        shared = min(len(second), len(first) - start)
        if first[start : start + shared] == second[:shared]:
            yield second[shared:], first[:start], first[start + shared :]


def _consequences(knowledge: Knowledge, place: int) -> Iterator[tuple[int, object]]:
    """The overlaps of a rule with itself and with the earlier ones, each with its weight and a way to its equation."""
    rule = knowledge.rules[place]
    word, probe = _word_of(rule), Rewriter([rule])
    for other in knowledge.rules[:place]:
        if not _word_of(other) and (changed := probe.rewritten(other.left))[1]:
            yield 0, lambda other=other, left=changed[0]: by("combine", left, "==", other.right, (other,), (rule,))
    if not word:
        return
    for is_turned, own in enumerate((word, transposed(word))):
        if (last := own[-1]).T.kind in ISOMETRIES or last.kind == "coordinates":
            undone = of_letter(last.args[0] if last.kind == "coordinates" else last.T)
            yield 0, lambda t=is_turned, undone=undone: times(number(1), _turned(rule, t), undone)
        if (
            last.kind == "transposed"
            and last.T.kind == "features"
            and coordinates(of_letter(last.T)).letter in knowledge.prepared
        ):
            yield (
                0,
                lambda t=is_turned, undone=coordinates(of_letter(last.T)).T: times(number(1), _turned(rule, t), undone),
            )
    if word == transposed(word) and rule.right != rule.right.T:
        yield 0, lambda: _difference(rule, (), _turned(rule, 1), (), ())
    for other in knowledge.rules[: place + 1]:
        if not (other_word := _word_of(other)) or set(map(plain, word)).isdisjoint(map(plain, other_word)):
            continue
        for first, second in ((rule, other), (other, rule))[: 2 - (other is rule)]:
            for i, j in ((0, 0), (0, 1), (1, 0)):
                words = [transposed(_word_of(own)) if k else _word_of(own) for own, k in ((first, i), (second, j))]
                for u, v, w in _overlaps(*words):
                    if (first is not second or u or v or w) and (
                        size := sum(map(weight, words[0] + u))
                    ) <= _LONGEST_OVERLAP:
                        yield (
                            size,
                            lambda a=(first, i), b=(second, j), u=u, v=v, w=w: _difference(
                                _turned(*a), u, _turned(*b), v, w
                            ),
                        )


def _turned(rule: Derived, is_turned: int) -> Derived:
    return by("transpose", rule) if is_turned else rule


def _difference(first: Derived, u: Word, second: Derived, v: Word, w: Word) -> Derived:
    one = times(number(1), first, of_word(u, first.left.columns))
    other = times(-of_word(v, second.left.rows), second, of_word(w, second.left.columns))
    return by("combine", one.expr + other.expr, "==", Expr(one.expr.rows, one.expr.columns), (one, other), ())


def complete(knowledge: Knowledge, wanted: Expr | None = None) -> None:
    """Add the rules that overlaps give, the lightest first, within bounds. It stops once what is wanted is 0."""
    queue: list[tuple[int, int, object]] = knowledge.notes.setdefault("overlaps", [])
    most = len(knowledge.rules) + _MOST_NEW_RULES
    for _ in range(_MOST_OVERLAPS):
        while (seen := knowledge.notes.get("completed", 0)) < len(knowledge.rules):
            knowledge.notes["completed"] = seen + 1
            for k, (size, equation) in enumerate(_consequences(knowledge, seen)):
                heapq.heappush(queue, (size, seen * 100_000 + k, equation))
        if not queue or len(knowledge.rules) >= most:
            return
        count = len(knowledge.rules)
        orient(knowledge, heapq.heappop(queue)[2](), "from two rules that overlap")  # type: ignore[operator]
        if wanted is not None and len(knowledge.rules) > count and not knowledge.cleared(wanted)[1]:
            return
