"""What the names of the claim language mean, for a reader who has only the derivation."""

from __future__ import annotations

from collections.abc import Container, Iterable

from symkernel.language.tree import Node, free_uses
from symkernel.problems.problem import Kind
from symkernel.problems.vocabulary import word_for
from symkernel.typeset.scopes import schema

DEFINITIONS = {
    "loss": "sum((gamma[t] - y[t])^2 for t in steps)",
    "objective": "sum((fit(x[t]) - y[t])^2 for t in steps) + a * norm2(fit)",
    "Je": "norm2(f - fe)",
    "Jm": "sum(w[p] * norm2(f - fhat[p]) for p in members)",
}
# How each is shown, and what it is. Formulas in the words stand between dollar signs.
_MEANINGS = {
    "a": ("a", "the ridge"),
    "input_dim": ("input_dim", "the number of inputs"),
    "G": ("G", "the Gram matrix"),
    "gram": ("gram(K)", "the Gram matrix of $K$"),
    "Y": ("Y", "the column of outcomes"),
    "k": ("k(u)", "the column of the $K(x[t], u)$"),
    "phi": ("phi(u)", "the column of features at $u$"),
    "Phi": ("Phi", "the matrix of features at the points"),
    "Sigma": ("Sigma", "the matrix of the kernel in its features"),
    "norm2": ("norm2(g)", "the squared norm in the space of $K$"),
    "project": ("project(g)", "the projection of $g$ onto the sections at the points"),
    "gamma": ("gamma[t]", "the on-line prediction at step $t$"),
    "d": ("d[t]", "the predictive variance at step $t$"),
    "variance": ("variance(u)", "the variance at $u$ after all the steps"),
    "fit": ("fit", "the ridge regression fit"),
    "alpha": ("alpha[t]", "the coefficient of $K(x, x[t])$ in the fit"),
    "loss": ("loss", "the on-line loss"),
    "objective": ("objective", "the least regularised loss"),
    "fhat": ("fhat[p]", "the projection of $f$ with $kernel[p]$"),
    "w": ("w[p]", "the weight of member $p$"),
    "fe": ("fe", "the ensemble"),
    "Je": ("Je", "the squared error of the ensemble"),
    "Jm": ("Jm", "the mean squared error of the members"),
    "basis": ("basis(K)", "a basis of the space of $K$"),
    "common": ("common(kernel[:])", "a basis of the intersection of the spaces"),
    "share": ("share(g, p)", "the part in space $p$ of the least-norm split of $g$"),
    "added": ("added(kernel[:])", "the sum of the kernels"),
    "expansion": ("expansion(g, u)", "the coefficients of $g$ in the sections at the points $u$"),
}


def meanings(nodes: Iterable[Node], kind: Kind, symbols: Container[str]) -> list[list[str | Node]]:
    """For each word that the nodes use, its symbol and then what it is."""
    used = set()
    for use in (use for node in nodes for use in free_uses(node)):
        word = word_for(use.kind, use.label)
        if word and word.is_in(kind) and not (use.kind == "name" and use.label in symbols):
            used.add(word.label)
    found = [entry for label, entry in _MEANINGS.items() if label in used]
    return [
        [schema(shown), *_parts(f" {words}" if place else f" is {words}")] for place, (shown, words) in enumerate(found)
    ]


def _parts(words: str) -> list[str | Node]:
    return [schema(part) if place % 2 else part for place, part in enumerate(words.split("$"))]
