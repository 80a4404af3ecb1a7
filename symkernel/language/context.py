"""A context: what a problem declares, and what is assumed of it. A declaration with no value is open."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

from symkernel.language import sorts
from symkernel.language.building import literal
from symkernel.language.sorts import FUNCTION, NUMBER, POINT, TRUTH, Sort, list_sort
from symkernel.language.substitution import substitute
from symkernel.language.terms import Term, Variable
from symkernel.language.words import CLAIM, Word

# The parts that words speak of. Each is named after its key in a problem file, and they stand in this order there.
KERNEL = Variable("kernel", sorts.KERNEL, "part")
KERNELS = Variable("kernels", list_sort(sorts.KERNEL, "n"), "part")
METRIC = Variable("metric", sorts.KERNEL, "part")
DOMAIN = Variable("domain", TRUTH, "part")
INPUT_DIM = Variable("input_dim", NUMBER, "part")
POINTS = Variable("points", list_sort(POINT, "T"), "part")
OUTCOMES = Variable("outcomes", list_sort(NUMBER, "T"), "part")
RIDGE = Variable("ridge", NUMBER, "part")
TARGET = Variable("target", FUNCTION, "part")
WEIGHTS = Variable("weights", list_sort(NUMBER, "n"), "part")
PARTS = {p.name: p for p in (KERNEL, KERNELS, METRIC, DOMAIN, INPUT_DIM, POINTS, OUTCOMES, RIDGE, TARGET, WEIGHTS)}
_DATA = (POINTS, OUTCOMES, RIDGE, WEIGHTS)


class Hypothesis(NamedTuple):
    """Where one that is `stated` is undefined, it is simply not met. Where another is, the problem itself is."""

    text: str
    term: Term
    stated: bool = False


class Declaration(NamedTuple):
    """What a given is said to be. `text` is such as "pd(m)", and `kind` is its first word.

    A given function lies in the `space` of this kernel, or else of K.
    """

    text: str
    kind: str
    sort: Sort
    space: Term | None = None

    @property
    def size_names(self) -> list[str]:
        sizes = (self.sort.rows, self.sort.columns) if self.sort.kind in ("matrix", "list") else ()
        return [size for size in dict.fromkeys(sizes) if isinstance(size, str)]


@dataclass(frozen=True)
class Context:
    """`values` declares each variable, in order: the parts of the problem, its symbols and its givens.

    A variable's value is None while it is open. `check` covers every value of an open symbol or given; `search` and
    `prove` also vary the open parts. `sizes` has the sizes that are fixed: of T, n, input_dim and the givens.

    The value of a given matrix, vector or list of points is a tuple of rows. That of a kernel is a formula or a Gram
    matrix, and any other is a term. A given number is a symbol with a declaration.
    """

    values: Mapping[Variable, Any] = field(default_factory=dict)
    sizes: Mapping[str, int] = field(default_factory=dict)
    hypotheses: tuple[Hypothesis, ...] = ()
    declarations: Mapping[Variable, Declaration] = field(default_factory=dict)

    def __contains__(self, variable: Variable) -> bool:
        return variable in self.values

    def __getitem__(self, variable: Variable) -> Any:
        """Its value, or None if it is open or not declared."""
        return self.values.get(variable)

    def is_open(self, variable: Variable) -> bool:
        return variable in self.values and self.values[variable] is None

    def with_values(self, values: Mapping[Variable, Any]) -> Context:
        """The context with these variables declared, or given new values."""
        return replace(self, values={**self.values, **values})

    def with_open(self, variables: Iterable[Variable]) -> Context:
        """The context in which these variables are declared, as open ones if they are new."""
        return self.with_values({variable: self[variable] for variable in variables})

    def with_sizes(self, **sizes: int) -> Context:
        return replace(self, sizes={**self.sizes, **sizes})

    def with_values_applied(self) -> Context:
        """The context in whose parts each symbol that has a value is replaced by it."""
        numbers = {symbol: self[symbol] for symbol in self.symbols if self[symbol] is not None}

        def applied(value: Any, is_datum: bool) -> Any:
            """A datum that has become a plain number is held as a rational."""
            if isinstance(value, tuple):
                return tuple(applied(item, is_datum or isinstance(item, tuple)) for item in value)
            if not isinstance(value, Term):
                return value
            term = substitute(value, numbers)
            return plain if is_datum and (plain := literal(term)) is not None else term

        if not numbers:
            return self
        return self.with_values({part: applied(self[part], part in _DATA) for part in PARTS.values() if part in self})

    @cached_property
    def sources(self) -> list[Any]:
        """The kernels that are fixed. Each is a formula, or a Gram matrix as a tuple of rows."""
        return [source for source in (self[KERNEL], *(self[KERNELS] or ()), self[METRIC]) if source is not None]

    @cached_property
    def named(self) -> dict[str, Variable]:
        """The symbols, the givens and their sizes, by the names that a user writes."""
        return {variable.name: variable for variable in self.values if variable.role in ("symbol", "size")}

    @cached_property
    def symbols(self) -> list[Variable]:
        """The real symbols, with or without a value."""
        return [variable for variable in self.named.values() if variable.sort == NUMBER and variable.role != "size"]

    @cached_property
    def givens(self) -> list[Variable]:
        """The functions, points, matrices and kernels that a claim is about every one of, unless they have a value."""
        return [variable for variable in self.named.values() if variable.sort != NUMBER]

    @cached_property
    def open_sizes(self) -> list[str]:
        """The sizes of givens that nothing fixes. Each is any whole number from 1."""
        return [own.name for own in self.named.values() if own.role == "size" and own.name not in self.sizes]

    @property
    def has_ridge_for_each_point(self) -> bool:
        return isinstance(self[RIDGE], tuple)

    @property
    def has_ridge_that_follows_the_size(self) -> bool:
        return isinstance(ridge := self[RIDGE], Term) and ridge.uses("T")

    def parts_with(self, symbol: Term) -> set[Variable]:
        """The parts in whose values the symbol occurs."""

        def occurs(value: Any) -> bool:
            if isinstance(value, tuple):
                return any(map(occurs, value))
            return isinstance(value, Term) and symbol in value.free

        return {part for part in PARTS.values() if occurs(self[part])}

    def knows(self, word: Word) -> bool:
        """Whether the word has a meaning here. An ensemble has a kernel too: that of its metric."""
        needs = word.least_needs or word.needs
        if needs in (None, CLAIM):
            return True
        if needs == RIDGE.name and POINTS not in self:
            return False
        return needs in PARTS and (PARTS[needs] in self or (needs == KERNEL.name and KERNELS in self))


EVERY_PART = Context(dict.fromkeys(PARTS.values()))
