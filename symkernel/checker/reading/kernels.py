"""Kernels, their spaces, and their values at points."""

from __future__ import annotations

from symkernel.checker.binding import substituted
from symkernel.checker.expressions import Expr, Word, dimension
from symkernel.checker.facts import Statement
from symkernel.checker.letters import coordinates, features, inverse, name, space
from symkernel.checker.nodes import ONE, Index, RejectedError, require
from symkernel.checker.reading.functions import form_of, vector_of
from symkernel.checker.reading.places import unit_vector
from symkernel.checker.reading.sequences import (
    Run,
    as_list,
    as_matrix,
    as_number,
    mapped,
    number_of,
    places,
    side_by_side,
)
from symkernel.checker.reading.state import AT, FIRST, FUNCTIONS, SECOND, Reader, Value, letter_of, reads
from symkernel.language import building
from symkernel.language.context import KERNELS, METRIC
from symkernel.language.definitions import filled
from symkernel.language.operators import APPLY, KERNEL_OF
from symkernel.language.sorts import NUMBER
from symkernel.language.terms import Term
from symkernel.language.text import text_of
from symkernel.language.words import CLAIM, KERNEL_FORMULA

ARE_KERNELS = "all(psd(kernel[p]) for p in members)"
IS_FINITE = "dim >= 0"  # Only a space of finite dimension has a `dim`.


def base_features(label: str, *marks: Index | Expr) -> Expr:
    """Those of a kernel of which nothing is known."""
    return features(name(label, FUNCTIONS, FUNCTIONS, marks, True))


def kernel_with(root: Expr) -> Expr:
    return FIRST.T * root * root.T * SECOND


def is_plainly_kernel(form: Expr) -> bool:
    """Whether it is a sum of kernels, with positive rational weights."""

    def is_kernel(word: Word) -> bool:
        if len(word) == 1 and word[0].kind == "sum":
            return is_plainly_kernel(word[0].args[-1])
        return len(word) == 2 and word[0].kind == "features" and word[1] is word[0].T

    return all(weight > 0 and not monomial and is_kernel(word) for (monomial, word), weight in form.terms.items())


def features_of(reader: Reader, kernel: Term | None = None) -> Expr:
    """Those of the kernel, or else of K."""
    form = form_of(as_number(reader, reader.value(filled("K") if kernel is None else kernel)))
    if form is None:
        raise RejectedError("the space of a product of kernels is beyond the checker")
    if not is_plainly_kernel(form):
        reader.traits.add("off the data")
        reader.state(Statement(form, ">="), "model", "that a kernel is one")
    return features(form)


def in_space(reader: Reader, function: Expr, root: Expr) -> Statement:
    """That the function is in the space that has these features."""
    if not reader.is_in_definition:
        reader.traits.add("off the data")
    vector = vector_of(function)
    if (projected := root * coordinates(root) * vector) != vector:
        reader.traits |= {"off the data", "norms"}
    return Statement(projected, "==", vector)


def coordinates_in(reader: Reader, function: Expr, root: Expr, source: Term | None = None) -> Expr:
    """The vector of least norm that the features take to the function."""
    is_closed = source is not None and reader.is_closed(source)
    if (statement := in_space(reader, function, root)).expr:
        # Even a word's own definition may take the norm of a function that is outside the space.
        with reader.having(is_in_definition=False):
            reader.state(statement, "defined", "that a function is in the space", source if is_closed else None)
    return coordinates(root) * vector_of(function)


@reads("norm2", "inner")
def _inner(reader: Reader, term: Term) -> Value:
    count = 1 if term.is_word("norm2") else 2
    root = features_of(reader, *term.parts[count:])
    vectors = [
        coordinates_in(reader, number_of(reader, own), root, building.word("member", own, *term.parts[count:]))
        for own in term.parts[:count]
    ]
    return vectors[0].T * vectors[-1]


@reads("projection")
def _projection(reader: Reader, term: Term) -> Value:
    root = features_of(reader)

    def vector(function: Value) -> Expr:
        return coordinates_in(reader, as_number(reader, function), root)

    span = side_by_side(mapped(reader, as_list(reader, reader.value(term.parts[1])), vector))
    return AT.T * root * span * inverse(span) * vector(reader.value(term.parts[0]))


@reads("K")
def _kernel(reader: Reader, term: Term) -> Value:
    if KERNELS in reader.context and METRIC not in reader.context:
        reader.need(ARE_KERNELS)
    elif reader.setting.features == reader.problem.features:
        reader.traits.add("K")
    return kernel_with(reader.setting.features)


@reads(KERNEL_OF.key)
def _kernel_of_formula(reader: Reader, term: Term) -> Value:
    is_plain = {word.needs for word in term.words} <= {None, CLAIM, KERNEL_FORMULA}
    are_numbers = all(own.role == "symbol" and own.sort == NUMBER for own in term.free)
    require(is_plain and are_numbers, "the formula of a kernel varies")
    reader.need("psd(L)", L=term)
    symbols = sorted(term.free, key=lambda own: own.name)
    return kernel_with(base_features(text_of(term), *(number_of(reader, symbol) for symbol in symbols)))


@reads("dim", "basis")
def _of_finite_space(reader: Reader, term: Term) -> Value:
    """A basis is read as any list of functions in the space."""
    is_own = METRIC not in reader.context and reader.setting.features == reader.problem.features
    require(
        is_own and all(own.is_word("K", "kernel[]", "added") and not own.uses(KERNEL_OF.key) for own in term.parts),
        "the checker cannot tell that a space has a finite dimension",
    )
    require(all(own.role == "bound" and own.sort.kind == "number" for own in term.free), "the kernel is a given one")
    reader.need(IS_FINITE)
    reader.traits |= {"off the data", "norms"}
    root = features_of(reader, *term.parts)
    if term.is_word("dim"):
        return dimension(root.columns)
    of = space("basis", (root,))
    functions = AT.T * root * name("basis", root.columns, of, (root,))
    return mapped(reader, places(reader, of), lambda n: functions * unit_vector(reader, of, n))


def as_point(reader: Reader, value: Value, source: Term | None) -> Expr:
    """Of a computed point, only that it is in the domain is known. The source is its term, if it has its own."""
    if isinstance(value, Expr) and value.rows is FUNCTIONS:
        return value
    column = as_matrix(reader, value)
    written = source if column.rational is None else building.number(column.rational)
    if written is None or written.sort.is_points or not reader.is_closed(written):
        raise RejectedError("a computed point varies")
    reader.need("in_domain(u)", u=written)
    reader.traits.add("off the data")
    return name("point", FUNCTIONS, ONE, (column,))


@reads(APPLY.key)
def _application(reader: Reader, term: Term) -> Value:
    head, sources = number_of(reader, term.parts[0]), term.parts[1:]
    blanks = (FIRST, SECOND) if term.parts[0].sort.kind == "kernel" else (AT,)
    require(len(sources) == len(blanks), "a point is given by its coordinates")
    values = [reader.value(source) for source in sources]
    lists = [own if source.sort.is_points else [Run(own)] for own, source in zip(values, sources)]
    require(all(isinstance(own, list) for own in lists), "a list of points is needed")

    def table(points: list[Expr]) -> Value:
        if (k := len(points)) == len(blanks):
            return substituted(head, dict(zip(map(letter_of, blanks), points)))
        return mapped(reader, lists[k], lambda own: table([*points, as_point(reader, own, sources[k])]))

    return as_matrix(reader, table([]))
