"""The values of terms, and the evaluator that computes them. It knows nothing of kernels."""

from symkernel.evaluation import blocks, matrix_words, sequence_words, whole_words, words  # noqa: F401 (these enter the words)
