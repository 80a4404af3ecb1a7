"""Plots. Each kind makes a Chart of plain numbers, and only `figure` and `drawing` know of matplotlib."""
