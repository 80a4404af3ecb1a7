"""Kernels that are functions of one Euclidean distance, and only up to some dimension."""
