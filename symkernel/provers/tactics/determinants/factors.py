"""The normal form of a determinant: a product of determinants that no law makes simpler.

Numbers and square factors are taken out, inverses are cleared, and updates go to the space where Woodbury's formula
takes the inverse. So the determinant after a step is that before it, times a number.
"""

from __future__ import annotations

from symkernel.checker.expressions import Expr, dimension, identity, number, of_word, total
from symkernel.checker.facts import Statement
from symkernel.checker.letters import direct_sum, features
from symkernel.checker.nodes import Letter
from symkernel.provers.algebra.equations import define
from symkernel.provers.algebra.evident import weight_sign
from symkernel.provers.algebra.inverses import conjugated, inverse_of, regular, updates
from symkernel.provers.algebra.knowledge import AstrayError, Knowledge, prepares, restated
from symkernel.provers.algebra.shapes import coefficients, level, plain, word_order
from symkernel.provers.derived import Derived, by
from symkernel.provers.tactics.determinants.blocks import by_blocks, inclusions
from symkernel.provers.tactics.determinants.entries import by_entries
from symkernel.provers.tactics.determinants.folds import det_of_diagonal
from symkernel.provers.tactics.determinants.laws import of_product, of_quotient, of_turned, of_update
from symkernel.provers.tactics.determinants.links import splits
from symkernel.provers.tactics.determinants.numbers import prime_factors, without
from symkernel.provers.tactics.determinants.signs import sign_of

_MOST_UPDATES, _MOST_TERMS = 3, 80


def _of_power(knowledge: Knowledge, form: Expr) -> Derived | None:
    """The determinant of c I is c to the power of the dimension."""
    if list(coefficients(form)) != [()]:
        return None
    base, one = coefficients(form)[()], identity(form.rows)
    if len(spaces := [own.columns for own in inclusions(knowledge, form.rows)]) > 1:
        first, second = spaces[0], direct_sum(tuple(spaces[1:]))
        sizes = restated(Statement(dimension(form.rows), "==", dimension(first) + dimension(second)))
        return by("power", base, form.rows, first, second, sizes, reason="a sum of exponents")
    found = prime_factors(base)
    if [k for _, k in found] == [1]:
        return None
    factor, k = found[0]
    if k > 0:
        return of_product(knowledge, form, factor * one, without(found, factor) * one)
    is_one = restated(Statement(one, "==", one))
    return of_quotient(form, by("invertible", factor * one, factor**-1 * one, is_one), is_left=True)


def _of_multiple(knowledge: Knowledge, form: Expr) -> Derived | None:
    """A number that divides every term is taken out, and so is a positive unit beside the least word."""
    found = {word: prime_factors(own) for word, own in coefficients(form).items()}
    least, one = min(found, key=word_order), identity(form.rows)
    for factor, k in found[least] if least or len(found) > 1 else ():
        if factor.is_unit and (factor != number(-1) or len(found) == 1):
            return of_product(knowledge, form, factor**k * one, factor**-k * form)
        if all(factor in dict(own) for own in found.values()):
            terms = (without(own, factor) * of_word(word, form.rows) for word, own in found.items())
            return of_product(knowledge, form, factor * one, total(terms, form.rows, form.rows))
    return None


def _of_common_factor(knowledge: Knowledge, form: Expr) -> Derived | None:
    """Every word starts, or ends, with the same square matrix."""
    for own in (form, form.T):
        found = coefficients(own)
        first = next(iter(found))
        k = next((k for k, letter in enumerate(first, 1) if letter.columns is form.rows), 0)
        if k and all(word[:k] == first[:k] for word in found) and list(found) != [first[:k]]:
            rest = total((c * of_word(word[k:], form.rows) for word, c in found.items()), form.rows, form.rows)
            return of_product(knowledge, own, of_word(first[:k], form.rows), rest)
    return None


def _inverses(form: Expr) -> dict[Letter, int]:
    """How often each inverse occurs in one word, at most."""
    words = [[plain(x) for x in word if plain(x).kind == "inverse"] for _, word in form.terms]
    return {x: max(own.count(x) for own in words) for word in words for x in word}


def _of_fraction(knowledge: Knowledge, form: Expr) -> Derived | None:
    """A product with a matrix whose inverse occurs may have fewer inverses."""
    found = _inverses(form)
    matrices = [x.args[0] for x in found if x.rows is x.columns is form.rows]
    for other in dict.fromkeys(own for matrix in matrices for own in (matrix, matrix.T)):
        if (fact := regular(knowledge, other)) is None:
            continue
        for is_left, product in ((True, other * form), (False, form * other)):
            if sum(_inverses(knowledge.normal(product)).values()) < sum(found.values()):
                return of_quotient(form, fact, is_left)
    return None


def _of_inner_inverse(knowledge: Knowledge, form: Expr) -> Derived | None:
    """I + U R V gives way to I + R V U, where the inverse R can be cleared, unless Woodbury's formula leads back."""
    for u, v in splits(form) if _inverses(form) else ():
        if (
            level(v.rows) <= level(u.rows)
            and form == identity(u.rows) + u * v
            and _of_fraction(knowledge, knowledge.normal(identity(v.rows) + v * u))
        ):
            return of_turned(knowledge, form, u, v)
    return None


def _of_update(knowledge: Knowledge, form: Expr) -> Derived | None:
    for u, c, v in updates(knowledge, form)[:_MOST_UPDATES]:
        if outer := inverse_of(knowledge, rest := form - u * c * v):
            return of_update(knowledge, form, rest, outer, u, c * v)
    return None


def _of_semidefinite_factor(knowledge: Knowledge, form: Expr) -> Derived | None:
    """With W as C C*, the matrix I + W V gives way to I + C* V C, which is symmetric if V is."""
    for own in (form, form.T) if form != form.T else ():
        for u, v in splits(own):
            fits = u.rows is u.columns and v == v.T and own == identity(u.rows) + u * v
            if fits and u.letter and (sign := weight_sign(knowledge, u.letter)):
                knowledge.learn(by("factor", sign, reason="writing a semidefinite matrix as a square"))
                return of_turned(knowledge, own, features(u), features(u).T * v)
    return None


def _of_conjugate(knowledge: Knowledge, form: Expr) -> Derived | None:
    """An orthogonal U drops out of U M U*."""
    found = conjugated(knowledge, form)
    return found and of_turned(knowledge, form, found[0], (found[1] - identity(found[1].rows)) * found[0].T)


def _of_direct_sum(knowledge: Knowledge, form: Expr) -> Derived | None:
    return (by_blocks(knowledge, form) or by_entries(knowledge, form)) if form.rows.kind == "direct sum" else None


def _of_steps(knowledge: Knowledge, form: Expr) -> Derived | None:
    return by_blocks(knowledge, form) if form.rows.kind == "steps" else None


_LAWS = (
    _of_power,
    _of_direct_sum,
    _of_conjugate,
    det_of_diagonal,
    _of_multiple,
    _of_common_factor,
    _of_fraction,
    _of_update,
    _of_inner_inverse,
    _of_steps,
    _of_semidefinite_factor,
)


@prepares("det")
def _determinant(knowledge: Knowledge, letter: Letter) -> bool:
    form = letter.args[0]
    if knowledge.normal(form) != form or not form:
        return True  # The letter with the normal form for its argument is prepared next.
    for law in _LAWS if len(form.terms) <= _MOST_TERMS else ():
        try:
            if equation := law(knowledge, form):
                define(knowledge, equation)
                return True
        except AstrayError:
            continue
    if sign := sign_of(knowledge, form):
        knowledge.learn(sign)
    return False
