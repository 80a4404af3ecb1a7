"""How the verbs share out their time. Each stage runs under its own share of the time that is left."""

from __future__ import annotations

from contextlib import AbstractContextManager
from math import inf
from typing import NamedTuple

from symkernel.deadline import deadline, seconds_left


class Share(NamedTuple):
    """A fraction of the time that is left, but no more than so many seconds. Use it as `with SHARE():`."""

    fraction: float
    most_seconds: float = inf
    is_head_start: bool = False

    def __call__(self) -> AbstractContextManager[None]:
        return deadline(min(self.fraction * seconds_left(), self.most_seconds), is_head_start=self.is_head_start)


# These are the stages of check, and of showing a value.
HEAD_START = Share(1 / 3, 1.0, is_head_start=True)
LOOK_BEFORE_A_PROOF_FOR_DATA = Share(0.05, 0.2)
PROOF_BEFORE_COMPUTING = Share(0.4, 10.0)
PROOF_FOR_DATA = Share(0.7, 10.0)
PLAIN_REPLAY = Share(1 / 4, 1.0)
NAMING_A_FAILED_LINK = Share(1 / 4, 1.0)
DOUBT_ABOUT_A_VALUE = Share(1 / 2, 5.0)
# Each stage of a search leaves a little time, so that the next can still confirm what was found.
STAGE_OF_SEARCH = Share(0.9)
GRIDS = Share(0.6)
# These are the stages of prove. The general proof gets less if a proof up to a size may follow.
QUICK_PROOF = Share(1, 2.0)
LOOK_BEFORE_A_PROOF = Share(0.2)
GENERAL_PROOF = Share(0.8)
GENERAL_PROOF_BEFORE_SIZES = Share(0.3, 1.0)
PROOF_BEFORE_LINKS = Share(0.9)
LOOK_BESIDE_A_PROOF = Share(1 / 2, 0.5)
PROOF_UP_TO_A_SIZE = Share(0.9)
# These are the stages of derive.
PROOF_FOR_A_PAGE = Share(0.8)
PROOF_FOR_AN_UNTIMED_PAGE = Share(1, 30.0)
WORKINGS_BESIDE_A_PROOF = Share(1, 3.0, is_head_start=True)
# These are the stages of proofreading one step.
CONDITION_OF_A_STEP = Share(0.2)
INSTANCE_OF_A_STEP = Share(0.5)
VALUES_OF_A_STEP = Share(0.3)
DIFFERENCE_OF_A_STEP = Share(0.3)
REPAIRS_OF_A_STEP = Share(0.9)
ONE_REPAIR = Share(0.5)
