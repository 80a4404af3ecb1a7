import pytest

from symkernel import InputError
from tests.proofreading.reading import read, read_displays

GIVEN = {"A": "matrix(m, m)", "B": "matrix(m, m)", "X": "matrix(m, n)", "u": "vector(m)", "v": "vector(m)"}
GIVEN |= {"w": "vector(n)", "b": "number", "c": "number", "eta": "number"}
KERNEL = {
    "given": {"f": "function", "g": "function", "u": "point", "v": "point", "c": "number"},
    "notation": {"u": "x", "v": "x'", "K(#1, #2)": "k(#1, #2)"},
}


def last(*displays, **keys):
    return read_displays(*displays, **(keys or {"given": GIVEN}))[-1]


@pytest.mark.parametrize(
    ("tex", "text"),
    [
        (r"2\eta A u", "2*eta*(A @ u)"),
        (r"A u^T v B", "u.T @ v*(A @ B)"),
        (r"u^T v^T u v", "v.T @ u*(u.T @ v)"),
        (r"u \cdot v", "u.T @ v"),
        (r"A^{-\top} + A^{-2}", "inv(A).T + inv(A)^2"),
        (r"(u'v)'", "u.T @ v"),
        (r"b - -c", "b + c"),
        (r"-b^2", "-b^2"),
        (r"b/c \cdot \eta", "b*eta/c"),
        (r"|A| |b|", "det(A)*abs(b)"),
        (r"\|u\|_2^2 + \|v\|^4 + \|A\|_F^2", "norm2(u) + norm(v)^4 + trace(A.T @ A)"),
        (r"\log 2\pi + \log\det A + \log b^2 + \log^2 b", "log(2*pi) + log(det(A)) + log(b^2) + log(b)^2"),
        (r"tr(A)^2 + \det A \det B", "trace(A)^2 + det(A)*det(B)"),
        (r"\operatorname{tr}(c I_n)", "trace(c*diag(ones(n)))"),
        (r"A + \mathbf{0} + u \mathbf{1}_m^T", "A + u @ ones(m).T"),
        (r"e^{-b} + \sqrt[4]{c}", "exp(-b) + c^(1/4)"),
        (r"\sum_i u_i v_i + c", "sum(u[i]*v[i] for i in range(1, m + 1)) + c"),
        (r"\sum_{i,j} X_{ij}", "sum(X[i, j] for i in range(1, m + 1) for j in range(1, n + 1))"),
        (r"\sum_{i=2}^{m-1} u_{i-1}", "sum(u[i - 1] for i in range(2, m))"),
        (r"\sum_{i<j} A_{ij}", "sum(A[i, j] for i in range(1, m + 1) for j in range(1, m + 1) if i < j)"),
        (r"\prod_{c=1}^m u_c", "prod(u[c_] for c_ in range(1, m + 1))"),
        (r"[A^{-1}]_{12}", "inv(A)[1, 2]"),
        (r"c A \circ B", "c*hadamard(A, B)"),
    ],
)
def test_a_side_is_read_without_doubt(tex, text):
    reading = last(f"{tex} = 0")
    assert (reading.kind, reading.sides[0], reading.doubt) == ("claim", text, "")


@pytest.mark.parametrize(
    "tex",
    [
        "b/2c",
        r"\frac{u}{A}",
        "u^2",
        "A^{1/2}",
        "b^{(1)}",
        "b'",
        "b^T",
        "|u|",
        r"\|A\|",
        r"\|u\|_A",
        r"\exp(A)",
        r"\operatorname{diag}(A)",
        r"\log 2\pi c",
        r"2\frac12",
        r"A B \circ A",
        r"\mathbf{1}^T u",
        r"\sum_{i,j} A^{-1}_{ij}",
        r"\sum_i X_i",
        r"\sum_i u_i w_i",
        r"\min_w \|u - Xw\|",
        r"b \pm c",
        "{A B}^T",
        "(b, c)",
        r"u_1 + \hat u",
        "A w + q",
        r"\mathcal{A} + B",
        "b + ",
        r"b \cdot",
    ],
)
def test_what_is_ambiguous_or_undeclared_is_unread(tex):
    assert last(f"{tex} < 1").kind == last(f"2 \\cdot {tex} = 0").kind == "unread"


