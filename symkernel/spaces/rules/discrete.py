"""Indicators of equality, and the kernels of divisibility on whole numbers."""

from __future__ import annotations

from symkernel.evaluation.evaluator import Evaluator
from symkernel.evaluation.points import at_point
from symkernel.exact.numbers.case import NONNEGATIVE, NONZERO, POSITIVE
from symkernel.exact.numbers.quotient import ONE, Scalar
from symkernel.exact.numbers.scalars import is_surely, total
from symkernel.language.arguments import X, Y, argument, on_diagonal, sides
from symkernel.language.building import conditional, conjuncts, difference, is_scalar_product, literal, whole_literal
from symkernel.language.canonical import canonical
from symkernel.language.operators import AND, COMPARE, IF, NEGATIVE, NOT, OR, POWER, SUM
from symkernel.language.substitution import replaced
from symkernel.language.terms import Term
from symkernel.spaces.rules.negative import NegativeTypes
from symkernel.spaces.rules.shapes import KernelDomain, Prover, Reason, constant, factored
from symkernel.spaces.rules.symmetric import diagonal, has_signs

Equation = tuple[Term, Term]
_OPPOSITE = {"==": "!=", "!=": "==", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}


def indicator(term: Term, domain: KernelDomain, kernel: Prover) -> Reason | None:
    """`K if equal else L` is L + (K - L) times the indicator, an inner product of the classes' unit vectors."""
    if term.word is not IF:
        return _of_two_values(term, domain, kernel)
    for is_true, (inside, outside) in ((True, term.parts[::2]), (False, term.parts[::-2])):
        if (base := kernel(outside)) is None:
            continue
        equations = _equations(term.parts[1], is_true, NegativeTypes(domain, kernel))
        is_bare = literal(outside) == 0
        excess, premises = inside if is_bare else difference(inside, outside), () if is_bare else (base,)
        if (reason := kernel(excess)) and (equations is not None or _has_classes(term.parts[1], is_true, domain)):
            return Reason("an indicator of equality times a kernel, plus a kernel", term, (reason, *premises))
        # White noise needs only a variance at each point. That is not yet known to be defined, so it is kept whole.
        excess = difference(on_diagonal(inside), diagonal(outside))
        if equations and _is_identity(equations, domain) and has_signs(excess, NONNEGATIVE, domain):
            return Reason("white noise with a variance that is not negative, plus a kernel", term, premises)
    return None


def _of_two_values(term: Term, domain: KernelDomain, kernel: Prover) -> Reason | None:
    """A function of one choice between constants, such as `1 - (1 if x != y else 0)`, is such a choice itself."""
    choice = next((part for part in term.walk() if part.word is IF), None) if IF in term.words else None
    if choice is None:
        return None
    first, second = (replaced(term, {choice: branch}) for branch in choice.parts[::2])
    if sides(first) or sides(second) or choice.free - term.free:
        return None
    reason = indicator(conditional(first, choice.parts[1], second), domain, kernel)
    return reason and reason._replace(formula=term)


def _equations(condition: Term, is_true: bool, types: NegativeTypes) -> list[Equation] | None:
    """Equations that all hold just where the condition has this truth value, and whose indicators are kernels."""
    if condition.word is NOT:
        return _equations(condition.parts[0], not is_true, types)
    if condition.word is (AND if is_true else OR):
        found = [_equations(part, is_true, types) for part in condition.parts]
        return None if None in found else [equation for own in found for equation in own or ()]
    if condition.word is not COMPARE or len(condition.parts) != 2:
        return None
    (left, right), relation = condition.parts, condition.marks[0] if is_true else _OPPOSITE[condition.marks[0]]
    if relation == "==" and types.domain.are_twins(left, right):
        return [(left, right)]
    if literal(left) == 0:
        left, right, relation = right, left, {">=": "<=", "==": "=="}.get(relation, "")
    if literal(right) != 0 or relation not in ("==", "<="):
        return None
    if relation == "==" and types.domain.is_difference(left):
        return [_sides_of(left) or (left, right)]
    is_on_the_line = types.domain.points.dimension == 1 and not types.domain.any_dimension
    if not (left.sort.is_scalar or (is_on_the_line and not any(part.sort.item for part in left.walk()))):
        return None
    # The indicator of N == 0 is the limit of exp(-t*N).
    return [_sides_of(left) or (left, right)] if types.with_signs(left, NONNEGATIVE) else None


