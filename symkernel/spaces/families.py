"""The named kernels. A name stands for its formula, and nothing else in symkernel knows it."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from itertools import combinations
from math import comb
from typing import NamedTuple

from flint import fmpq

from symkernel import limits
from symkernel.errors import InputError
from symkernel.language.arguments import (
    X,
    Y,
    argument,
    arguments_in,
    highest_coordinate,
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
    product_of,
    sum_of,
    whole_literal,
    word,
)
from symkernel.language.definitions import formula
from symkernel.language.operators import LIST, POWER, SUM
from symkernel.language.sorts import NUMBER
from symkernel.language.substitution import rewrite, substitute
from symkernel.language.terms import Term, Variable
from symkernel.language.text import text_of
from symkernel.language.tidying import signed_sum, tidy
from symkernel.language.words import KERNEL_FORMULA, Word, entered

Parameters = Mapping[str, Term]


class Family(NamedTuple):
    """`formula` is text in x, y and the parameters, or builds the tree. A default of None must be given or replaced."""

    formula: str | Callable[[Parameters], Term]
    defaults: Mapping[str, str | None]
    domain: str | None = None  # for each coordinate


def _whole(parameters: Parameters, label: str, lowest: int, highest: int) -> int:
    value = literal(parameters[label]) if label in parameters else None
    if value is None or value.q != 1 or not lowest <= value <= highest:
        raise InputError(f"{label} must be a whole number from {lowest} to {highest}.")
    return int(value.p)


def _radial(text: str, parameters: Parameters) -> Term:
    """R and R2 are the distance and its square in units of the length scale, or of one scale for each input."""
    scale = parameters["length_scale"]
    if scale.word is LIST:
        if not scale.parts:
            raise InputError("length_scale is an empty list. Give a number, or one for each input.")
        squared = sum_of([on_coordinate(formula("(x - y)^2 / l^2", l=s), i) for i, s in enumerate(scale.parts, 1)])
        return formula(text, **parameters, R2=squared, R=word("sqrt", squared))
    distances = {
        "R2": formula("dist2(x, y) / length_scale^2", **parameters),
        "R": formula("dist(x, y) / length_scale", **parameters),
    }
    return formula(text, **parameters, **distances)


def _rbf(parameters: Parameters) -> Term:
    return (
        formula("exp(-gamma * dist2(x, y))", **parameters)
        if "gamma" in parameters
        else _radial("exp(-R2/2)", parameters)
    )


def _matern(parameters: Parameters) -> Term:
    forms = {
        "1/2": "exp(-R)",
        "3/2": "(1 + sqrt(3)*R) * exp(-sqrt(3)*R)",
        "5/2": "(1 + sqrt(5)*R + 5*R2/3) * exp(-sqrt(5)*R)",
    }
    if (smoothness := str(literal(parameters["nu"]))) not in forms:
        raise InputError("nu must be 1/2, 3/2 or 5/2. The others need Bessel functions; for infinity, use rbf.")
    return _radial(forms[smoothness], parameters)


def _product_over_inputs(factor: Term, parameters: Parameters) -> Term:
    count = _whole(parameters, "input_dim", 1, limits.INPUT_DIM)
    return factor if count == 1 else product_of([on_coordinate(factor, place) for place in range(1, count + 1)])


def _spline(parameters: Parameters) -> Term:
    """Polynomials of this degree, plus the integral of (x - t)^degree * (y - t)^degree from 0 to min(x, y)."""
    degree = _whole(parameters, "degree", 0, 10)
    terms = [f"(x*y)^{r}" for r in range(degree + 1)]
    for r in range(degree + 1):
        weight = fmpq(comb(degree, r), 2 * degree - r + 1)
        terms.append(f"{weight.p} * min(x, y)^{2 * degree - r + 1} * abs(x - y)^{r} / {weight.q}")
    return _product_over_inputs(formula(" + ".join(terms)), parameters)


def _anova(parameters: Parameters) -> Term:
    count = _whole(parameters, "input_dim", 1, limits.INPUT_DIM)
    degree, base = _whole(parameters, "degree", 1, count), parameters["base"]
    if highest_coordinate([base]) > 1:
        raise InputError("base must be a kernel on the line, in x and y.")
    limits.require(comb(count, degree) * degree * base.size, limits.FORMULA_NODES, "the formula of the ANOVA kernel")
    factors = [on_coordinate(base, place) for place in range(1, count + 1)]
    return sum_of([product_of(chosen) for chosen in combinations(factors, degree)])


_PERIODIC = "exp(-2 * sin(pi * (x - y) / periodicity)^2 / length_scale^2)"
FAMILIES = {
    "linear": Family("sigma_0^2 + dot(x, y)", {"sigma_0": "0"}),
    "polynomial": Family("(gamma * dot(x, y) + coef0)^degree", {"degree": "3", "gamma": "1", "coef0": "1"}),
    "rbf": Family(_rbf, {"length_scale": "1", "gamma": None}),
    "laplace": Family("exp(-gamma * dist1(x, y))", {"gamma": "1"}),
    "matern": Family(_matern, {"length_scale": "1", "nu": "3/2"}),
    "rational_quadratic": Family(
        lambda p: _radial("(1 + R2/(2*alpha))^(-alpha)", p), {"length_scale": "1", "alpha": "1"}
    ),
    "periodic": Family(
        lambda p: _product_over_inputs(formula(_PERIODIC, **p), p),
        {"length_scale": "1", "periodicity": "1", "input_dim": "1"},
    ),
    "brownian": Family(lambda p: _product_over_inputs(formula("min(x, y)"), p), {"input_dim": "1"}, "x >= 0"),
    "spline": Family(_spline, {"degree": "1", "input_dim": "1"}, "x >= 0"),
    "anova": Family(_anova, {"input_dim": None, "degree": "2", "base": "exp(-(x - y)^2/2)"}),
}
_POSITIVE = ("length_scale", "periodicity", "alpha", "gamma")
for _key, _family in FAMILIES.items():
    entered(
        Word(
            f"{_key}([x], [y])",
            "A [named kernel](kernels.md)",
            lambda *_: NUMBER,
            keywords=tuple(_family.defaults),
            needs=KERNEL_FORMULA,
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
    if "length_scale" in given and given["length_scale"].word is LIST and len(given["length_scale"].parts) == 1:
        given["length_scale"] = given["length_scale"].parts[0]  # as in scikit-learn, it serves for every input
    if {"gamma", "length_scale"} <= given.keys():
        raise InputError("rbf takes length_scale or gamma, not both: gamma is 1/(2*length_scale^2).")
    return {label: formula(text) for label, text in family.defaults.items() if text is not None} | given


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
    count = _input_count(parameters)
    for point in points:
        if count is not None and point.word is LIST and len(point.parts) != count:
            raise InputError(f"this {_name(term)} takes {count} inputs, and {text_of(point)} has {len(point.parts)}.")
    own = formula(family.formula, **parameters) if isinstance(family.formula, str) else family.formula(parameters)
    if points:
        own = substitute(
            own, {old: _coordinate(points[old.name[0] == "y"], place_of(old)) for old in arguments_in(own)}
        )
    return rewrite(own, _without_units)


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
        inputs = range(1, _whole(_parameters(term, family), "input_dim", 1, limits.INPUT_DIM) + 1)
        return [on_coordinate(condition, place) for condition in inner for place in inputs]
    if family is None or family.domain is None:
        return inner
    times = [part.parts[0] for part in _written_out(term).walk() if part.is_word("min")]
    return [formula(family.domain, x=time) for time in times]


def stated_dimensions(term: Term) -> set[int]:
    """The number of inputs that each named kernel of the formula is made for, if it takes the whole point."""
    if (family := _family_of(term)) is None:
        return set[int]().union(*map(stated_dimensions, term.parts))
    count = _input_count(_parameters(term, family))
    points = _points(term)
    is_whole = not points or any(point.word is not LIST and takes_whole_point(point) for point in points)
    return {count} if count is not None and is_whole else set()


def _input_count(parameters: Parameters) -> int | None:
    if "input_dim" in parameters:
        return _whole(parameters, "input_dim", 1, limits.INPUT_DIM)
    scale = parameters.get("length_scale")
    return len(scale.parts) if scale is not None and scale.word is LIST else None
