"""Determinants and their logarithms: normal forms, signs, identities and inequalities."""
