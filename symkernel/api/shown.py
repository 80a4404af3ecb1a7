"""What a call of `derive` asks for: claims, values to show, or both."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from symkernel.api.claim import Claim, claim_and_problem
from symkernel.api.problem import Problem, load
from symkernel.problems.problem_files import Job


def claims_and_values(claim: Any, problem: Any, show: Any) -> tuple[list[Any], Any, Job]:
    """The claims, their problem, and the job whose `show` has the values.

    A problem that is given alone stands for its own claim and its own values, unless `show` names others.
    """
    is_alone = problem is None and isinstance(claim, Mapping | Problem)
    if is_alone:
        claim, problem = None, load(claim) if isinstance(claim, Mapping) else claim
    claims = [] if claim is None else list(claim) if isinstance(claim, list | tuple) else [claim]
    if is_alone and show is None:
        if problem.claims or not problem._job.show:
            claims = [claim_and_problem(problem, None)[0]]
        return claims, problem, problem._job
    shown, own = [], problem
    for expression in [] if show is None else show if isinstance(show, list | tuple) else [show]:
        value, own = claim_and_problem(expression if isinstance(expression, Claim) else Claim(expression), own)
        shown.append(value)
    return claims, problem, (own if shown and own else Problem())._job._replace(show=tuple(shown))
