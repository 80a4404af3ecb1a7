"""A chain or a conjunction as its links, each of which may be shown in its own way."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from symkernel.errors import abridged
from symkernel.language.building import conjuncts
from symkernel.language.functions import ALL
from symkernel.language.operators import COMPARE, EACH
from symkernel.language.terms import Applied, Term
from symkernel.language.text import text_of
from symkernel.problems.goal import Goal
from symkernel.provers.record import Proof


def links_of(statement: Term, *, through_loops: bool = True) -> list[Term]:
    """Statements, from left to right, that are all true exactly where this one is."""
    if len(parts := conjuncts(statement)) > 1:
        return [link for part in parts for link in links_of(part, through_loops=through_loops)]
    if statement.word is COMPARE and len(statement.marks) > 1:
        sides = zip(statement.parts, statement.marks, statement.parts[1:])
        return [Applied(COMPARE, (left, right), (sign,), statement.sort) for left, sign, right in sides]
    if through_loops and statement.word is ALL and (loop := statement.parts[0]).word is EACH:
        return [statement.rebuilt([loop.rebuilt([link, *loop.parts[1:]])]) for link in links_of(loop.parts[0])]
    return [statement]


def link_goals(goal: Goal) -> list[Goal]:
    """The goal for each link. It keeps the claim, so that a witness has to refute the whole of that."""
    return [replace(goal, conclusion=link) for link in links_of(goal.conclusion)]


def link_name(links: Sequence[Goal], place: int) -> str:
    """The words for the link at this place, counting from 0."""
    link = links[place]
    return f"link {place + 1} of {len(links)}, {abridged(text_of(link.as_written(link.conclusion)), 120)}"


def joined_proof(goal: Goal, links: Sequence[Goal], proofs: Sequence[Proof | None]) -> Proof:
    """One proof from those of the links. A link that has none was computed."""
    found = [proof for proof in proofs if proof is not None]
    ways = [f"link {place} {proof.summary if proof else 'by computing'}" for place, proof in enumerate(proofs, 1)]
    return Proof(
        "links",
        goal,
        f"link by link: {'; '.join(ways)}",
        tuple(dict.fromkeys(term for proof in found for term in proof.extra)),
        tuple(sorted({name for proof in found for name in proof.rests_on})),
        questions=tuple(question for proof in found for question in proof.questions),
        links=tuple(zip((link.conclusion for link in links), proofs)),
    )
