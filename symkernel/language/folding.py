"""Reading a text for a page, where a macro with arguments stays a name with its arguments."""

from __future__ import annotations

from symkernel.errors import InputError
from symkernel.language.elaboration import Elaborator
from symkernel.language.formulas import Formula
from symkernel.language.operators import APPLY, INDEX
from symkernel.language.scope import Scope
from symkernel.language.sizes import Sizes
from symkernel.language.sorts import MIXED
from symkernel.language.surface import Node
from symkernel.language.terms import Applied, Term, Variable


class FoldingReader(Elaborator):
    """`calls` has both sides of the definition of each such macro that has been met, as in gain(S) = …."""

    def __init__(self, scope: Scope, sizes: Sizes) -> None:
        super().__init__(scope, sizes, folds_macros=True)
        self.calls: dict[str, tuple[Term, Term]] = {}

    def _called(self, node: Node, name: str, macro: Formula) -> Term:
        expanded = super()._called(node, name, macro)
        if self.recurrences or self._is_in_root:
            return expanded
        form, head = APPLY if node.kind == "apply" else INDEX, Variable(name, MIXED, "macro")
        arguments = list(map(self.read, node.children[1:]))
        labels = macro._tree.label[1]
        parameters = {label: self.new_variable(label, own.sort) for label, own in zip(labels, arguments)}
        try:
            with self.binding(parameters):
                body = self.read(macro._tree.children[0])
        except InputError:  # The body fits these arguments only because of their values.
            return expanded
        self.calls.setdefault(name, (Applied(form, [head, *parameters.values()], sort=body.sort), body))
        return Applied(form, [head, *arguments], sort=expanded.sort)
