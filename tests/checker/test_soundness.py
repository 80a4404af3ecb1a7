"""Whatever a rule concludes from random arguments is true on each random model on which its premises are."""

from contextlib import suppress

import pytest

from symkernel.checker import axioms, logic, solver, tensors  # noqa: F401 (importing them enters their rules)
from symkernel.checker.facts import Fact
from symkernel.checker.nodes import RejectedError
from symkernel.checker.rules import RULES, concluded
from tests.checker.applications import Applications
from tests.checker.models import Model, TooLargeError

ROUNDS, MODELS = 100, 4


def premises_in(arguments):
    flat = [item for argument in arguments for item in (argument if isinstance(argument, tuple) else [argument])]
    return [own for own in flat if isinstance(own, Fact)]


def instances_checked(rule, seed):
    """Every second application has one of its arguments exchanged for another of the same type."""
    random, count = Applications(f"{rule} {seed}"), 0
    try:
        arguments = random.arguments(rule)
        changed = random.randrange(2 * len(arguments))
        arguments = tuple(random.like(own) if k == changed else own for k, own in enumerate(arguments))
        found = concluded(rule, arguments)
    except RejectedError:
        return 0
    for model in (Model(f"{seed} {k}") for k in range(MODELS)):
        with suppress(TooLargeError):
            if model.satisfies(*premises_in(arguments)):
                truths = [truth for fact in found for truth in model.truths(fact)]
                assert all(truths), (rule, seed, model.seed)
                # From a contradiction, all that can be checked is that the conclusion is confined to it.
                count += len(truths) + (rule == "absurd")
    return count


@pytest.mark.parametrize("rule", sorted(RULES))
def test_a_rule_keeps_truth(rule):
    assert sum(instances_checked(rule, seed) for seed in range(ROUNDS)) >= 10
