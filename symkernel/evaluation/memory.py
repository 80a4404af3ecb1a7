"""How much memory a sequence of values takes, so that a loop is stopped before it has filled the machine."""

from __future__ import annotations

from collections.abc import Iterable

from flint import arb, fmpq

from symkernel import limits
from symkernel.evaluation.operators import Value
from symkernel.exact.matrices.lazy import LazyMatrix
from symkernel.exact.matrices.matrix import Matrix, RationalMatrix
from symkernel.exact.numbers.costs import require_affordable
from symkernel.exact.numbers.quotient import Quotient

_OBJECT_BITS = 400  # what Python and FLINT keep beside the digits of a number
_UNCHECKED_BITS = 1_000_000
_SAMPLED_ITEMS = 4


class Tally:
    """The size of the values that are held together."""

    def __init__(self) -> None:
        self._bits, self._checked, self._counted = 0.0, 0.0, set[int]()

    def counted(self, value: Value) -> Value:
        """The value. Raises LimitError if it is one too many."""
        self._bits += _bits(value, self._counted)
        if self._bits > self._checked + _UNCHECKED_BITS:
            self._checked = self._bits
            require_affordable("a sequence of values", bits=self._bits)
        return value


def held(values: Iterable[Value]) -> list[Value]:
    """The values as a list. Raises LimitError as soon as they are too large together."""
    return list(map(Tally().counted, values))


def require_room_for(count: int, *, like: list[Value]) -> None:
    """Raises LimitError if so many values of the size of these would be too large together."""
    require_affordable("a kernel's values", bits=count * max(_bits(value, set()) for value in like))


def _bits(value: Value, counted: set[int]) -> float:
    """An estimate. A list or a matrix that many values share, whose identity is in `counted`, is counted once."""
    if type(value) is fmpq:
        bits = int(value.height_bits())
        if bits > _UNCHECKED_BITS:
            limits.require(bits, limits.NUMBER_BITS * 10, "the size in bits of a number")
        return _OBJECT_BITS + bits
    if type(value) is arb:
        return _OBJECT_BITS + int(value.bits())
    if type(value) is Quotient and value.length is None:
        leading = value.numerator.leading_coefficient()
        return _OBJECT_BITS + len(value.numerator) * (64 + _bits(leading, counted) - _OBJECT_BITS)
    if type(value) is LazyMatrix:
        return sum(_bits(factor, counted) for term in value.terms for factor in term.factors)
    if id(value) in counted or not isinstance(value, list | Matrix):
        return 0
    counted.add(id(value))
    if type(value) is RationalMatrix:
        cells = value.height * value.width
        return cells * (64 + int(value.integers[value.height - 1, value.width - 1].bit_length())) if cells else 0
    items = value if isinstance(value, list) else value.diagonal()
    count, last = len(value) if isinstance(value, list) else value.height * value.width, items[-_SAMPLED_ITEMS:]
    return count * max((_bits(item, counted) for item in last), default=0)
