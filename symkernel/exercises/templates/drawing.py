"""A template's draws in a seeded order, each once. They form a tree, of which only the visited part is ever built."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from random import Random

from flint import fmpq

from symkernel.derivations.ledger import Ledger
from symkernel.errors import InputError, UndecidedError, UndefinedError
from symkernel.evaluation.operators import Value, as_list
from symkernel.exact.deciding.exploration import GenericCase
from symkernel.language.context import INPUT_DIM, Context
from symkernel.language.elaboration import Elaborator
from symkernel.language.formulas import Formula
from symkernel.language.scope import Scope
from symkernel.problems.entries import about
from symkernel.spaces.evaluator import ClaimEvaluator, setting_of

Drawn = Mapping[str, Formula]
_LISTS_KEPT = 32


class _Choice:
    """The places in one list that still lead to a new draw. It is a shuffle that stores only what it has moved."""

    def __init__(self, count: int) -> None:
        self.left = count
        self.below: dict[int, _Choice] = {}
        self._moved: dict[int, int] = {}

    def place(self, slot: int) -> int:
        return self._moved.get(slot, slot)

    def use_up(self, slot: int) -> None:
        self.below.pop(self.place(slot), None)
        self.left -= 1
        self._moved[slot] = self.place(self.left)


class DrawTree:
    """It ends once every draw has been given. Only `random()` is used, which Python keeps the same in all versions."""

    def __init__(self, draws: Mapping[str, Formula], seed: int) -> None:
        self._draws, self._random = list(draws.items()), Random(f"template {seed}").random
        self._options = lru_cache(_LISTS_KEPT)(_options)

    def __iter__(self) -> Iterator[Drawn]:
        """A draw stops short at a list that is empty or undefined."""
        root = _Choice(1)
        while root.left:
            with GenericCase([[]]):
                drawn = self._descend(root)
            yield drawn

    def _descend(self, root: _Choice) -> Drawn:
        drawn: dict[str, Formula] = {}
        path = [(root, 0)]
        for name, formula in self._draws:
            with about(f"draw: {name}"):
                options = self._options(formula.with_values(drawn))
                above, slot = path[-1]
                choice = above.below.setdefault(above.place(slot), _Choice(len(options)))
                if not options:
                    break
                path.append((choice, slot := int(self._random() * choice.left)))
                drawn[name] = _as_formula(options[choice.place(slot)])
        for choice, slot in reversed(path):
            choice.use_up(slot)
            if choice.left:
                break
        return drawn


def _ledger() -> Ledger:
    return Ledger(ClaimEvaluator(setting_of(Context(sizes={INPUT_DIM.name: 1}))))


def _options(formula: Formula) -> Sequence[Formula | Value]:
    """A list that is written out keeps its items as formulas, so that they may be kernels."""
    if formula.items is not None:
        return formula.items
    term = Elaborator(Scope()).term(formula)
    if term.sort.kind not in ("list", "matrix"):
        raise InputError(f'a list to draw from is needed, such as "range(1, 4)" or "[{formula}]".')
    try:
        return as_list(_ledger().value(term))
    except UndefinedError:
        return []
    except UndecidedError as error:
        raise InputError(f"{error}.") from None


def _as_formula(option: Formula | Value) -> Formula:
    if isinstance(option, Formula | fmpq):
        return Formula.of(option)
    if isinstance(option, list):
        return Formula.of(list(map(_as_formula, option)))
    try:
        return Formula.of(_ledger().term_of(option))
    except UndecidedError:
        raise InputError("its items cannot be written out. List them one by one, between square brackets.") from None
