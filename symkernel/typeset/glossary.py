"""What a page says of a word, as read from the word's entry.

| field | it holds |
|---|---|
| `symbol` | its LaTeX, or what its layout prints. Without one, its name is spelt |
| `spare` | the symbol that it takes if its own is taken, and perhaps what that stands for: "c for the coefficients" |
| `gloss` | what it is. It starts with "$formula$ is " if that is not its usage, and is empty if the name says enough |

A word that has no symbol, gloss or layout is explained by its line in the manual.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import NamedTuple

from symkernel.language.definitions import definition_of, filled
from symkernel.language.sorts import MIXED
from symkernel.language.substitution import bound_variable
from symkernel.language.terms import Term
from symkernel.language.words import VOCABULARY, Word
from symkernel.typeset.spelling import usual_symbol
from symkernel.typeset.symbols import letters


class Default(NamedTuple):
    """A word's symbol, the symbol that it takes if that one is taken, and what to tell the reader then."""

    symbol: str
    spare: str
    meaning: str


def has_symbol(word: Word) -> bool:
    """Whether it is printed as a letter that can be changed. An operator such as tr or sin is not."""
    if word.spare or word.layout:
        return bool(word.spare)
    if word.form != "call":
        return word.form != "syntax"
    return word.symbol is not None and bool(letters(word.symbol)) and not word.symbol.startswith(r"\operatorname")


def default_named(name: str) -> Default | None:
    """The symbols of the word with this name, if it is printed as a letter."""
    word = VOCABULARY.get(f"{name}[]") or VOCABULARY.get(name)
    if word is None or not has_symbol(word):
        return None
    symbol = word.symbol or usual_symbol(name)
    spare, _, meaning = (word.spare or symbol).partition(" for ")
    return Default(symbol, spare, meaning or (word.gloss if word.gloss and "$" not in word.gloss else _phrase(word)))


def _phrase(word: Word) -> str:
    """The first sentence of its line in the manual, for the middle of a sentence."""
    sentence = word.meaning.partition(". ")[0].replace("`", "").replace("$", "")
    return sentence[:1].lower() + sentence[1:]


def _gloss(word: Word) -> str:
    """What the word is, or nothing if it needs no explanation."""
    is_plain = word.symbol is None and word.layout is None and (word.definition or word.compute)
    return _phrase(word) if word.gloss is None and is_plain else word.gloss or ""


def schema(text: str, names: Iterable[str] = ()) -> Term:
    """A formula of ours in which g, p, t, u, v and these names stand for anything, and never for the user's own."""
    return filled(text, **{name: bound_variable(name, MIXED) for name in (*"gptuv", *names)})


def meanings(terms: Iterable[Term], but: Iterable[Word] = ()) -> list[list[str | Term]]:
    """For each word that the terms use, its symbol and then what it is. Those in `but` are explained already."""
    words = {word for term in terms for word in term.words}
    # A column such as alpha is explained by its entries.
    words |= {VOCABULARY.get(f"{word.name}[]", word) for word in words if word.form == "name"}
    used = {inner for word in words for inner in _with_those_it_needs(word)}
    used -= {inner for word in but for inner in _with_those_it_needs(word)}
    found: list[list[str | Term]] = []
    for word in VOCABULARY.values():
        if word in used and (gloss := _gloss(word)):
            own = re.fullmatch(r"\$([^$]*)\$ is (.*)", gloss)
            shown, said = own.groups() if own else (re.sub(r",? ?(?<!\w)\[\w+\]", "", word.usage), gloss)
            texts = f"${shown}$ {'' if found else 'is '}{said}".split("$")
            names = [] if own else [name.strip("[]") for name in word.parameters]
            found.append([schema(text, names) if place % 2 else text for place, text in enumerate(texts) if text])
    return found


def _with_those_it_needs(word: Word) -> list[Word]:
    """The word, and those of its definition if it is known by that alone."""
    inner = definition_of(word)[1].words if word.definition and not (word.compute or word.evaluate) else ()
    return [word, *(needed for own in inner for needed in _with_those_it_needs(own))]
