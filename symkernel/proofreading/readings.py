"""What the reader makes of one step, before it is judged."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from symkernel.language.formulas import Formula
from symkernel.problems.problem import Problem
from symkernel.tex.tokens import Place


@dataclass(frozen=True)
class Reading:
    """`source` is the step in LaTeX, with its macros expanded, and `text` is the same in the claim language.

    | kind | it is | it has |
    |---|---|---|
    | claim | a statement about `problem`, whose `let` has the paper's definitions | `text`, `sides`, `relation` |
    | definition | a new name | `text`, as in `C := G + a*I` |
    | misfit | read, but with shapes that cannot fit | `text` and `reason` |
    | unread | not read | `reason`, and as `advice` a line of the problem file that would help |

    `relation` is a comparison of the claim language, or `psd` or `pd` if it says that of the second side less the
    first. `loops` binds the indices that the sides leave free, as in `for i in steps`. `premises` are hypotheses that
    the display itself puts on it. `doubt` says why the paper may mean something else: such a step is never refuted.
    `spellings` has the paper's LaTeX for each name and each key of the notation that it uses.
    """

    place: Place
    source: str
    kind: Literal["claim", "definition", "misfit", "unread"]
    text: str = ""
    problem: Problem = field(default_factory=Problem)
    sides: tuple[str, str] = ("", "")
    relation: str = ""
    loops: str = ""
    premises: tuple[str, ...] = ()
    doubt: str = ""
    reason: str = ""
    advice: str = ""
    spellings: Mapping[str, str] = field(default_factory=dict)


def statement(left: str, relation: str, right: str, loops: str = "") -> str:
    """The text of the claim with these parts."""
    if relation in ("psd", "pd"):
        inner = f"{relation}({right})" if left == "0" else f"{relation}(({right}) - ({left}))"
    else:
        inner = f"({left}) {relation} ({right})"
    return str(Formula.of(f"all({inner} {loops})" if loops else inner))
