"""A claim about ridge regression, rewritten in running sums and products over the steps.

Only what a prefix of the data keeps can be rewritten: gamma[t], d[t], y[t] and K(x[t], x[t]) do not change when later
points arrive. The fit, alpha[t] and the like do, and are refused.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from symkernel.language.canonical import canonical
from symkernel.language.parser import parse
from symkernel.language.tree import Node, call, literal, name, number, substitute
from symkernel.problems.goal import Goal
from symkernel.provers.arithmetic import Arithmetic, loop_over, unsupported
from symkernel.provers.formulas import (
    ONE,
    TRUE,
    ZERO,
    conjunction,
    definedness,
    filled,
    fresh,
    implication,
    linear,
    related,
    times,
    weighted_sum,
)
from symkernel.provers.lemmas import DEFINITIONS, LEMMAS, STEPS_ARE_WHOLE, Lemma
from symkernel.provers.record import Obligation, StuckError
from symkernel.provers.solver import shown

COUNT = name("T")
QUADRATIC_FORM, _SQUARES = "Y.T @ inv(G + a*I) @ Y", "Y.T @ Y"


class Running(NamedTuple):
    """A sum or a product of `term` over the steps so far."""

    name: Node
    is_sum: bool
    term: Node

    @property
    def start(self) -> Node:
        return ZERO if self.is_sum else ONE

    @property
    def following(self) -> Node:
        return weighted_sum([(ONE, self.name), (ONE, self.term)]) if self.is_sum else times(self.name, self.term)


class Extreme(NamedTuple):
    """The largest or least `term` of all the steps. A prefix does not keep it, so it enters as a constant bound."""

    name: Node
    term: Node
    relation: str
    default: Node | None


class StepTerms(Arithmetic):
    """Collects the running quantities, and the facts that may be assumed of constants and of each step."""

    def __init__(self, goal: Goal, symbols: frozenset[str]) -> None:
        self.goal, self.symbols, self.taken = goal, symbols, {*symbols, *goal.given, "t", "T", "a"}
        written = set[str]().union(*(node.free for node in (goal.conclusion, *(h.node for h in goal.hypotheses))))
        self.taken |= written
        self.index = name("t") if "t" not in {*symbols, *goal.given, *written} else fresh("t", self.taken)
        self.runnings = [Running(COUNT, True, ONE)]
        self.extremes: list[Extreme] = []
        self.constant_facts: list[Node] = []
        self.needs: list[Node] = []  # that what was rewritten is defined: of constants, and of each step
        self.step_needs: list[Node] = []
        self.obligations: list[Obligation] = []
        self.lemmas: set[str] = set()
        self._variable: str | None = None
        of_each_step = self.cited("complement" if goal.kind == "ridge" else "diagonal").statements
        self.step_facts = [fact for node in (*of_each_step, STEPS_ARE_WHOLE) if (fact := self.for_each_step(node))]

    def cited(self, label: str) -> Lemma:
        """A lemma, which the proof then lists."""
        self.lemmas.add(label)
        return LEMMAS[label]

    def _term(self, lemma: Lemma, total: str) -> Node:
        """The term of the sum or product over the steps that a lemma gives for a total."""
        loop = loop_over(lemma.other_side(total), "steps")
        assert loop is not None
        return substitute(loop[0], {loop[1]: self.index})

    def at_step(self, text: str, **parts: Node) -> Node:
        return substitute(filled(text, t=self.index), parts)

    @property
    def step_context(self) -> list[Node]:
        bounds = [related(extreme.term, extreme.relation, extreme.name) for extreme in self.extremes]
        return [*self.constant_facts, *self.step_facts, *bounds]

    def is_constant(self, node: Node) -> bool:
        return (
            not any(running.name.label in node.free for running in self.runnings) and self.index.label not in node.free
        )

    @contextmanager
    def _inside(self, variable: str, loop: Node) -> Iterator[None]:
        if self._variable is not None or variable in ("x", "y", "d", "gamma", "K"):
            raise unsupported(loop)
        self._variable = variable
        try:
            yield
        finally:
            self._variable = None

    def for_each_step(self, node: Node) -> Node | None:
        """The condition on one step, if the node is `all(… for t in steps)`."""
        if not (node.is_call("all") and len(node.children) == 1 and (loop := loop_over(node, "steps"))):
            return None
        with self._inside(loop[1], node):
            return implication(conjunction(map(self.statement, loop[2])), self.statement(loop[0]))

    def quantity(self, node: Node) -> Node | None:
        variable, is_ridge = self._variable, self.goal.kind == "ridge"
        if node.kind == "name" and node.label == variable:
            return self.index
        if node.kind == "name" and (node.label in self.symbols or (node.label == "a" and is_ridge)):
            return node
        if variable is not None and variable in node.free:
            own = substitute(node, {variable: self.index})
            return (
                own if own in [self.at_step(text) for text in ("y[t]", "gamma[t]", "d[t]", "K(x[t], x[t])")] else None
            )
        if node.is_call("min", "max") and (loop := loop_over(node, "steps")):
            return self._extreme(node, *loop)
        if variable is not None:
            return None  # a total inside a step would change as the data grow
        return self._total(node)

    def _total(self, node: Node) -> Node | None:
        parts = node.children
        if node == COUNT:
            return COUNT
        if node.is_name("loss"):
            return self.running(True, self._term(DEFINITIONS, "loss"))
        if node.is_name("objective"):
            return self.scalar(self.cited("square").other_side("objective"))
        if node.is_call("sum", "prod") and len(parts) == 1 and (loop := loop_over(node, "steps")):
            with self._inside(loop[1], node):
                term, condition = self.scalar(loop[0]), conjunction(map(self.statement, loop[2]))
            neutral = ZERO if node.label == "sum" else ONE
            return self.running(
                node.label == "sum", term if condition == TRUE else Node("if", [term, condition, neutral])
            )
        if node.kind == "power" and parts[1] == COUNT and self.is_constant(base := self.scalar(parts[0])):
            self.needs.append(definedness(base))
            return self.running(False, base)
        if node.is_call("log") and len(parts) == 1:
            return self._logarithm(self.scalar(parts[0]))
        if node.is_call("trace") and len(parts) == 1:
            scale, shift = self._pencil(parts[0])
            diagonal = (scale, self.running(True, self._term(DEFINITIONS, "trace(G)")))
            return weighted_sum([diagonal] if shift == ZERO else [diagonal, (shift, COUNT)])
        if node.is_call("det") and len(parts) == 1:
            pivot = self._term(self.cited("bordering"), "det(G + a*I)")
            return self.running(False, times(self._regularised(parts[0]), pivot))
        return self._matrix_product(node) if node.kind == "product" and "@" in node.label else None

    def running(self, is_sum: bool, term: Node) -> Node:
        self.step_needs.append(definedness(term))
        for known in self.runnings:
            if known.is_sum == is_sum and canonical(known.term) == canonical(term):
                return known.name
        self.runnings.append(Running(fresh("S" if is_sum else "P", self.taken), is_sum, term))
        return self.runnings[-1].name

    def _quadratic_form(self) -> Node:
        return self.running(True, self._term(self.cited("bordering"), QUADRATIC_FORM))

    def find(self, lemma: Lemma, total: str) -> Node | None:
        """The running sum that a lemma gives for a total, if the claim has that sum."""
        wanted = canonical(self._term(lemma, total))
        return next((known.name for known in self.runnings if known.is_sum and canonical(known.term) == wanted), None)

    def bounds_on_totals(self) -> list[Node]:
        """What the lemmas say of the sums that the claim has, beyond what each step shows."""
        if self.find(LEMMAS["bordering"], QUADRATIC_FORM) and self.find(DEFINITIONS, _SQUARES):
            return list(map(self.statement, self.cited("minimum").statements))
        return []

    def _extreme(self, node: Node, body: Node, variable: str, conditions: list[Node]) -> Node:
        options = node.children[1:]
        if (
            conditions
            or any(option.kind != "keyword" or option.label != "default" for option in options)
            or len(options) > 1
        ):
            raise unsupported(node)
        outer, self._variable = self._variable, None
        try:
            default = self.scalar(options[0].children[0]) if options else None
            with self._inside(variable, node):
                term = self.scalar(body)
        finally:
            self._variable = outer
        self.step_needs.append(definedness(term))
        self.needs.append(related(COUNT, ">=", ONE) if default is None else definedness(default))
        wanted = term, "<=" if node.label == "max" else ">=", default
        if known := [extreme for extreme in self.extremes if extreme[1:] == wanted]:
            return known[0].name
        # A constant of the claim keeps its own name.
        own = [
            label
            for label, body in self.goal.macros.items()
            if body == node and label not in self.taken and len(label) == 1
        ]
        self.taken.update(own[:1])
        self.extremes.append(Extreme(name(own[0]) if own else fresh("M", self.taken), *wanted))
        return self.extremes[-1].name

    def _pencil(self, node: Node) -> tuple[Node, Node]:
        """The c and s of a matrix c*G + s*I."""
        form = linear(node, lambda part: part.is_name("G") or part.is_name("I"))
        if form is None or ONE in form or name("G") not in form:
            raise unsupported(node)
        scale, shift = (self.scalar(form.get(name(label), ZERO)) for label in "GI")
        if not (self.is_constant(scale) and self.is_constant(shift)):
            raise unsupported(node)
        self.needs += [definedness(scale), definedness(shift)]
        return scale, shift

    def _regularised(self, node: Node) -> Node:
        """The c of a matrix that is c*(G + a*I)."""
        scale, shift = self._pencil(node)
        if self.goal.kind != "ridge":
            raise unsupported(node)
        if shift != times(scale, name("a")):
            self._require(
                "the matrix is a multiple of G + aI", self.constant_facts, related(shift, "==", times(scale, name("a")))
            )
        return scale

    def _require(self, title: str, context: list[Node], claim: Node) -> None:
        if (obligation := shown(title, context, claim)) is None:
            raise StuckError(f"it could not be shown that {title}", claim)
        self.obligations.append(obligation)

    def _matrix_product(self, node: Node) -> Node:
        """Scalars times Y.T @ Y, or times Y.T @ inv(c*(G + a*I)) @ Y."""
        factors = list(zip(node.label, node.children))
        while factors[0][1].kind == "product":
            factors[:1] = zip(factors[0][1].label, factors[0][1].children)
        first = next((place for place, (_, factor) in enumerate(factors) if factor == parse("Y.T")), 0)
        count = sum(sign == "@" for sign, _ in factors)
        chain, scalars = factors[first : first + count + 1], factors[:first] + factors[first + count + 1 :]
        matrices = [factor for _, factor in chain]
        if [sign for sign, _ in chain] != ["*", *"@" * count] or [matrices[0], matrices[-1]] != [
            parse("Y.T"),
            name("Y"),
        ]:
            raise unsupported(node)
        if count == 1:
            form = self.running(True, self._term(DEFINITIONS, _SQUARES))
        elif count == 2 and matrices[1].is_call("inv") and len(matrices[1].children) == 1:
            scale = self._regularised(matrices[1].children[0])
            form = (
                self._quadratic_form() if scale == ONE else Node("product", [self._quadratic_form(), scale], ("*", "/"))
            )
        else:
            raise unsupported(node)
        if not scalars:
            return form
        before, after = (
            [(sign, self.scalar(part)) for sign, part in side] for side in (scalars[:first], scalars[first:])
        )
        signs, parts = zip(*before, ("*", form), *after)
        return Node("product", parts, signs)

    def _logarithm(self, argument: Node) -> Node:
        """Of a product of running products and constants, it is a running sum plus a constant."""
        products = {running.name: running for running in self.runnings if not running.is_sum}
        powers = _as_powers(argument)
        if not any(base in products for base, _ in powers) or not all(
            base in products or self.is_constant(base) for base, _ in powers
        ):
            return call("log", argument)
        self.cited("product")
        terms = []
        for base, exponent in powers:
            if base in products:
                self._require(
                    "each factor of the product is positive", self.step_context, related(products[base].term, ">", ZERO)
                )
            terms.append(
                (
                    number(exponent),
                    self.running(True, call("log", products[base].term)) if base in products else call("log", base),
                )
            )
        return weighted_sum(terms)


def _as_powers(node: Node, exponent: int = 1) -> list[tuple[Node, int]]:
    if node.kind == "product":
        return [
            pair
            for sign, part in zip(node.label, node.children)
            for pair in _as_powers(part, exponent if sign == "*" else -exponent)
        ]
    if node.kind == "power" and (inner := literal(node.children[1])) is not None:
        return _as_powers(node.children[0], exponent * int(inner.p))
    return [(node, exponent)]
