"""Values as trees, and chains of equalities that are checked before they can be printed."""

from __future__ import annotations

from contextlib import suppress

from flint import arb

from symkernel.errors import UndecidedError
from symkernel.evaluation.function import Function
from symkernel.evaluation.operators import SCALARS, Value
from symkernel.exact.deciding.signs import certified_digits
from symkernel.exact.matrices.lazy import LazyMatrix
from symkernel.exact.numbers.case import ImpreciseError, current
from symkernel.exact.numbers.quotient import ONE, Quotient, Scalar, lowest_terms
from symkernel.exact.numbers.scalars import divide
from symkernel.language.tree import Node, name, product_of, rewrite
from symkernel.language.unparser import unparse
from symkernel.problems.evaluation import ClaimEvaluator
from symkernel.spaces.kernel import Kernel, Sections
from symkernel.spaces.trees import function_tree, point_tree, scalar_tree
from symkernel.typeset.arithmetic import applied, common_scale, item, matrix_tree, pulled_out
from symkernel.typeset.document import Chain, Step, is_rounded

_DIGITS = 8
_MOST_CELLS = 2_500


def _as_claim(node: Node) -> Node:
    """The claim language writes a matrix as a list of rows."""
    return rewrite(node, lambda part: Node("list", part.children) if part.kind == "matrix" else part)


def _false_step(left: Node, relation: str, right: Node) -> AssertionError:
    statement = unparse(_as_claim(Node("compare", [left, right], (relation,))))
    return AssertionError(f"a derivation was about to print {statement}, which is false")


class Ledger:
    """Works in the current case. With balls, only definitions are called equal, and values are certified digits."""

    def __init__(self, evaluator: ClaimEvaluator) -> None:
        self.evaluator = evaluator
        self.is_exact = current().precision is None

    def value(self, node: Node) -> Value:
        return self.evaluator.value(_as_claim(node))

    def truth(self, node: Node) -> bool | None:
        """None if it depends on the symbols, or if the enclosures overlap."""
        try:
            return bool(self.value(node))
        except UndecidedError:
            return None

    def tree(self, value: Value) -> Node:
        if type(value) is arb:
            return Node("decimal", (), certified_digits(value, _DIGITS))
        if type(value) in SCALARS:
            return scalar_tree(value)
        if type(value) is Function:
            return self._function_tree(value)
        if type(value) is list:
            return Node("list", list(map(self.tree, value)))
        if type(value) is not LazyMatrix or value.shape is None or not 0 < value.size[0] * value.size[1] <= _MOST_CELLS:
            raise UndecidedError("this value is not one to print")
        scale = common_scale(value.dense.entries)
        whole = value.dense if scale is None else value.dense.scaled(divide(ONE, scale))
        matrix = matrix_tree([list(map(self.tree, row)) for row in whole.rows()])
        return matrix if scale is None else product_of([scalar_tree(scale), matrix])

    def _function_tree(self, function: Function) -> Node:
        if function.in_monomials():
            return function_tree(function, pulled_out)
        pairs: list[tuple[Scalar, list[Node]]] = []
        for basis, weights in function.parts:
            if not isinstance(basis, Sections):
                raise UndecidedError("this function is known only by its values")
            head = self._kernel_name(basis.kernel)
            sections = [[applied(head, name("x"), point_tree(point))] for point in basis.points.rows()]
            pairs += zip(weights.entries, sections)
        return pulled_out(pairs)

    def _kernel_name(self, kernel: Kernel) -> Node:
        setting = self.evaluator.setting
        if kernel is setting.kernel:
            return name("K")
        if kernel in setting.kernels:
            return item("kernel", setting.kernels.index(kernel) + 1)
        raise UndecidedError("this kernel has no name")

    def result(self, node: Node) -> Node:
        """The value of a node as a tree, which has been evaluated in its turn and found equal."""
        found = self.tree(self.value(node))
        if not is_rounded(found):
            self.require_equal(node, found)
        return found

    def require_equal(self, left: Node, right: Node) -> None:
        if not self._are_equal(self.value(left), self.value(right)):
            raise _false_step(left, "==", right)

    def _are_equal(self, left: Value, right: Value) -> bool:
        """Polynomials are compared by their coefficients first, which puts no condition on the symbols."""
        if type(left) is type(right) is Function:
            difference = (left + right.scaled(-ONE)).in_monomials()
            if difference and difference[1].is_zero():
                return True
        return self.evaluator.equal(left, right)

    def require_definition(self, start: Node, formula: Node) -> None:
        """A definition needs no proof. It is checked all the same: exactly, or by balls that must overlap."""
        if self.is_exact:
            self.require_equal(start, formula)
            return
        with suppress(ImpreciseError):
            self.require_equal(start, formula)

    def related(self, left: Node, relation: str, right: Node, *, is_proved: bool = False) -> Step:
        """With `is_proved`, a verdict has shown it for every case, so it stands if this one case cannot tell."""
        truth = self.truth(Node("compare", [left, right], (relation,)))
        if truth is False:
            raise _false_step(left, relation, right)
        if truth is None and not is_proved:
            raise UndecidedError("this relation could not be checked")
        return Step(relation, right)

    def chain(self, start: Node, *steps: Node | tuple[Node, str], reason: str = "") -> Chain:
        """From `start` through these steps to its value. A step that repeats another is left out."""
        end = self.result(start)
        kept: list[Step] = []
        for step in steps if self.is_exact else ():
            node, why = step if isinstance(step, tuple) else (step, "")
            if node not in (start, end, *(earlier.node for earlier in kept)):
                self.require_equal(start, node)
                kept.append(Step("==", node, why))
        if end != start:
            kept.append(Step("~" if is_rounded(end) else "==", end, reason))
        return Chain(start, kept)

    def rounded(self, node: Node) -> list[Step]:
        """Certified digits of an irrational number, which a reader could not otherwise compare."""
        value = self.value(node)
        if type(value) is not Quotient or value.ring.symbols or type(lowest_terms(value)) is not Quotient:
            return []
        digits = certified_digits(value, _DIGITS)
        return [] if digits == "0" else [Step("~", Node("decimal", (), digits))]
