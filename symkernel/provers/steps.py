"""A claim about ridge regression, rewritten in running sums and products over the steps.

Only what a prefix of the data keeps can be rewritten: gamma[t], d[t], y[t] and K(x[t], x[t]) do not change when later
points arrive. The fit, alpha[t] and the like do, and are refused.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from symkernel.language.building import (
    ONE,
    TRUE,
    ZERO,
    conditional,
    each,
    number,
    quotient,
    related,
    whole_literal,
    word,
)
from symkernel.language.canonical import canonical
from symkernel.language.context import OUTCOMES
from symkernel.language.definitions import filled, unfolded
from symkernel.language.functions import MAXIMUM, MINIMUM
from symkernel.language.operators import POWER, PRODUCT
from symkernel.language.substitution import substitute
from symkernel.language.terms import Applied, Clause, Term
from symkernel.language.tidying import times, weighted_sum
from symkernel.problems.goal import Goal
from symkernel.provers.arithmetic import Arithmetic
from symkernel.provers.formulas import Names, definedness, linear
from symkernel.provers.lemmas import BY_ENTRIES, LEMMAS, STEPS_ARE_WHOLE, Lemma
from symkernel.provers.loops import Loop, is_count, loop_over, universal
from symkernel.provers.record import Obligation, StuckError
from symkernel.provers.solver import prove_by_z3
from symkernel.provers.words import BY_INDUCTION, unsupported

COUNT, RIDGE = word("T"), word("a")
QUADRATIC_FORM, _SQUARES = "Y.T @ inv(G + a*I) @ Y", "Y.T @ Y"
_GRAM, _IDENTITY, _COLUMN, _ROW = map(filled, ["G", "I", "Y", "Y.T"])
_OF_A_STEP = ("t", "y[t]", "gamma[t]", "d[t]", "K(x[t], x[t])")


class Running(NamedTuple):
    """A sum or a product of `term` over the steps so far."""

    name: Term
    is_sum: bool
    term: Term

    @property
    def start(self) -> Term:
        return ZERO if self.is_sum else ONE

    @property
    def following(self) -> Term:
        return weighted_sum([(ONE, self.name), (ONE, self.term)]) if self.is_sum else times(self.name, self.term)


class Extreme(NamedTuple):
    """The largest or least `term` of all the steps. A prefix does not keep it, so it enters as a constant bound."""

    name: Term
    term: Term
    relation: str
    default: Term | None

    def over(self, loop: Clause) -> Term:
        """Its definition, with this clause for the steps."""
        fold, items = MAXIMUM if self.relation == "<=" else MINIMUM, each(self.term, loop)
        return Applied(fold, [items]) if self.default is None else Applied(fold, [items, self.default], ["", "default"])


class StepTerms(Arithmetic):
    """Collects the running quantities, and the facts that may be assumed of constants and of each step."""

    def __init__(self, goal: Goal, known: Sequence[Term]) -> None:
        self.goal, self.names = goal, Names([*goal.terms, *known])
        self.index = self.names.fresh("t", ["t"])
        self._of_the_step = {filled(text, t=self.index) for text in _OF_A_STEP}
        self.runnings = [Running(COUNT, True, ONE)]
        self.extremes: list[Extreme] = []
        self.constant_facts: list[Term] = []
        # These say that what was rewritten is defined: of the constants, and of each step.
        self.needs: list[Term] = []
        self.step_needs: list[Term] = []
        self.obligations: list[Obligation] = []
        self.lemmas: set[str] = set()
        self._is_in_step = False
        of_each_step = self.cited("complement" if OUTCOMES in goal.context else "diagonal").statements
        self.step_facts = [fact for term in (*of_each_step, STEPS_ARE_WHOLE) if (fact := self.for_each_step(term))]

    def cited(self, label: str) -> Lemma:
        """A lemma, which the proof then lists."""
        self.lemmas.add(label)
        return LEMMAS[label]

    def _term(self, lemma: Lemma, total: str) -> Term:
        """The term of the sum or product over the steps that a lemma gives for a total."""
        loop = loop_over(lemma.other_side(total), "steps", self.index)
        assert loop is not None
        return loop.body

    @property
    def step_context(self) -> list[Term]:
        bounds = [related(extreme.term, extreme.relation, extreme.name) for extreme in self.extremes]
        return [*self.constant_facts, *self.step_facts, *bounds]

    def is_constant(self, term: Term) -> bool:
        """Whether a rewritten term stays the same as the steps go by."""
        changing = {self.index, *(running.name for running in self.runnings)}
        return changing.isdisjoint(term.walk())

    @contextmanager
    def _in_step(self, is_inside: bool = True) -> Iterator[None]:
        outer, self._is_in_step = self._is_in_step, is_inside
        try:
            yield
        finally:
            self._is_in_step = outer

    def for_each_step(self, statement: Term) -> Term | None:
        """The condition on one step, if the statement is about every step."""
        found = universal(statement, "steps")
        if found is None or len(found[0]) != 1:
            return None
        with self._in_step():
            return self.statement(substitute(found[1], {found[0][0]: self.index}))

    def quantity(self, term: Term) -> Term | None:
        if term == RIDGE or term in self._of_the_step:
            return term
        if term.is_word("min", "max") and (loop := loop_over(term, "steps", self.index)):
            return self._extreme(term, loop)
        # A total inside a step would change as the data grow.
        return None if self._is_in_step else self._total(term)

    def _total(self, term: Term) -> Term | None:
        parts = term.parts
        if is_count(term, "steps"):
            return COUNT
        if term.is_word("objective"):
            return self.scalar(self.cited("square").other_side("objective"))
        if term.is_word("sum", "prod") and (loop := loop_over(term, "steps", self.index)):
            with self._in_step():
                body, condition = self.scalar(loop.body), self.statement(loop.condition)
            is_sum = term.is_word("sum")
            neutral = ZERO if is_sum else ONE
            return self.running(is_sum, body if condition == TRUE else conditional(body, condition, neutral))
        if term.word is POWER and is_count(parts[1], "steps") and self.is_constant(base := self.scalar(parts[0])):
            self.needs.append(definedness(base))
            return self.running(False, base)
        if term.is_word("log"):
            return self._logarithm(self.scalar(parts[0]))
        if term.is_word("trace"):
            scale, shift = self._pencil(parts[0])
            diagonal = (scale, self.running(True, self._term(BY_ENTRIES, "trace(G)")))
            return weighted_sum([diagonal] if shift == ZERO else [diagonal, (shift, COUNT)])
        if term.is_word("det"):
            pivot = self._term(self.cited("bordering"), "det(G + a*I)")
            return self.running(False, times(self._regularised(parts[0]), pivot))
        is_of_matrices = term.is_word("dot") or (term.word is PRODUCT and "@" in term.marks)
        return self._matrix_product(term) if is_of_matrices else None

    def running(self, is_sum: bool, term: Term) -> Term:
        self.step_needs.append(definedness(term))
        for known in self.runnings:
            if known.is_sum == is_sum and canonical(known.term) == canonical(term):
                return known.name
        self.runnings.append(Running(self.names.fresh("S" if is_sum else "P"), is_sum, term))
        return self.runnings[-1].name

    def _quadratic_form(self) -> Term:
        return self.running(True, self._term(self.cited("bordering"), QUADRATIC_FORM))

    def find(self, lemma: Lemma, total: str) -> Term | None:
        """The running sum that a lemma gives for a total, if the claim has that sum."""
        wanted = canonical(self._term(lemma, total))
        return next((known.name for known in self.runnings if known.is_sum and canonical(known.term) == wanted), None)

    def bounds_on_totals(self) -> list[Term]:
        """What the lemmas say of the sums that the claim has, beyond what each step shows."""
        if self.find(LEMMAS["bordering"], QUADRATIC_FORM) and self.find(BY_ENTRIES, _SQUARES):
            return list(map(self.statement, self.cited("minimum").statements))
        return []

    def _extreme(self, term: Term, loop: Loop) -> Term:
        if loop.condition != TRUE or self.index in term.free:
            raise unsupported(term)
        with self._in_step(False):
            default = self.scalar(term.parts[1]) if "default" in term.marks else None
        with self._in_step():
            body = self.scalar(loop.body)
        self.step_needs.append(definedness(body))
        self.needs.append(related(COUNT, ">=", ONE) if default is None else definedness(default))
        wanted = body, "<=" if term.is_word("max") else ">=", default
        if known := [extreme for extreme in self.extremes if extreme[1:] == wanted]:
            return known[0].name
        # A constant of the claim keeps its own name.
        own = [
            name for name, text in self.goal.macros.items() if len(name) == 1 and unfolded(text, BY_INDUCTION) == term
        ]
        self.extremes.append(Extreme(self.names.fresh("M", own), *wanted))
        return self.extremes[-1].name

    def _pencil(self, term: Term) -> tuple[Term, Term]:
        """The c and s of a matrix c*G + s*I."""
        form = linear(term, lambda part: part in (_GRAM, _IDENTITY))
        if form is None or ONE in form or _GRAM not in form:
            raise unsupported(term)
        scale, shift = (self.scalar(form.get(matrix, ZERO)) for matrix in (_GRAM, _IDENTITY))
        if not (self.is_constant(scale) and self.is_constant(shift)):
            raise unsupported(term)
        self.needs += [definedness(scale), definedness(shift)]
        return scale, shift

    def _regularised(self, term: Term) -> Term:
        """The c of a matrix that is c*(G + a*I)."""
        scale, shift = self._pencil(term)
        if OUTCOMES not in self.goal.context:
            raise unsupported(term)
        if shift != times(scale, RIDGE):
            self._require(
                "the matrix is a multiple of G + aI", self.constant_facts, related(shift, "==", times(scale, RIDGE))
            )
        return scale

    def _require(self, title: str, context: list[Term], claim: Term) -> None:
        if (obligation := prove_by_z3(title, context, claim)) is None:
            raise StuckError(f"it could not be shown that {title}", claim)
        self.obligations.append(obligation)

    def _matrix_product(self, term: Term) -> Term:
        """Scalars times Y.T @ Y, or times Y.T @ inv(c*(G + a*I)) @ Y."""
        factors = _factors(term)
        matrices = [factor for sign, factor in factors if sign == "@"]
        if len(matrices) not in (2, 3) or (matrices[0], matrices[-1]) != (_ROW, _COLUMN):
            raise unsupported(term)
        if len(matrices) == 2:
            form = self.running(True, self._term(BY_ENTRIES, _SQUARES))
        elif (middle := matrices[1]).is_word("inv") or (middle.word is POWER and whole_literal(middle.parts[1]) == -1):
            scale = self._regularised(middle.parts[0])
            form = self._quadratic_form() if scale == ONE else quotient(self._quadratic_form(), scale)
        else:
            raise unsupported(term)
        scalars = [(sign, self.scalar(factor)) for sign, factor in factors if sign != "@"]
        scalars.insert(factors.index(("@", _ROW)), ("*", form))
        signs, parts = zip(*scalars)
        return Applied(PRODUCT, parts, signs) if len(parts) > 1 else form

    def _logarithm(self, argument: Term) -> Term:
        """Of a product of running products and constants, it is a running sum plus a constant."""
        products = {running.name: running for running in self.runnings if not running.is_sum}
        powers = _as_powers(argument)
        if not any(base in products for base, _ in powers) or not all(
            base in products or self.is_constant(base) for base, _ in powers
        ):
            return word("log", argument)
        self.cited("product")
        terms = []
        for base, exponent in powers:
            if base in products:
                self._require(
                    "each factor of the product is positive", self.step_context, related(products[base].term, ">", ZERO)
                )
            own = self.running(True, word("log", products[base].term)) if base in products else word("log", base)
            terms.append((number(exponent), own))
        return weighted_sum(terms)


def _factors(term: Term) -> list[tuple[str, Term]]:
    """A product of matrices without its brackets. Each matrix comes after "@", and each number after "*" or "/"."""
    if term.is_word("dot") and _COLUMN in term.parts:
        return [("@", _ROW), *_factors(term.parts[term.parts[0] == _COLUMN])]
    if term.word is not PRODUCT:
        return [("@", term)]
    found: list[tuple[str, Term]] = []
    for sign, part in zip(term.marks, term.parts):
        # What multiplies a matrix by * is a number, even if only the data make it one.
        is_number = sign != "@" and (sign == "/" or part.sort.is_scalar or any(own == "@" for own, _ in found))
        found += [(sign, part)] if is_number else _factors(part)
    return found


def _as_powers(term: Term, exponent: int = 1) -> list[tuple[Term, int]]:
    """The bases and the exponents of a rewritten product."""
    if term.word is PRODUCT:
        return [
            pair
            for sign, part in zip(term.marks, term.parts)
            for pair in _as_powers(part, exponent if sign == "*" else -exponent)
        ]
    if term.word is POWER and (inner := whole_literal(term.parts[1])) is not None:
        return _as_powers(term.parts[0], exponent * inner)
    return [(term, exponent)]
