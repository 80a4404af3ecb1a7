"""The formula of each named kernel, from its parameters."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from itertools import combinations
from math import comb
from typing import NamedTuple

from flint import fmpq, fmpq_poly

from symkernel import limits
from symkernel.errors import InputError
from symkernel.exact.numbers.bessel import closed_form, require_order
from symkernel.language.arguments import highest_coordinate, on_coordinate
from symkernel.language.building import literal, product_of, sum_of, word
from symkernel.language.definitions import formula
from symkernel.language.operators import LIST
from symkernel.language.terms import Term, Variable

Parameters = Mapping[str, Term]
_HIGHEST_WRITTEN_ORDER = 21  # Past this, the profile shows a Matérn kernel better than its long closed form.


class Family(NamedTuple):
    """`formula` is text in x, y and the parameters, or builds the tree. A default of None must be given or replaced.

    Only a name that `stands_alone` is the kernel without a bracket too. Give that to no new one: stored problem files
    may have a symbol of the same name.
    """

    formula: str | Callable[[Parameters], Term]
    defaults: Mapping[str, str | None]
    domain: str | None = None  # for each coordinate
    stands_alone: bool = False


def whole_parameter(parameters: Parameters, label: str, lowest: int, highest: int) -> int:
    value = literal(parameters[label]) if label in parameters else None
    if value is None or value.q != 1 or not lowest <= value <= highest:
        raise InputError(f"{label} must be a whole number from {lowest} to {highest}.")
    return int(value.p)


def input_count(parameters: Parameters) -> int | None:
    """The number of inputs that the parameters fix, if they do."""
    scale = parameters.get("length_scale")
    count = len(scale.parts) if scale is not None and scale.word is LIST else None
    if "input_dim" in parameters:
        stated = whole_parameter(parameters, "input_dim", 1, limits.INPUT_DIM)
        if count not in (None, stated):
            raise InputError(f"length_scale has {count} entries, and input_dim is {stated}. Give one for each input.")
        return stated
    if count is None and "dimension" in parameters:
        return whole_parameter(parameters, "dimension", 1, limits.INPUT_DIM)
    return count


def _polynomial(coefficients: Sequence[fmpq], variable: str) -> str:
    return " + ".join(f"{own.p} * ({variable})^{k} / {own.q}" for k, own in enumerate(coefficients))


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
    if parameters["nu"] == Variable("inf"):
        return _rbf(parameters)
    if (order := literal(parameters["nu"])) is not None:
        require_order(order)
    if order is None or order > _HIGHEST_WRITTEN_ORDER or (coefficients := closed_form(order)) is None:
        rate = "sqrt(2*nu)" if order is None else f"sqrt({2 * order})"
        return _radial(f"matern_profile(nu, {rate}*R)", parameters)
    # The polynomial is in sqrt(2*nu)*R, and the even powers of that root are taken out.
    terms, square = [], 2 * order
    for k, own in enumerate(coefficients):
        weight, power = own * square ** (k // 2), "R2" if k == 2 else f"R^{k}"
        terms.append(f"{weight.p} * {f'sqrt({square})' if k % 2 else 1} * {power} / {weight.q}")
    return _radial("exp(-R)" if square == 1 else f"({' + '.join(terms)}) * exp(-sqrt({square})*R)", parameters)


def _wendland(parameters: Parameters) -> Term:
    """Askey's truncated power, with f(r) replaced `smoothness` times by the integral of t*f(t) from r to 1."""
    smoothness, count = whole_parameter(parameters, "smoothness", 0, 10), input_count(parameters) or 1
    dimension = (
        whole_parameter(parameters, "dimension", count, limits.INPUT_DIM) if "dimension" in parameters else count
    )
    exponent, r = dimension // 2 + smoothness + 1, fmpq_poly([0, 1])
    profile = (1 - r) ** exponent
    for _ in range(smoothness):
        integral = (r * profile).integral()
        profile = integral(1) - integral
    exponent += smoothness
    factor = profile // (1 - r) ** exponent / profile(0)
    return _radial(f"max(0, 1 - R)^{exponent} * ({_polynomial(factor.coeffs(), 'R')})", parameters)


def _arc_cosine(parameters: Parameters) -> Term:
    """Twice the mean of h(dot(w, x)) * h(dot(w, y)) for standard normal w, where h(z) is z^order if z > 0, else 0."""
    inside = (
        "1 - acos(C)/pi",
        "sqrt(dot(x, x)) * sqrt(dot(y, y)) * (sqrt(1 - C^2) + (pi - acos(C))*C) / pi",
        "dot(x, x) * dot(y, y) * (3*C*sqrt(1 - C^2) + (pi - acos(C))*(1 + 2*C^2)) / pi",
    )[whole_parameter(parameters, "order", 0, 2)]
    cosine = formula("dot(x, y) / sqrt(dot(x, x) * dot(y, y))")
    return formula(f"{inside} if dot(x, x) > 0 and dot(y, y) > 0 else 0", C=cosine)


