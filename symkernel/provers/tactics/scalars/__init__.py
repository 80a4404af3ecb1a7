"""Statements about numbers: cases, scalar functions, and polynomial inequalities in the atoms.

`tactics` has the entry points. They work on a `views.Scalars`, in which an atom is a number with a few known bounds.
"""
