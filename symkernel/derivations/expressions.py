"""An expression worked through: as a formula, with values put in, term by term, and as a result."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial
from itertools import islice

from symkernel.derivations.norms import write_inner_product
from symkernel.derivations.notepad import Notepad, some_steps
from symkernel.derivations.quantities import explain
from symkernel.derivations.substitution import MOST_TERMS, Substitution, instances, is_fold
from symkernel.language.parser import parse
from symkernel.language.tree import Node, call, number, substitute
from symkernel.problems.evaluation import ClaimEvaluator
from symkernel.typeset.arithmetic import length
from symkernel.typeset.document import Chain, Document, Step, Table
from symkernel.typeset.glossary import DEFINITIONS
from symkernel.typeset.scopes import local, localised

_MOST_NORMS, _MOST_CHANGED_PROBLEMS = 8, 2
_LONGEST_STEP, _LONGEST_TERM = 200, 100
_PLAIN_KINDS = ("number", "name", "sum", "product", "negative", "power", "list")


def goes_by_name(macro: Node) -> bool:
    """A macro that is a plain number or a single word is printed as that, since it may also occur by chance."""
    return macro.size > 2 and bool(macro.free)


class Expressions(Notepad):
    def __init__(self, evaluator: ClaimEvaluator, document: Document, macros: Iterable[Node] = ()) -> None:
        super().__init__(evaluator, document)
        self._macros = set(filter(goes_by_name, macros))
        self._substitution = Substitution(self.ledger, self._macros)
        self._norms = self._changed_problems = 0

    def is_value(self, node: Node) -> bool:
        """Whether it is a result already: arithmetic on numbers, symbols, x, and sections of the kernel."""
        if node.is_call("K"):
            return node.children[0].is_name("x") and all(map(self.is_value, node.children))
        if node.kind == "name":
            return node.label == "x" or node.label in self.document.notation.symbols
        return node.kind in _PLAIN_KINDS and all(map(self.is_value, node.children))

    def work(self, node: Node) -> None:
        """The chain from an expression to its value, after the workings of all that it uses."""
        if not self.is_value(node):
            self.once(("chain", node), partial(self._work, node))

    def _work(self, node: Node) -> None:
        definition = self._definition(node)
        formula = definition or node
        self.prepare_for(formula)
        with self.optional():
            steps = []
            if definition:
                self.ledger.require_definition(node, definition)
                steps.append(Step("==", definition, "by definition"))
            steps += self.ledger.chain(node, *([] if self.has_value(node) else self._substituted(formula))).steps
            self.show(Chain(node, [*steps, *self.ledger.rounded(node)]))

    def _substituted(self, formula: Node) -> list[tuple[Node, str]]:
        """The steps between a formula and its value, but for those that are too long to help."""
        steps = []
        if self.ledger.is_exact:
            with self.optional():
                filled = self._substitution.with_values(formula)
                steps.append((filled, "substituting"))
                steps.append((self._substitution.term_by_term(filled), "term by term"))
        return [(node, why) for node, why in steps if node != formula and length(node) <= _LONGEST_STEP]

    def _definition(self, node: Node) -> Node | None:
        if node.kind != "name" or node.label not in DEFINITIONS or node.label in self.document.notation.symbols:
            return None
        text = DEFINITIONS[node.label]
        if node.label == "objective" and self.setting.kernel.reason is None:
            # Only the Gram matrix is known to be semidefinite, so there may be no space to take a norm in.
            text = text.replace("norm2(fit)", "alpha[:].T @ G @ alpha[:]")
        return parse(text)

    def prepare_for(self, node: Node) -> None:
        """Work whatever named quantity, sum or determinant the node uses."""
        if self._definition(node) or (node in self._macros and ("chain", node) not in self.done):
            self.work(node)
        elif node.is_call("where"):
            self.once(node, partial(self._changed_problem, node))
        elif node.kind == "if":
            self.prepare_for(node.children[0 if self.ledger.value(node.children[1]) else 2])
        elif node.kind == "each":
            for part in islice(instances(self.ledger, node), MOST_TERMS):
                self.prepare_for(part)
        elif not node.is_call("root"):
            for child in node.children:
                self.prepare_for(child)
            self.explain(node)

    def explain(self, node: Node) -> None:
        """The workings of the node itself, for one whose parts have been worked."""
        explain(self, node)
        if node.is_call("norm2", "inner") and node not in self.done and self._norms < _MOST_NORMS:
            self._norms += 1
            self.once(node, partial(write_inner_product, self, node))
        elif is_fold(node, "sum", "prod", "min", "max"):
            self.once(("terms", node), partial(self._table_of_terms, node.children[0]))
        elif node.is_call("det") and not node.children[0].is_name("G"):
            self.once(node, partial(self._determinant, node))
        elif node.kind == "product" and node.label[-1] == "@" and node.children[-2].is_call("inv"):
            solved = Node("product", node.children[-2:], ("*", "@"))
            self.once(solved, partial(self._solution, solved))

    def _determinant(self, node: Node) -> None:
        steps = []
        with self.optional():
            matrix = self.ledger.result(node.children[0])
            if matrix.kind in ("matrix", "product") and length(matrix) <= _LONGEST_STEP:
                steps.append(call("det", matrix))
        self.show(Chain(node, [*self.ledger.chain(node, *steps).steps, *self.ledger.rounded(node)]))

    def _solution(self, node: Node) -> None:
        if length(self.ledger.result(node)) <= _LONGEST_STEP:
            self.show(self.ledger.chain(node))

    def _changed_problem(self, node: Node) -> None:
        """Workings for a changed ridge would use the letter a in two senses, so those give only their result."""
        self._changed_problems += 1
        changes = {change.label for change in node.children[1:]}
        if self._changed_problems > _MOST_CHANGED_PROBLEMS or "ridge" in changes:
            return
        draft = Document("", notation=self.document.notation)
        Expressions(self.ledger.evaluator.changed(node), draft, self._macros).work(node.children[0])
        if draft.blocks:
            renumbered = ", in which the steps are numbered afresh" if "steps" in changes else ""
            self.document.say("These are the workings inside ", node, f"{renumbered}.", lead="A changed problem.")
            self.document.blocks += draft.blocks
            self.document.say("Now back to the problem as it was given.")

    def _table_of_terms(self, each: Node) -> None:
        """For a sum over more steps than a line can hold."""
        body, *clauses = each.children
        if len(clauses) > 1 or not clauses[0].children[0].is_name("steps") or self.setting.points.height <= MOST_TERMS:
            return
        steps, left_out = some_steps(self.setting.points.height)
        label = clauses[0].label
        terms = [self.ledger.result(substitute(body, {label: number(t)})) for t in steps]
        if max(map(length, terms)) <= _LONGEST_TERM:
            self.document.say("The terms are:")
            rows = [[number(t), term] for t, term in zip(steps, terms)]
            self.document.blocks.append(Table([local(label), localised(body, [label])], rows, left_out))
