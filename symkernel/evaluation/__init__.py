"""The values of terms, and the evaluator that computes them. It knows nothing of kernels."""
