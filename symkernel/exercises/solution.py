"""Writing a worked solution. Every relation is checked exactly on the problem before it is printed."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from flint import fmpq

from symkernel.derivations.ledger import Ledger
from symkernel.evaluation.operators import Value, as_vector
from symkernel.exact.matrices.lazy import LazyMatrix
from symkernel.exact.numbers.quotient import symbol
from symkernel.exercises.formulas import prose, written
from symkernel.exercises.marking import ValueKey
from symkernel.language.arguments import Y
from symkernel.language.building import negative, number, power, product_of
from symkernel.language.context import TARGET
from symkernel.language.definitions import filled
from symkernel.language.operators import COMPARE
from symkernel.language.sorts import FUNCTION
from symkernel.language.terms import Term, Variable
from symkernel.language.text import text_of
from symkernel.language.tidying import signed_sum, without_sign
from symkernel.problems.reading import read_problem
from symkernel.spaces.evaluator import ClaimEvaluator, setting_of
from symkernel.typeset.document import Chain, Document, equation


class Solution:
    """It writes into a document, about the problem with these keys. Its texts may use the names that it has defined.

    A `target` gives the word f a value in a problem that is no ensemble.
    """

    def __init__(self, document: Document, keys: Mapping[str, Any], *, target: Term | None = None) -> None:
        self.document, self.problem = document, read_problem(keys)
        setting = setting_of(self.problem.context.with_values({} if target is None else {TARGET: target}))
        # With a symbol for y, `K(x, y) == …` is checked at every pair of points, and not only on the diagonal.
        self.ledger = Ledger(ClaimEvaluator(setting, {Y: symbol("y")}))
        self.shown: set[Term] = set()  # These are the terms that a chain has started from.
        self._names: dict[str, Term] = {}

    def term(self, formula: str | Term) -> Term:
        return written(formula, **self._names) if isinstance(formula, str) else formula

    def value(self, formula: str | Term) -> Value:
        return self.ledger.value(self.term(formula))

    def result(self, formula: str | Term) -> Term:
        """Its value, as a term to print."""
        return self.ledger.result(self.term(formula))

    def define(self, name: str, formula: str | Term) -> None:
        """From here on, the name stands for the value of the formula."""
        term, evaluator = self.term(formula), self.ledger.evaluator
        variable = Variable(name, FUNCTION if term.sort.of_x else term.sort)
        constants = {**evaluator.constants, variable: self.value(term)}
        # An evaluator remembers values, and those may be from the name's earlier meaning.
        self.ledger = Ledger(ClaimEvaluator(evaluator.setting, constants))
        self._names[name] = variable

    def key(self, text: str) -> ValueKey:
        """The key to a part that asks for this value."""
        return ValueKey(answer_term(self.ledger, self.term(text)), self.problem)

    def require(self, statement: str | Term) -> Term:
        """The statement, which must be true."""
        if not self.value(term := self.term(statement)):
            raise AssertionError(f"a solution was about to print {text_of(term)}")
        return term

    def say(self, text: str, *, lead: str = "", **terms: Term) -> None:
        """Add a paragraph, each of whose comparisons must be true."""
        parts = prose(text, **self._names, **terms)
        for part in parts:
            if isinstance(part, Term) and part.word is COMPARE:
                self.require(part)
        self.document.say(*parts, lead=lead)

    def show(self, *items: str | Chain) -> None:
        """Add a display. A formula stands for the chain from it to its value."""
        self.document.show(*(self.chain(item) if isinstance(item, str) else item for item in items))

    def chain(self, start: str | Term, *steps: str | Term) -> Chain:
        """The equalities from `start` through these steps to its value."""
        self.shown.add(first := self.term(start))
        return self.ledger.chain(first, *map(self.term, steps))

    def system(self, matrix: str, unknown: str, right: str) -> list[Chain]:
        """A linear system in numbers, and its solution, which keeps the name `unknown`."""
        rows, values = self.result(matrix), self.result(right)
        if unknown != "alpha":  # The problem has a route of its own to alpha.
            self.define(unknown, f"inv({matrix}) @ ({right})")
        vector = self.term("alpha[:]" if unknown == "alpha" else unknown)
        self.ledger.require_equal(product := filled("M @ v", M=rows, v=vector), values)
        return [equation(product, values), equation(vector, self.result(filled("I @ v", v=vector)))]

    def added(self, start: str | Term, terms: Sequence[Term], *, after: Sequence[str] = ()) -> Chain:
        """The chain through a sum as it is set up, and then term by term. `after` are formulas that come first."""
        values = [(value < 0, number(abs(value))) for value in map(self.value, terms) if value]
        return self.chain(start, *after, signed_sum(list(map(without_sign, terms))), signed_sum(values))

    def products(self, left: str, right: str) -> list[Term]:
        """The terms of the dot product of two vectors."""
        vectors = (as_vector(self.value(text)) for text in (left, right))
        return [_signed(u < 0, product_of([number(abs(u)), number(v)])) for u, v in zip(*vectors)]

    def by_coefficients(self, product: str | Term, weights: Sequence[int]) -> Chain:
        """The chain for a `norm2` or an `inner` of the diagonal kernel with these weights. Powers are orthogonal."""
        product = self.term(product)
        is_square = product.is_word("norm2")
        left, right = (self._coefficients(product.parts[k]) for k in (0, 0 if is_square else 1))
        terms = []
        for k in sorted(left.keys() & right.keys()):
            u, v, weight = left[k], right[k], weights[k]
            top = power(number(u), 2) if is_square else product_of([number(abs(u)), number(v)])
            form = "top" if weight == 1 else "top / weight" if u.q == v.q == 1 else "inverse * top"
            term = filled(form, top=top, weight=number(weight), inverse=number(fmpq(1, weight)))
            terms.append(_signed(u < 0 and not is_square, term))
        return self.added(product, terms)

    def _coefficients(self, polynomial: Term) -> dict[int, fmpq]:
        """Those that are not zero, by their exponents."""
        found = self.ledger.evaluator.function(self.value(polynomial)).in_monomials()
        assert found is not None
        return {exponents[0]: entry for exponents, entry in zip(found[0].exponents, found[1].entries) if entry}


def answer_term(ledger: Ledger, term: Term) -> Term:
    """The term's value, as a student would type it. A column is answered as a list."""
    value = ledger.value(term)
    if isinstance(value, LazyMatrix):
        value = as_vector(value) if value.size[1] == 1 else value.dense.rows()
    return ledger.term_of(value)


def _signed(is_negative: bool, term: Term) -> Term:
    return negative(term) if is_negative else term
