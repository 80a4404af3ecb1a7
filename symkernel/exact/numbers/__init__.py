"""Rationals, rational functions, balls and the elementary functions, each computed within a case."""
