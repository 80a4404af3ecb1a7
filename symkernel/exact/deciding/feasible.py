"""A point that meets a list of constraints, or a proof that there is none."""

from __future__ import annotations

import random
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import islice, pairwise, product

from flint import fmpq, fmpq_poly

from symkernel.deadline import require_time
from symkernel.errors import LimitError, UndecidedError, UndefinedError
from symkernel.exact.deciding.relaxation import relaxed
from symkernel.exact.deciding.signs import NumericCase, enclose, sign_at
from symkernel.exact.deciding.smt import Root
from symkernel.exact.deciding.translation import solve
from symkernel.exact.numbers import elementary
from symkernel.exact.numbers.case import NEGATIVE, NONZERO, NULL, POSITIVE, Constraint
from symkernel.exact.numbers.quotient import Quotient, Scalar
from symkernel.exact.numbers.roots import real_roots, simplest_between, squarefree
from symkernel.exact.numbers.scalars import rational_polynomial_at, rational_sign

Point = dict[str, Scalar]
_SIMPLE = [fmpq(text) for text in ("1", "0", "2", "-1", "1/2", "3", "-2", "1/3", "-1/2", "10", "1/10", "-10")]
_SCALES = [sign * fmpq(10) ** k for n in (2, 3, 6, 12, 30) for k in (n, -n) for sign in (1, -1)]
_GUESSES = 150
_NARROWINGS = 24
_PRECISION = 128


def linked(constraints: Sequence[Constraint], seed: Constraint) -> list[Constraint]:
    """The constraints that share symbols with `seed`, directly or through each other, in their order."""
    symbols, size = set(seed.ring.symbols), -1
    while size < len(symbols):
        size = len(symbols)
        symbols.update(*(c.ring.symbols for c in constraints if c.ring.symbols & symbols))
    return [constraint for constraint in constraints if constraint.ring.symbols & symbols]


def is_on_a_line(constraints: Sequence[Constraint]) -> bool:
    """Whether the constraints are polynomials in one and the same symbol, where deciding is quick and complete."""
    first = constraints[0].ring
    return first.is_line and not first.has_atoms and all(c.ring.generators == first.generators for c in constraints)


def find_point(
    constraints: Sequence[Constraint], is_ruled_out: Callable[[Sequence[Constraint]], bool] | None = None
) -> Point | None:
    """Simple values for the symbols that meet every constraint, or None if no real values do.

    `is_ruled_out` is a further way to show that none do. It is asked once guessing has failed, and before z3 is.
    """
    needed = [constraint for constraint in constraints if not constraint.proved]
    if is_on_a_line(needed):
        value = _on_a_line(needed)
        return None if value is None else {needed[0].ring.generators[0].text: value}
    with suppress(UndecidedError):
        if (looser := relaxed(needed)) is not None and is_on_a_line(looser) and _on_a_line(looser) is None:
            return None
    symbols = sorted({name for constraint in needed for name in constraint.ring.symbols})
    for values in _guesses(len(symbols)):
        if _meets(needed, point := dict(zip(symbols, values))):
            return point
    if is_ruled_out is not None and is_ruled_out(constraints):
        return None
    require_time()
    proposed = solve(constraints, lambda constant: enclose(constant, {}, _PRECISION))
    if proposed is None:
        return None
    with NumericCase():
        found = {
            name: elementary.root(*value) if isinstance(value, Root) else value for name, value in proposed.items()
        }
    if _meets(needed, point := dict.fromkeys(symbols, fmpq(1)) | found):
        return point
    raise UndecidedError("the sign of a term with exp, log or the like could not be settled for every value")


def _guesses(count: int) -> Iterator[tuple[fmpq, ...]]:
    yield from islice(product(_SIMPLE[: max(2, int(_GUESSES ** (1 / count)))], repeat=count), _GUESSES)
    pool = _SIMPLE + _SCALES
    if count == 1:
        yield from ((value,) for value in _SCALES + [fmpq(k, 7) for k in range(-40, 41)])
        return
    draw = random.Random(0)
    for attempt in range(_GUESSES):
        yield tuple(draw.choices(pool if attempt % 2 else _SIMPLE, k=count))


def _meets(constraints: Sequence[Constraint], point: Point) -> bool:
    require_time()
    rational = all(type(value) is fmpq for value in point.values())
    try:
        for ring, polynomial, signs, _ in constraints:
            if rational and not ring.has_atoms:
                sign = rational_sign(polynomial(*(point[generator.text] for generator in ring.generators)))
            else:
                sign = sign_at(Quotient(ring, polynomial), point)
            if not sign & signs:
                return False
    except (UndefinedError, UndecidedError, LimitError):
        return False
    return True


def _on_a_line(constraints: Sequence[Constraint]) -> Scalar | None:
    """Between neighbouring roots no sign changes, so one point of each gap and each root are all there is to try."""

    def meets(value: fmpq) -> bool:
        require_time()
        return all(rational_sign(rational_polynomial_at(c.polynomial, value)) & c.signs for c in constraints)

    for value in _SIMPLE[:5]:
        if meets(value):
            return value
    low, high = _bounds(constraints)
    ends = [end for end in (low, high) if end is not None]
    if len(ends) == 2 and ends[0] >= ends[1]:
        return low if meets(ends[0]) else None
    crossing = [c for c in constraints if real_roots(c.polynomial, low, high)]
    whole = fmpq_poly([1])
    for constraint in crossing:
        whole *= constraint.polynomial
    roots = real_roots(whole, low, high)
    for left, right in pairwise([None, *roots, None]):
        if meets(simplest_between(left.high if left else low, right.low if right else high)):
            for neighbour in filter(None, [left, right] * _NARROWINGS):
                neighbour.narrow()  # a wider gap often holds a simpler number
            return simplest_between(left.high if left else low, right.low if right else high)
    for value in ends + [root.low for root in roots if root.low == root.high]:
        if meets(value):
            return value
    for root in roots:
        if root.low != root.high and all(
            _sign_at_root(c.polynomial, root.low, root.high) & c.signs for c in constraints
        ):
            with NumericCase():
                return elementary.algebraic(root.polynomial, root.low, root.high)
    return None


def _bounds(constraints: Sequence[Constraint]) -> tuple[fmpq | None, fmpq | None]:
    """The closed interval that the linear constraints leave."""
    linear = [(-c.polynomial[0] / c.polynomial[1], c.signs) for c in constraints if c.polynomial.degree() == 1]
    lows = [root for root, signs in linear if not signs & NEGATIVE]
    highs = [root for root, signs in linear if not signs & POSITIVE]
    return max(lows, default=None), min(highs, default=None)


def _sign_at_root(polynomial: fmpq_poly, low: fmpq, high: fmpq) -> int:
    """The sign at the only point of the interval where any of the constraints' polynomials can vanish."""
    simple = squarefree(polynomial)
    return NULL if simple(low) * simple(high) < 0 else rational_sign(polynomial(low)) & NONZERO
