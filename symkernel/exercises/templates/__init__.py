"""Exercises of one's own: a problem file with a title, draws and questions."""
