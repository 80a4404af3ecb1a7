"""Ways to prove a statement from what is known. Each gives a fact, or None."""
