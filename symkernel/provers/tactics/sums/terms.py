"""A sum against its terms: it is at least each if none is negative, and Schwarz's inequality bounds its square."""

from __future__ import annotations

from collections.abc import Iterator

from symkernel.checker.binding import sum_
from symkernel.checker.expressions import Expr, dimension, number, of_letter, of_monomial, total
from symkernel.checker.facts import Statement
from symkernel.checker.letters import basis, end
from symkernel.checker.nodes import Index, Letter
from symkernel.provers.algebra.evident import scaled, unity
from symkernel.provers.algebra.knowledge import LEARNERS, Effort, Knowledge, restated, times
from symkernel.provers.algebra.shapes import quotient
from symkernel.provers.derived import Derived, by
from symkernel.provers.tactics.sums.flattening import concluded
from symkernel.provers.tactics.sums.inside import deep_letters, has_room, inside, new_index, proved_at, rewritten_by
from symkernel.provers.tactics.sums.opening import gathered, times_in
from symkernel.provers.tactics.sums.signs import term_at
from symkernel.provers.tactics.sums.termwise import above_term

_MINUS = number(-1)
_STATED = ("hypothesis", "suppose", "cases", "discharge")


def _learn(knowledge: Knowledge, fact: Derived) -> bool:
    """A hypothesis that bounds a sum of terms that are not negative bounds each of them."""
    if fact.rule not in _STATED or fact.relation == "!=" or not fact.expr.is_number:
        return False
    for time in [own for own in times_in(fact.expr) if own.kind == "end"][:1] if not knowledge.indices else ():
        at = new_index(knowledge, time.space, fact)
        for own in (fact, times(_MINUS, fact)) if fact.relation == "==" else (fact,):
            body, rest, equations = gathered(-own.expr, at, time)
            if sign := inside(knowledge, at, is_named=True).prove(Statement(body, ">="), Effort.SIDE):
                bound = above_term(sign, at, new_index(knowledge, time.space, fact, at))
                parts = own, bound, *equations
                knowledge.learn(each := restated(Statement(-rest, ">=", bound.right), *parts, reason=bound.reason))
                if not rest:
                    lower = by("instance", sign, (at,), (new_index(knowledge, time.space, fact, at),))
                    knowledge.learn(by("antisymmetry", restated(Statement(lower.expr, ">="), lower), each))
                break
    return False


LEARNERS.insert(0, _learn)


def by_single_terms(knowledge: Knowledge, statement: Statement, effort: Effort) -> Derived | None:
    """Where the statement is about a place, and has a sum inside a function or a quotient."""
    sums = [own for own in deep_letters(statement.expr) if own.kind == "sum" and own.args[1].kind == "end"]
    sums = [own for own in sums if of_letter(own).is_number and has_room(knowledge, own)]
    if not sums or not knowledge.indices or knowledge.notes.get("single terms"):
        return None
    facts = []
    for letter in sums[:3]:
        at, term = term_at(knowledge, letter)
        others = [own for own in knowledge.indices if own.space is at.space]
        if others and (sign := proved_at(knowledge, [at], Statement(term, ">="), Effort.SIDE)):
            facts += [above_term(sign, at, other) for other in others]
    aside = knowledge.fork()
    aside.notes["single terms"], aside.notes["pending"] = True, set()
    for fact in facts:
        aside.learn(fact)
    return aside.prove(statement, effort) if facts else None


def _schwarz(knowledge: Knowledge, term: Expr, at: Index) -> Derived | None:
    """The square of a sum is at most the number of terms times the sum of their squares."""
    time = end(at.space)
    ones, vector = sum_(at, time, basis(at)), sum_(at, time, term * basis(at))
    fact = by("schwarz", ones, unity(ones), vector)
    statement = Statement(dimension(at.space) * sum_(at, time, term * term), ">=", sum_(at, time, term) ** 2)
    return concluded(knowledge, statement, [fact], "the Cauchy–Schwarz inequality")


def _divided(expr: Expr, atom: Letter, power: int = 1) -> Expr:
    """The terms that have this power of the atom as a factor, without it."""
    found = ((quotient(monomial, ((atom, power),)), c) for (monomial, _), c in expr.terms.items())
    return total(of_monomial(own, c) for own, c in found if own is not None)


def _squared_roots(knowledge: Knowledge, expr: Expr) -> Iterator[Derived]:
    for atom in (own for own in expr.letters if own.kind == "function" and own.args[0] == "sqrt"):
        if sign := knowledge.prove(Statement(atom.args[1][0], ">=")):
            yield by("root", sign, reason="the square of a root")


def by_sum_of_squares(knowledge: Knowledge, statement: Statement, effort: Effort) -> Derived | None:
    """Bound the square of a sum, as the regret of a bandit is bounded by its information gain."""
    if statement.relation != ">=" or not statement.expr.is_number:
        return None
    for atom in (own for own in statement.expr.letters if own.kind == "sum" and own.args[1].kind == "end"):
        factor = -_divided(statement.expr, atom, 2)
        if not factor or not (sign := knowledge.prove(Statement(factor, ">="), Effort.SIDE)):
            continue
        at, term = term_at(knowledge, atom)
        if (bound := _schwarz(knowledge, term, at)) is None:
            continue
        bound, size = scaled(sign, bound), dimension(at.space)
        plain = rewritten_by(statement.expr - bound.expr, list(_squared_roots(knowledge, statement.expr)))
        rest = plain.right
        if size.letter is not None and size * _divided(rest, size.letter) == rest:
            fact = knowledge.prove(Statement(_divided(rest, size.letter), ">="), effort)
            fact = fact and scaled(by("trace", unity(basis(at))), fact)
        else:
            fact = knowledge.prove(Statement(rest, ">="), effort)
        return fact and restated(statement, bound, plain, fact)
    return None


def _learn_schwarz(knowledge: Knowledge, fact: Derived) -> bool:
    """Entries with a known sum cannot all be small."""
    atom = fact.left.letter if fact.rule == "hypothesis" and fact.relation == "==" and fact.right else None
    if atom is not None and atom.kind == "closed" and len(atom.args[0]) == 2 and times_in(fact.left):
        first, second = of_letter(atom.args[0][0].T), of_letter(atom.args[0][1])
        knowledge.learn(by("schwarz", first, unity(first), second, reason="the Cauchy–Schwarz inequality"))
    return False


LEARNERS.insert(0, _learn_schwarz)
