"""Brownian motion, its bridge, its integrals and the spline kernels, however they are written.

On x >= 0, the integral of (x - t)^d (y - t)^d over t from 0 to min(x, y) is a kernel. Its formula for x <= y differs
from its formula for x >= y by a multiple of (y - x)^(2d + 1), which is how it is found inside a sum.
"""

from __future__ import annotations

from math import comb

from flint import fmpq

from symkernel.evaluation.evaluator import Evaluator
from symkernel.exact.matrices.definiteness import is_semidefinite
from symkernel.exact.matrices.matrix import matrix
from symkernel.exact.numbers.case import NEGATIVE, NONNEGATIVE
from symkernel.exact.numbers.quotient import ZERO, Scalar, coefficients_in, symbol
from symkernel.exact.numbers.scalars import divide, holds, is_surely, total
from symkernel.language.arguments import X, argument, arguments_in, swapped
from symkernel.language.building import difference, word
from symkernel.language.canonical import canonical
from symkernel.language.substitution import rewrite
from symkernel.language.terms import Term
from symkernel.spaces.expansion import extent
from symkernel.spaces.rules.shapes import KernelDomain, Reason

_HIGHEST_DEGREE = 60
_NAMES = ["#x1", "#y1"]


def spline(term: Term, domain: KernelDomain) -> Reason | None:
    """For a symmetric formula in one coordinate that is a polynomial on either side of the diagonal."""
    coordinates = {variable.name[1:] for variable in arguments_in(term)}
    if len(coordinates) != 1 or domain.differs_by_dimension(term) or canonical(term) != canonical(swapped(term)):
        return None
    x, y = (argument(side + min(coordinates)) for side in "xy")
    gap = difference(y, x)
    pieces = {word("min", x, y): x, word("max", x, y): y, word("abs", gap): gap, word("dist", x, y): gap}
    known = {canonical(piece): value for piece, value in pieces.items()}
    above = rewrite(
        term, lambda part: known.get(canonical(part), part) if part.word and part.word.form == "call" else part
    )
    size = None if above == term or (x == X and domain.points.dimension > 1) else extent(above, 1)
    if size is None or size.degree > _HIGHEST_DEGREE or not domain.is_everywhere(x, lambda u: holds(u, NONNEGATIVE)):
        return None
    u, v = map(symbol, _NAMES)
    rest, weights = Evaluator({x: u, y: v}).value(above), []
    for degree in range((size.degree + 1) // 2):
        terms, top = coefficients_in(rest, _NAMES), 2 * degree + 1
        # The integral has x^top, and no y^top.
        weights.append(
            (terms.get((top, 0), ZERO) - terms.get((0, top), ZERO)) * (-1) ** degree * top * comb(2 * degree, degree)
        )
        integral = total([fmpq(comb(degree, r), top - r) * u ** (top - r) * (v - u) ** r for r in range(degree + 1)])
        rest = rest - weights[-1] * integral
    if not weights or not all(is_surely(weight, NONNEGATIVE) for weight in weights):
        return None
    if _is_kernel(rest, size.degree):
        return Reason("Brownian motion or its integrals on x >= 0, plus a polynomial kernel", term)
    return _bridge(term, x, rest, weights[0], size.degree, domain)


def _is_kernel(polynomial: Scalar, degree: int) -> bool:
    terms, powers = coefficients_in(polynomial, _NAMES), range(degree + 1)
    return is_semidefinite(matrix(degree + 1, degree + 1, [terms.get((i, j), ZERO) for i in powers for j in powers]))


def _bridge(term: Term, x: Term, rest: Scalar, weight: Scalar, degree: int, domain: KernelDomain) -> Reason | None:
    """min(x, y) - x*y/b is a kernel on [0, b]."""
    cross = coefficients_in(rest, _NAMES).get((1, 1), ZERO)
    if not is_surely(cross, NEGATIVE) or not _is_kernel(rest - cross * symbol(_NAMES[0]) * symbol(_NAMES[1]), degree):
        return None
    end = divide(weight, -cross)
    is_inside = domain.is_everywhere(x, lambda u: holds(end - u, NONNEGATIVE))
    return Reason("a Brownian bridge on its interval, plus kernels", term) if is_inside else None
