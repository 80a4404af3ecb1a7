"""The ways in which kernels are built from kernels."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from symkernel.errors import LimitError, UndecidedError, UndefinedError
from symkernel.exact.deciding.signs import exactly
from symkernel.exact.matrices.definiteness import is_semidefinite
from symkernel.exact.numbers.case import NEGATIVE, NONNEGATIVE, NONPOSITIVE, NULL, POSITIVE
from symkernel.exact.numbers.quotient import ONE, ZERO, Scalar
from symkernel.exact.numbers.scalars import as_integer, holds, is_surely, is_zero
from symkernel.language import operators as syntax
from symkernel.language.arguments import on_diagonal, sides, swapped
from symkernel.language.building import is_scalar_product, product_of, sum_of, word
from symkernel.language.canonical import canonical
from symkernel.language.operators import POWER, PRODUCT, SUM, TRANSPOSE
from symkernel.language.terms import Term
from symkernel.spaces.expansion import extent
from symkernel.spaces.rules.distances import is_angle, is_conditionally_semidefinite, negative_type
from symkernel.spaces.rules.normal import NormalForm
from symkernel.spaces.rules.order import RULES
from symkernel.spaces.rules.series import power_series
from symkernel.spaces.rules.shapes import (
    KernelDomain,
    Reason,
    Shape,
    constant,
    distributed,
    factored,
    is_total,
    signed_terms,
    summands,
)

_LARGEST_REWRITTEN = 400


def construction(formula: Term, domain: KernelDomain) -> Reason | None:
    """A proof that the formula is defined and is a kernel on the domain, if the rules find one."""
    return exactly(lambda: _Rules(domain).kernel(formula))


class _Rules:
    """A formula is tried as it is written, and then in its normal form, whose parts are not rewritten again."""

    def __init__(self, domain: KernelDomain, normal: NormalForm | None = None) -> None:
        self.domain, self._normal = domain, normal or NormalForm(domain)
        self._on_normal_forms = None if normal else _Rules(domain, self._normal)
        self._known: dict[Term, Reason | None] = {}

    def kernel(self, term: Term, domain: KernelDomain | None = None) -> Reason | None:
        if domain is not None:
            return _Rules(domain).kernel(term)
        if term not in self._known:
            self._known[term] = None  # A rule that comes back to its own formula proves nothing.
            for attempt in (self._by_shape, self._by_family, self._by_normal_form):
                with suppress(UndecidedError, UndefinedError):
                    self._known[term] = self._known[term] or attempt(term)
        return self._known[term]

    def _by_normal_form(self, term: Term) -> Reason | None:
        if not sides(term) or term.size > _LARGEST_REWRITTEN:
            return None
        # Rewriting may build a number or a formula that is past a limit, though the user's own is not.
        with suppress(LimitError):
            if self.domain.expansion(term) is not None:
                return None
            rules, normal = self._on_normal_forms, self._normal.term(term) if self._on_normal_forms else term
            if rules and normal != term and (reason := rules.kernel(normal)):
                return Reason("a kernel in another spelling", term, (reason,), "sum")
            return power_series(term, self._normal, self.kernel)
        return None

    def _all(self, rule: str, term: Term, parts: Sequence[Term], shape: Shape | None = None) -> Reason | None:
        premises = []
        for part in parts:
            if (reason := self.kernel(part)) is None:
                return None
            premises.append(reason)
        return Reason(rule, term, tuple(premises), shape)

    def _by_shape(self, term: Term) -> Reason | None:
        parts, domain = term.parts, self.domain
        if not sides(term):
            return Reason("a constant that is not negative", term) if is_surely(constant(term), NONNEGATIVE) else None
        if term.word is SUM:
            return self._all("a sum of kernels", term, signed_terms(term), "sum") or self._collected(term)
        if term.word is PRODUCT and term.marks == ("*", "@") and parts[0].word is TRANSPOSE:
            return self.kernel(word("dot", parts[0].parts[0], parts[1]))
        if term.word is syntax.NEGATIVE or is_scalar_product(term):
            return self._product(term)
        if term.word is POWER:
            return self._power(term)
        if term.is_word("exp"):
            return self._exponential(term, parts[0])
        if term.is_word("cos") and is_angle(parts[0], domain):
            return Reason("the cosine of a difference, an inner product in the plane", term)
        if term.is_word("dot") and domain.are_twins(parts[0], parts[1]):
            return Reason("an inner product of features", term)
        is_twin_minimum = (
            term.is_word("min") and len(parts) == 2 and not term.marks and domain.are_twins(parts[0], parts[1])
        )
        if is_twin_minimum and domain.is_everywhere(parts[0], lambda value: holds(value, NONNEGATIVE)):
            return Reason("Brownian motion, at times that are not negative", term, shape="strict")
        return None

    def _by_family(self, term: Term) -> Reason | None:
        if not sides(term):
            return None
        if (expansion := self.domain.expansion(term)) is not None:
            is_kernel = is_semidefinite(expansion.sigma)
            return Reason("a polynomial whose matrix of coefficients is semidefinite", term) if is_kernel else None
        for rule in RULES:
            with suppress(UndecidedError, UndefinedError):
                if reason := rule(term, self.domain, self.kernel):
                    return reason
        return None

    def _collected(self, term: Term) -> Reason | None:
        """A sum such as 2*K - K, once its like terms are added up. Its polynomial terms are judged together."""
        if extent(term, self.domain.points.dimension) is not None:
            return None
        polynomials, like = list[Term](), dict[str, tuple[Scalar, Term]]()
        for summand in summands(term):
            if extent(summand, self.domain.points.dimension) is not None:
                polynomials.append(summand)
                continue
            scale, factors = factored(summand)
            sign, text = canonical(own := product_of(factors))
            held, first = like.get(text, (ZERO, own))
            like[text] = held + scale * (sign * canonical(first)[0]), first
        if not all(is_surely(scale, NONNEGATIVE) for scale, _ in like.values()):
            return None
        # A term that cancels must still be defined.
        kept = [own for scale, own in like.values() if not (is_surely(scale, NULL) and is_total(own))]
        return self._all("a sum of kernels, once like terms are added", term, [*kept, sum_of(polynomials)])

    def _product(self, term: Term) -> Reason | None:
        scale, factors = factored(term)
        firsts, seconds, mixed = ([f for f in factors if sides(f) == set(side)] for side in ("x", "y", "xy"))
        left, right = canonical(swapped(product_of(firsts))), canonical(product_of(seconds))
        if left[1] != right[1] or not is_surely(scale * left[0] * right[0], NONNEGATIVE):
            return None
        if not all(map(self.domain.is_defined, firsts)):
            return None
        if not mixed:
            return Reason("g(x)*g(y), times a constant that is not negative", term)
        if firsts:
            return self._all("g(x)*K*g(y) for a kernel K", term, [product_of(mixed)], "product")
        rule = "a product of kernels" if len(mixed) > 1 else "a kernel times a constant that is not negative"
        return self._all(rule, term, mixed, "product")

    def _power(self, term: Term) -> Reason | None:
        base, power = term.parts
        if not sides(base):
            return self._exponential(term, product_of([word("log", base), power]))
        if sides(power):
            return None
        exponent = constant(power)
        if (whole := as_integer(exponent)) is not None and whole >= 0:
            return self._all("a whole power of a kernel", term, [base], "product" if whole else None)
        if base.is_word("exp"):
            return self._exponential(term, product_of([power, base.parts[0]]))
        if not is_surely(exponent, NEGATIVE):
            return None
        while base.word is POWER and not sides(base.parts[1]) and is_surely(constant(base.parts[1]), POSITIVE):
            base = base.parts[0]
        if (inner := negative_type(base, self.domain)) and inner.is_positive:
            return Reason("a negative power of a positive function of negative type", term, (inner.reason,), "strict")
        return self._geometric_series(term, base)

    def _geometric_series(self, term: Term, base: Term) -> Reason | None:
        """(g(x) + g(y) - K)^-p is a mixture of the kernels exp(t*(K - g(x) - g(y))), where K(x, x) < 2*g(x).

        The base is then positive everywhere, as K(x, y) is at most the mean of K(x, x) and K(y, y).
        """
        terms = [own for scale, factors in distributed(base) if factors for own in _opened(scale, factors)]
        firsts, seconds, mixed = ([t for t in terms if sides(product_of(t[1])) == set(s)] for s in ("x", "y", "xy"))
        if len(firsts) + len(seconds) + len(mixed) < len(terms) or any(factors == [base] for _, factors in terms):
            return None
        weights: dict[Term, Scalar] = {}
        for scale, factors in mixed:
            weights[product_of(factors)] = weights.get(product_of(factors), ZERO) + scale
        if not all(is_surely(scale, NONPOSITIVE) for scale in weights.values()) or not self._are_mirrored(
            firsts, seconds
        ):
            return None
        if not self._normal.ranges.has(self._normal.term(on_diagonal(base)), POSITIVE):
            return None
        if firsts:
            return self._all("a negative power of g(x) + g(y) - K for a kernel K", term, list(weights))
        return self._all("a convergent power series in a kernel", term, list(weights), "strict")

    def _exponential(self, term: Term, exponent: Term) -> Reason | None:
        """The exponent may add up kernels, negatives of functions of negative type, constants, and g(x) + g(y)."""
        premises = []
        single: dict[str, list[tuple[Scalar, list[Term]]]] = {"x": [], "y": []}
        for scale, factors in distributed(exponent):
            summand = product_of(factors)
            if len(sides(summand)) == 1:
                single[min(sides(summand))].append((scale, factors))
            elif factors and is_surely(scale, NONNEGATIVE) and (reason := self.kernel(summand)):
                premises.append(reason)
            elif factors and is_surely(scale, NONPOSITIVE) and (found := negative_type(summand, self.domain)):
                premises.append(found.reason)
            elif factors:
                return self._exponential_of_polynomial(term, exponent)
        if not self._are_mirrored(single["x"], single["y"]):
            return self._exponential_of_polynomial(term, exponent)
        return Reason(
            "exp of kernels, less functions of negative type, plus g(x) + g(y)", term, tuple(premises), "strict"
        )

    def _are_mirrored(self, firsts: list[tuple[Scalar, list[Term]]], seconds: list[tuple[Scalar, list[Term]]]) -> bool:
        left = list(seconds)
        for scale, factors in firsts:
            twins = (
                i for i, (_, other) in enumerate(left) if self.domain.are_twins(product_of(factors), product_of(other))
            )
            if (place := next((i for i in twins if is_zero(left[i][0] - scale)), None)) is None:
                return False
            del left[place]
        return not left

    def _exponential_of_polynomial(self, term: Term, exponent: Term) -> Reason | None:
        expansion = self.domain.expansion(exponent)
        is_kernel = expansion is not None and is_conditionally_semidefinite(expansion, ONE)
        return Reason("exp of a polynomial kernel plus g(x) + g(y)", term, shape="strict") if is_kernel else None


def _opened(scale: Scalar, factors: list[Term]) -> list[tuple[Scalar, list[Term]]]:
    """A squared distance is multiplied out."""
    whole = product_of(factors)
    if not whole.is_word("dist2"):
        return [(scale, factors)]
    u, v = whole.parts
    return [(scale, [word("dot", u, u)]), (scale, [word("dot", v, v)]), (-2 * scale, [word("dot", u, v)])]
