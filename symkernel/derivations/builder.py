"""A document that workings are being written into, with a memory of what it already says."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from symkernel.derivations.ledger import Ledger
from symkernel.derivations.rounding import Rounding
from symkernel.errors import LimitError, UndecidedError, UndefinedError
from symkernel.exact.numbers.case import ImpreciseError
from symkernel.language.terms import Term
from symkernel.spaces.evaluator import ClaimEvaluator
from symkernel.typeset.document import Chain, Display, Document, Step
from symkernel.typeset.forms import is_rounded
from symkernel.typeset.latex import Printer

_MOST_ROWS, _FIRST_ROWS = 14, 8


def some_steps(count: int) -> tuple[list[int], int]:
    """The rows that a table shows, and how many it leaves out."""
    if count <= _MOST_ROWS:
        return list(range(1, count + 1)), 0
    return [*range(1, _FIRST_ROWS + 1), count], count - _FIRST_ROWS - 1


def _has_reason(chains: Iterable[Chain]) -> bool:
    return any(step.reason for chain in chains for step in chain.steps)


def _with_honest_signs(steps: list[Step]) -> list[Step]:
    """No equals sign stands beside a rounded number."""
    rounded = [is_rounded(step.term) for step in steps]
    return [
        step._replace(relation="~") if step.relation == "==" and (before or own) else step
        for step, before, own in zip(steps, [False, *rounded], rounded)
    ]


class DocumentBuilder:
    def __init__(self, evaluator: ClaimEvaluator, document: Document) -> None:
        rounding = Rounding(document.notation.has_decimals, document.notation.fractions)
        self.ledger, self.setting, self.document = Ledger(evaluator, rounding), evaluator.setting, document
        self.done: set[object] = set()
        # Different terms can look the same, so what has been said is held as it is printed.
        self._printed = Printer(document.notation).tex
        self._equals: dict[Term, frozenset[str]] = {}
        self._conclusions: Display | None = None

    @contextmanager
    def optional(self, *, is_detail: bool = False) -> Iterator[None]:
        """Workings that cannot be written out are left out. The verdict does not rest on them.

        A detail is not worth a higher precision, since a hidden zero in it would lead to slow exact arithmetic.
        """
        before = list(self.document.blocks), set(self.done), dict(self._equals)
        try:
            yield
        except (ImpreciseError, UndecidedError, UndefinedError, LimitError) as error:
            if isinstance(error, ImpreciseError) and not is_detail:
                raise
            self.document.blocks[:], self.done, self._equals = before

    def is_new(self, key: object) -> bool:
        """True the first time that a key is asked about."""
        was_done = key in self.done
        self.done.add(key)
        return not was_done

    def once(self, key: object, write: Callable[[], None], *, is_detail: bool = False) -> None:
        if self.is_new(key):
            with self.optional(is_detail=is_detail):
                write()

    def has_value(self, term: Term) -> bool:
        """Whether a chain has started from this term."""
        return term in self._equals

    def _news(self, chain: Chain) -> list[Step]:
        said = {self._printed(chain.start), *self._equals.get(chain.start, ())}
        steps = []
        for step in reversed(chain.steps):  # of two steps that look alike, the result is kept
            if (text := self._printed(step.term)) not in said:
                said.add(text)
                steps.append(step)
        return _with_honest_signs(steps[::-1])

    def note(self, chain: Chain) -> None:
        """Remember a chain that the reader has been given in another form, such as a table."""
        known = self._equals.get(chain.start, frozenset())
        self._equals[chain.start] = known.union(self._printed(step.term) for step in chain.steps)

    def show(self, *chains: Chain, apart: bool = False) -> None:
        """Only the steps that are new. Unless `apart`, chains with no reasons join the display before them."""
        fresh = []
        for chain in chains:
            if steps := self._news(chain):
                fresh.append(Chain(chain.start, steps))
                self.note(chain)
        blocks = self.document.blocks
        last = blocks[-1] if blocks and not apart else None
        if isinstance(last, Display) and last is not self._conclusions and not _has_reason([*last.chains, *fresh]):
            blocks[-1] = Display([*last.chains, *fresh])
        else:
            self.document.show(*fresh)

    def conclude(self, chain: Chain) -> None:
        """A relation that follows from the workings above. Several in a row share a display."""
        blocks, earlier = self.document.blocks, self._conclusions
        if earlier is not None and blocks and blocks[-1] is earlier:
            blocks.pop()
            self._conclusions = Display([*earlier.chains, chain])
        else:
            self.document.say("So")
            self._conclusions = Display([chain])
        blocks.append(self._conclusions)
