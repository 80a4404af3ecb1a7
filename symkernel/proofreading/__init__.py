"""Each relation of a paper is read as a claim, in the letters that a problem file declares, and judged."""
