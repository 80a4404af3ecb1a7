"""Write the tables of words in claims.md from their entries: `python docs/refresh.py`."""

import re
from pathlib import Path

import symkernel.problems.preparation  # noqa: F401 (Reading a claim needs every word, so this enters them all.)
from symkernel.language.words import VOCABULARY, Word

PAGE = Path(__file__).parent / "claims.md"
TABLE = re.compile(r"(<!-- words that need (.*) -->\n)(?:\|.*\n)*")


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


def refreshed(text: str) -> str:
    return TABLE.sub(lambda found: found[1] + table(found[2]), text)


if __name__ == "__main__":
    PAGE.write_text(refreshed(PAGE.read_text(encoding="utf-8")), encoding="utf-8")
