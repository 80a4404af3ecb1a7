"""Functions of negative type in general: symmetric, with no positive quadratic form at weights that add up to zero.

Each is `(N(x, x) + N(y, y))/2` plus a squared distance in a Hilbert space. So a lower bound that it has on the diagonal
it has everywhere, and its sign is a question about one point.
"""

from __future__ import annotations

from symkernel.exact.numbers.case import NONNEGATIVE, NONPOSITIVE, POSITIVE
from symkernel.exact.numbers.quotient import Scalar
from symkernel.exact.numbers.scalars import is_surely
from symkernel.language.arguments import arguments_in, sides, swapped
from symkernel.language.building import ONE, ZERO, conditional, difference, literal, negative, product_of, sum_of, word
from symkernel.language.canonical import canonical
from symkernel.language.operators import COMPARE, IF, NEGATIVE, POWER, SUM
from symkernel.language.substitution import rewrite, substitute
from symkernel.language.terms import Term
from symkernel.spaces.domain import Domain
from symkernel.spaces.rules.distances import is_conditionally_semidefinite, negative_type
from symkernel.spaces.rules.shapes import KernelDomain, Prover, Reason, constant, factored, proportion, summands
from symkernel.spaces.rules.symmetric import diagonal, has_signs, split, total_of

_MOST_PARTNERS = 8


class NegativeTypes:
    """Proofs that a formula is defined and of negative type on a domain. `kernel` proves kernels on that domain."""

    def __init__(self, domain: KernelDomain, kernel: Prover) -> None:
        self.domain, self.kernel = domain, kernel

    def on(self, points: Domain) -> NegativeTypes:
        """The same for other points."""
        other = self.domain._replace(points=points)

        def kernel(term: Term, domain: KernelDomain | None = None) -> Reason | None:
            return self.kernel(term, domain or other)

        return self if points.condition == self.domain.points.condition else NegativeTypes(other, kernel)

    def with_signs(self, term: Term, signs: int) -> Reason | None:
        """For one that must also be POSITIVE, or NONNEGATIVE."""
        if (found := negative_type(term, self.domain)) and (found.is_positive or signs == NONNEGATIVE):
            return found.reason
        reason = self.of_any_sign(term)
        return reason if reason and has_signs(diagonal(term), signs, self.domain) else None

    def of_any_sign(self, term: Term) -> Reason | None:
        if (parts := split(term, self.domain)) is None:
            return None
        premises, pending = [], list(parts.mixed)
        while pending:
            summand = pending.pop(0)
            if (reason := self._with_mirror_image(summand, pending) or self._summand(summand)) is None:
                return self._polynomial(term)
            premises.append(reason)
        if not premises:
            return Reason("g(x) + g(y), which is of negative type", term)
        if len(premises) == 1 and premises[0].formula == term:
            return premises[0]
        return Reason("a sum of functions of negative type, less kernels, plus g(x) + g(y)", term, tuple(premises))

    def _with_mirror_image(self, summand: Term, others: list[Term]) -> Reason | None:
        """N(x, y) + c*N(x, -y) with abs(c) <= 1, where N(-x, -y) is N(x, y). Its second term leaves `others`.

        For c = 1 or -1, its quadratic form is half that of N on the points and their mirror images, which have c times
        their weights.
        """
        for other in others[:_MOST_PARTNERS]:
            for first, second in ((summand, other), (other, summand)):
                (scale, own), (weight, image) = factored(first), factored(second)
                if len(own) != 1 or len(image) != 1 or own[0].word is not image[0].word:
                    continue
                if not (_is_reflection(own[0], own[0], "xy") and self._is_mirror_image(own[0], image[0])):
                    continue
                whole = self.on(Domain(None, self.domain.points.dimension))
                if is_surely(scale * scale - weight * weight, NONNEGATIVE) and (inner := whole._summand(first)):
                    others.remove(other)
                    rule = "N(x, y) + c*N(x, -y), which is of negative type"
                    return Reason(rule, total_of([first, second]), (inner,))
        return None

    def _is_mirror_image(self, term: Term, image: Term) -> bool:
        """Where x + y is not negative, the image of a function of abs(x - y) need not be written with abs."""
        if _is_reflection(term, image, "y"):
            return True
        if not image.parts or image.parts[0].word is not SUM or not term.parts[0].is_word("abs"):
            return False
        marked = image.rebuilt([word("abs", image.parts[0]), *image.parts[1:]])
        return _is_reflection(term, marked, "y") and self.with_signs(image.parts[0], NONNEGATIVE) is not None

    def _polynomial(self, term: Term) -> Reason | None:
        expansion = self.domain.expansion(term)
        if expansion is None or not is_conditionally_semidefinite(expansion, -constant(ONE)):
            return None
        return Reason("g(x) + g(y) less a polynomial kernel, which is of negative type", term)

    def _summand(self, term: Term) -> Reason | None:
        scale, factors = factored(term)
        own = product_of(factors)
        if own.is_word("min", "max") and len(own.parts) == 2 and not own.marks and self.domain.are_twins(*own.parts):
            # max(u, v) and -min(u, v) are abs(u - v)/2, plus or minus (u + v)/2.
            is_upward = is_surely(scale if own.is_word("max") else -scale, NONNEGATIVE)
            return Reason("a maximum or minus a minimum, which is of negative type", term) if is_upward else None
        if is_surely(scale, NONNEGATIVE) and (reason := self._product(own, factors)):
            return reason
        return self.kernel(own) if is_surely(scale, NONPOSITIVE) else None

    def _product(self, term: Term, factors: list[Term]) -> Reason | None:
        if found := negative_type(term, self.domain):
            return found.reason
        if len(factors) == 2:
            return self._fraction(term, *factors) or self._fraction(term, *factors[::-1])
        if term.word is IF:
            return self._guarded(term) or self._inequality(term)
        if term.is_word("log"):
            inner = self.with_signs(term.parts[0], POSITIVE)
            return inner and Reason("the logarithm of a positive function of negative type", term, (inner,))
        if term.is_word("sqrt") or (term.word is POWER and _is_root(term.parts[1])):
            inner = self.with_signs(term.parts[0], NONNEGATIVE)
            return inner and Reason("a root of a function of negative type", term, (inner,))
        return None

    def _fraction(self, term: Term, above: Term, inverse: Term) -> Reason | None:
        if (below := divisor(inverse)) is None:
            return None
        if is_squared_gap(above, below, self.domain):
            # It is a multiple of u + v - 4*u*v/(u + v).
            inner = self.with_signs(below, POSITIVE)
            return inner and Reason("a chi-squared distance, which is of negative type", term, (inner,))
        # With above = a*below + b, it is a + b/below.
        if (line := affine_in(above, below)) is None or not is_surely(line[1], NONPOSITIVE):
            return None
        inner = self.with_signs(below, POSITIVE)
        # The terms that cancel in the numerator must be defined too.
        is_defined = inner and self.of_any_sign(above)
        return inner and is_defined and Reason("N/(c + N) for N of negative type", term, (inner,))

    def _guarded(self, term: Term) -> Reason | None:
        """The chi-squared distance, with 0 for 0/0."""
        found = guarded_fraction(term, self.domain)
        if found is None or len(found[0]) != 1 or not is_squared_gap(found[0][0], found[1], self.domain):
            return None
        return Reason("a chi-squared distance, which is of negative type", term)

    def _inequality(self, term: Term) -> Reason | None:
        """A choice between two constants, such as the discrete distance, is the larger one less an indicator."""
        first, condition, second = term.parts
        if sides(first) or sides(second):
            return None
        gap = constant(second) - constant(first)
        for signs, branches in ((NONNEGATIVE, (ONE, ZERO)), (NONPOSITIVE, (ZERO, ONE))):
            if is_surely(gap, signs) and (inner := self.kernel(conditional(branches[0], condition, branches[1]))):
                return Reason("a constant less a multiple of a kernel, which is of negative type", term, (inner,))
        return None


