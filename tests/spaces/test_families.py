"""What every named kernel must satisfy."""

import inspect
import re

import pytest
from mpmath import mp

from symkernel import Claim, Ensemble, InputError, Kernel, Ridge, UndecidedError, check, derive, kernels, search
from symkernel.spaces.family_formulas import FAMILIES
from tests.spaces.named import DIGITS, NAMED, assert_certified, each_kernel, text

OUTCOMES = [1, -2, 3]


def test_every_family_is_public_and_has_a_definition_here():
    assert set(FAMILIES) == set(kernels.__all__) == {named.family for named in NAMED}


@pytest.mark.parametrize("family", kernels.__all__)
def test_parameters_are_given_by_name_alike_in_python_and_in_formulas(family):
    parameters = inspect.signature(getattr(kernels, family)).parameters
    assert {parameter.kind for parameter in parameters.values()} == {inspect.Parameter.KEYWORD_ONLY}
    assert set(parameters) == set(FAMILIES[family].defaults)


@each_kernel
def test_the_name_and_the_shown_formula_are_the_same_kernel(named):
    kernel = named.kernel
    assert str(Kernel(named.text)) == str(kernel)
    assert named.family not in re.findall(r"\w+", str(kernel))
    retyped = Kernel(str(kernel), **{key: own for key, own in kernel.keys().items() if key != "kernel"})
    assert check("psd(K)", kernel) and check("psd(K)", retyped)


@each_kernel
def test_its_negative_is_refuted(named):
    verdict = check("psd(K)", Kernel(f"-{named.text}"))
    assert verdict.status == check(verdict.witness).status == "refuted"


@each_kernel
def test_it_combines_with_other_kernels(named):
    assert check("psd(K)", 1 + 2 * named.kernel**2 * kernels.rbf())


@each_kernel
def test_its_gram_matrix(named):
    points = named.points(3)
    problem = named.kernel.on(points)
    with mp.workdps(DIGITS):
        true = named.between(points, points)
        for i in range(3):
            for j in range(3):
                assert_certified(problem, f"G[{i + 1}, {j + 1}]", true[i, j])
        assert_certified(problem, "det(G)", mp.det(true))


@each_kernel
def test_a_repeated_point_adds_no_rank(named):
    points = named.points(3)
    assert named.kernel.on(points + points[:2]).value("rank(G)") == 3


@each_kernel
def test_the_steps_are_fits_to_the_earlier_points(named):
    points = named.points(3)
    run = Ridge(named.kernel, points, OUTCOMES, "1/3")
    prediction, variance, _ = named.posterior(points[:2], OUTCOMES[:2], "1/3", points[2])
    assert_certified(run, "gamma[3]", prediction)
    assert_certified(run, "d[3]", variance)


@each_kernel
def test_at_ridge_zero_the_fit_takes_the_mean_at_a_repeated_point(named):
    *points, new = named.points(3)
    run = Ridge(named.kernel, [*points, points[0]], OUTCOMES, 0)
    prediction, variance, _ = named.posterior(points, [2, -2], 0, new)
    assert_certified(run, f"fit({text(new)})", prediction)
    assert_certified(run, f"variance({text(new)})", variance)


@each_kernel
def test_sections_reproduce_and_project(named):
    *points, new = named.points(3)
    problem, section = named.kernel.on(points), f"K(x, {text(new)})"
    with mp.workdps(DIGITS):
        assert_certified(problem, f"inner({section}, K(x, {text(points[0])}))", named.between([new], points)[0])
        explained = named.between([new], [new])[0] - named.posterior(points, [1, 1], 0, new)[1]
    assert_certified(problem, f"norm2(project({section}))", explained)


@each_kernel
def test_the_ridge_identity_and_a_false_neighbour(named):
    run = Ridge(named.kernel, named.points(3), OUTCOMES, "1/3")
    assert check("ridge_identity", run)
    assert check("objective == sum((gamma[t] - y[t])^2 / (1 + d[t]) for t in steps)", run).status == "refuted"


