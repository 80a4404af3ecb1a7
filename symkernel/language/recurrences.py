"""Reading a recurrence. Its terms have one sort, which the next term may widen: a first term 0 is any zero."""

from __future__ import annotations

from symkernel.errors import InputError
from symkernel.language.building import ZERO, word
from symkernel.language.operators import RECURRENCE, SUM, added
from symkernel.language.reader import Reader, located
from symkernel.language.renumbering import require_one_meaning
from symkernel.language.sorts import EVERY_SIZE, FUNCTION, MIXED, NUMBER, POINT, Sort, list_sort, matrix_sort
from symkernel.language.surface import Node
from symkernel.language.terms import Binder, Term, Variable
from symkernel.language.words import word_named

_ANY_MATRIX = matrix_sort(None, None)


def read_recurrence(reader: Reader, name: str, node: Node) -> Term:
    """The list of its terms. Its text sees none of the loops around the place where it is used."""
    if not reader.scope.knows(word_named("steps")):
        raise InputError(f"the recurrence {name} runs over the steps, so it needs points.")
    itself = reader.new_variable(name, list_sort(MIXED))
    with reader.having(local_names={}, recurrences={**reader.recurrences, name: itself}):
        first = reader.read(node.children[0])
    if itself in first.free:
        raise InputError(f"{name}[1] uses {name} itself. Give the first term outright.")
    known, found, errors = dict(reader.sizes.known), [], []
    for sort in _possible_sorts(reader, first):
        try:
            found.append((_with_terms_of(sort, reader, name, node, first), reader.sizes.known))
        except InputError as error:
            errors.append(error)
        reader.sizes.known = dict(known)
        # A sort that fits only with one input, or whose size is not known, is the last resort.
        if found and found[-1][1] == known and reader.sizes.item(found[-1][0].sort, "").rows is not None:
            return found[-1][0]
    if not found:
        raise errors[0]
    term, reader.sizes.known = found[0]
    return term


def _possible_sorts(reader: Reader, first: Term) -> list[Sort]:
    if first.sort.is_function or (first.sort.of_x and reader.sizes.scalar(first.sort)):
        return [FUNCTION]
    if first.sort.is_scalar:
        return [NUMBER, FUNCTION, *([_ANY_MATRIX, POINT] if first == ZERO else [])]
    return [matrix_sort(*reader.sizes.shape(first.sort))]


def _with_terms_of(sort: Sort, reader: Reader, name: str, node: Node, first: Term) -> Term:
    """The recurrence, if its next term has this sort too."""
    with reader.having(local_names={}):
        sequence, index = reader.new_variable(name, list_sort(sort)), reader.new_variable(node.label[1][0], NUMBER)
        with reader.having(recurrences={**reader.recurrences, name: sequence}), reader.binding({index.name: index}):
            step = reader.read(node.children[1])
    with located(node.children[1]):
        require_one_meaning(step)
        both = added(reader.sizes, sort, step.sort)
        if sort.rows == EVERY_SIZE and not reader.sizes.fit(both.rows, both.columns):
            raise InputError(f"{name}[1] is square, and the next term is {reader.sizes.noun(step.sort)}.")
        if first == ZERO and sort in (NUMBER, FUNCTION, POINT) and _adds_an_unknown_size(reader, step, sequence):
            raise InputError(f"the terms of {name} are matrices whose size is not known. Write {name}[1] out.")
        if sort.is_scalar and not (both.is_scalar or reader.sizes.is_number(both)):
            raise InputError(f"{name}[1] is a number, and the next term is {reader.sizes.noun(step.sort)}.")
        if (
            both.is_function != sort.is_function
            or both.kind in ("kernel", "mixed")
            or (both.of_x and not both.is_scalar)
        ):
            raise InputError(f"the terms of {name} must be of one sort: numbers, columns, matrices or functions.")
    if sort.kind == "matrix" and sort.rows in (None, EVERY_SIZE) and both.rows not in (None, EVERY_SIZE):
        return _with_terms_of(both, reader, name, node, first)
    return Binder(RECURRENCE, step, [(None, first), (sequence, word("steps")), (index, word("steps"))])


def _adds_an_unknown_size(reader: Reader, step: Term, sequence: Variable) -> bool:
    """Whether a term is added to a matrix that fits any size, so that its own size stays a guess."""
    sums = [part for part in step.walk() if part.word is SUM and sequence in part.free]
    sizes = [size for part in sums for own in part.parts for size in (own.sort.rows, own.sort.columns)]
    return None in map(reader.sizes.value, sizes)
