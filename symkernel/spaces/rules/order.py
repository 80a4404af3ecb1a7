"""The rules that are tried on a formula, and on each of its parts, when sums and products alone do not build it.

The first that gives a reason wins. A rule that does not apply must find that out quickly.
"""

from __future__ import annotations

from symkernel.spaces.rules.bessel import bessel
from symkernel.spaces.rules.discrete import divisibility, indicator
from symkernel.spaces.rules.extension import extension
from symkernel.spaces.rules.extremes import monotone
from symkernel.spaces.rules.induced import induced
from symkernel.spaces.rules.markov import markov
from symkernel.spaces.rules.mixtures import mixture
from symkernel.spaces.rules.radial.rule import radial
from symkernel.spaces.rules.rewriting import factorised, warped
from symkernel.spaces.rules.shapes import Rule
from symkernel.spaces.rules.spectra.axes import gaussians_by_axis
from symkernel.spaces.rules.spectra.bochner import bochner
from symkernel.spaces.rules.splines import spline

RULES: tuple[Rule, ...] = (
    bochner,
    gaussians_by_axis,
    lambda term, domain, kernel: spline(term, domain),
    bessel,
    extension,
    radial,
    mixture,
    monotone,
    indicator,
    divisibility,
    induced,
    markov,
    factorised,
    warped,
)
