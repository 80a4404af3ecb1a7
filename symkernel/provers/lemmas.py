"""All that a proof may take for granted about the words of a claim.

The provers read their facts from these statements, a derivation prints them, and the tests check them. So none of the
three can differ from the others. Those about one scalar function come from its entry, which `check` reads too.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

import symkernel.spaces  # noqa: F401 (importing it enters the words that the lemmas use)
from symkernel.exact.numbers.functions import SCALAR_FUNCTIONS
from symkernel.language.building import TRUE, conjunction, implication
from symkernel.language.definitions import filled
from symkernel.language.terms import Term
from symkernel.provers.formulas import at_numbers, in_letters


class Lemma(NamedTuple):
    """Statements that are true wherever the premise is. Those about steps need psd(G) and a > 0."""

    words: str
    statements: tuple[Term, ...]
    premise: Term = TRUE

    def at(self, *numbers: Term) -> Term:
        """The lemma as one formula, with these terms for its letters u, v and z."""
        return at_numbers(implication(self.premise, conjunction(self.statements)), numbers)

    def other_side(self, left: str) -> Term:
        """What one of the lemma's equations says that this is."""
        return next(equation.parts[1] for equation in self.statements if equation.parts[0] == filled(left))


def _lemma(words: str, *statements: str, premise: str | None = None) -> Lemma:
    return Lemma(words, tuple(map(in_letters, statements)), TRUE if premise is None else in_letters(premise))


LEMMAS = {
    "bordering": _lemma(
        "Schur's step. Bordering the regularised Gram matrix by one step at a time gives",
        "det(G + a*I) == prod(d[t] + a for t in steps)",
        "Y.T @ inv(G + a*I) @ Y == sum((y[t] - gamma[t])^2 / (d[t] + a) for t in steps)",
    ),
    "square": _lemma("Completing the square gives", "objective == a * Y.T @ inv(G + a*I) @ Y"),
    "minimum": _lemma("The least regularised loss is at most that of the zero function:", "objective <= Y.T @ Y"),
    "complement": _lemma(
        "A Schur complement of a semidefinite matrix lies between zero and its corner, and at first is that corner:",
        "all(0 <= d[t] <= K(x[t], x[t]) for t in steps)",
        "all(gamma[t] == 0 and d[t] == K(x[t], x[t]) for t in steps if t == 1)",
    ),
    "diagonal": _lemma(
        "A semidefinite matrix has no negative diagonal entry:", "all(K(x[t], x[t]) >= 0 for t in steps)"
    ),
    # The evaluator applies this one, on unknowns as it does on data.
    "definite": _lemma("With a semidefinite Gram matrix and a positive ridge,", "det(G + a*I) > 0"),
    "bilinearity": _lemma(
        "An inner product is bilinear and symmetric, a squared norm is not negative, and",
        "sum(w[p] for p in members) == 1",
    ),
    "inclusion": _lemma(
        "The space of a sum of kernels contains the space of each, so",
        "all(member(fhat[p], added(kernel[:])) for p in members)",
    ),
    "ratio": _lemma(
        "The logarithm lies below its tangents:",
        "u - v <= u*(log(u) - log(v))",
        "v*(log(u) - log(v)) <= u - v",
        premise="u > 0 and v > 0",
    ),
    "product": _lemma(
        "The logarithm turns products into sums:", "log(u) + log(v) == log(z)", premise="u > 0 and v > 0 and u*v == z"
    ),
} | {
    function.axioms.label: _lemma(function.axioms.words, *function.axioms.statements, premise=function.domain)
    for function in SCALAR_FUNCTIONS.values()
    if function.axioms is not None
}
# These only write out a matrix operation, and a verdict does not list them.
BY_ENTRIES = _lemma(
    "Entry by entry,", "trace(G) == sum(K(x[t], x[t]) for t in steps)", "Y.T @ Y == sum(y[t]^2 for t in steps)"
)
STEPS_ARE_WHOLE, MEMBERS_ARE_WHOLE = filled("all(t == 1 or t >= 2 for t in steps)"), filled("n == 1 or n >= 2")


def in_order(labels: Iterable[str]) -> tuple[str, ...]:
    """The names of lemmas, each once, as a verdict lists them."""
    return tuple(sorted(set(labels)))
