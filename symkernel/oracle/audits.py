"""A library's floats against certified values."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from math import isfinite
from statistics import median_low
from typing import Any

import numpy as np
from flint import fmpq, fmpz

from symkernel.api.binary import binary
from symkernel.api.incoming import Reader
from symkernel.api.kernel import as_kernel
from symkernel.api.models import Ridge
from symkernel.api.problem import Problem
from symkernel.api.scikit import read_model
from symkernel.errors import InputError
from symkernel.language.formulas import Formula
from symkernel.language.numerals import numeral
from symkernel.oracle.floats import real_array
from symkernel.problems.entries import about, formula
from symkernel.verbs.shapes import leaves

ALL_DIGITS = 16
_CERTIFIED = 24
_BEYOND_FLOATS = 400


@dataclass(frozen=True)
class Audit:
    """For each number, row after row: the library's, the true one to 24 certified digits, and how many digits agree.

    d digits are right if the relative error is at most 10^-d, up to 16. If the true value is 0, it is 16 or none.
    """

    subject: str
    computed: tuple[float, ...]
    true: tuple[str, ...]
    digits: tuple[int, ...]

    @property
    def worst(self) -> int:
        return min(self.digits)

    def __repr__(self) -> str:
        place = self.digits.index(self.worst)
        return (
            f"{self.subject}: of {len(self.digits):,}, the worst has {self.worst} correct digits and the median "
            f"{median_low(self.digits)}. Number {place + 1} is {self.computed[place]!r}, not {self.true[place]}."
        )


def _correct_digits(computed: float, true: str) -> int:
    # No float is near a value with such an exponent, which may be too long to write out.
    if not isfinite(computed) or abs(fmpz(true.partition("e")[2].lstrip("+") or "0")) > _BEYOND_FLOATS:
        return 0
    exact = numeral(true)
    assert exact is not None
    error = abs(fmpq(*computed.as_integer_ratio()) - exact)
    return next((digits for digits in range(ALL_DIGITS, 0, -1) if error * 10**digits <= abs(exact)), 0)


def _audit(subject: str, problem: Problem, expression: Formula, values: Any) -> Audit:
    with about(subject):
        computed = real_array(values).astype(np.float64).ravel().tolist()
    shown = problem._shown(expression, _CERTIFIED)
    if shown.digits is None:
        raise InputError("the problem has symbols in it. Give each a value, the ridge too.")
    true: Sequence[str] = leaves(shown.digits)
    if len(true) != len(computed) or not computed:
        raise InputError(f"{len(computed)} numbers were given for {len(true)} {subject}.")
    return Audit(subject, tuple(computed), tuple(true), tuple(map(_correct_digits, computed, true)))


def _at_points(template: str, points: Any, **numbers: Any) -> Formula:
    """The list of the template's values, with each of the points for u. Its other holes take plain numbers."""
    with about("points"):
        listed = formula(Reader().data(binary(points)))
    holes = {name: formula(value) for name, value in numbers.items()}
    return Formula.around(f"[{template} for u in points]", points=listed, **holes)


def audit_predictions(run: Ridge, points: Any, predictions: Any) -> Audit:
    return _audit("predictions", run, _at_points(run._prediction, points), predictions)


def audit_variances(run: Ridge, points: Any, variances: Any) -> Audit:
    """Variances without noise, not standard deviations."""
    return _audit("variances", run, _at_points(run._variance, points), variances)


def audit_gram(kernel: Any, points: Any, matrix: Any) -> Audit:
    return _audit("entries of the Gram matrix", as_kernel(kernel).on(binary(points)), Formula.around("gram(K)"), matrix)


def audit_model(
    model: Any, points: Any, *, outcomes: Any = None, sample_weight: Any = None, target: int | None = None
) -> dict[str, Audit]:
    """What a fitted scikit-learn model predicts at these points, and a Gaussian process's standard deviations.

    KernelRidge keeps neither its `outcomes` nor its `sample_weight`, so they must be given. A model whose coefficients
    solve another system is refused. Of several targets, `target` says which, counted from 1.
    """
    found = read_model(model, outcomes, sample_weight, target)
    run, numbers = Problem(**found.keys), {"offset": found.offset, "scale": found.scale, "noise": found.noise}

    def audited(subject: str, expression: Formula, values: Any) -> Audit:
        return _audit(subject, run, expression, np.reshape(values, (len(values), -1))[:, found.column])

    if "gram" in found.keys:
        predictions = model.predict(points)
        # Each row has the kernel's values at all the model's points, even at those of weight 0.
        rows = [[row[number - 1] for number in found.keys["points"]] for row in binary(points)]
        return {"predictions": audited("predictions", _at_points("dot(u, alpha[:])", rows), predictions)}
    means = _at_points("offset + scale * fit(u)", points, **numbers)
    if not hasattr(model, "X_train_"):
        return {"predictions": audited("predictions", means, model.predict(points))}
    predictions, deviations = model.predict(points, return_std=True)
    spreads = _at_points("scale * sqrt(variance(u) + noise)", points, **numbers)
    return {
        "predictions": audited("predictions", means, predictions),
        "deviations": audited("standard deviations", spreads, deviations),
    }
