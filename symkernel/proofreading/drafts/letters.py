"""A lexicon for a paper that has declared nothing: whatever looks like a name is one."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from symkernel.proofreading.definitions import is_lone_name
from symkernel.proofreading.grammar import Grammar
from symkernel.proofreading.lexicon import Entry, Lexicon
from symkernel.proofreading.spellings import Found, is_sum, rational
from symkernel.proofreading.standard import FOLDS, is_label, is_transpose, name_in, norm_kind
from symkernel.tex.atoms import ANGLES, DOUBLE_BARS, ROUND, SQUARE, Atom, Row, atoms_in, split

NAME, KERNEL, SECTION = "name", "kernel", "section"
DOT, COMMA = Atom("sign", r"\cdot"), Atom("sign", ",")


class Letters(Lexicon):
    """`rows` are the paper's formulas, which show its habits. An entry means NAME, KERNEL or SECTION."""

    def __init__(self, rows: Sequence[Row], functions: Collection[Atom] = ()) -> None:
        super().__init__()
        atoms = [atom for row in rows for atom in atoms_in(row)]
        pairs = [pair for row in (*rows, *(part for atom in atoms for part in atom.parts)) for pair in pairwise(row)]
        heads = Counter(head for head, after in pairs if _is_kernel(head, after))
        self.kernel = max(heads, key=heads.__getitem__, default=None)
        in_space = {_stem(own) for atom in atoms if _is_of_space(atom) for own in _terms(atom.parts[0])}
        self.functions = {*functions, *in_space}
        self.indices = {own for atom in atoms if atom.text in FOLDS for own in _indices(atom.below)}
        self.indices |= {Atom("letter", "i"), Atom("letter", "j")}
        arguments = {part[0] for head, after in pairs if is_letter(head) for part in _arguments(after)}
        self._primed = {_stem(atom) for atom in arguments if atom.primes}
        has_other_mark = any(is_transpose(atom.above) for atom in atoms)
        is_factor = any(
            left.primes and _stem(left) not in self._primed and right.kind != "sign" and not _arguments(right)
            for left, right in pairs
        )
        self._primes_transpose = is_factor and not has_other_mark

    def best(self, row: Row, start: int, bound: Collection[Atom]) -> tuple[Entry, Found] | None:
        atom, after = row[start], row[start + 1] if start + 1 < len(row) else DOT
        if not is_letter(atom) or (atom.bare in bound and not (atom.below or _arguments(after))):
            return None
        if name_in(row, start) or _is_standard(atom, after):
            return None
        if atom == self.kernel and _is_kernel(atom, after):
            holes = dict(zip("12", split(after.parts[0], ",")))
            return Entry((atom,), KERNEL), Found(start + 2, holes, _scripts(after))
        if self.kernel and atom.bare == self.kernel and _stem(atom) in self.functions and is_lone_name(atom.below):
            return Entry((atom.bare,), SECTION), Found(start + 1, {"1": atom.below}, _scripts(atom))
        stem = _stem(atom)
        is_whole = not atom.above or is_label(atom.above)
        if is_whole and _arguments(after) and stem not in self.functions:
            # Nobody brackets a lone factor, so this is a value, such as m(x) or K(X, Z).
            name: Row = (atom, after.bare)
            rest = _scripts(after)
        else:
            primes = atom.primes if self._primes_transpose and stem not in self._primed else 0
            name = (replace(stem, primes=atom.primes - primes),)
            rest = Atom("group", above=() if is_whole else atom.above, primes=primes)
        filled: dict[str, Row] = {}
        spelling = tuple(_with_holes(own, bound, filled) for own in name)
        return Entry(spelling, NAME), Found(start + len(name), filled, rest)


class OpenGrammar(Grammar):
    """Every letter may be a name here, so only habit tells an index or the d of a derivative."""

    def knows(self, letter: Atom) -> bool:
        return letter in self.bound or letter.text not in (*"dijkl", r"\ell", r"\partial")


