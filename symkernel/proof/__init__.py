"""Proofs for every kernel: of every size by induction or bilinearity, and of one size by algebra on unknowns."""