@each_kernel
def test_a_derivation_gives_the_reasons(named):
    derivation = derive("psd(K)", named.kernel)
    assert derivation.verdict and derivation.latex()


def test_the_ridge_identity_for_every_ridge_on_eight_integers():
    run = Ridge(kernels.rbf(), list(range(8)), [1, 3, -2, 0, 5, 4, -1, 2])
    verdict = check("ridge_identity", run)
    assert (verdict.status, verdict.scope) == ("holds", "instance")
    assert check("objective == sum((gamma[t] - y[t])^2 / (1 + d[t]) for t in steps)", run).status == "refuted"


def test_a_search_varies_the_data_of_a_named_kernel():
    verdict = search("loss <= objective", kernels.rbf(), seconds=None, instances=30)
    assert verdict.status == check(verdict.witness).status == "refuted"


def test_a_given_function_is_more_than_a_combination_of_sections():
    run = Ridge(kernels.rbf(), [0, 1], [1, 2], 1)
    given = {"g": "function"}
    assert check(Claim("inner(g - project(g), fit) == 0", given=given), run)
    assert not check(Claim("norm2(g) == norm2(project(g))", given=given), run)
    assert not check(Claim("g(5) == project(g)(5)", given=given), run)


def test_a_space_of_sections_may_be_the_whole_space():
    claim = Claim("norm2(g) == norm2(project(g))", given={"g": "function"})
    assert check(claim, Kernel("cos(x - y)").on([0, 1])).status != "refuted"


def test_membership_of_any_other_function_is_not_guessed():
    with pytest.raises(UndecidedError, match="sections"):
        kernels.rbf().rkhs.contains("atan(x)*erf(x)")


def test_an_ensemble_outside_the_known_sections_is_not_refuted():
    ensemble = Ensemble(["rbf", "2*rbf"], [0, 1], "exp(-(x - 2)^2/2)")
    assert check("ensemble_identity", ensemble).status in ("holds", "undecided")


@pytest.mark.parametrize(
    "base",
    [Kernel("exp(-c*(x - y)^2)", assume="c > 0"), Kernel("min(x, y)", domain="x1 >= 0"), kernels.brownian()],
    ids=["assume", "domain", "named"],
)
def test_anova_keeps_the_conditions_of_its_base(base):
    assert check("psd(K)", kernels.anova(input_dim=2, base=base))


def test_each_term_brings_its_domain():
    assert check("psd(K)", Kernel("brownian(x3, y3) + anova(input_dim=2, base=brownian)"))


@pytest.mark.parametrize(
    ("family", "parameters"),
    [("rbf", {"length_scale": [1, 2]}), ("periodic", {"input_dim": 2})],
    ids=["rbf", "periodic"],
)
def test_no_input_is_silently_left_out(family, parameters):
    with pytest.raises(InputError):
        getattr(kernels, family)(**parameters).gram([[0, 0, 0], [0, 0, 1]])


@pytest.mark.parametrize(
    "formula",
    [
        "rbf(length_scale=0)",
        "rbf(length_scale=[])",
        "rbf(length_scale=[1, -1])",
        "rbf(length_scale=1, gamma=1)",
        "rbf(sigma=1)",
        "rbf(2)",
        "rbf(gamma=x)",
        "matern(nu=0)",
        "matern(nu=-1/2)",
        "matern(nu=201)",
        "wendland(smoothness=1/2)",
        "wendland(dimension=2, input_dim=3)",
        "wendland(dimension=1, length_scale=[1, 2])",
        "wendland(input_dim=3, length_scale=[1, 2])",
        "arc_cosine(order=3)",
        "fractional_brownian(hurst=0)",
        "fractional_brownian(hurst=101/100)",
        "chi2(gamma=0)",
        "white(noise_level=-1)",
        "spline(degree=1/2)",
        "anova(degree=2)",
        "anova(input_dim=2, degree=3)",
    ],
)
def test_bad_parameters(formula):
    with pytest.raises(InputError):
        Kernel(formula)
