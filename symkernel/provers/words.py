"""The words that each kind of proof knows. A claim with any other word is beyond it, so a new word proves nothing."""

from __future__ import annotations

from collections.abc import Iterable

from symkernel.language.tree import Node, free_uses
from symkernel.problems.goal import Goal

Words = frozenset[tuple[str, str]]


def _words(*, names: str = "", items: str = "", calls: str = "") -> Words:
    """Each label with the form that it is used in: plain, before a square bracket, or before a round one."""
    forms = {"name": names, "item": items, "call": calls}
    return frozenset((form, label) for form, labels in forms.items() for label in labels.split())


_ARITHMETIC = _words(names="pi", calls="abs sqrt exp log clip min max sum prod all any len range")
BY_INDUCTION = _ARITHMETIC | _words(
    names="a T steps G I Y loss objective", items="x y gamma d steps", calls="K det trace inv dot"
)
# These are the same in every inner-product space.
OF_VECTORS = _ARITHMETIC | _words(names="n members f fe Je Jm", items="w fhat members", calls="norm2 inner reversed")
# These depend on nothing but the kernel's values at the points, provided that points are only handed to functions.
OF_THE_GRAM_MATRIX = BY_INDUCTION | _words(
    names="fit",
    items="alpha G Y",
    calls="sin cos tanh root dist dist1 dist2 rank pinv dense reversed psd where "
    "k fit variance in_domain project norm2 inner gram",
)


def first_unknown(node: Node, known: Words) -> Node | None:
    """The first use of a name that is not one of these words."""
    return next((use for use in free_uses(node) if (use.kind, use.label) not in known), None)


def declared(goal: Goal, symbols: Iterable[str]) -> Words:
    """The symbols and the givens, in the forms that they can take."""
    functions = [label for label, sort in goal.given.items() if sort == "function"]
    return _words(names=" ".join([*symbols, *goal.given]), calls=" ".join(functions))


def may_have_general_proof(goal: Goal, symbols: Iterable[str]) -> bool:
    """Whether the claim has only words that a proof for every size knows. This takes no solver and no time."""
    known = (OF_VECTORS if goal.kind == "ensemble" else BY_INDUCTION) | declared(goal, symbols)
    return goal.kind != "kernel" and first_unknown(goal.conclusion, known) is None
