"""What a description of a kernel's space must answer."""

from __future__ import annotations

from abc import ABC, abstractmethod

from symkernel.evaluation.function import Function
from symkernel.exact.numbers.quotient import Scalar

OUTSIDE = "the function is not in the kernel's space"


class Model(ABC):
    """A function comes in any parts: formulas, monomials, and sections of this kernel or another.

    A model that cannot tell raises UndecidedError, and the next one is asked.
    """

    @abstractmethod
    def contains(self, function: Function) -> bool:
        """Whether the function is in the space. Either answer is proved."""

    @abstractmethod
    def inner(self, left: Function, right: Function) -> Scalar:
        """The inner product. Raises `UndefinedError(OUTSIDE)` if either function is proved not to be a member."""