@pytest.mark.parametrize(
    "tex",
    [
        r"\log b c = 0",
        r"\log b/c = 0",
        r"\operatorname{tr} AB = 0",
        r"\operatorname{tr}(A + B)^{-1} = 0",
        r"\operatorname{tr}(A + B)(A - B) = 0",
        "b(u) = 0",
        r"\frac{\partial}{\partial c} c A = A",
        r"AB \ne BA",
        "A := B",
        "u' = u",
    ],
)
def test_a_reading_that_may_not_be_meant_has_a_doubt(tex):
    reading = last(tex)
    assert reading.doubt or reading.kind == "definition" == last("u' := u").kind


@pytest.mark.parametrize("tex", ["A w = u", "A + c = B", "u = w", "u + I = v", "X^{-1} = 0", r"\det X = 0", "u v = 0"])
def test_shapes_that_cannot_fit(tex):
    reading = last(tex)
    assert (reading.kind, reading.doubt) == ("misfit", "")


def test_sizes_that_are_assumed_equal_are_no_plain_misfit():
    assert last("A w = u", given=GIVEN, assume=["m == n"]).doubt
    assert last("A w = u", given=GIVEN, values={"m": 2, "n": 2}).kind == "claim"


def test_the_sorts_tell_a_value_from_a_product():
    assert last(r"f(x)^2 + c(f - g)(x') = k(x, x')", **KERNEL).text == "f(u)^2 + c*(f - g)(v) == K(u, v)"
    assert last(r"\langle f, k(\cdot, x)\rangle \le \|f\|", **KERNEL).text == "inner(f, K(x, u)) <= norm(f)"
    assert last("x x' = 0", **KERNEL).advice == "input_dim = 1"


def test_orders_of_matrices():
    assert last(r"A \succeq B").text == "psd(A - B)"
    assert last(r"0 \prec A").text == "pd(A)"
    assert [last(tex).kind for tex in (r"A \le B", r"u \succeq 0")] == ["unread", "unread"]


def test_a_power_gives_its_other_powers():
    keys = {"given": {"s": "number", "P": "pd(m)"}, "notation": {"s": r"\sigma^2", "P": "K^{-1}"}}
    assert last(r"\sigma^{-4} + \sigma + \sigma^{2m} = 0", **keys).sides[0] == "s^-2 + sqrt(s) + s^(2*m/2)"
    assert last("K K^{-2} = K^T", **keys).text == "inv(P) @ P^2 == inv(P).T"


def test_a_letter_in_two_fonts_waits_for_its_notation():
    displays = r"\mathbf{u} + u = 0", r"\mathbf{u} = 0"
    assert "notation" in last(*displays).advice
    assert last(*displays, given=GIVEN, notation={"u": r"\mathbf u"}).text == "u == 0"
    assert last(r"\mathbf{u}^T \mathbf{u} = \sum_i u_i^2").doubt == ""
    assert last(r"\mathbf{u}^T \mathbf{u} = \sum_i \mathbf{u}_i^2").doubt


def test_a_hole_never_moves_a_bracket():
    keys = {"given": GIVEN, "notation": {"(#1 - #2)^2": r"\langle #1 - #2 \rangle"}}
    assert last(r"\langle b - 2c \rangle = 0", **keys).sides[0] == "(b - 2*c)^2"
    assert last(r"\langle b - c + \eta \rangle = 0", **keys).kind == "unread"


def test_a_spelt_sum_or_product_keeps_to_itself():
    keys = {"given": GIVEN, "notation": {"A": r"K + \lambda I", "c": r"n\lambda"}}
    assert last(r"(K + \lambda I)^{-1} = n\lambda B", **keys).text == "inv(A) == c*B"
    assert {last(f"{tex} = B", **keys).kind for tex in (r"2K + \lambda I", r"n\lambda^2 B")} == {"unread"}


