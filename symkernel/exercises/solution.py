"""Writing a worked solution. Every relation is checked exactly on the problem before it is printed."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from flint import fmpq

from symkernel.derivations.ledger import Ledger
from symkernel.evaluation.operators import as_vector
from symkernel.exercises.formulas import prose
from symkernel.exercises.marking import ValueKey
from symkernel.language.parser import parse
from symkernel.language.tree import Node, name, number, product_of
from symkernel.language.unparser import unparse
from symkernel.problems.evaluation import ClaimEvaluator, setting_of
from symkernel.problems.reading import read_problem
from symkernel.spaces.trees import signed_sum
from symkernel.typeset.arithmetic import filled_in
from symkernel.typeset.document import Chain, Document, equation


def _signed(is_negative: bool, node: Node) -> Node:
    return Node("negative", [node]) if is_negative else node


class Solution:
    def __init__(self, document: Document, keys: Mapping[str, Any]) -> None:
        self.document, self.problem = document, read_problem(keys)
        self.ledger = Ledger(ClaimEvaluator(setting_of(self.problem, 1)))
        self._shown: set[Node] = set()

    def define(self, label: str, node: Node) -> None:
        evaluator = self.ledger.evaluator
        evaluator.constants = {**evaluator.constants, label: self.ledger.value(node)}

    def value(self, text: str) -> Any:
        return self.ledger.value(parse(text))

    def key(self, text: str) -> ValueKey:
        def typed(value: Any) -> Node:
            if not hasattr(value, "shape"):
                return self.ledger.tree(value)
            return self.ledger.tree(as_vector(value) if value.size[1] == 1 else value.dense.rows())

        return ValueKey(unparse(typed(self.value(text))), self.problem)

    def require(self, statement: Node) -> Node:
        if not self.ledger.value(statement):
            raise AssertionError(f"a solution was about to print {statement!r}")
        return statement

    def say(self, text: str, *, lead: str = "", **parts: Node) -> None:
        words = prose(text, **parts)
        for word in words:
            if isinstance(word, Node) and word.kind == "compare":
                self.require(word)
        self.document.say(*words, lead=lead)

    def chain(self, start: str | Node, *steps: str | Node) -> Chain:
        """From `start` through these steps to its value."""
        first, *rest = (parse(step) if isinstance(step, str) else step for step in (start, *steps))
        self._shown.add(first)
        return self.ledger.chain(first, *rest)

    def show(self, *items: str | Chain) -> None:
        self.document.show(*(self.chain(item) if isinstance(item, str) else item for item in items))

    def result(self, text: str) -> Node:
        return self.ledger.result(parse(text))

    def has_shown(self, node: Node) -> bool:
        return node in self._shown

    def system(self, matrix: str, unknown: str, right: str) -> list[Chain]:
        """A linear system in numbers, and its solution, which keeps the name `unknown`."""
        rows, values = self.result(matrix), self.result(right)
        if unknown != "alpha":  # the problem knows that one by another route
            self.define(unknown, parse(f"inv({matrix}) @ ({right})"))
        vector = parse("alpha[:]" if unknown == "alpha" else unknown)
        self.ledger.require_equal(Node("product", [rows, vector], ("*", "@")), values)
        solved = self.ledger.result(filled_in("I @ v", v=vector) if unknown == "alpha" else vector)
        return [equation(Node("product", [rows, name(unknown)], ("*", "@")), values), equation(name(unknown), solved)]

    def added(self, start: str | Node, terms: Sequence[Node], *, after: Sequence[str] = ()) -> Chain:
        """A sum as it is set up, then term by term, then added. `after` are formulas that come first."""
        values = [self.ledger.value(term) for term in terms]
        written = signed_sum(
            [(True, term.children[0]) if term.kind == "negative" else (False, term) for term in terms],
        )
        return self.chain(start, *after, written, signed_sum([(v < 0, number(abs(v))) for v in values if v]))

    def products(self, left: str, right: str) -> list[Node]:
        """The terms of the dot product of two vectors."""
        vectors = (as_vector(self.value(text)) for text in (left, right))
        return [_signed(u < 0, product_of([number(abs(u)), number(v)])) for u, v in zip(*vectors)]

    def by_coefficients(self, product: str | Node, weights: Sequence[int]) -> Chain:
        """A `norm2` or an `inner` for the diagonal kernel with these weights, in which the powers are orthogonal."""
        node = parse(product) if isinstance(product, str) else product
        left, right = (self._coefficients(node.children[k]) for k in (0, node.label == "inner"))
        terms = []
        for k in sorted(left.keys() & right.keys()):
            u, v, weight = left[k], right[k], weights[k]
            is_square = node.label == "norm2"
            top = filled_in("u^2" if is_square else "u * v", u=number(u if is_square else abs(u)), v=number(v))
            form = "top" if weight == 1 else "top / weight" if u.q == v.q == 1 else "inverse * top"
            term = filled_in(form, top=top, weight=number(weight), inverse=number(fmpq(1, weight)))
            terms.append(_signed(u < 0 and not is_square, term))
        return self.added(node, terms)

    def _coefficients(self, node: Node) -> dict[int, fmpq]:
        found = self.ledger.evaluator.function(self.ledger.value(node)).in_monomials()
        assert found is not None
        return {exponents[0]: entry for exponents, entry in zip(found[0].exponents, found[1].entries) if entry}
