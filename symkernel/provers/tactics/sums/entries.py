"""Between a matrix and its entries: the entries of a sum, and what holds of a matrix since it does of each entry."""

from __future__ import annotations

from symkernel.checker.binding import indices_in, substituted
from symkernel.checker.expressions import identity, number, of_letter
from symkernel.checker.facts import Statement
from symkernel.checker.letters import basis, end
from symkernel.checker.nodes import Index, Letter
from symkernel.checker.reading.data import MEMBERS
from symkernel.provers.algebra.equations import define
from symkernel.provers.algebra.knowledge import GENERALISERS, Effort, Knowledge, prepares, restated, times
from symkernel.provers.derived import Derived, by, each_by
from symkernel.provers.tactics.sums.inside import deep_letters, new_index, proved_at
from symkernel.provers.tactics.sums.opening import added_up

_UNITY = number(1)


def is_ones(letter: Letter) -> bool:
    return letter.kind == "sum" and basis(letter.args[0]) in (letter.args[2], letter.args[2].T)


def _one(knowledge: Knowledge, at: Index) -> Derived:
    """An entry of the column of ones is 1, since that is the sum of the squares of a unit vector's entries."""
    other = new_index(knowledge, at.space, at)
    fact = by("add_up", each_by("order", at, other)[1], other, end(at.space))
    return restated(Statement(fact.right, "==", fact.left), times(-_UNITY, fact), reason="each entry is 1")


def _entry(knowledge: Knowledge, letter: Letter, at: Index) -> None:
    """Of a sum whose terms start with their unit vector, the row at a place is what follows that."""
    bound, time, body = letter.args
    if at.space is not bound.space or time.kind != "end":
        return
    if is_ones(letter):
        define(knowledge, _one(knowledge, at))
        return
    for own, term in dict.fromkeys([(of_letter(letter), body), (of_letter(letter).T, body.T)]):
        ((_, word),) = term.terms
        if word and word[0] is basis(bound).letter:
            row = basis(at).T * own
            fresh = new_index(knowledge, at.space, row)
            equation = by(
                "distribute", basis(at).T, fresh, time, substituted(term, {bound: fresh}), identity(own.columns), False
            )
            equation.reason = "taking the entry"
            if equation.right != row:
                define(knowledge, equation)


@prepares("sum")
def _entries_of_sum(knowledge: Knowledge, letter: Letter) -> None:
    for at in knowledge.indices:
        if basis(at).letter in knowledge.prepared:
            _entry(knowledge, letter, at)
    if is_ones(letter) and letter.args[1].kind == "end":
        at = new_index(knowledge, letter.args[0].space)
        define(knowledge, by("add_up", _one(knowledge, at), at, letter.args[1], reason="counting"))


@prepares("basis")
def _entries_at_place(knowledge: Knowledge, letter: Letter) -> None:
    if letter.args[0] in knowledge.context:
        for other in [own for own in knowledge.prepared if own.kind == "sum"]:
            _entry(knowledge, other, letter.args[0])


def _is_plain(fact: Derived) -> bool:
    return bool(fact.expr) and all(is_ones(own) for own in deep_letters(fact.expr) if own.kind == "sum")


def _summed(knowledge: Knowledge, fact: Derived) -> None:
    """A hypothesis about each place is added up, as a matrix or else as a number, if that leaves no sum."""
    indices = sorted(indices_in(tuple(fact.context)) - knowledge.context, key=lambda own: own.key)
    if fact.rule != "hypothesis" or not fact.expr.is_number or fact.relation == "!=" or len(indices) > 2:
        return
    if not all(at.is_variable and not at.space.free for at in indices):
        return
    loops = [(at, end(at.space)) for at in indices]
    if fact.relation == "==":
        left, right = basis(indices[0]), basis(indices[1]).T if indices[1:] else _UNITY
        rows = times(left, fact, right)
        whole = added_up(restated(Statement(left * fact.left * right, "==", left * fact.right * right), rows), loops)
        whole.reason = fact.reason
        if _is_plain(whole):
            # Equal weights are left as they are, so that a proof can rest on their sum alone.
            if whole.left.rows is not MEMBERS or not any(map(is_ones, deep_letters(whole.expr))):
                knowledge.learn(whole)
            return
    if len(loops) == 1 and _is_plain(whole := added_up(fact, loops, "summing the hypothesis")):
        knowledge.learn(whole)


GENERALISERS.append(_summed)


def entry_by_entry(knowledge: Knowledge, statement: Statement, effort: Effort) -> Derived | None:
    """Matrices with the same entries are the same."""
    value = statement.expr
    spaces = {own.args[0].space for own in deep_letters(value) if own.kind == "sum"}
    spaces |= {at.space for fact in knowledge.universal if fact.rule == "hypothesis" for at in indices_in(fact)}
    if statement.relation != "==" or value.is_number or spaces.isdisjoint((value.rows, value.columns)):
        return None
    indices: list[Index] = []
    ends = []
    for of in (value.rows, value.columns):
        indices += [new_index(knowledge, of, value, *indices)] if of in spaces else []
        ends.append(basis(indices[-1]) if of in spaces else identity(of))
    entry = Statement(ends[0].T * statement.left * ends[1], "==", ends[0].T * statement.right * ends[1])
    if (fact := proved_at(knowledge, indices, entry, effort)) is None:
        return None
    whole = added_up(times(ends[0], fact, ends[1].T), [(at, end(at.space)) for at in indices])
    return knowledge.conclude(statement, [whole], "comparing the entries")
