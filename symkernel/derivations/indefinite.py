"""Why a kernel or a matrix is not semidefinite: a vector on which its quadratic form is negative."""

from __future__ import annotations

from flint import fmpq

from symkernel.derivations.notepad import Notepad
from symkernel.evaluation.operators import as_matrix
from symkernel.language.tree import Node, number
from symkernel.spaces.indefinite import counterexample, indefinite_part
from symkernel.spaces.kernel import Kernel
from symkernel.spaces.trees import point_tree
from symkernel.typeset.arithmetic import applied, matrix_tree
from symkernel.typeset.document import Chain

_MOST_ROWS = 60


def write_negative_form(pad: Notepad, subject: Node) -> None:
    ledger, value = pad.ledger, pad.ledger.value(subject)
    entries = _kernel_entries(pad, subject, value) if isinstance(value, Kernel) else _matrix_entries(pad, subject)
    part = indefinite_part(as_matrix(ledger.value(matrix_tree(entries))).dense) if entries else None
    if part is None:
        return
    if part.vector is None:
        i, j = part.places
        chains = [ledger.chain(entries[i][j]), ledger.chain(entries[j][i])]
        ledger.related(entries[i][j], "!=", entries[j][i])
        pad.document.say("It is not symmetric:")
        pad.document.show(*chains)
        return
    minor = [[entries[i][j] for j in part.places] for i in part.places]
    if len(minor) == 1:
        words, form, steps = "An entry on the diagonal is negative:", minor[0][0], []
    else:
        words, form = "This quadratic form is negative:", _form(part.vector, minor)
        steps = [_form(part.vector, [list(map(ledger.result, row)) for row in minor])]
    chain = ledger.chain(form, *steps)
    sign = ledger.related(form, "<", number(0))
    pad.document.say(words)
    pad.document.show(Chain(form, [*chain.steps, *ledger.rounded(form), sign]))


def _form(vector: list[fmpq], rows: list[list[Node]]) -> Node:
    entries = list(map(number, vector))
    factors = [matrix_tree([entries]), matrix_tree(rows), matrix_tree([[entry] for entry in entries])]
    return Node("product", factors, ("*", "@", "@"))


def _matrix_entries(pad: Notepad, subject: Node) -> list[list[Node]]:
    matrix = as_matrix(pad.ledger.value(subject))
    if matrix.shape is None or matrix.size[0] != matrix.size[1] or matrix.size[0] > _MOST_ROWS:
        return []
    if matrix.size[0] == 1:
        return [[subject]]
    places = list(map(number, range(1, matrix.size[0] + 1)))
    return [[Node("index", [subject, i, j]) for j in places] for i in places]


def _kernel_entries(pad: Notepad, subject: Node, kernel: Kernel) -> list[list[Node]]:
    """At the problem's own points if those show the fault, and otherwise at points that do."""
    own = pad.setting.points
    if 0 < own.height <= _MOST_ROWS and indefinite_part(kernel.gram(own)) is not None:
        points = list(map(point_tree, own.rows()))
    elif (example := counterexample(kernel)) and example[0] is kernel:
        points = list(map(point_tree, example[1]))
    else:
        return []
    return [[applied(subject, u, v) for v in points] for u in points]
