"""A kernel's space."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import sympy

from symkernel.api.incoming import Reader
from symkernel.api.kernel import Kernel, as_kernel, as_sympy_matrix, assembled
from symkernel.api.problem import Problem
from symkernel.errors import UndecidedError
from symkernel.evaluation.arguments import swapped
from symkernel.language.tree import Node, number, product_of, sum_of
from symkernel.problems import entries


class RKHS:
    """The reproducing kernel Hilbert space of a kernel. Functions are formulas in x, as SymPy or as text.

    >>> space = Kernel("(1 + x*y)^2").rkhs
    >>> space.basis, space.norm2("1 + x"), "x^3" in space
    ([1, x, x**2], 3/2, False)
    """

    def __init__(self, kernel: Any) -> None:
        self.kernel = as_kernel(kernel)

    @property
    def dim(self) -> int:
        found = self.kernel.value("dim")
        if not found.is_Integer:
            raise UndecidedError(f"the dimension depends on the symbols: {found}. Say which with assume or values")
        return int(found)

    @property
    def basis(self) -> list[Any]:
        return list(self.kernel.value("basis(K)"))

    def __contains__(self, function: Any) -> bool:
        return bool(self.kernel._call("member", function))

    contains = __contains__

    def inner(self, left: Any, right: Any) -> Any:
        return self.kernel._call("inner", left, right)

    def norm2(self, function: Any) -> Any:
        """The squared norm."""
        return self.kernel._call("norm2", function)

    def project(self, function: Any, points: Any) -> Any:
        """The orthogonal projection onto the span of the sections at these points."""
        return self.kernel.on(points)._call("project", function)

    def expand(self, function: Any, points: Iterable[Any]) -> list[Any]:
        """The c with `function == sum(c[j] * K(x, points[j]))`. Points that are not needed get 0."""
        return list(self.kernel._call("expansion", function, then=[points]))

    def __add__(self, other: RKHS) -> RKHS:
        return RKHS(self.kernel + other.kernel)

    def _beside(self, other: RKHS) -> Problem:
        pair = [self.kernel, other.kernel]
        points: list[Any] | None = [] if isinstance(self.kernel._source, Node) else None
        problem: Problem = assembled(Problem, pair, None, kernels=[k._source for k in pair], points=points, target=0)
        return problem

    def split(self, function: Any, other: RKHS) -> tuple[Any, Any]:
        """The f1 in this space and f2 in the other that add up to the function with the least sum of squared norms."""
        pair = self._beside(other)
        return pair._call("share", function, then=[1]), pair._call("share", function, then=[2])

    def intersection(self, other: RKHS) -> RKHS:
        """The functions in both spaces, with the sum of the two squared norms as their squared norm."""
        pair, both = self._beside(other), "common([kernel[1], kernel[2]])"
        if not pair.value(f"len({both})"):
            return RKHS(self.kernel * 0)
        products = f"[[inner(g, h, kernel[1]) + inner(g, h, kernel[2]) for g in {both}] for h in {both}]"
        inverse, basis = as_sympy_matrix(pair.value(f"inv({products})")), pair.value(both)
        kernels = [self.kernel, other.kernel]
        if not isinstance(self.kernel._source, Node):
            values = sympy.Matrix.hstack(*basis)
            return RKHS(assembled(Kernel, kernels, None, gram=(values * inverse * values.T).tolist()))
        reader = Reader()
        functions = [entries.tree(reader.plain(function)) for function in basis]
        weights = [[entries.tree(reader.plain(weight)) for weight in row] for row in inverse.tolist()]
        terms = [
            product_of([w, g, swapped(h)])
            for g, row in zip(functions, weights)
            for h, w in zip(functions, row)
            if w != number(0)
        ]
        return RKHS(
            assembled(Kernel, kernels, None, reader, kernel=sum_of(terms), input_dim=int(pair.value("input_dim")))
        )

    __and__ = intersection

    def _repr_latex_(self) -> str:
        return self.kernel._repr_latex_().replace("$$", r"$$\mathcal{H}_K \text{ for }", 1)

    def __repr__(self) -> str:
        return f"RKHS({self.kernel!r})"
