"""Counterexamples, and the statements of certificates, as complete problem files."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from symkernel.evaluation.data import Table
from symkernel.evaluation.operators import Value, as_matrix, as_vector
from symkernel.exact.deciding.feasible import Point
from symkernel.exact.deciding.signs import NumericCase
from symkernel.exact.numbers.quotient import ONE
from symkernel.language.building import word
from symkernel.language.context import INPUT_DIM, POINTS, RIDGE, Declaration
from symkernel.language.declarations import declared, space_text
from symkernel.language.formulas import Formula
from symkernel.language.lets import entries_of
from symkernel.language.substitution import replaced, substitute
from symkernel.language.terms import Term, Variable
from symkernel.language.text import text_of
from symkernel.problems import entries
from symkernel.problems.catalogue import as_claim
from symkernel.problems.claim import Claim
from symkernel.problems.givens import as_formula, size_names
from symkernel.problems.goal import Goal
from symkernel.problems.names import unused_name
from symkernel.problems.problem import DEFAULT_RIDGE, Problem
from symkernel.problems.reading import read_problem
from symkernel.problems.theorem import Theorem
from symkernel.spaces.constants import scalar_term
from symkernel.spaces.evaluator import setting_of
from symkernel.spaces.formulas import function_term, point_term
from symkernel.spaces.givens import given_values


def with_symbols_fixed(goal: Goal, point: Point) -> Problem:
    """The goal's problem with every symbol as at the point. One that the point lacks is 1."""
    problem = goal.problem.with_values({name: scalar_term(point.get(name, ONE)) for name in goal.open_symbols})
    if goal.context[RIDGE] != DEFAULT_RIDGE:
        return problem
    values = dict(problem.values)
    return replace(problem.with_parts({RIDGE: entries.datum(values.pop(DEFAULT_RIDGE.name))}), values=values)


def closed_problem(goal: Goal, point: Point) -> Problem:
    """The goal's problem with every symbol and every given fixed as at the point."""
    problem, values, declarations = with_symbols_fixed(goal, point), {}, goal.context.declarations
    if goal.open_givens:
        context = goal.context.with_values({own: scalar_term(point.get(own.name, ONE)) for own in _open_symbols(goal)})
        setting = setting_of(context)
        setting.unknown, setting.has_remainders = lambda name: point.get(name, ONE), False
        with NumericCase():
            found = given_values(context, setting)
            for given in sorted(goal.open_givens, key=text_of):
                values[given.name] = as_formula(declarations[given], _as_held(declarations[given], found[given]))
    texts = {given.name: declaration.text for given, declaration in declarations.items()}
    return replace(problem.with_values(values), given={**problem.given, **texts})


def _open_symbols(goal: Goal) -> list[Variable]:
    return list(map(Variable, goal.open_symbols))


def _as_held(declaration: Declaration, value: Value) -> Term | Table:
    """A given's value as a context holds it."""
    if declaration.kind == "function":
        space = declaration.space if declaration.space is not None else word("K")
        return replaced(function_term(value), {word("K"): space})
    if declaration.kind == "point":
        return point_term(as_vector(value))
    rows = map(as_vector, value) if declaration.kind == "points" else as_matrix(value).dense.rows()
    return tuple(tuple(map(scalar_term, row)) for row in rows)


def statement_keys(goal: Goal, added: Sequence[Term]) -> dict[str, Any]:
    """A problem file that states the goal with these further hypotheses. It needs no catalogue and no other claim."""
    problem, context = goal.problem, goal.context
    given = {own.name: declaration.text for own, declaration in context.declarations.items()}
    # A name that only the hypotheses use was a symbol because another claim of the file spoke of it.
    known = {*goal.conclusion.free, *problem.context.values, DEFAULT_RIDGE}
    given = {own.name: "number" for own in _open_symbols(goal) if own not in known} | given
    problem = replace(problem, assume=(*problem.assume, *map(Formula.of, added)), given={**problem.given, **given})
    return witness_keys(goal.also_assuming(added), problem, names_theorems=False)


