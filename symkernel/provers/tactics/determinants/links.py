"""Identities between determinants that have different normal forms. A law is tried if it leads to known ones."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, combinations_with_replacement, islice, permutations, product

from symkernel.checker.expressions import ISOMETRIES, Expr, Word, dimension, identity, number, of_letter, of_word, total
from symkernel.checker.facts import Statement
from symkernel.checker.letters import chosen, det, direct_sum, part, unit
from symkernel.checker.nodes import EMPTY, ONE
from symkernel.provers.algebra.inverses import inverse_of
from symkernel.provers.algebra.knowledge import AstrayError, Effort, Knowledge, restated, times
from symkernel.provers.algebra.shapes import coefficients, ratio
from symkernel.provers.derived import Derived, by
from symkernel.provers.tactics.determinants.laws import matrices_in, of_product, of_turned, of_update

_MOST_MATRICES, _MOST_SPLITS = 6, 12


def _is_power(matrix: Expr) -> bool:
    return list(coefficients(matrix)) == [()]


def splits(form: Expr) -> Iterator[tuple[Expr, Expr]]:
    """Factors U and V whose product is a part of the matrix. One word is cut, and takes along those that fit it."""
    found = coefficients(form)

    def sharing(head: Word, tail: Word) -> Iterator[tuple[Expr, Expr]]:
        u, v = of_word(head, ONE), of_word(tail, ONE)
        after = (c * of_word(w[len(head) :], u.columns) for w, c in found.items() if w[: len(head)] == head)
        before = (c * of_word(w[: -len(tail)], v.rows) for w, c in found.items() if w[-len(tail) :] == tail)
        wide, tall = total(after, v.rows, v.columns), total(before, u.rows, u.columns)
        yield from ((u, wide), (tall, v))
        if found[head + tail].is_unit:
            yield tall, found[head + tail] ** -1 * wide

    yield from dict.fromkeys(
        pair for word in found for k in range(1, len(word)) for pair in sharing(word[:k], word[k:])
    )


def _updated(knowledge: Knowledge, form: Expr) -> Iterator[Derived]:
    for u, v in islice(splits(form), _MOST_SPLITS):
        with suppress(AstrayError):
            if outer := inverse_of(knowledge, rest := form - u * v):
                yield of_update(knowledge, form, rest, outer, u, v)


def _widened(knowledge: Knowledge, form: Expr) -> Iterator[Derived]:
    """A matrix on a subspace has the determinant of that which is the identity outside it."""
    for word in islice((own for _, own in form.terms if own and own[0].T.kind in ISOMETRIES), 1):
        e = of_letter(word[0].T)
        yield of_turned(knowledge, form, e.T, e * (form - identity(form.rows)))


def _sheared(knowledge: Knowledge, form: Expr) -> Iterator[Derived]:
    """One row of blocks is added to another, and the columns are changed back."""
    spaces = form.rows.args[0] if form.rows.kind == "direct sum" else ()
    for i, j in permutations(range(len(spaces)), 2):
        if spaces[i] is spaces[j] is not ONE:
            one, shear = identity(form.rows), part(form.rows, i) * part(form.rows, j).T
            first = of_product(knowledge, form, one - shear, (one + shear) * form)
            second = times(number(-1), by("multiplicative", (one + shear) * form, one - shear))
            value = det((one + shear) * form * (one - shear))
            yield restated(Statement(det(form), "==", value), first, second, reason="adding one row to another")


def _products(knowledge: Knowledge, matrices: list[Expr]) -> Iterator[Derived]:
    """One is a multiple of another, or the product of two is a multiple of a third or of the identity."""
    for first, second in product(matrices, repeat=2):
        for own in (second, second.T) if first is not second else (second.T,):
            if (factor := ratio(first, own)) and factor != number(1):
                yield by("multiplicative", factor * identity(own.rows), own, reason="taking out a factor")
    for pair in combinations_with_replacement(matrices, 2):
        wanted = [own for other in (*matrices, identity(pair[0].rows)) for own in (other, other.T)]
        for first, second in product(*(dict.fromkeys((own, own.T)) for own in pair)):
            if first.rows is second.rows and any(ratio(knowledge.normal(first * second), own) for own in wanted):
                yield by("multiplicative", first, second, reason="the determinant of a product")


def _powers(knowledge: Knowledge, powers: list[Expr]) -> Iterator[Derived]:
    """Powers of one number, of which one exponent is the sum of two others."""
    for first, second in permutations(powers, 2):
        base = coefficients(first)[()]
        if base != coefficients(second)[()]:
            continue
        for of in (own.rows for own in (first, second) if own.rows.kind == "chosen places"):
            marked = of.args[0]
            if kept := knowledge.prove(Statement(chosen(marked) * chosen(marked).T, "==", marked), Effort.SIDE):
                knowledge.learn(by("trace", kept))
        for rest in dict.fromkeys((EMPTY, ONE, direct_sum((ONE, ONE)), *(own.rows for own in powers))):
            sizes = Statement(dimension(first.rows), "==", dimension(second.rows) + dimension(rest))
            if fact := knowledge.prove(sizes, Effort.SIDE):
                yield by("power", base, first.rows, second.rows, rest, fact, reason="a sum of exponents")


def _learn_link(knowledge: Knowledge, equation: Derived) -> bool:
    """Whether the equation gave a rule. Where a determinant is a unit, the others must be so too."""
    form = knowledge.normal(equation.expr)
    if any(own.kind == "unit" and matrices_in(of_letter(own)) for own in form.letters):
        for matrix in matrices_in(form):
            knowledge.normal(unit(det(matrix)))
    count = len(knowledge.rules)
    knowledge.learn(equation)
    return len(knowledge.rules) > count


def _link(knowledge: Knowledge, form: Expr) -> bool:
    """Learns one identity that has no determinant but those of the form and of the known facts."""
    facts = (*knowledge.signs, *knowledge.regular, *knowledge.equations)
    shown, others = matrices_in(form), [own for fact in facts for own in matrices_in(knowledge.rewritten(fact.expr))]
    known = [own for own in dict.fromkeys((*shown, *others)) if not _is_power(own)]
    matrices = known[:_MOST_MATRICES]
    laws = (law(knowledge, own) for law in (_widened, _updated, _sheared) for own in matrices)
    powers = _powers(knowledge, [own for own in shown if _is_power(own)])
    for equation in chain(_products(knowledge, matrices), powers, *laws):
        with suppress(AstrayError):
            found = matrices_in(knowledge.cleared(equation.expr)[1])
            is_closed = all(own in known or _is_power(own) for own in found)
            if is_closed and set(found) & set(shown) and _learn_link(knowledge, equation):
                return True
    return False


def proved_again(aside: Knowledge, statement: Statement) -> Derived | None:
    """The statement that is being proved, in a fork of the same context that has learnt more."""
    aside.notes["pending"].discard((statement.form, aside.context, Effort.FULL))
    return aside.prove(statement)


def by_links(knowledge: Knowledge, statement: Statement, effort: Effort) -> Derived | None:
    """An inequality with one determinant gains nothing from writing it in another way."""
    shown = matrices_in(knowledge.normal(statement.expr)) if statement.expr.is_number else []
    if len(shown) < (2 if statement.relation == ">=" else 1):
        return None
    aside, count = knowledge.fork(), 0
    while count < _MOST_MATRICES and _link(aside, aside.normal(statement.expr)):
        count += 1
    return proved_again(aside, statement) if count else None
