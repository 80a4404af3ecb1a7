"""Signs that are not known yet and often help: the order of two inverses, and an operator below its trace."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations, islice, permutations

from symkernel.checker.expressions import Expr, identity, number, of_letter, of_word, trace
from symkernel.checker.facts import Statement
from symkernel.checker.letters import features, inverse, unit
from symkernel.checker.nodes import ONE, Letter
from symkernel.provers.algebra.evident import evident, palindrome, scaled, unity, weight_sign
from symkernel.provers.algebra.knowledge import Effort, Knowledge, restated, times
from symkernel.provers.algebra.shapes import coefficients, letters_in
from symkernel.provers.derived import Derived, by
from symkernel.provers.tactics.squares.strictness import inverted

_MOST_PAIRS, _MOST_TRACES = 6, 8
_REVERSAL, _BY_TRACE = "reversing the order for the inverses", "bounding a semidefinite matrix by its trace"


def _ridge(knowledge: Knowledge, matrix: Expr) -> Expr | None:
    """The coefficient of the identity in the matrix, as a unit, if it is positive."""
    own = coefficients(knowledge.normal(matrix)).get(())
    if own is None or not knowledge.prove(Statement(own, ">"), Effort.EVIDENT):
        return None
    return found if (found := knowledge.normal(unit(own))).is_unit else None


def _scales(knowledge: Knowledge, first: Expr, second: Expr) -> Iterator[Derived]:
    """Positive numbers by which to multiply the first matrix: 1, and that which gives it the second's ridge."""
    yield unity(number(1))
    own, other = _ridge(knowledge, first), _ridge(knowledge, second)
    if own and other and own != other and (sign := evident(knowledge, Statement(other * own**-1, ">"))):
        yield sign


def inverses_reversed(larger: Derived, smaller: Derived, gap: Derived, scale: Derived | None = None) -> Derived:
    """If the gap P - c Q is semidefinite, so is S - c R, for the inverses R and S of the definite P and Q.

    It is the square of S - c R with the weight Q, plus c times that of R with the gap.
    """
    scale = scale or unity(number(1))
    r, s, (left, right, _) = scale.expr * inverse(larger.expr), inverse(smaller.expr), inverted(smaller)
    zeros = times(r - s, left), times(number(1), right, r), times(-r, inverted(larger)[0])
    squares = by("square", s - r, smaller), scaled(scale, by("square", inverse(larger.expr), gap))
    return restated(Statement(s, ">=", r), *squares, *zeros, reason=_REVERSAL)


def _inverses_in(form: Expr) -> set[Letter]:
    return {own for own in letters_in(form) if own.kind == "inverse"}


def _inverted_near(knowledge: Knowledge, form: Expr) -> list[Expr]:
    """The symmetric matrices whose inverses are in the form, or are written by Woodbury's formula with those."""
    present = _inverses_in(form)
    matrices = [own.args[0] for own in sorted(present, key=lambda own: own.key)]
    for own in knowledge.notes.get("inverted", ()):
        if own not in matrices and set() < _inverses_in(knowledge.rewritten(inverse(own))) <= present:
            matrices.append(own)
    return [own for own in matrices if own == own.T]


def compressions(knowledge: Knowledge, form: Expr) -> Iterator[Derived]:
    """The inverse R of M is above E S E*, if S inverts E* M E: the gap is its own square with the weight M."""
    for whole, inner in permutations(_inverted_near(knowledge, form), 2):
        for e in (of_letter(own) for own in inner.letters if (own.rows, own.columns) == (whole.rows, inner.rows)):
            if whole.rows is inner.rows or knowledge.normal(e.T * whole * e - inner):
                continue
            if all(definite := [knowledge.prove(Statement(own, ">"), Effort.SIDE) for own in (whole, inner)]):
                order = Statement(inverse(whole), ">=", e * inverse(inner) * e.T)
                square = by("square", order.expr, definite[0])
                yield from filter(None, [knowledge.conclude(order, [square], "completing the square")])


def orders_of_inverses(knowledge: Knowledge, form: Expr) -> Iterator[Derived]:
    pairs = ((p, q) for p, q in combinations(_inverted_near(knowledge, form), 2) if p.rows is q.rows)
    for pair in islice(pairs, _MOST_PAIRS):
        first, second = (knowledge.prove(Statement(own, ">"), Effort.SIDE) for own in pair)
        for p, q in ((first, second), (second, first)) if first and second else ():
            for scale in _scales(knowledge, p.expr, q.expr):
                if gap := knowledge.prove(Statement(q.expr, ">=", scale.expr * p.expr), Effort.SIDE):
                    yield inverses_reversed(q, p, gap, scale)
                    yield from [gap] * any(word for _, word in knowledge.normal(gap.expr).terms)


def inverted_matrices(knowledge: Knowledge, form: Expr) -> Iterator[Derived]:
    """That the matrices whose inverses are in the form are definite. With one as its weight, a single square may do."""
    for letter in sorted(_inverses_in(form), key=lambda own: own.key):
        if len(knowledge.normal(matrix := letter.args[0]).terms) > 1 and matrix == matrix.T:
            yield from filter(None, [knowledge.prove(Statement(matrix, ">"), Effort.SIDE)])


