"""The Sobolev space of a Green's function, for functions made of pieces of exponential polynomials.

Let the kernel's jump across the diagonal vanish to order 2m - 1. Then the kernel has 2m - 2 continuous derivatives, so
on a closed interval each derivative below m, at any point, is a bounded functional. Call a measure any density plus
such functionals. Four facts decide everything:

1. The kernel's integral against a measure is a member, and its inner product with a member g is the measure of g.
2. A member has m - 1 continuous derivatives.
3. If the kernel's integral against a measure is zero, the measure of every member is zero. This follows from 1.
4. A function is a member when its norms on the closed intervals inside are bounded, and its norm is their limit
   (Aronszajn). So a missing end changes nothing for a function that is continuous up to it.

A measure is only ever proposed. Its integral is computed exactly, and compared with the function term by term.
"""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from weakref import WeakKeyDictionary

from flint import fmpq

from symkernel.errors import UndecidedError, UndefinedError
from symkernel.evaluation.function import Basis, Function
from symkernel.exact.deciding.exploration import DependsError
from symkernel.exact.deciding.signs import exactly
from symkernel.exact.matrices.elimination import null_space, solve_any
from symkernel.exact.matrices.matrix import RationalMatrix, column, from_rows, placed
from symkernel.exact.numbers.case import ImpreciseError, Record, Result, current
from symkernel.exact.numbers.printing import scalar_text
from symkernel.exact.numbers.quotient import ONE, Scalar, symbol
from symkernel.exact.numbers.relations import with_merged_exponentials
from symkernel.exact.numbers.scalars import dot, is_zero, total
from symkernel.spaces.calculus.cases import RIGHT
from symkernel.spaces.calculus.representer import in_this_case
from symkernel.spaces.kernel import FormulaKernel, Kernel, Sections
from symkernel.spaces.norms.exponentials import ExpPolynomial, limit
from symkernel.spaces.norms.green import Green, Measure, products_of
from symkernel.spaces.norms.model import OUTSIDE, Model
from symkernel.spaces.norms.pieces import FarCase, Interval, Pieces, interval_of, pieces_of

_NO_MEASURE = "no measure was found that gives the function, and no proof that there is none"


# A measure with the function's knots, and others that have only its ends. Their long weights are applied last.
_Combination = list[tuple[Measure, Scalar]]


def _integral(measure: _Combination, function: Pieces) -> Scalar:
    return dot((weight for _, weight in measure), (own.of(function) for own, _ in measure))


@dataclass(eq=False)
class _Member:
    """The measure gives the function between its ends. An infinite end is the symbol `far`, or its negative."""

    pieces: Pieces
    measure: _Combination
    far: str
    _products: WeakKeyDictionary[_Member, list[Record]] = field(default_factory=WeakKeyDictionary)

    def inner(self, other: _Member) -> Scalar:
        records = self._products.setdefault(other, other._products.setdefault(self, []))
        return current().remembered(records, lambda: _finite_limit(_integral(self.measure, other.pieces), self.far))


def sobolev_model(kernel: FormulaKernel) -> Model | None:
    def recognised() -> Model | None:
        if kernel.any_dimension or (interval := interval_of(kernel.domain)) is None:
            return None
        green = Green.of(products_of(kernel, interval))
        return SobolevModel(kernel, interval, green) if green else None

    try:
        return exactly(recognised)
    except DependsError:
        raise
    except (UndecidedError, UndefinedError):
        return None


