"""Values that induction gives: of a product of variances, of a geometric sum, and of a fold before its first step."""

from __future__ import annotations

from symkernel.checker.expressions import identity, number, of_letter
from symkernel.checker.facts import Statement
from symkernel.checker.letters import MAKERS, after, before, det, indicator, place, start, steps
from symkernel.checker.nodes import Letter
from symkernel.provers.algebra.equations import define
from symkernel.provers.algebra.knowledge import Effort, Knowledge, prepares, restated
from symkernel.provers.algebra.shapes import coefficients, ratio
from symkernel.provers.derived import Derived, by, each_by
from symkernel.provers.tactics.induction.steps import at_the_end
from symkernel.provers.tactics.sums.inside import FOLDS, marked, new_index, rewritten_by
from symkernel.provers.tactics.sums.signs import term_at


@prepares(*FOLDS)
def _before_the_first(knowledge: Knowledge, letter: Letter) -> bool:
    """In the case that a place is the first, the letter before it has its value at the start."""
    bound, time, *rest = letter.args
    if time.kind != "before" or time.args[0] not in knowledge.context:
        return True
    index = time.args[0]
    if len(knowledge.context) == len(knowledge.indices) and index.is_variable:
        return False
    some = indicator(">", place(index) - number(1))
    if knowledge.normal(some):
        return False
    at, first = new_index(knowledge, bound.space, letter), MAKERS[letter.kind](bound, start(bound.space), *rest)
    gap, zero = MAKERS[letter.kind](bound, after(at), *rest) - first, first - first
    now, there = Statement((number(1) - indicator(">", place(at))) * gap, "=="), knowledge.at(at)
    if not there.normal(number(1) - indicator(">", place(at))) and (step := there.conclude(now)):
        facts = each_by("induction", at, (step,), (restated(Statement(zero, "==")),))
        fact = by("instance", facts[2], (at,), (index,))
        parts = fact, by("multiply", number(1), knowledge.simplified(some), of_letter(letter) - first)
        define(knowledge, restated(Statement(of_letter(letter), "==", first), *parts, reason="there is no step before"))
    return True


def by_closed_form(knowledge: Knowledge, statement: Statement, effort: Effort) -> Derived | None:
    """A product of multiples of d[t] + a is a determinant, which the other tactics know much more about."""
    products = [own for own in statement.expr.letters if own.kind == "product"]
    for atom in products if len(products) == 1 and "words" in knowledge.notes else ():
        if atom.args[1].kind != "end":
            continue
        (at, term), words = term_at(knowledge, atom), knowledge.notes["words"]
        if (variance := words("d", at)) is None or (factor := ratio(term, variance + words("a", None))) is None:
            continue
        lemma = Statement(of_letter(atom), "==", det(factor * words("G + a*I", None)))
        if at not in factor.free and (fact := at_the_end(knowledge, lemma, at.space, effort)):
            return fact if fact.form == statement.form else _with(knowledge, statement, fact, effort)
    return None


def by_geometric_sum(knowledge: Knowledge, statement: Statement, effort: Effort) -> Derived | None:
    """The goal is tried again with the value of its sum of powers, which induction gives."""
    sums = [own for own in statement.expr.letters if own.kind == "sum" and own.args[1].kind == "end"]
    for atom in () if knowledge.notes.get("inducting") else sums:
        at, term = term_at(knowledge, atom)
        if (power := term.letter) is None or power.kind != "det" or any(word for _, word in power.args[0].terms):
            continue
        base = coefficients(power.args[0])[()]
        firsts = {steps(before(at)): number(1), steps(after(at)): base}
        if (first := firsts.get(power.args[0].rows)) is None or at in base.free:
            continue
        last = det(base * identity(at.space))
        lemma = Statement((number(1) - base) * of_letter(atom), "==", first * (number(1) - last))
        with marked(knowledge, "inducting"):
            if fact := at_the_end(knowledge, lemma, at.space, effort):
                aside = knowledge.fork()
                aside.notes["pending"] = set()
                sign = knowledge.prove(Statement(last, ">="), Effort.SIDE)
                for own in filter(None, (sign, fact)):
                    aside.learn(own)
                return aside.prove(statement, effort)
    return None


def _with(knowledge: Knowledge, statement: Statement, lemma: Derived, effort: Effort) -> Derived | None:
    known = rewritten_by(statement.expr, [lemma])
    rest = knowledge.prove(Statement(known.right, statement.relation), effort)
    return rest and restated(statement, known, rest)
