"""Pairs delimiters into fenced atoms, and closes up the marks between atoms."""

from __future__ import annotations

from dataclasses import replace

from symkernel.tex.atoms import BARS, DOUBLE_BARS, FENCES, Atom, Row
from symkernel.tex.bars import with_bars_turned
from symkernel.tex.commands import IMPLICATIONS, OPERATORS, PUNCTUATION, RELATIONS
from symkernel.tex.marks import SPACING, Mark, joined, unknown

_DIGRAPHS = {":=": ":=", "=:": "=:", "<=": r"\le", ">=": r"\ge", "<<": r"\ll", ">>": r"\gg", "=>": r"\Rightarrow"}
_JOINTS = OPERATORS | RELATIONS | PUNCTUATION
UNPAIRED = "a bracket with no partner"


def paired(marks: list[Mark]) -> list[Mark]:
    """The marks with no delimiter left. Breaks, columns and gaps remain only outside all brackets."""
    return _level(_nested(marks))


def row_from(marks: list[Mark]) -> Row:
    """The atoms of marks that are paired already."""
    kept: list[Mark] = []
    broken = False
    for mark in marks:
        if mark.role in SPACING:
            broken = broken or mark.role == "break"
        elif broken and kept:
            if not kept[-1].is_in(_JOINTS) and not mark.is_in(_JOINTS):
                kept.append(unknown("a line break with no operator beside it", mark.atom.place))
            joined(kept, [mark])
            broken = False
        else:
            kept.append(mark)
            broken = False
    atoms: list[Atom] = []
    for atom in (mark.atom for mark in kept):
        last = atoms[-1] if atoms and not atoms[-1].has_scripts else Atom("sign")
        if last.kind == atom.kind == "number" and last.font == atom.font == "":
            atoms[-1] = Atom("unknown", "two numbers side by side", place=last.place)
        elif last.kind == atom.kind == "word" and last.text == "arg" and atom.text in ("min", "max"):
            atoms[-1] = replace(atom, text="arg" + atom.text)
        else:
            atoms.append(atom)
    return tuple(atoms)


def _level(marks: list[Mark]) -> list[Mark]:
    """Pairs what only its neighbours show to be a delimiter."""
    marks = _with_digraphs(marks)
    if any(mark.is_sign("<") for mark in marks):
        marks = _nested(_with_angles(marks))
    return _nested(with_bars_turned(marks)) if any(mark.role == "bar" for mark in marks) else marks


def _nested(marks: list[Mark]) -> list[Mark]:
    found: list[Mark] = []
    opened: list[int] = []
    for mark in marks:
        if mark.role == "close" and opened and _may_close(found[opened[-1]], mark):
            start = opened.pop()
            found[start:] = [_fenced(found[start], _level(found[start + 1 :]), mark)]
        elif mark.role == "close":
            found.append(unknown(UNPAIRED, mark.atom.place))
        else:
            if mark.role == "open":
                opened.append(len(found))
            found.append(mark)
    for start in opened:
        found[start] = unknown(UNPAIRED, found[start].atom.place)
    return found


def _may_close(opening: Mark, closing: Mark) -> bool:
    """The bar of an evaluation at a point closes no bracket."""
    return closing.atom.text not in "|‖" or opening.atom.text == closing.atom.text


def _fenced(opening: Mark, inside: list[Mark], closing: Mark) -> Mark:
    fence, place, row = opening.atom.text + closing.atom.text, opening.atom.place, row_from(inside)
    if fence not in FENCES or opening.atom.has_scripts:
        return unknown(f"the brackets {fence[0]} {fence[1]}", place)
    if fence == BARS and len(row) == len(inside) == 1 and not row[0].has_scripts:
        if inside[0].size == f"double {opening.size}":
            return unknown("triple bars", place)
        if inside[0].size == f"single {opening.size}":
            atom = replace(closing.atom, kind="fenced", text=DOUBLE_BARS, parts=row[0].parts, place=place)
            return Mark(atom, size=f"double {opening.size}")
    atom = replace(closing.atom, kind="fenced", text=fence, parts=(row,), place=place)
    # Bars remember their size, because two pairs of one size are the double bars of a norm.
    return Mark(atom, size=f"single {opening.size}" if fence == BARS else "")


def _with_digraphs(marks: list[Mark]) -> list[Mark]:
    """Joins the signs that are typed as two characters, even with the `&` of an alignment between them."""
    found: list[Mark] = []
    for mark in marks:
        at = len(found) - 1 - (len(found) > 1 and found[-1].role == "column")
        if found and mark.is_sign(":", "=", "<", ">") and found[at].is_sign(":", "=", "<", ">"):
            first = found[at].atom
            text = _DIGRAPHS.get(first.text + mark.atom.text)
            # In `<x, y>= 0` and `a =<x, y>` the angle is a bracket.
            if text and not first.has_scripts and not (first.text == ">" and _angle_is_open(found[:at][-60:])):
                del found[at]
                mark = mark._replace(atom=replace(mark.atom, text=text, place=first.place))
        found.append(mark)
    return found


def _angle_is_open(marks: list[Mark]) -> bool:
    last = next((mark for mark in reversed(marks) if mark.is_in(RELATIONS) or mark.role in SPACING), None)
    return last is not None and last.is_sign("<")


def _with_angles(marks: list[Mark]) -> list[Mark]:
    """`<` and `>` are brackets where they cannot be relations. Where they could be either, their sides are unknown."""
    found: list[Mark] = []
    start = None
    for at, mark in enumerate(marks):
        if mark.is_sign(">") and start is not None:
            before = found[start - 1] if start else None
            after = marks[at + 1] if at + 1 < len(marks) else None
            comma = any(inner.is_sign(",") for inner in found[start:])
            opens = before is None or before.is_in(_JOINTS) or (comma and before.role in SPACING)
            closes = after is None or mark.atom.has_scripts or (after.is_in(_JOINTS) and not after.is_sign("-"))
            if opens or closes:
                found[start] = Mark(replace(found[start].atom, text="⟨"), "open")
                found.append(Mark(replace(mark.atom, text="⟩"), "close"))
            elif comma:
                doubt = unknown("a < and a > that may be brackets", mark.atom.place)
                found[start:] = [doubt, *found[start:], mark, doubt]
            else:
                found.append(mark)
            start = None
            continue
        if mark.is_in(RELATIONS | IMPLICATIONS) or mark.role in SPACING or mark.prose:
            start = len(found) if mark.is_sign("<") else None
        found.append(mark)
    return found
