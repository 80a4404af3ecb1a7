"""A normal form, so that the rules see equal spellings of a formula as one.

Wherever the normal form has a value at two points of the domain, the formula has the same value. So a proof that the
normal form is a kernel, which includes that it is defined, is a proof for the formula.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce

from flint import fmpq

from symkernel.exact.numbers import elementary
from symkernel.exact.numbers.case import ANY_SIGN, NEGATIVE, NULL, POSITIVE
from symkernel.exact.numbers.quotient import ONE, Scalar
from symkernel.exact.numbers.scalars import as_integer, divide, is_surely
from symkernel.language import operators as syntax
from symkernel.language.arguments import argument, sides
from symkernel.language.building import difference, is_scalar_product, number, word
from symkernel.language.terms import Binder, Term, Variable
from symkernel.language.words import word_named
from symkernel.spaces.rules.folding import Folding
from symkernel.spaces.rules.monomials import CONSTANT, Form, WouldWidenError, is_even, monomial
from symkernel.spaces.rules.ranges import Ranges
from symkernel.spaces.rules.shapes import KernelDomain, constant, signed_terms

_HALF = fmpq(1, 2)


class NormalForm(Folding):
    def __init__(self, domain: KernelDomain) -> None:
        super().__init__(Ranges(domain))
        self._is_line = domain.points.dimension == 1 and not domain.any_dimension
        self._forms: dict[Term, Form] = {}

    def term(self, term: Term) -> Term:
        """The normal form of a formula whose values are numbers."""
        return self.written(self.form(term))

    def form(self, term: Term) -> Form:
        if term not in self._forms:
            try:
                self._forms[term] = self._read(term)
            except WouldWidenError:
                self._forms[term] = _base(term)
        return self._forms[term]

    def unsigned(self, base: Term) -> Term:
        if base not in self.inside or base.word is None or base.word.symmetry != "odd":
            return base
        return self.call(base.word.key, self._oriented(self._without_abs(self.inside[base]))[1])

    def ratio(self, form: Form, other: Form) -> Scalar | None:
        """The c with form == c * other, if they have the same terms."""
        if not other or form.keys() != other.keys() or any(is_surely(own.scale, NULL) for own in other.values()):
            return None
        first, *rest = (divide(form[key].scale, own.scale) for key, own in other.items())
        return first if all(as_integer(own - first) == 0 for own in rest) else None

    def _is_number(self, term: Term) -> bool:
        return term.sort.kind == "number" or (self._is_line and term.sort.kind == "point")

    def _read(self, term: Term) -> Form:
        parts = term.parts
        if not sides(term):
            value = constant(term)
            return {} if is_surely(value, NULL) else monomial(value)
        if isinstance(term, Variable):
            return _base(argument(term.name[0]) if self._is_line else term)
        if term.word is syntax.PRODUCT and "@" in term.marks:
            return self._matrix_product(term)
        if term.is_word("dot", "dist", "dist1", "dist2"):
            return self._of_points(term)
        if term.word is syntax.IF:
            return self._conditional(term)
        if isinstance(term, Binder) or term.word is None or not all(map(self._is_number, parts)):
            return _base(term)
        if term.word is syntax.SUM:
            return self.added(*map(self.form, signed_terms(term)))
        if term.word is syntax.NEGATIVE:
            return self.scaled(self.form(parts[0]), -ONE)
        if term.word is syntax.PRODUCT:
            return self._product_of(list(zip(term.marks, parts)))
        if term.word is syntax.POWER and not sides(parts[1]):
            return self.raised(self.form(parts[0]), constant(parts[1]))
        if term.word is syntax.POWER and self.ranges.has(base := self.term(parts[0]), POSITIVE):
            return self.exponential(self.times(self.form(word("log", base)), self.form(parts[1])))
        if term.word.scalar is None or term.marks:
            return _base(term)
        if term.is_word("min", "max"):
            return self.extreme(term.word.key, list(map(self.form, parts))) if parts[1:] else _base(term)
        if len(parts) > 1:
            return _base(term.rebuilt(list(map(self.term, parts))))
        if term.is_word("sin", "cos") and parts[0].is_word("asin", "acos"):
            inner = self.form(parts[0].parts[0])
            if term.is_word("sin") == parts[0].is_word("asin"):
                return _base(self.call("sin", _base(self.call("asin", inner))))  # It has no value past 1.
            return self.raised(self.added(monomial(ONE), self.scaled(self.raised(inner, fmpq(2)), -ONE)), _HALF)
        return self.function(term.word.key, self.form(parts[0]))

    def _product_of(self, factors: Sequence[tuple[str, Term]]) -> Form:
        forms = [self.raised(self.form(part), ONE if mark == "*" else -ONE) for mark, part in factors]
        return reduce(self.times, forms, monomial(ONE))

    def function(self, name: str, form: Form) -> Form:
        if form.keys() <= {CONSTANT}:
            return self.form(word(name, self.written(form)))
        if name == "sqrt":
            return self.raised(form, _HALF)
        if name == "exp":
            return self.exponential(form)
        if name == "abs":
            scale, powers = self.as_monomial(form)
            # A power that is not whole is not negative, but one with a symbol may be whole.
            if any(type(own) is not fmpq for base, own in powers.items() if not base.is_word("exp")):
                return _base(word("abs", self.written(form)))
            sizes = [(b if as_integer(e) is None or is_even(e) else self.magnitude(b), e) for b, e in powers.items()]
            return self.product(elementary.absolute(scale), sizes)
        if name == "acos":
            return self.added(monomial(elementary.pi() * _HALF), self.scaled(self.function("asin", form), -ONE))
        symmetry = word_named(name).symmetry
        form = self._without_abs(form) if symmetry == "even" else form
        if name in ("cosh", "sinh"):
            falling = self.scaled(self.exponential(self.scaled(form, -ONE)), ONE if name == "cosh" else -ONE)
            return self.scaled(self.added(self.exponential(form), falling), _HALF)
        sign, form = self._oriented(form) if symmetry else (ONE, form)
        return monomial(sign if symmetry == "odd" else ONE, {self.call(name, form): ONE})

    def _oriented(self, form: Form) -> tuple[Scalar, Form]:
        sign = -ONE if form and elementary.looks_negative(self.ordered(form)[0].scale) else ONE
        return sign, self.scaled(form, sign)

    def _without_abs(self, form: Form) -> Form:
        """The same up to its sign."""
        if len(form) != 1:
            return form
        [(scale, powers)] = form.values()
        bare = [(b.parts[0] if b.is_word("abs") and as_integer(e) is not None else b, e) for b, e in powers.items()]
        return self.product(scale, bare)

    def extreme(self, name: str, forms: Sequence[Form]) -> Form:
        parts = sorted(map(self.written, forms), key=lambda part: (bool(sides(part)), self.text(part)))
        return _base(whole) if sides(whole := word(name, *parts)) else self.form(whole)

    def _conditional(self, term: Term) -> Form:
        value, condition, other = term.parts
        if not (self._is_number(value) and self._is_number(other)):
            return _base(term)
        first, second = self.form(value), self.form(other)
        if condition.word is syntax.COMPARE and all(map(self._is_number, condition.parts)):
            if condition.marks in (("<",), ("<=",), (">",), (">=",)):
                larger, smaller = condition.parts[:: 1 if ">" in condition.marks[0] else -1]
                gap = self.form(difference(larger, smaller))
                if (
                    found := self._as_extreme(first, gap, second) or self._as_extreme(second, gap, first, -1)
                ) is not None:
                    return found
            condition = condition.rebuilt(list(map(self.term, condition.parts)))
        whole = term.rebuilt([self.written(first), condition, self.written(second)])
        return _base(whole) if sides(whole) else self.form(whole)

    def _as_extreme(self, value: Form, gap: Form, other: Form, sign: int = 1) -> Form | None:
        """`value` where sign*gap is positive and else `other`, if they agree where it is 0, by max or min."""
        gap = self.scaled(gap, fmpq(sign))
        if (slope := self.ratio(self.added(value, self.scaled(other, -ONE)), gap)) is not None:
            name = "max" if is_surely(slope, POSITIVE) else "min" if is_surely(slope, NEGATIVE) else None
            return None if name is None else self.extreme(name, [value, other])
        scale, powers = self.as_monomial(value)
        for base, exponent in () if other else powers.items():
            slope = self.ratio(self.form(base), gap)
            if slope is not None and is_surely(slope, POSITIVE) and is_surely(exponent, POSITIVE):
                cut = self.raised(self.extreme("max", [{}, self.form(base)]), exponent)
                return self.times(cut, monomial(scale, {b: e for b, e in powers.items() if b != base}))
        return None

    def _matrix_product(self, term: Term) -> Form:
        """Numbers times `u.T @ v`."""
        place, marks, parts = term.marks.index("@"), term.marks, term.parts
        row, column = parts[place - 1 : place + 1]
        others = [pair for k, pair in enumerate(zip(marks, parts)) if k not in (place - 1, place)]
        if row.word is syntax.NEGATIVE:
            row, others = row.parts[0], [*others, ("*", number(-1))]
        is_inner = row.word is syntax.TRANSPOSE and row.parts[0].sort.kind == column.sort.kind == "point"
        if not is_inner or marks[place - 1] != "*" or any(m == "@" or not self._is_number(p) for m, p in others):
            return _base(term)
        return self._product_of([*others, ("*", word("dot", row.parts[0], column))])

    def _of_points(self, term: Term) -> Form:
        left, right = term.parts
        if self._is_number(left) and self._is_number(right):
            if term.is_word("dot"):
                return self.times(self.form(left), self.form(right))
            gap = self.form(difference(left, right))
            return self.raised(gap, fmpq(2)) if term.is_word("dist2") else self.function("abs", gap)
        (first, u), (second, v) = self._vector(left), self._vector(right)
        if term.is_word("dot"):
            scale = self.times(first, second)
            if u == v and u.word is syntax.SUM and u.marks == ("+", "-") and len({p.sort for p in u.parts}) == 1:
                return self.times(scale, self.form(word("dist2", *u.parts)))
            return self.times(scale, self._pair("dot", u, v))
        if left == right and self.ranges.has(left, ANY_SIGN):
            return {}
        name = "dist1" if term.is_word("dist1") else "dist"
        if first.keys() == {CONSTANT} and as_integer(self.ratio(second, first)) == 1:
            distance = self.scaled(self._pair(name, u, v), elementary.absolute(first[CONSTANT].scale))
        else:
            distance = self._pair(name, left, right)
        return self.raised(distance, fmpq(2)) if term.is_word("dist2") else distance

    def _pair(self, name: str, left: Term, right: Term) -> Form:
        whole = word(name, *sorted((left, right), key=self.text))
        return _base(whole) if sides(whole) else monomial(constant(whole))

    def _vector(self, term: Term) -> tuple[Form, Term]:
        """A number and a vector whose product is this vector."""
        if term.word is syntax.NEGATIVE:
            scale, vector = self._vector(term.parts[0])
            return self.scaled(scale, -ONE), vector
        if is_scalar_product(term):
            numbers = [pair for pair in zip(term.marks, term.parts) if self._is_number(pair[1])]
            vectors = [pair for pair in zip(term.marks, term.parts) if not self._is_number(pair[1])]
            if len(vectors) == 1 and vectors[0][0] == "*":
                scale, vector = self._vector(vectors[0][1])
                return self.times(scale, self._product_of(numbers)), vector
        return monomial(ONE), term


def _base(term: Term) -> Form:
    return monomial(ONE, {term: ONE})
