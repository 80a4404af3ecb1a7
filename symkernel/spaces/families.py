"""The named kernels. A name stands for its formula, and nothing else in symkernel knows it."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from itertools import combinations
from math import comb
from typing import NamedTuple

from flint import fmpq

from symkernel import limits
from symkernel.errors import InputError, suggestion
from symkernel.evaluation.arguments import argument_names, highest_coordinate, takes_whole_point
from symkernel.language.parser import parse
from symkernel.language.tree import Node, literal, name, number, product_of, rewrite, substitute, sum_of
from symkernel.language.unparser import unparse

Parameters = Mapping[str, Node]


class Family(NamedTuple):
    """`formula` is text in x, y and the parameters, or builds the tree. A default of None must be given or replaced."""

    formula: str | Callable[[Parameters], Node]
    defaults: Mapping[str, str | None]
    domain: str | None = None  # for each coordinate


def _whole(parameters: Parameters, label: str, lowest: int, highest: int) -> int:
    value = literal(parameters[label]) if label in parameters else None
    if value is None or value.q != 1 or not lowest <= value <= highest:
        raise InputError(f"{label} must be a whole number from {lowest} to {highest}.")
    return int(value.p)


def _filled(text: str, parameters: Parameters) -> Node:
    return substitute(parse(text), parameters)


def _radial(text: str, parameters: Parameters) -> Node:
    """R and R2 are the distance and its square in units of the length scale, or of one scale for each input."""
    scale = parameters["length_scale"]
    if scale.kind == "list":
        if not scale.children:
            raise InputError("length_scale is an empty list. Give a number, or one for each input.")
        squared = sum_of(
            [on_coordinate(_filled("(x - y)^2 / l^2", {"l": s}), i) for i, s in enumerate(scale.children, 1)]
        )
        return _filled(text, {**parameters, "R2": squared, "R": Node("call", [squared], "sqrt")})
    distances = {
        "R2": _filled("dist2(x, y) / length_scale^2", parameters),
        "R": _filled("dist(x, y) / length_scale", parameters),
    }
    return _filled(text, {**parameters, **distances})


def _rbf(parameters: Parameters) -> Node:
    return (
        _filled("exp(-gamma * dist2(x, y))", parameters) if "gamma" in parameters else _radial("exp(-R2/2)", parameters)
    )


def _matern(parameters: Parameters) -> Node:
    forms = {
        "1/2": "exp(-R)",
        "3/2": "(1 + sqrt(3)*R) * exp(-sqrt(3)*R)",
        "5/2": "(1 + sqrt(5)*R + 5*R2/3) * exp(-sqrt(5)*R)",
    }
    if (smoothness := str(literal(parameters["nu"]))) not in forms:
        raise InputError("nu must be 1/2, 3/2 or 5/2. The others need Bessel functions; for infinity, use rbf.")
    return _radial(forms[smoothness], parameters)


def on_coordinate(formula: Node, place: int) -> Node:
    return substitute(formula, {side + first: name(f"{side}{place}") for side in "xy" for first in ("", "1")})


def _product_over_inputs(formula: Node, parameters: Parameters) -> Node:
    count = _whole(parameters, "input_dim", 1, limits.INPUT_DIM)
    return formula if count == 1 else product_of([on_coordinate(formula, place) for place in range(1, count + 1)])


def _spline(parameters: Parameters) -> Node:
    """Polynomials of this degree, plus the integral of (x - t)^degree * (y - t)^degree from 0 to min(x, y)."""
    degree = _whole(parameters, "degree", 0, 10)
    terms = [f"(x*y)^{r}" for r in range(degree + 1)]
    for r in range(degree + 1):
        weight = fmpq(comb(degree, r), 2 * degree - r + 1)
        terms.append(f"{weight.p} * min(x, y)^{2 * degree - r + 1} * abs(x - y)^{r} / {weight.q}")
    return _product_over_inputs(parse(" + ".join(terms)), parameters)


def _anova(parameters: Parameters) -> Node:
    count = _whole(parameters, "input_dim", 1, limits.INPUT_DIM)
    degree, base = _whole(parameters, "degree", 1, count), parameters["base"]
    if highest_coordinate(base.free) > 1:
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
        lambda p: _product_over_inputs(_filled(_PERIODIC, p), p),
        {"length_scale": "1", "periodicity": "1", "input_dim": "1"},
    ),
    "brownian": Family(lambda p: _product_over_inputs(parse("min(x, y)"), p), {"input_dim": "1"}, "x >= 0"),
    "spline": Family(_spline, {"degree": "1", "input_dim": "1"}, "x >= 0"),
    "anova": Family(_anova, {"input_dim": None, "degree": "2", "base": "exp(-(x - y)^2/2)"}),
}
_POSITIVE = ("length_scale", "periodicity", "alpha", "gamma")


def _family_of(node: Node) -> Family | None:
    return FAMILIES.get(node.label.lower()) if node.kind in ("call", "name") else None


def _parameters(node: Node, family: Family) -> dict[str, Node]:
    given = {part.label: part.children[0] for part in node.children if part.kind == "keyword"}
    for label, value in given.items():
        if label not in family.defaults:
            advice = suggestion(label, family.defaults) or f" It has: {', '.join(family.defaults)}."
            raise InputError(f"{node.label} has no parameter {label}.{advice}")
        if label != "base" and argument_names(value.free):
            raise InputError(f"{label} of {node.label} cannot depend on x or y.")
        numbers = map(literal, value.children if value.kind == "list" else [value])
        if label in _POSITIVE and any(entry is not None and entry <= 0 for entry in numbers):
            raise InputError(f"{label} of {node.label} must be positive.")
    if "length_scale" in given and given["length_scale"].kind == "list" and len(given["length_scale"].children) == 1:
        given["length_scale"] = given["length_scale"].children[0]  # as in scikit-learn, it serves for every input
    if {"gamma", "length_scale"} <= given.keys():
        raise InputError("rbf takes length_scale or gamma, not both: gamma is 1/(2*length_scale^2).")
    return {label: parse(text) for label, text in family.defaults.items() if text is not None} | given


def _written_out(node: Node) -> Node:
    family = _family_of(node)
    if family is None:
        return node
    points = [part for part in node.children if part.kind != "keyword"]
    if len(points) not in (0, 2) or not all(argument_names(point.free) for point in points):
        raise InputError(
            f"parameters are given by name, as in {node.label}({next(iter(family.defaults))}=2), after x, y if wanted."
        )
    parameters = _parameters(node, family)
    count = _input_count(parameters)
    for point in points:
        if count is not None and point.kind == "list" and len(point.children) != count:
            raise InputError(f"this {node.label} takes {count} inputs, and {unparse(point)} has {len(point.children)}.")
    formula = _filled(family.formula, parameters) if isinstance(family.formula, str) else family.formula(parameters)
    inputs = dict(zip("xy", points))
    for label in argument_names(formula.free) - {"x", "y"} if points else ():
        inputs[label] = _coordinate(inputs[label[0]], int(label[1:]))
    return rewrite(substitute(formula, inputs), _without_units)


def _coordinate(point: Node, place: int) -> Node:
    if point.is_name("x") or point.is_name("y"):
        return name(f"{point.label}{place}")
    return point.children[place - 1] if point.kind == "list" else Node("index", [point, number(place)])


def _without_units(node: Node) -> Node:
    """So that the formula that is shown has no 1*v, v/1^2 or 0^2 + v."""
    parts = node.children
    if node.kind == "power" and (exponent := literal(parts[1])) is not None and exponent.q == 1 and 0 <= exponent <= 2:
        base = literal(parts[0])
        return (
            number(base**exponent.p)
            if base is not None
            else number(1)
            if not exponent
            else parts[0]
            if exponent == 1
            else node
        )
    if node.kind not in ("sum", "product") or "@" in node.label:
        return node
    if node.kind == "product" and parts[0] == number(-1) and node.label[1] == "*":
        return Node("negative", [_without_units(Node("product", parts[1:], node.label[1:])) if parts[2:] else parts[1]])
    kept = [(sign, part) for sign, part in zip(node.label, parts) if literal(part) != int(node.kind == "product")]
    if not kept or kept[0][0] in "-/":
        return node
    return (
        kept[0][1] if len(kept) == 1 else Node(node.kind, [part for _, part in kept], tuple(sign for sign, _ in kept))
    )


def with_families(formula: Node) -> Node:
    """The formula with each named kernel written out: `rbf`, `rbf(length_scale=2)` or `rbf(x1, y1)`."""
    return rewrite(formula, _written_out) if any(label.lower() in FAMILIES for label in formula.free) else formula


def natural_domain(formula: Node) -> list[Node]:
    """Where the named kernels of the formula live."""
    family = _family_of(formula)
    inner = [condition for child in formula.children for condition in natural_domain(child)]
    if family is FAMILIES["anova"]:
        inputs = range(1, _whole(_parameters(formula, family), "input_dim", 1, limits.INPUT_DIM) + 1)
        return [on_coordinate(condition, place) for condition in inner for place in inputs]
    if family is None or family.domain is None:
        return inner
    times = [part.children[0] for part in _written_out(formula).walk() if part.is_call("min")]
    return [substitute(parse(family.domain), {"x": time}) for time in times]


def stated_dimensions(formula: Node) -> set[int]:
    """The number of inputs that each named kernel of the formula is made for, if it takes the whole point."""
    if (family := _family_of(formula)) is None:
        return set[int]().union(*map(stated_dimensions, formula.children))
    count = _input_count(_parameters(formula, family))
    points = [part for part in formula.children if part.kind != "keyword"]
    is_whole = not points or any(point.kind != "list" and takes_whole_point(point) for point in points)
    return {count} if count is not None and is_whole else set()


def _input_count(parameters: Parameters) -> int | None:
    if "input_dim" in parameters:
        return _whole(parameters, "input_dim", 1, limits.INPUT_DIM)
    scale = parameters.get("length_scale")
    return len(scale.children) if scale is not None and scale.kind == "list" else None
