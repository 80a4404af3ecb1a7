"""A kernel on a part of the domain, extended by zero."""

from __future__ import annotations

from symkernel.language.arguments import sides, swapped
from symkernel.language.building import conjunction, conjuncts, literal
from symkernel.language.operators import COMPARE, IF
from symkernel.language.terms import Term
from symkernel.spaces.domain import Domain
from symkernel.spaces.rules.shapes import KernelDomain, Prover, Reason


def extension(term: Term, domain: KernelDomain, kernel: Prover) -> Reason | None:
    """`K if P(x) and P(y) else 0` has the Gram matrices that K has where P is true, with rows and columns of zeros."""
    if term.word is not IF or literal(term.parts[2]) != 0:
        return None
    tests = conjuncts(term.parts[1])
    firsts, seconds = ([own for own in tests if sides(own) == {side}] for side in "xy")
    if len(firsts) + len(seconds) != len(tests) or set(map(swapped, firsts)) != set(seconds):
        return None
    # A domain leaves out a point where its condition is undefined. The formula would have no value there.
    if not all(own.word is COMPARE and all(map(domain.is_defined, own.parts)) for own in firsts):
        return None
    points = domain.points
    part = Domain(conjunction([*filter(None, [points.condition]), *firsts]), points.dimension)
    inner = kernel(term.parts[0], domain._replace(points=part))
    return inner and Reason("a kernel on a part of the domain, extended by zero", term, (inner,))
