"""What one new entry gives in a proof, with no change to the provers."""

import subprocess
import sys

import pytest

from symkernel.language.definitions import define
from symkernel.language.words import VOCABULARY
from symkernel.provers.unknowns import obstacle_to_unknowns
from tests.provers.helpers import is_unproved, proof_of, space_of

WITH_ASINH = """
from symkernel.exact.numbers.elementary import irrational
from symkernel.exact.numbers.functions import SCALAR_FUNCTIONS, Axioms, ScalarFunction

SCALAR_FUNCTIONS["asinh"] = ScalarFunction(
    "asinh",
    "The inverse hyperbolic sine",
    lambda value: irrational("asinh", value),
    sympy="asinh",
    axioms=Axioms("asinh", "It lags behind its argument:", ("u*asinh(u) <= u*u",)),
)

from symkernel import Claim, Kernel, check, prove

for claim in ["0.88 < asinh(1) < 0.89", Claim("asinh(c) <= c", assume="c > 0"), Claim("asinh(c) <= c", assume="c < 0")]:
    print(check(claim, Kernel("1")).status)
proved = prove("sum(y[t]*asinh(y[t]) for t in steps) <= Y.T @ Y", seconds=None)
print(proved.status, proved.scope, proved.rests_on == ("z3",))
print(prove("sum(y[t]*asinh(y[t]) for t in steps) >= Y.T @ Y", seconds=None).status)
"""


@pytest.fixture(autouse=True)
def _own_vocabulary():
    before = set(VOCABULARY)
    yield
    for key in VOCABULARY.keys() - before:
        del VOCABULARY[key]


@pytest.mark.parametrize("size", [None, 1])
@pytest.mark.parametrize(
    ("usage", "signature", "definition", "true", "false"),
    [
        ("regret", None, "loss - objective", "regret >= 0", "regret <= 0"),
        ("H", None, "G + a*I", "objective == a * Y.T @ inv(H) @ Y", "objective == Y.T @ inv(H) @ Y"),
        ("gain", None, "Jm - Je", "gain >= 0", "gain > 0"),
        (
            "miss[t]",
            "list(number, T)",
            "gamma[t] - y[t]",
            "loss == sum(miss[s]^2 for s in steps)",
            "loss == sum(miss[s] for s in steps)",
        ),
    ],
)
def test_a_defined_word_is_proved_by_its_definition(usage, signature, definition, true, false, size):
    define(usage, "", signature, definition=definition, **({"needs": "outcomes"} if signature else {}))
    assert proof_of(true, size) is not None
    assert is_unproved(false, size)


@pytest.mark.parametrize("size", [None, 2])
def test_a_new_primitive_word_proves_nothing(size):
    """Its value here is that of an unknown Gram matrix's row numbers, which says nothing of real points."""
    define("spot", "", "number", needs="points", compute=lambda evaluator: evaluator.setting.points.at(0))
    define("first", "", definition="spot")
    assert proof_of("T == 0 or trace(G) >= 0 or loss < 0", size) is not None
    assert is_unproved("T == 0 or spot == 1 or loss < 0", size)
    assert is_unproved("T == 0 or first == 1 or loss < 0", size)


def test_a_refusal_names_the_word_and_not_its_definition():
    assert obstacle_to_unknowns(space_of("Je >= share(f, 1)(0)").goal).startswith("share(f, 1)(0) is outside")


def test_a_scalar_function_takes_one_entry():
    """In a process of its own, since the words are made from the entries on import."""
    run = subprocess.run([sys.executable, "-c", WITH_ASINH], capture_output=True, text=True, check=False)
    assert run.stdout.splitlines() == ["holds", "holds", "refuted", "holds all True", "refuted"], run.stderr
