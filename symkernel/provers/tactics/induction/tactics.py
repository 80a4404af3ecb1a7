"""When to try induction, and over what."""

from __future__ import annotations

from symkernel.checker.expressions import Expr
from symkernel.checker.facts import Statement
from symkernel.checker.nodes import Letter, Space
from symkernel.provers.algebra.knowledge import Effort, Knowledge, restated
from symkernel.provers.derived import Derived
from symkernel.provers.tactics.induction import signs  # noqa: F401 (importing it enters its preparer)
from symkernel.provers.tactics.induction.closed_forms import by_closed_form
from symkernel.provers.tactics.induction.growth import by_growth
from symkernel.provers.tactics.induction.potentials import potentials
from symkernel.provers.tactics.induction.steps import at_a_place, at_the_end
from symkernel.provers.tactics.scalars.cases import by_indicators
from symkernel.provers.tactics.sums.inside import FOLDS, deep_letters


def _is_ordered(fold: Letter) -> bool:
    """Whether its terms depend on the order of the places, or are not added."""
    inner = deep_letters(fold.args[-1])
    is_past = any(own.kind in ("prefix", "place", *FOLDS) and _has_time(own, fold) for own in inner)
    return fold.kind != "sum" or is_past


def _has_time(letter: Letter, fold: Letter) -> bool:
    return fold.args[0] in (letter.args[1] if letter.kind in FOLDS else letter).free


def _folds(expr: Expr) -> list[Letter]:
    return [own for own in deep_letters(expr) if own.kind in FOLDS]


def _with_potential(
    knowledge: Knowledge, statement: Statement, potential: Expr, of: Space, effort: Effort
) -> Derived | None:
    if not potential:
        return at_the_end(knowledge, statement, of, effort)
    if (sign := knowledge.prove(Statement(potential, ">="), effort)) is None:
        return None
    stronger = Statement(statement.left - potential, statement.relation, statement.right)
    fact = at_the_end(knowledge, stronger, of, effort)
    return fact and restated(statement, fact, sign, reason="dropping what is not negative")


def _over(knowledge: Knowledge, statement: Statement, spaces: list[Space], effort: Effort) -> Derived | None:
    """Inverses grow by one step most easily among the features, and one induction is not tried inside another."""
    has_inverses = any(own.kind == "inverse" for own in deep_letters(statement.expr))
    if statement.relation == "!=" or knowledge.notes.get("inducting") or (has_inverses and not knowledge.is_primal):
        return None
    knowledge.notes["inducting"] = True
    try:
        for of in list(dict.fromkeys(spaces))[:2]:
            indices = [at for at in knowledge.indices if at.space is of and at in statement.free and at.is_variable]
            for at in indices:
                if fact := at_a_place(knowledge, statement, at, effort):
                    return fact
            if not indices and (fact := by_growth(knowledge, statement, of, effort)):
                return fact
            for potential in potentials(knowledge, statement, of) if not indices else ():
                if fact := _with_potential(knowledge, statement, potential, of, effort):
                    return fact
        return None
    finally:
        knowledge.notes["inducting"] = False


def by_induction(knowledge: Knowledge, statement: Statement, effort: Effort) -> Derived | None:
    """For on-line quantities, recurrences and products, which little else can reach."""
    spaces = [own.args[0].space for own in _folds(statement.expr) if _is_ordered(own)]
    if not spaces:
        return None
    # A condition on all the data is better settled first.
    return (
        by_closed_form(knowledge, statement, effort)
        or by_indicators(knowledge, statement, effort)
        or _over(knowledge, statement, spaces, effort)
    )


def by_adding_points(knowledge: Knowledge, statement: Statement, effort: Effort) -> Derived | None:
    """The last resort for a claim itself, whose sums, if it has any, have no order."""
    if len(knowledge.notes["pending"]) > 1 or any(map(_is_ordered, _folds(statement.expr))):
        return None
    spaces = [own.args[0].space for own in _folds(statement.expr)]
    spaces += [own.columns for own in deep_letters(statement.expr) if own.kind == "name" and own.args[0] == "points"]
    return _over(knowledge, statement, spaces, effort) if spaces else None
