"""scikit-learn's kernels and fitted models as the keys of a problem, with every float at its exact binary value.

Objects are recognised by the names of their classes, so scikit-learn is never imported.
"""

from __future__ import annotations

from fractions import Fraction
from math import inf
from typing import Any, NamedTuple

import numpy as np

from symkernel.api.arrays import as_ndarray, mirrored
from symkernel.api.binary import binary
from symkernel.api.incoming import Reader
from symkernel.api.keys import as_vector
from symkernel.api.refitting import require_process_solution, require_ridge_solution
from symkernel.errors import InputError
from symkernel.evaluation.data import as_term
from symkernel.language import definitions
from symkernel.language.building import ZERO, list_of, power, product_of, sum_of
from symkernel.language.formulas import Formula
from symkernel.language.terms import Term
from symkernel.problems.entries import about, count, datum, listed, rational

_HIGHEST_POWER = 100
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
    "chi2": "chi2(gamma=gamma, input_dim=inputs)",
    # This one is not semidefinite. No input is negative, so the last two terms are the sums of the inputs.
    "additive_chi2": "2 * additive_chi2(input_dim=inputs) - dist1(x, 0 * x) - dist1(y, 0 * y)",
}


class Model(NamedTuple):
    """The model predicts `offset + scale * fit(u)`, with the variance `scale^2 * (variance(u) + noise)`."""

    keys: dict[str, Any]
    offset: Any = 0
    scale: Any = 1
    noise: Any = 0
    column: int = 0  # This is the place of its target among the model's.


def _kind(value: Any) -> str:
    """A subclass may compute something else, so only scikit-learn's own classes count."""
    return type(value).__name__ if type(value).__module__.startswith("sklearn.") else ""


def _filled(text: str, values: dict[str, Any]) -> Term:
    """The formula, with the exact values of those of the parameters that it names."""
    used = values.keys() & Formula.of(text).names() - {"x", "y"}
    return definitions.formula(text, **{name: _term(binary(np.squeeze(values[name]))) for name in used})


def _term(value: Any) -> Term:
    return list_of(list(map(_term, value))) if isinstance(value, list) else as_term(datum(value))


def _formula(kernel: Any) -> Term:
    """The formula of a kernel which must have no white noise in it."""
    parts = _parts(kernel)
    if parts.signal is None or parts.noise:
        raise InputError(
            "WhiteKernel is noise, not a function of two points. Only a fitted process can add it to its ridge. "
            "For noise that equal points share, use kernels.white."
        )
    return parts.signal


class _Parts(NamedTuple):
    """A kernel as a formula, plus `noise` on the diagonal of its Gram matrix.

    `signal` is None if there is only noise. `diagonal` is the formula's value at x = y, or None if that depends on x.
    """

    signal: Term | None
    diagonal: Fraction | None
    noise: Fraction


def _parts(kernel: Any) -> _Parts:
    kind = _kind(kernel)
    if kind == "Sum":
        return _sum(_parts(kernel.k1), _parts(kernel.k2))
    if kind == "Product":
        return _product(_parts(kernel.k1), _parts(kernel.k2))
    if kind == "Exponentiation":
        return _power(_parts(kernel.kernel), _single(kernel.exponent, "exponent"))
    if kind == "WhiteKernel":
        return _Parts(None, Fraction(0), _single(kernel.noise_level, "noise_level"))
    if kind not in _FORMULAS:
        raise InputError(
            f"{type(kernel).__name__} is not among the readable kernels: {', '.join(_FORMULAS)}. Write its formula."
        )
    formula = _filled(_FORMULAS["RBF" if kind == "Matern" and kernel.nu == inf else kind], vars(kernel))
    if kind == "ConstantKernel":
        return _Parts(formula, _single(kernel.constant_value, "constant_value"), Fraction(0))
    return _Parts(formula, None if kind == "DotProduct" else Fraction(1), Fraction(0))


def _sum(left: _Parts, right: _Parts) -> _Parts:
    terms = [signal for signal in (left.signal, right.signal) if signal is not None]
    diagonal = None if left.diagonal is None or right.diagonal is None else left.diagonal + right.diagonal
    return _Parts(sum_of(terms) if terms else None, diagonal, left.noise + right.noise)


