"""Terms of a sum that belong together: a square that was multiplied out, a minimum written with abs, and 1 - cos."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence

from flint import fmpq

from symkernel.exact.numbers.elementary import looks_negative
from symkernel.exact.numbers.quotient import ONE
from symkernel.exact.numbers.scalars import as_integer
from symkernel.language.arguments import sides
from symkernel.language.building import word
from symkernel.language.terms import Term
from symkernel.spaces.rules.monomials import Arithmetic, Form, Monomial, Powers, monomial

_HALF = fmpq(1, 2)


class Folding(Arithmetic, ABC):
    """Folding builds new functions, which the reader of formulas brings to their normal forms."""

    @abstractmethod
    def form(self, term: Term) -> Form:
        """That of a formula whose values are numbers."""

    @abstractmethod
    def function(self, name: str, form: Form) -> Form:
        """A scalar function of one number."""

    @abstractmethod
    def extreme(self, name: str, forms: Sequence[Form]) -> Form:
        """Their "min" or their "max"."""

    def folded(self, form: Form) -> Form:
        return _folded(self, form)


def _folded(normal: Folding, form: Form) -> Form:
    """A lone cosine has a positive weight, and otherwise becomes a squared sine with one."""
    parts = []
    for key, own in by_cosines(normal, form).items():
        base = lone_base(own.powers, 1)
        if base is not None and base.is_word("cos") and base in normal.inside and looks_negative(own.scale):
            sine = normal.call("sin", normal.scaled(normal.inside[base], _HALF))
            parts += [monomial(own.scale), monomial(-2 * own.scale, {sine: fmpq(2)})]
        else:
            parts.append({key: own})
    form = normal.added(*parts)
    for key in list(form):
        if len(form) > 1 and key in form and as_integer(form[key].scale) != 0:
            form = _fold(normal, form, form[key])
    return form


def by_cosines(normal: Folding, form: Form) -> Form:
    """With each lone square of a sine or a cosine written by the double angle."""
    parts = []
    for key, own in form.items():
        base = lone_base(own.powers, 2)
        if base is not None and base.is_word("sin", "cos") and base in normal.inside:
            double = normal.function("cos", normal.scaled(normal.inside[base], fmpq(2)))
            half = own.scale * _HALF
            parts += [monomial(half), normal.scaled(double, half if base.is_word("cos") else -half)]
        else:
            parts.append({key: own})
    return normal.added(*parts)


def lone_base(powers: Powers, exponent: int) -> Term | None:
    return next((base for base, own in powers.items() if len(powers) == 1 and as_integer(own) == exponent), None)


def _fold(normal: Folding, form: Form, own: Monomial) -> Form:
    for others, name, left, right, weight in _identities(normal, own.powers):
        others = normal.scaled(others, own.scale)
        if others and all(key in form and as_integer(form[key].scale - it.scale) == 0 for key, it in others.items()):
            used = {*others, *monomial(ONE, own.powers)}
            if name == "square":
                whole = normal.raised(normal.added(left, normal.scaled(right, -ONE)), fmpq(2))
            elif name == "dist2":
                whole = normal.form(word("dist2", *next(iter(own.powers)).parts))
            else:
                whole = normal.extreme(name, [left, right])
            rest = {key: it for key, it in form.items() if key not in used}
            return normal.added(rest, normal.scaled(whole, weight * own.scale))
    return form


def _identities(normal: Folding, powers: Powers) -> Iterator[tuple[Form, str, Form, Form, fmpq]]:
    """Each (others, name, left, right, weight) for which the monomial plus `others` is weight * name(left, right)."""
    base = lone_base(powers, 1)
    if base is None:
        first, second = ({b: e for b, e in powers.items() if sides(b) == {side}} for side in "xy")
        if first and second and len(first) + len(second) == len(powers):
            squares = [monomial(-_HALF, {b: 2 * e for b, e in own.items()}) for own in (first, second)]
            yield normal.added(*squares), "square", monomial(ONE, first), monomial(ONE, second), -_HALF
    elif base.is_word("dot") and base.parts[0] != base.parts[1]:
        squares = [monomial(-_HALF, {word("dot", own, own): ONE}) for own in base.parts]
        yield normal.added(*squares), "dist2", {}, {}, -_HALF
    elif base.is_word("abs"):
        gap = normal.form(base.parts[0])
        left: Form = {key: own for key, own in gap.items() if not any("y" in sides(b) for b in own.powers)}
        right = normal.scaled({key: own for key, own in gap.items() if key not in left}, -ONE)
        for one, other in ((left, right), (gap, {}), (normal.scaled(gap, -ONE), {})):
            yield normal.added(one, other), "max", one, other, fmpq(2)
        yield normal.scaled(normal.added(left, right), -ONE), "min", left, right, fmpq(-2)
    elif base.is_word("min", "max") and len(base.parts) == 2 and not base.marks:
        left, right = map(normal.form, base.parts)
        yield normal.scaled(normal.added(left, right), -ONE), "min" if base.is_word("max") else "max", left, right, -ONE
