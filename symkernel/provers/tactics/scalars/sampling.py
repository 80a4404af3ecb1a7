"""Trying a goal at random values of its atoms. Floats only spare the search a goal that cannot follow."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from random import Random

from symkernel.checker.expressions import Expr
from symkernel.checker.nodes import Letter
from symkernel.provers.tactics.scalars.premises import Premise, arguments_of

_TOLERANCE = 1e-9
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
        self.spread = random.choice((0.3, 1.0, 1.0, 2.5))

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
        if atom.kind in ("dimension", "place"):
            return float(round(2 * size))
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


def is_falsified(form: Expr, relation: str, premises: Sequence[Premise], samples: int = 150) -> bool:
    """Whether some values meet the premises, and clearly not the goal."""
    random = Random(0)
    positive = {own.form.letter for own in premises if own.form.letter and own.relation in (">=", ">")}
    positive |= {atom.args[0].letter for atom in positive if atom.kind == "unit" and atom.args[0].letter}
    for _ in range(samples):
        point = _Point(random, positive)
        try:
            is_false = not point.meets(form, relation, if_in_doubt=True if form else None)
            if is_false and all(point.meets(own.form, own.relation) for own in premises):
                return True
        except (ArithmeticError, ValueError):
            continue
    return False
