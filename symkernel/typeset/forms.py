"""Terms that only a page has: a matrix in brackets, a decimal, and a gap. No claim can use their words."""

from __future__ import annotations

from collections.abc import Sequence

from symkernel.language.building import list_of
from symkernel.language.operators import APPLY, EACH, INDEX, RECURRENCE
from symkernel.language.sorts import FUNCTION, NUMBER, Sort, matrix_sort
from symkernel.language.terms import Applied, Binder, Number, Term, Variable
from symkernel.language.words import Word


class _Form(Word):
    def __reduce__(self) -> str:  # type: ignore[override]
        """It is not in the table of words, so another process finds it by its name in this module."""
        return self.name.upper()


MATRIX = _Form(
    "matrix(rows)",
    "",
    lambda _, rows, marks: matrix_sort(len(rows), len(rows[0].parts)),
    compute=lambda _, *rows: list(rows),
)
CONSTANT = _Form("constant(v)", "", lambda *_: FUNCTION, compute=lambda e, v: e.function(v), layout="argument alone")
DECIMAL = _Form("decimal", "", lambda *_: NUMBER, evaluate=lambda _, term: term.marks[1].value)
DOTS = _Form("dots", "", lambda *_: NUMBER)
DIMENSIONS = _Form("dimensions", "", lambda *_: NUMBER, symbol=r"\times", layout="infix")
UNTIL = _Form("until", "", lambda *_: NUMBER, layout="until")  # This is a symbol, for so many first steps alone.
SET = _Form("set", "", lambda *_: NUMBER, layout="braces")
KEYWORD = _Form("keyword", "", lambda *_: NUMBER)


def matrix(rows: Sequence[Sequence[Term]], size: tuple[int, int] | None = None) -> Term:
    """The matrix with these rows. If its `size` is given, they may be only its corner."""
    return Applied(MATRIX, list(map(list_of, rows)), sort=None if size is None else Sort("matrix", *size))


def as_function(term: Term) -> Term:
    """A term that can be applied to a point, and that looks like this one. A number becomes a constant function."""
    return term if term.sort.of_x or term.sort.kind in ("function", "mixed") else Applied(CONSTANT, [term])


class _Unrounded:
    """The value behind a decimal. It serves only while a step is checked, and does not go to another process."""

    def __init__(self, value: object = None) -> None:
        self.value = value

    def __reduce__(self) -> tuple[type, tuple[()]]:
        return _Unrounded, ()


def decimal(digits: str, value: object = None) -> Term:
    """A rounded number, such as "1.41e-3". If it is given the `value` that was rounded, it evaluates to that."""
    return Applied(DECIMAL, marks=[digits] if value is None else [digits, _Unrounded(value)])


def dots(count: int) -> Term:
    """What stands for so many terms that are left out."""
    return Applied(DOTS, marks=[count])


def dimensions(rows: Term, columns: Term) -> Term:
    """The size of a matrix, printed as rows × columns."""
    return Applied(DIMENSIONS, [rows, columns])


def keyword(name: str, value: Term) -> Term:
    """An argument that is printed as `name = value`."""
    return Applied(KEYWORD, [value], [name])


def name_of(recurrence: Term) -> Variable:
    """The name that a recurrence is printed as."""
    assert isinstance(recurrence, Binder) and recurrence.variables[1] is not None
    return Variable(recurrence.variables[1].name, recurrence.sort, "macro")


def is_rounded(term: Term) -> bool:
    return DECIMAL in term.words


def length(term: Term) -> int:
    """About how many characters it takes to print. Some eighty fill a line."""
    return 1 if term.word is RECURRENCE else _own_length(term) + sum(map(length, term.parts))


def _own_length(term: Term) -> int:
    if isinstance(term, Number):
        return max(1, int(term.value.height_bits()) * 3 // 10)
    if term.word is DECIMAL:
        return len(term.marks[0])
    if term.word in (APPLY, INDEX) and not term.parts[0].parts:
        return 0
    return len(term.parts) if term.word is EACH else 1
