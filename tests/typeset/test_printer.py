"""Printed formulas, read back by ordinary convention, have the values that they were printed from."""

import re

import pytest
from flint import fmpq
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from symkernel import Ridge, check, derive
from symkernel.errors import InputError, LimitError, UndefinedError
from symkernel.exact.deciding.signs import NumericCase
from symkernel.language.parser import parse
from symkernel.language.tree import Node, call, name, number, rewrite
from symkernel.problems.evaluation import ClaimEvaluator, setting_of
from symkernel.typeset.arithmetic import tidy
from symkernel.typeset.document import Document, equation
from symkernel.typeset.latex import Printer
from symkernel.typeset.notation import Notation
from symkernel.typeset.writers import as_tex
from tests.derivations.samples import example_of
from tests.typeset.reader import AmbiguousError, displayed, read, tabulated

CONSTANTS = {"b": fmpq(7, 3), "c": fmpq(-5, 11), "z": fmpq(13, 2)}
SETTING = setting_of(Ridge("1 + x*y", [2, 5], [3, -7], ridge=17)._problem, 1)


def value(node):
    with NumericCase():
        return ClaimEvaluator(SETTING, CONSTANTS).value(node)


def operation(kind, signs, parts):
    rest = st.lists(st.tuples(st.sampled_from(signs), parts), min_size=1, max_size=3)
    return st.builds(
        lambda first, rest: Node(kind, [first, *(part for _, part in rest)], (signs[0], *(sign for sign, _ in rest))),
        parts,
        rest,
    )


def over_steps(label, body):
    weighted = Node("product", [body, parse("y[t]")], ("*", "*"))
    return call(label, Node("each", [weighted, Node("for", [name("steps")], "t")]))


def larger(parts):
    return st.one_of(
        operation("sum", "+-", parts),
        operation("product", "*/", parts),
        parts.map(lambda part: Node("negative", [part])),
        parts.map(lambda part: call("abs", part)),
        st.builds(lambda base, k: Node("power", [base, number(k)]), parts, st.sampled_from([-2, -1, 1, 2, 3])),
        st.builds(over_steps, st.sampled_from(["sum", "prod", "max"]), parts),
    )


LEAVES = st.one_of(
    st.sampled_from(["b", "c", "z", "a", "x[1]", "y[2]"]).map(parse),
    st.builds(fmpq, st.integers(-30, 30), st.sampled_from([1, 1, 2, 7])).map(number),
)
TREES = st.recursive(LEAVES, larger, max_leaves=12)


def defined_value(tree):
    try:
        return value(tree)
    except (UndefinedError, LimitError):
        assume(False)


@settings(max_examples=400)
@given(TREES)
def test_a_tree_reads_back_at_any_width(tree):
    expected = defined_value(tree)
    for room, flat in [(10_000, False), (10_000, True), (150, False), (70, False)]:
        printer = Printer(Notation(symbols=CONSTANTS), room)
        tex = printer.tex(tree, flat=flat)
        if not printer.abridged and r"\in" not in tex and ":" not in tex:
            assert value(parse(read(tex)[0])) == expected, tex


@settings(max_examples=60)
@given(st.lists(TREES, min_size=4, max_size=8))
def test_a_long_equation_reads_back_across_its_lines(terms):
    tree = Node("sum", terms, ("+", *"-+-+-+-"[: len(terms) - 1]))
    expected = defined_value(tree)
    document = Document("", notation=Notation(symbols=CONSTANTS))
    document.show(equation(name("z"), tree, tree))
    tex = as_tex(document, fragment=True)
    assume("Abridged" not in tex)
    (lines,) = displayed(tex)
    assert [value(side) for side in parse(read(lines)[0]).children[1:]] == [expected] * 2


@settings(max_examples=150)
@given(TREES)
def test_tidying_keeps_the_value(tree):
    assert defined_value(tree) == value(rewrite(tree, tidy))


@pytest.mark.parametrize(
    "tex", ["b/c z", r"b/c \cdot z", "b/c/z", r"2 \frac{1}{2}", "b 2", "b^{2}^{3}", r"\frac{b}{c}^{2}"]
)
def test_the_reader_refuses_what_is_ambiguous(tex):
    with pytest.raises(AmbiguousError):
        read(tex)


def test_the_reader_minds_brackets():
    texts = ["b - (c + z)", "b - c + z", "-b^{2}", "(-b)^{2}"]
    assert len({value(parse(read(text)[0])) for text in texts}) == len(texts)


RUN = Ridge("(1 + x*y)^2", ["-1/2", 1, 3], [-6, "2/3", 1], ridge="1/2")
READABLE = [
    *((label, None) for label in ("ensemble_identity", "ensemble_gain", "ridge_identity", "determinant_identity")),
    *((label, None) for label in ("variance_range", "elliptical_potential", "orthogonal_errors")),
    ("ridge_identity", RUN),
    ("loss >= objective", RUN),
    ("sum(-y[t]/(1 - d[t]/3) for t in steps) != max(gamma[t] for t in steps)^2", RUN),
]


@pytest.mark.parametrize("fragment", [False, True])
@pytest.mark.parametrize(("claim", "problem"), READABLE)
def test_the_equations_of_a_derivation_read_back_as_true_claims(claim, problem, fragment):
    problem = problem or example_of(claim)
    _, _, workings = derive(claim, problem).latex(fragment=fragment).partition("On this data")
    workings = workings.partition(r"\end{align*}")[2]  # what comes first is the data
    exact = (re.sub(r"\\approx -?[\d.]+", "", lines) for lines in displayed(workings))
    claims = [*(text for lines in exact for text in read(lines)), *tabulated(workings)]
    assert len(claims) >= 5
    for text in claims:
        assert check(text, problem).status == "holds", text


@pytest.mark.parametrize(
    ("text", "tex"),
    [
        ("gamma[t]", r"\gamma_{t}"),
        ("fhat[p]", r"\hat{f}_{p}"),
        ("x1^2", r"(x^{(1)})^{2}"),
        ("1/(1 + b/c)", r"\frac{1}{1 + b / c}"),
        ("g * (1 + x)", r"g \cdot (1 + x)"),
        ("3 * (-2)", r"3 \cdot (- 2)"),
    ],
)
def test_notation(text, tex):
    assert Printer().tex(parse(text)) == tex


@pytest.mark.parametrize(
    "tex", [r"\input{x}", r"\def\a{}", "$", "a}", "{a", "a_b_c", "%", "", "a+b", r"\hat", "^^5c", "é", 3, "W" * 9]
)
def test_notation_is_held_to_symbols(tex):
    with pytest.raises(InputError, match="notation: a"):
        Notation({"a": tex})
