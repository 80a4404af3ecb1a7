"""Symbols for a page, from a paper's spellings. A paper may spell things in ways that no page can print."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence

from symkernel.derivations.naming import notation_for, other_names
from symkernel.errors import InputError
from symkernel.problems.goal import Goal
from symkernel.typeset.symbols import checked

Spellings = Mapping[str, str | Sequence[str]]
# A page puts indices in subscripts and arguments in brackets, so a spelling that does too gives the name its symbol.
_PATTERNS = [
    (r"(\w+)\s*\[\s*#1\s*\]", r"(.*)_\s*(?:#1|\{\s*#1\s*\})"),
    (r"(\w+)\s*\(\s*#1\s*\)", r"(.*)\(\s*#1\s*\)"),
    (r"(\w+)\s*\(\s*#1\s*,\s*#2\s*\)", r"(.*)\(\s*#1\s*,\s*#2\s*\)"),
]


def demanded(notation: Spellings) -> dict[str, str]:
    """The names of a problem file that have one spelling. A page must use these, or say why it cannot."""
    found = {key: tex for key, tex in notation.items() if key.isidentifier() and isinstance(tex, str)}
    for label, tex in found.items():
        try:
            checked(label, tex)
        except InputError as error:
            raise InputError(
                f"{error} If only proofread is to use it, as with a macro of a paper, put it in a list: "
                f"{label} = ['…']."
            ) from None
    return found


def with_spellings(goal: Goal, own: Mapping[str, str], spellings: Spellings) -> dict[str, str]:
    """`own`, with the first of its spellings for each other name, as far as they are symbols and can be told apart."""
    offered = {label: found for label, found in _symbols(spellings).items() if label not in own}
    chosen = {**own, **{label: found[0] for label, found in offered.items()}}
    if not offered or _fits(goal, chosen):
        return chosen
    chosen = dict(own)
    # A letter may be free only once the name that has it by default has taken its own spelling.
    for label in [*offered, *offered]:
        if label not in chosen and (tex := next((t for t in offered[label] if _fits(goal, {**chosen, label: t})), "")):
            chosen[label] = tex
    return chosen


def _symbols(spellings: Spellings) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for key, value in spellings.items():
        label, texts = key, [value] if isinstance(value, str) else list(value)
        for meaning, spelling in _PATTERNS:
            if named := re.fullmatch(meaning, key):
                label, texts = named[1], [match[1] for tex in texts if (match := re.fullmatch(spelling, tex))]
        if label.isidentifier() and (texts := list(filter(_is_symbol, texts))):
            found.setdefault(label, []).extend(texts)
    return found


def _is_symbol(tex: str) -> bool:
    try:
        checked("", tex)
    except InputError:
        return False
    return True


def _fits(goal: Goal, own: Mapping[str, str]) -> bool:
    try:
        notation_for(goal, own).require_known(other_names(goal))
    except InputError:
        return False
    return True
