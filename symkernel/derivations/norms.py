"""The workings of a norm or an inner product."""

from __future__ import annotations

from itertools import islice

from flint import fmpq

from symkernel.derivations.notepad import Notepad
from symkernel.derivations.quantities import MOST_SECTIONS, sections
from symkernel.evaluation.function import Function, Monomials
from symkernel.exact.matrices.elimination import pseudo_inverse, rank
from symkernel.exact.matrices.matrix import from_rows
from symkernel.exact.numbers.quotient import ONE, Scalar
from symkernel.exact.numbers.scalars import divide, is_zero
from symkernel.language.parser import parse
from symkernel.language.tree import Node, name, number, product_of, sum_of
from symkernel.spaces.kernel import Kernel, Sections
from symkernel.spaces.trees import point_tree, raised
from symkernel.typeset.arithmetic import applied, length, pulled_out, tidy
from symkernel.typeset.document import equation
from symkernel.typeset.scopes import schema

_SAMPLES = 60
_LONGEST_EXPANSION = 90


def write_inner_product(pad: Notepad, node: Node) -> None:
    """Expand the first function in sections. The reproducing property then needs only values of the second."""
    ledger, count = pad.ledger, 1 if node.label == "norm2" else 2
    first, second = node.children[0], node.children[count - 1]
    kernel_name = node.children[count] if len(node.children) > count else name("K")
    if node == parse("norm2(fit)") and not is_zero(pad.setting.ridge):
        pad.show(ledger.chain(node, (parse("sum(alpha[t] * fit(x[t]) for t in steps)"), "the reproducing property")))
        return
    if not ledger.is_exact:
        pad.show(ledger.chain(node))
        return
    kernel, function = ledger.value(kernel_name), ledger.evaluator.function(ledger.value(first))
    formula = ledger.tree(function)
    if count == 1 and (formula == number(0) or (kernel, ledger.tree(function.scaled(-ONE))) in pad.done):
        return  # nothing to work, or the norm of its negative is worked already
    if count == 1:
        pad.done.add((kernel, formula))
    if _is_section(second) or _is_section(first):
        section, other = (second, first) if _is_section(second) else (first, second)
        if kernel_name.is_name("K") and other.kind in ("name", "item") and "x" not in other.free:
            value = applied(other, section.children[1])
            pad.show(ledger.chain(node, (value, "the reproducing property")))
            pad.note(ledger.chain(value))
            return
    rows = _spanning_points(pad, kernel, function)
    if rows is None:
        pad.show(ledger.chain(first))
        pad.show(ledger.chain(node, *_by_coefficients(pad, node, kernel, function)))
        return
    weights = _weights(kernel, function, rows)
    expansion = sections(kernel_name, weights, list(map(point_tree, rows)))
    values = ledger.evaluator.function(ledger.value(second)).at(from_rows(rows, kernel.dimension)).entries
    reproduced = pulled_out([(weight, [ledger.tree(value)]) for weight, value in zip(weights, values)])
    if max(length(expansion), length(reproduced)) > _LONGEST_EXPANSION:
        pad.show(ledger.chain(node))
        return
    ledger.require_equal(first, expansion)
    if pad.is_new("norms"):
        rule = schema("inner(g, K(x, u)) == g(u)")
        words = "A function is expanded in sections of the kernel, and the reproducing property "
        pad.document.say(words, rule, " does the rest.", lead="Norms.")
    forms = [formula] if formula == expansion else [formula, expansion]
    ledger.require_equal(first, formula)
    pad.show(equation(first, *forms), ledger.chain(node, reproduced))


def _weights(kernel: Kernel, function: Function, rows: list[list[Scalar]]) -> list[Scalar]:
    """Those of the combination of sections that agrees with the function at their points."""
    points = from_rows(rows, kernel.dimension)
    return (pseudo_inverse(kernel.gram(points)) @ function.at(points)).entries


def _is_section(node: Node) -> bool:
    if not node.is_call("K") or len(node.children) != 2 or not node.children[0].is_name("x"):
        return False
    return not any(part.is_name("x") for part in node.children[1].walk())


def _awkwardness(point: list[fmpq]) -> tuple[bool, fmpq]:
    """Small natural numbers come first, as in the paper's example."""
    return any(value < 0 or value.q > 1 for value in point), max(map(abs, point))


def _spanning_points(pad: Notepad, kernel: Kernel, function: Function) -> list[list[Scalar]] | None:
    """Few simple points whose sections span the function."""
    rows: list[list[Scalar]] = []
    if kernel.expansion() is None:
        for basis, _ in function.parts:
            if not isinstance(basis, Sections) or basis.kernel is not kernel:
                return None
            rows += [row for row in basis.points.rows() if row not in rows]
        return rows if 0 < len(rows) <= MOST_SECTIONS else None
    size = pad.setting.space(kernel).dimension
    if not 0 < size <= MOST_SECTIONS:
        return None
    for point in sorted(map(list, islice(kernel.samples(), _SAMPLES)), key=_awkwardness):
        if rank(kernel.gram(from_rows([*rows, point], kernel.dimension))) > len(rows):
            rows.append(list(point))
        if len(rows) == size:
            return rows
    return None


def _by_coefficients(pad: Notepad, node: Node, kernel: Kernel, function: Function) -> list[tuple[Node, str]]:
    """For a kernel that is diagonal in monomials: the squared coefficients, each over the kernel's own."""
    expansion, found = kernel.expansion(), function.in_monomials()
    if node.label != "norm2" or not found or not expansion or not isinstance(expansion.basis, Monomials):
        return []
    weights = dict(zip(expansion.basis.exponents, expansion.sigma.diagonal()))
    terms = []
    for exponents, coefficient in zip(found[0].exponents, found[1].entries):
        if exponents in weights and not is_zero(weights[exponents]) and coefficient != fmpq(0):
            scale = pad.ledger.tree(divide(ONE, weights[exponents]))
            terms.append(tidy(product_of([scale, tidy(raised(pad.ledger.tree(coefficient), 2))])))
    is_diagonal = hasattr(expansion.sigma, "values")
    return [(sum_of(terms), "the monomials are orthogonal")] if is_diagonal else []
