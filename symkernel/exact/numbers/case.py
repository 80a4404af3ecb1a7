"""The setting in which a computation runs: who answers questions of sign, and how irrationals are held.

Code that branches on a value that has symbols in it asks the current case, which notes the answer as a constraint.
A result is therefore valid wherever the constraints noted on the way to it are true, and nowhere else is it used.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, Self, TypeVar

from flint import ctx

from symkernel.deadline import Deadline, current_deadline, note_solver_timeout
from symkernel.errors import UndecidedError
from symkernel.exact.numbers.ring import Polynomial, Ring
from symkernel.exact.numbers.threads import shared

# A relation to zero is the set of signs that it allows.
NEGATIVE, NULL, POSITIVE = 1, 2, 4
NONNEGATIVE, NONPOSITIVE, NONZERO, ANY_SIGN = 6, 3, 5, 7
RELATIONS = {"<": NEGATIVE, "==": NULL, ">": POSITIVE, ">=": NONNEGATIVE, "<=": NONPOSITIVE, "!=": NONZERO}
Result = TypeVar("Result")


def mirrored(signs: int) -> int:
    """The signs of -v, given those of v."""
    return (signs & NULL) | (signs & NEGATIVE) << 2 | (signs & POSITIVE) >> 2


class ImpreciseError(UndecidedError):
    """A ball is too wide to answer. More precision, or exact arithmetic, may do."""


class TieError(ImpreciseError):
    """Two narrow balls overlap. Most likely the numbers are equal, which no precision can show."""


class OverlapError(UndecidedError):
    """The highest precision did not settle a sign, and no known relation makes the number zero."""


class Constraint(NamedTuple):
    """The polynomial has one of these signs. A `proved` one follows from a lemma, and needs no case of its own."""

    ring: Ring
    polynomial: Polynomial
    signs: int
    proved: bool = False

    def negated(self) -> Constraint:
        return Constraint(self.ring, self.polynomial, ANY_SIGN ^ self.signs)


@dataclass(eq=False)
class Record:
    """A cached value with all that it depended on: constraints, other records, and the way irrationals were held.

    If a solver ran out of time on the way, it depends on that deadline too.
    """

    value: Any
    log: list[Any]


class Case(ABC):
    """With a `precision` in bits, irrational numbers are balls. Without, they are atoms of exact polynomials."""

    keeps_pieces = False  # whether abs and max of symbols stay atoms, where otherwise they would split the case

    def __init__(self, precision: int | None = None) -> None:
        self.precision = precision
        self.log: list[Any] = []
        self._valid: set[Record] = set()

    def __enter__(self) -> Self:
        self._lock = shared.precision_lock
        self._lock.acquire()
        self._outer = _CURRENT.set(self), ctx.prec
        ctx.prec = self.precision or ctx.prec
        return self

    def __exit__(self, *error: object) -> None:
        _CURRENT.reset(self._outer[0])
        ctx.prec = self._outer[1]
        self._lock.release()

    @abstractmethod
    def test(self, constraint: Constraint) -> bool:
        """Whether the constraint is true in this case."""

    @abstractmethod
    def evident_signs(self, ring: Ring, polynomial: Polynomial) -> int:
        """The signs that the polynomial may have, as far as a glance can tell."""

    @abstractmethod
    def accept(self, constraint: Constraint) -> None:
        """Take note of a constraint that a lemma gives."""

    def known(self) -> list[Constraint]:
        """All the constraints so far. Whatever is being computed comes to depend on them."""
        return []

    @property
    def mode(self) -> Hashable:
        return self.precision, self.keeps_pieces

    def note_mode(self) -> None:
        """What is being computed, such as a value with an irrational in it, serves only cases of the same mode."""
        if not self.log or self.log[-1] != self.mode:
            self.log.append(self.mode)

    def admits(self, record: Record) -> bool:
        """Whether everything that the record depended on is so in this case too."""
        if record not in self._valid:
            for entry in record.log:
                if type(entry) is Constraint and entry.proved:
                    self.accept(entry)
                elif not self._agrees(entry):
                    return False
            self._valid.add(record)
        return True

    def _agrees(self, entry: Any) -> bool:
        if type(entry) is Record:
            return self.admits(entry)
        if type(entry) is Deadline:
            if entry is current_deadline():
                note_solver_timeout()  # what uses the record owes as much to the clock
            return entry is current_deadline()
        try:
            return self.test(entry) if type(entry) is Constraint else bool(entry == self.mode)
        except UndecidedError:
            return False

    def remembered(self, records: list[Record], compute: Callable[[], Result]) -> Result:
        """The value of a record that is valid here, or else a new one, which joins the records."""
        outer, self.log = self.log, []
        try:
            record = next((record for record in records if self.admits(record)), None)
            if record is None:
                self.log, limit = [], current_deadline()
                timeouts = limit.solver_timeouts
                record = Record(compute(), self.log)
                if limit.solver_timeouts != timeouts:
                    record.log.append(limit)
                self._valid.add(record)
                records[:] = [record, *records[:2]]
        except BaseException:
            outer += self.log  # a caller that catches the error has still branched on these
            raise
        finally:
            self.log = outer
        if record.log:
            outer.append(record)
        value: Result = record.value
        return value


_CURRENT: ContextVar[Case] = ContextVar("case")
current = _CURRENT.get


class tracked(Generic[Result]):
    """A cached property that is reused only in cases where its computation would have gone the same way."""

    def __init__(self, compute: Callable[[Any], Result]) -> None:
        self.compute, self.key, self.__doc__ = compute, f"_{compute.__name__}_records", compute.__doc__

    def __get__(self, owner: Any, kind: type | None = None) -> Result:
        if owner is None:
            return self  # type: ignore[return-value]
        records = owner.__dict__.setdefault(self.key, [])
        if records and not records[0].log:
            value: Result = records[0].value
            return value
        return current().remembered(records, lambda: self.compute(owner))
