"""Mistake bounds in Novikoff's manner: a vector grows slowly, yet its product with a given one grows quickly."""

from __future__ import annotations

from collections.abc import Iterator

from symkernel.checker.binding import indices_in
from symkernel.checker.expressions import Expr, identity, number, of_letter
from symkernel.checker.facts import Statement
from symkernel.checker.nodes import ONE, Space
from symkernel.provers.algebra.evident import unity
from symkernel.provers.algebra.knowledge import Effort, Knowledge
from symkernel.provers.derived import Derived, by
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


def by_growth(knowledge: Knowledge, statement: Statement, of: Space, effort: Effort) -> Derived | None:
    counts = [of_letter(own) for own in statement.expr.letters if own.kind == "sum" and last_terms(of_letter(own), of)]
    if statement.relation == "==" or not statement.expr.is_number or len(counts) != 1:
        return None
    last = last_terms(counts[0], of)[0]
    if any(own.kind != "indicator" for own in counts[0].letters[0].args[-1].letters) or last.rows is ONE:
        return None
    named = [own for fact in knowledge.universal for own in deep_letters(fact.expr) if own.kind == "name"]
    for given in [of_letter(own) for own in named if (own.rows, own.columns) == (last.rows, ONE)][:1]:
        slow = (Statement(rate * counts[0], ">=", last.T * last) for rate in _rates(knowledge, last, is_upper=True))
        quick = (Statement(given.T * last, ">=", rate * counts[0]) for rate in _rates(knowledge, last, is_upper=False))
        aside = knowledge.fork()
        for guesses in (quick, slow):
            if (fact := next(filter(None, (at_the_end(knowledge, own, of, effort) for own in guesses)), None)) is None:
                return None
            aside.learn(fact)
        aside.learn(by("schwarz", given, unity(identity(last.rows)), last, reason="the Cauchy–Schwarz inequality"))
        aside.notes["pending"] = set()  # With these facts the statement is worth trying afresh.
        return aside.prove(statement, effort)
    return None
