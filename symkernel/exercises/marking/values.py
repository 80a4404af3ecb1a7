"""The key to a part that asks for a value."""

from __future__ import annotations

from dataclasses import dataclass

from symkernel.errors import InputError, SymkernelError, UndecidedError, UndefinedError, abridged
from symkernel.exercises.marking.marks import Mark, verdict_of
from symkernel.language.arguments import X
from symkernel.language.building import related
from symkernel.language.elaboration import Elaborator
from symkernel.language.operators import APPLY
from symkernel.language.scope import Scope
from symkernel.language.sizes import Sizes
from symkernel.language.sorts import INPUT_DIM, Sort
from symkernel.language.terms import Term
from symkernel.language.text import text_of
from symkernel.problems import entries
from symkernel.problems.claim import Claim
from symkernel.problems.problem import Problem

# With the problem's own words, such as norm2, a student could hand the question back as its answer.
_ELEMENTARY = frozenset(["abs", "sqrt", "exp", "log", "sin", "cos", "pi"])
_IN_FUNCTIONS = _ELEMENTARY | {"x", "K", "kernel"}


def _shape(sort: Sort) -> str:
    """What a mark calls the shape of a value of this sort. A column is a list."""
    if sort.is_ragged:
        return "rows of different lengths"
    if sort.kind not in ("list", "matrix"):
        return "a single value"
    rows, columns = Sizes({INPUT_DIM: 1}).shape(sort)
    if columns is None:
        return "a list of different things" if rows else "an empty list"
    return f"a list of {rows}" if columns == 1 else f"a {rows}×{columns} matrix"


@dataclass(frozen=True)
class ValueKey:
    """A number, a list, a matrix or a function. A function may also be written in sections of the kernel."""

    value: Term
    problem: Problem
    marks: float = 1

    @property
    def hint(self) -> str:
        if X in self.value.free:
            return "Type a function as 7 - 5x + (2/9)x^2."
        if _shape(self.value.sort).endswith("matrix"):
            return "Type a matrix by rows, as [[7, 5], [5, 9]]."
        return "" if _shape(self.value.sort) == "a single value" else "Type a list or a column as [7, -5/9]."

    @property
    def answer(self) -> str:
        return text_of(self.value)

    def judge(self, answer: object) -> Mark:
        given = self._read(answer)
        if given.sort.kind in ("truth", "condition"):
            raise InputError("this is a statement. Write the value alone.")
        if (found := _shape(given.sort)) != (wanted := _shape(self.value.sort)):
            return Mark("wrong", f"{wanted} is asked for, not {found}.")
        try:
            is_equal = self._are_equal(given, self.value)
        except SymkernelError:
            # That message may quote the right answer. A fault of the student's own shows again without it.
            self._are_equal(given, given)
            raise UndecidedError("it could not be compared with the answer") from None
        return Mark("right") if is_equal else Mark("wrong", "it is not equal to the answer.")

    def _are_equal(self, left: Term, right: Term) -> bool:
        verdict = verdict_of(Claim(related(left, "==", right)), self.problem)
        if verdict.status == "inapplicable":
            raise UndefinedError(verdict.reason)
        return bool(verdict)

    def _read(self, answer: object) -> Term:
        """The answer's term. The outer brackets of a list may be left out."""
        if isinstance(answer, str) and "=" in answer:
            raise InputError("write the value alone, without an equals sign.")
        is_list, is_function = self.value.sort.kind == "list", X in self.value.free
        formula = entries.formula(entries.listed(answer, entries.formula) if is_list else answer)
        names = {use.name.removesuffix("[]") for use in formula.uses() if use.form != "keyword"}
        if strangers := names - (_IN_FUNCTIONS if is_function else _ELEMENTARY):
            wanted = "a formula in x" if is_function else "numbers only"
            raise InputError(f"{abridged(min(strangers))} has no place in this answer. Write {wanted}.")
        term = Elaborator(Scope(self.problem.context) if is_function else Scope(genre="datum")).term(formula)
        # A claim would take x(x + 1) for a composition, where a student means a product.
        if any(part.word is APPLY and part.parts[0].sort.kind != "kernel" for part in term.walk()):
            raise InputError("a bracket follows a formula. For a product, write * before the bracket.")
        # Text such as [1, 3]/2 has been read as a list of one item, and that item is the answer.
        is_wrapped = is_list and len(term.parts) == 1 and term.parts[0].sort.kind == "matrix"
        return term.parts[0] if is_wrapped else term
