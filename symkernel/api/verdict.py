"""A verdict that can print, display and save itself."""

from __future__ import annotations

from symkernel.claims import verdict as core
from symkernel.errors import InputError
from symkernel.files.problem_files import as_toml
from symkernel.files.storage import PathLike, write
from symkernel.render.text import verdict_text


class Verdict(core.Verdict):
    __doc__ = core.Verdict.__doc__

    def save(self, path: PathLike) -> None:
        """Write the witness as a problem file."""
        if not self.witness:
            raise InputError(f"there is no witness to save: the verdict is {self.status}.")
        write(path, as_toml(self.witness))

    def __repr__(self) -> str:
        return verdict_text(self)