def witness_keys(goal: Goal, problem: Problem, *, names_theorems: bool = True) -> dict[str, Any]:
    """A problem file with the goal's claim alone. What the claim brought with it is written into the file."""
    claim, keys = goal.claim, problem.keys()
    has_no_name = isinstance(claim, Theorem) and (claim.given or claim.dropped or not names_theorems)
    if has_no_name or _hides_its_words(claim, problem):
        keys |= _written_out(goal, keys)
    elif isinstance(claim, Theorem):
        keys["claims"] = [claim.text]
    else:
        keys |= {"assume": keys.get("assume", []) + list(map(str, claim.hypotheses)), "claims": [claim.text]}
        keys["let"] = keys.get("let", {}) | {head: str(text) for head, text in entries_of(claim.let).items()}
    keys["drop"] = sorted(claim.dropped - claim.assume.keys())
    if not problem[POINTS] and INPUT_DIM not in problem and (goal.dimension or 1) > 1:
        keys["input_dim"] = str(goal.dimension)
    return _without_unused_values({key: value for key, value in keys.items() if value or key in ("points", "outcomes")})


def _written_out(goal: Goal, keys: Mapping[str, Any]) -> dict[str, Any]:
    """The keys that state the goal's own terms. No macro or given of the user's may stay to hide one of their words."""
    stated = [hypothesis.term for hypothesis in goal.hypotheses if hypothesis.stated]
    words = {word.name for term in (goal.conclusion, *stated) for word in term.words}
    sorts, values = keys.get("given", {}), keys.get("values", {})
    taken = {*words, *goal.context.named}
    declared_here = goal.context.declarations
    names = {own.name: unused_name(own.name, taken) if own.name in words else own.name for own in declared_here}
    renamed: dict[Variable, Term] = {own: Variable(names[own.name], own.sort) for own in declared_here}
    return {
        "let": {},
        "given": {names.get(name, name): sort for name, sort in sorts.items() if name in goal.context.named},
        "values": {names.get(name, name): text for name, text in values.items() if name in names or name not in sorts},
        "assume": [text_of(substitute(term, renamed)) for term in stated],
        "claims": [text_of(substitute(goal.conclusion, renamed))],
    }


def _hides_its_words(claim: Claim, problem: Problem) -> bool:
    """Whether a word that did not come from text has the name of a macro or a given."""
    macros = {**problem.let, **claim.let}
    names = {*macros, *problem.given}
    texts = (claim.statement, *claim.hypotheses, *problem.assume) if names else ()
    return any(use.form == "word" and use.name in names for text in texts for use in text.uses(macros))


def _without_unused_values(keys: dict[str, Any]) -> dict[str, Any]:
    """A value that only another claim of the file needed would be refused here."""
    claim, problem = read_witness(keys)
    uses = claim.uses(problem.let).union(*(text.uses() for text in (*problem.assume, *problem.let.values())))
    used = {*problem.context.named, *(use.name for use in uses if use.form != "word")}
    # A value may fix a size, or be the kernel of a function's space.
    used |= {name for name, text in problem.given.items() if text not in ("number", "point", "function")}
    used |= size_names(problem.given).union(*(space.names(problem.let) for space in _spaces(problem)))
    values = {name: text for name, text in keys.get("values", {}).items() if name in used}
    return {key: value for key, value in (keys | {"values": values}).items() if key != "values" or value}


def _spaces(problem: Problem) -> list[Formula]:
    return list(filter(None, (space_text(declared(text)) for text in problem.given.values())))


def read_witness(keys: Mapping[str, Any]) -> tuple[Claim, Problem]:
    problem = read_problem({key: value for key, value in keys.items() if key not in ("claims", "drop")})
    return as_claim(keys["claims"][0]).without(*keys.get("drop", ())), problem
