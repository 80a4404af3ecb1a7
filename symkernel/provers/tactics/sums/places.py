"""Places and sizes: they are whole numbers, one place comes before another, and a space may have none."""

from __future__ import annotations

from symkernel.checker.expressions import Expr, dimension, identity, number, of_letter
from symkernel.checker.facts import Statement
from symkernel.checker.letters import basis, end, indicator, place
from symkernel.checker.nodes import Index, Letter, Space
from symkernel.provers.algebra.equations import define
from symkernel.provers.algebra.evident import unity
from symkernel.provers.algebra.knowledge import Knowledge, prepares, restated, times
from symkernel.provers.derived import Derived, by, each_by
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
    if len(indices) != 2 or indices[0].space is not indices[1].space or not {*indices} <= knowledge.context:
        return
    own, forward = of_letter(letter), place(indices[1]) - place(indices[0])
    if relation == ">=" and gap in (forward, -forward) and knowledge.rewritten(own) == own:
        define(knowledge, _complement(gap))


def _complement(gap: Expr) -> Derived:
    """A number is at least 0 unless its negative is positive."""
    statement, zero = Statement(indicator(">=", gap), "==", _UNITY - indicator(">", -gap)), number(0)
    found = []
    for is_true in (True, False):
        value, sign = each_by("suppose", gap, ">=", zero, is_true)
        agreeing = restated(statement, value, each_by("suppose", -gap, ">", zero, not is_true)[0])
        nothing = restated(Statement(zero, ">"), sign, each_by("suppose", -gap, ">", zero, is_true)[1])
        other = by("absurd", statement.left, "==", statement.right, nothing)
        found.append(by("cases", ">", -gap, *((other, agreeing) if is_true else (agreeing, other))))
    return by("cases", ">=", gap, *found, reason="the opposite order")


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
