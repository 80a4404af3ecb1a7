"""Lagrange's identity and its kin: a double sum is not negative if its two terms at each pair together are not."""

from __future__ import annotations

from symkernel.checker.binding import substituted
from symkernel.checker.facts import Statement
from symkernel.checker.nodes import Time
from symkernel.provers.algebra.knowledge import Effort, Knowledge
from symkernel.provers.derived import Derived
from symkernel.provers.tactics.sums.flattening import concluded, flattened, symmetrised
from symkernel.provers.tactics.sums.inside import proved_at, quietly
from symkernel.provers.tactics.sums.means import mean_weight
from symkernel.provers.tactics.sums.opening import added_up, opened, terms_of, times_in


def by_pairs(knowledge: Knowledge, statement: Statement, time: Time, effort: Effort) -> Derived | None:
    """A term with fewer than two sums is multiplied by sums of weights, which are 1."""
    if statement.relation != ">=" or len(knowledge.indices) > 1:
        return None
    if not (form := flattened(knowledge, statement.expr).right):
        return concluded(knowledge, statement, reason="the laws of sums")
    parts = [own for term in terms_of(form) for own in opened(knowledge, term, time)]
    if len(loops := max((own.loops for own in parts), key=len)) != 2:
        return None
    body = form - form
    for own in parts:
        term = substituted(own.body, {old: new for (old, _), (new, _) in zip(own.loops, loops)})
        for at, _ in loops[len(own.loops) :]:
            if (weight := mean_weight(knowledge, form, at, time)) is None:
                return None
            term = weight * term
        body += term
    with quietly(knowledge):
        fact = proved_at(knowledge, [at for at, _ in loops], Statement(symmetrised(loops, body)[0], ">="), effort)
    return fact and concluded(knowledge, statement, [added_up(fact, loops)], "summing over the pairs")


def pair_by_pair(knowledge: Knowledge, statement: Statement, effort: Effort) -> Derived | None:
    found = times_in(statement.expr)
    return by_pairs(knowledge, statement, found[0], effort) if found else None
