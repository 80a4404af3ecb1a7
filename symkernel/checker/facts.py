"""A statement, and a fact: a statement that is proved in a context."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property

from symkernel.checker.binding import indices_in
from symkernel.checker.expressions import Expr
from symkernel.checker.letters import MAKERS, RELATIONS
from symkernel.checker.nodes import Node, require

Context = frozenset[Node]


class Statement:
    """It says that left - right is zero (==), symmetric and semidefinite (>=) or definite (>), or invertible (!=)."""

    def __init__(self, left: Expr, relation: str, right: Expr | None = None) -> None:
        self.left, self.relation = left, relation
        self.right = Expr(left.rows, left.columns) if right is None else right
        require((left.rows, left.columns) == (self.right.rows, self.right.columns), "the two sides differ in shape")
        require(relation in RELATIONS and (relation == "==" or left.rows is left.columns), "this is no statement")

    @cached_property
    def expr(self) -> Expr:
        return self.left - self.right

    @property
    def form(self) -> tuple[str, Expr]:
        return self.relation, self.expr

    @property
    def free(self) -> frozenset[Node]:
        return self.left.free | self.right.free


class Fact(Statement):
    """It is true for all values of the indices in its `context`, wherever the cases in its context are true.

    An index stays in the context though the statement no longer shows it, since its space may be empty.
    """

    def __init__(self, statement: Statement, context: Iterable[Node] = ()) -> None:
        super().__init__(statement.left, statement.relation, statement.right)
        items = frozenset(context)
        self.context: Context = items | indices_in((statement, *items))


def case(relation: str, of: Expr, is_true: bool) -> Node:
    """The supposition that the operator stands in this relation to 0, or that it does not."""
    return Node.of("case", relation, of, is_true)


def sides(fact: Statement, *relations: str) -> Expr:
    """The difference of the sides of a fact, which must have one of these relations."""
    require(fact.relation in relations, f"a premise has {fact.relation}, where {' or '.join(relations)} is needed")
    return fact.expr


MAKERS["case"] = case
