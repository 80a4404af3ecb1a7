"""Which facts of a certificate a reader is shown, in which order, and on what grounds."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from symkernel.checker.expressions import Expr
from symkernel.checker.nodes import Letter, Node
from symkernel.derivations.proofs import chains, rules
from symkernel.derivations.proofs.formulas import Formulas
from symkernel.derivations.proofs.lines import Ground, Item, Line, Words, said
from symkernel.provers.algebra.shapes import all_letters, plain
from symkernel.provers.derived import Derived, in_order
from symkernel.provers.showing import forms
from symkernel.provers.showing.tidying import are_same
from symkernel.typeset.document import Chain

_DEFINITIONS = {
    "inverse": "Penrose's equations",
    "coordinates": "Penrose's equations",
    "eigenvectors": "the eigenvectors are orthonormal",
    "indicator": "an indicator is 0 or 1",
}


class Outline:
    """`items` are its lines and sentences so far, and `conditions` the side conditions that it has passed over."""

    def __init__(self, formulas: Formulas) -> None:
        self.formulas, self.items, self.conditions = formulas, list[Item](), dict[Derived, None]()
        self.supposed: dict[Node, list[Ground]] = {}
        self.stands_for: dict[Node, frozenset[Node]] = {}  # A case that is proved needs only what its proof supposes.
        self._grounds: dict[Derived, list[Ground]] = {}
        self._shown: set[Derived] = set()
        self._lines: dict[tuple[object, ...], Line] = {}
        self._blocks: list[tuple[frozenset[Node], list[Item]]] = []
        self._names: dict[Letter, tuple[Expr, list[Ground], frozenset[Node]]] = {}

    def is_cited(self, fact: Derived) -> bool:
        """Whether the reader has met its statement."""
        return fact in self._shown or fact.rule in ("hypothesis", "suppose")

    def grounds(self, fact: Derived) -> list[Ground]:
        """What a step that uses the fact cites. The lines among them are written first."""
        if fact not in self._grounds:
            self._grounds[fact] = list(dict.fromkeys(self._found(fact)))
        return self._grounds[fact]

    def all_grounds(self, facts: Iterable[Derived]) -> list[Ground]:
        return list(dict.fromkeys(own for fact in facts for own in self.grounds(fact)))

    def name_numbers(self, facts: list[Derived]) -> None:
        """Write first the lines that give a named number in closed form, so that later ones can use the name."""
        for fact in in_order(facts):
            if chains.solved(fact) is not None and not self._cases(fact) and fact.right.letters[0].kind != "let":
                self.grounds(fact)

    def structured(self, fact: Derived) -> list[Ground]:
        """The grounds of a fact by cases or by induction. `structures.py` has them."""
        raise NotImplementedError

    def _found(self, fact: Derived) -> list[Ground]:
        rule = fact.rule
        if fact.cites:
            self._shown.add(fact)
            return [Words(("the earlier claim ", self.formulas.statement(fact)))]
        if fact.relation == "==" and are_same(fact.left, fact.right):
            return []
        if rule == "hypothesis":
            is_plain = fact.relation == ">" and fact.expr.is_unit
            return [] if is_plain else [Words((self.formulas.statement(fact),), True)]
        if rule == "suppose":
            return self.supposed.get(next(iter(own for own in fact.context if own.kind == "case")), [])
        if rule in ("cases", "induction", "attained", "discharge"):
            return self.structured(fact)
        if rule == "combine":
            return self._combination(fact)
        if rule == "arithmetic":
            grounds = [Words(("real arithmetic, which only z3 has checked",)), *self.all_grounds(fact.premises)]
            return [self.line(fact, chains.stated(self.formulas, fact), grounds)]
        if rule in ("definition", "split", "advance"):
            return self._definition(fact)
        if rule in ("regular", "invertible", "nonsingular") and fact.relation == "!=":
            return self.condition(fact)
        premises = list(fact.premises)[: 1 if rule == "definite" else None]
        if rule in rules.CONDITIONAL:
            grounds = [own for premise in premises for own in self.condition(premise)]
        else:
            grounds = self.all_grounds(premises)
        if rule in rules.DISPLAYED:
            return [self.line(fact, chains.stated(self.formulas, fact), [said(rules.DISPLAYED[rule]), *grounds])]
        if rule == "add_up" and not grounds:
            return []
        return [said(rules.NAMED[rule]), *grounds] if rule in rules.NAMED else grounds

    def condition(self, fact: Derived) -> list[Ground]:
        """A side condition is left for the end, unless it takes a real proof."""
        while fact.rule in ("regular", "transpose") and fact.relation == "!=":
            fact = next(fact.premises)
        if rules.is_deep(fact) and fact.rule not in ("invertible", "nonsingular"):
            return self.grounds(fact)
        self.conditions[fact] = None
        return []

    def _definition(self, fact: Derived) -> list[Ground]:
        if fact.rule == "split":
            at = self.formulas.wording.place(fact.arguments[0])
            return [Words(("splitting off step ", at))] if fact.place == 0 else []
        letter = fact.arguments[0].letter
        if fact.rule == "advance":
            is_recurrence = letter.kind == "recurrence"
            return [Words(("the recurrence" if is_recurrence else "splitting off the last term",))]
        if letter.kind == "let":
            left, right = self.formulas.term(fact.left), self.formulas.expanded(fact.right)
            is_plain = self.formulas.is_made_up(left) or left == right
            return (
                []
                if left == right
                else [Words(("the definition of ", left))]
                if is_plain
                else [self.line(fact, chains.equation(left, right), [Words(("definition",))])]
            )
        if letter.kind == "function":
            return [Words((f"the definition of {letter.args[0]}",))] if letter.args[0] != "pi" else []
        return [said(_DEFINITIONS[letter.kind])] if letter.kind in _DEFINITIONS else []

    def _combination(self, fact: Derived) -> list[Ground]:
        parts, used = fact.arguments[3:]
        if fact.relation != "==" and (routine := self._routine_sign(fact)) is not None:
            return routine
        if (known := self._known(fact)) is not None:
            return known
        product = next((own for own in map(rules.core, parts) if own.reason == "multiplying out"), None)
        if product is not None and fact.left.letter is not None and plain(fact.left.letter).kind == "inverse":
            self._grounds[product] = self.all_grounds(product.premises)
        grounds = self.all_grounds(fact.premises)
        essential = [own for own in (*parts, *used) if not (own.relation == "==" and are_same(own.left, own.right))]
        if len(essential) == 1 and rules.core(essential[0]).rule == "invert" and not grounds:
            return self._of_inverse(fact)
        if not grounds and fact.relation == "==":
            return []
        reason = self.reason(fact)
        is_restated = len(essential) == 1 and (fact.relation == "==" or rules.is_sum_of_parts(fact))
        if is_restated and (not used or not parts) and fact.left.letter is None and not reason:
            return grounds
        if is_restated and essential[0].form == fact.form:
            self._shown.update([fact] * self.is_cited(essential[0]))
            return grounds
        if not used and not fact.right and fact.relation == "==" and not reason:
            return grounds
        if product is not None and fact.reason != "multiplying out":
            reason = [Words((f"{fact.reason}, checked by multiplying out",))]
        return self.displayed(fact, [*reason, *grounds])

    def reason(self, fact: Derived) -> list[Ground]:
        is_said = fact.reason and fact.reason not in rules.UNSAID and not fact.reason.startswith("the definition of")
        is_inherited = any(own.reason == fact.reason for own in map(rules.core, fact.premises))
        return [said(fact.reason)] if is_said and (not is_inherited or fact.reason == "multiplying out") else []

    def _of_inverse(self, fact: Derived) -> list[Ground]:
        """P R = I needs no mention, but a reader may not see it when P is a sum."""
        if len(fact.right.terms) == 1 or fact.left.is_number:
            return []
        self._shown.add(fact)
        return [Words((self.formulas.statement(fact),), True)]

    def _routine_sign(self, fact: Derived) -> list[Ground] | None:
        """The grounds of a sign that a reader sees from the form of the term, or None if it is not one."""
        if fact.relation == "!=":
            return self.condition(fact)
        letters = [plain(own) for own in fact.expr.letters if own.kind != "unit"]
        if len(fact.expr.terms) == 1 and [own.kind for own in letters] in ([], ["inverse"], ["indicator"]):
            definite = [own for own in in_order([fact]) if letters and own.form == (">", letters[0].args[0])]
            if definite:
                return self.condition(definite[-1])
            if [own.kind for own in letters] != ["inverse"]:
                return self.condition(fact) if not letters else []
        if not fact.right and rules.is_sum_of_parts(fact) and not self.reason(fact):
            return self.all_grounds(fact.arguments[3])
        return None

    def _known(self, fact: Derived) -> list[Ground] | None:
        """The line that says it already, if there is one."""
        line = self._lines.get(self._key(fact))
        self._shown.update([fact] * (line is not None))
        return None if line is None else [line]

    def _key(self, fact: Derived) -> tuple[object, ...]:
        return fact.left, fact.relation, fact.right, self._cases(fact)

    def _cases(self, fact: Derived) -> frozenset[Node]:
        cases = [own for own in fact.context if own.kind == "case"]
        return frozenset(own for each in cases for own in self.stands_for.get(each, [each]) if own.kind == "case")

    def displayed(self, fact: Derived, grounds: list[Ground], *, is_goal: bool = False) -> list[Ground]:
        """The fact as a line. A number that an earlier line has named goes by that name, where that is shorter."""
        chain = chains.worked(self.formulas, fact, self.is_cited)
        inside = {own for letter in fact.expr.letters for own in all_letters(letter)}
        known = {atom: own for atom, own in self._names.items() if atom in inside and own[2] <= self._cases(fact)}
        if known and fact.relation == "==" and not is_goal:
            names = {atom: own[0] for atom, own in known.items()}
            left, right = (self.formulas.term(own, names) for own in (fact.left, fact.right))
            cited = [own for each in known.values() for own in each[1]]
            if self.formulas.are_same_with(fact.left, fact.right, names):
                return cited
            if forms.length(left) + forms.length(right) <= forms.length(chain.start) + forms.length(
                chain.steps[-1].term
            ):
                chain, grounds = chains.equation(left, right), [*grounds, *cited]
        if fact.relation == "==" and len(chain.steps) == 1 and chain.start == chain.steps[0].term:
            return []
        line = self.line(fact, chain, grounds)
        if (found := chains.solved(fact)) is not None:
            self._names.setdefault(found[0], (found[1], [line], self._cases(fact)))
        return [line]

    def line(self, fact: Derived, chain: Chain, grounds: list[Ground]) -> Line:
        """It goes before any case or induction step that it does not depend on."""
        if (key := self._key(fact)) not in self._lines:
            self._lines[key] = Line(chain, [grounds])
            self.place_of(fact).append(self._lines[key])
        self._shown.add(fact)
        return self._lines[key]

    def place_of(self, fact: Derived) -> list[Item]:
        cases = self._cases(fact)
        return next((items for own, items in reversed(self._blocks) if own & cases), self.items)

    @contextmanager
    def block(self, cases: Iterable[Node]) -> Iterator[list[Item]]:
        """The items that depend on these cases."""
        self._blocks.append((frozenset(cases), []))
        yield self._blocks[-1][1]
        self._blocks.pop()

    def entered(self, fact: Derived, line: Line, argument: list[Item]) -> None:
        """A line that states the fact, and after it the argument."""
        self.place_of(fact).extend([line, *argument])
        self._lines.setdefault(self._key(fact), line)
        self.mark_shown(fact)

    def mark_shown(self, fact: Derived) -> None:
        self._shown.add(fact)

    def forget(self, line: Line) -> bool:
        """No later step will cite the line."""
        self._lines = {key: own for key, own in self._lines.items() if own is not line}
        self._shown -= (facts := {fact for fact, grounds in self._grounds.items() if line in grounds})
        self._grounds = {fact: own for fact, own in self._grounds.items() if fact not in facts}
        self._names = {atom: own for atom, own in self._names.items() if line not in own[1]}
        return True
