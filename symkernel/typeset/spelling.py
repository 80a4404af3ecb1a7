"""Any name as a symbol: `alpha` as a Greek letter, `b2` with a subscript, and a word in italics."""

from __future__ import annotations

import re
import unicodedata

from symkernel.typeset.escaping import GREEK, GREEK_LETTERS

_ACCENTS = {"\u0300": "grave", "\u0301": "acute", "\u0302": "hat", "\u0303": "tilde", "\u0308": "ddot"}
_SPELLINGS = {"…": r"\ldots ", "ß": "ss"}
_LONGEST_NAME, _LONGEST_SPELLING = 18, 40


def usual_symbol(label: str) -> str:
    """The LaTeX that a person would write for this name."""
    indexed = re.fullmatch(r"([^\W\d_]+)_?([0-9]+|(?<=_)[A-Za-z])", label)
    if indexed and (len(indexed[1]) == 1 or indexed[1] in GREEK or "_" in label) and len(label) < 12:
        return f"{usual_symbol(indexed[1])}_{{{indexed[2]}}}"
    if label in GREEK or label in GREEK_LETTERS:
        return "\\" + GREEK_LETTERS.get(label, label)
    return label if len(label) == 1 and label.isascii() else spelt_out(label)


def spelt_out(label: str, font: str = r"\mathit") -> str:
    """The name letter by letter. A long one keeps its ends."""
    shown = label if len(label) <= _LONGEST_NAME else f"{label[:10]}…{label[-6:]}"
    letters = [_letter(character) for character in shown]
    if sum(map(len, letters)) >= _LONGEST_SPELLING:
        letters = [*letters[:2], _letter("…"), letters[-1]]
    return f"{font}{{{''.join(letters)}}}"


def _letter(character: str) -> str:
    if character in GREEK_LETTERS:
        return f"\\{GREEK_LETTERS[character]} "
    if character.isascii():
        return character if character.isalnum() else r"\_"
    base, *marks = list(unicodedata.normalize("NFD", character))
    if base.isascii() and len(marks) == 1 and marks[0] in _ACCENTS:
        return rf"\{_ACCENTS[marks[0]]}{{{base}}}"
    return _SPELLINGS.get(character, f"(U{ord(character):X})")  # pdflatex has no glyph for it
