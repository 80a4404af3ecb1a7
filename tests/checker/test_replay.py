"""Real certificates: each fact in them is true, and a corrupted one is rejected or still derives only true facts."""

import json
from copy import deepcopy
from functools import cache
from random import Random

import pytest

from symkernel.checker.facts import Fact
from symkernel.checker.letters import MAKERS
from symkernel.checker.nodes import RejectedError
from symkernel.checker.reading.statements import read
from symkernel.checker.replay import derived, replay
from symkernel.checker.rules import RULES
from symkernel.provers.derived import by
from symkernel.provers.encoding import entries_of
from symkernel.provers.search import find_proof
from tests.checker.models import model_of, times_true
from tests.provers.statements import goal_of

GIVEN = {"u": "point", "P": "pd(m)", "Q": "psd(m)", "B": "matrix(m, r)", "v": "vector(m)", "c": "number"}
# Each true claim has a false neighbour.
CLAIMS = {
    "G @ alpha == Y - a*alpha": "G @ alpha == Y + a*alpha",
    "variance(u) <= K(u, u)": "variance(u) < K(u, u)",
    "objective == a*dot(Y, alpha)": "objective == dot(Y, alpha)",
    "all(d[t] >= 0 for t in steps)": "all(d[t] > 0 for t in steps)",
    "inv(P + Q) == inv(P) - inv(P) @ Q @ inv(P + Q)": "inv(P + Q) == inv(P) - Q @ inv(P) @ inv(P + Q)",
    "sum(log(1 + d[t]/a) for t in steps) == log(det(I + G/a))": "sum(log(1 + d[t]) for t in steps) == log(det(I + G))",
    "max([y[t]^2 for t in steps], default=0) <= dot(Y, Y)": "max([y[t]^2 for t in steps], default=1) <= dot(Y, Y)",
    "psd(B.T @ inv(P) @ B)": "pd(B.T @ inv(P) @ B)",
}
JUNK = [None, True, -1, 10**30, 0.5, "", "1/0", "0", "-1", "2", ">", "!=", [], [[]], {}, {"whole": "1"}, {"whole": -1}]
JUNK += [{"whole": 10**12}, {"whole": 0}, {"whole": 1}, {"whole": 2}, float("inf"), "\ud800", [0], [0, 0]]


def claimed(claim):
    goal = goal_of(claim, given=GIVEN)
    return goal.conclusion, goal.context


@cache
def certificate(claim):
    return json.loads(json.dumps(find_proof(*claimed(claim)).entries))


def facts_in(entries, hypotheses):
    return [own for own in derived(entries, hypotheses) if isinstance(own, Fact)]


def slots(value):
    """Each list inside the value, with each of its places."""
    for k, item in enumerate(value if isinstance(value, list) else ()):
        yield value, k
        yield from slots(item)


def corrupted(entries, random):
    entries = deepcopy(entries)
    place = random.randrange(len(entries))
    holder, k = random.choice(list(slots(entries[place])))
    kind = random.choice(("drop", "swap", "junk", "alike", "alike", "alike", "shorten"))
    if kind == "drop":
        del entries[place]
    elif kind == "swap":
        holder[k], holder[-1] = holder[-1], holder[k]
    elif kind == "shorten":
        del holder[k]
    elif kind == "alike" and type(holder[k]) is int:
        holder[k] = random.choice([j for j in range(place) if entries[j][0] == entries[holder[k]][0]])
    elif kind == "alike" and isinstance(holder[k], str):
        kinds = (list(RULES), list(MAKERS), ["==", ">=", ">", "!="])
        holder[k] = random.choice(next((own for own in kinds if holder[k] in own), ["1", "-1", "2", "1/2"]))
    else:
        holder[k] = random.choice(JUNK)
    return entries


@pytest.mark.parametrize("claim", CLAIMS)
def test_every_fact_of_a_proof_is_true(claim):
    hypotheses = read(*claimed(claim)).hypotheses
    facts = facts_in(certificate(claim), hypotheses)
    assert replay(*claimed(claim), certificate(claim)).conclusion == claimed(claim)[0]
    assert times_true(facts, hypotheses) >= 5 * len(facts)


