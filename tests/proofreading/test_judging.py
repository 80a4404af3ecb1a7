"""From readings to steps: statuses, conditions, witnesses and repairs."""

import json
from dataclasses import replace

import pytest

from symkernel.deadline import deadline
from symkernel.language.formulas import Formula
from symkernel.problems.claim import Claim
from symkernel.problems.preparation import prepare
from symkernel.problems.reading import read_problem
from symkernel.problems.witnesses import read_witness
from symkernel.proofreading import judging
from symkernel.proofreading.judging import judged
from symkernel.proofreading.readings import Reading, statement
from symkernel.proofreading.relevance import relevant
from symkernel.proofreading.verdicts import decided, with_repairs, with_values
from symkernel.tex.tokens import Place
from symkernel.verbs.checking import check

SORTS = {"A": "matrix(m, m)", "B": "matrix(m, m)", "S": "psd(m)", "R": "matrix(m, h)", "v": "vector(m)"}
MATRICES = {
    "given": SORTS | dict.fromkeys("pqr", "number"),
    "assume": ["r > 0"],
    "let": {"C": "S + r*I", "Z": "inv(A)"},
}
EACH = "for i in range(1, m + 1)"


def reading(left, relation, right, loops="", keys=MATRICES, **more):
    text, problem = statement(left, relation, right, loops), read_problem(keys)
    return replace(Reading(Place("p.tex", 7, 7), "", "claim", text, problem, (left, right), relation, loops), **more)


def step_of(*parts, **more):
    with deadline(120):
        return decided(reading(*parts, **more), 0)


def explained(*parts, **more):
    with deadline(120):
        return with_repairs(with_values(step_of(*parts, **more), 0), 0)


def replayed(witness):
    return check(prepare(*read_witness(json.loads(json.dumps(witness))))).status


@pytest.mark.parametrize(
    ("left", "true", "false", "loops", "conditions"),
    [
        ("inv(C) @ S", "I - r*inv(C)", "I - inv(C)", "", []),
        ("Z.T @ A.T", "I", "A @ A.T", "", ["det(A) != 0"]),
        ("A^-2 @ A", "Z", "A", "", ["det(A) != 0"]),
        ("p/q*q", "p", "q", "", ["q != 0"]),
        ("log(p*r)", "log(p) + log(r)", "log(p)*log(r)", "", ["p*r > 0"]),
        ("sqrt(p)^2", "p", "p^2", "", ["p >= 0"]),
        ("p^(-1/2)*p", "sqrt(p)", "p", "", ["p > 0"]),
        ("v[2] + v[1]", "v[1] + v[2]", "2*v[1]", "", ["2 <= m"]),
        (f"sum(v[i]/v[i] {EACH})", "m", "1", "", [f"all(v[i] != 0 {EACH})"]),
        (f"sum(v[i]/p {EACH})", "sum(v)/p", "sum(v)/p/m", "", ["p != 0"]),
        ("v[i]/v[i]", "1", "v[i]", EACH, ["v[i] != 0"]),
        ("(v[i] - v[i - 1])^2", "(v[i - 1] - v[i])^2", "(v[i - 1] + v[i])^2", EACH, ["1 <= i - 1 <= m"]),
    ],
)
def test_a_step_holds_where_it_is_defined_and_its_neighbour_is_refuted(left, true, false, loops, conditions):
    step = step_of(left, "==", true, loops)
    assert (step.status, list(step.conditions), bool(step.instance)) == ("holds", conditions, bool(conditions))
    assert step.verdict.proof.theorem is not None if "m" in step.instance else step.verdict
    wrong = step_of(left, "==", false, loops)
    assert (wrong.status, replayed(wrong.witness)) == ("refuted", "refuted")


@pytest.mark.parametrize(
    ("left", "right"),
    [("sqrt(p^2)", "p"), ("(p^2)^(1/2)", "p"), ("log(p^2)*p", "log(p^2)*abs(p)"), ("1/p if p > 0 else 0", "1/p")],
)
def test_conditions_hide_no_counterexample(left, right):
    assert step_of(left, "==", right).status == "refuted"


@pytest.mark.parametrize("parts", [("log(-r)", "==", "5"), ("v[i + m]", "==", "7", EACH), ("Z/(m - m)", "==", "A")])
def test_a_step_that_is_defined_nowhere_is_undecided(parts):
    assert step_of(*parts).status == "undecided"


