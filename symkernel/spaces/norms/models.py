"""The models of spaces, in the order in which they are asked."""

from __future__ import annotations

from collections.abc import Callable

from symkernel.spaces.kernel import FormulaKernel
from symkernel.spaces.norms.fock import fock_model
from symkernel.spaces.norms.model import Model
from symkernel.spaces.norms.power_series import series_model
from symkernel.spaces.norms.sections import SectionsModel
from symkernel.spaces.norms.sobolev import sobolev_model

# Each is given a formula that is proved to be a kernel, and returns None unless it recognises it.
MODELS: tuple[Callable[[FormulaKernel], Model | None], ...] = (fock_model, series_model, sobolev_model, SectionsModel)