def _has_classes(condition: Term, is_true: bool, domain: KernelDomain) -> bool:
    """Whether the relation in which the condition has this truth value is symmetric and transitive."""
    if domain.differs_by_dimension(condition):
        return False
    points = domain.points.without_whole_numbers
    third = points.symbolic_point("z")

    def relates(u: list[Scalar], v: list[Scalar]) -> bool:
        return Evaluator(at_point("x", u) | at_point("y", v)).truth(condition) == is_true

    def is_closed(u: list[Scalar], v: list[Scalar]) -> bool:
        if not relates(u, v):
            return True
        return relates(v, u) and (not points.contains(third) or not relates(v, third) or relates(u, third))

    return points.at_all_pairs(is_closed)


def _sides_of(gap: Term) -> Equation | None:
    """The u and v of a term that is zero just where u == v."""
    if gap.is_word("dist", "dist1", "dist2") or (gap.word is SUM and sorted(gap.marks) == ["+", "-"]):
        return gap.parts[0], gap.parts[1]
    is_size = gap.is_word("abs") or (gap.word is POWER and literal(gap.parts[1]) == 2)
    return _sides_of(gap.parts[0]) if is_size else None


def _is_identity(equations: list[Equation], domain: KernelDomain) -> bool:
    """Whether the equations hold only where x == y."""
    pairs = [set(equation) for equation in equations]
    places = range(1, domain.points.dimension + 1)
    has_each = all({argument(f"x{place}"), argument(f"y{place}")} in pairs for place in places)
    return {X, Y} in pairs or (has_each and not domain.any_dimension)


def divisibility(term: Term, domain: KernelDomain, kernel: Prover) -> Reason | None:
    """gcd(u, v)^p is the sum of Jordan's totient J_p(d) >= 0 over the common divisors d, and lcm is abs(u*v)/gcd.

    So is log(gcd(u, v)), with von Mangoldt's function for J_p.
    """
    if not term.uses("gcd", "lcm"):
        return None
    pair = next(part for part in term.walk() if part.is_word("gcd", "lcm")).parts
    first = min(pair, key=lambda own: sorted(sides(own)))
    exponent = _exponent(term.parts[0] if term.is_word("log") else term, pair, only_gcd=term.is_word("log"))
    if exponent is None or not is_surely(exponent, NONNEGATIVE) or not domain.are_twins(pair[0], pair[1]):
        return None
    if not _is_whole(first, domain) or not has_signs(first, NONZERO, domain):
        return None
    return Reason("a sum over the common divisors of whole numbers, with weights that are not negative", term)


def _exponent(term: Term, pair: tuple[Term, ...], *, only_gcd: bool) -> Scalar | None:
    """The p for which the term is g(u)*g(v)*gcd(u, v)^p with a positive g. With `only_gcd`, g is 1."""
    if term.is_word("gcd", "lcm"):
        is_same = sorted(map(canonical, term.parts)) == sorted(map(canonical, pair))
        return None if not is_same else ONE if term.is_word("gcd") else None if only_gcd else -ONE
    if term.is_word("sqrt") or (term.word is POWER and not sides(term.parts[1])):
        inner = _exponent(term.parts[0], pair, only_gcd=only_gcd)
        return None if inner is None else inner * (ONE / 2 if term.is_word("sqrt") else constant(term.parts[1]))
    if only_gcd or not is_scalar_product(term):
        return None
    scale, factors = factored(term)
    exponents = [own for factor in factors if (own := _exponent(factor, pair, only_gcd=False)) is not None]
    return total(exponents) if len(exponents) == len(factors) and is_surely(scale, POSITIVE) else None


def _is_whole(term: Term, domain: KernelDomain) -> bool:
    """Whether it is a polynomial, with whole coefficients, in what the domain asks to be whole."""
    condition = domain.points.condition
    if condition is not None and any(own.is_word("integer") and own.parts[0] == term for own in conjuncts(condition)):
        return True
    if term.word is POWER:
        return (
            (exponent := whole_literal(term.parts[1])) is not None
            and exponent >= 0
            and _is_whole(term.parts[0], domain)
        )
    if term.word in (SUM, NEGATIVE) or term.is_word("abs") or (is_scalar_product(term) and "/" not in term.marks):
        return all(_is_whole(part, domain) for part in term.parts)
    return whole_literal(term) is not None