def test_a_sample_without_points_refutes_nothing():
    step = step_of("trace(G @ inv(G + a*I))", "<", "T", keys={})
    assert step.status == "holds"
    assert "T >= 1" in step.hypotheses
    assert step_of("trace(G @ inv(G + a*I))", "<", "T/2", keys={}).witness["points"]


def test_a_false_step_has_a_small_witness_its_values_and_its_difference():
    step = explained("(p + q)^2", "==", "p^2 + q^2")
    assert (step.values, step.left, step.right, step.difference) == ({"p": "1", "q": "1"}, "4", "2", "2*p*q")
    assert step.repairs == ()
    entries = explained("(A @ v)[i]", "==", "(A.T @ v)[i]", EACH)
    assert set(entries.values) == {"m", "A", "v"}
    assert entries.values["m"] == "2"
    assert set(entries.at) == {"i"}
    assert "" != entries.left != entries.right != ""


def test_the_words_that_the_author_spells_have_values():
    step = explained("trace(G)", "==", "2", keys={}, spellings={"G": "K", "y[#1]": "y_{#1}"})
    assert step.values["G"].strip("[]") == step.left


@pytest.mark.parametrize(
    ("left", "relation", "right", "repaired", "assumed"),
    [
        ("(A @ v).T", "==", "v.T @ A", "(A @ v).T == v.T @ A.T", "A == A.T"),
        ("inv(A @ B)", "==", "inv(A) @ inv(B)", "inv(A @ B) == inv(B) @ inv(A)", None),
        ("inv(C) @ S", "==", "I - r*C", "inv(C) @ S == I - r*inv(C)", None),
        ("inv(C) @ S", "==", "I + r*inv(C)", "inv(C) @ S == I - r*inv(C)", None),
        ("C - S", "==", "1/r*I", "C - S == r*I", None),
        ("inv(C) @ S", "==", "I - inv(C)", "inv(C) @ S == I - r*inv(C)", None),
        ("(p - q)^2", "<=", "p^2 + q^2", "(p - q)^2 <= 2*(p^2 + q^2)", None),
        ("v.T @ S @ v", "<=", "0", "v.T @ S @ v >= 0", None),
        ("det(S)", ">", "0", "det(S) >= 0", "pd(S)"),
        ("det(r*A)", "==", "r*det(A)", "det(r*A) == r^m*det(A)", None),
        ("inv(r*C)", "==", "r^-2*inv(C)", "inv(r*C) == r^-1*inv(C)", None),
        ("C", "psd", "S", "psd(C - S)", None),
        ("sqrt(p^2)", "==", "p", "sqrt(p^2) >= p", "p >= 0"),
    ],
)
def test_repairs(left, relation, right, repaired, assumed):
    edit, *hypotheses = explained(left, relation, right).repairs
    assert (edit.claim, [own.assume for own in hypotheses]) == (repaired, [assumed] if assumed else [])
    assert edit.verdict.status == "holds"


def test_no_repair_only_makes_the_sides_the_same():
    assert explained("A @ B", "==", "B @ A").repairs == ()


def test_no_repair_is_true_only_for_being_undefined_where_the_step_fails():
    repairs = explained("trace(R @ inv(R.T @ R) @ R.T)", "==", "m").repairs
    assert not any(own.claim.count("inv") > 1 for own in repairs)


def test_premises_are_assumed():
    assert step_of("p^2", ">=", "p", premises=("p >= 1",)).status == "holds"
    step = step_of("p^2", ">=", "p", premises=("p >= 0",))
    assert (step.status, step.as_dict()["premises"], step.values) == ("refuted", ["p >= 0"], {"p": "1/2"})


def test_a_doubtful_reading_is_never_refuted():
    assert step_of("p*q", "==", "q*p", doubt="why").status == "holds"
    step = step_of("p*q", "==", "q", doubt="why")
    assert (step.status, step.reason, step.witness) == ("unread", "why", {})


def test_a_witness_respects_hypotheses_on_other_letters():
    def status(*assume):
        return step_of("p", ">=", "0", keys={"given": dict.fromkeys("pqr", "number"), "assume": assume}).status

    assert status("p > q", "q > r", "r > 0") == "holds"
    assert status("p > q", "r > 0") == "refuted"
    assert status("q > 0", "q < 0") == "undecided"


