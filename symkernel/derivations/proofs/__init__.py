"""A certificate as a proof for a reader. It is not trusted, but each formula is read back before it is printed."""
