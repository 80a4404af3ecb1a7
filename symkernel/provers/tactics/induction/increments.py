"""What one step does to a total, said in the words of that step, such as d[t]."""

from __future__ import annotations

from collections.abc import Sequence

from symkernel.checker.binding import substituted
from symkernel.checker.expressions import Expr, number, of_letter, product, total
from symkernel.checker.facts import Statement
from symkernel.checker.letters import after, before, function, name, place, unit
from symkernel.checker.nodes import ONE, Index, Letter
from symkernel.provers.algebra.equations import define
from symkernel.provers.algebra.knowledge import Knowledge, prepares
from symkernel.provers.algebra.shapes import letters_in, ratio
from symkernel.provers.algebra.units import factors
from symkernel.provers.derived import Derived, by
from symkernel.provers.tactics.sums.inside import FOLDS, deep_letters, inside


def _advanced(fold: Letter) -> Derived:
    reason = "the recurrence" if fold.kind == "recurrence" else "splitting off the last term"
    return by("advance", of_letter(fold), fold.args[1].args[0], reason=reason)


@prepares(*FOLDS)
def _advance(knowledge: Knowledge, letter: Letter) -> None:
    time = letter.args[1]
    if time.kind == "after" and time.args[0] in knowledge.context:
        define(knowledge, _advanced(letter))
    for at in knowledge.indices if time.kind == "end" else ():
        if at.space is time.space and after(at) is time:
            knowledge.learn(by("advance", of_letter(letter), at, reason="splitting off the last term"))


def earlier(expr: Expr, at: Index) -> Expr:
    """An expression about the time after a place, for the time before it."""
    value: Expr = substituted(expr, {after(at): before(at), place(at).letter: place(at) - number(1)})
    return value


def _looks_back(letter: Letter) -> bool:
    return any(own.kind == "prefix" for own in deep_letters(of_letter(letter)))


def _solved(knowledge: Knowledge, names: Sequence[Expr]) -> dict[Letter, Expr]:
    """Each atom that is the only one about the past in the normal form of a name, in terms of that name."""
    found = {}
    for word in names:
        form = knowledge.normal(word)
        past = [own for own in form.letters if _looks_back(own)]
        if len(past) == 1:
            rest = substituted(form, {past[0]: number(0)}) if _is_polynomial(form, past[0]) else form
            if factor := ratio(form - rest, of_letter(past[0])):
                found[past[0]] = factor**-1 * (word - rest)
    return found


def _is_polynomial(form: Expr, atom: Letter) -> bool:
    return all(k > 0 for monomial, _ in form.terms for own, k in monomial if own is atom)


def _with_names(expr: Expr, values: dict[Letter, Expr]) -> Expr:
    def power(atom: Letter, k: int) -> Expr:
        if atom.kind == "function":
            return function(atom.args[0], tuple(_with_names(own, values) for own in atom.args[1])) ** k
        if atom not in values or k > 0:
            return values.get(atom, of_letter(atom)) ** k
        content, parts = factors(values[atom])
        return product((unit(part) ** count for part, count in parts), content) ** k

    return total(product((power(*pair) for pair in monomial), number(c)) for (monomial, _), c in expr.terms.items())


def _is_plain(expr: Expr, names: Sequence[Expr]) -> bool:
    """Whether only the names in it are about the past."""
    hidden = substituted(expr, {own.letter: name(f"#{k}", ONE, ONE) for k, own in enumerate(names)}) if names else expr
    return not any(map(_looks_back, hidden.letters))


def increment(knowledge: Knowledge, atom: Letter, at: Index, names: Sequence[Expr]) -> Derived | None:
    """That a total after the step is the total before it, plus or times something plain."""
    now, then = of_letter(atom), earlier(of_letter(atom), at)
    if atom.kind in FOLDS and atom.args[1] is after(at):
        return _advanced(atom)
    if not needs_unfolding(atom):
        named = inside(knowledge, at, is_named=True)
        return named.conclude(Statement(now, "==", then + named.normal(now - then)))
    full = inside(knowledge, at)
    for value in (*names, now, then):
        full.normal(value)
    values = _solved(full, names)
    gain = _with_names(full.normal(now - then), values)
    if _is_plain(gain, names):
        return full.conclude(Statement(now, "==", then + gain), (), "what one step adds")
    for own in (own for own in letters_in(full.normal(then)) if own.kind == "det"):
        factor, last = (substituted(full.normal(x), {own: number(1)}) for x in (now, then))
        if last.is_unit and _is_plain(factor := _with_names(factor * last**-1, values), names):
            return full.conclude(Statement(now, "==", then * factor), (), "the factor of one step")
    return None


def needs_unfolding(atom: Letter) -> bool:
    """Whether an inverse or a determinant in it grows with the step."""
    grown = (own for own in deep_letters(of_letter(atom)) if own.kind in ("inverse", "det"))
    return any(x.kind == "prefix" and x.args[0].kind == "after" for own in grown for x in deep_letters(own.args[0]))
