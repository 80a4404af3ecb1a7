"""The fast routes against the plain evaluator, on random claims that are well typed."""

from collections import Counter
from random import Random

import pytest
from flint import fmpq
from hypothesis import given, settings
from hypothesis import strategies as st

from symkernel import Problem, check
from symkernel.language.words import VOCABULARY
from symkernel.problems.claim import Claim
from symkernel.problems.outcomes import closed_outcome
from symkernel.problems.preparation import prepare
from symkernel.problems.reading import read_problem
from symkernel.spaces.evaluator import setting_of
from symkernel.spaces.plain import PlainEvaluator
from symkernel.verbs import checking
from symkernel.verbs.showing import show
from tests.well_typed import case

RESULT_OF = {"holds": "true", "refuted": "false"}
CLAIMS = 300


def plain_result(text, problem):
    goal = prepare(Claim(text), problem)
    return closed_outcome(goal, setting_of(goal.context), kind=PlainEvaluator).result


def test_most_claims_reach_a_verdict_and_the_definitions_agree():
    statuses = Counter()
    for seed in range(CLAIMS):
        keys, claim, _ = case(Random(seed))
        problem = read_problem(keys)
        status = checking.check(prepare(Claim(claim), problem)).status
        statuses[status] += 1
        assert plain_result(claim, problem) == RESULT_OF.get(status, "undefined"), (keys, claim)
    assert statuses["holds"] + statuses["refuted"] >= 0.9 * CLAIMS
    assert min(statuses["holds"], statuses["refuted"]) >= 0.25 * CLAIMS


@settings(max_examples=150)
@given(st.integers(0, 10**9))
def test_a_value_is_that_of_the_definitions(seed):
    keys, _, number = case(Random(seed))
    problem = read_problem(keys)
    goal = prepare(Claim(number), problem, is_statement=False)
    value = show(goal, setting_of(goal.context), 15).exact
    assert plain_result(f"{number} == {value}", problem) == "true", (keys, number)


@settings(max_examples=40)
@given(st.integers(0, 10**9))
def test_a_verdict_for_every_ridge_agrees_with_the_definitions_at_some(seed):
    keys, claim, _ = case(Random(seed))
    keys.pop("ridge", None)
    verdict = checking.check(prepare(Claim(claim), read_problem(keys)))
    if verdict and "outcomes" in keys:
        assert {plain_result(claim, read_problem(keys | {"ridge": a})) for a in ("1/7", 1, 5)} == {"true"}, claim
    elif verdict.status == "refuted":
        witness = {key: value for key, value in verdict.witness.items() if key not in ("claims", "version")}
        assert plain_result(claim, read_problem(witness)) == "false", claim


def test_a_fault_in_a_fast_route_refutes_nothing(monkeypatch):
    monkeypatch.setitem(vars(VOCABULARY["loss"]), "compute", lambda evaluator: fmpq(-1))
    run = Problem(kernel="1 + x*y", points=[0, 1], outcomes=[1, 3], ridge=1)
    verdict = check("loss >= 0", run, seconds=None, proofs=False)
    assert (verdict.status, "definitions" in verdict.reason) == ("undecided", True)


@pytest.mark.parametrize("claim", ["loss == 0", "fit(1) == 0"])
def test_a_limit_at_ridge_zero_is_refuted_though_the_definition_has_no_value(claim):
    assert check(claim, Problem(kernel="x*y", points=[1, 1], outcomes=[1, 3], ridge=0)).status == "refuted"


def test_a_refutation_by_the_covariance_alone_is_replayed(monkeypatch):
    monkeypatch.setitem(vars(VOCABULARY["covariance"]), "compute", lambda evaluator: evaluator.setting.kernel)
    run = read_problem({"kernel": "1 + x*y", "points": [1, 2], "ridge": 1})
    goal = prepare(Claim("covariance(1, 2) == 1/3").without("psd(G)"), run)
    assert "definitions" in checking.check(goal).reason
