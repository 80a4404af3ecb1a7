"""Running the search and the checker on a claim, with no search for counterexamples."""

import json

from symkernel.checker.reading.statements import MissingHypothesesError, read
from symkernel.checker.replay import replay
from symkernel.language.context import Hypothesis
from symkernel.language.text import text_of
from symkernel.problems.preparation import prepare
from symkernel.problems.problem_files import read_job
from symkernel.provers.failures import StuckError
from symkernel.provers.search import find_proof


def goal_of(claim, **keys):
    """The keys are those of a problem file. The hypotheses that the checker's model needs are added."""
    job = read_job({**keys, "claims": [claim]})
    goal = prepare(job.claims[0], job.problem, is_open=True)
    try:
        read(goal.conclusion, goal.context)
    except MissingHypothesesError as error:
        goal = goal.assuming([*goal.hypotheses, *(Hypothesis(text_of(term), term) for term in error.terms)])
    return goal


def theorem(claim, **keys):
    """What the checker makes of the proof that is found, or None if there is none."""
    goal = goal_of(claim, **keys)
    try:
        found = find_proof(goal.conclusion, goal.context)
    except StuckError:
        return None
    return replay(goal.conclusion, goal.context, json.loads(json.dumps(found.entries)))
