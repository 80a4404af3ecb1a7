"""The Matérn profile in SymPy, which knows it only through `besselk`."""

from __future__ import annotations

from typing import Any

import sympy

_PROFILE = sympy.Function("matern_profile")
_DISTANCES = tuple(map(sympy.Function, ("dist", "dist1", "dist2")))


def as_bessel(order: Any, argument: Any, absolute: Any) -> Any:
    """The profile at an argument that has this absolute value."""
    size = argument if _is_nonnegative(argument) else absolute
    value = size**order * sympy.besselk(order, size) / _limit_at_zero(order)
    return sympy.Piecewise((1, sympy.Eq(size, 0)), (value, True))


def with_profiles(expression: Any) -> Any:
    """The expression with profiles for its Bessel functions. Where a power cancels the pole at 0, it has its limit."""
    replaced = expression.replace(sympy.besselk, _by_profile)
    return sympy.powsimp(replaced, combine="exp", deep=True).replace(sympy.Piecewise, _without_limit)


def _limit_at_zero(order: Any) -> Any:
    return 2 ** (order - 1) * sympy.gamma(order)


def _by_profile(order: Any, size: Any) -> Any:
    if order.is_zero:
        return _by_profile(order + 2, size) - 2 * _by_profile(order + 1, size) / size
    order = -order if order.is_negative else order
    profile = _PROFILE(order, size)
    # The profile is even, where the Bessel function of a negative number is not real.
    guarded = profile if _is_nonnegative(size) else sympy.Piecewise((profile, size >= 0))
    return _limit_at_zero(order) * guarded / size**order


def _is_nonnegative(size: Any) -> bool:
    """Wherever it is real."""
    if size.is_Mul:
        return all(map(_is_nonnegative, size.args))
    if size.is_Pow and (_is_nonnegative(size.base) or size.exp.is_integer is False):
        return True
    return isinstance(size, (sympy.Abs, *_DISTANCES)) or bool(size.is_nonnegative)


def _without_limit(*pieces: Any) -> Any:
    """A profile needs no branch for its value at 0."""
    (value, test), (last, rest) = pieces[0], pieces[-1]
    is_limit = len(pieces) == 2 and value == 1 and isinstance(test, sympy.Eq) and rest is sympy.true
    if is_limit and isinstance(last, _PROFILE):
        ratio = (test.lhs - test.rhs) / last.args[1]  # SymPy takes rational factors out of an equation.
        if ratio.is_Rational and ratio != 0:
            return last
    return sympy.Piecewise(*pieces)