def _product(left: _Parts, right: _Parts) -> _Parts:
    """On the diagonal, (d + n)(e + m) is d*e and the noise n*e + m*d + n*m."""
    signal = None if left.signal is None or right.signal is None else product_of([left.signal, right.signal])
    diagonal = None if left.diagonal is None or right.diagonal is None else left.diagonal * right.diagonal
    noise = left.noise * right.noise
    for noisy, other in ((left, right), (right, left)):
        if noisy.noise:
            noise += noisy.noise * _constant_diagonal(other)
    return _Parts(signal, diagonal, noise)


def _power(base: _Parts, exponent: Fraction) -> _Parts:
    signal = None if base.signal is None else power(base.signal, _term(exponent))
    is_whole = exponent.denominator == 1 and 1 <= exponent <= _HIGHEST_POWER
    if base.signal is not None and not base.noise and (base.diagonal is None or not is_whole):
        return _Parts(signal, base.diagonal if base.diagonal == 1 else None, base.noise)
    if not is_whole:
        raise InputError(f"a power of a kernel with white noise must be a whole number from 1 to {_HIGHEST_POWER}.")
    diagonal, times = _constant_diagonal(base), exponent.numerator
    return _Parts(signal, diagonal**times, (diagonal + base.noise) ** times - diagonal**times)


def _constant_diagonal(parts: _Parts) -> Fraction:
    if parts.diagonal is None:
        raise InputError(
            "WhiteKernel is multiplied by a kernel such as DotProduct, so the noise is not one rational ridge for all "
            "points. Add the noise as a term of its own."
        )
    return parts.diagonal


def _process_kernel(model: Any) -> tuple[Term, Fraction]:
    """The formula and the level of the white noise."""
    kernel = getattr(model, "kernel_", model.kernel)
    if kernel is None:
        return definitions.formula("rbf"), Fraction(0)
    parts = _parts(kernel)
    return ZERO if parts.signal is None else parts.signal, parts.noise


def read_kernel(source: Any) -> Term:
    """The formula of a kernel, a KernelRidge or a GaussianProcessRegressor, without any white noise."""
    if _kind(source) == "GaussianProcessRegressor":
        return _process_kernel(source)[0]
    if _kind(source) != "KernelRidge":
        return _formula(source)
    if not isinstance(source.kernel, str):
        return _formula(source.kernel)
    if source.kernel not in _METRICS:
        raise InputError(f"the kernel {source.kernel!r} is not among those that can be read: {', '.join(_METRICS)}.")
    text, gamma, inputs = _METRICS[source.kernel], source.gamma, getattr(source, "n_features_in_", None)
    if inputs is None and "inputs" in text:
        raise InputError(f"the formula of {source.kernel!r} depends on the number of inputs. Fit the model first.")
    if gamma is None and "gamma" in text:
        if inputs is None:
            raise InputError(
                "gamma=None means 1/n_features, which is not known before fitting. Fit the model, or set gamma."
            )
        gamma = 1.0 / inputs
    return _filled(text, {"gamma": gamma, "degree": source.degree, "coef0": source.coef0, "inputs": inputs})


def _single(values: Any, what: str) -> Fraction:
    distinct = set(binary(np.ravel(values)))
    if len(distinct) != 1:
        raise InputError(f"the model has several values of {what}. Only one can be read.")
    return Fraction(distinct.pop())


def _numbers(values: Any, what: str, size: int) -> list[Fraction]:
    """One exact number for each point."""
    with about(what):
        column = listed(as_vector(Reader().data(binary(values))), rational)
        if len(column) != size or any(value is None for value in column):
            raise InputError(f"one number is needed for each of the model's {size} points.")
    return [Fraction(int(value.p), int(value.q)) for value in column if value is not None]


def _one_or_each(ridges: list[Fraction]) -> Fraction | list[Fraction]:
    """The one ridge of all the points if they agree, since more words and theorems apply to that."""
    return ridges[0] if len(set(ridges)) == 1 else ridges


