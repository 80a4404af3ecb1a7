"""The bound on a search. It counts work and not seconds, so a claim is proved or left open alike on every machine."""

from __future__ import annotations

import math


class ExhaustedError(Exception):
    """The work that was allowed is spent. What was known may be half prepared, so it is of no further use."""


class Allowance:
    """The unit of work is one term that is rewritten."""

    def __init__(self) -> None:
        self.left: float = math.inf

    def spend(self, work: int) -> None:
        self.left -= work
        if self.left < 0:
            raise ExhaustedError
