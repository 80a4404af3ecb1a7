"""Values as terms, and chains of equalities that are checked before they can be printed."""

from __future__ import annotations

from contextlib import suppress

from flint import arb

from symkernel.derivations.arithmetic import common_scale, pulled_out
from symkernel.errors import UndecidedError, UndefinedError
from symkernel.evaluation.function import Function
from symkernel.evaluation.operators import SCALARS, Value
from symkernel.exact.deciding.signs import certified_digits
from symkernel.exact.matrices.lazy import LazyMatrix
from symkernel.exact.numbers.case import ImpreciseError, OverlapError, current
from symkernel.exact.numbers.quotient import ONE, Quotient, Scalar, lowest_terms
from symkernel.exact.numbers.scalars import divide
from symkernel.language.building import list_of, number, product_of, related, word
from symkernel.language.substitution import replaced
from symkernel.language.terms import Term
from symkernel.language.text import text_of
from symkernel.problems.problem import DEFAULT_RIDGE
from symkernel.spaces.evaluator import ClaimEvaluator
from symkernel.spaces.formulas import function_term, point_term, scalar_term, section_term
from symkernel.spaces.kernel import Kernel, Sections
from symkernel.typeset.document import Chain, Step
from symkernel.typeset.forms import decimal, is_rounded, matrix

_DIGITS = 8
_MOST_CELLS = 2_500


def _false_step(left: Term, relation: str, right: Term) -> AssertionError:
    statement = f"{text_of(left)} {relation} {text_of(right)}"
    return AssertionError(f"a derivation was about to print {statement}, which is false")


class Ledger:
    """Works in the current case. With balls, only definitions are called equal, and values are certified digits."""

    def __init__(self, evaluator: ClaimEvaluator) -> None:
        self.evaluator = evaluator
        self.is_exact = current().precision is None
        self._kernel_names: dict[Kernel, Term] = {}

    def value(self, term: Term) -> Value:
        return self.evaluator.value(term)

    def truth(self, term: Term) -> bool | None:
        """None if it depends on the symbols, or if the enclosures overlap."""
        try:
            return bool(self.value(term))
        except UndecidedError:
            return None

    def term_of(self, value: Value) -> Term:
        """The value as a page shows it. Raises UndecidedError if it cannot be shown."""
        if type(value) is arb:
            return decimal(certified_digits(value, _DIGITS))
        if type(value) in SCALARS:
            return scalar_term(value)
        if type(value) is Function:
            return self._function_term(value)
        if isinstance(value, list):
            return list_of(list(map(self.term_of, value)))
        if type(value) is not LazyMatrix or value.shape is None or not 0 < value.size[0] * value.size[1] <= _MOST_CELLS:
            raise UndecidedError("this value is not one to print")
        scale = common_scale(value.dense.entries)
        whole = value.dense if scale is None else value.dense.scaled(divide(ONE, scale))
        cells = matrix([list(map(self.term_of, row)) for row in whole.rows()])
        return cells if scale is None else product_of([scalar_term(scale), cells])

    def _function_term(self, function: Function) -> Term:
        if function.in_monomials():
            return function_term(function, pulled_out)
        pairs: list[tuple[Scalar, list[Term]]] = []
        for basis, weights in function.parts:
            if not isinstance(basis, Sections):
                raise UndecidedError("this function is known only by its values")
            head = self._kernel_name(basis.kernel)
            sections = [[section_term(head, point_term(point))] for point in basis.points.rows()]
            pairs += zip(weights.entries, sections)
        return pulled_out(pairs)

    def name_kernel(self, term: Term) -> None:
        """From now on, the sections of this kernel are written with this term."""
        with suppress(UndecidedError, UndefinedError):
            self._kernel_names.setdefault(self.value(term), term)

    def _kernel_name(self, kernel: Kernel) -> Term:
        setting = self.evaluator.setting
        if kernel is setting.kernel:
            return word("K")
        if kernel in setting.kernels:
            return word("kernel[]", number(setting.kernels.index(kernel) + 1))
        if kernel in self._kernel_names:
            return self._kernel_names[kernel]
        raise UndecidedError("this kernel has no name")

    def result(self, term: Term) -> Term:
        """The value of a term as another term, which has been evaluated in its turn and found equal."""
        found = self.term_of(self.value(term))
        if not is_rounded(found):
            self.require_equal(term, found)
        return found

    def require_equal(self, left: Term, right: Term) -> None:
        if not self._are_equal(self.value(left), self.value(right)):
            raise _false_step(left, "==", right)

    def _are_equal(self, left: Value, right: Value) -> bool:
        """Polynomials are compared by their coefficients first, which puts no condition on the symbols."""
        if type(left) is type(right) is Function:
            difference = (left + right.scaled(-ONE)).in_monomials()
            if difference and difference[1].is_zero():
                return True
        return self.evaluator.equal(left, right)

    def require_definition(self, start: Term, formula: Term) -> None:
        """A definition needs no proof. It is checked all the same: exactly, or by balls that must overlap."""
        if self.is_exact:
            self.require_equal(start, formula)
            return
        with suppress(ImpreciseError):
            self.require_equal(start, formula)

    def related(self, left: Term, relation: str, right: Term, *, is_proved: bool = False) -> Step:
        """With `is_proved`, a verdict has shown it for every case, so it stands if this one case cannot tell."""
        truth = self.truth(related(left, relation, right))
        if truth is False:
            raise _false_step(left, relation, right)
        if truth is None and not is_proved:
            raise UndecidedError("this relation could not be checked")
        return Step(relation, right)

    def repeats(self, term: Term, *others: Term) -> bool:
        """Whether it is one of the others. The word for the ridge and the symbol that is its value count as one."""
        ridge: dict[Term, Term] = {word("a"): DEFAULT_RIDGE}
        return replaced(term, ridge) in (replaced(other, ridge) for other in others)

    def chain(self, start: Term, *steps: Term | tuple[Term, str], reason: str = "") -> Chain:
        """From `start` through these steps to its value. A step that repeats another is left out."""
        end = self._result_or_digits(start)
        kept: list[Step] = []
        for step in steps if self.is_exact and not is_rounded(end) else ():
            term, why = step if isinstance(step, tuple) else (step, "")
            if not self.repeats(term, start, end, *(earlier.term for earlier in kept)):
                self.require_equal(start, term)
                kept.append(Step("==", term, why))
        if not self.repeats(end, start):
            kept.append(Step("~" if is_rounded(end) else "==", end, reason))
        return Chain(start, kept)

    def _result_or_digits(self, term: Term) -> Term:
        """A closed form that cannot be checked gives way to certified digits."""
        try:
            return self.result(term)
        except OverlapError:
            if not (digits := self.rounded(term)):
                raise
            return digits[0].term

    def rounded(self, term: Term) -> list[Step]:
        """Certified digits of an irrational number, which a reader could not otherwise compare."""
        value = self.value(term)
        if type(value) is not Quotient or value.ring.symbols or type(lowest_terms(value)) is not Quotient:
            return []
        digits = certified_digits(value, _DIGITS)
        return [] if digits == "0" else [Step("~", decimal(digits))]
