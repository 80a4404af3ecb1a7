"""Spaces of infinite dimension that are known by more than their sections. `models.py` lists them."""
