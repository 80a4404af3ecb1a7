"""`proofread`, and a result that can print, display and save itself."""

from __future__ import annotations

import os
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

from symkernel.api.problem import Problem, load
from symkernel.api.progress import progress
from symkernel.errors import InputError
from symkernel.problems import entries
from symkernel.problems.storage import PathLike
from symkernel.proofreading.messages import result_text
from symkernel.proofreading.results import Result, require_apart
from symkernel.typeset.document import Document
from symkernel.typeset.saving import require_format, save
from symkernel.typeset.writers import as_markdown, as_tex


class Proofreading(Result):
    """The `steps` of a paper and their `counts`. True only if a step was read, and none is refuted or undecided."""

    @cached_property
    def _report(self) -> Document:
        from symkernel.proofreading.report import report

        return report(self)

    def latex(self) -> str:
        """The report, with the proofs and the witnesses."""
        return as_tex(self._report)

    def markdown(self) -> str:
        """The report, with the proofs and the witnesses."""
        return as_markdown(self._report)

    def save(self, path: PathLike) -> Path:
        """Write the report as .tex, .md or .pdf. It never replaces a file that was read."""
        require_format(path)
        require_apart(path, self.sources)
        return save(self._report, path)

    def _repr_markdown_(self) -> str:
        from symkernel.proofreading.report import report

        return as_markdown(report(self, with_proofs=False))

    def __repr__(self) -> str:
        return result_text(self)


@progress("proofread")
def proofread(
    paper: PathLike,
    problem: PathLike | Mapping[str, Any] | Problem | None = None,
    *,
    seconds: float | None = 5,
    seed: int = 0,
) -> Proofreading:
    """Prove or refute each step of the displays in a LaTeX file, a Markdown file or a notebook.

    The problem declares the paper's letters. It is a problem file, the keys of one, or a `Problem`. Each step has
    this many `seconds`.

    >>> [step.line for step in proofread("examples/shrinkage.tex", "examples/shrinkage.toml").with_status("refuted")]
    [12]
    """
    from symkernel.proofreading.manuscript import Manuscript  # Most programs never read a paper.

    if not isinstance(paper, str | os.PathLike):
        raise InputError('paper: the path of a file is needed, such as "paper.tex".')
    if isinstance(problem, Mapping | Problem):
        problem = (problem if isinstance(problem, Problem) else load(problem)).keys()
    elif not isinstance(problem, str | os.PathLike | None):
        raise InputError("problem: give the path of a problem file, a mapping of its keys, or a Problem.")
    limit, seed = entries.duration(seconds), entries.seed(seed)
    return Proofreading(**vars(Manuscript(paper, problem).proofread(seconds=limit, seed=seed)))
