"""No false step reaches the page."""

import pytest

from symkernel import Ridge, derive, theorems
from symkernel.derivations import expressions, ledger, norms, substitution
from symkernel.derivations.ledger import Ledger
from symkernel.derivations.workings import Workings
from symkernel.errors import UndecidedError
from symkernel.exact.deciding.exploration import GenericCase
from symkernel.exact.deciding.signs import NumericCase
from symkernel.language.building import number, product_of
from symkernel.language.definitions import filled
from symkernel.spaces.evaluator import ClaimEvaluator, setting_of
from symkernel.typeset.document import Document


def evaluator(kernel="1 + x*y", ridge="a"):
    return ClaimEvaluator(setting_of(Ridge(kernel, [0, 1], [1, 3], ridge)._problem.context))


@pytest.mark.parametrize(
    ("start", "true", "false"),
    [
        ("gamma[2]", "2/(2 + 2*a)", "1/(2 + a)"),
        ("G", "[[1, 1], [1, 2]]", "[[1, 1], [1, 3]]"),
        ("K(x, 2)", "2*x + 1", "x + 2"),
    ],
)
def test_a_tampered_step_is_caught(start, true, false):
    with GenericCase([[]]):
        own = Ledger(evaluator())
        assert own.chain(filled(start), filled(true)).steps
        with pytest.raises(AssertionError, match="about to print"):
            own.chain(filled(start), filled(true), filled(false))


def test_a_relation_is_checked_even_if_a_verdict_vouches_for_it():
    with NumericCase(), pytest.raises(AssertionError, match="about to print"):
        Workings(evaluator(ridge=1), Document("")).statement(filled("loss < objective"), True)


def test_a_relation_that_depends_on_a_symbol_is_not_printed():
    with GenericCase([[]]), pytest.raises(UndecidedError):
        Ledger(evaluator()).related(filled("a"), "<", number(1))


def test_a_wrong_definition_is_caught_by_balls():
    with NumericCase(64), pytest.raises(AssertionError, match="about to print"):
        Ledger(evaluator("exp(x*y)", 1)).require_definition(filled("d[2]"), filled("d[1]"))


@pytest.mark.parametrize(
    ("module", "function"),
    [
        (ledger, "scalar_term"),
        (ledger, "matrix"),
        (ledger, "function_term"),
        (ledger, "pulled_out"),
        (norms, "sections"),
        (substitution, "tidy"),
        (expressions, "by_definition"),
    ],
)
def test_a_fault_in_any_part_of_the_workings_stops_the_derivation(monkeypatch, module, function):
    honest = getattr(module, function)
    monkeypatch.setattr(module, function, lambda *arguments: product_of([number(2), honest(*arguments)]))
    with pytest.raises((AssertionError, ValueError)):
        derive("ensemble_identity", theorems.ensemble_identity.example)
