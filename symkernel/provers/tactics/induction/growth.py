"""Mistake bounds in Novikoff's manner: a vector grows slowly, yet its product with a given one grows quickly."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from symkernel.checker.binding import indices_in
from symkernel.checker.expressions import Expr, dimension, number, of_letter
from symkernel.checker.facts import Statement
from symkernel.checker.letters import unit
from symkernel.checker.nodes import ONE, Space
from symkernel.provers.algebra.evident import scaled, unity
from symkernel.provers.algebra.knowledge import Effort, Knowledge, restated
from symkernel.provers.derived import Derived, by, each_by
from symkernel.provers.tactics.induction.potentials import last_terms
from symkernel.provers.tactics.induction.steps import at_the_end
from symkernel.provers.tactics.sums.inside import deep_letters


def _rates(knowledge: Knowledge, last: Expr, *, is_upper: bool) -> Iterator[Expr]:
    """The constant bounds in the hypotheses about each step, and these times a step size."""
    facts = [own for own in knowledge.universal if own.rule in ("hypothesis", "bounded") and own.expr.is_number]
    sides = [own.left if is_upper else own.right for own in facts] + [
        own.right for own in facts if own.relation == "=="
    ]
    sizes = [
        of_letter(own)
        for own in last.letters[0].args[-1].letters
        if not indices_in(own) and own.rows is own.columns is ONE
    ]
    size = sizes[0] ** (1 + is_upper) if sizes else number(1)
    yield from (size * own for own in dict.fromkeys(sides) if own and not indices_in(own))


def _bound(
    knowledge: Knowledge, given: Expr, last: Expr, count: Expr, quick: tuple[Derived, Expr], slow: tuple[Derived, Expr]
) -> Derived | None:
    """By Schwarz's inequality, the count times the squared margin is at most the radius times the squared norm."""
    (progress, margin), (growth, radius), one = quick, slow, unity(given)
    norm, is_some = by("square", given, one), Statement(count, ">")
    some, none = (each_by("suppose", count, ">", is_some.right, own)[1] for own in (True, False))
    there, statement = knowledge.supposing(is_some), Statement(radius * norm.expr, ">=", margin**2 * count)
    signs = [knowledge.prove(Statement(own, ">="), Effort.SIDE) for own in (number(2) * margin, radius)]
    if not signs[0] or not signs[1] or not (share := there.prove(Statement(unit(count) ** -1, ">"), Effort.SIDE)):
        return None
    both = restated(Statement(progress.left + progress.right, ">="), progress, scaled(signs[0], some))
    parts = scaled(norm, growth), by("schwarz", given, one, last), scaled(progress, both)
    squared = Statement(count * statement.left, ">=", count * statement.right)
    product = restated(squared, *parts, reason="the Cauchy–Schwarz inequality")
    first = there.conclude(statement, [scaled(share, product)])
    second = restated(statement, scaled(signs[1], norm), scaled(by("square", margin, unity(margin)), none))
    return first and by("cases", *is_some.form, first, second, reason="dividing by the count, if it is not 0")


def by_growth(knowledge: Knowledge, statement: Statement, of: Space, effort: Effort) -> Derived | None:
    counts = [of_letter(own) for own in statement.expr.letters if own.kind == "sum" and last_terms(of_letter(own), of)]
    if statement.relation == "==" or not statement.expr.is_number or len(counts) != 1:
        return None
    last = last_terms(counts[0], of)[0]
    if any(own.kind != "indicator" for own in counts[0].letters[0].args[-1].letters) or last.rows is ONE:
        return None
    # The steps at which a condition fails are read as all the steps, less those at which it holds.
    is_complement = all(c > 0 for (own, _), c in statement.expr.terms.items() if (counts[0].letter, 1) in own)
    count = dimension(of) - counts[0] if is_complement else counts[0]
    named = [own for fact in knowledge.universal for own in deep_letters(fact.expr) if own.kind == "name"]
    for given in [of_letter(own) for own in named if (own.rows, own.columns) == (last.rows, ONE)][:1]:
        margins = {Statement(given.T * last, ">=", own * count): own for own in _rates(knowledge, last, is_upper=False)}
        radii = {Statement(own * count, ">=", last.T * last): own for own in _rates(knowledge, last, is_upper=True)}
        found = []
        for guesses in (margins, radii):
            facts = ((at_the_end(knowledge, own, of, effort), rate) for own, rate in guesses.items())
            found += list(islice(((fact, rate) for fact, rate in facts if fact), 1))
            if not found:
                return None
        if len(found) == 2 and (bound := _bound(knowledge, given, last, count, found[0], found[1])):
            aside = knowledge.fork()
            aside.learn(bound)
            aside.notes["pending"] = set()  # With this fact the statement is worth trying afresh.
            return aside.prove(statement, effort)
    return None
