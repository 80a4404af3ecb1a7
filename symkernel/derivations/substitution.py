"""A formula with its sums written out and its quantities replaced by their values."""

from __future__ import annotations

from collections.abc import Container, Iterator

from flint import fmpq

from symkernel.derivations.ledger import Ledger
from symkernel.errors import UndecidedError
from symkernel.evaluation.builtins import as_list
from symkernel.evaluation.operators import SCALARS, as_vector
from symkernel.exact.matrices.lazy import LazyMatrix
from symkernel.language.tree import Node, call, literal, number, product_of, rewrite, substitute, sum_of
from symkernel.typeset.arithmetic import has_fraction, length, tidy

MOST_TERMS = 9
_MOST_CASES = 20_000
_TERMS_IN_FULL, _LENGTH_IN_FULL = 4, 120
_ELEMENTARY = ("abs", "sqrt", "exp", "log", "sin", "cos", "tanh", "clip")


def is_fold(node: Node, *labels: str) -> bool:
    return node.is_call(*labels) and bool(node.children) and node.children[0].kind == "each"


def instances(ledger: Ledger, each: Node) -> Iterator[Node]:
    """The body of a comprehension for each value of its variables."""
    body, *clauses = each.children
    if not clauses:
        yield body
        return
    first, rest = clauses[0], Node("each", [body, *clauses[1:]])
    if first.kind == "when":
        if ledger.value(first.children[0]):
            yield from instances(ledger, rest)
        return
    values = as_list(ledger.value(first.children[0]), "for")
    if len(values) > _MOST_CASES:
        raise UndecidedError("there are too many cases to write out")
    for value in values:
        is_point = type(value) is LazyMatrix and value.size[1] == 1
        tree = ledger.tree(as_vector(value) if is_point else value)
        if any(part.kind == "decimal" for part in tree.walk()):
            raise UndecidedError("a rounded value cannot be substituted")
        yield from instances(ledger, rewrite(substitute(rest, {first.label: tree}, heads=True), _with_plain_indices))


def _with_plain_indices(node: Node) -> Node:
    """The index t - 1 at t = 3 is written 2."""
    if node.kind not in ("item", "slice"):
        return node
    return node.rebuilt([rewrite(child, _added_up) for child in node.children])


def _added_up(node: Node) -> Node:
    if node.kind != "sum" or any(child.kind != "number" for child in node.children):
        return node
    terms = [child.label if sign == "+" else -child.label for sign, child in zip(node.label, node.children)]
    return number(sum(terms, fmpq(0)))


class Substitution:
    """`macros` have workings of their own, so inside another formula they are replaced whole."""

    def __init__(self, ledger: Ledger, macros: Container[Node]) -> None:
        self.ledger, self.macros = ledger, macros

    def with_values(self, node: Node) -> Node:
        """Never so that one fraction holds another."""
        if literal(node) is not None:
            return node
        if node.kind == "if":
            return self._part(node.children[0 if self.ledger.value(node.children[1]) else 2])
        if is_fold(node, "sum", "prod", "min", "max"):
            return self._written_out(node)
        if node.kind == "product" and "@" in node.label:
            return self._matrix_product(node)
        is_extreme = node.is_call("min", "max") and len(node.children) > 1 and node.children[-1].kind != "keyword"
        if node.kind not in ("sum", "negative", "power", "product") and not (is_extreme or node.is_call(*_ELEMENTARY)):
            return self._result(node)
        filled = node.rebuilt([self._part(child) for child in node.children])
        if filled.kind != "product" or "/" not in filled.label or not any(map(has_fraction, filled.children)):
            return tidy(filled)
        *factors, last = filled.children
        if filled.label[-1] == "/" and "/" not in filled.label[:-1] and (divisor := literal(last)):
            return tidy(product_of([number(1 / divisor), *factors]))
        return self._result(node)

    def term_by_term(self, node: Node) -> Node:
        if node.kind != "sum" or not all(map(self._is_scalar, node.children)):
            return node
        return tidy(node.rebuilt([self._result(term) for term in node.children]))

    def _part(self, node: Node) -> Node:
        return self._result(node) if node in self.macros else self.with_values(node)

    def _written_out(self, node: Node) -> Node:
        terms = list(instances(self.ledger, node.children[0]))
        if not 0 < len(terms) <= MOST_TERMS:
            return self._result(node)
        kept = [term for term in terms if node.label != "sum" or not self._vanishes(term)]
        filled = [self._part(term) for term in kept]
        if len(kept) > _TERMS_IN_FULL or sum(map(length, filled)) > _LENGTH_IN_FULL:
            filled = [self._result(term) for term in kept]
        if node.label in ("sum", "prod"):
            return tidy(sum_of(filled) if node.label == "sum" else product_of(filled))
        return call(node.label, *filled) if len(filled) > 1 else filled[0]

    def _matrix_product(self, node: Node) -> Node:
        """A quadratic form in an inverse, as a row times the solved column."""
        if len(node.children) < 3 or node.label[-2:] != ("@", "@") or not node.children[-2].is_call("inv"):
            return self._result(node)
        *scalars, row = node.children[:-2]
        if row.kind != "transpose" or "/" in node.label or not all(map(self._is_scalar, scalars)):
            return self._result(node)
        solved = Node("product", node.children[-2:], ("*", "@"))
        if self._is_scalar(solved) or self.ledger.value(solved).size[0] > MOST_TERMS:
            return self._result(node)
        factors = [self.ledger.tree(self.ledger.value(part)) for part in (row, solved)]
        scales = [factor.children[0] for factor in factors if factor.kind == "product"]
        matrices = [factor.children[1] if factor.kind == "product" else factor for factor in factors]
        scale = self._result(product_of([*scalars, *scales]))
        leading = [] if literal(scale) == 1 else [scale]
        return Node("product", [*leading, *matrices], ("*",) * (len(leading) + 1) + ("@",))

    def _vanishes(self, term: Node) -> bool:
        """A term such as the distance of a member from itself, which nobody would write down."""
        differences = (part for part in term.walk() if part.kind == "sum" and part.label == ("+", "-"))
        return any(part.children[0] == part.children[1] for part in differences) and self.ledger.value(term) == fmpq(0)

    def _is_scalar(self, node: Node) -> bool:
        return type(self.ledger.value(node)) in SCALARS

    def _result(self, node: Node) -> Node:
        """The value of a number or of a named thing. Any other formula stays as it is."""
        is_named = (node.kind in ("name", "item") and node.label != "I") or node in self.macros
        if is_named or node.is_call("project", "share") or self._is_scalar(node):
            return self.ledger.tree(self.ledger.value(node))
        return node
