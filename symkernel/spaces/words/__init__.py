"""The words of a problem, by the part that they need. Each `compute` takes the evaluator of a claim."""
