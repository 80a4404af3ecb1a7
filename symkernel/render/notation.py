"""The symbols that stand for names: the papers' by default, or the user's own."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Mapping

from symkernel.errors import InputError, abridged, suggestion
from symkernel.render.boxes import STYLES, piece
from symkernel.render.escaping import GREEK, GREEK_LETTERS

_DEFAULTS = {
    "fhat": r"\hat{f}",
    "fe": r"\hat{f}_e",
    "Je": "J_e",
    "Jm": "J_m",
    "fit": r"f_{\mathrm{RR}}",
    "loss": "L_T",
    "objective": "J_T",
    "kernel": "K",
    "variance": "d",
    "project": r"\Pi",
    "input_dim": "N",
    "log": r"\ln",
}
_ACCENTS = {"\u0300": "grave", "\u0301": "acute", "\u0302": "hat", "\u0303": "tilde", "\u0308": "ddot"}
_SPELLINGS = {"…": r"\ldots ", "ß": "ss"}
_SIGNS = "varepsilon vartheta varphi varrho varsigma ell star ast prime circ dagger top infty"
_COMMANDS = STYLES | {f"\\{name}" for name in (*GREEK, *_SIGNS.split())}
_GROUP = r"(?:[A-Za-z0-9*]|\\[a-zA-Z]+|@)"
# After each braced group has been replaced by @: symbols, each with its styles and at most one script of each kind.
_SYMBOLS = re.compile(rf"(?:!*{_GROUP}(?:_{_GROUP}(?:\^{_GROUP})?|\^{_GROUP}(?:_{_GROUP})?|')?(?![_^'])|[(),+-])+")
_LONGEST, _WIDEST = 60, 70.0  # in characters, and in points
_LONGEST_NAME, _LONGEST_SPELLING = 18, 40


class Notation:
    """`symbols` are the names that are real symbols. Any other x1, x2, … are coordinates."""

    def __init__(
        self, own: Mapping[str, str] | None = None, *, symbols: Iterable[str] = (), is_ensemble: bool = False
    ) -> None:
        self.symbols = frozenset(symbols)
        self.own = {label: _checked(label, tex) for label, tex in (own or {}).items()}
        self._defaults = _DEFAULTS | ({"K": "K_e"} if is_ensemble else {})

    def __call__(self, label: str) -> str:
        if label in self.own:
            return self.own[label]
        if label not in self.symbols and label in self._defaults:
            return self._defaults[label]
        if label not in self.symbols and re.fullmatch(r"[xy][0-9]+", label):
            return f"{self(label[0])}^{{({label[1:]})}}"
        indexed = re.fullmatch(r"([^\W\d_]+)_?\[?([0-9]+|(?<=_)[A-Za-z])\]?", label)
        if indexed and (len(indexed[1]) == 1 or indexed[1] in GREEK or "_" in label) and len(label) < 12:
            return f"{_word(indexed[1])}_{{{indexed[2]}}}"
        return _word(label)


def _word(label: str) -> str:
    if label in GREEK or label in GREEK_LETTERS:
        return "\\" + GREEK_LETTERS.get(label, label)
    if len(label) == 1 and label.isascii():
        return label
    shown = label if len(label) <= _LONGEST_NAME else f"{label[:10]}…{label[-6:]}"
    letters = [_letter(character) for character in shown]
    if sum(map(len, letters)) >= _LONGEST_SPELLING:
        letters = [*letters[:2], _letter("…"), letters[-1]]
    return rf"\mathit{{{''.join(letters)}}}"


def _letter(character: str) -> str:
    if character in GREEK_LETTERS:
        return f"\\{GREEK_LETTERS[character]} "
    if character.isascii():
        return character if character.isalnum() or character in "[]" else r"\_"
    base, *marks = list(unicodedata.normalize("NFD", character))
    if base.isascii() and len(marks) == 1 and marks[0] in _ACCENTS:
        return rf"\{_ACCENTS[marks[0]]}{{{base}}}"
    return _SPELLINGS.get(character, f"(U{ord(character):X})")  # pdflatex has no glyph for it


def _checked(label: str, tex: object) -> str:
    """Notation is the one place where users write LaTeX, so it is held to letters, accents and scripts."""
    if not isinstance(tex, str) or not 0 < len(tex) <= _LONGEST or piece(tex).width > _WIDEST:
        raise InputError(f"notation: {label} needs a short piece of LaTeX, such as \\lambda or \\hat{{y}}.")
    for command in re.findall(r"\\[a-zA-Z]*", tex):
        if command not in _COMMANDS:
            advice = suggestion(command, _COMMANDS) or " Greek letters, accents and fonts are allowed."
            raise InputError(f"notation: {label}: {command} is not allowed.{advice}")
    shape = re.sub(r"\\[a-zA-Z]+", lambda match: "!" if match[0] in STYLES else "x", tex).replace(" ", "")
    while (inner := re.search(r"\{([^{}]*)\}", shape)) and _SYMBOLS.fullmatch(inner[1]):
        shape = f"{shape[: inner.start()]}@{shape[inner.end() :]}"
    # A sign or a comma outside the scripts would change the meaning of the formulas around it.
    if "@" in tex or "!" in tex or not _SYMBOLS.fullmatch(shape) or re.search("[,+-]", shape):
        raise InputError(
            f"notation: {label}: {abridged(tex)} is not a symbol with balanced braces, such as \\hat{{y}}_0."
        )
    return tex.strip()
