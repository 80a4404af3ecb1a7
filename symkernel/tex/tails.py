r"""The short clauses that qualify a claim, such as `i = 1, \dots, n` and `\lambda > 0`."""

from __future__ import annotations

from symkernel.tex.atoms import BARS, CURLY, DOUBLE_BARS, ROUND, SQUARE, Atom, Row, split
from symkernel.tex.commands import RELATIONS
from symkernel.tex.relations import Range

_INDICES = frozenset(["i", "j", "k", "l", "m", "n", "p", "q", "r", "s", "t", r"\ell"])
_ONE = (Atom("number", "1"),)


def sides_of(row: Row) -> tuple[list[Row], list[str]]:
    """The pieces between the relation signs of a row, and those signs."""
    cuts = [at for at, atom in enumerate(row) if atom.kind == "sign" and atom.text in RELATIONS]
    return [row[start + 1 : end] for start, end in zip([-1, *cuts], [*cuts, len(row)])], [row[at].text for at in cuts]


def ranges_in(row: Row, is_quantified: bool, subscripts: set[Atom]) -> tuple[Range, ...]:
    r"""The ranges that the whole row states. `1 \le i \le n` is one only for a letter among the `subscripts`."""
    sides, signs = sides_of(row)
    letters = _letters(sides[1] if signs == [r"\le", r"\le"] else sides[0])
    ends: tuple[Row, Row] | None = None
    if signs == [r"\le", r"\le"]:
        if sides[2] and _is_whole(sides[0]) and all(each in subscripts and each.text in _INDICES for each in letters):
            ends = sides[0], sides[2]
    elif signs == ["="]:
        ends = _ends(sides[1])
    elif signs == [r"\in"] and len(sides[1]) == 1:
        ends = _ends_of_set(sides[1][0])
    elif not signs and is_quantified:
        ends = (), ()
    return tuple(Range(letter, *ends) for letter in letters) if ends else ()


def is_simple(row: Row) -> bool:
    """Whether it only bounds letters or says where they lie, as a condition does."""
    sides, signs = sides_of(row)
    if signs in ([r"\in"], [r"\notin"]):
        return bool(_letters(sides[0]))
    if signs == ["="] and any(atom.is_sign(",") for atom in sides[1]):
        return bool(_letters(sides[0])) and not any(atom.below for atom in sides[0])
    if not signs or {":=", "=:"} & set(signs):
        return False
    if len(signs) == 1 and _is_size(sides[0]) and _is_constant(sides[1]):
        return True
    if "=" in signs:
        return len(signs) == 1 and bool(_letters(sides[0])) and _is_constant(sides[1])
    if len(signs) == 2 and _letters(sides[1]):
        return True
    return all(_letters(side) or _is_constant(side) or _is_shifted(side) for side in sides)


def may_define(row: Row) -> bool:
    """Whether it has the form of a definition: a name, perhaps with arguments, and then a sign of equality."""
    sides, signs = sides_of(row)
    if not signs or {":=", "=:"} & set(signs):
        return True
    name, *arguments = sides[0] or (Atom("sign"),)
    is_name = name.kind in ("letter", "accent", "word") and [atom.text for atom in arguments] in ([], [ROUND], [SQUARE])
    return is_name and signs[0] in ("=", r"\equiv", r"\doteq")


def _letters(row: Row) -> list[Atom]:
    pieces = split(row, ",")
    are_letters = all(len(piece) == 1 and piece[0].kind in ("letter", "accent") for piece in pieces)
    return [piece[0] for piece in pieces] if are_letters else []


def _is_constant(row: Row) -> bool:
    return bool(row) and all(atom.kind == "number" or atom.is_sign("-", "/", r"\infty") for atom in row)


def _is_size(row: Row) -> bool:
    """Whether it is the norm or the absolute value of a letter."""
    return len(row) == 1 and row[0].text in (BARS, DOUBLE_BARS) and bool(_letters(row[0].parts[0]))


def _is_shifted(row: Row) -> bool:
    """Whether it is like `n - 1`."""
    return len(row) == 3 and row[0].kind == "letter" and row[1].is_sign("+", "-", "/") and _is_whole(row[2:])


def _is_whole(row: Row) -> bool:
    return len(row) == 1 and row[0].kind == "number" and row[0].text.isdigit() and not row[0].has_scripts


def _ends(row: Row) -> tuple[Row, Row] | None:
    r"""The ends of `1, \dots, n` or `1, 2, \dots, n`, with or without the commas beside the dots."""
    halves = split(row, r"\dots")
    if len(halves) != 2:
        return None
    first, last = ([piece for piece in split(half, ",") if piece] for half in halves)
    if not first or len(last) != 1:
        return None
    if len(first) > 1:
        values = [int(piece[0].text) for piece in first if _is_whole(piece) and len(piece[0].text) < 10]
        if not values or values != list(range(values[0], values[0] + len(first))):
            return None
    return first[0], last[0]


def _ends_of_set(atom: Atom) -> tuple[Row, Row] | None:
    """The whole space has empty ends. Any other set may restrict its letter."""
    if atom.kind == "letter" and not atom.below:
        spaces = ((r"\mathbb", "R"), (r"\mathcal", "X"), (r"\mathcal", "H"))
        is_cone = any(inner.is_sign("+", "-", "*") for inner in atom.above[-1:])
        return ((), ()) if (atom.font, atom.text) in spaces and not is_cone else None
    if atom.kind != "fenced" or atom.has_scripts:
        return None
    if atom.text == SQUARE and len(atom.parts[0]) == 1:
        return _ONE, atom.parts[0]
    return _ends(atom.parts[0]) if atom.text == CURLY else None
