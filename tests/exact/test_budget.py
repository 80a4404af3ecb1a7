import time

import pytest

from symkernel.errors import UndefinedError
from symkernel.exact.budget import OutOfTimeError, deadline, require_time, seconds_left
from symkernel.workers.pool import bounded


def test_a_worker_hands_back_its_result():
    assert bounded(lambda: 6 * 7, 60) == 42


def test_a_worker_hands_back_its_error():
    def work():
        raise UndefinedError("division by zero")

    with pytest.raises(UndefinedError, match="division by zero"):
        bounded(work, 60)


def test_work_that_never_looks_at_the_clock_is_stopped():
    with pytest.raises(OutOfTimeError):
        bounded(lambda: time.sleep(3600), 0.01)


def test_an_inner_deadline_does_not_outlast_an_outer_one():
    with deadline(0), deadline(3600), pytest.raises(OutOfTimeError):
        require_time()
    assert seconds_left() == float("inf")
