"""What the spaces of analytic functions share. A member is fixed by its formula on any open part of the domain."""

from __future__ import annotations

from abc import abstractmethod
from contextlib import suppress

from symkernel.errors import UndecidedError, UndefinedError
from symkernel.evaluation.function import Function
from symkernel.exact.deciding.exploration import DependsError
from symkernel.exact.numbers.quotient import Scalar
from symkernel.spaces.norms.closed_forms import ClosedForm, closed_form
from symkernel.spaces.norms.germs import SIDE, follows, formula_of
from symkernel.spaces.norms.model import OUTSIDE
from symkernel.spaces.norms.sections import SectionsModel


class AnalyticModel(SectionsModel):
    """Every member is the restriction of a function that is analytic on one connected set around the domain."""

    @abstractmethod
    def member(self, form: ClosedForm) -> ClosedForm | None:
        """The form without any terms that cancel and are outside the space, or None if it is not a member."""

    @abstractmethod
    def product(self, left: ClosedForm, right: ClosedForm) -> Scalar:
        """The inner product of two results of `member`."""

    def _placed(self, function: Function) -> ClosedForm | None:
        """A function that leaves its formula somewhere, as at a kink, is no member, by the identity theorem."""
        domain = self.kernel.domain
        formula = formula_of(function, domain)
        form = self.member(closed_form(formula.value, domain.symbol_names(SIDE)))
        return form if form is not None and follows(function, formula, domain) else None

    def has(self, function: Function) -> bool:
        try:
            return self._placed(function) is not None
        except UndecidedError as doubt:
            if type(doubt) is not DependsError:
                with suppress(UndecidedError):
                    return super().has(function)
            raise

    def between(self, left: Function, right: Function) -> Scalar:
        try:
            first = self._placed(left)
            second = first if right is left or first is None else self._placed(right)
            if first is None or second is None:
                raise UndefinedError(OUTSIDE)
            return self.product(first, second)
        except UndecidedError as doubt:
            if type(doubt) is not DependsError:
                with suppress(UndecidedError):
                    return super().between(left, right)
            raise
