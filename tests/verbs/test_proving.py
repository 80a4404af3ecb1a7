"""`prove`, its command, its exported goals, and the use that `check` makes of a proof."""

import json
import shlex
from functools import cache, partial
from pathlib import Path

import cvc5
import pytest

from symkernel import InputError, Problem, Ridge, check, prove, theorems
from symkernel.cli.main import main
from symkernel.provers.record import joined_scripts
from symkernel.verbs import proving, shares
from symkernel.workers.pool import bounded
from tests.provers.helpers import ENSEMBLE_THEOREMS, GENERAL_THEOREMS, is_unproved, proof_of

FALSE_VARIANTS = [
    "strictly_positive_variance",
    "multiplicative_bound_unsquared",
    "strict_clipped_loss",
    "unclipped_bound",
    "strict_ensemble_gain",
    "ensemble_beats_best_member",
    "loss_ignores_order",
]
WITH_Z3 = "sum(sin(y[t])^2 for t in steps) <= Y.T @ Y"
GAUSSIAN = "exp(-(x - y)^2)"


@cache
def proved(label):
    return prove(label, Problem(weights="any") if label in ENSEMBLE_THEOREMS[:2] else None, seconds=None)


def answers(script):
    """What cvc5 says to each check-sat."""
    found = []
    for part in script.split("(reset)"):
        solver = cvc5.Solver(cvc5.TermManager())
        parser = cvc5.InputParser(solver)
        parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, part, "goal")
        while not (command := parser.nextCommand()).isNull():
            found += command.invoke(solver, parser.getSymbolManager()).split()
    return found


@pytest.fixture(autouse=True)
def _short_last_look(monkeypatch):
    monkeypatch.setattr(proving, "_WITHOUT_DEADLINE", 700)


