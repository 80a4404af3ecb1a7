"""The values of terms, and the evaluator that computes them. It knows nothing of kernels."""

from symkernel.evaluation import words  # noqa: F401 (importing it enters the words)
