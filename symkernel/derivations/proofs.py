"""A general proof, typeset: the lemmas, the names, the base case, the step and the end."""

from __future__ import annotations

from collections.abc import Sequence

from symkernel.language.building import TRUE, conjuncts, word
from symkernel.provers.lemmas import LEMMAS
from symkernel.provers.record import Obligation, Proof
from symkernel.provers.solver import leanest
from symkernel.typeset.document import Chain, Document, Heading, equation, in_words


def write_proof(document: Document, proof: Proof) -> None:
    """Every implication printed here was shown by the solver, from exactly the assumptions printed with it."""
    document.blocks.append(Heading("Proof"))
    for place, label in enumerate(proof.lemmas, start=1):
        lemma = LEMMAS[label]
        premise = (
            [] if lemma.premise == TRUE else [" if ", *in_words([[p] for p in conjuncts(lemma.premise)]), ", then"]
        )
        document.say(lemma.words, *premise, lead=f"Lemma {place}.")
        document.show(*lemma.statements)
    for place, (link, own) in enumerate(proof.links, start=1):
        document.say("This is computed on the data:" if own is None else "We show that", lead=f"Link {place}.")
        document.show(link)
        if own is not None:
            _write_argument(document, own)
    if not proof.links:
        _write_argument(document, proof)


def _write_argument(document: Document, proof: Proof) -> None:
    """What follows the lemmas."""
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
    first = proof.preliminaries
    _write_obligations(document, obligations[:first])
    if proof.invariants:
        document.say("We show by induction on ", word("T"), " that", lead="Induction.")
        document.show(*(part for invariant in proof.invariants for part in conjuncts(invariant)))
        document.say("With no steps, each sum is 0 and each product is 1, so this is true.", lead="Base case.")
        document.say(
            "One more step adds its term to each sum, and multiplies each product by its factor.", lead="Step."
        )
    _write_obligations(document, obligations[first:])


def _write_obligations(document: Document, obligations: Sequence[Obligation]) -> None:
    for obligation in obligations:
        assumed = [part for term in obligation.assumptions for part in conjuncts(term)]
        lead = f"{obligation.title[0].upper()}{obligation.title[1:]}."
        if assumed:
            document.say("From ", *in_words([[term] for term in assumed]), ", real arithmetic gives", lead=lead)
        else:
            document.say("Real arithmetic gives", lead=lead)
        document.show(*map(Chain, conjuncts(obligation.claim)))
