"""When to try induction, and over what."""

from __future__ import annotations

from symkernel.checker.expressions import Expr, dimension, number, of_letter, total
from symkernel.checker.facts import Statement
from symkernel.checker.letters import unit
from symkernel.checker.nodes import Letter, Space
from symkernel.provers.algebra.evident import scaled
from symkernel.provers.algebra.knowledge import Effort, Knowledge, restated, times
from symkernel.provers.algebra.shapes import denominator, letters_in, plain
from symkernel.provers.derived import Derived
from symkernel.provers.tactics.induction import signs  # noqa: F401 (importing it enters its preparer)
from symkernel.provers.tactics.induction.closed_forms import by_closed_form
from symkernel.provers.tactics.induction.growth import by_growth
from symkernel.provers.tactics.induction.potentials import potentials
from symkernel.provers.tactics.induction.regret import by_distances
from symkernel.provers.tactics.induction.steps import at_a_place, at_the_end
from symkernel.provers.tactics.scalars.cases import by_indicators
from symkernel.provers.tactics.scalars.roots import by_squaring
from symkernel.provers.tactics.sums.inside import FOLDS, deep_letters, holds_folds, marked, quietly
from symkernel.provers.tactics.sums.opening import terms_of

_MOST_INVERSES = 2


def _is_ordered(fold: Letter) -> bool:
    """Whether its terms depend on the order of the places, or are not added."""
    inner = deep_letters(fold.args[-1])
    is_past = any(own.kind in ("prefix", "place", *FOLDS) and _has_time(own, fold) for own in inner)
    return fold.kind != "sum" or is_past


def _has_time(letter: Letter, fold: Letter) -> bool:
    return fold.args[0] in (letter.args[1] if letter.kind in FOLDS else letter).free


def _folds(expr: Expr) -> list[Letter]:
    return [own for own in deep_letters(expr) if own.kind in FOLDS]


def ordered_spaces(expr: Expr) -> list[Space]:
    """The spaces over which it has on-line quantities, recurrences or products."""
    return [own.args[0].space for own in _folds(expr) if _is_ordered(own)]


def _with_potential(
    knowledge: Knowledge, statement: Statement, potential: Expr, of: Space, effort: Effort
) -> Derived | None:
    if not potential:
        return at_the_end(knowledge, statement, of, effort)
    with quietly(knowledge):
        sign = knowledge.prove(Statement(potential, ">="), effort)
    if sign is None:
        return None
    stronger = Statement(statement.left - potential, statement.relation, statement.right)
    fact = at_the_end(knowledge, stronger, of, effort)
    return fact and restated(statement, fact, sign, reason="dropping what is not negative")


def _as_totals(knowledge: Knowledge, statement: Statement, of: Space, effort: Effort) -> Derived | None:
    """A statement about means is one about totals, divided by the number of steps."""
    size = unit(dimension(of))
    totals = [own for own in terms_of(statement.expr) if any(map(holds_folds, letters_in(own)))]
    if not totals or any(denominator(own, {*size.letters}) != size for own in totals):
        return None
    sides = [_times_size(own, size, dimension(of)) for own in (statement.left, statement.right)]
    sign, whole = (
        knowledge.prove(Statement(size**-1, ">"), Effort.SIDE),
        Statement(sides[0], statement.relation, sides[1]),
    )
    if sign is None or (fact := _with_any_potential(knowledge, whole, of, effort)) is None:
        return None
    part = times(size**-1, fact) if statement.relation == "==" else scaled(sign, fact)
    return knowledge.conclude(statement, [part], "dividing by the number of steps")


def _times_size(expr: Expr, size: Expr, count: Expr) -> Expr:
    terms = (own * (size if denominator(own, {*size.letters}) != number(1) else count) for own in terms_of(expr))
    return total(terms, expr.rows, expr.columns)


def _with_any_potential(knowledge: Knowledge, statement: Statement, of: Space, effort: Effort) -> Derived | None:
    facts = (_with_potential(knowledge, statement, own, of, effort) for own in potentials(knowledge, statement, of))
    return (
        by_growth(knowledge, statement, of, effort)
        or by_distances(knowledge, statement, of, effort)
        or next(filter(None, facts), None)
    )


def _over(knowledge: Knowledge, statement: Statement, spaces: list[Space], effort: Effort) -> Derived | None:
    """Inverses grow by one step most easily among the features, and one induction is not tried inside another."""
    has_inverses = any(own.kind == "inverse" for own in deep_letters(statement.expr))
    if statement.relation == "!=" or knowledge.notes.get("inducting") or (has_inverses and not knowledge.is_primal):
        return None
    with marked(knowledge, "inducting"):
        for of in list(dict.fromkeys(spaces))[:2]:
            indices = [at for at in knowledge.indices if at.space is of and at in statement.free and at.is_variable]
            for at in indices:
                if fact := at_a_place(knowledge, statement, at, effort):
                    return fact
            for method in () if indices else (_as_totals, _with_any_potential):
                if fact := method(knowledge, statement, of, effort):
                    return fact
    return None


def by_induction(knowledge: Knowledge, statement: Statement, effort: Effort) -> Derived | None:
    """For on-line quantities, recurrences and products, which little else can reach."""
    if not (spaces := ordered_spaces(statement.expr)):
        return None
    roots = [of_letter(own) for own in statement.expr.letters if own.kind == "function" and own.args[0] == "sqrt"]
    if any(own.kind == "det" for root in roots for own in deep_letters(root)):
        return by_squaring(knowledge, statement, effort)
    # A condition on all the data is better settled first.
    return (
        by_closed_form(knowledge, statement, effort)
        or by_indicators(knowledge, statement, effort)
        or _over(knowledge, statement, spaces, effort)
    )


def _is_spectral(expr: Expr) -> bool:
    """One step of a high power of an inverse is large, and the spectral theorem is the way for it."""
    letters = deep_letters(expr)
    words = [own.args[0] for own in letters if own.kind in ("closed", "trace")]
    is_high = any(sum(plain(x).kind == "inverse" for x in word) > _MOST_INVERSES for word in words)
    return is_high or any(own.kind == "eigenvectors" for own in letters)


def by_adding_points(knowledge: Knowledge, statement: Statement, effort: Effort) -> Derived | None:
    """The last resort for a claim itself, whose sums, if it has any, have no order."""
    if (
        len(knowledge.notes["pending"]) > 1
        or _is_spectral(statement.expr)
        or any(map(_is_ordered, _folds(statement.expr)))
    ):
        return None
    spaces = [own.args[0].space for own in _folds(statement.expr)]
    spaces += [own.columns for own in deep_letters(statement.expr) if own.kind == "name" and own.args[0] == "points"]
    powers = [own.args[0] for own in statement.expr.letters if own.kind == "det"]
    spaces += [own.rows for own in powers if not any(word for _, word in own.terms) and own.rows.kind == "space"]
    with quietly(knowledge):
        return _over(knowledge, statement, spaces, effort)
