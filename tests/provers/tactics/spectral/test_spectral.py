"""Each true statement about eigenvalues, or about functions of one matrix, is proved, and its neighbour is not."""

import pytest

from tests.provers.tactics.matrices import proved

# Each has a statement with one gap, what makes it true, what makes it false, and its hypotheses.
FUNCTIONS = [
    ("psd({}*I - M @ (I - M)^3)", "27/256", "26/256", "psd(I - M)"),
    ("pd(I - {}*M^3 @ inv(M + I)^3)", "1", "2"),
    ("u.T @ M @ inv(M + I)^3 @ u <= {}*dot(u, u)/27", "4", "3"),
    ("trace(M^2 @ inv(M + I)^4) <= m/{}", "16", "17"),
    ("det(I + M) {} 1 + trace(M)", ">=", ">"),
]
EIGENVALUES = [
    ("sum(l^{} for l in eig(M)) == trace(M @ M)", "2", "3"),
    ("prod(l + {} for l in eig(G)) == det(G + a*I)", "a", "1"),
    ("sum(log(1 + l/a) for l in eig(G)) == log({}*det(I + G/a))", "1", "2"),
    ("sum(l/(l + a) for l in eig(G)) == trace(G @ inv(G + a*I)){}", "", " + 1"),
    ("all(l > 0 for l in eig({}))", "P", "M"),
    ("all(l*({} - l) == 0 for l in eig(M))", "1", "2", "M @ M == M"),
    ("all(det(M {} l*I) == 0 for l in eig(M))", "-", "+"),
    ("psd(c*I - {})", "M", "N", "all(l <= c for l in eig(M))"),
    ("u.T @ M @ u >= eig(M)[{}]*dot(u, u)", "1", "m"),
    ("psd({}(eig(M))*I - M)", "max", "-max"),
    ("trace(M @ N) <= eig(M)[{}]*trace(N)", "m", "1"),
]


@pytest.mark.parametrize("case", FUNCTIONS + EIGENVALUES, ids=lambda case: case[0].format(case[1]))
def test_a_statement_is_proved_and_its_neighbour_is_not(case):
    assert not proved(case, case[1]).rests_on
    assert proved(case, case[2]) is None
