"""From an expression to text of the claim language. The sorts tell a product from an application."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace

from symkernel.language.elaboration import Elaborator
from symkernel.language.sorts import EVERY_SIZE, NUMBER
from symkernel.language.terms import Variable
from symkernel.problems.names import unused_name
from symkernel.proofreading import operations
from symkernel.proofreading.applications import Applications
from symkernel.proofreading.expressions import Expression, Loop
from symkernel.proofreading.failures import UndeclaredError, UnreadError, quoted
from symkernel.proofreading.lexicon import Entry
from symkernel.proofreading.naming import name_for
from symkernel.proofreading.pieces import Piece, Pieces
from symkernel.proofreading.products import product, quotient
from symkernel.proofreading.ranges import clauses_of, lengths_indexed
from symkernel.tex.atoms import Atom


class Meanings(Pieces):
    """Reads the sides of one step. No index gets a name that is `taken`. `entries` collects those that were used."""

    def __init__(self, elaborator: Elaborator, taken: Collection[str], *, has_points: bool) -> None:
        super().__init__(elaborator)
        self.taken, self.has_points = taken, has_points
        self.indices: dict[Atom, Variable] = {}
        self.entries: list[Entry] = []
        self._shows_sizes = False

    @contextmanager
    def binding(self, letters: Sequence[Atom]) -> Iterator[list[Variable]]:
        outer = self.indices
        with ExitStack() as stack:
            stack.callback(setattr, self, "indices", outer)
            for letter in letters:
                name = unused_name(name_for((letter,)), {*self.taken, *self.elaborator.local_names})
                self.indices = self.indices | {letter: self.elaborator.new_variable(name, NUMBER)}
                stack.enter_context(self.elaborator.binding({name: self.indices[letter]}))
            yield [self.indices[letter] for letter in letters]

    def of(self, expression: Expression) -> Piece:
        parts, label = expression.parts, expression.label
        self.doubts += filter(None, [expression.doubt])
        match expression.kind:
            case "piece":
                piece: Piece = label
                return piece
            case "number":
                return self.made(label)
            case "index":
                return self.made(self.indices[label].name)
            case "name":
                self.entries.append(label)
                holes = list(map(self.of, parts))
                return self.made(re.sub(r"#(\d)", lambda hole: str(holes[int(hole[1]) - 1]), label.meaning), *holes)
            case "standard":
                return self._standard(expression)
            case "product":
                factors = Applications(expression, self, self.of, self._sized).factors()
                return product(self, factors, quoted(expression.row))
            case "fold":
                with self.looping(label[1], parts, may_be_real=label[0] in ("min", "max")) as (clauses, (body,)):
                    return self.made(f"{label[0]}({body} {clauses})", body)
            case "bracket" if len(parts) == 1:
                return self.of(parts[0])
            case "power" | "transpose":
                return self._scripted(expression)
            case "matrix":
                return self._matrix(expression)
            case "bars":
                return operations.bars(self, self._sized(parts[0]), quoted(expression.row))
        return self._operation(expression, list(map(self.of, parts)), quoted(expression.row))

    def _operation(self, expression: Expression, parts: list[Piece], source: str) -> Piece:
        match expression.kind, parts:
            case "sum", _:
                return operations.added(self, list(zip(expression.label, parts)), source)
            case "fraction", [top, bottom]:
                return quotient(self, top, bottom, source)
            case "root", [inside, odd] if odd.text.isdecimal() and odd.text[-1] in "13579" and self.is_number(inside):
                return self.made(f"{inside}^(1/{odd}) if {inside} >= 0 else -(-{inside})^(1/{odd})")
            case "root", [inside, *degree]:
                return operations.power(self, inside, self.made(f"1/{degree[0] if degree else 2}", *degree), source)
            case "norm", [inside]:
                return operations.norm(self, inside, expression.label, source)
            case "inner", [left, right]:
                return operations.inner(self, left, right, expression.label, source)
            case "entry", [base, *indices] if all(map(self.is_number, indices)):
                if base.term is not None and base.term.sort.is_scalar:
                    raise UndeclaredError(replace(expression.row[-1], above=(), primes=0))
                head = base.text if base.text.isidentifier() else str(base)
                return self.made(f"{head}[{', '.join(map(str, indices))}]", *parts)
            case "derivative", [body, variable] if self.is_number(variable):
                return self.made(f"diff({body}, {variable})", body)
            case "derivative", _:
                raise UnreadError(f"{source} is a gradient, and only a derivative in a number is read")
        raise UnreadError(f"{source} has no standard meaning")

    def _standard(self, expression: Expression) -> Piece:
        sizes = expression.parts if expression.label == "ones" or self._shows_sizes else ()
        if not sizes:
            return self.made("exp(1)" if expression.label == "e" else expression.label)
        ones = f"ones({(size := self.of(sizes[0]))})"
        return self.made(ones if expression.label == "ones" else f"diag({ones})", size)

    def _sized(self, expression: Expression) -> Piece:
        """Where nothing else gives an identity matrix its size, as in a trace, its subscript does."""
        piece = self.of(expression)
        if piece.term is None or piece.term.sort.rows != EVERY_SIZE:
            return piece
        outer, self._shows_sizes = self._shows_sizes, True
        try:
            return piece if outer else self.of(expression)
        finally:
            self._shows_sizes = outer

    def _matrix(self, expression: Expression) -> Piece:
        cells, width = list(map(self.of, expression.parts)), expression.label
        rows = [f"[{', '.join(map(str, cells[start : start + width]))}]" for start in range(0, len(cells), width)]
        return self.made(f"block([{', '.join(rows)}])", *cells)

    def _scripted(self, expression: Expression) -> Piece:
        inside, source = expression.parts[0], quoted(expression.row)
        if expression.kind == "power":
            exponent = self.of(expression.parts[1])
            if (inside.kind, inside.label) == ("standard", "e"):
                return operations.function_of(self, "exp", [exponent], source)
            if inside.kind == "norm" and exponent.text == "2":
                return operations.inner(self, own := self.of(inside.parts[0]), own, inside.label, source)
            return operations.power(self, self.of(inside), exponent, source)
        base = self.of(inside)
        if expression.label != "T":
            return operations.transposed(self, base, expression.label, source)
        mark = expression.parts[1]
        is_counted = self.has_points or any(own.kind != "standard" for own in mark.leaves)
        if self.is_number(base) and base.text != "0" and is_counted:
            self.doubts.append(f"{source} was read as a power of a number, and not as a transpose")
            return operations.power(self, base, self.of(mark), source)
        base = operations.power(self, base, self.made("-1" if mark.kind == "sum" else "1"), source)
        return operations.transposed(self, base, "T", source)

    @contextmanager
    def looping(
        self, loop: Loop, bodies: Sequence[Expression], *, may_be_real: bool = False
    ) -> Iterator[tuple[str, list[Piece]]]:
        """The clauses of a comprehension, and its bodies. They have a meaning only together."""
        ends = [[None if end is None else self.of(end) for end in index[1:]] for index in loop.indices]
        with self.binding([index.letter for index in loop.indices]) as variables:
            found = list(map(self.of, bodies))
            conditions = [f"{self.of(left)} {sign} {self.of(right)}" for left, sign, right in loop.conditions]
        lengths = [lengths_indexed([piece.term for piece in found], own, self.sizes) for own in variables]
        if may_be_real and not all(lengths):
            raise UnreadError("an extreme is read only over an index, and this one may be over all real numbers")
        clauses = map(clauses_of, loop.indices, variables, ends, lengths)
        yield " ".join([*clauses, *(f"if {condition}" for condition in conditions)]), found
