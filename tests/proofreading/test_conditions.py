"""The conditions of a term are met exactly where the evaluator gives it a value."""

from random import Random

import pytest

from symkernel.language.formulas import Formula
from symkernel.problems.claim import Claim
from symkernel.problems.outcomes import closed_outcome
from symkernel.problems.preparation import prepare
from symkernel.problems.reading import read_problem
from symkernel.proofreading.conditions import conditions_of
from symkernel.spaces.evaluator import setting_of

GIVEN = {"A": "matrix(m, m)", "v": "vector(m)", "p": "number", "q": "number"}
LEAVES = ["p", "q", "m", "2", "v[1]", "v[2]", "A[1, 2]", "trace(inv(A))", "trace(A^-2)", "v.T @ v", "dot(v, v)"]
FORMS = [
    "({}) - ({})",
    "({})/({})",
    "({})^-1",
    "({})^(1/2)",
    "({})^(-1/2)",
    "({})^(2/3)",
    "({})^(-m)",
    "sqrt({})",
    "log({})",
    "trace(inv(A + ({})*I))",
    "(({}) if p > 0 else ({}))",
    "sum(({})/v[i] for i in range(1, m + 1))",
    "sum(({})*v[i + 1] for i in range(1, m))",
    "sum(({})*v[i + 1] for i in range(1, m + 1) if v[i] > 0)",
    "sum(({})/A[i, j] for i in range(1, m + 1) for j in range(1, i))",
]


def expression(random, depth):
    form = random.choice(FORMS if depth else LEAVES)
    return form.format(*(expression(random, depth - 1) for _ in range(form.count("{}"))))


def result(text, values, assume=()):
    everything = Claim(f"[{', '.join(f'{name} == {name}' for name in GIVEN)}]")
    goal = prepare(Claim(text, assume=assume), read_problem({"given": GIVEN, "values": values}), others=[everything])
    return closed_outcome(goal, setting_of(goal.context)).result


@pytest.mark.parametrize("seed", range(4))
def test_conditions_say_that_the_term_is_defined_and_no_more(seed):
    random, seen = Random(seed), set()
    for _ in range(25):
        text = f"{expression(random, 2)} != 1000"
        term = prepare(Claim(text), read_problem({"given": GIVEN}), is_open=True).conclusion
        conditions = list(map(Formula.of, conditions_of(term)))
        for size in (1, 2, 2, 3):
            p, q, *entries = (random.randint(-1, 2) for _ in range(14))
            rows = [entries[3 * row : 3 * row + size] for row in range(size + 1)]
            values = {"p": p, "q": q, "v": rows[0], "A": rows[1:]}
            outcome = result(text, values)
            if outcome != "unknown":
                assert (outcome, result(text, values, conditions)) in [("true", "true"), ("undefined", "excluded")], (
                    text
                )
            seen.add(outcome)
    assert seen >= {"true", "undefined"}
