"""A symbolic value together with the places where its general formula is wrong.

The value is computed for almost all values of its variables, which takes some polynomials not to vanish. It is then
computed again where each of them does, and on each side of any sign that it asks for. A scalar that comes out
otherwise there becomes piecewise.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from symkernel.claims.shapes import leaves, mapped, outline
from symkernel.errors import UndecidedError, UndefinedError
from symkernel.exact.budget import require_time
from symkernel.exact.case import NULL, Constraint
from symkernel.exact.elementary import renamed, substitute
from symkernel.exact.exploration import DependsError, GenericCase
from symkernel.exact.piecewise import Condition, Piece, Piecewise
from symkernel.exact.printing import scalar_text
from symkernel.exact.quotient import Quotient, Scalar
from symkernel.exact.relations import tidied
from symkernel.exact.scalars import is_zero

_MOST_BRANCHES = 5_000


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

    def value(self, compute: Callable[[], Any]) -> Any:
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

    def _visit(self, region: _Region, compute: Callable[[], Any], case: GenericCase) -> None:
        constraints, general = region
        is_on_symbols = bool(constraints) and not self._has_variable(constraints[-1])
        if is_on_symbols and not all(map(_is_defined, leaves(general))):
            return  # the general formula has a pole here, which nobody can take for a value
        try:
            value = compute()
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
            if general is None:
                self._branches.append(_Branch(constraints, None))
        exceptions = case.conditions()
        if value is not None:
            self._branches.append(self._branch(region, value))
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
        differs = [not _is_same(own, other) for own, other in zip(leaves(value), leaves(general))]
        fixed = _fixed_by(constraints)
        return _Branch(constraints, mapped(lambda leaf: substitute(leaf, fixed), value) if fixed else value, differs)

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


def _is_defined(leaf: Any) -> bool:
    """Whether a formula has a value in the current case. Computing it afresh asks about each of its divisors."""
    try:
        substitute(leaf, {})
    except UndefinedError:
        return False
    return True


def _is_same(own: Any, general: Any) -> bool:
    return isinstance(own, bool) or (_is_defined(general) and is_zero(own - general))


def _fixed_by(constraints: Sequence[Constraint]) -> dict[str, Scalar]:
    """The symbols that an equation such as `x - 1 == 0` gives a value."""
    return {
        ring.generators[0].text: -polynomial[0] / polynomial[1]
        for ring, polynomial, signs, _ in constraints
        if signs == NULL and ring.is_line and not ring.has_atoms and polynomial.degree() == 1
    }
