"""The arithmetic of the normal form: sums of constants times powers of bases.

No step makes a formula defined at more points. Wherever a result has a value on the domain, its operands have values,
and the operation on those gives that value. A step that cannot prove this raises `WouldWidenError`.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from flint import fmpq

from symkernel.errors import UndecidedError
from symkernel.exact.numbers import elementary
from symkernel.exact.numbers.case import ANY_SIGN, NEGATIVE, NONNEGATIVE, NONZERO, POSITIVE
from symkernel.exact.numbers.quotient import ONE, ZERO, Scalar
from symkernel.exact.numbers.scalars import as_integer, is_surely
from symkernel.language import building
from symkernel.language.building import word
from symkernel.language.canonical import canonical
from symkernel.language.operators import SUM
from symkernel.language.terms import Term
from symkernel.spaces.constants import combination, scalar_term
from symkernel.spaces.rules.ranges import Ranges

Powers = Mapping[Term, Scalar]
Key = frozenset[tuple[Term, Term]]


class Monomial(NamedTuple):
    scale: Scalar
    powers: Powers


Form = Mapping[Key, Monomial]
CONSTANT: Key = frozenset()


class WouldWidenError(UndecidedError):
    """A simplification might give a value to a formula that has none."""


def key_of(powers: Powers) -> Key:
    return frozenset((base, scalar_term(exponent)) for base, exponent in powers.items())


def monomial(scale: Scalar, powers: Powers | None = None) -> Form:
    return {} if as_integer(scale) == 0 and not powers else {key_of(powers or {}): Monomial(scale, powers or {})}


def constant_in(form: Form) -> Scalar:
    return form[CONSTANT].scale if CONSTANT in form else ZERO


def is_even(value: Scalar) -> bool:
    return (whole := as_integer(value)) is not None and whole % 2 == 0


class Arithmetic:
    """`inside` has the form of each base that is a sum, and of the argument of each that is a function of one number.

    The exponential of a sum is kept as a product, in which each term's constant is an exponent.
    """

    def __init__(self, ranges: Ranges) -> None:
        self.ranges = ranges
        self.inside: dict[Term, Form] = {}
        self._texts: dict[Term, str] = {}

    def folded(self, form: Form) -> Form:
        """The same sum, with the terms that belong together made into one."""
        return form

    def unsigned(self, base: Term) -> Term:
        """A base with the same absolute value."""
        return base

    def call(self, name: str, argument: Form) -> Term:
        argument = self.folded(argument)
        self.inside[base := word(name, self._sum_term(argument))] = argument
        return base

    def is_defined(self, powers: Powers) -> bool:
        return all(self.ranges.has_power(base, exponent, ANY_SIGN) for base, exponent in powers.items())

    def added(self, *forms: Form) -> Form:
        total: dict[Key, Monomial] = {}
        for form in forms:
            for key, own in form.items():
                total[key] = Monomial(own.scale + total[key].scale, own.powers) if key in total else own
        # A term that cancels stays, with the weight 0, unless it is known to be defined.
        return {key: own for key, own in total.items() if as_integer(own.scale) != 0 or not self.is_defined(own.powers)}

    def scaled(self, form: Form, scale: Scalar) -> Form:
        return self.added({key: Monomial(own.scale * scale, own.powers) for key, own in form.items()})

    def times(self, left: Form, right: Form) -> Form:
        """Only constants are multiplied into brackets."""
        for one, other in ((left, right), (right, left)):
            if one.keys() <= {CONSTANT}:
                return self.scaled(other, constant_in(one))
        first, second = self.as_monomial(left), self.as_monomial(right)
        return self.product(first.scale * second.scale, [*first.powers.items(), *second.powers.items()])

    def as_monomial(self, form: Form) -> Monomial:
        """A sum becomes a base, with a constant outside so that `x/l - y/l` and `y - x` have the same one."""
        form = self.folded(form)
        if len(form) <= 1:
            return next(iter(form.values()), Monomial(ZERO, {}))
        lead = self.ordered(form)[0].scale
        signs = [1 if as_integer(own.scale - lead) == 0 else -1 for own in form.values()]
        if all(as_integer(own.scale - sign * lead) == 0 for sign, own in zip(signs, form.values())):
            form = {key: Monomial(fmpq(sign), own.powers) for sign, (key, own) in zip(signs, form.items())}
        else:
            lead = -ONE if elementary.looks_negative(lead) else ONE
            form = self.scaled(form, lead)
        return Monomial(lead, {self._as_base(form): ONE})

    def _as_base(self, form: Form) -> Term:
        base = self._sum_term(form)
        if len(form) > 1:
            self.inside[base] = form
        return base

    def product(self, scale: Scalar, factors: Iterable[tuple[Term, Scalar]]) -> Form:
        powers: dict[Term, Scalar] = {}
        for base, exponent in factors:
            if base.is_word("abs") and is_even(exponent):
                base = base.parts[0]
            self._multiply(powers, self.unsigned(base) if is_even(exponent) else base, exponent)
        for base in [base for base in powers if base.is_word("abs")]:
            if is_even(powers.get(base, ONE)):
                self._multiply(powers, base.parts[0], powers.pop(base))
            elif is_even(powers.get(base.parts[0], ONE)):
                self._multiply(powers, base, powers.pop(base.parts[0]))
        if len(powers) == 1:
            [(base, exponent)] = powers.items()
            if as_integer(exponent) == 1 and base in self.inside and base.word is SUM:
                return self.scaled(self.inside[base], scale)
        return self.added(monomial(scale, powers))

    def _multiply(self, powers: dict[Term, Scalar], base: Term, exponent: Scalar) -> None:
        if base in powers:
            pair = powers[base], exponent
            are_alike = any(all(is_surely(own, sign) for own in pair) for sign in (POSITIVE, NEGATIVE))
            if None not in map(as_integer, pair):
                is_safe = are_alike or self.ranges.has(base, NONZERO)
            else:
                is_safe = base.is_word("exp") or self.ranges.has(base, NONNEGATIVE if are_alike else POSITIVE)
            _require(is_safe)
            exponent = powers.pop(base) + exponent
        if as_integer(exponent) == 0:
            _require(self.ranges.has(base, ANY_SIGN))
        else:
            powers[base] = exponent

    def raised(self, form: Form, exponent: Scalar) -> Form:
        if as_integer(exponent) == 1:
            return form
        scale, powers = self.as_monomial(form)
        if as_integer(exponent) is not None:
            _require(all(self._may_nest(base, own, exponent) for base, own in powers.items()))
            factors = [(base, own * exponent) for base, own in powers.items()]
            return self.product(elementary.real_power(scale, exponent), factors)
        # A factor that is not negative may leave the root. Whatever else is under it stays there.
        factors, rest = [], {}
        for base, own in powers.items():
            size = self.magnitude(base) if is_even(own) else base
            if size.is_word("exp") or self.ranges.has(size, NONNEGATIVE if is_surely(own, POSITIVE) else POSITIVE):
                factors.append((size, own * exponent))
            else:
                rest[base] = own
        if not rest:
            return self.product(elementary.real_power(scale, exponent), factors)
        sign = -ONE if elementary.looks_negative(scale) else ONE
        outside, within = (sign * scale, sign) if is_surely(sign * scale, POSITIVE) else (ONE, scale)
        (base, own), *others = rest.items()
        if not others and as_integer(within) == 1 and not is_even(own) and _stays_a_root(own, exponent):
            factors.append((base, own * exponent))
        else:
            factors.append((self._as_base(self.product(within, rest.items())), exponent))
        return self.product(elementary.real_power(outside, exponent), factors)

    def _may_nest(self, base: Term, inner: Scalar, outer: Scalar) -> bool:
        """Whether base^(inner*outer) is defined only where base^inner is, for a whole `outer`."""
        is_plain = (whole := as_integer(inner)) is not None and max(whole, as_integer(outer) or 0) > 0
        return is_plain or base.is_word("exp") or _stays_a_root(inner, outer) or self.is_defined({base: inner})

    def magnitude(self, base: Term) -> Term:
        """A base for its absolute value."""
        is_own = base.is_word("abs", "exp", "dist", "dist1") or self.ranges.has(base, NONNEGATIVE)
        return base if is_own else word("abs", self.unsigned(base))

    def exponential(self, form: Form) -> Form:
        form = self.folded(form)
        factors = []
        for scale, powers in (own for own in form.values() if own.powers):
            (base, exponent), *others = powers.items()
            is_logarithm = base.is_word("log") and base in self.inside and not others and as_integer(exponent) == 1
            if is_logarithm and self.ranges.has(base.parts[0], POSITIVE):
                factors.append(self.raised(self.inside[base], scale))
                continue
            self.inside[base := word("exp", self._product_term(powers))] = monomial(ONE, powers)
            factors.append(self.product(ONE, [(base, scale)]))
        result = monomial(elementary.exp(constant_in(form)))
        for factor in factors:
            result = self.times(result, factor)
        return result

    def exponent_of(self, powers: Powers) -> Form:
        """The sum of the arguments of the exponentials among these factors."""
        return self.added(*(self.scaled(self.inside[base], own) for base, own in powers.items() if self.is_exp(base)))

    def is_exp(self, base: Term) -> bool:
        return base.is_word("exp") and base in self.inside

    def written(self, form: Form) -> Term:
        return self._sum_term(self.folded(form))

    def ordered(self, form: Form) -> list[Monomial]:
        """The constant comes first."""
        return sorted(form.values(), key=lambda own: sorted((self.text(b), str(e)) for b, e in own.powers.items()))

    def text(self, term: Term) -> str:
        if term not in self._texts:
            self._texts[term] = "{1}{0}".format(*canonical(term))
        return self._texts[term]

    def _sum_term(self, form: Form) -> Term:
        pairs = [(scale, self._factors(powers)) for scale, powers in self.ordered(form)]
        return combination([(ONE, [building.ZERO, *own]) if as_integer(c) == 0 else (c, own) for c, own in pairs])

    def _product_term(self, powers: Powers) -> Term:
        return building.product_of(self._factors(powers))

    def _factors(self, powers: Powers) -> list[Term]:
        factors = []
        for base in sorted((base for base in powers if not self.is_exp(base)), key=self.text):
            whole = as_integer(powers[base])
            if base.is_word("dist") and whole == 2:
                factors.append(word("dist2", *base.parts))
            else:
                factors.append(building.power(base, scalar_term(powers[base]) if whole is None else whole))
        if any(map(self.is_exp, powers)):
            factors.append(word("exp", self.written(self.exponent_of(powers))))
        return factors


def _stays_a_root(inner: Scalar, outer: Scalar) -> bool:
    """Then base^(inner*outer) needs a base that is not negative, and one that is not 0 if either is negative."""
    return type(inner) is type(outer) is fmpq and (inner * outer).q != 1 and (inner > 0 or outer > 0)


def _require(is_safe: bool) -> None:
    if not is_safe:
        raise WouldWidenError("a part of the formula is not known to be defined")