def test_a_name_that_holds_an_index_is_ambiguous():
    assert last(r"\sum_{k=1}^m \sigma_k^2 = 0", given=GIVEN, notation={"c": r"\sigma_k^2"}).kind == "unread"


def test_definitions():
    steps = read_displays(
        "C = AB", "C = BA", r"d_i := u_i - c", r"\sum_i d_i =: S", "J(w) := w^T w", "J(u) < 1", given=GIVEN
    )
    assert [step.kind for step in steps] == ["definition", "claim", *["definition"] * 3, "unread"]
    assert [step.text for step in steps[2:4]] == ["d[i] := u[i] - c", "S := sum(d[i] for i in range(1, m + 1))"]
    assert list(steps[1].problem.let) == ["C"]


def test_a_new_definition_leaves_the_older_ones_that_used_the_name():
    reading = last("C := A", "D := 2C", "C := B", "D = 2C")
    assert {name: str(text) for name, text in reading.problem.let.items()} == {"C": "A", "D": "2*C", "C_": "B"}
    assert reading.text == "D == 2*C_"


@pytest.mark.parametrize("earlier", [["C = q A"], ["C := A w"], ["C := A", "C := C + B"]])
def test_a_name_without_one_good_definition_stays_unread(earlier):
    assert last(*earlier, "C = B").kind == "unread"


def test_a_doubt_passes_through_a_definition():
    assert last(r"s := \log bc", "s = 1").doubt


def test_declarations_outrank_definitions():
    keys = {"notation": {"d[#1]": "d_{#1}", "G": "K"}}
    assert last("d_t := 1", **keys).text == "all(d[t] == 1 for t in steps)"
    assert last("d_t = 1", **keys).kind == "unread"
    assert last("K := K^T", **keys).text == "G == G.T"


def test_a_tail_binds_its_index_and_defines_nothing():
    claim, tail = read_displays(r"u_i \ge 0, \quad i = 1, \dots, m", given=GIVEN)
    assert (claim.text, tail.kind) == ("all(u[i] >= 0 for i in range(1, m + 1))", "unread")


def test_a_conclusion_has_its_premise():
    premise, conclusion = read_displays(r"b > 1 \Rightarrow b^2 > b", given=GIVEN)
    assert premise.doubt
    assert (conclusion.premises, conclusion.doubt) == (("b > 1",), "")
    assert last(r"q > 1 \Rightarrow b^2 > b").doubt


def test_a_key_binds_a_normal_column():
    keys = {"given": {"A": "matrix(m, m)"}, "notation": {"expect(#1 for z in normal(m))": r"\mathbb{E}[#1]"}}
    assert last("y := Az", r"\mathbb{E}[y^T y] = 1", **keys).text == "expect(y.T @ y for z in normal(m)) == 1"
    assert last("y := Az", "y = 0", **keys).problem.given["z"] == "vector(m)"


def test_parts_have_their_own_letters_and_definitions():
    parts = [{"from": "First", "given": {"v": "number"}}, {"from": "Second", "given": {"v": "vector(m)"}}]
    steps = read("First\n\\[ s = v^2 \\]\nSecond\n\\[ s = \\mathbf v^T \\mathbf v \\]", part=parts)
    assert [step.text for step in steps] == ["s := v^2", "s := v.T @ v"]


