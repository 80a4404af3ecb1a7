"""A verdict that can print, display and save itself."""

from __future__ import annotations

from typing import Any

from symkernel.derivations.display import verdict_document
from symkernel.errors import InputError
from symkernel.problems.certificates import as_json
from symkernel.problems.entries import duration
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
        """The steps of the proof that z3 checked, as SMT-LIB scripts. Any solver should answer unsat to each."""
        if self.proof is None:
            raise InputError("this verdict rests on no general proof, so it has no arithmetic goals.")
        return list(self.proof.questions)

    def certificate(self, *, seconds: float | None = 60) -> dict[str, Any]:
        """The statement and its proof, as `verify` takes them and as a file of JSON holds them."""
        from symkernel.verbs.certifying import certificate_of  # Most programs never need the checker.

        if not (proofs := core.certified_in([self])):
            raise InputError("this verdict has no certificate. Only a proof for every size has one.")
        return certificate_of(proofs[0], duration(seconds))

    def save_certificate(self, path: PathLike, *, seconds: float | None = 60) -> None:
        """Write the certificate, for `verify`."""
        write(path, as_json(self.certificate(seconds=seconds)))

    def save(self, path: PathLike) -> None:
        """Write the witness as a problem file."""
        if not self.witness:
            raise InputError(f"there is no witness to save: the verdict is {self.status}.")
        write(path, as_toml(self.witness))

    def __repr__(self) -> str:
        return verdict_text(self)
