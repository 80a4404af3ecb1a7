"""A proof on a page: its notation, its lines, and its side conditions."""

from __future__ import annotations

from collections.abc import Sequence

from symkernel.checker.facts import Statement
from symkernel.checker.letters import inverse
from symkernel.checker.nodes import RejectedError
from symkernel.checker.reading.state import FUNCTIONS
from symkernel.derivations.proofs import chains
from symkernel.derivations.proofs.abbreviations import Abbreviations, rewritten, with_subscripts
from symkernel.derivations.proofs.earlier import EarlierProofs
from symkernel.derivations.proofs.formulas import Formulas, MisprintError
from symkernel.derivations.proofs.lines import Ground, Line, Parts, Sentence, as_blocks, said, without_unused
from symkernel.derivations.proofs.structures import StructuredOutline
from symkernel.derivations.shared import Shared
from symkernel.derivations.statements import WrittenClaim
from symkernel.errors import LimitError
from symkernel.language import building
from symkernel.language.operators import COMPARE
from symkernel.language.sorts import TRUTH
from symkernel.language.terms import Applied, Term
from symkernel.provers.algebra.shapes import denominator
from symkernel.provers.derived import Derived, in_order
from symkernel.provers.record import Proof
from symkernel.provers.search import Found
from symkernel.provers.showing import forms
from symkernel.typeset.document import (
    Block,
    Chain,
    Display,
    Document,
    Heading,
    Paragraph,
    equation,
    in_words,
    mapped_blocks,
)
from symkernel.typeset.forms import UNTIL
from symkernel.typeset.glossary import meanings, schema
from symkernel.typeset.printing import is_whole_sequence

_MOST_CONDITIONS, _LONGEST_IN_TEXT = 4, 24
_OF_CALCULUS = {"diff": "the rules of product and chain", "expect": "the moments of a Gaussian"}


