"""What the spaces of analytic functions share. A member is fixed by its formula on any open part of the domain."""

from __future__ import annotations

from abc import abstractmethod
from contextlib import suppress
from functools import partial

from symkernel.errors import UndecidedError, UndefinedError
from symkernel.evaluation.function import Function
from symkernel.exact.deciding.exploration import DependsError
from symkernel.exact.deciding.signs import exactly
from symkernel.exact.numbers.quotient import ONE, Scalar
from symkernel.exact.numbers.scalars import dot, total
from symkernel.spaces.calculus.representer import in_this_case
from symkernel.spaces.kernel import Sections
from symkernel.spaces.norms.closed_forms import ClosedForm, closed_form
from symkernel.spaces.norms.germs import SIDE, follows, formula_of
from symkernel.spaces.norms.model import OUTSIDE
from symkernel.spaces.norms.sections import SectionsModel, require_exact, tidied_exponentials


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

    def inner(self, left: Function, right: Function) -> Scalar:
        """The weights of another kernel's sections stay out of the algebra, if each section is a member."""
        if not any(type(basis) is Sections for own in (left, right) for basis, _ in own.parts):
            return super().inner(left, right)
        with suppress(UndecidedError):
            firsts = self._in_members(left)
            seconds = firsts if right is left else self._in_members(right)
            rows = ([in_this_case(exactly(partial(self.product, f, g))) * v for g, v in seconds] for f, _ in firsts)
            return tidied_exponentials(dot((u for _, u in firsts), map(total, rows)))
        return super().inner(left, right)

    def _in_members(self, function: Function) -> list[tuple[ClosedForm, Scalar]]:
        """Each section with its weight, and the other parts together."""
        rest = [part for part in function.parts if type(part[0]) is not Sections]
        units = [(Function(function.dimension, rest), ONE)] if rest else []
        for basis, weights in function.parts:
            if type(basis) is Sections:
                units += [(basis.kernel.section(basis.points.select([j])), w) for j, w in enumerate(weights.entries)]
        require_exact(*(unit for unit, _ in units))
        forms = [form for unit, _ in units if (form := exactly(partial(self._placed, unit))) is not None]
        if len(forms) < len(units):
            raise UndecidedError("terms that are outside the space may cancel")
        return [(form, weight) for form, (_, weight) in zip(forms, units)]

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
