"""Titles, and messages that several kinds of plot share."""

from __future__ import annotations

from symkernel.errors import InputError, abridged
from symkernel.language.tree import Node
from symkernel.language.unparser import unparse
from symkernel.problems.problem import KernelSource, Problem
from symkernel.problems.reading import as_tree


def of_kernel(source: KernelSource | None, prefix: str) -> str:
    """The formula after the prefix, or nothing for a Gram matrix."""
    return prefix + abridged(unparse(source), 40) if isinstance(source, Node) else ""


def titled(subject: str, problem: Problem, *, ridge: bool = False) -> str:
    fixed = problem.with_values_applied()
    title = subject + of_kernel(fixed.kernel, " for K = ")
    return f"{title}, a = {abridged(unparse(as_tree(fixed.ridge_or_default)), 20)}" if ridge else title


def require_ridge(problem: Problem) -> None:
    if problem.kind != "ridge":
        raise InputError("this plot is of ridge regression. Give a kernel with points and outcomes, or with data.")
