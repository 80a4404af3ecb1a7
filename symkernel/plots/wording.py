"""Titles, and messages that several kinds of plot share."""

from __future__ import annotations

from symkernel.errors import InputError, abridged
from symkernel.evaluation.data import as_term
from symkernel.language.context import KERNEL, OUTCOMES, RIDGE
from symkernel.language.terms import Term
from symkernel.language.text import text_of
from symkernel.problems.problem import Problem
from symkernel.spaces.setting import KernelSource


def of_kernel(source: KernelSource | None, prefix: str) -> str:
    """The formula after the prefix, or nothing for a Gram matrix."""
    return prefix + abridged(text_of(source), 40) if isinstance(source, Term) else ""


def titled(subject: str, problem: Problem, *, ridge: bool = False) -> str:
    """A title that names the kernel, and perhaps the ridge, with the values of their symbols put in."""
    context = problem.context.with_values_applied()
    title = subject + of_kernel(context[KERNEL], " for K = ")
    if not ridge:
        return title
    if context.has_ridge_for_each_point:
        return f"{title}, with a ridge for each point"
    size = f" at T = {problem.sizes['T']}" if context.has_ridge_that_follows_the_size else ""
    return f"{title}, a = {abridged(text_of(as_term(context[RIDGE])), 20)}{size}"


def require_one_ridge(problem: Problem, what: str) -> None:
    if problem.context.has_ridge_for_each_point:
        raise InputError(f"{what} one ridge for all the points, and this problem has one for each.")


def require_ridge(problem: Problem) -> None:
    if OUTCOMES not in problem:
        raise InputError("this plot is of ridge regression. Give a kernel with points and outcomes, or with data.")
