"""Proofs for every n, in any inner-product space: both sides in normal form, and squared norms for the signs."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress

from symkernel.language.canonical import canonical
from symkernel.language.parser import parse
from symkernel.language.tree import Node, call, name, product_of, substitute
from symkernel.problems.goal import EQUAL_WEIGHTS, Goal
from symkernel.provers.arithmetic import Arithmetic, loop_over, unsupported
from symkernel.provers.formulas import ZERO, conjunction, conjuncts, definedness, filled, fresh, related
from symkernel.provers.lemmas import MEMBERS_ARE_WHOLE, in_order
from symkernel.provers.members import PER_MEMBER, Expander, Factor, Term, normal_form
from symkernel.provers.record import Definition, Proof, StuckError, VacuousError
from symkernel.provers.solver import leanest, shown
from symkernel.spaces.trees import combination, raised

_NONNEGATIVE = [
    "all(w[p] >= 0 for p in members)",
    "all(w[p] > 0 for p in members)",
    "all(0 <= w[p] for p in members)",
    "all(0 <= w[p] <= 1 for p in members)",
]
_ORTHOGONAL = [
    f"all(inner({error}, {error.replace('[p]', '[q]')}) == 0 for p in members for q in members if p {relation} q)"
    for error in ("f - fhat[p]", "fhat[p] - f")
    for relation in ("<", ">", "!=")
]
# Sums of squares, for weights u that are not negative.
_SQUARES = [
    "sum(u * norm2(f - fhat[p]) for p in members)",
    "sum(u * norm2(fhat[p]) for p in members)",
    "sum(u * v * norm2(fhat[p] - fhat[q]) for p in members for q in members)",
    "norm2(sum(u * (f - fhat[p]) for p in members))",
    "sum(u * norm2(fhat[p] - fe) for p in members)",
    "sum(u for p in members)",
]


def _shape(node: Node) -> tuple[int, str]:
    """The same for statements that differ only in the names of their loops' variables."""
    if node.kind != "call" or not node.children or node.children[0].kind != "each":
        return canonical(node)
    each = node.children[0]
    names = {clause.label: name(f"#{place}") for place, clause in enumerate(each.children) if clause.kind == "for"}
    parts = [Node(part.kind, [substitute(part.children[0], names)]) for part in each.children[1:]]
    return canonical(call(node.label, substitute(each.children[0], names), *parts))


class _MemberTerms(Arithmetic):
    def __init__(self, expander: Expander, taken: set[str], has_nonnegative_weights: bool) -> None:
        self.expander, self.taken, self.has_nonnegative_weights = expander, taken, has_nonnegative_weights
        self.parts: dict[Term, Node] = {}
        self.extremes: dict[Node, Node] = {}
        self.facts: list[Node] = []
        self.squares: dict[Node, Node] = {}
        self.indices: dict[str, str] = {}

    def quantity(self, node: Node) -> Node | None:
        if (
            node.is_call("min", "max")
            and len(node.children) == 1
            and (loop := loop_over(node, "members"))
            and not loop[2]
        ):
            return self._extreme(node, loop[0], loop[1])
        try:
            found = self.expanded(node)
        except StuckError:
            if node.kind in ("name", "item") or node.is_call("sum", "norm2", "inner"):
                return None if node.is_name("pi") else self._fail(node)
            return None
        self.facts += map(self.sign_of, self._squares_in(node))
        return found

    def sign_of(self, square: Node) -> Node:
        self.squares[fact := related(self.expanded(square), ">=", ZERO)] = square
        return fact

    def _fail(self, node: Node) -> Node:
        self.expanded(node)  # raises, naming the innermost term at fault
        raise unsupported(node)

    def expanded(self, node: Node) -> Node:
        form = normal_form(self.expander.scalar(node, self.indices))
        return combination(
            [
                (coefficient, [self._power(*pair) for pair in Counter(parts).items()])
                for parts, coefficient in form.items()
            ]
        )

    def _power(self, part: Term, exponent: int) -> Node:
        return raised(name("n"), -exponent) if part[0] == PER_MEMBER else raised(self._variable(part), exponent)

    def _variable(self, part: Term) -> Node:
        if part[0].kind == "constant":
            return name(part[0].labels[0])
        if part not in self.parts:
            self.parts[part] = fresh("S", self.taken)
        return self.parts[part]

    def _squares_in(self, node: Node) -> Iterator[Node]:
        """The largest parts of a polynomial expression that are plainly not negative."""
        if self._is_nonnegative(node):
            yield from [node] if node.free else []
        elif node.kind in ("sum", "negative", "product", "power"):
            yield from (
                part
                for child in node.children
                if child.free.isdisjoint(self.expander.vectors) or child.kind != "name"
                for part in self._squares_in(child)
            )

    def _is_nonnegative(self, node: Node) -> bool:
        if node.is_call("sum") and node.children[0].kind == "each":
            return self._is_nonnegative(node.children[0].children[0])
        if node.kind == "product" or (node.kind == "sum" and "-" not in node.label):
            return all(map(self._is_nonnegative, node.children))
        if node.kind == "power":
            return node.children[1] == parse("2") or self._is_nonnegative(node.children[0])
        is_weighted = node.is_name("Jm") or (node.kind == "item" and node.label == "w")
        is_square = node.kind == "number" or node.is_call("norm2") or node.is_name("Je") or node.is_name("n")
        return is_square or (is_weighted and self.has_nonnegative_weights)

    def weightings(self) -> list[str]:
        return ["1"] if self.expander.equal_weights else ["1", "w[p]^2", *["w[p]"] * self.has_nonnegative_weights]

    def _extreme(self, node: Node, body: Node, variable: str) -> Node:
        """It bounds every weighted mean of its terms."""
        if not node.free.isdisjoint(self.indices):
            raise unsupported(node)
        if node not in self.extremes:
            bound, loop = fresh("M", self.taken), Node("for", [name("members")], variable)
            for text in self.weightings():
                weight = filled(text, p=name(variable))
                total, mean = (
                    self.expanded(call("sum", Node("each", [term, loop])))
                    for term in (weight, product_of([weight, body]))
                )
                self.facts.append(related(mean, "<=" if node.label == "max" else ">=", product_of([bound, total])))
            self.facts += [related(bound, ">=", ZERO)] * self._is_nonnegative(body)
            self.extremes[node] = bound
        return self.extremes[node]

    def for_each_member(self, node: Node) -> Node:
        """A statement, with the variables of `all(… for p in members)` standing for any members."""
        while node.is_call("all") and len(node.children) == 1 and (each := node.children[0]).kind == "each":
            if any(
                c.kind != "for" or not c.children[0].is_name("members") or c.label in ("members", *self.indices)
                for c in each.children[1:]
            ):
                raise unsupported(node)
            self.indices |= {clause.label: clause.label for clause in each.children[1:]}
            node = each.children[0]
        try:
            return self.statement(node)
        finally:
            self.indices = {}


