"""Sums, products and maxima over an index."""
