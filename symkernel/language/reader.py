"""What is known while a formula is being read. The forms that bind names share it with the elaborator."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from symkernel.errors import InputError, abridged
from symkernel.language.scope import Scope
from symkernel.language.sizes import Sizes
from symkernel.language.sorts import Sort
from symkernel.language.substitution import bound_variable, free_in
from symkernel.language.surface import Node
from symkernel.language.terms import Applied, Binder, Clause, Term, Variable
from symkernel.language.unparser import unparse
from symkernel.language.words import Word


class Reader(ABC):
    """`local_names` are the variables of the loops around the text, and the arguments of the macro that it is in."""

    def __init__(self, scope: Scope, sizes: Sizes | None = None) -> None:
        self.scope = scope
        self.sizes = Sizes(scope.context.sizes) if sizes is None else sizes
        self.local_names: Mapping[str, Term] = {}
        self.recurrences: Mapping[str, Variable] = {}  # These are the ones whose next term is being read.
        self.is_resized = False  # A `where` around the text has changed T.
        self._taken = free_in(scope.terms.values())

    @abstractmethod
    def read(self, node: Node) -> Term:
        """The node's term."""

    @contextmanager
    def having(self, **state: Any) -> Iterator[None]:
        """Within the block, these attributes have these values."""
        outer = {name: getattr(self, name) for name in state}
        vars(self).update(state)
        try:
            yield
        finally:
            vars(self).update(outer)

    def new_variable(self, name: str, sort: Sort, beside: Sequence[Variable] = ()) -> Variable:
        """A bound variable that differs from these, and from any that the text can reach."""
        taken = {*self._taken, *free_in(self.local_names.values()), *self.recurrences.values(), *beside}
        return bound_variable(name, sort, taken)

    @contextmanager
    def binding(self, names: Mapping[str, Term]) -> Iterator[None]:
        """Within the block, these names stand for these terms. What they hide cannot be captured."""
        hidden = free_in(self.local_names[name] for name in names if name in self.local_names)
        with self.having(local_names={**self.local_names, **names}, _taken=self._taken | hidden):
            yield

    def applied(self, node: Node, word: Word, parts: Sequence[Term], marks: Sequence[Any] = ()) -> Term:
        """The word on these parts. A misfit is reported at the node."""
        with located(node):
            return Applied(word, parts, marks, word.sort_rule(self.sizes, parts, marks))

    def binder(self, node: Node, word: Word, body: Term, clauses: Sequence[Clause]) -> Term:
        parts, variables = [body, *(term for _, term in clauses)], [variable for variable, _ in clauses]
        with located(node):
            return Binder(word, body, clauses, word.sort_rule(self.sizes, parts, variables))


# A word whose arguments are not simply read where it stands enters its own way here. That takes the whole call.
FORM_READERS: dict[Word, Callable[[Reader, Node], Term]] = {}


def quoted(node: Node) -> str:
    """The node as the user wrote it."""
    text, start, end = node.span or (unparse(node), 0, None)
    return abridged(" ".join(text[start:end].split()), 80)


@contextmanager
def located(node: Node) -> Iterator[None]:
    """Quote the node before the message of any error in the input."""
    try:
        yield
    except InputError as error:
        raise type(error)(f"in {quoted(node)}: {error}") from None
