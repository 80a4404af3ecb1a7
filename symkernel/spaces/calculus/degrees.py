"""A bound on the degree of a term in one variable, from the way that it is written."""

from __future__ import annotations

from collections.abc import Mapping
from math import inf

from symkernel.language.building import whole_literal
from symkernel.language.definitions import by_definition
from symkernel.language.operators import APPLY, EACH, IF, INDEX, LIST, NEGATIVE, POWER, PRODUCT, SUM, TRANSPOSE, WHERE
from symkernel.language.terms import Applied, Binder, Term, Variable

# The degree of each of these in the outcomes.
_IN_THE_OUTCOMES = {"Y": 1, "y[]": 1, "fit": 1, "alpha": 1, "alpha[]": 1, "gamma": 1, "gamma[]": 1}
_LINEAR = ("sum", "trace", "diag", "block", "join")
_BILINEAR = ("dot", "inner", "hadamard", "kron")


def degree(term: Term, variable: Variable) -> float:
    """It is infinite unless the term is written as a polynomial, with no branch that depends on the variable."""
    return _degree(term, {variable: 1}, 0)


def _degree(term: Term, known: Mapping[Variable, float], outcomes: float) -> float:
    """`known` are the degrees of the variables, and `outcomes` is that of the outcomes in force."""
    if isinstance(term, Variable):
        return known.get(term, 0)
    if term.free.isdisjoint(known) and not (outcomes and any(word.needs == "outcomes" for word in term.words)):
        return 0
    if isinstance(term, Binder):
        return _of_binder(term, dict(known), outcomes)
    assert isinstance(term, Applied)
    if term.word is WHERE:
        changes = {key: _degree(part, known, outcomes) for key, part in zip(term.marks[1:], term.parts[1:])}
        inside = changes.pop("outcomes", outcomes)
        return inf if inside == inf or any(changes.values()) else _degree(term.parts[0], known, inside)
    parts = [_degree(part, known, outcomes) for part in term.parts]
    if term.word.needs != "outcomes":
        return _of_word(term, parts)
    if any(parts):
        return inf
    if term.word.key in _IN_THE_OUTCOMES:
        return outcomes * _IN_THE_OUTCOMES[term.word.key]
    return inf if term.word.definition is None else _degree(by_definition(term), known, outcomes)


def _of_binder(term: Binder, known: dict[Variable, float], outcomes: float) -> float:
    """The items of a loop have the degree of its sequence. No other clause may vary."""
    for variable, clause in term.clauses:
        own = _degree(clause, known, outcomes)
        if own == inf or (own and (variable is None or term.word is not EACH)):
            return inf
        if variable is not None:
            known[variable] = own
    inside = _degree(term.body, known, outcomes)
    return inside if term.word is EACH or term.is_word("expect") or not inside else inf


def _of_word(term: Applied, parts: list[float]) -> float:
    if not any(parts):
        return 0
    if term.sort.kind == "kernel" or inf in parts:
        return inf
    if term.word in (SUM, NEGATIVE, TRANSPOSE, LIST) or term.is_word(*_LINEAR):
        return max(parts)
    if term.word is PRODUCT:
        return inf if any(own and sign == "/" for own, sign in zip(parts, term.marks)) else sum(parts)
    if term.word is IF:
        return inf if parts[1] else max(parts)
    if term.is_word("inner") and max(parts) > 1:
        return inf  # The function could leave the space away from the axes.
    if term.is_word(*_BILINEAR) and not any(parts[2:]):
        return sum(parts)
    if term.is_word("dist2"):
        return 2 * max(parts)
    if any(parts[1:]):
        return inf
    if term.word is POWER and (exponent := whole_literal(term.parts[1])) is not None and exponent >= 0:
        return parts[0] * exponent
    return parts[0] if term.word in (INDEX, APPLY) else 2 * parts[0] if term.is_word("norm2") else inf