class SobolevModel(Model):
    def __init__(self, kernel: FormulaKernel, interval: Interval, green: Green) -> None:
        self._domain, self._interval, self._green = kernel.domain, interval, green
        self._known: WeakKeyDictionary[Function, list[Record]] = WeakKeyDictionary()
        self._images: dict[str, list[Record]] = {}
        self._sections: dict[tuple[Kernel, fmpq], Function] = {}

    def contains(self, function: Function) -> bool:
        return self._in_members(function) is not None

    def inner(self, left: Function, right: Function) -> Scalar:
        firsts = self._in_members(left)
        seconds = firsts if right is left else self._in_members(right)
        if firsts is None or seconds is None:
            raise UndefinedError(OUTSIDE)
        rows = ([in_this_case(exactly(partial(f.inner, g))) * v for g, v in seconds] for f, _ in firsts)
        return dot((u for _, u in firsts), map(total, rows))

    def _in_members(self, function: Function) -> list[tuple[_Member, Scalar]] | None:
        """The function as a combination of members, or None if it is proved to be none.

        Irrational weights are kept out of the algebra where each function that they multiply is a member itself.
        """
        if any(type(weights) is not RationalMatrix for _, weights in function.parts):
            with suppress(UndecidedError):
                found = [
                    (self._unit(basis, place, weights.height), weight)
                    for basis, weights in function.parts
                    for place, weight in enumerate(weights.entries)
                ]
                if len(members := [(own, weight) for own, weight in found if own is not None]) == len(found):
                    return members
        whole = _exactly(partial(self._placed, function), function)
        return None if whole is None else [(whole, ONE)]

    def _unit(self, basis: Basis, place: int, count: int) -> _Member | None:
        """One function of a basis. A section at a rational point is placed once, however many fits have it."""
        unit = Function(1, [(basis, placed(column([ONE]), [place], count))])
        if isinstance(basis, Sections) and type(basis.points) is RationalMatrix:
            point = basis.points.select([place])
            unit = self._sections.setdefault((basis.kernel, point.at(0)), basis.kernel.section(point))
        return _exactly(partial(self._placed, unit), unit)

    def share(self, function: Function, part: Kernel) -> Function:
        """The part's integral against the function's measure. It converges with the function as the ends move out."""
        if not isinstance(part, FormulaKernel):
            return super().share(function, part)

        def exact() -> Pieces:
            if (member := self._placed(function)) is None:
                raise UndefinedError(OUTSIDE)
            ((inner, _), *corrections), far = member.measure, member.far
            products = products_of(part, self._interval)
            rest = ExpPolynomial(term for own, weight in corrections for term in own.image(products)[0].times(weight))
            images = [own + rest for own in inner.image(products)]
            limits = [ExpPolynomial(t.weighing(_finite_limit(t.weight, far)) for t in own.terms) for own in images]
            return Pieces(self._domain, member.pieces.knots, limits)

        return _exactly(exact, function).as_function()

    def _placed(self, function: Function) -> _Member | None:
        """None only if the function is proved not to be a member."""
        return current().remembered(self._known.setdefault(function, []), partial(self._place, function))

    def _place(self, function: Function) -> _Member | None:
        pieces, (low, high) = pieces_of(function, self._domain, self._interval), self._interval
        if pieces is None or not pieces.is_smooth(self._green.order):
            return None
        with FarCase("far", RIGHT) as case:
            far = symbol(case.name)
            measure = self._measure(pieces, -far if low is None else low, far if high is None else high)
        is_unbounded = low is None or high is None
        if measure is None or (is_unbounded and limit(_integral(measure, pieces), case.name) is None):
            return None
        return _Member(pieces, measure, case.name)

    def _corrections(self, low: Scalar, high: Scalar) -> tuple[list[Measure], list[ExpPolynomial]]:
        """With the kernel's integral against each. They serve every function."""
        measures = self._green.corrections(low, high)
        return measures, [own.image(self._green.products)[0] for own in measures]

    def _measure(self, function: Pieces, low: Scalar, high: Scalar) -> _Combination | None:
        """One that gives the function between these ends, or None if fact 3 shows that it is not a member there."""
        green = self._green
        inner = green.inner_measure(function, low, high)
        rest, *others = (own - image for own, image in zip(function.formulas, inner.image(green.products)))
        if not all((other - rest).is_zero() for other in others):
            raise UndecidedError(_NO_MEASURE)
        records = self._images.setdefault(f"{scalar_text(low)} to {scalar_text(high)}", [])
        corrections, images = current().remembered(records, partial(self._corrections, low, high))
        terms = ExpPolynomial(term.weighing(ONE) for own in (rest, *images) for term in own.terms).terms
        system = from_rows([[own.weight_of(term) for own in images] for term in terms], len(images))
        weights = solve_any(system, column([rest.weight_of(term) for term in terms]))
        if weights is not None:
            return [(inner, ONE), *zip(corrections, map(with_merged_exponentials, weights.entries))]
        values = [own.of(function) for own in corrections]
        if all(is_zero(dot(null, values)) for null in null_space(system).columns()):
            raise UndecidedError(_NO_MEASURE)
        return None


def _exactly(compute: Callable[[], Result], function: Function) -> Result:
    if current().precision is not None and not function.is_exact:
        raise ImpreciseError("the pieces of a function need exact numbers")
    return exactly(compute)


def _finite_limit(value: Scalar, far: str) -> Scalar:
    if (found := limit(value, far)) is None:
        raise UndecidedError("a limit that should be finite was not found")
    return found
