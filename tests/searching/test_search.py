import json
from concurrent.futures import ProcessPoolExecutor
from fractions import Fraction

import pytest
import sympy

from symkernel import Claim, InputError, Problem, check, load, search, theorems
from symkernel.cli.main import main

FALSE_VARIANTS = [name for name, theorem in theorems.items() if not theorem.is_true]
# The ordered instances have at most two points, so only a random one refutes this.
NEEDS_LUCK = "T < 4 or loss <= 3*objective"


def hunt(claim, *, instances=3000, seed=0, executor=None, **keys):
    return search(claim, Problem(**keys), seconds=None, instances=instances, seed=seed, executor=executor)


def witness(claim, **keys):
    """That of a search which must succeed, and which check must agree with."""
    verdict = hunt(claim, **keys)
    assert verdict.status == "refuted", verdict
    assert check(verdict.witness).status == "refuted"
    return verdict.witness


def numbers(texts):
    return list(map(Fraction, texts))


@pytest.mark.parametrize("name", FALSE_VARIANTS)
def test_each_false_variant_is_found_no_larger_than_listed(name):
    found, listed = witness(name), theorems[name].example
    assert len(found["points"]) <= len(listed["points"])
    assert len(found.get("kernels", ())) <= len(listed.get("kernels", ()))
    written = [*found["points"], *found.get("outcomes", ()), found.get("ridge", "1")]
    assert all(value.denominator <= 10 and abs(value.numerator) <= 10 for value in numbers(written))
    assert found["claims"] == [name]


@pytest.mark.parametrize(
    ("claim", "keys"),
    [
        ("all(d[t] > 0 for t in steps)", {"kernel", "points", "outcomes", "ridge"}),
        ("det(G) > 0", {"kernel", "points"}),
        ("Je < Jm", {"kernels", "points", "target"}),
        ("dim <= 1", {"kernel", "input_dim"}),
        (Claim("regret <= 0", let={"regret": "loss - objective"}), {"kernel", "points", "outcomes", "ridge", "let"}),
        (Claim("loss <= c", assume="c > 3"), {"kernel", "points", "outcomes", "ridge", "assume", "values"}),
    ],
    ids=lambda given: ",".join(sorted(given)) if isinstance(given, set) else str(given),
)
def test_a_witness_is_a_complete_file_that_replays(claim, keys, tmp_path, capsys):
    verdict, path = hunt(claim), tmp_path / "witness.toml"
    assert verdict.witness.keys() == keys | {"claims"}
    verdict.save(path)
    assert load(path).keys() == verdict.witness
    replayed = check(load(path))
    assert (replayed.status, replayed.reason) == ("refuted", "on this data" if "points" in keys else "for this kernel")
    assert (replayed.evidence["left"], replayed.evidence["right"]) == (
        verdict.evidence["left"],
        verdict.evidence["right"],
    )
    assert main(["check", str(path)]) == 1
    assert "refuted" in capsys.readouterr().out


def test_the_command_saves_its_witness_and_overwrites_nothing(tmp_path, capsys):
    path = tmp_path / "witness.toml"
    line = ["search", "--claim", "Je < Jm", "--seconds", "60", "--witness", str(path), "--json"]
    assert main(line) == 1
    assert json.loads(capsys.readouterr().out)["claims"][0]["witness"] == load(path).keys()
    path.write_text("mine")
    assert main(line) == 2
    assert path.read_text() == "mine"


def test_a_seed_fixes_the_result():
    verdicts = [hunt(NEEDS_LUCK, seed=seed, instances=600) for seed in (1, 1, 2, 3)]
    assert {verdict.status for verdict in verdicts} == {"refuted"}
    assert verdicts[0] == verdicts[1]
    assert len({verdict.reason for verdict in verdicts}) > 1


def test_the_command_passes_its_seed_on(capsys):
    assert main(["search", "--claim", NEEDS_LUCK, "--seed", "2", "--seconds", "120", "--json"]) == 1
    found = json.loads(capsys.readouterr().out)["claims"][0]
    expected = hunt(NEEDS_LUCK, seed=2, instances=10**6)
    assert (found["witness"], found["reason"]) == (expected.witness, expected.reason)


@pytest.mark.parametrize(
    ("claim", "keys", "status"),
    [
        (NEEDS_LUCK, {}, "refuted"),
        ("T < 3 or loss <= c*objective", {"kernel": "b + x*y", "assume": ["b > 0", "c > 2"]}, "refuted"),
        ("variance_range", {}, "undecided"),
    ],
)
def test_a_process_pool_gives_the_same(claim, keys, status):
    with ProcessPoolExecutor(2) as pool:
        pooled = hunt(claim, seed=5, instances=450, executor=pool, **keys)
    assert pooled.status == status
    assert pooled == hunt(claim, seed=5, instances=450, **keys)


