"""A proof on a page: its notation, its lines, and its side conditions."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from symkernel.checker.facts import Statement
from symkernel.checker.letters import inverse
from symkernel.checker.nodes import RejectedError
from symkernel.checker.reading.state import FUNCTIONS
from symkernel.derivations.proofs import chains
from symkernel.derivations.proofs.abbreviations import Abbreviations, with_subscripts
from symkernel.derivations.proofs.formulas import Formulas, MisprintError
from symkernel.derivations.proofs.lines import Ground, Line, Parts, Sentence, Words, as_blocks
from symkernel.derivations.proofs.structures import StructuredOutline
from symkernel.derivations.statements import WrittenClaim
from symkernel.errors import LimitError
from symkernel.language.terms import Term
from symkernel.provers.algebra.shapes import denominator
from symkernel.provers.derived import Derived, in_order
from symkernel.provers.record import Proof
from symkernel.provers.search import Found
from symkernel.provers.showing import forms
from symkernel.typeset.document import Block, Display, Document, Heading, Paragraph, in_words, mapped_blocks
from symkernel.typeset.forms import UNTIL
from symkernel.typeset.glossary import meanings

_MOST_CONDITIONS, _LONGEST_CONDITION = 6, 24
_OF_CALCULUS = {"diff": "the rules of product and chain", "expect": "the moments of a Gaussian"}


class Argument:
    """The blocks of one certificate. Its lines are numbered from `first_number`, and the next one's from `next_number`."""

    def __init__(self, found: Found, written: WrittenClaim, terms: Sequence[Term], first_number: int = 1) -> None:
        macros, self._claimed = written.macros(), [*terms, *written.goal.terms]
        taken = {own.name for term in terms for own in term.free if own.role != "bound"} | written.names
        taken |= {word.name for term in (*terms, *written.goal.terms) for word in term.words if word.form == "name"}
        taken |= {"Phi", "phi"} if "features" in found.reading.reader.traits else set()
        self.found, self.formulas = (
            found,
            Formulas(found, terms, macros, taken | {own.name for own in macros}),
        )
        self.outline = StructuredOutline(self.formulas, in_order(found.facts))
        self._write_goals()
        self._write_conditions()
        blocks, self.next_number = as_blocks(self.outline.items, first_number)
        abbreviations = Abbreviations(self.formulas.names, macros)
        blocks = abbreviations.applied(blocks)
        if abbreviations.definitions:
            blocks = [Paragraph(["Put"]), Display(abbreviations.definitions), *blocks]
        self.blocks = [*self._notation(blocks), *blocks]

    def _write_goals(self) -> None:
        outline, pairs = self.outline, list(zip(self.found.facts, self.found.reading.goals))
        proofs = [chains.restated_as(self.formulas, goal, fact) for fact, goal in pairs if goal.role == "claim"]
        outline.name_numbers(proofs)
        grounds: list[Ground] = []
        for fact in proofs:
            if fact.expr or fact.relation != "==":
                grounds += outline.worked_out(fact)
        for left, value, right in self.formulas.identities():
            steps = [own for own in dict.fromkeys([value, right]) if own != left]
            words = [Words((text,)) for key, text in _OF_CALCULUS.items() if left.uses(key) or right.uses(key)]
            if steps:
                outline.items.append(
                    line := Line(chains.equation(left, *steps), [words or [Words(("the definitions",))]])
                )
                grounds.append(line)
        for fact, goal in pairs:
            if goal.role != "claim":
                outline.condition(fact)
        if grounds and not self.formulas.book.identities and any(not own.expr for own in proofs):
            outline.items.append(
                Sentence(["In the rest of the claim, the two sides are the same once they are written out."])
            )
        last = outline.items[-1] if outline.items else None
        if not grounds:
            outline.items.append(Sentence(["Written out by the definitions, the two sides are the same."]))
        elif grounds == [last]:
            outline.items.append(Sentence(["This is the claim."]))
        else:
            outline.items.append(Sentence(["The claim follows ", grounds, "."]))

    def _write_conditions(self) -> None:
        """Those that are not plain at a glance are listed."""
        listed: dict[Term, None] = {}
        facts = list(self.outline.conditions)
        for fact in facts:
            kinds = {(own.args[0].letter or own if own.kind == "unit" else own).kind for own in fact.expr.letters}
            is_plain = len(fact.expr.terms) == 1 and kinds <= {"name", "dimension"}
            is_free = all(own.kind != "case" for own in fact.context)
            if fact.rule != "hypothesis" and is_free and fact.relation != "==" and not is_plain and fact.expr.letters:
                statement = self.formulas.statement(self._cleared(fact))
                listed |= {statement: None} if forms.length(statement) <= _LONGEST_CONDITION else {}
        parts: Parts = ["The checker has also verified the side conditions"]
        shown = [[own] for own in list(listed)[:_MOST_CONDITIONS]]
        parts += [", such as ", *in_words(shown), "."] if shown else ["."]
        if any(goal.role != "claim" and goal.left.rows is FUNCTIONS for goal in self.found.reading.goals):
            parts.append(" Each function whose norm is taken lies in the space.")
        if any(own.rule == "arithmetic" for own in in_order(facts)):
            parts.append(" For some of them it relies on z3.")
        if parts[2:]:
            self.outline.items.append(Sentence(parts))

    def _cleared(self, fact: Derived) -> Statement:
        """A matrix is written as in its inverse."""
        inverses = [own for own in self.formulas.tidied(inverse(fact.expr)).letters if own.kind == "inverse"]
        is_ridge = denominator(fact.expr) == self.found.reading.reader.problem.ridge and not fact.left.is_number
        return Statement(inverses[0].args[0], fact.relation) if is_ridge and len(inverses) == 1 else fact

    def _notation(self, blocks: list[Block]) -> Iterator[Block]:
        terms = list(Document("", blocks).formulas())
        glosses = self.formulas.names.explained(terms)
        terms += [own for gloss in glosses for own in gloss if isinstance(own, Term)]
        parts: Parts = []
        if any(not {forms.AS_VECTOR, forms.AS_FUNCTION}.isdisjoint(own.words) for own in terms):
            parts.append(
                "A function is taken as a vector of its kernel's space, with the inner product of that space. "
            )
        if glosses:
            parts += [
                "Here ",
                *[own for k, gloss in enumerate(glosses) for own in ["; "] * bool(k) + list(gloss)],
                ". ",
            ]
        claimed = {word for term in self._claimed for word in term.words}
        if new := meanings(terms, but=claimed):
            parts += ["Also, " if glosses else "Here ", *in_words(new), ". "]
        if parts:
            yield Paragraph(parts)


