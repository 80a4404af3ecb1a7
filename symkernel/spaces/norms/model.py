"""What a description of a kernel's space must answer."""

from __future__ import annotations

from abc import ABC, abstractmethod

from symkernel.errors import UndecidedError
from symkernel.evaluation.function import Function
from symkernel.exact.numbers.quotient import Scalar
from symkernel.spaces.kernel import Kernel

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

    def share(self, function: Function, part: Kernel) -> Function:
        """The function's component for one summand of the kernel, in the split of least norm."""
        raise UndecidedError("the split of this function is not known")
