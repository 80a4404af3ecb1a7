"""Loops on paper: big operators, quantifiers, and the conditions on their variables."""

from __future__ import annotations

from itertools import chain, count

from symkernel.language.building import ONE, difference, folded_loop, literal, word
from symkernel.language.operators import BLANK, EACH, INDEX, LIST, SLICE
from symkernel.language.operators import SUM as ADDITION
from symkernel.language.substitution import bound_variable, substitute
from symkernel.language.terms import Applied, Binder, Clause, Term, Variable
from symkernel.typeset.boxes import Piece, Pieces, glued, piece, script_width, separated
from symkernel.typeset.notation import SPARE_INDICES
from symkernel.typeset.printing import BasePrinter
from symkernel.typeset.typesetting import LOGIC, OPEN_RIGHT, PRODUCT, RELATION, SUM, Math


def count_of(sequence: Term) -> Term | None:
    """The word for its length, if it is a run such as 1, …, T."""
    is_run = sequence.word is not None and sequence.word.layout == "run"
    return word(str(sequence.sort.rows)) if is_run else None


def last_of(sequence: Term) -> Term | None:
    """Its last item, if it is a run or the first items of one."""
    if sequence.is_word("range") and sequence.parts[0] == ONE:
        stop = sequence.parts[1]
        if stop.word is not ADDITION or stop.marks != ("+", "+") or ONE not in stop.parts:
            return None if literal(stop) is not None else difference(stop, ONE)
        return stop.parts[stop.parts[0] == ONE]
    if sequence.word is not INDEX or not count_of(sequence.parts[0]) or sequence.parts[1].word is not SLICE:
        return count_of(sequence)
    start, end = sequence.parts[1].parts
    return end if start.word is BLANK and end.word is not BLANK else None


def carried_values(term: Term) -> list[tuple[Variable, Term]]:
    """For `[e for v in [value]][1]`, which only names values, each variable with its value. Otherwise nothing."""
    loop = term.parts[0] if term.word is INDEX and term.parts[1:] == (ONE,) else None
    if not isinstance(loop, Binder) or loop.word is not EACH:
        return []
    found = [
        (own, clause.parts[0]) for own, clause in loop.clauses if own and clause.word is LIST and len(clause.parts) == 1
    ]
    return found if len(found) == len(loop.clauses) else []


def distinct(loop: Binder) -> Binder:
    """The loop with a new name for any variable that would look like that of a loop around it."""
    outer = {variable.name for variable in loop.free if variable.role == "bound"}
    if outer.isdisjoint(variable.name for variable in loop.variables if variable):
        return loop
    taken = {part.name for part in (*loop.walk(), *loop.variables) if isinstance(part, Variable)}
    spares = (name for name in chain(SPARE_INDICES, (f"t{k}" for k in count(1))) if name not in taken)
    new, clauses = dict[Variable, Variable](), list[Clause]()
    for variable, clause in loop.clauses:
        source = substitute(clause, new)
        if variable is not None and variable.name in outer:
            new[variable] = bound_variable(next(spares), variable.sort)
        clauses.append((variable and new.get(variable, variable), source))
    return Binder(loop.word, substitute(loop.body, new), clauses, loop.sort)


def conditions(printer: BasePrinter, loop: Binder) -> Pieces:
    """Its clauses, such as 1 ≤ s ≤ T, s ≠ t."""
    parts = []
    for variable, clause in loop.clauses:
        if variable is None:
            parts.append(printer.at(clause, RELATION, flat=True))
        elif last := last_of(clause):
            parts.append([piece(rf"1 \le {printer.tex(variable)} \le {printer.tex(last)}")])
        elif clause.word is not None and clause.word.layout == "subsets":
            parts.append(
                printer.led(rf"{printer.tex(variable)} \subseteq", printer.at(clause.parts[0], SUM, flat=True))
            )
        else:
            parts.append(printer.led(rf"{printer.tex(variable)} \in", printer.at(clause, SUM, flat=True)))
    return separated(parts, r",\ ")


def _loop_of(term: Term) -> Binder | None:
    """The comprehension that is folded, unless there is a default, for which these forms have no place."""
    loop = folded_loop(term) if len(term.parts) == 1 else None
    return loop and distinct(loop)


def quantifier(printer: BasePrinter, term: Applied, flat: bool) -> Math | None:
    """The statement, then the symbol as words, and then the conditions."""
    if (loop := _loop_of(term)) is None:
        return None
    words = piece(rf"\ \text{{ {term.word.symbol} }}")
    inner = printer.whole(printer.at(loop.body, RELATION, flat=flat))
    return Math([*inner, *printer.whole([words, *conditions(printer, loop)])], LOGIC)


def big_operator(printer: BasePrinter, term: Applied, flat: bool) -> Math | None:
    """The symbol with its limits. That of a scalar function, such as max, has nothing above it."""
    if (loop := _loop_of(term)) is None:
        return None
    last = last_of(loop.parts[1]) if len(set(loop.parts[1:])) == 1 and term.word.scalar is None else None
    if last is None:
        under, over = glued(conditions(printer, loop)), piece("")
    else:
        variables = ", ".join(map(printer.tex, filter(None, loop.variables)))
        under, over = piece(f"{variables} = 1"), glued(printer.at(last))
    if under.width >= printer.room / 2:
        return None
    tex = f"{term.word.symbol}_{{{under.tex}}}" + (f"^{{{over.tex}}}" if over.tex else "")
    width = max(script_width(under), script_width(over))
    operator = Piece(tex, 22 + width if flat else max(19, width) + 3, True)
    return Math([operator, *printer.at(loop.body, PRODUCT, flat=flat)], OPEN_RIGHT)
