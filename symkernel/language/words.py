"""The one table of words. An entry holds all that any part of symkernel knows of its word.

The syntax and the scalar functions are entered by this folder. `evaluation` and `spaces` enter the words that they
compute, through `definitions.define`.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal

from symkernel.exact.numbers.functions import ScalarFunction
from symkernel.language.sorts import Size, Sort

Form = Literal["name", "item", "call", "syntax"]
# It takes the sizes, the word's arguments and their marks, and gives the sort. It raises InputError at a misfit.
SortRule = Callable[..., Sort]
# The names of kernels need this in place of a part, for they have a meaning only in a kernel's formula.
KERNEL_FORMULA = "a kernel's formula"
# These words need no part of a problem, but have a meaning only in a claim.
CLAIM = "a claim"
# No symbol may have one of these names. Any other word gives way to a symbol, so a new word breaks no stored file.
_RESERVED = frozenset(
    [
        "pi",
        "K",
        "I",
        "input_dim",
        "dim",
        "T",
        "steps",
        "G",
        "Phi",
        "Sigma",
        "a",
        "Y",
        "fit",
        "objective",
        "loss",
        "n",
        "members",
        "f",
        "fe",
        "Je",
        "Jm",
    ]
)
_USAGE = re.compile(r"(\w+)(?:([(\[])(.*)[)\]])?")


@dataclass(frozen=True, eq=False, repr=False)
class Word:
    """`usage` shows how it is written: `loss`, `x[t]` or `norm2(g, [kernel])`, where brackets mark what is optional.

    A word is computed by `compute`, which takes the evaluator and the values of the arguments, or else by its
    `definition` in the claim language. If it has both, `compute` is a fast route to the same value.
    """

    usage: str
    meaning: str  # This is its line in the manual.
    sort_rule: SortRule
    definition: str | None = None
    compute: Callable[..., Any] | None = None
    evaluate: Callable[[Any, Any], Any] | None = None  # As `compute`, but it takes the evaluator and the whole term.
    scalar: ScalarFunction | None = None
    length: Size = None  # A sequence such as x[t] has this many entries.
    keywords: tuple[str, ...] = ()
    stands_alone: bool = False  # Such a named kernel needs no bracket, so no symbol can have its name.
    needs: str | None = None  # A problem must have this part for the word to have a meaning.
    least_needs: str | None = None  # With other arguments it needs only this, and its reader tells them apart.
    hypotheses: tuple[str, ...] = ()  # A claim that uses the word gets these.
    symmetry: Literal["even", "odd", "unordered"] | None = None  # This tells two spellings of one value.
    # The conventions for the next four are at the top of typeset/glossary.py.
    symbol: str | None = None  # Pages print this LaTeX for it, or the spare one if that is taken.
    spare: str | None = None
    gloss: str | None = None  # Pages say this of it. Formulas stand between dollar signs.
    layout: str | None = None  # Pages set its arguments in this way, where that is not `symbol(arguments)`.
    name: str = field(init=False)
    form: Form = field(init=False)
    parameters: tuple[str, ...] = field(init=False)

    def __post_init__(self) -> None:
        found = _USAGE.fullmatch(self.usage)
        name, bracket, inside = found.groups() if found else (self.usage, "syntax", "")
        form = {None: "name", "[": "item", "(": "call"}.get(bracket, "syntax")
        vars(self).update(name=name, form=form, parameters=tuple(inside.split(", ")) if inside else ())

    @property
    def key(self) -> str:
        """What tells it from every other word. A sequence has its brackets, since `x[]` is not `x`."""
        return f"{self.name}[]" if self.form == "item" else self.name

    @property
    def gives_way(self) -> bool:
        """Whether it is a plain word that a symbol may hide."""
        return self.form == "name" and self.name not in _RESERVED

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process has the same table."""
        return word_named, (self.key,)

    def __repr__(self) -> str:
        return f"<word {self.usage}>"


VOCABULARY: dict[str, Word] = {}


def entered(word: Word) -> Word:
    """The word, which is now in the table."""
    assert word.key not in VOCABULARY
    VOCABULARY[word.key] = word
    return word


def word_named(key: str) -> Word:
    return VOCABULARY[key]
