"""The terms that exercises are made of. A polynomial comes as its coefficients, from the constant term up."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from math import prod
from typing import Any

from flint import fmpq

from symkernel.errors import UndefinedError
from symkernel.evaluation.data import value_of
from symkernel.language.arguments import Y, argument
from symkernel.language.building import ZERO, is_scalar_product, literal, number, power, product_of
from symkernel.language.context import EVERY_PART
from symkernel.language.definitions import filled
from symkernel.language.elaboration import Elaborator
from symkernel.language.formulas import Formula
from symkernel.language.operators import COMPARE, NEGATIVE, POWER, PRODUCT, SUM
from symkernel.language.scope import Scope
from symkernel.language.sorts import FUNCTION, KERNEL, NUMBER, TRUTH, list_sort
from symkernel.language.substitution import rewrite, substitute
from symkernel.language.terms import ANY_SIZES, Applied, Term, Variable
from symkernel.language.tidying import signed_sum, tidy, without_sign
from symkernel.spaces.constants import combination

ARITHMETIC = frozenset([NEGATIVE, SUM, PRODUCT, POWER])
_X = argument("x", of_x=True)
_MEMBERS = Applied(SUM, [filled("kernel[1]"), filled("kernel[2]")], "++", KERNEL)
# The names that every sheet may use. A claim can neither add nor compare kernels, so the last is given its sorts here.
_NAMES: dict[str, Term] = {
    "b": Variable("b", list_sort(NUMBER)),
    "c": Variable("c", list_sort(NUMBER)),
    "g": Variable("g", FUNCTION),
    "K_is_the_sum": Applied(COMPARE, [filled("K"), _MEMBERS], ["=="], TRUTH),
}


def polynomial(coefficients: Sequence[int], variables: Sequence[Term] = (_X,)) -> Term:
    """The sum of `coefficients[k]` times the k-th power of each variable."""
    powers = [[power(variable, k) for variable in variables if k] for k in range(len(coefficients))]
    return combination(list(zip(map(fmpq, coefficients), powers)))


def diagonal_kernel(weights: Sequence[int]) -> Term:
    """The sum of `weights[k] * x^k * y^k`."""
    return polynomial(weights, (_X, Y))


def sum_of_sections(weights: Sequence[int], points: Sequence[int], coefficients: Sequence[Any]) -> list[Any]:
    """The polynomial that is the sum of `coefficients[t] * K(x, points[t])`, for a diagonal kernel."""
    return [weight * sum(c * point**k for c, point in zip(coefficients, points)) for k, weight in enumerate(weights)]


def written(text: str, /, **terms: Term) -> Term:
    """The term of a formula on a sheet, with these terms for these names.

    A plain y is the second argument of a kernel, and any other new name is a symbol.
    """
    term = Elaborator(Scope(EVERY_PART, terms=_NAMES | terms, any_symbol=True), ANY_SIZES).term(Formula.of(text))
    return substitute(term, {Variable("y"): Y})


def plainly(term: Term) -> Term:
    """Without the factors 1, the terms 0 and the doubled signs that drawn numbers leave in a formula."""
    return rewrite(term, _plain)


def collected(term: Term) -> Term:
    """Written plainly, and with its arithmetic on numbers done."""

    def rule(part: Term) -> Term:
        if not part.free and part.words <= ARITHMETIC and literal(part) is None:
            with suppress(UndefinedError):
                if isinstance(value := value_of(part), fmpq):
                    return number(value)
        return _plain(_with_one_coefficient(part))

    return rewrite(term, rule)


def _with_one_coefficient(term: Term) -> Term:
    """Such as 6*x*y for 2*x*(3*y)."""

    def factors(part: Term) -> list[Term]:
        is_product = part.word is PRODUCT and set(part.marks) == {"*"}
        return [factor for inner in part.parts for factor in factors(inner)] if is_product else [part]

    numbers = [value for value in map(literal, factors(term)) if value is not None]
    others = [factor for factor in factors(term) if literal(factor) is None]
    return product_of([number(prod(numbers)), *others]) if numbers and others else term


def _plain(term: Term) -> Term:
    # A zero matrix, list or kernel is not the number 0.
    if term.word is SUM and term.sort.kind not in ("matrix", "list", "kernel"):
        kept = [(mark == "-", part) for mark, part in zip(term.marks, term.parts) if not _is_zero(part)]
        term = signed_sum(kept)
    if is_scalar_product(term):
        signs, factors = zip(*map(without_sign, term.parts))
        return signed_sum([(sum(signs) % 2 == 1, tidy(term.rebuilt(factors)))])
    return tidy(term)


def _is_zero(term: Term) -> bool:
    factors = zip(term.marks, term.parts) if is_scalar_product(term) else [("*", term)]
    return any(mark == "*" and factor == ZERO for mark, factor in factors)


def prose(text: str, /, **terms: Term) -> list[str | Term]:
    """The words of a text, and the terms of the formulas that stand between its dollar signs."""
    return [written(piece, **terms) if k % 2 else piece for k, piece in enumerate(text.split("$")) if piece]
