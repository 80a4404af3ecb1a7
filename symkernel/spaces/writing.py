"""A formula in x and y that uses a claim's names, written so that it stands alone as a problem's kernel does."""

from __future__ import annotations

from collections.abc import Sequence, Set

from symkernel.errors import InputError, UndecidedError, UndefinedError
from symkernel.evaluation.evaluator import Evaluator
from symkernel.evaluation.function import Function, Monomials
from symkernel.evaluation.operators import SCALARS, Value, as_scalar, as_vector
from symkernel.evaluation.unrolling import instances, unrolled
from symkernel.exact.matrices.lazy import LazyMatrix
from symkernel.exact.matrices.matrix import from_rows
from symkernel.exact.numbers.quotient import Quotient
from symkernel.language import building
from symkernel.language.arguments import X, Y, argument, arguments_in, coordinates, place_of
from symkernel.language.building import folded_loop, list_of, product_of, sum_of
from symkernel.language.functions import PRODUCT_OF_ALL, TOTAL
from symkernel.language.operators import APPLY, IF, KERNEL_OF, LIST
from symkernel.language.substitution import substitute
from symkernel.language.terms import Binder, Term, Variable
from symkernel.language.words import KERNEL_FORMULA
from symkernel.spaces.constants import combination, scalar_term
from symkernel.spaces.families import stated_dimensions, with_families
from symkernel.spaces.formulas import point_term
from symkernel.spaces.kernel import FormulaKernel, Kernel, Sections

_NO_VARIABLES = frozenset[Variable]()


class UnwritableError(Exception):
    """A value has no formula: it is a ball, or a function or a kernel that is known only by its values."""


def value_term(value: Value) -> Term:
    """A number, a truth value, a matrix or a list of these, as a term with the same value."""
    if type(value) is bool:
        return building.TRUE if value else building.FALSE
    if type(value) is LazyMatrix and value.shape is not None:
        value = value.dense.entries if value.shape[1] == 1 else value.dense.rows()
    if isinstance(value, list) and value:
        return list_of(list(map(value_term, value)))
    # A name with a leading # may be the one that an expansion takes for x or y.
    if type(value) not in SCALARS or (type(value) is Quotient and any(s[0] == "#" for s in value.ring.symbols)):
        raise UnwritableError
    try:
        return scalar_term(value)
    except UndecidedError:
        raise UnwritableError from None


def _require_writable(values: list[Value]) -> None:
    for value in values:
        value_term(value)


def kernel_term(kernel: Kernel) -> Term:
    """Its formula, or else the polynomial that its expansion gives."""
    if isinstance(kernel, FormulaKernel):
        return kernel.formula
    expansion = kernel.expansion()
    if expansion is None or type(expansion.basis) is not Monomials:
        raise UnwritableError
    _require_writable(expansion.sigma.entries)
    firsts, seconds = (
        _monomials(expansion.basis, [argument(side + own.name[1:]) for own in coordinates(kernel.dimension)])
        for side in "xy"
    )
    return combination(list(zip(expansion.sigma.entries, (u + v for u in firsts for v in seconds))))


def _monomials(basis: Monomials, names: Sequence[Term]) -> list[list[Term]]:
    """The factors of each monomial, with these terms for the coordinates."""
    return [[building.power(name, k) for name, k in zip(names, powers) if k] for powers in basis.exponents]


def is_own_argument(term: Term) -> bool:
    """Whether it is x, y or a coordinate of the formula, and not the variable of one of the claim's functions."""
    return isinstance(term, Variable) and term.role == "argument" and not term.sort.of_x


def varies(term: Term, loops: Set[Variable] = _NO_VARIABLES) -> bool:
    """Whether the term depends on the formula's arguments, or on these variables of its loops."""
    if not term.free.isdisjoint(loops) or is_own_argument(term):
        return True
    if term.word is None or term.word is KERNEL_OF:
        return False
    return term.word.needs == KERNEL_FORMULA or any(varies(part, loops) for part in term.parts)


