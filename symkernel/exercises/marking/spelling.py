"""A student's characters and LaTeX, as plain text with the same meaning."""

from __future__ import annotations

import re
import unicodedata

from symkernel import limits
from symkernel.errors import InputError
from symkernel.language.numerals import TYPOGRAPHY

_SIGNS = str.maketrans(
    {"—": "-", "‐": "-", "‑": "-", "∕": "/", "∗": "*", "∙": "*", "π": "pi ", "ᵀ": "^T", "⊤": "T", "~": "≈", "≃": "≈"}
    | {"’": "'", "′": "'", "‖": "||", "⟨": "<", "⟩": ">", "\u200b": "", "\ufeff": "", "$": "", "`": "", "\t": " "}
)
_COMMANDS = {"cdot": "*", "times": "*", "div": "/", "approx": "≈", "top": "T", "intercal": "T", "sqrt": "√"}
_COMMANDS |= {"langle": "<", "rangle": ">", "lVert": "||", "rVert": "||", "quad": " ", "displaystyle": ""}
_GROUP = r"\{([^{}]*)\}"
_STYLED = re.compile(rf"\\(?:text\w*|math\w+|operatorname|boxed|boldsymbol|hat|bar|vec)\s*{_GROUP}")
_FRACTION = re.compile(rf"\\[dt]?frac\s*(?:{_GROUP}|(\w))\s*(?:{_GROUP}|(\w))")
_SCRIPT = re.compile(rf"(\^|\\sqrt)\s*{_GROUP}")
_MIXED = re.compile(r"(?<![\^_\w.])\d+\s*(?:[¼-¾⅐-⅞]|\\[dt]?frac\s*(?:\{\d+\}|\d)\s*(?:\{\d+\}|\d))")
_MONTH = r"(?:jan|feb|m[aä]r|apr|ma[yi]|jun|jul|aug|sep|o[ck]t|nov|de[cz])[a-z]*\.?"
_DATE = re.compile(
    rf"(?:\d+[-/. ]+{_MONTH}(?:[-/., ]+\d+)?|{_MONTH}(?:[-/., ]+\d+)+|\d\d?([-/.])\d\d?\1(?:\d\d|\d{{4}})"
    r"|\d{4}([-/.])\d\d?\2\d\d?|0\d[-/]\d+|\d+[-/]0\d|0\d\.\d\d\.?)(?:[ T]\d+:[\d:]+(?: ?[AP]M)?)?",
    re.IGNORECASE,
)


class AmbiguousError(InputError):
    """An answer has two meanings, and only its writer knows which was meant."""


def plain(answer: str) -> str:
    """The answer without styling. A line break is kept, since it may end a row."""
    limits.require(len(answer), limits.ANSWER_LENGTH, "the length of the answer")
    # An apostrophe in front tells a spreadsheet to keep the cell as text.
    text = answer.translate(TYPOGRAPHY).translate(_SIGNS).strip().removeprefix("'")
    if _DATE.fullmatch(text):
        raise AmbiguousError("it looks like a date, which a spreadsheet may have made of a fraction.")
    if re.search(r"\d[.,]\d*\(\d+\)", text):
        raise AmbiguousError("it may be a recurring decimal or a product. Write a fraction.")
    if _MIXED.search(text):
        raise AmbiguousError("a fraction follows a whole number, which may be a sum or a product.")
    text = re.sub("[⁰¹²³⁴-⁹]+⁄?/[₀-₉]+", lambda match: f"({_compatible(match[0])})", text)
    text = re.sub("[⁰¹²³⁴-⁹⁻⁺ˣ]+", lambda match: f"^({_compatible(match[0])})", text)
    text = re.sub("[₀-₉]+", lambda match: f"_{_compatible(match[0])}", text)
    text = re.sub("[¼-¾⅐-⅞]", lambda match: f"({_compatible(match[0])})", text)
    # Other numerals, such as a circled digit, would run into their neighbours.
    text = "".join(own if unicodedata.category(own) == "No" else _compatible(own) for own in text)
    return re.sub(" +", " ", _without_latex(text).replace("**", "^")).strip()


def _compatible(text: str) -> str:
    return unicodedata.normalize("NFKC", text).translate(TYPOGRAPHY)


def _without_latex(text: str) -> str:
    if "\\begin" in text:
        text = re.sub(r"(?:\\\\)?\s*\\end\{[pb]?matrix\}", "]", re.sub(r"\\begin\{[pb]?matrix\}", "[", text))
        text = text.replace("\n", " ").replace("\\\\", ";").replace("&", ", ")
    text = re.sub(r"\\(?:left|right|[bB]igg?[lr]?)(?![a-zA-Z])|\\[][()!]", "", text)
    text = re.sub(r"_\{(\w+)\}", r"_\1", re.sub(r"\\[,;: ]", " ", text).replace("{,}", ",").replace("\\|", "||"))
    for _ in range(limits.FORMULA_DEPTH):
        before = text
        text = _SCRIPT.sub(r"\1(\2)", _STYLED.sub(r" \1", text))
        text = _FRACTION.sub(lambda match: f"(({match[1] or match[2] or ''})/({match[3] or match[4] or ''}))", text)
        if text == before:
            break
    text = re.sub(r"\\([{}])", r"\1", text)
    return re.sub(r"\\([a-zA-Z]+)", lambda match: _COMMANDS.get(match[1], f" {match[1]}"), text)
