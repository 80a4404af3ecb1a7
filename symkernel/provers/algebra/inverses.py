"""Inverses. One is guessed, mostly by Woodbury's formula, and verified by multiplying out. Otherwise it gets rules."""

from __future__ import annotations

from collections.abc import Iterator

from symkernel.checker.expressions import Expr, Word, identity, number, of_letter, of_word, total, transposed
from symkernel.checker.facts import Statement
from symkernel.checker.letters import inverse, part, unit
from symkernel.checker.nodes import ONE, Letter, Space
from symkernel.provers.algebra.equations import define, orient
from symkernel.provers.algebra.evident import evident, parts_of
from symkernel.provers.algebra.knowledge import LEARNERS, Effort, Knowledge, prepares, restated, times
from symkernel.provers.algebra.shapes import coefficients, level, occurs, plain, ratio
from symkernel.provers.derived import Derived, by, each_by

_MOST_UPDATES, _DEEPEST = 3, 6


def _learn(knowledge: Knowledge, fact: Derived) -> bool:
    """A matrix is invertible if its determinant is not 0."""
    letter = fact.expr.letter
    if letter is not None and letter.kind == "det" and fact.relation in ("!=", ">"):
        nonzero = fact if fact.relation == "!=" else by("regular", fact)
        knowledge.regular.append(by("nonsingular", letter.args[0], nonzero, reason="its determinant is not 0"))
    return False


LEARNERS.append(_learn)


def _known_regular(knowledge: Knowledge, matrix: Expr) -> Derived | None:
    for fact in knowledge.regular:
        if matrix in (fact.expr, fact.expr.T):
            return fact if fact.expr == matrix else by("transpose", fact)
    return None


def _inverse_sign(knowledge: Knowledge, form: Derived) -> None:
    """The inverse R of a definite P is R* P R."""
    own = inverse(form.expr)
    first, second = each_by("invert", by("regular", form))[:2]
    if own == own.T:
        weak = restated(Statement(own, ">="), by("square", own, form), times(-own, first))
        strict = by(
            "definite", weak, by("invertible", own, form.expr, second), reason="the inverse of a definite matrix"
        )
        knowledge.learn(strict)


def regular(knowledge: Knowledge, matrix: Expr) -> Derived | None:
    """That a matrix is invertible. Its inverse then has its rules."""
    found: dict[Expr, Derived | None] = knowledge.notes.setdefault("inverted", {})
    failed: dict[Expr, object] = knowledge.notes.setdefault("not inverted", {})
    if matrix.is_number:
        return knowledge.prove(Statement(matrix, "!="), Effort.SIDE)
    if matrix in found or matrix.T in found:
        return found[matrix] if matrix in found else (fact := found[matrix.T]) and by("transpose", fact)
    state = knowledge.context, len(knowledge.regular), len(knowledge.signs)
    if failed.get(matrix) == state or list(found.values()).count(None) > _DEEPEST:
        return None
    found[matrix] = None  # While it is being inverted, nothing may build on its inverse.
    try:
        fact = _inverted(knowledge, matrix)
    finally:
        del found[matrix]
    if fact is None:
        failed[matrix] = knowledge.context, len(knowledge.regular), len(knowledge.signs)
    else:
        found[matrix] = fact
    return fact


def _inverted(knowledge: Knowledge, matrix: Expr) -> Derived | None:
    own, one, form = inverse(matrix), identity(matrix.rows), knowledge.normal(matrix)
    if matrix == one:
        return by("regular", by("positive", number(1), one))
    definite = knowledge.prove(Statement(matrix, ">"), Effort.SIDE) if form == form.T else None
    fact = by("regular", definite, reason="it is definite") if definite else _known_regular(knowledge, matrix)
    for guess, reason in _guesses(knowledge, matrix, form, fact):
        if own.letter and not occurs(own.letter, knowledge.normal(guess)):
            if product := knowledge.conclude(
                Statement(matrix * knowledge.normal(guess), "==", one), (), "multiplying out"
            ):
                guess = knowledge.normal(guess)
                fact = fact or by("invertible", matrix, guess, product, reason="it has an inverse")
                left = each_by("invert", fact)[1]
                parts = times(-own, product), times(number(1), left, guess)
                _settle(knowledge, own, definite)
                define(knowledge, restated(Statement(own, "==", guess), *parts, reason=reason))
                return fact
    if fact is not None:
        _settle(knowledge, own, definite)
        for equation in each_by("invert", fact, reason="it is the inverse")[: 2 - (matrix == matrix.T)]:
            knowledge.learn(equation)
    return fact


