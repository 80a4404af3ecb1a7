"""From whole numbers to spaces, places and times."""

from __future__ import annotations

from symkernel.checker.expressions import Expr, dimension, identity, number
from symkernel.checker.facts import Statement
from symkernel.checker.letters import after, basis, before, direct_sum, end, index, part, prefix, space, start, steps
from symkernel.checker.nodes import EMPTY, ONE, Index, RejectedError, Space, Time, require
from symkernel.checker.reading.state import TRUE, Met, Reader

MOST_WRITTEN_OUT = 8


def named_space(reader: Reader, size: object) -> Space:
    """The space of a size such as "T", "m" or 2. A small fixed one is a direct sum of lines."""
    require(isinstance(size, int | str), "a size is known only from the data")
    fixed = reader.context.sizes.get(size, size) if isinstance(size, str) and size not in ("T", "n") else size
    if not isinstance(fixed, int):
        return space(str(fixed))
    if fixed == reader.context.sizes.get("T") and fixed > 1:
        return space("T")
    require(fixed <= MOST_WRITTEN_OUT or fixed in reader.context.sizes.values(), "a written size is too large")
    return direct_sum((ONE,) * fixed) if fixed <= MOST_WRITTEN_OUT else space(str(fixed))


def space_of_size(reader: Reader, size: Expr) -> Space:
    """A space whose dimension is this number."""
    if size.rational is not None and size.rational.q == 1 and size.rational >= 0:
        return named_space(reader, int(size.rational.p))
    candidates = [reader.setting.space, *(x.args[0] for x in size.letters if x.kind == "dimension")]
    candidates += [steps(time(x.args[0])) for x in size.letters if x.kind == "place" for time in (after, before)]
    for candidate in (*candidates, direct_sum(tuple(candidates[1:]))):
        if dimension(candidate) == size:
            return candidate
    raise RejectedError("the checker knows no space of this size")


def summands(of: Space) -> tuple[Space, ...]:
    return of.args[0] if of.kind == "direct sum" else () if of is EMPTY else (of,)


def summand(of: Space, k: int) -> Expr:
    return part(of, k) if of.kind == "direct sum" else identity(of)


def inclusions(spaces: list[Space]) -> list[Expr]:
    """That of each space in the direct sum of all. A direct sum is never a part of another."""
    whole, found, k = direct_sum(tuple(own for each in spaces for own in summands(each))), [], 0
    for own in spaces:
        inclusion = Expr(whole, own)
        for j in range(len(summands(own))):
            inclusion, k = inclusion + summand(whole, k) * summand(own, j).T, k + 1
        found.append(inclusion)
    return found


def time_of(of: Space) -> Time:
    """The time whose steps the space is."""
    time: Time = of.args[0] if of.kind == "steps" else end(of)
    return time


def is_whole(value: Expr) -> bool:
    """Whether it is plainly a whole number."""
    are_counts = {x.kind for x in value.letters} <= {"dimension", "place"}
    return value.is_number and are_counts and all(own.q == 1 for own in value.terms.values())


def _variable_at(of: Space, place: Expr) -> Index | None:
    is_place = place.letter is not None and place.letter.kind == "place" and place.letter.args[0].space is of
    return place.letter.args[0] if place.letter is not None and is_place else None


def index_at(reader: Reader, of: Space, place: Expr) -> Index:
    """The index of the place. For first steps it is an index of the whole space."""
    if of.kind == "steps":
        reader.state(Statement(dimension(of), ">=", place), "defined", "that an index is in range")
    whole = time_of(of).space
    if (found := _variable_at(whole, place)) is not None:
        return found
    require(is_whole(place) and summands(whole) == (whole,), "the checker cannot place an index")
    # No guard and no loop may excuse it, since every goal takes the place for granted.
    for statement in (Statement(place, ">=", TRUE), Statement(dimension(whole), ">=", place)):
        reader.met.append(Met(statement, (), "index", "that an index is in range"))
    reader.fixed_places.append(index(whole, place))
    return reader.fixed_places[-1]


def time_at(reader: Reader, of: Space, count: Expr) -> Time:
    """The time after so many steps of the space."""
    whole, left = time_of(of).space, (dimension(of) - count).rational
    if not count or left == 0:
        return time_of(of) if count else start(whole)
    require(summands(whole) == (whole,) and whole is not ONE, "the checker cannot place a slice")
    if of is not whole:
        reader.state(Statement(dimension(of), ">=", count), "defined", "that a slice is in range")
    is_before = _variable_at(whole, count + TRUE) or index(whole, count + TRUE) in reader.fixed_places
    if is_before or (left is not None and left > 0 and _variable_at(whole, count) is None):
        return before(index_at(reader, whole, count + TRUE))
    return after(index_at(reader, whole, count))


def whole_unit(reader: Reader, of: Space, place: Expr) -> Expr:
    """The unit vector of the place. For first steps it lies in the whole space."""
    if of.kind != "direct sum" and of is not ONE:
        return basis(index_at(reader, of, place))
    offset = number(0)
    for k, own in enumerate(summands(of)):
        is_inside = place - offset == TRUE if own is ONE else _variable_at(time_of(own).space, place - offset)
        if is_inside:
            return summand(of, k) * (TRUE if own is ONE else unit_vector(reader, own, place - offset))
        offset += dimension(own)
    raise RejectedError("the checker cannot place an index")


def restriction(of: Space) -> Expr:
    """From the whole space onto these first steps."""
    return prefix(time_of(of)).T


def unit_vector(reader: Reader, of: Space, place: Expr) -> Expr:
    return restriction(of) * whole_unit(reader, of, place)
