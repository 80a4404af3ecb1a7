"""Whatever is proved, among mutants and generated claims, survives a search for counterexamples.

The search for a proof runs on its own here. SYMKERNEL_SCALE, such as 20, multiplies the number of claims.
"""

import os
from collections import Counter
from random import Random

import pytest

from symkernel import Claim, InputError
from symkernel.language.context import KERNELS
from tests.mutants import mutants
from tests.provers import neighbours
from tests.provers.conjectures import FAMILIES, generated
from tests.provers.helpers import objection, proof_in, space_of

SCALE = int(os.environ.get("SYMKERNEL_SCALE", "1"))
# This only ends attempts that lead nowhere. The counts below leave room for a machine on which it ends some others.
SECONDS = 0.3


def counted(cases):
    counts = Counter()
    for claim, keys in cases:
        if space := neighbours.space_of(claim, keys):
            try:
                counts[neighbours.tried(space, SECONDS)] += 1
            except Exception as error:
                error.add_note(f"The claim is {claim}, with {keys}.")
                raise
            counts["false"] += neighbours.looked_at(space, 30, 10) == "false"
    print(counts)
    return counts


def test_generated_claims():
    counts = counted(case for family in FAMILIES for case in generated(family, 6 * SCALE))
    assert counts["proved"] >= 3 and counts["false"] >= 8


def test_mutants_of_true_statements():
    cases = [own for case in (*neighbours.catalogue(), *neighbours.STATEMENTS) for own in neighbours.neighbours(*case)]
    counts = counted(Random(0).sample(cases, min(50 * SCALE, len(cases))))
    assert counts["proved"] >= 2 and counts["false"] >= 15


@pytest.mark.parametrize(
    ("statement", "keys"),
    [
        ("all(fit(x[t]) == y[t] - a*alpha[t] for t in steps)", {}),
        ("where(objective, steps=reversed(steps)) - objective == 0", {}),
        ("where(loss, outcomes=[2*y[t] for t in steps]) == 4*loss", {}),
        ("norm2(f + fe) + Je == 2*norm2(f) + 2*norm2(fe)", {"weights": "any"}),
    ],
    ids=["residuals", "order", "scale", "parallelogram"],
)
def test_mutants_with_unknowns(statement, keys):
    assert proof_in(space_of(statement, **keys), 2)
    for mutant in mutants(Claim(statement)):
        try:
            space = space_of(mutant.claim, **keys)
        except InputError:
            continue
        if proof_in(space, 2, SECONDS):
            bound = "n <= 2" if KERNELS in space.context else "T <= 2"
            assert objection(space_of(mutant.claim, assume=[bound], **keys), instances=30) is None, mutant.label


@pytest.mark.parametrize(
    "statement", ["sum(d[t]/(a + d[t]) for t in steps) <= 8", "T <= 30", "n <= 6", "loss/loss == 1"]
)
def test_a_wrong_proof_would_be_noticed(statement):
    assert objection(space_of(statement))
