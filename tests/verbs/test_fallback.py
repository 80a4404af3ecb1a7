"""`check` with the help of a general proof."""

from random import Random

import pytest

from symkernel import Claim, LimitError, Ridge, check, limits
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
    ],
)
def test_with_no_head_start_the_verdict_is_still_that_of_computing(claim, run, monkeypatch):
    expected = check(claim, run, proofs=False).status
    monkeypatch.setattr(shares, "HEAD_START", shares.HEAD_START._replace(most_seconds=0))
    assert check(claim, run).status == expected