def by_bilinearity(goal: Goal, symbols: frozenset[str], known: Sequence[Node]) -> Proof:
    """For functions that all lie in the metric's space. `known` are further true statements about the problem."""
    hypotheses = [part for node in (*known, *(h.node for h in goal.hypotheses)) for part in conjuncts(node)]
    shapes = set(map(_shape, hypotheses))

    def is_assumed(texts: Sequence[str]) -> bool:
        return any(_shape(parse(text)) in shapes for text in texts)

    vectors = frozenset(label for label, kind in goal.given.items() if kind == "function")
    expander = Expander(symbols, vectors, equal_weights=is_assumed([EQUAL_WEIGHTS]), orthogonal=is_assumed(_ORTHOGONAL))
    terms = _MemberTerms(expander, {*symbols, *goal.conclusion.free}, is_assumed([EQUAL_WEIGHTS, *_NONNEGATIVE]))
    context = [MEMBERS_ARE_WHOLE]
    for node in hypotheses:
        with suppress(StuckError):  # leaving a hypothesis out can only make the proof harder
            context.append(terms.statement(node))
    restated = [terms.for_each_member(part) for part in conjuncts(goal.conclusion)]
    wanted = conjunction([*map(definedness, restated), *restated])
    if shown("", context, Node("or")):
        raise VacuousError
    last = shown("the claim follows", context, wanted) or shown("the claim follows", context + terms.facts, wanted)
    if last is None:
        texts = ["norm2(f)", "norm2(fe)", "Je"]
        texts += [
            text.replace("u ", f"{u} ").replace("v ", f"{u.replace('[p]', '[q]')} ")
            for u in terms.weightings()
            for text in _SQUARES
        ]
        squares = terms.facts + [terms.sign_of(parse(text)) for text in texts]
        last = shown("the claim follows", context + squares, wanted)
        if last is None:
            raise StuckError(
                "it does not follow from bilinearity and the signs of squared norms", conjunction(restated)
            )
        last = leanest(last)
    used = set[str]().union(*(node.free for node in (*last.assumptions, wanted)))
    definitions = [
        Definition(variable, _meaning(part)) for part, variable in terms.parts.items() if variable.label in used
    ]
    definitions += [Definition(bound, node) for node, bound in terms.extremes.items()]
    used_squares = tuple((terms.squares[fact], fact.children[0]) for fact in last.assumptions if fact in terms.squares)
    summary = "by expanding the inner products into sums over the members"
    lemmas = in_order(["bilinearity", *last.lemmas])
    return Proof("bilinearity", summary, lemmas, (), tuple(definitions), tuple(restated), (), (last,), used_squares)


def _meaning(part: Term) -> Node:
    def index(label: str) -> Node:
        return name(label.lstrip("#"))

    def vector(label: str, place: str) -> Node:
        return filled("f - fhat[p]", p=index(place)) if label == "e" else name(label.removeprefix("given "))

    def factor(own: Factor) -> Node:
        if own.kind == "inner":
            u, v = map(vector, own.labels, own.indices)
            return call("norm2", u) if u == v else call("inner", u, v)
        return filled(
            "w[p]" if own.kind == "weight" else "1 if p == q else 0", **dict(zip("pq", map(index, own.indices)))
        )

    body = product_of(
        [factor(own) for own in sorted(part, key=lambda own: own.kind != "weight") if own.kind != "index"]
    )
    loops = [Node("for", [name("members")], own.indices[0].lstrip("#")) for own in part if own.kind == "index"]
    return call("sum", Node("each", [body, *loops])) if loops else body
