"""Atoms as tidy LaTeX. It needs only amsmath and amssymb, and none of the paper's own text is ever a command in it."""

from __future__ import annotations

import re

from symkernel.tex import commands as known
from symkernel.tex.atoms import BARS, CURLY, DOUBLE_BARS, Atom, Row, atoms_in

_FENCES = {"()": ("(", ")"), "[]": ("[", "]"), CURLY: (r"\{", r"\}"), "⟨⟩": (r"\langle", r"\rangle")} | {
    BARS: (r"\lvert", r"\rvert"),
    DOUBLE_BARS: (r"\lVert", r"\rVert"),
}
_ENVIRONMENTS = {fence: name for name, fence in known.MATRICES.items() if fence}
_SPACED = known.RELATIONS | known.IMPLICATIONS | known.OPERATORS - {"/"} | {r"\mid"}
_PLAIN = re.compile(r"[A-Za-z0-9 .,;:!'()\[\]=+*/-]")
_ESCAPES = {"\\": r"\textbackslash{}", "<": r"\textless{}", ">": r"\textgreater{}", '"': "'"} | {
    each: "\\" + each for each in "{}$%&#_"
}
_WIDEST_MATRIX = 10  # The matrices of amsmath have no more columns.


def tex_of(row: Row) -> str:
    text = ""
    for at, atom in enumerate(row):
        # TeX takes a prime and a power for one superscript only if nothing stands between them.
        piece = _nucleus(atom) + _script("_", atom.below) + "'" * atom.primes + _script("^", atom.above)
        text += (" " if at and _is_spaced(row, at, text, piece) else "") + piece
    return text


def _is_spaced(row: Row, at: int, before: str, piece: str) -> bool:
    last, atom = row[at - 1], row[at]
    if atom.is_sign(",", ";", "!"):
        return False
    if last.is_sign("-", "+") and (at == 1 or row[at - 2].is_sign(*_SPACED, ",")):
        return False
    if last.is_sign("/") or atom.is_sign("/") or (atom.kind == "fenced" and last.kind != "sign"):
        return piece[0].isalpha() and bool(re.search(r"\\[A-Za-z]+$", before[-20:]))
    return True


def _script(kind: str, row: Row) -> str:
    text = tex_of(row)
    return "" if not row else kind + (text if len(text) == 1 and text.isalnum() else f"{{{text}}}")


def _nucleus(atom: Atom) -> str:
    if atom.kind in ("letter", "number"):
        text = atom.text
        for font in reversed(re.findall(r"\\[a-z]+", atom.font)):
            text = (r"\mathcal" if font == r"\mathscr" else font) + f"{{{text}}}"
        return text
    if atom.kind == "sign":
        return f"{{{atom.text}}}" if atom.text in (":=", "=:") and atom.has_scripts else atom.text
    if atom.kind == "word":
        return "\\" + atom.text if "\\" + atom.text in known.WORDS else rf"\operatorname{{{atom.text}}}"
    if atom.kind == "fenced":
        return _fenced(atom)
    if atom.kind == "matrix":
        return _matrix(atom, "matrix")
    if atom.kind == "hole":
        return rf"\#{atom.text}"
    if atom.kind == "unknown":
        words = "".join(_ESCAPES.get(each, each if _PLAIN.match(each) else "?") for each in atom.text)
        return rf"\text{{[{words}]}}"
    parts = [f"{{{tex_of(part)}}}" for part in atom.parts]
    if atom.kind == "root":
        return r"\sqrt" + "".join(f"[{degree}]" for degree in parts[1:]) + parts[0]
    if atom.kind == "accent":
        wide = {r"\hat": r"\widehat", r"\bar": r"\overline", r"\tilde": r"\widetilde"} if len(atom.parts[0]) > 1 else {}
        return wide.get(atom.text, atom.text) + parts[0]
    return (r"\frac" if atom.kind == "fraction" else "") + "".join(parts)


def _fenced(atom: Atom) -> str:
    inside = atom.parts[0]
    alone = inside[0] if len(inside) == 1 and not inside[0].has_scripts else Atom("sign")
    if alone.kind == "matrix" and alone.columns <= _WIDEST_MATRIX:
        return _matrix(alone, _ENVIRONMENTS[atom.text]) if atom.text in _ENVIRONMENTS else _between(atom, True)
    if atom.text == BARS and alone.kind == "fenced" and alone.text in (BARS, DOUBLE_BARS):
        # Two pairs of bars of one size would be read as a norm.
        inner = tex_of(inside)
        size = r"\Big" if inner.startswith(r"\big") else r"\big"
        return rf"{size}l\lvert {inner} {size}r\rvert"
    tall = any(
        inner.kind in ("fraction", "matrix") or inner.text in known.LARGE_OPERATORS for inner in atoms_in(inside)
    )
    return _between(atom, tall)


def _between(atom: Atom, tall: bool) -> str:
    opening, closing = _FENCES[atom.text]
    if tall:
        opening, closing = r"\left" + opening, r"\right" + closing
    space = " " if opening[-1].isalpha() else ""
    return f"{opening}{space}{tex_of(atom.parts[0])}{space}{closing}"


def _matrix(atom: Atom, name: str) -> str:
    cells = [tex_of(cell) for cell in atom.parts]
    # A bracket or a star after a line break would be taken for its option.
    cells = [f"{{{cell}}}" if cell.startswith(("[", "*")) else cell for cell in cells]
    body = r" \\ ".join(" & ".join(cells[at : at + atom.columns]) for at in range(0, len(cells), atom.columns))
    if atom.columns > _WIDEST_MATRIX:
        return rf"\begin{{array}}{{{'c' * atom.columns}}} {body} \end{{array}}"
    return rf"\begin{{{name}}} {body} \end{{{name}}}"
