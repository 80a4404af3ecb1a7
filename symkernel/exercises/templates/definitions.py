"""The reminder on a template's sheet: what each word that it uses means, from the word's own entry."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache

from symkernel.exercises.formulas import prose
from symkernel.language.context import Context
from symkernel.language.definitions import definition_of, filled
from symkernel.language.terms import Applied, Term
from symkernel.language.words import VOCABULARY, Word
from symkernel.typeset.document import Block, Chain, Document, equation, in_words
from symkernel.typeset.glossary import meanings, schema

# These words have no definition in the language, or one that changes the problem and so is no help with a pencil.
_SPACE = "The space of $K$ holds the sections $K(x, u)$, and the inner product of $K(x, u)$ and $K(x, v)$ is $K(u, v)$."
_IN_WORDS = {
    "project": "The projection of $g$ is the combination of the $K(x, x[t])$ that agrees with $g$ at the points.",
    "fhat[]": "The member $fhat[p]$ is the combination of the $kernel[p](x, x[t])$ that agrees with $f$ at the points.",
    "psd": "A symmetric matrix $M$ is positive semidefinite if $v.T @ M @ v >= 0$ for every column $v$. A kernel is a "
    "formula whose Gram matrix on any points is so.",
    "pd": "A symmetric matrix $M$ is positive definite if $v.T @ M @ v > 0$ for every column $v$ other than zero.",
    **dict.fromkeys(["norm2", "inner", "member"], _SPACE),
    "gamma[]": "The prediction $gamma[t]$ is the value at $x[t]$ of the fit to the earlier points, and 0 at step 1.",
    "d[]": "The variance $d[t]$ is that at $x[t]$ after the earlier points, and $K(x[1], x[1])$ at step 1.",
}
_SAID_BY_THE_GLOSS = ("X", "Y", "G", "k", "alpha", "gamma", "d")
_FORMULAS = {
    "G": ("G[s, t]", "K(x[s], x[t])"),
    "gram": ("gram(K)[s, t]", "K(x[s], x[t])"),
    "fit": ("fit(u)", "sum(alpha[t] * K(u, x[t]) for t in steps)"),
    "alpha[]": ("alpha[:]", "inv(G + a*I) @ Y"),
    "variance": ("variance(u)", "K(u, u) - k(u).T @ inv(G + a*I) @ k(u)"),
    "covariance": ("covariance(u, v)", "K(u, v) - k(u).T @ inv(G + a*I) @ k(v)"),
}


def definitions(terms: Iterable[Term], context: Context) -> list[Block]:
    words = frozenset(word for term in terms for word in term.words if context.knows(word) or not word.needs)
    return list(_of_words(words, context.has_ridge_for_each_point))


@cache
def _of_words(words: frozenset[Word], has_ridges: bool) -> tuple[Block, ...]:
    needed, pending = set[Word](), list(words)
    while pending:
        if (word := pending.pop()) not in needed:
            needed.add(word)
            pending += _uses(word)
    ordered = [word for word in VOCABULARY.values() if word in needed]
    page = Document("")
    if glosses := meanings([Applied(word, sort=schema("u").sort) for word in ordered]):
        page.say("Here ", *in_words(glosses), ".")
    if chains := list(filter(None, map(_definition, ordered))):
        page.say("By definition,")
        page.show(*chains)
        if has_ridges:
            page.say(*prose("Each point has its own ridge, so $a*I$ is the diagonal matrix of the ridges."))
    for text in dict.fromkeys(_IN_WORDS[word.key] for word in ordered if word.key in _IN_WORDS):
        page.say(*(schema(part, "M") if k % 2 else part for k, part in enumerate(text.split("$"))))
    return tuple(page.blocks)


def _uses(word: Word) -> Iterable[Word]:
    if word.key in ("gamma[]", "d[]"):
        return filled("fit" if word.key == "gamma[]" else "variance").words
    if chain := _definition(word):
        return chain.steps[0].term.words
    return definition_of(word)[1].words if word.definition and word.key not in _IN_WORDS else ()


def _definition(word: Word) -> Chain | None:
    if word.key in _FORMULAS:
        return equation(*(schema(text, "s") for text in _FORMULAS[word.key]))
    if word.definition is None or word.needs is None or word.key in (*_IN_WORDS, *_SAID_BY_THE_GLOSS):
        return None
    parameters, body = definition_of(word)
    return equation(Applied(word, parameters, sort=body.sort), body)
