"""What an index runs over: the ends that the paper shows, or else the length of what it indexes."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from symkernel.language.building import literal, size_named_by
from symkernel.language.operators import INDEX
from symkernel.language.sizes import Sizes
from symkernel.language.sorts import Size
from symkernel.language.terms import Term, Variable
from symkernel.proofreading.expressions import Index
from symkernel.proofreading.failures import UnreadError, quoted
from symkernel.proofreading.pieces import Piece


def lengths_indexed(terms: Iterable[Term | None], index: Variable, sizes: Sizes) -> set[Size]:
    """The lengths of the lists, rows and columns whose entries the index takes. None stands for an unknown one."""
    lengths: set[Size] = set()
    for part in (part for term in terms if term is not None for part in term.walk()):
        if part.word is INDEX:
            sort, indices = part.parts[0].sort, part.parts[1:]
            own = [sort.rows, sort.columns] if len(indices) > 1 or sort.rows != 1 else [sort.columns]
        elif part.word is not None and part.word.form == "item":
            indices, own = part.parts, [part.word.length]
        else:
            continue
        lengths |= {size if at == index else None for at, size in zip(indices, own) if index in at.free}
    return lengths


def clauses_of(index: Index, variable: Variable, ends: Sequence[Piece | None], lengths: set[Size]) -> str:
    """The clause `for i in …` of a comprehension."""
    low, high = ends
    if high is None and (len(lengths) != 1 or None in lengths):
        raise UnreadError(f"the range of {quoted((index.letter,))} is not shown, and what it indexes does not tell it")
    if low is not None and high is not None and _runs_down(low.term, high.term):
        raise UnreadError(f"{quoted((index.letter,))} seems to run downwards. Write its range from the lower end")
    first, last = "1" if low is None else low.text, str(next(iter(lengths))) if high is None else high.text
    if (first, last) == ("1", "T"):
        return f"for {variable.name} in steps"
    if high is not None and high.term is not None and high.term.is_word("n") and first == "1":
        return f"for {variable.name} in members"
    stop = last.removesuffix(" - 1") if last.endswith(" - 1") else f"({last}) + 1"
    return f"for {variable.name} in range({first}, {stop})"


def _runs_down(low: Term | None, high: Term | None) -> bool:
    if low is None or high is None or (last := literal(high)) is None:
        return False
    has_size = any(size_named_by(part) for part in low.walk())
    return has_size or ((first := literal(low)) is not None and first > last)
