"""Kernels that a claim makes: by arithmetic on others, and by `kernel(formula)`.

The result is a formula wherever one can be written, so that the rules and the expansion apply to it. On the points of a
Gram matrix it is a table. Otherwise it is known by its values.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress

from symkernel.errors import InputError, UndecidedError
from symkernel.evaluation.evaluator import Evaluator
from symkernel.evaluation.function import Function
from symkernel.evaluation.operators import SCALARS, Value, as_scalar, is_batch, noun
from symkernel.evaluation.points import at_point
from symkernel.exact.matrices.matrix import Matrix
from symkernel.exact.numbers.case import NONNEGATIVE
from symkernel.exact.numbers.column import NeedsLoopError
from symkernel.exact.numbers.quotient import ONE, Scalar
from symkernel.exact.numbers.scalars import as_integer, divide, is_surely
from symkernel.language.arguments import X, Y
from symkernel.language.building import product_of, sum_of
from symkernel.language.operators import APPLY, KERNEL_OF, NEGATIVE, POWER, PRODUCT, SUM
from symkernel.language.sorts import NUMBER
from symkernel.language.terms import Applied, Term, Variable
from symkernel.language.words import Word
from symkernel.spaces.derived import PointwiseKernel
from symkernel.spaces.expansion import extent
from symkernel.spaces.kernel import FormulaKernel, Kernel
from symkernel.spaces.rules.shapes import Reason
from symkernel.spaces.setting import OpenDimensionError, Setting
from symkernel.spaces.table_kernel import TableKernel
from symkernel.spaces.writing import UnwritableError, Writer, is_own_argument, kernel_term, value_term, varies

ARITHMETIC = (SUM, PRODUCT, NEGATIVE, POWER)
_OWN_SERIAL = -1  # No variable that is read from text has it.


def on_the_domain(kernel: Kernel, base: Kernel) -> Kernel:
    """The kernel on the domain of the base. Beside a Gram matrix, any kernel is a table on the same points."""
    if not isinstance(base, TableKernel) or isinstance(kernel, TableKernel):
        return kernel
    if base.expansion() is None:
        raise UndecidedError("the points are only the numbers of rows here, so no formula applies to them")
    return TableKernel.of_values(kernel.between(base.basis.points, base.basis.points))


class Algebra:
    """Makes kernels from the evaluator's values, on the domain of the setting's kernel."""

    def __init__(self, evaluator: Evaluator, setting: Setting) -> None:
        self._evaluator, self._setting, self._base = evaluator, setting, setting.kernel
        self._writer = Writer(evaluator, self._base)

    def of_formula(self, body: Term) -> Kernel:
        """The value of `kernel(body)`."""
        try:
            kernel = self._setting.kernel_of(self._writer.formula(body))
        except UnwritableError:
            kernel = self._by_evaluation(self._writer.without_names(body))
        is_open = "input_dim" not in self._setting.context.sizes and not self._setting.any_dimension
        if is_open and varies(body) and not isinstance(self._base, TableKernel):
            raise OpenDimensionError
        return on_the_domain(kernel, self._base)

    def of_arithmetic(self, term: Term) -> Kernel:
        """The value of a sum, a product, a negative or a power, of which some part is a kernel."""
        word, values = term.word, list(map(self._evaluator.value, term.parts))
        assert word is not None
        return self._combined(lambda parts: Applied(word, parts, term.marks), values, term.parts)

    def folded(self, word: Word, values: Sequence[Value]) -> Kernel:
        """The SUM or the PRODUCT of kernels and numbers. That of none is a constant kernel."""
        return self._combined(sum_of if word is SUM else product_of, values)

    def _combined(
        self, build: Callable[[list[Term]], Term], values: Sequence[Value], terms: Sequence[Term] = ()
    ) -> Kernel:
        for value in values:
            if is_batch(value):
                raise NeedsLoopError
            if not isinstance(value, Kernel) and type(value) not in SCALARS:
                raise InputError(f"a kernel is combined with kernels and numbers, not with {noun(value)}.")

        def written(place: int) -> Term:
            if isinstance(values[place], Kernel):
                return kernel_term(values[place])
            return self._writer.constant(terms[place]) if terms else value_term(values[place])

        with suppress(UnwritableError):
            formula = build(list(map(written, range(len(values)))))
            return on_the_domain(self._setting.kernel_of(formula), self._base)
        names = [Variable("v", NUMBER, "bound", place) for place in range(len(values))]
        return on_the_domain(self._by_entries(build(list(names)), dict(zip(names, values))), self._base)

    def _by_entries(self, formula: Term, values: dict[Variable, Value]) -> Kernel:
        """The kernel whose entries are the formula's values at the entries of the others."""

        def entries(left: Matrix, right: Matrix) -> list[Scalar]:
            count = left.height * right.height
            own = [v.between(left, right).entries if isinstance(v, Kernel) else [v] * count for v in values.values()]
            return [Evaluator(dict(zip(values, row))).value(formula) for row in zip(*own)]

        def why() -> Reason | None:
            return _closure(formula, values)

        is_polynomial = all(map(_is_polynomial, values.values()))
        return PointwiseKernel(self._base, entries, why, is_polynomial=is_polynomial)

    def _by_evaluation(self, body: Term) -> Kernel:
        """The kernel whose entries the claim's evaluator computes one by one."""
        evaluator, outer, opened = self._evaluator, self._evaluator.variables, _opened(body)

        def entry(u: list[Scalar], v: list[Scalar]) -> Scalar:
            own = {_bound(name): value for name, value in (at_point("x", u) | at_point("y", v)).items()}
            return as_scalar(evaluator.value_with(opened, outer | own), "a kernel's value")

        def entries(left: Matrix, right: Matrix) -> list[Scalar]:
            return [entry(u, v) for u in left.rows() for v in right.rows()]

        def value(term: Term) -> Value:
            return evaluator.value_with(term, outer)

        return PointwiseKernel(self._base, entries, lambda: _by_shape(body, value))


