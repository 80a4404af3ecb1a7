"""The value of a term. Kernels' formulas and data use this class as it is; a claim's evaluator adds its problem."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from flint import fmpq, fmpq_poly

from symkernel import limits
from symkernel.counting import counted
from symkernel.deadline import require_time
from symkernel.errors import InputError, SymkernelError, UndecidedError, UndefinedError, abridged
from symkernel.evaluation import operators
from symkernel.evaluation.function import Function
from symkernel.evaluation.indexing import Entries, indexed, whole_number
from symkernel.evaluation.memory import held
from symkernel.evaluation.operators import BINARY, SCALARS, NoRows, Value, as_list, as_matrix, collapsed
from symkernel.evaluation.recurrences import Recurrence, compacted
from symkernel.exact.matrices.lazy import IDENTITY, LazyMatrix
from symkernel.exact.matrices.matrix import zeros
from symkernel.exact.numbers import elementary, scalars
from symkernel.exact.numbers.case import RELATIONS
from symkernel.exact.numbers.quotient import coefficients_in, symbol
from symkernel.language import functions
from symkernel.language import operators as syntax
from symkernel.language.building import whole_literal
from symkernel.language.definitions import by_definition, definition_of, selects_several
from symkernel.language.sorts import Size, Sort
from symkernel.language.terms import Applied, Binder, Clause, Number, Term, Variable
from symkernel.language.text import text_of
from symkernel.language.words import Word


class Evaluator:
    """Evaluates within the current case. A variable that has no value among the `constants` is a real symbol."""

    def __init__(self, constants: Mapping[Variable, Value] | None = None) -> None:
        self.constants = {} if constants is None else constants
        self.variables: dict[Variable, Value] = {}  # These are the variables of the loops that are under way.
        self._known: dict[Term, Value] = {}
        self._sequences: dict[Word, Entries] = {}
        self._recurrences: dict[tuple[object, ...], Recurrence] = {}

    def value(self, term: Term) -> Value:
        if type(term) is Number:
            return term.value
        if type(term) is Variable:
            if term.role == "bound" and term in self.variables:
                value = self.variables[term]
                return value.entries.selected(slice(None, None)) if type(value) is Recurrence else value
            return self.constants[term] if term in self.constants else self.unbound(term)
        assert term.word is not None
        # What a loop's variables do not touch is computed once, so that a constant inside a sum costs nothing.
        is_kept = term.free.isdisjoint(self.variables) if self.variables else term.word.form != "syntax"
        if is_kept and term in self._known:
            return self._known[term]
        try:
            result = self.computed(term)
        except (UndefinedError, InputError) as error:
            self._locate(error, term)
            raise
        if type(result) is list and not result:
            result = self._empty(term)
        if is_kept and type(result) is not bool:
            self._known[term] = result
        return result

    def truth(self, term: Term) -> bool:
        if type(value := self.value(term)) is not bool:
            raise InputError(f"{abridged(text_of(term))} is {operators.noun(value)}, not true or false.")
        return value

    def unbound(self, variable: Variable) -> Value:
        """The value of a variable that nothing has given one."""
        return symbol(variable.name)

    def size(self, size: Size) -> int | None:
        """The number that a size stands for here, if that is known."""
        return size if isinstance(size, int) else None

    def _locate(self, error: Exception, term: Term) -> None:
        """Name the innermost term at fault, once."""
        if not hasattr(error, "term") and term.word is not None and term.word.form != "name":
            error.term = abridged(text_of(term), 80)  # type: ignore[attr-defined]
            steps = [(own.name, value) for own, value in self.variables.items() if own in term.free]
            place = "".join(f" at {name} = {value}" for name, value in steps if type(value) is fmpq)
            form = "the term {}{} is undefined: {}" if isinstance(error, UndefinedError) else "in {}{}: {}"
            error.args = (form.format(error.term, place, error),)  # type: ignore[attr-defined]

    def _empty(self, term: Term) -> list[Value]:
        """The term's value, which is an empty list. One of rows or of points keeps its width."""
        if (item := term.sort.item) is None or item.kind == "mixed":
            return []
        width = self.size(item.rows if item.item or item.columns == 1 else item.columns)
        if (
            width is None
            and isinstance(term, Binder)
            and isinstance(row := term.body, Binder)
            and row.word is term.word
        ):
            (_, source), *later = row.clauses
            width = None if later or not source.free.isdisjoint(term.variables) else len(as_list(self.value(source)))
        return NoRows(width)

    def computed(self, term: Term) -> Value:
        """The value of a term that is neither a number nor a variable. Subclasses add faster routes here."""
        if term.word is not None and term.word.evaluate is not None:
            return term.word.evaluate(self, term)
        if term.word is syntax.RECURRENCE:
            return self._recurrence(term).entries.selected(slice(None, None))
        if isinstance(term, Binder):
            return held(self.items(term)) if term.word is syntax.EACH else self._root(term)
        assert isinstance(term, Applied)
        if term.word.form == "syntax":
            return self._of_syntax(term)
        if term.word in functions.FOLDS:
            return self._fold(term)
        if term.word.scalar is not None:
            return operators.elementwise(term.word.scalar.compute, term.word.name, *map(self.value, term.parts))
        if term.word.compute is None:
            return self.by_definition(term)
        if term.word.form == "item":
            index = self.value(term.parts[0])
            return self._sequence(term.word).selected(index)
        return term.word.compute(self, *map(self.value, term.parts))

    def value_with(self, term: Term, variables: Mapping[Variable, Value]) -> Value:
        """The term's value where its bound variables, and no others, have these values."""
        outer, self.variables = self.variables, dict(variables)
        try:
            return self.value(term)
        finally:
            self.variables = outer

    def _lazy_sequence(self, term: Term) -> Recurrence | None:
        """The recurrence that the term is, or that it names from inside."""
        if term.word is syntax.RECURRENCE:
            return self._recurrence(term)
        value = self.variables.get(term) if type(term) is Variable else None
        return value if type(value) is Recurrence else None

    def _recurrence(self, term: Term) -> Recurrence:
        """One object for each recurrence, so that each of its terms is computed once."""
        assert isinstance(term, Binder)
        (_, first), (sequence, steps), (index, _) = term.clauses
        assert sequence is not None and index is not None and term.sort.item is not None
        outer = {variable: value for variable, value in self.variables.items() if variable in term.free}
        key, item = (term, *map(id, outer.values())), term.sort.item

        def entry(place: int) -> Value:
            own = {**outer, sequence: self._recurrences[key], index: fmpq(place)}
            value = self.value_with(term.body if place else first, own)
            if item.is_scalar:
                return compacted(self.function(value)) if item.is_function else value
            return self._sized(value, item)

        if key not in self._recurrences:
            self._recurrences[key] = Recurrence(sequence.name, len(self.value(steps)) + 1, entry)
        return self._recurrences[key]

    def function(self, value: Value) -> Function:
        raise InputError("a function has a meaning only in a claim.")

    def _sequence(self, word: Word) -> Entries:
        assert word.compute is not None
        if word not in self._sequences:
            self._sequences[word] = word.compute(self)
        return self._sequences[word]

    def by_definition(self, term: Applied) -> Value:
        """The value of a word's definition. The arguments are computed first, where the word stands."""
        if selects_several(term):
            return self.value(by_definition(term))
        parameters, body = definition_of(term.word)
        value = self.value_with(body, dict(zip(parameters, map(self.value, term.parts))))
        return collapsed(as_matrix(value)) if term.sort.kind == "matrix" else value

    def _of_syntax(self, term: Applied) -> Value:
        parts = term.parts
        match term.word:
            case syntax.SUM | syntax.PRODUCT:
                result = self.value(parts[0])
                for sign, part in zip(term.marks[1:], parts[1:]):
                    result = BINARY[sign](result, self.value(part))
                return result
            case syntax.POWER:
                return self._power(*parts)
            case syntax.COMPARE:
                return self._comparison(term)
            case syntax.NEGATIVE:
                return operators.negate(self.value(parts[0]))
            case syntax.APPLY:
                return self.applied(self.value(parts[0]), list(map(self.value, parts[1:])))
            case syntax.INDEX if len(parts) == 2 and (sequence := self._lazy_sequence(parts[0])):
                return sequence.entries.selected(self.value(parts[1]))
            case syntax.INDEX:
                head = parts[0].sort
                is_row = head.kind == "matrix" and head.rows == 1 and head.columns != 1
                return indexed(self.value(parts[0]), list(map(self.value, parts[1:])), is_row=is_row)
            case syntax.AND | syntax.OR:
                return (all if term.word is syntax.AND else any)(map(self.truth, parts))
            case syntax.NOT:
                return not self.truth(parts[0])
            case syntax.IF:
                return self.value(parts[0 if self.truth(parts[1]) else 2])
            case syntax.TRANSPOSE:
                return collapsed(as_matrix(self.value(parts[0])).transposed())
            case syntax.LIST:
                return held(map(self.value, parts))
        assert term.word is syntax.SLICE
        return slice(*(None if end.word is syntax.BLANK else self.value(end) for end in parts))

    def _power(self, base: Term, exponent: Term) -> Value:
        if base.is_word("sqrt") and (whole := whole_literal(exponent)) and whole % 2 == 0:
            # The square of a root is exact, where a ball would lose every tie.
            inner = operators.elementwise(elementary.require_nonnegative, "sqrt", self.value(base.parts[0]))
            return operators.power(inner, fmpq(whole, 2))
        return operators.power(self.value(base), self.value(exponent))

    def _comparison(self, term: Applied) -> bool:
        left = self.value(term.parts[0])
        for place, part in enumerate(term.parts[1:]):
            right = self.value(part)
            if not self.related(term, place, left, right):
                return False
            left = right
        return True

    def related(self, comparison: Term, place: int, left: Value, right: Value) -> bool:
        """Whether the link in this place of a chain of comparisons is true of these values."""
        relation: str = comparison.marks[place]
        if type(left) in SCALARS and type(right) in SCALARS:
            return scalars.compared(left, right, RELATIONS[relation])
        if relation not in ("==", "!="):
            raise InputError(f"{relation} compares numbers, not {operators.noun(left)} and {operators.noun(right)}.")
        return self.equal(left, right) == (relation == "==")

    def equal(self, left: Value, right: Value) -> bool:
        if type(left) is type(right) is bool:
            return bool(left == right)
        if isinstance(left, list) and isinstance(right, list):
            return len(left) == len(right) and all(map(self.equal, left, right))
        # As on paper, a lone 0 is the zero of any size.
        left, right = (right, left) if type(left) is fmpq and not left else (left, right)
        has_size = type(left) is not LazyMatrix or left.shape is not None
        difference = left if type(right) is fmpq and not right and has_size else operators.subtract(left, right)
        if type(difference) is Function:
            return self.is_zero_function(difference)
        return as_matrix(difference).is_zero()

    def is_zero_function(self, function: Function) -> bool:
        raise InputError("functions can be compared only in a claim.")

    def applied(self, head: Value, arguments: list[Value]) -> Value:
        """A function or a kernel at points."""
        raise InputError(f"{operators.noun(head)} takes no arguments. Write * for a product.")

    def _root(self, term: Binder) -> Value:
        coefficients = coefficients_in(Evaluator().value(term.body), [unknown.name for unknown in term.body.free])
        degree = max(coefficients, default=(0,))[0]
        polynomial = fmpq_poly([coefficients.get((power,), 0) for power in range(degree + 1)])
        return elementary.root(polynomial, whole_number(self.value(term.parts[1]), "the number of the root"))

    def _fold(self, term: Applied) -> Value:
        word, count = term.word, len(term.parts) - term.marks.count("default")
        items = self.items(term.parts[0]) if count == 1 else map(self.value, term.parts[:count])
        if word in (functions.ALL, functions.ANY):
            return self._quantified(items, word is functions.ALL)
        values = held(items)
        if word is functions.TOTAL:
            return operators.summed(values) if values else self._zero(term.sort)
        if word.scalar is None:
            return operators.multiplied(values)
        if values:
            return operators.elementwise(word.scalar.compute, word.name, *values)
        if count == len(term.parts):
            raise UndefinedError(f"the {word.name} of nothing")
        return self.value(term.parts[-1])

    def _zero(self, sort: Sort) -> Value:
        """The sum of nothing has the size that its terms would have."""
        rows, columns = self.size(sort.rows), self.size(sort.columns)
        if rows is None and columns is None and sort.kind == "matrix":
            return IDENTITY.scaled(fmpq(0))  # It takes whichever size fits, and is refused where none is given.
        if sort.kind == "matrix" and None in (rows, columns):
            raise UndecidedError("the size of an empty sum of matrices is not known")
        return fmpq(0) if rows is None or columns is None else collapsed(zeros(rows, columns))

    def _sized(self, value: Value, sort: Sort) -> Value:
        """The value as a matrix of this sort. A 0 or a multiple of I has no size of its own."""
        if type(value) is fmpq and not value:
            return self._zero(sort)
        if (matrix := as_matrix(value)).shape is None and (side := self.size(sort.rows)) is not None:
            matrix = LazyMatrix((side, side), matrix.terms)
        return collapsed(matrix)

    def _quantified(self, truths: Iterator[Value], wanted: bool) -> bool:
        outer = self.variables
        try:
            for truth in truths:
                if type(truth) is not bool:
                    raise InputError(f"all and any take truth values, not {operators.noun(truth)}.")
                if truth != wanted:
                    return truth
            return wanted
        finally:
            self.variables = outer  # The loop may have been left half way.

    def items(self, sequence: Term) -> Iterator[Value]:
        """The values of a sequence, computed as they are asked for."""
        if isinstance(sequence, Binder) and sequence.word is syntax.EACH:
            return self._looped(sequence.body, sequence.clauses)
        return iter(as_list(self.value(sequence)))

    def _looped(self, body: Term, clauses: Sequence[Clause], rounds: int = 1) -> Iterator[Value]:
        if not clauses:
            yield self.value(body)
            return
        (variable, source), later = clauses[0], clauses[1:]
        if variable is None:
            yield from self._looped(body, later, rounds) if self.truth(source) else ()
            return
        outer, values = self.variables, as_list(self.value(source))
        limits.require(rounds * len(values), limits.SEQUENCE_LENGTH, "the number of rounds of the loops")
        try:
            for value in counted(values, "steps"):
                require_time()
                self.variables = {**outer, variable: value}
                yield from self._looped(body, later, rounds * len(values)) if later else [self.value(body)]
        except SymkernelError:
            self.variables = outer  # Whoever catches it may go on with this evaluator.
            raise
        self.variables = outer
