"""The value of a tree. Kernels' formulas and data use this class as it is; claims add their problem's names to it."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import ClassVar

from flint import fmpq, fmpq_poly

from symkernel import limits
from symkernel.deadline import require_time
from symkernel.errors import InputError, UndefinedError, abridged
from symkernel.evaluation import operators
from symkernel.evaluation.builtins import BUILTINS, FOLDS, as_list
from symkernel.evaluation.function import Function
from symkernel.evaluation.indexing import indexed, whole_number
from symkernel.evaluation.memory import held
from symkernel.evaluation.operators import BINARY, SCALARS, Value
from symkernel.exact.numbers import elementary, scalars
from symkernel.exact.numbers.case import RELATIONS
from symkernel.exact.numbers.quotient import coefficients_in, symbol
from symkernel.language.tree import BLANK, Node, literal, plain_names
from symkernel.language.unparser import unparse


class Evaluator:
    """Evaluates within the current case. A name that nothing binds is a real symbol; callers check names first."""

    _METHODS: ClassVar[dict[str, str]] = {"product": "_sum", "index": "_item", "apply": "_call", "or": "_and"}

    def __init__(self, constants: Mapping[str, Value] | None = None) -> None:
        self.constants = constants or {}
        self.variables: dict[str, Value] = {}  # those of the comprehensions that are under way
        self._known: dict[Node, Value] = {}

    def value(self, node: Node) -> Value:
        kind = node.kind
        if kind == "number":
            return node.label
        if kind == "name":
            label = node.label
            if label in self.variables:
                return self.variables[label]
            return self.constants[label] if label in self.constants else self.name(label)
        # What a loop's variables do not touch is computed once, so that a constant inside a sum costs nothing.
        is_fixed = node.free.isdisjoint(self.variables)
        if is_fixed and node in self._known:
            return self._known[node]
        try:
            result = getattr(self, self._METHODS.get(kind) or "_" + kind)(node)
        except (UndefinedError, InputError) as error:
            self._locate(error, node)
            raise
        if is_fixed and (self.variables or kind == "call") and type(result) is not bool:
            self._known[node] = result
        return result

    def _locate(self, error: Exception, node: Node) -> None:
        """Name the innermost term at fault, once."""
        if not hasattr(error, "term"):
            error.term = abridged(unparse(node), 80)  # type: ignore[attr-defined]
            place = "".join(f" at {k} = {v}" for k, v in self.variables.items() if k in node.free and type(v) is fmpq)
            form = "the term {}{} is undefined: {}" if isinstance(error, UndefinedError) else "in {}{}: {}"
            error.args = (form.format(error.term, place, error),)  # type: ignore[attr-defined]

    def name(self, label: str) -> Value:
        return elementary.pi() if label == "pi" else symbol(label)

    def truth(self, node: Node) -> bool:
        value = self.value(node)
        if type(value) is not bool:
            text = abridged(unparse(node))
            raise InputError(
                f"{text} is {operators.noun(value)}, not true or false. Compare it with ==, <= or the like."
            )
        return value

    def condition(self, node: Node) -> bool:
        """The truth of what follows an `if`."""
        return self.truth(node)

    def _sum(self, node: Node) -> Value:
        result = self.value(node.children[0])
        for sign, child in zip(node.label[1:], node.children[1:]):
            result = BINARY[sign](result, self.value(child))
        return result

    def _negative(self, node: Node) -> Value:
        return operators.negate(self.value(node.children[0]))

    def _power(self, node: Node) -> Value:
        base, exponent = node.children
        if base.is_call("sqrt") and len(base.children) == 1 and (whole := literal(exponent)) and (whole / 2).q == 1:
            # The square of a root is exact, where a ball would lose every tie.
            inner = operators.elementwise(elementary.require_nonnegative, "sqrt", self.value(base.children[0]))
            return operators.power(inner, whole / 2)
        return operators.power(self.value(base), self.value(exponent))

    def _transpose(self, node: Node) -> Value:
        return operators.collapsed(operators.as_matrix(self.value(node.children[0])).transposed())

    def _list(self, node: Node) -> Value:
        return held(map(self.value, node.children))

    def _each(self, node: Node) -> Value:
        return held(self.items(node))

    def _if(self, node: Node) -> Value:
        return self.value(node.children[0 if self.condition(node.children[1]) else 2])

    def _not(self, node: Node) -> Value:
        return not self.truth(node.children[0])

    def _and(self, node: Node) -> Value:
        return (all if node.kind == "and" else any)(map(self.truth, node.children))

    def _keyword(self, node: Node) -> Value:
        raise InputError(f"{node.label}= is not an option here. Write == for an equality.")

    def _slice(self, node: Node) -> Value:
        return slice(*(None if end == BLANK else self.value(end) for end in node.children))

    def _compare(self, node: Node) -> Value:
        left = self.value(node.children[0])
        for place, relation in enumerate(node.label):
            right = self.value(node.children[place + 1])
            if not self.related(node, place, left, right, relation):
                return False
            left = right
        return True

    def related(self, node: Node, place: int, left: Value, right: Value, relation: str) -> bool:
        """One link of a chain of comparisons."""
        if type(left) in SCALARS and type(right) in SCALARS:
            return scalars.compared(left, right, RELATIONS[relation])
        if relation not in ("==", "!="):
            hint = "For matrices write psd(A - B); apply a function to a point, which may be given."
            raise InputError(
                f"{relation} compares numbers, not {operators.noun(left)} and {operators.noun(right)}. {hint}"
            )
        return self.equal(left, right) == (relation == "==")

    def equal(self, left: Value, right: Value) -> bool:
        if type(left) is type(right) is bool:
            return bool(left == right)
        if type(left) is type(right) is list:
            return len(left) == len(right) and all(map(self.equal, left, right))
        # As on paper, a lone 0 is the zero of any size.
        left, right = (right, left) if type(left) is fmpq and not left else (left, right)
        difference = left if type(right) is fmpq and not right else operators.subtract(left, right)
        if type(difference) is Function:
            return self.is_zero_function(difference)
        return operators.as_matrix(difference).dense.is_zero()

    def is_zero_function(self, function: Function) -> bool:
        raise InputError("functions can be compared only in a claim.")

    def _item(self, node: Node) -> Value:
        if node.kind == "item" and node.label not in self.variables and node.label not in self.constants:
            return self.item(node)
        head, indices = self._head(node)
        return indexed(head, [self.value(index) for index in indices])

    def item(self, node: Node) -> Value:
        return indexed(self.name(node.label), [self.value(index) for index in node.children])

    def _head(self, node: Node) -> tuple[Value, Sequence[Node]]:
        if node.label is None:
            return self.value(node.children[0]), node.children[1:]
        return self.variables[node.label] if node.label in self.variables else self.constants[node.label], node.children

    def _call(self, node: Node) -> Value:
        if node.kind == "call" and node.label not in self.variables and node.label not in self.constants:
            return self.call(node)
        head, arguments = self._head(node)
        return self.applied(head, [self.value(argument) for argument in arguments])

    def applied(self, head: Value, arguments: list[Value]) -> Value:
        raise InputError(f"{operators.noun(head)} takes no arguments. Write * for a product.")

    def call(self, node: Node) -> Value:
        if node.label in FOLDS:
            return self.fold(node)
        if node.label == "root":
            return self._root(node)
        builtin = BUILTINS[node.label]
        return builtin.function(*self.arguments(node, builtin.count, f"{node.label}({builtin.parameters})"))

    def arguments(self, node: Node, count: int, form: str) -> list[Value]:
        if len(node.children) != count:
            raise InputError(f"the number of arguments is {len(node.children)}. Write {form}.")
        return [self.value(child) for child in node.children]

    def _root(self, node: Node) -> Value:
        unknown = root_variable(node)
        terms = coefficients_in(Evaluator().value(node.children[0]), [unknown])
        polynomial = fmpq_poly([terms.get((k,), 0) for k in range(max(terms, default=(0,))[0] + 1)])
        return elementary.root(polynomial, whole_number(self.value(node.children[1]), "the number of the root"))

    def fold(self, node: Node) -> Value:
        label, arguments, default = node.label, node.children, None
        if (
            label in ("min", "max")
            and arguments
            and arguments[-1].kind == "keyword"
            and arguments[-1].label == "default"
        ):
            arguments, default = arguments[:-1], arguments[-1].children[0]
        if len(arguments) != 1 and (label not in ("min", "max") or not arguments):
            raise InputError(f"{label} takes one sequence, as in {label}(… for t in steps).")
        sequence = arguments[0] if len(arguments) == 1 else Node("list", arguments)
        if label in ("all", "any"):
            return self._quantified(sequence, label == "all")
        values = held(self.items(sequence))
        if label in ("sum", "prod"):
            return operators.summed(values) if label == "sum" else operators.multiplied(values)
        if values:
            return operators.elementwise(elementary.FUNCTIONS[label], label, *values)
        if default is None:
            raise UndefinedError(f"the {label} of nothing")
        return self.value(default)

    def _quantified(self, sequence: Node, wanted: bool) -> bool:
        outer = self.variables
        try:
            for value in self.items(sequence):
                if type(value) is not bool:
                    raise InputError(f"all and any take truth values, not {operators.noun(value)}.")
                if value != wanted:
                    return value
            return wanted
        finally:
            self.variables = outer

    def items(self, node: Node) -> Iterator[Value]:
        """The values of a sequence, computed as they are asked for."""
        if node.kind != "each":
            return iter(as_list(self.value(node), "a sum, product, min, max, all or any"))
        return self._looped(node.children[1:], lambda: self.value(node.children[0]))

    def _looped(self, clauses: Sequence[Node], body: Callable[[], Value], rounds: int = 1) -> Iterator[Value]:
        if not clauses:
            yield body()
        elif clauses[0].kind == "when":
            if self.condition(clauses[0].children[0]):
                yield from self._looped(clauses[1:], body)
        else:
            outer = self.variables
            values = as_list(self.value(clauses[0].children[0]), "for")
            limits.require(rounds * len(values), limits.SEQUENCE_LENGTH, "the number of rounds of the loops")
            for value in values:
                require_time()
                self.variables = {**outer, clauses[0].label: value}
                if len(clauses) == 1:
                    yield body()
                else:
                    yield from self._looped(clauses[1:], body, rounds * len(values))
            self.variables = outer


def root_variable(node: Node) -> str:
    """The unknown of `root(polynomial, k)`, which is local to it."""
    polynomial = node.children[0] if len(node.children) == 2 else BLANK
    names = plain_names(polynomial)
    if len(names) != 1 or names == {"pi"} or not all(map(_is_polynomial_part, polynomial.walk())):
        raise InputError("root takes a polynomial in one unknown with rational coefficients, as in root(z^2 - 2, 2).")
    return names.pop()


def _is_polynomial_part(node: Node) -> bool:
    if node.kind == "power":
        return (exponent := literal(node.children[1])) is not None and exponent.q == 1 and exponent >= 0
    if node.kind == "product":
        return all(sign == "*" or (sign == "/" and not part.free) for sign, part in zip(node.label, node.children))
    return node.kind in ("number", "name", "sum", "negative")
