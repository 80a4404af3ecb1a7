"""Arrays of NumPy, pandas and SciPy as nested lists. pandas and SciPy are recognised by their methods, not imported."""

from __future__ import annotations

from array import array as PythonArray
from collections.abc import Callable
from typing import Any, Literal, NamedTuple, NoReturn

import numpy as np
from flint import fmpq
from numpy.typing import NDArray

from symkernel import limits
from symkernel.errors import InputError, abridged
from symkernel.language.numerals import looks_like_date, numeral
from symkernel.problems import entries

Triangle = Literal["lower", "upper"]
_UNREADABLE = {
    "V": "raw bytes are not numbers. Give an array of integers or floats.",
    "c": "complex numbers cannot be used. If they are meant to be real, take .real.",
    "M": "dates are not numbers. Subtract a first date, and divide by a unit such as numpy.timedelta64(1, 'D').",
    "m": "lengths of time are not numbers. Divide them by a unit, such as numpy.timedelta64(1, 'D').",
}


class CellReaders(NamedTuple):
    """What a finite float becomes, and what any other object that is not text becomes."""

    of_float: Callable[[Any], Any]
    of_object: Callable[[Any], Any]


def is_array(value: object) -> bool:
    """Whether it is an array, a data frame, a series or a sparse matrix, or else one of NumPy's scalars."""
    return isinstance(value, PythonArray) or hasattr(type(value), "__array__") or hasattr(value, "toarray")


def as_ndarray(value: Any) -> NDArray[Any]:
    """A plain array in which every float has kept its width. Cells that are marked as missing are refused."""
    if hasattr(value, "toarray"):
        limits.require(np.prod(value.shape, dtype=float), limits.MATRIX_CELLS, "the sparse matrix, with its zeros,")
        return np.asarray(value.toarray())
    if isinstance(value, np.ma.MaskedArray):
        _require_present(np.ma.getmaskarray(value))
    if hasattr(value, "isna"):
        _require_present(np.asarray(value.isna()))
    return np.asarray(value, dtype=getattr(getattr(value, "dtype", None), "numpy_dtype", None))


def as_lists(value: Any, readers: CellReaders) -> Any:
    """The exact cells, in lists as deep as the array. Truth values are 0 and 1, and text must be a numeral."""
    if columns := _columns(value):
        cells = []
        for label, column in columns:
            with entries.about(f"column {label!r}"):
                cells.append(as_lists(column, readers))
        return list(map(list, zip(*cells))) if value.shape else cells
    array = as_ndarray(value)
    kind = array.dtype.kind
    if kind in _UNREADABLE:
        raise InputError(_UNREADABLE[kind])
    if kind in "biu":
        return (array.astype(int) if kind == "b" else array).tolist()
    return (_floats(array, readers) if kind == "f" else _objects(array, readers)).reshape(array.shape).tolist()


def mirrored(matrix: NDArray[Any], triangle: Triangle) -> NDArray[Any]:
    """The symmetric matrix that has this triangle of the given one."""
    is_lower = np.tri(len(matrix), dtype=bool)
    return np.where(is_lower if triangle == "lower" else is_lower.T, matrix, matrix.T)


def input_names(points: Any) -> list[Any] | None:
    """The names of a data frame's columns, or of the cells in one of its rows."""
    if hasattr(points, "itertuples"):
        return list(points.columns)
    return list(points.index) if hasattr(points, "iloc") else None


def _columns(value: Any) -> list[tuple[object, Any]]:
    """Those of a data frame or of an array of records. Each has its own type, which a common one would round."""
    if hasattr(value, "itertuples"):
        return list(value.items())
    if hasattr(value, "to_frame") and getattr(value, "nlevels", 1) > 1:
        return _columns(value.to_frame())
    return [(label, value[label]) for label in getattr(getattr(value, "dtype", None), "names", None) or ()]


def _floats(array: NDArray[Any], readers: CellReaders) -> NDArray[np.object_]:
    _require_present(np.isnan(array))
    if np.isinf(array).any():
        _refuse_first(np.isinf(array), "is infinite")
    # Measured data repeat their values, and a sort costs far less than a conversion.
    distinct, places = np.unique(array.ravel(), return_inverse=True)
    floats = distinct.tolist() if array.dtype == np.float64 else distinct
    return np.fromiter(map(readers.of_float, floats), dtype=object, count=len(distinct))[places]


def _objects(array: NDArray[Any], readers: CellReaders) -> NDArray[np.object_]:
    cells = np.empty(array.size, dtype=object)
    for place, cell in enumerate(array.flat):
        try:
            cells[place] = _cell(cell, readers)
        except InputError as error:
            raise type(error)(f"{_position(place, array.shape)}: {error}") from None
    return cells


def _cell(cell: object, readers: CellReaders) -> Any:
    if isinstance(cell, str | bytes):
        return _numeral(cell.decode("ascii", "replace") if isinstance(cell, bytes) else str(cell))
    if isinstance(cell, list | tuple):
        return [_cell(item, readers) for item in cell]
    if isinstance(cell, bool):
        return int(cell)
    if cell is None or (isinstance(cell, float) and not np.isfinite(cell)):
        raise InputError(f"{cell} is not a number that can be used. Remove it, or give its value.")
    return readers.of_float(cell) if isinstance(cell, float) else readers.of_object(cell)


def _numeral(text: str) -> fmpq:
    if looks_like_date(text):
        raise InputError(f"{text!r} looks like a date. Give a number, such as the days since the start.")
    if (found := numeral(text)) is None:
        raise InputError(f"{abridged(text)!r} is not a number. Correct it, or give formulas in a list, not an array.")
    return found


def _require_present(is_missing: NDArray[np.bool_]) -> None:
    if is_missing.any():
        _refuse_first(is_missing, "is missing")


def _refuse_first(is_faulty: NDArray[np.bool_], fault: str) -> NoReturn:
    raise InputError(f"{_position(int(is_faulty.argmax()), is_faulty.shape)} {fault}. Remove it, or give its value.")


def _position(place: int, shape: tuple[int, ...]) -> str:
    """Where the cell with this flat index is, counted from 1 as in every other message."""
    if len(shape) == 2:
        return f"row {place // shape[1] + 1}, column {place % shape[1] + 1}"
    return f"entry {place + 1}" if shape else "the value"
