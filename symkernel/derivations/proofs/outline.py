"""Which facts of a certificate a reader is shown, and on what grounds."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping

from symkernel.checker.expressions import Expr
from symkernel.checker.letters import chosen
from symkernel.checker.nodes import Index, Node
from symkernel.derivations.proofs import chains, rules
from symkernel.derivations.proofs.draft import Draft
from symkernel.derivations.proofs.formulas import Formulas
from symkernel.derivations.proofs.lines import Definition, Ground, Item, Line, Words, said
from symkernel.derivations.proofs.times import general_versions
from symkernel.provers.algebra.shapes import plain
from symkernel.provers.derived import Derived, in_order
from symkernel.provers.search import Found
from symkernel.provers.showing import forms
from symkernel.typeset.document import equation


class Outline(Draft, ABC):
    """`conditions` are the side conditions that it has passed over, and `supposed` has the grounds of each case."""

    def __init__(
        self, formulas: Formulas, found: Found, earlier: Mapping[Derived, Line], names: Mapping[str, str]
    ) -> None:
        """It may cite the `earlier` lines, and earlier claims by their `names`."""
        super().__init__(formulas)
        self._earlier, self._claim_names, self.cited_claims = set(earlier.values()), names, list[str]()
        for fact, line in earlier.items():
            self.borrow(fact, line)
        self._assumed = {own.form for own in found.reading.hypotheses if not own.context}
        self.conditions, self.supposed = dict[Derived, None](), dict[Node, list[Ground]]()
        self.shifts_times = False  # This says whether a line about t steps serves for another number of them.
        self._general = general_versions(in_order([*earlier, *found.facts]))
        self._grounds: dict[Derived, list[Ground]] = {}

    @abstractmethod
    def structured(self, fact: Derived) -> list[Ground]:
        """The grounds of a fact whose rule changes the context."""

    def grounds(self, fact: Derived) -> list[Ground]:
        """What a step that uses the fact cites. The lines among them are written first."""
        if fact not in self._grounds:
            with self.within(fact):
                self._grounds[fact] = list(dict.fromkeys(self._found(fact)))
        return self._grounds[fact]

    def all_grounds(self, facts: Iterable[Derived]) -> list[Ground]:
        return list(dict.fromkeys(own for fact in facts for own in self.grounds(fact)))

    def cite(self, fact: Derived, grounds: list[Ground]) -> None:
        """From now on, these are its grounds."""
        self._grounds[fact] = grounds

    def forget(self, items: list[Item]) -> None:
        super().forget(items)
        facts = {fact for fact, grounds in self._grounds.items() if any(own in items for own in grounds)}
        self.shown -= facts
        self._grounds = {fact: own for fact, own in self._grounds.items() if fact not in facts}

    def name_numbers(self, facts: list[Derived]) -> None:
        """Write first the lines that give a named number in closed form, so that later ones can use the name."""
        for fact in in_order(facts):
            if chains.solved(fact) is not None and not self.cases(fact):
                self.grounds(fact)

    def condition(self, fact: Derived, *, is_routine: bool = False) -> list[Ground]:
        """A side condition is left for the end, unless it takes a real proof."""
        while fact.rule in ("regular", "transpose") and fact.relation == "!=":
            fact = next(fact.premises)
        if not is_routine and fact.relation != "!=" and rules.is_deep(fact):
            return self.grounds(fact)
        self.conditions[self._general.get(fact, fact)] = None
        return []

    def reason(self, fact: Derived) -> list[Ground]:
        """The search's own, unless it is routine or only repeats that of a premise."""
        is_said = fact.reason and fact.reason not in rules.UNSAID and not fact.reason.startswith("the definition of")
        is_inherited = any(own.reason == fact.reason for own in (*fact.premises, *map(rules.core, fact.premises)))
        return [said(fact.reason)] if is_said and not is_inherited else []

    def _found(self, fact: Derived) -> list[Ground]:
        rule = fact.rule
        if fact.cites:
            self.shown.add(fact)
            return [self._citation(fact)]
        if self.formulas.is_trivial(fact):
            # That a word may go by a name of the search's has its reasons, though the reader never meets the name.
            has_name = any(own.kind == "let" and own.args[0] == "S" for own in map(plain, fact.expr.letters))
            return self.all_grounds(fact.premises) if has_name else []
        if (line := self._lines.get(self._key(fact))) in self._earlier:
            self.shown.add(fact)
            return [line]
        if (general := self._general.get(fact)) is not None and fact.relation == "==":
            self.shifts_times |= self.formulas.sides(fact) != self.formulas.sides(general)
            return self._as(fact, general)
        if rule == "hypothesis" or (rule == "combine" and fact.form in self._assumed):
            self.shown.add(fact)
            is_plain = fact.relation == ">" and fact.expr.is_unit
            return [] if is_plain else [Words((self.formulas.statement(fact),), is_clause=True)]
        if rule == "suppose":
            return next(self.supposed.get(own, []) for own in fact.context if own.kind == "case")
        if rule in ("cases", "combine") and (line := self.known(fact)) is not None:
            return [line]
        if rule in ("cases", "combine") and rules.is_plain_from_graphs(fact):
            return self._by_graphs(fact)
        if rule in rules.STRUCTURED:
            return self.structured(fact)
        if rule == "combine":
            return self._combination(fact)
        if rule in ("definition", "split", "advance", "selection"):
            return self._definition(fact)
        return self.condition(fact) if fact.relation == "!=" and rule != "arithmetic" else self._by_rule(fact)

    def _citation(self, fact: Derived) -> Words:
        """A claim of this document goes by its number. Any other is quoted."""
        name = self._claim_names.get(fact.cites, "the earlier claim")
        if name[-1].isdigit():
            return Words((name,))
        self.cited_claims += [name] * (fact.cites in self._claim_names and name not in self.cited_claims)
        return Words((f"{name} ", self.formulas.statement(fact)))

    def _as(self, fact: Derived, other: Derived) -> list[Ground]:
        """The grounds of another fact, which says as much."""
        grounds = self.grounds(other)
        self.shown.update([fact] * self.is_cited(other))
        return grounds

    def _by_rule(self, fact: Derived) -> list[Ground]:
        rule = fact.rule
        if rule in rules.CONDITIONAL:
            grounds = [own for premise in fact.premises for own in self.condition(premise)]
        else:
            grounds = self.all_grounds(rules.premises_that_matter(fact))
        if rule in rules.DISPLAYED:
            is_of_matrices = rule == "tangent" and not fact.arguments[0].left.is_number
            reason = rules.DISPLAYED[rule] + " of the determinant" * is_of_matrices
            return self.display(fact, [said(reason), *grounds], is_bare=True)
        if rule == "add_up" and fact.reason == rules.SUMMED_HYPOTHESIS:
            return self.display(fact, [said("summing"), *grounds], is_bare=True)
        is_named = rule in rules.NAMED and (grounds or rule != "add_up")
        return [said(rules.NAMED[rule]), *grounds] if is_named else grounds

    def _by_graphs(self, fact: Derived) -> list[Ground]:
        """A reader needs no cases to see that y <= |y|."""
        grounds = self.all_grounds(rules.outer_premises(fact))
        labels = rules.pieces(self.formulas.tidied(fact.expr)) or rules.pieces(fact.expr)
        self.shown.add(fact)
        found = [*map(Definition, labels), *grounds]
        return self.display(fact, found, is_bare=True) if grounds and fact.relation != "==" else found

    def _definition(self, fact: Derived) -> list[Ground]:
        if fact.rule == "selection":
            return [Definition(self.formulas.term(chosen(fact.arguments[0])))]
        if fact.rule == "split":
            return [self._splitting(fact.arguments[0])] if fact.place == 0 else []
        letter = fact.arguments[0].letter
        if fact.rule == "advance":
            return [said("the recurrence") if letter.kind == "recurrence" else self._splitting(fact.arguments[1])]
        if letter.kind == "function":
            return [Definition(letter.args[0])] if letter.args[0] != "pi" else []
        if letter in self.formulas.wording.aliases and letter.args[0] == "S":
            return []
        if letter.kind != "let":
            return [said(rules.DEFINITIONS[letter.kind])] if letter.kind in rules.DEFINITIONS else []
        left, right = self.formulas.sides(fact)
        if self.formulas.is_made_up(left):
            return [Definition(left)]
        middle = [] if forms.seen(right).parts else [self.formulas.expanded(fact.right)]
        return [self.line(fact, equation(left, *dict.fromkeys([*middle, right])), [said("definition")])]

    def _splitting(self, at: Index) -> Words:
        noun = "step" if at.space.args[0] == "T" else "place"
        return Words((f"splitting off {noun} ", self.formulas.wording.place(at)))

    def _combination(self, fact: Derived) -> list[Ground]:
        if fact.relation != "==" and (routine := self._routine_sign(fact)) is not None:
            return routine
        if (sign := self._before_a_detour(fact)) is not None:
            return self.grounds(sign)
        product = next((own for own in map(rules.core, fact.arguments[3]) if own.reason == rules.MULTIPLYING), None)
        if product is not None and _is_one(fact.left, "inverse"):
            self.cite(product, self.all_grounds(product.premises))
            return self.display(fact, [Words((rules.inversion(fact),)), *self.all_grounds(fact.premises)])
        grounds = self.all_grounds(fact.premises)
        needed = [own for own in fact.premises if not self.formulas.is_trivial(own)]
        if len(needed) == 1 and rules.core(needed[0]).rule == "invert" and not grounds:
            return self._of_inverse(fact)
        if len(needed) == 1 and (lemma := rules.core(needed[0])).cites and lemma.expr in (fact.expr, -fact.expr):
            return self._as(fact, lemma)
        if len(needed) == 1 and (needed[0].left, needed[0].form) == (fact.left, fact.form):
            return self._as(fact, needed[0])
        if fact.relation == "==":
            is_obvious = self._is_obvious(fact, grounds)
        else:
            is_obvious = not needed or (len(needed) == 1 and rules.is_sum_of_parts(fact) and self.is_cited(needed[0]))
        grounds = [*self.reason(fact), *grounds]
        return grounds if is_obvious else self.display(fact, grounds)

    def _before_a_detour(self, fact: Derived) -> Derived | None:
        """A sign that the fact's own proof starts from, if that is all the fact says once like terms cancel."""
        if (
            fact.relation != ">="
            or len(fact.expr.terms) < 2
            or len((value := self.formulas.tidied(fact.expr)).terms) != 1
        ):
            return None
        atoms = [own for own in value.letters if own.kind != "unit"]
        signs = (own for own in in_order([fact]) if own is not fact and own.relation in (">=", ">"))
        return next((own for own in signs if [own.expr.letter] == atoms and own.context <= fact.context), None)

    def _is_obvious(self, fact: Derived, grounds: list[Ground]) -> bool:
        """Whether a reader can as well be sent to the grounds of the equation, since it only puts them into a term."""
        parts, used = fact.arguments[3:]
        if any(rules.core(own).reason == rules.SUMMED_HYPOTHESIS for own in parts):
            return False  # What a hypothesis adds up to is the heart of such a proof.
        if not grounds or (not used and not fact.right):
            return True
        if _is_one(fact.left, "let", "inverse") and not self.formulas.is_made_up(self.formulas.term(fact.left)):
            return False
        if not parts and fact.left.letter is None and not self.reason(fact):
            return True
        count = sum(isinstance(own, Line) for own in grounds)
        return not count or (count == 1 and all(map(chains.is_plain_multiple, parts)))

    def _of_inverse(self, fact: Derived) -> list[Ground]:
        """P R = I needs no mention, but a reader may not see it when P is a sum."""
        if len(fact.left.terms) != 1 or len(fact.right.terms) == 1 or fact.left.is_number:
            return []
        line = self.line(fact, chains.solved_for_left(self.formulas, fact), [Definition("the inverse")])
        line.is_minor = True
        return [line]

    def _routine_sign(self, fact: Derived) -> list[Ground] | None:
        """The grounds of a sign that a reader sees from the form of the term, or None if it is not one."""
        letters = [plain(own) for own in fact.expr.letters if own.kind != "unit"]
        if fact.relation == "!=" or (len(fact.expr.terms) == 1 and not letters):
            return self.condition(fact, is_routine=True)
        if len(fact.expr.terms) == len(letters) == 1 and letters[0].kind == "indicator":
            return []
        if len(fact.expr.terms) == len(letters) == 1 and letters[0].kind == "inverse":
            inner = [own for own in in_order([fact]) if own.expr == letters[0].args[0] and ">" in own.relation]
            return self.condition(inner[-1]) if inner else None
        is_plain = all(own.relation != "==" for own in fact.arguments[3]) and rules.is_sum_of_parts(fact)
        return self.all_grounds(fact.arguments[3]) if is_plain and not (fact.right or self.reason(fact)) else None


def _is_one(expr: Expr, *kinds: str) -> bool:
    """Whether it is one letter, of such a kind."""
    return expr.letter is not None and plain(expr.letter).kind in kinds
