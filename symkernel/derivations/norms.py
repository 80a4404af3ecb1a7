"""The workings of a norm or an inner product."""

from __future__ import annotations

from itertools import islice

from flint import fmpq

from symkernel.derivations.builder import DocumentBuilder
from symkernel.derivations.quantities import MOST_SECTIONS, has_ridge, sections
from symkernel.derivations.rounding import as_printed
from symkernel.derivations.shapes import is_named, is_section
from symkernel.evaluation.function import Function, Monomials
from symkernel.exact.matrices.elimination import pseudo_inverse, rank
from symkernel.exact.matrices.matrix import from_rows
from symkernel.exact.numbers.quotient import ONE, Scalar
from symkernel.exact.numbers.scalars import divide, is_zero
from symkernel.language.arguments import sides
from symkernel.language.building import applied, number, power, sum_of, word
from symkernel.language.definitions import filled
from symkernel.language.terms import Term
from symkernel.language.tidying import tidy, times
from symkernel.spaces.formulas import point_term
from symkernel.spaces.kernel import Kernel, Sections
from symkernel.typeset.document import equation
from symkernel.typeset.forms import as_function, length
from symkernel.typeset.glossary import schema

_SAMPLES = 60
_LONGEST_EXPANSION = 90


def write_inner_product(builder: DocumentBuilder, term: Term) -> None:
    """Expand the first function in sections. The reproducing property then needs only values of the second."""
    ledger, count = builder.ledger, 1 if term.is_word("norm2") else 2
    first, second = term.parts[0], term.parts[count - 1]
    kernel_name = term.parts[count] if len(term.parts) > count else word("K")
    if term == filled("norm2(fit)") and has_ridge(builder):
        builder.show(
            ledger.chain(term, (filled("sum(alpha[t] * fit(x[t]) for t in steps)"), "the reproducing property"))
        )
        return
    if not ledger.is_exact:
        builder.show(ledger.chain(term))
        return
    kernel, function = ledger.value(kernel_name), ledger.evaluator.function(ledger.value(first))
    formula = ledger.term_of(function)
    if count == 1 and (
        formula == number(0) or (kernel, as_printed(ledger.term_of(function.scaled(-ONE)))) in builder.done
    ):
        return  # nothing to work, or the norm of its negative is worked already
    if count == 1:
        builder.done.add((kernel, as_printed(formula)))
    section, other = (second, first) if is_section(second) else (first, second)
    if is_section(section) and kernel_name.is_word("K") and is_named(other) and not sides(other):
        value = applied(as_function(other), section.parts[2])
        builder.show(ledger.chain(term, (value, "the reproducing property")))
        builder.note(ledger.chain(value))
        return
    rows = _spanning_points(builder, kernel, function)
    if rows is None:
        builder.show(ledger.chain(first))
        builder.show(ledger.chain(term, *_by_coefficients(builder, term, kernel, function)))
        return
    weights = _weights(kernel, function, rows)
    expansion = sections(builder, kernel_name, weights, list(map(point_term, rows)))
    values = ledger.evaluator.function(ledger.value(second)).at(from_rows(rows, kernel.dimension)).entries
    reproduced = ledger.combination([(weight, [ledger.term_of(value)]) for weight, value in zip(weights, values)])
    if max(length(expansion), length(reproduced)) > _LONGEST_EXPANSION:
        builder.show(ledger.chain(term))
        return
    ledger.require_value(first, expansion)
    if builder.is_new("norms"):
        rule = schema("inner(g, K(x, u)) == g(u)")
        words = "A function is expanded in sections of the kernel, and the reproducing property "
        builder.document.say(words, rule, " does the rest.", lead="Norms.")
    forms = [formula] if formula == expansion else [formula, expansion]
    ledger.require_value(first, formula)
    builder.show(equation(first, *forms), ledger.chain(term, reproduced))


def _weights(kernel: Kernel, function: Function, rows: list[list[Scalar]]) -> list[Scalar]:
    """Those of the combination of sections that agrees with the function at their points."""
    points = from_rows(rows, kernel.dimension)
    return (pseudo_inverse(kernel.gram(points)) @ function.at(points)).entries


def _awkwardness(point: list[fmpq]) -> tuple[bool, fmpq]:
    """Small natural numbers come first, as in the paper's example."""
    return any(value < 0 or value.q > 1 for value in point), max(map(abs, point))


def _spanning_points(builder: DocumentBuilder, kernel: Kernel, function: Function) -> list[list[Scalar]] | None:
    """Few simple points whose sections span the function."""
    rows: list[list[Scalar]] = []
    if kernel.expansion() is None:
        for basis, _ in function.parts:
            if not isinstance(basis, Sections) or basis.kernel is not kernel:
                return None
            rows += [row for row in basis.points.rows() if row not in rows]
        return rows if 0 < len(rows) <= MOST_SECTIONS else None
    size = builder.setting.space(kernel).dimension
    if not 0 < size <= MOST_SECTIONS:
        return None
    for point in sorted(map(list, islice(kernel.samples(), _SAMPLES)), key=_awkwardness):
        if rank(kernel.gram(from_rows([*rows, point], kernel.dimension))) > len(rows):
            rows.append(list(point))
        if len(rows) == size:
            return rows
    return None


def _by_coefficients(
    builder: DocumentBuilder, term: Term, kernel: Kernel, function: Function
) -> list[tuple[Term, str]]:
    """For a kernel that is diagonal in monomials: the squared coefficients, each over the kernel's own."""
    expansion, found = kernel.expansion(), function.in_monomials()
    if not term.is_word("norm2") or not found or not expansion or not isinstance(expansion.basis, Monomials):
        return []
    weights = dict(zip(expansion.basis.exponents, expansion.sigma.diagonal()))
    terms = []
    for exponents, coefficient in zip(found[0].exponents, found[1].entries):
        if exponents in weights and not is_zero(weights[exponents]) and coefficient != fmpq(0):
            scale = builder.ledger.term_of(divide(ONE, weights[exponents]))
            terms.append(times(scale, tidy(power(builder.ledger.term_of(coefficient), 2))))
    is_diagonal = hasattr(expansion.sigma, "values")
    return [(sum_of(terms), "the monomials are orthogonal")] if is_diagonal else []