def below_ridges(knowledge: Knowledge, form: Expr) -> Iterator[Derived]:
    """The inverse R of P = c I + W is below I/c, if W is semidefinite: I/c - R is (W R)²/c + R W R."""
    for letter in sorted(_inverses_in(form), key=lambda own: own.key):
        matrix, r = letter.args[0], of_letter(letter)
        ridge = _ridge(knowledge, matrix) if matrix == matrix.T else None
        if ridge and (sign := evident(knowledge, Statement(ridge**-1, ">"))):
            one = identity(matrix.rows)
            if rest := knowledge.prove(Statement(matrix, ">=", ridge * one), Effort.SIDE):
                parts = scaled(sign, by("square", rest.expr * r, unity(one))), by("square", r, rest)
                if fact := knowledge.conclude(Statement(sign.expr * one, ">=", r), parts, _REVERSAL):
                    yield fact


def residuals(knowledge: Knowledge, form: Expr) -> Iterator[Derived]:
    """I - X R X* is semidefinite if R inverts X* X and more. It projects, or is the posterior's covariance."""
    for letter in sorted(_inverses_in(form), key=lambda own: own.key):
        for word, c in coefficients(knowledge.normal(letter.args[0])).items():
            halves = palindrome(knowledge, word) if word and len(word) % 2 == 0 and letter is letter.T else None
            if halves and (x := of_word(halves[0], ONE)).rows is not ONE:
                residual = Statement(identity(x.rows), ">=", c * x * of_letter(letter) * x.T)
                yield from filter(None, [knowledge.prove(residual, Effort.SIDE)])


def _below_trace(form: Derived, weight: Derived | None) -> Derived:
    """V W V is below tr(W V) V, for semidefinite W and V. With x x* for W, this is Schwarz's inequality."""
    if weight is None:
        return by("below_trace", form, reason=_BY_TRACE)
    root, v = features(weight.expr), weight.expr
    part = by("square", root.T, by("below_trace", by("square", root, form)))
    sides = trace(form.expr * v) * v, ">=", v * form.expr * v
    return by("combine", *sides, (part,), (by("factor", weight),), reason=_BY_TRACE)


def _below_atom(knowledge: Knowledge, atom: Letter) -> Iterator[Derived]:
    """The operators that a trace or a closed word bounds, wherever its word reads X* W X or X* W X V."""
    word = atom.args[0]
    for own in dict.fromkeys(word[k:] + word[:k] for k in range(len(word))):
        outer = weight_sign(knowledge, own[-1]) if own[-1] is own[-1].T else None
        for piece, weight in [(own, None), *[(own[:-1], outer)] * bool(outer and own[:-1])]:
            if piece[0].rows is not ONE and (halves := palindrome(knowledge, piece)):
                factor = of_word(halves[0], piece[-1].columns)
                yield _below_trace(by("square", factor, halves[1] or unity(factor)), weight)


def _bounding_atoms(knowledge: Knowledge, form: Expr) -> Iterator[Letter]:
    """The traces and closed words that multiply another or an operator, or divide, or that a hypothesis bounds."""
    for monomial, _ in form.terms:
        atoms = [atom for atom, k in monomial if atom.kind in ("closed", "trace") for _ in range(k)]
        yield from atoms if len(atoms) > form.is_number else ()
    if any(own.kind == "closed" for own in form.letters):
        yield from (own for own in form.letters if own.kind == "trace")
    for divisor in (own for own in form.letters if own.kind == "unit"):
        yield from (own for own in divisor.args[0].letters if own.kind in ("closed", "trace"))
    for fact in (*knowledge.signs, *knowledge.rules):
        for own in fact.expr.letters if fact.expr.is_number else ():
            is_bounded = fact.expr.terms.get((((own, 1),), ()), 0) < 0 or own is fact.left.letter
            if is_bounded and (own.kind == "trace" or (own.kind == "closed" and fact.relation != "==")):
                yield own


def bounds_by_traces(knowledge: Knowledge, form: Expr, signs: Sequence[Derived]) -> list[Derived]:
    """That W is below tr(W) I, for the W whose trace may matter."""
    atoms = dict.fromkeys(_bounding_atoms(knowledge, form))
    found = [own for atom in atoms for own in _below_atom(knowledge, atom)]
    sums = [own for own in signs if atoms and not own.expr.is_number and len(own.expr.terms) > 1]
    found += [by("below_trace", own) for own in sums if set(knowledge.normal(trace(own.expr)).letters) <= atoms.keys()]
    return found[:_MOST_TRACES]


def about_inverses(knowledge: Knowledge, form: Expr) -> list[Derived]:
    """All the lemmas about the inverses in a normal form."""
    sources = inverted_matrices, orders_of_inverses, compressions, below_ridges, residuals
    return [fact for source in sources for fact in source(knowledge, form)]
