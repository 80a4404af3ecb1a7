"""Whether a spelling, which may have holes, stands at some place of a row."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from symkernel.tex.atoms import Atom, Row, atoms_in

Holes = Mapping[str, Row]
_SEPARATORS = (",", ";", ":", r"\mid", r"\|", r"\parallel")


class Found(NamedTuple):
    """The spelling ends before the atom `end`. `rest` has the scripts of its last atom that are not part of it.

    If the spelling is a power, and another power of its base stands here, `degree` is its own exponent.
    """

    end: int
    holes: Holes
    rest: Atom
    degree: Fraction | None = None


def weight(spelling: Row) -> int:
    """How much of it is fixed text."""
    return sum((atom.kind != "hole") + atom.primes for atom in atoms_in(spelling))


def rational(row: Row) -> Fraction | None:
    """The value of a written number such as `-2`, `1/2` or a fraction of two numerals."""
    if len(row) > 1 and row[0].is_sign("-"):
        return None if row[1].is_sign("-") or (size := rational(row[1:])) is None else -size
    if any(atom.has_scripts or atom.font for atom in row):
        return None
    match row:
        case [Atom("number", digits)] if len(digits) < 20:
            return Fraction(digits)
        case [Atom("fraction", parts=(top, bottom))]:
            return _quotient(top, bottom)
        case [_, Atom("sign", "/"), _]:
            return _quotient(row[:1], row[2:])
    return None


def _quotient(top: Row, bottom: Row) -> Fraction | None:
    first, second = rational(top), rational(bottom)
    return first / second if first is not None and second else None


def is_sum(row: Row) -> bool:
    return any(atom.is_sign("+", "-") for atom in row)


def found_at(spelling: Row, row: Row, start: int) -> Found | None:
    """A hole at the spelling's start takes one atom, and one at its end takes the rest of the row."""
    *head, last = spelling
    if _is_plain_hole(last) or is_sum(spelling):
        is_inside = start > 0 and is_sum(spelling)
        holes = None if is_inside else next(_rows(spelling, row[start:], {}), None)
        return None if holes is None else Found(len(row), holes, Atom("group"))
    if (end := start + len(spelling)) > len(row):
        return None
    actual = row[end - 1]
    if len(spelling) > 1 and last.kind != "fenced":
        candidates = [Found(end, {}, Atom("group"))]  # The power in `n \lambda^2` is not that of the product.
    else:
        rest = Atom("group", below=() if last.below else actual.below, primes=max(actual.primes - last.primes, 0))
        candidates = [Found(end, {}, rest if last.above else replace(rest, above=actual.above))]
        if len(spelling) == 1 and last.kind != "hole" and (degree := rational(last.above)):
            candidates.append(Found(end, {}, replace(rest, above=actual.above), degree))
    for found in candidates:
        wanted, rest = replace(last, above=()) if found.degree else last, found.rest
        own = replace(actual, primes=actual.primes - rest.primes)
        own = replace(own, below=() if rest.below else own.below, above=() if rest.above else own.above)
        for holes in _rows((*head, wanted), (*row[start : end - 1], own), {}):
            return found._replace(holes=holes)
    return None


def _is_plain_hole(atom: Atom) -> bool:
    return atom.kind == "hole" and not atom.has_scripts


def _rows(spelling: Row, row: Row, holes: Holes, before: Atom | None = None) -> Iterator[Holes]:
    """Each way to fill the holes so that the spelling is the whole row."""
    if not spelling or len(row) < len(spelling):
        yield from [holes] * (not spelling and not row)
        return
    first, rest = spelling[0], spelling[1:]
    if not _is_plain_hole(first):
        for filled in _atoms(first, row[0], holes):
            yield from _rows(rest, row[1:], filled, first)
        return
    neighbours = [own for own in (before, *rest[:1]) if own is not None]
    # In `#1 - #2`, neither hole may take a sum: that would move a bracket.
    takes_sums = all(own.is_sign(*_SEPARATORS) for own in neighbours)
    longest = 1 if any(own.kind == "hole" for own in neighbours) else len(row) - len(rest)
    for count in range(1, longest + 1):
        if row[count - 1].is_sign(*_SEPARATORS) or (row[count - 1].is_sign("+", "-") and not takes_sums):
            return
        if (rest or count == len(row)) and holes.get(first.text, row[:count]) == row[:count]:
            yield from _rows(rest, row[count:], {**holes, first.text: row[:count]}, first)


def _atoms(wanted: Atom, actual: Atom, holes: Holes) -> Iterator[Holes]:
    if wanted.primes != actual.primes:
        return
    if wanted.kind == "hole":
        # The hole takes the atom, with whichever scripts the spelling leaves free.
        below, above = () if wanted.below else actual.below, () if wanted.above else actual.above
        own = (replace(actual, below=below, above=above, primes=0),)
        pairs = [pair for pair in [(wanted.below, actual.below), (wanted.above, actual.above)] if pair[0]]
        if holes.get(wanted.text, own) == own:
            yield from _all(pairs, {**holes, wanted.text: own})
    elif _outline(wanted) == _outline(actual):
        yield from _all(
            list(zip((*wanted.parts, wanted.below, wanted.above), (*actual.parts, actual.below, actual.above))), holes
        )


def _outline(atom: Atom) -> tuple[object, ...]:
    return atom.kind, atom.text, atom.font, atom.columns, len(atom.parts)


def _all(pairs: list[tuple[Row, Row]], holes: Holes) -> Iterator[Holes]:
    if not pairs:
        yield holes
        return
    for filled in _rows(*pairs[0], holes):
        yield from _all(pairs[1:], filled)
