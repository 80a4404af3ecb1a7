"""Proofs for every kernel up to a size: the Gram matrix, the outcomes and the ridge are unknowns."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from flint import fmpq

from symkernel import limits
from symkernel.claims.deciding import outcomes
from symkernel.claims.evaluation import setting_of
from symkernel.claims.goal import Goal
from symkernel.claims.problem import Problem
from symkernel.claims.reading import as_tree
from symkernel.claims.vocabulary import BY_FORM
from symkernel.errors import InputError, UndecidedError
from symkernel.exact.budget import OutOfTimeError
from symkernel.proof.arithmetic import unsupported
from symkernel.proof.general import extra_hypotheses
from symkernel.proof.record import Proof, StuckError
from symkernel.proof.vectors import holds_for_members
from symkernel.spaces.builtins import CALLS
from symkernel.spaces.construction.shapes import Reason
from symkernel.spaces.data import Datum, Table
from symkernel.spaces.table_kernel import TableKernel
from symkernel.syntax.parser import parse
from symkernel.syntax.tree import Node, name, number, product_of, sum_of

# These depend on more than the kernel's values at the points.
_BEYOND_THE_GRAM_MATRIX = frozenset(["dim", "input_dim", "Phi", "Sigma", "phi", "basis", "expansion", "member"])
_TAKE_POINTS = ("K", "k", "fit", "variance", "in_domain")


class _AnyKernel(TableKernel):
    """Unknown entries that are assumed to form a semidefinite matrix. Its space is known only through sections."""

    reason = Reason("by hypothesis")

    def expansion(self, most_terms: float = limits.POLYNOMIAL_TERMS) -> None:
        return None


def _require_abstract(node: Node, goal: Goal, points: frozenset[str]) -> None:
    """Points may be handed to functions and to nothing else, since here they are only the numbers of rows."""

    def is_point(part: Node) -> bool:
        is_item = part.kind == "item" and part.label == "x" and all(index.kind != "slice" for index in part.children)
        return is_item or (part.kind == "name" and part.label in points)

    parts = node.children
    if node.kind == "each":
        for clause in parts[1:]:
            items = clause.children[0].children if clause.kind == "for" and clause.children[0].kind == "list" else ()
            if items and all(map(is_point, items)):
                points = points | {clause.label}
                _require_indices(items, goal, points)
            else:
                _require_abstract(clause.children[0], goal, points)
                points = points - {clause.label}
            if clause.label in (*_TAKE_POINTS, "x", *goal.given):
                raise unsupported(node)
        _require_abstract(parts[0], goal, points)
    elif node.kind == "apply" or node.is_call(*_TAKE_POINTS, *goal.given):
        arguments = parts[node.kind == "apply" :]
        is_section = node.is_call("K") and len(parts) == 2 and parts[0].is_name("x")
        if not all(map(is_point, arguments[is_section:])) or len(arguments) != 1 + node.is_call("K"):
            raise unsupported(node)
        _require_indices(arguments[is_section:], goal, points)
        if node.kind == "apply":
            _require_abstract(parts[0], goal, points)
    elif is_point(node) or (node.kind in ("name", "item", "call") and _is_concrete(node)):
        raise unsupported(node)
    elif node != parse("gram(K)"):
        for part in parts:
            _require_abstract(part, goal, points)


def _require_indices(points: tuple[Node, ...], goal: Goal, names: frozenset[str]) -> None:
    for point in points:
        for index in point.children:
            _require_abstract(index, goal, names)


def _is_concrete(node: Node) -> bool:
    is_unknown_call = node.kind == "call" and node.label not in CALLS | BY_FORM["call"].keys() | {"where"}
    return is_unknown_call or node.label in _BEYOND_THE_GRAM_MATRIX or node.label in ("x", "x1", "K")


def _tables(size: int, ridge: Datum | None) -> Iterator[Table]:
    """Free entries serve for an identity. L @ L.T reaches exactly the semidefinite matrices, for anything else."""
    rows = range(1, size + 1)
    # Taking the entries of G + aI as the unknowns keeps the ridge out of every determinant.
    shift = [] if ridge is None else [Node("negative", [as_tree(ridge)])]
    yield tuple(tuple(sum_of([name(f"#k{min(i, j)}_{max(i, j)}"), *shift * (i == j)]) for j in rows) for i in rows)
    yield tuple(
        tuple(
            sum_of([product_of([name(f"#l{i}_{m}"), name(f"#l{j}_{m}")]) for m in range(1, min(i, j) + 1)])
            for j in rows
        )
        for i in rows
    )


def _holds_for_steps(goal: Goal, problem: Problem, size: int) -> bool:
    """Each given has a row of its own beyond the points: a function is a section of some larger kernel."""
    rows = {label: number(size + place) for place, label in enumerate(goal.given, start=1)}
    goal = replace(goal, fixed={label: row for label, row in rows.items() if goal.given[label] == "point"})
    ridge = replace(problem, outcomes=()).with_values_applied().ridge if goal.kind == "ridge" else None
    for table in _tables(size + len(rows), ridge):
        unknown = Problem(
            kernel=table,
            points=tuple((fmpq(t),) for t in range(1, size + 1)),
            outcomes=tuple(name(f"#y{t}") for t in range(size)) if goal.kind == "ridge" else None,
            ridge=ridge,
        )
        setting = setting_of(unknown, 1)
        setting.kernel = _AnyKernel(table)
        try:
            if all(outcome.result in ("true", "excluded") for _, _, outcome in outcomes(goal, setting)):
                return True
        except OutOfTimeError:
            raise
        except (UndecidedError, InputError):
            continue
    return False


def by_unknowns(goal: Goal, problem: Problem, size: int) -> Proof:
    """Raises StuckError if the claim is not shown for each size up to this one."""
    extra = extra_hypotheses(goal, problem)
    if goal.kind == "kernel":
        raise StuckError("it is about no points and no members, so it has no size")
    if goal.kind == "ensemble":
        failed = next((n for n in range(1, size + 1) if not holds_for_members(goal, problem, n)), None)
        letter, lemma, what = "n", "bilinearity", "the target, the members and the weights"
    else:
        points = frozenset(label for label, kind in goal.given.items() if kind == "point")
        _require_abstract(goal.conclusion, goal, points)
        usable = replace(goal, hypotheses=tuple(h for h in goal.hypotheses if _is_abstract(h.node, goal, points)))
        failed = next((steps for steps in range(size + 1) if not _holds_for_steps(usable, problem, steps)), None)
        letter, lemma, what = "T", "definite", "the Gram matrix, the outcomes and the ridge"
    if failed is not None:
        raise StuckError(f"with unknowns for {what}, it could not be shown at {letter} = {failed}")
    return Proof("unknowns", f"by exact algebra, with unknowns for {what}", (lemma,), extra)


def _is_abstract(node: Node, goal: Goal, points: frozenset[str]) -> bool:
    try:
        _require_abstract(node, goal, points)
    except StuckError:
        return False
    return True
