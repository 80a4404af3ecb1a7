"""A template as its file has it. Nothing is drawn here, so only what is wrong in every variant is refused."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from string import ascii_lowercase
from typing import Any, NamedTuple

from symkernel.errors import InputError, abridged, suggestion
from symkernel.language.arguments import is_argument_name
from symkernel.language.formulas import Formula
from symkernel.problems import entries
from symkernel.problems.entries import about
from symkernel.problems.problem_files import read_keys
from symkernel.problems.storage import PathLike

Prose = tuple[str | Formula, ...]
LARGEST_LIMIT, _MOST_MARKS = 1_000, 1_000
_OWN_KEYS = ("title", "intro", "draw", "question", "max_denominator")
_QUESTION_KEYS = ("ask", "answer", "marks")
_FORMULA_KEYS = "kernel features gram kernels metric domain input_dim points outcomes ridge target weights".split()  # noqa: SIM905


class Question(NamedTuple):
    ask: Prose
    answer: Formula
    marks: int | float


@dataclass(frozen=True)
class Template:
    """`keys` are those of the problem file. `data` are the ones that a drawn value can stand in, as formulas."""

    path: Path
    title: str
    intro: Prose
    draws: Mapping[str, Formula]
    questions: tuple[Question, ...]
    max_denominator: int | None
    keys: Mapping[str, Any]
    data: Mapping[str, Formula]

    def prose_formulas(self) -> Iterator[Formula]:
        """Those that stand between dollar signs."""
        texts = (self.intro, *(question.ask for question in self.questions))
        return (part for text in texts for part in text if isinstance(part, Formula))


def read_template(path: PathLike) -> Template:
    keys = read_keys(path, also=_OWN_KEYS)
    title, intro, drawn, questions, limit = (keys.pop(key, None) for key in _OWN_KEYS)
    with about(str(path)):
        if not isinstance(title, str) or not title.strip():
            raise InputError('a template needs a title, as in title = "Ridge regression by hand".')
        with about("draw"):
            draws = _draws({} if drawn is None else drawn)
        with about("intro"):
            opening = () if intro is None else _prose(intro, draws)
        with about("max_denominator"):
            limit = None if limit is None else entries.count(limit, 1, LARGEST_LIMIT)
        if "a" in draws:
            keys.setdefault("ridge", "a" if keys.keys() & {"outcomes", "data"} else None)
        data = {}
        for key in _FORMULA_KEYS:
            with about(key):
                if (formula := _with_drawn_names(keys.get(key), draws)) is not None:
                    data[key] = formula
        return Template(
            Path(path), " ".join(title.split()), opening, draws, _questions(questions, draws), limit, keys, data
        )


def _with_drawn_names(value: object, draws: Mapping[str, Formula]) -> Formula | None:
    """The entry as one formula, if a drawn name is in it. A list may be text without its brackets."""
    if value is None:
        return None
    items = entries.listed(value, entries.formula) if isinstance(value, str) and "," in value else ()
    formula = entries.formula(items if len(items) > 1 else value)
    return formula if any(use.name in draws for use in formula.uses()) else None


def _draws(table: object) -> dict[str, Formula]:
    if not isinstance(table, Mapping):
        raise InputError('a table of lists is needed, such as { p = "range(1, 4)", v = [2, 3, 5] }.')
    draws = entries.named(table, entries.formula)
    later = set(draws)
    for name, formula in draws.items():
        if is_argument_name(name):
            raise InputError(f"{name} is an argument of the kernel. Give the drawn value another name.")
        if early := formula.names() & later:
            raise InputError(f"{name} uses {min(early)}, which is not drawn yet. A draw may use only those before it.")
        later.remove(name)
    return draws


def _questions(tables: object, draws: Mapping[str, Formula]) -> tuple[Question, ...]:
    if not isinstance(tables, list) or not tables or not all(isinstance(table, Mapping) for table in tables):
        raise InputError("a template needs questions. Start each with the line [[question]], and give ask and answer.")
    if len(tables) > len(ascii_lowercase):
        raise InputError(f"there are {len(tables)} questions, and letters for {len(ascii_lowercase)}. Make two sheets.")
    questions = []
    for letter, table in zip(ascii_lowercase, tables):
        with about(f"question ({letter})"):
            questions.append(_question(table, draws))
    return tuple(questions)


def _question(table: Mapping[str, Any], draws: Mapping[str, Formula]) -> Question:
    fields = {key.lower(): value for key, value in table.items()}
    if len(fields) < len(table):
        raise InputError("a key is given twice. Keep one of them.")
    for key in sorted(fields.keys() - _QUESTION_KEYS):
        advice = suggestion(key, _QUESTION_KEYS) or " All other keys go above the first [[question]]."
        raise InputError(f"{abridged(key)!r} is not one of ask, answer and marks.{advice}")
    for key in sorted({"ask", "answer"} - fields.keys()):
        raise InputError(f'it has no {key}. Give both, as in ask = "Find the fit." and answer = "fit".')
    with about("ask"):
        ask = _prose(fields["ask"], draws)
    with about("answer"):
        answer = fields["answer"]
        if isinstance(answer, bool) or str(answer).lower() in ("yes", "no", "true", "false"):
            raise InputError('give the statement to decide, such as "psd(K)". Each variant has its own truth.')
        answer = entries.formula(answer)
    marks = entries.rational(fields.get("marks", 1))
    if marks is None or not 0 < marks <= _MOST_MARKS or (100 * marks).q != 1:
        raise InputError(f"marks: a number above 0 and up to {_MOST_MARKS:,} is needed, with at most two decimals.")
    return Question(ask, answer, int(marks.p) if marks.q == 1 else float(marks))


def _prose(text: object, draws: Mapping[str, Formula]) -> Prose:
    r"""The words of a text, and its formulas. {p} is $p$ if p is drawn, and \$ is a dollar sign."""
    if not isinstance(text, str) or not text.strip():
        raise InputError("text in quotes is needed.")
    pieces = re.split(r"(?<!\\)\$\$?", " ".join(text.split()))
    if len(pieces) % 2 == 0:
        raise InputError(r"a $ is not closed. For a dollar sign, write \$ between single quotes.")
    parts: list[str | Formula] = []
    for place, piece in enumerate(pieces):
        if place % 2:
            parts.append(_formula(piece))
            continue
        words = re.split(rf"\{{({'|'.join(map(re.escape, draws))})\}}", piece) if draws else [piece]
        parts += (Formula.of(own) if k % 2 else own.replace(r"\$", "$") for k, own in enumerate(words) if own)
    return tuple(parts)


def _formula(text: str) -> Formula:
    """In a sentence an equation may have a single equals sign."""
    with about(f"${abridged(text)}$"):
        if "\\" in text:
            raise InputError(
                "this is LaTeX. Write the formula as in a claim, such as $fit(2)$, and choose its symbols in notation."
            )
        try:
            return Formula.of(text)
        except InputError:
            return Formula.of(re.sub(r"(?<![<>=!])=(?!=)", "==", text))
