"""scikit-learn's kernels and fitted models as the keys of a problem, with every float at its exact binary value.

Objects are recognised by the names of their classes, so scikit-learn is never imported.
"""

from __future__ import annotations

from math import inf
from typing import Any, NamedTuple

import numpy as np

from symkernel.api.incoming import binary
from symkernel.claims.entries import tree
from symkernel.errors import InputError
from symkernel.syntax.parser import parse
from symkernel.syntax.tree import Node, substitute

_FORMULAS = {
    "ConstantKernel": "constant_value",
    "DotProduct": "linear(sigma_0=sigma_0)",
    "RBF": "rbf(length_scale=length_scale)",
    "Matern": "matern(length_scale=length_scale, nu=nu)",
    "RationalQuadratic": "rational_quadratic(length_scale=length_scale, alpha=alpha)",
    # Of the Euclidean distance, as scikit-learn has it. Beyond one input, that is not a kernel.
    "ExpSineSquared": "exp(-2 * sin(pi * dist(x, y) / periodicity)^2 / length_scale^2)",
}
_METRICS = {
    "linear": "dot(x, y)",
    "poly": "(gamma * dot(x, y) + coef0)^degree",
    "polynomial": "(gamma * dot(x, y) + coef0)^degree",
    "rbf": "rbf(gamma=gamma)",
    "laplacian": "laplace(gamma=gamma)",
    "sigmoid": "tanh(gamma * dot(x, y) + coef0)",
    "cosine": "dot(x / sqrt(dot(x, x)), y / sqrt(dot(y, y)))",
}


class Model(NamedTuple):
    """The model predicts `offset + scale * fit(u)`, with the variance `scale^2 * (variance(u) + noise)`."""

    keys: dict[str, Any]
    offset: Any = 0
    scale: Any = 1
    noise: Any = 0


def _kind(value: Any) -> str:
    """A subclass may compute something else, so only scikit-learn's own classes count."""
    return type(value).__name__ if type(value).__module__.startswith("sklearn.") else ""


def _filled(text: str, values: dict[str, Any]) -> Node:
    formula = parse(text)
    return substitute(
        formula,
        {k: tree(binary(np.squeeze(v))) for k, v in values.items() if k in formula.free and k not in ("x", "y")},
    )


def _formula(kernel: Any) -> Node:
    kind = _kind(kernel)
    if kind in ("Sum", "Product"):
        return Node(
            kind.lower(), [_formula(kernel.k1), _formula(kernel.k2)], ("+", "+") if kind == "Sum" else ("*", "*")
        )
    if kind == "Exponentiation":
        return Node("power", [_formula(kernel.kernel), tree(binary(kernel.exponent))])
    if kind == "WhiteKernel":
        raise InputError(
            "WhiteKernel is noise, not a function of two points. Only a fitted process can add it to its ridge."
        )
    if kind not in _FORMULAS:
        raise InputError(
            f"{type(kernel).__name__} is not among the readable kernels: {', '.join(_FORMULAS)}. Write its formula."
        )
    return _filled(_FORMULAS["RBF" if kind == "Matern" and kernel.nu == inf else kind], vars(kernel))


def _without_noise(kernel: Any) -> tuple[list[Any], Any]:
    """The terms of a sum that are not white noise, and the total level of those that are."""
    if _kind(kernel) == "Sum":
        (first, one), (second, other) = _without_noise(kernel.k1), _without_noise(kernel.k2)
        return first + second, one + other
    if _kind(kernel) == "Product" and {_kind(kernel.k1), _kind(kernel.k2)} == {"ConstantKernel", "WhiteKernel"}:
        both = vars(kernel.k1) | vars(kernel.k2)
        return [], binary(float(both["constant_value"])) * binary(float(both["noise_level"]))
    return ([], binary(float(kernel.noise_level))) if _kind(kernel) == "WhiteKernel" else ([kernel], 0)


def _process_kernel(model: Any) -> tuple[Node, Any]:
    kernel = getattr(model, "kernel_", model.kernel)
    if kernel is None:
        return parse("rbf"), 0
    terms, noise = _without_noise(kernel)
    return Node("sum", [*map(_formula, terms)], ("+",) * len(terms)) if len(terms) > 1 else _formula(
        terms[0]
    ) if terms else parse("0"), noise


def kernel_formula(source: Any) -> Node:
    """Of a kernel of Gaussian processes, a KernelRidge or a GaussianProcessRegressor, without any white noise."""
    if _kind(source) == "GaussianProcessRegressor":
        return _process_kernel(source)[0]
    if _kind(source) != "KernelRidge":
        return _formula(source)
    if not isinstance(source.kernel, str):
        return _formula(source.kernel)
    if source.kernel not in _METRICS:
        raise InputError(f"the kernel {source.kernel!r} is not among those that can be read: {', '.join(_METRICS)}.")
    gamma = source.gamma
    if gamma is None and "gamma" in _METRICS[source.kernel]:
        if not hasattr(source, "n_features_in_"):
            raise InputError(
                "gamma=None means 1/n_features, which is not known before fitting. Fit the model, or set gamma."
            )
        gamma = 1.0 / source.n_features_in_
    return _filled(_METRICS[source.kernel], {"gamma": gamma, "degree": source.degree, "coef0": source.coef0})


def _single(values: Any, what: str) -> Any:
    distinct = set(np.ravel(values).tolist())
    if len(distinct) != 1:
        raise InputError(
            f"the model has several values of {what}. Only one {what} for all points and one target can be read."
        )
    return binary(distinct.pop())


def _column(outcomes: Any) -> Any:
    values = np.asarray(outcomes)
    if values.size != len(values):
        raise InputError("the model has several targets. Fit one at a time.")
    return binary(values.ravel())


def read_model(model: Any, outcomes: Any = None) -> Model:
    """A fitted KernelRidge, which does not keep its outcomes, or a fitted GaussianProcessRegressor."""
    kind = _kind(model)
    if kind not in ("KernelRidge", "GaussianProcessRegressor"):
        raise InputError(f"a KernelRidge or a GaussianProcessRegressor is needed, not {type(model).__name__}.")
    points = getattr(model, "X_fit_" if kind == "KernelRidge" else "X_train_", None)
    if points is None:
        raise InputError("the model is not fitted. Call its fit(X, y) first.")
    points, ridge = binary(points.toarray() if hasattr(points, "toarray") else points), _single(model.alpha, "alpha")
    if kind == "GaussianProcessRegressor":
        if outcomes is not None:
            raise InputError("a GaussianProcessRegressor keeps its own outcomes. Leave them out.")
        formula, noise = _process_kernel(model)
        keys = {"kernel": formula, "points": points, "outcomes": _column(model.y_train_), "ridge": ridge + noise}
        return Model(keys, _single(model._y_train_mean, "mean"), _single(model._y_train_std, "scale"), noise)
    if outcomes is None:
        raise InputError("KernelRidge does not keep its outcomes. Pass the y that it was fitted to.")
    data = {"gram": points} if model.kernel == "precomputed" else {"kernel": kernel_formula(model), "points": points}
    return Model(data | {"outcomes": _column(outcomes), "ridge": ridge})
