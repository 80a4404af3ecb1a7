"""Signs that can be read off: sums of squares and of known terms, with positive weights."""

from __future__ import annotations

from symkernel.checker.expressions import (
    Expr,
    Monomial,
    Word,
    identity,
    number,
    of_letter,
    of_monomial,
    of_word,
    transposed,
)
from symkernel.checker.facts import Statement
from symkernel.checker.nodes import Letter
from symkernel.provers.algebra.knowledge import Knowledge, restated
from symkernel.provers.algebra.shapes import coefficients, plain, quotient, word_order
from symkernel.provers.derived import Derived, by, each_by

_MOST_SQUARES, _MOST_KNOWN_TERMS, _MOST_TERMS_IN_DEPTH = 40, 2, 3
_UNITY = number(1)


def unity(of: Expr) -> Derived:
    """The identity on its rows is definite."""
    return by("positive", _UNITY, identity(of.rows))


def nonzero_unit(unit: Expr) -> Derived:
    return by("invertible", unit, unit**-1, restated(Statement(_UNITY, "==", _UNITY)))


def scaled(factor: Derived, form: Derived) -> Derived:
    return form if factor.expr == _UNITY else factor if form.expr == _UNITY else by("scale", factor, form)


def rewritten_signs(knowledge: Knowledge) -> list[tuple[Derived, Expr]]:
    """Each known sign, with what its difference of sides is rewritten to. This is asked very often."""
    key = "rewritten signs"
    count, found = knowledge.notes.get(key, (0, []))
    found = found if count == len(knowledge.rules) else []
    if len(found) < len(knowledge.signs):
        found = found + [(own, knowledge.rewritten(own.expr)) for own in knowledge.signs[len(found) :]]
        knowledge.notes[key] = len(knowledge.rules), found
    return list(found)


def _known(knowledge: Knowledge, expr: Expr) -> Derived | None:
    """A sign that is known of this very expression, and a strict one if there is."""
    found = [own for own, form in rewritten_signs(knowledge) if expr.terms in (own.expr.terms, form.terms)]
    found = [own for own in found if own.expr.rows is expr.rows]
    fact = max(found, key=lambda own: own.relation == ">", default=None)
    return fact if fact is None or fact.expr == expr else knowledge.conclude(Statement(expr, fact.relation), [fact])


def weight_sign(knowledge: Knowledge, letter: Letter) -> Derived | None:
    """That a letter is semidefinite, if that is known."""
    knowledge.prepare(plain(letter))
    return _known(knowledge, of_letter(letter))


