"""The rule for radial profiles: it reads one, and tries each criterion."""

from __future__ import annotations

from symkernel.evaluation.evaluator import Evaluator
from symkernel.evaluation.operators import as_scalar
from symkernel.evaluation.points import at_point
from symkernel.exact.deciding.exploration import always
from symkernel.exact.numbers.case import NONNEGATIVE
from symkernel.exact.numbers.quotient import Scalar
from symkernel.exact.numbers.scalars import holds, is_surely
from symkernel.language.building import ZERO, is_scalar_product, product_of, whole_literal
from symkernel.language.operators import IF, POWER
from symkernel.language.terms import Term
from symkernel.spaces.rules.radial.monotone import is_continuous, is_multiply_monotone, is_truncated_power
from symkernel.spaces.rules.radial.pieces import Piece, is_small, pieces_of, proposed_roots
from symkernel.spaces.rules.radial.profiles import Profile, profile_of
from symkernel.spaces.rules.radial.sinc import beside_sincs
from symkernel.spaces.rules.radial.windows import has_nonnegative_spectrum
from symkernel.spaces.rules.shapes import KernelDomain, Prover, Reason, factored

_MOST_INPUTS_FOR_A_DIAMETER = 2  # With more, the solver takes seconds over a ball.


def radial(term: Term, domain: KernelDomain, kernel: Prover) -> Reason | None:
    # These criteria need a corner or a condition, and a smooth function of the squared distance has neither.
    if not (_is_cut(term) or term.uses("abs", "dist", "sqrt") or _has_root(term)):
        return None
    if is_scalar_product(term) and (reason := _beside_other_factors(term, kernel)):
        return reason
    profile = profile_of(term, domain)
    return profile and _of_profile(term, profile, domain, kernel)


def _is_cut(term: Term) -> bool:
    return IF in term.words or term.uses("max", "min")


def _has_root(term: Term) -> bool:
    return any(part.word is POWER and whole_literal(part.parts[1]) is None for part in term.walk())


def _of_profile(term: Term, profile: Profile, domain: KernelDomain, kernel: Prover) -> Reason | None:
    pieces = pieces_of(profile.term)
    if term.uses("sin") and IF in term.words and (premises := beside_sincs(profile, pieces, kernel)) is not None:
        return Reason("sinc of a distance in at most three dimensions, or a sum of products of such", term, premises)
    if reason := _by_criteria(term, profile, pieces):
        return reason
    if len(pieces) > 1 or domain.points.condition is None or domain.differs_by_dimension(profile.radius):
        return None
    if domain.points.dimension > _MOST_INPUTS_FOR_A_DIAMETER:
        return None
    # On a small domain, the profile may be cut off at a root that no distance passes.
    (whole,) = pieces
    for root in filter(whole.surrounds, proposed_roots(whole.term)):
        reason = _by_criteria(term, profile, [whole._replace(end=root), Piece(root, None, ZERO)])
        if reason and _is_within(profile.radius, root, domain):
            return reason
    return None


def _by_criteria(term: Term, profile: Profile, pieces: list[Piece]) -> Reason | None:
    if not is_continuous(profile, pieces):
        return None
    if is_truncated_power(pieces, profile.dimension):
        return Reason("a function of Askey or Wendland, in a dimension that its exponent allows", term)
    if not all(is_small(piece.term) for piece in pieces):
        return None
    if is_multiply_monotone(pieces, profile.dimension):
        return Reason("a function of a distance whose derivatives alternate in sign, as its dimension asks", term)
    if profile.dimension == 1 and has_nonnegative_spectrum(pieces):
        return Reason("a spline of a difference whose spectrum is nowhere negative", term)
    return None


def _is_within(radius: Term, bound: Scalar, domain: KernelDomain) -> bool:
    first, second = map(domain.points.symbolic_point, "xy")

    def is_near() -> bool:
        value = Evaluator(at_point("x", first) | at_point("y", second)).value(radius)
        return holds(bound - as_scalar(value, "a distance"), NONNEGATIVE)

    return always(lambda: not (domain.points.contains(first) and domain.points.contains(second)) or is_near())


def _beside_other_factors(term: Term, kernel: Prover) -> Reason | None:
    """The polynomial of a Wendland function is no kernel alone, so it must be kept with its truncated power."""
    scale, factors = factored(term)
    if len(factors) < 3 or not any(map(_is_cut, factors)) or not is_surely(scale, NONNEGATIVE):
        return None
    odd = next((factor for factor in factors if not _is_cut(factor) and kernel(factor) is None), None)
    for cut in filter(_is_cut, factors):
        if odd is not None and (pair := kernel(product_of([cut, odd]))):
            others = list(factors)
            others.remove(cut)
            others.remove(odd)
            rest = kernel(product_of(others))
            return rest and Reason("a product of kernels", term, (pair, rest), "product")
    return None
