"""A problem: the parts that it declares, and what its claims may use and assume."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain
from typing import Any

from flint import fmpq

from symkernel.evaluation.data import Datum, Table, are_rational, as_term
from symkernel.language.arguments import symbols_in
from symkernel.language.context import (
    DOMAIN,
    INPUT_DIM,
    KERNEL,
    KERNELS,
    OUTCOMES,
    PARTS,
    POINTS,
    RIDGE,
    TARGET,
    WEIGHTS,
    Context,
)
from symkernel.language.formulas import Formula
from symkernel.language.lets import entries_of
from symkernel.language.terms import Term, Variable
from symkernel.language.text import text_of
from symkernel.problems import entries
from symkernel.problems.dimension import inputs_needed
from symkernel.problems.numerals import Numerals
from symkernel.spaces.setting import KernelSource, formulas_in

DEFAULT_RIDGE = Variable("a")


@dataclass(frozen=True)
class Problem:
    """`parts` has the value of each part that the problem names. Weights that it leaves open have the value None.

    A part that it does not name is open for `search` and `prove`, if a claim needs it. The other fields stay text
    until there is a claim, since a claim's own macros and symbols can reach into them.
    """

    parts: Mapping[Variable, Any] = field(default_factory=dict)
    assume: tuple[Formula, ...] = ()
    let: Mapping[str, Formula] = field(default_factory=dict)
    given: Mapping[str, str] = field(default_factory=dict)
    values: Mapping[str, Formula] = field(default_factory=dict)
    numerals: Numerals = field(default=Numerals(), compare=False, repr=False)

    def __contains__(self, part: Variable) -> bool:
        return part in self.parts

    def __getitem__(self, part: Variable) -> Any:
        """The value of a part, or None."""
        return self.parts.get(part)

    def with_parts(self, parts: Mapping[Variable, Any]) -> Problem:
        return replace(self, parts={**self.parts, **parts})

    def with_values(self, values: Mapping[str, Term | Formula]) -> Problem:
        """The problem with these symbols or givens fixed."""
        return replace(self, values={**self.values, **{name: Formula.of(term) for name, term in values.items()}})

    @cached_property
    def sources(self) -> list[KernelSource]:
        return Context(self.parts).sources

    @property
    def is_table(self) -> bool:
        """Whether its kernels are Gram matrices."""
        return any(isinstance(source, tuple) for source in self.sources)

    @cached_property
    def formulas(self) -> list[tuple[Variable, Term]]:
        """The entries of Gram matrices and lists of data that are not plain numbers, with their parts."""
        cells = [(KERNEL, chain(*source)) for source in self.sources if isinstance(source, tuple)]
        cells += [(POINTS, chain.from_iterable(self[POINTS] or ()))]
        cells += [(part, chain(self[part] or ())) for part in (OUTCOMES, WEIGHTS)]
        cells += [(RIDGE, chain(self[RIDGE]))] if isinstance(self[RIDGE], tuple) else []
        mixed = [(part, data) for part, own in cells if not are_rational(data := list(own))]
        return [(part, datum) for part, data in mixed for datum in data if isinstance(datum, Term)]

    @cached_property
    def data_symbols(self) -> frozenset[str]:
        """The symbols of the kernels, the data and the target, whether or not `values` fixes them."""
        terms = [*(term for _, term in self.formulas), *self.sources, self[TARGET]]
        return frozenset(name for term in terms if isinstance(term, Term) for name in symbols_in(term))

    @property
    def ridge(self) -> Datum | tuple[Datum, ...] | None:
        """The ridge, which for a problem with outcomes is by default the symbol a."""
        ridge: Datum | tuple[Datum, ...] | None = self.parts.get(RIDGE, DEFAULT_RIDGE if OUTCOMES in self else None)
        return ridge

    @cached_property
    def ridge_symbols(self) -> frozenset[str]:
        return frozenset(symbols_in(self.ridge) if isinstance(self.ridge, Term) else ())

    @cached_property
    def sizes(self) -> dict[str, int]:
        """Those of T, n and input_dim that the parts fix."""
        counted = {RIDGE: "T", POINTS: "T", OUTCOMES: "T", KERNELS: "n", WEIGHTS: "n"}
        sizes = {name: len(self[part]) for part, name in counted.items() if isinstance(self[part], tuple)}
        inputs = len(self[POINTS][0]) if self[POINTS] else 1 if self.is_table else self[INPUT_DIM]
        inputs = inputs or inputs_needed(formulas_in(Context(self.parts)))
        return sizes | ({INPUT_DIM.name: inputs} if inputs else {})

    @cached_property
    def context(self) -> Context:
        """The declarations that the problem's keys are shorthand for: its parts, and then the symbols in them."""
        parts = {**self.parts, **({} if self.ridge is None else {RIDGE: self.ridge})}
        in_domain = symbols_in(self[DOMAIN]) if DOMAIN in self else set()
        names = sorted(self.data_symbols | self.ridge_symbols | in_domain)
        symbols = {Variable(name): self.value_of(name) for name in names}
        return Context({part: parts[part] for part in PARTS.values() if part in parts} | symbols, self.sizes)

    def value_of(self, symbol: str) -> Term | None:
        """The number that `values` gives a symbol."""
        return as_term(entries.datum(self.values[symbol])) if symbol in self.values else None

    def keys(self) -> dict[str, Any]:
        """The problem as the keys of a problem file, with every number as text."""
        keys = {part.name: self[part] for part in PARTS.values() if part in self}
        if self[POINTS]:
            keys["points"] = [row[0] if len(row) == 1 else row for row in self[POINTS]]
        if self.is_table and self[POINTS] == row_numbers(len(self.sources[0])):  # type: ignore[arg-type]
            del keys["points"]
        if isinstance(self[KERNEL], tuple):
            keys = {"gram": keys.pop("kernel"), **keys}
        if WEIGHTS in self and self[WEIGHTS] is None:
            keys["weights"] = "any"
        others: dict[str, Any] = {
            "assume": self.assume,
            "let": entries_of(self.let),
            "given": self.given,
            "values": self.values,
        }
        if self.values:
            others["values"] = {name: _nested(text) for name, text in self.values.items()}
        return {key: _text(value) for key, value in (keys | {k: v for k, v in others.items() if v}).items()}


def row_numbers(count: int) -> Table:
    """The points of a Gram matrix."""
    return tuple((fmpq(place),) for place in range(1, count + 1))


def _nested(value: Formula) -> Any:
    """A matrix as lists of rows, which are easier to read than one text. A point stays one."""
    items = value.items
    return [row.items for row in items] if items and all(row.items is not None for row in items) else value


def _text(value: Any) -> Any:
    if isinstance(value, tuple | list):
        return list(map(_text, value))
    if isinstance(value, Mapping):
        return {key: _text(item) for key, item in value.items()}
    return text_of(value) if isinstance(value, Term) else str(value)