def _fractional_brownian(parameters: Parameters) -> Term:
    if (hurst := literal(parameters["hurst"])) is not None and not 0 < hurst <= 1:
        raise InputError("hurst must be above 0 and at most 1.")
    return formula("(dot(x, x)^hurst + dot(y, y)^hurst - dist2(x, y)^hurst) / 2", **parameters)


def on_each_input(part: Term, parameters: Parameters) -> list[Term]:
    """A formula on the line, in each coordinate."""
    count = whole_parameter(parameters, "input_dim", 1, limits.INPUT_DIM)
    return [part] if count == 1 else [on_coordinate(part, place) for place in range(1, count + 1)]


def _product_over_inputs(factor: Term, parameters: Parameters) -> Term:
    return product_of(on_each_input(factor, parameters))


def _chi2(parameters: Parameters) -> Term:
    distance = sum_of(on_each_input(formula("(x - y)^2/(x + y) if x + y > 0 else 0"), parameters))
    return formula("exp(-gamma * D)", **parameters, D=distance)


def _spline(parameters: Parameters) -> Term:
    """Polynomials of this degree, plus the integral of (x - t)^degree * (y - t)^degree from 0 to min(x, y)."""
    degree = whole_parameter(parameters, "degree", 0, 10)
    terms = [f"(x*y)^{r}" for r in range(degree + 1)]
    for r in range(degree + 1):
        weight = fmpq(comb(degree, r), 2 * degree - r + 1)
        terms.append(f"{weight.p} * min(x, y)^{2 * degree - r + 1} * abs(x - y)^{r} / {weight.q}")
    return _product_over_inputs(formula(" + ".join(terms)), parameters)


def _anova(parameters: Parameters) -> Term:
    count = whole_parameter(parameters, "input_dim", 1, limits.INPUT_DIM)
    degree, base = whole_parameter(parameters, "degree", 1, count), parameters["base"]
    if highest_coordinate([base]) > 1:
        raise InputError("base must be a kernel on the line, in x and y.")
    limits.require(comb(count, degree) * degree * base.size, limits.FORMULA_NODES, "the formula of the ANOVA kernel")
    factors = [on_coordinate(base, place) for place in range(1, count + 1)]
    return sum_of([product_of(chosen) for chosen in combinations(factors, degree)])


_PERIODIC = "exp(-2 * sin(pi * (x - y) / periodicity)^2 / length_scale^2)"
_HARMONIC_MEAN = "2*x*y/(x + y) if x + y > 0 else 0"
FAMILIES = {
    "linear": Family("sigma_0^2 + dot(x, y)", {"sigma_0": "0"}, stands_alone=True),
    "polynomial": Family(
        "(gamma * dot(x, y) + coef0)^degree", {"degree": "3", "gamma": "1", "coef0": "1"}, stands_alone=True
    ),
    "rbf": Family(_rbf, {"length_scale": "1", "gamma": None}, stands_alone=True),
    "laplace": Family("exp(-gamma * dist1(x, y))", {"gamma": "1"}, stands_alone=True),
    "matern": Family(_matern, {"length_scale": "1", "nu": "3/2"}, stands_alone=True),
    "rational_quadratic": Family(
        lambda p: _radial("(1 + R2/(2*alpha))^(-alpha)", p), {"length_scale": "1", "alpha": "1"}, stands_alone=True
    ),
    "periodic": Family(
        lambda p: _product_over_inputs(formula(_PERIODIC, **p), p),
        {"length_scale": "1", "periodicity": "1", "input_dim": "1"},
        stands_alone=True,
    ),
    "brownian": Family(
        lambda p: _product_over_inputs(formula("min(x, y)"), p), {"input_dim": "1"}, "x >= 0", stands_alone=True
    ),
    "spline": Family(_spline, {"degree": "1", "input_dim": "1"}, "x >= 0", stands_alone=True),
    "anova": Family(_anova, {"input_dim": None, "degree": "2", "base": "exp(-(x - y)^2/2)"}, stands_alone=True),
    "wendland": Family(_wendland, {"length_scale": "1", "smoothness": "1", "dimension": None, "input_dim": None}),
    "arc_cosine": Family(_arc_cosine, {"order": "1"}),
    "fractional_brownian": Family(_fractional_brownian, {"hurst": "1/2"}),
    "chi2": Family(_chi2, {"gamma": "1", "input_dim": "1"}, "x >= 0"),
    "additive_chi2": Family(lambda p: sum_of(on_each_input(formula(_HARMONIC_MEAN), p)), {"input_dim": "1"}, "x >= 0"),
    "white": Family("noise_level if x == y else 0", {"noise_level": "1"}),
}
