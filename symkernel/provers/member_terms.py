"""Statements about an ensemble as real arithmetic in the parts of their normal forms, with the signs that are plain."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

from symkernel.language.building import (
    ONE,
    TRUE,
    ZERO,
    each,
    folded_loop,
    is_scalar_product,
    literal,
    power,
    product_of,
    related,
    word,
)
from symkernel.language.definitions import by_definition
from symkernel.language.functions import TOTAL
from symkernel.language.operators import NEGATIVE, POWER, PRODUCT, SUM
from symkernel.language.terms import Applied, Number, Term, Variable
from symkernel.provers.arithmetic import Arithmetic
from symkernel.provers.formulas import Names, own_variable
from symkernel.provers.loops import loop_over
from symkernel.provers.members import Expander, meaning_of
from symkernel.provers.polynomials import MEMBERS, PER_MEMBER, Monomial, normal_form
from symkernel.provers.record import StuckError
from symkernel.provers.words import OF_VECTORS, unsupported, words_named
from symkernel.spaces.formulas import combination

# The expansion unfolds these three itself, so that a printed proof can still name them.
KEPT_WORDS = OF_VECTORS | words_named("fe Je Jm")
_SUMMED = own_variable("#")


class MemberTerms(Arithmetic):
    """Each part gets a new variable from `names`, or without them stands for itself. `facts` collects what is plain.

    `members` are variables of the proof that stand for any members.
    """

    def __init__(
        self,
        expander: Expander,
        members: Sequence[Variable],
        names: Names | None = None,
        *,
        has_nonnegative_weights: bool = False,
    ) -> None:
        self.expander, self.names, self.has_nonnegative_weights = expander, names, has_nonnegative_weights
        self.indices: dict[Term, str] = {member: member.name for member in members}
        self.parts: dict[Monomial, Term] = {}
        self.extremes: dict[Term, Term] = {}
        self.facts: list[Term] = []
        self.squares: dict[Term, Term] = {}

    def quantity(self, term: Term) -> Term | None:
        if term in self.indices:
            return term
        if term.is_word("min", "max") and len(term.parts) == 1:
            return self._extreme(term)
        try:
            found = self.expanded(term)
        except StuckError:
            if term.word is not None and (term.word.form == "syntax" or term.word.scalar is not None):
                return None  # Its parts may still be polynomials.
            raise
        self.facts += map(self.sign_of, self._squares_in(term))
        return found

    def sign_of(self, square: Term) -> Term:
        """The fact that the expansion of this square is not negative."""
        self.squares[fact := related(self.expanded(square), ">=", ZERO)] = square
        return fact

    def expanded(self, term: Term) -> Term:
        """The normal form of a polynomial term."""
        form = normal_form(self.expander.scalar(term, self.indices))
        return combination([(c, [self._power(*pair) for pair in Counter(parts).items()]) for parts, c in form.items()])

    def _power(self, part: Monomial, exponent: int) -> Term:
        if part[0] in (MEMBERS, PER_MEMBER):
            return power(word("n"), exponent if part[0] == MEMBERS else -exponent)
        if part[0].kind == "symbol":
            return power(Variable(part[0].labels[0]), exponent)
        if part not in self.parts:
            self.parts[part] = meaning_of(part) if self.names is None else self.names.fresh("S")
        return power(self.parts[part], exponent)

    def _squares_in(self, term: Term) -> Iterator[Term]:
        """The largest parts of a polynomial term that are plainly not negative."""
        if self._is_nonnegative(term):
            yield from [term] if literal(term) is None else []
        elif term.word in (SUM, NEGATIVE, PRODUCT, POWER):
            yield from (square for part in term.parts for square in self._squares_in(part))

    def _is_nonnegative(self, term: Term) -> bool:
        """Whether the form of a polynomial term shows that it is not negative."""
        if term.word is TOTAL and (loop := folded_loop(term)):
            return self._is_nonnegative(loop.body)
        if is_scalar_product(term) or (term.word is SUM and "-" not in term.marks):
            return all(map(self._is_nonnegative, term.parts))
        if term.word is POWER:
            return literal(term.parts[1]) == 2 or self._is_nonnegative(term.parts[0])
        if isinstance(term, Applied) and term.word.definition is not None:
            return self._is_nonnegative(by_definition(term))
        is_weight = term.is_word("w[]") and self.has_nonnegative_weights
        return is_weight or isinstance(term, Number) or term.is_word("norm2", "n")

    def weightings(self, member: Term) -> list[Term]:
        """Weights for a member that are known not to be negative."""
        weight = word("w[]", member)
        if self.expander.equal_weights:
            return [ONE]
        return [ONE, power(weight, 2), weight] if self.has_nonnegative_weights else [ONE, power(weight, 2)]

    def _extreme(self, term: Term) -> Term:
        """A new variable for it, which bounds every weighted mean of its terms."""
        loop = loop_over(term, "members", _SUMMED)
        if self.names is None or loop is None or loop.condition != TRUE or not term.free.isdisjoint(self.indices):
            raise unsupported(term)
        if term not in self.extremes:
            bound, clause = self.names.fresh("M"), (_SUMMED, word("members"))
            for weight in self.weightings(_SUMMED):
                total, mean = (
                    self.expanded(word("sum", each(body, clause))) for body in (weight, product_of([weight, loop.body]))
                )
                self.facts.append(related(mean, "<=" if term.is_word("max") else ">=", product_of([bound, total])))
            self.facts += [related(bound, ">=", ZERO)] if self._is_nonnegative(loop.body) else []
            self.extremes[term] = bound
        return self.extremes[term]
