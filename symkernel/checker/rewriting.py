"""Putting equals for equals. The rules are given in order, and the leftmost match is taken, so nothing is searched."""

from __future__ import annotations

from collections.abc import Iterable

from symkernel.checker.expressions import (
    Expr,
    Key,
    Monomial,
    Word,
    of_letter,
    of_monomial,
    of_word,
    times,
    trace,
    transposed,
)
from symkernel.checker.facts import Fact, sides
from symkernel.checker.nodes import ONE, Letter, RejectedError, Space, require

Rewritten = tuple[Expr, int]  # Bit k of the number says that rule k was used.


class EndlessError(RejectedError):
    """The rules go in a circle."""


class Rewriter:
    """A rule is an equation whose left side is one word or one monomial."""

    def __init__(self, rules: Iterable[Fact] = ()) -> None:
        self.rules: list[Fact] = []
        self._of_words: dict[Letter, list[tuple[Word, Expr, int]]] = {}
        self._of_atoms: dict[Letter, list[tuple[Monomial, Expr, int]]] = {}
        self._done: dict[tuple[Key, Space], Rewritten] = {}
        for rule in rules:
            self.add(rule)

    def add(self, rule: Fact) -> None:
        sides(rule, "==")
        require(list(rule.left.terms.values()) == [1], "the left side of a rule is not one term")
        ((monomial, word),), bit = rule.left.terms, 1 << len(self.rules)
        require(bool(word) != bool(monomial) and (word or rule.left.is_number), "a rule is of no word and no monomial")
        for own, value in ((word, rule.right), (transposed(word), rule.right.T)) if word else ():
            self._of_words.setdefault(own[0], []).append((own, value, bit))
        if monomial:
            self._of_atoms.setdefault(monomial[0][0], []).append((monomial, rule.right, bit))
        self.rules.append(rule)
        self._done = {}

    def rewritten(self, expr: Expr) -> Rewritten:
        """The expression once no rule applies to it any more."""
        try:
            return self._rewritten(expr)
        except RecursionError:
            raise EndlessError("the rewriting does not end") from None

    def _rewritten(self, expr: Expr) -> Rewritten:
        terms, used = [], 0
        for key, coefficient in expr.terms.items():
            if (done := self._done.get((key, expr.rows))) is None:
                done = self._done[key, expr.rows] = self._term(*key, expr.rows)
            terms += [(own, coefficient * factor) for own, factor in done[0].terms.items()]
            used |= done[1]
        return Expr(expr.rows, expr.columns, terms), used

    def _term(self, monomial: Monomial, word: Word, rows: Space) -> Rewritten:
        """Each factor is rewritten by itself first, so that the work on it is done once."""
        factors = [(of_letter(atom), k) for atom, k in monomial] + [(of_word(word, rows), 1)] * bool(word)
        result, used = of_word((), rows) if not word else of_monomial(()), 0
        if [k for _, k in factors] != [1]:
            for factor, k in factors:
                value, bits = self._rewritten(factor)
                value, bits = (value, bits) if k > 0 or value.is_unit else (factor, 0)
                result, used = result * (value if k == 1 else value**k), used | bits
        elif found := self._in_word(word, rows) if word else self._in_atom(monomial[0][0]):
            result, used = result * found[0], found[1]
        if not used and (found := self._in_monomial(monomial)):
            result, used = found[0] * of_word(word, rows), found[1]
        if not used:
            return of_monomial(monomial) * of_word(word, rows), 0
        result, bits = self._rewritten(result)
        return result, used | bits

    def _in_word(self, word: Word, rows: Space, only_at_start: bool = False) -> Rewritten | None:
        for k, letter in enumerate(word[:1] if only_at_start else word):
            for own, value, bit in self._of_words.get(letter, ()):
                if word[k : k + len(own)] == own:
                    return of_word(word[:k], rows) * value * of_word(word[k + len(own) :], value.columns), bit
        return None

    def _in_atom(self, atom: Letter) -> Rewritten | None:
        word = atom.args[0]
        for k in range(len(word)) if atom.kind == "trace" else ():
            if found := self._in_word(word[k:] + word[:k], word[k].rows, only_at_start=True):
                return trace(found[0]), found[1]
        return self._in_word(word, ONE) if atom.kind == "closed" else None

    def _in_monomial(self, monomial: Monomial) -> Rewritten | None:
        powers = dict(monomial)
        for own, value, bit in (rule for atom in powers for rule in self._of_atoms.get(atom, ())):
            if all(powers.get(atom, 0) * k >= k * k for atom, k in own):
                return of_monomial(times(monomial, tuple((atom, -k) for atom, k in own))) * value, bit
        return None
