"""Corners where a verdict could go wrong: names that hide each other, domains, and values at which a shape changes."""

import pytest

from symkernel import Claim, Ensemble, InputError, Kernel, LimitError, Problem, Ridge, check, load, search

GRAM = {"gram": [[2, 1], [1, 2]]}
TWO_STEPS = {"kernel": "1 + x*y", "points": [0, 1], "outcomes": [1, 3]}


@pytest.mark.parametrize(
    ("claim", "keys", "status"),
    [
        ("not in_domain(s)", GRAM | {"assume": "s > 0"}, "refuted"),
        ("in_domain(sqrt(2)*sqrt(2))", GRAM, "holds"),
        ("K(s, s) == 2", GRAM | {"assume": "s == 1"}, "holds"),
        ("y[sqrt(2)*sqrt(2)] == 3", TWO_STEPS, "holds"),
        ("rank(Phi) == 2", {"kernel": "c + x*y", "points": [0, 1]}, "refuted"),
        ("rank(Phi) == 2", {"kernel": "c + x*y", "points": [0, 1], "assume": "c != 0"}, "holds"),
        ("len([[t for t in steps]]) == 1 and [[y[t] for t in steps]] == Y.T", TWO_STEPS, "holds"),
        ("0 == G - G", TWO_STEPS, "holds"),
        ("K(x, x) == 1 + x^2 and norm2(K(2*x, 1)) == 5", TWO_STEPS, "holds"),
        ("abs(x) == x", {"kernel": "x*y", "domain": "x >= 0"}, "holds"),
        ("abs(x) == x", {"kernel": "x*y"}, "refuted"),
        ("(1/x)^0 == 1", {"kernel": "x*y"}, "inapplicable"),
        ("norm2(K(x, -1)) == 2", {"kernel": "1 + x*y", "domain": "x >= 0"}, "inapplicable"),
        ("dim == 3", {"kernel": "sum((x*y)^j for j in range(0, 3))"}, "holds"),
        ("dim == 1", {"kernel": "1"}, "holds"),
        ("psd(K)", {"kernel": "inv(x)*inv(y)", "points": [1, 2], "domain": "x > 0"}, "holds"),
    ],
)
def test_verdict(claim, keys, status):
    assert check(claim, Problem(**keys)).status == status


@pytest.mark.parametrize("size", [3, 9])
def test_the_domain_binds_in_feature_space_too(size):
    run = Ridge(Kernel("1 + x*y", domain="x >= 0"), range(size), range(size))
    assert check("fit(-1) < 100", run).status == "inapplicable"


@pytest.mark.parametrize(
    ("claim", "keys", "status"),
    [
        ("sqrt(1)^2 == 1", TWO_STEPS | {"given": {"sqrt": "function"}}, "refuted"),
        ("projection", TWO_STEPS | {"given": {"project": "function"}}, "holds"),
        ("sum(c for pi in [1, 2]) == 2*pi", {"kernel": "c*x*y", "values": {"c": "pi"}}, "holds"),
        ("psd(K) and K(1, 5) == 3", {"kernel": "sum(x*y for y in [1, 2])"}, "refuted"),
        ("K(1, 5) == 3", {"kernel": "sum(x*y for y in [1, 2])"}, "holds"),
    ],
)
def test_a_name_hides_another_only_in_the_text_under_it(claim, keys, status):
    assert check(claim, Problem(**keys)).status == status


def test_a_symbol_may_not_have_the_name_of_a_coordinate_that_is_in_use():
    with pytest.raises(InputError):
        check("f(2) == 2", Problem(kernels=["x*y"], points=["x1"], target="x1"))


def test_another_claim_does_not_fix_the_dimension():
    problem = Problem(kernel="dot(x, x)*dot(y, y) - dot(x, y)^2", claims=["psd(K)", "K(1, 2) == 0"])
    assert check("psd(K)", problem).status == "refuted"  # zero on the line, and indefinite in the plane


def test_showing_a_value_does_not_change_a_later_verdict():
    def fresh():
        return Ridge("1 + c*x*y", [2, 2, 2, 1, 0, 1, 1], [-1, 1, 0, 1, 1, 0, -1], ridge=0)

    shown = fresh()
    shown.value("fit(3)")
    assert check("norm2(fit) != 0", shown).status == check("norm2(fit) != 0", fresh()).status == "holds"


def test_a_search_stays_in_the_domain():
    verdict = search("all(x[t] >= 0 for t in steps)", Problem(domain="x >= 0"), instances=300, seconds=None)
    assert (verdict.status, verdict.evidence["instances"]) == ("undecided", "300")


def test_an_intersection_of_constants():
    assert (Kernel("1 + x*y").rkhs & Kernel("1 + x^3*y^3").rkhs).basis == [1]


def test_multiples_of_one_kernel_make_an_ensemble():
    pair = Ensemble(["rbf", "2*rbf"], [0, 1], "K(x, 2)")
    assert check("Je == Jm", pair)
    assert check("Je > 0", pair)


def test_a_saved_problem_keeps_every_key(tmp_path):
    keys = {"claims": ["variance_range"], "drop": ["psd(G)"], "show": ["G"], "size": "3", "notation": {"a": r"\lambda"}}
    Problem(**TWO_STEPS, **keys).save(tmp_path / "saved.toml")
    assert keys.items() <= load(tmp_path / "saved.toml").keys().items()


@pytest.mark.parametrize(
    ("claim", "keys"),
    [
        ("prod(10^999999 for t in range(0, 1000)) > 0", TWO_STEPS),
        ("sum(1 for i in range(0, 10^5) for j in range(0, 10^5)) > 0", TWO_STEPS),
        ("(1 + a)^999999 > 0", TWO_STEPS),
        ("gamma[2] >= 0", {"kernel": "brownian", "points": list(range(601)), "outcomes": [1] * 601}),
        ("loss >= 0", {"kernel": "(1 + x*y)^3", "points": list(range(4000)), "outcomes": [1, 0] * 2000}),
    ],
)
def test_past_a_limit(claim, keys):
    with pytest.raises(LimitError, match="too large"):
        check(Claim(claim), Problem(**keys), proofs=False)
