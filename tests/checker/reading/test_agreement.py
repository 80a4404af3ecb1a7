"""On random claims and instances, the reading obeys its law and has the evaluator's values.

SYMKERNEL_SEEDS, such as 0:5000, asks for a longer run.
"""

import os
from collections import Counter
from random import Random

from flint import fmpq

from symkernel.errors import SymkernelError
from symkernel.exact.deciding.signs import at_rising_precision
from symkernel.problems.outcomes import evaluator_for
from symkernel.spaces.evaluator import setting_of
from tests.checker.reading.claims import instance
from tests.checker.reading.instances import compared, fixed_goal

SEEDS = range(*map(int, os.environ.get("SYMKERNEL_SEEDS", "0:120").split(":")))


def _value(text, keys, data):
    """The evaluator's value if that is rational, and otherwise 0."""
    try:
        goal = fixed_goal(f"{text} == 0", keys | data)
        setting = setting_of(goal.context)
        term = goal.conclusion.parts[0]
        value = at_rising_precision(lambda: evaluator_for(term, goal, setting).value(term))
    except SymkernelError:
        return 0
    return value if type(value) is fmpq else 0


def trials(seed):
    """Each is a claim, the keys that the reader sees, and the data."""
    random = Random(seed)
    writer, keys, data = instance(random)
    truth, number = writer.text("truth", random.randint(1, 3)), writer.text("number", random.randint(1, 3))
    if random.random() < 0.05:
        truth = f"all(where({writer.text('truth', 1)}, steps=S) for S in subsets(steps))"
    equation = f"{number} == {_value(number, keys, data)}"
    for claim in (truth, f"not {truth}", equation):
        yield claim, keys, data
    for hypothesis in (truth, f"not {truth}", equation):
        yield random.choice(["T >= 0", "norm2(g) >= 0", "trace(G) >= 0"]), keys | {"assume": [hypothesis]}, data


def test_the_reading_agrees_with_the_evaluator():
    counts = Counter(compared(*trial) for seed in SEEDS for trial in trials(seed))
    print(counts)
    assert counts["true"] > len(SEEDS) and counts["false"] > len(SEEDS) / 4 and counts["rightly open"] > len(SEEDS) / 20
