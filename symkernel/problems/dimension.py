"""The number of inputs, where the problem gives neither points nor `input_dim`.

A use that fits only one number, such as `x*y` or `K([0, 1], [2, 3])`, fixes it. A coordinate such as x2 shows only that
there are at least two. That settles the number for a formula in coordinates alone. A formula that also takes the
whole point, as dot(x, y) does, is another function in each dimension, and so is a kernel that is left open.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from symkernel.language.arguments import X, takes_whole_point
from symkernel.language.building import number
from symkernel.language.context import KERNEL, KERNELS, POINTS, Context
from symkernel.language.definitions import formula
from symkernel.language.elaboration import check_sizes
from symkernel.language.operators import KERNEL_OF
from symkernel.language.sizes import Sizes
from symkernel.language.sorts import INPUT_DIM
from symkernel.language.substitution import free_in, replaced
from symkernel.language.terms import Term
from symkernel.spaces.setting import formulas_in

_INNER_PRODUCTS = {formula(text): number(1) for text in ("dot(x, y)", "dot(y, x)")}


def inputs_needed(formulas: Iterable[Term]) -> int | None:
    """The number of inputs, if these kernels and this domain have a meaning with only one."""
    sizes = Sizes()
    for term in formulas:
        check_sizes(term, sizes)
        if term.sort.kind == "point":
            sizes.scalar(term.sort)
    count = sizes.value(INPUT_DIM)
    return count if isinstance(count, int) else None


def further_kernels(context: Context, terms: Sequence[Term]) -> list[Term]:
    """The formulas of the given kernels, and of those that the terms write out."""
    spaces = [own.space for own in context.declarations.values() if own.space is not None]
    written = [own for term in (*terms, *spaces) if KERNEL_OF in term.words for own in term.walk()]
    given = [context[own] for own in context.givens if own.sort.kind == "kernel"]
    return [own.parts[0] for own in written if own.word is KERNEL_OF] + [own for own in given if isinstance(own, Term)]


def inferred_inputs(context: Context, terms: Sequence[Term], sizes: Sizes) -> int | None:
    """The number of inputs that these claims are about, or None if they are about each from the least up."""
    if isinstance(count := sizes.value(INPUT_DIM), int):
        return count
    if context.is_open(KERNEL) or context.is_open(KERNELS):
        return None  # It may take the whole point.
    least, formulas = sizes.least_inputs, formulas_in(context) + further_kernels(context, terms)
    is_whole = any(map(takes_whole_point, formulas))
    if context[POINTS] is not None:
        return max(least, 1)  # There are no points, so more inputs could change nothing.
    if least:
        return least if not is_whole or _is_same_in_every_dimension(formulas, terms) else None
    has_points = any(own.kind in ("point", "points") for own in context.declarations.values())
    return 1 if (X in free_in(terms) or has_points) and not is_whole else None


def _is_same_in_every_dimension(formulas: Sequence[Term], terms: Sequence[Term]) -> bool:
    """Whether the claims ask only for norms of functions of the named coordinates, in a kernel of dot(x, y) and those.

    Expanding such a kernel in powers of the other coordinates' inner product splits its space into orthogonal parts.
    The functions of the named coordinates are the part of degree zero, which further inputs leave as it is.
    """
    if any(takes_whole_point(replaced(term, _INNER_PRODUCTS)) for term in formulas):
        return False
    has_only_norms = all(w.needs is None or w.key in ("member", "norm2", "inner") for term in terms for w in term.words)
    return has_only_norms and all(variable.sort.kind == "number" for variable in free_in(terms))
