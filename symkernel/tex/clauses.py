"""Cuts a display into clauses, at each thing that may part two formulas. Only a row's own clauses are joined here."""

from __future__ import annotations

from dataclasses import dataclass, field

from symkernel.tex.commands import LARGE_OPERATORS, OPERATORS, PUNCTUATION, RELATIONS, STEPS, WORDS
from symkernel.tex.marks import SPACING, Mark, joined
from symkernel.tex.prose import SIGN_LINKS, Link, aside_of, link_of, opens_remark, remark_of

JOINTS = OPERATORS | RELATIONS
_UNFINISHED = JOINTS | LARGE_OPERATORS
REMARKS = ("reason", "proviso")
_BARE_WORDS = ("s.t.", "where", "with", "and", "for", "if")


@dataclass(eq=False)
class Clause:
    """`cell` counts the `&` before it in its row, and `link` is the connective that opens it.

    `comma` is the punctuation before it, if nothing else parts it from the last. `closing` is that after it.
    """

    row: int
    cell: int
    link: Link = ""
    marks: list[Mark] = field(default_factory=list)
    comma: Mark | None = None
    closing: Mark | None = None
    is_indented: bool = False
    is_aligned: bool = False
    is_between_rows: bool = False
    caveat: str = ""

    @property
    def has_step(self) -> bool:
        return any(mark.is_in(STEPS) for mark in self.marks)

    @property
    def has_relation(self) -> bool:
        return any(mark.is_in(RELATIONS) for mark in self.marks)

    @property
    def dangles(self) -> bool:
        """Whether it ends in something that needs more."""
        if not self.marks or self.closing:
            return False
        last = self.marks[-1]
        return last.is_in(_UNFINISHED) or (last.atom.kind == "word" and "\\" + last.atom.text in WORDS)

    def opens_with(self, signs: frozenset[str] | set[str]) -> bool:
        return not self.link and bool(self.marks) and self.marks[0].is_in(signs)

    def take(self, other: Clause, *between: Mark) -> None:
        """A relation sign that is typed on both sides of a line break counts once, as an operator does."""
        is_broken = self.dangles and self.marks[-1].row != other.row
        if is_broken and other.opens_with(STEPS) and self.marks[-1].atom == other.marks[0].atom:
            self.marks.pop()
        self.marks += between
        if self.marks and self.marks[-1].row != other.row:
            joined(self.marks, other.marks)
        else:
            self.marks += other.marks
        self.closing, self.caveat = other.closing, self.caveat or other.caveat
        self.is_aligned = self.is_aligned or other.is_aligned or (other.cell != self.cell and other.row == self.row)


def clauses_of(marks: list[Mark]) -> list[Clause]:
    return _with_lists(_within_rows(_cut(marks)))


def _cut(marks: list[Mark]) -> list[Clause]:
    clauses: list[Clause] = []
    row = cell = skipped = 0
    parting: list[Mark] = []
    for at, mark in enumerate(marks):
        mark = mark._replace(row=row)
        last = clauses[-1] if clauses else None
        if at < skipped:
            continue
        if mark.role in ("break", "intertext"):
            row, cell, parting = row + 1, 0, [mark]
            if mark.prose and (link := link_of(mark.prose) or remark_of(mark.prose)) != "reason":
                clauses.append(Clause(row, 0, link, is_between_rows=True))
        elif mark.role in SPACING:
            cell += mark.role == "column"
            parting.append(mark)
        elif _is_punctuation(marks, at, last):
            parting.append(mark)
            if last:
                last.closing = mark
        else:
            link, length = _link_at(marks, at, last, bool(parting), last is None or last.row != row)
            if link or parting or not last:
                comma = parting[0] if len(parting) == 1 and parting[0].role == "atom" else None
                is_indented = any(space.role == "gap" for space in parting)
                clauses.append(Clause(row, cell, link, comma=comma, is_indented=is_indented))
            parting, skipped = [], at + length
            if not link or not length or mark.atom.kind == "fenced":
                clauses[-1].marks.append(mark)
    return clauses


def _is_punctuation(marks: list[Mark], at: int, last: Clause | None) -> bool:
    """A full stop between two operands may be a product. A colon parts only a condition or a heading from its claim."""
    if marks[at].is_sign(":"):
        return last is not None and last.link in ("for", "if", "unsure", *REMARKS)
    if marks[at].is_sign(".") and at + 1 < len(marks):
        return marks[at + 1].role in SPACING or bool(marks[at + 1].prose) or marks[at + 1].is_in(PUNCTUATION)
    return marks[at].is_in(PUNCTUATION)


