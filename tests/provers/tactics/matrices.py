"""Statements with a gap, about matrices whose letters say their sorts."""

import re

from tests.provers.statements import theorem

SORTS = {
    "A": "matrix(m, m)",
    "B": "matrix(m, m)",
    "U": "matrix(m, r)",
    "V": "matrix(r, m)",
    "W": "matrix(r, r)",
    "P": "pd(m)",
    "Q": "pd(m)",
    "R": "pd(r)",
    "M": "psd(m)",
    "N": "psd(m)",
    "Z": "points(m)",
    "u": "vector(m)",
    "v": "vector(m)",
    "z": "point",
    "c": "number",
}


def proved(case, gap):
    claim, *assume = (text.format(gap) for text in (case[0], *case[3:]))
    words = set(re.findall(r"\w+", " ".join([claim, *assume])))
    return theorem(claim, given={name: sort for name, sort in SORTS.items() if name in words}, assume=assume)
