"""Values as trees, and chains of equalities that are checked before they can be printed."""

from __future__ import annotations

from collections.abc import Sequence

from flint import arb, fmpq

from symkernel.claims.evaluation import ClaimEvaluator
from symkernel.errors import UndecidedError
from symkernel.exact.case import current
from symkernel.exact.constants import certified_digits
from symkernel.exact.lazy import LazyMatrix
from symkernel.exact.quotient import Quotient, Scalar, lowest_terms
from symkernel.exact.scalars import divide
from symkernel.render.document import Chain, Step
from symkernel.spaces.function import Function
from symkernel.spaces.operators import SCALARS, Value
from symkernel.spaces.trees import combination, function_tree, scalar_tree
from symkernel.syntax.tree import Node, number, product_of, rewrite
from symkernel.syntax.unparser import unparse

_DIGITS = 8
_MOST_CELLS = 2_500


def is_rounded(node: Node) -> bool:
    return any(part.kind == "decimal" for part in node.walk())


def pulled_out(pairs: Sequence[tuple[Scalar, Sequence[Node]]]) -> Node:
    """A weighted sum with the common denominator of its weights in front, as in (1/12)(-23 u + 48 v)."""
    scale = _common_scale([weight for weight, _ in pairs])
    if scale is None or sum(type(weight) is not fmpq or bool(weight) for weight, _ in pairs) < 2:
        if all(factor.kind in ("name", "power") for _, factors in pairs for factor in factors):
            return combination(pairs)
        # A weight stays a fraction of its own before a section or a number.
        kept = [(w, list(factors)) for w, factors in pairs if type(w) is not fmpq or w]
        plain = [
            (fmpq(-1 if w < 0 else 1), [number(abs(w)), *f]) if type(w) is fmpq and w.q > 1 else (w, f) for w, f in kept
        ]
        return combination(plain)
    return product_of(
        [scalar_tree(scale), combination([(divide(weight, scale), factors) for weight, factors in pairs])]
    )


def _common_scale(values: Sequence[Scalar]) -> Scalar | None:
    """One over the common denominator, or None if that is 1 or would not make things shorter."""
    scale: Scalar = fmpq(1)
    for value in values:
        if type(value) is arb:
            return None
        rest = lowest_terms(divide(value, scale))
        if type(rest) is Quotient:
            above, below = rest.fraction()
            scale = scale * divide(fmpq(1, rest.ring.content(above).q), Quotient(rest.ring, below))
        else:
            scale = scale * fmpq(1, rest.q)
    scale = lowest_terms(scale)
    if type(scale) is fmpq and (
        scale == 1 or scale.height_bits() > 20 + 2 * max(getattr(v, "q", scale.q).bit_length() for v in values)
    ):
        return None
    return scale


class Ledger:
    """Works in the current case. With balls, nothing is called equal: values are given by certified digits."""

    def __init__(self, evaluator: ClaimEvaluator) -> None:
        self.evaluator = evaluator
        self.is_exact = current().precision is None

    def value(self, node: Node) -> Value:
        return self.evaluator.value(
            rewrite(node, lambda part: Node("list", part.children) if part.kind == "matrix" else part)
        )

    def tree(self, value: Value) -> Node:
        if type(value) is arb:
            return Node("decimal", (), certified_digits(value, _DIGITS))
        if type(value) in SCALARS:
            return scalar_tree(value)
        if type(value) is Function:
            return function_tree(value, pulled_out)
        if type(value) is list:
            return Node("list", list(map(self.tree, value)))
        if type(value) is not LazyMatrix or value.shape is None or not 0 < value.size[0] * value.size[1] <= _MOST_CELLS:
            raise UndecidedError("this value is not one to print")
        dense = value.dense
        scale = _common_scale(dense.entries)
        rows = (dense if scale is None else dense.scaled(divide(fmpq(1), scale))).rows()
        matrix = Node("matrix", [Node("list", list(map(self.tree, row))) for row in rows])
        return matrix if scale is None else product_of([scalar_tree(scale), matrix])

    def result(self, node: Node) -> Node:
        """The value of a node as a tree, which has been evaluated in its turn and found equal."""
        found = self.tree(self.value(node))
        if not is_rounded(found):
            self.require_equal(node, found)
        return found

    def require_equal(self, left: Node, right: Node) -> None:
        if not self.evaluator.equal(self.value(left), self.value(right)):
            raise AssertionError(f"a derivation was about to print {unparse(left)} == {right!r}")

    def chain(self, start: Node, *steps: Node | tuple[Node, str], reason: str = "") -> Chain:
        """From `start` through these steps to its value. A step that repeats the one before is left out."""
        end = self.result(start)
        kept: list[Step] = []
        for node, why in (step if isinstance(step, tuple) else (step, "") for step in steps if self.is_exact):
            if node not in (start, end, *(step.node for step in kept)):
                self.require_equal(start, node)
                kept.append(Step("==", node, why))
        if end != start:
            kept.append(Step("~" if is_rounded(end) else "==", end, reason))
        return Chain(start, kept)

    def rounded(self, node: Node) -> list[Step]:
        """Certified digits of an irrational number, which a reader could not otherwise compare."""
        value = self.value(node)
        if type(value) is Quotient and not value.ring.symbols and (digits := certified_digits(value, _DIGITS)) != "0":
            return [Step("~", Node("decimal", (), digits))] if type(lowest_terms(value)) is Quotient else []
        return []
