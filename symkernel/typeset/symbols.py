"""The LaTeX of one symbol: which is accepted from users, how a reader takes it, and when two look alike."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from symkernel.errors import InputError, abridged, suggestion
from symkernel.typeset.boxes import STYLES, piece
from symkernel.typeset.escaping import GREEK
from symkernel.typeset.typesetting import ATOM, PRODUCT, SCRIPTED

_TOKEN = re.compile(r"\\[a-zA-Z]+|\\.|\S")
_VARIANTS = ("varepsilon", "vartheta", "varphi", "varrho", "varsigma", "ell")
_LETTERS = frozenset(f"\\{name}" for name in (*GREEK, *_VARIANTS))
_MARKS = frozenset([r"\star", r"\ast", r"\prime", r"\circ", r"\dagger", r"\top", r"\infty"])
_COMMANDS = STYLES | _LETTERS | _MARKS
_SAME_LOOK = {r"\widehat": r"\hat", r"\widetilde": r"\tilde", r"\overline": r"\bar", r"\ast": "*"}
# TeX has only these characters in these fonts. For any other it prints an unrelated sign.
_ALPHABETS = {r"\mathcal": "[A-Z]+", r"\mathbb": "[A-Z]+", r"\mathfrak": "[A-Za-z0-9]+"}
# A superscript that makes a new symbol. Any other is read as a power, an inverse or a transpose.
_DECORATION = re.compile(r"(?:\*|\\star|\\prime|\\circ|\\mathrm\{.*\}|\(.*\))+")
_GROUP = "[A-Za-z0-9*@]"
# With ! for each style, x for each other command and @ for each group: at most one script of each kind on a symbol.
_SYMBOLS = re.compile(rf"(?:!*{_GROUP}(?:_{_GROUP}(?:\^{_GROUP})?|\^{_GROUP}(?:_{_GROUP})?|')?(?![_^'])|[,+-])+")
_INNERMOST_GROUP = re.compile(r"\{([^{}()]*)\}|(?<![!_^])\(([^{}()]*)\)")
_LONGEST, _WIDEST = 60, 70.0  # in characters, and in points


class Factor(NamedTuple):
    """One letter, word, digit or sign with its scripts. Factors that look alike on paper are equal."""

    base: str
    subscript: str = ""
    superscript: str = ""


@lru_cache(maxsize=4096)
def factors(tex: str) -> tuple[Factor, ...]:
    r"""What stands side by side in a symbol: `T\sigma^2` has two factors."""
    return tuple(_group(deque(_TOKEN.findall(tex))))


def spelling(parts: Iterable[Factor]) -> str:
    """One text for all the ways to write these factors."""
    return " ".join(
        base + (f"_{{{below}}}" if below else "") + (f"^{{{above}}}" if above else "") for base, below, above in parts
    )


def _group(tokens: deque[str]) -> list[Factor]:
    """The factors up to the closing brace, which is taken too."""
    found: list[Factor] = []
    while tokens and tokens[0] != "}":
        if not found or tokens[0] not in ("_", "^", "'"):
            found += _argument(tokens)
            continue
        mark, last = tokens.popleft(), found.pop()
        script = r"\prime" if mark == "'" else spelling(_argument(tokens))
        if mark == "_":
            found.append(last._replace(subscript=last.subscript + script))
        else:
            found.append(last._replace(superscript=last.superscript + script))
    if tokens:
        tokens.popleft()
    return found


def _argument(tokens: deque[str]) -> list[Factor]:
    token = tokens.popleft() if tokens else ""
    token = _SAME_LOOK.get(token, token)
    if token == "{":
        return _group(tokens)
    return [_styled(token, _argument(tokens))] if token in STYLES else [Factor(token)]


def _styled(style: str, parts: list[Factor]) -> Factor:
    """A word in one style is one factor. Its scripts look the same inside the braces as outside."""
    last = parts[-1] if parts else Factor("")
    text = spelling([*parts[:-1], Factor(last.base)])
    is_small_greek = text in _LETTERS and text.islower()
    # Upright and italic are too alike to tell two letters apart, and these fonts leave small Greek as it is.
    if style == r"\mathit" or (style == r"\mathrm" and len(parts) == 1) or (is_small_greek and "math" in style):
        return last._replace(base=text)
    return last._replace(base=(r"\mathbf" if style == r"\boldsymbol" else style) + f"{{{text}}}")


def level(tex: str) -> int:
    """How tightly the symbol binds, which decides where it needs brackets."""
    parts = factors(tex)
    is_bracketed = parts[0] == Factor("(") and parts[-1] == Factor(")") and parts.count(Factor("(")) == 1
    if len(parts) > 1 and not is_bracketed:
        return PRODUCT
    return SCRIPTED if parts[-1].superscript else ATOM


def letters(tex: str) -> frozenset[Factor]:
    r"""The letters that a symbol takes for itself, so that nothing else on its page may use them.

    `\sigma^2` takes σ. `L(a)` takes L and not its argument. `T\lambda` takes λ, and leaves the counts T and n their
    meaning.
    """
    parts = factors(tex)
    head = parts[: parts.index(Factor("("))] if Factor("(") in parts else parts
    found = {_without_power(part) for part in list(filter(_is_letter, head)) or filter(_is_letter, parts)}
    return frozenset(found - {Factor("T"), Factor("n")} or found)


def _is_letter(part: Factor) -> bool:
    return any(token.isalpha() or token in _LETTERS for token in _TOKEN.findall(part.base))


def _without_power(part: Factor) -> Factor:
    return part if _DECORATION.fullmatch(part.superscript.replace(" ", "")) else part._replace(superscript="")


def checked(label: str, tex: object) -> str:
    """The user's LaTeX for a name. It is the only LaTeX that users write, so it is held to symbols."""
    if not isinstance(tex, str) or not 0 < len(tex) <= _LONGEST or piece(tex).width > _WIDEST:
        raise InputError(f"notation: {label} needs a short piece of LaTeX, such as \\lambda or \\hat{{y}}.")
    tex = re.sub(r"\\bm(?![a-zA-Z])", r"\\boldsymbol", tex)  # Our pages do not load the package bm.
    for command in re.findall(r"\\[a-zA-Z]*", tex):
        if command not in _COMMANDS:
            advice = suggestion(command, _COMMANDS) or " Greek letters, accents and fonts are allowed."
            raise InputError(f"notation: {label}: {command} is not allowed.{advice}")
    if not _is_well_formed(tex):
        raise InputError(
            f"notation: {label}: {abridged(tex)} is not a symbol with balanced braces, such as \\hat{{y}}_0."
        )
    # A sign or a comma outside the scripts would change the meaning of the formulas around it.
    on_the_line = {token for part in factors(tex) for token in _TOKEN.findall(part.base)}
    if on_the_line & {*_MARKS, *"*,+-"} or not letters(tex):
        raise InputError(
            f"notation: {label}: {abridged(tex)} would be read as a number or an operation. "
            "Use a letter, with any signs in its scripts, such as \\lambda^*."
        )
    for font, braced, bare in re.findall(r"(\\math(?:cal|bb|frak))\s*(?:\{([^{}_^]*)|(.))", tex):
        if not re.fullmatch(_ALPHABETS[font], (braced or bare).replace(" ", "")):
            raise InputError(f"notation: {label}: the font {font} lacks a character of {tex}. Try a Latin capital.")
    return tex.strip()


def _is_well_formed(tex: str) -> bool:
    shape = re.sub(r"\\[a-zA-Z]+", lambda match: "!" if match[0] in STYLES else "x", tex).replace(" ", "")
    while (inner := _INNERMOST_GROUP.search(shape)) and _SYMBOLS.fullmatch(inner[0][1:-1]):
        shape = f"{shape[: inner.start()]}@{shape[inner.end() :]}"
    return "@" not in tex and "!" not in tex and bool(_SYMBOLS.fullmatch(shape))
