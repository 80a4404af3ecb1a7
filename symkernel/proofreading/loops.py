"""The indices and conditions that stand under a sum, a product or an extreme."""

from __future__ import annotations

from collections.abc import Callable
from itertools import pairwise

from symkernel.proofreading.expressions import Expression, Index, Loop
from symkernel.proofreading.failures import UnreadError, quoted
from symkernel.tex.atoms import SQUARE, Atom, Row, split

COMPARISONS = {"=": "==", r"\ne": "!=", "<": "<", r"\le": "<=", ">": ">", r"\ge": ">="}


def loop_of(sign: Atom, read: Callable[[Row], Expression], is_known: Callable[[Atom], bool]) -> Loop:
    """`read` takes what is outside the loop. In a comparison, a letter that is not known there is a new index."""
    below = sign.below
    lines = below[0].parts if len(below) == 1 and below[0].kind == "matrix" else (below,)
    high = read(sign.above) if sign.above else None
    indices, waiting, conditions = dict[Atom, Index](), list[Atom](), list[tuple[Row, str, Row]]()
    for piece in (piece for line in lines for piece in split(line, ",")):
        operands, signs = _chain(piece)
        if not signs and piece and all(_letter((atom,)) for atom in piece):
            waiting += piece
            continue
        first, ends = _letter(operands[0]), tuple[Expression | None, ...]()
        if first and first not in indices and signs == ["="]:
            ends = read(operands[1]), high
        elif first and signs == [r"\in"] and [(own.text, own.has_scripts) for own in operands[1]] == [(SQUARE, False)]:
            ends = None, read(operands[1][0].parts[0])
        elif signs == [r"\le", r"\le"] and (first := _letter(operands[1])) and high is None:
            ends = read(operands[0]), read(operands[2])
        elif not signs or not COMPARISONS.keys() >= set(signs):
            raise UnreadError(f"the range of {quoted((sign,))} is not understood")
        if first and ends:
            indices |= {letter: Index(letter, *ends) for letter in (*waiting, first)}
            waiting = []
            continue
        new = [own for own in map(_letter, operands) if own and own not in indices and not is_known(own)]
        waiting += [own for own in new if own.text != "T"]
        conditions += [(left, COMPARISONS[own], right) for (left, right), own in zip(pairwise(operands), signs)]
    indices |= {letter: Index(letter, None, high) for letter in waiting if letter not in indices}
    if not indices or sign.primes:
        raise UnreadError(f"{quoted((sign,))} does not show its index")

    def operand(row: Row) -> Expression:
        return Expression("index", row, label=row[0]) if _letter(row) in indices else read(row)

    return Loop(tuple(indices.values()), tuple((operand(left), own, operand(right)) for left, own, right in conditions))


def _letter(row: Row) -> Atom | None:
    return row[0] if len(row) == 1 and row[0].kind == "letter" and not (row[0].has_scripts or row[0].font) else None


def _chain(row: Row) -> tuple[list[Row], list[str]]:
    cuts = [place for place, atom in enumerate(row) if atom.is_sign(*COMPARISONS, r"\in")]
    return [row[start + 1 : end] for start, end in pairwise([-1, *cuts, len(row)])], [row[cut].text for cut in cuts]
