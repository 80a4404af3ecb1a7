"""Kernels, their spaces, ridge regression and ensembles: the mathematics, and nothing about claims."""
