"""Signs that are not known yet and often help: the order of two inverses, and an operator below its trace."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations, islice

from symkernel.checker.expressions import Expr, identity, number, of_letter, of_word, trace, transposed
from symkernel.checker.facts import Statement
from symkernel.checker.letters import features, inverse
from symkernel.checker.nodes import Letter
from symkernel.provers.algebra.evident import monomial_sign, scaled, unity, weight_sign
from symkernel.provers.algebra.knowledge import Effort, Knowledge
from symkernel.provers.algebra.shapes import coefficients, letters_in
from symkernel.provers.derived import Derived, by

_MOST_PAIRS, _MOST_TRACES = 6, 8


def _scales(knowledge: Knowledge, first: Expr, second: Expr) -> Iterator[Derived]:
    """Positive numbers by which to multiply the first matrix: 1, and that which gives it the second's ridge."""
    yield unity(number(1))
    own, other = (coefficients(knowledge.normal(matrix)).get(()) for matrix in (first, second))
    if own and other and own != other and own.is_unit and other.is_unit:
        (((monomial, _), c),) = (other * own**-1).terms.items()
        if c > 0 and (sign := monomial_sign(knowledge, monomial)) and sign.relation == ">":
            yield scaled(by("positive", number(c), number(1)), sign)


def _reversed(knowledge: Knowledge, smaller: Derived, larger: Derived, scale: Derived) -> list[Derived]:
    """If c P is below Q, that order and the opposite one of the inverses."""
    p, q, c = smaller.expr, larger.expr, scale.expr
    if (order := knowledge.prove(Statement(q, ">=", c * p), Effort.SIDE)) is None:
        return []
    gap = inverse(p) - c * inverse(q)
    parts = by("square", gap, smaller), scaled(scale, by("square", inverse(q), order))
    found = knowledge.conclude(Statement(inverse(p), ">=", c * inverse(q)), parts, "the reversed order of inverses")
    return [order] if found is None else [found, order]


def orders_of_inverses(knowledge: Knowledge, form: Expr) -> Iterator[Derived]:
    matrices = [own.args[0] for own in dict.fromkeys(letters_in(form)) if own.kind == "inverse"]
    pairs = ((p, q) for p, q in combinations(matrices, 2) if p.rows is q.rows and p == p.T and q == q.T)
    for pair in islice(pairs, _MOST_PAIRS):
        first, second = (knowledge.prove(Statement(own, ">"), Effort.SIDE) for own in pair)
        for p, q in ((first, second), (second, first)) if first and second else ():
            for scale in _scales(knowledge, p.expr, q.expr):
                yield from _reversed(knowledge, p, q, scale)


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


def bounds_by_traces(knowledge: Knowledge, form: Expr, signs: Sequence[Derived]) -> list[Derived]:
    """They help only where a trace or a closed word multiplies another, or an operator."""
    atoms: dict[Letter, None] = {}
    for monomial, _ in form.terms:
        own = [atom for atom, k in monomial if atom.kind in ("closed", "trace") for _ in range(k)]
        atoms |= dict.fromkeys(own if len(own) > form.is_number else ())
    found = [own for atom in atoms for own in _below_atom(knowledge, atom)]
    for sign in signs if atoms else ():
        is_matrix = not sign.expr.is_number and sign.expr != identity(sign.expr.rows)
        if is_matrix and len(sign.expr.terms) > 1 and set(knowledge.normal(trace(sign.expr)).letters) <= atoms.keys():
            found.append(by("below_trace", sign))
    return found[:_MOST_TRACES]
