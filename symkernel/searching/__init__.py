"""Instances of what a context leaves open: proposed, tried and shrunk. Nothing here is trusted."""
