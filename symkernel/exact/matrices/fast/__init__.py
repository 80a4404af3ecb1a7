"""Faster routes to the same results, by recurrences, modular images and resolvents."""
