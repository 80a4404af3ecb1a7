"""Reading a symmetric formula: its terms in one argument, its diagonal, and the signs of functions of one argument."""

from __future__ import annotations

from typing import NamedTuple

from symkernel.evaluation.evaluator import Evaluator
from symkernel.evaluation.operators import as_scalar
from symkernel.evaluation.points import at_point
from symkernel.exact.numbers.case import ANY_SIGN
from symkernel.exact.numbers.quotient import Scalar
from symkernel.exact.numbers.scalars import holds, is_surely, is_zero
from symkernel.language.arguments import X, Y, on_diagonal, sides, swapped, takes_whole_point
from symkernel.language.building import ZERO, is_scalar_product, literal, sum_of
from symkernel.language.operators import NEGATIVE, SUM
from symkernel.language.substitution import rewrite
from symkernel.language.terms import Binder, Term, Variable
from symkernel.language.tidying import signed_sum
from symkernel.spaces.domain import Domain
from symkernel.spaces.rules.shapes import KernelDomain, constant, proportion, summands


class Split(NamedTuple):
    """A sum, as `constants + g(x) + g(y) + mixed`. `firsts` are the terms of g(x)."""

    constants: list[Term]
    firsts: list[Term]
    mixed: list[Term]


def split(term: Term, domain: KernelDomain) -> Split | None:
    """None unless the terms in x alone and those in y alone are one function, which is defined on the domain."""
    terms = summands(term)
    constants, firsts, seconds, mixed = ([t for t in terms if sides(t) == set(own)] for own in ("", "x", "y", "xy"))
    constant(sum_of(constants))  # raises if it is undefined
    if firsts or seconds:
        first, second = sum_of(firsts), swapped(sum_of(seconds))
        if (ratio := proportion(first, second)) is None or not is_zero(ratio - 1):
            return None
        if not all(map(domain.is_defined, dict.fromkeys([first, second]))):
            return None
    return Split(constants, firsts, mixed)


def total_of(terms: list[Term], *, negated: bool = False) -> Term:
    """The sum or its negative, written without double minus signs."""
    pairs = []
    for term in terms:
        own, is_negative = term, negated
        while own.word is NEGATIVE or (is_scalar_product(own) and own.parts[0].word is NEGATIVE):
            own = own.parts[0] if own.word is NEGATIVE else own.rebuilt([own.parts[0].parts[0], *own.parts[1:]])
            is_negative = not is_negative
        pairs.append((is_negative, own))
    return signed_sum(pairs)


def value_at(term: Term, first: list[Scalar], second: list[Scalar]) -> Scalar:
    return as_scalar(Evaluator(at_point("x", first) | at_point("y", second)).value(term), "a kernel's value")


def diagonal(term: Term) -> Term:
    """The formula at y = x, wherever it is defined. Its distances become 0, which is so in every dimension."""

    def collapsed(part: Term) -> Term:
        return ZERO if part.is_word("dist", "dist1", "dist2") and part.parts[0] == part.parts[1] else part

    return rewrite(on_diagonal(term), collapsed)


def has_signs(term: Term, signs: int, domain: KernelDomain) -> bool:
    """Whether a function of x is defined, and has one of these signs, throughout the domain."""
    if not sides(term):
        return is_surely(constant(term), signs)
    return domain.is_everywhere(term, lambda value: signs == ANY_SIGN or holds(value, signs))


def representatives(term: Term, domain: KernelDomain) -> Domain | None:
    """Points x of one dimension that give the term all its values for a fixed y. With any dimension, y must be 0."""
    condition = domain.points.condition
    if not domain.differs_by_dimension(term):
        return domain.points
    if not takes_whole_point(term):
        return Domain(None, domain.points.dimension)
    if not _is_isotropic(term):
        return None
    # A rotation takes any point to the first axis, and changes no inner product.
    return Domain(condition if condition is not None and _is_isotropic(condition) else None, 1)


def _is_isotropic(term: Term) -> bool:
    """Whether it depends on the points only through their inner products."""
    if term.is_word("dot", "dist", "dist2") and all(literal(part) == 0 or _is_linear(part) for part in term.parts):
        return True
    return not sides(term) or (not isinstance(term, Variable | Binder) and all(map(_is_isotropic, term.parts)))


def _is_linear(term: Term) -> bool:
    """Whether it is a*x + b*y for numbers a and b."""
    if is_scalar_product(term):
        varying = [(mark, part) for mark, part in zip(term.marks, term.parts) if sides(part) or not part.sort.is_scalar]
        return len(varying) == 1 and varying[0][0] == "*" and _is_linear(varying[0][1])
    return term in (X, Y) or (term.word in (SUM, NEGATIVE) and all(map(_is_linear, term.parts)))
