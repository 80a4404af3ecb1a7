"""Points and functions as terms, so that they can be written into a problem file or typeset."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from symkernel.errors import UndecidedError
from symkernel.evaluation.function import Function
from symkernel.exact.numbers.quotient import Scalar
from symkernel.language import building
from symkernel.language.arguments import argument, coordinates
from symkernel.language.building import applied, list_of, word
from symkernel.language.terms import Term
from symkernel.spaces.constants import Weighted, combination, scalar_term
from symkernel.spaces.kernel import Sections


def point_term(point: Sequence[Scalar]) -> Term:
    return scalar_term(point[0]) if len(point) == 1 else list_of(list(map(scalar_term, point)))


def section_term(kernel: Term, point: Term) -> Term:
    """`kernel(x, point)`."""
    return applied(kernel, argument("x", of_x=True), point)


def function_term(function: Function, combination: Callable[[Weighted], Term] = combination) -> Term:
    """A polynomial from its lowest term up, or else a combination of sections K(x, u)."""
    if found := function.in_monomials():
        names = coordinates(function.dimension)
        used = [(weight, powers) for weight, powers in zip(found[1].entries, found[0].exponents) if weight != 0]
        return combination([(w, [building.power(x, k) for x, k in zip(names, powers) if k]) for w, powers in used])
    pairs: list[tuple[Scalar, Sequence[Term]]] = []
    for basis, weights in function.parts:
        if not isinstance(basis, Sections):
            raise UndecidedError("this function is known only by its values")
        pairs += zip(weights.entries, ([section_term(word("K"), point_term(point))] for point in basis.points.rows()))
    return combination(pairs)
