"""Short names for the long parts that a proof repeats, and subscripts for the first steps."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Container, Iterator, Sequence

from symkernel.language import building
from symkernel.language.operators import APPLY, BLANK, NEGATIVE, SLICE, WHERE
from symkernel.language.sorts import NUMBER
from symkernel.language.terms import Applied, Term, Variable
from symkernel.provers.showing import forms
from symkernel.provers.showing.names import Names
from symkernel.typeset.document import Block, Chain, Display, Document, equation, mapped_blocks
from symkernel.typeset.forms import UNTIL

_TIME = forms.index_variable("#time")
_LEAST_INVERTED, _LONG, _MOST_NAMES = 6, 14, 8
_FOR_AN_INVERSE, _FOR_A_LONG_PART, _FOR_A_SHORT_PART = 2, 3, 8
_WITH_SUBSCRIPT = ("G", "Y", "Phi", "objective", "loss", "fit", "variance", "covariance")


def rewritten(term: Term, rule: Callable[[Term], Term | None]) -> Term:
    """The term with what the rule gives in place of each largest part for which it gives something."""
    found = rule(term)
    return found or (forms.with_parts(term, [rewritten(own, rule) for own in term.parts]) if term.parts else term)


def _at_time(term: Term, count: Term) -> Term:
    return rewritten(term, lambda own: None if forms.steps_kept(own) is None else forms.until(own.parts[0], count))


class Abbreviations:
    """`definitions` has an equation for each name. A part that differs only in its time has the same name."""

    def __init__(self, names: Names, macros: Container[Variable], familiar: set[Term]) -> None:
        """A `familiar` part has a name in an earlier proof, and keeps one. Those named here are added."""
        self._familiar, self._done = familiar, set[Term]()
        self._names, self._macros, self.definitions = names, macros, list[Chain]()

    def _indices(self, term: Term) -> list[Variable]:
        found = (own for own in term.free if own.role == "bound" and own not in self._macros)
        return sorted(found, key=lambda own: own.name)

    def _pattern(self, term: Term) -> tuple[Term, Sequence[Term]]:
        """What the term has in common with those of the same name, and its subscripts."""
        counts = {count for own in term.walk() if (count := forms.steps_kept(own)) is not None}
        if len(counts) == 1 and self._indices(timeless := _at_time(term, _TIME)) == [_TIME]:
            return timeless, list(counts)
        return term, self._indices(term)

    def _candidates(self, term: Term) -> Iterator[tuple[Term, int]]:
        """Its parts that could be named, each with how often it must occur for that."""
        for own in term.walk():
            size = forms.length(own)
            if own.is_word("inv", "pinv") and size > _LEAST_INVERTED:
                yield own.parts[0], _FOR_AN_INVERSE
            if own.sort.kind not in ("number", "matrix", "function") or own.word in (*forms.UNSEEN, NEGATIVE):
                continue
            if (own.word is WHERE and forms.steps_kept(own) is None and own.size > 12) or (
                own is not term and size >= _LONG
            ):
                yield own, _FOR_A_LONG_PART
            elif own.is_word("clip"):
                yield own, _FOR_A_SHORT_PART

    def applied(self, blocks: list[Block]) -> list[Block]:
        for _ in range(_MOST_NAMES):
            terms = [*Document("", blocks).formulas(), *(own.steps[0].term for own in self.definitions)]
            counts = Counter((self._pattern(own)[0], k) for term in terms for own, k in self._candidates(term))
            often = [key for key, count in counts.items() if count >= key[1] or key[0] in self._familiar - self._done]
            if not often:
                break
            # Inverses come first, from the inside out, and then what saves most.
            inverses = [pattern for pattern, least in often if least == _FOR_AN_INVERSE]
            best = max(often, key=lambda key: counts[key] * forms.length(key[0]))[0]
            blocks = self._named(min(inverses, key=lambda own: (_TIME not in own.free, own.size), default=best), blocks)
        self._familiar |= self._done
        return blocks

    def _named(self, pattern: Term, blocks: list[Block]) -> list[Block]:
        self._done.add(pattern)
        sort = pattern.sort
        wishes = (
            "z c b zeta"
            if sort == NUMBER
            else "h g v"
            if sort.is_function
            else "v b z"
            if sort.columns == 1
            else "A M B N C W S H"
        )
        head = self._names.made(pattern, wishes, sort)

        at_the_end = rewritten(pattern, lambda own: None if forms.steps_kept(own) is None else own.parts[0])

        def name(indices: Sequence[Term]) -> Term:
            return forms.entry(head, sort, *indices) if indices else head

        def rule(term: Term) -> Term | None:
            if term.word is not pattern.word or len(term.parts) != len(pattern.parts):
                return None
            if term == at_the_end and _TIME in pattern.free:
                return name([building.word("T")])
            own, indices = self._pattern(term)
            return name(indices) if own == pattern else None

        t = forms.index_variable("t")
        body = _at_time(pattern, t) if _TIME in pattern.free else pattern
        (earlier,) = mapped_blocks([Display(self.definitions)], lambda own: rewritten(own, rule))
        assert isinstance(earlier, Display)
        self.definitions = [*earlier.chains, equation(name(self._indices(body)), body)]
        return mapped_blocks(blocks, lambda own: rewritten(own, rule))


def with_subscripts(term: Term) -> Term:
    """The term with J_t for the objective on the first t steps, and so on."""

    def is_plain(own: Term) -> bool:
        return own.is_word(*_WITH_SUBSCRIPT) or (isinstance(own, Variable) and own.sort == forms.MATRIX)

    def rule(own: Term) -> Term | None:
        if own.is_word("x[]") and own.parts[0].word is SLICE and own.parts[0] == forms.first(own.parts[0].parts[1]):
            last = own.parts[0].parts[1]
            return None if last.word is BLANK else Applied(UNTIL, [building.word("X"), last], sort=own.sort)
        if (count := forms.steps_kept(own)) is None:
            return None
        inner = own.parts[0]
        if is_plain(inner):
            return Applied(UNTIL, [inner, count], sort=inner.sort)
        if (
            inner.word is APPLY
            and is_plain(inner.parts[0])
            and not any(own.parts or own.word for own in inner.parts[1:])
        ):
            return forms.with_parts(
                inner, [Applied(UNTIL, [inner.parts[0], count], sort=inner.parts[0].sort), *inner.parts[1:]]
            )
        return None

    return rewritten(term, rule)
