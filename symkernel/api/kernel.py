"""A kernel and its space. Each determines the other, and each has methods that give the other."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

from symkernel.api.assembly import assembled, source_key
from symkernel.api.incoming import Reader, require_no_family
from symkernel.api.keys import as_vector
from symkernel.api.outgoing import ToSympy, as_sympy_matrix
from symkernel.api.pairs import intersection_keys, pair_of
from symkernel.api.problem import Problem
from symkernel.api.scikit import read_kernel
from symkernel.errors import InputError, UndecidedError
from symkernel.evaluation.data import as_term
from symkernel.language.arguments import is_argument_name, sides
from symkernel.language.building import literal, power, product_of, quotient, sum_of
from symkernel.language.context import KERNEL
from symkernel.language.terms import Term
from symkernel.language.text import text_of
from symkernel.problems import entries
from symkernel.problems.reading import from_features, kernel_formula
from symkernel.spaces.setting import KernelSource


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
        options = {"domain": domain, "input_dim": input_dim, "assume": assume, "values": values}
        self._read({"kernel": formula, "gram": gram, **options}, reader)

    @classmethod
    def from_sklearn(cls, source: Any) -> Kernel:
        """Of a scikit-learn kernel, KernelRidge or GaussianProcessRegressor, with floats at their binary values."""
        return cls(read_kernel(source))

    @property
    def _source(self) -> KernelSource:
        return self._problem.sources[0]

    @property
    def formula(self) -> Any:
        """As SymPy, without the domain; for a kernel that was given as a Gram matrix, that matrix."""
        source = self._problem.context.with_values_applied()[KERNEL]
        return self._evaluate("G") if self._problem.is_table else ToSympy(self._symbols.for_kernel()).formula(source)

    @property
    def rkhs(self) -> RKHS:
        return RKHS(self)

    def __call__(self, left: Any, right: Any, *, digits: int = 15) -> Any:
        """K(left, right)."""
        reader = Reader(self._symbols)
        u, v = (as_vector(reader.data(point)) for point in (left, right))
        return self._evaluate("K(u, v)", reader, digits=digits, u=u, v=v)

    def on(self, points: Any) -> Problem:
        """The kernel with points: a problem that has G, k(u) and project(g)."""
        return assembled(Problem, [self], **source_key(self), points=points)

    def gram(self, points: Any, *, digits: int = 15) -> Any:
        """The Gram matrix, which unlike G in a claim is a matrix even for one point."""
        return as_sympy_matrix(self.on(points)._evaluate("gram(K)", digits=digits))

    def __add__(self, other: Any) -> Kernel:
        return self._combined(other, lambda u, v: sum_of([u, v]))

    def __mul__(self, other: Any) -> Kernel:
        return self._combined(other, lambda u, v: product_of([u, v]))

    def __radd__(self, other: Any) -> Kernel:
        return self if type(other) is int and not other else self._combined(other, lambda u, v: sum_of([v, u]))

    def __rmul__(self, other: Any) -> Kernel:
        return self._combined(other, lambda u, v: product_of([v, u]))

    def __truediv__(self, other: Any) -> Kernel:
        if isinstance(other, Kernel):
            raise InputError("a quotient of kernels need not be a kernel. To check one, write its formula.")
        return self._combined(other, quotient)

    def __pow__(self, exponent: int) -> Kernel:
        with entries.about("the power of a kernel"):
            whole = entries.count(exponent, 0, 10**6)
        return self._combined(whole, power)

    # SymPy's operators would otherwise try to take the kernel for an expression, and NumPy's for an array.
    _op_priority = 100.0
    __array_ufunc__ = None

    def _combined(self, other: Any, join: Callable[[Term, Term], Term]) -> Kernel:
        """The kernel joined, entry by entry, to another kernel or to a constant that is not negative."""
        reader, parts = Reader(), [self, other] if isinstance(other, Kernel) else [self]
        first, second = self._source, other._source if isinstance(other, Kernel) else _constant(reader.kernel(other))
        if isinstance(first, Term) and isinstance(second, Term):
            return assembled(Kernel, parts, reader, kernel=join(first, second))
        if isinstance(second, Term) and not isinstance(first, Term) and not isinstance(other, Kernel):
            second = ((second,) * len(first),) * len(first)
        if isinstance(first, Term) or isinstance(second, Term) or len(first) != len(second):
            raise InputError("a Gram matrix can be combined only with a number, or another of the same size.")
        table = [[join(as_term(u), as_term(v)) for u, v in zip(*rows)] for rows in zip(first, second)]
        return assembled(Kernel, parts, reader, gram=table)

    def __str__(self) -> str:
        return text_of(self._source) if isinstance(self._source, Term) else str(self.keys()["gram"])

    def __repr__(self) -> str:
        return super().__repr__().replace("(kernel=", "(", 1)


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
        found = self.kernel._evaluate("dim")
        if not found.is_Integer:
            raise UndecidedError(f"the dimension depends on the symbols: {found}. Say which with assume or values")
        return int(found)

    @property
    def basis(self) -> list[Any]:
        return list(self.kernel._evaluate("basis(K)"))

    def __contains__(self, function: Any) -> bool:
        return bool(self.kernel._of_functions("member(g)", g=function))

    contains = __contains__

    def inner(self, left: Any, right: Any) -> Any:
        return self.kernel._of_functions("inner(g, h)", g=left, h=right)

    def norm2(self, function: Any) -> Any:
        """The squared norm."""
        return self.kernel._of_functions("norm2(g)", g=function)

    def project(self, function: Any, points: Any) -> Any:
        """The orthogonal projection onto the span of the sections at these points."""
        return self.kernel.on(points)._of_functions("project(g)", g=function)

    def expand(self, function: Any, points: Iterable[Any]) -> list[Any]:
        """The c with `function == sum(c[j] * K(x, points[j]))`. Points that are not needed get 0."""
        return list(self.kernel._of_functions("expansion(g, points)", g=function, points=points))

    def __add__(self, other: RKHS) -> RKHS:
        return RKHS(self.kernel + other.kernel)

    def split(self, function: Any, other: RKHS) -> tuple[Any, Any]:
        """The f1 in this space and f2 in the other that add up to the function with the least sum of squared norms."""
        pair = pair_of(self.kernel, other.kernel)
        return pair._of_functions("share(g, 1)", g=function), pair._of_functions("share(g, 2)", g=function)

    def intersection(self, other: RKHS) -> RKHS:
        """The functions in both spaces, with the sum of the two squared norms as their squared norm."""
        reader = Reader()
        keys = intersection_keys(pair_of(self.kernel, other.kernel), reader)
        return RKHS(self.kernel * 0 if keys is None else assembled(Kernel, [self.kernel, other.kernel], reader, **keys))

    __and__ = intersection

    def _repr_latex_(self) -> str:
        return self.kernel._repr_latex_().replace("$$", r"$$\mathcal{H}_K \text{ for }", 1)

    def __repr__(self) -> str:
        return f"RKHS({self.kernel!r})"


def as_kernel(value: Any) -> Kernel:
    """A Kernel, from anything that a caller may give for one."""
    if type(value).__module__.startswith("sklearn."):
        return Kernel.from_sklearn(value)
    return value if isinstance(value, Kernel) else Kernel(value)


def as_kernels(value: Any) -> list[Kernel]:
    """The kernels in a list of them, or else the one kernel. A list of rows is one Gram matrix."""
    is_several = isinstance(value, list | tuple) and any(map(_is_whole_kernel, value))
    return list(map(as_kernel, value)) if is_several else [as_kernel(value)]


def _is_whole_kernel(item: Any) -> bool:
    """Whether an item of a list is a kernel, and not a row or an entry of a Gram matrix."""
    if isinstance(item, Kernel) or type(item).__module__.startswith("sklearn."):
        return True
    if isinstance(plain := Reader().plain(item), list | tuple):
        return any(isinstance(row, list | tuple) for row in plain)
    text = entries.formula(plain)
    return text.items is None and any(is_argument_name(use.name) or use.family for use in text.uses())


def _constant(value: Any) -> Term:
    """The term of a constant that may be added to a kernel, or may scale one."""
    if entries.formula(value).items is not None:
        raise InputError("a list is not a constant. For a Gram matrix, wrap it in Kernel(gram=...) first.")
    term = kernel_formula(value)
    if sides(term):
        raise InputError("a formula in x or y is not a constant. Wrap it in Kernel(...) first.")
    if (literal(term) or 0) < 0:
        raise InputError(
            f"{text_of(term)} is negative, and the result need not be a kernel. To check it, write its formula."
        )
    return term
