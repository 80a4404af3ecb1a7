"""What to tell a user whose name means nothing where it stands."""

from __future__ import annotations

from collections.abc import Iterable
from difflib import SequenceMatcher
from itertools import groupby

from symkernel.errors import suggestion
from symkernel.language.formulas import Use
from symkernel.language.words import Word

_MISSING = {
    "kernel": "a kernel. Give kernel, features or gram; or use search or prove, which vary it",
    "points": "points",
    "ridge": "a kernel, points and a ridge",
    "outcomes": "a kernel, points and outcomes",
    "kernels": "several kernels",
    "target": "an ensemble: kernels, points and a target",
}
# These are other names for what the language has, and what to write for them.
_SYNONYMS = {
    **{f"arc{name}": f"a{name}" for name in ("sin", "cos", "tan")},
    **dict.fromkeys(("eigvals", "eigvalsh", "eigenvalues"), "eig"),
    "ln": "log",
    "pow": "^",
    "tr": "trace",
    "inverse": "inv",
    "transpose": ".T",
    "eye": "I",
    "concat": "join",
    "tan": "sin(v)/cos(v)",
    "log2": "log(v)/log(2)",
    "log10": "log(v)/log(10)",
    "erfc": "1 - erf(v)",
    "logdet": "log(det(M))",
    "mean": "sum(v)/len(v)",
    "solve": "inv(A) @ b",
    "outer": "u @ v.T",
}
_LONG_NAME, _NEARLY_ALIKE = 6, 0.8


def _slip(name: str, known: Iterable[str]) -> str:
    """A sentence with the known name that this is a slip for, or nothing.

    In a short name one letter changes the meaning, as in tanh, asinh and expm. There only the order, the case and
    doubled letters can be slips. A long name may also have a wrong letter, but not a further word, as logdet does.
    """

    def is_slip_for(other: str) -> bool:
        first, second = name.lower(), other.lower()
        if len(first) > 2 and len(second) > 2 and sorted(first) == sorted(second) and first[0] == second[0]:
            return True
        if [letter for letter, _ in groupby(first)] == [letter for letter, _ in groupby(second)]:
            return len(first) > 1
        is_long = max(len(first), len(second)) >= _LONG_NAME and abs(len(first) - len(second)) <= 1 + len(first) // 10
        return is_long and SequenceMatcher(None, first, second).ratio() >= _NEARLY_ALIKE

    return suggestion(name, filter(is_slip_for, known))


def complaint(use: Use, words: Iterable[Word], names: Iterable[str], *, is_claim: bool) -> str:
    """`words` and `names` are all that do have a meaning there."""
    name, words = use.name, [word for word in words if word.form != "syntax"]
    if is_claim and (word := use.word) and word.needs in _MISSING:
        return f"{word.usage} needs {_MISSING[word.needs]}."
    if usages := [word.usage for word in words if word.name == name]:
        return f"{name} is written {usages[0]}." + " For a product, write *." * (use.form == "call")
    known = {*names, *(word.name for word in words)} - {name}
    if use.form == "call":
        advice = f" Write {_SYNONYMS[name]}." if name in _SYNONYMS else _slip(name, known)
        return f"{name} is not a known function.{advice or ' For a product, write * before the bracket.'}"
    if use.form == "item" and not is_claim:
        return f"{name}[…] has no meaning here. A symbol is a plain name, such as {name}1."
    if use.form == "item":
        return f"{name}[…] is not a sequence of this problem.{_slip(name, known)}"
    advice = _slip(name, known) or " A new symbol must appear both in assume and in a claim."
    return f"{name} is not a known name.{advice}"
