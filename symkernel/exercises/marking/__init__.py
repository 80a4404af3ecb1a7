"""Marking by exact equivalence: the keys, the file that stores them, and the marks of a class."""

from symkernel.exercises.marking.classes import mark_class
from symkernel.exercises.marking.key_files import VariantKeys, key_file
from symkernel.exercises.marking.marks import Key, Mark, how_to_type, mark, verdict_of
from symkernel.exercises.marking.refutations import CounterexampleKey, KernelKey, TruthKey
from symkernel.exercises.marking.results import ClassMarks
from symkernel.exercises.marking.values import ValueKey

__all__ = [
    "ClassMarks",
    "CounterexampleKey",
    "KernelKey",
    "Key",
    "Mark",
    "TruthKey",
    "ValueKey",
    "VariantKeys",
    "how_to_type",
    "key_file",
    "mark",
    "mark_class",
    "verdict_of",
]
