"""The kernels that a search tries. In a form, P stands for the inner product of x and y."""

from __future__ import annotations

from functools import cache

from symkernel.language.definitions import formula
from symkernel.language.terms import Term

_FORMS = ["1", "P", "1 + P", "1/2", "2", "1 + 2*P", "P/2", "P^2", "P + P^2", "1 + P^2", "(1 + P)^2", "2 + P"]
_FORMS += ["1 + P + P^2", "1 + P + P^3", "(1 + P)^3", "1 + P/10", "10 + P", "1 + 10*P + P^2", "1/100", "100"]
_ON_THE_LINE = [
    "(1 + x)*(1 + y)",
    "(x - 1)*(y - 1) + x^2*y^2",
    "1 + (x + x^2)*(y + y^2)",
    "(1 + x*y)^5",
    "(1 + x*y)^12",
]
_IN_THE_PLANE = ["x1*y1", "x2*y2", "(x1 + x2)*(y1 + y2)", "1 + x1*y1 + 2*x2*y2"]
_INDEFINITE = ["-1", "-P", "1 - P", "P - 1", "-1/2", "1 - 2*P", "(P - 1)^2"]


@cache
def kernel_family(dimension: int, *, indefinite: bool = False) -> list[Term]:
    """The formulas for this many inputs, simplest first. With `indefinite`, some that are no kernels come too."""
    forms = [*_FORMS[:2], *_INDEFINITE, *_FORMS[2:]] if indefinite else _FORMS
    if dimension == 1:
        texts = [form.replace("P^2", "x^2*y^2").replace("P^3", "x^3*y^3").replace("P", "x*y") for form in forms]
        return list(map(formula, texts + _ON_THE_LINE))
    forms = forms if dimension <= 3 else [form for form in forms if "^" not in form]
    return list(map(formula, [form.replace("P", "dot(x, y)") for form in forms] + _IN_THE_PLANE))