def read_model(model: Any, outcomes: Any = None, sample_weight: Any = None, target: int | None = None) -> Model:
    """A fitted KernelRidge, which keeps neither its outcomes nor its weights, or a fitted GaussianProcessRegressor.

    Of several targets, `target` says which, counted from 1.
    """
    kind = _kind(model)
    if kind not in ("KernelRidge", "GaussianProcessRegressor"):
        raise InputError(f"a KernelRidge or a GaussianProcessRegressor is needed, not {type(model).__name__}.")
    if not hasattr(model, "X_fit_" if kind == "KernelRidge" else "X_train_"):
        raise InputError("the model is not fitted. Call its fit(X, y) first.")
    coefficients = model.dual_coef_ if kind == "KernelRidge" else model.alpha_
    targets = coefficients.size // len(coefficients)
    if targets > 1 and target is None:
        raise InputError(f"the model has several targets. Choose one, from target=1 to target={targets}.")
    with about("target"):
        column = 0 if target is None else count(target, 1, targets) - 1
    if kind == "KernelRidge":
        return _read_kernel_ridge(model, outcomes, sample_weight, column, targets)
    if outcomes is not None:
        raise InputError("a GaussianProcessRegressor keeps its own outcomes. Leave them out.")
    if sample_weight is not None:
        raise InputError("a GaussianProcessRegressor takes no sample_weight. Give it an alpha for each point.")
    return _read_process(model, column)


def _of_target(values: Any, column: int, what: str) -> Fraction:
    """The number for this target, from one for each target or one for all."""
    return _single(np.ravel(values)[column % np.size(values)], what)


def _read_process(model: Any, column: int) -> Model:
    """Here an array `alpha` has an entry for each point."""
    formula, noise = _process_kernel(model)
    points = binary(model.X_train_)
    alphas = np.ravel(model.alpha)
    ridges = _numbers(np.repeat(alphas, len(points)) if alphas.size == 1 else alphas, "alpha", len(points))
    outcomes = _numbers(np.reshape(model.y_train_, (len(points), -1))[:, column], "outcomes", len(points))
    keys = {"kernel": formula, "points": points, "outcomes": outcomes}
    require_process_solution(model)
    offset, scale = _of_target(model._y_train_mean, column, "mean"), _of_target(model._y_train_std, column, "scale")
    return Model(keys | {"ridge": _one_or_each([own + noise for own in ridges])}, offset, scale, noise, column)


def _read_kernel_ridge(model: Any, outcomes: Any, sample_weight: Any, column: int, targets: int) -> Model:
    """Here an array `alpha` has an entry for each target. A point of weight w has the ridge alpha/w."""
    if outcomes is None:
        raise InputError("KernelRidge does not keep its outcomes. Pass the y that it was fitted to.")
    inputs, size = model.X_fit_, model.X_fit_.shape[0]
    if targets > 1 and np.shape(outcomes) == (size, targets):
        outcomes = [row[column] for row in binary(outcomes)]
    outcomes, alpha = _numbers(outcomes, "outcomes", size), _alpha_of_target(model.alpha, column, targets)
    weights = _weights(sample_weight, size)
    used = [place for place in range(size) if weights[place]]
    if not alpha and len({weights[place] for place in used}) > 1:
        raise InputError("with alpha=0, unequal weights are no ridge for each point. Fit it with a positive alpha.")
    if model.kernel == "precomputed":
        # The fit reads the upper triangle, and rounding often leaves the lower one a little different.
        inputs = mirrored(as_ndarray(inputs), "upper")
        keys = {"gram": binary(inputs), "points": [place + 1 for place in used]}
    else:
        points = binary(inputs)
        keys = {"kernel": read_kernel(model), "points": [points[place] for place in used]}
    floats = None if sample_weight is None else np.array(weights, dtype=float)
    require_ridge_solution(model, inputs, np.array(outcomes, dtype=float), floats, column)
    ridge = _one_or_each([alpha / weights[place] for place in used])
    return Model(keys | {"outcomes": [outcomes[place] for place in used], "ridge": ridge}, column=column)


def _alpha_of_target(alpha: Any, column: int, targets: int) -> Fraction:
    alphas = np.ravel(alpha)
    if len(alphas) != targets and len(set(alphas)) > 1:
        raise InputError(
            f"the model has several values of alpha: {len(alphas)}, for {targets} target{'s' * (targets > 1)}. "
            "KernelRidge takes one for each target, and ignores the rest. For a ridge for each point, fit it with "
            "alpha=1 and sample_weight=1/ridge."
        )
    return _of_target(alphas, column, "alpha")


def _weights(sample_weight: Any, size: int) -> list[Fraction]:
    """A weight for each point, from None, one number or a list."""
    own = 1 if sample_weight is None else binary(sample_weight)
    weights = _numbers(own if isinstance(own, list) else [own] * size, "sample_weight", size)
    if min(weights) < 0 or not any(weights):
        raise InputError("sample_weight: none may be negative, and at least one must be positive.")
    return weights
