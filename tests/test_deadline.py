import pytest
from flint import fmpq

from symkernel import Ridge, check
from symkernel import deadline as budget
from symkernel.deadline import OutOfTimeError, deadline, require_time, seconds_left
from symkernel.errors import SymkernelError
from symkernel.problems.catalogue import as_claim
from symkernel.problems.preparation import prepare
from symkernel.spaces.evaluator import setting_of
from symkernel.verbs import checking


def test_an_inner_deadline_does_not_outlast_an_outer_one():
    with deadline(0), deadline(3600), pytest.raises(OutOfTimeError):
        require_time()
    assert seconds_left() == float("inf")


def test_only_a_head_start_gives_up_before_a_long_step():
    with deadline(3600):
        require_time(estimate=7200)
    with deadline(3600, is_head_start=True), pytest.raises(OutOfTimeError):
        require_time(estimate=7200)


def test_running_out_of_time_is_none_of_the_errors_that_say_something_of_a_problem():
    assert not issubclass(OutOfTimeError, SymkernelError)


@pytest.mark.parametrize(
    ("kernel", "claim"),
    [
        ("1 + x*y", "ridge_identity"),
        ("(1 + x*y)^2", "norm2(fit) >= 0"),
        ("exp(x*y)", "psd(K)"),
        ("c + x*y", "loss >= 0"),
    ],
)
def test_work_that_was_cut_short_at_any_step_leaves_no_trace(kernel, claim, monkeypatch):
    run = Ridge(kernel, [0, 1, fmpq(1, 2)], [1, 2, 0])
    expected = check(claim, run, proofs=False)
    goal = prepare(as_claim(claim), run._problem)
    for steps in (1, 2, 3, 5, 8, 13, 21, 34, 55):
        setting, ticks = setting_of(goal.context), iter(range(10**9))
        with monkeypatch.context() as patch, pytest.raises(OutOfTimeError):
            patch.setattr(budget.time, "monotonic", lambda ticks=ticks: next(ticks))
            with deadline(steps):
                while True:
                    checking.check(goal, setting)
                    require_time()
        again = checking.check(goal, setting)
        assert (again.status, again.reason) == (expected.status, expected.reason)
