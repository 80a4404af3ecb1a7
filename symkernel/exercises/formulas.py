"""The trees that exercises are made of. A polynomial comes as its coefficients, from the constant term up."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from flint import fmpq

from symkernel.language.tree import Node, name
from symkernel.spaces.trees import combination, raised
from symkernel.typeset.arithmetic import filled_in


def polynomial(coefficients: Sequence[int], variables: str = "x") -> Node:
    powers = [[raised(name(variable), k) for variable in variables if k] for k in range(len(coefficients))]
    return combination(list(zip(map(fmpq, coefficients), powers)))


def diagonal_kernel(weights: Sequence[int]) -> Node:
    """The sum of `weights[k] * x^k * y^k`."""
    return polynomial(weights, "xy")


def sum_of_sections(weights: Sequence[int], points: Sequence[int], coefficients: Sequence[Any]) -> list[Any]:
    """The sum of `coefficients[t] * K(x, points[t])`, for a diagonal kernel."""
    return [weight * sum(c * point**k for c, point in zip(coefficients, points)) for k, weight in enumerate(weights)]


def prose(text: str, **parts: Node) -> list[str | Node]:
    """Words, with formulas of the claim language between dollar signs."""
    return [filled_in(piece, **parts) if k % 2 else piece for k, piece in enumerate(text.split("$")) if piece]
