"""Sample weights, an array alpha, and a ridge for each point, against scikit-learn and NumPy."""

import numpy as np
import pytest
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process import kernels as gp
from sklearn.kernel_ridge import KernelRidge

from symkernel import InputError, Ridge, oracle

X, NEW = np.array([[0.0], [0.5], [1.25], [2.0]]), np.array([[0.25], [3.0]])
Y, NOISE = np.array([1.0, 3.0, -2.0, 0.5]), np.array([0.5, 0.25, 2.0, 0.1])
TWO = np.column_stack([Y, Y**2])


@pytest.mark.parametrize("weights", [2.0, 3, [1, 2, 0.3, 4], [0, 2, 0, 5], [0, 0, 7, 0], [1e-6, 1, 1e3, 1]], ids=str)
@pytest.mark.parametrize("kernel", ["rbf", "poly", "precomputed"])
def test_a_weighted_fit_is_audited(kernel, weights):
    points, new = (1 + X @ X.T, 1 + NEW @ X.T) if kernel == "precomputed" else (X, NEW)
    model = KernelRidge(kernel=kernel, alpha=0.3).fit(points, Y, sample_weight=weights)
    assert oracle.audit_model(model, new, outcomes=Y, sample_weight=weights)["predictions"].worst >= 9
    used = np.broadcast_to(weights, 4) > 0
    run = Ridge.from_sklearn(model, Y, sample_weight=weights)
    assert np.allclose(np.array(run.alpha, dtype=float), model.dual_coef_[used])


@pytest.mark.parametrize(
    "weights",
    [[1, 2, 3, 4.001], [1, 2, 3, 0], [2, 4, 6, 8], None, [1, 2, 3], [1, 2, 3, -4], 0, [1, 2, 3, np.nan]],
    ids=str,
)
def test_other_weights_are_refused(weights):
    model = KernelRidge(kernel="rbf").fit(X, Y, sample_weight=[1, 2, 3, 4])
    with pytest.raises(InputError):
        Ridge.from_sklearn(model, Y, sample_weight=weights)


def test_unequal_weights_need_a_ridge():
    model = KernelRidge(kernel="rbf", alpha=0).fit(X, Y, sample_weight=NOISE)
    with pytest.raises(InputError, match="positive alpha"):
        Ridge.from_sklearn(model, Y, sample_weight=NOISE)


def test_the_alpha_of_kernel_ridge_is_one_for_each_target():
    model = KernelRidge(kernel="rbf", alpha=np.array([0.5, 2.0])).fit(X, TWO, sample_weight=NOISE)
    for target in (1, 2):
        audit = oracle.audit_model(model, NEW, outcomes=TWO, sample_weight=NOISE, target=target)
        assert audit["predictions"].worst >= 11
    for target in (None, 0, 3):
        with pytest.raises(InputError, match="target"):
            Ridge.from_sklearn(model, TWO, sample_weight=NOISE, target=target)
    with pytest.raises(InputError, match="one for each target"):
        Ridge.from_sklearn(KernelRidge(alpha=NOISE).fit(X, Y), Y)


@pytest.mark.parametrize(("outcomes", "target"), [(Y, None), (TWO, 2)])
def test_the_alpha_of_a_process_is_one_for_each_point(outcomes, target):
    model = GaussianProcessRegressor(gp.RBF() + gp.WhiteKernel(0.125), alpha=NOISE, optimizer=None, normalize_y=True)
    model.fit(X, outcomes)
    assert min(audit.worst for audit in oracle.audit_model(model, NEW, target=target).values()) >= 11
    with pytest.raises(InputError, match="another system"):
        oracle.audit_model(model.set_params(alpha=NOISE[::-1]), NEW, target=target)


def test_the_covariance_of_a_process_is_in_its_own_units():
    model = GaussianProcessRegressor(gp.RBF(), alpha=NOISE, optimizer=None, normalize_y=True).fit(X, Y)
    found = np.array(Ridge.from_sklearn(model).covariance(NEW), dtype=float)
    assert np.allclose(found, model.predict(NEW, return_cov=True)[1])


@pytest.mark.parametrize(
    ("ridge", "cause"), [(NOISE, "factorisation"), ([1, 1, 0, 0], "factorisation"), ([1, 0, 0, 0], "singular")]
)
def test_cholesky_with_a_ridge_for_each_point(ridge, cause):
    matrix = 1 + X @ X.T + np.diag(ridge)
    assert oracle.diagnose_cholesky(matrix, kernel="1 + x*y", points=X, ridge=ridge).cause == cause
    assert oracle.diagnose_cholesky(matrix, kernel="1 + x*y", points=X, ridge=ridge[::-1]).cause == "mismatch"


@pytest.mark.parametrize("ridge", [[1, 2], [1, 1, 1, -1], [1, 1, 1, "a"]], ids=str)
def test_cholesky_refuses_a_bad_ridge(ridge):
    with pytest.raises(InputError, match="ridge"):
        oracle.diagnose_cholesky(np.eye(4), kernel="1 + x*y", points=X, ridge=ridge)
