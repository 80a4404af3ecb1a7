"""Each true statement about determinants is proved, and its false neighbour is not."""

import pytest

from tests.provers.statements import theorem
from tests.provers.tactics.matrices import proved

BOTH = "block([[P, U], [U.T, R]])"

# Each has a statement with one gap, what makes it true, what makes it false, and its hypotheses.
IDENTITIES = [
    ("det(6*A @ B.T) == {}*det(B)*det(A)", "6^m", "6"),
    ("det(inv(A) + inv(B))*det(A)*det(B) == det({})", "A + B", "A - B", "det(A) != 0", "det(B) != 0"),
    ("det(I - A^2) == det(I - A)*det({})", "I + A", "I - A"),
    ("det(A){} == 1", "^2", "", "A.T @ A == I"),
    ("det(A) == {}*det(A)", "(-1)^m", "-1", "A.T == -A"),
    ("det(A + u @ v.T) == det(A)*(1 + {})", "v.T @ inv(A) @ u", "u.T @ inv(A) @ v", "det(A) != 0"),
    ("det(A + U @ V) == det(A)*det(I {} V @ inv(A) @ U)", "+", "-", "det(A) != 0"),
    ("2^r*det(2*I + U @ V) == 2^{}*det(2*I + V @ U)", "m", "r"),
    ("det(block([[A, U], [{}, W]])) == det(A)*det(W)", "0", "V"),
    ("det(block([[A, U], [V, W]])) == det(W)*det(A {} U @ inv(W) @ V)", "-", "+", "det(W) != 0"),
    ("det(block([[A, B], [B, A]])) == det(A + B)*det({})", "A - B", "B - A"),
    ("det([[c, 1, 0], [1, c, 1], [0, 1, c]]) == c^3 - {}*c", "2", "1"),
    ("det(A) == 0", "dot(u, u) > 0", "dot(u, u) >= 0", "A @ u == 0*u", "{}"),
    ("log(1/sqrt((2*pi)^m*det(P))) == -{}*log(2*pi)/2 - log(det(P))/2", "m", "1"),
    ("log(det(G + a*I)) == {}*log(a) + log(det(I + G/a))", "T", "1"),
    ("det(I - G @ inv(G + a*I)) == {}/det(I + G/a)", "1", "a"),
    ("where(det(G + a*I), points=join(X, [z])) == det(G + a*I)*(a + {})", "variance(z)", "K(z, z)"),
]
INEQUALITIES = [
    ("det(M) {} 0", ">=", ">"),
    ("det({}) >= det(M)", "M + N", "N"),
    ("det(P + Q) >= det(P) + det({})", "Q", "P"),
    ("det(I + M @ N) >= {}", "1", "2"),
    ("log(det(P)) <= trace(P) - {}", "m", "2*m"),
    ("det(P) {} (trace(P)/m)^m", "<=", "=="),
    ("log(det(P)) + log(det(Q)) + {} <= trace(P @ Q)", "m", "m + 1"),
    ("trace(P) >= m", "==", "<=", "det(P) {} 1"),
    ("log(det(c*P + (1 - c)*Q)) {} c*log(det(P)) + (1 - c)*log(det(Q))", ">=", "==", "0 < c < 1"),
    ("log(det(I + M + N)) <= log(det(I + M)) + log(det(I + {}))", "N", "M"),
    (f"det({BOTH}) {{}} det(P)*det(R)", "<=", "<", f"pd({BOTH})"),
    ("det(P) {} prod(P[i, i] for i in range(1, m + 1))", "<=", "<"),
    ("log(det(I + G/a)) {} trace(G @ inv(G + a*I))", ">=", ">"),
    ("where(log(det(I + G/a)), points=join(X, Z)) {} log(det(I + G/a)) + log(det(I + K(Z, Z)/a))", "<=", "<"),
    ("log(det(I + U @ U.T)) <= r*log({} + trace(U @ U.T)/r)", "1", "1/2"),
]


@pytest.mark.parametrize("case", IDENTITIES + INEQUALITIES, ids=lambda case: case[0].format(case[1]))
def test_a_statement_is_proved_and_its_neighbour_is_not(case):
    assert not proved(case, case[1]).rests_on
    assert proved(case, case[2]) is None


@pytest.mark.parametrize("name", ["frobenius_identity", "finite_dimensional_bound"])
def test_a_theorem_of_the_catalogue_rests_on_no_solver(name):
    assert not theorem(name).rests_on
