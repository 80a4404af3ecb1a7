"""Substitution against evaluation, and a term against its own text."""

import pickle
from random import Random

from hypothesis import given, settings
from hypothesis import strategies as st

from symkernel import Problem, check
from symkernel.language.definitions import filled, unfolded
from symkernel.language.sorts import NUMBER
from symkernel.language.substitution import bound_variable, substitute
from symkernel.language.terms import Variable
from symkernel.language.text import text_of
from symkernel.problems.reading import read_problem
from symkernel.spaces.evaluator import ClaimEvaluator, setting_of
from tests.well_typed import case

SETTING = setting_of(read_problem({"kernel": "x*y", "points": [1]}).context)
NAMES = ["s", "t", "u"]
TWO_LOOPS = "sum({2} for {0} in [2, {3}] for {1} in [{4}])"
FORMS = ["{0}", "({2} + 2*{3})", "sum({2} for {0} in [1, {3}])", TWO_LOOPS]
# Python would not let the second sequence use an outer variable with the name of the second loop's.
IN_PYTHON = {TWO_LOOPS: "sum(sum({2} for {1} in [{4}]) for {0} in [2, {3}])"}


def texts(random, depth):
    """A sum, and the same for Python. Its loops reuse a few names, so that capture has every chance."""
    form, names = random.choice(FORMS if depth else ["{0}"]), random.choices(NAMES, k=2)
    ours, pythons = zip(*(texts(random, depth - 1) if depth else ("", "") for _ in range(3)))
    return form.format(*names, *ours), IN_PYTHON.get(form, form).format(*names, *pythons)


TEXTS = st.builds(texts, st.builds(Random, st.integers(0, 10**9)), st.integers(0, 3))
FREE = {name: bound_variable(name, NUMBER) for name in NAMES}


def value(term, numbers):
    closed = substitute(term, {FREE[name]: filled(str(number)) for name, number in numbers.items()})
    return ClaimEvaluator(SETTING).value(closed)


def with_one_serial(term):
    """The term in which all variables of one name are one variable, as in a text."""
    if isinstance(term, Variable):
        return FREE[term.name]
    parts = list(map(with_one_serial, term.parts))
    if variables := getattr(term, "variables", ()):
        return type(term)(term.word, parts[0], [(FREE[v.name], part) for v, part in zip(variables, parts[1:])])
    return term.rebuilt(parts)


@settings(max_examples=200)
@given(TEXTS, TEXTS)
def test_substituting_and_then_evaluating_is_evaluating_with_that_value(outer, inner):
    numbers = {"s": 3, "t": 50, "u": 700}
    term, part = (with_one_serial(filled(text, **FREE)) for text, _ in (outer, inner))
    result = substitute(term, {FREE["u"]: part})
    expected = eval(outer[1], numbers | {"u": eval(inner[1], dict(numbers))})
    assert value(result, numbers) == expected
    assert value(filled(text_of(result), **FREE), numbers) == expected


def test_a_loop_steps_aside_for_a_symbol_of_its_name_in_text():
    term = substitute(filled("sum(t*c for t in steps)", c=Variable("c")), {Variable("c"): Variable("t")})
    assert text_of(term) == "sum(t1*t for t1 in steps)"


@settings(max_examples=100)
@given(st.integers(0, 10**9))
def test_a_term_reads_back_from_its_text_and_from_a_pickle(seed):
    keys, _, number = case(Random(seed))
    term = filled(number)
    assert pickle.loads(pickle.dumps(term)) == term
    assert check(f"({number}) == ({text_of(term)})", Problem(**keys))
    # The definitions are those for one constant ridge.
    if "T" not in str(keys.get("ridge")) and "ridge=[" not in number:
        assert check(f"({number}) == ({text_of(unfolded(term))})", Problem(**keys))
