"""Check, search and prove, and the verdicts that they give."""