@pytest.fixture
def command(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda line: (main(shlex.split(line)), *capsys.readouterr())


@pytest.mark.parametrize("label", GENERAL_THEOREMS)
def test_a_theorem_for_every_size(label):
    verdict = proved(label)
    assert (verdict.status, verdict.scope) == ("holds", "all")
    assert verdict.rests_on == () or not label.endswith("_identity")


@pytest.mark.parametrize(
    ("label", "size"), [("leave_one_out", 3), ("frobenius_identity", 3), ("ridge_optimality", 2)], ids=str
)
def test_a_theorem_up_to_a_size(label, size):
    assert proof_of(label, size).method == "unknowns"
    verdict = prove(label, size=size, seconds=None)
    assert (verdict.status, verdict.scope) == ("holds", "size")
    assert f"T <= {size}" in verdict.hypotheses


@pytest.mark.parametrize("label", ["ridge_identity", "determinant_identity", "ensemble_identity"])
def test_unknowns_agree_with_the_general_proofs(label):
    assert proof_of(label, 3)


@pytest.mark.parametrize("label", FALSE_VARIANTS)
def test_a_false_variant_is_refuted_with_a_witness(label):
    assert is_unproved(label)
    verdict = prove(label, seconds=None)
    assert verdict.status == check(verdict.witness).status == "refuted"


def test_a_claim_for_small_sizes_holds_only_there():
    claim = "sum(d[t]/(a + d[t]) for t in steps) <= 2"
    assert prove(claim, size=2, seconds=None).scope == "size"
    assert prove(claim, size=3, seconds=None).status == "refuted"


@pytest.mark.parametrize(
    "assume", [["a < 0"], ["c > 1", "c < 0"], ["T == 1/2"], ["all(d[t] < 0 for t in steps)"]], ids=str
)
def test_contradictory_hypotheses_prove_nothing(assume):
    claim = "loss < -c^2" if "c > 1" in assume else "T == 0 and loss == 0"
    assert prove(claim, Problem(assume=assume), seconds=None).status == "inapplicable"


def test_hypotheses_that_only_no_points_meet_can_still_refute():
    problem = Problem(assume=["all(y[t] > 1 for t in steps)", "all(y[t] < 1 for t in steps)"])
    assert prove("T > 5", problem, seconds=None).status == "refuted"
    assert prove("T < 5", problem, seconds=None).reason.endswith("unless there are no points at all")


def test_a_contradiction_lists_the_hypothesis_that_the_proof_added():
    verdict = prove("fit(u) > 0", Problem(given={"u": "point"}, assume="K(u, u) < 0"), seconds=None)
    assert verdict.status == "inapplicable"
    assert "psd(K)" in verdict.hypotheses


@pytest.mark.parametrize(
    ("claim", "keys"),
    [
        ("all(psd(kernel[q]) for q in members)", {}),
        ("K(y[1], y[1]) >= 0", {"domain": "x > 0", "assume": "T >= 1"}),
    ],
)
def test_what_a_claim_asks_is_not_assumed(claim, keys):
    assert not prove(claim, Problem(**keys), seconds=1)


PARALLEL = "dot(u, v)^2 == dot(u, u)*dot(v, v)"


@pytest.mark.parametrize(
    ("claim", "keys"),
    [
        (PARALLEL, {"domain": "x1 > 0"}),
        (f"{PARALLEL} and norm2(K(x, u)) >= 0", {}),
        (PARALLEL, {"points": []}),
        ("input_dim == 2", {"assume": "member(x2)"}),
        ("rank(X) <= 1", {"domain": "x1 > 0"}),
    ],
)
def test_an_open_kernel_has_any_number_of_inputs(claim, keys):
    assert not prove(claim, Problem(given={"u": "point", "v": "point"}, **keys), seconds=2)


def test_a_number_of_inputs_that_is_forced_is_named():
    given = {"u": "point", "v": "point"}
    assert "input_dim = 1" in prove(f"{PARALLEL} and u*v == v*u", Problem(given=given), seconds=None).reason
    assert "input_dim = 1" in check(PARALLEL, Problem(kernel="1", given=given)).reason


def test_a_loop_over_nothing_is_no_contradiction():
    problem = Problem(assume=["T == 12", "all(t > 5 for t in range(1, 1))"])
    assert prove("T > 50", problem, seconds=2).status != "inapplicable"


def test_a_mean_over_no_variables_is_no_fault():
    assert "fault" not in prove("expect(1 for z in normal(0)) == T^0", seconds=1).reason


def test_a_contradiction_that_the_prover_cannot_see():
    assert prove("loss >= objective", Problem(assume=["rank(G) > T"]), seconds=None).status != "holds"


def test_a_formula_that_is_no_kernel_is_not_taken_for_one():
    assert prove("trace(G) >= 0", Problem(kernel="10^40 - x^2*y^2"), seconds=None).status == "refuted"


def test_another_solver_agrees():
    scripts = [script for label in [*GENERAL_THEOREMS, WITH_Z3] for script in proved(label).smtlib()]
    assert scripts
    # In a process of its own, since cvc5 can overrun its own time limit.
    assert bounded(partial(answers, joined_scripts(scripts)), 120) == ["unsat"] * len(scripts)


def test_a_tampered_goal_is_not_unsatisfiable():
    scripts = proved(WITH_Z3).smtlib()
    script = next(script for script in scripts if "(assert (not (>= " in script)
    assert answers(script) == ["unsat"]
    assert answers(script.replace("(assert (not (>= ", "(assert (not (> ")) == ["sat"]


def test_a_verdict_without_a_proof_has_no_goals():
    with pytest.raises(InputError, match="no general proof"):
        check("ridge_identity").smtlib()


def test_the_command_saves_the_goals(command):
    status, output, _ = command(f"prove --claim '{WITH_Z3}' --claim 'Je <= Jm' --smt goals.smt2 --seconds 120")
    found = answers(Path("goals.smt2").read_text(encoding="utf-8"))
    assert (status, set(found), output.count("holds (scope: all)")) == (0, {"unsat"}, 2)
    assert f"The {len(found)} arithmetic goals" in output
    status, _, errors = command("prove --claim ridge_identity --smt goals.smt2")
    assert status == 2 and "exists already" in errors


@pytest.mark.parametrize(
    ("options", "code", "expected"),
    [
        ("--claim 'loss >= objective'", 0, {"status": "holds", "scope": "all"}),
        ("--claim leave_one_out --size 2", 0, {"status": "holds", "scope": "size"}),
        ("--claim 'loss <= objective'", 1, {"status": "refuted"}),
        ("--claim 'loss < 0' --assume 'a < 0'", 3, {"status": "inapplicable"}),
    ],
    ids=["all", "size", "refuted", "vacuous"],
)
def test_the_command_in_json(command, options, code, expected):
    status, output, _ = command(f"prove {options} --json --seconds 120")
    [verdict] = json.loads(output)["claims"]
    assert status == code and expected.items() <= verdict.items()
    assert bool(verdict["witness"]) == (code == 1)


@pytest.mark.parametrize("size", ["-1", "1000"])
def test_a_bad_size(command, size):
    assert command(f"prove --claim leave_one_out --size={size}")[0] == 2


def gaussian_run(kernel=GAUSSIAN, ridge=1):
    return Ridge(kernel, range(30), [t % 3 for t in range(30)], ridge)


def test_check_says_when_it_used_a_proof():
    verdict = check("ridge_identity", gaussian_run())
    assert (verdict.status, verdict.scope) == ("holds", "instance")
    assert verdict.proof and "A proof for all data was used" in verdict.notes[0]


def test_check_computes_what_it_can():
    assert check("ridge_identity").proof is None
    assert check("loss >= objective", gaussian_run()).proof is None


@pytest.mark.parametrize(
    ("claim", "kernel", "ridge", "status"),
    [
        ("ridge_identity", f"-{GAUSSIAN}", 2, "inapplicable"),
        ("ridge_identity", GAUSSIAN, 0, "inapplicable"),
        (theorems.clipped_bound(B=1), GAUSSIAN, 1, "inapplicable"),
        ("loss == objective", GAUSSIAN, 1, "refuted"),
    ],
    ids=["no kernel", "no ridge", "a false hypothesis", "a false claim"],
)
def test_a_proof_does_not_excuse_the_data(claim, kernel, ridge, status):
    assert check(claim, gaussian_run(kernel, ridge)).status == status


@pytest.mark.parametrize(("claim", "kernel"), [("trace(G) <= 0", "-1"), ("trace(G) <= T", "dist2(x, y) - 1")])
def test_a_formula_that_is_no_kernel_does_not_make_a_claim_vacuous(claim, kernel):
    assert prove(claim, Problem(kernel=kernel), seconds=None).status == "undecided"


def test_the_bound_on_the_size_is_not_hidden_by_a_given():
    assert prove("norm2(n) <= 2 + 0*Je", Problem(given={"n": "function"}), size=2, seconds=20).status == "refuted"


def test_the_bound_on_the_size_is_not_hidden_by_a_given_number():
    assert prove("n <= 2 and Je <= Jm", Problem(given={"n": "number"}), size=2, seconds=20).status == "refuted"


def test_an_open_goal_is_shown_with_advice_on_size():
    verdict = prove("T <= 1000", seconds=None)
    assert verdict.status == "undecided" and verdict.evidence["open_step"]
    assert "can settle it up to that size" in verdict.notes[-1]
    assert "would not settle it" in prove("T <= 1000", Problem(ridge="T + 1"), seconds=None).notes[-1]


def test_an_inverse_that_cancels_must_still_exist():
    verdict = prove("inv(G) @ G == I", seconds=None)
    assert verdict.status == "inapplicable" and "det(G) != 0" in verdict.notes[-1]
    assert prove("inv(G) @ G == I", Problem(assume="det(G) != 0"), seconds=None).scope == "all"


def test_numbers_alone_have_the_scope_all():
    problem = Problem(given={"p": "number", "q": "number"})
    assert prove("(p + q)^2 >= 4*p*q", problem, seconds=None).scope == "all"
    assert prove("(p + q)^2 > 4*p*q", problem, seconds=None).status == "refuted"


def test_a_lemma_comes_from_another_process_and_lends_no_hypothesis():
    lemma = prove("loss <= 2*objective", Problem(assume="all(K(x[t], x[t]) <= a for t in steps)"), seconds=120)
    assert lemma.proof.found.facts
    assert prove("loss <= 2*objective", using=lemma, seconds=None).status == "refuted"
    assert prove("loss >= objective", using=[lemma], seconds=120).scope == "all"
    with pytest.raises(InputError, match="using"):
        prove("loss >= objective", using="ridge_identity")


def test_a_fault_in_the_search_for_a_proof_stops_no_verb(monkeypatch):
    monkeypatch.setattr("symkernel.provers.general.find_proof", lambda *_: [][0])
    monkeypatch.setattr(shares, "HEAD_START", shares.HEAD_START._replace(most_seconds=0))
    assert check("ridge_identity").proof is None and check("ridge_identity")
    assert "internal fault (IndexError)" in prove("loss >= 0", seconds=None).reason