def is_letter(atom: Atom) -> bool:
    """Whether it is one letter, with any accents and scripts."""
    return atom.kind == "letter" or (atom.kind == "accent" and len(atom.parts[0]) == 1 and is_letter(atom.parts[0][0]))


def core(atom: Atom) -> Atom:
    """The letter under the accents."""
    return core(atom.parts[0][0]) if atom.kind == "accent" else atom


def is_capital(atom: Atom) -> bool:
    return core(atom).text.removeprefix(r"\var").lstrip("\\")[:1].isupper()


def is_bold(atom: Atom) -> bool:
    return any(own.text == r"\vec" or "bf" in own.font or "bold" in own.font for own in (atom, core(atom)))


def holes_in(spelling: Row) -> int:
    return sum(atom.kind == "hole" for atom in atoms_in(spelling))


def _stem(atom: Atom) -> Atom:
    return atom if is_label(atom.above) else replace(atom, above=())


def _scripts(atom: Atom) -> Atom:
    return Atom("group", above=atom.above, primes=atom.primes)


def _is_standard(atom: Atom, after: Atom) -> bool:
    """Whether it has a meaning of its own, which the reader may or may not know."""
    if atom.text in (r"\partial", r"\nabla") or atom.font == r"\mathbb":
        return True
    if atom.font == r"\mathcal":
        return atom.text in "NO" and after.kind == "fenced"
    if atom.text == "I" or (atom.text in "EPV" and after.text == SQUARE):
        return True
    is_exponent = bool(atom.above) and not is_transpose(atom.above) and rational(atom.above) is None
    is_constant = atom.text in ("T", r"\pi") or (atom.text == "e" and is_exponent)
    return is_constant and not (atom.below or is_bold(atom) or is_label(atom.above))


def _arguments(bracket: Atom) -> list[Row]:
    """What is in round brackets that hold only names and numerals."""
    if bracket.text != ROUND or bracket.below:
        return []
    parts = [part for piece in split(bracket.parts[0], ",") for part in split(piece, ";")]
    is_plain = all(
        is_lone_name(part) or part == (DOT,) or (len(part) == 1 and rational(part) is not None) for part in parts
    )
    return parts if is_plain else []


def _is_kernel(head: Atom, after: Atom) -> bool:
    if head.text not in ("k", "K", r"\kappa") or head.above or is_bold(head):
        return False
    parts = _arguments(after)
    are_points = all(own == DOT or (is_letter(own) and not is_capital(own)) for (own,) in parts)
    return len(parts) == 2 and are_points and COMMA in after.parts[0]


def _is_of_space(atom: Atom) -> bool:
    return atom.text in (DOUBLE_BARS, ANGLES) and norm_kind(atom.below) == "H"


def _terms(row: Row) -> Iterator[Atom]:
    """The last factor of each term, since numbers are written before a function."""
    for atom, after in pairwise((*row, COMMA)):
        if after.is_sign("+", "-", ",") and is_letter(atom):
            yield atom


def _indices(below: Row) -> Iterator[Atom]:
    for atom in below:
        if atom.is_sign("=", r"\in"):
            return
        if atom.kind == "letter" and not is_capital(atom):
            yield atom.bare


def _with_holes(atom: Atom, bound: Collection[Atom], filled: dict[str, Row]) -> Atom:
    """The name with a hole for each index in it. `filled` gets what stood there."""

    def hole(row: Row) -> Atom:
        filled[key := str(len(filled) + 1)] = row
        return Atom("hole", key)

    def inside(row: Row) -> Row:
        if is_sum(row) and COMMA not in row and any(own in bound for own in row):
            return (hole(row),)
        return tuple(hole((own,)) if own in bound else _with_holes(own, bound, filled) for own in row)

    parts = tuple(map(inside, atom.parts)) if atom.kind == "fenced" else atom.parts
    return replace(atom, parts=parts, below=inside(atom.below), above=inside(atom.above))
