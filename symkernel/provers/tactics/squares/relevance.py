"""The known facts and the letters that bear on a goal."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from symkernel.checker.expressions import Expr, identity, of_letter, transposed
from symkernel.checker.facts import Statement
from symkernel.checker.letters import after, prefix
from symkernel.checker.nodes import Letter
from symkernel.provers.algebra.evident import monomial_sign, unity
from symkernel.provers.algebra.knowledge import Knowledge, restated
from symkernel.provers.algebra.shapes import letters_in
from symkernel.provers.derived import Derived, by

_MOST_SIGNS, _LONGEST_SIGN = 24, 40


def _is_plain(knowledge: Knowledge, form: Expr, relation: str) -> bool:
    """Whether the search finds this sign by itself: it is that of one atom, or of positive terms, or of squares."""
    if relation == "==" or any(c < 0 for c in form.terms.values()):
        return False
    if not form.is_number:
        are_squares = (len(word) % 2 == 0 and word == transposed(word) and not own for own, word in form.terms)
        return relation == ">=" and all(are_squares)
    is_of_units = all(own.kind == "unit" for own in form.letters)
    return form.letter is not None or (is_of_units and all(monomial_sign(knowledge, own) for own, _ in form.terms))


def _defined_by(letter: Letter) -> Iterator[Expr]:
    if letter.kind == "coordinates":
        yield of_letter(letter.args[0])
    elif letter.kind == "inverse" or (letter.kind == "features" and letter.args[0].letter is None):
        yield letter.args[0]


def subjects(knowledge: Knowledge, form: Expr) -> set[Letter]:
    """The letters through which a fact may bear on a goal. An inverse or a factor brings those of its argument."""
    found, waiting = set[Letter](), [form]
    while waiting:
        new = {own for own in letters_in(waiting.pop()) if own.kind not in ("closed", "trace")} - found
        waiting += [knowledge.rewritten(value) for own in new for value in _defined_by(own)]
        found |= new
    return found


def complements(knowledge: Knowledge, form: Expr) -> Iterator[Derived]:
    """That I - E E* is semidefinite, for each E in the form that picks some of the places."""
    for letter in sorted(subjects(knowledge, form), key=lambda own: own.key):
        inclusions = [of_letter(letter)] * (letter.kind in ("prefix", "chosen"))
        if letter.kind == "prefix" and letter.args[0].kind == "before" and letter.args[0].args[0] in knowledge.context:
            inclusions.append(prefix(after(letter.args[0].args[0])))
        for own in inclusions:
            one = identity(own.rows)
            square = by("square", one - own * own.T, unity(one))
            yield restated(Statement(one, ">=", own * own.T), square, reason="leaving out the other places")


def bearing_on(knowledge: Knowledge, form: Expr, facts: Sequence[Derived]) -> list[Derived]:
    """The facts that share a letter with the form, or with another that does, each in normal form."""
    forms = {knowledge.normal(fact.expr): fact for fact in sorted(facts, key=lambda own: own.relation == ">")}
    kept = [
        own
        for own, fact in forms.items()
        if 0 < len(own.terms) <= _LONGEST_SIGN and not _is_plain(knowledge, own, fact.relation)
    ]
    # The sign of an inverse follows from other signs, so it brings no further letters.
    inverses = [own for own in kept if (letter := forms[own].expr.letter) is not None and letter.kind == "inverse"]
    waiting = {own: subjects(knowledge, own) for own in kept if own not in inverses}
    reached, found = subjects(knowledge, form), list[Expr]()
    while near := [own for own, letters in waiting.items() if not letters.isdisjoint(reached)]:
        near.sort(key=lambda own: len(waiting[own] - reached))
        found += near
        reached = reached.union(*map(waiting.pop, near))
    found += [own for own in inverses if subjects(knowledge, own) <= reached]
    normal = (
        forms[own] if forms[own].expr == own else knowledge.conclude(Statement(own, forms[own].relation), [forms[own]])
        for own in found[:_MOST_SIGNS]
    )
    return [own for own in normal if own is not None]


def alphabet(knowledge: Knowledge, forms: Sequence[Expr]) -> list[Letter]:
    """The letters that are no numbers in these forms and inside their inverses, with their transposes."""
    letters = {own for form in forms for own in subjects(knowledge, form) if not of_letter(own).is_number}
    return sorted({own for letter in letters for own in (letter, letter.T)}, key=lambda own: own.key)
