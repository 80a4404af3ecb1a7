"""Reading short papers, for the tests."""

from symkernel.proofreading.declarations import read_declarations
from symkernel.proofreading.reader import readings
from symkernel.tex.papers import paper_of


def read(source, **keys):
    paper = paper_of(source)
    return readings(paper, read_declarations(keys, paper))


def read_displays(*displays, **keys):
    return read("\n".join(rf"\[ {display} \]" for display in displays), **keys)