def test_a_name_that_is_only_assumed_about_is_a_number():
    assert last("a d > 0", assume=["a > 0", "d > 0"]).problem.given == {"a": "number", "d": "number"}
    assert last("a K = K", assume=["a > 0"], notation={"G": "K"}).kind == "unread"


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"notation": {"gama": "g"}}, "gama is not a known name"),
        ({"notation": {"K(#1, #2)": "k(#1)"}}, "same holes"),
        ({"notation": {"trace(#1)": "#1"}}, "no fixed text"),
        ({"notation": {"tarce(#1)": "t(#1)"}}, "not a known function"),
        ({"notation": {"G +": "K"}}, "cannot read"),
        ({"part": [{"from": "Absent"}]}, "part 1: no line"),
        ({"part": [{"given": {}}]}, "needs from"),
        ({"part": [{"from": "b", "kernel": "x*y"}]}, "not a key of a part"),
        ({"given": {"x": "vector(m)"}}, "already has a meaning"),
    ],
)
def test_a_mistake_in_the_problem_file_is_named(keys, message):
    with pytest.raises(InputError, match=message):
        read_displays("b = c", **keys)


def test_a_short_relation_on_a_row_of_its_own_is_no_premise():
    steps = read(r"\begin{gather} b^2 = b \\ b > 1 \end{gather}", given=GIVEN)
    assert [(step.premises, step.doubt) for step in steps] == [((), "")] * 2


@pytest.mark.parametrize(
    ("prose", "doubts"),
    [
        ("Suppose that", [True, True, False]),
        ("We assume:\n% a remark\n", [True, True, False]),
        ("Consider the system", [True, False, False]),
        (r"\textbf{Case 2.} Here $b < 0$, and so", [True, True, False]),
        (r"\item[Case (ii)] Now", [True, True, False]),
        ("Suppose that $A$ is square. Then", [False, False, False]),
        ("In this case 2 terms remain, and", [False, False, False]),
    ],
)
def test_what_the_prose_supposes_is_in_doubt_until_the_section_ends(prose, doubts):
    source = f"{prose} \\[ Au = v \\]\nHence\n\\[ BAu = Bv \\]\n\\section{{Next}}\n\\[ AB = BA \\]"
    assert [bool(reading.doubt) for reading in read(source, given=GIVEN)] == doubts


def test_a_supposition_that_is_declared_or_defines_casts_no_doubt():
    source = "Suppose that\n\\[ {} \\]\nThen\n\\[ AB = BA \\]"
    assert not read(source.format("b > 0"), given=GIVEN, assume=["b > 0"])[1].doubt
    assert [reading.doubt for reading in read(source.format("C = AB"), given=GIVEN)] == ["", ""]


def test_an_equation_about_a_letter_leaves_it_to_be_defined():
    found = read_displays("P^2 = P", "P = u u^T", "P^T = P", given=GIVEN)
    assert [reading.kind for reading in found] == ["unread", "definition", "claim"]


def test_a_display_continues_a_formula_without_a_sign():
    assert last("b = c", "A(u + v),", "= Au + Av").sides == ("A @ (u + v)", "A @ u + A @ v")


@pytest.mark.parametrize(
    ("tex", "words"),
    [
        (r"J(u) = u^T u", "Write :="),
        (r"\nabla_u u^T u = 2u", "gradient"),
        (r"\frac{\partial}{\partial u} u^T u = 2u", "gradient"),
        (r"\boldsymbol{\mathcal{A}} u = Bu", "not declared"),
        (r"\boldsymbol{\mathcal{I}} u = u", "not declared"),
        (r"z^2 \ge 0 \quad \forall z", "z is not declared"),
    ],
)
def test_the_reason_names_what_is_missing(tex, words):
    assert words in last(tex).reason


def test_a_part_spells_with_the_macros_of_its_own_lines():
    source = "\\def\\m{P} \\[ \\m = \\m \\]\nLater \\def\\m{Q}\n\\[ \\m = \\m \\]"
    part = {"from": "Later", "notation": {"B": r"\m"}}
    assert [own.text for own in read(source, given=GIVEN, notation={"A": r"\m"}, part=[part])] == ["A == A", "B == B"]


def test_a_spelling_with_a_subscript_wins_over_an_entry():
    keys = {"given": GIVEN, "notation": {"u": "x", "X[:, #1]": "x_{#1}"}}
    assert last(r"\sum_{i=1}^n x^T x_i = 0", **keys).sides[0] == "sum(u.T @ X[:, i] for i in range(1, n + 1))"


