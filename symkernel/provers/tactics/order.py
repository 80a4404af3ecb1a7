"""The tactics, in the order in which they are tried."""

from __future__ import annotations

from collections.abc import Callable

from symkernel.checker.binding import indices_in
from symkernel.checker.facts import Statement
from symkernel.checker.nodes import RejectedError
from symkernel.deadline import require_time
from symkernel.provers.algebra import definitions, pseudoinverses, tensors, units  # noqa: F401 (importing them enters their preparers)
from symkernel.provers.algebra.knowledge import AstrayError, Effort, Knowledge
from symkernel.provers.derived import Derived
from symkernel.provers.tactics import basic, citing, equalities, points
from symkernel.provers.tactics.determinants import bounds, classical, factors, links, products, signs  # noqa: F401 (a preparer)
from symkernel.provers.tactics.induction import closed_forms
from symkernel.provers.tactics.induction import tactics as induction
from symkernel.provers.tactics.scalars import angles, cases, norms
from symkernel.provers.tactics.scalars import tactics as scalars
from symkernel.provers.tactics.scalars.signs import by_known_signs
from symkernel.provers.tactics.spectral import tactics as spectral
from symkernel.provers.tactics.squares import tactics as squares
from symkernel.provers.tactics.sums import (  # noqa: F401 (a learner)
    counts,
    diagonals,
    entries,
    exponents,
    extremes,
    flattening,
    gram,
    hypotheses,
    pairs,
    terms,
    termwise,
)

Tactic = Callable[[Knowledge, Statement, Effort], Derived | None]
# Each has the least effort at which it is tried.
TACTICS: list[tuple[Tactic, Effort]] = [
    (basic.by_hypothesis, Effort.EVIDENT),
    (cases.by_exclusion, Effort.FULL),
    (basic.by_rewriting, Effort.EVIDENT),
    (signs.by_sign, Effort.SIDE),
    (cases.as_guarded_regular, Effort.FULL),
    (basic.as_regular, Effort.EVIDENT),
    (by_known_signs, Effort.SIDE),
    (flattening.by_flattening, Effort.SIDE),
    (exponents.by_splitting_exponentials, Effort.FULL),
    (diagonals.by_diagonal_inverses, Effort.FULL),
    (angles.by_angles, Effort.FULL),
    (norms.by_lengths, Effort.FULL),
    (norms.by_parts_of_length, Effort.FULL),
    (products.by_equal_logarithms, Effort.FULL),
    (terms.by_sum_of_squares, Effort.FULL),
    (citing.by_citing, Effort.FULL),
    (induction.by_induction, Effort.FULL),
    (points.by_written_points, Effort.FULL),
    (basic.by_completion, Effort.FULL),
    (classical.by_classical_bounds, Effort.FULL),
    (spectral.by_spectral_bounds, Effort.FULL),
    (bounds.by_tangents, Effort.FULL),
    (products.by_logarithms, Effort.FULL),
    (spectral.by_named_eigenvalues, Effort.FULL),
    (squares.by_few_squares, Effort.FULL),
    (flattening.by_equal_terms, Effort.FULL),
    (hypotheses.by_summed_hypotheses, Effort.FULL),
    (pairs.pair_by_pair, Effort.FULL),
    (gram.by_gram, Effort.FULL),
    (termwise.term_by_term, Effort.SIDE),
    (diagonals.by_diagonals, Effort.FULL),
    (entries.entry_by_entry, Effort.FULL),
    (cases.by_indicators, Effort.FULL),
    (links.by_links, Effort.FULL),
    (signs.by_singularity, Effort.FULL),
    (spectral.by_spectrum, Effort.FULL),
    (equalities.by_multiples, Effort.FULL),
    (equalities.by_norm, Effort.FULL),
    (equalities.by_degenerate_case, Effort.FULL),
    (cases.by_values, Effort.FULL),
    (scalars.by_algebra, Effort.FULL),
    (scalars.by_roots, Effort.FULL),
    (cases.by_pieces, Effort.FULL),
    (squares.by_squares, Effort.SIDE),
    (squares.by_both_orders, Effort.FULL),
    (spectral.by_eigenvalues, Effort.FULL),
    (cases.by_guards, Effort.FULL),
    (cases.by_weights, Effort.FULL),
    (terms.by_single_terms, Effort.FULL),
    (termwise.by_entries, Effort.FULL),
    (extremes.by_attaining, Effort.FULL),
    (closed_forms.by_geometric_sum, Effort.FULL),
    (scalars.by_solver, Effort.FULL),
    (induction.by_adding_points, Effort.FULL),
]
# What one of these leaves open is the goal itself in a simpler form, and not a guess that may be false.
_REDUCTIONS = (induction.by_induction, flattening.by_flattening, termwise.term_by_term)
_DEEPEST, _WORK_OF_A_TRY = 24, 10


def prove(knowledge: Knowledge, statement: Statement, effort: Effort) -> Derived | None:
    """A statement is not tried inside its own proof, nor again while nothing more is known."""
    pending: set[object] = knowledge.notes.setdefault("pending", set())
    failed: dict[object, object] = knowledge.notes.setdefault("failed", {})
    key = statement.form, knowledge.context, effort
    if key in pending or len(pending) > _DEEPEST or failed.get(key) == _state(knowledge):
        return None
    if not indices_in(statement) <= knowledge.context:
        return None
    depth, count = len(knowledge.trail), len(knowledge.open_goals)
    if effort is Effort.FULL and all(own in _REDUCTIONS for own in knowledge.trail):
        knowledge.open_goals.append(statement)
    pending.add(key)
    try:
        for tactic in (tactic for tactic, least in TACTICS if effort >= least):
            require_time()
            knowledge.allowance.spend(_WORK_OF_A_TRY)
            knowledge.trail[depth:] = [tactic]
            fact = _tried(tactic, knowledge, statement, effort)
            if fact is not None and fact.form == statement.form and fact.context <= knowledge.context:
                del knowledge.open_goals[count:]
                return fact
    finally:
        pending.discard(key)
        del knowledge.trail[depth:]
    failed[key] = _state(knowledge)
    return None


def _state(knowledge: Knowledge) -> tuple[int, ...]:
    return tuple(map(len, (knowledge.rules, knowledge.signs, knowledge.regular, knowledge.equations)))


def _tried(tactic: Tactic, knowledge: Knowledge, statement: Statement, effort: Effort) -> Derived | None:
    """A step that the checker refuses, as it does one that grows too large, ends only this attempt."""
    try:
        return tactic(knowledge, statement, effort)
    except (AstrayError, RejectedError):
        return None
