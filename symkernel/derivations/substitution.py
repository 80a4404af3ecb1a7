"""A formula with its sums written out and its quantities replaced by their values."""

from __future__ import annotations

from collections.abc import Container, Iterator
from itertools import islice

from flint import fmpq

from symkernel.derivations.ledger import Ledger
from symkernel.derivations.shapes import has_fraction, is_computed, is_named, solved_part
from symkernel.errors import InputError, LimitError, UndecidedError
from symkernel.evaluation.conditionals import is_in_pieces
from symkernel.evaluation.function import Function
from symkernel.evaluation.operators import SCALARS, Value, as_vector
from symkernel.evaluation.unrolling import instances
from symkernel.exact.matrices.lazy import LazyMatrix
from symkernel.language.building import folded_loop, literal, number, product_of, sum_of
from symkernel.language.functions import MAXIMUM, MINIMUM, PRODUCT_OF_ALL, TOTAL
from symkernel.language.operators import IF, INDEX, NEGATIVE, POWER, PRODUCT, SLICE, SUM, TRANSPOSE, WHERE
from symkernel.language.sorts import EVERY_SIZE, FUNCTION
from symkernel.language.substitution import rewrite
from symkernel.language.terms import Applied, Binder, Number, Term, Variable
from symkernel.language.tidying import tidy, times
from symkernel.typeset.forms import as_function, is_rounded, length

MOST_TERMS = 9
_TERMS_IN_FULL, _LENGTH_IN_FULL = 4, 120


def cases_of(ledger: Ledger, loop: Binder) -> Iterator[Term]:
    """The body of a comprehension for each value of its variables."""

    def written(value: Value) -> Term:
        is_point = type(value) is LazyMatrix and value.size[1] == 1
        if is_rounded(term := ledger.exact_term(as_vector(value) if is_point else value)):
            raise UndecidedError("a rounded value cannot be substituted")
        if changes_kernel and term.uses("K"):
            raise UndecidedError("inside this where, K is another kernel")
        return as_function(term) if type(value) is Function else term

    changes_kernel = any(part.word is WHERE and "kernel" in part.marks for part in loop.walk())
    if any(variable and variable.sort.is_points for variable in loop.variables):
        raise UndecidedError("a written list of numbers would be one point")
    try:
        yield from (rewrite(case, _with_plain_indices) for case in instances(loop, ledger.value, written))
    except LimitError:
        raise
    except InputError:
        raise UndecidedError("a value of this loop cannot be written in the place of its variable") from None


def _with_plain_indices(term: Term) -> Term:
    """The index t - 1 at t = 3 is written 2."""
    if term.word is None or not (term.word.form == "item" or term.word in (INDEX, SLICE)):
        return term
    kept = 1 if term.word is INDEX else 0
    return term.rebuilt([*term.parts[:kept], *(rewrite(index, _added_up) for index in term.parts[kept:])])


def _added_up(term: Term) -> Term:
    values = [part.value for part in term.parts if isinstance(part, Number)]
    if term.word is not SUM or len(values) < len(term.parts):
        return term
    return number(sum((value if sign == "+" else -value for sign, value in zip(term.marks, values)), fmpq(0)))


