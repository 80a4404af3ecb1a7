"""A true claim beside a false one."""

import pytest

from symkernel.checker.nodes import RejectedError
from symkernel.checker.replay import replay
from symkernel.provers.search import find_proof
from tests.provers.statements import goal_of, theorem


def assert_apart(claim, neighbour, keys, *, searches):
    """The claim is proved, and its certificate does not serve the neighbour. If it `searches`, nor is another found."""
    goal, false = goal_of(claim, **keys), goal_of(neighbour, **keys)
    entries = find_proof(goal.conclusion, goal.context).entries
    assert replay(goal.conclusion, goal.context, entries).rests_on == ()
    with pytest.raises(RejectedError):
        replay(false.conclusion, false.context, entries)
    assert not searches or theorem(neighbour, **keys) is None
