"""The ways in which a search for a proof can end without one."""

from __future__ import annotations

from symkernel.language.terms import Term


class StuckError(Exception):
    """No proof was found. `open_goal` is the simplest goal that stayed open, if the claim got that far.

    With `may_be_undefined`, what stayed open is whether the claim has a meaning on all data. The `conditions` would
    settle that.
    """

    def __init__(
        self,
        reason: str,
        open_goal: str | None = None,
        *,
        may_be_undefined: bool = False,
        conditions: tuple[Term, ...] = (),
    ) -> None:
        super().__init__(reason)
        self.reason, self.open_goal = reason, open_goal
        self.may_be_undefined, self.conditions = may_be_undefined, conditions


class VacuousError(Exception):
    """Nothing that has a point can meet the hypotheses, together with the `extra` ones that a proof would add."""

    def __init__(self, extra: tuple[Term, ...] = ()) -> None:
        super().__init__()
        self.extra = extra
