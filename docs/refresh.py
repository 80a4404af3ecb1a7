"""Write the tables of words in claims.md, and of what is trusted in kernels.md and proofs.md.

Run it as `python docs/refresh.py`.
"""

import re
from pathlib import Path

import symkernel.problems.preparation  # Reading a claim needs every word, so this enters them all.
from symkernel.checker.replay import replay  # noqa: F401 (Replaying needs every rule.)
from symkernel.checker.rules import RULES
from symkernel.exact.numbers.functions import SCALAR_FUNCTIONS
from symkernel.language.words import VOCABULARY, Word
from symkernel.spaces.rules.theorems import THEOREMS

PAGES = [Path(__file__).parent / name for name in ("claims.md", "kernels.md", "proofs.md")]
SOURCE = Path(symkernel.__file__).parent
TABLE = re.compile(r"(<!-- (.*) -->\n)(?:\|.*\n)*")
TRUSTED = {
    "Expressions, rules and replay": ["checker/*.py"],
    "What a claim says, as operators": ["checker/reading/*.py"],
    "The parser, and the sorts and names of terms": ["language/*.py"],
    "The definitions of words, beside the routes that compute them": ["spaces/words/*.py", "evaluation/*words.py"],
    "From a problem's keys to a claim with its hypotheses": ["problems/*.py"],
    "Only with z3: the facts about scalar functions, and the bridge": [
        "exact/numbers/functions.py",
        "exact/deciding/smt*.py",
    ],
}


def table(part: str) -> str:
    """The words that need this part of a problem, or "nothing"."""
    words = [
        word
        for word in VOCABULARY.values()
        if word.form != "syntax" and (word.needs or "nothing") in part.split(" or ")
    ]
    # These two are entered first, but are seldom what a reader needs first.
    words.sort(key=lambda word: word.name in ("root", "where"))
    return "| Word | Meaning |\n|---|---|\n" + "".join(f"| `{word.usage}` | {_meaning(word)} |\n" for word in words)


def _meaning(word: Word) -> str:
    """With its definition, unless the meaning has a formula for it already."""
    return word.meaning + (f": `{word.definition}`" if word.definition and "` is `" not in word.meaning else "")


def _rows(header: str, rows: list[str]) -> str:
    return f"| {header} |\n{'|---' * (header.count('|') + 1)}|\n" + "".join(f"| {row} |\n" for row in rows)


def _quoted(texts: list[str]) -> str:
    return ", ".join(f"`{text}`" for text in texts)


def _lines(patterns: list[str]) -> int:
    paths = [path for pattern in patterns for path in SOURCE.glob(pattern)]
    return 50 * round(sum(len(path.read_text(encoding="utf-8").splitlines()) for path in paths) / 50)


def trusted_parts() -> str:
    return _rows(
        "Part | Files | Lines", [f"{part} | {_quoted(own)} | {_lines(own):,}" for part, own in TRUSTED.items()]
    )


def rules() -> str:
    files: dict[str, list[str]] = {}
    for name, rule in RULES.items():
        files.setdefault(f"checker/{rule.__module__.rpartition('.')[2]}.py", []).append(name)
    return _rows("File | Rules", [f"`{file}` | {_quoted(names)}" for file, names in sorted(files.items())])


def scalar_facts() -> str:
    entries = [entry for entry in SCALAR_FUNCTIONS.values() if entry.axioms and entry.pieces is None]
    wheres = [f", where `{entry.domain}`" if entry.domain else "" for entry in entries]
    return _rows(
        "Function | Facts", [f"`{e.name}` | {_quoted(e.axioms.statements)}{where}" for e, where in zip(entries, wheres)]
    )


def theorems() -> str:
    rows = [f"{own.name[0].upper()}{own.name[1:]} | {own.statement} | {own.source}" for own in THEOREMS]
    return _rows("Theorem | Statement | Source", rows)


TABLES = {
    "theorems about kernels": theorems,
    "trusted parts": trusted_parts,
    "rules of the checker": rules,
    "facts about scalar functions": scalar_facts,
}


def refreshed(text: str) -> str:
    def written(found: re.Match[str]) -> str:
        title = found[2]
        return found[1] + (TABLES[title]() if title in TABLES else table(title.removeprefix("words that need ")))

    return TABLE.sub(written, text)


if __name__ == "__main__":
    for page in PAGES:
        page.write_text(refreshed(page.read_text(encoding="utf-8")), encoding="utf-8")
