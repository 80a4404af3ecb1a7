"""A term about an ensemble, expanded by bilinearity into a polynomial in sums over the members, and back.

Vectors are combinations of the target f, the errors e[p] = f - fhat[p], and any given functions.
"""

from __future__ import annotations

from collections.abc import Mapping
from itertools import count

from symkernel.language.building import each, folded_loop, is_scalar_product, literal, product_of, whole_literal, word
from symkernel.language.definitions import by_definition, filled
from symkernel.language.functions import TOTAL
from symkernel.language.operators import COMPARE, NEGATIVE, POWER, SUM
from symkernel.language.sorts import FUNCTION, NUMBER
from symkernel.language.substitution import bound_variable
from symkernel.language.terms import Applied, Binder, Term, Variable
from symkernel.provers.formulas import is_symbol, own_variable
from symkernel.provers.loops import is_count, is_whole
from symkernel.provers.polynomials import (
    MEMBERS,
    PER_MEMBER,
    Factor,
    Monomial,
    Polynomial,
    collected,
    multiplied,
    normal_form,
    plus,
    single,
)
from symkernel.provers.words import unsupported

Indices = Mapping[Term, str]
_TARGET = Factor("vector", ("f",), ("",))
_HIGHEST_POWER = 6


class Expander:
    """With `equal_weights` each weight is 1/n. With `orthogonal` the errors of different members are orthogonal."""

    def __init__(self, *, equal_weights: bool = False, orthogonal: bool = False) -> None:
        self.equal_weights, self.orthogonal = equal_weights, orthogonal
        self._numbers = count()

    def scalar(self, term: Term, indices: Indices) -> Polynomial:
        """The polynomial of a number. `indices` names the variables that stand for members."""
        found, is_vector = self._expanded(term, indices)
        if is_vector:
            raise unsupported(term)
        return found

    def _vector(self, term: Term, indices: Indices) -> Polynomial:
        found, is_vector = self._expanded(term, indices)
        if not is_vector:
            raise unsupported(term)
        return found

    def _expanded(self, term: Term, indices: Indices) -> tuple[Polynomial, bool]:
        """The polynomial, and whether it is a vector. Each call makes its summed indices afresh."""
        parts = term.parts
        if (value := literal(term)) is not None:
            return collected([((), value)]), False
        if isinstance(term, Variable) and is_symbol(term):
            return single(Factor("symbol", (term.name,))), False
        if isinstance(term, Variable) and term.role == "symbol" and term.sort == FUNCTION:
            return single(Factor("vector", (f"given {term.name}",), ("",))), True
        if is_count(term, "members"):
            return single(MEMBERS), False
        if term.is_word("f"):
            return single(_TARGET), True
        if term.is_word("w[]") and parts[0] in indices:
            return single(PER_MEMBER if self.equal_weights else Factor("weight", (), (indices[parts[0]],))), False
        if term.is_word("fhat[]") and parts[0] in indices:
            return plus(single(_TARGET), single(Factor("vector", ("e",), (indices[parts[0]],))), -1), True
        if term.word in (SUM, NEGATIVE):
            expanded, total = [self._expanded(part, indices) for part in parts], Polynomial()
            for sign, (polynomial, _) in zip(term.marks or "-", expanded):
                total = plus(total, polynomial, 1 if sign == "+" else -1)
            if len({is_vector for _, is_vector in expanded}) == 1:
                return total, expanded[0][1]
        elif is_scalar_product(term):
            return self._multiplied(term, list(zip(term.marks, parts)), indices)
        elif term.word is POWER and 0 < (exponent := whole_literal(parts[1]) or 0) <= _HIGHEST_POWER:
            return self._multiplied(term, [("*", parts[0])] * exponent, indices)
        elif (term.is_word("norm2") and len(parts) == 1) or (term.is_word("inner") and len(parts) == 2):
            return self._inner(self._vector(parts[0], indices), self._vector(parts[-1], indices)), False
        elif term.word is TOTAL and (loop := folded_loop(term)):
            return self._summed(loop, indices)
        elif isinstance(term, Applied) and term.word.definition is not None and not parts:
            return self._expanded(by_definition(term), {})
        raise unsupported(term)

    def _multiplied(self, term: Term, factors: list[tuple[str, Term]], indices: Indices) -> tuple[Polynomial, bool]:
        result, vectors = single(), 0
        for sign, factor in factors:
            found, is_vector = self._expanded(factor, indices)
            if sign == "/":
                # Only a number times a power of n is sure not to vanish.
                if len(found) != 1 or set(monomial := next(iter(found))) - {MEMBERS}:
                    raise unsupported(term)
                found = {(PER_MEMBER,) * len(monomial): 1 / found[monomial]}
            result, vectors = multiplied(result, found), vectors + is_vector
        if vectors > 1:
            raise unsupported(term)
        return result, vectors == 1

    def _inner(self, left: Polynomial, right: Polynomial) -> Polynomial:
        terms = []
        for monomial, coefficient in multiplied(left, right).items():
            u, v = (factor for factor in monomial if factor.kind == "vector")
            rest = [factor for factor in monomial if factor.kind != "vector"]
            inner = Factor("inner", u.labels + v.labels, u.indices + v.indices).renamed({})
            is_zero_unless_same = self.orthogonal and inner.labels == ("e", "e")
            terms.append(([*rest, inner, *[Factor("same", (), inner.indices)] * is_zero_unless_same], coefficient))
        return collected(terms)

    def _summed(self, loop: Binder, indices: Indices) -> tuple[Polynomial, bool]:
        inner, own, conditions = dict(indices), [], []
        for variable, clause in loop.clauses:
            if variable is None:
                conditions.append((clause, dict(inner)))
            elif is_whole(clause, "members"):
                inner[variable] = f"#{next(self._numbers)}"
                own.append(inner[variable])
            else:
                raise unsupported(loop)
        found, is_vector = self._expanded(loop.body, inner)
        for condition, known in conditions:
            found = _filtered(found, condition, known, own if len(conditions) == 1 else [])
        # An index that a term does not use must still be summed over, so each is marked by a factor of its own.
        return multiplied(found, single(*(Factor("index", (), (index,)) for index in own))), is_vector


