"""The notation that needs no declaration."""

from __future__ import annotations

from symkernel.tex.atoms import ROUND, Atom, Row

TIMES = {r"\times": "*", r"\cdot": ".", "/": "/", r"\circ": "hadamard", r"\odot": "hadamard", r"\otimes": "kron"}
FOLDS = {r"\sum": "sum", r"\prod": "prod", "min": "min", "max": "max"}
OPERATORS = {
    **{name: name for name in ("log", "exp", "sin", "cos", "tan", "sinh", "cosh", "tanh", "erf")},
    **{name: name for name in ("det", "rank", "diag", "min", "max")},
    **{f"arc{name}": f"a{name}" for name in ("sin", "cos", "tan")},
    **dict.fromkeys(("tr", "Tr", "trace", "Trace"), "trace"),
    "ln": "log",
    "Diag": "diag",
}
_NORMS = {("2", ""): "2", ("H", r"\mathcal"): "H", ("H", r"\mathscr"): "H", ("F", ""): "F", ("F", r"\mathrm"): "F"}


def name_in(row: Row, start: int) -> tuple[str, int] | None:
    """The function whose name starts here, and the place after it. Many authors leave such a name in italics."""
    if row[start].kind == "word":
        return (row[start].text, start + 1) if row[start].text in OPERATORS else None
    for name in sorted(OPERATORS, key=len, reverse=True):
        if row[start : start + len(name)] == tuple(Atom("letter", letter) for letter in name):
            return name, start + len(name)
    return None


def is_fold(atom: Atom) -> bool:
    """Whether it opens a sum, a product, or an extreme over an index."""
    return atom.text in FOLDS and (atom.kind == "sign" or (atom.kind == "word" and bool(atom.below)))


def is_transpose(above: Row) -> bool:
    """Whether it is a T in some font, with or without the minus of an inverse."""
    mark = above[1:] if above[:1] == (Atom("sign", "-"),) else above
    if len(mark) != 1 or mark[0].has_scripts:
        return False
    return mark[0].is_sign(r"\top") or (mark[0].kind == "letter" and mark[0].text == "T")


def is_label(above: Row) -> bool:
    """Whether a superscript is part of a name, as a star, a word or a bracket is."""
    if len(above) != 1:
        return False
    mark = above[0]
    is_round = mark.kind == "fenced" and mark.text == ROUND and not mark.has_scripts
    return is_round or mark.kind == "word" or (mark.kind == "sign" and mark.text not in (r"\top", r"\dagger", "+"))


def norm_kind(below: Row) -> str | None:
    if not below:
        return ""
    return _NORMS.get((below[0].text, below[0].font)) if len(below) == 1 and not below[0].has_scripts else None
