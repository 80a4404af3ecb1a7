"""The eigenvalues of a symmetric matrix, in ascending order and with repeats."""

from __future__ import annotations

from functools import cmp_to_key

from flint import arb, ctx, fmpq, fmpq_poly, fmpz, fmpz_mat

from symkernel.errors import UndecidedError, UndefinedError
from symkernel.exact.matrices.elimination import characteristic
from symkernel.exact.matrices.lazy import LazyMatrix
from symkernel.exact.matrices.matrix import BallMatrix, DiagonalMatrix, Matrix, RationalMatrix
from symkernel.exact.numbers.balls import magnitude
from symkernel.exact.numbers.case import NEGATIVE, ImpreciseError, current
from symkernel.exact.numbers.elementary import algebraic, sqrt
from symkernel.exact.numbers.printing import irreducible
from symkernel.exact.numbers.quotient import ZERO, Quotient, Scalar, coefficients_in, lowest_terms, symbol
from symkernel.exact.numbers.roots import real_roots
from symkernel.exact.numbers.scalars import compared, divide, polynomial_at

_UNKNOWN = "#eigenvalue"  # No user can type this name.
_MOST_SYMBOLIC_ROWS = 12
_NO_FORMULA = (
    "the eigenvalues have no formula in square roots here. Give a value to each symbol, an open ridge included, or "
    "state the claim with psd, as in psd(M - c*I)"
)


def require_symmetric(source: LazyMatrix) -> None:
    source.square_size("eig")
    if not source.is_symmetric():
        raise UndefinedError("eig takes a symmetric matrix, and this one is not")


def eigenvalues(source: LazyMatrix) -> list[Scalar]:
    """They are exact for rational entries, and enclosures for balls. With symbols they may be undecided."""
    require_symmetric(source)
    scale, shift, core = source.spectral_core()
    values = _of_core(core) + [ZERO] * (source.size[0] - core.height)
    return ascending([scale * value + scale * shift for value in values])


def ascending(values: list[Scalar]) -> list[Scalar]:
    """The numbers in order. Where balls overlap, the k-th result still encloses the k-th least number."""
    kinds = set(map(type, values))
    if kinds <= {fmpq}:
        return sorted(values)
    if arb not in kinds:
        return sorted(values, key=cmp_to_key(lambda u, v: -1 if compared(u, v, NEGATIVE) else 1))
    balls = list(map(arb, values))
    if not all(ball.is_finite() for ball in balls):
        raise ImpreciseError("an enclosure is not finite")
    lows, highs = [ball.lower() for ball in balls], [ball.upper() for ball in balls]
    rationals = [value if type(value) is fmpq else None for value in values]
    groups: list[list[int]] = []
    reach = None
    for place in sorted(range(len(values)), key=lows.__getitem__):
        if reach is None or lows[place] > reach:
            groups.append([])
        groups[-1].append(place)
        reach = highs[place] if reach is None else max(reach, highs[place])
    found: list[Scalar] = []
    for group in groups:
        if len(group) == 1 or all(rationals[place] is not None for place in group):
            found += sorted(values[place] for place in group)
        else:
            found += map(arb.union, (lows[place] for place in group), sorted(highs[place] for place in group))
    return found


def _of_core(core: Matrix) -> list[Scalar]:
    """The eigenvalues, in any order, of a matrix that has only real ones. One of balls must be symmetric."""
    if type(core) is DiagonalMatrix or core.height <= 1:
        return core.diagonal()
    if type(core) is RationalMatrix:
        return _rational_roots(fmpq_poly(characteristic(-core)[::-1]))
    if any(type(entry) is arb for entry in core.entries):
        return _enclosed(BallMatrix(core.as_balls()))
    if core.height > _MOST_SYMBOLIC_ROWS:
        raise UndecidedError(_NO_FORMULA)
    return _symbolic_roots(characteristic(-core)[::-1])


def _rational_roots(polynomial: fmpq_poly) -> list[Scalar]:
    """The roots, with repeats, of a polynomial that has only real ones."""
    found: list[Scalar] = []
    for factor, times in polynomial.factor()[1]:
        if factor.degree() <= 2:
            found += _by_formula(factor.coeffs()) * times
        elif current().precision is None:
            found += [algebraic(factor, root.low, root.high) for root in real_roots(factor)] * times
        else:
            current().note_mode()
            found += [root.ball() for root in real_roots(factor)] * times
    return found


def _by_formula(coefficients: list[Scalar]) -> list[Scalar]:
    """The real roots of a polynomial of degree 1 or 2."""
    lower = [divide(coefficient, coefficients[-1]) for coefficient in coefficients[:-1]]
    if len(lower) == 1:
        return [-lower[0]]
    middle = lower[1] * fmpq(-1, 2)
    radius = sqrt(middle * middle - lower[0])
    return [middle - radius, middle + radius]


def _symbolic_roots(coefficients: list[Scalar]) -> list[Scalar]:
    """The roots of a monic polynomial, if each of its factors is rational or has degree at most 2."""
    unknown, found = symbol(_UNKNOWN), list[Scalar]()
    value = lowest_terms(polynomial_at(coefficients, unknown))
    for factor, times in irreducible(value.ring, value.fraction()[0]):
        powers = coefficients_in(Quotient(value.ring, factor), [_UNKNOWN])
        own = [lowest_terms(powers.get((k,), ZERO)) for k in range(max(powers)[0] + 1)]
        if set(map(type, own)) == {fmpq}:
            found += _rational_roots(fmpq_poly(own)) * times
        elif len(own) > 3:
            raise UndecidedError(_NO_FORMULA)
        elif len(own) > 1:
            found += _by_formula(own) * times
    assert len(found) == len(coefficients) - 1
    return found


def _enclosed(source: BallMatrix) -> list[Scalar]:
    """By Weyl's inequality, from the eigenvalues of a symmetric matrix of integers that is near a multiple of it."""
    size, entries = source.height, source.entries
    if not all(entry.is_finite() for entry in entries):
        raise ImpreciseError("an enclosure is not finite")
    largest = max(entry.abs_upper() for entry in entries)
    if largest.is_zero():
        return [ZERO] * size
    unit = arb(2) ** (magnitude(largest) - ctx.prec)
    scaled, near = source.balls * (1 / unit), fmpz_mat(size, size)
    for i in range(size):
        for j in range(i + 1):
            near[i, j] = near[j, i] = _whole_near(scaled[i, j])
    # The norm of a symmetric matrix is at most its largest sum of a row.
    error = max(sum((abs(scaled[i, j] - near[i, j]) for j in range(size)), arb(0)).upper() for i in range(size))
    polynomial = fmpq_poly(characteristic(-RationalMatrix(near))[::-1])
    roots = [(root, times) for factor, times in polynomial.factor_squarefree()[1] for root in real_roots(factor)]
    return [(root.ball() + arb(0, error)) * unit for root, times in roots for _ in range(times)]


def _whole_near(ball: arb) -> fmpz:
    mantissa, exponent = ball.mid().man_exp()
    if exponent >= 0:
        return mantissa << int(exponent)
    return mantissa >> int(-exponent) if -exponent < mantissa.bit_length() else fmpz(0)
