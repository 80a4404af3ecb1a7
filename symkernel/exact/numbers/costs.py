"""What a call of FLINT will take, estimated before it is made.

FLINT ends the whole process when memory runs out, and nothing can interrupt it. So a call whose numbers would not fit
is refused, and one that looks long ends a head start. The estimates choose between ways, and never decide a verdict.
"""

from __future__ import annotations

from typing import Any

from flint import fmpz_mat, fmpz_poly

from symkernel import limits
from symkernel.deadline import require_time

_WORD_BITS = 64
_SUMMED_FROM_WIDTH = 8
_WORD_PRODUCTS_PER_SECOND = 1e9
_FIX = "Use fewer points, shorter numbers, or a number in place of a symbol."


def require_affordable(what: str, *, bits: float, word_products: float = 0) -> None:
    """For a step that holds this many bits at once, and multiplies this many pairs of machine words."""
    limits.require(bits, limits.POLYNOMIAL_BITS, f"the size in bits of {what}", _FIX)
    require_time(word_products / _WORD_PRODUCTS_PER_SECOND)


def words(bits: float) -> float:
    return 1 + bits / _WORD_BITS


def product_cost(bits: float) -> float:
    """The word products for two integers of this length: quadratic while they are short, and then nearly linear."""
    return words(bits) * min(words(bits), 200)


def longest_entry(integers: Any) -> int:
    """About the bits of the longest entry of a matrix of integers.

    Two sums of each row take far less time than reading its entries. Their signs differ, so that both seldom cancel.
    """
    if (width := integers.ncols()) > _SUMMED_FROM_WIDTH:
        signs = [sign for place in range(width) for sign in (1, 1 if place.bit_count() % 2 else -1)]
        integers = integers * fmpz_mat(width, 2, signs)
    return int(fmpz_poly(integers.entries()).height_bits())


def require_solvable(size: int, entry_bits: int, columns: int) -> None:
    """For a regular system. By Hadamard's bound, each unknown is a ratio of two numbers `size` times as long."""
    length = size * (entry_bits + size.bit_length())
    require_affordable(
        "the solution of a linear system",
        bits=2 * size * columns * length,
        word_products=size**3 + columns * size * (4 * size * words(length) * words(entry_bits) + product_cost(length)),
    )


def require_characteristic(size: int, entry_bits: int) -> None:
    """For a characteristic polynomial, and for the adjugate that is built from it, one column for each power."""
    length = size * (entry_bits + size.bit_length())
    require_affordable(
        "a determinant with a symbol in it", bits=size**2 * length / 2, word_products=2 * size**3 * words(length)
    )


def require_polynomial(what: str, terms: float, coefficient_bits: float, *, products: int = 1) -> None:
    """For a polynomial of this size, which takes about so many products to make."""
    bits = terms * (coefficient_bits + 8)
    require_affordable(what, bits=bits, word_products=products * product_cost(bits))
