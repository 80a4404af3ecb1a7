"""Exact numbers as terms, and sums that have them for weights."""

from __future__ import annotations

from collections.abc import Sequence

from flint import fmpq

from symkernel.errors import UndecidedError
from symkernel.exact.numbers.printing import tidy_factors
from symkernel.exact.numbers.quotient import Quotient, Scalar, symbol
from symkernel.exact.numbers.relations import tidied
from symkernel.exact.numbers.ring import Generator, Polynomial, Ring
from symkernel.language import building
from symkernel.language.building import number, product_of, word
from symkernel.language.operators import PRODUCT, ROOT
from symkernel.language.sorts import NUMBER
from symkernel.language.substitution import bound_variable
from symkernel.language.terms import Applied, Binder, Term, Variable
from symkernel.language.tidying import signed_sum

Weighted = Sequence[tuple[Scalar, Sequence[Term]]]


_UNKNOWN = bound_variable("z", NUMBER)


def scalar_term(value: Scalar, *, factored: bool = False) -> Term:
    """The value as a person would leave it. A polynomial is multiplied out, unless it is to be `factored`."""
    value = tidied(value)
    if type(value) is fmpq:
        return number(value)
    if type(value) is not Quotient:
        raise UndecidedError("only an enclosure of this number is known")
    constant, factors = tidy_factors(value, always=factored)
    if len(factors) == 1 and factors[0][1] == 1:
        return _polynomial(value.ring, factors[0][0] * constant)
    above = [building.power(_polynomial(value.ring, f), e) for f, e in factors if e > 0]
    below = [building.power(_polynomial(value.ring, f), -e) for f, e in factors if e < 0]
    return signed_sum([(constant < 0, _monomial(abs(constant), above, below))])


def _monomial(size: fmpq, above: list[Term], below: Sequence[Term] = ()) -> Term:
    top = above if size.p == 1 and above else [number(size.p), *above]
    bottom = list(below) if size.q == 1 else [number(size.q), *below]
    return Applied(PRODUCT, [*top, product_of(bottom)], "*" * len(top) + "/") if bottom else product_of(top)


def _polynomial(ring: Ring, polynomial: Polynomial, variables: Sequence[Term] = ()) -> Term:
    variables = variables or list(map(_generator, ring.generators))
    terms = []
    for exponents, coefficient in ring.terms(polynomial):
        powers = [building.power(variable, k) for variable, k in zip(variables, exponents) if k]
        terms.append((coefficient < 0, _monomial(abs(coefficient), powers)))
    return signed_sum(terms)


def _generator(generator: Generator) -> Term:
    if generator.kind == "symbol":
        return Variable(generator.text)
    if generator.kind == "root":
        minimal, index = generator.arguments
        return Binder(ROOT, _polynomial(symbol("z").ring, minimal, [_UNKNOWN]), [(_UNKNOWN, number(index))])
    return word(generator.kind, *map(scalar_term, generator.arguments))


def combination(pairs: Weighted) -> Term:
    """A sum of weights times products of terms."""
    terms = []
    for weight, factors in pairs:
        if type(weight) is not fmpq:
            terms.append((False, product_of([scalar_term(weight), *factors])))
        elif weight:
            terms.append((weight < 0, _monomial(abs(weight), list(factors))))
    return signed_sum(terms)
