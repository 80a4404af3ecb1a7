"""Known relations between atoms. Rewriting by them can show that a value is zero, and never that it is not."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import reduce

from flint import fmpq, fmpq_poly, fmpz

from symkernel.exact.numbers.conjugates import without_conjugates
from symkernel.exact.numbers.elementary import atom, exp
from symkernel.exact.numbers.printing import irreducible, polynomial_text, scalar_text
from symkernel.exact.numbers.quotient import ONE, Quotient, Scalar, generator_value, lowest_terms, simplest
from symkernel.exact.numbers.ring import Generator
from symkernel.exact.numbers.scalars import dot, polynomial_at, power, product, rational_polynomial_at, total
from symkernel.exact.numbers.substitution import with_generators

_ROUNDS = 4
_MOST_TERMS = 20_000


def vanishes(value: Scalar) -> bool:
    """True only if the value is zero wherever it is defined. The current case must not object to any division."""
    rewrites = (
        without_conjugates,
        _by_exp,
        _by_asin,
        _split_logarithms,
        _split_radicals,
        _reduce_powers,
        _merge_exponentials,
    )
    for _ in range(_ROUNDS):
        for rewrite in rewrites:
            if type(value) is not Quotient:
                return not value
            if len(value.numerator) > _MOST_TERMS:
                return False
            value = rewrite(_numerator(value))
    return type(value) is not Quotient and not value


def tidied(value: Scalar) -> Scalar:
    """The same value in lowest terms, with sqrt(2)^2 written as 2 and the like."""
    if type(value) is Quotient and any(g.kind in ("sqrt", "abs", "root") for g in value.ring.generators):
        value = _over(*(_reduce_powers(Quotient(value.ring, part), cosines=False) for part in value.fraction()))
    return lowest_terms(value)


def with_merged_exponentials(value: Scalar) -> Scalar:
    """The same value, tidied, with each product or quotient of exponentials as one exponential."""
    value = tidied(value)
    if type(value) is not Quotient or not _atoms(value, "exp"):
        return value
    ring, (above, below) = value.ring, value.fraction()
    # An exponential that divides the denominator moves up, where it can merge with the others.
    lowest = map(min, zip(*(exponents for exponents, _ in ring.terms(below))))
    shift = exp(total([-g.arguments[0] * k for g, k in zip(ring.generators, lowest) if k and g.kind == "exp"]))
    return lowest_terms(_over(*(_merged(simplest(ring, part) * shift) for part in (above, below))))


def _merged(value: Scalar) -> Scalar:
    if type(value) is not Quotient:
        return value
    above, below = value.fraction()
    places = [place for place, generator in enumerate(value.ring.generators) if generator.kind == "exp"]
    if all(sum(exponents[place] for place in places) <= 1 for exponents, _ in value.ring.terms(above)):
        return value
    return _over(_merge_exponentials(Quotient(value.ring, above)), simplest(value.ring, below))


def _over(above: Scalar, below: Scalar) -> Scalar:
    """The quotient, for a divisor that is known not to vanish."""
    if type(below) is not Quotient:
        return above * (1 / below)
    return above * Quotient(below.ring, below.ring.one).over(below.factored())


def with_common_exponentials(values: list[Scalar], highest: int) -> list[Scalar]:
    """The same values, with exp(k*u) written as exp(u)^k wherever that keeps every k at most `highest`."""
    families: dict[str, dict[Generator, fmpq]] = {}
    for generator in {g for value in values if type(value) is Quotient for g in _atoms(value, "exp")}:
        argument = generator.arguments[0]
        multiple = argument.numerator.leading_coefficient() if type(argument) is Quotient else argument
        families.setdefault(scalar_text(argument * (1 / multiple)), {})[generator] = multiple
    powers: dict[Generator, Scalar] = {}
    for family in families.values():
        first, step = min(family), reduce(fmpq.gcd, family.values(), fmpq(0))
        step = step if max(family.values()) > 0 else -step
        if max(abs(multiple / step) for multiple in family.values()) <= highest:
            unit = atom("exp", first.arguments[0] * (step / family[first]))
            powers |= {
                g: Quotient(unit.ring, unit.ring.one, ((unit.factors[0][0], int((k / step).p)),))
                for g, k in family.items()
            }
    return [
        _replaced(v, [g for g in v.ring.generators if g in powers], powers.__getitem__) if type(v) is Quotient else v
        for v in values
    ]


def _numerator(value: Quotient) -> Quotient:
    """A polynomial that vanishes only where the value does."""
    polynomial = value.numerator
    for factor, exponent in value.factors:
        if exponent > 0:
            polynomial = polynomial * factor
    return Quotient(value.ring, polynomial)


def _atoms(value: Quotient, *kinds: str) -> list[Generator]:
    return [generator for generator in value.ring.generators if generator.kind in kinds]


def _replaced(value: Quotient, atoms: list[Generator], rule: Callable[[Generator], Scalar]) -> Scalar:
    return with_generators(value, lambda g: rule(g) if g in atoms else generator_value(g)) if atoms else value


def _coprime_base(numbers: Iterable[fmpz]) -> list[fmpz]:
    """Pairwise coprime integers above 1, of which each number is a product."""
    base: list[fmpz] = []
    pending = [abs(number) for number in numbers]
    while pending:
        number = pending.pop()
        shared = next((known for known in base if number.gcd(known) > 1), None)
        if shared is not None:
            base.remove(shared)
            common = number.gcd(shared)
            pending += [common, _without(shared, common)[1], _without(number, common)[1]]
        elif number > 1:
            base.append(number)
    return base


def _without(number: fmpz, divisor: fmpz) -> tuple[int, fmpz]:
    times = 0
    while number % divisor == 0:
        number, times = number // divisor, times + 1
    return times, number


def _by_exp(value: Quotient) -> Scalar:
    """The hyperbolic functions as exponentials."""

    def rule(generator: Generator) -> Scalar:
        argument = generator.arguments[0]
        if generator.kind == "tanh":
            doubled = exp(2 * argument)
            return (doubled - 1) * power(doubled + 1, -1)
        return (exp(argument) + exp(-argument) * (1 if generator.kind == "cosh" else -1)) * fmpq(1, 2)

    return _replaced(value, _atoms(value, "tanh", "sinh", "cosh"), rule)


def _by_asin(value: Quotient) -> Scalar:
    return _replaced(value, _atoms(value, "acos"), lambda g: atom("pi") * fmpq(1, 2) - atom("asin", *g.arguments))


def _split_logarithms(value: Quotient) -> Scalar:
    """log(u) as a sum of log|p| over the irreducible factors p of u, and over coprime integers."""
    logarithms = _atoms(value, "log")
    constants = {
        g: u.numerator.leading_coefficient() if type(u) is Quotient else u for g in logarithms for u in g.arguments
    }
    base = _coprime_base(part for constant in constants.values() for part in (constant.p, constant.q))

    def rule(generator: Generator) -> Scalar:
        constant, argument = constants[generator], generator.arguments[0]
        terms = [(_without(constant.p, b)[0] - _without(constant.q, b)[0]) * _log_of_size(str(b)) for b in base]
        for factor, exponent in argument.factors if type(argument) is Quotient else ():
            for piece, times in irreducible(argument.ring, factor):
                ring, piece = argument.ring.trim(piece)
                lone = ring.generators[0] if ring.is_line and piece.is_gen() else None
                size = lone.arguments[0] if lone and lone.kind == "exp" else _log_of_size(polynomial_text(ring, piece))
                terms.append(size * (times * exponent))
        return total(terms)

    return _replaced(value, logarithms, rule)


def _log_of_size(text: str) -> Quotient:
    return generator_value(Generator("log of size", f"log|{text}|"))


def _split_radicals(value: Quotient) -> Scalar:
    """Square roots of integers as products of roots of coprime ones."""
    radicals = [generator for generator in _atoms(value, "sqrt") if type(generator.arguments[0]) is fmpq]
    base = _coprime_base(generator.arguments[0].p for generator in radicals)
    roots = [fmpq(b.isqrt()) if b.is_square() else atom("sqrt", fmpq(b)) for b in base]
    return _replaced(
        value, radicals, lambda g: product([power(r, _without(g.arguments[0].p, b)[0]) for b, r in zip(base, roots)])
    )


def _reduce_powers(value: Scalar, *, cosines: bool = True) -> Scalar:
    """Lower the powers of roots by their defining equations, and of cosines by Pythagoras."""
    for generator in value.ring.generators:
        if generator.kind not in ("sqrt", "cos", "abs", "root") or type(value) is not Quotient:
            continue
        if generator.kind == "cos" and not cosines:
            continue
        coefficients, itself, first = (
            _in_powers_of(value, generator),
            generator_value(generator),
            generator.arguments[0],
        )
        factors = Quotient(value.ring, value.ring.one, value.factors)
        if generator.kind == "root":
            remainders = (fmpq_poly([0] * k + [1]) % first for k in range(len(coefficients)))
            value = dot(coefficients, [rational_polynomial_at(remainder, itself) for remainder in remainders])
        else:
            square = {"sqrt": first, "abs": first * first}.get(generator.kind) or 1 - atom("sin", first) ** 2
            value = polynomial_at(coefficients[::2], square) + itself * polynomial_at(coefficients[1::2], square)
        value *= factors
    return value


def _in_powers_of(value: Quotient, generator: Generator) -> list[Scalar]:
    ring = value.ring
    place = ring.generators.index(generator)
    groups: list[list[tuple[tuple[int, ...], fmpq]]] = [[] for _ in range(ring.degrees(value.numerator)[place] + 1)]
    for exponents, coefficient in ring.terms(value.numerator):
        groups[exponents[place]].append(((*exponents[:place], 0, *exponents[place + 1 :]), coefficient))
    return [simplest(ring, ring.from_terms(group)) for group in groups]


def _merge_exponentials(value: Quotient) -> Scalar:
    """Each product of exponentials as one exponential."""
    ring = value.ring
    places = [place for place, generator in enumerate(ring.generators) if generator.kind == "exp"]
    if not places:
        return value
    groups: dict[str, tuple[Scalar, list[Scalar]]] = {}
    for exponents, coefficient in ring.terms(value.numerator):
        merged = exp(total([ring.generators[place].arguments[0] * exponents[place] for place in places]))
        rest = tuple(0 if place in places else k for place, k in enumerate(exponents))
        key = merged.ring.generators[0].text if _is_exponential(merged) else ""
        term = simplest(ring, ring.from_terms([(rest, coefficient)]))
        groups.setdefault(key, (merged if key else ONE, []))[1].append(term if key else term * merged)
    return total([lowest_terms(total(terms)) * factor for factor, terms in groups.values()])


def _is_exponential(value: Scalar) -> bool:
    if type(value) is not Quotient or not value.ring.is_line or value.ring.generators[0].kind != "exp":
        return False
    return bool(value.numerator.is_one() and value.factors == ((value.ring.variables[0], 1),))
