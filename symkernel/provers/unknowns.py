"""Proofs for every kernel up to a size: the Gram matrix, the outcomes and the ridge are unknowns."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from flint import fmpq

from symkernel import limits
from symkernel.errors import InputError, UndecidedError
from symkernel.evaluation.data import Datum, Table
from symkernel.language.parser import parse
from symkernel.language.tree import Node, free_uses, name, number, product_of, sum_of
from symkernel.problems.evaluation import setting_of
from symkernel.problems.goal import Goal
from symkernel.problems.outcomes import outcomes
from symkernel.problems.problem import Problem
from symkernel.problems.reading import as_tree
from symkernel.provers.arithmetic import unsupported
from symkernel.provers.general import ensemble_lemmas, extra_hypotheses, symbols_of
from symkernel.provers.record import Proof, StuckError
from symkernel.provers.vectors import holds_for_members
from symkernel.provers.words import OF_THE_GRAM_MATRIX, Words, declared, first_unknown
from symkernel.spaces.rules.shapes import Reason
from symkernel.spaces.table_kernel import TableKernel

_TAKE_POINTS = ("K", "k", "fit", "variance", "in_domain")


class _AnyKernel(TableKernel):
    """Unknown entries that are assumed to form a semidefinite matrix. Its space is known only through sections.

    With only psd(G) assumed, that is true of the rows of the points. A claim that looks further needs psd(K).
    """

    reason = Reason("by hypothesis")

    def expansion(self, most_terms: float = limits.POLYNOMIAL_TERMS) -> None:
        return None


def _require_abstract(node: Node, goal: Goal, known: Words) -> None:
    """Raises StuckError unless the statement depends only on the kernel's values at the points and the givens."""
    # The walk below allows a bare x only in the section K(x, u), and a bare K only in gram(K).
    if stranger := first_unknown(node, known | {("name", "x"), ("name", "K")}):
        raise unsupported(stranger)
    _require_opaque_points(node, goal, frozenset(label for label, sort in goal.given.items() if sort == "point"))


def _require_opaque_points(node: Node, goal: Goal, points: frozenset[str]) -> None:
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
                _require_opaque_points(clause.children[0], goal, points)
                points = points - {clause.label}
            is_called = any(part.is_call(clause.label) for part in node.walk())  # and so could take a concrete point
            if is_called or clause.label in (*_TAKE_POINTS, "x", *goal.given):
                raise unsupported(node)
        _require_opaque_points(parts[0], goal, points)
    elif node.kind == "apply" or node.is_call(*_TAKE_POINTS, *goal.given):
        arguments = parts[node.kind == "apply" :]
        is_section = node.is_call("K") and len(parts) == 2 and parts[0].is_name("x")
        if not all(map(is_point, arguments[is_section:])) or len(arguments) != 1 + node.is_call("K"):
            raise unsupported(node)
        _require_indices(arguments[is_section:], goal, points)
        if node.kind == "apply":
            _require_opaque_points(parts[0], goal, points)
    elif is_point(node) or (node.kind in ("name", "item") and node.label in ("x", "K")):
        raise unsupported(node)
    elif node != parse("gram(K)"):
        for part in parts:
            _require_opaque_points(part, goal, points)


def _require_indices(points: tuple[Node, ...], goal: Goal, names: frozenset[str]) -> None:
    for point in points:
        for index in point.children:
            _require_opaque_points(index, goal, names)


def _leaves_the_points(goal: Goal) -> bool:
    """Whether the goal speaks of a given, or of a function as a whole and not only of its values at the points."""
    nodes = [goal.conclusion, *(hypothesis.node for hypothesis in goal.hypotheses)]
    return bool(goal.given) or any(
        use.is_name("fit") or use.is_name("x") or use.is_call("project") for node in nodes for use in free_uses(node)
    )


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
        except (UndecidedError, InputError):
            continue
    return False


def by_unknowns(goal: Goal, problem: Problem, size: int) -> Proof:
    """Raises StuckError if the claim is not shown for each size up to this one."""
    if goal.kind == "kernel":
        raise StuckError("it is about no points and no members, so it has no size")
    if goal.kind == "ensemble":
        extra = extra_hypotheses(goal, problem)
        failed = next((n for n in range(1, size + 1) if not holds_for_members(goal, problem, n)), None)
        letter, lemmas, what = "n", ensemble_lemmas(problem), "the target, the members and the weights"
    else:
        known = OF_THE_GRAM_MATRIX | declared(goal, symbols_of(goal, problem))
        _require_abstract(goal.conclusion, goal, known)
        usable = replace(goal, hypotheses=tuple(h for h in goal.hypotheses if _is_abstract(h.node, goal, known)))
        extra = extra_hypotheses(goal, problem, needs_kernel=_leaves_the_points(usable))
        failed = next((steps for steps in range(size + 1) if not _holds_for_steps(usable, problem, steps)), None)
        letter, lemmas, what = "T", ("definite",), "the Gram matrix, the outcomes and the ridge"
    if failed is not None:
        raise StuckError(f"with unknowns for {what}, it could not be shown at {letter} = {failed}")
    return Proof("unknowns", f"by exact algebra, with unknowns for {what}", lemmas, extra)


def _is_abstract(node: Node, goal: Goal, known: Words) -> bool:
    try:
        _require_abstract(node, goal, known)
    except StuckError:
        return False
    return True
