"""The entry points of the scalar tactics, and the order of the methods within a view."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

from symkernel.checker.expressions import of_letter
from symkernel.checker.facts import Statement
from symkernel.checker.nodes import EMPTY, Index, RejectedError
from symkernel.deadline import require_time
from symkernel.provers.algebra.evident import atom_sign, evident, unity, weakened
from symkernel.provers.algebra.knowledge import AstrayError, Effort, Knowledge
from symkernel.provers.algebra.shapes import denominator
from symkernel.provers.derived import Derived
from symkernel.provers.tactics import basic
from symkernel.provers.tactics.scalars import cases, elimination, factoring, learners  # noqa: F401 (importing it enters its learner)
from symkernel.provers.tactics.scalars.chords import by_chord
from symkernel.provers.tactics.scalars.contradictions import contradiction
from symkernel.provers.tactics.scalars.growth import by_monotony
from symkernel.provers.tactics.scalars.intervals import on_intervals
from symkernel.provers.tactics.scalars.premises import Premise, arguments_of, atoms_in, is_function, premises_for
from symkernel.provers.tactics.scalars.products import as_sum_of_products
from symkernel.provers.tactics.scalars.projection import projected
from symkernel.provers.tactics.scalars.roots import by_squaring
from symkernel.provers.tactics.scalars.sampling import is_falsified
from symkernel.provers.tactics.scalars.signs import by_known_signs, is_about_operators
from symkernel.provers.tactics.scalars.solver import by_z3, is_confirmed
from symkernel.provers.tactics.scalars.steps import ABSURD, UNITY, ZERO, from_absurdity
from symkernel.provers.tactics.scalars.views import Scalars, is_plain, stated_facts, view_of

Method = Callable[[], Derived | None]
_MOST_TERMS, _DEEPEST = 200, 16


def _evidently(view: Scalars, statement: Statement) -> Derived | None:
    """A view knows many signs, so sums of several are left to the linear programme."""
    return (fact := evident(view, statement, is_deep=False)) and weakened(fact, statement)


def _methods(view: Scalars, statement: Statement, effort: Effort) -> Iterator[Method]:
    """Those that give the shortest proofs come first."""
    yield partial(basic.by_hypothesis, view, statement, effort)
    if statement.relation in (">=", ">"):
        yield partial(_evidently, view, statement)
    else:
        yield partial(basic.by_rewriting, view, statement, effort)
    yield partial(basic.as_regular, view, statement, min(effort, Effort.SIDE))
    if effort >= Effort.SIDE:
        yield partial(by_known_signs, view, statement, effort)
        if not statement.expr.is_number or is_about_operators(statement.expr):
            yield partial(view.outer.prove, statement, Effort.SIDE)
    if effort is Effort.FULL and statement.expr.is_number and view.budget.goals > 0:
        yield from _with_full_effort(view, statement)


def _learn_signs(view: Scalars, statement: Statement) -> None:
    """The sign of an atom lets it multiply any product."""
    for atom in view.normal(statement.expr).letters:
        if not atom_sign(view, atom):
            facts = (view.prove(Statement(of_letter(atom), relation), Effort.SIDE) for relation in (">", ">="))
            if fact := next(filter(None, facts), None):
                view.learn(fact)


def _with_full_effort(view: Scalars, statement: Statement) -> Iterator[Method]:
    _learn_signs(view, statement)
    form, relation, effort = view.normal(statement.expr), statement.relation, Effort.FULL
    premises = premises_for(view, form)
    if len(form.terms) > _MOST_TERMS or is_falsified(form, relation, premises):
        return
    view.budget.goals -= 1
    products = partial(as_sum_of_products, view, statement, premises)
    if not form.letters:
        yield lambda: (absurdity := contradiction(view)) and from_absurdity(statement, absurdity)
    elif any(atom.kind == "indicator" for atom in atoms_in(form)):
        yield partial(cases.by_indicators, view, statement, effort)
    elif relation == "!=":
        yield partial(factoring.as_nonzero_product, view, statement, effort)
        yield partial(basic.as_regular, view, statement, effort)
        yield partial(cases.by_pieces, view, statement, effort)
    elif relation == "==":
        yield partial(products, [1], is_wide=True)
        yield partial(factoring.as_zero_factor, view, statement, premises)
        yield partial(cases.by_pieces, view, statement, effort)
        yield partial(factoring.by_two_inequalities, view, statement)
    else:
        growing, near = [atom for atom in form.letters if is_function(atom, "log", "exp")], projected(form, premises)
        yield partial(by_chord, view, statement)
        yield partial(factoring.by_factors, view, statement, effort)
        yield partial(by_monotony, view, statement, atoms_in(form, *(own.form for own in premises)))
        yield partial(elimination.by_bound, view, statement, growing, premises)
        yield partial(as_sum_of_products, view, statement, near, [1])
        yield partial(elimination.by_bound, view, statement, list(denominator(form).letters), near)
        yield partial(as_sum_of_products, view, statement, near, [2])
        yield partial(products, [1])
        yield partial(cases.by_pieces, view, statement, effort)
        yield partial(by_squaring, view, statement, effort)
        yield partial(as_sum_of_products, view, statement, near, [3])
        yield partial(elimination.by_completing_square, view, statement)
        yield partial(on_intervals, view, statement, near)
        yield partial(
            elimination.by_bound, view, statement, [x for x in form.letters if x not in growing], [*near, *premises]
        )


def _prove(view: Knowledge, statement: Statement, effort: Effort) -> Derived | None:
    """The prover of a view. A statement is tried once, for as long as nothing more is known."""
    assert isinstance(view, Scalars)
    tried: dict[object, Derived | None] = view.notes.setdefault("tried in the view", {})
    pending: set[object] = view.notes.setdefault("pending in the view", set())
    goal = statement.form, view.context, effort
    key = goal, statement.left, len(view.rules), len(view.signs), len(view.regular)
    if key in tried or goal in pending or len(pending) > _DEEPEST:
        return tried.get(key)
    tried[key] = None
    pending.add(goal)
    try:
        for method in _methods(view, statement, effort):
            require_time()
            with suppress(AstrayError, RejectedError):
                if fact := method():
                    tried[key] = fact
                    break
    finally:
        pending.discard(goal)
    return tried[key]


def _views(knowledge: Knowledge, statement: Statement) -> Iterator[Scalars]:
    if statement.expr.is_number and len(statement.expr.terms) <= _MOST_TERMS:
        for is_folded in (True, False):
            if (view := view_of(knowledge, statement.expr, _prove, is_folded=is_folded)) is not None:
                yield view


def by_algebra(knowledge: Knowledge, statement: Statement, effort: Effort) -> Derived | None:
    """A proof with no solver, and with the goal's names still folded if that can be."""
    return next(filter(None, (view.prove(statement) for view in _views(knowledge, statement))), None)


