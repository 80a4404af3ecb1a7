"""Which thing each name stands for, and the symbol of each thing: the papers' by default, or the user's own."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from copy import copy
from itertools import combinations, count
from typing import Literal, NamedTuple

from flint import fmpq

from symkernel.errors import InputError, suggestion
from symkernel.language.arguments import is_argument_name
from symkernel.language.numerals import exact_decimal
from symkernel.language.terms import Term, Variable
from symkernel.language.words import KERNEL_FORMULA, VOCABULARY
from symkernel.problems.problem import DEFAULT_RIDGE
from symkernel.typeset.glossary import Default, default_named, has_symbol
from symkernel.typeset.spelling import spelt_out, usual_symbol
from symkernel.typeset.symbols import checked, letters

Role = Literal["user", "word", "local"]
_MOST_DIGITS = 24


class Thing(NamedTuple):
    """One label can name three things: the user's own `d`, the word in `d[t]`, and a loop's variable `d`.

    The names that a theorem or a proof makes up are local, as a loop's variable is.
    """

    role: Role
    label: str


# These letters are on the page though no name in a claim stands for them. With e taken, powers of it are exp(…).
EULER, SPACE = Thing("word", "#e"), Thing("word", "#space")
_UNNAMED = {
    EULER.label: Default(r"\mathrm{e}", r"\exp", "the exponential function"),
    SPACE.label: Default(r"\mathcal{H}", r"\mathcal{F}", "the space of a kernel"),
}
# K and its members K_1, K_2, … share a letter by custom.
_KERNELS = frozenset([Thing("word", "K"), Thing("word", "kernel")])
SPARE_INDICES = "sijlrq"
_USUAL_INDICES = ("t", "s", "p", "q", "T", "n")
_KEYS = {"ridge": "a", "outcomes": "y", "points": "x", "target": "f", "weights": "w", "kernels": "kernel", "gram": "G"}


def default_of(thing: Thing) -> Default | None:
    return _UNNAMED.get(thing.label) or default_named(thing.label) if thing.role == "word" else None


class Notation:
    """`own` is the user's LaTeX for names, and `usual` is ours for words that look different in one kind of problem.

    `names` are the user's symbols, macros and givens, and `local_names` a theorem's. Each pair in `coinciding` has one
    value, as the symbol y1 and the first outcome may, and so it can share a symbol. `moved` holds the things that have
    stepped aside on one page, with their new symbols.
    """

    def __init__(
        self,
        own: Mapping[str, str] | None = None,
        *,
        names: Iterable[str] = (),
        local_names: Iterable[str] = (),
        usual: Mapping[str, str] | None = None,
    ) -> None:
        self.names, self.local_names, self.usual = frozenset(names), frozenset(local_names), usual or {}
        self.own = {label: checked(label, tex) for label, tex in (own or {}).items()}
        self.coinciding: frozenset[frozenset[Thing]] = frozenset()
        self.moved: Mapping[Thing, str] = {}
        # Every rational that is a short decimal is printed as one, or else only those in `decimals`.
        self.has_decimals = False
        self.decimals: frozenset[fmpq] = frozenset()
        self.fractions: frozenset[fmpq] = frozenset()  # These were typed as fractions, and are not rounded.
        self._require_own_apart()

    def as_decimal(self, value: fmpq) -> str | None:
        """The exact digits of a rational that is not negative, if it is to be printed as a decimal."""
        return exact_decimal(value, _MOST_DIGITS) if self.has_decimals or value in self.decimals else None

    def thing(self, term: Term) -> Thing | None:
        """What a variable stands for, or the word of a term if that is printed as a letter."""
        if not isinstance(term, Variable):
            return Thing("word", term.word.name) if term.word is not None and has_symbol(term.word) else None
        if term.role in ("symbol", "size", "macro") and term.name in self.names:
            return Thing("user", term.name)
        return Thing("word" if term.role == "argument" or term == DEFAULT_RIDGE else "local", term.name)

    def _meant_by(self, label: str) -> Thing:
        """The thing that a name in `own` is about: the user's if there is one, and otherwise a theorem's or a word."""
        if label in self.names:
            return Thing("user", label)
        is_word = label not in self.local_names and (default_named(label) or (label and is_argument_name(label)))
        return Thing("word" if is_word else "local", label)

    def is_chosen(self, thing: Thing) -> bool:
        """Whether the user gave its symbol."""
        return thing.label in self.own and thing == self._meant_by(thing.label)

    def symbol(self, thing: Thing) -> str:
        return self.moved.get(thing) or self.first_choice(thing)

    def first_choice(self, thing: Thing) -> str:
        if self.is_chosen(thing):
            return self.own[thing.label]
        if thing.role == "word" and thing.label in self.usual:
            return self.usual[thing.label]
        default = default_of(thing)
        return self._with_count(default.symbol) if default else usual_symbol(thing.label)

    def _with_count(self, tex: str) -> str:
        """The T in L_T is the number of points, however that is written."""
        if not tex.endswith("_T") or (points := self.symbol(Thing("word", "T"))) == "T":
            return tex
        return f"{tex.removesuffix('T')}{{{points}}}"

    def spares(self, thing: Thing) -> Iterator[str]:
        """Other symbols for a thing, without end, and the best first."""
        if thing.role == "user":
            yield spelt_out(thing.label)
            if spelt_out(thing.label) == rf"\mathit{{{thing.label}}}":
                yield spelt_out(thing.label, r"\mathrm")
            stem = spelt_out(thing.label)
        elif default := default_of(thing):
            yield (stem := self._with_count(default.spare))
        else:
            yield from SPARE_INDICES if len(thing.label) == 1 and thing.label.islower() else ()
            stem = usual_symbol(thing.label)
        if thing.role != "user":
            yield f"{stem}'"
        for number in count(2):
            yield f"{stem}^{{({number})}}"

    def may_share(self, first: Thing, second: Thing) -> bool:
        pair = frozenset([first, second])
        return len(pair) == 1 or pair == _KERNELS or pair in self.coinciding

    def joined(self, other: Notation) -> Notation:
        """The notation of a page that holds two claims about one problem."""
        both = copy(self)
        both.names, both.local_names = self.names | other.names, self.local_names | other.local_names
        both.coinciding, both.usual = self.coinciding & other.coinciding, dict(self.usual.items() & other.usual.items())
        both.has_decimals, both.decimals = self.has_decimals or other.has_decimals, self.decimals | other.decimals
        return both

    def _require_own_apart(self) -> None:
        for first, second in combinations(self.own, 2):
            is_clash = letters(self.own[first]) & letters(self.own[second])
            is_entry = self._is_entry_of(first, second) or self._is_entry_of(second, first)
            if (is_clash or is_entry) and {first, second} != {"K", "kernel"}:
                raise InputError(
                    f"notation: {first} = {self.own[first]} and {second} = {self.own[second]} would be read as the "
                    "same thing. Give one of them another letter."
                )

    def _is_entry_of(self, label: str, sequence: str) -> bool:
        """Whether the one's symbol is the other's with an index, as c_1 is of c."""
        return f"{sequence}[]" in VOCABULARY and any(
            letter._replace(subscript="") in letters(self.own[sequence])
            for letter in letters(self.own[label])
            if letter.subscript.replace(" ", "").isdigit() or letter.subscript in _USUAL_INDICES
        )

    def require_names_apart(self) -> None:
        """Refuse a symbol in `own` that is also one of the user's names."""
        for label, tex in self.own.items():
            for other in sorted(self.names - self.own.keys()):
                is_clash = letters(tex) & letters(usual_symbol(other))
                if is_clash and not self.may_share(self._meant_by(label), Thing("user", other)):
                    raise InputError(
                        f"notation: {label} = {tex} would be read as your own {other}. "
                        f"Give {label} another letter, or give {other} a notation too."
                    )

    def require_known(self, others: Iterable[str]) -> None:
        """Refuse a name in `own` that is plainly a slip. `others` are further names that it may have.

        A name that is like no known one passes, because another claim of the same file may have it.
        """
        words = {word.name for word in VOCABULARY.values() if word.needs != KERNEL_FORMULA}
        known = {*filter(default_named, words), *self.names, *self.local_names, *others}
        for label in self.own:
            if label in known or (label and is_argument_name(label)):
                continue
            if label in _KEYS:
                advice = f" Did you mean {_KEYS[label]!r}?"
            elif label in words:
                raise InputError(f"notation: {label} is not printed as a symbol, so it cannot be given one.")
            elif not label.isidentifier():
                advice = " Write the bare name, as in gamma for gamma[t]."
            else:
                advice = suggestion(label, known)
            if advice:
                raise InputError(f"notation: nothing is called {label}.{advice}")
