"""Single entries of a problem, as text, numbers or lists, read exactly. Each error names the key at fault."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from decimal import Decimal
from fractions import Fraction
from itertools import chain
from math import inf, nan
from numbers import Rational, Real
from typing import Any, NoReturn, TypeVar

from flint import fmpq, fmpz

from symkernel import limits
from symkernel.errors import InputError, UndefinedError, abridged
from symkernel.evaluation.data import Datum, Table, as_datum
from symkernel.language.building import literal
from symkernel.language.elaboration import Elaborator
from symkernel.language.formulas import Formula
from symkernel.language.numerals import float_value, looks_like_date, numeral
from symkernel.language.parser import is_name
from symkernel.language.scope import Scope
from symkernel.language.sizes import Sizes
from symkernel.language.terms import Term
from symkernel.language.text import text_of

Item = TypeVar("Item")
_FLOAT_DIGITS = 15


@contextmanager
def about(key: str) -> Iterator[None]:
    """Put the key before the message of any error in the input."""
    try:
        yield
    except InputError as error:
        raise type(error)(f"{key}: {error}") from None
    except UndefinedError as error:
        raise InputError(f"{key}: {error}.") from None


def rational(value: object) -> fmpq | None:
    """The value of a number of any Python or NumPy type, or None for anything else."""
    if type(value) is int:
        return fmpq(value)
    if type(value) is Fraction:
        return fmpq(*value.as_integer_ratio())
    if isinstance(value, fmpq | fmpz):
        return fmpq(value)
    if isinstance(value, str):
        if looks_like_date(value):
            raise InputError(
                f"{str(value)!r} looks like a date. Give a number, such as the days since the start. "
                "If it is arithmetic, put spaces around its signs."
            )
        return numeral(value)
    if not _is_real_number(value):
        return None
    if isinstance(value, Rational):
        return fmpq(int(value.numerator), int(value.denominator))
    if isinstance(value, Decimal):
        return numeral(str(value)) if value.is_finite() else _refuse_nonfinite(value)
    return _float(value) if isinstance(value, float) or _numpy_kind(value) == "f" else None


def _numpy_kind(value: object) -> str | None:
    """NumPy's letter for the kind of one of its scalars."""
    return getattr(getattr(value, "dtype", None), "kind", None)


def _is_real_number(value: object) -> bool:
    """Python counts a truth value among the integers, and NumPy a length of time, whatever its unit."""
    return isinstance(value, Real | Decimal) and not isinstance(value, bool) and _numpy_kind(value) != "m"


def _refuse_nonfinite(value: object) -> NoReturn:
    raise InputError(f"{value} is not a number that can be used. Remove it, or give its value.")


def _float(value: Any) -> fmpq:
    """NumPy's floats are data, however long. A long one of Python's is more likely a rounded 1/3."""
    if not -inf < value < inf:
        _refuse_nonfinite(value)
    found = float_value(value)
    is_exact_integer = found.q == 1 and abs(found) < 2**53
    if _numpy_kind(value) is None and not is_exact_integer and float(f"{value:.{_FLOAT_DIGITS}g}") != value:
        raise InputError(
            f"the float {value!r} has more than {_FLOAT_DIGITS} digits, so it is not clear what was meant. Write a "
            f"fraction as text ('1/3'), '{value!r}' for that decimal, or symkernel.binary(v) for the exact binary "
            "value. Data in a NumPy array are read as they print."
        )
    return found


def formula(value: object) -> Formula:
    """A formula or a claim, from text, a number, a term or a list of these."""
    if isinstance(value, Formula | Term | str):
        return Formula.of(value)
    if isinstance(value, list | tuple):
        return Formula.of(list(map(formula, value)))
    if (found := rational(value)) is None:
        raise InputError(f"{abridged(repr(value))} is neither a number nor a formula. Write it as text, such as '1/2'.")
    return Formula.of(found)


def datum(value: object) -> Datum:
    """A number, or a formula for one. Any name in it is a symbol."""
    if (found := rational(value)) is not None:
        return found
    if isinstance(value, Term) and (found := literal(value)) is not None:
        return found
    term = Elaborator(Scope(genre="datum", any_symbol=True)).term(formula(value))
    if not Sizes().may_be_number(term.sort):
        raise InputError(f"{abridged(repr(text_of(term)))} is not a single number.")
    return as_datum(term)


