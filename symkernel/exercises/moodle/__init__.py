"""Exercises as Moodle XML, in question types that every Moodle has."""

from symkernel.exercises.moodle.quiz import Quiz

__all__ = ["Quiz"]
