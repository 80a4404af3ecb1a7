r"""Scripts, accents and labels: what is put on an atom."""

from __future__ import annotations

import re
from dataclasses import replace

from symkernel.tex.atoms import Atom, Row
from symkernel.tex.commands import LARGE_OPERATORS, RELATIONS
from symkernel.tex.marks import Mark, unknown
from symkernel.tex.tokens import Place

_DEFINES = re.compile(r"(def|defn|df|definition)\.?|\\(Delta|triangle|vartriangle|bigtriangleup)", re.IGNORECASE)
_WEAKENS = re.compile(
    r"[^\d*]|\+c|\\cdot|\\bullet|a\.?[se]\.?|i\.?i\.?d\.?|w\.?h\.?p\.?|(law|dist|const|approx|asym|ind).*",
    re.IGNORECASE,
)
_REFERS = re.compile(r"\([^=<>]*\)|[\d.,*]+|.*\\(eqref|ref|cref|Cref|cite).*|\\star|\\dagger|[A-Z][-A-Za-z.'\d]+|by.*")


def with_scripts(base: Atom, below: Row, above: Row, primes: int) -> Atom:
    """Scripts that cannot join those of the atom go on a group around it."""
    if (below and base.below) or (base.above and (above or primes)):
        return Atom("group", parts=((base,),), below=below, above=above, primes=primes, place=base.place)
    return replace(base, below=below or base.below, above=above or base.above, primes=base.primes + primes)


def accented(accent: str, row: Row, place: Place) -> Atom:
    r"""A subscript is the same under an accent as beside it. A power is not: `\bar{x^2}` is no square."""
    if len(row) == 1 and row[0].below and not row[0].above and not row[0].primes:
        return Atom("accent", accent, parts=((row[0].bare,),), below=row[0].below, place=place)
    return Atom("accent", accent, parts=(row,), place=place)


def labelled(base: list[Mark], label: str, script: Row, is_below: bool, place: Place) -> Mark:
    r"""What `\overset` or `\underset` makes. `label` is the text of the `script`."""
    if len(base) == 1 and base[0].is_in(RELATIONS):
        return _labelled_relation(base[0], "".join(label.split()))
    atoms = [mark.atom for mark in base]
    if len(atoms) == 2 and atoms[0].text == "arg" and atoms[1].text in ("min", "max"):
        atoms = [replace(atoms[1], text="arg" + atoms[1].text)]
    if len(atoms) == 1 and (atoms[0].kind == "word" or atoms[0].text in LARGE_OPERATORS):
        return Mark(with_scripts(atoms[0], script if is_below else (), () if is_below else script, 0))
    return unknown("one symbol set over another", place)


def _labelled_relation(mark: Mark, label: str) -> Mark:
    if mark.atom.text in ("=", ":=") and _DEFINES.fullmatch(label):
        return mark._replace(atom=replace(mark.atom, text=":="))
    if label in ("!", "?"):
        return mark._replace(caveat=f"its sign is marked with {label}, so it is demanded or asked")
    if _WEAKENS.fullmatch(label):
        return mark._replace(obstacle=f"its sign is marked with {label}, which changes its meaning")
    if not label or _REFERS.fullmatch(label):
        return mark
    return mark._replace(caveat="what is written on its sign may be a condition")
