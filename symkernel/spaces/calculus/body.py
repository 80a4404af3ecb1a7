"""The body of a binder, which is evaluated afresh for each value of its variable."""

from __future__ import annotations

from collections.abc import Callable
from copy import copy

from symkernel.errors import SymkernelError, UndecidedError
from symkernel.evaluation.evaluator import Evaluator
from symkernel.evaluation.function import Function
from symkernel.evaluation.operators import Value
from symkernel.exact.numbers.case import ImpreciseError, current
from symkernel.exact.numbers.quotient import Scalar, symbol
from symkernel.language.substitution import substitute
from symkernel.language.terms import Term, Variable
from symkernel.spaces.calculus.linear import Layout, MovingBasisError, may_hold_balls
from symkernel.spaces.calculus.representer import Inner, Representer, Table
from symkernel.spaces.evaluator import ClaimEvaluator

# It gives the table where the variable is the symbol with this name.
Tabled = Callable[[str], Table]


def in_a_claim(evaluator: Evaluator) -> ClaimEvaluator:
    if not isinstance(evaluator, ClaimEvaluator):
        raise UndecidedError("diff, integral and expect are not computed inside the formula of a kernel")
    return evaluator


class Body:
    """It keeps the values of the loops around it, so it may be evaluated after they have moved on."""

    def __init__(self, evaluator: ClaimEvaluator, term: Term, variable: Variable | None) -> None:
        self.term, self._variable, self.dimension = term, variable, evaluator.setting.dimension
        self._kind, self._setting, self._constants = type(evaluator), evaluator.setting, evaluator.constants
        self._variables = {own: value for own, value in evaluator.variables.items() if own in term.free - {variable}}
        givens = [value for own, value in self._constants.items() if own in term.free - {variable}]
        self._has_balls = current().precision is not None and may_hold_balls(
            [self._setting, *givens, *self._variables.values()]
        )

    def value(self, given: Value = None) -> Value:
        """With this value for a variable that nothing but the body uses."""
        return self._evaluated(self.term, self._setting, {self._variable: given} if self._variable else {})

    def at(self, name: str) -> Value:
        """With the symbol of this name for the variable, in the kernel and the data too."""
        try:
            return self._at(name)
        except SymkernelError as error:
            shown = "x" if self._variable is None else self._variable.name
            error.args = (str(error).replace(name, shown),)  # The user knows the variable by its own name.
            raise

    def _at(self, name: str) -> Value:
        variable = self._variable
        if variable is None or variable.role == "bound":
            return self.value(symbol(name))
        setting, unknown = copy(self._setting.with_symbol(variable, Variable(name))), self._setting.unknown
        setting.unknown = lambda own: symbol(own) if own == name else unknown(own)
        return self._evaluated(substitute(self.term, {variable: Variable(name, variable.sort)}), setting, {})

    def function_at(self, name: str) -> Function:
        return self._kind(self._setting).function(self.at(name))

    def _evaluated(self, term: Term, setting: object, variables: dict[Variable, Value]) -> Value:
        if self._has_balls:
            raise ImpreciseError("calculus needs exact numbers")
        evaluator = self._kind(setting, self._constants)  # type: ignore[arg-type]
        return evaluator.value_with(term, self._variables | variables)

    def transformed(self, operation: Callable[[Tabled], Table], check: Callable[[Inner], None]) -> Value:
        """The derivative or the integral of the body, given that of a table. `check` is as in `Representer`."""
        layout = Layout(self.dimension)
        try:
            return layout.value(operation(lambda name: layout.table(self.at(name), [name])))
        except MovingBasisError:
            if self.term.sort.item is not None or self.term.sort.kind == "mixed":
                raise UndecidedError("take the derivative or the integral of each function of the list") from None
        return self.representer(operation, check)

    def representer(self, operation: Callable[[Tabled], Table], check: Callable[[Inner], None]) -> Function:
        """As `transformed`, for a function. Nothing is computed until a value or an inner product is asked for."""

        def through(measure: Callable[[Function], Table]) -> Table:
            return operation(lambda name: measure(self.function_at(name)))

        return Representer(self.dimension, through, check).function


def exact(value: Scalar) -> Scalar:
    """The value, which must be no ball."""
    if may_hold_balls(value):
        raise ImpreciseError("calculus needs exact numbers")
    return value