def palindrome(knowledge: Knowledge, word: Word) -> tuple[Word, Derived | None] | None:
    """X and the sign of W, if the word is X* W X or X* X. Only then is the second of them None."""
    half = word[(len(word) + 1) // 2 :]
    if word[: len(word) // 2] != transposed(half):
        return None
    if len(word) % 2 == 0:
        return half, None
    return (half, sign) if (sign := weight_sign(knowledge, word[len(word) // 2])) else None


def _square(factor: Expr, weight: Derived | None) -> Derived:
    weight = weight or unity(factor)
    return weight if factor == identity(factor.rows) else by("square", factor, weight, reason="a square")


def atom_sign(knowledge: Knowledge, atom: Letter) -> Derived | None:
    own = of_letter(atom)
    knowledge.prepare(atom)
    if known := _known(knowledge, own):
        return known
    if atom.kind == "dimension":
        return by("trace", unity(identity(atom.args[0])))
    if atom.kind == "indicator":
        return restated(
            Statement(own, ">="), _square(own, None), by("multiply", -_UNITY, by("definition", own), _UNITY)
        )
    word = atom.args[0] if atom.kind in ("closed", "trace") else ()
    for k in range(len(word) if atom.kind == "trace" else bool(word)):
        if found := palindrome(knowledge, turned := word[k:] + word[:k]):
            form = _square(of_word(found[0], turned[-1].columns), found[1])
            return by("trace", form) if atom.kind == "trace" else form
    return None


def monomial_sign(knowledge: Knowledge, monomial: Monomial) -> Derived | None:
    fact = unity(_UNITY)
    for atom, k in monomial:
        sign = atom_sign(knowledge, atom) if k % 2 or atom.kind != "unit" else None
        if sign is None and k % 2:
            return None
        if sign is not None and k > 0:
            for _ in range(k):
                fact = scaled(sign, fact)
            continue
        power = _square(of_letter(atom) ** (k // 2), sign)
        fact = scaled(by("definite", power, nonzero_unit(power.expr)) if atom.kind == "unit" else power, fact)
    is_unit = fact.relation == ">=" and fact.expr.is_unit
    return by("definite", fact, nonzero_unit(fact.expr)) if is_unit else fact


def _termwise(knowledge: Knowledge, value: Expr) -> list[Derived] | None:
    if any(c < 0 for c in value.terms.values()):
        return None
    parts = []
    for (monomial, _), c in value.terms.items():
        if (sign := monomial_sign(knowledge, monomial)) is None:
            return None
        parts.append(scaled(by("positive", number(c), _UNITY), sign))
    return parts


def _squares(knowledge: Knowledge, form: Expr) -> list[Derived] | None:
    """Complete one square after another, around the longest word that is one."""
    parts: list[Derived] = []
    while form and len(parts) < _MOST_SQUARES:
        found = coefficients(form)
        palindromes = ((word, palindrome(knowledge, word)) for word in sorted(found, key=word_order, reverse=True))
        word, halves = next(((word, own) for word, own in palindromes if own), ((), None))
        signs = (evident(knowledge, Statement(found[word], own), is_deep=False) for own in (">", ">=")[len(word) > 1 :])
        if halves is None or (sign := next(filter(None, signs), None)) is None:
            return None
        factor, tail = of_word(halves[0], form.rows), word[len(word) // 2 :]
        for other in found if found[word].is_unit and tail else ():
            head = other[: -len(tail)]
            if (
                other != word
                and other[-len(tail) :] == tail
                and head + tail[: len(word) % 2] + transposed(head) in found
            ):
                factor += found[other] * found[word] ** -1 * of_word(head, form.rows).T
        parts.append(scaled(sign, _square(factor, halves[1])))
        form -= parts[-1].expr
    return None if form else parts


def parts_of(knowledge: Knowledge, form: Expr, depth: int = 0, *, is_strict: bool = False) -> list[Derived] | None:
    """Facts of sign whose sum is the form. So many of them may be multiples of known ones with several terms."""
    if not depth:
        return _termwise(knowledge, form) if form.is_number else _squares(knowledge, form)
    lacking = sum(c < 0 for c in form.terms.values()) if form.is_number and depth == 1 else 0
    for known, own in sorted(rewritten_signs(knowledge), key=lambda pair: pair[0].relation != ">"):
        if lacking > len(own.terms):
            continue
        if own.rows is not form.rows or not own or (own.letter is not None and not form.is_number):
            continue
        for factor in _multiples(form, own):
            if not all(k % 2 == 0 or atom_sign(knowledge, atom) for atom, k in next(iter(factor.terms))[0]):
                continue
            rest = parts_of(knowledge, knowledge.rewritten(form - factor * own), depth - 1)
            if rest is not None and (sign := _termwise(knowledge, factor)) is not None:
                parts = [scaled(sign[0], known), *rest]
                if not is_strict or any(part.relation == ">" for part in parts):
                    return parts
    return None


def _multiples(form: Expr, known: Expr) -> list[Expr]:
    """The terms c for which c times what is known cancels a term of the form, and has no term that the form lacks."""
    (lead, word), lead_c = max(known.terms.items(), key=lambda term: (word_order(term[0][1]), len(term[0][0])))
    found = [(quotient(own, lead), c / lead_c) for (own, own_word), c in form.terms.items() if own_word == word]
    return [of_monomial(own, c) for own, c in found if own is not None and c > 0][:4]


def evident(knowledge: Knowledge, statement: Statement, *, is_deep: bool = True) -> Derived | None:
    """A fact with >= or >, which is strict if it can be. The form is tried as it stands, and then in normal form."""
    is_deep = is_deep and not (statement.expr.is_number and len(statement.expr.terms) > _MOST_TERMS_IN_DEPTH)
    for depth in range(_MOST_KNOWN_TERMS + 1 if is_deep else 2):
        for is_normal in (False, True):
            form = knowledge.normal(statement.expr) if is_normal else statement.expr
            parts = parts_of(knowledge, form, depth, is_strict=statement.relation == ">")
            relation = ">" if parts and any(own.relation == ">" for own in parts) else ">="
            is_enough = parts is not None and statement.relation in (relation, ">=")
            found = Statement(statement.left, relation, statement.right)
            if is_enough and (fact := knowledge.conclude(found, parts or ())):
                return fact
    return None


def weakened(fact: Derived, statement: Statement) -> Derived:
    """The fact with the sides and the relation of a statement that it implies as it stands."""
    if statement.relation == "!=" and fact.relation == ">":
        fact = each_by("regular", fact)[0]
    is_same = (fact.left, fact.form) == (statement.left, statement.form)
    return fact if is_same else restated(statement, fact)
