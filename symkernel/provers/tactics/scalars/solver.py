"""The last resort: z3 confirms that the goal follows from the premises, of which only the needed ones are kept."""

from __future__ import annotations

from collections.abc import Sequence

from symkernel.checker.expressions import of_letter
from symkernel.checker.facts import Fact, Statement
from symkernel.checker.solver import question
from symkernel.deadline import require_time, seconds_left
from symkernel.exact.deciding.smt import ask_z3
from symkernel.provers.algebra.evident import weakened
from symkernel.provers.algebra.knowledge import Knowledge
from symkernel.provers.derived import Derived
from symkernel.provers.tactics.scalars.premises import Premise, atoms_in, is_function, premises_for
from symkernel.provers.tactics.scalars.sampling import is_falsified

# z3 counts its own work, so that the answer does not depend on the machine. The seconds only guard against a stall.
_WORK, _LITTLE_WORK, _SECONDS = 600_000, 100_000, 5.0


def _answer(claim: Statement, premises: Sequence[Premise], work: int) -> str:
    script = question(claim, tuple(Statement(own.form, own.relation) for own in premises))
    status = ask_z3(script, min(_SECONDS, seconds_left()), work=work).status
    require_time()
    return status


def is_confirmed(claim: Statement, premises: Sequence[Premise]) -> bool:
    """Whether z3 sees with little work that the claim follows."""
    return _answer(claim, premises, _LITTLE_WORK) == "unsat"


def _needed(claim: Statement, premises: list[Premise]) -> list[Premise]:
    """Premises are left out in blocks of falling size, the most distant first."""
    size = len(premises)
    while size:
        for end in range(len(premises), 0, -size):
            fewer = premises[: max(end - size, 0)] + premises[end:]
            premises = fewer if is_confirmed(claim, fewer) else premises
        size = 0 if size == 1 else max(min(size, len(premises)) // 2, 1)
    return premises


def _as_written(knowledge: Knowledge, statement: Statement) -> list[Premise]:
    """What z3 knows of a logarithm, such as log(u) < u - 1, is lost once that is split into those of the factors."""
    written = [of_letter(own) for own in atoms_in(statement.expr) if is_function(own, "log")]
    equations = [knowledge.simplified(own) for own in written if knowledge.normal(own) != own]
    return [Premise(own.expr, own) for own in equations]


def by_z3(knowledge: Knowledge, statement: Statement) -> Derived | None:
    claim = Statement(knowledge.normal(statement.expr), statement.relation)
    premises = [*_as_written(knowledge, statement), *premises_for(knowledge, claim.expr)]
    if is_falsified(*claim.form[::-1], premises):
        return None
    if (answer := _answer(claim, premises, _WORK)) == "unknown":
        # Facts about further atoms may be what it gets lost in.
        near = [own for own in premises if set(own.form.letters) <= set(claim.expr.letters)]
        answer, premises = _answer(claim, near, _WORK) if len(near) < len(premises) else answer, near
    if answer != "unsat":
        return None
    facts = tuple(
        fact if fact.expr == form else knowledge.follows(Statement(form, fact.relation), [fact])
        for form, fact in _needed(claim, premises)
    )
    # The checker asks z3 again when it replays this, so it is not asked here.
    context = frozenset().union(*(own.context for own in facts))
    sides = statement if statement.expr == claim.expr else claim
    found = Derived(Fact(sides, context), "arithmetic", (sides.left, sides.relation, sides.right, facts), 0, "by z3")
    return weakened(found, statement) if sides is statement else knowledge.conclude(statement, [found])
