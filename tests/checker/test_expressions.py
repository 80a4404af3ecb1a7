"""The arithmetic of expressions, and what the makers simplify, agree with the arithmetic of matrices."""

from contextlib import suppress
from math import prod

import pytest
from flint import fmpq, fmpq_mat

from symkernel.checker import letters
from symkernel.checker.binding import indices_in, largest, previous, product_, recurrence, substituted, sum_
from symkernel.checker.expressions import Expr, dimension, identity, number, total, trace
from symkernel.checker.letters import after, basis, before, end, function, index, name, place, prefix, start, steps
from symkernel.checker.nodes import EMPTY, ONE, RejectedError
from tests.checker import matrices
from tests.checker.generating import VARIABLES, Generator, H, T, h, s, t
from tests.checker.matrices import is_zero, scalar
from tests.checker.models import Model, TooLargeError

ROUNDS = 150
A, B, x, y = name("A", T, T), name("B", T, H), name("x", ONE, ONE), name("y", T, ONE)


def law(function):
    """The function gives the things whose indices are free, and a test of one model and its places."""

    def test():
        count = 0
        for seed in range(ROUNDS):
            with suppress(RejectedError, TooLargeError):
                things, is_true = function(Generator(f"{function.__name__} {seed}"))
                context = sorted(indices_in(things), key=lambda own: (len(own.free), own.key))
                for model in (Model(f"{seed} {k}") for k in range(2)):
                    for at in list(model.assignments(context, {}))[-4:]:
                        assert is_true(model, at), seed
                        count += 1
        assert count > ROUNDS

    return test


@law
def test_sums_products_and_transposes(random):
    a = random.expr()
    b, c, k = random.expr(a.columns), random.expr(a.rows, a.columns), random.expr(ONE, ONE)
    found = (k * (a - c) * b).T

    def is_true(model, at):
        expected = (model.value(a, at) - model.value(c, at)) * model.value(b, at) * model.number(k, at)
        return is_zero(model.value(found, at) - expected.transpose())

    return (a, b, c, k), is_true


@law
def test_traces_and_powers(random):
    a = random.expr()
    b = random.expr(a.columns, a.rows, 1)
    found = trace((a * b) ** 2)

    def is_true(model, at):
        square = (model.value(a, at) * model.value(b, at)) ** 2
        return is_zero(model.value(found, at) - scalar(sum(square[k, k] for k in range(square.nrows()))))

    return (a, b), is_true


@law
def test_what_the_makers_simplify(random):
    a, k, relation = random.square(random.randint(0, 1)), random.expr(ONE, ONE, 1), random.choice(letters.RELATIONS)
    root = letters.features(a)

    def is_true(model, at):
        value = model.value(a, at)
        pairs = [
            (letters.inverse(a), matrices.pseudo_inverse(value)),
            (letters.det(a), scalar(value.det())),
            (letters.let("v", a), value),
            (letters.indicator(relation, a), scalar(int(matrices.stands(value, relation)))),
            (letters.unit(k), scalar(1) if is_zero(model.value(k, at)) else model.value(k, at)),
            (letters.features(root * root.T), matrices.cholesky(value)),
            (letters.coordinates(root), matrices.pseudo_inverse(matrices.cholesky(value))),
        ]
        return all(is_zero(model.value(found, at) - expected) for found, expected in pairs)

    return (a, k), is_true


@law
def test_a_sum_adds_its_terms(random):
    at, shape = random.choice(VARIABLES), random.expr(depth=0)
    e, time = basis(at), random.time(at.space)
    factors = [random.expr(shape.rows, at.space, 1) * e, random.expr(ONE, at.space, 0) * e, e.T * e]
    body = random.choice(factors) * random.choice([e.T * random.expr(at.space, shape.columns, 1), random.expr(ONE)])
    found = sum_(at, time, body)

    def is_true(model, places):
        value = model.value(found, places)
        terms = [model.value(body, places | {at: k + 1}) for k in range(model.count(time, places))]
        return is_zero(value - sum(terms, value * 0))

    return (time, *(indices_in(body) - {at})), is_true