@pytest.mark.parametrize(
    ("claim", "fixed"),
    [
        ("loss <= objective", {"kernel": "7 + 5*x*y"}),
        ("loss <= objective", {"points": ["17", "-5/3", "4"]}),
        ("loss <= objective", {"outcomes": ["17", "-5/3", "4"]}),
        ("loss <= objective", {"ridge": "7/3"}),
        ("loss <= objective", {"gram": [["5", "2"], ["2", "7"]]}),
        ("loss <= objective", {"points": [["3", "4"], ["5", "-6"]], "ridge": "9"}),
        ("loss <= objective", {"kernel": "c + x*y", "values": {"c": "7/2"}}),
        ("Je == Jm", {"kernels": ["3 + x*y", "5 + 7*x*y", "x*y"]}),
        ("Je == Jm", {"target": "3 + 5*x"}),
        ("Je == Jm", {"weights": ["1/7", "2/7", "4/7"]}),
        ("Je == Jm", {"metric": "3 + 5*x*y"}),
    ],
    ids=lambda value: " ".join(sorted(value)) if isinstance(value, set) else str(value),
)
def test_fixed_parts_stay_fixed(claim, fixed):
    found = witness(claim, **fixed)
    assert {key: found[key] for key in fixed} == fixed


def test_the_target_varies_on_gram_matrices():
    assert "K(x, " in witness("Je < Jm", kernels=[[[2, 1], [1, 2]], [[1, 0], [0, 3]]])["target"]


def test_weights_and_metric_keep_their_defaults():
    assert hunt("all(w[p] == 1/n for p in members)", instances=100).status == "undecided"
    assert witness("Je == Jm").keys().isdisjoint({"weights", "metric"})


def test_any_weights_sum_to_one_and_may_be_negative():
    weights = numbers(witness("Je <= Jm", weights="any")["weights"])
    assert sum(weights) == 1
    assert min(weights) < 0
    verdict = hunt("sum(w[p] for p in members) == 1", weights="any", instances=100)
    assert (verdict.status, verdict.evidence["met_hypotheses"]) == ("undecided", "100")


@pytest.mark.parametrize(
    ("domain", "has"),
    [
        ("x >= 5", lambda x: x >= 5),
        ("-1/2 < x < -1/3", lambda x: -3 < 6 * x < -2),
        ("x^2 == 49", lambda x: abs(x) == 7),
    ],
)
def test_points_stay_in_the_domain(domain, has):
    found = witness("loss_ignores_order", domain=domain)
    assert len(found["points"]) == 2
    assert all(map(has, numbers(found["points"])))


def test_a_domain_can_make_a_claim_true():
    claim = "all(d[t] > 0 for t in steps)"
    assert witness(claim, kernel="x*y")["points"] == ["0"]
    verdict = hunt(claim, kernel="x*y", domain="x > 0", instances=200)
    assert (verdict.status, verdict.evidence["met_hypotheses"]) == ("undecided", "200")


def test_a_domain_without_points_is_refused():
    with pytest.raises(InputError, match="domain"):
        hunt("det(G) > 0", domain="x^2 < 0")


def test_symbols_get_values_that_meet_the_hypotheses():
    found = witness("all(d[t] >= 1 for t in steps)", kernel="c + x*y", assume="0 < c < 1/3")
    assert 0 < Fraction(found["values"]["c"]) < Fraction(1, 3)


def test_a_failure_in_a_narrow_window_is_found():
    found = witness("(a - 37/11)^2 > 1/10^9")
    assert (Fraction(found["ridge"]) - Fraction(37, 11)) ** 2 <= Fraction(1, 10**9)


def test_a_square_root_does_not_keep_a_window_from_being_found():
    assert witness("(sqrt(a) - 37/11)^2 > 1/10^9")


def test_givens_get_values():
    found = witness(Claim("g(u)^2 <= norm2(g)", given={"g": "function", "u": "point"}), kernel="x*y")
    g, u = (sympy.sympify(found["values"][label]) for label in "gu")
    assert g.subs("x", u) ** 2 > g.coeff("x") ** 2
    true = Claim("g(u)^2 <= K(u, u)*norm2(g)", given={"g": "function", "u": "point"})
    assert hunt(true, instances=100).evidence == {"instances": "100", "met_hypotheses": "100"}


@pytest.mark.parametrize(
    ("assume", "is_met"),
    [
        ("sum(y[t] for t in steps) == 137/7", lambda found: sum(numbers(found["outcomes"])) == Fraction(137, 7)),
        ("7*a == 19", lambda found: found["ridge"] == "19/7"),
        ("x[T] == 41/3", lambda found: found["points"][-1] == "41/3"),
        ("a^2 == 2", lambda found: check("a == sqrt(2)", found)),
    ],
)
def test_an_equation_among_the_hypotheses_is_solved(assume, is_met):
    assert is_met(witness("loss <= objective", assume=assume))


@pytest.mark.parametrize(("claim", "size"), [("T < 12", 12), ("rank(G) < 5", 5)])
def test_large_instances_are_tried_and_shrunk_to_the_least(claim, size):
    assert len(witness(claim)["points"]) == size