@pytest.mark.parametrize(("claim", "neighbour"), CLAIMS.items())
def test_a_proof_is_no_proof_of_a_false_neighbour(claim, neighbour):
    reading = read(*claimed(neighbour))
    assert not all(model_of(reading.hypotheses, seed).satisfies(*reading.goals) for seed in range(40))
    with pytest.raises(RejectedError, match="nothing in it proves"):
        replay(*claimed(neighbour), certificate(claim))


@pytest.mark.parametrize("claim", CLAIMS)
def test_a_corrupted_certificate_derives_nothing_false(claim):
    hypotheses, random, rejected = read(*claimed(claim)).hypotheses, Random(claim), 0
    models = [model_of(hypotheses, seed) for seed in range(4)]
    for _ in range(60):
        try:
            facts = facts_in(corrupted(certificate(claim), random), hypotheses)
        except RejectedError:
            rejected += 1
        else:
            assert all(model.satisfies(*facts) for model in models)
    assert rejected >= 30


def test_a_fact_under_a_supposition_proves_no_goal():
    (goal,) = read(*claimed("c > 0")).goals
    supposed = by("suppose", goal.left, ">", goal.right, True)
    entries = entries_of([supposed])
    entries[-1][2] = {"whole": 1}
    assert facts_in(entries, [])[-1].form == goal.form
    with pytest.raises(RejectedError, match="nothing in it proves"):
        replay(*claimed("c > 0"), entries)


def test_a_theorem_says_whether_it_rests_on_z3():
    (goal,) = read(*claimed("abs(c) >= c")).goals
    entries = entries_of([by("arithmetic", goal.left, ">=", goal.right, ())])
    assert replay(*claimed("abs(c) >= c"), entries).rests_on == ("z3",)
    assert replay(*claimed(first := next(iter(CLAIMS))), certificate(first)).rests_on == ()


LINE, TWO = ["space", "1"], ["expression", 0, 0, [["2"]]]


@pytest.mark.parametrize(
    ("entries", "complaint"),
    [
        (None, "list of entries"),
        ({"space": "T"}, "list of entries"),
        ([LINE, ["start", -1]], "no earlier entry"),
        ([LINE, ["start", 1]], "no earlier entry"),
        ([LINE, ["start", 0.0]], "no earlier entry"),
        ([["space", "T"], ["direct sum", [0, 0]], ["part", 1, {"whole": 0.0}]], "no earlier entry"),
        ([["space", "T"], ["direct sum", [0, 0]], ["part", 1, True]], "wrong kind"),
        ([["expression", "T", "T", []]], "wrong kind"),
        ([LINE, ["start", 0], ["expression", 1, 1, [["1"]]]], "wrong kind"),
        ([LINE, ["expression", 0, 0, [["1", [{"whole": 9}, {"whole": 10**12}]]]]], "wrong kind"),
        ([LINE, TWO, ["expression", 0, 0, [["1", [1, {"whole": 10**12}]]]]], "or high"),
        ([LINE, TWO, *(["expression", 0, 0, [["1", [k, {"whole": 200}]]]] for k in range(1, 9))], "too long"),
        ([LINE, ["expression", 0, 0, [["1/0"]]]], "malformed"),
        ([["fact", "hypothesis", {"whole": 0}, []]], "malformed"),
        ([["fact", "assume", {"whole": 0}, []]], "malformed"),
        ([["fact", "split", {"whole": 0}, []]], "malformed"),
        ([[]], "malformed"),
        ([json.loads("[" * 700 + "]" * 700)], "malformed"),
    ],
)
def test_what_is_no_certificate_is_rejected(entries, complaint):
    with pytest.raises(RejectedError, match=complaint):
        derived(entries, [])


def test_a_fact_cannot_be_handed_in_as_an_object():
    (goal,) = read(*claimed("c > 0")).goals
    with pytest.raises(RejectedError, match="no earlier entry"):
        replay(*claimed("c > 0"), [["fact", "transpose", {"whole": 0}, [goal]]])
