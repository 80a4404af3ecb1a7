"""Inequalities between numbers and between operators, as sums of squares X* W X with known signs as weights."""
