"""Values as terms, and chains of equalities that are checked before they can be printed."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import nullcontext, suppress
from copy import copy

from flint import arb, fmpq

from symkernel.derivations.arithmetic import common_scale, pulled_out
from symkernel.derivations.equality import cancel_section_by_section, has_functions_of_symbols
from symkernel.derivations.rounding import DIGITS_IN_A_WIDE_MATRIX, Rounding, as_printed, in_digits
from symkernel.errors import InputError, UndecidedError, UndefinedError
from symkernel.evaluation.function import Function
from symkernel.evaluation.operators import SCALARS, Value
from symkernel.exact.deciding.signs import QUICK_PRECISIONS
from symkernel.exact.matrices.lazy import LazyMatrix
from symkernel.exact.numbers.case import ImpreciseError, OverlapError, current
from symkernel.exact.numbers.quotient import ONE, Quotient, Scalar, lowest_terms
from symkernel.exact.numbers.scalars import divide
from symkernel.language.building import difference, list_of, number, product_of, related, word
from symkernel.language.definitions import filled
from symkernel.language.operators import COMPARE
from symkernel.language.substitution import replaced
from symkernel.language.terms import Term
from symkernel.language.text import text_of
from symkernel.language.tidying import tidy, weighted_sum
from symkernel.problems.problem import DEFAULT_RIDGE
from symkernel.spaces.constants import Weighted, scalar_term
from symkernel.spaces.evaluator import ClaimEvaluator
from symkernel.spaces.formulas import function_term, point_term, section_term
from symkernel.spaces.kernel import Kernel, Sections
from symkernel.typeset.document import Chain, Step
from symkernel.typeset.forms import is_rounded, matrix

_MOST_CELLS = 2_500
_PENCIL = fmpq(1, 10**5)


def _false_step(left: Term, relation: str, right: Term) -> AssertionError:
    statement = f"{text_of(left)} {relation} {text_of(right)}"
    return AssertionError(f"a derivation was about to print {statement}, which is false")


class Ledger:
    """Works in the current case. With balls, only definitions are called equal, and values are certified digits.

    Without a `rounding`, every value that is known exactly is written exactly.
    """

    def __init__(self, evaluator: ClaimEvaluator, rounding: Rounding | None = None) -> None:
        self.evaluator, self.rounding = evaluator, rounding
        self.is_exact = current().precision is None
        self._kernel_names: dict[Kernel, Term] = {}

    def value(self, term: Term) -> Value:
        return self.evaluator.value(term)

    def truth(self, term: Term) -> bool | None:
        """None if it depends on the symbols, or if the enclosures overlap."""
        try:
            return None if self._may_hide_an_identity(term) else bool(self.value(term))
        except UndecidedError:
            return None

    def _may_hide_an_identity(self, term: Term) -> bool:
        """A generic case takes sin(u) and cos(u) for unrelated, so it would find a true identity in them false."""
        for part in term.walk() if self.is_exact else ():
            if part.word is not COMPARE or any(own.role == "bound" for own in part.free):
                continue
            for left, relation, right in zip(part.parts, part.marks, part.parts[1:]):
                with suppress(InputError, UndefinedError):  # Kernels and lists may have no difference.
                    if relation in ("==", "!=") and has_functions_of_symbols(self.value(difference(left, right))):
                        return True
        return False

    def term_of(self, value: Value) -> Term:
        """The value as a page shows it. Raises UndecidedError if it cannot be shown."""
        if type(value) in SCALARS:
            return self.terms_of([value])[0]
        if type(value) is Function:
            return self._function_term(value)
        if isinstance(value, list):
            are_numbers = all(type(item) in SCALARS for item in value)
            return list_of(self.terms_of(value) if are_numbers else list(map(self.term_of, value)))
        if type(value) is not LazyMatrix or value.shape is None or not 0 < value.size[0] * value.size[1] <= _MOST_CELLS:
            raise UndecidedError("this value is not one to print")
        entries, width = value.dense.entries, value.size[1]
        if self.rounding is not None and width > 2:
            cells = self.rounding._replace(digits=DIGITS_IN_A_WIDE_MATRIX).terms(entries)
        else:
            cells = self.terms_of(entries)
        scale = None if self._are_decimals(cells) else common_scale(entries)
        if scale is not None:
            cells = [scalar_term(divide(entry, scale)) for entry in entries]
        whole = matrix([cells[start : start + width] for start in range(0, len(cells), width)])
        return whole if scale is None else product_of([scalar_term(scale), whole])

    def terms_of(self, values: Sequence[Scalar]) -> list[Term]:
        """Numbers that stand together, as in a matrix or a column of a table."""
        if self.rounding is not None:
            return self.rounding.terms(values)
        return [in_digits(value) if type(value) is arb else scalar_term(value) for value in values]

    def _are_decimals(self, terms: Sequence[Term]) -> bool:
        """If so, they have no common denominator to pull out."""
        return any(map(is_rounded, terms)) or (self.rounding is not None and self.rounding.has_decimals)

    def combination(self, pairs: Weighted) -> Term:
        """A weighted sum, with its common denominator in front or with its weights in decimals."""
        pairs = [(weight, factors) for weight, factors in pairs if type(weight) is not fmpq or weight]
        is_last_try = (current().precision or 0) >= QUICK_PRECISIONS[-1]
        if is_last_try and any(
            type(weight) is arb and weight.contains(0) and not weight.is_zero() for weight, _ in pairs
        ):
            raise UndecidedError("a weight may be zero, and exact arithmetic would be slow to tell")
        weights = self.terms_of([weight for weight, _ in pairs])
        if not self._are_decimals(weights):
            return pulled_out(pairs)
        return tidy(weighted_sum(zip(weights, (product_of(factors) for _, factors in pairs))))

    def exact_term(self, value: Value) -> Term:
        """The value however long it is, for a place where it is a datum and no result."""
        exact = copy(self)
        exact.rounding = None
        return exact.term_of(value)

    def _function_term(self, function: Function) -> Term:
        if function.in_monomials():
            return function_term(function, self.combination)
        pairs: list[tuple[Scalar, list[Term]]] = []
        for basis, weights in function.parts:
            if not isinstance(basis, Sections):
                raise UndecidedError("this function is known only by its values")
            head = self._kernel_name(basis.kernel)
            sections = [[section_term(head, point_term(point))] for point in basis.points.rows()]
            pairs += zip(weights.entries, sections)
        return self.combination(pairs)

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
        self.require_value(term, found)
        return found

    def require_value(self, term: Term, written: Term) -> None:
        """What is written must have the term's value, once each decimal is taken for the number that it rounds."""
        if not is_rounded(written):
            self.require_equal(term, written)
            return
        with suppress(ImpreciseError, OverlapError):  # Balls must overlap, and the page says only "about".
            self.require_equal(term, written)

    def require_equal(self, left: Term, right: Term) -> None:
        if not self._are_equal(self.value(left), self.value(right)):
            raise _false_step(left, "==", right)

    def _are_equal(self, left: Value, right: Value) -> bool:
        """Polynomials are compared by their coefficients first, which puts no condition on the symbols."""
        if type(left) is type(right) is Function:
            difference = (left + right.scaled(-ONE)).in_monomials()
            if difference and difference[1].is_zero():
                return True
            if self.is_exact and cancel_section_by_section(left, right):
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
        ridge: dict[Term, Term] = {} if self.evaluator.setting.has_ridge_column else {word("a"): DEFAULT_RIDGE}
        first, *rest = (replaced(as_printed(own) if is_rounded(own) else own, ridge) for own in (term, *others))
        return first in rest

    def chain(self, start: Term, *steps: Term | tuple[Term, str], reason: str = "") -> Chain:
        """From `start` through these steps to its value. A step that repeats another is left out."""
        end = self._result_or_digits(start)
        kept: list[Step] = []
        for step in steps:
            term, why = step if isinstance(step, tuple) else (step, "")
            if self.repeats(term, start, end, *(earlier.term for earlier in kept)):
                continue
            if is_rounded(term):
                self.require_value(start, term)
                if is_rounded(end) and self._can_be_followed(term, end):
                    kept.append(Step("~", term, why))
            elif self.is_exact and not any(earlier.relation == "~" for earlier in kept):
                with suppress(OverlapError) if is_rounded(end) else nullcontext():
                    self.require_equal(start, term)
                    kept.append(Step("==", term, why))
        if not self.repeats(end, start):
            kept.append(Step("~" if is_rounded(end) else "==", end, reason))
        return Chain(start, kept)

    def _can_be_followed(self, step: Term, end: Term) -> bool:
        """Whether the step's decimals lead to five digits of the result. Where they cancel, it would mislead."""
        if type(value := self.value(end)) not in SCALARS:
            return True
        if type(value) is Quotient and value.ring.symbols:
            return False
        test = filled("abs(u - v) <= c * abs(v)", u=as_printed(step), v=as_printed(end), c=number(_PENCIL))
        try:
            return bool(self.truth(test))
        except UndefinedError:
            return False

    def _result_or_digits(self, term: Term) -> Term:
        """A closed form that cannot be checked gives way to certified digits."""
        try:
            return self.result(term)
        except OverlapError:
            if (digits := self._digits(term)) is None:
                raise
            return digits

    def rounded(self, term: Term) -> list[Step]:
        """Certified digits after a closed form of an irrational number, which a reader could not otherwise compare."""
        digits = self._digits(term)
        return [] if digits is None or is_rounded(self._result_or_digits(term)) else [Step("~", digits)]

    def _digits(self, term: Term) -> Term | None:
        value = self.value(term)
        if type(value) is not Quotient or value.ring.symbols or type(lowest_terms(value)) is not Quotient:
            return None
        return digits if is_rounded(digits := in_digits(value)) else None
