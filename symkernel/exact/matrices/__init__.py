"""Matrices of exact scalars: products, elimination, definiteness, and matrices that remember their factors."""
