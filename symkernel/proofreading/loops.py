"""The indices and conditions that stand under a sum, a product or an extreme."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

from symkernel.proofreading.expressions import Expression, Index, Loop
from symkernel.proofreading.failures import UnreadError, quoted
from symkernel.proofreading.standard import is_fold
from symkernel.tex.atoms import SQUARE, Atom, Row, atoms_in, split

COMPARISONS = {"=": "==", r"\ne": "!=", "<": "<", r"\le": "<=", ">": ">", r"\ge": ">="}


class _Chain(NamedTuple):
    """Such as `1 <= i, j <= n`."""

    operands: list[Row]
    signs: list[str]


class _Range(NamedTuple):
    """An end that is not shown is empty. `condition` is what else its chain says."""

    letters: Sequence[Atom]
    low: Row = ()
    high: Row = ()
    condition: _Chain | None = None


def loop_of(sign: Atom, read: Callable[[Row], Expression], is_known: Callable[[Atom], bool]) -> Loop:
    """`read` takes what is outside the loop. A comparison brings new indices only if nothing else names any."""
    unclear = UnreadError(f"the range of {quoted((sign,))} is not understood")
    chains = _chains(sign.below)
    found = [(chain, _range(chain, sign.above)) for chain in chains]
    ranges = [own for _, own in found if own is not None]
    conditions = [chain if own is None else own.condition for chain, own in found]
    if not ranges and len(chains) == 1:
        letters = [own for row in chains[0].operands for own in _letters(row) if not is_known(own) and own.text != "T"]
        has_number = any(atom.kind == "number" for row in chains[0].operands for atom in row)
        if not letters or (sign.above and has_number):  # With a number, the first place need not be 1.
            raise unclear
        ranges = [_Range(letters, (), sign.above)]
    indices = [
        Index(letter, *(read(end) if end else None for end in (own.low, own.high)))
        for own in ranges
        for letter in own.letters
    ]
    lone = {(index.letter,) for index in indices}
    if not indices or len(lone) < len(indices) or sign.primes:
        raise unclear

    def operands(row: Row) -> list[Expression]:
        pieces = split(row, ",")
        return [Expression("index", own, label=own[0]) if own in lone else read(own) for own in pieces]

    comparisons = []
    for chain in filter(None, conditions):
        if not chain.signs or not COMPARISONS.keys() >= set(chain.signs):
            raise unclear
        for (left, right), own in zip(pairwise(chain.operands), chain.signs):
            comparisons += [(first, COMPARISONS[own], second) for first in operands(left) for second in operands(right)]
    return Loop(tuple(indices), tuple(comparisons))


def _chains(below: Row) -> list[_Chain]:
    """A comma parts two chains, unless it is one of a list of letters, as in `i, j = 1` and `1 <= i, j <= n`."""
    chains: list[_Chain] = []
    for line in below[0].parts if len(below) == 1 and below[0].kind == "matrix" else (below,):
        start = len(chains)
        for chain in map(_chain, split(line, ",")):
            if len(chains) > start and _are_listed(last := chains[-1], chain):
                listed = (*last.operands[-1], Atom("sign", ","), *chain.operands[0])
                chains[-1] = _Chain([*last.operands[:-1], listed, *chain.operands[1:]], last.signs + chain.signs)
            else:
                chains.append(chain)
    return chains


def _are_listed(last: _Chain, chain: _Chain) -> bool:
    before, after = _letters(last.operands[-1]), _letters(chain.operands[0])
    is_open = not last.signs or (last.signs == [r"\le"] and not _letters(last.operands[0]))
    return bool(is_open and before and after and after[0] not in before)


def _range(chain: _Chain, above: Row) -> _Range | None:
    """What the chain says, if it names its indices plainly."""
    operands, signs = chain
    first = _letters(operands[0])
    if not signs:
        is_run = all(_letters((atom,)) for atom in operands[0])
        return _Range(first or operands[0], (), above) if operands[0] and (first or is_run) else None
    if signs[-1] == "=" and all(map(_letters, operands[:-1])):
        letters = [letter for row in operands[:-1] for letter in _letters(row)]
        return _Range(letters, operands[-1], above, _Chain(operands[:-1], signs[:-1]) if signs[1:] else None)
    if first and signs == [r"\ge"] and above:
        return _Range(first, operands[1], above)
    if first and signs == [r"\in"] and [(own.text, own.has_scripts) for own in operands[1]] == [(SQUARE, False)]:
        return _Range(first, (), operands[1][0].parts[0])
    if len(signs) > 1 and signs[0] == signs[-1] == r"\le" and not above and all(map(_letters, operands[1:-1])):
        letters = [letter for row in operands[1:-1] for letter in _letters(row)]
        if set(signs) <= {r"\le", "<"}:
            return _Range(
                letters, operands[0], operands[-1], _Chain(operands[1:-1], signs[1:-1]) if signs[2:] else None
            )
    return None


def _letters(row: Row) -> list[Atom]:
    """The plain letters that the row lists, or nothing if it has anything else."""
    pieces = split(row, ",")
    are_plain = all(len(own) == 1 and own[0] == Atom("letter", own[0].text) for own in pieces)
    return [own[0] for own in pieces] if are_plain else []


def _chain(row: Row) -> _Chain:
    cuts = [place for place, atom in enumerate(row) if atom.is_sign(*COMPARISONS, r"\in")]
    operands = [row[start + 1 : end] for start, end in pairwise([-1, *cuts, len(row)])]
    return _Chain(operands, [row[cut].text for cut in cuts])


def reach_of(row: Row, start: int, loop: Loop) -> int:
    """Where the body of the product or extreme at `start` ends: before a later one that does not use its indices."""
    letters = {index.letter for index in loop.indices}
    for place in range(start + 2, len(row)):
        if is_fold(row[place]):
            own = [_range(chain, row[place].above) for chain in _chains(row[place].below)]
            outer = letters - {letter for found in filter(None, own) for letter in found.letters}
            if outer.isdisjoint(atom.bare for atom in atoms_in(row[place:])):
                return place - row[place - 1].is_sign("/", r"\cdot", r"\times")
    return len(row)
