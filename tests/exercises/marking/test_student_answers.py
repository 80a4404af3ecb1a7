"""Answers as students write them. The examples are model-written."""

import re
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from symkernel import Claim
from symkernel.exercises.marking import CounterexampleKey, KernelKey, TruthKey, ValueKey, how_to_type, mark
from symkernel.exercises.marking.values import term_in
from symkernel.language.formulas import Formula
from symkernel.problems.reading import read_problem

PROBLEM = read_problem({"kernel": "1 + x*y", "points": [0, 1], "outcomes": [1, 2]})
RIDGE = Claim("objective == Y.T @ inv(G + a*I) @ Y", assume=["a > 0", "T >= 1", "psd(K)"])
KEYS = {
    "true": TruthKey(True),
    "kernel": KernelKey({"kernel": "1 + x*y"}),
    "no kernel": KernelKey({"kernel": "1 + max(x, y)", "domain": "x >= 0"}, (0, 1)),
    "data": CounterexampleKey(RIDGE, {"kernel": "1 + x*y", "points": [0], "outcomes": [1], "ridge": 2}, ("kernel",)),
}
# For each key: the right answers, the wrong ones, and those for the lecturer, between bars.
CASES = {
    "5/6": (
        r"5/6|d = 5/6|10/12 = 5/6|5/6 ≈ 0.83|5/6 = 0.833|0.83 ≈ 5/6|5/6 (≈ 0.83)|5/6 ≈ 0.8|⅚|⁵⁄₆|\frac{5}{6}|$\dfrac56$"
        r"|5/6.|=5/6|'5/6|5 / 6|The answer is 5/6|5/6 (I think)|5/6, by the formula|5/6 because 1 - 1/6|1 − 1/6|５/６"
        r"|Jm - Je = 5/6|‖f‖² = 5/6|d = norm2(f) = 5/6|answer: 5/6|5/6 approx 0.83|√(25/36)|\frac{\sqrt{25}}{6}",
        "6/5|0.8333|0,83|-5/6|d = 1/6|1/0|(5, 6)|1/2 ≈ 0.83|0|d=0.8333|0.83 (2 d.p.)",
        "5/6 (0.83)|0.83 (5/6)|0.8333...|0.8(3)|05/06/2026|06-May|May-06|5/6/26|"
        "2026-05-06|05/06|46148|1 1/2|1½|1,234|5/6 or 1/2|5/6 = 1/2|2d = 5/3|5 6|5, 6"
        "|5/6, actually 1/2|5/3 (halved)|5 over 6|#NAME?"
        "|9^9^9|83%|√25/36|1/2√2|5/6!|d != 5/6|d >= 5/6|d + 1 = 5/6|(5/6",
    ),
    "1 - a*x": ("1 - ax|-ax + 1, as required", "1 + ax|1 - ax - ax", "1 - x from G, so 1 - 2x"),
    "7/6": ("7/6 from part 2", "1.17E+00", "1/2 from G, so d = 7/6|7/6 by 2|7/6 which is 1/2|1 (by hand) = 7/6"),
    "pi/2": ("π/2|acos(0)|arcsin(1)", "π/2 - tanh(pi)", "1/2π"),
    "exp(-(x - 1)^2/2)": ("e^(-(x-1)^2/2)", "e^(-(x-1)^2)", "e^-(x-1)^2/2"),
    "3/2": ("1,5|1.5|1.50|d = 1,5|1.5E+00|3/2.", "2,5|1.4|15", r"1 1/2|1\frac{1}{2}|1, 5|1.5.2026"),
    "2*min(x, 1)": ("2min(x,1)|e = 2 min(1, x)", "2max(x, 1)", "2 x min(x, 1)"),
    "1234": ("1234", "1243", "1,234|1.234|1 234"),
    "sqrt(2)/2": ("√2/2|1/√2|½√2|sqrt2/2|2^(-1/2)|\\frac{1}{\\sqrt{2}}|1/2 √2", "√2|0.7071", "2^-1/2|1/2√2"),
    "exp(-2)": ("e^-2|e⁻²|1/e^2|e^{-2}|Exp(-2)", "e^2|0.135", "e^-1x"),
    "2 + 2*x": (
        "2x + 2|2X+2|2(x+1)|2K(x,1)|2 k(1, x)|f(x) = 2 + 2x|y = 2x+2|f(x) = 2K(x, 1) = 2 + 2x|(x+1)(2)|2·x + 2"
        r"|\hat{f}(x) = 2\left(x+1\right)|2x+2.|K(x,0) + K(x,2)|f̂(x) = 2x + 2|f_1(x) = 2x+2 for all x",
        "2x|2(x-1)|x(x+1)|K(x,1)|-2-2x|2 + 2x^2",
        "2 + x2|(x+1)2|2t + 2|fit|e^2x|2 + 1/2x|(2x^2 - 2)/(x - 1)|2,0x + 2|K",
    ),
    "3*x^2/4 - x": (
        "3x²/4 − x|3/4 x^2 - x|¾x² - x|x(3x/4 - 1)|0.75x**2-x|\\frac{3}{4}x^{2} - x",
        "3x²/4",
        "3/4x^2 - x",
    ),
    "1/(2*x^2 + 2)": ("1/(2(x²+1))", "1/(x²+1)", "1/2 (x²+1)|1/2(x²+1)"),
    "exp(2*x)": ("e^(2x)|e^{2x}|exp(2x)|e²ˣ", "e^x", "e^2x|e^2 x|e^x/2"),
    "a/(1 + a)": ("a/(a+1)|1 - 1/(1+a)|d = a/(1+a)", "1/(1+a)|a/a+1", "b/(1+b)"),
    "[0, 4, 4]": (
        r"alpha = (0, 4, 4)|(0; 4; 4)^T|0,4,4|0 4 4|[0 4 4]'|α = (0,4,4)ᵀ|4(0, 1, 1)|1/2 (0, 8, 8)|{0, 4, 4}|0;4;4"
        r"|\begin{pmatrix} 0 \\ 4 \\ 4 \end{pmatrix}|a1 = 0, a3 = 4 and a2 = 4|[[0], [4], [4]]|(0, 4, 4).|(0,4,4)^\top",
        "(4, 4, 0)|(0, 4)|[0, 4, 4, 1]|(0, -4, -4)|4",
        "(0, 4, 4|(0, 4, four)|a = 0, b = 4, c = 4|0 4 1/2 4",
    ),
    "[3, -1]": (
        "c1 = 3, c2 = -1|c₂ = −1; c₁ = 3|[3 -1]|3\n-1|c = [3,-1]",
        "c2 = 3, c1 = -1|[3 1]",
        "[3 - 1]|3-1|(3)(-1)|(c2, c1) = (-1, 3)",
    ),
    "[1/2, 3/2]": ("(½, 1.5)|[1/2 3/2]|(1, 3)/2", "(1, 3)", "(0,5; 1,5)|0,5, 1,5|(1/2, 1 1/2)"),
    "[[8, 3], [2, 3]]": (
        "[8 3; 2 3]|G = [8, 3; 2, 3]|((8, 3), (2, 3))|[[8 3] [2 3]]|8 3\n2 3|[8 2; 3 3]^T|[[8, 3],\n[2, 3]]"
        r"|\begin{bmatrix}8&3\\2&3\end{bmatrix}|[8 3][2 3]",
        "[8 2; 3 3]|[8 3; 2 4]|[8 3 1; 2 3 1]",
        "8 3 2 3|8 3 / 2 3|G",
    ),
    "true": (
        "yes|Yes, because it is convex|TRUE|y|yes.",
        "no|False|No, it is not",
        "yes and no|no idea|maybe|yes/no|1",
    ),
    "kernel": (
        "yes, because it is a sum of kernels|true|It is a kernel|Yes (no negative eigenvalues)",
        "no|No: points 0 and 1|no, it is not symmetric",
        "yes, it is not a kernel|not sure",
    ),
    "no kernel": (
        "No: points 0 and 1|no, take x = 0, y = 1|not a kernel, e.g. (0, 1)|no [0, 1] because det = -2|False; 0, ½"
        "|no, x1 = 0 and x2 = 1.|No - points {0, 2}",
        "yes|no|no [1, 1]",
        "no, because it is not symmetric|no, K(0, 1)^2 > K(0, 0)K(1, 1)|no [-5, 1]|no, 1 because 0 and 1 give det < 0",
    ),
    "data": (
        "points = (0, 1), outcomes = (1, 3), ridge = ½|x = 5, y = 1, a = 2.|Points: 0, 1; Outcomes: 1, 3; Ridge: 2"
        "|points=[1], outcomes=[1], ridge=2, K(x, y) = 2xy",
        "points = (0, 1), outcomes = (1, 3), ridge = 1",
        "points = (0, 1)|see my sheet",
    ),
}


