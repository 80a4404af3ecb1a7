"""A claim made ready for one problem: a term, in a context that declares all its names and all its hypotheses."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from symkernel.language.canonical import canonical
from symkernel.language.context import INPUT_DIM, Context, Hypothesis
from symkernel.language.substitution import replaced
from symkernel.language.terms import Term, Variable
from symkernel.language.text import text_of
from symkernel.problems.claim import Claim
from symkernel.problems.problem import Problem


@dataclass(frozen=True)
class Goal:
    """`context` has the parts that the claim needs, the symbols, and the givens that it uses.

    Symbols that have a value are replaced by it in the conclusion and the hypotheses. `macros` has each macro that
    they use, expanded. Where the number of inputs is open, the claim is about each from `least_dimension` up.
    """

    claim: Claim
    problem: Problem
    context: Context
    conclusion: Term
    macros: Mapping[str, Term]
    least_dimension: int

    @property
    def hypotheses(self) -> tuple[Hypothesis, ...]:
        return self.context.hypotheses

    @property
    def terms(self) -> list[Term]:
        """The conclusion, and then the hypotheses."""
        return [self.conclusion, *(hypothesis.term for hypothesis in self.hypotheses)]

    @property
    def dimension(self) -> int | None:
        """The number of inputs, unless that is open."""
        return self.context.sizes.get(INPUT_DIM.name)

    @property
    def open_symbols(self) -> list[str]:
        return sorted(symbol.name for symbol in self.context.symbols if self.context.is_open(symbol))

    @property
    def open_givens(self) -> list[Variable]:
        return list(filter(self.context.is_open, self.context.givens))

    @property
    def is_closed(self) -> bool:
        """Whether no symbol and no given is left to vary."""
        return not (self.open_symbols or self.open_givens)

    def assuming(self, hypotheses: list[Hypothesis]) -> Goal:
        """The goal with these hypotheses in place of its own."""
        return replace(self, context=replace(self.context, hypotheses=tuple(hypotheses)))

    def also_assuming(self, terms: Sequence[Term]) -> Goal:
        """The goal with these hypotheses after its own."""
        return self.assuming([*self.hypotheses, *(Hypothesis(text_of(term), term, stated=True) for term in terms)])

    def as_written(self, term: Term) -> Term:
        """The term with the claim's longer macros named again, for a reader."""
        # Two expansions of one macro may differ in their bound variables.
        names = {(body.size, canonical(body)): name for name, body in self.macros.items() if body.size > 3}
        sizes = {size for size, _ in names}
        found = {part: names.get((part.size, canonical(part))) for part in term.walk() if part.size in sizes}
        return replaced(term, {part: Variable(name, part.sort, "macro") for part, name in found.items() if name})
