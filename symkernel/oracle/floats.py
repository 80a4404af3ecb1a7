"""The arrays that a floating-point library has computed, checked before anything is done with them."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from symkernel.api.arrays import as_ndarray
from symkernel.errors import InputError


def real_array(values: Any) -> NDArray[Any]:
    """An array of floats or integers in their own width. NaN may be among them: it is a result like any other."""
    if hasattr(values, "to_numpy"):
        values = values.to_numpy()
    try:
        array = as_ndarray(values)
        if array.dtype.kind == "O" and not any(isinstance(cell, str | None) for cell in array.flat):
            array = array.astype(np.float64)
    except InputError:
        raise
    except (TypeError, ValueError):
        raise InputError("real numbers are needed, in rows of one length.") from None
    if array.dtype.kind not in "biuf":
        raise InputError(f"real numbers are needed, not values of the type {array.dtype}.")
    return array
