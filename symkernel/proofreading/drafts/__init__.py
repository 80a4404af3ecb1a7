"""A draft of a paper's problem file: its letters, with the shapes that its formulas force."""

from __future__ import annotations

import re
import tomllib
from collections import defaultdict

from symkernel.errors import InputError, abridged
from symkernel.problems.problem_files import as_toml
from symkernel.proofreading.declarations import read_declarations
from symkernel.proofreading.drafts.lines import Line, Lines, spelt
from symkernel.proofreading.drafts.shapes import Shapes
from symkernel.proofreading.drafts.survey import Survey
from symkernel.tex.papers import Paper
from symkernel.typeset.escaping import printable

_HEAD = "A draft. Confirm each line: a verdict is about the letters as they are declared here."


def draft(paper: Paper) -> str:
    """The text of a problem file, for the author to confirm. It always loads."""
    survey = Survey(paper)
    shapes = Shapes(survey)
    lines = Lines(survey, shapes, str(paper.files[0]))
    remarks = [_HEAD, *lines.remarks]
    remarks += [
        f"{abridged(spelt(name))} is left out: {lines.at(at)} defines it." for name, at in survey.defined.items()
    ]
    for place in sorted({own.place for own in shapes.conflicts}, key=lambda own: own.order):
        remarks.append(
            f"The shapes of {lines.at(place)} do not fit these. It has a slip, or a letter needs a [[part]]."
        )
    body = [
        list(map(_text, lines.top)),
        ["assume = [", *(f"  {_text(line)}" for line in lines.assume), "]"] if lines.assume else [],
        ["[given]", *map(_text, lines.given)] if lines.given else [],
        ["[notation]", *map(_text, _merged(lines.notation))] if lines.notation else [],
    ]
    try:
        read_declarations(tomllib.loads(_joined(body)), paper)
    except InputError as error:
        remarks.append(f"The lines below are comments until this is settled: {error}")
        body = [list(map(_comment, section)) for section in body]
    return _joined([list(map(_comment, remarks)), *body])


def _joined(sections: list[list[str]]) -> str:
    return "\n\n".join("\n".join(section) for section in sections if section) + "\n"


def _merged(lines: list[Line]) -> list[Line]:
    """A key with several spellings has one line."""
    by_key: dict[str, list[Line]] = defaultdict(list)
    for line in lines:
        by_key[line.key].append(line)
    return [own[0]._replace(value=[str(line.value) for line in own]) if own[1:] else own[0] for own in by_key.values()]


def _comment(text: str) -> str:
    return f"# {printable(text)}"


def _text(line: Line) -> str:
    key, _, value = as_toml({line.key or "item": line.value}).rstrip("\n").partition(" = ")
    # A literal string keeps the backslashes of a spelling as the paper has them.
    if isinstance(line.value, str) and re.fullmatch(r"[ -&(-~]*", line.value) and "\\" in line.value:
        value = f"'{line.value}'"
    text = f"{key} = {value}" if line.key else f"{value},"
    return "# " * line.is_offered + text + (f"  {_comment(line.comment)}" if line.comment else "")
