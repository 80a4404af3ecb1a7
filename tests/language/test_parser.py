"""The parser against Python's own, and against the unparser."""

import ast
import pickle
import sys
from fractions import Fraction

import pytest
from flint import fmpq
from hypothesis import given, settings
from hypothesis import strategies as st

from symkernel.errors import InputError, LimitError
from symkernel.language.formulas import Formula
from symkernel.language.numerals import numeral
from symkernel.language.parser import is_name, parse
from symkernel.language.unparser import unparse
from tests.reference import fraction

INFIX = ["+", "-", "*", "/", "@", "^", "**", "<", "==", ">=", "and", "or"]
FORMS = [
    *(f"{{}} {sign} {{}}" for sign in INFIX),
    *(f"({{}}) {sign} ({{}})" for sign in INFIX),
    *["-{}", "(not {})", "({}).T", "g({}, {})", "({})({})", "M[{}, {}]", "v[{}:{}]", "v[:{}]", "[{}, {}]"],
    *["({} if {} else {})", "sum({} for t in {} if {})", "[{} for t in {} for s in {}]", "where({}, ridge={})"],
]


@st.composite
def texts(draw, depth=3):
    if not depth or not draw(st.integers(0, 5)):
        return draw(st.sampled_from(["a", "b", "c", "gamma", "x1"]))
    form = draw(st.sampled_from(FORMS))
    return form.format(*(draw(texts(depth - 1)) for _ in range(form.count("{}"))))


class Flattened(ast.NodeTransformer):
    """Brackets within a chain of `and`, or of `or`, mean nothing."""

    def visit_BoolOp(self, node):
        parts = self.generic_visit(node).values
        node.values = [v for p in parts for v in (p.values if type(getattr(p, "op", 0)) is type(node.op) else [p])]
        return node


def by_python(text):
    return ast.dump(Flattened().visit(ast.parse(text.replace("^", "**"), mode="eval")))


def bracketed(node):
    """The text of a tree with every operand in brackets, so that Python sees the tree's own grouping."""
    if node.kind not in ("sum", "product", "compare", "and", "or", "power", "negative", "not"):
        return unparse(node)
    first, *rest = (f"({bracketed(child)})" for child in node.children)
    if not rest:
        return ("-" if node.kind == "negative" else "not ") + first
    signs = node.label[-len(rest) :] if node.label else ["**" if node.kind == "power" else node.kind] * len(rest)
    return first + "".join(f" {sign} {part}" for sign, part in zip(signs, rest))


@settings(max_examples=200)
@given(texts())
def test_precedence_is_pythons_and_unparsing_keeps_it(text):
    tree = parse(text)
    written = unparse(tree)
    assert by_python(bracketed(tree)) == by_python(written) == by_python(text)
    assert unparse(parse(written)) == written


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("-a^2", "-(a^2)"),
        ("a^b^c", "a^(b^c)"),
        ("a^-b*c", "(a^(-b))*c"),
        ("a + b^c*d", "a + ((b^c)*d)"),
        ("not a < b and c", "(not (a < b)) and c"),
        ("M.T^2", "(M.T)^2"),
        ("a if b else c if d else e", "a if b else (c if d else e)"),
        ("x² − 2·x₁ ≤ y⁻¹", "x^2 - 2*x1 <= y^-1"),
        ("cos(2·π·x)", "cos(2*pi*x)"),
        ("x₁₂¹⁰", "x12^10"),
        ("a +\n  b", "a + b"),
        ("1e2 + .5 + 2.", "100 + 0.50 + 2"),
    ],
)
def test_two_spellings_give_one_tree(text, meaning):
    assert parse(text) == parse(meaning)
    assert hash(parse(text)) == hash(parse(meaning))


