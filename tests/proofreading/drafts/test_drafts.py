import random
import tomllib
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from symkernel.proofreading.declarations import read_declarations
from symkernel.proofreading.drafts import draft
from symkernel.proofreading.reader import readings
from symkernel.tex.papers import paper_of


def paper(*displays, prose=""):
    """The prose is line 1, and each display has a line of its own."""
    return paper_of("\n".join([prose, *(rf"\[ {display} \]" for display in displays)]))


def keys(*displays, prose=""):
    return {"given": {}, "assume": [], "notation": {}} | tomllib.loads(draft(paper(*displays, prose=prose)))


def kinds(*displays, prose=""):
    """What the reader makes of each step, with the draft as its problem."""
    own = paper(*displays, prose=prose)
    return [reading.kind for reading in readings(own, read_declarations(tomllib.loads(draft(own)), own))]


@pytest.mark.parametrize(
    ("display", "expected"),
    [
        (r"u^T A v \le \frac{1}{s}", {"u": "vector(m)", "A": "matrix(m, m2)", "v": "vector(m2)", "s": "number"}),
        (r"u^T A^{-1} v \le 1", {"u": "vector(m)", "A": "matrix(m, m)", "v": "vector(m)"}),
        (r"\det(X^T X + \lambda I_p) \ge 0", {"X": "matrix(m, p)", "lambda": "number"}),
        (r"\operatorname{tr}(AB) \le \log C", {"A": "matrix(m, m2)", "B": "matrix(m2, m)", "C": "number"}),
        (r"\sum_{i=1}^n v_i^2 = \|v\|^2", {"v": "vector(n)"}),
        (r"\sum_{i=1}^n \|v_i\|^2 \ge 0", {"v_all": "matrix(n, m)"}),
        (r"A B + 1 \le 2^B", {"A": "number", "B": "number"}),
        (r"\mathbf{u} + \mathbf{v} = \mathbf{v} + \mathbf{u}", {"u": "vector(m)", "v": "vector(m)"}),
        (r"u + v = v + u", {"u": "number", "v": "number"}),
        (r"\begin{pmatrix} 1 & 2 \\ 3 & 4 \end{pmatrix} v = 2 v", {"v": "vector(2)"}),
        (
            r"\det \begin{pmatrix} A & b \\ b^T & c \end{pmatrix} \le \det A",
            {"A": "matrix(m, m)", "b": "vector(m)", "c": "number"},
        ),
        (r"f(u) \le \|f\|_{\mathcal H} \sqrt{k(u, v)}", {"f": "function", "u": "point", "v": "point"}),
        (r"y' X X' y \ge 0", {"y": "vector(m)", "X": "matrix(m, m2)"}),
        (r"\sum_{i=1}^n k(u, u_i) \le 1", {"u": "point", "u_all": "points(n)"}),
        (r"k(u, u') \le 1", {"u": "point", "u_prime": "point"}),
    ],
)
def test_a_formula_gives_its_letters_their_sorts(display, expected):
    assert keys(display)["given"] == expected
    assert kinds(display) == ["claim"]


def test_each_line_has_its_evidence():
    text = draft(paper("a + b = b + a", r"1 / a \le 1"))
    assert 'a = "number"  # forced by line 3' in text
    assert 'a = "number"  # a guess: nothing forces it' in draft(paper("a + b = b + a"))


def test_what_the_prose_states_is_declared_and_the_rest_is_only_offered():
    displays = [r"\operatorname{tr}(X^T A X + \lambda B) \ge 0"]
    stated = keys(*displays, prose=r"$X \in \mathbb{R}^{N \times D}$, $A \succeq 0$ and $0 < \lambda \le 1$")
    assert stated["given"] == {"X": "matrix(N, D)", "A": "psd(N)", "B": "matrix(D, D)", "lambda": "number"}
    assert stated["assume"] == ["lambda > 0", "lambda <= 1"]
    assert keys(*displays)["assume"] == []
    assert '# "psd(A)",' in draft(paper(*displays))
    assert '# "lambda > 0",' in draft(paper(*displays))


def test_the_bounds_of_two_cases_are_not_both_assumed():
    assert keys("t^3 \\le t", prose="If $t > 1$ or $t < 0$")["assume"] == ["t > 1"]


def test_a_letter_that_is_always_squared_is_one_name():
    assert keys(r"\sigma^2 \le \sigma^{-4}")["notation"] == {"sigma_2": r"\sigma^2"}
    assert keys(r"\sigma^2 \le \sigma")["given"] == {"sigma": "number"}


def test_a_name_that_the_paper_defines_is_left_out():
    displays = [r"C = A + I", r"\sqrt{s} =: r", r"r C = C r"]
    assert keys(*displays)["given"].keys() == {"A", "s"}
    assert kinds(*displays) == ["definition", "definition", "claim"]
    assert "C" in keys(*displays[::-1])["given"]


