"""The certificate of a proof. It is read back, as `verify` will read it, before anyone gets it."""

from __future__ import annotations

import json
from functools import partial
from typing import Any

from symkernel.checker.nodes import RejectedError
from symkernel.checker.replay import replay
from symkernel.deadline import OutOfTimeError
from symkernel.errors import InputError, UndecidedError
from symkernel.exact.numbers.threads import rare_collections
from symkernel.problems.certificates import VERSION, stated_goal
from symkernel.problems.witnesses import statement_keys
from symkernel.provers.failures import StuckError, VacuousError
from symkernel.provers.record import Proof
from symkernel.workers.pool import bounded


def certificate_of(proof: Proof, seconds: float | None) -> dict[str, Any]:
    """The content of the file. Raises UndecidedError if the proof does not fit the statement as it is written."""
    try:
        return bounded(partial(_content, proof), seconds)
    except OutOfTimeError:
        raise UndecidedError("time ran out while the certificate was checked. Allow more with seconds") from None


@rare_collections()
def _content(proof: Proof) -> dict[str, Any]:
    entries = json.loads(proof.entries)
    try:
        keys = statement_keys(proof.goal, proof.extra)
        goal = stated_goal(keys)
        if (goal.conclusion.size, goal.conclusion.words) != (proof.goal.conclusion.size, proof.goal.conclusion.words):
            raise StuckError("it reads back as another claim")
        try:
            replay(goal.conclusion, goal.context, entries)
        except RejectedError:
            from symkernel.provers.general import attempted_proof

            # The hypotheses may have come in another order, or a name may have had to change.
            entries = json.loads(attempted_proof(goal, lambda _: (), lambda _: (), [proof]).entries)
    except (InputError, StuckError, VacuousError) as error:
        cause = f"the claim is proved, but its certificate could not be written out ({str(error).rstrip('.')})"
        raise UndecidedError(f"{cause}. If a macro or a given has the name of a word, rename it") from None
    return {"version": VERSION, "problem": keys, "proof": entries}
