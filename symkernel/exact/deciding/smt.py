"""Constraints in several symbols, put to z3. Its models are proposals: callers check them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import z3
from flint import fmpq, fmpq_poly

from symkernel.deadline import note_solver_timeout, solver_seconds
from symkernel.errors import UndecidedError
from symkernel.exact.deciding.signs import NumericCase, enclose
from symkernel.exact.numbers.balls import SHORT_REACH, ball_ends
from symkernel.exact.numbers.case import NEGATIVE, NONNEGATIVE, NONPOSITIVE, NONZERO, NULL, POSITIVE, Constraint
from symkernel.exact.numbers.elementary import root
from symkernel.exact.numbers.quotient import Quotient, Scalar, generator_value
from symkernel.exact.numbers.ring import Generator, Polynomial, Ring
from symkernel.exact.numbers.roots import real_roots

_MOST_MEGABYTES = 2_000
_COMPARISONS = {
    NEGATIVE: "__lt__",
    NULL: "__eq__",
    POSITIVE: "__gt__",
    NONNEGATIVE: "__ge__",
    NONPOSITIVE: "__le__",
    NONZERO: "__ne__",
}


class Translation:
    """Terms of z3 for our polynomials. An atom is a variable with axioms that its true value satisfies."""

    def __init__(self) -> None:
        self.context = z3.Context()
        self.variables: dict[Generator, Any] = {}
        self.axioms: list[Any] = []

    def number(self, value: fmpq) -> Any:
        return z3.RealVal(str(value), self.context)

    def constraint(self, constraint: Constraint) -> Any:
        return getattr(self.polynomial(constraint.ring, constraint.polynomial), _COMPARISONS[constraint.signs])(0)

    def polynomial(self, ring: Ring, polynomial: Polynomial) -> Any:
        terms = [self.number(fmpq(0))]
        for exponents, coefficient in ring.terms(polynomial):
            factors = [self.variable(g) for g, k in zip(ring.generators, exponents) for _ in range(k)]
            terms.append(z3.Product(self.number(coefficient), *factors) if factors else self.number(coefficient))
        return z3.Sum(terms)

    def scalar(self, value: Scalar) -> Any:
        if type(value) is not Quotient:
            return self.number(value)
        above, below = (self.polynomial(value.ring, part) for part in value.fraction())
        if all(exponent > 0 for _, exponent in value.factors):
            return above
        # z3's own division is total. The atom's argument was shown to be defined before the atom was made.
        ratio = z3.FreshReal("ratio", self.context)
        self.axioms += [below != 0, ratio * below == above]
        return ratio

    def variable(self, generator: Generator) -> Any:
        if generator not in self.variables:
            variable = self.variables[generator] = z3.Real(f"v{len(self.variables)}", self.context)
            self.axioms += self._axioms(generator, variable)
        return self.variables[generator]

    def _axioms(self, generator: Generator, v: Any) -> list[Any]:
        kind = generator.kind
        if kind == "symbol":
            return []
        if kind == "root":
            minimal, index = generator.arguments
            place = real_roots(minimal)[index - 1]
            equation = self.polynomial(generator_value(generator).ring, minimal) == 0
            return [equation, v >= self.number(place.low), v <= self.number(place.high)]
        if kind in ("abs", "max", "min", "sqrt"):
            u, *rest = map(self.scalar, generator.arguments)
            if kind == "sqrt":
                return [v >= 0, v * v == u]
            other = rest[0] if rest else -u
            return [v == z3.If(u <= other if kind == "min" else u >= other, u, other)]
        if not generator.symbols:
            ball = enclose(generator_value(generator), {}, 128)
            low, high = ball_ends(ball, reach=SHORT_REACH)
            return [v >= self.number(low), v <= self.number(high), *([v > 0] if kind == "exp" else [])]
        u = self.scalar(generator.arguments[0])
        return {
            "exp": [v > 0, z3.Or(v > 1 + u, z3.And(u == 0, v == 1)), v * (1 - u) <= 1],
            "log": [u > 0, z3.Or(z3.And(v < u - 1, v * u > u - 1), z3.And(u == 1, v == 0))],
            "sin": [v * v <= 1, v * v <= u * u],
            "cos": [v * v <= 1, 2 * v >= 2 - u * u],
            "tanh": [v * v < 1, v * v <= u * u, z3.Or(v * u > 0, u == 0)],
        }[kind]


def solve(constraints: Sequence[Constraint]) -> dict[str, Scalar] | None:
    """Values that z3 proposes for the symbols, or None if it proves that there are none."""
    translation = Translation()
    solver = z3.SolverFor("QF_NRA", ctx=translation.context)
    solver.set(timeout=max(1, int(1000 * solver_seconds())), max_memory=_MOST_MEGABYTES, ctrl_c=False)
    solver.add([translation.constraint(constraint) for constraint in constraints] + translation.axioms)
    answer = solver.check()
    if answer == z3.unsat:
        return None
    if answer != z3.sat:
        note_solver_timeout()
        raise UndecidedError("the solver ran out of time on a question of sign in several symbols")
    model = solver.model()
    return {
        generator.text: _model_value(model.eval(variable, model_completion=True))
        for generator, variable in translation.variables.items()
        if generator.kind == "symbol"
    }


def _model_value(value: Any) -> Scalar:
    if z3.is_rational_value(value):
        return fmpq(value.as_string())
    with NumericCase():
        return root(fmpq_poly([fmpq(c.as_string()) for c in value.poly()]), value.index())
