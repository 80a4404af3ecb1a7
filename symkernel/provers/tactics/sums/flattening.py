"""One form for equal sums: each is taken outside its products, its body is simplified, and its loops are ordered."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import permutations

from flint import fmpq

from symkernel.checker.binding import substituted, sum_
from symkernel.checker.expressions import Expr, number, of_letter, of_monomial, of_word, total
from symkernel.checker.facts import Statement
from symkernel.checker.letters import indicator, place
from symkernel.checker.nodes import ONE, Letter
from symkernel.deadline import require_time
from symkernel.provers.algebra.knowledge import Effort, Knowledge, restated, times
from symkernel.provers.algebra.shapes import letters_in, plain
from symkernel.provers.derived import Derived, by
from symkernel.provers.tactics.sums.inside import deep_letters, has_names, inside, new_index, rewritten_by
from symkernel.provers.tactics.sums.opening import Loop, added_up, nested, opened, terms_of

_ROUNDS, _MOST_LOOPS = 4, 4
_HALF = number(fmpq(1, 2))
_OVER_AN_INDEX = ("sum", "product", "largest")


def shows_sums(expr: Expr) -> bool:
    return any(own.kind in _OVER_AN_INDEX for own in deep_letters(expr))


def _exchanges(loops: Sequence[Loop], order: Sequence[Loop], body: Expr) -> list[Derived]:
    """Equations that lead from one order of the loops to another, by exchanging neighbours."""
    now, found = list(loops), []
    for position, loop in enumerate(order):
        for k in range(now.index(loop), position, -1):
            fact = by("exchange", *now[k - 1], *now[k], nested(now[k + 1 :], body), reason="exchanging the sums")
            found += [added_up(fact, now[: k - 1])] if fact.expr else []
            now[k - 1], now[k] = now[k], now[k - 1]
    return found


def _ordered(loops: Sequence[Loop], body: Expr) -> list[Derived]:
    """The best order leaves the fewest sums: the others have become products of matrices."""

    def size(order: Sequence[Loop]) -> tuple[int, int]:
        value = nested(order, body)
        return sum(own.kind == "sum" for own in deep_letters(value)), value.key

    if not 1 < len(loops) <= _MOST_LOOPS or any(at in time.free for at, _ in loops for _, time in loops):
        return []
    return _exchanges(loops, min(permutations(loops), key=size), body)


def symmetrised(loops: Sequence[Loop], body: Expr) -> tuple[Expr, list[Derived]]:
    """The mean of a body over both orders of two like indices, and equations that say that its sum is the same."""
    (first, _), (second, _) = loops
    mean = _HALF * (body + substituted(body, {first: second, second: first}))
    return mean, _exchanges(loops, loops[::-1], _HALF * body)


def _placed(loops: Sequence[Loop], term: Expr) -> list[Derived]:
    """As `_ordered`. The sums over s < t and over s > t make up a whole, so one of them is written by the other."""
    if len(loops) != 2 or loops[0][1] is not loops[1][1]:
        return _ordered(loops, term)
    (first, _), (second, _) = loops
    gap = place(second) - place(first)
    for own, other in permutations((indicator(">", gap), indicator(">", -gap))):
        if own.letter in term.letters and other.letter not in term.letters:
            rest = substituted(term, {own.letter: number(1)})
            exchanges = [_ordered(loops, x * rest) for x in (own, other)]
            this, that = (
                nested(loops, x * rest) - total((e.expr for e in found), term.rows, term.columns)
                for x, found in zip((own, other), exchanges)
            )
            whole = added_up(times(rest, by("order", first, second)), loops, "one of two places comes first")
            parts = [whole, *(times(number(-1), e) for e in exchanges[1])]
            if this == that:
                return [times(_HALF, e) for e in (*parts, *exchanges[0])]
            return parts if that.key < this.key else exchanges[0]
    return _ordered(loops, term)


def flat_term(knowledge: Knowledge, term: Expr, is_named: bool) -> Derived | None:
    """That an atom or a word equals its flat form, if that is another."""
    equations: list[Derived] = []
    for loops, body, first in opened(knowledge, term):
        require_time()
        equations += first
        if not loops:
            continue
        simple = inside(knowledge, *(at for at, _ in loops), is_named=is_named).simplified(body)
        equations += [added_up(simple, loops)] if simple.expr else []
        equations += [own for part in terms_of(simple.right) for own in _placed(loops, part)]
    value = term - sum((own.expr for own in equations), term - term)
    return restated(Statement(term, "==", value), *equations) if value != term else None


def _of_atom(knowledge: Knowledge, atom: Letter, is_named: bool) -> Derived | None:
    own = of_letter(atom)
    if atom.kind in ("product", "largest"):
        bound, time, body = atom.args
        at = new_index(knowledge, bound.space, own)
        simple = flattened(inside(knowledge, at, is_named=is_named), substituted(body, {bound: at}), is_named)
        return by("termwise", atom.kind, simple, at, time) if simple.expr else None
    if atom.kind not in ("function", "unit", "indicator", "det"):
        return flat_term(knowledge, own, is_named)
    arguments = atom.args[-1] if atom.kind == "function" else atom.args[-1:]
    equations = tuple(flat for value in arguments if (flat := flattened(knowledge, value, is_named)).expr)
    fact = by("congruent", own, equations, reason="equal arguments") if equations else None
    return fact if fact and atom not in fact.right.letters and knowledge.normal(fact.right) != own else None


def flattened(knowledge: Knowledge, expr: Expr, is_named: bool = True) -> Derived:
    """That the expression equals its flat form."""
    done: dict[object, Derived | None] = knowledge.notes.setdefault("flat", {})
    steps = [knowledge.simplified(expr)]
    for _ in range(_ROUNDS):
        value = steps[-1].right
        atoms = [x for x in value.letters if of_letter(x).is_number and shows_sums(of_letter(x))]
        for key in [(x, is_named, knowledge.context) for x in atoms if (x, is_named, knowledge.context) not in done]:
            done[key] = None
            done[key] = _of_atom(knowledge, key[0], is_named)
        rules: list[Derived] = []
        for fact in filter(None, (done[x, is_named, knowledge.context] for x in atoms)):
            if {own.left.letter for own in (*rules, fact)}.isdisjoint(fact.right.letters):  # So rewriting ends.
                rules.append(fact)
        found = [rewritten_by(value, rules, "distributing the sums")]
        for term in terms_of(found[0].right):
            ((_, word),) = term.terms
            if any(plain(x).kind == "sum" for x in word) and (flat := _of_word(knowledge, term, is_named)):
                found.append(flat)
        if not any(own.expr for own in found):
            break
        steps += [*found, knowledge.simplified(value - sum((own.expr for own in found), value - value))]
    return restated(Statement(expr, "==", steps[-1].right), *(own for own in steps if own.expr))


def _of_word(knowledge: Knowledge, term: Expr, is_named: bool) -> Derived | None:
    (((monomial, word), c),) = term.terms.items()
    fact = flat_term(knowledge, Expr(term.rows, term.columns, [(((), word), fmpq(1))]), is_named)
    return fact and times(of_monomial(monomial, c), fact)


def _closed(knowledge: Knowledge, atom: Letter) -> Iterator[Derived]:
    """The other way: a sum of numbers as a product with a sum of operators, if a rule is about that."""
    if atom.kind != "sum" or (inner := atom.args[2].letter) is None or inner.kind != "closed":
        return
    (at, time, _), word = atom.args, inner.args[0]
    first, *_, last = [k for k, x in enumerate(word) if at in x.free] * 2
    left, middle, right = (of_word(own, ONE) for own in (word[:first], word[first : last + 1], word[last + 1 :]))
    whole = sum_(at, time, middle).letter
    if whole is not None and any(
        plain(whole) in letters_in(own) for rule in knowledge.rules for own in (rule.left, rule.right)
    ):
        fact = by("distribute", left, at, time, middle, right, False)
        if fact.expr:
            yield restated(Statement(fact.right, "==", fact.left), times(number(-1), fact), reason="linearity")


def concluded(
    knowledge: Knowledge, statement: Statement, parts: Iterable[Derived] = (), reason: str = ""
) -> Derived | None:
    """As `Knowledge.conclude`, up to the laws of sums."""
    parts = tuple(parts)
    if fact := knowledge.conclude(statement, parts, reason):
        return fact
    rest = statement.expr - sum((own.expr for own in parts), statement.expr - statement.expr)
    if closed := [own for atom in knowledge.normal(rest).letters for own in _closed(knowledge, atom)]:
        simple = knowledge.simplified(rest)
        if fact := knowledge.conclude(statement, (*parts, simple, rewritten_by(simple.right, closed)), reason):
            return fact
    flat = flattened(knowledge, rest)
    if fact := knowledge.conclude(statement, (*parts, flat), reason):
        return fact
    if not any(own.kind in _OVER_AN_INDEX and has_names(own.args[-1], own.args[:1]) for own in letters_in(flat.right)):
        return None
    return knowledge.conclude(statement, (*parts, flat, flattened(knowledge, flat.right, False)), reason)


def by_equal_terms(knowledge: Knowledge, statement: Statement, effort: Effort) -> Derived | None:
    """Two maxima or products whose terms are equal cancel from an inequality."""
    atoms = [own for own in statement.expr.letters if own.kind in ("largest", "product")]
    if len(atoms) < 2 or statement.relation not in (">=", ">") or any(has_names(x.args[-1], x.args[:1]) for x in atoms):
        return None
    flat = flattened(knowledge, statement.expr)
    if sum(own.kind in ("largest", "product") for own in flat.right.letters) >= len(atoms):
        return None
    fact = knowledge.prove(Statement(flat.right, statement.relation), effort)
    return fact and restated(statement, flat, fact, reason="the terms are equal")


def by_flattening(knowledge: Knowledge, statement: Statement, effort: Effort) -> Derived | None:
    if statement.relation != "==" or not (shows_sums(statement.expr) or shows_sums(knowledge.normal(statement.expr))):
        return None
    if effort is Effort.FULL and any(own.relation == "==" and own.expr.is_number for own in knowledge.universal):
        # What holds for any weights should not seem to rest on their being equal.
        bare = knowledge.fork()
        bare.universal, bare.notes["inside"], bare.notes["flat"] = [], {}, {}
        if fact := bare.conclude(statement, [flattened(bare, statement.expr)], "the laws of sums"):
            return fact
    return concluded(knowledge, statement, reason="the laws of sums")
