"""What a hypothesis asks of an instance, as numbers: equations, bounds and semidefinite matrices."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from flint import fmpq

from symkernel.evaluation.operators import Value, as_list, as_matrix, negate, subtract
from symkernel.exact.matrices.matrix import Matrix
from symkernel.language.building import conjuncts, folded_loop, links
from symkernel.language.functions import ALL
from symkernel.language.operators import COMPARE
from symkernel.language.terms import Clause, Term, Variable
from symkernel.spaces.evaluator import ClaimEvaluator

Scope = Mapping[Variable, Value]
DEFINITENESS = ("psd", "pd")
_TURNED = {"<": ">", "<=": ">="}


class Requirement(NamedTuple):
    """The value is to be `== 0`, `> 0` or `>= 0`, or to be `psd` or `pd`."""

    relation: str
    value: Matrix


def requirements(evaluator: ClaimEvaluator, statement: Term, given: Variable) -> list[Requirement]:
    """Those that the statement makes through `and`, chains and `all`, and that speak of the given."""

    def found(term: Term, scope: Scope, is_affected: bool) -> Iterator[Requirement]:
        for part in conjuncts(term):
            if not (is_affected or given in part.free):
                continue
            if part.word is ALL and (loop := folded_loop(part)) is not None:
                is_over_it = is_affected or any(given in source.free for _, source in loop.clauses)
                for inner in _scopes(evaluator, loop.clauses, scope):
                    yield from found(loop.body, inner, is_over_it)
            elif part.word is not None and part.is_word(*DEFINITENESS) and part.parts[0].sort.kind != "kernel":
                yield Requirement(part.word.key, as_matrix(evaluator.value_with(part.parts[0], scope)).dense)
            elif part.word is COMPARE:
                for left, relation, right in links(part):
                    if relation != "!=" and (is_affected or given in left.free | right.free):
                        sides = evaluator.value_with(left, scope), evaluator.value_with(right, scope)
                        gap = _difference(*(sides[::-1] if relation in _TURNED else sides))
                        yield Requirement(_TURNED.get(relation, relation), as_matrix(gap).dense)

    return list(found(statement, {}, False))


def _difference(left: Value, right: Value) -> Value:
    """A lone 0 is the zero of any size."""
    if type(right) is fmpq and not right:
        return left
    return negate(right) if type(left) is fmpq and not left else subtract(left, right)


def _scopes(evaluator: ClaimEvaluator, clauses: Sequence[Clause], scope: Scope) -> Iterator[Scope]:
    """The values of a loop's variables in each of its rounds."""
    if not clauses:
        yield scope
        return
    (variable, source), later = clauses[0], clauses[1:]
    value = evaluator.value_with(source, scope)
    if variable is None:
        yield from _scopes(evaluator, later, scope) if value else ()
        return
    for item in as_list(value):
        yield from _scopes(evaluator, later, {**scope, variable: item})
