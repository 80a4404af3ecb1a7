"""`rests_on` names z3 exactly where its word was taken."""

import pytest

from symkernel import Claim, Kernel, Problem, check, prove
from symkernel.checker.nodes import RejectedError
from symkernel.exact.deciding import translation

# Only a solver shows that nothing meets the negation of this.
HARD = Claim("p^4 + q^4 + 1 >= p^3*q + p*q^3", assume=["p > 0", "q > 0"])


@pytest.fixture
def answers(monkeypatch):
    """All that z3 says to the evaluator."""
    found, ask = [], translation.ask_z3

    def recorded(*arguments):
        found.append((answer := ask(*arguments)).status)
        return answer

    monkeypatch.setattr(translation, "ask_z3", recorded)
    return found


@pytest.mark.parametrize(
    ("claim", "status", "rests_on"),
    [
        (HARD, "holds", ("z3",)),
        (Claim(f"1 < 2 and {HARD.text}", assume=["p > 0", "q > 0"]), "holds", ("z3",)),
        (Claim("p + q < 0", assume=["p > 0", "q > 0", f"not {HARD.text}"]), "inapplicable", ("z3",)),
        (Claim("p^2 >= 0", assume="p > 0"), "holds", ()),
        ("psd(K)", "holds", ()),
    ],
    ids=str,
)
def test_check(claim, status, rests_on, answers):
    verdict = check(claim, Kernel("1"))
    assert (verdict.status, verdict.rests_on) == (status, rests_on)
    assert ("unsat" in answers) == bool(rests_on)


def test_a_witness_needs_no_solver_however_it_was_found():
    verdict = check(Claim(f"{HARD.text} and p != 17/13*q + 5", assume=["p > 0", "q > 0"]), Kernel("1"))
    assert (verdict.status, verdict.rests_on) == ("refuted", ())


def test_work_that_is_shared_keeps_its_debt(answers):
    problem = Problem(kernel="(p^4 + q^4 + 1 - p^3*q - p*q^3)*x*y", assume=["p > 0", "q > 0"])
    assert [check("psd(K)", problem).rests_on for _ in range(2)] == [("z3",)] * 2


def test_a_size_names_what_each_check_trusted(monkeypatch):
    def nothing(*_):
        raise RejectedError("it is beyond the checker")

    monkeypatch.setattr("symkernel.provers.general.find_proof", nothing)
    claim = Claim(f"rank(A) >= 0 and {HARD.text}", assume=["p > 0", "q > 0"], given={"A": "matrix(m, m)"})
    verdict = prove(claim, size=1, seconds=None)
    assert (verdict.scope, verdict.rests_on) == ("size", ("z3",))


def test_a_proof_names_z3_only_if_it_has_a_step_of_z3s():
    with_z3, without = (prove(f"sum({term} for t in steps) <= Y.T @ Y", seconds=None) for term in ("sin(y[t])^2", "0"))
    assert with_z3.rests_on == ("z3",) and with_z3.smtlib()
    assert without.scope == "all" and (without.rests_on, without.smtlib()) == ((), [])
