"""The formula that a computation follows near one point, and whether it follows it on the whole domain."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import reduce
from itertools import islice
from typing import NamedTuple

from flint import fmpq

from symkernel.errors import UndecidedError, UndefinedError
from symkernel.evaluation.function import Function
from symkernel.exact.deciding.exploration import explore
from symkernel.exact.deciding.signs import is_identically_zero
from symkernel.exact.matrices.matrix import from_rows
from symkernel.exact.numbers.case import NULL, Constraint
from symkernel.exact.numbers.elementary import atom
from symkernel.exact.numbers.functions import SCALAR_FUNCTIONS
from symkernel.exact.numbers.quotient import ONE, Quotient, Scalar, generator_value, lowest_terms, simplest
from symkernel.exact.numbers.relations import tidied
from symkernel.exact.numbers.ring import Generator
from symkernel.exact.numbers.scalars import holds, is_zero
from symkernel.exact.numbers.substitution import substitute, with_generators
from symkernel.spaces.calculus.cases import InnerCase
from symkernel.spaces.calculus.slopes import with_squares_out
from symkernel.spaces.domain import Domain

# The coordinates of a formula have this letter. The domain's own questions use x and y, and must not capture them.
SIDE = "s"
_STEPS = [fmpq(0), *(fmpq(1, 7**k) for k in (1, 2, 4, 8, 16))]
_MOST_PIECES = 40


class Germ(NamedTuple):
    """`value` is the result wherever each of `edges` has the sign that it has at the point, which is not 0."""

    value: Scalar
    edges: list[Scalar]


class _OnEdgeError(Exception):
    """A sign may change at the point itself."""


class _NearCase(InnerCase):
    """Answers as at a point. Atoms are continuous, so a strict sign there is the sign on a whole neighbourhood."""

    def __init__(self, point: Mapping[str, Scalar]) -> None:
        super().__init__([])
        self.names, self._point = list(point), point
        self.edges: list[Scalar] = []
        around = self.outer
        while isinstance(around, InnerCase):
            if type(around) is _NearCase:
                raise UndecidedError("a norm is needed to read the formula of a function, whose own norm is wanted")
            around = around.outer

    def _answer(self, constraint: Constraint) -> bool:
        value = lowest_terms(simplest(constraint.ring, constraint.polynomial))
        if value.ring.has_atoms and is_identically_zero(value):
            return bool(constraint.signs & NULL)
        self.edges.append(value)
        if is_zero(there := substitute(value, self._point)):
            raise _OnEdgeError
        return holds(there, constraint.signs)


def germ(compute: Callable[[], Scalar], point: Mapping[str, Scalar]) -> Germ | None:
    """The result for all values of these symbols near the point, unless it may change its form just there."""
    try:
        with _NearCase(point) as case:
            return Germ(lowest_terms(reduce(with_squares_out, point, respelt(compute()))), case.edges)
    except _OnEdgeError:
        return None


def respelt(value: Scalar) -> Scalar:
    """The same value with `sqrt(u)^2` as u, and with rational factors out of logarithms and roots, inside atoms too."""

    def replacement(generator: Generator) -> Scalar:
        if not _has_log_or_root(generator):
            return generator_value(generator)
        compute, arguments = SCALAR_FUNCTIONS[generator.kind].compute, list(map(respelt, generator.arguments))
        if generator.kind not in ("log", "sqrt") or type(arguments[0]) is not Quotient:
            return compute(*arguments)
        size = abs(arguments[0].numerator.leading_coefficient())
        outside, inside = compute(size), atom(generator.kind, lowest_terms(arguments[0] * (1 / size)))
        return outside + inside if generator.kind == "log" else outside * inside

    value = lowest_terms(value)
    generators = value.ring.generators if type(value) is Quotient else ()
    return tidied(with_generators(value, replacement)) if any(map(_has_log_or_root, generators)) else value


def _has_log_or_root(generator: Generator) -> bool:
    inner = (g for own in generator.arguments if type(own) is Quotient for g in own.ring.generators)
    return bool(generator.symbols) and (generator.kind in ("log", "sqrt") or any(map(_has_log_or_root, inner)))


def value_at(function: Function, point: Sequence[Scalar]) -> Scalar:
    return function.at(from_rows([list(point)], len(point))).at(0)


def inner_points(domain: Domain, around: Sequence[Scalar] | None = None) -> Iterator[dict[str, Scalar]]:
    """Points that have a neighbourhood in the domain, close to its centre or to another point."""
    if (centre := domain.centre) is None:
        return
    for step in _STEPS:
        moved = [middle + step / (place + 1) for place, middle in enumerate(centre if around is None else around)]
        point = dict(zip(domain.symbol_names(SIDE), moved))
        found = germ(lambda: fmpq(int(domain.contains(domain.symbolic_point(SIDE)))), point)
        if found is not None and found.value:
            yield point


def formula_of(function: Function, domain: Domain) -> Germ:
    """The function's formula on some open part of the domain."""
    for point in inner_points(domain):
        if (found := germ(lambda: value_at(function, domain.symbolic_point(SIDE)), point)) is not None:
            return found
    raise UndecidedError("the function has no one formula on any open part of the domain that was tried")


def follows(function: Function, formula: Germ, domain: Domain) -> bool:
    """Whether the function has this formula on the whole domain. Either answer is proved."""

    def agrees(point: Sequence[Scalar]) -> bool:
        there = substitute(formula.value, dict(zip(domain.symbol_names(SIDE), point)))
        return is_zero(respelt(value_at(function, point) - there))

    if not formula.edges or domain.everywhere(agrees):
        return True
    if any(domain.contains(point) and not agrees(point) for point in points_of_pieces(function, domain)):
        return False
    raise UndecidedError("the function is not shown to have one formula on the whole domain")


def points_of_pieces(function: Function, domain: Domain) -> list[list[Scalar]]:
    """A point from each of the first pieces into which the function's questions cut the domain. They only propose."""
    point = domain.symbolic_point(SIDE)

    def is_inside() -> bool:
        if inside := domain.contains(point):
            with suppress(UndefinedError):
                value_at(function, point)
        return inside

    found: list[list[Scalar]] = []
    with suppress(UndecidedError):
        for sample, _, inside in islice(explore(is_inside), _MOST_PIECES):
            if inside:
                found.append([sample.get(name, ONE) for name in domain.symbol_names(SIDE)])
    # A piece's own sample may lie on its edge, where the formulas of both sides agree.
    moved = [[entry + step for entry in own] for own in found for size in (ONE, _STEPS[3]) for step in (size, -size)]
    return [own for own in found + moved if Quotient not in map(type, own)]
