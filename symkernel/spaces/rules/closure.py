"""The ways in which kernels are built from kernels."""

from __future__ import annotations

from collections.abc import Sequence

from symkernel.errors import UndecidedError, UndefinedError
from symkernel.evaluation.arguments import on_diagonal, sides, swapped
from symkernel.exact.deciding.signs import exactly
from symkernel.exact.matrices.definiteness import is_semidefinite
from symkernel.exact.numbers.case import NEGATIVE, NONNEGATIVE, NONPOSITIVE, POSITIVE
from symkernel.exact.numbers.quotient import ONE, Scalar
from symkernel.exact.numbers.scalars import as_integer, holds, is_surely, is_zero
from symkernel.language.canonical import canonical
from symkernel.language.tree import Node, call, product_of
from symkernel.spaces.rules.distances import is_angle, is_conditionally_semidefinite, negative_type
from symkernel.spaces.rules.matern import matern
from symkernel.spaces.rules.shapes import Ground, Reason, constant, distributed, factored, signed_terms
from symkernel.spaces.rules.splines import spline


def construction(formula: Node, ground: Ground) -> Reason | None:
    """A proof that the formula is defined and is a kernel on the domain, if the rules find one."""
    return exactly(lambda: _Rules(ground).kernel(formula))


class _Rules:
    def __init__(self, ground: Ground) -> None:
        self.ground = ground
        self._known: dict[Node, Reason | None] = {}

    def kernel(self, node: Node) -> Reason | None:
        if node not in self._known:
            try:
                self._known[node] = self._by_shape(node) or self._by_family(node)
            except (UndecidedError, UndefinedError):
                self._known[node] = None
        return self._known[node]

    def _all(self, rule: str, node: Node, parts: Sequence[Node]) -> Reason | None:
        premises = []
        for part in parts:
            if (reason := self.kernel(part)) is None:
                return None
            premises.append(reason)
        return Reason(rule, node, tuple(premises))

    def _by_shape(self, node: Node) -> Reason | None:
        parts, ground = node.children, self.ground
        if not sides(node):
            return Reason("a constant that is not negative", node) if is_surely(constant(node), NONNEGATIVE) else None
        if node.kind == "sum":
            return self._all("a sum of kernels", node, signed_terms(node))
        if node.kind == "product" and node.label == ("*", "@") and parts[0].kind == "transpose":
            return self.kernel(call("dot", parts[0].children[0], parts[1]))
        if node.kind == "negative" or (node.kind == "product" and "@" not in node.label):
            return self._product(node)
        if node.kind == "power":
            return self._power(node)
        if node.is_call("exp") and len(parts) == 1:
            return self._exponential(node, parts[0])
        if node.is_call("cos") and len(parts) == 1 and is_angle(parts[0], ground):
            return Reason("the cosine of a difference, an inner product in the plane", node)
        if node.is_call("dot") and len(parts) == 2 and ground.are_twins(parts[0], parts[1]):
            return Reason("an inner product of features", node)
        is_twin_minimum = node.is_call("min") and len(parts) == 2 and ground.are_twins(parts[0], parts[1])
        if is_twin_minimum and ground.is_everywhere(parts[0], lambda value: holds(value, NONNEGATIVE)):
            return Reason("Brownian motion, at times that are not negative", node)
        return None

    def _by_family(self, node: Node) -> Reason | None:
        if not sides(node):
            return None
        if (expansion := self.ground.expansion(node)) is not None:
            is_kernel = is_semidefinite(expansion.sigma)
            return Reason("a polynomial whose matrix of coefficients is semidefinite", node) if is_kernel else None
        return matern(node, self.ground) or spline(node, self.ground)

    def _product(self, node: Node) -> Reason | None:
        scale, factors = factored(node)
        firsts, seconds, mixed = ([f for f in factors if sides(f) == set(side)] for side in ("x", "y", "xy"))
        left, right = canonical(swapped(product_of(firsts))), canonical(product_of(seconds))
        if left[1] != right[1] or not is_surely(scale * left[0] * right[0], NONNEGATIVE):
            return None
        if not all(map(self.ground.is_defined, firsts)):
            return None
        if not mixed:
            return Reason("g(x)*g(y), times a constant that is not negative", node)
        if firsts:
            return self._all("g(x)*K*g(y) for a kernel K", node, [product_of(mixed)])
        rule = "a product of kernels" if len(mixed) > 1 else "a kernel times a constant that is not negative"
        return self._all(rule, node, mixed) or self._with_matern_factor(node, mixed)

    def _with_matern_factor(self, node: Node, factors: list[Node]) -> Reason | None:
        """Neither factor of a Matérn kernel is a kernel alone, so they must be found as a pair."""
        odd = next(factor for factor in factors if self.kernel(factor) is None)
        for partner in factors:
            if (
                partner.is_call("exp")
                and partner is not odd
                and (pair := matern(product_of([odd, partner]), self.ground))
            ):
                others = list(factors)
                others.remove(odd)
                others.remove(partner)
                rest = self.kernel(product_of(others))
                return rest and (
                    Reason("a product of kernels", node, (pair, rest)) if others else pair._replace(formula=node)
                )
        return None

    def _power(self, node: Node) -> Reason | None:
        base, power = node.children
        if not sides(base):
            return self._exponential(node, product_of([call("log", base), power]))
        if sides(power):
            return None
        exponent = constant(power)
        if (whole := as_integer(exponent)) is not None and whole >= 0:
            return self._all("a whole power of a kernel", node, [base])
        if base.is_call("exp") and len(base.children) == 1:
            return self._exponential(node, product_of([power, base.children[0]]))
        if not is_surely(exponent, NEGATIVE):
            return None
        while base.kind == "power" and not sides(base.children[1]) and is_surely(constant(base.children[1]), POSITIVE):
            base = base.children[0]
        if (inner := negative_type(base, self.ground)) and inner.is_positive:
            return Reason("a negative power of a positive function of negative type", node, (inner.reason,))
        return self._geometric_series(node, base)

    def _geometric_series(self, node: Node, base: Node) -> Reason | None:
        """(c - K)^-p is a power series in K with positive coefficients, where K(x, x) < c."""
        terms = [(scale, factors) for scale, factors in distributed(base) if factors]
        if not all(is_surely(scale, NONPOSITIVE) and factors != [base] for scale, factors in terms):
            return None
        if not self.ground.is_everywhere(on_diagonal(base), lambda value: holds(value, POSITIVE)):
            return None
        return self._all("a convergent power series in a kernel", node, [product_of(factors) for _, factors in terms])

    def _exponential(self, node: Node, exponent: Node) -> Reason | None:
        """The exponent may add up kernels, negatives of functions of negative type, constants, and g(x) + g(y)."""
        premises = []
        single: dict[str, list[tuple[Scalar, list[Node]]]] = {"x": [], "y": []}
        for scale, factors in distributed(exponent):
            term = product_of(factors)
            if len(sides(term)) == 1:
                single[min(sides(term))].append((scale, factors))
            elif factors and is_surely(scale, NONNEGATIVE) and (reason := self.kernel(term)):
                premises.append(reason)
            elif factors and is_surely(scale, NONPOSITIVE) and (found := negative_type(term, self.ground)):
                premises.append(found.reason)
            elif factors:
                return self._exponential_of_polynomial(node, exponent)
        if not self._are_mirrored(single["x"], single["y"]):
            return self._exponential_of_polynomial(node, exponent)
        return Reason("exp of kernels, less functions of negative type, plus g(x) + g(y)", node, tuple(premises))

    def _are_mirrored(self, firsts: list[tuple[Scalar, list[Node]]], seconds: list[tuple[Scalar, list[Node]]]) -> bool:
        left = list(seconds)
        for scale, factors in firsts:
            twins = (
                i for i, (_, other) in enumerate(left) if self.ground.are_twins(product_of(factors), product_of(other))
            )
            if (place := next((i for i in twins if is_zero(left[i][0] - scale)), None)) is None:
                return False
            del left[place]
        return not left

    def _exponential_of_polynomial(self, node: Node, exponent: Node) -> Reason | None:
        expansion = self.ground.expansion(exponent)
        is_kernel = expansion is not None and is_conditionally_semidefinite(expansion, ONE)
        return Reason("exp of a polynomial kernel plus g(x) + g(y)", node) if is_kernel else None
