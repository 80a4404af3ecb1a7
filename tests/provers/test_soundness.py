"""Whatever a prover accepts, among mutants and generated claims, survives a search's instances and larger data."""

from random import Random

import pytest

from symkernel import Claim, InputError, theorems
from symkernel.language.context import KERNELS
from symkernel.verbs.search import search
from tests.mutants import mutants
from tests.provers.helpers import ENSEMBLE_THEOREMS, GENERAL_THEOREMS, objection, proof_in, space_of

# This only ends attempts that lead nowhere. The counts below leave room for a machine on which it ends some others.
SECONDS = 1
RELATIONS = ["<="] * 7 + ["<", "==", ">=", "!="]
# Each list rises, so that many comparisons are true, and many are near misses.
TERMS = [
    ["0", "d[t]/(a + d[t])", "log(1 + d[t]/a)", "d[t]/a", "K(x[t], x[t])/a", "1 + K(x[t], x[t])/a"],
    ["-abs(y[t])", "min(y[t], 0)", "clip(y[t], -1, 1)", "max(y[t], 0)", "abs(y[t])", "(1 + y[t]^2)/2"],
    ["-1", "a*(gamma[t] - y[t])^2/(a + d[t])", "(gamma[t] - y[t])^2", "2*gamma[t]^2 + 2*y[t]^2"],
    ["0", "1/(t + 1)", "1/t", "1", "t", "t^2"],
    ["0", "d[t]/K(x[t], x[t])", "1", "y[t]/y[t]", "1 + sqrt(d[t])", "2 + 1/d[t]"],
]
TOTALS = [
    ["0", "objective", "a * Y.T @ inv(G + a*I) @ Y", "loss", "loss + T"],
    ["0", "log(det(I + G/a))", "sum(d[t] for t in steps)/a", "trace(G)/a", "trace(G/a + I)"],
    ["0", "sum(d[t]/(a + d[t]) for t in steps)", "T", "8"],
    ["0", "1", "det(I + G/a)", "det(G + a*I)/a^T"],
]
HYPOTHESES = [
    "all(abs(y[t]) <= 1 for t in steps)",
    "all(K(x[t], x[t]) <= 1 for t in steps)",
    "all(d[t] > 0 for t in steps)",
    "T >= 1",
    "T >= 3",
    "a >= 1",
    "trace(G) <= 12",
    "sum(y[t] for t in steps) == 0",
    "loss >= 1",
    "max(y[t] for t in steps) >= 1",
    "all(alpha[t] >= 0 for t in steps)",
]
SPREAD = "sum(w[p]*w[q]*norm2(fhat[p] - fhat[q]) for p in members for q in members if p {} q)"
ERRORS = [
    ["0", "Je", "norm2(f - fe)", "Jm", "Jm + norm2(fe)", "2*Jm + norm2(fe)"],
    ["0", "Jm - Je", SPREAD.format("<"), SPREAD.format(">="), SPREAD.format("!=")],
    ["-norm2(f)", "2*inner(f, fe) - norm2(f)", "norm2(fe)", "sum(w[p]*norm2(fhat[p]) for p in members)"],
    ["0", "1/n", "sum(w[p] for p in members)", "n", "sum(1 for p in members for q in members if p <= q)", "6"],
]


def comparison(draw, chains, wrap="{}", relations=RELATIONS):
    chain = draw.choice(chains)
    sides = [chain[place] for place in sorted(draw.sample(range(len(chain)), 2))]
    if draw.random() < 0.25:
        side = draw.randrange(2)
        sides[side] = draw.choice(["2*({})", "({}) - 1", "-({})", "({}) + 1"]).format(sides[side])
    return f" {draw.choice(relations)} ".join(map(wrap.format, sides))


def hypotheses(draw):
    return {"assume": ["a > 0", *draw.sample(HYPOTHESES, draw.choice([0, 0, 1]))]}


def each_step(draw):
    condition = draw.choice(["", "", " if t > 1", " if d[t] > 0", " if y[t] != 0"])
    return f"all({comparison(draw, TERMS)} for t in steps{condition})", hypotheses(draw)


def sums(draw):
    folds = ["sum({} for t in steps)"] * 4 + ["sum({} for t in steps if t > 2)", "max([{} for t in steps], default=0)"]
    return comparison(draw, TERMS, draw.choice(folds)), hypotheses(draw)


def totals(draw):
    return comparison(draw, TOTALS), hypotheses(draw)


def ensembles(draw):
    free = {"weights": "any"}
    keys = draw.choice([{}, {}, free, free | {"assume": ["all(w[p] >= 0 for p in members)"]}])
    return comparison(draw, ERRORS) + draw.choice(["", " + 0*Je"]), keys


def generated(family, count):
    draw, found = Random(family.__name__), {}
    while len(found) < count:
        statement, keys = family(draw)
        found[statement, str(keys)] = Claim(statement), keys
    return list(found.values())


def catalogue_mutants():
    return [
        (mutant.claim, {"weights": "any"} if label in ENSEMBLE_THEOREMS[:2] else {})
        for label in GENERAL_THEOREMS
        for mutant in mutants(theorems[label])
    ]


def accepted_among(cases):
    accepted = 0
    for seed, (claim, keys) in enumerate(cases):
        space = space_of(claim, **keys)
        if proof_in(space, seconds=SECONDS):
            accepted += 1
            assert objection(space, seed) is None, (claim, claim.assume, keys)
            # A whole search also solves for values that meet tight hypotheses.
            assert seed % 16 or search(space, seed=seed, instances=40).status != "refuted", (claim, keys)
    print(f"{accepted} of {len(cases)} accepted")
    return accepted


FAMILIES = [(each_step, 640, 300), (sums, 110, 40), (totals, 50, 20), (ensembles, 90, 35)]


def test_there_are_a_thousand_claims():
    assert len(catalogue_mutants()) + sum(count for _, count, _ in FAMILIES) >= 1_000


@pytest.mark.parametrize(("family", "count", "least"), FAMILIES, ids=[family.__name__ for family, *_ in FAMILIES])
def test_generated_claims(family, count, least):
    assert accepted_among(generated(family, count)) >= least


def test_mutants_of_the_catalogue():
    assert accepted_among(catalogue_mutants()) >= 10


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
        if proof_in(space, 2, SECONDS / 4):
            bound = "n <= 2" if KERNELS in space.context else "T <= 2"
            assert objection(space_of(mutant.claim, assume=[bound], **keys), instances=30) is None, mutant.label


@pytest.mark.parametrize(
    "statement", ["sum(d[t]/(a + d[t]) for t in steps) <= 8", "T <= 30", "n <= 6", "loss/loss == 1"]
)
def test_a_wrong_proof_would_be_noticed(statement):
    assert objection(space_of(statement))