def test_what_bears_on_a_step():
    given = {"A": "psd(m)", "v": "vector(m)", "u": "point", "p": "number", "q": "number", "W": "psd(h)"}
    keys = {"given": given, "assume": ["K(u, u) <= p", "dot(v, v) == 1", "q > 0"], "let": {"C": "q*A", "D": "W"}}

    def kept(text):
        problem, apart = relevant(read_problem(keys), [Formula.of(text)])
        prepare(Claim(text), problem, is_open=True)
        return {*problem.given, *problem.let}, list(map(str, apart))

    assert kept("trace(C) >= 0") == ({"A", "v", "q", "C"}, ["K(u, u) <= p"])
    assert kept("trace(G) >= 0") == ({"u", "p"}, ["dot(v, v) == 1", "q > 0"])
    assert kept("h > 0") == ({"W"}, keys["assume"])


def test_each_kind_of_reading_in_order():
    readings = [
        reading("C", "==", "C.T"),
        reading("C", "==", "S"),
        reading("(R.T @ v).T", "==", "v.T @ R.T", kind="misfit", reason="shapes"),
        reading("R", "==", "R.T", kind="misfit", doubt="why"),
        reading("p", "==", "p", kind="definition"),
        reading("p", "==", "p", kind="unread", reason="undeclared", advice="declare it"),
        reading("2^2^2^2^2^2", "==", "1"),
        reading("C", "==", "C.T"),
    ]
    steps = json.loads(json.dumps([step.as_dict() for step in judged(readings, seconds=120)]))
    statuses = ["holds", "refuted", "refuted", "unread", "definition", "unread", "undecided", "holds"]
    assert [step["status"] for step in steps] == statuses
    assert (steps[1]["line"], steps[1]["difference"], replayed(steps[1]["witness"])) == (7, "", "refuted")
    assert (steps[2]["witness"], steps[2]["repairs"][0]["change"]) == ({}, "drop the transpose of R")
    assert steps[5]["advice"] == "declare it"


def test_a_fault_in_one_step_leaves_the_rest(monkeypatch):
    def faulty(work, seconds):
        return {}[0] if "q" in work.args[0].text else work()

    monkeypatch.setattr(judging, "bounded", faulty)
    first, second = judged([reading("q", "==", "q"), reading("p", "==", "p")])
    assert (first.status, second.status) == ("undecided", "holds")
    assert "internal fault (KeyError)" in first.reason


def test_a_step_that_has_no_time_is_undecided():
    (step,) = judged([reading("inv(C) @ S", "==", "I - r*inv(C)")], seconds=1e-9)
    assert step.status == "undecided"


def test_earlier_steps_serve_as_lemmas_but_only_those_that_hold():
    keys = {"given": dict.fromkeys("ABC", "pd(m)")}
    chain = [
        ("det(A)", "det(A + B)"),
        ("det(A + B)", "det(A + B + C)"),
        ("det(A)^2 + det(A + B)", "det(A + B + C)*(1 + det(A))"),
        ("det(A + B)", "det(A)"),
        ("2*det(A + B)", "2*det(A)"),
    ]
    steps = judged([reading(left, "<=", right, keys=keys) for left, right in chain], seconds=120)
    assert [step.status for step in steps] == ["holds", "holds", "holds", "refuted", "refuted"]


def test_a_multiple_of_the_identity_takes_the_size_of_the_other_side():
    step = explained("[[1, 0], [0, p]]", "psd", "2*I")
    assert (step.left, step.right) == (f"[[1, 0], [0, {step.values['p']}]]", "[[2, 0], [0, 2]]")


def test_no_repair_cancels_a_letter_against_itself():
    assert explained("r", ">=", "1").repairs == ()


def test_the_last_outcome_needs_a_point():
    step = step_of("y[T]^2", ">=", "0", keys={})
    assert (step.status, step.conditions) == ("holds", ("T >= 1",))
    assert step_of("y[T]^2", ">", "0", keys={}).status == "refuted"


def test_a_condition_that_follows_only_by_a_proof_of_its_own_is_assumed():
    keys = {"given": {"A": "matrix(m, m)", "U": "matrix(m, h)", "C": "matrix(h, h)", "V": "matrix(h, m)"}}
    right = "inv(A) - inv(A) @ U @ inv(inv(C) + V @ inv(A) @ U) @ V @ inv(A)"
    assert step_of("inv(A + U @ C @ V)", "==", right, keys=keys).status == "holds"
    assert step_of("inv(A - U @ C @ V)", "==", right, keys=keys).status == "refuted"
