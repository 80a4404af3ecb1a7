"""Users' text as text, in LaTeX and in Markdown."""

from __future__ import annotations

import re
import unicodedata

_GREEK_NAMES = "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon"
_GREEK_NAMES += " phi chi psi omega"
_CAPITALS = "Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega"
GREEK = frozenset([*_GREEK_NAMES.split(), *_CAPITALS.split()])
GREEK_LETTERS = dict(zip("αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΥΦΨΩµ", [*_GREEK_NAMES.split(), *_CAPITALS.split(), "mu"]))
_TEX = {
    **{sign: "\\" + sign for sign in "%&_#${}"},
    **{letter: f"\\ensuremath{{\\{name}}}" for letter, name in GREEK_LETTERS.items()},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",
    "]": "{]}",
    '"': "''",
    "`": r"\`{}",
    "…": r"\dots{}",
    "×": r"\ensuremath{\times}",
    "°": r"\ensuremath{^\circ}",
    "²": r"\ensuremath{^2}",
    "³": r"\ensuremath{^3}",
    "–": "--",
    "−": "--",
    "’": "'",
    "ß": r"\ss{}",
    "ø": r"\o{}",
}
_ACCENTS = dict(zip("\u0300\u0301\u0302\u0303\u0308\u030c\u030a\u0327", "`'^~\"vrc"))
_LONG_WORD = 16


def _tex_character(character: str) -> str:
    if character in _TEX:
        return _TEX[character]
    if character.isascii() and character.isprintable():
        return character
    base, *marks = list(unicodedata.normalize("NFD", character))
    if base.isascii() and base.isalpha() and len(marks) == 1 and marks[0] in _ACCENTS:
        return f"\\{_ACCENTS[marks[0]]}{{{base}}}"
    return f"(U+{ord(character):04X})"  # pdflatex has no glyph for it


def tex_text(text: str) -> str:
    """A long word may break anywhere, so that none leaves the page."""

    def word(match: re.Match[str]) -> str:
        parts = list(map(_tex_character, match[0]))
        is_long = sum(map(len, parts)) - parts.count("--") > _LONG_WORD and len(parts) > 4
        return (r"\allowbreak{}" if is_long else "").join(parts)

    return re.sub(r"\S+", word, re.sub(r"\s+", " ", text))


def tex_code(text: str) -> str:
    """For the typewriter font, which has every sign of ASCII in its own place, but for the straight single quote."""

    def typed(character: str) -> str:
        if character in "\\{}_^~%&#$<>|\"'`":
            return rf"\symbol{{{13 if character == chr(39) else ord(character)}}}"
        return _tex_character(character)

    def word(match: re.Match[str]) -> str:
        """A long word may break after an operator, and anywhere if it goes on without one."""
        pieces = re.findall(r"[^*/]{1,40}[*/]?|[*/]", match[0])
        return (r"\allowbreak{}" if len(match[0]) > _LONG_WORD else "").join("".join(map(typed, p)) for p in pieces)

    return re.sub(r"\S+", word, " ".join(text.split()))


def printable(text: str) -> str:
    """One line, with an escape for each character that could steer a terminal or reorder the text."""
    return "".join(own if own.isprintable() else own.encode("unicode_escape").decode() for own in text)


def markdown_code(text: str) -> str:
    """The fence is longer than any run of backticks inside it."""
    line = printable(" ".join(text.split()))
    fence = "`" * (1 + max(map(len, re.findall("`+", line)), default=0))
    return f"{fence} {line} {fence}" if "`" in line or not line else f"`{line}`"


def markdown_text(text: str) -> str:
    """Renderers take a backslash before $ or a bracket for mathematics, so those become entities."""
    entities = re.sub(r"[&<>$\\\[\]]", lambda match: f"&#{ord(match[0])};", re.sub(r"\s+", " ", text))
    escaped = re.sub(r"[`*_|~]|^#", lambda match: "\\" + match[0], entities)
    # GitHub looks for dollar signs after it has read the entities, but not across an element.
    return escaped.replace("&#36;", "<span>&#36;</span>")