def by_roots(knowledge: Knowledge, statement: Statement, effort: Effort) -> Derived | None:
    """The goal without its roots is left to the tactics for operators. If it has no operator, a view has tried it."""
    return None if is_plain(statement.expr) else by_squaring(knowledge, statement, effort)


def by_solver(knowledge: Knowledge, statement: Statement, effort: Effort) -> Derived | None:
    return next(filter(None, (by_z3(view, statement) for view in _views(knowledge, statement))), None)


def _seems_consistent(knowledge: Knowledge) -> bool:
    """Whether the facts can be met with every atom positive. The atoms' own signs then need not be looked for."""
    stated = [Premise(own.expr, own) for own in stated_facts(knowledge, ZERO)]
    stated = [own for own in stated if own.relation != "==" or is_plain(own.form)]
    atoms = [own for own in atoms_in(*(premise.form for premise in stated)) if not is_plain(of_letter(own))]
    signs = [Premise(of_letter(own), unity(UNITY)) for own in atoms if not arguments_of(own)]
    return is_falsified(ZERO, ">", [*stated, *signs])


def is_contradictory(knowledge: Knowledge) -> bool:
    """Whether the facts about numbers cannot all be true, or those about each step only if there are no steps."""
    places = [own for fact in knowledge.universal for own in fact.context if isinstance(own, Index)]
    places = [own for own in places if own.space.kind == "space" and own.space is not EMPTY]
    of_spaces = {
        own.space: own for own in sorted(places, key=lambda own: own.key) if own.is_variable and not own.space.free
    }
    with suppress(AstrayError, RejectedError):
        inside = knowledge.at(*of_spaces.values())
        view = None if _seems_consistent(inside) else view_of(inside, ZERO, _prove, is_folded=True)
        if view is not None and not is_falsified(ZERO, ">", premises_for(view)):
            return bool(contradiction(view) or is_confirmed(ABSURD, premises_for(view)))
    return False
