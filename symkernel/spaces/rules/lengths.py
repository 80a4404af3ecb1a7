"""A formula that sees a whole point only through its length, in every dimension at once."""

from __future__ import annotations

from symkernel.language.arguments import X, argument, highest_coordinate, on_diagonal, takes_whole_point
from symkernel.language.building import conjunction, conjuncts, power, sum_of, word
from symkernel.language.operators import PRODUCT, TRANSPOSE
from symkernel.language.substitution import replaced
from symkernel.language.terms import Applied, Term
from symkernel.spaces.domain import Domain


def by_coordinates(term: Term, domain: Domain) -> tuple[Term, Domain] | None:
    """A function of x in a fixed dimension, and a domain on which it takes each value that `term` takes in any.

    One more coordinate than those named stands for the length of all the others. A condition that sees more of the
    point is left out, which only widens the domain.
    """
    conditions = [] if domain.condition is None else conjuncts(domain.condition)
    dimension = highest_coordinate([term, *conditions]) + 1
    length = sum_of([power(argument(f"x{place}"), 2) for place in range(1, dimension + 1)])
    spellings = word("dot", X, X), Applied(PRODUCT, [Applied(TRANSPOSE, [X]), X], "*@")
    term, *conditions = (replaced(own, dict.fromkeys(spellings, length)) for own in (on_diagonal(term), *conditions))
    kept = [own for own in conditions if not takes_whole_point(own)]
    return None if takes_whole_point(term) else (term, Domain(conjunction(kept) if kept else None, dimension))
