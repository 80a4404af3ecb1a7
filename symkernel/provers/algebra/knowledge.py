"""What is known in one context: rules that give normal forms, signs, and facts for every index."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from copy import copy
from enum import IntEnum
from itertools import product
from typing import Any, TypeVar

from symkernel.checker.binding import indices_in, substituted
from symkernel.checker.expressions import Expr, identity, number, of_letter, total
from symkernel.checker.facts import Context, Fact, Statement, case
from symkernel.checker.nodes import Index, Letter, Node
from symkernel.checker.rewriting import EndlessError, Rewriter
from symkernel.provers.algebra.shapes import denominator, letters_in
from symkernel.provers.algebra.work import Allowance
from symkernel.provers.derived import Derived, by, each_by

Preparer = TypeVar("Preparer", bound=Callable[..., Any])
# A preparer adds the rules for a letter when it is first met. It gives False if more might follow from further facts.
PREPARERS: dict[str, list[Callable[[Knowledge, Letter], bool | None]]] = {}
# A learner sees each new fact. It gives True if it has taken all that there is from it.
LEARNERS: list[Callable[[Knowledge, Derived], bool | None]] = []
# These see each fact about every index, and may add what follows for all the indices together.
GENERALISERS: list[Callable[[Knowledge, Derived], None]] = []
WITH_ARGUMENTS = ("det", "function", "indicator", "name", "kronecker")
_MOST_INSTANCES = 64


class Effort(IntEnum):
    EVIDENT = 0  # Only rewriting and what can be read off. It is asked all the time.
    SIDE = 1  # That of a side condition, such as that a matrix is definite. It must fail quickly.
    FULL = 2


def prepares(*kinds: str) -> Callable[[Preparer], Preparer]:
    def entered(function: Preparer) -> Preparer:
        for kind in kinds:
            PREPARERS.setdefault(kind, []).append(function)
        return function

    return entered


class Knowledge:
    """Each fact in it is true in its `context`, except the `universal` ones, of which it holds the instances.

    With `is_primal`, inverses are moved into the space of features. `notes` is for what one module remembers: a
    fork gets a shallow copy of each.
    """

    def __init__(self, prover: Callable[[Knowledge, Statement, Effort], Derived | None], *, is_primal: bool) -> None:
        self._prover, self.is_primal, self.context = prover, is_primal, Context()
        self.rules: list[Derived] = []
        self.equations: list[Derived] = []  # These could not be made rules.
        self.signs: list[Derived] = []
        self.regular: list[Derived] = []
        self.universal: list[Derived] = []
        self.prepared: dict[Letter, bool] = {}
        self.open_units: set[Letter] = set()  # Their positive powers are rewritten, and not their negative ones.
        self.withdrawn = frozenset[Expr]()  # No rule may have one of these as its left side.
        self.notes: dict[str, Any] = {}
        self.open_goals: list[Statement] = []  # Forks share these three.
        self.trail: list[object] = []  # These are the tactics that are under way.
        self.allowance = Allowance()
        self._rewriter = Rewriter()

    def fork(self, *items: Node) -> Knowledge:
        other = copy(self)
        for key in ("rules", "equations", "signs", "regular", "universal", "open_units"):
            setattr(other, key, copy(getattr(self, key)))
        other.prepared = {letter: True for letter, is_done in self.prepared.items() if is_done}
        other.notes = {key: copy(value) for key, value in self.notes.items()}
        other.context, other._rewriter = self.context.union(items), Rewriter(self.rules)
        return other

    @property
    def indices(self) -> list[Index]:
        return sorted((own for own in self.context if isinstance(own, Index)), key=lambda own: own.key)

    def at(self, *indices: Index) -> Knowledge:
        """A fork for any values of these indices, with the instances of the universal facts."""
        other = self.fork(*indices, *indices_in(indices))
        for fact in self.universal:
            other._learn_instances(fact, self.context)
        return other

    def supposing(self, statement: Statement, is_true: bool = True) -> Knowledge:
        """A fork in which the statement is true, or false. The rules `cases` and `discharge` lead back from it."""
        other = self.fork(case(*statement.form, is_true))
        value, *rest = each_by(
            "suppose", statement.left, statement.relation, statement.right, is_true, reason="in this case"
        )
        for fact in (*rest, value):
            other.learn(fact)
        return other

    def learn(self, fact: Derived) -> None:
        """Take the fact in. One with other indices than the context's is kept for its instances."""
        if not fact.context <= self.context:
            self.universal.append(fact)
            self._learn_instances(fact, None)
            for generaliser in GENERALISERS:
                generaliser(self, fact)
        elif not any(learner(self, fact) for learner in LEARNERS):
            {"==": self.equations, "!=": self.regular}.get(fact.relation, self.signs).append(fact)

    def _learn_instances(self, fact: Derived, known: Context | None) -> None:
        """Those that are not within the `known` context, which has them already."""
        old = sorted(
            (own for own in fact.context if isinstance(own, Index) and own.is_variable), key=lambda own: own.key
        )
        choices = [[own for own in self.indices if own.space is at.space or at.space.free] for at in old]
        for _, new in zip(range(_MOST_INSTANCES), product(*choices)):
            if all(substituted(at.space, dict(zip(old, new))) is own.space for at, own in zip(old, new)):
                instance = fact if list(new) == old else by("instance", fact, tuple(old), new, reason=fact.reason)
                if instance.context <= self.context and (known is None or not instance.context <= known):
                    self.learn(instance)

    def add_rule(self, rule: Derived) -> None:
        """Its left side is one word or one monomial, and rewriting with it must end."""
        if rule.left in self.withdrawn:
            raise AstrayError
        self.rules.append(rule)
        self._rewriter.add(rule)

    def prepare(self, letter: Letter) -> None:
        if letter not in self.prepared:
            self.prepared[letter] = False
            answers = [preparer(self, letter) for preparer in PREPARERS.get(letter.kind, ())]
            self.prepared[letter] = False not in answers

    def rewritten(self, expr: Expr) -> Expr:
        """By the rules that there are now."""
        try:
            form = self._rewriter.rewritten(expr)[0]
        except EndlessError:
            self._withdraw(expr)
            return self.rewritten(expr)
        self.allowance.spend(len(expr.terms) + len(form.terms))
        return form

    def _withdraw(self, expr: Expr) -> None:
        """No order of words agrees with transposing, so rules can go in a circle. Give up the one that closed it."""
        for count in reversed(range(len(self.rules))):
            with suppress(EndlessError):
                Rewriter(self.rules[:count]).rewritten(expr)
                self.withdrawn = self.withdrawn | {self.rules.pop(count).left}
                self._rewriter = Rewriter(self.rules)
                return

    def normal(self, expr: Expr) -> Expr:
        """The expression rewritten, once each letter that this meets has its rules."""
        while True:
            count, form = len(self.rules), self.rewritten(expr)
            for letter in letters_in(form):
                self.prepare(letter)
                if len(self.rules) == count and letter.kind in WITH_ARGUMENTS:
                    self._with_normal_arguments(letter)
                if len(self.rules) > count:
                    break
            else:
                return form

    def _with_normal_arguments(self, letter: Letter) -> None:
        flat = [own for item in letter.args for own in (item if isinstance(item, tuple) else [item])]
        equations = [self.simplified(own) for own in flat if isinstance(own, Expr) and self.normal(own) != own]
        if equations and self.rewritten(of_letter(letter)) == of_letter(letter):
            self.add_rule(by("congruent", of_letter(letter), tuple(equations), reason="equal arguments"))

    def cleared(self, expr: Expr) -> tuple[Expr, Expr]:
        """A unit, and the normal form of the expression times it, which divides by no open unit."""
        factor, form = number(1), self.normal(expr)
        while (own := denominator(form, self._rewritten_units(form))) != number(1):
            factor, form = factor * own, self.normal(own * form)
        return factor, form

    def _rewritten_units(self, form: Expr) -> set[Letter]:
        return {x for x in form.letters if x.kind == "unit" and self.rewritten(of_letter(x)) != of_letter(x)}

    def _combined(self, statement: Statement, parts: Sequence[Derived], reason: str) -> Derived | None:
        rest, used = self._rewriter.rewritten(statement.expr - total((own.expr for own in parts), *_shape(statement)))
        if rest:
            return None
        rules = tuple(rule for k, rule in enumerate(self.rules) if used >> k & 1)
        context = Context().union(*(own.context for own in (*parts, *rules)))
        arguments = statement.left, statement.relation, statement.right, tuple(parts), rules
        return Derived(Fact(statement, context), "combine", arguments, 0, reason)

    def conclude(self, statement: Statement, parts: Iterable[Derived] = (), reason: str = "") -> Derived | None:
        """The statement, if the difference of its sides is the sum of the parts. Their relations must give its own."""
        parts = tuple(parts)
        if len(parts) == 1 and (parts[0].left, parts[0].form) == (statement.left, statement.form):
            return parts[0]
        rest = statement.expr - total((own.expr for own in parts), *_shape(statement))
        if not rest:
            return self._combined(statement, parts, reason)
        factor, form = self.cleared(rest)
        if form or factor == number(1):
            return None if form else self._combined(statement, parts, reason)
        scaled = self._combined(Statement(factor * self.rewritten(rest), "=="), (), "clearing denominators")
        return scaled and self._combined(statement, (*parts, times(factor**-1, scaled)), reason)

    def follows(self, statement: Statement, parts: Iterable[Derived] = (), reason: str = "") -> Derived:
        """As `conclude`, where it cannot fail unless the normal forms are not unique."""
        if (fact := self.conclude(statement, parts, reason)) is None:
            raise AstrayError
        return fact

    def simplified(self, expr: Expr, reason: str = "") -> Derived:
        """That the expression equals its normal form."""
        return self.follows(Statement(expr, "==", self.normal(expr)), (), reason)

    def prove(self, statement: Statement, effort: Effort = Effort.FULL) -> Derived | None:
        """A fact with the statement's form, within this context."""
        return self._prover(self, statement, effort)


class AstrayError(Exception):
    """A step that should have followed did not. The tactic that took it has failed, and no more."""


def _shape(statement: Statement) -> tuple[Any, Any]:
    return statement.left.rows, statement.left.columns


def times(left: Expr, equation: Derived, right: Expr | None = None) -> Derived:
    """The equation multiplied on both sides. A number scales it."""
    return by("multiply", left, equation, identity(equation.expr.columns) if right is None else right)


def restated(statement: Statement, *parts: Derived, reason: str = "") -> Derived:
    """The statement, the difference of whose sides is the sum of the parts with no rewriting at all."""
    return by("combine", statement.left, statement.relation, statement.right, parts, (), reason=reason)
