"""A claim as it was written, with its macros by name, and the statement that a page opens with."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace

from symkernel.derivations.examples import describes_data, section_chains
from symkernel.derivations.naming import other_names
from symkernel.derivations.quantifiers import quantifiers, said_by_sorts
from symkernel.derivations.recurrences import recurrence_chains
from symkernel.derivations.shared import Shared
from symkernel.language.arguments import X, Y
from symkernel.language.building import applied, conjuncts, folded_loop
from symkernel.language.context import DOMAIN
from symkernel.language.declarations import space_text
from symkernel.language.definitions import filled
from symkernel.language.folding import FoldingReader
from symkernel.language.formulas import Formula
from symkernel.language.functions import ALL
from symkernel.language.operators import KERNEL_OF, RECURRENCE
from symkernel.language.sizes import AnySizes
from symkernel.language.sorts import RIDGE_ROWS
from symkernel.language.substitution import replaced, substitute
from symkernel.language.terms import Term, Variable
from symkernel.problems.claim import Claim
from symkernel.problems.goal import Goal
from symkernel.problems.preparation import elaborators
from symkernel.problems.theorem import Theorem
from symkernel.typeset.document import Chain, Document, equation, in_words
from symkernel.typeset.glossary import meanings


class WrittenClaim:
    """A goal's text, read again with its macros folded. A theorem's are local, to be told from the user's."""

    def __init__(self, goal: Goal) -> None:
        self.goal, claim = goal, goal.claim
        sizes = AnySizes(goal.context.sizes)
        sizes.known[RIDGE_ROWS] = "T" if goal.context.has_ridge_for_each_point else 1
        users, own = elaborators(claim, goal.problem, goal.context, sizes, folds_macros=True)
        self._users = FoldingReader(users.scope, sizes)
        self._users.expansions = users.expansions
        self._own = self._users if own is users else own
        self._settings = {name: self._own.scope.terms[name] for name in getattr(claim, "settings", ())}
        constants = {name: self.macro(name, term) for name, term in self._settings.items()}
        self._own.scope = replace(self._own.scope, terms={**self._own.scope.terms, **constants})
        self.statement = self._with_own_macros(self._own.term(claim.statement))
        self._known = {hypothesis.text: self._with_named_kernels(hypothesis.term) for hypothesis in goal.hypotheses}
        self._known |= {str(text): self._users.term(text) for text in goal.problem.assume}
        self._known |= {str(text): self._with_own_macros(self._own.term(text)) for text in claim.hypotheses}

    def macro(self, name: str, body: Term) -> Variable:
        """The variable that one of the claim's macros is printed as. One that is set to its namesake is that."""
        setting = self._settings.get(name)
        if isinstance(setting, Variable) and setting.name == name:
            return setting
        return Variable(name, body.sort, "bound" if isinstance(self.goal.claim, Theorem) else "macro")

    def _with_own_macros(self, term: Term) -> Term:
        macros = [own for own in term.free if own.role == "macro"]
        return substitute(term, {own: self.macro(own.name, own) for own in macros})

    def _with_named_kernels(self, term: Term) -> Term:
        """The term with the kernel of each given function's space as its declaration writes it."""
        texts = {own.space: space_text(own) for own in self.goal.context.declarations.values()}
        return replaced(term, {space: self.read(text) for space, text in texts.items() if space and text})

    def read(self, text: Formula) -> Term:
        """A text of the user's."""
        return self._users.term(text)

    def hypotheses(self, texts: Iterable[str]) -> list[Term]:
        """The hypotheses with these texts. Any that the goal lacks, such as one that a proof added, is read now."""
        return [self._known.get(text) or self._users.term(Formula.of(text)) for text in texts]

    @property
    def names(self) -> set[str]:
        """All that the user or the theorem has named."""
        problem, claim = self.goal.problem, self.goal.claim
        return {*self.goal.context.named, *problem.let, *problem.given, *problem.values, *claim.let, *claim.given}

    def macros(self) -> dict[Variable, tuple[Term, Term]]:
        """The two sides of the definition of each macro that is used."""
        found: dict[Variable, tuple[Term, Term]] = {
            own: (own, body) for own, body in self._bodies().items() if own != body
        }
        return found | {Variable(name, role="macro"): sides for name, sides in self._users.calls.items()}

    def _bodies(self) -> dict[Variable, Term]:
        bodies = {name: self._with_own_macros(body) for name, body in self._own.expansions.items()} | self._settings
        found = {self.macro(name, bodies[name]): bodies[name] for name in self.goal.claim.let if name in bodies}
        users = self._users.expansions
        return {Variable(name, role="macro"): users[name] for name in self.goal.problem.let if name in users} | found

    def definitions(self) -> list[Chain]:
        """An equation for each macro that is used, in the order in which they were given."""
        found = self._bodies()
        chains = [
            _definition(name, body) for name, body in found.items() if name != body and body.word is not RECURRENCE
        ]
        calls = self._users.calls.values()
        chains += [equation(*sides) for sides in calls]
        return chains + recurrence_chains([*found.values(), *(body for _, body in calls)])


