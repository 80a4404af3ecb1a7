"""The relations of a display: one for each sign, with its two sides and with what qualifies it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from symkernel.tex.atoms import Row
from symkernel.tex.clauses import Clause, clauses_of
from symkernel.tex.commands import ARROWS, RELATIONS, STEPS
from symkernel.tex.continuing import chains_of
from symkernel.tex.fences import row_from
from symkernel.tex.layout import TOO_DEEP, TOO_LONG, marks_of
from symkernel.tex.marks import Mark
from symkernel.tex.qualifiers import Chain, Step, qualified
from symkernel.tex.relations import Relation
from symkernel.tex.stream import Stream, words_of
from symkernel.tex.tokens import Display, Token

MOST_MARKS = 3000


def relations_of(display: Display) -> list[Relation]:
    """In the order of the source. Only the first of a display may have an empty left side and no obstacle."""
    marks = [mark._replace(order=order) for order, mark in enumerate(marks_of(_body(display)))]
    if len(marks) > MOST_MARKS:
        return [Relation("=", display.place, (), (), obstacle=f"its display has more than {MOST_MARKS} symbols")]
    if len(marks) == 1 and marks[0].atom.text in (TOO_DEEP, TOO_LONG):
        return [Relation("=", display.place, (), (), obstacle=f"its display has {marks[0].atom.text}")]
    clauses = chains_of(clauses_of(marks), display.environment)
    chains = [Chain(clause, list(_steps(clause, clause is clauses[0]))) for clause in clauses]
    return [step.relation for step in sorted(qualified(chains), key=lambda step: step.order)]


def _body(display: Display) -> Sequence[Token]:
    """The tokens after the number of columns, which `alignat` takes as an argument."""
    stream = Stream(list(display.tokens))
    has_count = display.environment.endswith("alignat") and stream.peek() == "{"
    return (
        display.tokens[stream.at :] if has_count and words_of(stream.argument()).strip().isdigit() else display.tokens
    )


def _steps(clause: Clause, is_first: bool) -> Iterator[Step]:
    marks = clause.marks
    cuts = [at for at, mark in enumerate(marks) if mark.is_in(RELATIONS)]
    sides = [row_from(marks[start + 1 : end]) for start, end in zip([-1, *cuts], [*cuts, len(marks)])]
    caveat = clause.caveat or _caveat([marks[at] for at in cuts], sides)
    left = sides[0]
    for at, right in zip(cuts, sides[1:]):
        mark = marks[at]
        if mark.is_in(STEPS):
            obstacle = mark.obstacle
            if mark.atom.has_scripts:
                obstacle = "its sign has a script, which changes its meaning"
            elif not right or not (left or (is_first and at == 0)):
                obstacle = "one of its sides is empty"
            relation = Relation(mark.atom.text, mark.atom.place, left, right, (), (), mark.caveat or caveat, obstacle)
            yield Step(relation, mark.row, mark.order)
        # After `a =: b` the chain goes on from the defining expression.
        left = left if mark.is_sign("=:") else right


def _caveat(signs: list[Mark], sides: list[Row]) -> str:
    if any(sign.is_in(ARROWS) for sign in signs[:-1]):
        return "an arrow in it may be an implication or an assignment"
    if len(signs) > 1 and any(atom.is_sign(",") for side in sides for atom in side):
        return "a list in it may belong to another formula"
    return ""
