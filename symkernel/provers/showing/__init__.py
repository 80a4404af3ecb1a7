"""Expressions and proofs in the words of the claim. Nothing here is trusted."""
