"""Kernels, and the problems that are built on them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

import sympy

from symkernel import limits
from symkernel.api.incoming import Reader, require_no_family
from symkernel.api.keys import as_vector
from symkernel.api.outgoing import ToSympy
from symkernel.api.problem import Problem
from symkernel.api.symbols import SymbolTable
from symkernel.errors import InputError
from symkernel.evaluation.arguments import sides
from symkernel.language.tree import Node, literal, product_of, sum_of
from symkernel.language.unparser import unparse
from symkernel.problems import entries
from symkernel.problems.problem import KernelSource
from symkernel.problems.reading import as_tree, from_features
from symkernel.spaces.families import on_coordinate

if TYPE_CHECKING:
    from symkernel.api.rkhs import RKHS

Built = TypeVar("Built", bound=Problem)


class Kernel(Problem):
    """A formula in x and y (or x1, x2, … and y1, y2, …), a weighted list of features, or a Gram matrix.

    Nothing is assumed of it: `check("psd(K)", kernel)` says whether it is a kernel.

    >>> Kernel("1 + x*y") ** 2
    Kernel('(1 + x*y)^2')
    >>> Kernel(features=["1", "x"], weights=[1, 3])(2, 5)
    31
    """

    def __init__(
        self,
        formula: Any = None,
        *,
        features: Any = None,
        weights: Any = None,
        gram: Any = None,
        domain: Any = None,
        input_dim: int | None = None,
        assume: Any = None,
        values: Any = None,
    ) -> None:
        reader = Reader()
        if [formula is None, features is None, gram is None].count(False) != 1 or (
            weights is not None and features is None
        ):
            raise InputError("a Kernel takes one of: a formula, features= (with weights= if wanted), or gram=.")
        if features is not None:
            with entries.about("features"):
                formula = from_features(reader.function(features), as_vector(reader.data(weights)))
                require_no_family(reader.met)
        elif isinstance(plain := reader.kernel(formula), list):
            formula, gram = None, plain
        else:
            formula = plain
        self._read(
            {
                "kernel": formula,
                "gram": gram,
                "domain": domain,
                "input_dim": input_dim,
                "assume": assume,
                "values": values,
            },
            reader,
        )

    @classmethod
    def from_sklearn(cls, source: Any) -> Kernel:
        """Of a scikit-learn kernel, KernelRidge or GaussianProcessRegressor, with floats at their binary values."""
        from symkernel.api.scikit import kernel_formula

        return cls(kernel_formula(source))

    @property
    def _source(self) -> KernelSource:
        assert self._problem.kernel is not None
        return self._problem.kernel

    @property
    def formula(self) -> Any:
        """As SymPy, without the domain; for a kernel that was given as a Gram matrix, that matrix."""
        source = self._problem.with_values_applied().kernel
        return ToSympy(self._symbols.for_kernel()).formula(source) if isinstance(source, Node) else self.value("G")

    @property
    def rkhs(self) -> RKHS:
        from symkernel.api.rkhs import RKHS  # which builds kernels in its turn

        return RKHS(self)

    def __call__(self, left: Any, right: Any, *, digits: int = 15) -> Any:
        """K(left, right)."""
        reader = Reader(self._symbols)
        return self._called(reader, "K", [as_vector(reader.data(point)) for point in (left, right)], digits=digits)

    def on(self, points: Any) -> Problem:
        """The kernel with points: a problem that has G, k(u) and project(g)."""
        return assembled(Problem, [self], "kernel", points=points)

    def gram(self, points: Any, *, digits: int = 15) -> Any:
        """The Gram matrix, which unlike G in a claim is a matrix even for one point."""
        return as_sympy_matrix(self.on(points).value("gram(K)", digits=digits))

    def __add__(self, other: Any) -> Kernel:
        return self._combined(other, sum_of)

    def __mul__(self, other: Any) -> Kernel:
        return self._combined(other, product_of)

    def __radd__(self, other: Any) -> Kernel:
        return self if type(other) is int and not other else self._combined(other, lambda pair: sum_of(pair[::-1]))

    def __rmul__(self, other: Any) -> Kernel:
        return self._combined(other, lambda pair: product_of(pair[::-1]))

    def __truediv__(self, other: Any) -> Kernel:
        if isinstance(other, Kernel):
            raise InputError("a quotient of kernels need not be a kernel. To check one, write its formula.")
        return self._combined(other, lambda pair: Node("product", pair, ("*", "/")))

    def __pow__(self, exponent: int) -> Kernel:
        with entries.about("the power of a kernel"):
            whole = entries.count(exponent, 0, 10**6)
        return self._combined(whole, lambda pair: Node("power", pair))

    # SymPy's operators would otherwise try to take the kernel for an expression, and NumPy's for an array.
    _op_priority = 100.0
    __array_ufunc__ = None

    def _combined(self, other: Any, join: Callable[[Sequence[Node]], Node]) -> Kernel:
        """Entry by entry, with another kernel or with a constant that is not negative."""
        reader, parts = Reader(), [self, other] if isinstance(other, Kernel) else [self]
        second = other._source if isinstance(other, Kernel) else _constant(reader.kernel(other))
        first = self._source
        if isinstance(first, Node) and isinstance(second, Node):
            return assembled(Kernel, parts, None, reader, kernel=join([first, second]))
        if isinstance(other, Kernel) and (
            isinstance(first, Node) or isinstance(second, Node) or len(first) != len(second)
        ):
            raise InputError("a Gram matrix can be combined only with a number, or another of the same size.")
        assert not isinstance(first, Node)
        rows = [[second] * len(first)] * len(first) if isinstance(second, Node) else second
        table = [[join([as_tree(u), as_tree(v)]) for u, v in zip(*pair)] for pair in zip(first, rows)]
        return assembled(Kernel, parts, None, reader, gram=table)

    def __str__(self) -> str:
        return unparse(self._source) if isinstance(self._source, Node) else str(self.keys()["gram"])

    def __repr__(self) -> str:
        return super().__repr__().replace("(kernel=", "(", 1)


def as_sympy_matrix(value: Any) -> Any:
    return value if isinstance(value, sympy.MatrixBase) else sympy.ImmutableMatrix([[value]])


def _constant(value: Any) -> Node:
    node = entries.formula(value)
    if node.kind == "list":
        raise InputError("a list is not a constant. For a Gram matrix, wrap it in Kernel(gram=...) first.")
    if sides(node):
        raise InputError("a formula in x or y is not a constant. Wrap it in Kernel(...) first.")
    if (literal(node) or 0) < 0:
        raise InputError(
            f"{unparse(node)} is negative, and the result need not be a kernel. To check it, write its formula."
        )
    return node


def named(family: str, **parameters: Any) -> Kernel:
    """One of the named kernels. Parameters that are None keep their defaults."""
    reader, keywords, keys = Reader(), [], dict[str, Any]()
    for label, value in parameters.items():
        with entries.about(label):
            if label == "base" and isinstance(value, sympy.Basic):
                value = Kernel(value)
            if isinstance(value, Kernel):
                base = value._problem
                # The base's x and y give way to coordinates, and its domain already has their assumptions.
                for symbol in value._symbols.by_name.keys() - value._symbols.arguments:
                    reader.symbols.add(value._symbols.by_name[symbol])
                count = entries.count(parameters["input_dim"], 1, limits.INPUT_DIM)
                keys = {"assume": base.assume, "values": base.values}
                keys["domain"] = base.domain and [on_coordinate(base.domain, place) for place in range(1, count + 1)]
                value = base.kernel
            if value is not None:
                keywords.append(Node("keyword", [entries.tree(reader.data(value))], label))
    require_no_family(reader.met)
    kernel = object.__new__(Kernel)
    kernel._read(keys | {"kernel": Node("call", keywords, family)}, reader)
    return kernel


def as_kernel(value: Any) -> Kernel:
    if type(value).__module__.startswith("sklearn."):
        return Kernel.from_sklearn(value)
    return value if isinstance(value, Kernel) else Kernel(value)


def assembled(
    kind: type[Built], kernels: Sequence[Kernel], key: str | None, reader: Reader | None = None, /, **keys: Any
) -> Built:
    """A new problem on these kernels, with all that they bring: symbols, assumptions, values and domains."""
    problem = object.__new__(kind)
    read_on(problem, kernels, key, reader or Reader(), keys)
    return problem


def read_on(problem: Problem, kernels: Sequence[Kernel], key: str | None, reader: Reader, keys: dict[str, Any]) -> None:
    """`key` is where the first kernel's own formula or matrix goes, if it is not among the keys already."""
    parts = [kernel._problem for kernel in kernels]
    reader.symbols = SymbolTable(reader.symbols, *(kernel._symbols for kernel in kernels))
    with entries.about("assume"):
        assume = [
            *(node for part in parts for node in part.assume),
            *entries.statements(() if keys.get("assume") is None else reader.plain(keys["assume"])),
        ]
    values: dict[str, Any] = {}
    for label, node in (pair for part in parts for pair in part.values.items()):
        if values.setdefault(label, node) != node or any(
            label in p.data_symbols and label not in p.values for p in parts
        ):
            raise InputError(f"the kernels disagree on the value of {label}. Give the two symbols different names.")
    dimensions = {keys.get("input_dim"), *(part.input_dim for part in parts)} - {None}
    if len(dimensions) > 1:
        raise InputError("the kernels have different values of input_dim.")
    shared: dict[str, Any] = {
        "assume": list(dict.fromkeys(assume)),
        "values": values | _own_values(reader, keys.get("values")),
        "domain": list(dict.fromkeys(part.domain for part in parts if part.domain)) or None,
        "input_dim": min(dimensions, default=None),  # type: ignore[type-var]
    }
    if key is not None:
        shared[key if isinstance(parts[0].kernel, Node) else "gram"] = parts[0].kernel
    problem._read(keys | shared, reader)


def _own_values(reader: Reader, values: Any) -> dict[str, Node]:
    with entries.about("values"):
        return {} if values is None else entries.named(reader.data(values), entries.tree)
