"""The named kernels. A name stands for its formula, and nothing else in symkernel knows it."""

from __future__ import annotations

from flint import fmpq

from symkernel import limits
from symkernel.errors import InputError
from symkernel.language.arguments import (
    X,
    Y,
    argument,
    arguments_in,
    on_coordinate,
    place_of,
    sides,
    takes_whole_point,
)
from symkernel.language.building import (
    indexed,
    is_scalar_product,
    literal,
    negative,
    number,
    whole_literal,
)
from symkernel.language.definitions import formula
from symkernel.language.operators import LIST, POWER, SUM
from symkernel.language.sorts import NUMBER
from symkernel.language.substitution import rewrite, substitute
from symkernel.language.terms import Term, Variable
from symkernel.language.text import text_of
from symkernel.language.tidying import signed_sum, tidy
from symkernel.language.words import KERNEL_FORMULA, Word, entered
from symkernel.spaces.family_formulas import FAMILIES, Family, input_count, on_each_input, whole_parameter

_POSITIVE = ("length_scale", "periodicity", "alpha", "gamma", "nu")
for _key, _family in FAMILIES.items():
    entered(
        Word(
            f"{_key}([x], [y])",
            "A [named kernel](kernels.md)",
            lambda *_: NUMBER,
            keywords=tuple(_family.defaults),
            needs=KERNEL_FORMULA,
            stands_alone=_family.stands_alone,
        )
    )


def _family_of(term: Term) -> Family | None:
    return FAMILIES.get(term.word.name) if term.word is not None and term.word.needs == KERNEL_FORMULA else None


def _name(term: Term) -> str:
    assert term.word is not None
    return term.word.name


def _points(term: Term) -> list[Term]:
    """The arguments that have no keyword."""
    return list(term.parts[: len(term.parts) - sum(map(bool, term.marks))])


def _parameters(term: Term, family: Family) -> dict[str, Term]:
    given = {label: part for label, part in zip(term.marks, term.parts) if label}
    for label, value in given.items():
        if label != "base" and sides(value):
            raise InputError(f"{label} of {_name(term)} cannot depend on x or y.")
        numbers = map(literal, value.parts if value.word is LIST else [value])
        if label in _POSITIVE and any(entry is not None and entry <= 0 for entry in numbers):
            raise InputError(f"{label} of {_name(term)} must be positive.")
        if label == "noise_level" and (level := literal(value)) is not None and level < 0:
            raise InputError("noise_level of white cannot be negative.")
    if "length_scale" in given and given["length_scale"].word is LIST and len(given["length_scale"].parts) == 1:
        given["length_scale"] = given["length_scale"].parts[0]  # as in scikit-learn, it serves for every input
    if {"gamma", "length_scale"} <= given.keys():
        raise InputError("rbf takes length_scale or gamma, not both: gamma is 1/(2*length_scale^2).")
    found = {label: formula(text) for label, text in family.defaults.items() if text is not None} | given
    if "dimension" in family.defaults and input_count(found) is None:
        found["dimension"] = number(1)
    return found


def _written_out(term: Term) -> Term:
    family = _family_of(term)
    if family is None:
        return term
    points = _points(term)
    if len(points) not in (0, 2) or not all(sides(point) for point in points):
        raise InputError(
            f"parameters are given by name, as in {_name(term)}({next(iter(family.defaults))}=2), after x, y if wanted."
        )
    parameters = _parameters(term, family)
    count = input_count(parameters)
    for point in points:
        if count is not None and point.word is LIST and len(point.parts) != count:
            raise InputError(f"this {_name(term)} takes {count} inputs, and {text_of(point)} has {len(point.parts)}.")
    own = formula(family.formula, **parameters) if isinstance(family.formula, str) else family.formula(parameters)
    return rewrite(_at_points(own, points), _without_units)


def _at_points(term: Term, points: list[Term]) -> Term:
    """The term with these two in place of x and y, if there are any."""
    if not points:
        return term
    return substitute(term, {old: _coordinate(points[old.name[0] == "y"], place_of(old)) for old in arguments_in(term)})


def _coordinate(point: Term, place: int) -> Term:
    """The coordinate with this number, or for 0 the whole point."""
    if not place:
        return point
    if isinstance(point, Variable) and point in (X, Y):
        return argument(f"{point.name}{place}")
    return point.parts[place - 1] if point.word is LIST else indexed(point, number(place))


def _without_units(term: Term) -> Term:
    """So that the formula that is shown has no 1*v, v/1^2 or 0^2 + v."""
    parts = term.parts
    if term.word is POWER and (exponent := whole_literal(parts[1])) in (0, 1, 2):
        base = fmpq(1) if exponent == 0 else literal(parts[0])
        return tidy(term) if base is None else number(base**exponent)
    if term.word is SUM and (kept := [(m == "-", part) for m, part in zip(term.marks, parts) if literal(part) != 0]):
        return signed_sum(kept)
    if is_scalar_product(term) and parts[0] == number(-1) and term.marks[1] == "*":
        return negative(tidy(term.rebuilt([number(1), *parts[1:]])))
    return tidy(term) if is_scalar_product(term) else term


def with_families(term: Term) -> Term:
    """The formula with each named kernel written out: `rbf`, `rbf(length_scale=2)` or `rbf(x1, y1)`."""
    return rewrite(term, _written_out) if any(own.needs == KERNEL_FORMULA for own in term.words) else term


def natural_domain(term: Term) -> list[Term]:
    """Where the named kernels of the formula live."""
    family = _family_of(term)
    inner = [condition for part in term.parts for condition in natural_domain(part)]
    if family is FAMILIES["anova"]:
        inputs = range(1, whole_parameter(_parameters(term, family), "input_dim", 1, limits.INPUT_DIM) + 1)
        return [on_coordinate(condition, place) for condition in inner for place in inputs]
    if family is None or family.domain is None:
        return inner
    conditions = on_each_input(formula(family.domain), _parameters(term, family))
    return [_at_points(condition, [with_families(point) for point in _points(term)]) for condition in conditions]


def stated_dimensions(term: Term) -> set[int]:
    """The number of inputs that each named kernel of the formula is made for, if it takes the whole point."""
    if (family := _family_of(term)) is None:
        return set[int]().union(*map(stated_dimensions, term.parts))
    count = input_count(_parameters(term, family))
    points = _points(term)
    is_whole = not points or any(point.word is not LIST and takes_whole_point(point) for point in points)
    return {count} if count is not None and is_whole else set()
