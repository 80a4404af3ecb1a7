"""The spectral theorem: a statement about functions of one symmetric matrix is one about each eigenvalue."""
