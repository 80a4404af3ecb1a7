"""Proofs for every T. An invariant of the running sums and products is true at T = 0 and kept by each step; the claim
then follows from the invariants by real arithmetic.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import permutations
from typing import NamedTuple

from symkernel.language.parser import parse
from symkernel.language.tree import Node, call, name, substitute
from symkernel.problems.goal import Goal
from symkernel.provers.formulas import (
    ONE,
    TRUE,
    ZERO,
    conjunction,
    conjuncts,
    definedness,
    fresh,
    implication,
    linear,
    links,
    related,
    weighted_sum,
)
from symkernel.provers.lemmas import LEMMAS, in_order
from symkernel.provers.record import Definition, Obligation, Proof, StuckError, VacuousError
from symkernel.provers.solver import shown
from symkernel.provers.spellings import respelt
from symkernel.provers.steps import COUNT, QUADRATIC_FORM, StepTerms

_WEAK = {"<": "<=", ">": ">=", "!=": "=="}
_FALSE = Node("or")
_MOST_PAIRED = 7


class Invariant(NamedTuple):
    statement: Node
    obligations: tuple[Obligation, ...]


def by_induction(goal: Goal, symbols: frozenset[str], known: Sequence[Node]) -> Proof:
    """For a semidefinite G. `known` are further true statements about the problem, such as the value of its ridge."""
    return _Induction(goal, symbols, known).proof()


class _Induction:
    def __init__(self, goal: Goal, symbols: frozenset[str], known: Sequence[Node]) -> None:
        self.terms = terms = StepTerms(goal, symbols)
        self.final_facts: list[Node] = []
        self._witnesses: dict[int, Node] = {}
        self._assume(
            [part for node in (*known, *(h.node for h in goal.hypotheses)) for part in conjuncts(respelt(node))]
        )
        terms.needs, terms.step_needs = [], []  # where a hypothesis is undefined, it is not met
        self.each_step, self.at_end = list[Node](), list[Node]()
        for part in conjuncts(respelt(goal.conclusion)):
            condition = terms.for_each_step(part)
            self.each_step += [condition] if condition else []
            self.at_end += [] if condition else [terms.statement(part)]
        self.stuck_on: Node | None = None

    def _assume(self, hypotheses: list[Node]) -> None:
        """A hypothesis about totals is true only of the whole data, so no step may use it. One that cannot be
        rewritten is left out, which can only make the proof harder.
        """
        terms = self.terms
        for node in sorted(
            hypotheses, key=lambda node: (not node.free <= {"a", *terms.symbols}, not node.is_call("all"))
        ):
            with suppress(StuckError):
                if condition := terms.for_each_step(node):
                    terms.step_facts.append(condition)
                else:
                    statement = terms.statement(node)
                    (terms.constant_facts if terms.is_constant(statement) else self.final_facts).append(statement)

    def _final_context(self) -> list[Node]:
        terms, is_empty = self.terms, related(COUNT, "==", ZERO)
        starts = [related(running.name, "==", running.start) for running in terms.runnings[1:]]
        facts = [Node("or", [conjunction([is_empty, *starts]), related(COUNT, ">=", ONE)])]
        for place, extreme in enumerate(terms.extremes):
            # Some step attains the extreme.
            attained = conjunction([*terms.step_context, related(extreme.term, "==", extreme.name)])
            facts.append(
                Node(
                    "or",
                    [
                        is_empty,
                        substitute(
                            attained, {terms.index.label: self._witnesses.setdefault(place, fresh("s", terms.taken))}
                        ),
                    ],
                )
            )
            facts += [implication(is_empty, related(extreme.name, "==", extreme.default))] if extreme.default else []
        return [*terms.constant_facts, *self.final_facts, *facts, *terms.bounds_on_totals()]

    def _required(
        self, title: str, context: list[Node], claim: Node, reason: str, *, is_definedness: bool = False
    ) -> list[Obligation]:
        if claim == TRUE:
            return []
        if obligation := shown(title, context, claim):
            return [obligation]
        open_part = next((part for part in conjuncts(claim) if not shown(title, context, part)), claim)
        raise StuckError(reason, open_part, may_be_undefined=is_definedness)

    def proof(self) -> Proof:
        terms = self.terms
        if shown("", terms.step_context, _FALSE) or shown("", self._final_context(), _FALSE):
            raise VacuousError
        done = list(terms.obligations)
        if terms.goal.kind == "ridge" and parse("a > 0") not in terms.constant_facts:
            done += self._required(
                "the ridge is positive", terms.constant_facts, parse("a > 0"), "the lemmas need a positive ridge"
            )
        needs = conjunction(
            part for need in (*terms.step_needs, *map(definedness, self.each_step)) for part in conjuncts(need)
        )
        done += self._required(
            "each step's terms are defined", terms.step_context, needs, "a term may be undefined", is_definedness=True
        )
        for condition in self.each_step:
            done += self._required(
                "the claim at each step", terms.step_context, condition, "a step could not be closed"
            )
        preliminaries = len(set(done))
        invariants, last = self._closed()
        done += [obligation for invariant in invariants for obligation in invariant.obligations] + last
        trees = [node for obligation in done for node in (*obligation.assumptions, obligation.claim)]
        used = set[str]().union(*(node.free for node in trees))
        loop = Node("for", [name("steps")], terms.index.label)
        definitions = [
            Definition(r.name, call("sum" if r.is_sum else "prod", Node("each", [r.term, loop])), r.start, r.following)
            for r in terms.runnings[1:]
            if r.name.label in used
        ]
        definitions += [
            Definition(e.name, call("max" if e.relation == "<=" else "min", Node("each", [e.term, loop])))
            for e in terms.extremes
        ]
        return Proof(
            "induction",
            "by induction over the steps" if invariants else "step by step, with no induction needed",
            in_order(terms.lemmas.union(*(obligation.lemmas for obligation in done))),
            definitions=tuple(definitions),
            restated=tuple(self.at_end),
            invariants=tuple(invariant.statement for invariant in invariants),
            obligations=tuple(dict.fromkeys(done)),
            preliminaries=preliminaries,
        )

    def _closed(self) -> tuple[list[Invariant], list[Obligation]]:
        """Invariants from which the claim follows, and that last step. Each kind is tried if the last fell short."""
        needs = conjunction(
            part for need in (*self.terms.needs, *map(definedness, self.at_end)) for part in conjuncts(need)
        )
        wanted = conjunction([needs, *self.at_end])
        if wanted == TRUE:
            return [], []
        found: list[Invariant] = []

        def ending(invariants: Sequence[Invariant]) -> Obligation | None:
            return shown("the claim follows", [*self._final_context(), *(i.statement for i in invariants)], wanted)

        for source in (self._from_the_claim(), self._signs_and_orders(), self._the_claim_itself(found)):
            found += source
            if last := ending(found):
                break
        else:
            if shown("", [*self._final_context(), parse("T >= 1"), *(i.statement for i in found)], wanted):
                raise StuckError(
                    "it is proved for T >= 1 only; assume that to leave out the empty data", may_be_undefined=True
                )
            if not shown("", [*self._final_context(), *(i.statement for i in found)], needs):
                raise StuckError("a term may be undefined", needs, may_be_undefined=True)
            raise StuckError("a step could not be closed", self.stuck_on or conjunction(self.at_end))
        for invariant in list(found) if len(found) > 1 else ():
            if shorter := ending([other for other in found if other is not invariant]):
                found.remove(invariant)
                last = shorter
        return found, [last]

    def _is_sum(self, node: Node) -> bool:
        return any(node == running.name and running.is_sum for running in self.terms.runnings)

    def _kept_sign(self, left: dict[Node, Node], relation: str, right: dict[Node, Node]) -> Invariant | None:
        """Two combinations of running sums are related if their terms are, at every step."""
        terms = {running.name: running.term for running in self.terms.runnings}
        totals = [weighted_sum((c, key) for key, c in side.items() if key != ONE) for side in (left, right)]
        steps = [weighted_sum((c, terms[key]) for key, c in side.items() if key != ONE) for side in (left, right)]
        step = related(steps[0], relation, steps[1])
        if (obligation := shown("one step keeps the invariant", self.terms.step_context, step)) is None:
            self.stuck_on = self.stuck_on or step
            return None
        statement = related(totals[0], _WEAK.get(relation, relation), totals[1])
        if relation in _WEAK:
            statement = conjunction(
                [statement, implication(related(COUNT, ">=", ONE), related(totals[0], relation, totals[1]))]
            )
        return Invariant(statement, (obligation,))

    def _from_the_claim(self) -> Iterator[Invariant]:
        products = [running.name for running in self.terms.runnings if not running.is_sum]
        for left, relation, right in (link for statement in self.at_end for link in links(statement)):
            first, second = (linear(side, self._is_sum) for side in (left, right))
            if first and second and (first.keys() | second.keys()) - {ONE}:
                coefficients = [c for side in (first, second) for key, c in side.items() if key != ONE]
                if all(map(self.terms.is_constant, coefficients)):
                    options = (
                        ["<", ">"] if relation == "!=" else dict.fromkeys([relation, _WEAK.get(relation, relation)])
                    )
                    yield from filter(
                        None, [next(filter(None, (self._kept_sign(first, o, second) for o in options)), None)]
                    )
            elif any(part in products for side in (left, right) for part in side.walk()) and relation == "==":
                yield from filter(None, [self._inductive(related(left, relation, right), [])])

    def _signs_and_orders(self) -> Iterator[Invariant]:
        runnings = self.terms.runnings[:_MOST_PAIRED]
        sums, products = ([r.name for r in runnings if r.is_sum == kind] for kind in (True, False))
        stuck_on = self.stuck_on
        for total in sums[1:]:
            options = (self._kept_sign({total: ONE}, relation, {}) for relation in (">", ">=", "<", "<="))
            yield from filter(None, [next(filter(None, options), None)])
        yield from filter(None, (self._kept_sign({u: ONE}, "<=", {v: ONE}) for u, v in permutations(sums, 2)))
        if form := self.terms.find(LEMMAS["bordering"], QUADRATIC_FORM):
            objective = {form: name("a")}
            pairs = [pair for other in sums if other != form for pair in permutations([objective, {other: ONE}])]
            yield from filter(None, (self._kept_sign(smaller, "<=", larger) for smaller, larger in pairs))
        # A hypothesis about totals may hold at each step too, in some combination.
        for left, _, right in (link for statement in self.final_facts for link in links(statement)):
            first, second = (linear(side, self._is_sum) for side in (left, right))
            if (
                first
                and second
                and all(self.terms.is_constant(c) for side in (first, second) for k, c in side.items() if k != ONE)
            ):
                yield from filter(None, (self._kept_sign(first, relation, second) for relation in ("<=", ">=")))
        for product in products:
            for text in ("P >= 1", "0 < P <= 1", "0 <= P <= 1", "P > 0", "P >= 0"):
                if found := self._inductive(substitute(parse(text), {"P": product}), []):
                    yield found
                    break
        for smaller, larger in permutations(products, 2):
            yield from filter(None, [self._inductive(Node("compare", [ZERO, smaller, larger], ("<=", "<=")), [])])
        self.stuck_on = stuck_on

    def _the_claim_itself(self, earlier: list[Invariant]) -> Iterator[Invariant]:
        for left, relation, right in (link for statement in self.at_end for link in links(statement)):
            statement = related(left, _WEAK.get(relation, relation), right)
            if not self.terms.is_constant(statement) and (found := self._inductive(statement, list(earlier))):
                yield found

    def _inductive(self, statement: Node, earlier: list[Invariant]) -> Invariant | None:
        """A statement that is true at T = 0, and after a step wherever it and the earlier invariants were before."""
        runnings = self.terms.runnings
        start, following = (
            substitute(statement, {r.name.label: getattr(r, when) for r in runnings}) for when in ("start", "following")
        )
        base = shown("the invariant is true at T = 0", self.terms.constant_facts, start)
        before = [
            statement,
            related(COUNT, ">=", ZERO),
            self.terms.at_step("t == T + 1"),
            *(invariant.statement for invariant in earlier),
        ]
        step = base and shown("one step keeps the invariant", [*self.terms.step_context, *before], following)
        if base is None or step is None:
            self.stuck_on = self.stuck_on or (following if base else start)
            return None
        # It carries the obligations of those that it rests on, so that they stay in the proof.
        return Invariant(statement, (*(o for invariant in earlier for o in invariant.obligations), base, step))
