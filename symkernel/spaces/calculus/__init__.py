"""Means, derivatives and integrals.

Each evaluates its body with a new symbol for its variable, in a case of its own (`cases.py`), and then works on the
exact formulas that come out. `linear.py` carries that over from numbers to matrices and functions.
"""
