"""All that a proof may take for granted about the words of a claim.

The provers read their facts from these statements, a derivation prints them, and the tests check them. So none of the
three can differ from the others.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from symkernel.language.parser import parse
from symkernel.language.tree import Node, substitute
from symkernel.provers.formulas import TRUE, conjunction, implication


class Lemma(NamedTuple):
    """Statements that are true wherever the premise is. Those about steps need psd(G) and a > 0."""

    words: str
    statements: tuple[Node, ...]
    premise: Node = TRUE

    def at(self, **numbers: Node) -> Node:
        """The lemma as one formula, with these terms for its letters."""
        return substitute(implication(self.premise, conjunction(self.statements)), numbers)

    def other_side(self, left: str) -> Node:
        """What one of the lemma's equations says that this is."""
        return next(equation.children[1] for equation in self.statements if equation.children[0] == parse(left))


def _lemma(words: str, *statements: str, premise: str | None = None) -> Lemma:
    return Lemma(words, tuple(map(parse, statements)), TRUE if premise is None else parse(premise))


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
    "logarithm": _lemma("The logarithm is concave:", "u - 1 <= u*log(u)", "log(u) <= u - 1", premise="u > 0"),
    "ratio": _lemma(
        "The logarithm lies below its tangents:",
        "u - v <= u*(log(u) - log(v))",
        "v*(log(u) - log(v)) <= u - v",
        premise="u > 0 and v > 0",
    ),
    "product": _lemma(
        "The logarithm turns products into sums:", "log(u) + log(v) == log(z)", premise="u > 0 and v > 0 and u*v == z"
    ),
    "exponential": _lemma("The exponential is convex:", "exp(u) > 0", "exp(u) >= 1 + u", "exp(u)*(1 - u) <= 1"),
    "root": _lemma("A square root is not negative:", "sqrt(u) >= 0", "sqrt(u)*sqrt(u) == u", premise="u >= 0"),
    "pi": _lemma("To two places,", "314/100 < pi < 315/100"),
}
# These need no proof, and a verdict does not list them.
DEFINITIONS = _lemma(
    "By definition,",
    "loss == sum((gamma[t] - y[t])^2 for t in steps)",
    "trace(G) == sum(K(x[t], x[t]) for t in steps)",
    "Y.T @ Y == sum(y[t]^2 for t in steps)",
    "fe == sum(w[p] * fhat[p] for p in members)",
    "Je == norm2(f - fe)",
    "Jm == sum(w[p] * norm2(f - fhat[p]) for p in members)",
)
STEPS_ARE_WHOLE, MEMBERS_ARE_WHOLE = parse("all(t == 1 or t >= 2 for t in steps)"), parse("n == 1 or n >= 2")


def in_order(labels: Iterable[str]) -> tuple[str, ...]:
    """The names of lemmas, each once, as a verdict lists them."""
    return tuple(sorted(set(labels)))
