from itertools import pairwise

import pytest
from flint import fmpq

from symkernel.deadline import deadline
from symkernel.language.context import KERNEL, KERNELS, OUTCOMES, POINTS, RIDGE, WEIGHTS
from symkernel.language.definitions import formula
from symkernel.language.sorts import POINT
from symkernel.language.terms import Variable
from symkernel.problems.catalogue import as_claim
from symkernel.problems.reading import read_problem
from symkernel.searching.instance import Instance, length, simplicity
from symkernel.searching.proposals import Proposer
from symkernel.searching.shrinking import shrunk
from symkernel.searching.space import SearchSpace

CASES = [
    ("loss <= objective", {}),
    ("loss_ignores_order", {"domain": "x > 2"}),
    ("rank(G) < 2", {}),
    ("loss <= c*objective", {"assume": ["c > 1"]}),
    ("Je == Jm", {"weights": "any"}),
]


def run(kernel, points, outcomes, ridge):
    values = {KERNEL: formula(kernel), POINTS: tuple((fmpq(point),) for point in points)}
    values |= {OUTCOMES: tuple(map(fmpq, outcomes)), RIDGE: fmpq(ridge)}
    return Instance(values, {"T": len(points), "input_dim": 1})


CLUMSY = run("(1 + x*y)^3", ["17/3", "-40"], ["91", "5/7"], "13/9")


def space_of(claim, **keys):
    return SearchSpace(as_claim(claim), read_problem(keys))


@pytest.mark.parametrize(("claim", "keys"), CASES)
def test_shrinking_keeps_the_failure_and_never_loses_simplicity(claim, keys):
    space = space_of(claim, **keys)
    failures = [case for case in Proposer(space).batch(0, 0, 49) if space.test(case).result == "false"][:3]
    assert len(failures) == 3
    for failure in failures:
        small = shrunk(space, failure)
        assert space.test(small).result == "false"
        assert simplicity(small) <= simplicity(failure)
        assert shrunk(space, small) == small
        assert sum(small.values.get(WEIGHTS, [1])) == 1
        assert small.values.get(RIDGE, 1) > 0
        assert "domain" not in keys or all(point[0] > 2 for point in small.values[POINTS])


def test_a_clumsy_counterexample_comes_to_fit_a_blackboard():
    assert shrunk(space_of("loss <= objective"), CLUMSY) == run("1", [0], [1], 1)


def test_without_time_the_counterexample_is_kept():
    space = space_of("loss <= objective")
    with deadline(0):
        assert shrunk(space, CLUMSY) == CLUMSY


def test_the_order_of_numbers():
    costs = [length(fmpq(text)) for text in ("0", "1", "-1", "2", "1/2", "10", "11", "100", "101")]
    assert all(low < high for low, high in pairwise(costs))


def test_points_count_first_then_kernels_then_inputs_then_digits():
    def instance(count, *points):
        values = {KERNELS: (formula("1"),) * count, POINTS: points}
        return Instance(values, {"T": len(points), "n": count, "input_dim": len(points[0])})

    zero, long = fmpq(0), fmpq(123456, 789)
    ordered = [
        instance(1, (zero,)),
        instance(1, (long,)),
        instance(1, (zero, zero)),
        instance(2, (zero,)),
        instance(1, (zero,), (zero,)),
    ]
    assert all(low < high for low, high in pairwise(map(simplicity, ordered)))


@pytest.mark.parametrize(("claim", "keys"), CASES)
def test_the_ordered_proposals_come_simplest_first(claim, keys):
    costs = list(map(simplicity, Proposer(space_of(claim, **keys)).simple()))
    assert len(costs) > 10
    assert costs == sorted(costs)


@pytest.mark.parametrize(("claim", "keys"), CASES)
def test_an_instance_has_just_the_open_declarations_at_its_sizes(claim, keys):
    space = space_of(claim, **keys)
    proposer = Proposer(space)
    for instance in [*proposer.simple()[:20], *proposer.batch(0, 1, 60)]:
        assert instance.values.keys() == set(space.open)
        lists = [variable for variable in space.open if variable.sort.kind == "list"]
        assert all(len(instance.values[own]) == instance.sizes[own.sort.rows] for own in lists)


def test_a_given_point_loses_a_coordinate_with_the_inputs():
    space, u = space_of("K(u, u) != 49", kernel="dot(x, y)", given={"u": "point"}), Variable("u", POINT)
    wide = Instance({u: (fmpq(0), fmpq(7), fmpq(0))}, {"input_dim": 3})
    assert shrunk(space, wide) == Instance({u: (7,)}, {"input_dim": 1})