def _settle(knowledge: Knowledge, own: Expr, definite: Derived | None) -> None:
    knowledge.prepared[plain(own.letters[0])] = True
    if definite:
        _inverse_sign(knowledge, definite)


def inverse_of(knowledge: Knowledge, matrix: Expr) -> Expr | None:
    """The inverse as it is best written, if the matrix is shown to have one."""
    if not matrix.is_number and list(coefficients(matrix)) == [()]:
        factor = inverse_of(knowledge, coefficients(matrix)[()])
        return factor and factor * identity(matrix.rows)
    if not matrix or regular(knowledge, matrix) is None:
        return None
    return unit(matrix) ** -1 if matrix.is_number else inverse(matrix)


def _guesses(knowledge: Knowledge, matrix: Expr, form: Expr, fact: Derived | None) -> Iterator[tuple[Expr, str]]:
    if list(coefficients(form)) == [()] and (found := inverse_of(knowledge, form)):
        yield found, "a multiple of the identity"
    inverted = [own for own, known in knowledge.notes["inverted"].items() if known]
    for other in (*inverted, *(own.expr for own in knowledge.regular if fact is None and own.expr.rows is form.rows)):
        for own in (other, other.T) if other.rows is form.rows else ():
            if (factor := ratio(form, knowledge.normal(own))) and (found := inverse_of(knowledge, own)):
                yield factor**-1 * found, "the same matrix, up to a factor"
    if len(form.terms) == 1 and (found := _of_product(knowledge, form)):
        yield found, "the inverse of a product"
    is_hinted = fact is None or not knowledge.is_primal
    for hint in knowledge.notes.get("hints", {}).get(matrix, ()) if is_hinted else ():
        yield hint, "multiplying out"
    for found in woodbury(knowledge, form, matrix if fact else None):
        yield found, "Woodbury's formula"
    if form.rows.kind == "direct sum" and (found := _of_blocks(knowledge, form)):
        yield found, "the inverse by blocks"


def _of_product(knowledge: Knowledge, form: Expr) -> Expr | None:
    ((word, factor),) = coefficients(form).items()
    if len(word) == 1 and plain(word[0]).kind == "inverse":
        inner = plain(word[0]).args[0] if word[0] is plain(word[0]) else plain(word[0]).args[0].T
        return (scale := inverse_of(knowledge, factor)) and regular(knowledge, inner) and scale * inner
    for k in range(factor == number(1), len(word)):
        if word[k].rows is form.rows:
            first = inverse_of(knowledge, factor * of_word(word[:k], form.rows))
            if first and (second := inverse_of(knowledge, of_word(word[k:], form.rows))):
                return second * first
    return None


def updates(knowledge: Knowledge, form: Expr) -> list[tuple[Expr, Expr, Expr]]:
    """Parts U C V of a square matrix that pass through a space of a lower level, those through the lowest first."""
    highest = level(form.rows) - 1 if knowledge.is_primal else 0
    split: dict[tuple[Space, Word], dict[tuple[Word, Word], Expr]] = {}
    for word, factor in coefficients(form).items():
        through = min((x.rows for x in word[1:] if level(x.rows) <= highest), key=level, default=None)
        if places := [k for k, x in enumerate(word) if k and x.rows is through]:
            ends = word[: places[0]], word[places[-1] :]
            split.setdefault((word[places[0]].rows, word[places[0] : places[-1]]), {})[ends] = factor
    found = []
    for (through, middle), terms in sorted(split.items(), key=lambda pair: level(pair[0][0])):
        (u, v), pivot = max(terms.items(), key=lambda pair: (pair[1].is_unit, pair[0][0] == transposed(pair[0][1])))
        shares = {ends: factor * pivot**-1 for ends, factor in terms.items()} if pivot.is_unit else {(u, v): number(1)}
        left = total((c * of_word(own, ONE) for (own, end), c in shares.items() if end == v), form.rows, through)
        right = total((c * of_word(own, ONE) for (end, own), c in shares.items() if end == u), through, form.rows)
        found.append((left, pivot * of_word(middle, through), right))
    return found