def key_of(text):
    return KEYS.get(text) or ValueKey(term_in(Formula.of(text), PROBLEM), PROBLEM)


def outcome(key, answer):
    found = mark(key, answer, None)
    return "aside" if found.is_set_aside else found.status


@pytest.mark.parametrize("key", CASES)
def test_answers(key):
    groups = zip(("right", "wrong", "aside"), CASES[key])
    expected = {answer: status for status, answers in groups for answer in answers.split("|")}
    found = {answer: outcome(key_of(key), answer) for answer in expected}
    assert {answer: status for answer, status in found.items() if status != expected[answer]} == {}


@pytest.mark.parametrize(
    ("key", "answer", "reason"),
    [
        ("5/6", "0.8333", "it is right but rounded. Give the exact value."),
        ("-2/3", "-0.66", "it is right but rounded. Give the exact value."),
        ("sqrt(2)", "1.414", "it is right but rounded. Give the exact value."),
        ("[1/3, 2]", "(0.33, 2)", "it is right but rounded. Give the exact value."),
        ("1/3 + 5*x/6", "0.333 + 0.83x", "it is right but rounded. Give the exact value."),
        ("5/6", "0.8", "it is not equal to the answer."),
        ("5/6", "0.8335", "it is not equal to the answer."),
        ("5/6", "-5/6", "check the sign."),
        ("[0, 4, 4]", "(0, 4, 5)", "one entry is wrong."),
        ("[0, 4, 4]", "(0, 4)", "a list of 3 is asked for, not a list of 2."),
        ("[[8, 3], [2, 3]]", "[8 2; 3 3]", "it is transposed."),
        ("[[1, 2, 3], [4, 5, 6]]/7", "[1 4; 2 5; 3 6]/7", "it is transposed."),
        ("5/6", " - ", "it is blank."),
    ],
)
def test_feedback(key, answer, reason):
    found = mark(key_of(key), answer, None)
    assert (found.status, found.reason) == ("wrong", reason)