def _filtered(body: Polynomial, condition: Term, indices: Indices, own: list[str]) -> Polynomial:
    """The body of a sum over the `own` indices, with what the condition leaves out taken away."""
    sides = [indices[side] for side in condition.parts if side in indices]
    if condition.word is not COMPARE or not len(condition.parts) == len(set(sides)) == 2:
        raise unsupported(condition)
    (p, q), relation = sides, condition.marks[0]
    diagonal = multiplied(body, single(Factor("same", (), (p, q))))
    if relation in ("==", "!="):
        return diagonal if relation == "==" else plus(body, diagonal, -1)
    # Over p < q, a body that is symmetric in the two gives half of what it gives over p != q.
    exchanged = collected(((factor.renamed({p: q, q: p}) for factor in term), value) for term, value in body.items())
    if not {p, q} <= set(own) or normal_form(plus(body, exchanged, -1)):
        raise unsupported(condition)
    return {term: value / 2 for term, value in plus(body, diagonal, 1 if "=" in relation else -1).items()}


def meaning_of(part: Monomial) -> Term:
    """A connected part of a normal form, as a term. An index that is not summed over is the proof's own variable."""

    def index(label: str) -> Variable:
        return bound_variable(label[1:], NUMBER) if label.startswith("#") else own_variable(label)

    def vector(label: str, place: str) -> Term:
        if label == "e":
            return filled("f - fhat[p]", p=index(place))
        return word("f") if label == "f" else Variable(label.removeprefix("given "), FUNCTION)

    def factor(own: Factor) -> Term:
        if own.kind == "inner":
            u, v = map(vector, own.labels, own.indices)
            return word("norm2", u) if u == v else word("inner", u, v)
        text = "w[p]" if own.kind == "weight" else "1 if p == q else 0"
        return filled(text, **dict(zip("pq", map(index, own.indices))))

    weights_first = sorted(part, key=lambda own: own.kind != "weight")
    body = product_of([factor(own) for own in weights_first if own.kind != "index"])
    loops = [(index(own.indices[0]), word("members")) for own in part if own.kind == "index"]
    return word("sum", each(body, *loops)) if loops else body
