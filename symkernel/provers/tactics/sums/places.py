"""Places and sizes: they are whole numbers, one place comes before another, and a space may have none."""

from __future__ import annotations

from itertools import permutations

from symkernel.checker.expressions import Expr, dimension, identity, number, of_letter
from symkernel.checker.facts import Statement
from symkernel.checker.letters import basis, end, index, indicator, place
from symkernel.checker.nodes import Index, Letter, Space
from symkernel.provers.algebra.equations import define
from symkernel.provers.algebra.evident import unity
from symkernel.provers.algebra.knowledge import Knowledge, prepares, restated, times
from symkernel.provers.derived import Derived, by, each_by
from symkernel.provers.tactics.scalars.steps import ABSURD, either_way, from_absurdity, supposed, weighted
from symkernel.provers.tactics.sums.inside import deep_letters, new_index

_UNITY = number(1)


@prepares("place")
def _range(knowledge: Knowledge, letter: Letter) -> None:
    if letter.args[0] in knowledge.context:
        for fact in each_by("split", letter.args[0], reason="the range of the index")[2:]:
            knowledge.learn(fact)


@prepares("closed")
def _same_place(knowledge: Knowledge, letter: Letter) -> None:
    word = letter.args[0]
    if len(word) == 2 and word[0].T.kind == word[1].kind == "basis":
        first, second = word[0].T.args[0], word[1].args[0]
        if {first, second} <= knowledge.context:
            define(knowledge, each_by("order", first, second, reason="two places are the same or not")[1])


@prepares("indicator")
def _earlier_place(knowledge: Knowledge, letter: Letter) -> None:
    """An order between two places is always said as a strict one."""
    relation, gap = letter.args
    indices = sorted((own.args[0] for own in gap.letters if own.kind == "place"), key=lambda own: own.key)
    if len(indices) == 1:
        _beside_an_end(knowledge, letter, indices[0])
    if len(indices) != 2 or indices[0].space is not indices[1].space or not {*indices} <= knowledge.context:
        return
    for pair in permutations(indices) if knowledge.rewritten(of_letter(letter)) == of_letter(letter) else ():
        forward = place(pair[1]) - place(pair[0])
        spellings = {(">=", forward - _UNITY): True, (">=", -forward): False, (">", _UNITY - forward): False}
        if (agrees := spellings.get((relation, gap))) is not None:
            define(knowledge, _by_strict_order(Statement(gap, relation), pair[0], pair[1], agrees=agrees))


def _beside_an_end(knowledge: Knowledge, letter: Letter, at: Index) -> None:
    """A place is before the last, or after the first, unless it is that one. So a sum can leave out either."""
    other = Statement(letter.args[1], letter.args[0])
    first, last = index(at.space, _UNITY), index(at.space, dimension(at.space))
    for fixed, pair in ((last, (at, last)), (first, (first, at))):
        gap = place(pair[1]) - place(pair[0])
        if other.form == (">=", gap - _UNITY) and {at, fixed} <= knowledge.context:
            equation = Statement(of_letter(letter), "==", _UNITY - basis(at).T * basis(fixed))
            if fact := knowledge.conclude(equation, [_by_strict_order(other, *pair, agrees=True), by("order", *pair)]):
                define(knowledge, fact)


def _by_strict_order(other: Statement, first: Index, second: Index, *, agrees: bool) -> Derived:
    """The indicator of a statement that says that the first place is the earlier, or else says the opposite."""
    gap = place(second) - place(first)
    order, value = Statement(gap, ">"), indicator(">", gap)
    statement = Statement(indicator(*other.form), "==", value if agrees else _UNITY - value)
    whole = each_by("order", first, second)[3], times(_UNITY - gap, supposed(order)[0])

    def where(is_true: bool, is_earlier: bool) -> Derived:
        (own, sign), (known, ordered) = supposed(other, is_true), supposed(order, is_earlier)
        if (is_true == is_earlier) == agrees:
            return restated(statement, own, weighted(-1 if agrees else 1, known))
        # The two signs are opposite, or become so since places are whole numbers.
        choices = (ordered,), (ordered, unity(_UNITY)), whole
        parts = next(parts for parts in choices if not sum((x.expr for x in parts), sign.expr))
        return from_absurdity(statement, restated(ABSURD, sign, *parts))

    found = [either_way(order, where(is_true, True), where(is_true, False)) for is_true in (True, False)]
    return either_way(other, found[0], found[1], "the same order" if agrees else "the opposite order")


def vanishing(value: Expr, at: Index) -> Derived:
    """At a place of a space that is supposed to have none, anything is 0."""
    none = each_by("suppose", dimension(at.space), ">", number(0), False)[1]
    nothing = restated(Statement(number(0), ">"), none, *each_by("split", at)[2:], unity(_UNITY))
    return by("absurd", value, "==", value - value, nothing)


def without_places(knowledge: Knowledge, statement: Statement, of: Space) -> Knowledge:
    """Where the space is supposed to be empty, the letters of the statement that act on it are 0."""
    at = new_index(knowledge, of, statement)
    nothing = by("add_up", vanishing(basis(at) * basis(at).T, at), at, end(of), reason="there are no places")
    knowledge.learn(by("trace", nothing))
    for letter in deep_letters(statement.expr):
        own = of_letter(letter)
        if letter.kind == "name" and of in (letter.rows, letter.columns):
            knowledge.learn(times(identity(of), nothing, own if letter.rows is of else own.T))
        elif letter.kind == "sum" and letter.args[1] is end(of) and not any(isinstance(x, Index) for x in letter.free):
            bound = letter.args[0]
            knowledge.learn(by("add_up", vanishing(letter.args[2], bound), bound, end(of)))
    return knowledge
