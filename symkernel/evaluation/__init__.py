"""The values of terms, and the evaluator that computes them. It knows nothing of kernels."""

from symkernel.evaluation import matrix_words, words  # noqa: F401 (importing these enters the words)
