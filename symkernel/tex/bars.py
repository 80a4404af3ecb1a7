"""Pairs the bars that do not show which way they face. A nested pairing is taken only if there is no other."""

from __future__ import annotations

from dataclasses import replace
from itertools import groupby

from symkernel.tex.commands import IMPLICATIONS, RELATIONS, WORDS
from symkernel.tex.marks import SPACING, Mark, sign, unknown

MOST_BARS = 200
MOST_PAIRINGS = 64
_STOPS = RELATIONS | IMPLICATIONS | {",", ";", r"\mid"}


def with_bars_turned(marks: list[Mark]) -> list[Mark]:
    """Each bar as an opening or closing delimiter, a sign, or an unknown. The marks have no other delimiters."""
    turned: list[Mark] = []
    for _, group in groupby(marks, lambda mark: mark.is_in(_STOPS)):
        stretch = list(group)
        lines = [list(line) for _, line in groupby(stretch, lambda mark: mark.role in ("break", "gap"))]
        if any(sum(mark.role == "bar" for mark in line) % 2 for line in lines):
            lines = [stretch]
        for line in lines:
            turned += _turned(line)
    return turned


def _turned(marks: list[Mark]) -> list[Mark]:
    shown = [mark for mark in marks if mark.role not in SPACING]
    bars = [at for at, mark in enumerate(shown) if mark.role == "bar"]
    if not bars:
        return marks
    if len(bars) == 2 and bars[1] == bars[0] + 1 and bars[0] > 0 and bars[1] < len(shown) - 1:
        # Two bars with nothing between them are one double bar, as in a divergence.
        first, second = (shown[at] for at in bars)
        if first.atom == second.atom and first.atom.text == "|" and not first.atom.has_scripts:
            return [*shown[: bars[0]], sign(r"\parallel", first.atom.place), *shown[bars[1] + 1 :]]
    found = (_pairings(shown, bars, True) or _pairings(shown, bars, False)) if len(bars) <= MOST_BARS else []
    # Nobody writes |a|b|c| for a nested pair without other sizes, so pairs side by side come first.
    flat = "()" * (len(bars) // 2)
    found = [flat] if flat in found else found
    turns = iter(found[0] if len(found) == 1 else "?" * len(bars))
    return [_faced(mark, next(turns)) if mark.role == "bar" else mark for mark in marks]


def _faced(bar: Mark, turn: str) -> Mark:
    if turn == "?":
        return unknown("bars that do not pair in just one way", bar.atom.place)
    if turn == "|":
        return Mark(replace(bar.atom, text=r"\mid" if bar.atom.text == "|" else r"\parallel"))
    return bar._replace(role="open" if turn == "(" else "close")


def _pairings(marks: list[Mark], bars: list[int], strict: bool) -> list[str]:
    """Each way to turn the bars, as a text of `(`, `)` and at most one `|`, which stands between two operands.

    A strict reading does not open a pair between an operand and a sign, nor close one after the name of a function.
    """
    ways: list[tuple[str, tuple[tuple[str, str], ...]]] = [("", ())]
    for count, at in enumerate(bars):
        bar, before, after = marks[at], marks[at - 1] if at else None, marks[at + 1] if at + 1 < len(marks) else None
        shape, grown = (bar.atom.text, bar.size), []
        for turns, opened in ways:
            if before is None or before.role == "bar":
                ended = turns.endswith(")")
            elif strict:
                ended = before.ends_operand and not (before.atom.kind == "word" and "\\" + before.atom.text in WORDS)
            else:
                ended = before.ends_operand or (before.is_sign(r"\cdot") and marks[at - 2].role == "bar")
            if ended and opened and opened[-1] == shape:
                grown.append((turns + ")", opened[:-1]))
            if after is None or bar.atom.has_scripts:
                continue
            starts = after.role == "bar" or after.starts_operand
            if strict and opened and _is_far_fetched(marks, bars, turns):
                continue
            if starts or (after.is_sign("-", "+", r"\pm", r"\cdot") and not (strict and ended)):
                grown.append((turns + "(", (*opened, shape)))
            if ended and not opened and len(bars) % 2 and "|" not in turns and (starts or not strict):
                grown.append((turns + "|", opened))
        ways = [way for way in grown if len(way[1]) < len(bars) - count]
        if len(ways) > MOST_PAIRINGS:
            return [turns for turns, _ in ways]
    return [turns for turns, _ in ways]


def _is_far_fetched(marks: list[Mark], bars: list[int], turns: str) -> bool:
    """Whether opening here takes `|a||b||c|` for a norm in bars, or `||a|| ||b|| ||c||` for triple bars."""
    count, run = len(turns), 0
    while run < count and bars[count - run - 1] == bars[count] - run - 1:
        run += 1
    if not run or run == count or not marks[bars[count - run] - 1].ends_operand or not turns.endswith("("):
        return False
    is_in_double_bars = count - run > 1 and bars[count - run - 1] == bars[count - run - 2] + 1
    return not is_in_double_bars or (run > 1 and turns.endswith("(("))
