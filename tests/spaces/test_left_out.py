"""A `where` that leaves out one step downdates the moments. It must agree with the problem that never had the step."""

from random import Random

import pytest

from symkernel import Kernel, Ridge, check
from symkernel.spaces.running import RunningProduct

SIZE, KERNEL = 10, Kernel("(1 + x*y)^2")
QUANTITIES = "[fit(7), variance(7), objective, loss, alpha[2], gamma[T], d[T], where(fit(7), steps=steps[2:])]"
_draw = Random(0)
ROWS = [(f"{_draw.randint(-9, 9)}/{_draw.randint(1, 4)}", _draw.randint(-9, 9)) for _ in range(SIZE)]


def problem(steps, ridge):
    return Ridge(KERNEL, *map(list, zip(*(ROWS[step - 1] for step in steps))), ridge=ridge)


@pytest.mark.parametrize("ridge", ["1/3", "a", "1/T"])
@pytest.mark.parametrize(
    ("text", "steps"),
    [
        ("[s for s in steps if s != 1]", range(2, 11)),
        ("[s for s in steps if 4 != s]", [1, 2, 3, *range(5, 11)]),
        ("[s for s in steps if s != T]", range(1, 10)),
        ("[s for s in steps if s != 0]", range(1, 11)),
        ("[s for s in steps if s != 5/2]", range(1, 11)),
        ("[s for s in steps if s != 2*s - 2]", [1, *range(3, 11)]),
        ("[s for s in steps if 2*s != 4]", [1, *range(3, 11)]),
        ("[11 - s for s in steps if s != 1]", range(9, 0, -1)),
        ("[1, 3, 3, 5, 6, 7, 8, 9, 10]", [1, 3, 3, *range(5, 11)]),
    ],
)
def test_the_chosen_steps_are_a_problem_of_their_own(text, steps, ridge):
    whole = problem(range(1, SIZE + 1), ridge)
    assert whole.value(f"where({QUANTITIES}, steps={text})") == problem(steps, ridge).value(QUANTITIES)


def test_leave_one_out_downdates_and_a_false_variant_is_refuted(monkeypatch):
    seen, without = set(), RunningProduct.without
    monkeypatch.setattr(RunningProduct, "without", lambda self, place: seen.add(place) or without(self, place))
    whole = problem(range(1, SIZE + 1), 1)
    assert check("leave_one_out", whole, proofs=False)
    assert seen == set(range(SIZE - 1))
    false = "where(fit, steps=[s for s in steps if s != 3])(x[3]) == fit(x[3])"
    assert check(false, whole, proofs=False).status == "refuted"
