"""The notation of a page about one goal or problem: whose names are whose, and which may share a symbol."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from symkernel.language.arguments import symbols_in
from symkernel.language.context import KERNELS, OUTCOMES, POINTS, RIDGE, WEIGHTS
from symkernel.language.terms import Binder, Term, Variable
from symkernel.language.words import VOCABULARY
from symkernel.problems.catalogue import theorems
from symkernel.problems.givens import size_names
from symkernel.problems.goal import Goal
from symkernel.problems.numerals import decimals_in
from symkernel.problems.problem import DEFAULT_RIDGE, Problem
from symkernel.problems.theorem import Theorem
from symkernel.typeset.latex import Printer
from symkernel.typeset.notation import Notation, Thing
from symkernel.typeset.symbols import factors


def notation_for(subject: Goal | Problem, own: Mapping[str, str] | None = None) -> Notation:
    """Raises InputError if `own` gives one symbol to two of the user's things."""
    problem, claim = (subject.problem, subject.claim) if isinstance(subject, Goal) else (subject, None)
    context = subject.context
    names = {*(symbol.name for symbol in context.symbols), *problem.values, *problem.let, *problem.given}
    names |= size_names(problem.given)
    local_names = {*claim.let, *claim.given, *size_names(claim.given)} if claim else set()
    if not isinstance(claim, Theorem):
        names, local_names = names | local_names, set()
    declared = {
        *problem.let,
        *problem.given,
        *size_names(problem.given),
        *((*claim.macros, *claim.given) if claim else ()),
    }
    if RIDGE in context and DEFAULT_RIDGE.name not in declared:
        names.discard(DEFAULT_RIDGE.name)
    usual = {"K": "K_e"} if KERNELS in context and OUTCOMES not in context else {}
    notation = Notation(own, names=names, local_names=local_names, usual=usual)
    notation.coinciding = frozenset(
        frozenset([Thing("word", ours), Thing("user", name)]) for ours, name in _equals(problem, notation)
    )
    notation.has_decimals = problem.numerals.has_decimals
    notation.fractions = frozenset(value for _, value in problem.numerals.fractions)
    notation.decimals = frozenset(decimals_in(claim.text) if claim else ())
    notation.require_names_apart()
    return notation


def _equals(problem: Problem, notation: Notation) -> Iterator[tuple[str, str]]:
    """Each word and symbol that look alike because they are equal: y and y1, where the first outcome is y1."""
    points = [row[0] for row in problem[POINTS] or () if len(row) == 1]
    for ours, entries in (("x", points), ("y", problem[OUTCOMES] or ()), ("w", problem[WEIGHTS] or ())):
        for place, entry in enumerate(entries, start=1):
            is_alike = isinstance(entry, Variable) and entry.name in (f"{ours}{place}", f"{ours}_{place}")
            if is_alike and entry.name not in notation.own:
                yield ours, entry.name
    ridge = problem.ridge
    if "a" in notation.own and isinstance(ridge, Term):
        is_ridge_itself = factors(notation.own["a"]) == factors(Printer(notation).tex(ridge))
        yield from (("a", name) for name in symbols_in(ridge) if is_ridge_itself)


def other_names(goal: Goal) -> set[str]:
    """What else a notation may name: the loops' variables, and what the other claims of a file may use."""
    loops = [part for term in goal.terms for part in term.walk() if isinstance(part, Binder)]
    found = {variable.name for loop in loops for variable in loop.variables if variable}
    found |= {name for text in goal.problem.assume for name in text.names() if name not in VOCABULARY}
    return found.union("gpqstuv", *({*theorems[label].let, *theorems[label].given} for label in theorems))
