"""`verify`: the checker's verdict on a certificate. Nothing is searched for."""

from __future__ import annotations

import json

from symkernel.checker.nodes import RejectedError
from symkernel.checker.replay import replay
from symkernel.errors import LimitError
from symkernel.exact.numbers.threads import rare_collections
from symkernel.problems.certificates import Certificate
from symkernel.provers.record import Proof
from symkernel.verbs.extent import extent
from symkernel.verbs.verdict import Verdict, verdict_on


@rare_collections()
def verify(certificate: Certificate) -> Verdict:
    """`holds` if the checker accepts the proof, and otherwise `undecided`: a bad proof refutes nothing."""
    goal = certificate.goal
    try:
        theorem = replay(goal.conclusion, goal.context, certificate.entries)
    except (RejectedError, LimitError) as error:
        return verdict_on(goal, "undecided", f"the checker rejects the proof: {str(error).rstrip('.')}")
    entries = json.dumps(certificate.entries, default=str)
    proof = Proof("certificate", goal, "by its certificate", (), theorem.rests_on, theorem, entries)
    notes = ("A certificate does not show that anything meets the hypotheses.",) if goal.hypotheses else ()
    reason = f"{extent(goal)}: the checker accepts the proof"
    return verdict_on(goal, "holds", reason, scope="all", proof=proof, notes=notes)
