"""Between a paper's letters and the names of the claim language."""

from __future__ import annotations

import re

from symkernel.language.parser import is_name
from symkernel.tex.atoms import Atom, Row
from symkernel.typeset.escaping import GREEK, GREEK_LETTERS

_SIGNS = {"+": "plus", "-": "minus", "*": "star", r"\star": "star", r"\perp": "perp", r"\infty": "inf"}
_LONGEST_NAME = 24


def name_for(row: Row) -> str:
    r"""A name that recalls the spelling: `w_hat` for `\hat w`, and `C_plus` for `C_+`."""
    name = "_".join(_words(row))[:_LONGEST_NAME].rstrip("_")
    return name if is_name(name) else f"v_{name}".rstrip("_")


def _words(row: Row) -> list[str]:
    words: list[str] = []
    for atom in row:
        words += [word for part in atom.parts for word in _words(part)]
        if atom.kind == "sign":
            words.append(_SIGNS.get(atom.text, ""))
        elif atom.kind in ("letter", "number", "word", "accent"):
            words.append(re.sub("[^A-Za-z0-9]", "", atom.text))
        words += ["".join(_words(atom.below)), "".join(_words(atom.above)), *["prime"] * atom.primes]
    return list(filter(None, words))


def own_letter(name: str) -> tuple[str, Row] | None:
    r"""The letter that a name stands for by itself, and its subscript: `\eta` for `eta`, and `b_2` for `b2`."""
    found = re.fullmatch(r"([^\W\d_]+)_?([0-9]+)?", name)
    if found is None or name.endswith("_"):
        return None
    stem, below = GREEK_LETTERS.get(found[1], found[1]), (Atom("number", found[2]),) if found[2] else ()
    if stem in GREEK or stem == "ell":
        return f"\\{stem}", below
    return (stem, below) if len(stem) == 1 else None


def is_set_apart(letter: Atom) -> bool:
    """Whether its font, bold or not, makes it another symbol than the plain letter."""
    return letter.font.endswith((r"\mathcal", r"\mathbb"))


def usual_form(letter: str) -> str:
    r"""A Greek letter has two shapes, such as `\epsilon` and `\varepsilon`, which count as two fonts of it."""
    return letter.replace(r"\var", "\\")
