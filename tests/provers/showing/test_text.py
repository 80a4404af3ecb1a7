"""The checker's statements come back in the claim's own words."""

from random import Random

import pytest

from symkernel.checker.expressions import identity, number, trace
from symkernel.checker.letters import inverse, unit
from symkernel.checker.reading.statements import read
from symkernel.language.definitions import filled
from symkernel.provers.showing.names import Names
from symkernel.provers.showing.reading_back import ProofReader
from symkernel.provers.showing.text import shown
from symkernel.provers.showing.tidying import are_same, tidied
from symkernel.provers.showing.wording import Wording
from tests.provers.statements import goal_of

GIVEN = {"u": "point", "g": "function", "s": "number"}


def reading_of(claim):
    goal = goal_of(claim, given=GIVEN)
    return read(goal.conclusion, goal.context), goal.conclusion


@pytest.mark.parametrize(
    ("claim", "text"),
    [
        ("Y.T @ G @ Y >= 0", "Y.T @ G @ Y >= 0"),
        ("inner(g, K(x, u)) == s", "g(u) == s"),
        ("all(G[t, t] >= y[t] for t in steps)", "K(x[t], x[t]) >= y[t]"),
        ("s^2 + 2*s*g(u) + g(u)^2 >= 1", "(s + g(u))^2 >= 1"),
        ("psd(G @ G + a*G)", "psd(G @ (G + a*I))"),
        ("sum(y[t]^3 for t in steps) + sum(y[t]^4 for t in steps) > 0", "sum(y[t]^3*(1 + y[t]) for t in steps) > 0"),
    ],
)
def test_letters_are_folded_and_factored(claim, text):
    assert sorted(shown(reading_of(claim)[0].goals[-1])) == sorted(text)


def test_with_the_claim_its_own_terms_are_used():
    reading, conclusion = reading_of("where(objective, ridge=2*a) >= objective")
    assert shown(reading.goals[-1], reading.reader, conclusion) == "where(objective, ridge=2*a) >= objective"


@pytest.mark.parametrize("seed", range(20))
def test_a_random_expression_reads_back_and_its_double_does_not(seed):
    reader, draw = ProofReader(reading_of("fit(u) == g(u) + s")[0].reader, {}), Random(seed).choice
    gram, column, ridge = (reader.expression(filled(text), {}) for text in ("G", "Y", "a"))
    one = identity(gram.rows)
    matrices = [gram, ridge * one, inverse(one + ridge**-1 * gram), column * column.T]
    for _ in range(2):
        matrices.append(draw(matrices) * draw(matrices) + number(draw([-2, -1, 3])) * draw(matrices))
    numbers = [column.T * matrices[-1] * column, trace(draw(matrices)), unit(ridge + trace(gram)) ** -1]
    expr = tidied(draw([matrices[-1], matrices[-1] * column, (numbers[0] + draw(numbers)) * draw(numbers)]))
    term = Wording(Names(), None, reader.meanings).written(expr)
    assert reader.confirms(term, expr, {}, tidied)
    assert not reader.confirms(term, number(2) * expr, {}, tidied)


def test_fractions_are_compared_by_their_values():
    reader = ProofReader(reading_of("fit(u) == s")[0].reader, {})
    first, second, third = (
        reader.expression(filled(text), {}) for text in ("1/(1 + trace(G)/a)", "a/(a + trace(G))", "1/(a + trace(G))")
    )
    assert first != second and are_same(first, second) and not are_same(first, third)
