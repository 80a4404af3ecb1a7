"""A derivative cannot see into what was computed around it. Where that may depend on its variable, it is refused.

`sum(diff(u, c) for u in Y)` would be 0 though the outcomes depend on c, since each u is a number by then.
"""

from __future__ import annotations

from collections.abc import Mapping
from itertools import takewhile

from symkernel.errors import InputError, abridged
from symkernel.language.calculus import derivative_parts
from symkernel.language.context import OUTCOMES, PARTS, POINTS, RIDGE, Context
from symkernel.language.operators import EACH, RECURRENCE, WHERE
from symkernel.language.terms import Binder, Term, Variable
from symkernel.language.text import text_of
from symkernel.language.words import Word

_COUNTS = ("T", "steps", "n", "members", "input_dim")
_DATA = {"x[]": POINTS, "X": POINTS, "y[]": OUTCOMES, "Y": OUTCOMES, "a": RIDGE}


def require_no_hidden_dependence(
    term: Term, context: Context, sources: Mapping[Variable, Term] | None = None, wheres: tuple[Term, ...] = ()
) -> None:
    """`sources` has what the loop variables around the term come from, and `wheres` are those around it."""
    if not term.uses("diff"):
        return
    sources = dict(sources or {})
    if isinstance(term, Binder) and term.is_word("diff"):
        _require_visible(term, context, sources, wheres)
    elif isinstance(term, Binder) and term.word is EACH:
        sources |= {variable: source for variable, source in term.clauses if variable is not None}
    elif isinstance(term, Binder) and term.word is RECURRENCE and term.variables[1] is not None:
        sources[term.variables[1]] = term
    for place, part in enumerate(term.parts):
        inside = (*wheres, term) if term.word is WHERE and place == 0 else wheres
        require_no_hidden_dependence(part, context, sources, inside)


def _require_visible(
    derivative: Binder, context: Context, sources: Mapping[Variable, Term], wheres: tuple[Term, ...]
) -> None:
    body, variable, _ = derivative_parts(derivative)
    if isinstance(variable, Variable) and variable.role == "argument":
        return
    moved = context.parts_with(variable) if variable.free else {RIDGE}

    def depends(term: Term, seen: frozenset[Variable] = frozenset()) -> bool:
        if variable in term.free or any(_reads(word, moved) for word in term.words):
            return True
        return any(depends(sources[own], seen | {own}) for own in term.free & sources.keys() - seen)

    place = f"in {abridged(text_of(derivative), 80)}"
    for own in sorted(body.free & sources.keys() - {variable}, key=repr):
        if depends(sources[own]):
            raise InputError(
                f"{place}: {own.name} may depend on {text_of(variable)}, but is computed before the derivative. "
                "Put diff outside the loop."
            )
    # Inside a where with a new ridge, a is that ridge, and the changes up to there do not depend on it.
    inward = takewhile(lambda where: variable.free or "ridge" not in where.marks, reversed(wheres))
    changes = [change for where in inward for change in where.parts[1:]]
    is_affected = any(word.needs in PARTS for word in body.words) or not body.free.isdisjoint(
        sources.keys() - {variable}
    )
    if is_affected and any(map(depends, changes)):
        raise InputError(
            f"{place}: the changes of a where may depend on {text_of(variable)}. Put diff outside the where."
        )


def _reads(word: Word, parts: set[Variable]) -> bool:
    """Whether the word's value may change with these parts of the problem."""
    if word.key in _DATA:
        return _DATA[word.key] in parts
    if word.needs not in PARTS or word.key in _COUNTS or word is WHERE:
        return False
    ignored = {OUTCOMES.name: set(), RIDGE.name: {OUTCOMES}}.get(word.needs, {OUTCOMES, RIDGE})
    return bool(parts - ignored)
