"""Completing the rules: where two left sides overlap, the two ways of rewriting give a new equation."""

from __future__ import annotations

import heapq
from collections.abc import Callable, Iterator
from functools import partial

from symkernel.checker.expressions import ISOMETRIES, Expr, Word, number, of_letter, of_word, transposed
from symkernel.checker.facts import Statement
from symkernel.checker.letters import coordinates
from symkernel.checker.rewriting import Rewriter
from symkernel.provers.algebra.equations import orient
from symkernel.provers.algebra.knowledge import Knowledge, restated, times
from symkernel.provers.algebra.shapes import plain, weight
from symkernel.provers.derived import Derived, by

Consequence = tuple[int, Callable[[], Derived]]  # The lightest are derived first, and many never are.
Side = tuple[Derived, bool]  # This is a rule, and whether it is transposed.
_HEAVIEST_OVERLAP, _MOST_NEW_RULES, _MOST_OVERLAPS, _MOST_STUCK = 40, 40, 600, 8


def _word_of(rule: Derived, is_turned: bool = False) -> Word:
    word = next(iter(rule.left.terms))[1]
    return transposed(word) if is_turned else word


def _equation(rule: Derived, is_turned: bool) -> Derived:
    return by("transpose", rule) if is_turned else rule


def _extended(side: Side, right: Expr) -> Derived:
    return times(number(1), _equation(*side), right)


def _difference(first: Side, u: Word, second: Side, v: Word, w: Word) -> Derived:
    """The left side of the first, times u, is v times that of the second times w."""
    one, other = _equation(*first), _equation(*second)
    one = times(number(1), one, of_word(u, one.left.columns))
    other = times(-of_word(v, other.left.rows), other, of_word(w, other.left.columns))
    return restated(Statement(one.expr + other.expr, "=="), one, other)


def _overlaps(first: Side, second: Side) -> Iterator[Consequence]:
    left, right = _word_of(*first), _word_of(*second)
    for start in range(first == second, len(left)):
        shared = min(len(right), len(left) - start)
        if left[start : start + shared] == right[:shared]:
            u, v, w = right[shared:], left[:start], left[start + shared :]
            if (size := sum(map(weight, left + u))) <= _HEAVIEST_OVERLAP:
                yield size, partial(_difference, first, u, second, v, w)


def _cancellations(side: Side) -> Iterator[Consequence]:
    """Overlaps with what expanding cancels by itself."""
    word = _word_of(*side)
    last = word[-1]
    if last.T.kind in ISOMETRIES or last.kind == "coordinates":
        yield 0, partial(_extended, side, of_letter(last.args[0] if last.kind == "coordinates" else last.T))
    elif last.T.kind == "features" and any(plain(own).kind == "coordinates" for own in word):
        yield 0, partial(_extended, side, coordinates(of_letter(last.T)).T)


def _consequences(knowledge: Knowledge, place: int) -> Iterator[Consequence]:
    """Those of a rule with itself and with the earlier ones."""
    rule = knowledge.rules[place]
    probe, letters = Rewriter([rule]), set(map(plain, _word_of(rule)))
    for other in knowledge.rules[:place]:
        if not _word_of(other) and (changed := probe.rewritten(other.left))[1]:
            yield 0, partial(by, "combine", changed[0], "==", other.right, (other,), (rule,))
    for is_turned in (False, True) if letters else ():
        yield from _cancellations((rule, is_turned))
    for other in knowledge.rules[: place + 1]:
        if not letters.isdisjoint(map(plain, _word_of(other))):
            for first, second in [(rule, other), *[(other, rule)] * (other is not rule)]:
                for i, j in ((False, False), (False, True), (True, False)):
                    yield from _overlaps((first, i), (second, j))


def complete(knowledge: Knowledge, wanted: Expr | None = None) -> None:
    """Add the rules that overlaps give, within bounds. It stops once what is wanted is 0.

    The first few equations that cannot be rules join the knowledge's `equations`.
    """
    queue: list[tuple[int, int, int, Callable[[], Derived]]] = knowledge.notes.setdefault("overlaps", [])
    most = len(knowledge.rules) + _MOST_NEW_RULES
    for equation in list(knowledge.equations):
        if orient(knowledge, equation, may_name=False):
            knowledge.equations.remove(equation)
    for _ in range(_MOST_OVERLAPS):
        while (seen := knowledge.notes.get("completed", 0)) < len(knowledge.rules):
            knowledge.notes["completed"] = seen + 1
            for k, (size, derive) in enumerate(_consequences(knowledge, seen)):
                heapq.heappush(queue, (size, seen, k, derive))
        if not queue or len(knowledge.rules) >= most:
            return
        count, equation = len(knowledge.rules), heapq.heappop(queue)[3]()
        if not orient(knowledge, equation, "from two rules that overlap", may_name=False):
            if len(knowledge.equations) < _MOST_STUCK:
                knowledge.equations.append(equation)
        elif wanted is not None and len(knowledge.rules) > count and not knowledge.cleared(wanted)[1]:
            return
