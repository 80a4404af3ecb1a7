"""An ensemble of one size in any inner-product space: n + 1 vectors lie in a space of n + 1 dimensions."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress

from flint import fmpq

from symkernel.errors import InputError
from symkernel.evaluation.data import value_of
from symkernel.evaluation.evaluator import Evaluator
from symkernel.evaluation.function import Function
from symkernel.evaluation.indexing import Entries
from symkernel.evaluation.operators import Value
from symkernel.exact.deciding.exploration import always
from symkernel.exact.deciding.signs import NumericCase
from symkernel.exact.numbers.quotient import ONE, ZERO, symbol
from symkernel.exact.numbers.scalars import dot, total
from symkernel.language.context import WEIGHTS
from symkernel.language.sorts import NUMBER
from symkernel.language.terms import Term
from symkernel.problems.goal import Goal
from symkernel.provers.failures import StuckError
from symkernel.provers.words import OF_VECTORS, in_words, unsupported


class _Coordinates(Evaluator):
    """A vector is held as a linear form. Anything but a linear form has left the abstract space, and is refused."""

    def __init__(self, words: Mapping[str, Value]) -> None:
        super().__init__()
        self._words = words

    def computed(self, term: Term) -> Value:
        if term.word is not None and term.word.key in self._words:
            own = self._words[term.word.key]
            return Entries.of(own).selected(self.value(term.parts[0])) if term.parts else own
        if term.is_word("norm2", "inner"):
            forms = [_linear_form(self.value(part)) for part in term.parts]
            return dot(forms[0].values(), [forms[-1].get(key, ZERO) for key in forms[0]])
        if type(value := super().computed(term)) is Function:
            _linear_form(value)
        return value


def _linear_form(vector: Value) -> dict[tuple[int, ...], Value]:
    found = vector.in_monomials() if type(vector) is Function else None
    if found is None or any(sum(exponents) != 1 for exponents in found[0].exponents):
        raise InputError("only combinations of the target and the members have a norm here.")
    return dict(zip(found[0].exponents, found[1].entries))


def in_any_space(statement: Term) -> Term:
    """The statement in the words of any inner-product space. Raises StuckError if it has others, a given, or x."""
    statement = in_words(statement, OF_VECTORS)
    if stranger := next((own for own in statement.free if own.role != "symbol" or own.sort != NUMBER), None):
        raise unsupported(stranger)
    return statement


def holds_for_members(goal: Goal, count: int) -> bool:
    """True only if the claim is true of every ensemble with this many members."""
    conclusion, hypotheses = in_any_space(goal.conclusion), list[Term]()
    for hypothesis in goal.hypotheses:
        with suppress(StuckError):
            hypotheses.append(in_any_space(hypothesis.term))
    fixed = goal.context.with_values_applied()[WEIGHTS]
    if fixed is not None and len(fixed) != count:
        return True
    units = [tuple(int(i == j) for j in range(count + 1)) for i in range(count + 1)]
    target, *members = (
        Function.polynomial(count + 1, {units[j]: symbol(f"#v{i}_{j}") for j in range(i + 1)}) for i in range(count + 1)
    )

    def is_true() -> bool:
        if goal.context.is_open(WEIGHTS):
            free = [symbol(f"#w{p}") for p in range(1, count)]
            weights = [*free, ONE - total(free)]
        else:
            weights = [fmpq(1, count)] * count if fixed is None else list(map(value_of, fixed))
        numbers = list(map(fmpq, range(1, count + 1)))
        evaluator = _Coordinates({"n": fmpq(count), "members": numbers, "f": target, "fhat[]": members, "w[]": weights})
        return not all(map(evaluator.truth, hypotheses)) or evaluator.truth(conclusion)

    try:
        with NumericCase():
            return always(is_true)
    except InputError:
        return False
