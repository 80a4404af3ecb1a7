"""What to take from an inequality so that it goes through by induction. Each is a potential, which is not negative."""

from __future__ import annotations

from collections.abc import Iterator

from symkernel.checker.binding import recurrence, substituted
from symkernel.checker.expressions import Expr, Word, of_letter, of_monomial, of_word, times, total
from symkernel.checker.facts import Statement
from symkernel.checker.letters import end
from symkernel.checker.nodes import ONE, Letter, Space
from symkernel.provers.algebra.knowledge import Knowledge
from symkernel.provers.algebra.shapes import letters_in, occurs
from symkernel.provers.tactics.sums.inside import deep_letters


def last_terms(expr: Expr, of: Space) -> list[Expr]:
    """The term at the end, of each recurrence in it."""
    found = [own for own in deep_letters(expr) if own.kind == "recurrence" and own.args[0].space is of]
    return list(dict.fromkeys(recurrence(own.args[0], end(of), *own.args[2:]) for own in found))


def _coefficient(expr: Expr, atom: Letter, power: int = 1) -> Expr:
    terms = [(own, c) for (own, _), c in expr.terms.items() if (atom, power) in own]
    return total(of_monomial(times(own, ((atom, -power),)), c) for own, c in terms)


def norm_terms(expr: Expr, rows: Space, of: Space) -> Iterator[tuple[Expr, Expr]]:
    """Each given v and W such that v* W v is a term of the expression, where W does not run over the steps."""
    for atom in expr.letters:
        if rows is ONE and atom.kind == "name" and (factor := _coefficient(expr, atom, 2)):
            yield of_letter(atom), factor
        word: Word = atom.args[0] if atom.kind == "closed" else ()
        is_norm = word and word[0] is word[-1].T and word[-1].kind == "name" and word[-1].rows is rows
        if is_norm and all(x.rows is not of for x in word) and (factor := _coefficient(expr, atom)):
            yield of_letter(word[-1]), factor * of_word(word[1:-1], rows)


def _distances(statement: Statement, of: Space) -> Iterator[Expr]:
    """A norm in the claim is a distance from the first term of a recurrence. Take it from the last term too."""
    for last in last_terms(statement.expr, of):
        (letter,) = last.letters
        if last.columns is not ONE or letter in letters_in(statement.expr):
            continue
        norms = list(norm_terms(statement.expr, last.rows, of))
        apart = [(centre, weight) for centre, weight in norms if not occurs(centre.letters[0], letter.args[3])]
        for centre, weight in apart[:2] or [(last - last, weight) for _, weight in norms[:1]]:
            yield (centre - last).T * weight * (centre - last)


def _under_bounds(knowledge: Knowledge, statement: Statement, of: Space) -> Iterator[Expr]:
    """The same where the claim shows the bound that is assumed for a norm, and not the norm."""
    for fact in (
        own for own in knowledge.signs if own.rule == "hypothesis" and own.expr.is_number and len(own.left.letters) == 1
    ):
        (atom,), ((monomial, _), *others) = fact.left.letters, fact.left.terms
        is_hidden = not others and not any(x in statement.expr.letters for x in fact.right.letters)
        if is_hidden and (factor := _coefficient(statement.expr, atom, monomial[0][1])):
            slack = factor * fact.expr
            yield from (slack + own for own in _distances(Statement(statement.expr - slack, ">="), of))


def _excesses(knowledge: Knowledge, statement: Statement, of: Space, *, is_given: bool) -> Iterator[Expr]:
    """The regularised loss of a given function, or of 0, is at least the objective, which goes step by step."""
    if not any(own.kind == "let" and own.args[0] == "gamma" for own in deep_letters(statement.expr)):
        return
    objective = knowledge.notes["words"]("objective", None)
    if objective is None or objective.letter is None or not objective.free <= statement.free:
        return
    value = objective.letter.args[1]
    for fit in [own for own in letters_in(value) if own.kind == "let"][:1]:
        zero = Expr(fit.rows, ONE)
        for other in [own for own, _ in norm_terms(statement.expr, fit.rows, of)][:1] if is_given else [zero]:
            loss = substituted(value, {fit: other})
            atom = (other.T * other if is_given else loss).letters[0]
            if (scale := _coefficient(loss, atom)).is_unit and (factor := _coefficient(statement.left, atom)):
                yield factor * scale**-1 * (loss - objective)


def potentials(knowledge: Knowledge, statement: Statement, of: Space) -> Iterator[Expr]:
    """The most promising come first. One of them is 0."""
    is_inequality = statement.relation != "==" and statement.expr.is_number
    if is_inequality:
        yield from _distances(statement, of)
        yield from _under_bounds(knowledge, statement, of)
        yield from _excesses(knowledge, statement, of, is_given=True)
    yield statement.expr - statement.expr
    if is_inequality:
        yield from _excesses(knowledge, statement, of, is_given=False)
