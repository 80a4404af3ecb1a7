from itertools import pairwise

import pytest
from flint import fmpq

from symkernel.deadline import deadline
from symkernel.language.parser import parse
from symkernel.problems.catalogue import as_claim
from symkernel.problems.reading import read_problem
from symkernel.searching.instance import Field, Instance, length, simplicity
from symkernel.searching.proposals import Proposer, batch
from symkernel.searching.shrinking import shrunk

CASES = [
    ("loss <= objective", {}),
    ("loss_ignores_order", {"domain": "x > 2"}),
    ("rank(G) < 2", {}),
    ("loss <= c*objective", {"assume": ["c > 1"]}),
    ("Je == Jm", {"weights": "any"}),
]
CLUMSY = Instance(1, (parse("(1 + x*y)^3"),), ((fmpq(17, 3),), (fmpq(-40),)), (fmpq(91), fmpq(5, 7)), fmpq(13, 9))


def field_of(claim, **keys):
    return Field(as_claim(claim), read_problem(keys))


@pytest.mark.parametrize(("claim", "keys"), CASES)
def test_shrinking_keeps_the_failure_and_never_loses_simplicity(claim, keys):
    field = field_of(claim, **keys)
    failures = [case for case in batch(Proposer(field), 0, 0, 49) if field.test(case).result == "false"][:3]
    assert len(failures) == 3
    for failure in failures:
        small = shrunk(field, failure)
        assert field.test(small).result == "false"
        assert simplicity(small) <= simplicity(failure)
        assert shrunk(field, small) == small
        assert small.weights is None or sum(small.weights) == 1
        assert small.ridge is None or small.ridge > 0
        assert "domain" not in keys or all(point[0] > 2 for point in small.points)


def test_a_clumsy_counterexample_comes_to_fit_a_blackboard():
    assert shrunk(field_of("loss <= objective"), CLUMSY) == Instance(1, (parse("1"),), ((0,),), (1,), 1)


def test_without_time_the_counterexample_is_kept():
    field = field_of("loss <= objective")
    with deadline(0):
        assert shrunk(field, CLUMSY) == CLUMSY


def test_the_order_of_numbers():
    costs = [length(fmpq(text)) for text in ("0", "1", "-1", "2", "1/2", "10", "11", "100", "101")]
    assert all(low < high for low, high in pairwise(costs))


def test_points_count_first_then_kernels_then_inputs_then_digits():
    one, zero, long = parse("1"), fmpq(0), fmpq(123456, 789)
    ordered = [
        Instance(1, (one,), ((zero,),)),
        Instance(1, (one,), ((long,),)),
        Instance(2, (one,), ((zero, zero),)),
        Instance(1, (one, one), ((zero,),)),
        Instance(1, (one,), ((zero,), (zero,))),
    ]
    assert all(low < high for low, high in pairwise(map(simplicity, ordered)))


@pytest.mark.parametrize(("claim", "keys"), CASES)
def test_the_ordered_proposals_come_simplest_first(claim, keys):
    costs = list(map(simplicity, Proposer(field_of(claim, **keys)).simple()))
    assert len(costs) > 10
    assert costs == sorted(costs)
