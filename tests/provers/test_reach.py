"""A proof up to a size refuses the problems and the forms that it was not written for."""

import pytest

from symkernel import Claim, Problem, check, prove
from tests.provers.helpers import is_unproved, proof_of


@pytest.mark.parametrize(
    ("claim", "keys"),
    [
        ("loss >= objective", {"ridge": "T"}),
        ("loss >= 0", {"ridge": [1, 2], "points": [1, 2]}),
        ("loss >= 0", {"kernels": ["1", "x*y"], "outcomes": [1], "points": [1]}),
        ("loss >= 0 or A[1, 1] > 0", {"given": {"A": "matrix(m, m)"}}),
        ("loss >= 0 or L(1, 1) > 0", {"given": {"L": "kernel"}}),
        ("where(loss, kernel=2*K) == loss", {}),
        ("where(trace(G), points=X) == trace(G)", {}),
        ("where(loss, ridge=a*ones(T)) == loss", {}),
        ("K(X, X) == G", {}),
        ("T == 0 or y[[1]] == y[[1]]", {}),
        ("all((K + K)(x[t], x[t]) == K(x[t], x[t]) for t in steps)", {}),
        ("norm2(variance) >= 0", {}),
        ("h[T + 1] == 0", {"let": {"h[1]": "0", "h[t + 1]": "h[t] + y[t]"}}),
        ("all(gcd(y[t], 1) == gcd(y[t], 1) for t in steps)", {}),
    ],
)
def test_what_unknowns_do_not_cover_is_refused(claim, keys):
    assert is_unproved(claim, 1, **keys)


@pytest.mark.parametrize(
    ("true", "false", "keys"),
    [
        ("where(loss, kernel=2*K, ridge=2*a) == loss", "where(loss, kernel=2*K) == loss", {}),
        ("K(X, X) == G", "all((K + K)(x[t], x[t]) == K(x[t], x[t]) for t in steps)", {}),
        ("h[T + 1] == sum(Y)", "h[T + 1] == 0", {"let": {"h[1]": "0", "h[t + 1]": "h[t] + y[t]"}}),
    ],
)
def test_a_general_proof_covers_more(true, false, keys):
    assert proof_of(true, **keys) is not None
    assert is_unproved(false, **keys)


def test_the_variance_at_a_point_is_proved_by_unknowns():
    assert proof_of("all(variance(x[t]) == a - a^2*inv(G + a*I)[t, t] for t in steps)", 2) is not None
    assert is_unproved("all(variance(x[t]) == d[t] for t in steps)", 2)
    assert proof_of("variance(u) <= K(u, u)", 1, given={"u": "point"}) is not None


def test_a_given_number_is_a_symbol():
    assert proof_of("c^2*loss >= c^2*objective", given={"c": "number"}) is not None
    assert is_unproved("c*loss >= c*objective", given={"c": "number"})


def test_sizes_are_taken_one_by_one():
    given = {"A": "matrix(m, n)", "B": "matrix(n, m)"}
    claim = Claim("integral(s*trace(A @ B), s, 0, 2) == 2*trace(B @ A)", given=given)
    verdict = prove(claim, size=2, seconds=None)
    assert (verdict.status, verdict.scope) == ("holds", "size")
    assert prove(claim, seconds=1).status == "undecided"
    assert prove(Claim("det(A @ B) == det(B @ A)", given=given), size=2, seconds=None).status == "refuted"


def test_with_every_size_fixed_prove_is_check():
    claim = Claim("trace(A.T @ A) >= 0", given={"A": "matrix(2, 2)"})
    assert prove(claim, seconds=None).reason == check(claim, Problem()).reason
    assert "kernel" not in check(claim, Problem()).reason
