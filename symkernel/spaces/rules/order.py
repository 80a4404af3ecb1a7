"""The rules that are tried on a formula, and on each of its parts, when sums and products alone do not build it.

The first that gives a reason wins. A rule that does not apply must find that out quickly.
"""

from __future__ import annotations

from symkernel.spaces.rules.matern import matern
from symkernel.spaces.rules.shapes import Rule
from symkernel.spaces.rules.splines import spline

RULES: tuple[Rule, ...] = (
    lambda term, domain, kernel: matern(term, domain),
    lambda term, domain, kernel: spline(term, domain),
)
