"""Named kernels. Parameters have scikit-learn's names where it has them, and may be numbers, text or symbols.

Each returns a Kernel that shows its formula. The same names work inside formulas: `Kernel("1 + rbf(gamma=2)")`.

>>> rbf(length_scale=2)
Kernel('exp(-(dist2(x, y)/4)/2)')
"""

from __future__ import annotations

from math import inf
from numbers import Real
from typing import Any

import sympy

from symkernel import limits
from symkernel.api.incoming import Reader, require_no_family
from symkernel.api.kernel import Kernel
from symkernel.language.arguments import on_coordinate
from symkernel.language.context import DOMAIN
from symkernel.language.formulas import Formula
from symkernel.problems import entries

__all__ = [
    "additive_chi2",
    "anova",
    "arc_cosine",
    "brownian",
    "chi2",
    "fractional_brownian",
    "laplace",
    "linear",
    "matern",
    "periodic",
    "polynomial",
    "rational_quadratic",
    "rbf",
    "spline",
    "wendland",
    "white",
]


def linear(*, sigma_0: Any = 0) -> Kernel:
    """sigma_0^2 + dot(x, y)."""
    return _named("linear", sigma_0=sigma_0)


def polynomial(*, degree: Any = 3, gamma: Any = 1, coef0: Any = 1) -> Kernel:
    """(gamma*dot(x, y) + coef0)^degree."""
    return _named("polynomial", degree=degree, gamma=gamma, coef0=coef0)


def rbf(*, length_scale: Any = None, gamma: Any = None) -> Kernel:
    """exp(-r^2/2) for r = dist(x, y)/length_scale (1 by default, or a list), or else exp(-gamma*dist2(x, y))."""
    return _named("rbf", length_scale=length_scale, gamma=gamma)


def laplace(*, gamma: Any = 1) -> Kernel:
    """exp(-gamma*dist1(x, y)), with the Manhattan distance. For the Euclidean one, use matern(nu=0.5)."""
    return _named("laplace", gamma=gamma)


def matern(*, length_scale: Any = 1, nu: Any = "3/2") -> Kernel:
    """The Matérn kernel of smoothness nu > 0. A half-integer gives a closed form, and infinity the RBF."""
    is_infinite = isinstance(nu, Real | sympy.Number) and nu == inf
    return _named("matern", length_scale=length_scale, nu="inf" if is_infinite else nu)


def rational_quadratic(*, length_scale: Any = 1, alpha: Any = 1) -> Kernel:
    """(1 + r^2/(2*alpha))^(-alpha) for r = dist(x, y)/length_scale."""
    return _named("rational_quadratic", length_scale=length_scale, alpha=alpha)


def periodic(*, length_scale: Any = 1, periodicity: Any = 1, input_dim: int = 1) -> Kernel:
    """exp(-2*sin(pi*(x - y)/periodicity)^2/length_scale^2), multiplied over the inputs."""
    return _named("periodic", length_scale=length_scale, periodicity=periodicity, input_dim=input_dim)


def brownian(*, input_dim: int = 1) -> Kernel:
    """min(x, y) on x >= 0, multiplied over the inputs."""
    return _named("brownian", input_dim=input_dim)


def spline(*, degree: int = 1, input_dim: int = 1) -> Kernel:
    """Splines of this degree with knots everywhere on x >= 0, multiplied over the inputs. Degree 1 fits cubics."""
    return _named("spline", degree=degree, input_dim=input_dim)


def anova(*, input_dim: int, degree: int = 2, base: Any = None) -> Kernel:
    """The sum, over all sets of `degree` inputs, of the product of `base` on them: by default the RBF on the line."""
    return _named("anova", input_dim=input_dim, degree=degree, base=base)


def wendland(
    *, length_scale: Any = 1, smoothness: int = 1, dimension: int | None = None, input_dim: int | None = None
) -> Kernel:
    """Wendland's function of r = dist(x, y)/length_scale. It is 0 from r = 1 on, and has 2*smoothness derivatives.

    It is a kernel on up to `dimension` inputs, and takes `input_dim` of them. Either is by default the other, or 1.
    """
    return _named(
        "wendland", length_scale=length_scale, smoothness=smoothness, dimension=dimension, input_dim=input_dim
    )


def arc_cosine(*, order: int = 1) -> Kernel:
    """The kernel of an infinitely wide layer of steps (order 0), ReLUs (1) or their squares (2). It is 0 at x = 0."""
    return _named("arc_cosine", order=order)


def fractional_brownian(*, hurst: Any = "1/2") -> Kernel:
    """(|x|^(2*hurst) + |y|^(2*hurst) - |x - y|^(2*hurst))/2, for 0 < hurst <= 1 and any number of inputs."""
    return _named("fractional_brownian", hurst=hurst)


def chi2(*, gamma: Any = 1, input_dim: int = 1) -> Kernel:
    """exp(-gamma*(x - y)^2/(x + y)) on x >= 0, where 0/0 is 0, multiplied over the inputs."""
    return _named("chi2", gamma=gamma, input_dim=input_dim)


def additive_chi2(*, input_dim: int = 1) -> Kernel:
    """2*x*y/(x + y) on x >= 0, where 0/0 is 0, summed over the inputs.

    scikit-learn's additive_chi2_kernel is twice this, less the sums of x and of y. That is not semidefinite.
    """
    return _named("additive_chi2", input_dim=input_dim)


def white(*, noise_level: Any = 1) -> Kernel:
    """noise_level if x == y, else 0. scikit-learn's WhiteKernel compares indices instead, as a ridge does."""
    return _named("white", noise_level=noise_level)


def _named(family: str, **parameters: Any) -> Kernel:
    """The named kernel with these parameters. Those that are None keep their defaults."""
    reader, formulas, keys = Reader(), {}, dict[str, Any]()
    for name, value in parameters.items():
        with entries.about(name):
            if name == "base" and isinstance(value, sympy.Basic):
                value = Kernel(value)
            if isinstance(value, Kernel):
                keys, value = _brought_by(value, reader, parameters.get("input_dim", 1)), value._source
            if value is not None:
                formulas[name] = entries.formula(reader.data(value))
    require_no_family(reader.met)
    call = f"{family}({', '.join(f'{name}={name}' for name in formulas)})"
    kernel = object.__new__(Kernel)
    kernel._read(keys | {"kernel": Formula.around(call, **formulas)}, reader)
    return kernel


def _brought_by(base: Kernel, reader: Reader, input_dim: Any) -> dict[str, Any]:
    """The keys that a kernel on the line brings when it is used for each input. Its symbols go to the reader."""
    # The base's x and y give way to coordinates, and its domain already has their assumptions.
    for name in base._symbols.by_name.keys() - base._symbols.arguments:
        reader.symbols.add(base._symbols.by_name[name])
    problem, places = base._problem, range(1, entries.count(input_dim, 1, limits.INPUT_DIM) + 1)
    domain = [on_coordinate(problem[DOMAIN], place) for place in places] if DOMAIN in problem else None
    return {"assume": problem.assume, "values": problem.values, "domain": domain}
