"""Verdicts for every value of the symbols: nothing hidden behind `holds`, and a witness behind `refuted`."""

import operator
from fractions import Fraction

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

from symkernel import Claim, Kernel, Problem, Ridge, check, load
from tests.reference import fraction
from tests.strategies import integers, vectors

RUN = Ridge("1 + x*y", [0, 1, 1], [1, 3, -2])
RELATIONS = {"<": operator.lt, "<=": operator.le, "!=": operator.ne, ">=": operator.ge, ">": operator.gt}


def verdict_on(claim, *assume):
    """s and u are symbols."""
    return check(claim, Problem(kernel="x*y", points=["s", "u"], assume=list(assume)))


@pytest.mark.parametrize(
    ("claim", "assume", "status"),
    [
        ("s^2 >= 0", [], "holds"),
        ("s^2 > 0", [], "refuted"),
        ("s^2 > 0", ["s != 0"], "holds"),
        ("(s^2 - 2)^2 >= 0", [], "holds"),
        ("(s^2 - 2)^2 > 0", [], "refuted"),
        ("s^5 - s - 1 != 0", [], "refuted"),
        ("(s - 1/3)^2 >= 1e-50", [], "refuted"),
        ("s < 1e50", [], "refuted"),
        ("s < 1", ["0 <= s <= 1"], "refuted"),
        ("s < 1", ["0 <= s < 1"], "holds"),
        ("s^4 == 4", ["s^2 == 2"], "holds"),
        ("s == sqrt(2)", ["s^2 == 2"], "refuted"),
        ("s/s == 1", [], "inapplicable"),
        ("0/s == 0", [], "inapplicable"),
        ("(1/s)^0 == 1", [], "inapplicable"),
        ("1/(1/s) == s", [], "inapplicable"),
        ("(s^2 - 2)/(s^2 - 2) == 1", [], "inapplicable"),
        ("(s^2 - 1)/(s - 1) == s + 1", ["s != 1"], "holds"),
        ("s == 0 or s/s == 1", [], "holds"),
        ("1/s > 0", ["s >= -1"], "refuted"),
        ("s > 0", ["1/s > 0"], "holds"),
        ("s == 5", ["s > 1", "s < 1"], "inapplicable"),
        ("s == 5", ["s^2 + u^2 < 0"], "inapplicable"),
        ("sqrt(s^2) == abs(s)", [], "holds"),
        ("sqrt(s^2) == s", [], "refuted"),
        ("sqrt(s)^2 == s", [], "inapplicable"),
        ("exp(log(s)) == s", [], "inapplicable"),
        ("log(s^2) == 2*log(s)", ["s != 0"], "inapplicable"),
        ("log(s*u) == log(s) + log(u)", ["s > 0", "u > 0"], "holds"),
        ("exp(s)*exp(u) == exp(s + u)", [], "holds"),
        ("exp(s) >= 1 + s", [], "holds"),
        ("exp(s) > 1 + s", [], "refuted"),
        ("log(s) <= s - 1", ["s > 0"], "holds"),
        ("log(s) < s - 1", ["s > 0"], "refuted"),
        ("s^2 + u^2 >= 2*s*u", [], "holds"),
        ("s^2 + u^2 > 2*s*u", [], "refuted"),
        ("s + u < 2", ["s^2 + u^2 <= 2"], "refuted"),
        ("(s - 17)^2 + (u^2 - 3)^2 > 0", [], "refuted"),
        ("max(s, u) + min(s, u) == s + u", [], "holds"),
        ("abs(s + u) <= abs(s) + abs(u)", [], "holds"),
        ("abs(clip(s, -1, 1) - u) <= abs(s - u)", ["-1 <= u <= 1"], "holds"),
        ("abs(clip(s, -1, 1) - u) <= abs(s - u)", [], "refuted"),
        ("rank(G) == 1", [], "refuted"),
        ("rank(G) == 1", ["s != 0"], "holds"),
        ("pinv(s)*s == 1", [], "refuted"),
        ("G @ pinv(G) @ G == G", [], "holds"),
        ("inv([[s, 1], [1, s]]) @ [[s, 1], [1, s]] == I", [], "inapplicable"),
        ("psd([[1, s], [s, u]])", ["u >= s^2"], "holds"),
        ("psd([[0, s], [s, 1]])", ["s^2 <= 1e-20"], "refuted"),
    ],
)
def test_degenerate_values_are_decided(claim, assume, status):
    verdict = verdict_on(claim, *assume)
    assert verdict.status == status
    assert bool(verdict) == (status == "holds")
    assert bool(verdict.witness) == (status == "refuted")
    if verdict.witness:
        assert check(verdict.witness).status == "refuted"


@pytest.mark.parametrize(
    "claim", ["exp(s) < 1e500", "sin(s) < 1", "cos(s) != 1/3", "tanh(s) < 1 - 1e-40", "exp(s) != 3"]
)
def test_a_false_transcendental_claim_never_holds(claim):
    assert verdict_on(claim).status in ("refuted", "undecided")


