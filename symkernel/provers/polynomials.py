"""Polynomials in sums over the members of an ensemble, and their normal form.

A monomial is a product of factors, each a label with indices. A factor of the kind "index" says that the monomial is
summed over its index.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from itertools import permutations
from typing import NamedTuple

from flint import fmpq

from symkernel.provers.record import StuckError

_MOST_TERMS, _MOST_INDICES = 5_000, 6


class Factor(NamedTuple):
    """`kind` is "index", "weight", "same" (1 if its two indices are equal), "vector", "inner", "count" or "symbol".

    `labels` name a vector, the two of an inner product, or a symbol. "e" takes an index, and the others take "".
    """

    kind: str
    labels: tuple[str, ...] = ()
    indices: tuple[str, ...] = ()

    def renamed(self, names: Mapping[str, str]) -> Factor:
        indices = tuple(names.get(index, index) for index in self.indices)
        if self.kind != "inner":
            return self._replace(indices=indices)
        return Factor("inner", *zip(*sorted(zip(self.labels, indices))))


Monomial = tuple[Factor, ...]
Polynomial = dict[Monomial, fmpq]
MEMBERS, PER_MEMBER = Factor("count", ("n",)), Factor("count", ("1/n",))


def _ordered(factors: Iterable[Factor]) -> Monomial:
    return tuple(sorted(factors, key=repr))


def collected(terms: Iterable[tuple[Iterable[Factor], fmpq]]) -> Polynomial:
    found: Polynomial = {}
    for factors, coefficient in terms:
        key = _ordered(factors)
        found[key] = found.get(key, fmpq(0)) + coefficient
    if len(found) > _MOST_TERMS:
        raise StuckError("its expansion has too many terms")
    return {key: value for key, value in found.items() if value}


def multiplied(left: Polynomial, right: Polynomial) -> Polynomial:
    return collected((u + v, c * d) for u, c in left.items() for v, d in right.items())


def single(*factors: Factor) -> Polynomial:
    return {_ordered(factors): fmpq(1)}


def plus(left: Polynomial, right: Polynomial, scale: int = 1) -> Polynomial:
    return collected([*left.items(), *((term, value * scale) for term, value in right.items())])


def normal_form(polynomial: Polynomial) -> dict[tuple[Monomial, ...], fmpq]:
    """Each term as a product of connected parts, with summed indices named in a standard way. The weights sum to 1."""
    found: dict[tuple[Monomial, ...], fmpq] = {}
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


def _without_same(term: Monomial) -> Monomial:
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


def _connected(term: Monomial) -> list[list[Factor]]:
    summed, parts = _summed_in(term), list[list[Factor]]()
    for factor in term:
        touching = [part for part in parts if any(summed & set(factor.indices) & set(other.indices) for other in part)]
        parts = [part for part in parts if all(part is not other for other in touching)]
        parts.append([factor, *(other for part in touching for other in part)])
    return parts


def _standard(part: list[Factor]) -> Monomial:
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
