"""A claim about an ensemble, expanded by bilinearity into sums over the members.

Vectors are combinations of the target f, the errors e[p] = f - fhat[p], and any given functions. A term is a product
of factors, each a label with indices. A factor of the kind "index" says that the term is summed over its index.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from itertools import count, permutations
from typing import NamedTuple

from flint import fmpq

from symkernel.language.tree import Node, literal
from symkernel.provers.arithmetic import unsupported
from symkernel.provers.lemmas import DEFINITIONS
from symkernel.provers.record import StuckError

_MOST_TERMS, _MOST_INDICES = 5_000, 6
DEFINED = ("fe", "Je", "Jm")


class Factor(NamedTuple):
    """`kind` is "index", "weight", "same" (1 if its two indices are equal), "vector", "inner", or "constant".

    `labels` name a vector, the two of an inner product, or a constant; "e" takes an index, and the others take "".
    """

    kind: str
    labels: tuple[str, ...] = ()
    indices: tuple[str, ...] = ()

    def renamed(self, names: Mapping[str, str]) -> Factor:
        indices = tuple(names.get(index, index) for index in self.indices)
        if self.kind != "inner":
            return self._replace(indices=indices)
        return Factor("inner", *zip(*sorted(zip(self.labels, indices))))


Term = tuple[Factor, ...]
Polynomial = dict[Term, fmpq]
MEMBERS, PER_MEMBER = Factor("constant", ("n",)), Factor("constant", ("1/n",))


def _ordered(factors: Iterable[Factor]) -> Term:
    return tuple(sorted(factors, key=repr))


def collected(terms: Iterable[tuple[Iterable[Factor], fmpq]]) -> Polynomial:
    found: Polynomial = {}
    for factors, coefficient in terms:
        key = _ordered(factors)
        found[key] = found.get(key, fmpq(0)) + coefficient
    if len(found) > _MOST_TERMS:
        raise StuckError("its expansion has too many terms")
    return {key: value for key, value in found.items() if value}


def _product(left: Polynomial, right: Polynomial) -> Polynomial:
    return collected((u + v, c * d) for u, c in left.items() for v, d in right.items())


def _single(*factors: Factor) -> Polynomial:
    return {_ordered(factors): fmpq(1)}


def _plus(left: Polynomial, right: Polynomial, scale: int = 1) -> Polynomial:
    return collected([*left.items(), *((term, value * scale) for term, value in right.items())])


class Expander:
    """`constants` are the symbols, and `vectors` the given functions."""

    def __init__(
        self, constants: frozenset[str], vectors: frozenset[str], *, equal_weights: bool, orthogonal: bool
    ) -> None:
        self.constants, self.vectors, self.equal_weights, self.orthogonal = (
            constants,
            vectors,
            equal_weights,
            orthogonal,
        )
        self._numbers = count()

    def scalar(self, node: Node, indices: Mapping[str, str]) -> Polynomial:
        found, is_vector = self._expanded(node, indices)
        if is_vector:
            raise unsupported(node)
        return found

    def _vector(self, node: Node, indices: Mapping[str, str]) -> Polynomial:
        found, is_vector = self._expanded(node, indices)
        if not is_vector:
            raise unsupported(node)
        return found

    def _expanded(self, node: Node, indices: Mapping[str, str]) -> tuple[Polynomial, bool]:
        """`indices` maps the variables of the loops around the node. Each call makes its summed indices afresh."""
        parts = node.children
        if (value := literal(node)) is not None:
            return collected([((), value)]), False
        if node.label in indices and node.kind in ("name", "item", "call"):
            raise unsupported(node)
        if node.kind == "name":
            return self._named(node)
        if (
            node.kind == "item"
            and node.label in ("w", "fhat")
            and len(parts) == 1
            and parts[0].kind == "name"
            and parts[0].label in indices
        ):
            index = (indices[parts[0].label],)
            if node.label == "w":
                return _single(PER_MEMBER if self.equal_weights else Factor("weight", (), index)), False
            return _plus(_single(Factor("vector", ("f",), ("",))), _single(Factor("vector", ("e",), index)), -1), True
        if node.kind in ("sum", "negative"):
            expanded, total = [self._expanded(part, indices) for part in parts], Polynomial()
            for sign, (term, _) in zip(node.label or "-", expanded):
                total = _plus(total, term, 1 if sign == "+" else -1)
            if len({is_vector for _, is_vector in expanded}) == 1:
                return total, expanded[0][1]
        elif node.kind == "product" and "@" not in node.label:
            return self._multiplied(node, list(zip(node.label, parts)), indices)
        elif (
            node.kind == "power"
            and (exponent := literal(parts[1])) is not None
            and exponent.q == 1
            and 0 < exponent <= 6
        ):
            return self._multiplied(node, [("*", parts[0])] * int(exponent.p), indices)
        elif (node.is_call("norm2") and len(parts) == 1) or (node.is_call("inner") and len(parts) == 2):
            return self._inner(self._vector(parts[0], indices), self._vector(parts[-1], indices)), False
        elif node.is_call("sum") and len(parts) == 1 and parts[0].kind == "each":
            return self._summed(parts[0], indices)
        raise unsupported(node)

    def _named(self, node: Node) -> tuple[Polynomial, bool]:
        if node.label in DEFINED:
            return self._expanded(DEFINITIONS.other_side(node.label), {})
        if node.label == "f" or node.label in self.vectors:
            return _single(Factor("vector", ("f" if node.label == "f" else f"given {node.label}",), ("",))), True
        if node.label == "n" or node.label in self.constants:
            return _single(Factor("constant", (node.label,))), False
        raise unsupported(node)

    def _multiplied(
        self, node: Node, factors: list[tuple[str, Node]], indices: Mapping[str, str]
    ) -> tuple[Polynomial, bool]:
        result, vectors = _single(), 0
        for sign, factor in factors:
            found, is_vector = self._expanded(factor, indices)
            if sign == "/":
                # Only a number times a power of n is sure not to vanish.
                if len(found) != 1 or set(term := next(iter(found))) - {MEMBERS}:
                    raise unsupported(node)
                found = {(PER_MEMBER,) * len(term): 1 / found[term]}
            result, vectors = _product(result, found), vectors + is_vector
        if vectors > 1:
            raise unsupported(node)
        return result, vectors == 1

    def _inner(self, left: Polynomial, right: Polynomial) -> Polynomial:
        terms = []
        for term, coefficient in _product(left, right).items():
            u, v = (factor for factor in term if factor.kind == "vector")
            rest = [factor for factor in term if factor.kind != "vector"]
            inner = Factor("inner", u.labels + v.labels, u.indices + v.indices).renamed({})
            is_zero_unless_same = self.orthogonal and inner.labels == ("e", "e")
            terms.append(([*rest, inner, *[Factor("same", (), inner.indices)] * is_zero_unless_same], coefficient))
        return collected(terms)

    def _summed(self, each: Node, indices: Mapping[str, str]) -> tuple[Polynomial, bool]:
        body, *clauses = each.children
        inner, own, conditions = dict(indices), [], []
        for clause in clauses:
            source = clause.children[0]
            if clause.kind == "when":
                conditions.append((source, dict(inner)))
            elif source.is_name("members") and "members" not in inner:
                inner[clause.label] = f"#{next(self._numbers)}"
                own.append(inner[clause.label])
            else:
                raise unsupported(each)
        found, is_vector = self._expanded(body, inner)
        for condition, known in conditions:
            found = self._filtered(found, condition, known, own if len(conditions) == 1 else [])
        # An index that a term does not use must still be summed over, so each is marked by a factor of its own.
        return _product(found, _single(*(Factor("index", (), (index,)) for index in own))), is_vector

    def _filtered(self, body: Polynomial, condition: Node, indices: Mapping[str, str], own: list[str]) -> Polynomial:
        sides = [indices.get(side.label) if side.kind == "name" else None for side in condition.children]
        if (
            condition.kind != "compare"
            or len(sides) != 2
            or sides[0] is None
            or sides[1] is None
            or sides[0] == sides[1]
        ):
            raise unsupported(condition)
        p, q, relation = sides[0], sides[1], condition.label[0]
        diagonal = _product(body, _single(Factor("same", (), (p, q))))
        if relation in ("==", "!="):
            return diagonal if relation == "==" else _plus(body, diagonal, -1)
        # Over p < q, a body that is symmetric in the two gives half of what it gives over p != q.
        exchanged = collected(
            ((factor.renamed({p: q, q: p}) for factor in term), value) for term, value in body.items()
        )
        if not {p, q} <= set(own) or normal_form(_plus(body, exchanged, -1)):
            raise unsupported(condition)
        return {term: value / 2 for term, value in _plus(body, diagonal, 1 if "=" in relation else -1).items()}


def normal_form(polynomial: Polynomial) -> dict[tuple[Term, ...], fmpq]:
    """Each term as a product of connected parts, with summed indices named in a standard way. The weights sum to 1."""
    found: dict[tuple[Term, ...], fmpq] = {}
    for term, coefficient in polynomial.items():
        parts = [part for part in map(_standard, _connected(_without_same(term))) if part]
        while (MEMBERS,) in parts and (PER_MEMBER,) in parts:
            parts.remove((MEMBERS,))
            parts.remove((PER_MEMBER,))
        key = tuple(sorted(parts, key=repr))
        found[key] = found.get(key, fmpq(0)) + coefficient
    return {key: value for key, value in found.items() if value}


def _summed_in(term: Iterable[Factor]) -> set[str]:
    return {factor.indices[0] for factor in term if factor.kind == "index"}


def _without_same(term: Term) -> Term:
    """A factor that is 1 only at i == j removes the sum over one of them."""
    for place, factor in enumerate(term):
        if factor.kind == "same":
            rest, (i, j) = (
                term[:place] + term[place + 1 :],
                sorted(factor.indices, key=lambda index: index not in _summed_in(term)),
            )
            if i == j:
                return _without_same(rest)
            if i in _summed_in(term):
                return _without_same(
                    tuple(other.renamed({i: j}) for other in rest if other != Factor("index", (), (i,)))
                )
    return tuple(
        factor._replace(indices=tuple(sorted(factor.indices))) if factor.kind == "same" else factor for factor in term
    )


def _connected(term: Term) -> list[list[Factor]]:
    summed, parts = _summed_in(term), list[list[Factor]]()
    for factor in term:
        touching = [part for part in parts if any(summed & set(factor.indices) & set(other.indices) for other in part)]
        parts = [part for part in parts if all(part is not other for other in touching)]
        parts.append([factor, *(other for part in touching for other in part)])
    return parts


def _standard(part: list[Factor]) -> Term:
    summed, kinds = sorted(_summed_in(part)), sorted(factor.kind for factor in part)
    if kinds in (["index"], ["index", "weight"]):
        return (MEMBERS,) if kinds == ["index"] else ()
    if len(summed) > _MOST_INDICES:
        raise StuckError("its expansion has sums nested too deeply")
    names = [f"#{letter}" for letter in "pqrsuv"[: len(summed)]]
    return min(
        (_ordered(factor.renamed(dict(zip(order, names))) for factor in part) for order in permutations(summed)),
        key=repr,
    )
