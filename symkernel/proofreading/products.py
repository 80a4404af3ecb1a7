"""What factors side by side mean, once their sorts are known."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from itertools import pairwise

from symkernel.proofreading.failures import UnreadError
from symkernel.proofreading.pieces import Piece, Pieces, fit

Factor = tuple[str, Piece]  # the sign before it, as `Expression` lists them


def product(pieces: Pieces, factors: Sequence[Factor], source: str) -> Piece:
    signs = [sign for sign, _ in factors]
    if any(sign == "/" and after == "" for sign, after in pairwise(signs)):
        raise UnreadError(f"in {source}, it is not clear where the divisor ends. Write brackets or a fraction")
    divisors = [piece for sign, piece in factors if sign == "/"]
    numbers = [piece for sign, piece in factors if sign != "/" and pieces.is_scalar(piece)]
    matrices = [(sign, piece) for sign, piece in factors if sign != "/" and not pieces.is_scalar(piece)]
    if any(piece.text == "0" for piece in numbers):
        pieces.doubts.append(f"in {source}, the 0 may be a matrix")
    if words := {"hadamard", "kron"}.intersection(signs):
        whole = _entrywise(pieces, factors, words, source)
    elif _is_dot_product(pieces, matrices):
        whole = pieces.made(f"{matrices[0][1]}.T @ {matrices[1][1]}")
    else:
        inner, whole_or_none = _chain(pieces, [piece for _, piece in matrices], source)
        return _divided(pieces, [*numbers, *inner, *filter(None, [whole_or_none])], divisors, source)
    return _divided(pieces, [*numbers, whole], divisors, source)


def _divided(pieces: Pieces, factors: Sequence[Piece], divisors: Sequence[Piece], source: str) -> Piece:
    whole = factors[0] if len(factors) == 1 else pieces.made("*".join(map(str, factors)), *factors)
    return reduce(lambda top, bottom: quotient(pieces, top, bottom, source), divisors, whole)


def quotient(pieces: Pieces, top: Piece, bottom: Piece, source: str) -> Piece:
    if bottom.term is not None and not pieces.is_scalar(bottom):
        raise UnreadError(f"{source} divides by {pieces.size_text(bottom)}, which has no standard meaning")
    return pieces.made(f"{top}/{bottom}", top, bottom)


def _is_dot_product(pieces: Pieces, matrices: Sequence[Factor]) -> bool:
    if len(matrices) != 2 or matrices[1][0] != ".":
        return False
    first, second = (pieces.shape(piece) for _, piece in matrices)
    return first == second and first[1] == 1


def _entrywise(pieces: Pieces, factors: Sequence[Factor], words: set[str], source: str) -> Piece:
    """Authors differ on whether such a product binds more tightly than that of matrices, so it must stand alone."""
    groups: list[list[Piece]] = [[]]
    for sign, piece in factors:
        groups += [[]] if sign in words else []
        groups[-1] += [] if sign == "/" or pieces.is_scalar(piece) else [piece]
    if len(words) > 1 or any(len(group) != 1 for group in groups):
        raise UnreadError(f"in {source}, it is not clear which two matrices are multiplied. Write brackets")
    (word,) = words
    if word == "kron" and all(pieces.shape(group[0])[1] == 1 for group in groups):
        pieces.doubts.append(f"{source} was read as a Kronecker product, but may be an outer one")
    return reduce(lambda left, right: pieces.made(f"{word}({left}, {right})", left, right), (g[0] for g in groups))


def _chain(pieces: Pieces, matrices: Sequence[Piece], source: str) -> tuple[list[Piece], Piece | None]:
    """The runs that come to a number, as u'v does in A u'v, and the product of the others.

    Every grouping whose shapes fit has the same value, so the first that is found will do.
    """
    numbers, runs = list[Piece](), list[Piece]()
    for piece in matrices:
        if runs and fit(pieces.shape(runs[-1])[1], pieces.shape(piece)[0]):
            left = runs.pop()
            piece = pieces.made(f"{left} @ {piece}", left, piece)
        (numbers if pieces.is_scalar(piece) else runs).append(piece)
    if len(runs) < 2:
        return numbers, runs[0] if runs else None
    if pieces.shape(runs[0])[1] == pieces.shape(runs[1])[1] == 1:
        has_sign = r"\cdot" in source or r"\times" in source
        pieces.doubts += [f"in {source}, the sign may be that of an inner or a cross product"] * has_sign
    sizes = f"{pieces.size_text(runs[0])} cannot be multiplied by {pieces.size_text(runs[1])}"
    return numbers, pieces.misfit(" @ ".join(map(str, runs)), f"in {source}, {sizes}", *runs[:2])
