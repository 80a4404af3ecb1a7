"""What the words in a display do to the formulas around them."""

from __future__ import annotations

import re
from typing import Literal

from symkernel.tex.atoms import ROUND, SQUARE, Atom, atoms_in
from symkernel.tex.commands import RELATIONS

# A proviso is a condition that is not understood. A reason is any other remark.
Link = Literal["", "and", "where", "if", "for", "subject", "implies", "unsure", "proviso", "reason"]

SIGN_LINKS: dict[str, Link] = {
    r"\forall": "for",
    r"\exists": "unsure",
    r"\Rightarrow": "implies",
    r"\therefore": "implies",
    r"\iff": "implies",
    r"\Leftarrow": "unsure",
    r"\because": "reason",
}
_WORD_LINKS: dict[Link, str] = {
    "and": r"and|and also|while|whereas|but|(and )?(similarly|likewise)|as well as",
    "where": r"(and )?(where|with)|where we (have )?(defined?|set|put|write)",
    "if": r"(and )?(if|when|whenever|provided( that)?|assuming( that)?|as long as)",
    "for": r"(and )?for( (all|any|each|every))?",
    "subject": r"s\.? ?t|subject( ?to)?|such( ?that)?|subj\.? to",
    "implies": r"(and )?(then|so|so that|thus|hence|therefore)|i\.? ?e|that is|(which )?(implies|gives|yields)( that)?"
    r"|iff|if and only if|(or )?equivalently",
    "unsure": r"or|for some|there (exists?|is)|unless|only if|either",
}
_FIRM = r"if|iff|when|whenever|provided|unless|assum\w+|suppos\w+|otherwise|for (all|any|each|every|some|large|small)"
_FIRM_CONDITION = re.compile(rf"\b({_FIRM})\b|\bfor \$")
_CONDITION = re.compile(
    rf"\b({_FIRM}|for|subject|such that|given|else|where|under|cases?|only|except|almost|probability|up to|large|small"
    r"|let|set|setting|choos\w+|optim\w+|constraints?|(max|min)imi[sz]e|s\.t|a\.[se]|w\.h?\.?p|i\.i\.d)\b"
    r"|^(at|as|on|in|with)\b|\b(at|with|taking) \$"
)
_REASON = re.compile(r"(by|since|because|using|from|due to|as before|as above|as .* (is|are)|see|cf)\b")


def _tidy(words: str) -> str:
    return " ".join(words.lower().split()).strip(" ,;:.()[]")


def link_of(words: str) -> Link:
    """The link that these words are and nothing more, or ""."""
    return next((link for link, pattern in _WORD_LINKS.items() if re.fullmatch(pattern, _tidy(words))), "")


def remark_of(words: str) -> Link:
    conditions = _FIRM_CONDITION if _REASON.match(_tidy(words)) else _CONDITION
    return "proviso" if conditions.search(_tidy(words)) else "reason"


def opens_remark(words: str) -> bool:
    """Whether the words begin as no factor of a product does."""
    is_aside = words.startswith(("(", "[")) and bool(re.search(r"[ \d]", words))
    return is_aside or bool(_REASON.match(_tidy(words)) or _CONDITION.match(_tidy(words)))


def aside_of(atom: Atom) -> Link:
    r"""What a bracket that stands apart is: `(\text{Jensen})` and `(3)` are reasons, and `(x > 0)` is a proviso."""
    if atom.kind != "fenced" or atom.text not in (ROUND, SQUARE) or atom.has_scripts or not atom.parts[0]:
        return ""
    row = atom.parts[0]
    words = " ".join(inner.text.removeprefix("the words ").strip('"') for inner in atoms_in(row))
    if _REASON.match(_tidy(words)) or row[0].is_sign(r"\because"):
        return remark_of(words)
    if any(inner.is_sign(*RELATIONS, r"\forall") for inner in row):
        return "proviso"
    is_prose = any(inner.kind == "unknown" for inner in row) or all(inner.kind == "word" for inner in row)
    is_label = len(row) == 1 and row[0].kind in ("number", "sign")
    return remark_of(words) if is_prose or is_label else ""
