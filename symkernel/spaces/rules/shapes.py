"""Reading a formula's shape: its terms and factors, what it depends on, and where it is defined."""

from __future__ import annotations

from collections.abc import Callable
from typing import Literal, NamedTuple, Protocol

from symkernel.evaluation.evaluator import Evaluator
from symkernel.evaluation.operators import Value, as_scalar
from symkernel.evaluation.points import at_point
from symkernel.exact.numbers.case import POSITIVE
from symkernel.exact.numbers.quotient import ONE, ZERO, Scalar
from symkernel.exact.numbers.scalars import divide, is_surely, is_zero
from symkernel.language import building
from symkernel.language.arguments import sides, swapped, takes_whole_point
from symkernel.language.building import is_scalar_product, literal, negative, product_of, sum_of
from symkernel.language.canonical import canonical
from symkernel.language.operators import LIST, NEGATIVE, POWER, PRODUCT, SUM, TRANSPOSE
from symkernel.language.terms import Binder, Term
from symkernel.spaces.domain import Domain
from symkernel.spaces.expansion import Expansion, expand, extent
from symkernel.spaces.rules.lengths import by_coordinates
from symkernel.spaces.rules.theorems import THEOREM_OF_RULE, Theorem

_MOST_TERMS = 200_000
Shape = Literal["strict", "sum", "product"]


class Reason(NamedTuple):
    """A rule, the formula that it applies to, and the reasons that it rests on.

    `shape` is what the rule says of the rank. The formula may be the "sum" of its premises, or a "product" in which
    each is a factor beside other kernels. A "strict" one is `h(x) * h(y) * L(g(x), g(y))` for a positive h and an L
    that is strictly definite where its diagonal is not zero, as a mixture of Gaussians is. `g(x)` is the image of x.
    """

    rule: str
    formula: Term | None = None
    premises: tuple[Reason, ...] = ()
    shape: Shape | None = None

    @property
    def theorem(self) -> Theorem | None:
        """The entry of the table that the rule applies. A hypothesis or a computation has none."""
        return THEOREM_OF_RULE.get(self.rule)

    def theorems(self) -> list[Theorem]:
        """Each theorem that the whole chain cites, once."""
        below = [theorem for premise in self.premises for theorem in premise.theorems()]
        return list(dict.fromkeys(filter(None, [self.theorem, *below])))


class KernelDomain(NamedTuple):
    """The domain on which a formula is read. With `any_dimension`, what one dimension shows is not enough."""

    points: Domain
    any_dimension: bool

    def differs_by_dimension(self, term: Term) -> bool:
        """Whether more inputs could change the term, or the values that its coordinates take on the domain."""
        formulas = [term, *filter(None, [self.points.condition])]
        return self.any_dimension and any(map(takes_whole_point, formulas))

    def is_everywhere(self, term: Term, condition: Callable[[Value], bool]) -> bool:
        """For a function of one argument."""
        points = self.points
        if self.differs_by_dimension(term):
            if len(sides(term)) > 1 or (found := by_coordinates(term, points)) is None:
                return False
            term, points = found
        side = min(sides(term), default="x")
        return points.everywhere(lambda u: condition(Evaluator(at_point(side, u)).value(term)))

    def is_defined(self, term: Term) -> bool:
        """Whether a function of one argument has a value throughout the domain."""
        return is_total(term) or self.is_everywhere(term, lambda value: True)

    def are_twins(self, first: Term, second: Term, sign: int = 1) -> bool:
        """Whether the two are g(x) and sign*g(y), in either order, for one g that is defined."""
        (own, text), (other, other_text) = canonical(swapped(first)), canonical(second)
        return len(sides(first)) == 1 and (own * sign, text) == (other, other_text) and self.is_defined(first)

    def is_difference(self, term: Term) -> bool:
        """Whether the term is g(x) - g(y)."""
        _, factors = factored(term)
        if len(factors) != 1 or factors[0].word is not SUM:
            return False
        terms = signed_terms(factors[0])
        firsts, seconds = ([part for part in terms if sides(part) == {side}] for side in "xy")
        return len(firsts) + len(seconds) == len(terms) and self.are_twins(sum_of(firsts), sum_of(seconds), -1)

    def expansion(self, term: Term) -> Expansion | None:
        size = None if self.differs_by_dimension(term) else extent(term, self.points.dimension)
        return None if size is None or size.terms > _MOST_TERMS else expand(term, self.points)


class Prover(Protocol):
    def __call__(self, term: Term, domain: KernelDomain | None = None) -> Reason | None:
        """A proof that a part is defined and is a kernel: on the formula's domain, unless another is given."""


Rule = Callable[[Term, KernelDomain, Prover], Reason | None]


