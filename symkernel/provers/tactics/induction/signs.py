"""The sign of a product or of a recurrence, which is kept from step to step."""

from __future__ import annotations

from symkernel.checker.expressions import of_letter
from symkernel.checker.facts import Statement
from symkernel.checker.letters import MAKERS, after
from symkernel.checker.nodes import Letter
from symkernel.provers.algebra.knowledge import Effort, Knowledge, prepares
from symkernel.provers.derived import by
from symkernel.provers.tactics.induction.steps import induct
from symkernel.provers.tactics.sums.inside import has_room, new_index


@prepares("product", "recurrence")
def _sign(knowledge: Knowledge, letter: Letter) -> None:
    bound, time, *rest = letter.args
    tried = knowledge.notes.get("signing", ())
    if letter.T is not letter or tuple(rest) in tried or not has_room(knowledge, letter) or time.kind == "after":
        return
    at, aside = new_index(knowledge, bound.space, of_letter(letter)), knowledge.fork()
    aside.notes["signing"] = (*tried, tuple(rest))
    aside.prepared |= dict.fromkeys(knowledge.prepared, True)
    aside.notes["inside"] = {}
    for relation in (">", ">="):
        if facts := induct(aside, Statement(MAKERS[letter.kind](bound, after(at), *rest), relation), at, Effort.SIDE):
            knowledge.learn(facts[0] if time.kind == "end" else by("instance", facts[2], (at,), (time.args[0],)))
            return