class Writer:
    """Puts the evaluator's values for all that does not depend on x and y. `base` has the domain of every kernel."""

    def __init__(self, evaluator: Evaluator, base: Kernel) -> None:
        self._evaluator, self._base = evaluator, base

    def formula(self, body: Term) -> Term:
        """Raises UnwritableError if some part has no formula."""
        try:
            return self.without_names(unrolled(self._written(body, _NO_VARIABLES)))
        except UndefinedError:
            if IF not in body.words:
                raise
            raise UnwritableError from None  # The part may be in a branch that is never taken.

    def without_names(self, term: Term) -> Term:
        """The term with its named kernels written out."""
        if counts := stated_dimensions(term) - {self._base.dimension}:
            raise InputError(f"the kernel takes {min(counts)} inputs, and the points have {self._base.dimension}.")
        return with_families(term)

    def constant(self, term: Term) -> Term:
        """A term for the value. Where that is a ball, its own formula may still serve, as sqrt(2) does."""
        if not term.free and all(word.needs is None for word in term.words):
            return term
        try:
            return value_term(self._evaluator.value(term))
        except UnwritableError:
            if term.word is None or term.word.needs is not None or isinstance(term, Binder):
                raise
            return term.rebuilt(list(map(self.constant, term.parts)))

    def _written(self, term: Term, loops: Set[Variable]) -> Term:
        if not varies(term, loops):
            return self.constant(term)
        if term.word is None:
            return term
        if term.word is IF and not varies(term.parts[1], loops):
            return self._written(term.parts[0 if self._evaluator.truth(term.parts[1]) else 2], loops)
        loop = folded_loop(term) if term.word in (TOTAL, PRODUCT_OF_ALL) else None
        if loop and not any(varies(source, loops) for source in loop.parts[1:]):
            terms = [self._written(own, loops) for own in instances(loop, self._evaluator.value, value_term)]
            return sum_of(terms) if term.word is TOTAL else product_of(terms)
        if term.word is APPLY and not varies(term.parts[0], loops):
            points = [self._written(point, loops) for point in term.parts[1:]]
            head = self._evaluator.value(term.parts[0])
            if any(point.sort.is_points for point in term.parts[1:]):
                raise UnwritableError
            if isinstance(head, Kernel):
                return self._kernel_at(head, *points)
            return self._function_at(self._evaluator.function(head), points[0] if len(points) == 1 else list_of(points))
        if term.word is APPLY or term.word.needs not in (None, KERNEL_FORMULA):
            raise UnwritableError
        inner = {*loops, *filter(None, term.variables)} if isinstance(term, Binder) else loops
        return term.rebuilt([self._written(part, inner) for part in term.parts])

    def _coordinates(self, point: Term) -> list[Term]:
        """The whole point, and then each coordinate. The point must surely be in the domain."""
        size = self._base.dimension
        if isinstance(point, Variable) and point in (X, Y):
            return [point, *(argument(f"{point.name}{place}") if size > 1 else point for place in range(1, size + 1))]
        if not (point.free or varies(point)):
            row = [as_scalar(entry, "a coordinate") for entry in as_vector(Evaluator().value(point))]
            self._base.require_inside(from_rows([row], len(row)))
        elif not isinstance(self._base, FormulaKernel) or self._base.domain.condition is not None:
            raise UnwritableError
        if point.word is LIST:
            if len(point.parts) != size:
                raise InputError(f"a point has {size} coordinates here, not {len(point.parts)}.")
            return [point if size > 1 else point.parts[0], *point.parts]
        places = range(1, size + 1)
        return [point, *(building.indexed(point, building.number(place)) if size > 1 else point for place in places)]

    def _kernel_at(self, kernel: Kernel, left: Term, right: Term) -> Term:
        formula = kernel_term(kernel)
        if (left, right) == (X, Y):
            return formula
        points = {"x": self._coordinates(left), "y": self._coordinates(right)}
        return substitute(formula, {own: points[own.name[0]][place_of(own)] for own in arguments_in(formula)})

    def _function_at(self, function: Function, point: Term) -> Term:
        if found := function.in_monomials():
            weights, factors = found[1].entries, _monomials(found[0], self._coordinates(point)[1:])
        else:
            weights, factors = [], []
            for basis, own in function.parts:
                if not isinstance(basis, Sections):
                    raise UnwritableError
                _require_writable(basis.points.entries)
                weights += own.entries
                factors += [[self._kernel_at(basis.kernel, point, point_term(row))] for row in basis.points.rows()]
        _require_writable(weights)
        return combination(list(zip(weights, factors)))