def test_a_hole_may_be_applied():
    keys = KERNEL | {"notation": {"(#1)(u) - (#1)(v)": r"\Delta[#1]"}}
    assert last(r"\Delta[f + g] = 0", **keys).sides[0] == "(f + g)(u) - (f + g)(v)"


def test_each_conclusion_in_a_run_of_arrows_is_asserted():
    run = read_displays(r"Au = v \iff BAu = Bv \Rightarrow u^T BAu = u^T Bv", given=GIVEN)
    assert [(bool(own.doubt), len(own.premises)) for own in run] == [(True, 0), (False, 1), (False, 2)]
    pair = read_displays(r"Au = v \Rightarrow BAu = Bv, \quad Bu = v \Rightarrow ABu = Av", given=GIVEN)
    assert [bool(own.doubt) for own in pair[:3]] == [True, False, True]


def test_the_short_angle_brackets_of_katex():
    assert last(r"\lang u, v \rang = 0").sides[0] == "u.T @ v"


def test_a_misfit_with_the_identity_says_that_it_is_square():
    assert "a square matrix and m×n" in last("I + X = X").reason


@pytest.mark.parametrize(("between", "is_constraint"), [("", True), ("% a\n", True), ("Note that", False)])
def test_constraints_may_run_on_into_the_next_display(between, is_constraint):
    source = f"\\[ \\min_u u^T A u \\quad \\text{{s.t.}} \\quad u^T u = 1 \\]\n{between}\n\\[ u^T v = 0 \\]"
    assert bool(read(source, given=GIVEN)[-1].doubt) == is_constraint


@pytest.mark.parametrize(
    ("below", "clauses"),
    [
        (r"_{i,j\le c}", "for i in M for j in M if i <= c if j <= c"),
        (r"_{2\le i,j\le m}", "for i in range(2, m + 1) for j in range(2, m + 1)"),
        (r"_{i\ne j=1}^m", "for i in M for j in M if i != j"),
        (r"_{1\le i<j\le m}", "for i in M for j in M if i < j"),
        (r"_{i,j,i\ne j}", "for i in M for j in M if i != j"),
        (r"_{i,j\ge2}^m", "for i in range(2, m + 1) for j in range(2, m + 1)"),
    ],
)
def test_a_list_of_indices_shares_what_is_said_of_it(below, clauses):
    assert last(rf"\sum{below} A_{{ij}} = 0").sides[0] == f"sum(A[i, j] {clauses.replace('M', 'range(1, m + 1)')})"


@pytest.mark.parametrize(
    "displays",
    [
        [r"\sum_{t=m}^1 u_t = 0"],
        [r"\sum_{t=10}^1 u_t = 0"],
        [r"\sum_{j=1, j\ne i}^m (u_j - u_i) = 0"],
        [r"\max_{0\le t\le 1} t(1 - t) = 0"],
        [r"d_i = u_i, \quad i = 1, \dots, m - 1", r"\sum_i d_i = 0"],
        ["d_1 := 0", "d_i := u_i", r"\sum_i d_i = 0"],
        [r"\sum_i u_i^2 = u_m"],
    ],
)
def test_a_range_that_is_not_plain_is_unread(displays):
    assert last(*displays).kind == "unread"


def test_a_parameter_may_stand_under_a_sum():
    assert last(r"s_i := \sum_{j\ne i} A_{ij}").text == "s[i] := sum(A[i, j] for j in range(1, m + 1) if j != i)"
    assert read_displays(r"s_i := u_i, \quad i = 1, \dots, m", given=GIVEN)[0].kind == "definition"


def test_a_product_ends_before_another_that_does_not_use_its_index():
    each = "for i in range(1, m + 1)"
    assert last(r"\prod_i u_i / \prod_i v_i = 0").sides[0] == f"prod(u[i] {each})/prod(v[i] {each})"
    assert last(r"\prod_i u_i \prod_{j<i} v_j = 0").sides[0].endswith(f"if j < i) {each})")


