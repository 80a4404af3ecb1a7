"""What `symkernel` exports."""

from symkernel.api.binary import binary
from symkernel.api.claim import Claim
from symkernel.api.derivation import Derivation
from symkernel.api.kernel import RKHS, Kernel
from symkernel.api.models import Ensemble, Ridge
from symkernel.api.problem import Problem, load
from symkernel.api.proofreading import Proofreading, proofread
from symkernel.api.verbs import check, derive, prove, search, verify
from symkernel.api.verdict import Verdict
from symkernel.problems.catalogue import theorems
from symkernel.verbs.illustrations import illustrations

__all__ = [
    "RKHS",
    "Claim",
    "Derivation",
    "Ensemble",
    "Kernel",
    "Problem",
    "Proofreading",
    "Ridge",
    "Verdict",
    "binary",
    "check",
    "derive",
    "illustrations",
    "load",
    "proofread",
    "prove",
    "search",
    "theorems",
    "verify",
]
