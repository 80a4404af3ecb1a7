"""Which thing each name stands for, and the symbol of each thing: the papers' by default, or the user's own."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from copy import copy
from itertools import combinations, count
from typing import Literal, NamedTuple

from symkernel.errors import InputError, suggestion
from symkernel.evaluation.arguments import argument_names
from symkernel.evaluation.builtins import CALLS
from symkernel.problems.problem import Kind
from symkernel.problems.vocabulary import BY_FORM, word_for
from symkernel.typeset.spelling import spelt_out, usual_symbol
from symkernel.typeset.symbols import checked, letters

Role = Literal["user", "word", "local"]


class Thing(NamedTuple):
    """One label can name three things: the user's own `d`, the word in `d[t]`, and a loop's variable `d`.

    The names that a theorem or a proof makes up are local, as a loop's variable is.
    """

    role: Role
    label: str


class Default(NamedTuple):
    """A word's symbol, the symbol that it takes if that one is taken, and what to tell the reader then."""

    symbol: str
    spare: str
    meaning: str


DEFAULTS = {
    "x": Default("x", r"\xi", "the inputs"),
    "y": Default("y", "z", "the outcomes, and the kernel's second argument"),
    "pi": Default(r"\pi", r"\varpi", "the number pi"),
    "log": Default(r"\ln", r"\log", "the natural logarithm"),
    "I": Default("I", r"\mathrm{Id}", "the identity matrix"),
    "K": Default("K", r"\kappa", "the kernel"),
    "input_dim": Default("N", "D", "the number of inputs"),
    "T": Default("T", "m", "the number of points"),
    "G": Default("G", r"\Gamma", "the Gram matrix"),
    "k": Default("k", r"\mathbf{k}", "the column of the kernel's values at the points"),
    "phi": Default(r"\phi", r"\psi", "the column of features"),
    "Phi": Default(r"\Phi", r"\Psi", "the matrix of features"),
    "Sigma": Default(r"\Sigma", r"\Lambda", "the matrix of the kernel in its features"),
    "project": Default(r"\Pi", "P", "the projection"),
    "a": Default("a", r"\rho", "the ridge"),
    "Y": Default("Y", "Z", "the column of outcomes"),
    "gamma": Default(r"\gamma", r"\hat{y}", "the on-line predictions"),
    "d": Default("d", "v", "the predictive variances"),
    "variance": Default("d", "V", "the variance after all the steps"),
    "alpha": Default(r"\alpha", "c", "the coefficients of the fit"),
    "fit": Default(r"f_{\mathrm{RR}}", r"h_{\mathrm{RR}}", "the ridge regression fit"),
    "loss": Default("L_T", r"\mathcal{L}_T", "the on-line loss"),
    "objective": Default("J_T", r"\mathcal{J}_T", "the least regularised loss"),
    "n": Default("n", "m", "the number of members"),
    "kernel": Default("K", r"\kappa", "the members' kernels"),
    "w": Default("w", r"\omega", "the weights"),
    "f": Default("f", "h", "the target"),
    "fhat": Default(r"\hat{f}", r"\hat{h}", "the members"),
    "fe": Default(r"\hat{f}_e", r"\bar{f}", "the ensemble"),
    "Je": Default("J_e", r"\mathcal{J}_e", "the squared error of the ensemble"),
    "Jm": Default("J_m", r"\mathcal{J}_m", "the mean squared error of the members"),
}
# These letters are on the page though no name in a claim stands for them. With e taken, powers of it are exp(…).
EULER, SPACE = Thing("word", "#e"), Thing("word", "#space")
_UNNAMED = {
    EULER.label: Default(r"\mathrm{e}", r"\exp", "the exponential function"),
    SPACE.label: Default(r"\mathcal{H}", r"\mathcal{F}", "the space of a kernel"),
}
# K and its members K_1, K_2, … share a letter by custom.
_KERNELS = frozenset([Thing("word", "K"), Thing("word", "kernel")])
_SPARE_INDICES = "sijlrq"
_USUAL_INDICES = ("t", "s", "p", "q", "T", "n")
_KEYS = {"ridge": "a", "outcomes": "y", "points": "x", "target": "f", "weights": "w", "kernels": "kernel", "gram": "G"}


