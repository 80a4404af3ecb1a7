"""Trying a goal at random values of its atoms. Floats only spare the search a goal that cannot follow."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from random import Random

from symkernel.checker.expressions import Expr
from symkernel.checker.nodes import Letter
from symkernel.provers.tactics.scalars.premises import Premise, arguments_of, atoms_in, powers_of

_TOLERANCE, _MOVES_FROM_A_START = 1e-9, 25
_WHOLE = ("dimension", "place")
_FUNCTIONS: dict[str, Callable[..., float]] = {
    "abs": abs,
    "max": max,
    "min": min,
    "clip": lambda value, low, high: min(max(value, low), high),
    "pi": lambda: math.pi,
}


class _Point:
    """Each free atom gets a value when it is first asked for."""

    def __init__(self, random: Random, positive: set[Letter]) -> None:
        self.random, self.positive, self.values = random, positive, dict[Letter, float]()
        self.spread = random.choice((0.3, 1.0, 2.0, 3.5))

    def atom(self, atom: Letter) -> float:
        if atom not in self.values:
            self.values[atom] = self._drawn(atom)
        return self.values[atom]

    def _drawn(self, atom: Letter) -> float:
        arguments = arguments_of(atom)
        if atom.kind == "function":
            function = _FUNCTIONS.get(atom.args[0]) or getattr(math, atom.args[0])
            return function(*(self.value(own)[0] for own in arguments))
        if atom.kind == "indicator":
            return float(self.meets(arguments[0], atom.args[0]) if arguments else self.random.random() < 0.5)
        if atom.kind == "unit":
            return self.value(arguments[0])[0] or 1.0
        size = self.random.lognormvariate(0, self.spread)
        if atom.kind in _WHOLE:
            return float(math.ceil(2 * size) - (self.random.random() < 0.2))
        return size if atom in self.positive or self.random.random() < 0.5 else -size

    def value(self, form: Expr) -> tuple[float, float]:
        """The value, and a bound on its error."""
        terms = [float(c) * math.prod([self.atom(x) ** k for x, k in own]) for (own, _), c in form.terms.items()]
        return sum(terms), _TOLERANCE * sum(map(abs, terms))

    def meets(self, form: Expr, relation: str, *, if_in_doubt: bool | None = None) -> bool:
        """A value within its error is taken to be 0, unless the answer in that case is given."""
        value, error = self.value(form)
        if abs(value) <= error:
            return relation in ("==", ">=") if if_in_doubt is None else if_in_doubt
        return relation == "!=" or (relation != "==" and value > 0)

    def move(self, form: Expr, relation: str) -> None:
        """Draw one free atom of the form again, or solve an equation for it."""
        if not (free := [atom for atom in atoms_in(form) if not arguments_of(atom) and atom.kind != "function"]):
            return
        atom = self.random.choice(free)
        self.values = {own: value for own, value in self.values.items() if own is not atom and not arguments_of(own)}
        if relation == "==" and set(powers := powers_of(atom, form)) == {0, 1} and atom.kind not in _WHOLE:
            self.values[atom] = -self.value(powers[0])[0] / self.value(powers[1])[0]
            self.values = {own: value for own, value in self.values.items() if not arguments_of(own)}


def is_falsified(form: Expr, relation: str, premises: Sequence[Premise], moves: int = 200) -> bool:
    """Whether a random walk finds values that meet the premises, and clearly not the goal."""
    random = Random(0)
    positive = {own.form.letter for own in premises if own.form.letter and own.relation in (">=", ">")}
    positive |= {atom.args[0].letter for atom in positive if atom.kind == "unit" and atom.args[0].letter}
    # A value near 0 tells nothing, unless it comes of whole numbers alone.
    is_exact = all(atom.kind in (*_WHOLE, "unit", "indicator") for atom in atoms_in(form))
    point = None
    for count in range(moves):
        point = point if point and count % _MOVES_FROM_A_START else _Point(random, positive)
        try:
            if point.meets(form, relation, if_in_doubt=None if is_exact else True):
                point.move(form, "")
            elif (unmet := next((own for own in premises if not point.meets(own.form, own.relation)), None)) is None:
                return True
            else:
                point.move(unmet.form, unmet.relation)
        except (ArithmeticError, ValueError):
            point = None
    return False