def woodbury(knowledge: Knowledge, form: Expr, matrix: Expr | None) -> Iterator[Expr]:
    """Inverses of A + U C V from that of A. If the matrix is known to be invertible, so is the inner one."""
    known = [knowledge.rewritten(own) for own, fact in knowledge.notes["inverted"].items() if fact]
    found = [(form - u * c * v, u, c, v) for u, c, v in updates(knowledge, form)]
    found.sort(key=lambda own: not any(ratio(own[0], other) for other in known))
    for rest, u, c, v in found[:_MOST_UPDATES]:
        if (outer := inverse_of(knowledge, rest)) is None:
            continue
        turned = None if list(coefficients(c)) == [()] else inverse_of(knowledge, c)
        first, v = (identity(c.rows), c * v) if turned is None else (knowledge.normal(turned), v)
        inner = first + v * outer * u
        if matrix is not None and not evident(knowledge, Statement(inner, ">")):
            _inner_from_outer(knowledge, matrix, inner, u, v, identity(c.rows) if turned is None else c)
        if found_inner := inverse_of(knowledge, inner):
            yield outer - outer * u * found_inner * v * outer


def _inner_from_outer(knowledge: Knowledge, matrix: Expr, inner: Expr, u: Expr, v: Expr, c: Expr) -> None:
    """The inverse of C⁻¹ + V A⁻¹ U is C - C V P⁻¹ U C."""
    fact = _known_regular(knowledge, matrix) or knowledge.prove(Statement(matrix, ">"), Effort.SIDE)
    if fact is None:
        return
    fact, own = fact if fact.relation == "!=" else by("regular", fact), inverse(matrix)
    other, rest = c - c * v * own * u * c, knowledge.normal(matrix) - u * c * v
    outer = inverse_of(knowledge, rest)
    assert outer is not None
    aside = knowledge.fork()
    aside.prepared[plain(own.letters[0])] = True
    part_ = times(-v * outer, by("invert", fact), u * c)
    if product := aside.conclude(Statement(inner * other, "==", identity(inner.rows)), [part_], "multiplying out"):
        knowledge.regular.append(by("invertible", inner, other, product, reason="it has an inverse"))
        if (definite := evident(aside, Statement(matrix, ">"))) and inner.is_number:
            _inverse_sign(aside, definite)
            if positive := evident(aside, Statement(other, ">")):
                square = by("square", inner, positive)
                weak = restated(Statement(inner, ">="), square, times(-inner, product))
                knowledge.learn(by("definite", weak, knowledge.regular[-1]))


def _of_blocks(knowledge: Knowledge, form: Expr) -> Expr | None:
    """Gauss's elimination by blocks: the inverse is a sum of one term for each pivot."""
    found, one = Expr(form.rows, form.rows), identity(form.rows)
    for k in range(len(form.rows.args[0])):
        e = part(form.rows, k)
        u, v = (one - found * form) * e, e.T * (one - form * found)
        if (pivot := inverse_of(knowledge, knowledge.normal(e.T * form * u))) is None:
            return None
        found = knowledge.normal(found + u * pivot * v)
    return found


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
    if matrix not in knowledge.notes.get("inverted", ()):
        penrose(knowledge, own, matrix)
    return False


def penrose(knowledge: Knowledge, own: Expr, matrix: Expr) -> None:
    """The rules of a pseudo-inverse. That of a sum of squares X X* also keeps each X."""
    equations = each_by("definition", own, reason="Penrose's equations")
    if matrix == matrix.T and (form := knowledge.prove(Statement(matrix, ">="), Effort.SIDE)):
        knowledge.learn(restated(Statement(own, ">="), by("square", own, form), times(number(-1), equations[1])))
        projection = identity(matrix.rows) - matrix * own
        vanishes = times(number(-1), equations[0])
        for equation in kept_by(knowledge, projection, matrix, vanishes):
            knowledge.learn(equation)
    for equation in equations:
        orient(knowledge, equation)


def kept_by(knowledge: Knowledge, left: Expr, form: Expr, vanishes: Derived) -> Iterator[Derived]:
    """If N P is 0, and P is a sum of squares X* W X with a definite W, then each N X* is 0."""
    parts = parts_of(knowledge, form) or parts_of(knowledge, knowledge.normal(form)) or []
    for own in parts:
        square = own.arguments[1] if own.rule == "scale" and own.arguments[0].relation == ">" else own
        if square.rule != "square" or square.arguments[1].rule != "positive":
            continue
        factor = square.arguments[0] * left.T
        traces = [by("trace", by("square", left.T, other)) for other in parts if other is not own]
        zero = by("trace", times(number(-1), vanishes, left.T))
        norm, scale = (
            by("trace", by("square", left.T, square)),
            own.arguments[0].expr if square is not own else number(1),
        )
        if scale.is_unit and (below := knowledge.conclude(Statement(-scale * norm.expr, ">="), [*traces, zero])):
            nothing = by("antisymmetry", by("trace", by("square", left.T, own)), below)
            yield by("cancel", factor, times(scale**-1, nothing), reason="a sum of squares is 0 only if each is")