class Substitution:
    """`macros` have workings of their own, so inside another formula they are replaced whole."""

    def __init__(self, ledger: Ledger, macros: Container[Term]) -> None:
        self.ledger, self.macros = ledger, macros

    def with_values(self, term: Term) -> Term:
        """The formula with values put in, but never so that one fraction holds another."""
        if literal(term) is not None:
            return term
        if term.word is IF and not is_in_pieces(term):
            return self._part(term.parts[0 if self.ledger.value(term.parts[1]) else 2])
        if loop := folded_loop(term):
            return self._written_out(term, loop)
        if term.word is PRODUCT and "@" in term.marks:
            if all(map(_is_given_matrix, term.parts)):
                return term.rebuilt([self.ledger.term_of(self.ledger.value(part)) for part in term.parts])
            return self._matrix_product(term)
        if term.word not in (SUM, NEGATIVE, POWER, PRODUCT) and not _is_function_of_numbers(term):
            return self._result(term)
        filled = term.rebuilt([self._part(part) for part in term.parts])
        if filled.word is not PRODUCT or "/" not in filled.marks or not any(map(has_fraction, filled.parts)):
            return tidy(filled)
        *factors, last = filled.parts
        if filled.marks[-1] == "/" and "/" not in filled.marks[:-1] and (divisor := literal(last)):
            return times(number(1 / divisor), *factors)
        return self._result(term)

    def term_by_term(self, term: Term) -> Term:
        if term.word is not SUM or not all(map(self._is_scalar, term.parts)):
            return term
        return tidy(term.rebuilt(list(map(self._result, term.parts))))

    def _part(self, term: Term) -> Term:
        return self._result(term) if term in self.macros else self.with_values(term)

    def _written_out(self, fold: Term, loop: Binder) -> Term:
        cases = list(islice(cases_of(self.ledger, loop), MOST_TERMS + 1))
        if not 0 < len(cases) <= MOST_TERMS:
            return self._result(fold)
        kept = [case for case in cases if fold.word is not TOTAL or not self._vanishes(case)]
        filled = list(map(self._part, kept))
        if any(map(is_rounded, filled)) and all(map(self._is_scalar, kept)):
            filled = self.ledger.terms_of(list(map(self.ledger.value, kept)))
        elif len(kept) > _TERMS_IN_FULL or sum(map(length, filled)) > _LENGTH_IN_FULL:
            filled = list(map(self._result, kept))
        if fold.word in (TOTAL, PRODUCT_OF_ALL):
            return tidy(sum_of(filled) if fold.word is TOTAL else product_of(filled))
        if fold.word not in (MINIMUM, MAXIMUM):
            return fold
        return Applied(fold.word, filled) if len(filled) > 1 else filled[0]

    def _matrix_product(self, term: Term) -> Term:
        """A quadratic form in an inverse, as a row times the solved column."""
        if (solved := solved_part(term)) is None or term.marks[-2] != "@":
            return self._result(term)
        *scalars, row = term.parts[:-2]
        if row.word is not TRANSPOSE or "/" in term.marks or not all(map(self._is_scalar, scalars)):
            return self._result(term)
        if self._is_scalar(solved) or self.ledger.value(solved).size[0] > MOST_TERMS:
            return self._result(term)
        factors = [self.ledger.term_of(self.ledger.value(part)) for part in (row, solved)]
        scales = [factor.parts[0] for factor in factors if factor.word is PRODUCT]
        matrices = [factor.parts[1] if factor.word is PRODUCT else factor for factor in factors]
        scale = self._result(product_of([*scalars, *scales]))
        leading = [] if literal(scale) == 1 else [scale]
        return Applied(PRODUCT, [*leading, *matrices], "*" * len(leading) + "*@")

    def _vanishes(self, term: Term) -> bool:
        """Whether it is a term such as the distance of a member from itself, which nobody would write down."""
        differences = (part for part in term.walk() if part.word is SUM and part.marks == ("+", "-"))
        return any(part.parts[0] == part.parts[1] for part in differences) and self.ledger.value(term) == fmpq(0)

    def _is_scalar(self, term: Term) -> bool:
        return type(self.ledger.value(term)) in SCALARS

    def _result(self, term: Term) -> Term:
        """The value of a number or of a named thing. Any other formula stays as it is."""
        is_call = term.word is not None and term.word.form == "call" and is_computed(term.word)
        has_name = (is_named(term) and term.sort.rows != EVERY_SIZE) or (is_call and term.sort == FUNCTION)
        if has_name or term in self.macros or self._is_scalar(term):
            return self.ledger.term_of(self.ledger.value(term))
        return term


def _is_function_of_numbers(term: Term) -> bool:
    """Whether it is a scalar function whose arguments are all written out."""
    if term.word in (MINIMUM, MAXIMUM):
        return len(term.parts) > 1 and not term.marks
    return term.word is not None and term.word.scalar is not None


def _is_given_matrix(term: Term) -> bool:
    """Whether it is a given matrix or column, or the transpose of one."""
    own = term.parts[0] if term.word is TRANSPOSE else term
    return isinstance(own, Variable) and own.sort.kind == "matrix"
