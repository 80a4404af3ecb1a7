"""Proofs for every kernel up to a size: the Gram matrix, the outcomes and the ridge are unknowns."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from symkernel import limits
from symkernel.errors import InputError, UndecidedError
from symkernel.evaluation.data import Datum, Table, as_term
from symkernel.exact.deciding.reliance import reliance
from symkernel.language.arguments import X
from symkernel.language.building import negative, number, product_of, sum_of
from symkernel.language.context import KERNEL, KERNELS, METRIC, OUTCOMES, POINTS, RIDGE, Context
from symkernel.language.definitions import filled
from symkernel.language.operators import APPLY, LIST, SLICE, WHERE
from symkernel.language.sorts import POINT
from symkernel.language.terms import Binder, Term, Variable
from symkernel.problems.goal import Goal
from symkernel.problems.outcomes import outcomes
from symkernel.problems.problem import row_numbers
from symkernel.provers.failures import StuckError
from symkernel.provers.granting import granted
from symkernel.provers.reach import require_within_reach
from symkernel.provers.record import Proof
from symkernel.provers.vectors import holds_for_members, in_any_space
from symkernel.provers.words import OF_THE_GRAM_MATRIX, in_words, is_argument, unsupported
from symkernel.spaces.evaluator import setting_of
from symkernel.spaces.rules.shapes import Reason
from symkernel.spaces.table_kernel import TableKernel
from symkernel.spaces.words.ensembles import ARE_KERNELS
from symkernel.spaces.words.kernels import IS_KERNEL
from symkernel.spaces.words.points import IS_SEMIDEFINITE

_POSTERIORS = ("variance", "covariance")


class _AnyKernel(TableKernel):
    """Unknown entries that are assumed to form a semidefinite matrix. Its space is known only through sections.

    With only psd(G) assumed, that is true of the rows of the points. A claim that looks further needs psd(K).
    """

    reason = Reason("by hypothesis")

    def expansion(self, most_terms: float = limits.POLYNOMIAL_TERMS) -> None:
        return None


def _abstract(statement: Term) -> Term:
    """The statement unfolded. Raises StuckError unless it depends only on the kernel's values at points and givens."""
    statement = in_words(statement, OF_THE_GRAM_MATRIX)
    _require_opaque_points(statement, frozenset(own for own in statement.free if own.sort == POINT and own != X))
    return statement


def _require_opaque_points(term: Term, points: frozenset[Term]) -> None:
    """Points may be handed to functions and to nothing else, since here they are only the numbers of rows.

    `points` are the variables that stand for one. A bare x is allowed only in K(x, u), and a bare K only in gram(K).
    """

    def is_point(part: Term) -> bool:
        return part in points or (part.is_word("x[]") and part.parts[0].word is not SLICE)

    inner = term.parts
    if isinstance(term, Binder):
        for variable, clause in term.clauses:
            is_of_points = variable is not None and clause.word is LIST and all(map(is_point, clause.parts))
            for part in [index for point in clause.parts for index in point.parts] if is_of_points else [clause]:
                _require_opaque_points(part, points)
            if variable is not None:
                points = points | {variable} if is_of_points else points - {variable}
        inner = (term.body,)
    elif term.word is APPLY or term.is_word("k", "in_domain"):
        heads, arguments = (inner[:1], inner[1:]) if term.word is APPLY else ((), inner)
        if heads and heads[0].is_word("K"):
            heads, arguments = (), arguments[1:] if arguments[0] == X else arguments
        elif heads and (changes := _changes_around_a_posterior(heads[0])) is not None:
            heads = changes
        elif len(arguments) != 1:
            raise unsupported(term)
        if not all(map(is_point, arguments)):
            raise unsupported(term)
        inner = (*heads, *(index for point in arguments for index in point.parts))
    elif term in points or term.is_word("x[]", "K", *_POSTERIORS) or is_argument(term):
        raise unsupported(term)
    elif term.is_word("gram") and inner[0].is_word("K"):
        inner = ()
    for part in inner:
        _require_opaque_points(part, points)


def _changes_around_a_posterior(head: Term) -> tuple[Term, ...] | None:
    """If it is `variance` or `covariance`, perhaps under `where`: the changes. Only its values at points are known."""
    changes: tuple[Term, ...] = ()
    while head.word is WHERE:
        head, changes = head.parts[0], (*changes, *head.parts[1:])
    return changes if head.is_word(*_POSTERIORS) and not head.parts else None


def _leaves_the_points(goal: Goal) -> bool:
    """Whether the goal speaks of a given, or of a function as a whole and not only of its values at the points."""
    parts = [part for term in goal.terms for part in term.walk()]
    values_of_fit = sum(part.word is APPLY and part.parts[0].is_word("fit") for part in parts)
    has_whole_fit = sum(part.is_word("fit") for part in parts) > values_of_fit
    return bool(goal.context.givens) or has_whole_fit or any(part == X or part.is_word("project") for part in parts)


