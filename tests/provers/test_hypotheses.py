"""An ensemble's hypotheses serve by what they imply, however they are written."""

import pytest

from tests.provers.helpers import is_unproved, proof_of

PAIRS = "for p in members for q in members"
ERRORS = "inner(f - fhat[p], f - fhat[q])"
NONNEGATIVE = "Je <= Jm"
EQUAL = "n*Jm == sum(norm2(f - fhat[p]) for p in members)"
ORTHOGONAL = "Je == sum(w[p]^2 * norm2(f - fhat[p]) for p in members)"


def each(cases):
    return pytest.mark.parametrize(("claim", "hypothesis"), [(key, own) for key in cases for own in cases[key]])


@each(
    {
        NONNEGATIVE: [
            "all(w[p] >= 0 for p in members)",
            "all(w[p] > 0 for p in members)",
            "all(0 < w[p] for p in members)",
            "all(0 <= w[Je] <= 1 for Je in members)",
            "all(2*n*w[i] >= 1 for i in range(1, n + 1))",
            "all(w[q] == abs(w[q]) and q > 0 for q in members)",
            "not any(w[p] < 0 for p in members)",
            "all(w[p] > 1 for p in members if w[p] < 0)",
            "c > 0 and all(w[p] >= c for p in members)",
            "all(n*w[p] == 1 for p in members)",
        ],
        EQUAL: [
            "all(w[p] == 1/n for p in members)",
            "all(n*w[p] == 1 for p in members)",
            "all(1/n == w[j] for j in members)",
            "all(1 <= w[p]*len(members) <= 1 for p in members)",
        ],
        ORTHOGONAL: [
            f"all({ERRORS} == 0 {PAIRS} if p < q)",
            f"all(0 == {ERRORS} {PAIRS} if q < p)",
            f"all(p == q or 2*{ERRORS} == 0 {PAIRS})",
            "all(inner(fhat[j] - f, f - fhat[i]) == 0 for i in members for j in members if i != j)",
            f"all(inner(f, f - fhat[q]) == inner(fhat[p], f - fhat[q]) {PAIRS} if p + 1 <= q)",
            f"all(all({ERRORS} == 0 for q in members if q != p) for p in members)",
            f"not any({ERRORS} != 0 {PAIRS} if p > q)",
            f"all(norm2(fhat[p] - fhat[q]) == norm2(f - fhat[p]) + norm2(f - fhat[q]) {PAIRS} if p != q)",
        ],
    }
)
def test_any_spelling_serves(claim, hypothesis):
    assert proof_of(f"{claim} or c < 0" if "c >" in hypothesis else claim, weights="any", assume=[hypothesis])


@each(
    {
        NONNEGATIVE: [
            "all(w[p] >= -1 for p in members)",
            "all(w[p] != 0 for p in members)",
            "all(w[p] >= 0 for p in members if p > 1)",
            "all(w[p] >= 0 for p in members if p < n)",
            "all(w[p] >= 0 for p in range(1, n))",
            f"all(w[p] >= 0 {PAIRS} if p < q)",
            "any(w[p] >= 0 for p in members)",
            "not all(w[p] < 0 for p in members)",
            "all(w[p] >= 0 for p in members) or n > 5",
            "all(sum(w[p] for p in members) >= 0 for p in members)",
        ],
        EQUAL: ["all(w[p] > 0 for p in members)", "all(n*w[p] == 1 for p in members if p == 1)"],
        ORTHOGONAL: [
            f"all({ERRORS} >= 0 {PAIRS} if p < q)",
            f"all({ERRORS} == 0 {PAIRS} if p + 1 < q)",
            f"all({ERRORS} == 0 {PAIRS} if p + 1 == q)",
            f"all({ERRORS} == 0 {PAIRS} if 1 < p < q)",
            f"all(w[p]*{ERRORS} == w[q]*{ERRORS} {PAIRS} if p != q)",
            f"all(inner(fhat[p], fhat[q]) == 0 {PAIRS} if p != q)",
        ],
    }
)
def test_a_weaker_hypothesis_does_not(claim, hypothesis):
    assert is_unproved(claim, weights="any", assume=[hypothesis])
