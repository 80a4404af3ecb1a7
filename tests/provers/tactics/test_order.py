"""The search is bounded by its work, and says what stayed open."""

import pytest

from symkernel.checker.replay import replay
from symkernel.language.text import text_of
from symkernel.provers import attempts
from symkernel.provers.derived import in_order
from symkernel.provers.failures import StuckError
from symkernel.provers.search import find_proof
from tests.provers.statements import goal_of, theorem


def failure(claim, **keys):
    goal = goal_of(claim, **keys)
    with pytest.raises(StuckError) as caught:
        find_proof(goal.conclusion, goal.context)
    return caught.value


def test_a_search_ends_when_its_work_is_spent(monkeypatch):
    assert theorem("ridge_identity")
    monkeypatch.setattr(attempts, "_ALLOWANCES", (50,))
    assert theorem("ridge_identity") is None


def test_what_stays_open_of_an_induction_is_one_step():
    open_goal = failure("sum(d[t]^2 for t in steps) <= trace(G)").open_goal
    assert open_goal == "K(x[t], x[t]) >= d[t]^2"


def test_a_term_that_may_be_undefined_gives_the_condition_that_would_define_it():
    error = failure("G @ inv(G) == I")
    assert error.may_be_undefined
    assert [text_of(condition) for condition in error.conditions] == ["det(G) != 0"]


def test_a_semidefinite_matrix_is_symmetric():
    given = {"A": "matrix(m, m)"}
    assert theorem("A == A.T", given=given, assume=["psd(A)"])
    assert theorem("A == A.T", given=given, assume=["psd(A + A.T)"]) is None


def test_a_covariance_on_written_points_is_semidefinite():
    matrix = "[[covariance(u, v) for v in [4, 5, 7]] for u in [4, 5, 7]]"
    assert theorem(f"psd({matrix})")
    assert theorem(f"psd(-{matrix})") is None


def test_an_earlier_proof_serves_only_where_its_hypotheses_are_assumed():
    given, lemma = {"c": "number"}, "c*objective >= 0"
    first = goal_of(lemma, given=given, assume=["c > 0"])
    earlier = [find_proof(first.conclusion, first.context)]
    assert find_proof(first.conclusion, first.context, earlier).facts[-1].cites
    later = goal_of(lemma, given=given, assume=["c < 0"])
    with pytest.raises(StuckError):
        find_proof(later.conclusion, later.context, earlier)


def test_a_bound_on_the_loss_cites_the_identity():
    identity, bound = goal_of("ridge_identity"), goal_of("loss >= objective")
    found = find_proof(bound.conclusion, bound.context, [find_proof(identity.conclusion, identity.context)])
    assert any(fact.cites for fact in in_order(found.facts))
    assert replay(bound.conclusion, bound.context, found.entries).rests_on == ()