def default_of(thing: Thing) -> Default | None:
    return DEFAULTS.get(thing.label) or _UNNAMED.get(thing.label) if thing.role == "word" else None


class Notation:
    """`own` is the user's LaTeX for names. `symbols` are the real symbols: any other x1, x2, … are coordinates.

    `names` are the user's macros and givens, and `local_names` a theorem's. Each pair in `coinciding` has one value, as
    the symbol y1 and the first outcome may, and so it can share a symbol. `moved` holds the things that have stepped
    aside on one page, with their new symbols.
    """

    def __init__(
        self,
        own: Mapping[str, str] | None = None,
        *,
        symbols: Iterable[str] = (),
        names: Iterable[str] = (),
        local_names: Iterable[str] = (),
        kind: Kind | None = None,
    ) -> None:
        self.symbols = frozenset(symbols)
        self.names = self.symbols.union(names)
        self.local_names = frozenset(local_names)
        self.kind = kind
        self.own = {label: checked(label, tex) for label, tex in (own or {}).items()}
        self.coinciding: frozenset[frozenset[Thing]] = frozenset()
        self.moved: Mapping[Thing, str] = {}
        self._require_own_apart()

    def thing(self, label: str, form: str = "name") -> Thing:
        """What a free name stands for, as a name, or at the head of an item or a call."""
        word = word_for(form, label)
        is_built_in = (form == "call" and label in CALLS) or (word and (not self.kind or word.is_in(self.kind)))
        if form == "name" or not is_built_in:
            if label in self.names:
                return Thing("user", label)
            if label in self.local_names:
                return Thing("local", label)
        return Thing("word" if is_built_in or label in DEFAULTS or argument_names([label]) else "local", label)

    def is_chosen(self, thing: Thing) -> bool:
        """Whether the user gave its symbol. A name in `own` means the user's thing if there is one, else the word."""
        return thing.label in self.own and thing == self.thing(thing.label)

    def symbol(self, thing: Thing) -> str:
        return self.moved.get(thing) or self.first_choice(thing)

    def first_choice(self, thing: Thing) -> str:
        if self.is_chosen(thing):
            return self.own[thing.label]
        if thing == Thing("word", "K") and self.kind == "ensemble":
            return "K_e"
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
            yield from _SPARE_INDICES if len(thing.label) == 1 and thing.label.islower() else ()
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
        both.symbols, both.names = self.symbols | other.symbols, self.names | other.names
        both.local_names, both.coinciding = self.local_names | other.local_names, self.coinciding & other.coinciding
        both.kind = self.kind if self.kind == other.kind else None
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
        return sequence in BY_FORM["item"] and any(
            letter._replace(subscript="") in letters(self.own[sequence])
            for letter in letters(self.own[label])
            if letter.subscript.replace(" ", "").isdigit() or letter.subscript in _USUAL_INDICES
        )

    def require_names_apart(self) -> None:
        """Refuse a symbol in `own` that is also one of the user's names."""
        for label, tex in self.own.items():
            for other in sorted(self.names - self.own.keys()):
                is_clash = letters(tex) & letters(usual_symbol(other))
                if is_clash and not self.may_share(self.thing(label), Thing("user", other)):
                    raise InputError(
                        f"notation: {label} = {tex} would be read as your own {other}. "
                        f"Give {label} another letter, or give {other} a notation too."
                    )

    def require_known(self, others: Iterable[str]) -> None:
        """Refuse a name in `own` that is plainly a slip. `others` are further names that it may have.

        A name that is like no known one passes, because another claim of the same file may have it.
        """
        known = {*DEFAULTS, *self.names, *self.local_names, *others}
        for label in self.own:
            if label in known or argument_names([label]):
                continue
            if label in _KEYS:
                advice = f" Did you mean {_KEYS[label]!r}?"
            elif label in CALLS or any(label in words for words in BY_FORM.values()):
                raise InputError(f"notation: {label} is not printed as a symbol, so it cannot be given one.")
            elif not label.isidentifier():
                advice = " Write the bare name, as in gamma for gamma[t]."
            else:
                advice = suggestion(label, known)
            if advice:
                raise InputError(f"notation: nothing is called {label}.{advice}")