def write_proof(document: Document, proof: Proof, written: WrittenClaim) -> None:
    document.blocks.append(Heading("Proof"))
    number, start = 1, len(document.blocks)
    for place, (link, own) in enumerate(proof.links, start=1):
        document.say("This is computed on the data:" if own is None else "We show that", lead=f"Link {place}.")
        document.show(written.goal.as_written(link))
        if own is not None:
            number = _write_argument(document, own, written, written.goal.as_written(link), number)
    if not proof.links:
        _write_argument(document, proof, written, written.statement, number)
    proofs = mapped_blocks(document.blocks[start:], with_subscripts)
    if sample := next(
        (own for term in Document("", proofs).formulas() for own in term.walk() if own.word is UNTIL), None
    ):
        t = forms.index_variable("t")
        said: Parts = [forms.with_parts(sample, [sample.parts[0], t]), " is ", sample.parts[0], " for the first ", t]
        proofs.insert(0, Paragraph(["Below, ", *said, " steps alone, and likewise for the other symbols."]))
    document.blocks[start:] = proofs


def _write_argument(document: Document, proof: Proof, written: WrittenClaim, claim: Term, number: int) -> int:
    if proof.method == "unknowns":
        document.say(
            f"The claim is shown for each size in turn, {proof.summary}. The polynomials are too long to print."
        )
        return number
    try:
        hypotheses = written.hypotheses(own.text for own in written.goal.hypotheses)
        argument = Argument(proof.found, written, [claim, *hypotheses], number)
    except (MisprintError, RejectedError, LimitError, RecursionError):
        import os

        if os.environ.get("STRICT_PRINT"):
            raise
        document.say(f"The checker accepts a proof {proof.summary}, which cannot be written out here.")
        return number
    document.blocks += argument.blocks
    return argument.next_number
