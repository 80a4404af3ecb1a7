"""Replaying a certificate against a claim.

A proof is a list of entries, each `[kind, argument, …]`. A whole number refers to an earlier entry, a list is a tuple,
and `{"whole": k}` is the number k. An entry is an expression, a node, or a fact: `["fact", rule, place, arguments]`.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from flint import fmpq

from symkernel.checker import axioms, logic, solver, tensors  # noqa: F401 (importing them enters their rules)
from symkernel.checker.expressions import Expr, number, product, total
from symkernel.checker.facts import Fact
from symkernel.checker.letters import MAKERS
from symkernel.checker.nodes import RejectedError, Space, require
from symkernel.checker.reading.statements import read
from symkernel.checker.rules import called, concluded
from symkernel.language.context import Context
from symkernel.language.terms import Term

__all__ = ["Theorem", "concluded", "derived", "replay"]


class Theorem(NamedTuple):
    """The conclusion holds wherever the hypotheses of the context do. Only `replay` makes one."""

    conclusion: Term
    context: Context
    rests_on: tuple[str, ...]


def _power(base: Expr, exponent: int) -> Expr:
    return base if exponent == 1 else base**exponent


def _expression(rows: Space, columns: Space, terms: tuple[tuple[Any, ...], ...]) -> Expr:
    """A term is the text of its coefficient, and then its factors, each with an exponent."""
    parts = [product((called(_power, own) for own in factors), number(fmpq(text))) for text, *factors in terms]
    one = Expr(rows, columns, [(((), ()), fmpq(1))]) if rows is columns else number(1)
    return total([one * part if part.is_number else part for part in parts], rows, columns)


def _entry(entry: Any, earlier: list[Any], hypotheses: Sequence[Fact]) -> Any:
    def value(item: Any) -> Any:
        if isinstance(item, list | tuple):
            return tuple(map(value, item))
        if isinstance(item, str | bool):
            return item
        whole = item["whole"] if isinstance(item, dict) else item
        require(type(whole) is int and (whole is not item or 0 <= whole < len(earlier)), "this is no earlier entry")
        return earlier[whole] if whole is item else whole

    kind, *arguments = value(entry)
    if kind == "fact":
        rule, place, own = arguments
        return hypotheses[place] if rule == "hypothesis" else concluded(rule, own)[place]
    return called(_expression if kind == "expression" else MAKERS[kind], arguments)


def derived(proof: Sequence[Any], hypotheses: Sequence[Fact]) -> list[Any]:
    """What each entry builds. Every fact among them follows from the hypotheses."""
    require(isinstance(proof, list | tuple), "a proof is a list of entries")
    built: list[Any] = []
    for place, entry in enumerate(proof):
        try:
            built.append(_entry(entry, built, hypotheses))
        except RejectedError as error:
            raise RejectedError(f"entry {place}: {error}") from None
        except (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError):
            raise RejectedError(f"entry {place}: it is malformed") from None
    return built


def replay(conclusion: Term, context: Context, proof: Sequence[Any]) -> Theorem:
    """Raises RejectedError unless each goal of the claim is among the facts that the proof derives."""
    reading = read(conclusion, context)
    facts = [own for own in derived(proof, reading.hypotheses) if isinstance(own, Fact)]
    for goal in reading.goals:
        is_proved = any(fact.form == goal.form and fact.context <= goal.context for fact in facts)
        require(is_proved, f"nothing in it proves {goal.purpose}")
    asks_z3 = any(list(entry[:2]) == ["fact", "arithmetic"] for entry in proof)
    return Theorem(conclusion, context, ("z3",) * asks_z3)