def constant(term: Term) -> Scalar:
    return as_scalar(Evaluator().value(term), "a constant of a kernel")


def signed_terms(term: Term) -> list[Term]:
    return [negative(part) if sign == "-" else part for sign, part in zip(term.marks, term.parts)]


def summands(term: Term) -> list[Term]:
    """The terms of a sum, with minus signs and constant factors taken into each bracket."""
    if term.word is SUM:
        return [inner for part in signed_terms(term) for inner in summands(part)]
    if term.word is NEGATIVE:
        return list(map(negative, summands(term.parts[0])))
    places = [place for place, part in enumerate(term.parts) if sides(part)] if is_scalar_product(term) else []
    if len(places) != 1 or term.marks[place := places[0]] != "*":
        return [term]
    return [term.rebuilt([*term.parts[:place], own, *term.parts[place + 1 :]]) for own in summands(term.parts[place])]


def factored(term: Term) -> tuple[Scalar, list[Term]]:
    """The constant factor of a product, and the factors that depend on the arguments. A divisor becomes a power."""
    if not sides(term):
        return (ONE, [term]) if term.sort.kind in ("list", "matrix") and term.sort.rows != 1 else (constant(term), [])
    if term.word is NEGATIVE:
        scale, factors = factored(term.parts[0])
        return -scale, factors
    if not is_scalar_product(term):
        return ONE, [term]
    scale, factors = ONE, []
    for sign, part in zip(term.marks, term.parts):
        own, inner = factored(part)
        scale = scale * own if sign == "*" else divide(scale, own)
        factors += inner if sign == "*" else [building.power(factor, -1) for factor in inner]
    return scale, factors


def distributed(term: Term) -> list[tuple[Scalar, list[Term]]]:
    """The terms of a sum, each factored, with constant factors multiplied into brackets."""
    scale, factors = factored(term)
    if len(factors) != 1 or factors[0].word is not SUM:
        return [(scale, factors)]
    return [(scale * inner, rest) for part in signed_terms(factors[0]) for inner, rest in distributed(part)]


def proportion(first: Term, second: Term) -> Scalar | None:
    """The c with first == c * second, if the two are sums of the same terms and that shows it."""
    forms: list[dict[str, Scalar]] = [{}, {}]
    for form, term in zip(forms, (first, second)):
        for scale, factors in distributed(term):
            sign, text = canonical(product_of(factors))
            form[text] = form.get(text, ZERO) + scale * sign
    key = next((text for text, scale in forms[1].items() if not is_zero(scale)), None)
    if key is None:
        return None
    ratio = divide(forms[0].get(key, ZERO), forms[1][key])
    return (
        ratio
        if all(is_zero(forms[0].get(k, ZERO) - ratio * forms[1].get(k, ZERO)) for k in forms[0] | forms[1])
        else None
    )


def _is_positive(term: Term) -> bool:
    """An exponential, or a positive constant plus squares."""
    if not sides(term):
        return is_surely(constant(term), POSITIVE)
    if term.word is SUM and "-" not in term.marks:
        return any(map(_is_positive, term.parts)) and all(_is_positive(c) or _is_square(c) for c in term.parts)
    return term.is_word("exp") or (term.is_word("sqrt") and all(map(_is_positive, term.parts)))


def _is_square(term: Term) -> bool:
    if term.word is POWER:
        return (exponent := literal(term.parts[1])) is not None and (exponent / 2).q == 1
    return term.is_word("abs", "dist", "dist1", "dist2") or (term.is_word("dot") and term.parts[0] == term.parts[-1])


def is_total(term: Term) -> bool:
    """Whether the formula is defined at all real points, by its shape."""
    if isinstance(term, Binder) and sides(term):
        return False  # Its parts have no values by themselves.
    if not sides(term):
        Evaluator().value(term)  # raises if it is not
        return True
    if not all(map(is_total, term.parts)):
        return False
    if term.word is PRODUCT:
        divisors = [part for sign, part in zip(term.marks, term.parts) if sign == "/"]
        return all(_is_positive(divisor) if sides(divisor) else not is_zero(constant(divisor)) for divisor in divisors)
    if term.word is POWER:
        exponent = literal(term.parts[1])
        return (exponent is not None and exponent.q == 1 and exponent >= 0) or _is_positive(term.parts[0])
    if term.is_word("sqrt", "log"):
        return all(_is_positive(part) or (term.is_word("sqrt") and _is_square(part)) for part in term.parts)
    if term.word is not None and term.word.scalar is not None:
        return term.word.scalar.is_total and term.parts[0].sort.item is None
    return term.word in (None, SUM, NEGATIVE, LIST, TRANSPOSE) or term.is_word("dot", "dist", "dist1", "dist2")
