"""The words for ridge regression. At ridge 0 each fast route gives the limit of its definition from above."""

from __future__ import annotations

from functools import partial

from symkernel.evaluation.indexing import Entries
from symkernel.evaluation.operators import collapsed
from symkernel.exact.matrices.matrix import Matrix
from symkernel.exact.numbers.column import Column
from symkernel.language.definitions import define
from symkernel.spaces.covariance import Covariance, variance_of
from symkernel.spaces.online import Series
from symkernel.spaces.words.points import IS_SEMIDEFINITE

VARIANCE_AT = "K(u, u) - k(u).T @ inv(G + a*I) @ k(u)"
COVARIANCE_AT = "K(u, v) - k(u).T @ inv(G + a*I) @ k(v)"
_define = partial(define, needs="outcomes")
_define_quantity = partial(_define, hypotheses=(IS_SEMIDEFINITE,))
_define_without_outcomes = partial(_define_quantity, needs="ridge")


def _of_column(column: Matrix) -> Entries:
    return Entries(column.height, column.at, lambda: Column(column.entries))


def _of_series(series: Series) -> Entries:
    return Entries(series.length, series.at, lambda: series.batch)


define(
    "a",
    "The ridge: a number, or a column with an entry for each point",
    lambda sizes, parts, marks: sizes.ridge_sort,
    compute=lambda e: collapsed(e.setting.ridge) if e.setting.has_ridge_column else e.setting.ridge,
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
    compute=lambda e: e.setting.run.function,
    symbol=r"f_{\mathrm{RR}}",
    spare=r"h_{\mathrm{RR}}",
    gloss="the ridge regression fit",
)
_define_without_outcomes(
    "variance",
    f"The variance without noise, as a function: `variance(u)` is `{VARIANCE_AT}`",
    "function",
    definition="K(x, x) - sum(inv(G + a*I)[s, t] * K(x[s], x) * K(x[t], x) for s in steps for t in steps)",
    compute=lambda e: variance_of(e.setting.solver),
    symbol="V",
    spare=r"\mathcal{V} for the variance after all the steps",
    gloss="$variance(u)$ is the variance at $u$ after all the steps",
)
_define_without_outcomes(
    "covariance",
    f"The covariance without noise, as a kernel: `covariance(u, v)` is `{COVARIANCE_AT}`",
    "kernel",
    compute=lambda e: Covariance(e.setting.solver),
    symbol="C",
    spare=r"\mathcal{C} for the covariance after all the steps",
    gloss="the covariance after all the steps",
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
_define_without_outcomes(
    "d[t]",
    "The variance at `x[t]` from the points before it",
    "list(number, T)",
    definition="[where(variance(u), steps=steps[:t - 1]) for u in [x[t]]][1]",
    compute=lambda e: _of_series(e.setting.variances),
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
_define_quantity(
    "alpha",
    "The column of the `alpha[t]`",
    "matrix(T, 1)",
    definition="alpha[:]",
    compute=lambda e: collapsed(e.setting.run.coefficients),
    symbol=r"\alpha",
    spare="c for the coefficients of the fit",
    gloss="",
)
_define_quantity(
    "gamma",
    "The column of the `gamma[t]`",
    "matrix(T, 1)",
    definition="gamma[:]",
    symbol=r"\gamma",
    spare=r"\hat{y} for the on-line predictions",
    gloss="",
)
_define_without_outcomes(
    "d",
    "The column of the `d[t]`",
    "matrix(T, 1)",
    definition="d[:]",
    symbol="d",
    spare="v for the predictive variances",
    gloss="",
)