def test_an_odd_root_keeps_the_sign():
    assert last(r"\sqrt[3]{c} = 0").sides[0] == "c^(1/3) if c >= 0 else -(-c)^(1/3)"


def test_a_premise_serves_only_its_own_conclusion():
    steps = read(r"\begin{align} b > 0 &\Rightarrow |b| = b \\ b < 0 &\Rightarrow |b| = b \end{align}", given=GIVEN)
    assert [step.premises for step in steps] == [(), ("b > 0",), (), ("b < 0",)]
    assert not read_displays(r"u_i > 0 \Rightarrow u_j > 0, \quad i, j = 1, \dots, m", given=GIVEN)[1].premises


@pytest.mark.parametrize(
    "displays",
    [
        [r"\log(b + c)(b - c) = 0"],
        [r"\sin(b + c)\eta = 0"],
        [r"\operatorname{tr}[A + B]^{-1} = 0"],
        [r"\operatorname{tr} A \cdot B = 0"],
        [r"\log\det A \det B = 0"],
        ["T = A + B"],
        ["I = b + c"],
        ["A' = BAB^{-1}"],
        [r"\pi = b/c", r"1 - \pi = 0"],
        ["s := b + c", r"s \leftarrow 2s", "s = 2b + 2c"],
        ["u^T v' = 0"],
        [r"u \otimes v = 0"],
        ["|A + uv^T| = |A| |1 + v^T A^{-1} u|"],
        [r"u \times u = 0"],
        [r"A \succeq c \cdot 0"],
    ],
)
def test_another_likely_meaning_bars_a_refutation(displays):
    assert last(*displays).doubt


def test_a_derivative_is_one_even_where_d_is_declared():
    assert last(r"\frac{d}{dt} t^2 = 0", given={"u": "vector(d)", "t": "number"}).sides[0] == "diff(t^2, t)"
    assert last(r"\frac{d}{d + t} = 0", given={"u": "vector(d)", "t": "number"}).sides[0] == "d/(d + t)"


def test_a_primed_point_is_no_transpose():
    assert last("k(x, x') = 1", given={"u": "point"}, notation={"u": "x", "K": "k"}).kind == "unread"


def test_a_bracket_of_numbers_after_a_function_may_be_a_factor():
    assert last(r"\|f(1 - c)\| = 0", **KERNEL).doubt


@pytest.mark.parametrize("displays", [["b = c", "+ 7"], ["b = c", "- 7"], ["b +", "c = 7"], ["b", "+ c = 7"]])
def test_a_side_that_runs_through_two_displays_is_unread(displays):
    assert last(*displays).kind == "unread"
    assert [step.kind for step in read_displays("b = c", "-b = -c", given=GIVEN)] == ["claim", "claim"]


def test_a_power_on_the_bracket_of_a_spelling():
    def mean(spelling, tex):
        return last(f"{tex} = 0", given=GIVEN, notation={"expect(#1 for z in normal(m))": spelling})

    assert mean("E #1", "E[u^T z]^2").kind == "unread"
    assert mean("E(#1)", "E(u^T z)^2").doubt
    assert not mean("E[#1]", "E[u^T z]^2").doubt


def test_a_number_that_is_spelt_as_a_square_is_not_negative():
    assert list(map(str, last(r"\sigma^2 > 0", given=GIVEN, notation={"c": r"\sigma^2"}).problem.assume)) == ["c >= 0"]


def test_a_definition_in_the_prose_puts_an_earlier_one_in_doubt():
    assert read("\\[ s := b \\]\nNow $s := c$.\n\\[ s = c \\]", given=GIVEN)[1].doubt
    assert not read("Let $s := b$:\n\\[ s := b \\]\n\\[ s = c \\]", given=GIVEN)[1].doubt


def test_a_power_of_a_hole_gives_no_other_powers():
    keys = {"given": GIVEN, "notation": {"norm2(#1)": "#1^2"}}
    assert last("(u + v)^2 = b", **keys).text == "norm2(u + v) == b"
