"""Cases that have one more variable than the case around them, which answers every question that is not about it."""

from __future__ import annotations

from abc import abstractmethod
from contextvars import ContextVar
from typing import Self

from flint import fmpq

from symkernel.deadline import require_time
from symkernel.errors import UndecidedError, UndefinedError
from symkernel.exact.deciding.signs import is_identically_zero
from symkernel.exact.numbers.case import ANY_SIGN, NEGATIVE, NULL, POSITIVE, Case, Constraint, current
from symkernel.exact.numbers.column import Column, items_of
from symkernel.exact.numbers.quotient import Quotient, Scalar, lowest_terms, simplest, symbol
from symkernel.exact.numbers.ring import Polynomial, Ring
from symkernel.exact.numbers.scalars import holds, is_zero, rational_sign
from symkernel.spaces.calculus.slopes import at, atoms_in, depends, slope, with_squares_out

LEFT, HERE, RIGHT = -1, 0, 1
_DEPTH = ContextVar("depth", default=0)
_MOST_DERIVATIVES = 8


class InnerCase(Case):
    """Irrational numbers are atoms here. `names` are the symbols of the new variable, which no user can type."""

    def __init__(self, stems: list[str]) -> None:
        super().__init__()
        self.outer, self.names = current(), [f"#{stem}_{_DEPTH.get()}" for stem in stems]
        self.keeps_pieces = self.outer.keeps_pieces

    def __enter__(self) -> Self:
        self.outer.note_mode()
        self._depth = _DEPTH.set(_DEPTH.get() + 1)
        return super().__enter__()

    def __exit__(self, *error: object) -> None:
        super().__exit__(*error)
        _DEPTH.reset(self._depth)

    @abstractmethod
    def _answer(self, constraint: Constraint) -> bool:
        """Whether a constraint on the new variable is true."""

    def _is_own(self, ring: Ring) -> bool:
        return not ring.symbols.isdisjoint(self.names)

    def test(self, constraint: Constraint) -> bool:
        ring, polynomial, signs, _ = constraint
        if type(polynomial) is Column:
            return all(self.test(Constraint(ring, item, signs)) for item in items_of(polynomial))
        if polynomial.is_constant():
            return bool((rational_sign(polynomial.leading_coefficient()) if polynomial else NULL) & signs)
        constraint = Constraint(*ring.trim(polynomial), signs)
        answer = self._answer(constraint) if self._is_own(constraint.ring) else self.outer.test(constraint)
        self.log.append(constraint if answer else constraint.negated())
        return answer

    def evident_signs(self, ring: Ring, polynomial: Polynomial) -> int:
        return ANY_SIGN

    def accept(self, constraint: Constraint) -> None:
        """A lemma about the new variable may rest on hypotheses that hold at one value of it only."""
        if not self._is_own(constraint.ring):
            self.log.append(constraint)
            self.outer.accept(constraint)

    def known(self) -> list[Constraint]:
        constraints = self.outer.known()
        self.log += constraints
        return constraints


class NoiseCase(InnerCase):
    """For a random column, about which nothing may be asked."""

    def __init__(self, length: int) -> None:
        super().__init__([f"z{place}" for place in range(length)])

    def _answer(self, constraint: Constraint) -> bool:
        raise UndecidedError("expect takes a polynomial, and this divides by the normal column or branches on it")


class GermCase(InnerCase):
    """The `variable` is at the place, or as near to it as need be on one side.

    `asked` has the values whose signs were asked for. Unless the case `is_on_an_edge`, none of them changes its sign
    at the place, so the answers are the same on both sides. What is computed here is used only between `bounds`.
    """

    def __init__(self, place: Scalar, side: int, bounds: tuple[Scalar, Scalar]) -> None:
        super().__init__(["s"])
        self.place, self.side, self.name, self._bounds = place, side, self.names[0], bounds
        self.variable = symbol(self.name)
        self.is_on_an_edge = False
        self.asked: list[Quotient] = []
        self._signs: dict[tuple[Ring, str], int] = {}
        self._under_way: set[tuple[Ring, str]] = set()

    def _answer(self, constraint: Constraint) -> bool:
        ring, polynomial, signs, _ = constraint
        if (key := (ring, str(polynomial))) not in self._signs:
            if key in self._under_way:
                raise UndecidedError("the sign of a root next to its zero is not known")
            self._under_way.add(key)
            try:
                self._signs[key] = self._sign(simplest(ring, polynomial))
            finally:
                self._under_way.remove(key)
        return bool(self._signs[key] & signs)

    def _sign(self, value: Scalar) -> int:
        """That of the first derivative that does not vanish at the place."""
        value = with_squares_out(value, self.name)
        if atoms_in(value, self.name) and is_identically_zero(value):
            return NULL
        derivative, order = value, 0
        while is_zero(here := self._at_the_place(derivative)):
            require_time()
            if self.side == HERE or not depends(derivative, self.name):
                return NULL
            if order >= _MOST_DERIVATIVES and atoms_in(derivative, self.name):
                raise UndecidedError("a term vanishes to so high an order that its sign nearby is not known")
            derivative, order = lowest_terms(slope(derivative, self.name)), order + 1
        self.is_on_an_edge |= order > 0
        if depends(value, self.name):
            self.asked.append(value)
        return POSITIVE if holds(here, POSITIVE) == (self.side**order > 0) else NEGATIVE

    def _at_the_place(self, value: Scalar) -> Scalar:
        try:
            return at(value, self.name, self.place)
        except UndefinedError:
            raise UndecidedError("the sign of a term next to its singularity is not known") from None

    def known(self) -> list[Constraint]:
        """A rule for kernels may need to know roughly where the variable is."""
        ring, ends = self.variable.ring, zip(self._bounds, (POSITIVE, NEGATIVE))
        own = [Constraint(ring, ring.variables[0] - end, signs) for end, signs in ends if type(end) is fmpq]
        self.log += own
        return [*super().known(), *own]
