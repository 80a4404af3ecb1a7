"""A verdict states all that it assumed, and no model is used outside its premise."""

import pytest

from symkernel import Claim, InputError, Kernel, Problem, Ridge, check, kernels, prove

FUNCTION, POINT = {"g": "function"}, {"g": "function", "u": "point"}


def test_a_formula_that_is_no_kernel_has_no_function_to_be_given():
    claim = Claim("g(u)^2 <= K(u, u)*norm2(g)", given=POINT)
    assert check(claim, Kernel("exp(-(x - y)^2)"))
    assert check(claim.without("psd(K)"), Kernel("exp((x - y)^2)")).status == "undecided"


@pytest.mark.parametrize(("kernel", "is_large"), [("exp(x + y)", False), ("exp(x*y)", True)])
def test_only_a_large_space_has_a_function_that_vanishes_at_the_points(kernel, is_large):
    claim = Claim("norm2(g) > 0", given=FUNCTION, assume=["g(0) == 0", "norm2(g) == 1"])
    assert bool(check(claim, Kernel(kernel).on([0]))) == is_large


def test_a_zero_norm_is_a_zero_function_only_for_a_kernel():
    problem = Problem(kernel="(x - 100)*(y - 100) + (x - y)^2")
    assert not prove("trace(G) > 0 or fit == 0", problem, size=1, seconds=30)


def test_equal_weights_are_listed_where_the_data_vary():
    verdict = prove("sum(w[p]^2 for p in members) == 1/n", seconds=30)
    assert verdict and "all(w[p] == 1/n for p in members)" in verdict.hypotheses
    assert prove("sum(w[p]^2 for p in members) == 1/n", Problem(weights="any"), seconds=30).status == "refuted"


def test_a_formula_with_the_whole_point_is_about_every_dimension():
    formula = "1 + dot(x, y) - x1*y1"
    assert prove("trace(G) == T", Problem(kernel=formula), seconds=30).status == "refuted"
    assert check("dim == 1", Kernel(formula, input_dim=1))
    assert not check("dim == 1", Kernel(formula))
    with pytest.raises(InputError, match="input_dim"):
        check("dim == 2", Kernel("1 + dot(x, y) + x1*y1"))


@pytest.mark.parametrize(
    "formula", ["2*rbf(length_scale=[1, 2])", "1 + matern(length_scale=[1, 2])", "periodic(input_dim=2)^2"]
)
def test_a_named_kernel_inside_a_formula_ignores_no_input(formula):
    assert check("det(G) > 0", Problem(kernel=formula, points=[[0, 0], [0, "1/3"]]))
    with pytest.raises(InputError, match="made for 2 inputs"):
        Problem(kernel=formula, points=[[0, 0, 0], [0, 0, 5]])


def test_one_length_scale_in_a_list_serves_every_input():
    assert kernels.rbf(length_scale=[2])([0, 0], [2, 2]) == kernels.rbf(length_scale=2)([0, 0], [2, 2])


def test_a_composed_function_stays_in_the_domain():
    def run(domain):
        return Ridge(Kernel("x*y", domain=domain), [1, 2], [1, 3], ridge=1)

    claim = "fit(100 - x) == 100*fit(1) - fit"
    assert check(claim, run(None))
    assert check(claim, run("x >= 0")).status in ("inapplicable", "undecided")


@pytest.mark.parametrize("kernel", ["x*y^2", "x + 2*y + x*y", "1 + x*y"])
def test_the_variance_is_its_documented_formula(kernel):
    run = Ridge(kernel, [1], [1], ridge=1)
    assert run.value("variance(2)") == run.value("K(2, 2) - k(2).T @ inv(G + a*I) @ k(2)")


@pytest.mark.parametrize(
    ("kernel", "conditions"),
    [("abs(x - y)", ("psd(G) is false",)), ("1 + x*y", ()), ("c + 1 + c^2*x*y", ("psd(G) may be false",))],
)
def test_a_shown_variance_says_if_it_is_none(kernel, conditions):
    shown = Ridge(kernel, [0, 1, 3], [1, 0, 2], ridge="1/10").show("variance(5)")
    assert tuple(text for text in shown.conditions if "psd" in text) == conditions


def test_a_value_does_not_guess_the_number_of_inputs():
    assert Kernel("dot(x, y)^2", input_dim=3).rkhs.norm2("dot(x, x)") == 3
    with pytest.raises(InputError, match="input_dim"):
        Kernel("dot(x, y)^2").rkhs.norm2("dot(x, x)")
    assert Kernel("2*x1*y1 - dot(x, y)").show("norm2(x1)").conditions == ("input_dim == 1",)


@pytest.mark.parametrize(
    ("keys", "is_partial"),
    [({"outcomes": ["1/s", 1]}, True), ({"kernel": "1/(x*y)"}, True), ({"kernel": "x*y"}, False)],
)
def test_a_proof_says_that_it_needs_the_data_to_be_defined(keys, is_partial):
    verdict = prove("loss >= objective", Problem(**keys), seconds=3 if is_partial else 30)
    assert verdict.status != "holds" or ("formulas are defined" in verdict.reason) == is_partial
    assert is_partial or verdict
