"""Irrational and piecewise functions. Each gives a rational where there is one, otherwise a ball or an exact atom."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce

from flint import arb, fmpq, fmpq_poly, fmpz

from symkernel import limits
from symkernel.errors import UndecidedError, UndefinedError
from symkernel.exact.numbers.case import NEGATIVE, NONNEGATIVE, POSITIVE, current
from symkernel.exact.numbers.printing import irreducible, polynomial_text, scalar_text
from symkernel.exact.numbers.quotient import ONE, ZERO, Quotient, Scalar, generator_value, lowest_terms, symbol
from symkernel.exact.numbers.ring import Generator
from symkernel.exact.numbers.roots import real_roots
from symkernel.exact.numbers.scalars import as_integer, holds, is_zero, power

_LINE = symbol("x").ring


def atom(kind: str, *arguments: Scalar, printed: str | None = None) -> Quotient:
    """The exact value of a function, as a generator of its own. `printed` is SymPy's name for it, if that differs."""
    text = f"{printed or kind}({', '.join(map(scalar_text, arguments))})" if arguments else kind
    symbols = frozenset().union(*(value.ring.symbols for value in arguments if type(value) is Quotient))
    return generator_value(Generator(kind, text, arguments, symbols))


def irrational(kind: str, *arguments: Scalar) -> Scalar:
    """The value of the function that Arb and SymPy know by this name: a ball or an atom, as the current case has it."""
    case = current()
    case.note_mode()
    if case.precision is None:
        return atom(kind, *arguments)
    return getattr(arb, kind)(*map(arb, arguments))


def _multiple_of(kind: str, value: Scalar) -> tuple[fmpq, Generator] | None:
    """The rational c and the atom g of this kind, if the value, in lowest terms, is c*g."""
    if type(value) is Quotient and value.ring.is_line and value.factors == ((value.ring.variables[0], 1),):
        generator = value.ring.generators[0]
        if generator.kind == kind:
            return value.numerator.leading_coefficient(), generator
    return None


def looks_negative(value: Scalar) -> bool:
    """Picks one of v and -v, so that sin(x - y) and sin(y - x) share an atom."""
    if type(value) is Quotient:
        return bool(value.numerator.leading_coefficient() < 0)
    return type(value) is fmpq and value < 0


def _plainly(value: Scalar, number: int) -> bool:
    return type(value) is fmpq and value == number


def pi() -> Scalar:
    return irrational("pi")


def exp(value: Scalar) -> Scalar:
    value = lowest_terms(value)
    if _plainly(value, 0):
        return ONE
    # Far below zero there is no limit: a Gaussian kernel gets there on any data that are not scaled.
    if type(value) is not Quotient and value > limits.EXPONENT**2:
        limits.require(float("inf"), limits.EXPONENT**2, "the argument of exp")
    if (found := _multiple_of("log", value)) and found[0].q == 1:
        return power(found[1].arguments[0], int(found[0].p))
    return irrational("exp", value)


def log(value: Scalar) -> Scalar:
    if not holds(value, POSITIVE):
        raise UndefinedError("the logarithm of a number that is not positive")
    value = lowest_terms(value)
    if _plainly(value, 1):
        return ZERO
    if (found := _multiple_of("exp", value)) and found[0] == 1:
        return found[1].arguments[0]
    return irrational("log", value)


def require_nonnegative(value: Scalar) -> Scalar:
    if not holds(value, NONNEGATIVE):
        raise UndefinedError("the square root of a negative number")
    return value


