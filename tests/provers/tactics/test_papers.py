"""Kinds of step that papers take: norms, powers, products, diagonal and Kronecker matrices, and angles."""

import re

import pytest

from tests.provers.tactics.neighbours import assert_apart

GIVEN = {
    **dict.fromkeys("uvpq", "vector(N)"),
    **dict.fromkeys("bcs", "number"),
    "A": "psd(N)",
    "B": "psd(N)",
    "P": "psd(M)",
    "U": "matrix(N, N)",
    "V": "matrix(M, M)",
    "W": "matrix(N, M)",
    "L": "diagonal(N)",
}
EACH = "for i in range(1, N + 1)"
POSITIVE, ORTHOGONAL = f"all(p[i] > 0 {EACH})", "U.T @ U == I"
TURNED = "U @ diag(p) @ U.T + s*I"
# Each has a true claim, a piece of it, what makes it false in the place of that piece, and the hypotheses.
CASES = {
    "definite by its determinant": ("det(A + B) != 0", "+", "-", "det(A) != 0"),
    "the triangle inequality": ("norm(u + v - p) <= norm(u) + norm(v) + norm(p)", "+ norm(p)", "- norm(p)"),
    "a convex mixture": ("norm(c*u + (1 - c)*v) <= c*norm(u) + (1 - c)*norm(v)", "<= c*", "<= c^2*", "0 <= c <= 1"),
    "two inner products": (
        "abs(u.T @ v - p.T @ q) <= norm(u - p)*norm(v) + norm(p)*norm(v - q)",
        "v - q",
        "v + q",
    ),
    "a term to spare": ("norm(u + v) + s <= norm(u) + norm(v) + 2*s", "2*s", "s/2", "s > 0"),
    "a bound for each part": ("norm(inv(A + I) @ u + v) <= norm(u) + s", "+ s", "+ s/2", "norm(v) <= s"),
    "a power of twice a size": ("det(c^2*U) == c^(2*N)*det(U)", "2*N", "N"),
    "a power of a difference": ("det(W @ W.T + s*I) == s^(N - M)*det(W.T @ W + s*I)", "N - M", "M - N", "s > 0"),
    "the softmax": (
        f"sum(exp(u[i] - c)*v[i] {EACH})/sum(exp(u[i] - c) {EACH}) == sum(exp(u[i])*v[i] {EACH})/sum(exp(u[i]) {EACH})",
        "- c",
        "+ c",
        "N >= 1",
    ),
    "the constant of a density": (
        "1/sqrt((2*pi)^N*det(A)) == (2*pi)^(-N/2)*det(A)^(-1/2)",
        "(-1/2)",
        "(1/2)",
        "det(A) > 0",
    ),
    "a bound that is solved for": ("exp(-2*sqrt(log(2/s)/2)^2) == s/2", "== s/2", "== s", "0 < s < 1"),
    "a likelihood": (
        f"prod(exp(-u[i]^2/s)/sqrt(s) {EACH}) == s^(-N/2)*exp(-norm2(u)/s)",
        "-N/2",
        "-N",
        "s > 0",
    ),
    "a product of constants": (f"log(prod(s {EACH})) == N*log(s)", "N*", "", "s > 0"),
    "a shifted exponent": (
        f"log(sum(exp(u[i]) {EACH})) == b + log(sum(exp(u[i] - b) {EACH}))",
        "- b",
        "+ b",
        "N >= 1",
    ),
    "the logistic loss": (
        f"sum(log(1 + exp(-2*u[i])) {EACH}) == sum(log(1 + exp(u[i])^2) - 2*u[i] {EACH})",
        "- 2*u",
        "- u",
    ),
    "the last term": (f"sum(u[i] {EACH}) == sum(u[i] for i in range(1, N)) + u[N]", "u[N]", "u[1]", "N >= 1"),
    "the first term": (f"sum(u[i] {EACH}) == u[1] + sum(u[i] for i in range(2, N + 1))", "u[1]", "u[N]", "N >= 1"),
    "a determinant in an eigenbasis": (
        f"log(det({TURNED})) == sum(log(p[i] + s) {EACH})",
        "p[i] + s",
        "p[i]",
        *(ORTHOGONAL, POSITIVE, "s > 0"),
    ),
    "an inverse in an eigenbasis": (
        f"trace(inv({TURNED})) == sum(1/(p[i] + s) {EACH})",
        "1/",
        "s/",
        *(ORTHOGONAL, POSITIVE, "s > 0"),
    ),
    "a diagonal with an update": (
        f"log(det(W @ W.T + diag(p))) == sum(log(p[i]) {EACH}) + log(det(I + W.T @ inv(diag(p)) @ W))",
        "inv(diag(p))",
        "diag(p)",
        POSITIVE,
    ),
    "an eigendecomposition": ("trace(A) == trace(L)", "(L)", "(L^2)", ORTHOGONAL, "U @ L @ U.T == A"),
    "a given diagonal matrix": (
        f"log(det(L)) + trace(inv(L + I)) == sum(log(L[i, i]) + 1/(L[i, i] + 1) {EACH})",
        "+ 1)",
        "+ 2)",
        f"all(L[i, i] > 0 {EACH})",
    ),
    "the mixed product": ("kron(A, P) @ kron(U, V) == kron(A @ U, P @ V)", "P @ V", "V @ P"),
    "Kronecker's transpose": ("kron(W, U + c*A).T == kron(W.T, U.T) + c*kron(W.T, A)", "U.T", "U"),
    "Kronecker's trace": ("trace(kron(U, V.T)) == trace(U)*trace(V)", "*", "+"),
    "Kronecker's determinant": ("det(kron(U, V)) == det(U)^M*det(V)^N", "^M", "^N"),
    "Kronecker's inverse": (
        "trace(inv(kron(U, V))) == trace(inv(U))*trace(inv(V))",
        "inv(V)",
        "V",
        *("det(U) != 0", "det(V) != 0"),
    ),
    "Kronecker's sign": ("psd(kron(A, P))", "P", "V"),
    "Kronecker's identities": ("kron(U, diag(ones(M))) @ kron(diag(ones(N)), V) == kron(U, V)", "V)", "V.T @ V)"),
    "a product of cosines": ("2*cos(s + c)*cos(b + c) == cos(s - b) + cos(s + b + 2*c)", "2*c)", "c)"),
    "half an angle": ("1 - cos(c) == 2*sin(c/2)^2", "1 -", "1 +"),
    "random features": (
        f"sum(cos(u[i])*cos(v[i]) + sin(u[i])*sin(v[i]) {EACH}) == sum(cos(u[i] - v[i]) {EACH})",
        "- v",
        "+ v",
    ),
}
QUICK_TO_FAIL = [name for name in CASES if "Kronecker" in name or "angle" in name.split()]


@pytest.mark.parametrize("name", CASES)
def test_a_step_is_proved_and_its_false_neighbour_is_not(name):
    claim, piece, other, *assume = CASES[name]
    assert piece in claim
    names = {"u", *re.findall(r"\w+", " ".join([claim, other, *assume]))}
    keys = {"given": {own: sort for own, sort in GIVEN.items() if own in names}, "assume": assume}
    assert_apart(claim, claim.replace(piece, other, 1), keys, searches=name in QUICK_TO_FAIL)
