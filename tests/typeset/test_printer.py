"""Printed formulas, read back by ordinary convention, have the values that they were printed from."""

import re

import pytest
from flint import fmpq
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from symkernel import Ridge, check, derive
from symkernel.errors import InputError, LimitError, UndefinedError
from symkernel.exact.deciding.signs import NumericCase
from symkernel.language.building import each, negative, number, power, product_of, word
from symkernel.language.definitions import filled
from symkernel.language.operators import PRODUCT, SUM
from symkernel.language.sorts import FUNCTION, NUMBER
from symkernel.language.substitution import bound_variable, rewrite
from symkernel.language.terms import Applied, Variable
from symkernel.language.tidying import tidy
from symkernel.language.words import VOCABULARY
from symkernel.provers.showing.forms import INDICATOR
from symkernel.spaces.evaluator import ClaimEvaluator, setting_of
from symkernel.typeset.calculus import BINDER_LAYOUTS
from symkernel.typeset.document import Document, equation
from symkernel.typeset.forms import SET, UNTIL
from symkernel.typeset.glossary import meanings
from symkernel.typeset.latex import Printer
from symkernel.typeset.layouts import LAYOUTS
from symkernel.typeset.notation import Notation
from symkernel.typeset.style import Style
from symkernel.typeset.writers import as_tex
from tests.derivations.samples import example_of
from tests.typeset.reader import AmbiguousError, displayed, read, tabulated

CONSTANTS = {Variable("b"): fmpq(7, 3), Variable("c"): fmpq(-5, 11), Variable("z"): fmpq(13, 2)}
NAMES = {symbol.name: symbol for symbol in CONSTANTS}
SETTING = setting_of(Ridge("1 + x*y", [2, 5], [3, -7], ridge=17)._problem.context)
STEP = bound_variable("t", NUMBER)


def parse(text):
    return filled(text, **NAMES, g=Variable("g", FUNCTION), t=STEP, p=bound_variable("p", NUMBER))


def value(term):
    with NumericCase():
        return ClaimEvaluator(SETTING, CONSTANTS).value(term)


def operation(entry, signs, parts):
    rest = st.lists(st.tuples(st.sampled_from(signs), parts), min_size=1, max_size=3)
    return st.builds(
        lambda first, rest: Applied(
            entry, [first, *(part for _, part in rest)], (signs[0], *(sign for sign, _ in rest))
        ),
        parts,
        rest,
    )


def over_steps(label, body):
    return word(label, each(product_of([body, word("y[]", STEP)]), (STEP, word("steps"))))


def larger(parts):
    return st.one_of(
        operation(SUM, "+-", parts),
        operation(PRODUCT, "*/", parts),
        parts.map(negative),
        parts.map(lambda part: word("abs", part)),
        st.builds(lambda base, k: power(base, number(k)), parts, st.sampled_from([-2, -1, 1, 2, 3])),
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
        printer = Printer(Notation(names=NAMES), room)
        tex = printer.tex(tree, flat=flat)
        if not printer.abridged and r"\in" not in tex and ":" not in tex:
            assert value(parse(read(tex)[0])) == expected, tex


@settings(max_examples=60)
@given(st.lists(TREES, min_size=4, max_size=8))
def test_a_long_equation_reads_back_across_its_lines(terms):
    tree = Applied(SUM, terms, ("+", *"-+-+-+-"[: len(terms) - 1]))
    expected = defined_value(tree)
    document = Document("", notation=Notation(names=NAMES))
    document.show(equation(NAMES["z"], tree, tree))
    tex = as_tex(document, Style(fragment=True))
    assume("Abridged" not in tex)
    (lines,) = displayed(tex)
    assert [value(side) for side in parse(read(lines)[0]).parts[1:]] == [expected] * 2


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


def test_a_loop_hides_no_variable_of_a_loop_around_it():
    inner = filled("sum(y[t] * u for t in steps)", u=word("y[]", STEP))
    term = word("sum", each(inner, (STEP, word("steps"))))
    assert value(parse(read(Printer().tex(term))[0])) == value(term) == 16


def test_every_entry_can_be_printed():
    assert {entry.layout for entry in (*VOCABULARY.values(), UNTIL, SET, INDICATOR)} == {
        None,
        *LAYOUTS,
        *BINDER_LAYOUTS,
    }
    for entry in VOCABULARY.values():
        for parts in meanings([Applied(entry, sort=NUMBER)]):
            assert all(Printer().tex(part) for part in parts if not isinstance(part, str))


@pytest.mark.parametrize(
    "tex", [r"\input{x}", r"\def\a{}", "$", "a}", "{a", "a_b_c", "%", "", "a+b", r"\hat", "^^5c", "é", 3, "W" * 9]
)
def test_notation_is_held_to_symbols(tex):
    with pytest.raises(InputError, match="notation: a"):
        Notation({"a": tex})
