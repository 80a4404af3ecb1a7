"""The provers on their own, without the search that `prove` runs first, and the evaluation that keeps them honest."""

from functools import cache
from random import Random

from flint import fmpq

from symkernel import Problem
from symkernel.deadline import OutOfTimeError, deadline
from symkernel.errors import UndecidedError
from symkernel.language.parser import parse
from symkernel.problems.catalogue import as_claim
from symkernel.provers.general import general_proof
from symkernel.provers.record import StuckError, VacuousError
from symkernel.provers.unknowns import by_unknowns
from symkernel.searching.instance import Field, Instance
from symkernel.searching.proposals import Proposer, batch

RIDGE_THEOREMS = [
    "ridge_identity",
    "determinant_identity",
    "variance_range",
    "multiplicative_bound",
    "clipped_bound",
    "elliptical_potential",
    "kaar_bound",
]
ENSEMBLE_THEOREMS = ["ensemble_identity", "ensemble_gain", "orthogonal_errors"]
GENERAL_THEOREMS = RIDGE_THEOREMS + ENSEMBLE_THEOREMS


def field_of(claim, **keys):
    return Field(as_claim(claim), Problem(**keys)._problem)


def proof_in(field, size=None, seconds=None):
    """None if there is no proof. With a size, it is the proof by unknowns even where induction would do."""
    try:
        with deadline(seconds):
            if size is None:
                return general_proof(field.goal, field.problem)
            return by_unknowns(field.goal, field.problem, size)
    except (StuckError, VacuousError, UndecidedError, OutOfTimeError):
        return None


def proof_of(claim, size=None, **keys):
    return proof_in(field_of(claim, **keys), size)


def _run(kernel, rows, outcomes, ridge):
    points = tuple(tuple(map(fmpq, row)) for row in rows)
    return Instance(len(rows[0]), (parse(kernel),), points, tuple(map(fmpq, outcomes)), fmpq(ridge))


def _ensemble(count, weights):
    kernels = tuple(parse(f"1 + {p}*x*y + {p * p % 5 + 1}*(x*y)^2") for p in range(1, count + 1))
    return Instance(1, kernels, ((fmpq(2),),), target=parse("1 + 3*x - x^2"), weights=weights)


# Larger than the first instances of a search. In the first two, every variance is 1.
_UNITS = [[int(i == j) for j in range(12)] for i in range(12)]
_RUNS = [
    _run("dot(x, y)", _UNITS, [(-1) ** t for t in range(12)], 1),
    _run("dot(x, y)", _UNITS, [1] * 12, fmpq(1, 9)),
    _run("1 + x*y", [[t * t % 7 - 3] for t in range(33)], [t**3 % 5 - 2 for t in range(33)], 3),
    _run("x*y", [[fmpq(t % 3 - 1, 2)] for t in range(33)], [fmpq(t % 2, 2) for t in range(33)], 1),
]
_WEIGHTS = [tuple(fmpq(p, 28) for p in range(1, 8)), tuple(map(fmpq, (3, -2, 1, 0, -4, 2, 1)))]


def _large_instances(field):
    if field.kind == "ensemble":
        return [_ensemble(7, weights) for weights in (_WEIGHTS if field.varies_weights else [None])]
    unused = {} if field.kind == "ridge" else {"outcomes": None}
    return [run._replace(ridge=run.ridge if field.varies_ridge else None, **unused) for run in _RUNS]


@cache
def _simplest(kind, varies_weights):
    """A search starts with these. Sorting them costs more than a proof, so that is done once."""
    claim = {"points": "trace(G) >= 0", "ridge": "loss >= 0", "ensemble": "Je >= 0"}[kind]
    return Proposer(field_of(claim, **({"weights": "any"} if varies_weights else {}))).simple()[:200]


def objection(field, seed=0, instances=6):
    """Why the claim is not true everywhere: some of a search's simplest and random instances, then large ones."""
    simplest = _simplest(field.kind, field.varies_weights)
    simple = [*simplest[:3], *Random(seed).sample(simplest, instances)]
    for instance in [*simple, *batch(Proposer(field), seed, 0, instances), *_large_instances(field)]:
        if (outcome := field.test(instance)).result in ("false", "undefined"):
            return outcome.result, outcome.detail, instance
    return None
