"""Square roots and absolute values go by squaring: P >= N if P >= 0 and P² >= N²."""

from __future__ import annotations

from collections.abc import Iterator

from symkernel.checker.expressions import Expr, of_letter
from symkernel.checker.facts import Statement
from symkernel.checker.nodes import ONE, Letter
from symkernel.provers.algebra.evident import monomial_sign, scaled
from symkernel.provers.algebra.knowledge import Effort, Knowledge, restated
from symkernel.provers.derived import Derived
from symkernel.provers.tactics.scalars.premises import atoms_in, is_function
from symkernel.provers.tactics.scalars.signs import on_a_guess
from symkernel.provers.tactics.scalars.steps import ABSURD, by_contradiction, supposed, weighted

_MOST_SQUARINGS, _MOST_TERMS = 4, 120


def _is_root(atom: Letter) -> bool:
    """A root that is divided by has become a unit."""
    inner = atom.args[0].letter if atom.kind == "unit" else atom
    return inner is not None and is_function(inner, "sqrt", "abs")


def _odd_roots(form: Expr) -> list[Letter]:
    return list({atom: None for monomial, _ in form.terms for atom, k in monomial if k % 2 and _is_root(atom)})


def _larger_sides(knowledge: Knowledge, form: Expr) -> Iterator[Expr]:
    """The positive terms that have roots, or else those with one root, or those without it."""
    rooted = [(key, c) for key, c in form.terms.items() if any(k % 2 and _is_root(atom) for atom, k in key[0])]
    positive = Expr(ONE, ONE, [(key, c) for key, c in rooted if c > 0 and monomial_sign(knowledge, key[0])])
    negative = Expr(ONE, ONE, [(key, c) for key, c in rooted if c < 0 and monomial_sign(knowledge, key[0])])
    yield from (positive, form - negative)
    for root in _odd_roots(form):
        own = Expr(ONE, ONE, [(key, c) for key, c in rooted if dict(key[0]).get(root, 0) % 2])
        yield from (own, form - own)


def from_squares(sign: Derived, squares: Derived, smaller: Expr) -> Derived:
    """If N were the larger, (N - P)(N + P) would be positive."""
    claim = Statement(sign.expr, squares.relation, smaller)
    excess = supposed(claim, False)[1]
    total = restated(Statement(smaller + sign.expr, excess.relation), excess, weighted(2, sign))
    return by_contradiction(claim, restated(ABSURD, scaled(excess, total), squares), "comparing the squares")


def _size(form: Expr) -> tuple[int, int]:
    """Squaring must lessen the number of terms with different roots, or free the roots from under one."""
    kinds = {tuple(atom for atom, k in monomial if k % 2 and _is_root(atom)) for monomial, _ in form.terms}
    return len(kinds - {()}), sum(map(_is_root, atoms_in(*map(of_letter, _odd_roots(form)))))


def by_squaring(knowledge: Knowledge, statement: Statement, effort: Effort) -> Derived | None:
    if statement.relation not in (">=", ">") or not statement.expr.is_number:
        return None
    form, depth = knowledge.normal(statement.expr), knowledge.notes.get("squarings", 0)
    if not _odd_roots(form) or depth >= _MOST_SQUARINGS:
        return None
    sides = [own for own in dict.fromkeys(_larger_sides(knowledge, form)) if own and own != form]
    found = [(own, knowledge.normal(own**2 - (own - form) ** 2)) for own in sides]
    found = [pair for pair in found if _size(pair[1]) < _size(form) and len(pair[1].terms) <= _MOST_TERMS]
    found = [pair for pair in found if not knowledge.prove(Statement(-pair[0], ">="), Effort.EVIDENT)]
    signs = [knowledge.prove(Statement(own, ">="), Effort.SIDE) for own, _ in found]
    knowledge.notes["squarings"] = depth + 1
    try:
        for sign, (larger, _) in sorted(zip(signs, found), key=lambda pair: (pair[0] is None, _size(pair[1][1])))[:2]:
            if sign := sign or on_a_guess(knowledge, Statement(larger, ">=")):
                squares = knowledge.prove(Statement(larger**2, statement.relation, (larger - form) ** 2))
                if squares:
                    return knowledge.conclude(statement, [from_squares(sign, squares, larger - form)])
    finally:
        knowledge.notes["squarings"] = depth
    return None
