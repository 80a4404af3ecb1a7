"""The regret of gradient steps on linear losses is a difference of two squared distances, plus a plain sum."""

from __future__ import annotations

from symkernel.checker.binding import sum_
from symkernel.checker.expressions import Expr, of_letter, total
from symkernel.checker.facts import Statement
from symkernel.checker.letters import after, end
from symkernel.checker.nodes import ONE, Index, Space
from symkernel.provers.algebra.knowledge import Effort, Knowledge, restated
from symkernel.provers.algebra.shapes import letters_in, occurs, ratio
from symkernel.provers.derived import Derived
from symkernel.provers.tactics.induction.increments import earlier
from symkernel.provers.tactics.induction.potentials import last_terms
from symkernel.provers.tactics.induction.steps import at_the_end
from symkernel.provers.tactics.induction.times import constants_of, until
from symkernel.provers.tactics.sums.inside import deep_letters, inside, new_index
from symkernel.provers.tactics.sums.opening import sites, terms_of


def _change(knowledge: Knowledge, value: Expr, at: Index) -> Expr:
    now = until(value, after(at), constants_of(value, at.space))
    return inside(knowledge, at, is_named=True).normal(now - earlier(now, at))


def by_distances(knowledge: Knowledge, statement: Statement, of: Space, effort: Effort) -> Derived | None:
    """This serves where the claim does not show the norm of the comparator, but only a bound that is assumed for it."""
    form, lasts = statement.expr, last_terms(statement.expr, of)
    if statement.relation == "==" or not form.is_number or len(lasts) != 1 or lasts[0].columns is not ONE:
        return None
    last, at = lasts[0], new_index(knowledge, of, statement)
    given = [own for own in deep_letters(form) if own.kind == "name" and (own.rows, own.columns) == (last.rows, ONE)]
    given = [own for own in given if not occurs(own, last)]
    if len(given) != 1 or (centre := of_letter(given[0])).T * centre in map(of_letter, letters_in(form)):
        return None
    moving = (own for own in terms_of(form) if sites(own, end(of)) and (last_terms(own, of) or occurs(given[0], own)))
    losses, distance = total(moving), (centre - last).T * (centre - last)
    changes = [_change(knowledge, own, at) for own in (losses, distance)]
    compared = [total(term for term in terms_of(own) if occurs(given[0], term)) for own in changes]
    if (weight := ratio(*compared)) is None or last_terms(gain := changes[0] - weight * changes[1], of):
        return None
    start = centre - last.letters[0].args[3]
    plain = sum_(at, end(of), gain) - weight * start.T * start
    lemma = at_the_end(knowledge, Statement(losses - weight * distance, "==", plain), of, effort)
    sign = lemma and knowledge.prove(Statement(weight * distance, ">="), effort)
    rest = sign and knowledge.prove(Statement(form - losses + plain, statement.relation), effort)
    return (
        restated(statement, lemma, sign, rest, reason="dropping the last distance") if lemma and sign and rest else None
    )
