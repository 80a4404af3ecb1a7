"""Building the terms of a proof. They are terms of the claim language, with a few words that only a proof needs.

A proof takes the functions of a kernel's space for vectors. Three words say which is meant, and are not printed.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import groupby

from flint import fmpq

from symkernel.checker.nodes import ONE, Space
from symkernel.language import building
from symkernel.language.operators import BLANK, EACH, INDEX, NEGATIVE, POWER, PRODUCT, SLICE, SUM, TRANSPOSE, WHERE
from symkernel.language.sorts import FUNCTION, NUMBER, Sort
from symkernel.language.terms import Applied, Binder, Term, Variable
from symkernel.language.words import Word, word_named

MATRIX, COLUMN, ROW = Sort("matrix", None, None), Sort("matrix", None, 1), Sort("matrix", 1, None)


class _Form(Word):
    def __reduce__(self) -> str:  # type: ignore[override]
        """It is not in the table of words, so another process finds it by its name in this module."""
        return self.name.upper()


AS_VECTOR = _Form("as_vector(g)", "A function as a vector of its space", lambda *_: COLUMN, layout="argument alone")
AS_FUNCTION = _Form("as_function(v)", "A vector of a space as a function", lambda *_: FUNCTION, layout="argument alone")
AS_VALUES = _Form("as_values(g)", "A function or a kernel as its values", lambda *_: MATRIX, layout="argument alone")
INDICATOR = _Form("indicator(p)", "1 if it is true, and otherwise 0", lambda *_: NUMBER, layout="indicator")
UNSEEN = (AS_VECTOR, AS_FUNCTION, AS_VALUES)
OWN = frozenset([*UNSEEN, INDICATOR])


def sort_of(rows: Space, columns: Space) -> Sort:
    return (NUMBER if rows is ONE else COLUMN) if columns is ONE else ROW if rows is ONE else MATRIX


def called(key: str, sort: Sort, *parts: Term) -> Term:
    return Applied(word_named(key), parts, sort=sort)


def index_variable(name: str) -> Variable:
    """Its serial is one that no loop of a claim has."""
    return Variable(name, NUMBER, "bound", -2)


def first(count: Term) -> Term:
    """The slice of so many first entries."""
    return Applied(SLICE, [Applied(BLANK), count])


def entry(head: Term, sort: Sort, *indices: Term) -> Term:
    return Applied(INDEX, [head, *indices], sort=sort)


def until(term: Term, count: Term) -> Term:
    """The term on so many first steps."""
    return Applied(WHERE, [term, building.indexed(building.word("steps"), first(count))], ["", "steps"], term.sort)


def steps_kept(term: Term) -> Term | None:
    """The count, if the term is one that `until` builds."""
    if term.word is not WHERE or term.marks[1:] != ("steps",) or term.parts[1].word is not INDEX:
        return None
    head, place, *_ = term.parts[1].parts
    is_first = head.is_word("steps") and place.word is SLICE and place.parts[0].word is BLANK
    return place.parts[1] if is_first and place.parts[1].word is not BLANK else None


def unsigned(term: Term) -> tuple[bool, Term]:
    """Whether it has a minus in front, and the rest."""
    return (True, term.parts[0]) if term.word is NEGATIVE else (False, term)


def negated(term: Term) -> Term:
    is_negative, rest = unsigned(term)
    return rest if is_negative else Applied(NEGATIVE, [rest], sort=rest.sort)


def summands(term: Term) -> list[Term]:
    if term.word is not SUM:
        return [term]
    return [part if sign == "+" else negated(part) for sign, part in zip(term.marks, term.parts)]


def added(terms: Sequence[Term], *, is_flat: bool = True) -> Term:
    """Their sum, in this order."""
    parts = [own for term in terms for own in (summands(term) if is_flat else [term]) if own != building.ZERO]
    if len(parts) < 2:
        return parts[0] if parts else building.ZERO
    rest = list(map(unsigned, parts[1:]))
    marks = ["+", *("-" if is_negative else "+" for is_negative, _ in rest)]
    return Applied(SUM, [parts[0], *(own for _, own in rest)], marks, _widest(parts))


def subtracted(left: Term, right: Term) -> Term:
    return left if right == building.ZERO else added([left, negated(right)])


def _widest(terms: Sequence[Term]) -> Sort:
    return next((own.sort for own in terms if own.sort != NUMBER), NUMBER)


def multiplied(above: Sequence[Term], below: Sequence[Term] = ()) -> Term:
    """A product in which at most one factor is not a number, as one fraction with its sign in front."""
    sides: tuple[list[Term], list[Term]] = ([], [])
    pending, is_negative = [*((own, 0) for own in above), *((own, 1) for own in below)], False
    size = fmpq(1)
    while pending:
        own, side = pending.pop(0)
        has_minus, own = unsigned(own)
        is_negative ^= has_minus
        if building.is_scalar_product(own):
            pending[:0] = [(part, side ^ (sign == "/")) for sign, part in zip(own.marks, own.parts)]
        elif (value := building.literal(own)) is not None and value:
            size = size / value if side else size * value
        else:
            sides[side].append(own)
    for factors, whole in zip(sides, (size.p, size.q)):
        factors += [building.number(whole)] * (whole != 1)
    top, bottom = (sorted(side, key=_place_in_product) for side in sides)
    top = top or [building.ONE]
    parts = [*top, *bottom]
    found = Applied(PRODUCT, parts, "*" * len(top) + "/" * len(bottom), _widest(parts)) if parts[1:] else parts[0]
    return negated(found) if is_negative else found


def _place_in_product(term: Term) -> tuple[bool, bool, bool, int]:
    base = term.parts[0] if term.word is POWER else term
    is_symbol = not base.parts or building.literal(base) is not None
    return (
        term.sort != NUMBER,
        building.literal(term) is None,
        term.is_word("sum", "prod"),
        (not is_symbol) * min(length(term), 4),
    )


def composed(factors: Sequence[Term], sort: Sort) -> Term:
    """The product of matrices, which has this sort. Their own numerical factors go to the front."""
    numbers, matrices = list[Term](), list[Term]()
    for factor in factors:
        is_negative, own = unsigned(factor)
        numbers += [building.number(-1)] * is_negative
        if building.is_scalar_product(own):
            signed = list(zip(own.marks, own.parts))
            numbers.append(
                multiplied(*([x for mark, x in signed if mark == sign and x.sort == NUMBER] for sign in "*/"))
            )
            own = next((x for x in own.parts if x.sort != NUMBER), building.word("I"))
        if own.word is PRODUCT and set(own.marks[1:]) == {"@"}:
            matrices += own.parts
        elif not own.is_word("I") and own != building.ONE:
            matrices.append(as_matrix(own))
    matrices = [raised(own, len(list(run))) for own, run in groupby(matrices)]
    if len(matrices) > 1:
        return multiplied([*numbers, Applied(PRODUCT, matrices, "*" + "@" * (len(matrices) - 1), sort)])
    return multiplied([*numbers, matrices[0] if matrices else building.word("I")])


def as_matrix(term: Term) -> Term:
    return Applied(AS_VALUES, [term]) if term.sort.is_function or term.sort.kind == "kernel" else term


def transposed(term: Term) -> Term:
    if term.word is TRANSPOSE or term.sort == NUMBER:
        return term if term.sort == NUMBER else term.parts[0]
    return Applied(TRANSPOSE, [as_matrix(term)], sort={COLUMN: ROW, ROW: COLUMN}.get(term.sort, MATRIX))


def raised(base: Term, exponent: int) -> Term:
    return base if exponent == 1 else Applied(POWER, [base, building.number(exponent)], sort=base.sort)


def length(term: Term) -> int:
    """About how many signs it takes on paper."""
    if term.word in UNSEEN or steps_kept(term) is not None or term.word is INDEX or term.word is TRANSPOSE:
        return length(term.parts[0])
    if term.word is EACH or term.is_word("norm2") or (term.is_word("dot") and term.parts[0] == term.parts[1]):
        return 1 + length(term.parts[0])
    if not term.parts or (term.word is not None and term.word.form == "item"):
        return 1
    own = len(term.parts) if term.word is SUM else "/" in term.marks if term.word is PRODUCT else 1
    return own + sum(map(length, term.parts))


def with_values(term: Term, values: Mapping[Variable, Term]) -> Term:
    """The term with these values for its indices, which no loop of a claim can capture."""
    if term.free.isdisjoint(values):
        return term
    return (
        values[term]
        if isinstance(term, Variable)
        else with_parts(term, [with_values(own, values) for own in term.parts])
    )


def with_parts(term: Term, parts: Sequence[Term]) -> Term:
    """The same word on other parts, with the sort that it has."""
    if isinstance(term, Binder):
        return Binder(term.word, parts[0], list(zip(term.variables, parts[1:])), term.sort)
    return Applied(term.word, parts, term.marks, term.sort) if term.word is not None else term


def seen(term: Term) -> Term:
    """The term without the words that are not printed."""
    if term.word in UNSEEN:
        return seen(term.parts[0])
    return with_parts(term, list(map(seen, term.parts))) if term.parts else term
