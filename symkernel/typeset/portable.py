"""Our LaTeX respelt so that it means the same to KaTeX, to MathJax, and to MathJax after Markdown has read it.

GitHub reads a file as Markdown first and looks for mathematics afterwards. By then a backslash before punctuation is
gone, and underscores, stars, bars and brackets may have become emphasis, cells and links.
"""

from __future__ import annotations

import re

_TOKEN = re.compile(r"\\\\(?:\[\d+pt\])?|\\[a-zA-Z]+|\\.|.")
_RESPELT = {
    r"\,": r"\thinspace ",
    r"\ ": r"\space ",
    r"\_": r"\underline{\enspace}",
    r"\{": r"\lbrace ",
    r"\}": r"\rbrace ",
    r"\|": r"\Vert ",
    "|": r"\vert ",
    "*": r"\ast ",
}


def portable(tex: str) -> str:
    """One line of mathematics, with nothing in it that Markdown would change."""
    tex = "".join(r"\cr " if token.startswith("\\\\") else _RESPELT.get(token, token) for token in _TOKEN.findall(tex))
    # GitHub refuses \operatorname.
    tex = re.sub(r"\\operatorname(\{[^{}]*\})", r"\\mathop{\\mathrm\1}", tex)
    # An underscore cannot open emphasis after a letter or digit, or before a space.
    tex = re.sub(r"(?<![A-Za-z0-9])_", "_ ", tex).replace("](", "] (")
    # A minus and a space would start a list.
    return re.sub("^- ", "-", re.sub(" +", " ", tex).strip())
