"""The words for ridge regression. At ridge 0 each fast route gives the limit of its definition from above."""

from __future__ import annotations

from functools import partial

from symkernel.evaluation.indexing import Entries
from symkernel.evaluation.operators import collapsed
from symkernel.exact.matrices.matrix import Matrix
from symkernel.exact.numbers.column import Column
from symkernel.language.definitions import define
from symkernel.spaces.online import Series
from symkernel.spaces.words.points import IS_SEMIDEFINITE

_define = partial(define, needs="outcomes")
_define_quantity = partial(_define, hypotheses=(IS_SEMIDEFINITE,))


def _of_column(column: Matrix) -> Entries:
    return Entries(column.height, column.at, lambda: Column(column.entries))


def _of_series(series: Series) -> Entries:
    return Entries(series.length, series.at, lambda: series.batch)


define(
    "a",
    "The ridge",
    lambda sizes, parts, marks: sizes.ridge_sort,
    compute=lambda e: e.setting.ridge,
    needs="ridge",
    symbol="a",
    spare=r"\rho",
    gloss="the ridge",
)
_define(
    "y[t]",
    "An outcome",
    "list(number, T)",
    compute=lambda e: _of_column(e.setting.outcomes),
    symbol="y",
    spare="z for the outcomes, and the kernel's second argument",
)
_define(
    "Y",
    "The column of outcomes",
    "matrix(T, 1)",
    definition="y[:]",
    compute=lambda e: collapsed(e.setting.outcomes),
    symbol="Y",
    spare="Z",
    gloss="the column of outcomes",
)
_define_quantity(
    "alpha[t]",
    "The coefficients of the fit on the sections",
    "list(number, T)",
    definition="(inv(G + a*I) @ Y)[t]",
    compute=lambda e: _of_column(e.setting.run.coefficients)._replace(batch=None),
    symbol=r"\alpha",
    spare="c for the coefficients of the fit",
    gloss="the coefficient of $K(x, x[t])$ in the fit",
    layout="column",
)
_define_quantity(
    "fit",
    "The fit to all the data",
    "function",
    definition="sum(alpha[t] * K(x, x[t]) for t in steps)",
    compute=lambda e: e.setting.run.fit.function,
    symbol=r"f_{\mathrm{RR}}",
    spare=r"h_{\mathrm{RR}}",
    gloss="the ridge regression fit",
)
_define_quantity(
    "variance(u)",
    "The variance at `u`, without noise",
    "point -> number",
    is_pointwise=True,
    definition="K(u, u) - k(u).T @ inv(G + a*I) @ k(u)",
    compute=lambda e, u: e.at_points(e.setting.run.solver.variance, u),
    symbol="d",
    spare="V for the variance after all the steps",
    gloss="the variance at $u$ after all the steps",
)
_define_quantity(
    "objective",
    "The least regularised loss",
    "number",
    definition="sum((fit(x[t]) - y[t])^2 for t in steps) + a * norm2(fit)",
    compute=lambda e: e.setting.run.objective,
    symbol="J_T",
    spare=r"\mathcal{J}_T",
    gloss="the least regularised loss",
)
_define_quantity(
    "gamma[t]",
    "The prediction at `x[t]` from the points before it",
    "list(number, T)",
    definition="where(fit, steps=steps[:t - 1])(x[t])",
    compute=lambda e: _of_series(e.setting.run.steps.predictions),
    symbol=r"\gamma",
    spare=r"\hat{y} for the on-line predictions",
    gloss="the on-line prediction at step $t$",
)
_define_quantity(
    "d[t]",
    "The variance at `x[t]` from the points before it",
    "list(number, T)",
    definition="[where(variance(u), steps=steps[:t - 1]) for u in [x[t]]][1]",
    compute=lambda e: _of_series(e.setting.run.steps.variances),
    symbol="d",
    spare="v for the predictive variances",
    gloss="the predictive variance at step $t$",
)
_define_quantity(
    "loss",
    "The on-line loss",
    "number",
    definition="sum((gamma[t] - y[t])^2 for t in steps)",
    compute=lambda e: e.setting.run.loss,
    symbol="L_T",
    spare=r"\mathcal{L}_T",
    gloss="the on-line loss",
)
