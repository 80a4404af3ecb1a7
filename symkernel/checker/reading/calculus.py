"""Derivatives, by the rules of product and chain, and the Gaussian means of polynomials."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from flint import fmpq

from symkernel.checker.binding import substituted, sum_
from symkernel.checker.expressions import Expr, Word, number, of_letter, of_monomial, of_word, times, total, trace
from symkernel.checker.facts import Statement
from symkernel.checker.letters import function, inverse, name, unit
from symkernel.checker.nodes import ONE, Letter, Space, require
from symkernel.checker.reading.folds import sum_of
from symkernel.checker.reading.places import space_of_size, unit_vector
from symkernel.checker.reading.sequences import mapped, matrix_of, number_of, places
from symkernel.checker.reading.state import TRUE, Reader, Value, letter_of, reads
from symkernel.language.context import RIDGE
from symkernel.language.operators import IF
from symkernel.language.terms import Binder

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
        return total(
            (
                of_word(word[:k], rows) * self._of_letter(x) * of_word(word[k + 1 :], columns)
                for k, x in enumerate(word)
            ),
            rows,
            columns,
        )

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
        is_smooth = x.kind in ("unit", "inverse", "det") or (x.kind == "function" and x.args[0] in _SLOPES)
        require(self.reader is not None and is_smooth, "the checker cannot tell that a term is smooth, or a polynomial")
        assert self.reader is not None
        own, inner = of_letter(x), inner[0] if x.kind == "function" else inner
        if x.kind != "function" or x.args[0] in ("log", "sqrt"):
            self.reader.state(Statement(inner, ">" if x.kind == "function" else "!="), "model", "that a term is smooth")
        if x.kind == "function":
            return _SLOPES[x.args[0]](inner, own) * self.of(inner)
        slope = self.of(inner)
        return (
            slope
            if x.kind == "unit"
            else -own * slope * own
            if x.kind == "inverse"
            else own * trace(inverse(inner) * slope)
        )


def _require_open(reader: Reader, since: int, variable: Letter, *relations: str) -> None:
    """A condition that depends on the variable must have one of these relations."""
    met = [own.statement for own in reader.met[since:] if variable in own.statement.free]
    require(all(own.relation in relations for own in met), "a term may be undefined near a value of its variable")


@reads("diff")
def _derivative(reader: Reader, term: Binder) -> Value:
    ((variable, place),), since = term.clauses, len(reader.met)
    require(variable is not None and not term.body.uses(IF.key, "all", "any"), "this derivative is beyond the checker")
    assert variable is not None
    if variable.role == "bound":
        blank = name(reader.label(variable.name), ONE, ONE)
        with reader.binding({variable: blank}):
            body = matrix_of(reader, term.body)
    else:
        spaces = [own.space for own in reader.context.declarations.values() if own.space is not None]
        parts = reader.context.parts_with(variable) - ({RIDGE} if reader.problem.ridge.is_number else set())
        is_plain = place == variable and variable.sort.kind == "number" and reader.context.is_open(variable)
        require(is_plain and not parts and not any(variable in own.free for own in spaces), "the data vary in diff")
        require(reader.setting is reader.problem, "this derivative is under a where")
        blank, body = name(variable.name, ONE, ONE), matrix_of(reader, term.body)
    _require_open(reader, since, letter_of(blank), ">", "!=")
    slope = _Derivative(letter_of(blank), TRUE, reader).of(body)
    if variable.role != "bound":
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
    _require_open(reader, since, letter_of(z))

    def second(n: Expr) -> Expr:
        along = _Derivative(letter_of(z), unit_vector(reader, of, n), None)
        return along.of(along.of(power))

    mean, k = Expr(power.rows, power.columns), 0
    while power:
        mean, k = mean + substituted(power, {letter_of(z): Expr(of, ONE)}), k + 1
        power = number(fmpq(1, 2 * k)) * sum_of(reader, mapped(reader, places(reader, of), second))
    return mean
