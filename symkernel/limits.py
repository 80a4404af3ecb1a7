"""Sizes past which input is refused. FLINT aborts the process when memory runs out, so we estimate first."""

from symkernel.errors import LimitError

FORMULA_LENGTH = 200_000
FORMULA_DEPTH = 100
FORMULA_NODES = 200_000
DIGITS = 100_000
EXPONENT = 1_000_000
NUMBER_BITS = 10_000_000
POLYNOMIAL_TERMS = 5_000_000
TERM_PRODUCTS = 100_000_000
POLYNOMIAL_BITS = 8_000_000_000
FEATURES = 20_000
INPUT_DIM = 1_000
MATRIX_CELLS = 9_000_000
FULL_RANK_POINTS = 600
INTERPOLATED_POINTS = 200
SEQUENCE_LENGTH = 10_000_000
FILE_BYTES = 200_000_000
CERTIFICATE_BYTES = 50_000_000
TABLE_ROWS = 2_000_000
PROOF_SIZE = 50
SHOWN_DIGITS = 10_000
GIVEN_SIZE = 10_000
OPEN_ENTRIES = 400
PAPER_BYTES = 20_000_000
PAPER_FILES = 2_000
PAPER_DEPTH = 255
PAPER_TOKENS = 20_000_000
MACRO_TOKENS = 500_000
PAPER_STEPS = 100_000
PAPER_PARTS = 1_000
SPELLING_HOLES = 6


def require(size: float, limit: int, what: str, fix: str = "") -> None:
    """Refuse `what` if its size is past the limit."""
    if size > limit:
        raise LimitError(f"{what} is too large (the limit is {limit:,}). {fix}".strip())