def test_a_letter_that_cannot_be_a_name_gets_another():
    assert keys(r"x^T x \ge 0")["notation"] == {"x0": "x"}
    assert keys(r"K \, k(u, u) \ge 0")["notation"] == {"K(#1, #2)": "k(#1, #2)", "K0": "K"}
    assert kinds(r"\mathbf{v}^T \mathbf{v} \ge v") == ["claim"]


def test_a_family_of_functions_is_an_ensemble():
    display = r"\|f - \sum_{i=1}^M c_i g_i\|_{\mathcal H} \ge 0"
    assert keys(display)["notation"] == {"fhat[#1]": "g_{#1}", "w[#1]": "c_{#1}", "f": "f", "n": "M"}
    assert kinds(display) == ["claim"]


def test_a_member_of_a_family_is_no_given_of_its_own():
    assert keys(r"\sum_{i=1}^n v_i \ge v_1 + v_*")["given"] == {"v_all": "vector(n)", "v_star": "number"}


@pytest.mark.parametrize("at", range(4))
@pytest.mark.parametrize("slip", [r"\det(X X^T + I_D) \ge 0", r"\log X \ge 0"])
def test_a_slip_is_outvoted_wherever_it_stands(slip, at):
    displays = [rf"\det(X^T X + {count} I_D) \le \det(X X^T + I_N)" for count in (2, 3, 4)]
    assert "do not fit" not in draft(paper(*displays))
    displays.insert(at, slip)
    assert keys(*displays)["given"] == {"X": "matrix(N, D)"}
    assert [line for line in draft(paper(*displays)).splitlines() if "do not fit" in line] == [
        f"# The shapes of line {at + 2} do not fit these. It has a slip, or a letter needs a [[part]]."
    ]


def test_the_name_of_a_file_stays_in_its_comment():
    own = paper_of("\\[ a' + a_{\\text{\"x\x1b]}} \\le 1 \\]", 'one\nassume = ["1 > 2"]\n.tex')
    assert tomllib.loads(draft(own))["assume"] == []
    assert draft(own).replace("\n", "").isprintable()


SHAPES = {"A": "pp", "B": "pq", "C": "qq", "u": "p1", "v": "q1", "w": "p1", "s": "11", r"\lambda": "11"}


def formula(choose, rows, columns, depth):
    """LaTeX of this shape, where 1 is the size of a number."""

    def part(own_rows=rows, own_columns=columns):
        return formula(choose, own_rows, own_columns, depth - 1)

    if depth <= 0:
        names = [name for name, shape in SHAPES.items() if shape == rows + columns]
        return choose(names or [rf"{name}^\top" for name, shape in SHAPES.items() if shape == columns + rows])
    inner, size = choose("pq1"), choose("pq")
    forms = [
        lambda: f"({part()} + {part()})",
        lambda: f"({part(rows, inner)} {part(inner, columns)})",
        lambda: rf"({part(columns, rows)} + {part(columns, rows)})^\top",
        lambda: rf"\frac{{{part()}}}{{{part('1', '1')}}}",
        lambda: formula(choose, rows, columns, 0),
    ]
    if rows == columns == "1":
        forms += [lambda: rf"(\det({part(size, size)}))", lambda: rf"\|{part(size, '1')}\|"]
    elif rows == columns:
        forms += [lambda: f"({part()} + I_{rows})^{{-1}}"]
    return choose(forms)()


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.integers(0, 10**6))
def test_formulas_that_have_shapes_have_no_misfit_under_the_draft(seed):
    choose, displays = random.Random(seed).choice, []
    for _ in range(choose([1, 2, 5])):
        shape = choose("pq1"), choose("pq1")
        displays.append(" = ".join(f"2 {formula(choose, *shape, choose([1, 2, 3]))}" for _ in range(2)))
    assert Counter(kinds(*displays)) == {"claim": len(displays)}, displays


PIECES = r"""x y' K k T I G a n \lambda \mathbf{x} \hat{f} \mathcal{L} _i _{ij} _n _1 _* _{\foo}
^2 ^T ^{-1} ^{(i)} (x) (x,y) (x_i) + - = = := \le
\sum_{i=1}^n \sum_{j=1}^T \|f\|_{\mathcal{H}} \|g_i\|_{\mathcal{H}} I_n I_0 \log \det é _{\text{if}}"""


@settings(max_examples=100, deadline=None, derandomize=True)
@given(st.integers(0, 10**6))
def test_any_draft_loads(seed):
    choices = random.Random(seed).choices
    own = paper(*(" = ".join(" ".join(choices(PIECES.split(), k=3)) for _ in range(2)) for _ in range(6)))
    text = draft(own)
    assert "until this is settled" not in text
    assert len(read_declarations(tomllib.loads(text), own)) == 1


def test_a_given_that_the_paper_may_define_has_a_warning():
    warning, use = "line 2 may define it", r"v^T A v \ge 0"
    assert warning in draft(paper("A_{ij} = k(u_i, u_j)", use))
    assert warning not in draft(paper(r"A_{ij} \le k(u_i, u_j)", use))
