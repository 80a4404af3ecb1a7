"""A word that is entered with a definition alone is printed, explained and worked."""

import pytest

from symkernel.derivations.derivation import derivation
from symkernel.language.definitions import define
from symkernel.language.words import VOCABULARY
from symkernel.problems.claim import Claim
from symkernel.problems.preparation import prepare
from symkernel.typeset.writers import as_tex
from symkernel.verbs.fallback import check
from tests.derivations.samples import LINE


@pytest.fixture(autouse=True)
def new_words():
    entries = [
        define("regret", "The loss beyond the objective", definition="loss - objective"),
        define("residual[t]", "The error at a step", "list(number, T)", definition="y[t] - gamma[t]"),
        define("spread(u, v)", "The squared gap", "point, point -> number", definition="(fit(u) - fit(v))^2"),
        define("is_costly", "The regret is positive", definition="regret > 0"),
    ]
    yield
    for entry in entries:
        del VOCABULARY[entry.key]


def page(text, **notation):
    goal = prepare(Claim(text), LINE._problem)
    return as_tex(derivation(goal, check(goal), notation=notation))


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("regret >= 0", [r"$\mathit{regret}$ the loss beyond the objective", "the on-line loss", "= L_T - J_T"]),
        ("residual[2] < 0", [r"$\mathit{residual}_{t}$ the error at a step", r"= y_{2} - \gamma_{2}"]),
        ("spread(0, 1) > 0", [r"$\operatorname{spread}(u, v)$ the squared gap", "The fit."]),
        ("is_costly", [r"means that $\mathit{regret} > 0$", "= L_T - J_T"]),
    ],
)
def test_it_is_worked_by_its_definition(text, parts):
    found = page(text)
    assert [part for part in (*parts, "by definition", "The claim holds") if part not in found] == []


def test_it_can_be_given_a_symbol():
    assert r"R \ge 0" in page("regret >= 0", regret="R")
