"""What `prove` may add to a claim's hypotheses, and what it may not."""

import pytest

from symkernel import Claim, Problem, prove, theorems
from tests.provers.helpers import is_unproved

POINT = {"given": {"u": "point"}}


@pytest.mark.parametrize(
    ("claim", "keys", "added"),
    [
        ("loss >= 0", {}, []),
        ("trace(G) >= 0", {}, ["psd(K)"]),
        ("trace(G) >= 0", {"assume": ["psd(G)"]}, []),
        ("trace(G) >= 0", {"kernel": "c + x*y", "assume": ["c >= 0"]}, ["psd(K)"]),
        ("variance(u) >= 0", POINT, ["psd(K)"]),
        ("variance(2) >= 0", {"kernel": "brownian()"}, ["in_domain(2)", "psd(K)"]),
        ("kernel(x*y)(u, u) >= 0", POINT, ["psd(kernel(x*y))"]),
        ("G == Phi @ Sigma @ Phi.T", {"kernel": "(1 + dot(x, y))^2"}, ["psd(K)", "psd(Sigma)"]),
        ("phi(u).T @ Sigma @ phi(u) >= 0", {**POINT, "kernel": "1 + dot(x, y)"}, ["dim >= 0", "psd(K)", "psd(Sigma)"]),
        ("Je >= 0", {}, ["member(f)"]),
        ("norm2(fe) >= 0", {}, []),
    ],
    ids=str,
)
def test_what_is_added_is_listed(claim, keys, added):
    verdict = prove(claim, Problem(**keys), seconds=None)
    assert verdict.scope == "all"
    assert list(verdict.hypotheses[len(verdict.proof.goal.hypotheses) :]) == added


@pytest.mark.parametrize(
    ("claim", "keys"),
    [
        ("trace(G) >= 0", {"kernel": "c + x*y"}),
        ("trace(G) >= 0", {"kernel": "10^40 - x^2*y^2"}),
        ("variance(u) >= 0", {"kernel": "10^40 - x^2*y^2", **POINT}),
        ("variance(-2) >= 0", {"kernel": "brownian()"}),
        ("variance(-2) >= 0", {"domain": "x > 0"}),
        ("kernel(-x*y)(u, u) >= 0", POINT),
        ("G == Phi @ Sigma @ Phi.T", {"kernel": "rbf()"}),
        ("trace(G) >= 0", {"kernels": ["1", "-x*y"]}),
        ("Je >= 0", {"metric": "1 - x*y", "drop": ["psd(K)"], "claims": ["Je >= 0"]}),
        ("member(f)", {}),
        ("member(f) and Je >= 0", {}),
        ("psd(K)", {}),
    ],
    ids=str,
)
def test_what_is_false_of_a_fixed_kernel_or_is_the_claim_is_not_added(claim, keys):
    assert is_unproved(Claim(claim).without(*keys.get("drop", ())), **keys)


@pytest.mark.parametrize("dropped", ["psd(G)", "psd(K)"])
def test_what_is_dropped_is_not_added(dropped):
    assert is_unproved(Claim("trace(G) >= 0").without(dropped))


def test_a_dropped_membership_is_not_added():
    assert is_unproved(theorems.ensemble_identity.without("target"))
