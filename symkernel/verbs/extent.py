"""The words for what a proof covers."""

from __future__ import annotations

from symkernel.language.building import literal, whole_literal
from symkernel.language.context import KERNEL, KERNELS, POINTS, RIDGE, TARGET
from symkernel.language.operators import POWER, PRODUCT
from symkernel.language.terms import Term
from symkernel.problems.goal import Goal
from symkernel.verbs.checking import where_it_lives


def extent(goal: Goal, size: int | None = None) -> str:
    """Such as "for every kernel and every T"."""
    context = goal.context
    counts = [letter for letter, part in (("n", KERNELS), ("T", POINTS)) if part in context][:1]
    sizes = " and ".join([*(letter for letter in counts if letter not in context.sizes), *context.open_sizes])
    things = ["kernel"] * (context.is_open(KERNEL) or context.is_open(KERNELS))
    if sizes:
        things.append(sizes if size is None else f"{sizes} up to {size}")
    elif counts or not things:
        things.append("choice of what is left open")
    return "for every " + " and every ".join(things) + where_it_lives(goal) + _where_defined(goal)


def _where_defined(goal: Goal) -> str:
    """A proof is about values. It says nothing where one of the problem's own formulas has none."""
    problem, context = goal.problem, goal.context
    formulas = [*problem.sources, problem[TARGET], problem[RIDGE], *(term for _, term in problem.formulas)]
    for value in filter(None, map(context.values.get, context.givens)):
        formulas += [entry for row in value for entry in row] if isinstance(value, tuple) else [value]
    are_total = all(is_total(term) for term in formulas if isinstance(term, Term))
    return "" if are_total else ", wherever the problem's formulas are defined"


def is_total(formula: Term) -> bool:
    """Whether the formula has a value wherever its variables do."""
    return all(map(_is_total_word, formula.walk()))


def _is_total_word(term: Term) -> bool:
    if term.word is POWER:
        return (exponent := whole_literal(term.parts[1])) is not None and exponent >= 0
    if term.word is PRODUCT:
        return all(sign != "/" or literal(part) for sign, part in zip(term.marks, term.parts))
    if term.word is not None and term.word.scalar is not None:
        return term.word.scalar.is_total
    return not term.is_word("inv", "diff", "integral", "root")
