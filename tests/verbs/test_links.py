"""Chains and conjunctions, link by link, and logarithms compared as products."""

import pytest

from symkernel import Claim, Kernel, Problem, check, prove

DATA = {"kernel": "(1 + x*y)^2", "points": [0, 1, 3], "outcomes": [1, 0, 2]}
DEGREES, POTENTIAL = "trace(G @ inv(G + a*I))", "sum(d[t]/(a + d[t]) for t in steps)"
GAIN = "log(det(I + G/a))"
TIE = "4*atan(1/5) - atan(1/239) == pi/4"  # It is true, and no known relation shows it.


def test_each_link_has_its_own_route():
    verdict = check(f"dist1(Y, 0*Y) == 3 and {POTENTIAL} <= {GAIN}", Problem(**DATA))
    assert verdict.status == "holds"
    assert [proof is None for _, proof in verdict.proof.links] == [True, False]


def test_a_false_link_refutes_the_chain():
    assert check(f"{DEGREES} <= {POTENTIAL} <= {GAIN}/9", Problem(**DATA)).status == "refuted"
    assert check(f"{POTENTIAL} <= {GAIN} and {DEGREES} <= 5/2", Problem(**DATA)).status == "refuted"


def test_the_open_link_is_named():
    verdict = check(f"1 < 2 and {TIE}", Kernel("1"))
    assert (verdict.status, verdict.reason[:11]) == ("undecided", "link 2 of 2")


@pytest.mark.parametrize("later", ["1/0 == 1", "1 == 2"])
def test_a_link_after_an_open_one_settles_nothing(later):
    assert check(f"{TIE} and {later}", Kernel("1")).status == "undecided"


def test_a_link_guards_those_after_it():
    assert check(Claim("c != 0 and c/c == 1", assume="c >= 0"), Kernel("1")).status == "refuted"


def test_a_failed_link_that_is_no_comparison_is_named():
    verdict = check("psd(G) and psd(-G)", Problem(**DATA))
    assert verdict.status == "refuted"
    assert "link 2 of 2" in verdict.notes[-1]


def test_prove_joins_the_proofs_of_links():
    claim = f"{POTENTIAL} <= {GAIN} and dist1(Y, 0*Y) >= 0"
    assert [proof.method for _, proof in prove(claim, size=2, seconds=None).proof.links] == ["certificate", "unknowns"]
    assert "link 2 of 2" in prove(claim, seconds=5).reason


@pytest.mark.parametrize(
    ("claim", "status"),
    [
        (f"{GAIN} <= 3*log(1 + trace(G)/(3*a))", "holds"),
        (f"{GAIN} <= 2*log(1 + trace(G)/(3*a))", "refuted"),
        ("log(a)/2 + log(4)/2 <= log(1 + a)", "holds"),
        ("log(a)/2 + log(4)/2 < log(1 + a)", "refuted"),
        ("log(1 + sqrt(2)) + log(sqrt(2) - 1) == 0", "holds"),
        ("log(2 + sqrt(2)) + log(sqrt(2) - 1) == 0", "refuted"),
        ("log(a) <= log(2) or log(a) + 1 > log(2)", "holds"),
        ("log(a - 1) <= log(a)", "inapplicable"),
    ],
)
def test_logarithms_are_compared_as_products(claim, status):
    assert check(claim, Problem(**DATA), proofs=False).status == status
