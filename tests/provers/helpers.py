"""The provers on their own, without the search that `prove` runs first, and the evaluation that keeps them honest."""

import os
from functools import cache, partial
from random import Random

from flint import fmpq

from symkernel import Problem
from symkernel.deadline import OutOfTimeError, deadline
from symkernel.errors import UndecidedError
from symkernel.language.context import KERNEL, KERNELS, OUTCOMES, POINTS, RIDGE, TARGET, WEIGHTS
from symkernel.language.definitions import filled, formula
from symkernel.problems.catalogue import as_claim
from symkernel.provers.failures import StuckError, VacuousError
from symkernel.provers.general import general_proof
from symkernel.provers.granting import granted, memberships
from symkernel.provers.unknowns import by_unknowns
from symkernel.searching.instance import Instance
from symkernel.searching.proposals import Proposer
from symkernel.searching.space import SearchSpace

BRIEF = 0.15 * int(os.environ.get("SYMKERNEL_SCALE", "1"))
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


def space_of(claim, **keys):
    return SearchSpace(as_claim(claim), Problem(**keys)._problem)


def proof_in(space, size=None, seconds=None):
    """None if there is no proof. With a size, it is the proof by unknowns even where a general one would do."""
    try:
        with deadline(seconds):
            if size is None:
                return general_proof(space.goal, partial(granted, space.goal), lambda _: memberships(space.goal))
            return by_unknowns(space.goal, size)
    except (StuckError, VacuousError, UndecidedError, OutOfTimeError):
        return None


def proof_of(claim, size=None, **keys):
    return proof_in(space_of(claim, **keys), size)


def is_unproved(claim, size=None, **keys):
    """A search that leads nowhere may go on for seconds, so it is cut short. SYMKERNEL_SCALE allows it more."""
    return proof_in(space_of(claim, **keys), size, BRIEF if size is None else None) is None


def _run(kernel, rows, outcomes, ridge):
    points = tuple(tuple(map(fmpq, row)) for row in rows)
    values = {KERNEL: formula(kernel), POINTS: points, OUTCOMES: tuple(map(fmpq, outcomes)), RIDGE: fmpq(ridge)}
    return Instance(values, {"T": len(rows), "input_dim": len(rows[0])})


def _ensemble(count, weights):
    kernels = tuple(formula(f"1 + {p}*x*y + {p * p % 5 + 1}*(x*y)^2") for p in range(1, count + 1))
    values = {KERNELS: kernels, POINTS: ((fmpq(2),),), TARGET: filled("1 + 3*x - x^2"), WEIGHTS: weights}
    return Instance(values, {"T": 1, "n": count, "input_dim": 1})


# Larger than the first instances of a search. In the first two, every variance is 1.
_UNITS = [[int(i == j) for j in range(12)] for i in range(12)]
_RUNS = [
    _run("dot(x, y)", _UNITS, [(-1) ** t for t in range(12)], 1),
    _run("dot(x, y)", _UNITS, [1] * 12, fmpq(1, 9)),
    _run("1 + x*y", [[t * t % 7 - 3] for t in range(33)], [t**3 % 5 - 2 for t in range(33)], 3),
    _run("x*y", [[fmpq(t % 3 - 1, 2)] for t in range(33)], [fmpq(t % 2, 2) for t in range(33)], 1),
]
_WEIGHTS = [tuple(fmpq(p, 28) for p in range(1, 8)), tuple(map(fmpq, (3, -2, 1, 0, -4, 2, 1)))]


def _large_instances(space):
    if KERNELS in space.context:
        return [_ensemble(7, weights) for weights in (_WEIGHTS if space.varies(WEIGHTS) else _WEIGHTS[:1])]
    return _RUNS


@cache
def _simplest(claim, varies_weights):
    """A search starts with these. Sorting them costs more than a proof, so that is done once."""
    return Proposer(space_of(claim, **({"weights": "any"} if varies_weights else {}))).simple()[:200]


def _fitted(instance, space):
    """The instance with a value for just what is open. A symbol that it lacks is 1."""
    return instance._replace(values={own: instance.values.get(own, fmpq(1)) for own in space.open})


def objection(space, seed=0, instances=6):
    """Why the claim is not true everywhere: some of a search's simplest and random instances, then large ones."""
    like = "Je >= 0" if KERNELS in space.context else "loss >= 0" if OUTCOMES in space.context else "trace(G) >= 0"
    simplest = _simplest(like, space.varies(WEIGHTS))
    simple = [*simplest[:3], *Random(seed).sample(simplest, instances)]
    for instance in [*simple, *Proposer(space).batch(seed, 0, instances), *_large_instances(space)]:
        instance = _fitted(instance, space)
        if (outcome := space.test(instance)).result in ("false", "undefined"):
            return outcome.result, outcome.detail, instance
    return None
