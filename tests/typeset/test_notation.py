"""Under any notation, a page says what was checked, and no two things on it look alike."""

import random
import re
from functools import cache
from itertools import combinations

import pytest

from symkernel import Kernel, Ridge, check, derive
from symkernel.errors import InputError
from symkernel.language.definitions import filled
from symkernel.language.words import VOCABULARY
from symkernel.typeset.glossary import default_named
from symkernel.typeset.latex import Printer
from symkernel.typeset.notation import Notation
from symkernel.typeset.style import PAGE_WIDTH
from symkernel.typeset.tex_writer import TexWriter
from tests.derivations.samples import SYMBOLIC, example_of
from tests.typeset.reader import displayed, read, tabulated

# Each notation, with its value where σ = 3, μ = 5 and ν = 7.
COMPOUND = {
    r"\sigma^2": "9",
    r"\mu\nu": "35",
    r"2\sigma": "6",
    r"\mu^{-1}": "1/5",
    r"\nu\sigma^2": "63",
    r"(2\mu)": "10",
}
DEFAULTS = {entry.name: default for entry in VOCABULARY.values() if (default := default_named(entry.name))}
LETTERS = {"sigma": "3", "mu": "5", "nu": "7"}


def with_values(text, values):
    return re.sub(r"[a-z]+", lambda match: f"({values[match[0]]})" if match[0] in values else match[0], text)


def equations(derivation):
    """The workings, read back. The first display is the data."""
    workings = derivation.latex().partition("On this data")[2].partition(r"\end{align*}")[2]
    return [*(text for lines in displayed(workings) for text in read(lines)), *tabulated(workings)]


def positive_formula(rng, depth):
    if not depth:
        return rng.choice(["a", "a", "a", "2", "y[2]"])
    form = rng.choice(["({} + {})", "({} * {})", "({} / {})", "({})^2", "({})^(-3)"])
    return form.format(positive_formula(rng, depth - 1), positive_formula(rng, rng.randrange(depth)))


@pytest.mark.parametrize("tex", COMPOUND)
def test_a_formula_keeps_its_value_under_a_compound_symbol(tex):
    rng, problem = random.Random(tex), Ridge("1 + x*y", [0, 1], [1, 3], COMPOUND[tex])
    for _ in range(20):
        text = positive_formula(rng, rng.randint(1, 3))
        for flat in (False, True):
            printed = Printer(Notation({"a": tex})).tex(filled(text), flat=flat)
            assert check(f"{text} == {with_values(read(printed)[0], LETTERS)}", problem).status == "holds", printed


@pytest.mark.parametrize("tex", COMPOUND)
def test_workings_stay_true_under_a_compound_symbol(tex):
    found = equations(derive("ridge_identity", SYMBOLIC, notation={"a": tex}))
    problem = Ridge("1 + x*y", [0, 1], [1, 3], COMPOUND[tex])
    assert len(found) >= 10
    for text in found:
        assert check(with_values(text, LETTERS), problem).status == "holds", text


def test_a_word_steps_aside_and_the_page_says_so():
    page = derive("ridge_identity", SYMBOLIC, notation={"a": r"\alpha"}).latex()
    assert "$c$ stands for the coefficients of the fit" in page
    swapped = re.sub(r"\\alpha|\bc(?![A-Za-z])", lambda match: r"\alpha" if match[0] == "c" else "a", page)
    plain = derive("ridge_identity", SYMBOLIC).latex()
    assert [read(lines) for lines in displayed(swapped)][2:] == [read(lines) for lines in displayed(plain)][2:]
    assert "Symbols." not in plain


def assert_symbols_differ(document):
    writer = TexWriter(document, PAGE_WIDTH)
    page = writer.body(with_title=False)
    looks = {thing: re.sub(r"[{} ]", "", writer.printer.notation.symbol(thing)) for thing in writer.printer.used}
    for first, second in combinations(looks, 2):
        assert looks[first] != looks[second] or {first.label, second.label} == {"K", "kernel"}, (first, second)
    for thing, tex in writer.printer.notation.moved.items():
        assert thing.role != "word" or thing.label not in DEFAULTS or f"${tex}$ stands for" in page
    return page


@cache
def document_of(label, is_general):
    return derive(label, None if is_general else example_of(label)).document


@pytest.mark.parametrize(
    ("label", "is_general", "word"),
    [("ridge_identity", False, "a"), ("ridge_identity", True, "gamma"), ("ensemble_identity", False, "f")],
)
def test_any_of_our_symbols_can_be_taken(label, is_general, word):
    document = document_of(label, is_general)
    for tex in sorted({*(default.symbol for default in DEFAULTS.values()), "t", "p", "c"}):
        document.notation.own = {word: tex}
        assert tex in assert_symbols_differ(document)


@pytest.mark.parametrize("label", ["gamma", "alpha", "d", "t", "L_T", "e", "J_T"])
def test_a_users_name_keeps_its_symbol(label):
    derivation = derive("exp(1)*loss >= objective", Ridge("1 + x*y", [0, 1], [label, 3], 1))
    assert_symbols_differ(derivation.document)
    moved = TexWriter(derivation.document, PAGE_WIDTH).printer.notation.moved
    assert all(thing.role != "user" for thing in moved)


def test_a_loops_variable_captures_no_symbol():
    page = derive("loss >= 0", Ridge("1 + x*y", [0, 1], ["t", 3], 1)).latex()
    assert r"\sum_{s = 1}^{T}" in page
    assert r"\sum_{t" not in page


def test_a_theorems_macro_is_not_the_users_symbol_of_that_name():
    page = derive("strict_clipped_loss", Ridge("1 + x*y", [1], ["B"], 1)).markdown()
    statement, _, workings = page.partition("On this data")
    assert r"B' = \max" in statement
    assert r"B' = \lvert B\rvert" in workings


def test_an_outcome_called_y1_shares_its_symbol_only_if_it_is_the_first():
    def page(outcomes):
        return derive("loss >= 0", Ridge("1 + x*y", [0, 1], outcomes, 1)).latex()

    assert "Symbols." not in page(["y1", "y2"])
    assert "$z$ stands for the outcomes" in page(["y2", "y1"])


@pytest.mark.parametrize(
    ("notation", "message"),
    [
        ({"a": r"\lambda", "gamma": r"{\lambda}"}, "read as the same thing"),
        ({"a": r"\sigma^2", "d": r"\sigma"}, "read as the same thing"),
        ({"a": "c_1", "alpha": "c"}, "read as the same thing"),
        ({"a": "b"}, "read as your own b"),
        ({"a": "2"}, "a number or an operation"),
        ({"a": r"\mathcal{a}"}, "lacks a character"),
        ({"a": r"\lamda"}, "lambda"),
        ({"ridge": r"\lambda"}, "Did you mean 'a'"),
        ({"gama": "g"}, "Did you mean 'gamma'"),
        ({"gamma[t]": "g"}, "bare name"),
        ({"det": "D"}, "not printed as a symbol"),
    ],
)
def test_a_notation_that_would_mislead_is_refused(notation, message):
    with pytest.raises(InputError, match=message):
        derive("loss >= 0", Ridge("1 + x*y", [0, 1], ["b", 3], 1), notation=notation)


def test_a_kernels_coordinates_are_not_the_points():
    assert r"x^{(1)}" in derive("psd(K)", Kernel("1 + x1*y1 + x2*y2")).latex()
