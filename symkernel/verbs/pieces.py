"""A symbolic value together with the places where its general formula is wrong.

The value is computed for almost all values of its variables, which takes some polynomials not to vanish. It is then
computed again where each of them does, and on each side of any sign that it asks for. A scalar that comes out
otherwise there becomes piecewise.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

from flint import fmpq

from symkernel.deadline import require_time
from symkernel.errors import UndecidedError, UndefinedError
from symkernel.exact.deciding.exploration import DependsError, GenericCase
from symkernel.exact.numbers.case import NULL, Constraint
from symkernel.exact.numbers.piecewise import Condition, Piece, Piecewise
from symkernel.exact.numbers.printing import scalar_text
from symkernel.exact.numbers.quotient import ZERO, Quotient, Scalar, coefficients_in, generator_value, lowest_terms
from symkernel.exact.numbers.relations import tidied
from symkernel.exact.numbers.scalars import is_zero
from symkernel.exact.numbers.substitution import renamed, substitute
from symkernel.verbs.shapes import leaves, mapped, outline

_MOST_BRANCHES = 5_000
# It is told what some of the symbols equal, which keeps its formulas short.
Compute = Callable[[Mapping[str, Scalar]], Any]


class OutsideDomainError(Exception):
    """A function's variable is not in the domain, so no value is asked for."""


class _Region(NamedTuple):
    """Where to compute. `general` is the value that applies there unless the region turns out to differ."""

    constraints: tuple[Constraint, ...] = ()
    general: Any = None


@dataclass(frozen=True)
class _Branch:
    """A region's value, or None if it is undefined there. `differs` says which scalars need a piece of their own."""

    constraints: tuple[Constraint, ...]
    value: Any
    differs: Sequence[bool] = ()


class Splitter:
    """`variables` maps the symbols for a function's variable to those that it is written in.

    Those are always split on. With `on_symbols`, so are the problem's symbols; otherwise, `conditions` says afterwards
    where the value is valid.
    """

    def __init__(
        self, admissible: Sequence[Sequence[Constraint]], variables: Mapping[str, Scalar], *, on_symbols: bool
    ) -> None:
        self._admissible, self._variables, self._on_symbols = admissible, variables, on_symbols
        self._pending, self._branches = [_Region()], list[_Branch]()
        self._undefined: UndefinedError | None = None
        self.conditions: list[Constraint] = []

    def value(self, compute: Compute) -> Any:
        """Raises UndefinedError if the value is nowhere defined."""
        for _ in range(_MOST_BRANCHES):
            require_time()
            region = self._pending.pop()
            with GenericCase([[*piece, *region.constraints] for piece in self._admissible]) as case:
                self._visit(region, compute, case)
            if not self._pending:
                return self._assembled()
        raise UndecidedError(f"its formula has more than {_MOST_BRANCHES:,} pieces")

    def _has_variable(self, constraint: Constraint) -> bool:
        return not constraint.ring.symbols.isdisjoint(self._variables)

    def _visit(self, region: _Region, compute: Compute, case: GenericCase) -> None:
        constraints, general = region
        is_pole = general is not None and not all(_is_defined(leaf, constraints) for leaf in leaves(general))
        if is_pole and not self._has_variable(constraints[-1]) and not _solutions(constraints[-1:]):
            return  # Nobody can take a pole for a value, and computing on a curve of them would be slow.
        try:
            value = compute(_solutions([c for c in constraints if not self._has_variable(c)]))
        except DependsError as error:
            if not self._has_variable(error.constraint):
                raise
            sides = (error.constraint.negated(), error.constraint)
            self._pending += [_Region((*constraints, side), general) for side in sides]
            return
        except OutsideDomainError:
            value = None
        except UndefinedError as error:
            value, self._undefined = None, self._undefined or error
            if not is_pole:
                self._branches.append(_Branch(constraints, None))
        exceptions = case.conditions()
        if value is not None:
            self._branches.append(self._branch(region, value))
            value = self._branches[-1].value
        for condition in exceptions:
            if self._has_variable(condition) or (self._on_symbols and value is not None):
                self._pending.append(_Region((*constraints, condition.negated()), general if value is None else value))
            elif condition not in self.conditions:
                self.conditions.append(condition)

    def _branch(self, region: _Region, value: Any) -> _Branch:
        constraints, general = region
        if general is None:
            return _Branch(constraints, value, [True] * len(leaves(value)))
        if outline(value) != outline(general):
            raise DependsError(constraints[-1])
        value = _reduced(mapped(lowest_terms, value), constraints)
        differs = [not _is_same(own, other, constraints) for own, other in zip(leaves(value), leaves(general))]
        return _Branch(constraints, value, differs)

    def _assembled(self) -> Any:
        # A region was visited before its exceptions, and the first piece that applies must be the most special.
        branches = self._branches[::-1]
        defined = [branch for branch in branches if branch.value is not None]
        if not defined:
            raise self._undefined or UndefinedError("the domain is empty")
        if any(outline(branch.value) != outline(defined[-1].value) for branch in defined):
            raise UndecidedError("its shape changes with the function's variable")
        columns = zip(*(self._pieces(branch, len(leaves(defined[-1].value))) for branch in branches))
        with GenericCase([[]]):
            found = [self._joined([piece for piece in pieces if piece is not None]) for pieces in columns]
        scalars = (leaf for leaf in found if not isinstance(leaf, bool))
        return mapped(lambda _: next(scalars), defined[-1].value)

    def _pieces(self, branch: _Branch, count: int) -> list[Piece | None]:
        """The branch's piece of each scalar, where it has one."""
        conditions = tuple(Condition(Quotient(c.ring, c.polynomial), c.signs) for c in branch.constraints)
        if branch.value is None:
            return [Piece(None, conditions)] * count
        pairs = zip(leaves(branch.value), branch.differs)
        return [Piece(leaf, conditions) if differs else None for leaf, differs in pairs]

    def _joined(self, pieces: list[Piece]) -> Any:
        """The pieces cover the domain, so the last needs no condition, and none is needed that only repeats it."""
        if isinstance(pieces[-1].value, bool):
            return pieces[-1].value
        pieces = [piece.mapped(self._written) for piece in pieces]
        while len(pieces) > 1 and _text(pieces[-2]) == _text(pieces[-1]):
            del pieces[-2]
        if len(pieces) == 1:
            return pieces[0].value
        in_all = [c for c in pieces[0].conditions if all(c.text in [o.text for o in p.conditions] for p in pieces)]
        shared = {condition.text for condition in in_all}
        special = [Piece(p.value, tuple(c for c in p.conditions if c.text not in shared)) for p in pieces[:-1]]
        return Piecewise((*special, Piece(pieces[-1].value, ())))

    def _written(self, value: Scalar) -> Scalar:
        if type(value) is Quotient and not value.ring.symbols.isdisjoint(self._variables):
            value = renamed(value, self._variables)
        return tidied(value)


