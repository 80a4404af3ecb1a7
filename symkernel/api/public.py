"""What `symkernel` exports."""

from symkernel.api.incoming import binary
from symkernel.api.kernel import RKHS, Kernel
from symkernel.api.models import Ensemble, Ridge
from symkernel.api.problem import Problem, load
from symkernel.api.verbs import Claim, check, search
from symkernel.api.verdict import Verdict
from symkernel.claims.catalogue import theorems
from symkernel.claims.illustrations import illustrations

__all__ = [
    "RKHS",
    "Claim",
    "Ensemble",
    "Kernel",
    "Problem",
    "Ridge",
    "Verdict",
    "binary",
    "check",
    "illustrations",
    "load",
    "search",
    "theorems",
]
