"""The words that have definitions.

At ridge 0 such a word is its limit from above. That is its definition with the pseudo-inverse, which is how `inv` is
read, except that `alpha` may have no limit.
"""

from __future__ import annotations

from collections.abc import Mapping

from symkernel.checker.expressions import Expr
from symkernel.checker.facts import Statement
from symkernel.checker.letters import coordinates, inverse, let
from symkernel.checker.nodes import require
from symkernel.checker.reading.data import require_positive, ridge_of
from symkernel.checker.reading.functions import operator_on
from symkernel.checker.reading.indexing import selected
from symkernel.checker.reading.kernels import as_point
from symkernel.checker.reading.places import space_of_length, whole_unit
from symkernel.checker.reading.sequences import as_matrix, matrix_of
from symkernel.checker.reading.state import AT, FIRST, SECOND, Reader, Value, reads
from symkernel.language.context import OUTCOMES, RIDGE
from symkernel.language.definitions import definition_of, filled
from symkernel.language.sorts import POINT
from symkernel.language.terms import Applied, Term, Variable
from symkernel.language.words import Word

# A proof keeps the names of these words, so that each is simplified once and a reader knows it.
_NAMED = ("fit", "objective", "gamma[]", "d[]", "variance", "loss", "project", "fhat[]", "fe", "Je", "Jm")


def _require_meaning(reader: Reader, word: Word) -> None:
    """What a word needs, beside its hypotheses, in order to be what its definition says."""
    if reader.is_in_definition:
        return
    setting = reader.setting
    if word.needs in (RIDGE.name, OUTCOMES.name) and word.key != "Y":
        ridge_of(reader)
    if word.name == "alpha" and not setting.ridge:
        gram, outcomes = (matrix_of(reader, filled(own)) for own in "GY")
        reader.state(Statement(gram * inverse(gram) * outcomes, "==", outcomes), "model", "that alpha has a limit")
    elif word.name == "alpha" and setting.ridge.is_number and not setting.ridge_is_positive:
        require_positive(reader, setting.ridge, "model")
    require(word.key != "objective" or setting.ridge.is_number, "objective is undefined with a ridge for each point")
    if word.key in ("Je", "Jm"):
        reader.value(filled("norm2(f)"))  # This asks that the target is in the space.


def _by_definition(reader: Reader, word: Word, body: Term, values: Mapping[Variable, Value]) -> Value:
    # The on-line words keep the ridge of the whole problem.
    setting = reader.setting._replace(ridge_formula=None) if word.key in ("gamma[]", "d[]") else reader.setting
    with reader.having(is_in_definition=True, setting=setting), reader.binding(values):
        value = reader.value(body)
    return _named(word.name, value, setting.features) if word.key in _NAMED else value


def _named(label: str, value: Expr, root: Expr) -> Expr:
    """A function is named by its coordinates if it is plainly in the space, and else by its vector."""
    if AT.letter not in value.free or (row := operator_on(value, AT)) is None:
        return let(label, value)
    is_inside = root * coordinates(root) * row.T == row.T
    return AT.T * (root * let(label, coordinates(root) * row.T) if is_inside else let(label, row.T))


@reads("#defined")
def _defined(reader: Reader, term: Applied) -> Value:
    _require_meaning(reader, term.word)
    parameters, body = definition_of(term.word)
    if term.word.form == "item":
        of = space_of_length(reader, term.word.length)

        def entry(n: Expr) -> Value:
            whole_unit(reader, of, n)  # This asks that the index is in range.
            return _by_definition(reader, term.word, body, {parameters[0]: n})

        return selected(reader, of, term.parts[0], entry)
    values = {}
    for parameter, part in zip(parameters, term.parts):
        own = reader.value(part)
        values[parameter] = as_point(reader, own, part) if parameter.sort == POINT else own
    value = _by_definition(reader, term.word, body, values)
    return as_matrix(reader, value) if term.is_word("gram") else value


@reads("covariance")
def _covariance(reader: Reader, term: Applied) -> Value:
    _require_meaning(reader, term.word)
    u, v = (Variable(label, POINT, "bound", -1) for label in "uv")
    body = filled("K(u, v) - k(u).T @ inv(G + a*I) @ k(v)", u=u, v=v)
    return _by_definition(reader, term.word, body, {u: FIRST, v: SECOND})
