"""Counting correct digits, and telling rounding from an indefinite matrix."""

import numpy as np
import pytest

from symkernel import InputError, Ridge, SymkernelError, kernels
from symkernel.oracle import audit_gram, audit_predictions, audit_variances, diagnose_cholesky

CROWDED = np.linspace(0, 1, 20)


def rbf(points):
    return np.exp(-(np.subtract.outer(points, points) ** 2) / 2)


@pytest.mark.parametrize(
    ("computed", "digits"),
    [(1.0, 16), (1 + 2**-52, 15), (1.0009, 3), (1.0011, 2), (0.95, 1), (2.0, 0), (-1.0, 0), (np.nan, 0), (np.inf, 0)],
)
def test_digits_count_the_relative_error(computed, digits):
    assert audit_gram("x*y", [1.0], [[computed]]).digits == (digits,)


def test_a_true_zero_is_met_exactly_or_not_at_all():
    assert audit_gram("x*y", [0.0, 1.0], [[0.0, 1e-300], [-0.0, 1.0]]).digits == (16, 0, 16, 16)


def test_predictions_and_variances():
    run = Ridge("1 + x*y", [0, 1], [1, 3], 1)
    audit = audit_predictions(run, [2.0, 3.0], [3.0, 4.02])
    assert (audit.digits, audit.worst, [*map(float, audit.true)]) == ((16, 2), 2, [3, 4])
    assert "4.02" in repr(audit)
    assert audit_variances(run, [2.0], [2.0]).digits == (16,)


def test_an_ill_conditioned_solve_loses_digits():
    outcomes = np.arange(20) % 3
    weights = np.linalg.solve(rbf(CROWDED) + 2.0**-43 * np.eye(20), outcomes)
    run = Ridge(kernels.rbf(), [f"{t}/19" for t in range(20)], outcomes, "2^-43")
    assert audit_predictions(run, [2.0], [np.exp(-((CROWDED - 2) ** 2) / 2) @ weights]).worst <= 7


def test_an_audit_needs_numbers_and_the_right_count():
    with pytest.raises(InputError, match="symbols"):
        audit_predictions(Ridge("x*y", [1], [1]), [1.0], [0.5])
    with pytest.raises(InputError, match="2 numbers"):
        audit_predictions(Ridge("x*y", [1], [1], 1), [1.0], [0.5, 0.5])


@pytest.mark.parametrize(
    ("matrix", "stored", "cause"),
    [
        ([[1, 1], [1, 1 + 2**-52]], "definite", "factorisation"),
        ([[1, 1], [1, 1]], "singular", "singular"),
        ([[1, 1], [1, 1 - 2**-53]], "indefinite", "stored"),
        ([[0, 1e-300], [1e-300, 1]], "indefinite", "stored"),
        ([[2, 99], [1, 2]], "definite", "asymmetric"),
        ([[2, np.nan], [1, 2]], "definite", "asymmetric"),
        ([[1, 1 + 2**-52], [1 - 2**-52, 1]], "indefinite", "asymmetric"),
        ([[1e20, 0, 0], [0, 2, 0], [0, 1, 2]], "definite", "asymmetric"),
        ([[2, 1 + 2**-52], [1, 2]], "definite", "factorisation"),
        (np.array([[2**60, 2**60], [2**60, 2**60 + 1]]), "definite", "factorisation"),
        ([[9, 3, 3], [3, 1, 1], [3, 1, 2]], "singular", "singular"),
    ],
)
def test_a_matrix_alone(matrix, stored, cause):
    diagnosis = diagnose_cholesky(matrix)
    assert (diagnosis.stored, diagnosis.true, diagnosis.cause) == (stored, None, cause)


def test_rounded_entries_of_a_true_kernel():
    diagnosis = diagnose_cholesky(rbf(CROWDED), kernel=kernels.rbf(), points=CROWDED)
    assert (diagnosis.stored, diagnosis.true, diagnosis.is_rounding) == ("indefinite", "definite", True)


def test_a_repeated_point_needs_a_ridge():
    points = np.append(CROWDED, 0)
    assert diagnose_cholesky(rbf(points), kernel="rbf", points=points).cause == "singular"
    assert diagnose_cholesky(rbf(points) + 1e-30 * np.eye(21), kernel="rbf", points=points, ridge=1e-30).is_rounding


@pytest.mark.parametrize(("ridge", "true"), [(0, "indefinite"), (1, "definite")])
def test_a_function_that_is_not_a_kernel(ridge, true):
    points = np.array([0.0, 1.0, -1.0])
    matrix = np.tanh(1 + np.outer(points, points)) + ridge * np.eye(3)
    assert diagnose_cholesky(matrix, kernel="tanh(1 + x*y)", points=points, ridge=ridge).true == true


def test_another_matrix_altogether_is_not_called_rounding():
    diagnosis = diagnose_cholesky(-np.eye(2), kernel="rbf", points=[0, 1])
    assert (diagnosis.cause, diagnosis.is_rounding) == ("mismatch", False)


BAD = {
    "shape": (np.ones((2, 3)), {}),
    "complex": (np.array([[1, 2j], [-2j, 1]]), {}),
    "masked": (np.ma.array(np.eye(2), mask=np.eye(2)), {}),
    "text": ([["1"]], {}),
    "ragged": ([[1, 2], [3]], {}),
    "triangle": (np.eye(2), {"triangle": "L"}),
    "nan": ([[np.nan]], {}),
    "no-points": (np.eye(2), {"kernel": "rbf"}),
    "count": (np.eye(2), {"kernel": "rbf", "points": [0]}),
    "symbol": (np.eye(2), {"kernel": "rbf(gamma=g)", "points": [0, 1]}),
    "undefined": (np.eye(2), {"kernel": "1/(x*y)", "points": [0, 1]}),
    "negative-ridge": (rbf([0, 1]) - np.eye(2), {"kernel": "rbf", "points": [0, 1], "ridge": -1}),
}


@pytest.mark.parametrize("label", BAD)
def test_a_question_without_an_answer_is_refused(label):
    matrix, options = BAD[label]
    with pytest.raises(SymkernelError):
        diagnose_cholesky(matrix, **options)


def test_a_named_triangle_is_the_only_one_read():
    matrix = [[2, 99], [1, 2]]
    assert diagnose_cholesky(matrix, triangle="lower").cause == "factorisation"
    assert diagnose_cholesky(matrix, triangle="upper").cause == "stored"
    assert not diagnose_cholesky(matrix, kernel="1 + x*y", points=[0, 1]).is_rounding


def test_triangles_that_differ_by_rounding_are_both_examined():
    matrix = [[1, 1 + 2**-52], [1 - 2**-52, 1]]
    diagnosis = diagnose_cholesky(matrix, kernel="rbf", points=[0, 1e-9])
    assert (diagnosis.stored, diagnosis.triangles, diagnosis.cause) == ("indefinite", "close", "entries")
    assert "triangles" in repr(diagnosis)


@pytest.mark.parametrize("distance", [40.0, 1e5, 1e12, 1e100])
def test_a_true_value_far_below_every_float(distance):
    points = np.array([0, distance])
    audit = audit_gram("rbf", points, np.eye(2))
    assert audit.digits == (16, 0, 0, 16)
    assert "e-" in repr(audit)
    assert diagnose_cholesky(np.eye(2), kernel="rbf", points=points).cause == "factorisation"


@pytest.mark.parametrize("values", [[1 + 1j], np.ma.array([1.0], mask=True), ["1"], [None]], ids=repr)
def test_only_real_results_are_audited(values):
    with pytest.raises(InputError):
        audit_gram("x*y", [1.0], values)
