"""Why a kernel or a matrix is not semidefinite: a vector on which its quadratic form is negative."""

from __future__ import annotations

from flint import fmpq

from symkernel.derivations.builder import DocumentBuilder
from symkernel.evaluation.operators import as_matrix
from symkernel.exact.deciding.signs import at_rising_precision
from symkernel.exact.matrices.matrix import Matrix, from_rows
from symkernel.exact.numbers.quotient import Quotient
from symkernel.exact.numbers.substitution import substitute
from symkernel.language.building import applied, indexed, number
from symkernel.language.operators import PRODUCT
from symkernel.language.terms import Applied, Term
from symkernel.spaces.formulas import point_term
from symkernel.spaces.indefinite import Indefinite, counterexample, indefinite_part
from symkernel.spaces.kernel import Kernel
from symkernel.typeset.document import Chain, Step, in_words
from symkernel.typeset.forms import is_rounded, matrix

_MOST_ROWS, _LONGEST_NAME = 60, 3


def write_negative_form(builder: DocumentBuilder, subject: Term) -> None:
    ledger, value = builder.ledger, builder.ledger.value(subject)
    entries = (
        _kernel_entries(builder, subject, value) if isinstance(value, Kernel) else _matrix_entries(builder, subject)
    )
    part = _fault_of(as_matrix(ledger.value(matrix(entries))).dense) if entries else None
    if part is None:
        return
    if part.vector is None:
        i, j = part.places
        chains = [ledger.chain(entries[i][j]), ledger.chain(entries[j][i])]
        ledger.related(entries[i][j], "!=", entries[j][i])
        builder.document.say("It is not symmetric:")
        builder.document.show(*chains)
        return
    minor = [[entries[i][j] for j in part.places] for i in part.places]
    if len(minor) == 1:
        words, form, steps = "An entry on the diagonal is negative:", minor[0][0], []
    else:
        words, form = "This quadratic form is negative:", _form(part.vector, minor)
        values = [list(map(ledger.result, row)) for row in minor]
        steps = [_form(part.vector, values)]
        if isinstance(value, Kernel):
            points = in_words([[row[0].parts[1]] for row in minor])
            builder.document.say("At the points ", *points, ", the Gram matrix of ", subject, " is")
            is_exact = not is_rounded(matrix(values))
            gram = Chain(matrix(minor), [Step("==" if is_exact else "~", matrix(values))])
            builder.document.show(matrix(values) if is_exact and subject.size > _LONGEST_NAME else gram)
            form, steps = (steps[0], []) if is_exact else (form, steps)
    chain = ledger.chain(form, *steps)
    sign = ledger.related(form, "<", number(0))
    builder.document.say(words)
    builder.document.show(Chain(form, [*chain.steps, *ledger.rounded(form), sign]))


def _fault_of(gram: Matrix) -> Indefinite | None:
    """For irrational entries, balls propose a rational vector. The ledger checks the form that it gives."""
    irrational = [own for own in gram.entries if type(own) is Quotient]
    if not irrational or any(own.ring.symbols for own in irrational):
        return indefinite_part(gram)
    rows = gram.rows()
    return at_rising_precision(
        lambda: indefinite_part(from_rows([[substitute(own, {}) for own in row] for row in rows], gram.width))
    )


def _form(vector: list[fmpq], rows: list[list[Term]]) -> Term:
    entries = list(map(number, vector))
    factors = [matrix([entries]), matrix(rows), matrix([[entry] for entry in entries])]
    return Applied(PRODUCT, factors, "*@@")


def _matrix_entries(builder: DocumentBuilder, subject: Term) -> list[list[Term]]:
    value = as_matrix(builder.ledger.value(subject))
    if value.shape is None or value.size[0] != value.size[1] or value.size[0] > _MOST_ROWS:
        return []
    if value.size[0] == 1:
        return [[subject]]
    places = list(map(number, range(1, value.size[0] + 1)))
    return [[indexed(subject, i, j) for j in places] for i in places]


def _kernel_entries(builder: DocumentBuilder, subject: Term, kernel: Kernel) -> list[list[Term]]:
    """At the problem's own points if those show the fault, and otherwise at points that do."""
    own = builder.setting.points
    if 0 < own.height <= _MOST_ROWS and _fault_of(kernel.gram(own)) is not None:
        points = list(map(point_term, own.rows()))
    elif (example := counterexample(kernel)) and example[0] is kernel and len(example[1]) <= _MOST_ROWS:
        points = list(map(point_term, example[1]))
    else:
        return []
    return [[applied(subject, u, v) for v in points] for u in points]
