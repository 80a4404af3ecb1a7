"""Proofs that a formula is a kernel, read off the way it is built. Finding none shows nothing."""
