"""The rules of an `inverse` letter. If its matrix is not shown to be invertible, they are Penrose's equations."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from symkernel.checker.expressions import Expr, identity, number, of_letter, of_word, transposed
from symkernel.checker.facts import Statement
from symkernel.checker.letters import inverse, unit
from symkernel.checker.nodes import Letter
from symkernel.provers.algebra.completion import complete
from symkernel.provers.algebra.equations import define
from symkernel.provers.algebra.inverses import inverse_of, regular
from symkernel.provers.algebra.knowledge import Effort, Knowledge, prepares, restated, times
from symkernel.provers.algebra.ranges import kept_by
from symkernel.provers.algebra.shapes import coefficients, level, occurs, plain, ratio
from symkernel.provers.derived import Derived, by, each_by

_PLUS, _MINUS = number(1), number(-1)


@prepares("inverse")
def _inverse(knowledge: Knowledge, letter: Letter) -> bool:
    own, matrix = of_letter(letter), letter.args[0]
    if matrix.is_number and (fact := regular(knowledge, matrix)):
        first, _, equation = each_by("invert", fact)
        value = unit(matrix) ** -1
        define(knowledge, restated(Statement(own, "==", value), times(value, first), times(value * own, equation)))
        return True
    if matrix.rows is matrix.columns and regular(knowledge, matrix):
        return True
    known: list[Expr] = knowledge.notes.setdefault("pseudo-inverted", [])
    if matrix not in knowledge.notes.get("inverted", ()) and matrix not in known:
        if not any(_is_put(knowledge, own, matrix, guess) for guess in _guesses(knowledge, matrix)):
            _penrose(knowledge, own, matrix)
        known.append(matrix)
    return False


def _penrose(knowledge: Knowledge, own: Expr, matrix: Expr) -> None:
    """The pseudo-inverse of a sum of squares X X* also keeps each X."""
    first, second, *symmetries = each_by("definition", own, reason="Penrose's equations")
    for equation in (*symmetries, first, second, times(_PLUS, first, own)):
        knowledge.learn(equation)
    if matrix == matrix.T and (form := knowledge.prove(Statement(matrix, ">="), Effort.SIDE)):
        knowledge.learn(restated(Statement(own, ">="), by("square", own, form), times(_MINUS, second)))
        for equation in kept_by(knowledge, identity(matrix.rows) - matrix * own, matrix, times(_MINUS, first)):
            knowledge.learn(equation)


def _guesses(knowledge: Knowledge, matrix: Expr) -> Iterator[Expr]:
    form, known = knowledge.normal(matrix), list(knowledge.notes["pseudo-inverted"])
    if not form or (form == form.T and knowledge.normal(form * form) == form):
        yield form.T
    if matrix.letter is not None and (inner := plain(matrix.letter)).kind == "inverse":
        yield inner.args[0] if inner is matrix.letter else inner.args[0].T
    for other in (own for each in known for own in (each, each.T)):
        if factor := ratio(form, knowledge.normal(other)):
            yield factor**-1 * inverse(other)
    if form != form.T:
        roots = sorted([form, form.T], key=lambda own: level(own.columns))
        inverses = [(root, found) for root in roots if (found := inverse_of(knowledge, root.T * root))]
        for root, found in inverses or [(roots[0], inverse(roots[0].T * roots[0]))]:
            yield found * root.T if root is form else root * found
    elif len(form.terms) == 1:
        ((word, factor),) = coefficients(form).items()
        root = of_word(word[: len(word) // 2], form.rows)
        if factor.is_unit and word[: len(word) // 2] == transposed(word[len(word) // 2 :]):
            is_known = any(ratio(knowledge.normal(root.T * root), knowledge.normal(own)) for own in known)
            if is_known or (level(root.columns) < level(root.rows) and regular(knowledge, root.T * root)):
                yield factor**-1 * root * inverse(root.T * root) ** 2 * root.T


def _is_put(knowledge: Knowledge, own: Expr, matrix: Expr, guess: Expr) -> bool:
    """Rewrite the pseudo-inverse to the guess, if that meets Penrose's equations, which have but one solution."""
    guess = knowledge.normal(guess)
    left, right = matrix * guess, guess * matrix
    if occurs(own.letters[0], guess):
        return False
    theirs = []
    for one, other in ((left * matrix, matrix), (right * guess, guess), (left.T, left), (right.T, right)):
        if knowledge.cleared(one - other)[1]:
            complete(knowledge, one - other)
        if (equation := knowledge.conclude(Statement(one, "==", other))) is None:
            return False
        theirs.append(equation)
    ours = each_by("definition", own)
    turned = [[by("transpose", each[k]) for k in (0, 1, 3)] for each in (theirs, ours)]
    parts = _absorbed(matrix, own, ours, guess, theirs)
    parts += [
        times(_MINUS, by("transpose", part)) for part in _absorbed(matrix.T, guess.T, turned[0], own.T, turned[1])
    ]
    define(knowledge, restated(Statement(own, "==", guess), *parts, reason="it meets Penrose's equations"))
    return True


def _absorbed(a: Expr, x: Expr, of_x: Sequence[Derived], w: Expr, of_w: Sequence[Derived]) -> list[Derived]:
    """Equations that add up to X - X A W, if both X and W meet the first three of Penrose's equations for A."""
    return [
        times(_PLUS, of_x[1], a * w - identity(a.rows)),
        times(x, of_x[2], (a * w).T - identity(a.rows)),
        times(-x * x.T, by("transpose", of_w[0])),
        times(x * a * x, of_w[2]),
    ]
