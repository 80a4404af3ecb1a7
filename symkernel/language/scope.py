"""What each name means where it stands. A loop's variable, a macro or a given hides a word of the same name."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from symkernel.language.arguments import argument, is_argument_name
from symkernel.language.complaints import complaint
from symkernel.language.context import RIDGE, Context
from symkernel.language.formulas import Formula, Use
from symkernel.language.sorts import NUMBER
from symkernel.language.terms import Term, Variable
from symkernel.language.words import CLAIM, KERNEL_FORMULA, VOCABULARY, Word

# In a "claim", x is the variable of a function. The others are the formulas of a kernel, a domain and a datum.
Genre = Literal["claim", "kernel", "domain", "datum"]
_SIDES = {"claim": "x", "kernel": "xy", "domain": "x", "datum": ""}


@dataclass(frozen=True)
class Scope:
    """The names outside all loops. `terms` gives some names a meaning that is settled already.

    With `any_symbol`, a plain name that means nothing else is a real symbol. `advice` are further names to suggest.
    """

    context: Context = field(default_factory=Context)
    genre: Genre = "claim"
    macros: Mapping[str, Formula] = field(default_factory=dict)
    terms: Mapping[str, Term] = field(default_factory=dict)
    any_symbol: bool = False
    advice: tuple[str, ...] = ()

    def knows(self, word: Word) -> bool:
        if word.needs == CLAIM:
            return self.genre == "claim" or bool(self.context.values)
        return self.genre == "kernel" if word.needs == KERNEL_FORMULA else self.context.knows(word)

    def meaning(self, use: Use) -> Term | Formula | Word | None:
        """A term, the text of a macro, or a word. A plain name that could only be a new symbol has none."""
        form, name = use
        if form != "word":
            if name in self.terms or name in self.macros:
                return self.terms.get(name) or self.macros[name]
            # A symbol leaves a word with a bracket alone, and the default ridge is reached through the word a.
            if (own := self.context.named.get(name)) and (own.sort != NUMBER or form == "name"):
                is_ridge = name == "a" and own == self.context[RIDGE] and self.knows(VOCABULARY["a"])
                if not is_ridge:
                    return own
            if is_argument_name(name, _SIDES[self.genre]) and (form != "item" or self.genre != "claim"):
                return argument(name, of_x=self.genre == "claim")
            if family := use.family:
                return family if self.knows(family) else None
        return word if (word := use.word) is not None and self.knows(word) else None

    def is_reserved(self, use: Use) -> bool:
        """Whether the name has a meaning here that a reader would not take a loop's variable to hide."""
        meaning = self.meaning(use)
        return meaning is not None and not (isinstance(meaning, Word) and meaning.gives_way)

    def new_symbol(self, use: Use) -> Variable | None:
        return Variable(use.name) if self.any_symbol and use.form == "name" else None

    def complaint(self, use: Use) -> str:
        """What is wrong with a use that has no meaning."""
        if use.name in self.advice:
            return f"{use.name} is a theorem, and stands alone as a claim of its own."
        names = {*self.context.named, *self.macros, *self.terms, *self.advice}
        return complaint(use, filter(self.knows, VOCABULARY.values()), names, is_claim=self.genre == "claim")
