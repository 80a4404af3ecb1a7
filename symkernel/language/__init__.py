"""The claim language."""
