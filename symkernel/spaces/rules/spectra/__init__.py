"""Kernels that depend only on a distance, judged by their spectra: the theorems of Bochner and Schoenberg."""
