"""What a name means, and what is refused when a claim is read."""

import pytest
import sympy

from symkernel import Claim, InputError, Problem, check, prove, theorems

KEYS = {"kernel": "1 + x*y", "points": [0, 1, 2], "outcomes": [1, 3, 2], "ridge": 1}
RUN = Problem(**KEYS)
# Each statement is ill formed, and has beside it the part that the message must quote.
ILL_FORMED = [
    ("G  @  [1,2] == Y", "G @ [1,2]"),
    ("Y + G == G", "Y + G"),
    ("Y@Y == 1", "Y@Y"),
    ("det( Y ) == 0", "det( Y )"),
    ("inv([[1, 2, 3], [4, 5, 6]]) == 0", "inv([[1, 2, 3], [4, 5, 6]])"),
    ("G < G", "G < G"),
    ("exp(1,2) > 0", "exp(1,2)"),
    ("norm2() > 0", "norm2()"),
    ("clip(1, 2) > 0", "clip(1, 2)"),
    ("K(1) > 0", "K(1)"),
    ("fit(1, 2) > 0", "fit(1, 2)"),
    ("K([1,2], 0) > 0", "K([1,2], 0)"),
    ("gamma[1, 2] > 0", "gamma[1, 2]"),
    ("norm2(G) > 0", "norm2(G)"),
    ("sum(1 for t in loss) > 0", "loss"),
    ("loss(2) > 0", "loss(2)"),
    ("x(x+1) == x + 1", "x(x+1)"),
    ("(loss > 0) + 1 > 0", "(loss > 0) + 1"),
    ("where(Y, steps=[1, 2]) + Y == Y", "where(Y, steps=[1, 2]) + Y"),
    ("max(1, 2, base=3) > 0", "max(1, 2, base=3)"),
]
UNREACHED = ["{}", "T > 0 or {}", "not (T < 0 and {})", "(T > 0 if T > 0 else {})", "all({} for s in steps if s > 9)"]


@pytest.mark.parametrize("frame", UNREACHED)
@pytest.mark.parametrize(("statement", "quoted"), ILL_FORMED)
def test_a_misfit_is_refused_wherever_it_stands_and_is_quoted_as_typed(statement, quoted, frame):
    with pytest.raises(InputError) as caught:
        check(frame.format(statement), RUN)
    assert quoted in str(caught.value).partition("': ")[2]


@pytest.mark.parametrize("statement", ["Y @ G == Y", "G + [[1, 2]] @ [1, 2, 3] == G", "trace(k(1, 2)) > 0"])
def test_a_misfit_is_refused_where_the_sizes_are_open(statement):
    with pytest.raises(InputError):
        prove(f"T == 2 or {statement}", Problem(assume=["T == 3"]), seconds=None)


def test_an_error_in_a_macro_quotes_the_macro():
    with pytest.raises(InputError, match=r"in Y\+G: "):
        check(Claim("bad == G", let={"bad": "Y+G"}), RUN)


@pytest.mark.parametrize(
    ("statement", "let"),
    [
        ("sum(loss for loss in steps) == 6", {}),
        ("[gamma for gamma in steps] == steps", {}),
        ("loss == 77 and objective != 77", {"loss": "77"}),
        ("sum(r for t in steps) == 6", {"r": "y[t]"}),
        ("sum(t*total for t in steps) == 36", {"total": "sum(y[t] for t in steps)"}),
        ("root(z^2 - c, 2) == 2", {"c": "4"}),
        ("where(size, steps=[1]) == 1 and size == 3", {"size": "T"}),
    ],
)
def test_the_nearest_meaning_of_a_name_is_taken(statement, let):
    assert check(Claim(statement, let=let), RUN)
    assert check(Claim(f"not ({statement})", let=let), RUN).status == "refuted"


def test_a_macro_does_not_reach_into_a_definition_or_a_theorem():
    hidden = Problem(**KEYS, let={"gamma": "0", "fit": "0", "steps": "[1]", "t": "1"})
    assert hidden.value("loss + objective") == RUN.value("loss + objective")
    assert check("ridge_identity", hidden)


@pytest.mark.parametrize("name", ["g_rest", "g_1", "g1", "u_1", "u1", "t", "s"])
def test_a_symbol_is_never_an_unknown_of_a_given(name):
    given = {"g": "function", "u": "point"}
    claim = Claim(f"g(u) == {name} or norm2(g) == {name} or u == {name}", given=given, assume=f"{name} > 0")
    assert check(claim, Problem(kernel="(1 + x*y)^2")).status == "refuted"


def test_a_witness_keeps_a_word_that_a_macro_would_hide():
    verdict = check(Claim(sympy.Lt(sympy.pi, sympy.Rational(31, 10), evaluate=False), let={"pi": 3}), RUN)
    keys = dict(verdict.witness)
    assert check(keys.pop("claims")[0], Problem(**keys)).status == verdict.status == "refuted"


