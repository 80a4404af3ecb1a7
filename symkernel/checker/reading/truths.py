"""Truth values, and the statements that a true claim consists of."""

from __future__ import annotations

from collections.abc import Sequence

from symkernel.checker.expressions import Expr, product
from symkernel.checker.facts import Statement
from symkernel.checker.letters import basis, indicator, name, space
from symkernel.checker.nodes import ONE, RejectedError, require
from symkernel.checker.reading.algebra import alike, loose
from symkernel.checker.reading.changes import changed_setting
from symkernel.checker.reading.data import any_points
from symkernel.checker.reading.functions import form_of, vector_of
from symkernel.checker.reading.kernels import features_of, in_space, is_plainly_kernel
from symkernel.checker.reading.sequences import as_list, condition, looped, number_of
from symkernel.checker.reading.state import ANY_SIZE, AT, TRUE, Reader, Value, every, reads
from symkernel.language import building
from symkernel.language.operators import AND, COMPARE, EACH, IF, NOT, OR, WHERE
from symkernel.language.sorts import POINT, list_sort
from symkernel.language.terms import Binder, Clause, Term, Variable
from symkernel.language.text import text_of

_RELATIONS = ("psd", "pd", "member", COMPARE.key)


def _sides(reader: Reader, terms: Sequence[Term], values: Sequence[Expr]) -> tuple[Expr, Expr]:
    """A lone 0 has any shape, and functions are compared as vectors."""
    left, right = alike(*values)
    left, right = (
        Expr(other.rows, other.columns) if building.literal(term) == 0 else own
        for term, own, other in zip(terms, (left, right), (right, left))
    )
    require(left.rows is not ANY_SIZE, "nothing fixes the size of I")
    if any(term.sort.of_x or term.sort.is_function for term in terms) or AT.letter in left.free | right.free:
        reader.traits.add("off the data")
        return (vector_of(left), vector_of(right)) if left != right else (TRUE, TRUE)
    return left, right


def _link(left: Expr, relation: str, right: Expr) -> Statement:
    if relation == "!=" and not left.is_number:
        return Statement(indicator("==", left - right), "==")
    require(relation == "==" or left.is_number, "only numbers are ordered")
    return Statement(right, relation.replace("<", ">"), left) if "<" in relation else Statement(left, relation, right)


def _links(reader: Reader, term: Term) -> list[Statement]:
    """What a comparison, `psd`, `pd` or `member` says."""
    if term.word is COMPARE:
        require(term.sort.kind != "condition", "a condition on x is beyond the checker")
        values = [loose(reader, part) for part in term.parts]
        pairs = [_sides(reader, term.parts[k : k + 2], values[k : k + 2]) for k in range(len(term.marks))]
        return [_link(left, relation, right) for (left, right), relation in zip(pairs, term.marks)]
    if term.is_word("member"):
        return [in_space(reader, number_of(reader, term.parts[0]), features_of(reader, *term.parts[1:]))]
    matrix = loose(reader, term.parts[0])
    if term.parts[0].sort.kind != "kernel":
        require(matrix.rows is not ANY_SIZE and AT.letter not in matrix.free, "this is no plain matrix")
        return [Statement(matrix, ">=" if term.is_word("psd") else ">")]
    reader.traits.add("off the data")
    if (form := form_of(matrix)) is None:
        raise RejectedError("whether a product of kernels is one can be asked only of the claim itself")
    if is_plainly_kernel(form):
        return []
    reader.traits.add("order")
    return [Statement(form, ">=")]


def _indicator(statement: Statement) -> Expr:
    """Two places are the same if the product of their unit vectors is 1."""
    ends = [side.letter for side in (statement.left, statement.right)]
    indices = [own.args[0] for own in ends if own is not None and own.kind == "place"]
    if statement.relation in ("==", "!=") and len(indices) == 2 and indices[0].space is indices[1].space:
        same = basis(indices[0]).T * basis(indices[1])
        return same if statement.relation == "==" else TRUE - same
    return indicator(*statement.form)


@reads(*_RELATIONS)
def _relation(reader: Reader, term: Term) -> Value:
    return product(map(_indicator, _links(reader, term)), TRUE)


def _going(reader: Reader, parts: Sequence[Term], *, while_true: bool) -> list[Expr]:
    """For each part, whether the evaluation goes on after it."""
    found: list[Expr] = []
    for part in parts:
        with reader.guarded(*found):
            truth = number_of(reader, part)
        found.append(truth if while_true else TRUE - truth)
    return found


@reads(AND.key, OR.key, NOT.key)
def _connective(reader: Reader, term: Term) -> Value:
    is_at_the_end = every(_going(reader, term.parts, while_true=term.word is AND))
    return TRUE - is_at_the_end if term.word is OR else is_at_the_end


def assert_true(reader: Reader, term: Term) -> None:
    """State what it takes for the term to be true."""
    if term.word is AND:
        for part in term.parts:
            assert_true(reader, part)
    elif term.word is OR:
        with reader.guarded(*_going(reader, term.parts[:-1], while_true=False)):
            assert_true(reader, term.parts[-1])
    elif term.word is IF:
        truth = condition(reader, term.parts[1])
        for guard, part in ((truth, term.parts[0]), (TRUE - truth, term.parts[2])):
            with reader.guarded(guard):
                assert_true(reader, part)
    elif term.word is WHERE:
        with reader.having(setting=changed_setting(reader, term)):
            assert_true(reader, term.parts[0])
    elif term.is_word("all") and isinstance(each := term.parts[0], Binder) and each.word is EACH:
        _assert_all(reader, each.body, each.clauses)
    elif term.is_word("psd") and term.parts[0].sort.kind == "kernel" and not reader.is_hypothesis:
        _assert_kernel(reader, term.parts[0])
    else:
        is_relation = term.is_word(*_RELATIONS)
        for own in _links(reader, term) if is_relation else [Statement(number_of(reader, term), "==", TRUE)]:
            reader.state(own, "claim", text_of(term))


def _assert_all(reader: Reader, body: Term, clauses: Sequence[Clause]) -> None:
    """To be true of every subset is to be true of one that is chosen in a way of which nothing is known."""
    if not clauses:
        return assert_true(reader, body)
    (variable, term), *rest = clauses
    if variable is None or not term.is_word("subsets"):
        looped(reader, clauses[:1], lambda: _assert_all(reader, body, rest))
        return None
    subset = []
    for run in as_list(reader, reader.value(term.parts[0])):
        choice = name(reader.label(variable.name), ONE, ONE, tuple(at for at, _ in run.loops))
        subset.append(run._replace(keep=run.keep * indicator(">", choice)))
    with reader.binding({variable: subset}):
        return _assert_all(reader, body, rest)


def _assert_kernel(reader: Reader, kernel: Term) -> None:
    """A kernel is semidefinite on every list of points."""
    points = Variable("Z", list_sort(POINT), "bound", -1)
    with reader.binding({points: any_points(reader, "Z", space("#any points"))}):
        assert_true(reader, building.word("psd", building.applied(kernel, points, points)))
