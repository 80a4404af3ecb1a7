"""Cases as cases, and an induction as its base and its step."""

from __future__ import annotations

from symkernel.checker.binding import largest
from symkernel.checker.expressions import Expr, number
from symkernel.checker.facts import Statement, case
from symkernel.checker.letters import after, before, end, place
from symkernel.checker.logic import moved, opposite
from symkernel.derivations.proofs import chains
from symkernel.derivations.proofs.formulas import Formulas
from symkernel.derivations.proofs.lines import Ground, Item, Line, Sentence, Words
from symkernel.derivations.proofs.outline import Outline
from symkernel.language import building
from symkernel.language.terms import Term
from symkernel.provers.derived import Derived
from symkernel.provers.showing.tidying import are_same


class StructuredOutline(Outline):
    def __init__(self, formulas: Formulas) -> None:
        super().__init__(formulas)
        self._inductions: dict[tuple[Derived, ...], list[Line]] = {}
        self._path: list[str] = []

    def structured(self, fact: Derived) -> list[Ground]:
        if fact.rule == "discharge":
            inner, supposed = fact.arguments
            self.supposed[own := case(*supposed.form, True)] = self.grounds(supposed)
            self.stands_for[own] = supposed.context - {own}
            return self.grounds(inner)
        return {"cases": self._by_cases, "induction": self._by_induction, "attained": self._at_the_largest}[fact.rule](
            fact
        )

    def worked_out(self, fact: Derived) -> list[Ground]:
        """The grounds of a fact that is to be shown, though a step that merely used it would not show it."""
        grounds = self.grounds(fact)
        if self.is_cited(fact) or fact.rule in ("cases", "induction", "attained", "absurd"):
            return grounds
        if fact.rule == "discharge":
            return self.worked_out(fact.arguments[0])
        if fact.rule == "combine":
            grounds = [*self.reason(fact), *self.all_grounds(fact.premises)]
        if fact.rule != "combine" and fact.relation in ("==", "!="):
            return [self.line(fact, chains.stated(self.formulas, fact), grounds)]
        return self.displayed(fact, grounds, is_goal=True)

    def _ending(self, fact: Derived, items: list[Item], opening: str) -> list[Item]:
        """The items of a block, which ends in this fact. A last line that only states it becomes a sentence."""
        grounds = self.worked_out(fact)
        last = items[-1] if items else None
        if fact.rule == "absurd":
            return [*items, Sentence(["This cannot be, ", [own for own in grounds[1:]], "."])]
        if isinstance(last, Line) and grounds == [last]:
            is_bare = last.chain == chains.stated(self.formulas, fact) and last.lead is None
            return [*items[:-1], Sentence([opening, last.grounds[0], "."])] if is_bare and self.forget(last) else items
        return [*items, Sentence([opening, grounds, "."])]

    def _by_cases(self, fact: Derived) -> list[Ground]:
        relation, of, *branches = fact.arguments
        found: list[Item] = []
        for k, (is_true, branch) in enumerate(zip((True, False), branches), 1):
            self.supposed[own := case(relation, of, is_true)] = []
            self._path.append(str(k))
            label = f"Case {'.'.join(self._path)}."
            with self.block([own]) as items:
                body = self._ending(branch, items, "It follows ")
            self._path.pop()
            found += [Sentence(["Suppose that ", self._supposition(relation, of, is_true), "."], label), *body]
        line = Line(chains.stated(self.formulas, fact), lead=["We show by cases that"])
        self.entered(fact, line, found)
        return [line]

    def _supposition(self, relation: str, of: Expr, is_true: bool) -> Term:
        wording = self.formulas.wording
        if is_true or not of.is_number:
            condition = wording.condition(relation, wording.tidied(of))
            return condition if is_true else building.negation(condition)
        return self._supposition(*opposite(Statement(of, relation)).form, True)

    def _by_induction(self, fact: Derived) -> list[Ground]:
        at, steps, bases = fact.arguments
        if steps not in self._inductions:
            t, earlier = (
                self.formulas.wording.place(at),
                {after(at): before(at), place(at).letter: place(at) - number(1)},
            )
            cases = [case(*moved(step, earlier).form, True) for step in steps]
            self.supposed |= {own: [Words(("the induction hypothesis",))] for own in cases}
            found: list[Item] = []
            for base in bases:
                start = ["At ", building.related(t, "==", building.ZERO)]
                if are_same(base.left, base.right):
                    found.append(
                        Sentence([*start, " both sides are ", self.formulas.term(base.left), "."], "Base case.")
                    )
                else:
                    statement = self.formulas.statement(base)
                    found.append(
                        Sentence(
                            [*start, " it says that ", statement, ", which holds ", self.grounds(base), "."],
                            "Base case.",
                        )
                    )
            found.append(Sentence(["Suppose that it holds for ", building.difference(t, building.ONE), "."], "Step."))
            for step in steps:
                with self.block(cases) as items:
                    found += self._ending(step, items, "Then it holds for this step, ")
            lines = [Line(chains.stated(self.formulas, step), lead=[]) for step in steps]
            lines[0].lead = ["We show by induction on ", t, " that"]
            self.place_of(fact).extend([*lines, *found])
            self._inductions[steps] = lines
        self.mark_shown(fact)
        return [self._inductions[steps][fact.place % len(steps)]]

    def _at_the_largest(self, fact: Derived) -> list[Ground]:
        inner, at, body, some = fact.arguments
        most = largest(at, end(at.space), body)
        self.supposed[own := case("==", most - body, True)] = []
        self.condition(some)
        with self.block([own]) as items:
            found = self._ending(inner, items, "It follows ")
        t = self.formulas.wording.place(at)
        choice = [" at which ", self.formulas.term(body), " is largest."] if body else ["."]
        line = Line(chains.stated(self.formulas, fact), lead=["We show that"])
        self.entered(fact, line, [Sentence(["Take a place ", t, *choice]), *found])
        return [line]
