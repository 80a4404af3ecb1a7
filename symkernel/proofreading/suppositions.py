"""Displays that the prose only supposes, or asserts only within a case. They may hold, but are never refuted."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace

from symkernel.proofreading.readings import Reading
from symkernel.tex.papers import Paper

_OPENING = re.compile(r"\\\[|\$\$|\\begin\{|```")
_SUPPOSING = r"(?P<lasting>suppos(e|ing)|assum(e|ing))( (now|further|also|instead))?( that)?"
_POSING = r"(consider|solves?|solving)( the( \w+)? (equations?|system))?|if|subject to( the constraints?)?"
_LEAD_IN = re.compile(rf"\b({_SUPPOSING}|{_POSING})[\s:,]*$", re.IGNORECASE)
_CONSTRAINT = re.compile(r"\bs\.\s?t\.|subject\W+to", re.IGNORECASE)
_WORD = re.compile(r"(?<![\\\w{`])[^\W\d]{2}")
_CASE = re.compile(r"(\\[A-Za-z]+|[\s{\[*_#>-])*Case[ ~]+\(?(\d|[IVXivx]+\b|[A-Za-z]\b|\$)")
_END = re.compile(r"\s*(\\(chapter|(sub)*section)\b|#+ )|.*(\\end\{proof\}|\\qed\b)")


def with_suppositions(readings: Sequence[Reading], paper: Paper) -> list[Reading]:
    """Each reading, in doubt if the prose puts it under a condition. That lasts until a proof or section ends."""
    openings = {display.place.order for display in paper.displays}
    starts, by_display = sorted(openings), dict[int, list[int]]()
    for place, reading in enumerate(readings):
        by_display.setdefault(starts[max(bisect_right(starts, reading.place.order) - 1, 0)], []).append(place)
    constraints = _further_constraints(paper)
    found, before, condition = list(readings), "", ""
    for at, line in paper.lines:
        if _CASE.match(line):
            condition = f"it may hold only in the case that opens at {at}"
        lead = _LEAD_IN.search(f"{before} {_OPENING.split(line)[0]}"[-200:]) if at.order in openings else None
        for count, place in enumerate(by_display.get(at.order, ())):
            own = found[place]
            if own.kind == "definition":
                continue
            is_supposed = at.order in constraints or (lead is not None and (count == 0 or bool(lead["lasting"])))
            doubt = "the words before it make it a condition. Put it in assume" if is_supposed else condition
            found[place] = replace(own, doubt=own.doubt or doubt)
            if lead and lead["lasting"] and own.kind == "claim" and own.text not in map(str, own.problem.assume):
                condition = f"it may depend on what is supposed at {own.place}. Put that in assume"
        if _END.match(line) and not _CASE.match(line):
            condition = ""
        if line.strip() and not line.lstrip().startswith(("%", "```")):
            before = line
    return found


def _further_constraints(paper: Paper) -> set[int]:
    """The lines of the displays that follow one with "subject to", with no words between them."""
    inside = {token.place.order for display in paper.displays for token in display.tokens}
    inside |= {display.place.order for display in paper.displays}
    found, is_open = set[int](), False
    for at, line in paper.lines:
        prose = _OPENING.split(line)[0] if at.order not in inside or _OPENING.search(line) else ""
        is_open = is_open and not _WORD.search(prose)
        found |= {at.order} if is_open else set()
        is_open = is_open or (at.order in inside and bool(_CONSTRAINT.search(line)))
    return found
