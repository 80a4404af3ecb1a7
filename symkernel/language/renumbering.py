"""Inside a `where` the steps are numbered afresh, so an index from outside may mean two things. That is refused.

`where(fit(x[t]), steps=[s for s in steps if s != t])` looks like a statement about the point that is left out, and
would be one about its successor. The message gives the claim in both meanings.
"""

from __future__ import annotations

from functools import partial

from symkernel.errors import InputError
from symkernel.language.building import ONE, applied, each, indexed, list_of, literal, word
from symkernel.language.operators import APPLY, BLANK, COMPARE, EACH, INDEX, SLICE, WHERE
from symkernel.language.substitution import bound_variable, free_in, replaced, rewrite, substitute
from symkernel.language.terms import Applied, Binder, Term, Variable
from symkernel.language.text import text_of

_ALL = Applied(SLICE, [Applied(BLANK), Applied(BLANK)])


def require_one_meaning(term: Term) -> None:
    """Raises InputError if an outer index is used inside a `where` whose steps depend on it and may renumber it."""
    found = next((part for part in term.walk() if _entries(part)), None) if WHERE in term.words else None
    if found is not None:
        entry = text_of(_entries(found)[0])
        outer, inner = (text_of(rewrite(term, partial(_resolved, is_outer=choice))) for choice in (True, False))
        raise InputError(
            f"inside where the steps are numbered afresh, so {entry} may mean two things.\n"
            f"For {entry} of the whole problem, write:\n  {outer}\n"
            f"For that of the new steps, write:\n  {inner}\n"
            "A claim that was stored with an earlier release had the second meaning."
        )


def _new_steps(term: Term) -> Term | None:
    return term.parts[term.marks.index("steps")] if term.word is WHERE and "steps" in term.marks else None


def _indices(entry: Term) -> tuple[Term, ...]:
    """The indices of the term that count steps, if it is an entry or a slice of something."""
    if entry.word is INDEX:
        sort, indices = entry.parts[0].sort, entry.parts[1:]
        if len(indices) == 1:
            return indices if "T" in (sort.rows, sort.columns) else ()
        return tuple(index for index, size in zip(indices, (sort.rows, sort.columns)) if size == "T")
    return entry.parts if entry.word is not None and entry.word.length == "T" else ()


def _entries(term: Term) -> list[Term]:
    """If the term is a `where` that may renumber: the entries inside it whose index is one that its steps depend on."""
    steps = _new_steps(term)
    if steps is None or _is_prefix(steps):
        return []
    outer = {variable for variable in steps.free & term.parts[0].free if variable.role == "bound"}
    return [part for part in term.parts[0].walk() if not outer.isdisjoint(free_in(_indices(part)))] if outer else []


def _is_prefix(steps: Term) -> bool:
    """Whether the steps are written as the first so many, which keep their numbers."""
    if steps.is_word("range"):
        return literal(steps.parts[0]) == 1
    if steps.word is INDEX and len(steps.parts) == 2 and steps.parts[1].word is SLICE:
        start = steps.parts[1].parts[0]
        return _is_prefix(steps.parts[0]) and (start.word is BLANK or literal(start) == 1)
    if isinstance(steps, Binder) and steps.word is EACH:
        (variable, source), *conditions = steps.clauses
        is_bounded = all(other is None and _is_upper_bound(bound, steps.body) for other, bound in conditions)
        return steps.body == variable and _is_prefix(source) and is_bounded
    return steps.is_word("steps")


def _is_upper_bound(condition: Term, variable: Term) -> bool:
    if condition.word is not COMPARE or len(condition.marks) != 1 or condition.marks[0][0] not in "<>":
        return False
    smaller, larger = condition.parts if condition.marks[0][0] == "<" else condition.parts[::-1]
    return smaller == variable and variable not in larger.free


def _resolved(term: Term, *, is_outer: bool) -> Term:
    """A doubtful `where` with its entries taken from the whole problem, or else from the new steps."""
    entries, steps = _entries(term), _new_steps(term)
    if not entries or steps is None:
        return term
    body, changes = term.parts[0], term.parts[1:]
    if body.word is APPLY and list(body.parts[1:]) == entries and entries[0].is_word("x[]"):
        renumbered = indexed(Applied(WHERE, [word("x[]", _ALL), steps], ["", "steps"]), *entries[0].parts)
        return applied(term.rebuilt([body.parts[0], *changes]), entries[0] if is_outer else renumbered)
    # A loop over one value gives it a name outside the where.
    taken = {part for part in term.walk() if isinstance(part, Variable)}
    clauses: list[tuple[Variable, Term]] = []

    def named(value: Term, name: str) -> Variable:
        taken.add(variable := bound_variable(name, value.sort, taken))
        clauses.append((variable, list_of([value])))
        return variable

    if not is_outer:
        indices = steps.free & free_in(index for entry in entries for index in _indices(entry))
        body = substitute(body, {index: named(index, "j") for index in sorted(indices, key=repr)})
    else:
        values: dict[Term, Term] = {}
        for entry in dict.fromkeys(entries):
            if entry.free <= term.free:
                values[entry] = named(entry, "u")
            elif entry.word is INDEX:
                values[entry] = entry.rebuilt([named(entry.parts[0], "u"), *entry.parts[1:]])
            else:
                values[entry] = indexed(named(entry.rebuilt([_ALL]), "u"), *entry.parts)
        body = replaced(body, values)
    return indexed(each(term.rebuilt([body, *changes]), *clauses), ONE)