def _is_reflection(term: Term, image: Term, reflected: str) -> bool:
    """Whether the term becomes the image when these of its arguments change their sign."""

    def unsigned(part: Term) -> Term:
        is_even = part.is_word("dist", "dist1", "dist2", "dot") and all(own.word is NEGATIVE for own in part.parts)
        return part.rebuilt([own.parts[0] for own in part.parts]) if is_even else part

    mirrored = substitute(term, {own: negative(own) for own in arguments_in(term) if own.name[0] in reflected})
    return canonical(rewrite(mirrored, unsigned)) == canonical(image)


def _is_root(exponent: Term) -> bool:
    return (
        not sides(exponent) and is_surely(value := constant(exponent), POSITIVE) and is_surely(1 - value, NONNEGATIVE)
    )


def divisor(factor: Term) -> Term | None:
    """The u of a factor 1/u."""
    return factor.parts[0] if factor.word is POWER and literal(factor.parts[1]) == -1 else None


def affine_in(term: Term, other: Term) -> tuple[Scalar, Scalar] | None:
    """The constants a and b with `term == a*other + b` where both are defined, if their terms show that."""
    varying = [sum_of([part for part in summands(own) if sides(part)]) for own in (term, other)]
    if (ratio := proportion(*varying)) is None:
        return None
    first, second = (constant(sum_of([part for part in summands(own) if not sides(part)])) for own in (term, other))
    return ratio, first - ratio * second


def is_squared_gap(above: Term, below: Term, domain: KernelDomain) -> bool:
    """Whether the two are a multiple of (g(x) - g(y))^2, and g(x) + g(y)."""
    if above.word is not POWER or literal(above.parts[1]) != 2 or not domain.is_difference(above.parts[0]):
        return False
    if (parts := split(below, domain)) is None or parts.mixed:
        return False
    half = sum_of(parts.firsts)
    return proportion(above.parts[0], difference(half, swapped(half))) is not None


def guarded_fraction(term: Term, domain: KernelDomain) -> tuple[list[Term], Term] | None:
    """The factors of u and the v in `0 if v == 0 else c*u/v`, where c >= 0 and v is g(x) + g(y) for a g >= 0."""
    if term.word is not IF or (test := term.parts[1]).word is not COMPARE or len(test.parts) != 2:
        return None
    zero, fraction = term.parts[::2] if test.marks[0] in ("==", "<=") else term.parts[::-2]
    if test.marks[0] not in ("==", "<=", "!=", ">") or literal(test.parts[1]) != 0 or literal(zero) != 0:
        return None
    scale, factors = factored(fraction)
    below = test.parts[0]
    above = [factor for factor in factors if divisor(factor) != below]
    if len(above) != len(factors) - 1 or not is_surely(scale, NONNEGATIVE):
        return None
    parts = split(below, domain)
    is_sum = parts is not None and not parts.mixed and has_signs(diagonal(below), NONNEGATIVE, domain)
    return (above, below) if is_sum else None
