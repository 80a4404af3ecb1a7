"""Constraints on our polynomials as an SMT-LIB script. An atom is a constant with axioms that its true value meets."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence

from flint import fmpq

from symkernel.deadline import note_solver_timeout, solver_seconds
from symkernel.errors import UndecidedError
from symkernel.exact.deciding import smtlib
from symkernel.exact.deciding.reliance import note_reliance
from symkernel.exact.deciding.smt import Root, ask_z3
from symkernel.exact.deciding.smtlib import compared, from_entry, joined, numeral
from symkernel.exact.numbers.balls import SHORT_REACH, ball_ends
from symkernel.exact.numbers.case import RELATIONS, Constraint
from symkernel.exact.numbers.functions import LETTERS, SCALAR_FUNCTIONS
from symkernel.exact.numbers.quotient import Quotient, Scalar, generator_value
from symkernel.exact.numbers.ring import Generator, Polynomial, Ring
from symkernel.exact.numbers.roots import real_roots

Enclose = Callable[[Scalar], Scalar]
_RELATION_OF = {signs: relation for relation, signs in RELATIONS.items()}


class _Translation:
    def __init__(self, enclose: Enclose | None) -> None:
        self.enclose = enclose
        self.variables: dict[Generator, str] = {}
        self.declarations: list[str] = []
        self.axioms: list[str] = []

    def constraint(self, constraint: Constraint) -> str:
        return compared(self._polynomial(constraint.ring, constraint.polynomial), _RELATION_OF[constraint.signs], "0.0")

    def _polynomial(self, ring: Ring, polynomial: Polynomial) -> str:
        terms = []
        for exponents, coefficient in ring.terms(polynomial):
            factors = [self._variable(g) for g, k in zip(ring.generators, exponents) for _ in range(k)]
            terms.append(joined("*", [numeral(coefficient), *factors]))
        return joined("+", terms)

    def _scalar(self, value: Scalar) -> str:
        if type(value) is not Quotient:
            return numeral(value)
        above, below = (self._polynomial(value.ring, part) for part in value.fraction())
        if all(exponent > 0 for _, exponent in value.factors):
            return above
        # The solver's own division is total. The atom's argument was shown to be defined before the atom was made.
        ratio = self._declared()
        self.axioms += [f"(distinct {below} 0.0)", f"(= (* {ratio} {below}) {above})"]
        return ratio

    def _declared(self) -> str:
        name = f"v{len(self.declarations)}"
        self.declarations.append(f"(declare-const {name} Real)")
        return name

    def _variable(self, generator: Generator) -> str:
        if generator not in self.variables:
            name = self.variables[generator] = self._declared()
            self.axioms += self._axioms(generator, name)
        return self.variables[generator]

    def _axioms(self, generator: Generator, name: str) -> list[str]:
        if generator.kind == "symbol":
            return []
        if generator.kind == "root":
            minimal, index = generator.arguments
            place = real_roots(minimal)[index - 1]
            equation = f"(= {self._polynomial(generator_value(generator).ring, minimal)} 0.0)"
            return [equation, *_between(place.low, name, place.high)]
        function, letters = SCALAR_FUNCTIONS[generator.kind], LETTERS[: len(generator.arguments)]
        call = f"{function.name}({', '.join(letters)})" if letters else function.name
        texts = function.axioms.statements if function.axioms else ()
        if self.enclose is not None and not generator.symbols and not function.is_algebraic:
            # An enclosure says more than the axioms that bring in the arguments, and is far easier.
            low, high = ball_ends(self.enclose(generator_value(generator)), reach=SHORT_REACH)
            alone = [text for text in texts if set(re.findall(r"\w+", text.replace(call, ""))).isdisjoint(letters)]
            return [*_between(low, name, high), *(from_entry(text, {call: name}) for text in alone)]
        arguments = list(map(self._scalar, generator.arguments))
        if function.pieces is not None:
            return [f"(= {name} {smtlib.in_pieces(function, arguments)})"]
        known = {call: name, **dict(zip(letters, arguments))}
        return [from_entry(text, known) for text in (function.domain, *texts) if text is not None]


def _between(low: fmpq, name: str, high: fmpq) -> list[str]:
    return [f"(>= {name} {numeral(low)})", f"(<= {name} {numeral(high)})"]


def solve(constraints: Sequence[Constraint], enclose: Enclose | None = None) -> dict[str, fmpq | Root] | None:
    """Values that z3 proposes for the symbols, or None if it proves that there are none.

    `enclose` gives a ball around a number that has no symbols.
    """
    translation = _Translation(enclose)
    assertions = list(map(translation.constraint, constraints))
    symbols = {g.text: name for g, name in translation.variables.items() if g.kind == "symbol"}
    script = smtlib.script(translation.declarations, assertions + translation.axioms)
    answer = ask_z3(script, solver_seconds(), list(symbols.values()))
    if answer.status == "unknown":
        note_solver_timeout()
        raise UndecidedError("the solver ran out of time on a question of sign in several symbols")
    if answer.status == "sat":
        return dict(zip(symbols, answer.values))
    note_reliance("z3")
    return None
