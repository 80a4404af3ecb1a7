"""The sizes of an instance: the number of points, of members and of inputs, and those of the givens."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import islice, product
from random import Random

from symkernel import limits
from symkernel.errors import SymkernelError
from symkernel.evaluation.evaluator import Evaluator
from symkernel.language.building import conjuncts, number, size_named_by, whole_literal
from symkernel.language.sorts import INPUT_DIM
from symkernel.language.substitution import replaced
from symkernel.language.terms import Term
from symkernel.searching.space import SearchSpace

_STEPS = [1] * 6 + [2] * 12 + [3] * 10 + [4] * 4 + [5, 6]
_MANY_STEPS = [7, 8, 9, 10, 12, 12, 14, 16, 24]
_OF_GIVENS, _LARGE_OF_GIVENS = [1, 1, 2, 2, 2, 2, 3, 3, 3, 4], [4, 5, 6, 8]
_SMALL, _MOST_SMALL, _MOST_TRIED = (1, 2, 3), 81, 2000


class SizeChooser:
    """Where there are free objects, it keeps to the hypotheses that speak of sizes alone, such as `m == 2*r`."""

    def __init__(self, space: SearchSpace) -> None:
        self.space, self._known = space, dict[tuple[int, ...], bool]()
        parts = [part for own in space.goal.hypotheses if space.has_free_objects for part in conjuncts(own.term)]
        self._conditions = list(filter(_is_of_sizes, parts))
        terms = [term for condition in self._conditions for term in condition.walk()]
        self._names = {term: name for term in terms if isinstance(name := size_named_by(term), str)}
        # A hypothesis such as `m >= 10` names the sizes that it needs.
        named = {whole + step for term in terms if (whole := whole_literal(term)) for step in (-1, 0, 1)}
        self._wider = sorted(size for size in {*range(1, 7), *named} if 1 <= size <= limits.OPEN_ENTRIES)

    def small(self) -> list[dict[str, int]]:
        """The choices with sizes up to 3, smallest first. If the hypotheses allow none, the least that they do."""
        return self._allowed(list(_SMALL))[:_MOST_SMALL] or self._allowed(self._wider)[:3] or [self._filled({})]

    def drawn(self, draw: Random, *, is_large: bool, is_degenerate: bool) -> dict[str, int]:
        """A degenerate instance may have no points, or one member: dull counterexamples."""
        for _ in range(20):
            if self._allows(sizes := self._any(draw, is_large=is_large, is_degenerate=is_degenerate)):
                return sizes
        return draw.choice(self._allowed(self._wider)[:10] or [sizes])

    def _any(self, draw: Random, *, is_large: bool, is_degenerate: bool) -> dict[str, int]:
        space, sizes = self.space, dict(self.space.context.sizes)
        if (steps := sizes.get("T")) is None:
            steps = 0 if is_degenerate and draw.random() < 0.5 else draw.choice(_MANY_STEPS if is_large else _STEPS)
        if INPUT_DIM not in sizes:
            usual = [1, 1, 1, 2, 2, 3, *[max(1, steps)] * (4 if is_large else 1)]
            sizes[INPUT_DIM] = space.goal.least_dimension - 1 + draw.choice(usual)
        for name in space.lengths:
            if name in space.context.open_sizes:
                sizes[name] = draw.choice(_LARGE_OF_GIVENS if is_large else _OF_GIVENS)
            elif name not in sizes:
                sizes[name] = steps if name == "T" else draw.choice([2 - is_degenerate, 2, 2, 3, 4 + 8 * is_large])
        return sizes

    def _allowed(self, counts: list[int]) -> list[dict[str, int]]:
        """The choices from these counts that meet the hypotheses, smallest first."""
        context = self.space.context
        names = [name for name in self.space.lengths if name not in context.sizes]
        # An ensemble of one member is dull.
        options = [counts if name == "T" or name in context.open_sizes else counts[1:] for name in names]
        choices = sorted(islice(product(*options), _MOST_TRIED), key=sum)
        return list(filter(self._allows, (self._filled(dict(zip(names, choice))) for choice in choices)))

    def _filled(self, sizes: Mapping[str, int]) -> dict[str, int]:
        least = dict.fromkeys(self.space.lengths, 1) | {INPUT_DIM: self.space.goal.least_dimension}
        return {**least, **self.space.context.sizes, **sizes}

    def _allows(self, sizes: Mapping[str, int]) -> bool:
        key = tuple(sizes[name] for name in self._names.values())
        if key not in self._known:
            numbers = dict(zip(self._names, map(number, key)))
            try:
                self._known[key] = all(Evaluator().truth(replaced(term, numbers)) for term in self._conditions)
            except SymkernelError:
                self._known[key] = True  # The test of the instance says what is wrong.
        return self._known[key]


def _is_of_sizes(term: Term) -> bool:
    """Whether it speaks of nothing but sizes."""
    has_plain_words = all(word.needs is None or word.key in ("T", "n", INPUT_DIM) for word in term.words)
    return has_plain_words and all(variable.role == "size" for variable in term.free)
