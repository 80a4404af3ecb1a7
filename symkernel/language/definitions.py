"""Entering a word, unfolding its definition, and reading our own text with terms in its holes."""

from __future__ import annotations

from collections.abc import Container
from functools import cache
from typing import Any

from symkernel.language.building import each, indexed, word
from symkernel.language.context import EVERY_PART
from symkernel.language.elaboration import Elaborator
from symkernel.language.formulas import Formula
from symkernel.language.operators import SLICE
from symkernel.language.scope import Scope
from symkernel.language.signatures import call_rule, parameter_sorts, sequence_rule
from symkernel.language.sorts import NUMBER, Sort, read_sort
from symkernel.language.substitution import bound_variable, rewrite, substitute
from symkernel.language.terms import ANY_SIZES, Applied, Term, Variable
from symkernel.language.words import CLAIM, SortRule, Word, entered

# A word that needs several of these parts is listed under the last.
_NEEDS = [CLAIM, "kernel", "points", "ridge", "outcomes", "kernels", "target"]
_PARAMETER_SORTS: dict[str, list[Sort]] = {}


def filled(template: str, /, **terms: Term) -> Term:
    """The term of a text in our own words, in which these names stand for these terms. Nothing can be captured."""
    if not terms:
        return _ours(template)
    return Elaborator(Scope(EVERY_PART, terms=terms), ANY_SIZES).term(Formula.of(template))


@cache
def _ours(text: str) -> Term:
    return Elaborator(Scope(EVERY_PART), ANY_SIZES).term(Formula.of(text))


def formula(text: str, /, **terms: Term) -> Term:
    """As `filled`, for the formula of a kernel or a domain. Any other name in it is a symbol."""
    return Elaborator(Scope(genre="kernel", terms=terms, any_symbol=True), ANY_SIZES).term(Formula.of(text))


def define(
    usage: str, meaning: str, signature: str | SortRule | None = None, *, is_pointwise: bool = False, **details: Any
) -> Word:
    """Enter a word. The `details` are fields of `Word`.

    A signature is text such as "function, [kernel] -> number", or for a sequence "list(number, T)". A word that has
    a definition and no arguments needs none: its sort, the part that it needs and its hypotheses then follow from
    the definition.
    """
    if signature is None:
        body = filled(details["definition"])
        words = sorted(body.words, key=lambda inner: inner.key)
        needs = max((inner.needs for inner in words if inner.needs), key=_NEEDS.index, default=None)
        hypotheses = tuple(dict.fromkeys(text for inner in words for text in inner.hypotheses))
        details = {"needs": needs, "hypotheses": hypotheses} | details
        return entered(Word(usage, meaning, call_rule(usage, [], body.sort), **details))
    if not isinstance(signature, str):
        return entered(Word(usage, meaning, signature, **details))
    result, is_sequence = read_sort(signature.rpartition("->")[2]), usage.endswith("]")
    parameters = [NUMBER] if is_sequence else parameter_sorts(signature)
    name = usage.partition("(")[0]
    rule = sequence_rule(result) if is_sequence else call_rule(name, parameters, result, is_pointwise=is_pointwise)
    entry = entered(Word(usage, meaning, rule, length=result.rows if is_sequence else None, **details))
    _PARAMETER_SORTS[entry.key] = parameters
    return entry


@cache
def definition_of(entry: Word) -> tuple[list[Variable], Term]:
    """The parameters and the body of a defined word."""
    assert entry.definition is not None
    pairs = zip(entry.parameters, _PARAMETER_SORTS.get(entry.key, ()))
    parameters = {name: bound_variable(name, sort) for name, sort in pairs}
    return list(parameters.values()), filled(entry.definition, **parameters)


def selects_several(term: Applied) -> bool:
    """Whether it is a slice of a word such as `x[t]`, or its entries at a list of places."""
    return term.word.form == "item" and (term.parts[0].word is SLICE or term.parts[0].sort.item is not None)


def by_definition(term: Applied) -> Term:
    """What the definition of its word says that the term is. A slice of a sequence is the list of its entries."""
    parameters, body = definition_of(term.word)
    if selects_several(term):
        places = filled("range(1, count + 1)", count=word(str(term.word.length)))
        return each(body, (parameters[0], indexed(places, term.parts[0])))
    return substitute(body, dict(zip(parameters, term.parts)))


def unfolded(term: Term, known: Container[Word] = ()) -> Term:
    """The term with every defined word replaced by its definition, except those that the caller knows."""

    def rule(part: Term) -> Term:
        is_defined = isinstance(part, Applied) and part.word.definition is not None and part.word not in known
        return unfolded(by_definition(part), known) if is_defined and isinstance(part, Applied) else part

    return rewrite(term, rule) if any(w.definition is not None and w not in known for w in term.words) else term
