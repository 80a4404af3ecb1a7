"""The symbols that stand for names: the papers' by default, or the user's own."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping

from symkernel.errors import InputError, abridged, suggestion
from symkernel.render.boxes import STYLES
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
_SIGNS = "varepsilon vartheta varphi varrho varsigma ell star ast prime circ dagger top infty"
_COMMANDS = STYLES | {f"\\{name}" for name in (*GREEK, *_SIGNS.split())}
_GROUP = r"(?:[A-Za-z0-9*]|\\[a-zA-Z]+|@)"
# After each braced group has been replaced by @: symbols, each with its styles and at most one script of each kind.
_SYMBOLS = re.compile(rf"(?:!*{_GROUP}(?:_{_GROUP}(?:\^{_GROUP})?|\^{_GROUP}(?:_{_GROUP})?|')?(?![_^'])|[(),+-])+")
_LONGEST = 60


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
        if indexed and (len(indexed[1]) == 1 or indexed[1] in GREEK) and len(label) < 12:
            return f"{_word(indexed[1])}_{{{indexed[2]}}}"
        return _word(label)


def _word(label: str) -> str:
    if label in GREEK or label in GREEK_LETTERS:
        return "\\" + GREEK_LETTERS.get(label, label)
    if len(label) == 1 and label.isascii():
        return label
    shown = label if len(label) <= 24 else f"{label[:14]}…{label[-8:]}"
    letters = [_letter(character) for character in shown]
    if sum(map(len, letters)) >= 40:
        letters = [*letters[:2], _letter("…"), letters[-1]]
    return rf"\mathit{{{''.join(letters)}}}"


def _letter(character: str) -> str:
    if character in GREEK_LETTERS:
        return f"\\{GREEK_LETTERS[character]} "
    if character.isascii():
        return character if character.isalnum() or character in "[]" else r"\_"
    return r"\ldots " if character == "…" else f"(U{ord(character):X})"


def _checked(label: str, tex: object) -> str:
    """Notation is the one place where users write LaTeX, so it is held to letters, accents and scripts."""
    if not isinstance(tex, str) or not 0 < len(tex) <= _LONGEST:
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
