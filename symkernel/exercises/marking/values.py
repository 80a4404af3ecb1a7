"""The key to a part that asks for a value, and the feedback on a value that is not it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, islice
from typing import TypeAlias

from symkernel.errors import InputError, LimitError, SymkernelError, UndecidedError, UndefinedError
from symkernel.exercises.marking.marks import Mark, verdict_of
from symkernel.exercises.marking.notation import Entries, Notation, transposed
from symkernel.exercises.marking.rounding import last_place, unrounded
from symkernel.exercises.marking.spelling import AmbiguousError, plain
from symkernel.exercises.marking.wording import is_label, offered_values
from symkernel.language.arguments import arguments_in, coordinates, symbols_in
from symkernel.language.building import difference, indexed, literal, negative, number, related, word
from symkernel.language.elaboration import Elaborator
from symkernel.language.formulas import Formula
from symkernel.language.scope import Scope
from symkernel.language.sizes import Sizes
from symkernel.language.sorts import INPUT_DIM
from symkernel.language.terms import Term, Variable
from symkernel.language.text import text_of
from symkernel.problems import entries
from symkernel.problems.claim import Claim
from symkernel.problems.problem import Problem

Shape: TypeAlias = tuple[int, ...]
_MOST_REGROUPINGS = 30
_DAY_NUMBERS = range(36_526, 73_051)  # how a spreadsheet stores the days of this century


def term_in(formula: Formula, problem: Problem) -> Term:
    """The ridge a is a symbol like any other here, and no word."""
    symbols = {name: Variable(name) for name in problem.ridge_symbols}
    return Elaborator(Scope(problem.context, terms=symbols, any_symbol=True)).term(formula)


def _described(shape: Shape) -> str:
    if len(shape) == 2:
        return f"a {shape[0]} by {shape[1]} matrix"
    return f"a list of {shape[0]}" if shape else "a single value"


def _flattened(value: Entries) -> tuple[Shape | None, list[str]]:
    """Its shape, which rows of different lengths lack, and its entries by rows."""
    if isinstance(value, str):
        return (), [value]
    shapes, rows = zip(*map(_flattened, value))
    if None in shapes or len(set(shapes)) > 1:
        if None in shapes or () in shapes:
            raise InputError("it mixes rows and single values. Write a matrix as [[7, 5], [5, 9]].")
        return None, []
    if len(shapes[0]) > 1:
        raise InputError("its lists are nested too deep.")
    return (len(value), *shapes[0]), [entry for row in rows for entry in row]


@dataclass(frozen=True)
class ValueKey:
    """A number, a list, a matrix or a function. A function may also be written in sections of the kernel."""

    value: Term
    problem: Problem
    marks: float = 1

    @property
    def answer(self) -> str:
        return text_of(self.value)

    @property
    def hint(self) -> str:
        if arguments_in(self.value):
            return "Type a function as 7 - 5x + (2/9)x^2, with brackets around a fraction."
        if symbols := sorted(symbols_in(self.value)):
            formula = f"7/(5 + 9{symbols[0]})"
            example = [formula, f"[{formula}, 5]", f"[[{formula}, 5], [5, 9]]"][len(self.shape)]
            return f"Type a formula in {' and '.join(symbols)} as {example}."
        hints = ["", "Type a list or a column as [7, -5/9].", "Type a matrix by rows, as [[7, 5], [5, 9]]."]
        return hints[len(self.shape)]

    @cached_property
    def _size(self) -> tuple[int, int]:
        if self.value.sort.kind not in ("list", "matrix"):
            return 1, 1
        rows, columns = Sizes({INPUT_DIM: 1}).shape(self.value.sort)
        if not isinstance(rows, int) or not isinstance(columns, int):
            raise InputError("the key is neither a number, a function, a list nor a matrix.")
        return rows, columns

    @property
    def shape(self) -> Shape:
        """A row and a column are both a list, and a list of one is a single value."""
        return tuple(size for size in self._size if size != 1)

    @cached_property
    def _entries(self) -> list[Term]:
        def of(term: Term) -> list[Term]:
            if term.sort.kind not in ("list", "matrix"):
                return [term]
            if Formula.of(term).items is not None:
                return [entry for part in term.parts for entry in of(part)]
            rows, columns = (range(1, size + 1) for size in self._size)
            if term.sort.kind == "list":
                return [indexed(term, number(row)) for row in rows]
            return [indexed(term, number(row), number(column)) for row in rows for column in columns]

        return of(self.value)

    @cached_property
    def _names(self) -> set[str]:
        if not arguments_in(self.value):
            return symbols_in(self.value)
        own = [*arguments_in(self.value), *coordinates(self.problem.sizes.get("input_dim", 1))]
        symbols = symbols_in(self.value) | (self.problem.data_symbols - self.problem.values.keys())
        return {"K", "kernel", *(variable.name for variable in own), *symbols}

    def judge(self, answer: object) -> Mark:
        text = plain(answer if isinstance(answer, str) else str(entries.formula(answer)))
        sides, marks = offered_values(text, self._names), list[Mark]()
        for place, side in enumerate(sides, start=1):
            try:
                marks.append(self._judge_side(side))
            except (AmbiguousError, LimitError):
                raise
            except InputError:
                if marks or place == len(sides) or not is_label(side):
                    raise
        if not marks:
            raise InputError("it holds no value.")
        if any(marks) and not all(mark or mark.is_rounded for mark in marks):
            raise AmbiguousError("it gives values that are not equal to each other.")
        if not any(marks) and marks[-1].is_rounded and "..." in text:
            raise AmbiguousError("its dots may stand for the exact value. Write a fraction.")
        return Mark("right") if any(marks) else marks[-1]

    def accepts(self, answer: str) -> bool:
        """Whether the last value offered is right. It is quicker than `judge`, as it seeks no feedback."""
        try:
            text = self._with_decimal_points("".join(offered_values(plain(answer), self._names)[-1:]))
            shape, found = _flattened(Notation(text, self._names, lists=bool(self.shape)).entries)
            return shape == self.shape and all(map(self._is_equal, found, self._entries))
        except SymkernelError:
            return False

    def _judge_side(self, text: str) -> Mark:
        text = self._with_decimal_points(text)
        reading = Notation(text, self._names, lists=bool(self.shape))
        if mark := self._compared(reading.entries):
            return mark
        shape, found = _flattened(reading.entries)
        if shape != self.shape:
            is_unclear = reading.is_loosely_split or (not self.shape and re.search(r"\d,\d|^[^(\[]", text))
            # What reads as one value may be meant as several, as 3-1 and (3)(-1) may.
            is_unclear = is_unclear or (shape == () and not re.fullmatch(r"[(\[]?-?[\d.]+(?:/\d+)?[])]?", text))
            if is_unclear or (shape == (len(self._entries),) and all(self._matches(found))):
                raise AmbiguousError("it is not clear how it divides into entries. Use commas and square brackets.")
        if text.isdecimal() and len(text) == 5 and int(text) in _DAY_NUMBERS and "/" in self.answer:
            raise AmbiguousError("it may be a spreadsheet's number for a date, made of a fraction.")
        for other in self._other_readings(text):
            if other != reading.entries and self._is_nearly_right(other):
                raise AmbiguousError("it can be read in two ways. Use brackets, and a point for decimals.")
        return mark

    def _with_decimal_points(self, text: str) -> str:
        if not self.shape and re.fullmatch(r"[-+]? ?[1-9]\d{0,2},\d{3}", text):
            raise AmbiguousError("its comma may be a decimal mark, or may group thousands.")
        is_number = not self.shape and re.fullmatch(r"[-+]? ?\d+,\d+(?:E[-+]\d+)?", text)
        return text.replace(",", ".") if is_number else text

    def _other_readings(self, text: str) -> Iterator[Entries]:
        """The unusual one; those with other decimal marks; and each half of a value said twice, as 5/6 (0.83)."""
        commas = [match.start() for match in re.finditer(r"(?<=\d),(?=\d)", text)]
        counts = sorted(range(1, len(commas) + 1), key=lambda count: count != len(commas))
        choices = islice((own for count in counts for own in combinations(commas, count)), _MOST_REGROUPINGS)
        texts = ["".join("." if k in chosen else own for k, own in enumerate(text)) for chosen in choices]
        texts.append(re.sub(r"(?<![\d.])([1-9]\d{0,2})[.,](\d{3})(?!\d)", r"\1\2", text))
        if restated := re.fullmatch(r"(.*[\w)\]]) ([(\[].*[])]|- [\d.]*\.\d+)", text):
            texts += restated.groups()
        for own, unusual in [(text, True), *((own, False) for own in texts if own != text)]:
            try:
                yield Notation(own, self._names, lists=bool(self.shape), unusual=unusual).entries
            except InputError:
                continue

    def _is_nearly_right(self, value: Entries) -> bool:
        try:
            return bool(mark := self._compared(value)) or mark.is_rounded
        except SymkernelError:
            return False

    def _compared(self, value: Entries) -> Mark:
        shape, found = _flattened(value)
        if shape == self.shape and all(matches := self._matches(found)):
            return Mark("right")
        fits_turned = shape and len(shape) == 2 and shape[::-1] == self.shape
        if fits_turned and all(self._matches(_flattened(transposed(list(value)))[1])):
            return Mark("wrong", "it is transposed.")
        if shape != self.shape:
            given = "rows of different lengths" if shape is None else _described(shape)
            return Mark("wrong", f"{_described(self.shape)} is asked for, not {given}.")
        missed = [(text, entry) for text, entry, match in zip(found, self._entries, matches) if not match]
        try:
            if all(self._is_rounded(text, entry) for text, entry in missed):
                return Mark("wrong", "it is right but rounded. Give the exact value.", is_rounded=True)
            if all(self._is_equal(text, negative(entry)) for text, entry in zip(found, self._entries)):
                return Mark("wrong", "check the sign.")
        except UndecidedError:
            pass  # It is wrong all the same, and only the hint is lost.
        if len(missed) < len(found):
            return Mark("wrong", "one entry is wrong." if len(missed) == 1 else f"{len(missed)} entries are wrong.")
        return Mark("wrong", "it is not equal to the answer.")

    def _matches(self, found: list[str]) -> list[bool]:
        return list(map(self._is_equal, found, self._entries))

    def _is_rounded(self, text: str, entry: Term) -> bool:
        if (unit := last_place(text)) is not None and not self._names:
            error = word("abs", difference(self._term(text), entry))
            return self._holds(related(error, "<", number(unit)))
        return (exact := unrounded(text)) != text and self._is_equal(exact, entry)

    def _term(self, text: str) -> Term:
        term = term_in(Formula.of(text), self.problem if self._names else Problem())
        if term.sort.kind in ("list", "matrix", "kernel"):
            raise InputError("a single value is needed for each entry.")
        return term

    def _is_equal(self, text: str, entry: Term) -> bool:
        given = self._term(text)
        if (left := literal(given)) is not None and (right := literal(entry)) is not None:
            return bool(left == right)
        try:
            return self._holds(related(given, "==", entry))
        except SymkernelError:
            # That message may quote the right answer. A fault of the student's own shows again without it.
            try:
                self._holds(related(given, "==", given))
            except UndefinedError:
                if not self._names:
                    raise
            raise UndecidedError("it could not be compared with the answer") from None

    def _holds(self, statement: Term) -> bool:
        verdict = verdict_of(Claim(statement), self.problem if self._names else Problem())
        if verdict.status == "inapplicable":
            raise UndefinedError(verdict.reason)
        return bool(verdict)
