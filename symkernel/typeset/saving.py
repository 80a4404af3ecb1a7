"""A document on disk: LaTeX, Markdown, or PDF through an installed TeX."""

from __future__ import annotations

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from symkernel.errors import InputError, abridged
from symkernel.problems.storage import PathLike, write
from symkernel.typeset.document import Document
from symkernel.typeset.style import PLAIN, Style
from symkernel.typeset.writers import as_markdown, as_tex

_TEX_SECONDS = 120


def require_format(path: PathLike, *, fragment: bool = False) -> str:
    suffix = Path(path).suffix.lower()
    if suffix not in (".tex", ".md", ".pdf"):
        raise InputError(f"{path}: the name must end in .tex, .md or .pdf.")
    if fragment and suffix != ".tex":
        raise InputError(f"{path}: a fragment is LaTeX, so its name must end in .tex.")
    return suffix


def save(document: Document, path: PathLike, style: Style = PLAIN) -> Path:
    """The format is that of the name's ending."""
    suffix = require_format(path, fragment=style.fragment)
    text = as_markdown(document, style) if suffix == ".md" else as_tex(document, style)
    if suffix != ".pdf":
        return write(path, text)
    try:
        return write(path, compiled(text)[0])
    except TexError as error:
        raise InputError(f"{error} The LaTeX is kept in {write(_unused(Path(path), text), text)}.") from None


def _unused(pdf: Path, text: str) -> Path:
    """A .tex beside the PDF. The user did not name it, so it must not replace a file of theirs."""
    names = (pdf.with_name(f"{pdf.stem}{f'-{n}' if n > 1 else ''}.tex") for n in range(1, 10_000))
    return next(name for name in names if not name.exists() or (name.is_file() and name.read_bytes() == text.encode()))


class TexError(InputError):
    """pdflatex is missing, or it failed."""


def compiled(text: str) -> tuple[bytes, str]:
    """The PDF and TeX's log."""
    program = shutil.which("pdflatex")
    if program is None:
        raise TexError(
            "a PDF needs pdflatex, which is not on the PATH. Install TeX Live or MiKTeX, or write .tex or .md."
        )
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "document.tex").write_text(text, encoding="utf-8")
        command = [program, "-no-shell-escape", "-halt-on-error", "-interaction=nonstopmode", "document.tex"]
        environment = os.environ | {"max_print_line": "1000"}
        try:
            done = subprocess.run(
                command,
                cwd=folder,
                env=environment,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=_TEX_SECONDS,
            )
        except subprocess.TimeoutExpired:
            raise TexError(f"pdflatex did not finish in {_TEX_SECONDS} s.") from None
        log = done.stdout.decode(errors="replace")
        if done.returncode or not Path(folder, "document.pdf").exists():
            cause = next((line for line in log.splitlines() if line.startswith("!")), "it gave no reason")
            raise TexError(f"pdflatex failed: {abridged(cause, 200)} It needs amsmath, amssymb and geometry.")
        return Path(folder, "document.pdf").read_bytes(), log
