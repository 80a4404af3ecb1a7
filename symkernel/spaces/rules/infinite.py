"""Proofs that a kernel's space has infinite dimension: it has regular Gram matrices of every size.

They are sought on one segment inside the domain, so a finite or a thin domain gives none.
"""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from flint import fmpq

from symkernel.errors import UndecidedError, UndefinedError
from symkernel.evaluation.evaluator import Evaluator
from symkernel.evaluation.operators import as_scalar
from symkernel.evaluation.points import at_point
from symkernel.exact.deciding.exploration import always
from symkernel.exact.deciding.signs import exactly
from symkernel.exact.numbers.case import NONNEGATIVE, POSITIVE
from symkernel.exact.numbers.quotient import ONE, ZERO, Scalar, symbol
from symkernel.exact.numbers.scalars import holds, is_surely
from symkernel.language.arguments import sides
from symkernel.language.operators import INDEX, LIST, NEGATIVE, POWER, PRODUCT, SUM, TRANSPOSE
from symkernel.language.terms import Term, Variable
from symkernel.spaces.domain import Domain
from symkernel.spaces.rules.shapes import Reason, constant

_LENGTHS = (fmpq(1, 7), fmpq(1, 101), fmpq(1, 100_003))
_CONTINUOUS = (
    "matern_profile",
    "exp",
    "log",
    "sqrt",
    "abs",
    "sin",
    "cos",
    "min",
    "max",
    "dot",
    "dist",
    "dist1",
    "dist2",
)


class _Segment(NamedTuple):
    start: list[Scalar]
    step: list[Scalar]

    def at(self, time: Scalar) -> list[Scalar]:
        return [own + time * step for own, step in zip(self.start, self.step)]

    def everywhere(self, condition: Callable[[list[Scalar]], bool]) -> bool:
        time = symbol("#time")
        return always(
            lambda: not (holds(time, NONNEGATIVE) and holds(1 - time, NONNEGATIVE)) or condition(self.at(time))
        )


def has_infinite_rank(reason: Reason, domain: Domain) -> bool:
    """True only if that is proved of the kernel that has this reason."""
    if not _has_strict_part(reason) or (centre := domain.centre) is None:
        return False
    for length in _LENGTHS:
        # Each coordinate moves at its own speed, and the centre, where many features vanish, is avoided.
        step = [length * (place + 2) / (place + 1) for place in range(domain.dimension)]
        segment = _Segment([own + move for own, move in zip(centre, step)], step)
        with suppress(UndecidedError, UndefinedError):
            is_inside = exactly(partial(segment.everywhere, domain.contains))
            if is_inside and exactly(partial(_is_infinite_on, segment, reason)):
                return True
    return False


def _has_strict_part(reason: Reason) -> bool:
    return reason.shape == "strict" or (reason.shape is not None and any(map(_has_strict_part, reason.premises)))


def _is_infinite_on(segment: _Segment, reason: Reason) -> bool:
    formula = reason.formula
    if formula is None or not _has_strict_part(reason):
        return False

    def value(u: list[Scalar], v: list[Scalar]) -> Scalar:
        return as_scalar(Evaluator(at_point("x", u) | at_point("y", v)).value(formula), "a kernel's value")

    if reason.shape == "strict":
        # The correlation with the start moves continuously from 1 to less than 1, so it takes infinitely many
        # values. It depends only on a point's image, so there are infinitely many images.
        u, v = segment.at(ZERO), segment.at(ONE)
        return _is_continuous(formula) and is_surely(value(u, u) * value(v, v) - value(u, v) * value(v, u), POSITIVE)
    # A definite matrix stays so if a semidefinite one is added. By Oppenheim's inequality it also stays so if it is
    # multiplied, entry by entry, by a semidefinite one with no zero on its diagonal.
    if not any(_is_infinite_on(segment, own) for own in reason.premises):
        return False
    return reason.shape == "sum" or segment.everywhere(lambda u: holds(value(u, u), POSITIVE))


def _is_continuous(term: Term) -> bool:
    """Wherever it is defined, by its shape."""
    if not sides(term) or isinstance(term, Variable):
        return True
    parts = term.parts
    if term.word is INDEX:
        is_plain = not any(map(sides, parts[1:]))
    elif term.word is POWER:
        is_plain = not sides(parts[1]) or (not sides(parts[0]) and is_surely(constant(parts[0]), POSITIVE))
    else:
        is_plain = term.word in (SUM, PRODUCT, NEGATIVE, LIST, TRANSPOSE) or term.is_word(*_CONTINUOUS)
    return is_plain and all(map(_is_continuous, parts))