@pytest.mark.parametrize("answer", ["9^9^9", "(" * 2000, "-" * 4000 + "1", "x" * 6000, "(1+x)^999999", "1e999999999"])
def test_a_huge_answer_is_set_aside(answer):
    assert mark(key_of("2 + 2*x"), answer, 1).is_set_aside


def test_a_sheet_says_how_to_type_each_kind_once():
    text = how_to_type([key_of(own) for own in ("5/6", "[3, -1]", "[0, 4, 4]", "a/(1 + a)")])
    assert text.count("list") == 1 and "formula in a" in text and "matrix" not in text


fractions = st.builds(Fraction, st.integers(-40, 40), st.sampled_from([1, 1, 2, 3, 4, 7]))


def written(values, kind, random):
    """The values as a number, a list, a matrix or a polynomial, in a random style."""
    pick = random.choice

    def size(value):
        above, below = abs(value.numerator), value.denominator
        styles = [f"{above}/{below}", f"({above}/{below})", rf"\frac{{{above}}}{{{below}}}"]
        return str(above) if below == 1 else pick(styles + [str(above / below)] * (below in (2, 4)))

    minus = pick("-−")
    cells = [minus * (value < 0) + size(value) for value in values]
    comma, (left, right) = pick([", ", ",", " "]), pick(["()", "[]", ("", "")])
    if kind == "number":
        text = cells[0].replace(".", pick(".,"))
    elif kind == "list":
        text = left + pick([comma, "; "]).join(cells) + right + pick(["", "^T"]) * bool(right)
    elif kind == "matrix":
        rows = [comma.join(cells[:2]), comma.join(cells[2:])]
        text = pick([left + "; ".join(rows) + right, f"[[{rows[0]}], [{rows[1]}]]"])
    else:
        x, gap = pick("xX"), pick(["", " "])
        powers = ["", x, x + pick(["^2", "²", "**2", "^{2}"]), x + pick(["^3", "³"])]
        times = [pick(["", " ", "*", "·"]) * bool(power) + power for power in powers]
        terms = [f"{minus if value < 0 else '+'}{gap}{size(value)}{power}" for value, power in zip(values, times)]
        random.shuffle(terms)
        text = gap.join(terms).removeprefix("+")
    return pick(["", "", "f = ", "= ", "Answer: "]) + text + pick(["", "", ".", " (I think)", ", by hand"])


@settings(max_examples=300, derandomize=True, deadline=None)
@given(
    st.lists(fractions, min_size=4, max_size=4),
    st.sampled_from(["number", "list", "matrix", "function"]),
    fractions.filter(bool),
    st.randoms(use_true_random=True),
)
def test_a_right_answer_is_never_wrong_and_a_changed_one_never_right(values, kind, change, random):
    forms = {"number": "{}", "list": "[{}, {}, {}, {}]", "matrix": "[[{}, {}], [{}, {}]]"}
    key = key_of(forms.get(kind, "{} + ({})*x + ({})*x^2 + ({})*x^3").format(*values))
    text = written(values, kind, random)
    # Only a bare fraction before x, and a typeset one after a number, are too unclear to be right.
    is_unclear = re.search(r"/\d+[xX]|\d \\frac", text)
    assert outcome(key, text) == ("aside" if is_unclear else "right"), text
    values[0 if kind == "number" else random.randrange(4)] += change
    assert outcome(key, changed := written(values, kind, random)) != "right", changed


def test_symbols_with_a_subscript_or_the_letter_of_a_transpose():
    problem = read_problem({"kernel": "x*y", "points": ["t", "s_1"]})
    key = ValueKey(term_in(Formula.of("exp(t) + s_1"), problem), problem)
    assert [key.judge(answer).status for answer in ("e^t + s_1", "s1 + exp(t)", "e^t")] == ["right", "right", "wrong"]
