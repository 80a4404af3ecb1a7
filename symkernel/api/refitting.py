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


def require_ridge_solution(model: Any, inputs: Any, outcomes: NDArray[np.float64]) -> None:
    """Refuse a KernelRidge whose coefficients are not those of an unweighted fit to these data."""
    with warnings.catch_warnings(action="ignore"):  # The caller has seen them once, from the real fit.
        fresh = copy(model).fit(inputs, outcomes)
    gram = model._get_kernel(inputs)
    gram = gram.toarray() if hasattr(gram, "toarray") else gram
    if not _solve_alike(gram, model.alpha, model.dual_coef_, fresh.dual_coef_):
        raise InputError(
            "the model's coefficients solve another system than (G + alpha*I) c = y. It was fitted with sample_weight "
            "or to other outcomes, or has been changed since. Fit it without weights, and pass the same y."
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
    system = gram + np.ravel(ridge)[0] * np.eye(len(gram))
    stored, fresh = stored.ravel(), fresh.ravel()
    gap = np.abs(system @ (stored - fresh)).max()
    return bool(gap <= _ROUNDINGS * epsilon * (np.abs(system) @ (np.abs(stored) + np.abs(fresh))).max())
