"""The sentences that declare a claim's givens, such as "Let A be any symmetric m × m matrix"."""

from __future__ import annotations

from collections.abc import Callable

from symkernel.language.building import number, word
from symkernel.language.context import Context, Declaration
from symkernel.language.declarations import SQUARE_KINDS, space_text
from symkernel.language.formulas import Formula
from symkernel.language.sorts import NUMBER, Size
from symkernel.language.terms import Term, Variable
from symkernel.language.words import VOCABULARY
from symkernel.problems.givens import hypotheses_of
from symkernel.typeset.document import in_words
from symkernel.typeset.forms import dimensions

Parts = list[str | Term]
_ADJECTIVES = {
    "symmetric": "symmetric ",
    "psd": "symmetric positive semidefinite ",
    "pd": "symmetric positive definite ",
    "diagonal": "diagonal ",
    "matrix": "real ",
}
_FIRST_KINDS = ("kernel", "function", "point")


def quantifiers(context: Context, read: Callable[[Formula], Term]) -> Parts:
    """Givens of one declaration share a sentence. `read` gives the term for the kernel of a function's space."""
    parts: Parts = []
    if sizes := [[own] for own in context.named.values() if own.role == "size"]:
        parts += ["Let ", *in_words(sizes), " be ", "positive integers. " if sizes[1:] else "a positive integer. "]
    groups: dict[str, list[Variable]] = {}
    for given, declaration in sorted(context.declarations.items(), key=lambda item: _rank(item[1])):
        groups.setdefault(declaration.text, []).append(given)
    for givens in groups.values():
        noun = _noun(context.declarations[givens[0]], context, read, "s" if givens[1:] else "")
        parts += ["Let ", *in_words([[given] for given in givens]), " be any ", *noun, ". "]
    return parts


def said_by_sorts(context: Context) -> set[Term]:
    """The hypotheses that those sentences state already."""
    givens = {given for given, own in context.declarations.items() if own.kind in (*SQUARE_KINDS, "kernel")}
    terms = (hypothesis.term for hypothesis in hypotheses_of(context))
    return {term for term in terms if term.parts[0] in givens}


def _rank(declaration: Declaration) -> int:
    return (*_FIRST_KINDS, declaration.kind).index(declaration.kind)


def _noun(declaration: Declaration, context: Context, read: Callable[[Formula], Term], plural: str) -> Parts:
    def size(own: Size) -> Term:
        if isinstance(own, int):
            return number(own)
        return context.named.get(str(own)) or (word(str(own)) if own in VOCABULARY else Variable(str(own), NUMBER))

    kind, sort = declaration.kind, declaration.sort
    if kind in _ADJECTIVES:
        return [
            _ADJECTIVES[kind],
            dimensions(size(sort.rows), size(sort.columns)),
            " matrices" if plural else " matrix",
        ]
    if kind in ("vector", "points"):
        whole, one, several = (
            ("column", "real number", "real numbers") if kind == "vector" else ("list", "point", "points")
        )
        return [f"{whole}{plural} of ", size(sort.rows), f" {one if sort.rows == 1 else several}"]
    if kind == "function":
        space = space_text(declaration)
        noun = f"function{plural} in the space"
        return [noun] if space is None else [f"{noun} of ", read(space)]
    return [{"number": f"real number{plural}", "kernel": f"kernel{plural} on the domain"}.get(kind, kind + plural)]
