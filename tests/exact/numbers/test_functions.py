"""The entries of the scalar functions agree with their arithmetic, as the solver reads them."""

import re
from itertools import product
from pathlib import Path

import pytest
from flint import fmpq

import symkernel
from symkernel.errors import UndefinedError
from symkernel.exact.deciding import smtlib
from symkernel.exact.deciding.exploration import GenericCase
from symkernel.exact.deciding.signs import NumericCase
from symkernel.exact.deciding.smt import ask_z3
from symkernel.exact.numbers.balls import ball_ends
from symkernel.exact.numbers.functions import LETTERS, SCALAR_FUNCTIONS
from symkernel.exact.numbers.printing import scalar_text
from symkernel.exact.numbers.quotient import symbol

NUMBERS = [fmpq(-3), fmpq(0), fmpq(1, 4), fmpq(1), fmpq(2)]


def arity(function):
    return 2 if function.parameters == ("…",) else len(function.parameters)


def is_satisfiable(*assertions):
    return ask_z3(smtlib.script(["(declare-const value Real)"], assertions), 30).status == "sat"


@pytest.mark.parametrize(
    "function", [f for f in SCALAR_FUNCTIONS.values() if f.pieces or f.axioms], ids=lambda f: f.name
)
def test_the_domain_the_pieces_and_the_axioms_fit_the_values(function):
    letters = LETTERS[: arity(function)]
    for numbers in product(NUMBERS if len(letters) < 3 else NUMBERS[::2], repeat=len(letters)):
        known = dict(zip(letters, map(smtlib.numeral, numbers)))
        is_inside = function.is_total or is_satisfiable(smtlib.from_entry(function.domain, known))
        with NumericCase(128):
            if not is_inside:
                with pytest.raises(UndefinedError):
                    function.compute(*numbers)
                continue
            value = function.compute(*numbers)
        low, high = map(smtlib.numeral, (value, value) if type(value) is fmpq else ball_ends(value))
        if function.pieces:
            facts = [f"(= value {smtlib.in_pieces(function, list(known.values()))})"]
        else:
            known[f"{function.name}({', '.join(letters)})" if letters else function.name] = "value"
            facts = [smtlib.from_entry(text, known) for text in function.axioms.statements]
        assert is_satisfiable(f"(<= {low} value {high})", *facts), numbers


@pytest.mark.parametrize("function", [f for f in SCALAR_FUNCTIONS.values() if f.is_total], ids=lambda f: f.name)
def test_an_atom_is_printed_under_the_name_in_its_entry(function):
    with GenericCase([[]]):
        text = scalar_text(function.compute(*map(symbol, LETTERS[: arity(function)])))
    assert text.partition("(")[0] == function.sympy


def test_one_module_imports_z3():
    files = Path(symkernel.__file__).parent.rglob("*.py")
    imports = re.compile(r"^\s*(import|from) z3\b", re.MULTILINE)
    assert [path.name for path in files if imports.search(path.read_text(encoding="utf-8"))] == ["smt.py"]
