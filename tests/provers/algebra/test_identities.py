"""Identities that normal forms prove with no solver. Each has a false neighbour, for which there is no proof."""

import pytest

from symkernel.provers import attempts
from tests.provers.statements import theorem

SQUARES = {"A": "matrix(m, m)", "B": "matrix(m, m)"}
OBLONG = {"U": "matrix(m, r)", "V": "matrix(r, m)"}
DEFINITE = {"A": "pd(m)", "B": "pd(m)", "b": "vector(m)"}
BOTH_REGULAR = {"given": SQUARES, "assume": ["det(A) != 0", "det(B) != 0"]}
TWO_RIDGES = {"given": {"b": "number", "u": "point"}, "assume": ["b > 0"]}
BATCH = {"given": {"u": "point", "Z": "points(m)"}}

# Each has a claim, a piece of it, what makes it false in that piece's place, and the keys of its problem.
IDENTITIES = [
    ("inv(A @ B) == inv(B) @ inv(A)", "inv(B) @ inv(A)", "inv(A) @ inv(B)", BOTH_REGULAR),
    ("inv(A) - inv(B) == inv(A) @ (B - A) @ inv(B)", "B - A", "A - B", BOTH_REGULAR),
    ("inv(inv(A)) == A", "== A", "== A.T", BOTH_REGULAR),
    (
        "inv(I + U @ V) @ U == U @ inv(I + V @ U)",
        "I + V",
        "2*I + V",
        {"given": OBLONG, "assume": ["det(I + U @ V) != 0"]},
    ),
    (
        "inv(I + inv(A)) == A @ inv(A + I)",
        "A @ inv",
        "inv",
        {"given": SQUARES, "assume": ["det(A) != 0", "det(A + I) != 0"]},
    ),
    ("inv(A) - inv(A + A @ inv(B) @ A) == inv(A + B)", "A + B", "A + 2*B", {"given": DEFINITE}),
    ("b.T @ inv(A + b @ b.T) @ b == 1 - 1/(1 + b.T @ inv(A) @ b)", "1 - 1", "1 + 1", {"given": DEFINITE}),
    ("B @ A == I", "B @ A", "B @ A.T", {"given": SQUARES, "assume": ["A @ B == I"]}),
    ("trace(U @ V) == r", "== r", "== m", {"given": OBLONG, "assume": ["V @ U == I"]}),
    ("U == 0", "U", "V", {"given": OBLONG, "assume": ["U.T @ U == 0"]}),
    ("P @ b == 0", "P @ b", "b", {"given": {"P": "psd(m)", "b": "vector(m)"}, "assume": ["b.T @ P @ b == 0"]}),
    ("pinv(pinv(U)) == U", "== U", "== V.T", {"given": OBLONG}),
    ("pinv(U.T @ U) == pinv(U) @ pinv(U).T", "pinv(U).T", "U", {"given": OBLONG}),
    ("pinv(U) == inv(U.T @ U) @ U.T", "inv(U.T @ U) @", "", {"given": OBLONG, "assume": ["pd(U.T @ U)"]}),
    ("rank(U.T @ U) == rank(U)", "U.T @ U", "V @ U", {"given": OBLONG}),
    ("G @ pinv(G) @ k(u) == k(u)", "k(u)", "Y", {"given": {"u": "point"}}),
    (
        "inv(block([[A, 0], [0, B]])) @ join(b, b) == join(inv(A) @ b, inv(B) @ b)",
        "inv(B) @",
        "inv(A) @",
        {"given": DEFINITE},
    ),
    ("inv(G + a*I) @ inv(G + b*I) == inv(G + b*I) @ inv(G + a*I)", "== inv(G + b", "== inv(G + a", TWO_RIDGES),
    ("where(fit(u), ridge=b) - fit(u) == (a - b)*k(u).T @ inv(G + b*I) @ alpha", "a - b", "b - a", TWO_RIDGES),
    ("all(b/((d[t] + a)*(d[t] + a + b)) == 1/(d[t] + a) - 1/(d[t] + a + b) for t in steps)", "b/", "a/", TWO_RIDGES),
    (
        "where(variance(u), points=join(X, Z)) == where(variance(u), kernel=covariance, points=Z)",
        "covariance",
        "K",
        BATCH,
    ),
    ("where(variance(u), points=join(X, [u])) == a*variance(u)/(a + variance(u))", "a*var", "var", BATCH),
    ("where(fit(u), points=join(X, X), outcomes=join(Y, Y), ridge=2*a) == fit(u)", "2*a", "a", BATCH),
    ("y[T] - gamma[T] == alpha[T]*(a + d[T])", "a + d", "d", {"assume": ["T >= 1"]}),
    ("norm2(g, K + K) == norm2(g)/2", "/2", "/4", {"given": {"g": "function"}}),
    ("10*objective == Y.T @ inv(G + I/10) @ Y", "I/10", "I/9", {"ridge": "1/10"}),
    ("objective == T*c*Y.T @ inv(G + T*c*I) @ Y", "== T*c", "== c", {"ridge": "T*c", "assume": ["c > 0"]}),
]


@pytest.mark.parametrize(("claim", "piece", "wrong", "keys"), IDENTITIES, ids=[own[0] for own in IDENTITIES])
def test_an_identity_is_proved_and_its_neighbour_is_not(claim, piece, wrong, keys, monkeypatch):
    monkeypatch.setattr(attempts, "_ALLOWANCES", attempts._ALLOWANCES[:1])  # The neighbour gets what the claim needs.
    assert theorem(claim, **keys).rests_on == ()
    assert piece in claim
    assert theorem(claim.replace(piece, wrong), **keys) is None


@pytest.mark.parametrize("claim", ["G @ inv(G) == I", "inv(G) == inv(G)", "0*log(trace(G)) == 0", "T/T == 1"])
def test_an_undefined_term_is_not_cancelled(claim):
    assert theorem(claim) is None