def _tables(size: int, ridge: Datum | None) -> Iterator[Table]:
    """Free entries serve for an identity. L @ L.T reaches exactly the semidefinite matrices, for anything else."""
    rows = range(1, size + 1)
    # Taking the entries of G + aI as the unknowns keeps the ridge out of every determinant.
    shift = [] if ridge is None else [negative(as_term(ridge))]

    def free(i: int, j: int) -> Term:
        return sum_of([Variable(f"#k{min(i, j)}_{max(i, j)}"), *(shift if i == j else [])])

    def factored(i: int, j: int) -> Term:
        return sum_of([product_of([Variable(f"#l{i}_{m}"), Variable(f"#l{j}_{m}")]) for m in rows[: min(i, j)]])

    for entry in (free, factored):
        yield tuple(tuple(entry(i, j) for j in rows) for i in rows)


def _holds_for_steps(goal: Goal, size: int) -> bool:
    """Each given has a row of its own beyond the points: a function is a section of some larger kernel."""
    rows = enumerate(goal.context.givens, start=size + 1)
    givens = {given: number(row) if given.sort == POINT else None for row, given in rows}
    ridge = goal.context.with_values_applied()[RIDGE]
    sizes, declarations = {"T": size, "input_dim": 1}, {own: goal.context.declarations[own] for own in givens}
    unknown = Context({POINTS: row_numbers(size), **givens}, sizes, goal.hypotheses, declarations)
    if OUTCOMES in goal.context:
        unknown = unknown.with_values({OUTCOMES: tuple(Variable(f"#y{t}") for t in range(size)), RIDGE: ridge})
    for table in _tables(size + len(givens), ridge):
        context = unknown.with_values({KERNEL: table})
        setting = setting_of(context)
        setting.kernel = _AnyKernel(table)
        with suppress(UndecidedError, InputError):
            pieces = outcomes(replace(goal, context=context), setting)
            if all(outcome.result in ("true", "excluded") for _, _, outcome in pieces):
                return True
    return False


def obstacle_to_unknowns(goal: Goal) -> str | None:
    """Why the claim cannot be taken with unknowns, if it cannot. This computes nothing."""
    try:
        require_within_reach(goal.context)
        (in_any_space if KERNELS in goal.context else _abstract)(goal.conclusion)
    except StuckError as stuck:
        return stuck.reason
    return None


def _further(goal: Goal, texts: list[str]) -> tuple[Term, ...]:
    """The hypotheses to add so that these are among them. A given function or point lives beyond the Gram matrix."""
    own = goal.terms[1:]
    added = granted(goal, [term for term in map(filled, texts) if term not in own])
    if goal.context.givens and goal.context[KERNEL] is not None:
        granted(goal, [filled(IS_KERNEL)])
    return tuple(term for term in dict.fromkeys(added) if term not in own)


def by_unknowns(goal: Goal, size: int) -> Proof:
    """Raises StuckError if the claim is not shown for each size up to this one."""
    require_within_reach(goal.context)
    if goal.claim.dropped & {IS_SEMIDEFINITE, IS_KERNEL}:
        raise StuckError("the unknowns stand for a semidefinite Gram matrix, and that hypothesis was dropped")
    with reliance() as trusted:
        if KERNELS in goal.context:
            fits = ["all(member(fhat[p]) for p in members)"] * (METRIC in goal.context)
            extra = _further(goal, [ARE_KERNELS, IS_KERNEL, "member(f)", *fits])
            failed = next((n for n in range(1, size + 1) if not holds_for_members(goal, n)), None)
            letter, what = "n", "the target, the members and the weights"
        else:
            hypotheses = []
            for hypothesis in goal.hypotheses:
                with suppress(StuckError):
                    hypotheses.append(hypothesis._replace(term=_abstract(hypothesis.term)))
            usable = replace(goal, conclusion=_abstract(goal.conclusion)).assuming(hypotheses)
            extra = _further(goal, [IS_KERNEL if _leaves_the_points(usable) else IS_SEMIDEFINITE])
            failed = next((steps for steps in range(size + 1) if not _holds_for_steps(usable, steps)), None)
            letter, what = "T", "the Gram matrix, the outcomes and the ridge"
    if failed is not None:
        raise StuckError(f"with unknowns for {what}, it could not be shown at {letter} = {failed}")
    summary = f"by exact algebra, with unknowns for {what}"
    return Proof("unknowns", goal, summary, extra, (*sorted(trusted), "the reduction to unknowns"))