def _text(piece: Piece) -> str | None:
    return None if piece.value is None else scalar_text(piece.value)


def _is_defined(leaf: Any, constraints: Sequence[Constraint]) -> bool:
    """Whether a formula has a value in the current case: no divisor vanishes, and each atom is defined."""
    if type(leaf := lowest_terms(leaf)) is not Quotient:
        return True
    try:
        for generator in leaf.ring.generators:
            substitute(generator_value(generator), {})
    except UndefinedError:
        return False
    divisors = [Quotient(leaf.ring, factor) for factor, exponent in leaf.factors if exponent < 0]
    return not any(map(is_zero, _reduced(divisors, constraints)))


def _is_same(own: Any, general: Any, constraints: Sequence[Constraint]) -> bool:
    """Whether the general formula gives the region's own value, which is already reduced."""
    if isinstance(own, bool):
        return True
    return _is_defined(general, constraints) and is_zero(own - _reduced(lowest_terms(general), constraints))


def _reduced(value: Any, constraints: Sequence[Constraint]) -> Any:
    solutions = _solutions(constraints)
    return mapped(partial(substitute, symbols=solutions), value) if solutions else value


def _solutions(constraints: Sequence[Constraint]) -> dict[str, Scalar]:
    """The symbols that equations such as `x - 1 == 0` and `u - v == 0` can be solved for, in terms of the others."""
    found: dict[str, Scalar] = {}
    for ring, polynomial, signs, _ in constraints:
        if signs == NULL and (solution := _solution(renamed(Quotient(ring, polynomial), found))):
            found = {label: renamed(value, solution) for label, value in found.items()} | solution
    return found


def _solution(polynomial: Scalar) -> dict[str, Scalar]:
    """A symbol and the value at which it makes the polynomial vanish, if one needs no division by another symbol."""
    if type(polynomial) is Quotient and not polynomial.ring.has_atoms:
        for label in sorted(polynomial.ring.symbols, reverse=True):
            terms = coefficients_in(polynomial, [label])
            if max(terms) == (1,) and type(slope := terms[(1,)]) is fmpq:
                return {label: terms.get((0,), ZERO) * (-1 / slope)}
    return {}
