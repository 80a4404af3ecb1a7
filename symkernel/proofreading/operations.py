"""What a sign, a script or a standard function means on pieces of known sorts. `source` is quoted in messages."""

from __future__ import annotations

from collections.abc import Sequence

from flint import fmpq

from symkernel.language.building import literal
from symkernel.proofreading.failures import UnreadError
from symkernel.proofreading.pieces import Piece, Pieces


def added(pieces: Pieces, terms: Sequence[tuple[str, Piece]], source: str) -> Piece:
    if any(not pieces.is_scalar(piece) for _, piece in terms):
        terms = [(sign, piece) for sign, piece in terms if piece.text != "0"]  # A zero has the shape that fits.
    parts = [piece for _, piece in terms]
    text = " ".join(f"{sign} {piece}" for sign, piece in terms)
    for first, second in dict.fromkeys((a, b) for a in _one_of_each_shape(pieces, parts) for b in parts):
        if not pieces.are_alike(first, second):
            reason = f"in {source}, {pieces.size_text(first)} and {pieces.size_text(second)} cannot be added"
            return pieces.misfit(text, reason, first, second)
    return pieces.made(text, *parts)


def _one_of_each_shape(pieces: Pieces, parts: Sequence[Piece]) -> list[Piece]:
    return list({pieces.shape(part): part for part in parts}.values())


def power(pieces: Pieces, base: Piece, exponent: Piece, source: str) -> Piece:
    value = None if exponent.term is None else literal(exponent.term)
    if value == 1:
        return base
    if base.term is None or pieces.is_number(base):
        return pieces.made(f"sqrt({base})" if value == fmpq(1, 2) else f"{base}^{exponent}", base, exponent)
    if value is None or value.q != 1 or pieces.is_vector(base) or (pieces.is_scalar(base) and value < 0):
        noun = "a function" if pieces.is_scalar(base) else pieces.size_text(base)
        raise UnreadError(f"{source} is a power of {noun}, which has no standard meaning")
    text = f"{base}^{value}" if value >= 0 else f"inv({base})" + (f"^{-value}" if value < -1 else "")
    return _of_square(pieces, text, base, source)


def _of_square(pieces: Pieces, text: str, matrix: Piece, source: str) -> Piece:
    if pieces.may_be_square(matrix):
        return pieces.made(text, matrix)
    return pieces.misfit(text, f"{source} needs a square matrix, not {pieces.size_text(matrix)}", matrix)


def transposed(pieces: Pieces, base: Piece, mark: str, source: str) -> Piece:
    if mark == "prime" and base.term is not None and base.term.sort.kind == "point":
        raise UnreadError(f"{source} is not declared, and is more likely a second point than a transpose")
    if not pieces.is_scalar(base):
        pieces.chose("primes stand beside other transposes, and so may make new names", mark == "prime")
        return pieces.made(f"pinv({base})" if mark == "pinv" else f"{base}.T", base)
    if base.text == "0" or (pieces.is_number(base) and (mark == "top" or (_has_product(base) and mark != "pinv"))):
        return base
    raise UnreadError(f"{source} is neither declared nor the transpose of a matrix")


def function_of(pieces: Pieces, name: str, arguments: Sequence[Piece], source: str) -> Piece:
    first, text = arguments[0], f"{name}({', '.join(map(str, arguments))})"
    if (len(arguments) > 1) != (name in ("min", "max")):
        raise UnreadError(f"in {source}, the number of arguments has no standard meaning")
    if name in ("trace", "det"):
        return first if pieces.is_number(first) else _of_square(pieces, text, first, source)
    # Of a matrix, diag may be a column or a matrix, and the other functions may act on entries or on eigenvalues.
    is_standard = {"rank": True, "diag": pieces.is_vector(first)}.get(name, all(map(pieces.is_scalar, arguments)))
    if not is_standard and all(own.term is not None for own in arguments):
        raise UnreadError(f"{source} has no standard meaning on {pieces.size_text(first)}")
    return pieces.made(f"sin({first})/cos({first})" if name == "tan" else text, *arguments)


def bars(pieces: Pieces, inside: Piece, source: str) -> Piece:
    if not pieces.may_be_square(inside):
        raise UnreadError(f"{source} has no standard meaning on {pieces.size_text(inside)}")
    word = "abs" if pieces.is_scalar(inside) else "det"
    if word == "det" or _has_product(inside):
        pieces.chose("bars around a 1×1 product were read as its absolute value, but may be its determinant", word)
    return pieces.made(f"{word}({inside})", inside)


def _has_product(piece: Piece) -> bool:
    return piece.term is not None and any("@" in part.marks for part in piece.term.walk())


def inner(pieces: Pieces, left: Piece, right: Piece, space: str, source: str) -> Piece:
    """`space` is the subscript. With the same piece twice, this is its squared norm."""
    if pieces.is_function(left) or pieces.is_function(right):
        if space == "F" or not all(pieces.is_function(own) or own.text == "0" for own in (left, right)):
            raise UnreadError(f"{source} is not an inner product of two functions of the space")
        return pieces.made(f"norm2({left})" if left == right else f"inner({left}, {right})")
    if "0" in (left.text, right.text):
        return pieces.made("0")
    if not pieces.are_alike(left, right):
        reason = f"{source} pairs {pieces.size_text(left)} with {pieces.size_text(right)}"
        return pieces.misfit(f"{left}.T @ {right}", reason, left, right)
    if pieces.is_number(left):
        if space == "H":
            raise UnreadError(f"{source} is the norm of a number, which may stand for a function")
        return pieces.made(f"{left}^2" if left == right else f"{left}*{right}", left, right)
    if left.term is None or pieces.shape(left)[1] == 1:
        return pieces.made(f"norm2({left})" if left == right else f"{left}.T @ {right}", left, right)
    if pieces.is_vector(left):
        return pieces.made(f"{left} @ {right}.T", left, right)
    if space != "F":
        raise UnreadError(f"{source} does not say which norm of a matrix it means")
    return pieces.made(f"trace({left}.T @ {right})", left, right)


def norm(pieces: Pieces, inside: Piece, space: str, source: str) -> Piece:
    square = inner(pieces, inside, inside, space, source)
    if square.text.startswith("norm2("):
        return pieces.made(f"norm({inside})", inside)
    return pieces.made(f"abs({inside})" if pieces.is_number(inside) else f"sqrt({square})", square)