def _items(value: object) -> list[Formula] | None:
    """The items of a formula that is written as a list."""
    return Formula.of(value).items if isinstance(value, Formula | Term | str) else None


def listed(value: object, read: Callable[[Any], Item], noun: str = "entry") -> tuple[Item, ...]:
    """A list, which may also come as text: '[0, 1/2]' or '0, 1/2'."""
    if isinstance(value, str):
        outer = _items(f"[{value}]") or []
        value = inner if len(outer) == 1 and (inner := outer[0].items) is not None else outer
    elif (written := _items(value)) is not None:
        value = written
    if not isinstance(value, list | tuple | range):
        raise InputError(f"a list is needed, such as [1, 2], not {abridged(str(value))}.")
    limits.require(len(value), limits.TABLE_ROWS, "the length of the list")
    if read is datum and set(map(type, value)) <= {int, fmpq}:
        return tuple(map(fmpq, value))  # type: ignore[arg-type]
    items: list[Item] = []
    try:
        for item in value:
            items.append(read(item))
    except InputError as error:
        raise type(error)(f"{noun} {len(items) + 1}: {error}") from None
    return tuple(items)


def _row(value: object) -> tuple[Datum, ...]:
    if isinstance(value, list | tuple):
        return listed(value, datum)
    is_list = value.lstrip()[:1] == "[" if isinstance(value, str) else _items(value) is not None
    return listed(value, datum) if is_list else (datum(value),)


def _whole_rows(value: Any) -> Table:
    """A long table of Python integers or exact rationals, without a call for each cell. Otherwise nothing."""
    if type(value) is not list or not set(map(type, value)) <= {list, tuple} or len(set(map(len, value))) != 1:
        return ()
    cells = list(chain.from_iterable(value))
    if len(value) > limits.TABLE_ROWS or not (kinds := set(map(type, cells))) <= {int, fmpq, Fraction}:
        return ()
    numbers = (fmpq(cell.numerator, cell.denominator) for cell in cells) if Fraction in kinds else map(fmpq, cells)
    return tuple(zip(*[numbers] * len(value[0])))


def rows(value: object, noun: str) -> Table:
    """Rows of one length. A lone number is a row of one."""
    table = _whole_rows(value) or listed(value, _row, noun)
    if len(set(map(len, table))) > 1:
        place = next(i for i, row in enumerate(table) if len(row) != len(table[0]))
        raise InputError(f"{noun} {place + 1} has {len(table[place])} numbers, and {noun} 1 has {len(table[0])}.")
    if table and not table[0]:
        raise InputError(f"{noun} 1 is empty.")
    return table


def statements(value: object) -> tuple[Formula, ...]:
    """One statement, or a list of them."""
    return (formula(value),) if isinstance(value, Formula | Term | str) else listed(value, formula)


def named(value: object, read: Callable[[Any], Item]) -> dict[str, Item]:
    if not isinstance(value, Mapping):
        raise InputError('a table of names is needed, such as { c = "1/2" }.')
    found = {}
    for key, item in value.items():
        if not is_name(label := str(key)):
            raise InputError(
                f"{abridged(label)!r} cannot be a name. Use letters, digits and _, starting with a letter."
            )
        with about(label):
            found[label] = read(item)
    return found


def count(value: object, lowest: int, highest: int) -> int:
    shown = str(Formula.of(value) if isinstance(value, Term) else value)
    found = rational(shown if isinstance(value, Formula | Term) else value)
    if found is None or found.q != 1 or not lowest <= found <= highest:
        raise InputError(f"a whole number from {lowest} to {highest:,} is needed, not {abridged(shown)}.")
    return int(found.p)


def duration(seconds: Any) -> float | None:
    """A time limit, or None for no limit."""
    if seconds is None:
        return None
    try:
        limit = float(seconds) if _is_real_number(seconds) else nan
    except (OverflowError, ValueError):
        limit = nan
    if limit == inf:
        return None
    if not 0 < limit < 1e6:
        raise InputError(f"seconds: a positive number below a million is needed, not {abridged(repr(seconds))}.")
    return limit


def seed(value: object) -> int:
    """A seed as Python's own integer, which is the only kind that `random` takes."""
    with about("seed"):
        found = rational(value)
        if found is None or found.q != 1:
            raise InputError(f"a whole number is needed, not {abridged(repr(value))}.")
    return int(found.p)