def _is_polynomial(value: Value) -> bool:
    if isinstance(value, FormulaKernel):
        return extent(value.formula, value.dimension) is not None
    if isinstance(value, PointwiseKernel):
        return value.is_polynomial
    return not isinstance(value, Kernel) or value.expansion() is not None


def _bound(own: Variable) -> Variable:
    return Variable(own.name, own.sort, "bound", _OWN_SERIAL)


def _opened(term: Term) -> Term:
    """The formula with bound variables for its arguments, so that x keeps its meaning in the words that it uses."""
    if isinstance(term, Variable):
        return _bound(term) if is_own_argument(term) else term
    return term.rebuilt(list(map(_opened, term.parts))) if term.word is not KERNEL_OF and varies(term) else term


def _closure(formula: Term, values: dict[Variable, Value]) -> Reason | None:
    """Why one step of arithmetic on these values gives a kernel."""
    own = list(values.values())
    if formula.word is POWER:
        whole = None if isinstance(own[1], Kernel) else as_integer(own[1])
        return _from("a whole power of a kernel", own[:1]) if whole is not None and whole >= 0 else None
    if formula.word is NEGATIVE:
        return None
    for place, sign in enumerate(formula.marks):
        if sign in "-/":
            if isinstance(own[place], Kernel):
                return None
            own[place] = -own[place] if sign == "-" else divide(ONE, own[place])
    return _from("a product of kernels" if formula.word is PRODUCT else "a sum of kernels", own)


def _from(rule: str, parts: Sequence[Value]) -> Reason | None:
    """The rule, if each part is a reason, a kernel that has one, or a number that is not negative."""
    premises = []
    for part in parts:
        if type(part) in SCALARS:
            part = Reason("a constant that is not negative") if is_surely(part, NONNEGATIVE) else None
        if (reason := part.reason if isinstance(part, Kernel) else part) is None:
            return None
        premises.append(reason)
    return Reason(rule, None, tuple(premises))


def _by_shape(body: Term, value: Callable[[Term], Value]) -> Reason | None:
    """Why the formula is a kernel, if it is a sum of products of numbers, of L(x, y), and of pairs g(x)*g(y)."""
    if not varies(body):
        return _from("a constant kernel", [value(body)])
    if body.word is SUM and "-" not in body.marks:
        return _from("a sum of kernels", [_by_shape(part, value) for part in body.parts])
    if body.word is APPLY and body.parts[1:] == (X, Y) and not varies(body.parts[0]):
        return kernel.reason if isinstance(kernel := value(body.parts[0]), Kernel) else None
    if body.word is not PRODUCT or set(body.marks) != {"*"}:
        return None
    heads: dict[Term, list[Term]] = {X: [], Y: []}
    others = []
    for part in body.parts:
        if part.word is APPLY and len(part.parts) == 2 and part.parts[1] in heads and not varies(part.parts[0]):
            heads[part.parts[1]].append(part.parts[0])
        else:
            others.append(part)
    if Counter(heads[X]) != Counter(heads[Y]) or not all(_is_total(value(head)) for head in heads[X]):
        return None
    return _from("a product of kernels and of pairs g(x)*g(y)", [_by_shape(part, value) for part in others])


def _is_total(value: Value) -> bool:
    return type(value) is not Function or all(basis.is_total for basis, _ in value.parts)
