"""A verdict that can print, display and save itself."""

from __future__ import annotations

from symkernel.derivations.display import verdict_document
from symkernel.errors import InputError
from symkernel.problems.goal import Goal
from symkernel.problems.problem_files import as_toml
from symkernel.problems.storage import PathLike, write
from symkernel.typeset.text import verdict_text
from symkernel.typeset.writers import as_markdown
from symkernel.verbs import verdict as core


class Verdict(core.Verdict):
    __doc__ = core.Verdict.__doc__

    _goal: Goal

    @classmethod
    def of(cls, verdict: core.Verdict, goal: Goal) -> Verdict:
        """The same verdict, which keeps its goal so that it can display the claim as mathematics."""
        own = cls(**vars(verdict))
        vars(own)["_goal"] = goal
        return own

    # There is no _repr_latex_: VS Code would prefer it, and its KaTeX takes no prose.
    def _repr_markdown_(self) -> str:
        return as_markdown(verdict_document(self, self._goal))

    def smtlib(self) -> list[str]:
        """The proof's arithmetic goals as SMT-LIB scripts. Any solver should answer unsat to each."""
        if self.proof is None:
            raise InputError("this verdict rests on no general proof, so it has no arithmetic goals.")
        return [obligation.script for obligation in self.proof.obligations]

    def save(self, path: PathLike) -> None:
        """Write the witness as a problem file."""
        if not self.witness:
            raise InputError(f"there is no witness to save: the verdict is {self.status}.")
        write(path, as_toml(self.witness))

    def __repr__(self) -> str:
        return verdict_text(self)
