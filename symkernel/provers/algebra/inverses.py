"""Inverses. One is guessed, mostly by Woodbury's formula, and verified by multiplying out. Otherwise it gets rules."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from symkernel.checker.expressions import Expr, Word, identity, number, of_word, total, transposed
from symkernel.checker.facts import Statement
from symkernel.checker.letters import inverse, part, unit
from symkernel.checker.nodes import ONE, Space
from symkernel.checker.tensors import kronecker
from symkernel.provers.algebra.completion import complete
from symkernel.provers.algebra.equations import define
from symkernel.provers.algebra.evident import evident
from symkernel.provers.algebra.knowledge import LEARNERS, Effort, Knowledge, restated, times
from symkernel.provers.algebra.shapes import coefficients, kronecker_factors, level, occurs, plain, ratio
from symkernel.provers.derived import Derived, by, each_by

_MOST_UPDATES, _DEEPEST = 3, 6


def _learn(knowledge: Knowledge, fact: Derived) -> bool:
    """A matrix is invertible if its determinant is not 0."""
    letter = fact.expr.letter
    if letter is not None and letter.kind == "det" and fact.relation in ("!=", ">"):
        nonzero = fact if fact.relation == "!=" else by("regular", fact)
        knowledge.regular.append(by("nonsingular", letter.args[0], nonzero, reason="its determinant is not 0"))
        _learn_definite(knowledge, knowledge.signs, knowledge.regular[-1:])
    if not fact.expr.is_number:
        _learn_definite(knowledge, [fact], knowledge.regular)
    if fact.rule == "hypothesis" and fact.relation == "==" and len(words := coefficients(fact.expr)) == 2:
        word, factor = max(words, key=len), words.get((), number(0))
        for k in (k for k in range(1, len(word)) if word[k].rows is word[0].rows and factor.is_unit):
            first, second = (of_word(own, ONE) for own in (word[:k], word[k:]))
            _learn_inverses(knowledge, first, -words[word] * factor**-1 * second, times(-(factor**-1), fact))
    return False


def _learn_definite(knowledge: Knowledge, signs: Sequence[Derived], regulars: Sequence[Derived]) -> None:
    """A semidefinite matrix that is invertible is definite."""
    pairs = [(sign, own) for sign in signs for own in regulars if sign.form == (">=", own.expr)]
    for sign, own in pairs[:1]:
        knowledge.learn(by("definite", sign, own, reason="it is semidefinite and invertible"))


def _learn_inverses(knowledge: Knowledge, first: Expr, second: Expr, product: Derived) -> None:
    """A right inverse of a square matrix is a left inverse too."""
    fact, one = by("invertible", first, second, product, reason="it has an inverse"), identity(first.rows)
    left = each_by("invert", fact)[1]
    parts = times(inverse(first), product, first), times(number(1), left, one - second * first)
    turned = restated(Statement(second * first, "==", one), *parts, reason="a right inverse is a left inverse")
    knowledge.regular += [fact, by("invertible", second, first, turned)]
    hints = knowledge.notes.setdefault("hints", {})
    for own, other in ((first, second), (second, first), (first.T, second.T), (second.T, first.T)):
        hints[own] = [*hints.get(own, ()), other]
    knowledge.learn(turned)


LEARNERS.insert(0, _learn)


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
        if product := _verified(knowledge, matrix, guess := knowledge.normal(guess), is_needed=fact is None):
            fact = fact or by("invertible", matrix, guess, product, reason="it has an inverse")
            parts = times(-own, product), times(number(1), each_by("invert", fact)[1], guess)
            _settle(knowledge, own, definite)
            define(knowledge, restated(Statement(own, "==", guess), *parts, reason=reason))
            return fact
    if fact is None and form != form.T and (gram := evident(knowledge, Statement(matrix * matrix.T, ">"))):
        product = by("invert", by("regular", gram))
        fact = by("invertible", matrix, matrix.T * inverse(gram.expr), product, reason="its Gram matrix is definite")
    if fact is not None:
        _settle(knowledge, own, definite)
        for equation in each_by("invert", fact, reason="it is the inverse")[: 2 - (matrix == matrix.T)]:
            knowledge.learn(equation)
    return fact


def _verified(knowledge: Knowledge, matrix: Expr, guess: Expr, *, is_needed: bool) -> Derived | None:
    product = Statement(matrix * guess, "==", identity(matrix.rows))
    if occurs(inverse(matrix).letters[0], guess):
        return None
    if is_needed and knowledge.cleared(product.expr)[1]:
        complete(knowledge, product.expr)
    return knowledge.conclude(product, (), "multiplying out")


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
    if (turned := conjugated(knowledge, form)) and (found := inverse_of(knowledge, turned[1])):
        yield turned[0] * found * turned[0].T, "an orthogonal change of basis"
    is_hinted = fact is None or not knowledge.is_primal
    for hint in knowledge.notes.get("hints", {}).get(matrix, ()) if is_hinted else ():
        yield hint, "multiplying out"
    for found in woodbury(knowledge, form, matrix if fact else None):
        yield found, "Woodbury's formula"
    if form.rows.kind == "direct sum" and (found := _of_blocks(knowledge, form)):
        yield found, "the inverse by blocks"
    if fact is None:
        yield from _from_known(knowledge, form)


def _from_known(knowledge: Knowledge, form: Expr) -> Iterator[tuple[Expr, str]]:
    """The last resort, for a matrix that is not yet known to be invertible: its inverse from that of one that is."""

    def is_known(matrix: Expr) -> bool:
        known = [own for fact in knowledge.regular if fact.expr.rows is matrix.rows for own in (fact.expr, fact.expr.T)]
        return any(ratio(knowledge.normal(matrix), knowledge.normal(own)) for own in known)

    for letter in [
        own for own in form.letters if plain(own).kind == "inverse" and own.rows is own.columns is form.rows
    ]:
        matrix = plain(letter).args[0] if letter is plain(letter) else plain(letter).args[0].T
        if is_known(matrix * form) and (found := inverse_of(knowledge, matrix * form)):
            yield found * matrix, "the inverse of a product"
    for word, factor in coefficients(form).items() if knowledge.regular else ():
        rest = form - factor * of_word(word, form.rows)
        if len(rest.terms) > 1 or len(word) < 2 or (outer := inverse_of(knowledge, rest)) is None:
            continue
        for k in range(1, len(word)):
            u, v = factor * of_word(word[:k], ONE), of_word(word[k:], ONE)
            inner = identity(v.rows) + v * outer * u
            if is_known(inner) and (found := inverse_of(knowledge, inner)):
                yield outer - outer * u * found * v * outer, "Woodbury's formula"


def conjugated(knowledge: Knowledge, form: Expr) -> tuple[Expr, Expr] | None:
    """A named orthogonal U and an M, if the matrix is U M U* and each of its words shows that."""
    words = [word for word in coefficients(form) if word]
    if not words or plain(first := words[0][0]).kind != "name":
        return None
    u = of_word((first,), form.rows)
    if not all(len(word) > 2 and word[0] is first and word[-1] is first.T for word in words):
        return None
    is_orthogonal = all(knowledge.rewritten(own * own.T) == identity(own.rows) for own in (u, u.T))
    return (u, knowledge.normal(u.T * form * u)) if is_orthogonal else None


def _of_product(knowledge: Knowledge, form: Expr) -> Expr | None:
    ((word, factor),) = coefficients(form).items()
    if len(word) == 1 and plain(word[0]).kind == "inverse":
        inner = plain(word[0]).args[0] if word[0] is plain(word[0]) else plain(word[0]).args[0].T
        return scale * inner if (scale := inverse_of(knowledge, factor)) and regular(knowledge, inner) else None
    if len(word) == 1 and plain(word[0]).kind == "kronecker":
        a, b = kronecker_factors(word[0])
        if a.rows is a.columns and (left := inverse_of(knowledge, factor * a)) and (right := inverse_of(knowledge, b)):
            return kronecker(left, right)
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