def _link_at(marks: list[Mark], at: int, last: Clause | None, is_parted: bool, opens_row: bool) -> tuple[Link, int]:
    """The connective or remark that starts here, with the number of its marks."""
    mark, ahead = marks[at], marks[at + 1 : at + 12]
    if mark.is_sign(*SIGN_LINKS):
        return SIGN_LINKS[mark.atom.text], 1
    words = mark.prose or (mark.atom.text if mark.atom.kind == "word" and not mark.atom.has_scripts else "")
    if link_of(words):
        return link_of(words), 1
    if is_parted:
        typed = "".join(m.atom.text if m.role == "atom" and not m.atom.has_scripts else " " for m in [mark, *ahead])
        if word := next((word for word in _BARE_WORDS if typed.startswith(word)), ""):
            return link_of(word), len(word)
    follower = next((m for m in ahead if m.role not in SPACING or (m.role == "break" and not opens_row)), None)
    if follower and follower.is_in(JOINTS):
        return "", 0
    if last and last.dangles:
        # Only a remark in the margin may stand between an operator and the row that continues it.
        is_in_margin = is_parted and not opens_row and bool(ahead) and ahead[0].role == "break"
        return (remark_of(mark.prose), 1) if is_in_margin and mark.atom.kind == "unknown" and mark.prose else ("", 0)
    stands_alone = not ahead or ahead[0].role in SPACING or ahead[0].is_sign(*PUNCTUATION, ":")
    is_apart = is_parted or last is None
    if mark.prose:
        is_sentence = is_parted and not opens_row and mark.atom.kind == "unknown"
        is_remark = opens_remark(mark.prose) or (is_apart and stands_alone) or is_sentence
        return (remark_of(mark.prose), 1) if is_remark else ("", 0)
    if is_parted and mark.atom.kind == "unknown" and mark.atom.text.startswith("the command"):
        return "unsure", 0  # It may be a connective.
    return aside_of(mark.atom) if is_apart and stands_alone else "", 1


def _within_rows(clauses: list[Clause]) -> list[Clause]:
    found: list[Clause] = []
    cell = 0
    for clause in clauses:
        last = found[-1] if found else None
        is_beside = last is not None and last.row == clause.row
        if last and last.link and not last.marks and not clause.link:
            # A remark has only the mathematics that follows it at once. A connective waits for its formula.
            is_taken = last.link not in REMARKS or (is_beside and _follows_at_once(last, clause))
            if is_taken and not clause.opens_with(JOINTS - {"-"}):
                last.row, last.cell, cell = clause.row, clause.cell, clause.cell
                last.take(clause)
                continue
            if last.link in ("and", "implies") and clause.opens_with(JOINTS):
                # The connective only interrupts a chain.
                found.pop()
                last = found[-1] if found else None
                is_beside = last is not None and last.row == clause.row
        continues = last is not None and (
            last.dangles or (clause.opens_with(RELATIONS) and cell // 2 == clause.cell // 2)
        )
        if last and last.marks and is_beside and continues and not clause.link:
            last.take(clause)
        else:
            found.append(clause)
        cell = clause.cell
    return found


def _follows_at_once(remark: Clause, clause: Clause) -> bool:
    return remark.cell == clause.cell and not (clause.is_indented or remark.closing or remark.is_between_rows)


def _with_lists(clauses: list[Clause]) -> list[Clause]:
    r"""Puts back the commas of `i = 1, \dots, n` and of `i, j \le n`, which part no relations."""
    found: list[Clause] = []
    for at, clause in enumerate(clauses):
        last = found[-1] if found else None
        comma = last.closing if last and last.row == clause.row and not clause.link else None
        if last and comma and last.marks and _are_listed(last, clause, clauses[at + 1 : at + 2]):
            last.take(clause, comma)
        else:
            found.append(clause)
    return found


def _are_listed(last: Clause, clause: Clause, ahead: list[Clause]) -> bool:
    if clause.comma and not last.has_relation and (not last.link or _names_a_letter(clause)):
        return True
    is_letter = len(clause.marks) == 1 and clause.marks[0].atom.kind == "letter"
    is_followed = any(after.comma and not after.link and _names_a_letter(after) for after in ahead)
    return not clause.has_relation and not (is_letter and is_followed and not last.marks[-1].is_sign(r"\dots"))


def _names_a_letter(clause: Clause) -> bool:
    r"""Whether it goes on with the letters of `\forall i, j \le n`, and is not the claim in `\forall i, a_i = 0`."""
    marks = clause.marks
    return marks[0].atom.kind == "letter" and (
        len(marks) == 1 or (marks[1].is_in(RELATIONS) and not marks[0].atom.below)
    )
