"""The claim and the problem that a verb is given, in each of the forms that a caller may use."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from symkernel.api.incoming import Intake
from symkernel.api.problem import Problem, load
from symkernel.claims import claim as core
from symkernel.claims.catalogue import as_claim
from symkernel.claims.theorem import Theorem
from symkernel.errors import InputError


class Claim(core.Claim):
    __doc__ = core.Claim.__doc__

    def __init__(self, statement: Any, *, assume: Any = (), let: Any = None, given: Any = None) -> None:
        plain = Intake().plain
        super().__init__(plain(statement), assume=plain(assume), let=plain(let), given=plain(given))


def claim_and_problem(claim: Any, problem: Any) -> tuple[core.Claim, Problem | None]:
    """A witness may stand for the problem, and a problem that has one claim may stand for both."""
    if problem is None and isinstance(claim, Mapping | Problem):
        problem = load(claim) if isinstance(claim, Mapping) else claim
        if len(problem.claims) != 1:
            raise InputError("name the claim first, as in check('ridge_identity', problem).")
        return problem.claims[0], problem
    if isinstance(claim, Problem) or not (problem is None or isinstance(problem, Mapping | Problem)):
        raise InputError("give the claim first, and then a Kernel, a Ridge, an Ensemble or a Problem.")
    claim = claim if isinstance(claim, core.Claim) else Intake().plain(claim)
    return as_claim(claim), load(problem) if isinstance(problem, Mapping) else problem


def with_example(claim: Any, problem: Any) -> tuple[core.Claim, Problem]:
    claim, problem = claim_and_problem(claim, problem)
    if problem is None and not isinstance(claim, Theorem):
        raise InputError("a problem is needed: a Kernel, a Ridge or an Ensemble. Without one, use search or prove.")
    return claim, load(claim.example) if problem is None else problem
