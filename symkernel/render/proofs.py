"""A general proof, typeset: the lemmas, the names, the base case, the step and the end."""

from __future__ import annotations

from collections.abc import Sequence

from symkernel.proof.formulas import conjuncts
from symkernel.proof.record import Obligation, Proof
from symkernel.proof.solver import leanest
from symkernel.render.document import Chain, Document, Heading, equation, in_words
from symkernel.syntax.parser import parse
from symkernel.syntax.tree import name

# Each lemma in words, and as statements of the claim language, which the tests check on data.
LEMMA_STATEMENTS = {
    "bordering": (
        "Schur's step. Bordering the regularised Gram matrix by one step at a time gives",
        [
            "det(G + a*I) == prod(d[t] + a for t in steps)",
            "Y.T @ inv(G + a*I) @ Y == sum((y[t] - gamma[t])^2 / (d[t] + a) for t in steps)",
        ],
    ),
    "square": ("Completing the square gives", ["objective == a * Y.T @ inv(G + a*I) @ Y"]),
    "minimum": ("The least regularised loss is at most that of the zero function:", ["objective <= Y.T @ Y"]),
    "complement": (
        "A Schur complement of a semidefinite matrix lies between zero and its corner:",
        ["0 <= d[t] <= K(x[t], x[t])"],
    ),
    "product": ("For positive numbers,", ["log(u * v) == log(u) + log(v)"]),
    "logarithm": ("For a positive number,", ["1 - 1/u <= log(u) <= u - 1"]),
    "bilinearity": (
        "An inner product is bilinear and symmetric, a squared norm is not negative, and",
        ["sum(w[p] for p in members) == 1"],
    ),
    "definite": ("With a semidefinite Gram matrix and a positive ridge,", ["det(G + a*I) > 0"]),
}


def write_proof(document: Document, proof: Proof) -> None:
    """Every implication printed here was shown by the solver, from exactly the assumptions printed with it."""
    document.blocks.append(Heading("Proof"))
    if proof.extra:
        document.say("The proof also assumes")
        document.show(*proof.extra)
    for place, lemma in enumerate(proof.lemmas, start=1):
        words, statements = LEMMA_STATEMENTS[lemma]
        document.say(words, lead=f"Lemma {place}.")
        document.show(*map(parse, statements))
    if proof.method == "unknowns":
        document.say(
            f"The claim is shown for each size in turn, {proof.summary}. The polynomials are too long to print."
        )
        return
    if proof.definitions:
        document.say("Write", lead="Notation.")
        document.show(*(equation(definition.name, definition.meaning) for definition in proof.definitions))
    if proof.restated:
        document.say("By the lemmas, the claim then reads")
        document.show(*proof.restated)
    if proof.squares:
        document.say("As sums of squared norms with weights that are not negative, these are not negative:")
        document.show(*(equation(*pair) for pair in proof.squares))
    obligations = list(map(leanest, proof.obligations))
    first = next((place for place, goal in enumerate(obligations) if "invariant" in goal.title), len(obligations))
    _write_obligations(document, obligations[:first])
    if proof.invariants:
        document.say("We show by induction on ", name("T"), " that", lead="Induction.")
        document.show(*(part for invariant in proof.invariants for part in conjuncts(invariant)))
        document.say("With no steps, each sum is 0 and each product is 1, so this is true.", lead="Base case.")
        document.say(
            "One more step adds its term to each sum, and multiplies each product by its factor.", lead="Step."
        )
    _write_obligations(document, obligations[first:])


def _write_obligations(document: Document, obligations: Sequence[Obligation]) -> None:
    for obligation in obligations:
        assumed = [part for node in obligation.assumptions for part in conjuncts(node)]
        lead = f"{obligation.title[0].upper()}{obligation.title[1:]}."
        if assumed:
            document.say("From ", *in_words([[node] for node in assumed]), ", real arithmetic gives", lead=lead)
        else:
            document.say("Real arithmetic gives", lead=lead)
        document.show(*map(Chain, conjuncts(obligation.claim)))