@law
def test_products_maxima_and_recurrences(random):
    at = random.choice(VARIABLES)
    time, body, first = random.time(at.space), random.expr(ONE, ONE), random.expr(ONE, ONE, 1)
    step = previous(at, first) * number(2) + body
    found = product_(at, time, body), largest(at, time, body), recurrence(at, time, "r", first, step)

    def is_true(model, places):
        terms = [model.number(body, places | {at: k + 1}) for k in range(model.count(time, places))]
        doubled = sum(own * 2**k for k, own in enumerate([*terms[::-1], model.number(first, places)]))
        expected = prod(terms), max(terms, default=0), doubled
        return all(is_zero(model.value(own, places) - scalar(value)) for own, value in zip(found, expected))

    return (time, first, *(indices_in(body) - {at})), is_true


@law
def test_replacing_indices_is_evaluating_at_their_places(random):
    a, values = random.expr(depth=3), {t: random.index(T), s: random.index(T)}
    found, others = substituted(a, values), substituted(tuple(indices_in(a)), values)
    moved = dict(zip(tuple(indices_in(a)), others)) | values

    def is_true(model, at):
        places = {old: model.place(new, at) for old, new in moved.items() if old.is_variable}
        return is_zero(model.value(found, at) - model.value(a, places))

    return (*others, *values.values()), is_true


@law
def test_replacing_a_name_is_giving_it_the_value(random):
    own = name("A", T, T)
    a, value = random.expr(T, T, 3) * own, random.expr(T, T, 1)
    found = substituted(a, {own.letter: value})

    def is_true(model, at):
        return is_zero(model.value(found, at) - model.value(a, at | {own.letter: model.value(value, at)}))

    return (a, value), is_true


def test_expanding_decides_the_laws_of_a_ring():
    for seed in range(ROUNDS):
        random = Generator(seed)
        a, b, c = (random.expr(T, T, 1) for _ in range(3))
        assert a * (b + c) == a * b + a * c
        assert (a * b).T == b.T * a.T
        assert hash(a + b) == hash(b + a)
        assert trace(a) == trace(a.T)
    assert A * A.T != A.T * A
    assert trace(A * A.T) == trace(A.T * A) != trace(A * A)


def test_the_name_of_a_bound_index_does_not_matter():
    def body(at):
        return function("abs", (y.T * basis(at),))

    assert sum_(t, end(T), body(t)) == sum_(s, end(T), body(s)) != sum_(s, end(T), body(t))
    assert sum_(t, end(T), (y.T * basis(t)) ** 2) == y.T * y
    assert sum_(t, before(s), number(1)) == place(s) - number(1)


def test_the_empty_space_and_the_ends():
    assert not name("A", T, EMPTY) * name("B", EMPTY, T)
    assert not largest(t, end(T), number(0))
    assert largest(t, end(T), number(1)) != number(1)
    assert letters.det(identity(EMPTY)) == number(1)
    assert before(index(T, number(1))) is start(T)
    assert steps(after(index(T, dimension(T)))) is T
    assert dimension(letters.direct_sum((T, ONE, EMPTY, T))) == number(2) * dimension(T) + number(1)
    assert substituted(prefix(after(t)), {after(t): end(T)}) == identity(T)


@pytest.mark.parametrize("label", ["abs", "sqrt", "exp", "log", "sin", "cos", "tanh", "asin", "acos", "cosh", "erf"])
def test_a_plain_value_is_the_value(label):
    plain = 0
    for value in (0, 1, -1, 2, -4, fmpq(9, 4), fmpq(1, 2), fmpq(4, 3)):
        found, model = function(label, (number(value),)), Model(0, {"x": [value]})
        assert is_zero(model.value(found) - model.value(function(label, (x,))))
        plain += found.rational is not None
    assert plain


@pytest.mark.parametrize("values", [(1, 2, 3), (3, 1, 2), (2, 1, 3), (0, 2, 1)])
def test_plain_extremes(values):
    u, v, z = map(number, values)
    assert function("min", (u, v)) == number(min(values[:2]))
    assert function("max", (u, v)) == number(max(values[:2]))
    assert function("clip", (u, v, z)) == number(min(max(values[:2]), values[2]))


