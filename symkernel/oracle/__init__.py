"""An oracle for floating-point code: how many digits are right, and why a Cholesky factorisation failed.

Every float that is passed here is taken at its exact binary value.
"""

from symkernel.oracle.audits import Audit, audit_gram, audit_model, audit_predictions, audit_variances
from symkernel.oracle.cholesky import Diagnosis, diagnose_cholesky

__all__ = [
    "Audit",
    "Diagnosis",
    "audit_gram",
    "audit_model",
    "audit_predictions",
    "audit_variances",
    "diagnose_cholesky",
]
