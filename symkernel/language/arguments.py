"""The arguments of a kernel or a function: the points x and y, and their coordinates x1, x2, … and y1, y2, …"""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import lru_cache

from symkernel.language.sorts import NUMBER, POINT
from symkernel.language.substitution import substitute
from symkernel.language.terms import Term, Variable

_ARGUMENT = re.compile(r"[xy](?:[1-9][0-9]{0,8})?")


def is_argument_name(name: str, sides: str = "xy") -> bool:
    return name[0] in sides and bool(_ARGUMENT.fullmatch(name))


@lru_cache(maxsize=4096)
def argument(name: str, *, of_x: bool = False) -> Variable:
    """In a claim, x is the variable of a function, and its sort is marked `of_x`."""
    return Variable(name, (POINT if len(name) == 1 else NUMBER).marked(of_x), "argument")


X, Y = argument("x"), argument("y")


def place_of(variable: Variable) -> int:
    """The number of a coordinate, or 0 for a whole point."""
    return int(variable.name[1:] or 0)


def coordinates(dimension: int) -> list[Variable]:
    """The variables of a function in a claim."""
    names = ["x"] if dimension == 1 else [f"x{place}" for place in range(1, dimension + 1)]
    return [argument(name, of_x=True) for name in names]


def arguments_in(term: Term) -> list[Variable]:
    return [variable for variable in term.free if variable.role == "argument"]


def symbols_in(term: Term) -> set[str]:
    """The names of its real symbols and givens."""
    return {variable.name for variable in term.free if variable.role == "symbol"}


def sides(term: Term) -> set[str]:
    """Which of "x" and "y" the term depends on."""
    return {variable.name[0] for variable in term.free if variable.role == "argument"}


def takes_whole_point(term: Term) -> bool:
    """Whether the term uses x or y itself, and not only coordinates such as x1."""
    return X in term.free or Y in term.free


def highest_coordinate(terms: Iterable[Term]) -> int:
    """The largest k of any xk or yk, or 0."""
    return max((place_of(variable) for term in terms for variable in arguments_in(term)), default=0)


def swapped(term: Term) -> Term:
    """The formula with its two arguments exchanged."""
    other = {"x": "y", "y": "x"}
    return substitute(term, {old: argument(other[old.name[0]] + old.name[1:]) for old in arguments_in(term)})


def on_diagonal(term: Term) -> Term:
    """The formula at y = x."""
    return substitute(term, {old: argument("x" + old.name[1:]) for old in arguments_in(term)})


def on_coordinate(term: Term, place: int) -> Term:
    """A formula on the line, as one in the coordinate with this number."""
    return substitute(term, {argument(side + own): argument(f"{side}{place}") for side in "xy" for own in ("", "1")})
