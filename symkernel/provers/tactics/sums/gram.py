"""A double sum that is a square: of a vector, or by Schur's product theorem a sum of such squares."""

from __future__ import annotations

from collections.abc import Iterator

from flint import fmpq

from symkernel.checker.binding import substituted, sum_
from symkernel.checker.expressions import Expr, identity, number, of_letter, of_monomial, of_word
from symkernel.checker.facts import Statement
from symkernel.checker.letters import basis, end, features
from symkernel.checker.nodes import ONE, Index, Letter
from symkernel.provers.algebra.evident import scaled, unity, weight_sign
from symkernel.provers.algebra.knowledge import Effort, Knowledge
from symkernel.provers.derived import Derived, by
from symkernel.provers.tactics.sums.flattening import concluded, flattened
from symkernel.provers.tactics.sums.inside import new_index
from symkernel.provers.tactics.sums.opening import Loop, Opened, added_up, opened, terms_of, times_in

_MOST_COUPLINGS = 3


def _halves(knowledge: Knowledge, atom: Letter, first: Index, second: Index) -> tuple[Expr, Derived] | None:
    """x at the second index and the sign of W, if the atom is x* W x with the first index on the left."""
    word = atom.args[0] if atom.kind == "closed" else ()
    for own in (word, tuple(x.T for x in reversed(word))) if word else ():
        half = of_word(own[(len(own) + 1) // 2 :], ONE)
        if first not in half.free and substituted(half, {second: first}) == of_word(own[: len(own) // 2], ONE).T:
            sign = weight_sign(knowledge, own[len(own) // 2]) if len(own) % 2 else unity(half)
            return (half, sign) if sign else None
    return None


def _root(knowledge: Knowledge, part: Opened) -> tuple[Expr, Expr, Derived, list[Loop]] | None:
    """A number c, Z, the sign of W and further loops, if the double sum is the sum over those of c Z* W Z."""
    (first, time), (second, other_time) = part.loops
    (((monomial, word), c),) = part.body.terms.items()
    own = of_monomial(tuple(pair for pair in monomial if second in pair[0].free and first not in pair[0].free))
    scale = of_monomial(tuple(pair for pair in monomial if pair[0].free.isdisjoint((first, second))), c)
    both = [_halves(knowledge, x, first, second) for x, k in monomial if {first, second} <= x.free for _ in range(k)]
    couplings, loops = [pair for pair in both if pair], list[Loop]()
    if word and first in word[-1].free:
        return _root(knowledge, part._replace(loops=part.loops[::-1])) if second not in word[-1].free else None
    if time is not other_time or len(couplings) != len(both) or not 0 < len(both) <= _MOST_COUPLINGS:
        return None
    whole = scale * own * substituted(own, {second: first})
    for half, sign in couplings:
        whole *= substituted(half, {second: first}).T * sign.expr * half
    row = of_word(word[len(word) // 2 :], ONE)
    if whole * substituted(row, {second: first}).T * row != part.body:
        return None
    for half, sign in couplings[1:]:
        if sign.expr != identity(half.rows):
            if sign.expr.letter not in {rule.left.letter for rule in knowledge.rules}:
                _factorise(knowledge, sign)
            half = features(sign.expr).T * half
        at = new_index(knowledge, half.rows, part.body, tuple(index for index, _ in loops))
        own, loops = own * (basis(at).T * half), [*loops, (at, end(at.space))]
    return scale, sum_(second, time, own * couplings[0][0] * row), couplings[0][1], loops


def _factorise(knowledge: Knowledge, sign: Derived) -> None:
    root = features(sign.expr)
    knowledge.prepared[root.letters[0]], knowledge.notes["flat"] = True, {}
    parts = (by("multiply", number(-1), by("factor", sign), identity(root.rows)),)
    knowledge.add_rule(by("combine", sign.expr, "==", root * root.T, parts, (), reason="it is semidefinite"))


def _square_root(value: Expr) -> Expr | None:
    if not value.is_unit:
        return None
    (((monomial, _), c),) = value.terms.items()
    root = of_monomial(tuple((atom, k // 2) for atom, k in monomial), fmpq(abs(c.p).isqrt(), c.q.isqrt()))
    return root if root * root == value else None


def _partners(form: Expr, scale: Expr, weight: Expr) -> Iterator[Expr]:
    """The multiples u of a given vector for which the form has the term c u* W u too."""
    for term in terms_of(form):
        for atom in (own for own in term.letters if own.kind == "closed" and own.args[0][-1].rows is weight.rows):
            vector = of_letter(atom.args[0][-1])
            is_norm = vector.T * weight * vector == of_letter(atom) and scale.is_unit
            if is_norm and (factor := _square_root(substituted(term, {atom: number(1)}) * scale**-1)):
                yield from (factor * vector, -factor * vector)


def by_gram(knowledge: Knowledge, statement: Statement, effort: Effort) -> Derived | None:
    """Take such squares from the statement, or complete one as weak duality does, and prove the rest."""
    if statement.relation != ">=" or knowledge.notes.get("gram") or not times_in(statement.expr):
        return None
    aside = knowledge.fork()
    aside.notes["gram"], form, squares = True, flattened(aside, statement.expr).right, []
    for time in times_in(form)[:1]:
        for part in (own for term in terms_of(form) for own in opened(aside, term, time) if len(own.loops) == 2):
            if (found := _root(aside, part)) and (sign := aside.prove(Statement(found[0], ">="), Effort.SIDE)):
                squares.append((sign, *found[1:]))
    if not squares:
        return None
    sign, root, weight, loops = squares[0]
    partners = list(_partners(form, sign.expr, weight.expr))[:2] if len(squares) == 1 and not loops else []
    for partner in (*partners, root - root):
        parts = [
            scaled(c, added_up(by("square", z - partner if z is root else z, w, reason="a square"), over))
            for c, z, w, over in squares
        ]
        rest = flattened(aside, statement.expr - sum((own.expr for own in parts), form - form)).right
        if fact := aside.prove(Statement(rest, ">="), effort):
            return concluded(aside, statement, [*parts, *[fact] * bool(rest)], "writing a double sum as a square")
    return None