@pytest.mark.parametrize(
    "statement",
    ["sum(G for t in steps) == 0", "sum(k(x[t]) for t in steps) == 0", "[y[t] for t in steps] == Y", "fit == 0"],
)
def test_sorts_fit_with_no_points(statement):
    assert check(statement, Problem(kernel="x*y", points=[], outcomes=[], ridge=1))


@pytest.mark.parametrize(
    "statement",
    [
        "sum(1 if K(x, x[t]) == 1 else 0 for t in steps) == 1",
        "(1 if K(x, 0) == K(x, 1) else 0) == 0",
        "[t for t in steps if K(x, x[t]) != 1] == [2, 3]",
        "[1/norm2(g) if g != 0 else 7 for g in [x, 0*x]] == [1, 7]",
        "(norm2(line) if line != 0 else 0) == 2 and [t for t in steps if line == t] == []",
        "[(1 if x^2 == 1 else 0)(u) for u in [0, 1]] == [0, 1]",
        "[(1 if K(x, 1) > 2 or K(x, 1) == 2 else 0)(u) for u in [0, 1]] == [0, 1]",
    ],
)
def test_a_condition_is_asked_at_each_point_only_if_it_is_written_so(statement):
    assert check(Claim(statement, let={"line": "x - 1"}), RUN)


@pytest.mark.parametrize("text", ["([1, 2] if x == 0 else [3, 4])[1]", "[t for t in steps if x == x[t]]"])
def test_a_condition_on_x_chooses_only_between_numbers(text):
    with pytest.raises(InputError, match="a condition on x"):
        RUN.value(text)


@pytest.mark.parametrize(
    "statement",
    [
        "sum(x) == x1 + x2 and len(x) == 2 and max(x)([1, 2]) == 2 and reversed(x) == [x2, x1]",
        "(x)[1] == x1 and x[1] == [0, 1] and sum(x[2]) == 4",
    ],
)
def test_a_point_is_the_sequence_of_its_coordinates(statement):
    assert check(statement, Problem(kernel="1 + dot(x, y)", points=[[0, 1], [1, 3]]))


def test_a_kernel_may_fold_its_points():
    assert check("psd(K) and K([1, 2], [5, 3]) == 10", Problem(kernel="max(x)*max(y)"))


def test_a_section_does_not_narrow_a_kernel_to_one_input():
    claim = Claim("K(x, u)^2 == K(x, x)*K(u, u)", given={"u": "point"})
    with pytest.raises(InputError, match="input_dim"):
        check(claim, Problem(kernel="dot(x, y)"))
    assert [check(claim, Problem(kernel="dot(x, y)", input_dim=n)).status for n in (1, 2)] == ["holds", "refuted"]


def test_a_size_that_is_assumed_excuses_a_shape_on_other_data():
    assert check(Claim("G @ [1, 2] == Y", assume="T == 2"), RUN).status == "inapplicable"


@pytest.mark.parametrize("name", ["K", "steps", "a"])
@pytest.mark.parametrize("is_fixed", [True, False])
def test_a_theorem_that_is_written_out_keeps_its_words_from_a_given(name, is_fixed):
    keys = {"kernel": "-x*y/3", "points": [1, 1], "outcomes": [1, 3], "ridge": 1, "given": {name: "point"}}
    problem = Problem(**keys, assume=f"{name} > 0", values={name: 100} if is_fixed else {})
    witness = dict(check(theorems.variance_range.without("psd(G)"), problem).witness)
    claim = Claim(witness.pop("claims")[0]).without(*witness.pop("drop"))
    assert check(claim, Problem(**witness)).status == "refuted"


@pytest.mark.parametrize(
    "text",
    ["tan(1)", "asinh(1)", "atanh(1)", "expm(G)", "logm(G)", "sqrtm(G)", "argmin(Y)", "norm1(Y)", "cot(1)", "Je"],
)
def test_no_word_of_another_meaning_is_suggested(text):
    with pytest.raises(InputError) as caught:
        RUN.value(text)
    assert "Did you mean" not in str(caught.value)


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("los", "'loss'"),
        ("objectve", "'objective'"),
        ("tarce(G)", "'trace'"),
        ("Exp(1)", "'exp'"),
        ("arccos(1)", "acos"),
    ],
)
def test_a_slip_or_another_name_gets_the_word(text, advice):
    with pytest.raises(InputError, match=advice):
        RUN.value(text)


@pytest.mark.parametrize("text", ["-(T > 0)", "prod(G for t in steps)", "(T > 0) == 0", "(T > 0)/2"])
def test_no_message_speaks_of_a_sign_that_was_not_typed(text):
    with pytest.raises(InputError) as caught:
        RUN.value(text)
    assert "*" not in str(caught.value)
