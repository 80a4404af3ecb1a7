"""Why a piece of a paper was not read."""

from __future__ import annotations

from symkernel.errors import abridged
from symkernel.proofreading.naming import is_set_apart, name_for, own_letter
from symkernel.tex.atoms import Atom, Row
from symkernel.tex.writing import tex_of


class UnreadError(Exception):
    """`advice` is a line of the problem file that would let it be read."""

    def __init__(self, reason: str, advice: str = "") -> None:
        super().__init__(reason)
        self.reason, self.advice = reason, advice


class UndeclaredError(UnreadError):
    def __init__(self, atom: Atom) -> None:
        name = name_for((atom,))
        name += "0" * (name in ("x", "T", "I"))  # No given may have one of these names.
        is_bold = any(own.font.startswith((r"\mathbf", r"\boldsymbol")) for own in (atom, *sum(atom.parts, ())))
        sort = "number" if not is_bold else "matrix(m, m)" if name[0].isupper() else "vector(m)"
        is_own = not is_set_apart(atom) and own_letter(name) == (atom.text, atom.below)
        notation = "" if is_own and not (atom.above or atom.primes) else f"; {notation_line(name, (atom,))}"
        super().__init__(f"{quoted((atom,))} is not declared", f'given = {{ {name} = "{sort}" }}{notation}')
        self.atom = atom


class RefusedNameError(UnreadError):
    """The name is known, but its meaning is not. So `=` cannot define it."""


def quoted(row: Row) -> str:
    return abridged(tex_of(row), 80)


def notation_line(key: str, row: Row) -> str:
    tex = tex_of(row)
    spelling = '"' + tex.replace("\\", "\\\\") + '"' if "'" in tex else f"'{tex}'"
    return f"""notation = {{ {key if key.isidentifier() else f'"{key}"'} = {spelling} }}"""