def _definition(name: Variable, body: Term) -> Chain:
    if body.word is KERNEL_OF:
        return equation(applied(Variable(name.name, body.sort, name.role), X, Y), body.parts[0])
    return equation(name, body)


def stated_hypotheses(written: WrittenClaim) -> list[Term]:
    """All but those that the sorts of the givens say."""
    goal = written.goal
    implied = said_by_sorts(goal.context)
    texts = [own.text for own in goal.hypotheses if own.term not in implied]
    hypotheses = [part for term in written.hypotheses(texts) for part in conjuncts(term)]
    # Without a domain, every point is in it.
    return [own for own in hypotheses if DOMAIN in goal.context or not _is_about_the_domain(own)]


def assumed(hypotheses: Sequence[Term]) -> list[str | Term]:
    return ["Assume that ", *in_words(list(map(_as_said, hypotheses))), ". "] if hypotheses else []


def statement_name(claim: Claim, number: int | None) -> str:
    is_theorem = isinstance(claim, Theorem) and claim.is_true and not claim.dropped
    return ("Theorem" if is_theorem else "Claim") + (f" {number}" if number else "")


def write_statement(
    document: Document, written: WrittenClaim, shared: Shared | None = None, example: Sequence[Chain] = ()
) -> None:
    """The data of an `example` stand for the hypotheses that describe them.

    Raises InputError if the notation has a misspelt name.
    """
    goal, shared = written.goal, shared or Shared()
    document.notation.require_known(other_names(goal))
    hypotheses = [own for own in stated_hypotheses(written) if own not in shared.hypotheses]
    lead, terms = f"{statement_name(goal.claim, shared.number)}.", list(goal.terms)
    if example:
        document.say("Take", lead="Example." if shared.number is None else lead)
        document.show(*example)
        if sections := section_chains(goal):
            document.say("The sections that are used below are")
            document.show(*sections)
        hypotheses = [own for own in hypotheses if not describes_data(own)]
        lead, terms = "", [goal.conclusion, *hypotheses, *(own.start for own in example)]
    opening = [*([] if shared.quantifiers else quantifiers(goal.context, written.read)), *assumed(hypotheses)]
    in_setting = "In the setting above," if shared.quantifiers or shared.hypotheses else "It is claimed that"
    document.say(*opening, "Then" if opening or example else in_setting, lead=lead)
    document.show(*conjuncts(written.statement))
    if definitions := shared.new_definitions(written.definitions()):
        document.say("where")
        document.show(*definitions)
    write_meanings(document, [*terms, *_special_functions(goal)], shared)


def _special_functions(goal: Goal) -> list[Term]:
    """The functions in the kernels' formulas that a reader would not know by their symbols."""
    parts = (part for source in goal.problem.sources if isinstance(source, Term) for part in source.walk())
    return [part for part in parts if part.word is not None and part.word.scalar is not None and part.word.gloss]


def write_meanings(document: Document, terms: Sequence[Term], shared: Shared) -> None:
    if words := meanings(terms, but=shared.explained):
        document.say("Here ", *in_words(words), ".")
    shared.explained.update(word for term in terms for word in term.words)


def _as_said(hypothesis: Term) -> list[str | Term]:
    """Only a space of finite dimension has a `dim`, and that is all that a proof asks of it."""
    return ["the space has a finite dimension"] if hypothesis == filled("dim >= 0") else [hypothesis]


def _is_about_the_domain(hypothesis: Term) -> bool:
    loop = folded_loop(hypothesis) if hypothesis.word is ALL else None
    return (loop.body if loop else hypothesis).is_word("in_domain")