class Argument:
    """The blocks of one certificate. It goes on from what the document has `shared`."""

    def __init__(self, found: Found, written: WrittenClaim, claim: Term, shared: Shared | None = None) -> None:
        self._shared = shared = shared or Shared()
        self._earlier = shared.proofs = earlier = shared.proofs or EarlierProofs()
        terms, macros = [claim, *written.hypotheses(own.text for own in written.goal.hypotheses)], written.macros()
        self._found, self._explained = found, {word for term in (*terms, *written.goal.terms) for word in term.words}
        taken = {own.name for term in terms for own in term.free if own.role != "bound"} | written.names
        taken |= {own.name for own in macros} | {word.name for word in self._explained if word.form == "name"}
        taken |= {"Phi", "phi"} if "features" in found.reading.reader.traits else set()
        self.formulas = Formulas(found, terms, macros, taken)
        self.outline = StructuredOutline(self.formulas, found, earlier.open_to(found), shared.names)
        self._write_goals()
        self._write_conditions()
        self._write_sources()
        blocks, numbers = as_blocks(self.outline.items, earlier.numbers)
        abbreviations = Abbreviations(self.formulas.names, macros, earlier.abbreviated)
        blocks = abbreviations.applied(mapped_blocks(blocks, _with_the_points_as_one))
        self.blocks = [*self._notation(blocks, shared.new_definitions(abbreviations.definitions)), *blocks]
        earlier.numbers = numbers
        # A name that this proof has made up may mean something else in the next.
        lines = self.outline.stated.items()
        earlier.add({fact: own for fact, own in lines if not any(map(self.formulas.is_made_up, _terms(own.chain)))})

    def _write_sources(self) -> None:
        if names := self.outline.cited_claims:
            words = f" {'are' if names[1:] else 'is'} in the catalogue, and proved within the same certificate."
            cited = in_words([[own] for own in names])
            self.outline.items.append(Sentence([str(cited[0]).capitalize(), *cited[1:], words]))

    def _write_goals(self) -> None:
        outline, pairs = self.outline, list(zip(self._found.facts, self._found.reading.goals))
        proofs = [chains.restated_as(self.formulas, goal, fact) for fact, goal in pairs if goal.role == "claim"]
        outline.name_numbers(proofs)
        early = list(outline.items)
        grounds = [own for fact in proofs if fact.expr or fact.relation != "==" for own in outline.worked_out(fact)]
        grounds += (identities := self._identities())
        for fact in (fact for fact, goal in pairs if goal.role != "claim"):
            outline.condition(fact)
        outline.items[:] = without_unused(outline.items, early, grounds)
        if grounds and not identities and not all(own.expr for own in proofs):
            outline.items.append(Sentence(["In the rest of the claim, the two sides are the same once written out."]))
        if not grounds:
            outline.items.append(Sentence(["Written out by the definitions, the two sides are the same."]))
        elif grounds == outline.items[-1:]:
            outline.items.append(Sentence(["This is the claim."]))
        else:
            outline.items.append(Sentence(["The claim follows ", grounds, "."]))

    def _identities(self) -> list[Ground]:
        """A line for each equation of the claim that the checker finds true as it reads it."""
        lines = []
        for left, value, right in self.formulas.identities():
            reasons = [text for key, text in _OF_CALCULUS.items() if left.uses(key) or right.uses(key)]
            if steps := [own for own in dict.fromkeys([value, right]) if own != left]:
                lines.append(Line(equation(left, *steps), [list(map(said, reasons or ["the definitions"]))]))
        self.outline.items += lines
        return list(lines)

    def _write_conditions(self) -> None:
        """Some of those that are not plain at a glance are quoted."""
        facts, parts = list(self.outline.conditions), Parts()
        # Those of a proof that is cited belong to that proof.
        theirs = {own.form for own in in_order([own for own in in_order(self._found.facts) if own.cites])}
        quotable = [own for own in facts if _is_worth_quoting(own) and own.form not in theirs]
        quoted = dict.fromkeys(self.formulas.statement(self._cleared(own)) for own in quotable)
        if short := [[own] for own in quoted if forms.length(own) <= _LONGEST_IN_TEXT][:_MOST_CONDITIONS]:
            parts += [", such as ", *in_words(short)]
        if any(goal.role != "claim" and goal.left.rows is FUNCTIONS for goal in self._found.reading.goals):
            parts.append(f"{', and' if parts else ', such as'} that each function lies in the space of its norm")
        if any(own.rule == "arithmetic" for own in in_order(facts)):
            parts.append(". For some of them it relies on z3")
        if parts:
            self.outline.items.append(Sentence(["The checker has also verified the side conditions", *parts, "."]))

    def _cleared(self, fact: Derived) -> Statement:
        """A matrix is written as in its inverse."""
        inverses = [own for own in self.formulas.tidied(inverse(fact.expr)).letters if own.kind == "inverse"]
        is_ridge = denominator(fact.expr) == self._found.reading.reader.problem.ridge and not fact.left.is_number
        return Statement(inverses[0].args[0], fact.relation) if is_ridge and len(inverses) == 1 else fact

    def _notation(self, blocks: list[Block], definitions: list[Chain]) -> list[Block]:
        terms = list(Document("", [*blocks, Display(definitions)]).formulas())
        is_new = self._earlier.is_new
        glosses = self.formulas.names.explained(terms)
        glosses = [own for own in glosses if any(map(self.formulas.is_made_up, _formulas(own))) or is_new(tuple(own))]
        terms += [own for gloss in glosses for own in gloss if isinstance(own, Term)]
        parts: Parts = []
        has_times = any(forms.steps_kept(own) is not None for term in terms for own in term.walk())
        if self.outline.shifts_times and has_times and is_new("times"):
            t = forms.index_variable("t")
            times = in_words([[building.difference(t, building.ONE)], [building.word("T")]])
            parts += ["A line that is only about the first ", t, " steps also serves for ", *times, ". "]
        has_vectors = any(not {forms.AS_VECTOR, forms.AS_FUNCTION}.isdisjoint(own.words) for own in terms)
        if has_vectors and is_new("vectors"):
            parts.append("A function is taken as a vector of its kernel's space, with the inner product there. ")
        if glosses:
            parts += ["Here ", *(own for k, gloss in enumerate(glosses) for own in ["; "] * bool(k) + [*gloss]), ". "]
        if new := meanings(terms, but=self._explained | self._shared.explained):
            parts += ["Also, " if glosses else "Here ", *in_words(new), ". "]
        self._shared.explained.update(word for term in terms for word in term.words)
        if any(word.key == "share" for word in self._explained) and is_new("share"):
            parts += ["With kernels as matrices of their values, ", *_share(), ". "]
        if any(chains.length(own) > _LONGEST_IN_TEXT for own in definitions):
            return [Paragraph([*parts, "Put"]), Display(definitions)]
        if definitions:
            equations = ([Applied(COMPARE, [own.start, own.steps[0].term], ["=="], TRUTH)] for own in definitions)
            parts += ["Put ", *in_words(list(equations)), "."]
        return [Paragraph([*parts[:-1], str(parts[-1]).rstrip()])] if parts else []