@settings(max_examples=60)
@given(
    st.lists(st.tuples(integers, st.integers(1, 2)), min_size=1, max_size=3),
    st.sampled_from(list(RELATIONS)),
    vectors(2, integers),
    vectors(2, st.sampled_from(["<", "<="])),
)
def test_inequalities_on_an_interval_against_every_root_and_gap(factors, relation, ends, bounds):
    def is_inside(s):
        return RELATIONS[bounds[0]](min(ends), s) and RELATIONS[bounds[1]](s, max(ends))

    def is_true(s):
        return RELATIONS[relation](sympy.prod((s - root) ** k for root, k in factors), 0)

    formula = "*".join(f"(s - {root})^{k}" for root, k in factors)
    verdict = verdict_on(f"{formula} {relation} 0", f"{min(ends)} {bounds[0]} s {bounds[1]} {max(ends)}")
    inside = list(filter(is_inside, (Fraction(k, 2) for k in range(-6, 7))))
    assert verdict.status == ("inapplicable" if not inside else "holds" if all(map(is_true, inside)) else "refuted")
    if verdict.witness:
        point = fraction(verdict.witness["values"]["s"])
        assert is_inside(point) and not is_true(point)


@pytest.mark.parametrize(
    ("claim", "status"),
    [
        ("loss >= objective", "holds"),
        ("all(0 < d[t] <= K(x[t], x[t]) for t in steps)", "holds"),
        ("a > 0", "holds"),
        ("a > 1e-30", "refuted"),
        ("loss <= 2*objective", "refuted"),
        ("objective < 14", "holds"),
        ("objective < 13.9999", "refuted"),
    ],
)
def test_claims_for_every_ridge(claim, status):
    verdict = check(claim, RUN)
    assert (verdict.status, verdict.scope) == (status, "instance")
    assert verdict or fraction(verdict.witness["ridge"]) > 0


def test_an_irrational_witness_is_exact():
    verdict = check("(a^2 - 2)^2 > 0", RUN)
    assert load(verdict.witness).value("a^2") == 2


def test_hypotheses_come_with_the_names_that_need_them():
    assert set(check("loss >= 0", RUN).hypotheses) == {"a > 0", "psd(G)"}
    assert check("norm2(x) == 1", Kernel("1 + x*y")).hypotheses == ("psd(K)",)
    assert check("K(1, 1) == 2", Kernel("1 + x*y")).hypotheses == ()
    assert check("norm2(x) == -1", Kernel("1 - x*y")).status == "inapplicable"


def test_a_hypothesis_can_be_dropped_to_see_why_it_is_needed():
    claim = Claim("a^2 > a", assume={"large": "a > 1"})
    assert check(claim, RUN)
    assert check(check(claim.without("large"), RUN).witness).status == "refuted"
    indefinite = Ridge([[1, 2], [2, 1]], outcomes=[1, 0], ridge=2)
    assert check("d[2] >= 0", indefinite).status == "inapplicable"
    assert check(check(Claim("d[2] >= 0").without("psd(G)"), indefinite).witness).status == "refuted"


def test_a_failed_identity_shows_its_difference():
    difference = verdict_on("(s + u)^2 == s^2 + u^2").evidence["difference"]
    assert verdict_on(f"{difference} == 2*s*u")


def test_the_order_of_claims_on_one_problem_does_not_matter():
    claims = ["rank(G) == 2", "d[2] > 0", "d[1] > 0", "ridge_identity", "objective > 0", "gamma[2] != 0"]
    keys = {"kernel": "c + x*y", "points": [0, "s"], "outcomes": [1, 2]}
    shared = Ridge(**keys)
    alone = [check(claim, Ridge(**keys)).status for claim in claims]
    assert alone == ["refuted", "refuted", "refuted", "holds", "holds", "refuted"]
    assert [check(claim, shared).status for claim in claims + claims[::-1]] == alone + alone[::-1]


def test_a_time_limit_changes_no_verdict_that_arrives():
    assert check("loss <= objective", RUN, seconds=60) == check("loss <= objective", RUN)


def test_running_out_of_time_is_undecided():
    loops = "for i in range(0, 3000) for j in range(0, 3000)"
    verdict = check(f"all(i + j >= 0 {loops})", RUN, seconds=0.05)
    assert verdict.status == "undecided"
    assert "time ran out" in verdict.reason


def test_a_ridge_that_nothing_uses_does_not_keep_balls_from_deciding():
    run = Problem(kernel="exp(-(x - y)^2)", points=[0, 1, 3], outcomes=[1, 2, 3])
    assert [check(claim, run).status for claim in ("eig(G)[1] > 0", "eig(G)[1] > 1")] == ["holds", "refuted"]
