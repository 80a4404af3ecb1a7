"""Do a fitted model's coefficients solve the system that its attributes describe?

A model keeps no record of `sample_weight`, of other outcomes, or of a parameter that was set after the fit. So a copy
is fitted afresh. However ill-conditioned the system A is, two stable solutions c and c' have A(c - c') as small as the
rounding in computing A c. The test uses the library's own matrix, so the digits that it loses are left for the audit.
"""

from __future__ import annotations

import warnings
from copy import copy
from typing import Any

import numpy as np
from numpy.typing import NDArray

from symkernel.errors import InputError

_ROUNDINGS = 4


def require_ridge_solution(
    model: Any, inputs: Any, outcomes: NDArray[np.float64], weights: NDArray[np.float64] | None, column: int
) -> None:
    """Refuse a KernelRidge whose coefficients in this column are not those of a fit to these data and weights."""
    fresh = copy(model)
    fresh.alpha = np.ravel(model.alpha)[column % np.size(model.alpha)]
    with warnings.catch_warnings(action="ignore"):  # The caller has seen them once, from the real fit.
        fresh.fit(inputs, outcomes, sample_weight=weights)
    gram = model._get_kernel(inputs)
    gram = gram.toarray() if hasattr(gram, "toarray") else gram
    stored, again = model.dual_coef_.reshape(len(gram), -1)[:, column], fresh.dual_coef_
    is_used = np.full(len(gram), True) if weights is None else weights > 0
    has_strays = stored[~is_used].any()
    if weights is not None:
        # The library solves with the rows and the columns scaled by the roots of the weights.
        roots = np.sqrt(weights[is_used])
        gram = (gram[np.ix_(is_used, is_used)] * np.outer(roots, roots)).astype(np.result_type(gram, np.float32))
        stored, again = ((own[is_used] / roots).astype(own.dtype) for own in (stored, again))
    if has_strays or not _solve_alike(gram, fresh.alpha, stored, again):
        raise InputError(
            "the model's coefficients solve another system than (G + alpha/sample_weight) c = y. It was fitted with "
            "other weights or outcomes, or has been changed since. Pass the same y and the same sample_weight."
        )


def require_process_solution(model: Any) -> None:
    """Refuse a GaussianProcessRegressor whose coefficients are not those of its own kernel, alpha and data."""
    fresh = copy(model)
    fresh.kernel, fresh.optimizer, fresh.normalize_y = model.kernel_, None, False
    try:
        with warnings.catch_warnings(action="ignore"):
            fresh.fit(model.X_train_, model.y_train_)
        is_same = _solve_alike(model.kernel_(model.X_train_), model.alpha, model.alpha_, fresh.alpha_)
    except np.linalg.LinAlgError:
        is_same = False
    if not is_same:
        raise InputError(
            "the model's coefficients solve another system than (G + alpha*I) c = y. Its alpha, its kernel or its "
            "data have been changed since it was fitted. Fit it again."
        )


def _solve_alike(gram: NDArray[Any], ridge: Any, stored: NDArray[Any], fresh: NDArray[Any]) -> bool:
    epsilon = max(float(np.finfo(np.result_type(array, np.float32)).eps) for array in (gram, stored))
    system = gram + np.diag(np.broadcast_to(np.ravel(ridge), len(gram)))
    stored, fresh = stored.reshape(len(gram), -1), fresh.reshape(len(gram), -1)
    gaps = np.abs(system @ (stored - fresh)).max(axis=0)
    return bool((gaps <= _ROUNDINGS * epsilon * (np.abs(system) @ (np.abs(stored) + np.abs(fresh))).max(axis=0)).all())
