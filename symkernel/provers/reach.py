"""The problems and the forms that a proof up to a size was written for. It would misread any other, so it refuses."""

from __future__ import annotations

from symkernel.language.context import KERNELS, OUTCOMES, POINTS, RIDGE, TARGET, Context
from symkernel.language.operators import APPLY, INDEX, WHERE
from symkernel.language.terms import Term, Variable
from symkernel.provers.failures import StuckError

_KINDS_OF_GIVENS = ("number", "point", "function")
_CHANGES = {"", "steps", "outcomes", "ridge"}


def _obstacle_in(context: Context) -> str | None:
    """What the problem has that unknowns do not cover, if anything."""
    for given, declaration in context.declarations.items():
        if declaration.kind not in _KINDS_OF_GIVENS or declaration.space is not None:
            return f"the given {given.name}, which is any {declaration.text}"
    if context.open_sizes:
        return f"the open size {context.open_sizes[0]}"
    if KERNELS in context:
        if OUTCOMES in context or RIDGE in context:
            return "ridge regression with a sum of kernels"
        return None if TARGET in context else "kernels with no target"
    if context.has_ridge_for_each_point:
        return "a ridge for each point"
    if isinstance(ridge := context[RIDGE], Term) and any(word.needs is not None for word in ridge.words):
        return "a ridge that depends on the size"
    return "a ridge with no outcomes" if RIDGE in context and OUTCOMES not in context else None


def require_within_reach(context: Context) -> None:
    """Raises StuckError unless unknowns cover this kind of problem."""
    if (obstacle := _obstacle_in(context)) is not None:
        raise StuckError(f"proofs with unknowns do not cover {obstacle}")
    if POINTS not in context:
        raise StuckError("it is about no points and no members, so there is no size to bound")


def is_strange_form(term: Term) -> bool:
    """Whether a known word is used here on a sort that unknowns do not cover."""
    parts = term.parts
    if isinstance(term, Variable):
        return term.role == "size"
    if term.word is None:
        return False
    if term.sort.kind == "kernel":
        return not term.is_word("K", "kernel[]", "added", "covariance")
    if term.word is WHERE:
        ridges = [part for mark, part in zip(term.marks, parts) if mark == "ridge"]
        return not _CHANGES.issuperset(term.marks) or any(not own.sort.is_scalar or own.uses("T") for own in ridges)
    if term.word is INDEX or term.word.form == "item":
        return any(index.sort.kind in ("list", "matrix") for index in parts[term.word is INDEX :])
    if term.word is APPLY or term.is_word("k", "in_domain"):
        return any(part.sort.is_points for part in parts)
    return term.is_word("norm2", "inner") and parts[0].sort.kind in ("list", "matrix")
