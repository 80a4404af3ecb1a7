"""A statement worked through: each side as a formula, written out, with values put in, and as a result."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from flint import fmpq

from symkernel.claims.evaluation import ClaimEvaluator
from symkernel.errors import UndecidedError
from symkernel.exact.budget import OutOfTimeError
from symkernel.exact.case import ImpreciseError
from symkernel.exact.quotient import Quotient
from symkernel.render.document import Chain, Document, Step, Table
from symkernel.render.ledger import is_rounded
from symkernel.render.quantities import Quantities, some_steps
from symkernel.spaces.builtins import FOLDS
from symkernel.spaces.operators import SCALARS, as_vector
from symkernel.spaces.trees import scalar_tree, signed_sum
from symkernel.syntax.parser import parse
from symkernel.syntax.tree import Node, call, literal, name, number, product_of, rewrite, substitute, sum_of

DEFINITIONS = {
    "loss": "sum((gamma[t] - y[t])^2 for t in steps)",
    "objective": "sum((fit(x[t]) - y[t])^2 for t in steps) + a * norm2(fit)",
    "Je": "norm2(f - fe)",
    "Jm": "sum(w[p] * norm2(f - fhat[p]) for p in members)",
}
_ELEMENTARY = ("abs", "sqrt", "exp", "log", "sin", "cos", "tanh", "clip", "min", "max")
_OPPOSITES = {"==": "!=", "!=": "==", "<": ">=", "<=": ">", ">": "<=", ">=": "<"}
_MOST_TERMS, _MOST_INSTANCES, _MOST_CASES = 9, 4, 20_000
_SHORT = 60


def conjuncts(node: Node) -> list[Node]:
    return [part for child in node.children for part in conjuncts(child)] if node.kind == "and" else [node]


def _has_fraction(node: Node) -> bool:
    return any((p.kind == "product" and "/" in p.label) or (p.kind == "number" and p.label.q > 1) for p in node.walk())


class Workings(Quantities):
    def __init__(self, evaluator: ClaimEvaluator, document: Document, macros: Iterable[Node] = ()) -> None:
        super().__init__(evaluator, document)
        self._macros = {macro for macro in macros if macro.size > 3}
        self._worked: set[Node] = set()
        self._changed_problems = 0

    def statement(self, node: Node, known: bool | None) -> None:
        """`known` is the statement's truth, where the verdict gives it. Only relations that are true are printed."""
        if node.kind == "and" and known:
            for part in node.children:
                self.statement(part, True)
        elif node.kind in ("and", "or") or (node.is_call("all", "any") and node.children[0].kind == "each"):
            self._compound(node, known)
        elif node.kind == "not":
            self.statement(node.children[0], None if known is None else not known)
        elif node.kind == "compare":
            with self.optional():
                self._comparison(node, known)
        else:
            with self.optional():
                self._supports(node)
                if (
                    node.is_call("psd", "member")
                    and not node.children[0].is_name("K")
                    and node.children[0] not in self._worked
                ):
                    with self.optional():
                        self.document.show(
                            *(c for c in [self.ledger.chain(node.children[0])] if c.steps and not c.start.is_name("G"))
                        )
                if (truth := self._truth(node) if known is None else known) is not None:
                    self.document.say("Here it is true that " if truth else "Here it is false that ", node, ".")

    def _truth(self, node: Node) -> bool | None:
        try:
            return bool(self.ledger.value(node))
        except OutOfTimeError:
            raise
        except UndecidedError:
            return None

    def _compound(self, node: Node, known: bool | None) -> None:
        """All the parts, or the one that settles it."""
        is_all = node.kind == "and" or node.label == "all"
        with self.optional():
            parts = node.children if node.kind != "call" else list(self._instances(node.children[0]))
            if known != is_all:
                settling = next((part for part in parts if self._truth(part) == (not is_all)), None)
                if settling is not None:
                    self.statement(settling, not is_all)
                    return
            for part in parts[:_MOST_INSTANCES]:
                self.statement(part, known if known == is_all else None)
            if len(parts) > _MOST_INSTANCES:
                self.document.say(f"The other {len(parts) - _MOST_INSTANCES:,} cases are decided in the same way.")

    def _instances(self, each: Node) -> Iterator[Node]:
        """The body for each value of the loop variables."""
        body, *clauses = each.children
        if not clauses:
            yield body
            return
        first, rest = clauses[0], Node("each", [body, *clauses[1:]])
        if first.kind == "when":
            yield from self._instances(rest) if self.ledger.value(first.children[0]) else ()
            return
        values = self.ledger.value(first.children[0])
        if len(values) > _MOST_CASES:
            raise UndecidedError("there are too many cases to write out")
        for value in values:
            tree = self.ledger.tree(as_vector(value) if hasattr(value, "shape") else value)
            filled = substitute(rest, {first.label: tree}, heads=True)
            yield from self._instances(Node("each", [_with_indices(part) for part in filled.children]))

    def _comparison(self, node: Node, known: bool | None) -> None:
        for side in node.children:
            self.work(side)
        ledger, steps = self.ledger, []
        for left, relation, right in zip(node.children, node.label, node.children[1:]):
            truth = True if known else self._truth(Node("compare", [left, right], (relation,)))
            if truth is None:
                return
            steps.append((left, relation if truth else _OPPOSITES[relation], right))
            if not truth:
                steps = steps[-1:]
                break
        if (
            len(steps) == 1
            and steps[0][1] in ("<", "<=", ">", ">=")
            and type(gap := self._gap(*steps[0])[1]) is Quotient
            and gap.ring.symbols
        ):
            difference, _ = self._gap(*steps[0])
            factored = scalar_tree(gap, factored=True)
            ledger.require_equal(difference, factored)
            sign = Step(">" if len(steps[0][1]) == 1 else ">=", number(0), "for all admissible values" if known else "")
            self.document.show(Chain(difference, [Step("==", factored), sign]))
            return
        if any(self._is_value(side) for side in node.children) and all(relation == "==" for _, relation, _ in steps):
            self.document.show(Chain(steps[0][0], [Step("==", right) for _, _, right in steps]))
            return
        self.document.say("So")
        self.document.show(Chain(steps[0][0], [Step(relation, right) for _, relation, right in steps]))

    def _gap(self, left: Node, relation: str, right: Node) -> tuple[Node, object]:
        larger, smaller = (right, left) if relation[0] == "<" else (left, right)
        difference = larger if literal(smaller) == 0 else Node("sum", [larger, smaller], ("+", "-"))
        return difference, self.ledger.value(difference)

    def _is_value(self, node: Node) -> bool:
        return node.free <= {"x", "K", *self.document.notation.symbols}

    def work(self, node: Node) -> None:
        """The chain from an expression to its value, after the workings of all that it uses."""
        if node in self._worked or self._is_value(node):
            return
        self._worked.add(node)
        with self.optional():
            definition = self._definition(node)
            formula = definition or node
            self._supports(formula)
            if definition is None and (node in self._done or node.label in ("gamma", "d", "fe", "G")):
                return
            steps: list[tuple[Node, str]] = [(formula, "by definition")] if definition else []
            if self.ledger.is_exact:
                steps += [(self._with_values(formula, is_whole=True), "with the values above")]
                with self.optional():
                    steps += [(self._term_by_term(steps[-1][0]), "term by term")]
            chain = self.ledger.chain(node, *steps)
            self.document.show(Chain(node, [*chain.steps, *self.ledger.rounded(node)]))

    def _definition(self, node: Node) -> Node | None:
        if node.kind != "name" or node.label not in DEFINITIONS or node.label in self.document.notation.symbols:
            return None
        if node.label == "objective" and self.setting.kernel.reason is None:
            return parse(DEFINITIONS["objective"].replace("norm2(fit)", "alpha[:].T @ G @ alpha[:]"))
        return parse(DEFINITIONS[node.label])

    def _supports(self, node: Node) -> None:
        """Work whatever named quantity, sum or determinant the node uses."""
        if node in self._macros and node not in self._worked:
            self.work(node)
        elif node.is_call("where"):
            self._changed_problem(node)
        elif node.kind == "if":
            self._supports(node.children[0 if self.ledger.value(node.children[1]) else 2])
        elif node.kind == "each":
            for part in list(self._instances(node))[:_MOST_TERMS]:
                self._supports(part)
        elif self._definition(node):
            self.work(node)
        else:
            for child in node.children:
                self._supports(child)
            self.explain(node)
            if node.is_call(*FOLDS) and node.children[0].kind == "each":
                self.once(("terms", node), lambda: self._table_of_terms(node.children[0]))
            elif node.is_call("det") and not node.children[0].is_name("G"):
                self.once(
                    node,
                    lambda: self.document.show(
                        self.ledger.chain(node, call("det", self.ledger.result(node.children[0])))
                    ),
                )
            elif node.kind == "product" and node.label[-1] == "@" and node.children[-2].is_call("inv"):
                solved = Node("product", node.children[-2:], ("*", "@"))
                is_known = "fit" in self._done and solved == parse("inv(G + a*I) @ Y")
                self.once("fit" if is_known else solved, lambda: self.document.show(self.ledger.chain(solved)))

    def _changed_problem(self, node: Node) -> None:
        """Workings for a changed ridge would use the letter a in two senses, so those give only their result."""
        self._changed_problems += 1
        if self._changed_problems > 2 or any(change.label == "ridge" for change in node.children[1:]):
            return
        with self.optional():
            self.document.say("For ", node, ", the steps are numbered afresh.", lead="A changed problem.")
            Workings(self.ledger.evaluator.changed(node), self.document).work(node.children[0])
            self.document.say("Now back to the problem as it was given.")

    def _table_of_terms(self, each: Node) -> None:
        """A sum over the steps is too long to write out in a line."""
        body, *clauses = each.children
        count = self.setting.points.height if self.setting.kind != "kernel" else 0
        if len(clauses) == 1 and clauses[0].children[0].is_name("steps") and count > _MOST_TERMS:
            steps, left_out = some_steps(count)
            label = clauses[0].label
            rows = [[number(t), self.ledger.result(substitute(body, {label: number(t)}))] for t in steps]
            self.document.say("The terms are:")
            self.document.blocks.append(Table([name(label), body], rows, left_out))

    def _with_values(self, node: Node, *, is_whole: bool = False) -> Node:
        """Sums written out and quantities replaced by their values, but never so that one fraction holds another."""
        if literal(node) is not None:
            return node
        if node in self._macros and not is_whole:
            return self._result(node)
        if node.kind == "if":
            return self._with_values(node.children[0 if self.ledger.value(node.children[1]) else 2])
        if node.is_call(*FOLDS) and node.children[0].kind == "each":
            terms = list(self._instances(node.children[0]))
            if 0 < len(terms) <= _MOST_TERMS:
                filled = [self._with_values(term) for term in terms if node.label != "sum" or not self._vanishes(term)]
                if len(terms) > 4 or sum(term.size for term in filled) > 2 * _SHORT:
                    filled = [self._result(term) for term in filled]
                return {"sum": sum_of, "prod": product_of}.get(
                    node.label, lambda parts: call(node.label, *parts) if len(parts) > 1 else parts[0]
                )(filled)
        is_arithmetic = node.kind in ("sum", "negative", "power") or (node.kind == "product" and "@" not in node.label)
        if (
            is_arithmetic
            or (node.is_call(*_ELEMENTARY) and node.children[0].kind not in ("each", "item"))
            or node.is_call("abs", "clip")
        ):
            rebuilt = node.rebuilt([self._with_values(child) for child in node.children])
            divided = rebuilt.kind == "product" and "/" in rebuilt.label
            if not (divided and any(map(_has_fraction, rebuilt.children))) and rebuilt.size <= 4 * _SHORT:
                return rebuilt
            if (
                divided
                and (divisor := literal(rebuilt.children[-1]))
                and rebuilt.label[-1] == "/" not in rebuilt.label[:-1]
            ):
                return product_of([number(fmpq(1) / divisor), *rebuilt.children[:-1]])
        return self._result(node)

    def _vanishes(self, term: Node) -> bool:
        """A term such as the distance of a member from itself, which nobody would write down."""
        return any(
            part.kind == "sum" and part.label == ("+", "-") and part.children[0] == part.children[1]
            for part in term.walk()
        ) and self.ledger.value(term) == fmpq(0)

    def _result(self, node: Node) -> Node:
        value = self.ledger.value(node)
        found = (
            self.ledger.tree(value)
            if type(value) in SCALARS or (node.kind in ("name", "item") and node.label != "I")
            else node
        )
        if is_rounded(found):
            raise ImpreciseError("a rounded value cannot be substituted")
        return found

    def _term_by_term(self, node: Node) -> Node:
        if node.kind != "sum" or any(type(self.ledger.value(term)) not in SCALARS for term in node.children):
            return node
        terms = [self._result(term) for term in node.children]
        return signed_sum(
            [
                ((sign == "-") != (term.kind == "negative"), term.children[0] if term.kind == "negative" else term)
                for sign, term in zip(node.label, terms)
            ]
        )


def _with_indices(node: Node) -> Node:
    """t - 1 at t = 3 is written 2."""

    def folded(part: Node) -> Node:
        if part.kind == "sum" and all(child.kind == "number" and child.label.q == 1 for child in part.children):
            return number(
                sum((c.label if sign == "+" else -c.label for sign, c in zip(part.label, part.children)), fmpq(0))
            )
        return part

    return rewrite(
        node,
        lambda part: (
            part.rebuilt([rewrite(c, folded) for c in part.children]) if part.kind in ("item", "slice") else part
        ),
    )
