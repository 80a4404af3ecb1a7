"""The part of the claim language that is real arithmetic. Each kind of proof adds its own quantities to it."""

from __future__ import annotations

from abc import ABC, abstractmethod

from symkernel.errors import abridged
from symkernel.language.tree import Node, literal, number
from symkernel.language.unparser import unparse
from symkernel.provers.record import StuckError

_ARGUMENTS = {"abs": 1, "log": 1, "exp": 1, "sqrt": 1, "clip": 3}
_HIGHEST_POWER = 24


def unsupported(node: Node) -> StuckError:
    return StuckError(f"{abridged(unparse(node), 80)} is outside the forms that can be proved for every size")


class Arithmetic(ABC):
    """Rewrites a tree so that only numbers, variables, `+ - * /`, whole powers and a few functions are left."""

    @abstractmethod
    def quantity(self, node: Node) -> Node | None:
        """The node in the proof's own variables, if it is one of the problem's quantities."""

    def scalar(self, node: Node) -> Node:
        if (found := self.quantity(node)) is not None:
            return found
        parts = node.children
        if node.kind == "number" or node.is_name("pi"):
            return node
        if node.kind == "if":
            return node.rebuilt([self.scalar(parts[0]), self.statement(parts[1]), self.scalar(parts[2])])
        if node.kind == "power" and (exponent := literal(parts[1])) is not None:
            if exponent.q == 1 and abs(exponent) <= _HIGHEST_POWER:
                return node.rebuilt([self.scalar(parts[0]), number(exponent)])
            if exponent * 2 == 1:
                return Node("call", [self.scalar(parts[0])], "sqrt")
        is_function = node.kind == "call" and (
            _ARGUMENTS.get(node.label) == len(parts) or (node.label in ("min", "max") and len(parts) > 1)
        )
        if is_function or node.kind in ("sum", "negative") or (node.kind == "product" and "@" not in node.label):
            return node.rebuilt(list(map(self.scalar, parts)))
        raise unsupported(node)

    def statement(self, node: Node) -> Node:
        if node.kind == "compare":
            return node.rebuilt(list(map(self.scalar, node.children)))
        if node.kind in ("and", "or", "not", "if"):
            return node.rebuilt(list(map(self.statement, node.children)))
        raise unsupported(node)


def loop_over(node: Node, sequence: str) -> tuple[Node, str, list[Node]] | None:
    """For `f(body for v in sequence if …)`: the body, the variable and the conditions."""
    if node.kind != "call" or not node.children or node.children[0].kind != "each":
        return None
    body, first, *rest = node.children[0].children
    if (
        not first.children[0].is_name(sequence)
        or first.label == sequence
        or any(clause.kind != "when" for clause in rest)
    ):
        return None
    return body, first.label, [clause.children[0] for clause in rest]
