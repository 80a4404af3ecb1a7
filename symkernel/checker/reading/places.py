"""From whole numbers to spaces, places and times."""

from __future__ import annotations

from symkernel.checker.binding import indices_in
from symkernel.checker.expressions import Expr, dimension, identity, number
from symkernel.checker.facts import Statement
from symkernel.checker.letters import after, basis, before, direct_sum, end, index, part, prefix, space, start, steps
from symkernel.checker.nodes import EMPTY, ONE, Index, RejectedError, Space, Time, require
from symkernel.checker.reading.state import TRUE, Reader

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


def space_of_length(reader: Reader, size: object) -> Space:
    """As `named_space`, but T is the number of the points that are in force."""
    return reader.setting.space if size == "T" else named_space(reader, size)


def space_of_size(reader: Reader, size: Expr) -> Space:
    """A space whose dimension is this number."""
    if size.rational is not None and size.rational.q == 1 and size.rational >= 0:
        return named_space(reader, int(size.rational.p))
    spaces = [x.args[0] for x in size.letters if x.kind == "dimension"]
    joined = [direct_sum((*spaces, *[ONE] * lines)) for lines in range(MOST_WRITTEN_OUT)]
    firsts = [steps(time(x.args[0])) for x in size.letters if x.kind == "place" for time in (after, before)]
    for candidate in (reader.setting.space, *joined, *firsts):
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
    own = place.letter
    return own.args[0] if own is not None and own.kind == "place" and own.args[0].space is of else None


def fixed_in(value: object) -> list[Index]:
    """The indices of fixed places that it shows."""
    return sorted((own for own in indices_in(value) if not own.is_variable), key=lambda own: own.key)


def require_place(reader: Reader, at: Index) -> None:
    """A statement that shows a fixed place takes it for granted. So no loop or guard that shows one may excuse it."""
    scope, guards = ([own for own in items if not fixed_in(own)] for items in (reader.scope, reader.guards))
    with reader.having(scope=tuple(scope), guards=tuple(guards)):
        for more, less in ((at.args[1], TRUE), (dimension(at.space), at.args[1])):
            reader.state(Statement(more, ">=", less), "index", "that an index is in range")


def index_at(reader: Reader, of: Space, place: Expr) -> Index:
    """The index of the place. For first steps it is an index of the whole space."""
    if of.kind == "steps":
        reader.state(Statement(dimension(of), ">=", place), "defined", "that an index is in range")
    whole = time_of(of).space
    if (found := _variable_at(whole, place)) is None:
        require(is_whole(place) and summands(whole) == (whole,), "the checker cannot place an index")
        reader.fixed_places.append(found := index(whole, place))
        require_place(reader, found)
    return found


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
        if own is ONE and place - offset == TRUE:
            return summand(of, k)
        if at := _variable_at(time_of(own).space, place - offset):
            if own.kind == "steps":  # Beyond these, the place would be in a later part.
                reader.state(Statement(dimension(own), ">=", place - offset), "model", "that an index is in its part")
            return summand(of, k) * restriction(own) * basis(at)
        offset += dimension(own)
    raise RejectedError("the checker cannot place an index")


def restriction(of: Space) -> Expr:
    """From the whole space onto these first steps."""
    return prefix(time_of(of)).T


def unit_vector(reader: Reader, of: Space, place: Expr) -> Expr:
    return restriction(of) * whole_unit(reader, of, place)