def test_the_models_tell_true_from_false():
    model = Model(0, {"T": 2, "A": [1, 2, 2, 4], "y": [1, -1]})
    assert model.value(A * y) == fmpq_mat([[-1], [-2]])
    assert model.value(letters.inverse(A)) == model.value(A) / 25
    assert [matrices.stands(model.value(A), own) for own in letters.RELATIONS] == [False, True, False, False]
    assert not matrices.stands(fmpq_mat([[1, 1], [0, 1]]), ">=")
    assert not matrices.stands(fmpq_mat([[0, 1], [1, 0]]), ">=")
    assert {Model(seed).size(T, {}) for seed in range(40)} == {0, 1, 2, 3}


def _squared(value, times):
    for _ in range(times):
        value = value * value
    return value


_WIDE = total(name(f"x{k}", ONE, ONE) for k in range(1001))
_INNER = index(steps(before(t)), "i")
REFUSED = [
    ("different shapes are added", lambda: A + B),
    ("different shapes are added", lambda: A + B.T),
    ("shapes of a product", lambda: B * B),
    ("shapes of a sum", lambda: total([B], T, T)),
    ("shapes of a sum", lambda: total([B], H, H)),
    ("not of a square", lambda: B**1),
    ("or high", lambda: A**201),
    ("negative powers", lambda: x**-1),
    ("negative powers", lambda: (letters.unit(x) + number(1)) ** -1),
    ("negative powers", lambda: number(0) ** -1),
    ("has a trace", lambda: trace(B)),
    ("product is too long", lambda: _WIDE * _WIDE),
    ("coefficient is too long", lambda: _squared(number(3), 20)),
    ("power is too high", lambda: _squared(x, 10)),
    ("word is too long", lambda: _squared(A, 12)),
    ("no index", lambda: index(ONE, "i")),
    ("no index", lambda: index(T, y)),
    ("is symmetric", lambda: name("B", T, H, (), True)),
    ("no part", lambda: letters.part(T, 0)),
    ("no part", lambda: letters.part(letters.direct_sum((T, H)), -1)),
    ("no part", lambda: letters.part(letters.direct_sum((T, H)), 2)),
    ("chosen by a square", lambda: letters.chosen(B)),
    ("has features", lambda: letters.features(B)),
    ("has eigenvectors", lambda: letters.eigenvectors(B)),
    ("is a unit", lambda: letters.unit(A)),
    ("has a determinant", lambda: letters.det(B)),
    ("does not take", lambda: function("exp", (A,))),
    ("does not take", lambda: function("exp", (x, x))),
    ("does not take", lambda: function("gamma", (x,))),
    ("no statement", lambda: letters.indicator("<", x)),
    ("no statement", lambda: letters.indicator(">", B)),
    ("have a product", lambda: product_(t, end(T), A)),
    ("have a largest", lambda: largest(t, end(T), A)),
    ("differ in shape", lambda: recurrence(t, end(T), "r", A, B)),
    ("cannot be bound", lambda: sum_(index(T, number(1)), end(T), x)),
    ("cannot be bound", lambda: sum_(h, end(T), x)),
    ("cannot be bound", lambda: sum_(t, end(T), prefix(after(t)))),
    ("cannot be bound", lambda: sum_(t, end(T), place(_INNER))),
    ("cannot be bound", lambda: sum_(t, end(T), y.T * basis(index(T, place(t) - number(1))))),
    ("own recurrence", lambda: sum_(t, end(T), previous(t, x))),
    ("own recurrence", lambda: recurrence(t, end(T), "r", x, y.T * previous(t, Expr(T, ONE)))),
]


@pytest.mark.parametrize(("complaint", "build"), REFUSED)
def test_what_has_no_meaning_or_is_too_large_is_refused(complaint, build):
    with pytest.raises(RejectedError, match=complaint):
        build()
