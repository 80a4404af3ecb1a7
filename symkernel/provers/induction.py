"""Proofs for every T. An invariant of the running sums and products is true at T = 0 and kept by each step; the claim
then follows from the invariants by real arithmetic.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice, permutations
from typing import NamedTuple

from symkernel.language.building import (
    FALSE,
    ONE,
    TRUE,
    ZERO,
    conjunction,
    conjuncts,
    disjunction,
    each,
    implication,
    links,
    related,
    word,
)
from symkernel.language.context import OUTCOMES
from symkernel.language.definitions import filled
from symkernel.language.substitution import replaced, substitute
from symkernel.language.terms import Term, Variable
from symkernel.language.tidying import weighted_sum
from symkernel.problems.goal import Goal
from symkernel.provers.formulas import Linear, all_of, at_numbers, definedness, in_letters, linear
from symkernel.provers.lemmas import LEMMAS, in_order
from symkernel.provers.loops import universal
from symkernel.provers.record import Definition, Obligation, Proof, StuckError, VacuousError
from symkernel.provers.solver import prove_by_z3
from symkernel.provers.steps import COUNT, QUADRATIC_FORM, RIDGE, StepTerms
from symkernel.provers.words import BY_INDUCTION, in_words

_WEAK = {"<": "<=", ">": ">=", "!=": "=="}
_MOST_PAIRED = 7


class Invariant(NamedTuple):
    statement: Term
    obligations: tuple[Obligation, ...]


def by_induction(goal: Goal, known: Sequence[Term]) -> Proof:
    """For a semidefinite G. `known` are further true statements about the problem, such as the value of its ridge."""
    return _Induction(goal, known).proof()


def _is_about_data(statement: Term) -> bool:
    return any(own.needs is not None and own is not RIDGE.word for own in statement.words)


class _Induction:
    def __init__(self, goal: Goal, known: Sequence[Term]) -> None:
        self.terms = terms = StepTerms(goal, known)
        self.final_facts: list[Term] = []
        self._witnesses: dict[int, Variable] = {}
        self._assume([*known, *(hypothesis.term for hypothesis in goal.hypotheses)])
        terms.needs, terms.step_needs = [], []  # Where a hypothesis is undefined, it is not met.
        self.each_step, self.at_end = list[Term](), list[Term]()
        for part in conjuncts(in_words(goal.conclusion, BY_INDUCTION)):
            condition = terms.for_each_step(part)
            self.each_step += [condition] if condition else []
            self.at_end += [] if condition else [terms.statement(part)]
        self.stuck_on: Term | None = None

    def _assume(self, hypotheses: list[Term]) -> None:
        """A hypothesis about totals is true only of the whole data, so no step may use it. One that cannot be
        rewritten is left out, which can only make the proof harder.
        """
        terms, usable = self.terms, list[Term]()
        for hypothesis in conjuncts(conjunction(hypotheses)):
            with suppress(StuckError):
                usable += conjuncts(in_words(hypothesis, BY_INDUCTION))
        # Rewriting a total may need what is known of the constants and of each step, so those come first.
        for term in sorted(usable, key=lambda term: (_is_about_data(term), universal(term, "steps") is None)):
            with suppress(StuckError):
                if condition := terms.for_each_step(term):
                    terms.step_facts.append(condition)
                else:
                    statement = terms.statement(term)
                    (terms.constant_facts if terms.is_constant(statement) else self.final_facts).append(statement)

    def _final_context(self) -> list[Term]:
        terms, is_empty = self.terms, related(COUNT, "==", ZERO)
        starts = [related(running.name, "==", running.start) for running in terms.runnings[1:]]
        facts = [disjunction(conjunction([is_empty, *starts]), related(COUNT, ">=", ONE))]
        for place, extreme in enumerate(terms.extremes):
            # Some step attains the extreme.
            attained = conjunction([*terms.step_context, related(extreme.term, "==", extreme.name)])
            if place not in self._witnesses:
                self._witnesses[place] = terms.names.fresh("s")
            facts.append(disjunction(is_empty, substitute(attained, {terms.index: self._witnesses[place]})))
            facts += [implication(is_empty, related(extreme.name, "==", extreme.default))] if extreme.default else []
        return [*terms.constant_facts, *self.final_facts, *facts, *terms.bounds_on_totals()]

    def _required(
        self, title: str, context: list[Term], claim: Term, reason: str, *, is_definedness: bool = False
    ) -> list[Obligation]:
        if claim == TRUE:
            return []
        if obligation := prove_by_z3(title, context, claim):
            return [obligation]
        open_part = next((part for part in conjuncts(claim) if not prove_by_z3(title, context, part)), claim)
        raise StuckError(reason, open_part, may_be_undefined=is_definedness)

    def proof(self) -> Proof:
        terms = self.terms
        if prove_by_z3("", terms.step_context, FALSE) or prove_by_z3("", self._final_context(), FALSE):
            raise VacuousError
        done = list(terms.obligations)
        if OUTCOMES in terms.goal.context and filled("a > 0") not in terms.constant_facts:
            done += self._required(
                "the ridge is positive", terms.constant_facts, filled("a > 0"), "the lemmas need a positive ridge"
            )
        needs = all_of([*terms.step_needs, *map(definedness, self.each_step)])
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
        used = {own for obligation in done for term in (*obligation.assumptions, obligation.claim) for own in term.free}
        loop = terms.index, word("steps")
        definitions = [
            Definition(r.name, word("sum" if r.is_sum else "prod", each(r.term, loop)), r.start, r.following)
            for r in terms.runnings[1:]
            if r.name in used
        ]
        definitions += [Definition(extreme.name, extreme.over(loop)) for extreme in terms.extremes]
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
        needs = all_of([*self.terms.needs, *map(definedness, self.at_end)])
        wanted = conjunction([needs, *self.at_end])
        if wanted == TRUE:
            return [], []
        found: list[Invariant] = []

        def ending(invariants: Sequence[Invariant]) -> Obligation | None:
            return prove_by_z3(
                "the claim follows", [*self._final_context(), *(i.statement for i in invariants)], wanted
            )

        for source in (self._from_the_claim(), self._signs_and_orders(), self._the_claim_itself(found)):
            found += source
            if last := ending(found):
                break
        else:
            if prove_by_z3("", [*self._final_context(), filled("T >= 1"), *(i.statement for i in found)], wanted):
                raise StuckError(
                    "it is proved for T >= 1 only; assume that to leave out the empty data", may_be_undefined=True
                )
            if not prove_by_z3("", [*self._final_context(), *(i.statement for i in found)], needs):
                raise StuckError("a term may be undefined", needs, may_be_undefined=True)
            raise StuckError("a step could not be closed", self.stuck_on or conjunction(self.at_end))
        for invariant in list(found) if len(found) > 1 else ():
            if shorter := ending([other for other in found if other is not invariant]):
                found.remove(invariant)
                last = shorter
        return found, [last]

    def _is_sum(self, term: Term) -> bool:
        return any(term == running.name and running.is_sum for running in self.terms.runnings)

    def _in_sums(self, left: Term, right: Term) -> tuple[Linear, Linear] | None:
        """Both sides as combinations of running sums with constant coefficients, if they are such and have a sum."""
        first, second = (linear(side, self._is_sum) for side in (left, right))
        if first is None or second is None:
            return None
        coefficients = [c for side in (first, second) for key, c in side.items() if key != ONE]
        return (first, second) if coefficients and all(map(self.terms.is_constant, coefficients)) else None

    def _kept_sign(self, left: Linear, relation: str, right: Linear) -> Invariant | None:
        """Two combinations of running sums are related if their terms are, at every step."""
        terms = {running.name: running.term for running in self.terms.runnings}
        totals = [weighted_sum((c, key) for key, c in side.items() if key != ONE) for side in (left, right)]
        steps = [weighted_sum((c, terms[key]) for key, c in side.items() if key != ONE) for side in (left, right)]
        step = related(steps[0], relation, steps[1])
        if (obligation := prove_by_z3("one step keeps the invariant", self.terms.step_context, step)) is None:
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
            if forms := self._in_sums(left, right):
                options = ["<", ">"] if relation == "!=" else dict.fromkeys([relation, _WEAK.get(relation, relation)])
                yield from islice(filter(None, (self._kept_sign(forms[0], own, forms[1]) for own in options)), 1)
            elif any(part in products for side in (left, right) for part in side.walk()) and relation == "==":
                yield from filter(None, [self._inductive(related(left, relation, right), [])])

    def _signs_and_orders(self) -> Iterator[Invariant]:
        runnings = self.terms.runnings[:_MOST_PAIRED]
        sums, products = ([r.name for r in runnings if r.is_sum == kind] for kind in (True, False))
        stuck_on = self.stuck_on
        for total in sums[1:]:
            options = (self._kept_sign({total: ONE}, relation, {}) for relation in (">", ">=", "<", "<="))
            yield from islice(filter(None, options), 1)
        yield from filter(None, (self._kept_sign({u: ONE}, "<=", {v: ONE}) for u, v in permutations(sums, 2)))
        if form := self.terms.find(LEMMAS["bordering"], QUADRATIC_FORM):
            objective = {form: RIDGE}
            pairs = [pair for other in sums if other != form for pair in permutations([objective, {other: ONE}])]
            yield from filter(None, (self._kept_sign(smaller, "<=", larger) for smaller, larger in pairs))
        # A hypothesis about totals may hold at each step too, in some combination.
        for left, _, right in (link for statement in self.final_facts for link in links(statement)):
            if forms := self._in_sums(left, right):
                yield from filter(None, (self._kept_sign(forms[0], relation, forms[1]) for relation in ("<=", ">=")))
        for product in products:
            for text in ("u >= 1", "0 < u <= 1", "0 <= u <= 1", "u > 0", "u >= 0"):
                if found := self._inductive(at_numbers(in_letters(text), [product]), []):
                    yield found
                    break
        for two in permutations(products, 2):
            yield from filter(None, [self._inductive(at_numbers(in_letters("0 <= u <= v"), two), [])])
        self.stuck_on = stuck_on

    def _the_claim_itself(self, earlier: list[Invariant]) -> Iterator[Invariant]:
        for left, relation, right in (link for statement in self.at_end for link in links(statement)):
            statement = related(left, _WEAK.get(relation, relation), right)
            if not self.terms.is_constant(statement) and (found := self._inductive(statement, list(earlier))):
                yield found

    def _inductive(self, statement: Term, earlier: list[Invariant]) -> Invariant | None:
        """A statement that is true at T = 0, and after a step wherever it and the earlier invariants were before."""
        runnings = self.terms.runnings
        start = replaced(statement, {running.name: running.start for running in runnings})
        following = replaced(statement, {running.name: running.following for running in runnings})
        base = prove_by_z3("the invariant is true at T = 0", self.terms.constant_facts, start)
        before = [
            statement,
            related(COUNT, ">=", ZERO),
            filled("t == T + 1", t=self.terms.index),
            *(invariant.statement for invariant in earlier),
        ]
        step = base and prove_by_z3("one step keeps the invariant", [*self.terms.step_context, *before], following)
        if base is None or step is None:
            self.stuck_on = self.stuck_on or (following if base else start)
            return None
        # It carries the obligations of those that it rests on, so that they stay in the proof.
        return Invariant(statement, (*(o for invariant in earlier for o in invariant.obligations), base, step))
