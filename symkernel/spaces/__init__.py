"""Kernels, their spaces, ridge regression and ensembles, and the words that each supplies."""

from symkernel.spaces import families  # noqa: F401 (importing these enters their words)
from symkernel.spaces.words import calculus, ensembles, kernels, points, ridge  # noqa: F401
