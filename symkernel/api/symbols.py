"""A caller's SymPy symbols. A formula knows only their names, so all else that they say is kept here.

SymPy simplifies by a symbol's assumptions before we see the formula: `Abs(c)` is already `c` for a positive c. The
formula is therefore right only where the assumptions hold, and they must become a hypothesis or a domain.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any

import sympy

from symkernel.errors import InputError, abridged
from symkernel.exact.numbers.functions import SCALAR_FUNCTIONS
from symkernel.language.arguments import argument
from symkernel.language.building import ZERO, related
from symkernel.language.formulas import Formula
from symkernel.language.parser import is_name
from symkernel.language.terms import Term, Variable

CONSTANTS = {name for name, entry in SCALAR_FUNCTIONS.items() if not entry.parameters}
# The stronger assumptions come first, since a positive symbol is also non-negative and non-zero.
_RELATIONS = {"zero": "==", "positive": ">", "negative": "<", "nonnegative": ">=", "nonpositive": "<=", "nonzero": "!="}


class SymbolTable:
    """One symbol for each name. `arguments` are the names, such as x and y2, that stood for a function's input."""

    def __init__(self, *tables: SymbolTable) -> None:
        """A new table, with all that these others have."""
        self.by_name: dict[str, Any] = {}
        self.arguments: set[str] = set()
        for table in tables:
            for symbol in table.by_name.values():
                self.add(symbol)
            self.add_arguments(table.arguments)

    def add(self, symbol: Any) -> str:
        """The name under which the symbol is now known."""
        label: str = symbol.name
        if label in CONSTANTS or label == "π":
            raise InputError(f"the symbol {label} would be read as the number. Use sympy.pi for that, or rename it.")
        if not is_name(label):
            raise InputError(
                f"the symbol {abridged(label)!r} needs a plainer name: a letter, then letters, digits or _."
            )
        _relation(symbol)
        if (known := self.by_name.setdefault(label, symbol)) != symbol:
            raise InputError(
                f"two different symbols are named {label}: {sympy.srepr(known)} and {sympy.srepr(symbol)}. "
                "Use the same one throughout, or rename one of them."
            )
        return label

    def add_arguments(self, labels: Iterable[str]) -> None:
        """Note that these symbols are inputs. A kernel's two points come from one domain, so x and y must agree."""
        self.arguments.update(labels)
        for label in sorted(self.arguments):
            other = _counterpart(label)
            if other in self.arguments and _relation(self.by_name[label]) != _relation(self.by_name[other]):
                raise InputError(
                    f"{label} and {other} range over one domain, but their assumptions differ. Declare them together, "
                    f"as in symbols('{label} {other}', positive=True)."
                )

    def hypotheses(self, labels: Iterable[str]) -> list[Formula]:
        """What the symbols of these names say of their own signs."""
        relations = {label: _relation(self.by_name[label]) for label in sorted(self.by_name.keys() & set(labels))}
        return [Formula.of(related(Variable(label), sign, ZERO)) for label, sign in relations.items() if sign]

    def domain(self) -> list[Term]:
        """What the arguments say of their signs, as conditions on x."""
        relations = {"x" + label[1:]: _relation(self.by_name[label]) for label in sorted(self.arguments)}
        return [related(argument(label), sign, ZERO) for label, sign in relations.items() if sign]

    def for_kernel(self) -> Mapping[str, Any]:
        """The symbols by name, with a y to match each x that has a sign. A feature, for one, names only x."""
        signed = [self.by_name[label] for label in self.arguments if _relation(self.by_name[label])]
        labels = [_counterpart(symbol.name) for symbol in signed]
        return {k: sympy.Symbol(k, **symbol.assumptions0) for k, symbol in zip(labels, signed)} | self.by_name


def _counterpart(label: str) -> str:
    return ("y" if label[0] == "x" else "x") + label[1:]


@lru_cache(maxsize=4096)
def _relation(symbol: Any) -> str | None:
    """How the symbol compares with 0, if it says. It is refused if it says anything more than that it is real."""
    facts = symbol.assumptions0
    # A plain symbol is taken to be real. One that was declared complex is not.
    if facts.get("real", not facts.get("complex")):
        real = sympy.Symbol(symbol.name, **facts | {"real": True})
        sign = next((fact for fact in _RELATIONS if getattr(real, f"is_{fact}")), None)
        if real == sympy.Symbol(symbol.name, **{sign or "real": True}):
            return None if sign is None else _RELATIONS[sign]
    raise InputError(
        f"{sympy.srepr(symbol)} has assumptions that cannot be kept: a symbol ranges over the real numbers. "
        "Declare it only real, or with a sign such as positive=True, or put a number in its place."
    )
