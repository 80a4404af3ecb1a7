"""Joins each clause to the chain that it continues, from an earlier row or over a gap in its own."""

from __future__ import annotations

from symkernel.tex.clauses import REMARKS, Clause
from symkernel.tex.commands import OPERATORS, RELATIONS
from symkernel.tex.marks import Mark, unknown
from symkernel.tex.tails import is_simple

_TAILS = ("for", "if", *REMARKS)


def chains_of(clauses: list[Clause], environment: str) -> list[Clause]:
    chains: list[Clause] = []
    heads: dict[int, Clause] = {}  # The chain that a row continues in each column.
    rivals: dict[Clause, int] = {}  # The row in which a chain has another beside it.
    beside: Clause | None = None
    row = column = -1
    for at, clause in enumerate(clauses):
        if clause.row != row:
            beside, column = None, -1
        opens_column = column != (0 if environment == "eqnarray" else clause.cell // 2)
        row, column = clause.row, 0 if environment == "eqnarray" else clause.cell // 2
        above = heads.get(column) or heads.get(0) or next(iter(heads.values()), None)
        is_below = beside is None or (opens_column and column in heads and clause.opens_with(RELATIONS | OPERATORS))
        target = above if is_below else beside
        if chains and chains[-1].dangles and chains[-1].link not in REMARKS and beside is None and column not in heads:
            target = chains[-1]
        is_left_side = any(after.opens_with(RELATIONS) for after in clauses[at + 1 : at + 2])
        between = _joint(target, clause, environment, is_left_side) if target and not clause.link else None
        if target and between is not None:
            if is_below and rivals.get(target) == target.marks[-1].row and not target.is_aligned:
                first, doubt = clause.marks[0], "a row that may continue either of two chains"
                clause.marks[0] = first._replace(obstacle=f"it opens {doubt}")
                between = [] if first.is_in(RELATIONS) else [unknown(doubt, first.atom.place)]
            target.take(clause, *between)
            beside = target
            continue
        chains.append(clause)
        if clause.link in REMARKS or not clause.marks:
            continue
        beside = clause
        if clause.link in _TAILS:
            continue
        head = heads.get(column)
        is_tail = _is_tail(clause)
        if not head or head.marks[-1].row != row or clause.link == "implies" or (clause.is_aligned and not is_tail):
            heads[column] = clause
        elif clause.has_step and not is_tail:
            rivals[head] = row
    return chains


def _is_tail(clause: Clause) -> bool:
    return is_simple(tuple(mark.atom for mark in clause.marks))


def _joint(chain: Clause, clause: Clause, environment: str, is_left_side: bool) -> list[Mark] | None:
    """What stands between them if the clause continues the chain, which is an unknown where the layout leaves doubt."""
    if chain.dangles or clause.opens_with(RELATIONS):
        return []
    if chain.closing and (clause.has_relation or not clause.opens_with(OPERATORS)):
        return None
    is_beside = chain.marks[-1].row == clause.row
    is_inset = not is_beside and (clause.cell > chain.cell or (clause.is_indented and not chain.is_indented))
    if clause.opens_with(OPERATORS):
        if not (clause.opens_with({"-", r"\pm"}) and clause.has_relation and chain.has_relation):
            return []
        if clause.is_aligned and clause.cell % 2 == 0:
            return None
        if not is_inset and environment != "multline":
            clause.caveat = "a minus sign in it may start a new formula"
        return []
    doubt = [unknown("two formulas side by side that may be one product", clause.marks[0].atom.place)]
    if chain.link in _TAILS or (chain.has_relation and _is_tail(clause)):
        return None
    if is_beside:
        return None if chain.has_relation and (clause.has_relation or is_left_side) else doubt
    if chain.has_relation and clause.has_relation:
        return doubt if environment == "multline" or (is_inset and not clause.is_aligned) else None
    if environment == "multline":
        return []
    if is_inset and clause.is_indented:
        clause.caveat = "a row of it has no operator, and is read as a factor"
        return []
    return None if is_left_side and not is_inset and chain.has_relation else doubt