def sqrt(value: Scalar) -> Scalar:
    value = lowest_terms(require_nonnegative(value))
    if type(value) is fmpq:
        outside, inside = fmpz(1), fmpz(1)
        for base, exponent in _small_factors(value.p * value.q):
            outside, inside = outside * base ** (exponent // 2), inside * base ** (exponent % 2)
        return fmpq(outside, value.q) * (ONE if inside == 1 else irrational("sqrt", fmpq(inside)))
    return irrational("sqrt", value)


def _small_factors(number: fmpz) -> list[tuple[fmpz, int]]:
    """Small primes and a cofactor, enough to see squares without paying for a factorisation."""
    if number.is_square():
        return [(number.isqrt(), 2)]
    factors = []
    for prime in (2, 3, 5, 7, 11, 13):
        exponent = 0
        while number % prime == 0:
            number, exponent = number // prime, exponent + 1
        factors.append((fmpz(prime), exponent))
    return [*factors, (number.isqrt(), 2) if number.is_square() else (number, 1)]


def real_power(base: Scalar, exponent: Scalar) -> Scalar:
    """`base ** exponent` for any real exponent. Only a whole exponent allows a negative base."""
    if (whole := as_integer(exponent)) is not None:
        return power(base, whole)
    if type(exponent) is fmpq and exponent.q == 2:
        return power(sqrt(base), int(exponent.p))
    if is_zero(base):
        if holds(exponent, NEGATIVE):
            raise UndefinedError("division by zero")
        return ONE if is_zero(exponent) else ZERO
    if holds(base, NEGATIVE):
        if type(exponent) is fmpq:
            raise UndefinedError("a fractional power of a negative number")
        raise UndecidedError("a negative number is raised to a power that may or may not be whole")
    if type(base) is fmpq and type(exponent) is fmpq and exponent.q <= base.height_bits():
        root = fmpq(base.p.root(int(exponent.q)), base.q.root(int(exponent.q)))
        if root**exponent.q == base:
            return power(root, int(exponent.p))
    return exp(exponent * log(base))


def _sine_of_half_turns(turns: fmpq) -> Scalar:
    """sin(pi * turns), by an angle of the first quadrant."""
    turns -= 2 * (turns / 2).floor()
    sign, turns = (-1, turns - 1) if turns > 1 else (1, turns)
    square = {"0": 0, "1/6": 1, "1/4": 2, "1/3": 3, "1/2": 4}.get(str(min(turns, 1 - turns)))
    return sign * (irrational("sin", pi() * min(turns, 1 - turns)) if square is None else sqrt(fmpq(square, 4)))


def sin(value: Scalar) -> Scalar:
    value = lowest_terms(value)
    if looks_negative(value):
        return -sin(-value)
    if found := _multiple_of("pi", value):
        return _sine_of_half_turns(found[0])
    if (side := _of_inverse(value, "asin", "acos")) is not None:
        return side
    return ZERO if _plainly(value, 0) else irrational("sin", value)


def cos(value: Scalar) -> Scalar:
    value = lowest_terms(value)
    if (found := _multiple_of("pi", value)) and found[0].q in (1, 2, 3, 4, 6):
        return _sine_of_half_turns(found[0] + fmpq(1, 2))
    if (side := _of_inverse(-value if looks_negative(value) else value, "acos", "asin")) is not None:
        return side
    return ONE if _plainly(value, 0) else irrational("cos", -value if looks_negative(value) else value)


def _odd(kind: str, value: Scalar) -> Scalar:
    value = lowest_terms(value)
    if looks_negative(value):
        return -irrational(kind, -value)
    return ZERO if _plainly(value, 0) else irrational(kind, value)


def tanh(value: Scalar) -> Scalar:
    return _odd("tanh", value)


def erf(value: Scalar) -> Scalar:
    return _odd("erf", value)


def sinh(value: Scalar) -> Scalar:
    return _odd("sinh", _moderate(value, "sinh"))


def cosh(value: Scalar) -> Scalar:
    value = _moderate(value, "cosh")
    return ONE if _plainly(value, 0) else irrational("cosh", -value if looks_negative(value) else value)


def _moderate(value: Scalar, name: str) -> Scalar:
    """The value in lowest terms, unless it is too far from zero for a function that grows like exp."""
    value = lowest_terms(value)
    if type(value) is not Quotient and abs(value) > limits.EXPONENT**2:
        limits.require(float("inf"), limits.EXPONENT**2, f"the argument of {name}")
    return value


def _of_inverse(value: Scalar, own: str, other: str) -> Scalar | None:
    """The sine or cosine of an angle that is given by its sine or cosine. `own` is the inverse of the one wanted."""
    if type(value) is not Quotient or not any(g.kind in (own, other) for g in value.ring.generators):
        return None
    # The inverse cosine of a negative number is held as pi less an angle.
    for sign, angle in ((1, value), (-1, lowest_terms(value + atom("pi")))):
        for kind in (own, other):
            if (found := _multiple_of(kind, angle)) and found[0] == 1:
                side = found[1].arguments[0]
                return sign * (side if kind == own else sqrt(1 - side * side))
    return None


def root(polynomial: fmpq_poly, index: int) -> Scalar:
    """The distinct real root with this number, counting from the left and from 1."""
    roots = real_roots(polynomial)
    if not 1 <= index <= len(roots):
        raise UndefinedError(f"root number {index} of a polynomial with {len(roots)} real roots")
    low, high = roots[index - 1].low, roots[index - 1].high
    return algebraic(polynomial, low, high)


def algebraic(polynomial: fmpq_poly, low: fmpq, high: fmpq) -> Scalar:
    """The one root that the polynomial has in the closed interval."""
    minimal = next(factor for factor, _ in irreducible(_LINE, polynomial) if factor(low) * factor(high) <= 0)
    if minimal.degree() == 1:
        return -minimal[0] / minimal[1]
    index = len(real_roots(minimal, None, low))
    case = current()
    case.note_mode()
    if case.precision is not None:
        return real_roots(minimal)[index].ball()
    text = f"CRootOf({polynomial_text(_LINE, minimal)}, {index})"
    return generator_value(Generator("root", text, (minimal, index + 1)))


def absolute(value: Scalar) -> Scalar:
    if type(value) is not Quotient:
        return abs(value)
    try:
        return value if holds(value, NONNEGATIVE) else -value
    except UndecidedError:
        value = lowest_terms(value)
        return _piece("abs", -value if looks_negative(value) else value)


def maximum(*values: Scalar) -> Scalar:
    return _extreme("max", values, 1)


def minimum(*values: Scalar) -> Scalar:
    return _extreme("min", values, -1)


def _extreme(kind: str, values: Sequence[Scalar], direction: int) -> Scalar:
    kinds = set(map(type, values))
    if kinds == {fmpq}:
        return (max if kind == "max" else min)(values)
    if arb in kinds:
        return reduce(getattr(arb, kind), map(arb, values))
    best = values[0]
    for value in values[1:]:
        try:
            best = value if holds((value - best) * direction, POSITIVE) else best
        except UndecidedError:
            best = _piece(kind, *sorted(map(lowest_terms, (best, value)), key=scalar_text))
    return best


def _piece(kind: str, *arguments: Scalar) -> Scalar:
    """An atom for a choice that could not be made. SymPy writes these functions with a capital."""
    current().note_mode()
    return atom(kind, *arguments, printed=kind.title())


def clip(value: Scalar, low: Scalar, high: Scalar) -> Scalar:
    if not holds(high - low, NONNEGATIVE):
        raise UndefinedError("clip(v, low, high) with low above high")
    return minimum(maximum(value, low), high)
