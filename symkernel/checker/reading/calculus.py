"""Derivatives, by the rules of product and chain, and the Gaussian means of polynomials."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from flint import fmpq

from symkernel.checker.binding import substituted, sum_
from symkernel.checker.expressions import Expr, Word, number, of_letter, of_monomial, of_word, times, total, trace
from symkernel.checker.facts import Statement
from symkernel.checker.letters import function, inverse, name, unit
from symkernel.checker.nodes import ONE, Letter, RejectedError, Space, free_in, require
from symkernel.checker.reading.folds import sum_of
from symkernel.checker.reading.places import space_of_size, unit_vector
from symkernel.checker.reading.sequences import mapped, matrix_of, number_of, places
from symkernel.checker.reading.state import TRUE, Met, Reader, Value, letter_of, reads
from symkernel.language.context import RIDGE
from symkernel.language.sorts import NUMBER
from symkernel.language.terms import Binder, Term, Variable

# The derivative of each smooth function, from its argument and its value.
_SLOPES: dict[str, Callable[[Expr, Expr], Expr]] = {
    "exp": lambda u, value: value,
    "log": lambda u, value: unit(u) ** -1,
    "sqrt": lambda u, value: unit(value + value) ** -1,
    "sin": lambda u, value: function("cos", (u,)),
    "cos": lambda u, value: -function("sin", (u,)),
    "tanh": lambda u, value: TRUE - value * value,
}


@dataclass
class _Derivative:
    """That in a variable, along a direction. With no reader to take its conditions, only polynomials have one."""

    variable: Letter
    direction: Expr
    reader: Reader | None

    def of(self, expr: Expr) -> Expr:
        parts = []
        for (monomial, word), c in expr.terms.items():
            parts.append(of_monomial(monomial, c) * self._of_word(word, expr.rows, expr.columns))
            for atom, k in monomial:
                rest = of_monomial(times(monomial, ((atom, -1),)), c * k)
                parts.append(rest * self._of_letter(atom) * of_word(word, expr.rows))
        return total(parts, expr.rows, expr.columns)

    def _of_word(self, word: Word, rows: Space, columns: Space) -> Expr:
        ends = [(of_word(word[:k], rows), x, of_word(word[k + 1 :], columns)) for k, x in enumerate(word)]
        return total((left * self._of_letter(x) * right for left, x, right in ends), rows, columns)

    def _of_letter(self, x: Letter) -> Expr:
        if x is self.variable or self.variable not in x.free:
            return self.direction if x is self.variable else Expr(x.rows, x.columns)
        inner = x.args[-1]
        if x.kind in ("closed", "trace"):
            return trace(self._of_word(inner, inner[0].rows, inner[0].rows))
        if x.kind == "transposed":
            return self._of_letter(inner).T
        if x.kind in ("let", "sum"):
            return self.of(inner) if x.kind == "let" else sum_(x.args[0], x.args[1], self.of(inner))
        if self.reader is None:
            raise RejectedError("the checker cannot tell that a term is a polynomial")
        own, purpose = of_letter(x), "that a term is smooth"
        if x.kind == "function" and x.args[0] in _SLOPES:
            if x.args[0] in ("log", "sqrt"):
                self.reader.state(Statement(inner[0], ">"), "model", purpose)
            return _SLOPES[x.args[0]](inner[0], own) * self.of(inner[0])
        require(x.kind in ("unit", "inverse", "det"), "the checker cannot tell that a term is smooth")
        if own != self.reader.problem.ridge:  # That is a unit only if it is positive.
            self.reader.state(Statement(inner, "!="), "model", purpose)
        slope = self.of(inner)
        if x.kind == "det":
            return own * trace(inverse(inner) * slope)
        return slope if x.kind == "unit" else -own * slope * own


def _conditions(reader: Reader, since: int, variable: Letter) -> list[Met]:
    """Those from this one on that depend on the variable. What is asked, and where, must not depend on it."""
    found = reader.met[since:]
    around = tuple(item for own in found for item in (*own.scope, *own.guards) if item not in reader.guards)
    require(variable not in free_in(around), "where a term is defined depends on its variable")
    return [own for own in found if variable in own.statement.free]


def _blank(reader: Reader, variable: Variable, place: Term) -> Expr:
    """What stands for the variable. A symbol stands for itself, and may occur in no part but a single ridge."""
    if variable.role == "bound":
        return name(reader.label(variable.name), ONE, ONE)
    context = reader.context
    is_plain = place == variable and variable.sort == NUMBER and context.is_open(variable)
    parts = context.parts_with(variable) - ({RIDGE} if reader.problem.ridge.is_number else set())
    spaces = [own.space for own in context.declarations.values() if own.space is not None]
    require(is_plain and not parts and not any(variable in own.free for own in spaces), "the data vary in diff")
    require(reader.setting is reader.problem, "this derivative is under a where")
    if context.parts_with(variable):
        reader.value(context[RIDGE])  # The ridge too must be defined near the place.
    return name(variable.name, ONE, ONE)


@reads("diff")
def _derivative(reader: Reader, term: Binder) -> Value:
    """The body is defined near the place if each of its conditions is strict, and is smooth in the variable."""
    ((variable, place),), since = term.clauses, len(reader.met)
    if variable is None:
        raise RejectedError("a derivative in x is beyond the checker")
    blank, is_bound = _blank(reader, variable, place), variable.role == "bound"
    with reader.binding({variable: blank} if is_bound else {}):
        body = matrix_of(reader, term.body)
    require(not any(variable in own.free for own in reader.needs), "a hypothesis may fail near the place")
    require(blank.letter not in free_in((body.rows, body.columns)), "a shape depends on the variable")
    derivative = _Derivative(letter_of(blank), TRUE, reader)
    for own in _conditions(reader, since, letter_of(blank)):
        require(own.statement.relation in (">", "!="), "a term may be undefined near the place")
        with reader.having(scope=own.scope, guards=own.guards):
            derivative.of(own.statement.expr)
    slope = derivative.of(body)
    if not is_bound:
        return slope
    reader.put(since, blank, value := number_of(reader, place))
    return substituted(slope, {letter_of(blank): value})


@reads("expect")
def _mean(reader: Reader, term: Binder) -> Value:
    """The mean of a polynomial is the sum over k of its k-th Laplacian at 0, divided by 2^k k!."""
    ((variable, normal),), since = term.clauses, len(reader.met)
    assert variable is not None
    of = space_of_size(reader, number_of(reader, normal.parts[0]))
    z = name(reader.label(variable.name), of, ONE)
    with reader.binding({variable: z}):
        power = matrix_of(reader, term.body)
    require(not _conditions(reader, since, letter_of(z)), "a term may be undefined for some values of its variable")

    def second(n: Expr) -> Expr:
        along = _Derivative(letter_of(z), unit_vector(reader, of, n), None)
        return along.of(along.of(power))

    mean, k = Expr(power.rows, power.columns), 0
    while power:
        mean, k = mean + substituted(power, {letter_of(z): Expr(of, ONE)}), k + 1
        power = number(fmpq(1, 2 * k)) * sum_of(reader, mapped(reader, places(reader, of), second))
    return mean
