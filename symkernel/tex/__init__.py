"""A paper's LaTeX as the steps of its displays. No letter has a meaning here, and TeX is never run."""
