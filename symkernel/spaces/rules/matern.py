"""The Matérn kernels of smoothness 1/2, 3/2 and 5/2, and their mixtures, however they are written."""

from __future__ import annotations

from symkernel.exact.numbers.case import NONNEGATIVE, POSITIVE
from symkernel.exact.numbers.quotient import ZERO, Quotient, coefficients_in, generator_value, lowest_terms
from symkernel.exact.numbers.ring import Generator
from symkernel.exact.numbers.scalars import divide, is_surely
from symkernel.language import building
from symkernel.language.arguments import sides
from symkernel.language.building import literal, word
from symkernel.language.canonical import canonical
from symkernel.language.operators import NEGATIVE, POWER, PRODUCT, SUM
from symkernel.language.terms import Term, Variable
from symkernel.spaces.rules.distances import is_distance
from symkernel.spaces.rules.shapes import KernelDomain, Reason, constant

_RADIUS = "#r"
_R = Variable(_RADIUS)


def matern(term: Term, domain: KernelDomain) -> Reason | None:
    """With s = c*r for a Euclidean distance r: a sum of 1, 1 + s and 1 + s + s^2/3 with weights >= 0, times exp(-s)."""
    exponents = [part.parts[0] for part in term.walk() if part.is_word("exp")]
    distance = next((part for exponent in exponents for part in exponent.walk() if is_distance(part, domain)), None)
    profile = distance and _in_radius(term, distance)
    if profile is None or sides(profile) or not _is_entire(profile):
        return None
    value = constant(profile)
    decays = (
        [g for g in value.ring.generators if g.kind == "exp" and _RADIUS in g.symbols]
        if type(value) is Quotient
        else []
    )
    if len(decays) != 1 or any(_RADIUS in g.symbols for g in _atoms(decays[0].arguments[0])):
        return None
    polynomial = lowest_terms(value.over(generator_value(decays[0])))
    rate = coefficients_in(-decays[0].arguments[0], [_RADIUS])
    if decays[0] in _atoms(polynomial) or list(rate) != [(1,)] or not is_surely(rate[(1,)], POSITIVE):
        return None
    terms, c = coefficients_in(polynomial, [_RADIUS]), rate[(1,)]
    q0, q1, q2 = (divide(terms.pop((k,), ZERO), c**k) for k in range(3))
    if terms or not all(is_surely(weight, NONNEGATIVE) for weight in (q0 - q1, q1 - 3 * q2, q2)):
        return None
    return Reason("a Matérn kernel of a Euclidean distance", term, shape="strict")


def _atoms(value: object) -> list[Generator]:
    return [g for g in value.ring.generators if g.kind != "symbol"] if type(value) is Quotient else []


def _in_radius(term: Term, distance: Term) -> Term:
    """The formula with a symbol for the distance, and its square for the squared distance."""
    if distance.is_word("abs"):
        squared = building.power(distance.parts[0], 2)
    else:
        squared = distance.parts[0] if distance.is_word("sqrt") else word("dist2", *distance.parts)
    replacements = {canonical(distance): _R, canonical(squared): building.power(_R, 2)}

    def replaced(part: Term) -> Term:
        return replacements.get(canonical(part)) or (
            part.rebuilt(list(map(replaced, part.parts))) if sides(part) else part
        )

    return replaced(term)


def _is_entire(term: Term) -> bool:
    """Whether evaluating it asks nothing about the radius, so that the result is valid for all of them."""
    if _R not in term.free or term == _R:
        return True
    if term.word is POWER:
        exponent = literal(term.parts[1])
        return exponent is not None and exponent.q == 1 and exponent >= 0 and _is_entire(term.parts[0])
    if term.word is PRODUCT and any(sign != "*" and _R in part.free for sign, part in zip(term.marks, term.parts)):
        return False
    return (term.word in (SUM, PRODUCT, NEGATIVE) or term.is_word("exp")) and all(map(_is_entire, term.parts))
