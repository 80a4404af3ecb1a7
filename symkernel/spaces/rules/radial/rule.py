"""The rule for radial profiles: it reads one, and tries each criterion."""

from __future__ import annotations

from contextlib import suppress

from symkernel.errors import UndecidedError, UndefinedError
from symkernel.exact.numbers.case import NONNEGATIVE
from symkernel.exact.numbers.scalars import is_surely
from symkernel.language.building import is_scalar_product, product_of, whole_literal
from symkernel.language.operators import IF, POWER
from symkernel.language.terms import Term
from symkernel.spaces.rules.radial.monotone import is_continuous, is_multiply_monotone, is_truncated_power
from symkernel.spaces.rules.radial.pieces import pieces_of
from symkernel.spaces.rules.radial.profiles import Profile, profile_of
from symkernel.spaces.rules.radial.sinc import is_made_of_sincs
from symkernel.spaces.rules.shapes import KernelDomain, Prover, Reason, factored


def radial(term: Term, domain: KernelDomain, kernel: Prover) -> Reason | None:
    # These criteria need a corner or a condition, and a smooth function of the squared distance has neither.
    if not (_is_cut(term) or term.uses("abs", "dist", "sqrt") or _has_root(term)):
        return None
    with suppress(UndecidedError, UndefinedError):
        if (profile := profile_of(term, domain)) and (reason := _by_criteria(term, profile)):
            return reason
    return _beside_other_factors(term, kernel) if is_scalar_product(term) else None


def _is_cut(term: Term) -> bool:
    return IF in term.words or term.uses("max", "min")


def _by_criteria(term: Term, profile: Profile) -> Reason | None:
    pieces = pieces_of(profile.term)
    if term.uses("sin") and is_made_of_sincs(profile, pieces):
        return Reason("sinc of a distance in at most three dimensions, or a sum of products of such", term)
    if not is_continuous(profile, pieces):
        return None
    if is_truncated_power(pieces, profile.dimension):
        return Reason("a function of Askey or Wendland, in a dimension that its exponent allows", term)
    if is_multiply_monotone(pieces, profile.dimension):
        return Reason("a function of a distance whose derivatives alternate in sign, as its dimension asks", term)
    return None


def _has_root(term: Term) -> bool:
    return any(part.word is POWER and whole_literal(part.parts[1]) is None for part in term.walk())


def _beside_other_factors(term: Term, kernel: Prover) -> Reason | None:
    """The polynomial of a Wendland function is no kernel alone, so it must be kept with its truncated power."""
    scale, factors = factored(term)
    cut = next(filter(_is_cut, factors), None)
    if cut is None or len(factors) < 3 or not is_surely(scale, NONNEGATIVE):
        return None
    for place, partner in enumerate(factors):
        if partner is cut or _is_cut(partner) or kernel(partner) is not None:
            continue
        others = [*factors[:place], *factors[place + 1 :]]
        others.remove(cut)
        if (pair := kernel(product_of([cut, partner]))) and (rest := kernel(product_of(others))):
            return Reason("a product of kernels", term, (pair, rest), "product")
    return None
