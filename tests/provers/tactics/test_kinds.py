"""Kinds of statement that need the tactics of several families together."""

import pytest

from tests.provers.tactics.neighbours import assert_apart

NUMBERS = {"u": "number", "v": "number"}
PAIR = {"P": "pd(m)", "Q": "pd(m)", "u": "number"}
GAP = "diag(diag(G - K(X, Z) @ inv(K(Z, Z)) @ K(Z, X)))"
INDUCING = {"given": {"Z": "points(m)"}, "assume": ["pd(K(Z, Z))"]}
DIAGONAL = "Je == sum(w[p]^2*norm2(f - fhat[p]) for p in members)"
ERRORS, PAIRS = "inner(f - fhat[p], f - fhat[q])", "for p in members for q in members"


def numbers(*assume):
    return {"given": NUMBERS, "assume": list(assume)}


def ensemble(hypothesis):
    return {"weights": "any", "given": NUMBERS, "assume": ["member(f)", hypothesis]}


# Each has a true claim, a piece of it, what makes it false in the place of that piece, and the problem's keys.
CASES = {
    "the chord of the logarithm": ("log(1 + 2*u) >= u*log(3)", ">=", "<=", numbers("0 <= u <= 1")),
    "beyond the chord": ("log(1 + u) <= u*log(2)", "<=", ">=", numbers("u >= 1")),
    "a falling slope": ("u*log(1 + v) <= v*log(1 + u)", "<=", ">=", numbers("0 <= u <= v")),
    "the chord of the exponential": ("exp(u) <= 1 + (exp(1) - 1)*u", "<=", ">=", numbers("0 <= u <= 1")),
    "a geometric sum": ("sum(u^(t - 1) for t in steps) <= 1/(1 - u)", "<= 1/", "<= u/", numbers("0 < u < 1")),
    "variances by the information gain": (
        "log(1 + 2/a)*sum(d[t] for t in steps) <= 2*log(det(I + G/a))",
        "<= 2*",
        "<= ",
        {"assume": ["all(K(x[t], x[t]) <= 2 for t in steps)"]},
    ),
    "a weight that may be 0": ("pd(u*P + (2 - u)*Q)", "2 - u", "1 - u", {"given": PAIR, "assume": ["0 <= u <= 2"]}),
    "the convexity of the inverse": (
        "psd((1 - u)*inv(P) + u*inv(Q) - inv((1 - u)*P + u*Q))",
        "- inv(",
        "- 2*inv(",
        {"given": PAIR, "assume": ["0 <= u <= 1"]},
    ),
    "the diagonal of a semidefinite matrix": (f"pd(G + {GAP} + a*I)", "G + ", "G - ", INDUCING),
    "a diagonal that is inverted": (f"Y.T @ inv({GAP} + a*I) @ Y >= 0", ">= 0", ">= 1", INDUCING),
    "all as a premise": (
        "not all(y[t] >= 1 for t in steps) or sum(y[t] for t in steps) >= T",
        ">= T",
        ">= 2*T",
        {},
    ),
    "no exception": ("sum(y[t] for t in steps) <= T", "<= T", "<= 0", {"assume": ["not any(y[t] > 1 for t in steps)"]}),
    "an alternative that cannot be": (
        "Jm >= Je or u <= 0",
        "Jm >= Je",
        "Jm >= 2*Je",
        ensemble("u > 0 and all(w[p] >= u for p in members)"),
    ),
    "no pair is an exception": (DIAGONAL, "^2", "^3", ensemble(f"not any({ERRORS} != 0 {PAIRS} if p < q)")),
    "places are whole numbers": (DIAGONAL, "^2", "^3", ensemble(f"all({ERRORS} == 0 {PAIRS} if q <= p - 1)")),
}
SLOW_TO_FAIL = [*list(CASES)[-3:], "variances by the information gain", "the convexity of the inverse"]


@pytest.mark.parametrize("name", CASES)
def test_a_claim_is_proved_and_its_false_neighbour_is_not(name):
    claim, piece, other, keys = CASES[name]
    assert piece in claim
    assert_apart(claim, claim.replace(piece, other), keys, searches=name not in SLOW_TO_FAIL)
