"""Proofs for every kernel, and for every size or up to one."""
