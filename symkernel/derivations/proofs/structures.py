"""Cases as cases, and an induction as its base and its step."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from symkernel.checker.binding import largest
from symkernel.checker.expressions import Expr
from symkernel.checker.facts import Statement, case
from symkernel.checker.letters import end
from symkernel.checker.logic import opposite
from symkernel.checker.nodes import Index
from symkernel.derivations.proofs import chains, rules
from symkernel.derivations.proofs.formulas import Formulas
from symkernel.derivations.proofs.lines import Ground, Item, Line, Parts, Sentence, said
from symkernel.derivations.proofs.outline import Outline
from symkernel.derivations.proofs.times import a_step_back
from symkernel.language import building
from symkernel.language.terms import Term
from symkernel.provers.derived import Derived, in_order
from symkernel.provers.search import Found

_FEW_FACTS = 12


class StructuredOutline(Outline):
    def __init__(
        self, formulas: Formulas, found: Found, earlier: Mapping[Derived, Line], names: Mapping[str, str]
    ) -> None:
        super().__init__(formulas, found, earlier, names)
        self._inductions: dict[tuple[Derived, ...], list[Line]] = {}

    def structured(self, fact: Derived) -> list[Ground]:
        if fact.rule == "discharge":
            inner, supposed = fact.arguments
            own = case(supposed.relation, supposed.expr, True)
            self.supposed[own], self.stands_for[own] = self.grounds(supposed), supposed.context - {own}
            return self.grounds(inner)
        if fact.rule == "cases" and (possible := self._only_case(fact)) is not None:
            return self.grounds(possible)
        if fact.rule == "induction":
            return [self._by_induction(fact)]
        lead, argument = (
            ("We show by cases that", self._cases) if fact.rule == "cases" else ("We show that", self._largest)
        )
        items = list(argument(fact))
        self.enter(fact, line := Line(chains.stated(self.formulas, fact), lead=[lead]), *items)
        return [line]

    def worked_out(self, fact: Derived) -> list[Ground]:
        """The grounds of a fact that is to be shown, though a step that merely used it would not show it."""
        is_moved = fact.relation == "!=" and fact.rule in ("combine", "transpose")
        if (is_moved or fact.rule in rules.OF_REGULARITY) and not fact.cites:
            return self._regularity(fact)
        if fact.relation == "!=" and fact.rule in rules.STRUCTURED:
            return self.structured(fact)
        grounds = self.grounds(fact)
        if fact.rule == "discharge":
            return self.worked_out(fact.arguments[0])
        if self.is_cited(fact) or fact.rule in (*rules.STRUCTURED, "absurd"):
            for line in grounds:
                if isinstance(line, Line):
                    line.is_minor = False
            return grounds
        grounds = [*self.reason(fact), *(self.all_grounds(fact.premises) if fact.rule == "combine" else grounds)]
        with self.within(fact):
            return self.display(fact, grounds, is_bare=fact.rule != "combine" and fact.relation in ("==", "!="))

    def _regularity(self, fact: Derived) -> list[Ground]:
        """That something is not 0, or is invertible, where this is the point and not a side condition."""
        grounds: list[Ground] = [said(rules.OF_REGULARITY[fact.rule])] if fact.rule in rules.OF_REGULARITY else []
        grounds = [] if fact.rule == "regular" and fact.arguments[0].left.is_number else grounds
        for own in fact.premises:
            is_main = fact.rule != "combine" or own.relation == "!="
            grounds += self.worked_out(own) if is_main else self.grounds(own)
        with self.within(fact):
            return self.display(fact, grounds, is_bare=True)

    def _ending(self, fact: Derived, items: list[Item]) -> list[Item]:
        """The items of a block, which ends in this fact. A last line that only states it becomes a sentence."""
        with self.within(fact):
            if self.formulas.is_trivial(fact):
                return [Sentence(["Then both sides are ", self.formulas.term(fact.left), "."])]
            if fact.rule == "cases" and not rules.is_plain_from_graphs(fact) and self._only_case(fact) is None:
                inner = list(self._cases(fact))
                return [*items, *inner]
            grounds, bare = self.worked_out(fact), chains.stated(self.formulas, fact)
        if fact.rule == "absurd":
            return [*items, Sentence(["This cannot be, ", self.all_grounds(fact.premises), "."])]
        if items and isinstance(last := items[-1], Line) and grounds == [last]:
            if last.chain != bare or last.lead is not None:
                return items
            self.forget([last])
            items, grounds = items[:-1], last.grounds[0]
        return [*items, Sentence(["Then it follows ", grounds, "."])]

    def _only_case(self, fact: Derived) -> Derived | None:
        """The one of its two cases that can occur, if the other is plainly impossible."""
        relation, of, *branches = fact.arguments
        for is_true, branch, other in zip((True, False), branches, reversed(branches)):
            if other.rule == "absurd" and len(in_order([other])) < _FEW_FACTS:
                own, refuted = case(relation, of, is_true), case(relation, of, not is_true)
                with self.block([refuted]) as items:
                    grounds = self.all_grounds(other.premises)
                self.forget(items)
                if not items:
                    self.supposed[own], self.stands_for[own] = grounds, other.context - {refuted, own}
                    found: Derived = branch
                    return found
        return None

    def _cases(self, fact: Derived) -> Iterator[Item]:
        relation, of, *branches = fact.arguments
        for k, (is_true, branch) in enumerate(zip((True, False), branches), 1):
            self.supposed[own := case(relation, of, is_true)] = []
            with self.block([own], label := f"{self.label_of(fact)}{k}.") as items:
                body = self._ending(branch, items)
            yield Sentence(["Suppose that ", self._supposition(relation, of, is_true), "."], f"Case {label}")
            yield from body

    def _supposition(self, relation: str, of: Expr, is_true: bool) -> Term:
        if not is_true and of.is_number:
            return self._supposition(*opposite(Statement(of, relation)).form, True)
        condition = self.formulas.wording.condition(relation, self.formulas.wording.tidied(of))
        return condition if is_true else building.negation(condition)

    def _largest(self, fact: Derived) -> Iterator[Item]:
        inner, at, body, some = fact.arguments
        self.condition(some)
        with self.block([case("==", largest(at, end(at.space), body) - body, True)]) as items:
            found = self._ending(inner, items)
        choice: Parts = [" at which ", self.formulas.term(body), " is largest."] if body else ["."]
        yield Sentence(["Take a place ", self.formulas.wording.place(at), *choice])
        yield from found

    def _by_induction(self, fact: Derived) -> Line:
        at, steps, bases = fact.arguments
        if steps not in self._inductions:
            t, cases = self.formulas.wording.place(at), [case(*a_step_back(step, at).form, True) for step in steps]
            self.supposed |= {own: [said("the induction hypothesis")] for own in cases}
            items: list[Item] = [Sentence([], "Base case."), *(self._base(own, t) for own in dict.fromkeys(bases))]
            items.append(Sentence(["Suppose that it holds for ", building.difference(t, building.ONE), "."], "Step."))
            for step in steps:
                with self.block(cases) as inside:
                    items += self._growth(step, at, inside) or self._step(step, inside)
            first, *others = (Line(chains.stated(self.formulas, step), lead=[]) for step in steps)
            first.lead = ["We show by induction on ", t, " that"]
            self.enter(fact, first, *others, *items)
            self._inductions[steps] = [first, *others]
        self.shown.add(fact)
        return self._inductions[steps][fact.place % len(steps)]

    def _step(self, step: Derived, items: list[Item]) -> list[Item]:
        """The equation into which the induction hypothesis is put is always shown."""
        for own in step.arguments[3] if step.rule == "combine" and step.relation == "==" else ():
            if own.rule == "combine" and self.cases(own):
                self.cite(own, self.worked_out(own))
        return self._ending(step, items)

    def _base(self, base: Derived, t: Term) -> Sentence:
        start: Parts = ["At ", building.related(t, "==", building.ZERO)]
        if self.formulas.is_trivial(base):
            return Sentence([*start, " both sides are ", self.formulas.term(base.left), "."])
        start += [" it says that ", self.formulas.statement(base)]
        grounds = self.grounds(base)
        return Sentence([*start, ", which holds ", grounds, "."] if grounds else [*start, "."])

    def _growth(self, step: Derived, at: Index, items: list[Item]) -> list[Item] | None:
        """For a step that adds to the induction hypothesis: what each side gains, and how the gains compare."""
        then = a_step_back(step, at)
        parts = step.arguments[3] if step.rule == "combine" and not step.arguments[4] else ()
        if not any(own.rule == "suppose" and own.form == then.form for own in parts):
            return None
        sides = (step.left, then.left, step.right, then.right)
        links = [
            own for own in parts if own.relation == "==" and own.rule != "suppose" and rules.core(own).left in sides
        ]
        values = {own.left: own.right for own in map(rules.core, links)}
        left, old_left, right, old_right = (values.get(own, own) for own in sides)
        gains = left - old_left, right - old_right
        rest = [own for own in parts if own not in links and own.rule != "suppose"]
        if len(rest) != 1 or not step.left.is_number or not self.formulas.are_same(gains[0] - gains[1], rest[0].expr):
            return None
        is_turned = step.relation != "==" and self.formulas.is_turned(self.formulas.sides(step)[1])
        because, comparison = self.all_grounds(links), self.grounds(rest[0])
        first, second = map(self.formulas.term, gains[:: -1 if is_turned else 1])
        if self.formulas.are_same(*gains):
            return [*items, Sentence(["Then both sides grow by ", first, ", ", because, "."])]
        order = "equal to" if step.relation == "==" else "at most" if is_turned else "at least"
        verb = f"The first is {order} the second, "
        return [
            *items,
            Sentence(
                [
                    "Then the left side grows by ",
                    first,
                    " and the right by ",
                    second,
                    ", ",
                    because,
                    ". ",
                    verb,
                    comparison,
                    ".",
                ]
            ),
        ]