def _terms(chain: Chain) -> list[Term]:
    return [chain.start, *(step.term for step in chain.steps)]


def _formulas(parts: Sequence[str | Term]) -> list[Term]:
    return [own for own in parts if isinstance(own, Term)]


def _with_the_points_as_one(term: Term) -> Term:
    return rewritten(term, lambda own: building.word("X") if own.is_word("x[]") and is_whole_sequence(own) else None)


def _share() -> Parts:
    """The checker's own definition of the word, which no fact states."""
    whole = forms.called("pinv", forms.MATRIX, forms.as_matrix(schema("added(kernel[:])")))
    value = forms.composed([schema("kernel[p]"), whole, schema("g")], forms.COLUMN)
    return [schema("share(g, p)"), " is ", value]


def _is_worth_quoting(fact: Derived) -> bool:
    atoms = [own.args[0].letter or own if own.kind == "unit" else own for own in fact.expr.letters]
    is_plain = len(fact.expr.terms) < 2 and all(own.kind in ("name", "dimension", "function") for own in atoms)
    is_general = all(own.kind != "case" for own in fact.context)
    return is_general and not is_plain and fact.rule != "hypothesis" and fact.relation != "=="


def write_proof(document: Document, proof: Proof, written: WrittenClaim, shared: Shared | None = None) -> None:
    document.blocks.append(Heading("Proof"))
    shared, start = shared or Shared(), len(document.blocks)
    for place, (link, own) in enumerate(proof.links, start=1):
        document.say("This is computed on the data:" if own is None else "We show that", lead=f"Link {place}.")
        document.show(written.goal.as_written(link))
        if own is not None:
            _write_argument(document, own, written, link, shared)
    if not proof.links:
        _write_argument(document, proof, written, written.statement, shared)
    blocks = mapped_blocks(document.blocks[start:], with_subscripts)
    remark = _of_subscripts(list(Document("", blocks).formulas()))
    document.blocks[start:] = [*remark, *blocks] if remark and shared.proofs and shared.proofs.is_new(UNTIL) else blocks


def _of_subscripts(terms: Sequence[Term]) -> list[Block]:
    samples = [own for term in terms for own in term.walk() if own.word is UNTIL]
    if not samples:
        return []
    t, whole = forms.index_variable("t"), min((own.parts[0] for own in samples), key=lambda own: own.word is None)
    parts: Parts = [
        "Below, ",
        Applied(UNTIL, [whole, t]),
        " is ",
        whole,
        " for the first ",
        t,
        " steps alone, and so on.",
    ]
    return [Paragraph(parts)]


def _write_argument(document: Document, proof: Proof, written: WrittenClaim, claim: Term, shared: Shared) -> None:
    if proof.method == "unknowns":
        document.say(
            f"The claim is shown for each size in turn, {proof.summary}. The polynomials are too long to print."
        )
        return
    try:
        argument = Argument(proof.found, written, claim, shared)
    except (MisprintError, RejectedError, LimitError, RecursionError):
        document.say(f"The checker accepts a proof {proof.summary}, which cannot be written out here.")
        return
    document.blocks += argument.blocks
