"""A paper with its problem, from the files to the result."""

from __future__ import annotations

import shlex
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from symkernel.errors import InputError
from symkernel.problems.problem_files import read_keys
from symkernel.problems.storage import PathLike
from symkernel.proofreading.declarations import read_declarations
from symkernel.proofreading.judging import judged
from symkernel.proofreading.reader import readings
from symkernel.proofreading.results import Result
from symkernel.tex.papers import read_paper

_PAPERS = (".tex", ".ltx", ".md", ".markdown", ".qmd", ".rmd", ".ipynb")
_TYPESET = (".pdf", ".dvi", ".ps", ".doc", ".docx", ".odt")


def require_order(paper: PathLike, problem: PathLike | None) -> None:
    """Refuse a file whose ending shows that it is in the wrong place."""
    if Path(paper).suffix.lower() == ".toml":
        raise InputError(
            f"{paper} is a problem file, and the paper comes first. Name {problem or 'the paper'}, and then {paper}."
        )
    if Path(paper).suffix.lower() in _TYPESET:
        raise InputError(f"{paper} is not a paper's source. Name its LaTeX file, Markdown file or notebook.")
    if problem is not None and Path(problem).suffix.lower() in _PAPERS:
        raise InputError(f"{problem} is a paper, not a problem file. Name one paper, and then its .toml file.")


def problem_beside(paper: PathLike) -> Path:
    """The usual name of a paper's problem file."""
    return Path(paper).parent / f"{Path(paper).stem}.toml"


class Manuscript:
    """The problem is a file, or the keys of one. All bad input is refused here, before any step is judged."""

    def __init__(self, paper: PathLike, problem: PathLike | Mapping[str, Any] | None) -> None:
        is_file = not (problem is None or isinstance(problem, Mapping))
        file = Path(problem) if is_file else None  # type: ignore[arg-type]
        require_order(paper, file)
        self._name, self._paper = str(paper), read_paper(paper)
        keys = problem if isinstance(problem, Mapping) else {} if file is None else read_keys(file)
        try:
            self._declarations = read_declarations(keys, self._paper)
        except InputError as error:
            raise type(error)(f"{file}: {error}") if file else error from None
        files = [*self._paper.files, file, keys.get("data")]
        self.sources = tuple(Path(own).absolute() for own in files if own is not None)
        self._advice = _advice(paper) if problem is None else ""

    def proofread(self, *, seconds: float | None, seed: int) -> Result:
        steps = tuple(judged(readings(self._paper, self._declarations), seconds=seconds, seed=seed))
        notes = [*self._paper.notes, self._advice if steps else "No display has a relation sign, so there is no step."]
        return Result(self._name, steps, tuple(filter(None, notes)), self.sources)


def _advice(paper: PathLike) -> str:
    if (beside := problem_beside(paper)).is_file():
        return f"{beside} lies beside the paper and was not read. To use it, name it after the paper."
    command = shlex.join(["symkernel", "proofread", str(paper), "--init"])
    return f"No problem file declares the paper's letters. For a draft of one, run: {command}"
