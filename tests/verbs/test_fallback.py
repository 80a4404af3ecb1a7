"""`check` with the help of a general proof."""

from random import Random

import pytest

from symkernel import Claim, LimitError, Problem, Ridge, check, limits
from symkernel.provers import general
from symkernel.verbs import shares

SMALL = Ridge("1 + x*y", [0, 1, 2], [1, 3, 2])


@pytest.fixture(scope="module")
def too_large():
    draw, size = Random(0), limits.FULL_RANK_POINTS + 1
    return Ridge("min(x, y)", [draw.randint(1, 10**6) for _ in range(size)], [draw.randint(0, 9) for _ in range(size)])


def test_what_is_quick_is_computed(monkeypatch):
    monkeypatch.setattr(shares, "HEAD_START", shares.HEAD_START._replace(most_seconds=3600))
    verdict = check("loss >= objective", SMALL)
    assert verdict and verdict.proof is None and not verdict.notes


def test_what_is_too_large_is_proved_and_says_so(too_large):
    run = Ridge("brownian()", too_large.keys()["points"], too_large.keys()["outcomes"])
    verdict = check("loss >= objective", run)
    assert (verdict.status, verdict.scope) == ("holds", "instance")
    assert "A proof for all data was used" in verdict.notes[0]
    with pytest.raises(LimitError):
        check("loss >= objective", run, proofs=False)


@pytest.mark.parametrize(
    ("claim", "run"),
    [
        ("loss >= objective", SMALL),
        ("loss <= objective", SMALL),
        ("loss >= objective", Ridge("1 - x*y", [0, 1, 2], [1, 3, 2])),
        ("loss >= objective", Ridge("1 + x*y", [0, 1], [1, 3], ridge=0)),
        ("loss >= objective", Ridge("1 + x*y", [0, "1/c"], [1, 3])),
        ("loss >= objective", Ridge("x*y", [1], ["sqrt(c)"])),
        ("det(G + a*I) > 0", Ridge("-x*y", [1], [1])),
        ("det(G + a*I) > 0", Ridge("x*y", [1, 1], [1, 2], ridge=0)),
        ("loss/T >= 0", Ridge("x*y", [], [])),
        (Claim("loss >= objective", assume="T > 5"), SMALL),
        (Claim("variance_range").without("psd(G)"), Ridge("-1", [0], [1], ridge=2)),
        ("clipped_bound", SMALL),
        ("objective == a * Y.T @ pinv(G + a*I) @ Y", Ridge("x*y", [1, 1], [1, 2], ridge=0)),
        ("inv(G) @ G == I", Ridge("x*y", [1, 2], [1, 2])),
        ("inv(G) @ G == I", Ridge("x*y", ["c"], [1])),
        ("variance(-1) >= 0", Ridge("brownian()", [1, 2], [1, 2])),
        ("variance(5) >= 0", Ridge("9 - x*y", [0], [1])),
        ("variance(5) >= 0", Problem(gram=[[2, 1], [1, 2]], outcomes=[1, 2])),
        ("G == Phi @ Sigma @ Phi.T", Ridge("rbf()", [0, 1], [1, 2])),
        ("G.T == G", Problem(kernel="x + 2*y", points=[0, 1])),
        ("trace(G) >= 0", Problem(kernel="exp(-(x - y)^2/c^2)", points=[0, 1])),
        ("Je >= 0", Problem(kernels=["1", "x*y"], points=[0], target="x^2")),
        ("f(0) == f(0)", Problem(kernels=["1", "x*y"], points=[1], target="1/x")),
        ("A == A", Problem(given={"A": "matrix(1, 2)"}, values={"A": [["1", "log(0)"]]})),
    ],
)
def test_with_no_head_start_the_verdict_is_still_that_of_computing(claim, run, monkeypatch):
    expected = check(claim, run, proofs=False).status
    monkeypatch.setattr(shares, "HEAD_START", shares.HEAD_START._replace(most_seconds=0))
    # This only ends the searches for a proof that lead nowhere.
    monkeypatch.setattr(shares, "PROOF_FOR_DATA", shares.PROOF_FOR_DATA._replace(most_seconds=0.5))
    assert check(claim, run).status == expected


@pytest.mark.parametrize(
    ("true", "false"),
    [
        ("fit(7) == k(7).T @ inv(G + a*I) @ Y", "fit(7) == k(7).T @ inv(G + 2*a*I) @ Y"),
        ("G[:3, :3] @ inv(G[:3, :3]) @ Y[:3] == Y[:3]", "G[:3, :3] @ inv(G[2:4, 2:4]) @ Y[:3] == Y[:3]"),
        ("Y - fit(X) == a*alpha", "Y - fit(X) == alpha"),
    ],
)
def test_identities_hold_on_a_gaussian_kernel(true, false):
    run = Ridge("rbf()", [f"{t * t}/31" for t in range(14)], [t % 4 for t in range(14)], ridge="1/7")
    verdict = check(true, run)
    assert verdict and verdict.proof is not None
    assert check(false, run).status == "refuted"


def test_no_proof_is_sought_of_what_small_data_refute(monkeypatch):
    monkeypatch.setattr(shares, "HEAD_START", shares.HEAD_START._replace(most_seconds=0))
    monkeypatch.setattr(shares, "LOOK_BEFORE_A_PROOF_FOR_DATA", shares.Share(1))
    monkeypatch.setattr(general, "find_proof", lambda *_: pytest.fail("a proof was sought"))
    assert check("loss <= 100", SMALL)
    assert check("loss <= objective", SMALL).status == "refuted"
