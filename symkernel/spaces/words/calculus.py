"""The words for derivatives, integrals and means."""

from __future__ import annotations

from functools import partial

from symkernel.errors import UndecidedError
from symkernel.evaluation.evaluator import Evaluator
from symkernel.evaluation.operators import Value
from symkernel.language import calculus, calculus_forms
from symkernel.language.definitions import define
from symkernel.language.reader import FORM_READERS
from symkernel.language.terms import Term
from symkernel.language.words import CLAIM
from symkernel.spaces.calculus.derivatives import derivative
from symkernel.spaces.calculus.integrals import integral
from symkernel.spaces.calculus.means import mean

_define = partial(define, needs=CLAIM)


def _no_value(evaluator: Evaluator, term: Term) -> Value:
    raise UndecidedError("a normal column has no value outside expect")


DIFF = _define(
    "diff(e, s)",
    "The derivative in a symbol, in `a`, in a given number or point of the line, or in `x`. Undefined at a kink",
    calculus.derivative_sort,
    evaluate=derivative,
    layout="derivative",
)
INTEGRAL = _define(
    "integral(e, s, low, high)",
    "The integral of `e` over `s`. Exact for piecewise polynomials; otherwise a closed form or certified digits",
    calculus.integral_sort,
    evaluate=integral,
    layout="integral",
)
EXPECT = _define(
    "expect(sequence)",
    "The mean of a polynomial in a standard normal column, as in `expect(z[1]^2 for z in normal(2))`",
    calculus.mean_sort,
    evaluate=mean,
    layout="expectation",
)
NORMAL = _define(
    "normal(m)",
    "A column of `m` independent standard normal numbers. It stands only inside `expect`",
    calculus.normal_sort,
    evaluate=_no_value,
    layout="normal",
)
FORM_READERS[DIFF] = calculus_forms.read_derivative
FORM_READERS[INTEGRAL] = calculus_forms.read_integral
FORM_READERS[EXPECT] = calculus_forms.read_mean
FORM_READERS[NORMAL] = calculus_forms.refuse_normal
