"""A general proof, typeset."""

from __future__ import annotations

from symkernel.provers.record import Proof
from symkernel.typeset.document import Document, Heading


def write_proof(document: Document, proof: Proof) -> None:
    document.blocks.append(Heading("Proof"))
    for place, (link, own) in enumerate(proof.links, start=1):
        document.say("This is computed on the data:" if own is None else "We show that", lead=f"Link {place}.")
        document.show(link)
        if own is not None:
            _write_argument(document, own)
    if not proof.links:
        _write_argument(document, proof)


def _write_argument(document: Document, proof: Proof) -> None:
    if proof.method == "unknowns":
        document.say(
            f"The claim is shown for each size in turn, {proof.summary}. The polynomials are too long to print."
        )
    else:
        document.say(f"The checker accepts a proof {proof.summary}.")
