"""Induction over the steps."""
