"""The derivative of an exact scalar in one of its symbols, and its value where that symbol has one."""

from __future__ import annotations

from functools import cache

from symkernel.errors import UndecidedError
from symkernel.evaluation.evaluator import Evaluator
from symkernel.exact.numbers import elementary
from symkernel.exact.numbers.case import NONNEGATIVE
from symkernel.exact.numbers.functions import SCALAR_FUNCTIONS
from symkernel.exact.numbers.printing import irreducible
from symkernel.exact.numbers.quotient import ONE, ZERO, Quotient, Scalar, generator_value, lowest_terms, simplest
from symkernel.exact.numbers.ring import Generator, Polynomial, Ring
from symkernel.exact.numbers.scalars import holds, is_zero, power, total
from symkernel.exact.numbers.substitution import substitute, with_generators
from symkernel.language.definitions import formula
from symkernel.language.terms import Term, Variable


def depends(value: Scalar, name: str) -> bool:
    """Whether the symbol may occur in the value."""
    return type(value) is Quotient and name in value.ring.symbols


def atoms_in(value: Scalar, name: str) -> list[Generator]:
    """The irrational atoms of the value whose arguments have the symbol."""
    generators = value.ring.generators if type(value) is Quotient else ()
    return [generator for generator in generators if generator.kind != "symbol" and name in generator.symbols]


def at(value: Scalar, name: str, place: Scalar) -> Scalar:
    """The value with the place for the symbol. A factor that cancels does not make it undefined."""
    return substitute(lowest_terms(value), {name: place}) if depends(value, name) else value


def is_pole(value: Quotient, name: str, place: Scalar) -> bool:
    """Whether a value that is undefined at the place surely grows without bound there."""
    return not atoms_in(value, name) and not is_zero(at(simplest(value.ring, value.fraction()[0]), name, place))


def slope(value: Scalar, name: str) -> Scalar:
    """The derivative in the symbol, wherever the value is smooth."""
    if not depends(value, name):
        return ZERO
    ring, factors = value.ring, value.factors
    inner = {place: _of_generator(own, name) for place, own in enumerate(ring.generators) if name in own.symbols}
    terms = [_of_polynomial(ring, value.numerator, inner) * simplest(ring, ring.one, factors)]
    for place, (factor, exponent) in enumerate(factors):
        lowered = (*factors[:place], *([(factor, exponent - 1)] if exponent != 1 else []), *factors[place + 1 :])
        terms.append(_of_polynomial(ring, factor, inner) * simplest(ring, value.numerator * exponent, lowered))
    return total(terms)


def _of_polynomial(ring: Ring, polynomial: Polynomial, inner: dict[int, Scalar]) -> Scalar:
    """`inner` has the derivative of each generator that varies, by its place."""
    partials = {place: polynomial.derivative() if ring.is_line else polynomial.derivative(place) for place in inner}
    return total([simplest(ring, partial) * inner[place] for place, partial in partials.items()])


def _of_generator(generator: Generator, name: str) -> Scalar:
    if generator.kind == "symbol":
        return ONE
    function = SCALAR_FUNCTIONS.get(generator.kind)
    if function is None or function.derivative is None or any(depends(own, name) for own in generator.arguments[:-1]):
        raise UndecidedError(f"the derivative of {generator.text} is not known")
    arguments = dict(zip(map(Variable, function.parameters), generator.arguments))
    return Evaluator(arguments).value(_rule(function.derivative)) * slope(generator.arguments[-1], name)


def chosen_piece(generator: Generator) -> Scalar:
    """The value of an abs, min or max that the case could not choose before. Its error says on what that depends."""
    first, second = (*generator.arguments, -generator.arguments[0])[:2]
    return first if holds(first - second, NONNEGATIVE) == (generator.kind != "min") else second


@cache
def _rule(text: str) -> Term:
    return formula(text)


def with_squares_out(value: Scalar, name: str) -> Scalar:
    """The value with no kink hidden in an atom. `sqrt(u^2*v)` is `abs(u)*sqrt(v)`, and the case chooses each piece."""

    def replacement(generator: Generator) -> Scalar:
        if generator.kind == "symbol" or name not in generator.symbols or generator.kind not in SCALAR_FUNCTIONS:
            return generator_value(generator)
        if SCALAR_FUNCTIONS[generator.kind].pieces is not None:
            return with_squares_out(chosen_piece(generator), name)
        arguments = [with_squares_out(argument, name) for argument in generator.arguments]
        if generator.kind == "sqrt" and type(square := lowest_terms(arguments[0])) is Quotient:
            return _root(square, name)
        return SCALAR_FUNCTIONS[generator.kind].compute(*arguments)

    return with_generators(value, replacement) if _has_root(value, name) else value


def _has_root(value: Scalar, name: str) -> bool:
    atoms = atoms_in(value, name)
    return any(g.kind in ("sqrt", "abs", "min", "max") or any(_has_root(v, name) for v in g.arguments) for g in atoms)


def _root(square: Quotient, name: str) -> Scalar:
    inside: Scalar = ONE
    ring, outside = square.ring, ONE
    for factor, exponent in square.factors:
        for piece, times in irreducible(ring, factor) if exponent > 0 else ():
            if times * exponent > 1 and depends(base := lowest_terms(Quotient(ring, piece)), name):
                half = times * exponent // 2
                outside *= power(base if holds(base, NONNEGATIVE) else -base, half)
                inside *= power(base, 2 * half)
    return outside * elementary.sqrt(square.over(inside.factored()) if type(inside) is Quotient else square)
