"""What to tell a user whose name means nothing where it stands."""

from __future__ import annotations

from collections.abc import Iterable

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
_SYNONYMS = {"ln": "log", "Abs": "abs", "pow": "^"}


def complaint(use: Use, words: Iterable[Word], names: Iterable[str], *, is_claim: bool) -> str:
    """`words` and `names` are all that do have a meaning there."""
    name, words = use.name, [word for word in words if word.form != "syntax"]
    if is_claim and (word := use.word) and word.needs in _MISSING:
        return f"{word.usage} needs {_MISSING[word.needs]}."
    if usages := [word.usage for word in words if word.name == name]:
        return f"{name} is written {usages[0]}." + " For a product, write *." * (use.form == "call")
    known = {*names, *(word.name for word in words)} - {name}
    if use.form == "call":
        advice = f" Write {_SYNONYMS[name]}." if name in _SYNONYMS else suggestion(name, known)
        return f"{name} is not a known function.{advice or ' For a product, write * before the bracket.'}"
    if use.form == "item" and not is_claim:
        return f"{name}[…] has no meaning here. A symbol is a plain name, such as {name}1."
    if use.form == "item":
        return f"{name}[…] is not a sequence of this problem.{suggestion(name, known)}"
    advice = suggestion(name, known) or " A new symbol must appear both in assume and in a claim."
    return f"{name} is not a known name.{advice}"
