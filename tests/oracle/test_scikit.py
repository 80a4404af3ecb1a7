"""scikit-learn's conventions, on data where its floats can be believed."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process import kernels as gp
from sklearn.kernel_ridge import KernelRidge
from sklearn.metrics import pairwise

from symkernel import InputError, Kernel, Ridge, check, kernels, oracle

X = np.array([[0.1, 0.7], [1.3, -0.4], [-0.9, 1.1], [2.2, 1.9], [-1.6, -1.2]])
Y = np.array([5.5, 3.1, 7.9, 4.2, 6.4])
NEW = np.array([[0.5, 0.25], [-1.0, 0.3]])
SAME = {
    "linear": (kernels.linear(sigma_0=2), gp.DotProduct(sigma_0=2)),
    "polynomial": (kernels.polynomial(gamma=2), lambda points: pairwise.polynomial_kernel(points, gamma=2)),
    "rbf": (kernels.rbf(length_scale=2), gp.RBF(2)),
    "rbf-scales": (kernels.rbf(length_scale=[2, 3]), gp.RBF([2, 3])),
    "rbf-gamma": (kernels.rbf(gamma=0.3), lambda points: pairwise.rbf_kernel(points, gamma=0.3)),
    "laplace": (kernels.laplace(gamma=0.3), lambda points: pairwise.laplacian_kernel(points, gamma=0.3)),
    "matern": (kernels.matern(), gp.Matern()),
    **{
        f"matern-{nu}": (kernels.matern(nu=nu, length_scale=[2, 3]), gp.Matern([2, 3], nu=nu))
        for nu in (0.5, 2.5, 4.5, 1, 0.3, np.inf)
    },
    "quadratic": (kernels.rational_quadratic(length_scale=2, alpha=0.3), gp.RationalQuadratic(2, 0.3)),
    "periodic": (
        kernels.periodic(length_scale=2, periodicity=3, input_dim=2),
        lambda points: gp.ExpSineSquared(2, 3)(points[:, :1]) * gp.ExpSineSquared(2, 3)(points[:, 1:]),
    ),
}
PROCESSES = {
    "default": None,
    "scales": gp.RBF([0.7, 2.1]),
    "one-scale": gp.RBF([0.7]),
    "matern": gp.Matern(0.7, nu=2.5),
    "matern-bessel": gp.Matern(0.7, nu=2.2),
    "matern-limit": gp.Matern(0.7, nu=np.inf),
    "noise": 2.3 * gp.RBF() + gp.WhiteKernel(0.1) + gp.WhiteKernel(0.2),
    "scaled-noise": 2.3 * (gp.RBF() + gp.WhiteKernel(0.1)),
    "noise-twice": (gp.RBF() + gp.WhiteKernel(0.1)) * (1.5 + gp.Matern() ** 2 + gp.WhiteKernel(0.2)) + gp.DotProduct(),
    "noise-times-rbf": gp.DotProduct() + gp.WhiteKernel(0.4) * (3.0 * gp.RBF() ** 0.5),
    "noise-cubed": (0.7 * gp.RBF() + gp.WhiteKernel(0.1)) ** 3,
    "only-noise": gp.WhiteKernel(0.3),
    "product": gp.RationalQuadratic(0.7, 0.3) * gp.DotProduct(0.4) ** 2,
    "periodic": gp.ExpSineSquared(0.9, 17.0),
}


def process(kernel, **options):
    return GaussianProcessRegressor(kernel, **{"optimizer": None, "alpha": 0.1} | options).fit(X, Y)


@pytest.mark.parametrize("label", SAME)
def test_a_named_kernel_has_the_same_parameters(label):
    kernel, theirs = SAME[label]
    assert oracle.audit_gram(kernel, X, theirs(X)).worst >= 12


@pytest.mark.parametrize("metric", ["linear", "poly", "polynomial", "rbf", "laplacian", "sigmoid", "cosine"])
@pytest.mark.parametrize("options", [{}, {"gamma": 0.3, "degree": 2, "coef0": 0.7, "alpha": 2.5}], ids=["plain", "set"])
def test_kernel_ridge(metric, options):
    model = KernelRidge(kernel=metric, **options).fit(X, Y)
    assert oracle.audit_model(model, NEW, outcomes=Y)["predictions"].worst >= 11


@pytest.mark.parametrize("metric", ["chi2", "additive_chi2"])
def test_kernel_ridge_on_histograms(metric):
    points = np.array([[0, 0.5], [0, 0.25], [1, 0], [0.3, 0.7], [0, 0]])
    model = KernelRidge(kernel=metric, gamma=0.3, alpha=9).fit(points, Y)
    assert oracle.audit_model(model, abs(NEW), outcomes=Y)["predictions"].worst >= 11
    assert check("psd(K)", Kernel.from_sklearn(model)).status == ("holds" if metric == "chi2" else "refuted")


def test_kernel_ridge_with_a_matrix_or_a_kernel_object():
    model = KernelRidge(kernel="precomputed").fit(X @ X.T, Y)
    assert oracle.audit_model(model, NEW @ X.T, outcomes=Y)["predictions"].worst >= 11
    model = KernelRidge(kernel=gp.Matern(2.0)).fit(X, Y)
    assert oracle.audit_model(model, NEW, outcomes=Y)["predictions"].worst >= 11


@pytest.mark.parametrize("label", PROCESSES)
@pytest.mark.parametrize("normalize_y", [False, True])
def test_a_gaussian_process(label, normalize_y):
    audits = oracle.audit_model(process(PROCESSES[label], normalize_y=normalize_y), NEW)
    assert min(audits["predictions"].worst, audits["deviations"].worst) >= 11


def test_the_fitted_kernel_is_read_and_not_the_first_guess():
    model = process(gp.RBF(), optimizer=lambda objective, theta, bounds: (theta + 1, 0.0))
    assert oracle.audit_model(model, NEW)["predictions"].worst >= 11


def test_a_normalised_process_answers_in_the_original_units():
    model = process(gp.RBF(), normalize_y=True)
    run, (means, deviations) = Ridge.from_sklearn(model), model.predict(NEW, return_std=True)
    assert float(run.predict(NEW[0])) == pytest.approx(means[0])
    assert float(run.variance(NEW[0])) == pytest.approx(deviations[0] ** 2)
    assert oracle.audit_predictions(run, NEW, means).worst >= 11
    assert oracle.audit_variances(run, NEW, deviations**2).worst >= 11


def test_floats_are_taken_at_their_binary_values():
    value = Kernel.from_sklearn(gp.ConstantKernel(0.1))(0, 0)
    assert (value.p, value.q) == (0.1).as_integer_ratio()


def test_the_periodic_kernel_of_scikit_learn_is_a_kernel_on_the_line_only():
    formula = str(Kernel.from_sklearn(gp.ExpSineSquared()))
    assert check("psd(K)", Kernel(formula, input_dim=1))
    assert check("psd(K)", Kernel(formula, input_dim=2)).status == "refuted"


class Doubled(gp.RBF):
    def __call__(self, *arguments, **options):
        return 2 * super().__call__(*arguments, **options)


UNREADABLE = {
    "subclass": lambda: Kernel.from_sklearn(Doubled()),
    "noise": lambda: Kernel.from_sklearn(gp.WhiteKernel()),
    "chi2": lambda: Kernel.from_sklearn(KernelRidge(kernel="chi2")),
    "open-gamma": lambda: Kernel.from_sklearn(KernelRidge(kernel="rbf")),
    "unfitted": lambda: Ridge.from_sklearn(GaussianProcessRegressor()),
    "no-outcomes": lambda: Ridge.from_sklearn(KernelRidge().fit(X, Y)),
    "targets": lambda: Ridge.from_sklearn(KernelRidge().fit(X, X), X),
    "uneven-noise": lambda: Ridge.from_sklearn(process(gp.DotProduct() * gp.WhiteKernel())),
    "root-of-noise": lambda: Ridge.from_sklearn(process((gp.RBF() + gp.WhiteKernel()) ** 0.5)),
    "too-few-outcomes": lambda: Ridge.from_sklearn(KernelRidge().fit(X, Y), Y[1:]),
    "masked-outcomes": lambda: Ridge.from_sklearn(KernelRidge().fit(X, Y), np.ma.masked_less(Y, 4)),
}


@pytest.mark.parametrize("label", UNREADABLE)
def test_what_cannot_be_read_is_refused(label):
    with pytest.raises(InputError):
        UNREADABLE[label]()


@pytest.mark.parametrize("alpha", [1.0, 1e-6])
@pytest.mark.parametrize("weights", [2.0, [1, 1, 1, 1, 0], [1, 1, 1, 1, 1.001]], ids=str)
def test_a_weighted_fit_is_refused_without_its_weights(alpha, weights):
    model = KernelRidge(kernel="rbf", alpha=alpha).fit(X, Y, sample_weight=weights)
    with pytest.raises(InputError, match="sample_weight"):
        oracle.audit_model(model, NEW, outcomes=Y)
    with pytest.raises(InputError, match="sample_weight"):
        Ridge.from_sklearn(model, Y)


def test_other_outcomes_and_later_changes_are_noticed():
    for model, outcomes in [
        (KernelRidge().fit(X, Y), Y[::-1]),
        (KernelRidge(kernel="rbf").fit(X, Y).set_params(gamma=2), Y),
        (process(gp.RBF()).set_params(alpha=0.2), None),
    ]:
        with pytest.raises(InputError, match="another system"):
            oracle.audit_model(model, NEW, outcomes=outcomes)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(("alpha", "shift", "kind"), [(1e-14, 0, "f8"), (1e-17, 0, "f8"), (1, 1e7, "f8"), (1, 0, "f4")])
def test_lost_digits_are_not_taken_for_another_system(alpha, shift, kind):
    points, outcomes = (shift + np.linspace(0, 1, 20)[:, None]).astype(kind), (np.arange(20) % 3).astype(kind)
    model = KernelRidge(kernel="rbf", alpha=alpha).fit(points, outcomes, sample_weight=np.ones(20))
    assert oracle.audit_model(model, points[:3], outcomes=outcomes)["predictions"].worst <= 8


def test_a_precomputed_matrix_is_read_by_its_upper_triangle():
    matrix, sections = pairwise.rbf_kernel(X), pairwise.rbf_kernel(NEW, X)
    for stored in (matrix + 2.0**-52 * np.tri(5, k=-1), np.triu(matrix)):
        model = KernelRidge(kernel="precomputed").fit(stored, Y)
        assert oracle.audit_model(model, sections, outcomes=Y)["predictions"].worst >= 11
        assert check("ridge_identity", Ridge.from_sklearn(model, Y))


@pytest.mark.parametrize("container", [pd.DataFrame, sparse.csr_array])
def test_a_model_of_data_frames_or_sparse_points(container):
    model = KernelRidge().fit(container(X), pd.DataFrame(Y))
    assert oracle.audit_model(model, container(NEW), outcomes=pd.DataFrame(Y))["predictions"].worst >= 11


@pytest.mark.filterwarnings("ignore")
def test_a_process_whose_length_scale_has_collapsed_on_noisy_data():
    draw = np.random.default_rng(0)
    points = draw.uniform(0, 5, (20, 1))
    model = GaussianProcessRegressor(1.0 * gp.RBF()).fit(points, draw.normal(size=20))
    audits = oracle.audit_model(model, [points[0], [50.0]])
    assert audits["predictions"].digits[0] >= 12
    assert (audits["predictions"].computed[1], audits["predictions"].digits[1]) == (0, 0)
    assert audits["deviations"].digits[1] >= 12
    assert 0 < abs(Ridge.from_sklearn(model).predict(50)) < 1e-300
