"""Signs that are not known yet and often help: the order of two inverses, and an operator below its trace."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations, islice

from symkernel.checker.expressions import Expr, number, of_letter, of_word, trace, transposed
from symkernel.checker.facts import Statement
from symkernel.checker.letters import features, inverse
from symkernel.checker.nodes import Letter
from symkernel.provers.algebra.evident import monomial_sign, scaled, unity, weight_sign
from symkernel.provers.algebra.knowledge import Effort, Knowledge, restated, times
from symkernel.provers.algebra.shapes import coefficients, letters_in
from symkernel.provers.derived import Derived, by
from symkernel.provers.tactics.squares.strictness import inverted

_MOST_PAIRS, _MOST_TRACES = 6, 8


def _scales(knowledge: Knowledge, first: Expr, second: Expr) -> Iterator[Derived]:
    """Positive numbers by which to multiply the first matrix: 1, and that which gives it the second's ridge."""
    yield unity(number(1))
    own, other = (coefficients(knowledge.normal(matrix)).get(()) for matrix in (first, second))
    if own and other and own != other and own.is_unit and other.is_unit:
        (((monomial, _), c),) = (other * own**-1).terms.items()
        if c > 0 and (sign := monomial_sign(knowledge, monomial)) and sign.relation == ">":
            yield scaled(by("positive", number(c), number(1)), sign)


def inverses_reversed(larger: Derived, smaller: Derived, gap: Derived, scale: Derived | None = None) -> Derived:
    """If the gap P - c Q is semidefinite, so is S - c R, for the inverses R and S of the definite P and Q.

    It is the square of S - c R with the weight Q, plus c times that of R with the gap.
    """
    scale = scale or unity(number(1))
    r, s, (left, right, _) = scale.expr * inverse(larger.expr), inverse(smaller.expr), inverted(smaller)
    zeros = times(r - s, left), times(number(1), right, r), times(-r, inverted(larger)[0])
    squares = by("square", s - r, smaller), scaled(scale, by("square", inverse(larger.expr), gap))
    return restated(Statement(s, ">=", r), *squares, *zeros, reason="reversing the order for the inverses")


def _inverses_in(form: Expr) -> set[Letter]:
    return {own for own in letters_in(form) if own.kind == "inverse"}


def orders_of_inverses(knowledge: Knowledge, form: Expr) -> Iterator[Derived]:
    """For the inverses in the form, and for those that Woodbury's formula has written in terms of these."""
    present = _inverses_in(form)
    matrices = [own.args[0] for own in sorted(present, key=lambda own: own.key)]
    for own in knowledge.notes.get("inverted", ()):
        if own not in matrices and set() < _inverses_in(knowledge.rewritten(inverse(own))) <= present:
            matrices.append(own)
    pairs = ((p, q) for p, q in combinations(matrices, 2) if p.rows is q.rows and p == p.T and q == q.T)
    for pair in islice(pairs, _MOST_PAIRS):
        first, second = (knowledge.prove(Statement(own, ">"), Effort.SIDE) for own in pair)
        for p, q in ((first, second), (second, first)) if first and second else ():
            for scale in _scales(knowledge, p.expr, q.expr):
                if gap := knowledge.prove(Statement(q.expr, ">=", scale.expr * p.expr), Effort.SIDE):
                    yield from (inverses_reversed(q, p, gap, scale), gap)


def _projected(vector: Expr, weight: Derived | None) -> Derived:
    """Schwarz's inequality as one of operators: W x x* W is below (x* W x) W."""
    if weight is None:
        return by("below_trace", by("square", vector.T, unity(vector.T)), reason="the Cauchy–Schwarz inequality")
    root, w = features(weight.expr), weight.expr
    part = by("square", root.T, _projected(root.T * vector, None))
    sides = vector.T * w * vector * w, ">=", w * vector * vector.T * w
    return by("combine", *sides, (part,), (by("factor", weight),), reason="the Cauchy–Schwarz inequality")


def _below_atom(knowledge: Knowledge, atom: Letter) -> Iterator[Derived]:
    """The operators that a trace or a closed word bounds, wherever its word reads X* W X."""
    word = atom.args[0]
    for own in dict.fromkeys(word[k:] + word[:k] for k in range(len(word) if atom.kind == "trace" else 1)):
        half, middle = own[(len(own) + 1) // 2 :], own[len(own) // 2 : (len(own) + 1) // 2]
        weight = weight_sign(knowledge, middle[0]) if middle else None
        if own[: len(own) // 2] != transposed(half) or (middle and weight is None):
            continue
        factor = of_word(half, own[-1].columns)
        if atom.kind == "trace":
            yield by("below_trace", by("square", factor, weight or unity(factor)))
        elif weight is None or weight.expr == of_letter(middle[0]):
            yield _projected(factor, weight)


def _bounding_atoms(knowledge: Knowledge, form: Expr) -> Iterator[Letter]:
    """The traces and closed words that multiply another or an operator, or divide, or that a hypothesis bounds."""
    for monomial, _ in form.terms:
        own = [atom for atom, k in monomial if atom.kind in ("closed", "trace") for _ in range(k)]
        yield from own if len(own) > form.is_number else ()
    for unit in (own for own in form.letters if own.kind == "unit"):
        yield from (own for own in unit.args[0].letters if own.kind in ("closed", "trace"))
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
