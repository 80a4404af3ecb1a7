"""A claim as it was written, with its macros by name, and the statement that a page opens with."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from symkernel.derivations.naming import other_names
from symkernel.language.building import conjuncts
from symkernel.language.context import DOMAIN
from symkernel.language.formulas import Formula
from symkernel.language.sizes import AnySizes
from symkernel.language.substitution import substitute
from symkernel.language.terms import Term, Variable
from symkernel.problems.goal import Goal
from symkernel.problems.preparation import elaborators
from symkernel.problems.theorem import Theorem
from symkernel.typeset.document import Chain, Document, equation, in_words
from symkernel.typeset.glossary import meanings

_GIVENS = {"function": ("function in the space", "functions in the space"), "point": ("point", "points")}


class WrittenClaim:
    """A goal's text, read again with its macros folded. A theorem's are local, to be told from the user's."""

    def __init__(self, goal: Goal) -> None:
        self.goal, claim = goal, goal.claim
        sizes = AnySizes(goal.context.sizes)
        self._users, self._own = elaborators(claim, goal.problem, goal.context, sizes, folds_macros=True)
        self._settings = {name: self._own.scope.terms[name] for name in getattr(claim, "settings", ())}
        constants = {name: self.macro(name, term) for name, term in self._settings.items()}
        self._own.scope = replace(self._own.scope, terms={**self._own.scope.terms, **constants})
        self.statement = self._with_own_macros(self._own.term(claim.statement))
        self._known = {hypothesis.text: hypothesis.term for hypothesis in goal.hypotheses}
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

    def hypotheses(self, texts: Iterable[str]) -> list[Term]:
        """The hypotheses with these texts. Any that the goal lacks, such as one that a proof added, is read now."""
        return [self._known.get(text) or self._users.term(Formula.of(text)) for text in texts]

    def definitions(self) -> list[Chain]:
        """An equation for each macro that is used, in the order in which they were given."""
        bodies = {name: self._with_own_macros(body) for name, body in self._own.expansions.items()} | self._settings
        found = {self.macro(name, bodies[name]): bodies[name] for name in self.goal.claim.let if name in bodies}
        users = self._users.expansions
        found = {Variable(name, role="macro"): users[name] for name in self.goal.problem.let if name in users} | found
        return [equation(name, body) for name, body in found.items() if name != body]


def write_statement(document: Document, written: WrittenClaim) -> None:
    """Raises InputError if the notation has a misspelt name."""
    goal, claim = written.goal, written.goal.claim
    document.notation.require_known(other_names(goal))
    is_theorem = isinstance(claim, Theorem) and claim.is_true and not claim.dropped
    hypotheses = [part for term in written.hypotheses(own.text for own in goal.hypotheses) for part in conjuncts(term)]
    if DOMAIN not in goal.context:  # Every point is in the domain.
        hypotheses = [hypothesis for hypothesis in hypotheses if not hypothesis.is_word("in_domain")]
    opening = _quantifiers(goal.context.givens)
    if hypotheses:
        opening += ["Assume that ", *in_words([[hypothesis] for hypothesis in hypotheses]), ". "]
    document.say(*opening, "Then" if opening else "It is claimed that", lead="Theorem." if is_theorem else "Claim.")
    document.show(*conjuncts(written.statement))
    if definitions := written.definitions():
        document.say("where")
        document.show(*definitions)
    if words := meanings(goal.terms):
        document.say("Here ", *in_words(words), ".")


def _quantifiers(givens: Iterable[Variable]) -> list[str | Term]:
    parts: list[str | Term] = []
    for kind, (one, several) in _GIVENS.items():
        if names := [[given] for given in givens if given.sort.kind == kind]:
            parts += ["Let ", *in_words(names), f" be any {one if len(names) == 1 else several}. "]
    return parts