@pytest.mark.parametrize(
    "claim",
    [
        "T > 0",
        "input_dim < 3",
        "n < 3",
        "a > 1/10^5",
        "all(abs(y[t]) < 10^5 for t in steps)",
        "all(x[t] == 0 or dot(x[t], x[t]) > 1/10^4 for t in steps)",
    ],
)
def test_corners_are_reached(claim):
    assert witness(claim)["claims"] == [claim]


def test_a_named_hypothesis_can_be_dropped():
    assert hunt("orthogonal_errors", instances=100).status == "undecided"
    found = witness(theorems.orthogonal_errors.without("orthogonal"))
    assert check("orthogonal_errors", found).status == "inapplicable"


def test_an_implicit_hypothesis_can_be_dropped():
    found = witness(theorems.variance_range.without("psd(G)"))
    assert found["drop"] == ["psd(G)"]
    assert check("psd(G)", found).status == "refuted"


def test_the_command_drops_a_hypothesis(capsys):
    line = ["search", "--claim", "ensemble_gain", "--weights", "any", "--drop", "weights", "--seconds", "60", "--json"]
    assert main(line) == 1
    assert min(numbers(json.loads(capsys.readouterr().out)["claims"][0]["witness"]["weights"])) < 0


@pytest.mark.parametrize("instances", [1, 2, 201, 450])
def test_a_fruitless_search_is_undecided_with_its_counts(instances):
    verdict = hunt("loss >= objective", instances=instances)
    assert (verdict.status, verdict.witness, bool(verdict)) == ("undecided", {}, False)
    assert verdict.evidence["instances"] == verdict.evidence["met_hypotheses"] == str(instances)
    assert f"T up to {verdict.evidence['largest']}" in verdict.reason
    assert f"{instances} of {instances} instances met the hypotheses" in verdict.reason


def test_instances_that_miss_a_hypothesis_are_counted_apart():
    some, none = (hunt("loss >= 0", assume=assume, instances=100) for assume in ("T == 2", "T < 0"))
    assert 0 < int(some.evidence["met_hypotheses"]) < 100
    assert some.evidence["largest"] == "2"
    assert (none.status, none.evidence) == ("undecided", {"instances": "100", "met_hypotheses": "0"})


def test_an_undefined_term_is_no_counterexample():
    assert hunt("d[0] > 0", instances=50).status == "inapplicable"
    verdict = hunt("loss / objective >= 1", instances=100)
    assert verdict.status == "undecided"
    assert "undefined" in verdict.notes[0]


def test_with_nothing_open_search_still_never_says_holds():
    run = {"kernel": "x*y", "points": [1, 2], "outcomes": [1, 3]}
    assert hunt("loss >= objective", **run).status == "undecided"
    assert Fraction(witness("a < 1000", **run)["ridge"]) >= 1000


@pytest.mark.parametrize(
    ("claim", "keys", "difference"),
    [
        ("loss_ignores_order", {}, "(y1 - y2)*(y1 + y2)/(a + 1)^2"),
        ("loss == objective", {"kernel": 1, "points": [0]}, "y1^2/(a + 1)"),
        ("Je == Jm", {"kernels": ["1", "x*y"], "points": [0], "target": 1, "weights": "any"}, "w1*(w1 - 1)"),
    ],
)
def test_a_failed_identity_shows_its_difference_in_factors(claim, keys, difference):
    assert sympy.sympify(hunt(claim, **keys).evidence["difference"]) == sympy.sympify(difference)


@pytest.mark.parametrize("keys", [{"assume": "y1 > 0"}, {"values": {"y1": "3"}}], ids=["open", "fixed"])
def test_a_symbol_of_the_user_is_not_taken_for_an_outcome(keys):
    found = hunt("loss == objective", kernel=1, points=["y1"], **keys)
    assert found.evidence["difference"] == "y1_^2/(a + 1)"


def test_a_matrix_equals_the_list_of_its_rows_even_without_points():
    claim = "G == [[K(x[s], x[t]) for s in steps] for t in steps]"
    for keys in ({}, {"points": []}):
        verdict = hunt(claim, instances=900, **keys)
        assert (verdict.status, verdict.notes) == ("undecided", ())
        assert verdict.evidence["instances"] == verdict.evidence["met_hypotheses"]


def test_a_shape_that_sorts_cannot_tell_may_fit_only_one_input():
    verdict = hunt("[x[1], G][1]^2 >= 0", instances=100)
    assert verdict.status == "undecided"
    assert "could not be decided" in verdict.notes[-1]


def test_a_witness_without_points_keeps_its_number_of_inputs():
    found = witness("T > 0 or input_dim < 2")
    assert (found["points"], found["input_dim"]) == ([], "2")


def test_an_inequality_shows_no_difference():
    assert hunt("loss <= objective").evidence.keys() == {"comparison", "answer", "left", "right"}


@pytest.mark.parametrize("instances", [0, -1, 1.5, "many"])
def test_a_bad_number_of_instances_is_refused(instances):
    with pytest.raises(InputError, match="instances"):
        hunt("loss >= 0", instances=instances)