@pytest.mark.parametrize(
    ("text", "written"), [("0.5^2", "(1/2)^2"), ("a/0.5", "a/(1/2)"), ("2^0.5", "2^(1/2)"), ("(-2)^a", "(-2)^a")]
)
def test_fractions_and_signs_get_their_brackets(text, written):
    assert unparse(parse(text)) == written


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("2x", r"Write \*"),
        ("2(x + 1)", r"Write \*"),
        ("1 5", "an operator"),
        ("a = b", "=="),
        ("|x|", "abs"),
        ("Y' @ Y", r"\.T"),
        ("np.exp(x)", r"exp\(v\)"),
        (r"\frac{1}{2}", "LaTeX"),
        ("0,5", "point"),
        ("(1 + x", "the text ends"),
        ("", "the text ends"),
        ("_a", "starts with a letter"),
        ("x.real", r"\.T"),
        ("a if b", "else"),
        ("½*x", r"\(1/2\)"),
        ("1½", r"\(1/2\)"),
        ("x¾", r"\(3/4\)"),
        *[(text, "digits 0 to 9") for text in ("Ⅷ", "①", "٣", "x３")],
        *[(text, r"Write \*") for text in ("2π", "πx", "aπ")],
        *[(text, "plain") for text in ("𝑥*𝑦", "ｘ", "ℯ^x", "𝜋", "ﬁt")],
        *[(text, "Latin") for text in ("х*у", "Κ(0, 1)", "lоss")],
        *[(text, "power") for text in ("2ⁿ", "eˣ", "Aᵀ", "x²3", "x²₁", "x¹⁻²", "3¹⁄₂", "x².5", "10₂", "x⁻")],
        ("√2", "sqrt"),
    ],
)
def test_a_mistake_is_named_with_its_fix(text, advice):
    with pytest.raises(InputError, match=advice):
        parse(text)


@settings(max_examples=100)
@given(st.lists(st.sampled_from([*INFIX, *"()[],:.=", "a", "2", "T", "if", "else", "for", "in", "not"]), max_size=7))
def test_any_tokens_are_read_or_refused(tokens):
    try:
        written = unparse(parse(" ".join(tokens)))
    except InputError as error:
        assert str(error).startswith("cannot read")
    else:
        assert unparse(parse(written)) == written


@pytest.mark.parametrize(
    "text", ["(" * 5000 + "1" + ")" * 5000, "-" * 5000 + "1", "M" + ".T" * 5000, "1e999999999"], ids=lambda t: t[:4]
)
def test_input_past_a_limit_is_refused(text):
    with pytest.raises(LimitError):
        parse(text)


def test_a_long_sum_is_not_deep():
    assert len(parse(" + ".join(["a"] * 5000)).children) == 5000


@pytest.mark.parametrize("mantissa", ["0", "007", "-0.1", "+.5", "2.", "123456789012345678901234567890.0123456789"])
def test_decimals_are_read_as_fractions_reads_them(mantissa):
    for text in (mantissa + exponent for exponent in ["", "e0", "e3", "E-20", "e+0005"]):
        assert fraction(numeral(text)) == Fraction(text)


def test_numerals():
    assert numeral(" −1.5 / 2 ") == fmpq(-3, 4)
    assert numeral("9" * 5000) == fmpq(10) ** 5000 - 1
    assert {numeral(text) for text in ["", "1 5", "1/0", "1,5", "nan", "0x10", "--1", "a"]} == {None}


def test_loops_and_roots_bind_their_own_names():
    assert Formula.of("sum(t*c for t in steps) + root(z^2 - 2, k)").names() == {"c", "steps", "k"}
    assert Formula.of("sum(t for t in range(1, t))").names() == {"t"}


def test_trees_pickle():
    tree = parse("sum(0.5*gamma[t] for t in steps) > 0")
    assert pickle.loads(pickle.dumps(tree)) == tree


@pytest.mark.parametrize("text", ["λ", "σ_1", "ℓ", "µ", "ϕ", "π_1", "π2", "xᵢ", "größe", "шум", "三"])
def test_other_letters_are_names(text):
    assert is_name(text)
    assert Formula.of(text).names() == {text}


def test_no_numeral_of_any_script_is_part_of_a_name():
    numerals = [c for c in map(chr, range(128, sys.maxunicode)) if c.isnumeric() and not c.isalpha()]
    assert "½" in numerals
    assert [c for c in numerals if is_name(c) or is_name("x" + c)] == []
