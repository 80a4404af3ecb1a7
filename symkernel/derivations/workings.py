"""A statement worked through: the sides of each comparison, and then the relation that is true of them."""

from __future__ import annotations

from functools import partial
from itertools import islice

from symkernel.derivations.expressions import Expressions
from symkernel.derivations.indefinite import write_negative_form
from symkernel.derivations.reasons import write_reasons
from symkernel.derivations.substitution import cases_of
from symkernel.errors import UndecidedError
from symkernel.exact.numbers.quotient import Quotient
from symkernel.language.building import difference, folded_loop, literal, number, related, word
from symkernel.language.functions import ALL
from symkernel.language.operators import AND, COMPARE, NOT, OR
from symkernel.language.terms import Term
from symkernel.spaces.constants import scalar_term
from symkernel.typeset.document import Chain, Step
from symkernel.typeset.forms import is_rounded

_OPPOSITES = {"==": "!=", "!=": "==", "<": ">=", "<=": ">", ">": "<=", ">=": "<"}
_MOST_INSTANCES, _MOST_CASES = 4, 20_000


class Workings(Expressions):
    def work_out(self, term: Term) -> bool:
        if term.sort.kind != "truth":
            return super().work_out(term)
        self.statement(term, None)
        return self.ledger.truth(term) is not None

    def statement(self, term: Term, known: bool | None) -> None:
        """`known` is the statement's truth, where the verdict gives it. Only relations that are true are printed."""
        with self.optional():
            if term.word in (AND, OR) or folded_loop(term):
                self._compound(term, known)
            elif term.word is NOT:
                self.statement(term.parts[0], None if known is None else not known)
            elif term.word is COMPARE:
                self._comparison(term, known)
            elif meaning := self.definition(term):
                self.document.say("By definition, ", term, " means that ", meaning, ".")
                self.statement(meaning, known)
            else:
                self._predicate(term, known)

    def _predicate(self, term: Term, known: bool | None) -> None:
        """Such as psd(M) or member(g)."""
        truth = self.ledger.truth(term)
        if None not in (truth, known) and truth != known:
            raise AssertionError("the workings of a derivation contradict its verdict")
        truth = known if truth is None else truth
        if term.is_word("psd", "pd", "member"):
            self.work(term.parts[0])
        else:
            self.prepare_for(term)
        if term.is_word("member"):
            kernel = term.parts[1] if len(term.parts) > 1 else word("K")
            self.once(("basis", kernel), partial(self._basis, kernel))
        if term.is_word("pd") and truth is False and self.ledger.truth(word("psd", term.parts[0])):
            self.work(word("det", term.parts[0]))
        elif term.is_word("psd", "pd") and truth is False:
            with self.optional():
                write_negative_form(self, term.parts[0])
        elif term.is_word("psd") and truth:
            with self.optional():
                write_reasons(self, term.parts[0])
        if truth is not None:
            self.document.say("So " if truth else "So it is false that ", term, ".")

    def _basis(self, kernel: Term) -> None:
        if self.ledger.value(kernel).expansion() is not None:
            basis = self.ledger.result(word("basis", kernel))
            if not is_rounded(basis):
                self.document.say("The space of ", kernel, " has the basis ", basis, ".")

    def _compound(self, term: Term, known: bool | None) -> None:
        """All the parts, or the one that settles it."""
        is_all, loop = term.word in (AND, ALL), folded_loop(term)
        parts = list(islice(cases_of(self.ledger, loop), _MOST_CASES + 1) if loop else term.parts)
        if len(parts) > _MOST_CASES:
            raise UndecidedError("there are too many cases to write out")
        if not parts:
            self.document.say("There is no case of ", term, " to check.")
        if known != is_all:
            settling = next((part for part in parts if self.ledger.truth(part) == (not is_all)), None)
            if settling is not None:
                self.statement(settling, not is_all)
                return
        shown = parts[:_MOST_INSTANCES] if loop and len(parts) > _MOST_INSTANCES + 1 else parts
        for part in shown:
            self.statement(part, known if known == is_all else None)
        if len(shown) < len(parts) and known is not None:
            self.document.say(f"The other {len(parts) - len(shown):,} cases are decided in the same way.")

    def _comparison(self, term: Term, known: bool | None) -> None:
        for side in term.parts:
            self.work(side)
        chain = self._true_relations(term, known)
        if chain is None:
            return
        sides = [chain.start, *(step.term for step in chain.steps)]
        if all(step.relation == "==" for step in chain.steps) and any(map(self.is_value, sides)):
            self._equal_to_value(sides)
        elif len(sides) > 2 or not self._sign_of_difference(chain.start, chain.steps[0]):
            self.conclude(chain)

    def _true_relations(self, term: Term, known: bool | None) -> Chain | None:
        """The comparison if it is true, or else the opposite of the first link that fails. None if that is open."""
        ledger, steps = self.ledger, []
        for left, relation, right in zip(term.parts, term.marks, term.parts[1:]):
            truth = True if known else ledger.truth(related(left, relation, right))
            if truth is None and known is False and len(term.marks) == 1:
                truth = False
            if truth is None:
                return None
            if not truth:
                return Chain(left, [ledger.related(left, _OPPOSITES[relation], right, is_proved=known is False)])
            steps.append(ledger.related(left, relation, right, is_proved=bool(known)))
        if known is False:
            raise AssertionError("the workings of a derivation contradict its verdict")
        return Chain(term.parts[0], steps)

    def _equal_to_value(self, sides: list[Term]) -> None:
        """Each side has been worked, so only a form of the value that the reader has not met is news."""
        values = [side for side in sides if self.is_value(side)]
        start = next((side for side in sides if side not in values), sides[0])
        self.show(Chain(start, [Step("==", value) for value in values]))

    def _sign_of_difference(self, left: Term, step: Step) -> bool:
        """An inequality in symbols is shown by the factors of its difference. False if this is not one."""
        if step.relation in ("==", "!="):
            return False
        larger, smaller = (step.term, left) if step.relation[0] == "<" else (left, step.term)
        margin = larger if literal(smaller) == 0 else difference(larger, smaller)
        gap = self.ledger.value(margin)
        if type(gap) is not Quotient or not gap.ring.symbols:
            return False
        if is_rounded(self.ledger.term_of(gap)):
            return False
        factored = scalar_term(gap, factored=True)
        self.ledger.require_equal(margin, factored)
        steps = [] if self.ledger.repeats(factored, margin) else [Step("==", factored)]
        sign = Step(">=" if "=" in step.relation else ">", number(0), "for all admissible values")
        self.document.show(Chain(margin, [*steps, sign]))
        return True
