"""A statement worked through: the sides of each comparison, and then the relation that is true of them."""

from __future__ import annotations

from functools import partial

from symkernel.derivations.expressions import Expressions
from symkernel.derivations.indefinite import write_negative_form
from symkernel.derivations.substitution import instances, is_fold
from symkernel.exact.numbers.quotient import Quotient
from symkernel.language.tree import Node, call, literal, name, number
from symkernel.spaces.trees import scalar_tree
from symkernel.typeset.document import Chain, Step

_OPPOSITES = {"==": "!=", "!=": "==", "<": ">=", "<=": ">", ">": "<=", ">=": "<"}
_MOST_INSTANCES = 4


def conjuncts(node: Node) -> list[Node]:
    return [part for child in node.children for part in conjuncts(child)] if node.kind == "and" else [node]


class Workings(Expressions):
    def statement(self, node: Node, known: bool | None) -> None:
        """`known` is the statement's truth, where the verdict gives it. Only relations that are true are printed."""
        with self.optional():
            if node.kind in ("and", "or") or is_fold(node, "all", "any"):
                self._compound(node, known)
            elif node.kind == "not":
                self.statement(node.children[0], None if known is None else not known)
            elif node.kind == "compare":
                self._comparison(node, known)
            else:
                self._predicate(node, known)

    def _predicate(self, node: Node, known: bool | None) -> None:
        """Such as psd(M) or member(g)."""
        truth = self.ledger.truth(node)
        if None not in (truth, known) and truth != known:
            raise AssertionError("the workings of a derivation contradict its verdict")
        truth = known if truth is None else truth
        if node.is_call("psd", "member"):
            self.work(node.children[0])
        else:
            self.prepare_for(node)
        if node.is_call("member"):
            self.once(("basis", *node.children[1:]), partial(self._basis, *node.children[1:]))
        if node.is_call("psd") and truth is False:
            with self.optional():
                write_negative_form(self, node.children[0])
        if truth is not None:
            self.document.say("Here " if truth else "So it is false that ", node, ".")

    def _basis(self, kernel: Node | None = None) -> None:
        if self.ledger.value(kernel or name("K")).expansion() is not None:
            basis = self.ledger.result(call("basis", kernel or name("K")))
            self.document.say("The space of ", kernel or name("K"), " has the basis ", basis, ".")

    def _compound(self, node: Node, known: bool | None) -> None:
        """All the parts, or the one that settles it."""
        is_all = node.kind == "and" or node.label == "all"
        is_loop = node.kind == "call"
        parts = list(instances(self.ledger, node.children[0])) if is_loop else list(node.children)
        if not parts:
            self.document.say("There is no case of ", node, " to check.")
        if known != is_all:
            settling = next((part for part in parts if self.ledger.truth(part) == (not is_all)), None)
            if settling is not None:
                self.statement(settling, not is_all)
                return
        shown = parts[:_MOST_INSTANCES] if is_loop and len(parts) > _MOST_INSTANCES + 1 else parts
        for part in shown:
            self.statement(part, known if known == is_all else None)
        if len(shown) < len(parts) and known is not None:
            self.document.say(f"The other {len(parts) - len(shown):,} cases are decided in the same way.")

    def _comparison(self, node: Node, known: bool | None) -> None:
        for side in node.children:
            self.work(side)
        chain = self._true_relations(node, known)
        if chain is None:
            return
        sides = [chain.start, *(step.node for step in chain.steps)]
        if all(step.relation == "==" for step in chain.steps) and any(map(self.is_value, sides)):
            self._equal_to_value(sides)
        elif len(sides) > 2 or not self._sign_of_difference(chain.start, chain.steps[0]):
            self.conclude(chain)

    def _true_relations(self, node: Node, known: bool | None) -> Chain | None:
        """The comparison if it is true, or else the opposite of the first link that fails. None if that is open."""
        ledger, steps = self.ledger, []
        for left, relation, right in zip(node.children, node.label, node.children[1:]):
            truth = True if known else ledger.truth(Node("compare", [left, right], (relation,)))
            if truth is None and known is False and len(node.label) == 1:
                truth = False
            if truth is None:
                return None
            if not truth:
                return Chain(left, [ledger.related(left, _OPPOSITES[relation], right, is_proved=known is False)])
            steps.append(ledger.related(left, relation, right, is_proved=bool(known)))
        if known is False:
            raise AssertionError("the workings of a derivation contradict its verdict")
        return Chain(node.children[0], steps)

    def _equal_to_value(self, sides: list[Node]) -> None:
        """Each side has been worked, so only a form of the value that the reader has not met is news."""
        values = [side for side in sides if self.is_value(side)]
        start = next((side for side in sides if side not in values), sides[0])
        self.show(Chain(start, [Step("==", value) for value in values]))

    def _sign_of_difference(self, left: Node, step: Step) -> bool:
        """An inequality in symbols is shown by the factors of its difference. False if this is not one."""
        if step.relation in ("==", "!="):
            return False
        larger, smaller = (step.node, left) if step.relation[0] == "<" else (left, step.node)
        difference = larger if literal(smaller) == 0 else Node("sum", [larger, smaller], ("+", "-"))
        gap = self.ledger.value(difference)
        if type(gap) is not Quotient or not gap.ring.symbols:
            return False
        factored = scalar_tree(gap, factored=True)
        self.ledger.require_equal(difference, factored)
        sign = Step(">=" if "=" in step.relation else ">", number(0), "for all admissible values")
        self.document.show(Chain(difference, [*([Step("==", factored)] if factored != difference else []), sign]))
        return True
