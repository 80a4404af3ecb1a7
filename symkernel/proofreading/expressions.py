r"""A formula of a paper, grouped as its signs say. What a product or a pair of bars means is left to the sorts.

| kind | label | parts |
|---|---|---|
| number | its digits | |
| name | the `Entry` of the lexicon | what fills its holes, from `#1` on |
| index | its letter | |
| standard | `pi`, `e`, `T`, `I`, `ones`, or `x` for the dot in `k(\cdot, u)` | the size that `I` or `ones` shows |
| sum | a sign for each term | the terms |
| product | before each factor, "" or one of `*`, `.`, `/`, `hadamard`, `kron` | the factors |
| operator | a function's name. It is a factor, and acts on the next one | its exponent, if it shows one |
| bracket | its delimiters | what is inside, cut at the commas |
| power | | the base and the exponent |
| transpose | `top`, `prime`, `T` (which may be a power), or `pinv` | the base; for `T`, the exponent too |
| entry | | the base and the indices |
| norm, inner | its subscript: "", `2`, `H` or `F` | what is inside |
| bars, fraction, root | | what is inside. A root may have its degree too |
| matrix | the number of columns | the cells |
| fold | `sum`, `prod`, `min` or `max`, and its `Loop` | the body |
| piece | a `Piece`, which has its meaning already | |
| derivative | | what is differentiated, and the variable |
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, NamedTuple

from symkernel.tex.atoms import Atom, Row

SCRIPTS = ("power", "transpose", "entry")


@dataclass(frozen=True)
class Expression:
    """`row` is what it was read from. `doubt` says why the paper may mean something else."""

    kind: str
    row: Row
    parts: tuple[Expression, ...] = ()
    label: Any = None
    doubt: str = ""

    @property
    def core(self) -> Expression:
        """What carries its scripts."""
        return self.parts[0].core if self.kind in SCRIPTS else self

    @property
    def leaves(self) -> list[Expression]:
        return [leaf for part in self.parts for leaf in part.leaves] or [self]


class Index(NamedTuple):
    """An end that is not shown is None."""

    letter: Atom
    low: Expression | None = None
    high: Expression | None = None


class Loop(NamedTuple):
    """Each condition is two expressions with a comparison of the claim language between them."""

    indices: tuple[Index, ...]
    conditions: tuple[tuple[Expression, str, Expression], ...] = ()
