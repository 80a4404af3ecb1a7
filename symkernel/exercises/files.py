"""The files of a set of sheets. Only a file that the user named is ever replaced."""

from __future__ import annotations

import shutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, count
from pathlib import Path

from symkernel.errors import InputError
from symkernel.exercises.marking import key_file
from symkernel.exercises.moodle import Quiz
from symkernel.exercises.sheets import Sheet, paged
from symkernel.problems.storage import PathLike, write
from symkernel.typeset.saving import require_format, save


@dataclass(frozen=True)
class Files:
    """It unpacks as the documents: the sheets, and then the solutions. A quiz for Moodle holds its own solutions."""

    sheets: Path
    solutions: Path | None
    key: Path
    is_key_named: bool = False
    notes: tuple[str, ...] = ()  # How to set up a quiz, and what Moodle cannot mark in it.

    def __iter__(self) -> Iterator[Path]:
        return filter(None, (self.sheets, self.solutions))

    def __getitem__(self, place: int) -> Path:
        return list(self)[place]


def _is_quiz(path: PathLike) -> bool:
    return Path(path).suffix.lower() == ".xml"


def _beside(sheets: Path) -> Files:
    solutions = None if _is_quiz(sheets) else sheets.with_name(f"{sheets.stem}-solutions{sheets.suffix}")
    return Files(sheets, solutions, sheets.with_name(f"{sheets.stem}-key.json"))


def _unused(name: str) -> Path:
    suffix = ".pdf" if shutil.which("pdflatex") else ".tex"
    choices = (_beside(Path(f"{name}{f'-{n}' if n > 1 else ''}{suffix}")) for n in count(1))
    return next(files.sheets for files in choices if not any(map(_is_taken, (*files, files.key))))


def _is_taken(path: Path) -> bool:
    return path.is_symlink() or path.exists()


def _taken(path: Path, role: str) -> InputError:
    return InputError(f"{path} exists already. To replace it, name it as the {role} file; or choose another name.")


def choose_files(name: str, sheets: PathLike | None, solutions: PathLike | None, key: PathLike | None = None) -> Files:
    """Refuses before anything is written, so that new sheets never lie beside old solutions."""
    if sheets is not None and Path(sheets).suffix.lower() not in (".tex", ".md", ".pdf", ".xml"):
        raise InputError(f"{sheets}: the name must end in .tex, .md or .pdf; or in .xml, for Moodle.")
    if solutions is not None:
        require_format(solutions)
    if key is not None and Path(key).suffix.lower() != ".json":
        raise InputError(f"{key}: the key is JSON, so its name must end in .json.")
    for path in (sheets, solutions, key):
        if path is not None and (Path(path).is_dir() or not Path(path).parent.is_dir()):
            raise InputError(f"cannot write {path}. Name a file in a folder that exists.")
    usual = _beside(_unused(name) if sheets is None else Path(sheets))
    if solutions is None and usual.solutions and _is_taken(usual.solutions):
        raise _taken(usual.solutions, "solutions")
    files = Files(usual.sheets, Path(solutions) if solutions else usual.solutions, Path(key or usual.key), bool(key))
    roles = [(role, path) for role in ("sheets", "solutions", "key") if (path := getattr(files, role))]
    for (role, path), (other_role, other) in combinations(roles, 2):
        if path.resolve() == other.resolve():
            raise InputError(f"{path} is named for both the {role} and the {other_role}. Give two names.")
    return files


def save_sheets(sheets: Sequence[Sheet], files: Files) -> Files:
    """Without a working TeX, the LaTeX of both documents is kept, and the error says where."""
    first = sheets[0]
    key = key_file(first.title, first.origin, [(sheet.number, sheet.data, sheet.exercise.keys) for sheet in sheets])
    # The same sheets in another format have the same key, which need not be written again.
    is_there = files.key.is_file() and files.key.read_bytes() == key.encode()
    if _is_taken(files.key) and not (is_there or files.is_key_named):
        raise _taken(files.key, "key")
    failures = []
    for path, are_solutions in zip(files, (False, True)):
        try:
            if _is_quiz(path):
                write(path, (quiz := Quiz(sheets)).xml())
                files = replace(files, notes=tuple(quiz.notes()))
            else:
                save(paged([sheet.worked if are_solutions else sheet.blocks for sheet in sheets]), path)
        except InputError as error:
            failures.append(str(error))
    if not is_there:
        write(files.key, key)
    if failures:
        sentences = dict.fromkeys(part.rstrip(".") for failure in failures for part in failure.split(". "))
        raise InputError(f"{'. '.join(sentences)}.")
    return files
