"""What reaches from one formula of a paper into another: a display that goes on in the next, and an update."""

from __future__ import annotations

from itertools import pairwise

from symkernel.proofreading.names import CONTINUED
from symkernel.tex.atoms import Atom, Row
from symkernel.tex.chains import relations_of
from symkernel.tex.layout import marks_of, row_of
from symkernel.tex.marks import SPACING
from symkernel.tex.papers import Paper
from symkernel.tex.relations import Relation
from symkernel.tex.tokens import Display, Place

_OPERATORS = ("+", r"\times", r"\cdot")
_BROKEN = "one of its sides seems to run through two displays. Join them"


def relations_in(paper: Paper) -> list[Relation]:
    """A display that opens with a sign continues the one before it, which may be a formula without any sign."""
    relations: list[Relation] = []
    last: Row = ()
    is_last_related = False
    for display in paper.displays:
        own, opening = relations_of(display), _atoms(display)[:1]
        signs = _OPERATORS if own else (*_OPERATORS, "-")  # A relation may well start with a minus.
        if any(atom.is_sign(*signs) for atom in opening) or (last and last[-1].is_sign(*_OPERATORS, "-")):
            own[:1] = [relation._replace(obstacle=_BROKEN) for relation in own[:1]]
            if is_last_related:
                relations[-1] = relations[-1]._replace(obstacle=_BROKEN)
        if own and not own[0].left and last:
            own[0] = own[0]._replace(left=last, caveat=own[0].caveat or CONTINUED)
        relations += own
        is_last_related = bool(own)
        last = row_of(display.tokens) if not own else () if own[-1].obstacle else own[-1].right
        last = last[:-1] if last and last[-1].is_sign(",", ".") else last
    return relations


def updates_in(paper: Paper) -> list[tuple[Row, Place]]:
    """Each name before an arrow of assignment, or before a sign of definition in the prose."""
    formulas = [
        *((own, [r"\leftarrow"]) for own in paper.displays),
        *((own, [r"\leftarrow", ":="]) for own in paper.inline),
    ]
    pairs = ((*pair, signs) for formula, signs in formulas for pair in pairwise(_atoms(formula)))
    return [((name,), sign.place) for name, sign, signs in pairs if sign.is_sign(*signs)]


def _atoms(display: Display) -> list[Atom]:
    return [mark.atom for mark in marks_of(display.tokens) if mark.role not in SPACING]
