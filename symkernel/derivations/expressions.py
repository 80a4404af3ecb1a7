"""An expression worked through: as a formula, with values put in, term by term, and as a result."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from functools import partial
from itertools import islice

from symkernel.derivations.builder import DocumentBuilder, some_steps
from symkernel.derivations.changes import (
    LEAD,
    description,
    is_ridge_ambiguous,
    new_data,
    ridge_of,
    with_the_ridge_written,
)
from symkernel.derivations.norms import write_inner_product
from symkernel.derivations.quantities import add_column, column, explain
from symkernel.derivations.recurrences import write_terms
from symkernel.derivations.shapes import constant_parts, goes_by_name, is_computed, is_section, solved_part
from symkernel.derivations.substitution import MOST_TERMS, Substitution, cases_of
from symkernel.evaluation.conditionals import is_in_pieces
from symkernel.language.arguments import X
from symkernel.language.building import folded_loop, number
from symkernel.language.calculus import derivative_parts
from symkernel.language.definitions import by_definition, filled
from symkernel.language.functions import ALL, ANY
from symkernel.language.operators import APPLY, EACH, IF, LIST, NEGATIVE, POWER, PRODUCT, RECURRENCE, SUM, WHERE
from symkernel.language.sorts import NUMBER
from symkernel.language.substitution import replaced, substitute
from symkernel.language.terms import Applied, Binder, Number, Term, Variable
from symkernel.spaces.evaluator import ClaimEvaluator
from symkernel.typeset.document import Chain, Document, Step, Table
from symkernel.typeset.forms import MATRIX, is_rounded, length

_MOST_NORMS = 8
_MOST_ALIKE, _MOST_KINDS = 2, 4  # These count the changed problems that are worked in full.
_LONGEST_STEP, _LONGEST_TERM = 200, 100
# These are only other names for all the entries of a sequence.
_COLUMNS = ("X", "alpha", "gamma", "d")
_BUILT_MATRICES = ("block", "hadamard", "kron", "eig")
_ARITHMETIC = (SUM, PRODUCT, NEGATIVE, POWER, LIST)


class Expressions(DocumentBuilder):
    def __init__(self, evaluator: ClaimEvaluator, document: Document, macros: Iterable[Term] = ()) -> None:
        super().__init__(evaluator, document)
        self._macros = set(filter(goes_by_name, macros))
        self._substitution = Substitution(self.ledger, self._macros)
        self._norms, self._changed_problems = 0, Counter[object]()
        self._own_problem = "given"

    def is_value(self, term: Term) -> bool:
        """Whether it is a result already: arithmetic on numbers, symbols, x, and sections of the kernel."""
        if term.word is APPLY:
            return is_section(term) and self.is_value(term.parts[2])
        if isinstance(term, Variable):
            return term == X or (term.sort == NUMBER and term.name in self.document.notation.names)
        return isinstance(term, Number) or (term.word in _ARITHMETIC and all(map(self.is_value, term.parts)))

    def work_out(self, term: Term) -> bool:
        """Work a term down to its value, and say whether that was reached."""
        if self.is_value(term):
            with self.optional():
                self.show(Chain(term, [*self.ledger.chain(term).steps, *self.ledger.rounded(term)]))
        self.work(term)
        return self.has_value(term)

    def work(self, term: Term) -> None:
        """The chain from an expression to its value, after the workings of all that it uses."""
        if not self.is_value(term):
            self.once(("chain", term), partial(self._work, term))

    def _work(self, term: Term) -> None:
        definition = self.definition(term)
        formula = definition or term
        self.prepare_for(formula)
        with self.optional():
            steps = []
            if definition:
                self.ledger.require_definition(term, definition)
                steps.append(Step("==", definition, "by definition"))
            steps += self.ledger.chain(term, *([] if self.has_value(term) else self._substituted(formula))).steps
            self.show(Chain(term, [*steps, *self.ledger.rounded(term)]))

    def _substituted(self, formula: Term) -> list[tuple[Term, str]]:
        """The steps between a formula and its value, but for those that are too long to help."""
        steps = []
        with self.optional(is_detail=True):
            with_values = self._substitution.with_values(formula)
            steps.append((with_values, "substituting"))
            steps.append((self._substitution.term_by_term(with_values), "term by term"))
        return [
            (term, why)
            for term, why in steps
            if length(term) <= _LONGEST_STEP and not self.ledger.repeats(term, formula)
        ]

    def definition(self, term: Term) -> Term | None:
        """What the term is by definition, if its word is a named number or is known by its definition alone."""
        if not isinstance(term, Applied) or term.word.definition is None or term.is_word(*_COLUMNS):
            return None
        if is_computed(term.word) and (term.parts or term.sort != NUMBER):
            return None
        if self.setting.has_ridge_column and by_definition(term).uses("a"):
            return None  # A definition is written for one ridge.
        if term.is_word("objective") and self.setting.kernel.reason is None:
            # Only the Gram matrix is known to be semidefinite, so there may be no space to take a norm in.
            return replaced(by_definition(term), {filled("norm2(fit)"): filled("alpha[:].T @ G @ alpha[:]")})
        return by_definition(term)

    def prepare_for(self, term: Term) -> None:
        """Work whatever named quantity, sum or determinant the term uses."""
        if term.sort.kind == "kernel":
            self.ledger.name_kernel(term)
        if term.word is RECURRENCE:
            self.once(term, partial(write_terms, self, term))
        elif self.definition(term) or (term in self._macros and ("chain", term) not in self.done):
            self.work(term)
        elif term.word is WHERE:
            self.once(term, partial(self._changed_problem, term))
        elif term.word is IF and not is_in_pieces(term):
            self.prepare_for(term.parts[0 if self.ledger.value(term.parts[1]) else 2])
        elif isinstance(term, Binder) and term.is_word("diff", "integral", "expect"):
            self._prepare_for_calculus(term)
        elif isinstance(term, Binder):
            for case in self._first_cases(term) if term.word is EACH else ():
                self.prepare_for(case)
        elif term.word is not IF:  # A branch of a function in pieces may have no value outside its piece.
            # The points come first, and then what is applied to them.
            for part in [*term.parts[1:], term.parts[0]] if term.word is APPLY else term.parts:
                self.prepare_for(part)
            self.explain(term)

    def _prepare_for_calculus(self, term: Binder) -> None:
        """A value that is put in after a derivative is taken would make the workings of its body misleading."""
        body, _, place = derivative_parts(term) if term.is_word("diff") else (term.body, None, None)
        with self.optional():
            for part in constant_parts(body) if place is None else ():
                self.prepare_for(part)

    def _first_cases(self, loop: Binder) -> list[Term]:
        """A few cases of the loop, or none if they cannot be written. Its value can still be shown."""
        with self.optional():
            return list(islice(cases_of(self.ledger, loop), MOST_TERMS))
        return []

    def explain(self, term: Term) -> None:
        """The workings of the term itself, for one whose parts have been worked."""
        explain(self, term)
        if term.is_word("dot") and term.parts[0] == term.parts[1] and term.parts[0].sort.kind == "matrix":
            self.once(term.parts[0], partial(self._solution, term.parts[0]))
        elif term.is_word(*_BUILT_MATRICES) or (term.word is APPLY and term.sort.kind == "matrix"):
            self.once(term, partial(self._solution, term))
        elif term.is_word("norm2", "inner") and term not in self.done and self._norms < _MOST_NORMS:
            self._norms += 1
            self.once(term, partial(write_inner_product, self, term))
        elif (loop := folded_loop(term)) and term.word not in (ALL, ANY):
            self.once(("terms", term), partial(self._table_of_terms, loop), is_detail=True)
        elif term.is_word("det") and not term.parts[0].is_word("G"):
            self.once(term, partial(self._determinant, term))
        elif solved := solved_part(term):
            self.once(solved, partial(self._solution, solved))

    def _determinant(self, term: Term) -> None:
        steps = []
        with self.optional():
            value = self.ledger.result(term.parts[0])
            if value.word in (MATRIX, PRODUCT) and length(value) <= _LONGEST_STEP:
                steps.append(term.rebuilt([value]))
        self.show(Chain(term, [*self.ledger.chain(term, *steps).steps, *self.ledger.rounded(term)]))

    def _solution(self, term: Term) -> None:
        if not isinstance(term, Variable) and length(self.ledger.result(term)) <= _LONGEST_STEP:
            self.show(self.ledger.chain(term))

    def _changed_problem(self, where: Term) -> None:
        """The new problem is stated, and the body is worked on it. Of many that are alike, only the first ones are."""
        body, kind = where.parts[0], (where.marks, where.parts[0].words)
        self._changed_problems[kind] += 1
        if self._changed_problems[kind] <= _MOST_ALIKE and len(self._changed_problems) <= _MOST_KINDS:
            self._work_inside(where)
        elif self.is_new((kind, "abridged")):
            self.document.say("In the same way,")
        if body.sort.kind != "truth":
            self.show(self.ledger.chain(where))

    def _work_inside(self, where: Term) -> None:
        draft = Document("", notation=self.document.notation)
        inner = type(self)(self.ledger.evaluator.changed(where), draft, self._macros)
        inner._own_problem = "enclosing"
        inner.work_out(where.parts[0])
        blocks, data = draft.blocks, new_data(inner, where)
        if is_ridge_ambiguous(inner, where):
            blocks = with_the_ridge_written(blocks, ridge_of(inner))
        if blocks:
            opening = ("Inside ", where, " every symbol refers to the changed problem", *description(inner, where))
            self.document.say(*opening, ". In it," if data else ".", lead=LEAD)
            self.document.show(*data)
            self.document.blocks += blocks
            is_statement = where.sort.kind == "truth"
            self.document.say(
                "That ends the changed problem." if is_statement else f"Back in the {self._own_problem} problem,"
            )

    def _table_of_terms(self, loop: Binder) -> None:
        """For a sum over more steps than a line can hold, or one in decimals."""
        (step, source), *others = loop.clauses
        if others or step is None or not source.is_word("steps") or not self.setting.points.height:
            return
        steps, left_out = some_steps(self.setting.points.height)
        values = [self.ledger.value(substitute(loop.body, {step: number(t)})) for t in steps]
        is_long = self.setting.points.height > MOST_TERMS
        if not (is_long or is_rounded(self.ledger.term_of(values))) or loop.body.is_word("gamma[]", "d[]"):
            return
        terms = column(self, loop.body, step, steps)
        if loop.body.uses("gamma[]", "d[]") and add_column(self, loop.body, step, terms):
            return
        if is_long and max(map(length, terms)) <= _LONGEST_TERM:
            self.document.say("The terms are:")
            rows = [[number(t), term] for t, term in zip(steps, terms)]
            self.document.blocks.append(Table([step, loop.body], rows, left_out))
