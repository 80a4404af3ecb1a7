"""The two files of a set of sheets. Only a file that the user named is ever replaced."""

from __future__ import annotations

import shutil
from collections.abc import Sequence
from itertools import count
from pathlib import Path
from typing import NamedTuple

from symkernel.errors import InputError
from symkernel.exercises.sheets import Sheet, paged
from symkernel.problems.storage import PathLike
from symkernel.typeset.saving import require_format, save


class Files(NamedTuple):
    sheets: Path
    solutions: Path


def _beside(sheets: Path) -> Path:
    return sheets.with_name(f"{sheets.stem}-solutions{sheets.suffix}")


def _unused(topic: str) -> Path:
    suffix = ".pdf" if shutil.which("pdflatex") else ".tex"
    names = (Path(f"{topic}{f'-{n}' if n > 1 else ''}{suffix}") for n in count(1))
    return next(name for name in names if not _is_taken(name) and not _is_taken(_beside(name)))


def _is_taken(path: Path) -> bool:
    return path.is_symlink() or path.exists()


def choose_files(topic: str, sheets: PathLike | None, solutions: PathLike | None) -> Files:
    """Refuses before anything is written, so that new sheets never lie beside old solutions."""
    for path in (sheets, solutions):
        if path is not None:
            require_format(path)
            if Path(path).is_dir() or not Path(path).parent.is_dir():
                raise InputError(f"cannot write {path}. Name a file in a folder that exists.")
    first = _unused(topic) if sheets is None else Path(sheets)
    files = Files(first, _beside(first) if solutions is None else Path(solutions))
    if solutions is None and _is_taken(files.solutions):
        raise InputError(
            f"{files.solutions} exists already. To replace it, name it as the solutions file; or choose another name."
        )
    if files.sheets.resolve() == files.solutions.resolve():
        raise InputError(f"{files.sheets} is named for both the sheets and the solutions. Give two names.")
    return files


def save_sheets(sheets: Sequence[Sheet], files: Files) -> Files:
    """Without a working TeX, the LaTeX of both files is kept, and the error says where."""
    failures = []
    for path, pages in zip(files, ([sheet.blocks for sheet in sheets], [sheet.worked for sheet in sheets])):
        try:
            save(paged(pages), path)
        except InputError as error:
            failures.append(str(error))
    if failures:
        sentences = dict.fromkeys(part.rstrip(".") for failure in failures for part in failure.split(". "))
        raise InputError(f"{'. '.join(sentences)}.")
    return files
