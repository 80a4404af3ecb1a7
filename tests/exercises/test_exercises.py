"""The answers on the sheets, recomputed from the definitions, and the promises about variants."""

import re
from fractions import Fraction
from functools import cache
from itertools import product

import pytest
import sympy
from flint import fmpq

from symkernel import Claim, InputError, Problem, check, exercises
from symkernel.exact.deciding.exploration import GenericCase
from symkernel.exercises import ensembles, kernels, misprints, ridge
from symkernel.exercises.draws import Draws
from symkernel.exercises.niceness import is_nice
from symkernel.exercises.sheets import make_sheets
from symkernel.exercises.solution import Solution
from symkernel.language.definitions import filled
from symkernel.language.terms import Term
from symkernel.language.text import text_of
from symkernel.typeset.document import Document
from tests import reference
from tests.reference import X, Y


@pytest.fixture
def case():
    with GenericCase([[]]):
        yield


def read(value):
    text = text_of(value) if isinstance(value, Term) else str(value)
    return sympy.sympify(text.replace("min", "Min").replace("max", "Max"))


@cache
def sheets(topic, limit=12, count=8):
    return make_sheets(topic, count, seed=5, max_denominator=limit)


def solved(topic):
    for sheet in sheets(topic):
        answers = [read(key.answer) for key in sheet.exercise.keys.values()]
        yield sheet.exercise.data, [value if isinstance(value, list) else sympy.expand(value) for value in answers]


def as_function(kernel):
    return lambda u, v: reference.fraction(kernel.subs({X: u, Y: v}))


def norm2(kernel, function):
    return reference.inner(kernel, function, function)


def test_projection():
    for data, (gram, weights, fit, error) in solved("projection"):
        kernel, target, points = read(data["kernel"]), read(data["target"]), data["points"]
        assert gram == reference.gram(as_function(kernel), points)
        assert weights == reference.solve(gram, [target.subs(X, point) for point in points])
        assert fit == reference.projection(kernel, target, points)
        assert error == norm2(kernel, target - fit) > 0
        assert all(weights) and fit.has(X)


def test_norms():
    for data, (size, inner, weights, summed, part) in solved("norms"):
        (first, second), f, g = map(read, data["kernels"]), read(data["f"]), read(data["g"])
        assert (size, inner) == (norm2(first, f), reference.inner(first, f, g))
        assert sympy.expand(sum(c * first.subs(Y, u) for c, u in zip(weights, (-1, 0, 1))) - f) == 0
        assert reference.is_member(second, g - part)
        assert summed == norm2(first + second, g) == norm2(first, part) + norm2(second, g - part)
        assert part not in (0, g)


def test_ensembles():
    for data, (first, second, mean, jm, je, spread) in solved("ensembles"):
        members, f, (u, v) = list(map(read, data["kernels"])), read(data["target"]), map(read, data["weights"])
        metric = sum(members)
        assert [first, second] == [reference.projection(kernel, f, data["points"]) for kernel in members]
        assert mean == sympy.expand(u * first + v * second)
        assert jm == u * norm2(metric, f - first) + v * norm2(metric, f - second)
        assert (je, spread) == (norm2(metric, f - mean), norm2(metric, first - second))
        assert 0 < je < jm and len({f, first, second}) == 3


def test_ridge():
    for data, (gamma, d, weighted, fit, objective) in solved("ridge"):
        kernel = read(data["kernel"])
        run = reference.ridge_run(as_function(kernel), data["points"], data["outcomes"], data["ridge"])
        assert (gamma, d, weighted, objective) == (run.gamma, run.d, run.objective, run.objective)
        assert fit == sympy.expand(sum(c * kernel.subs(Y, u) for c, u in zip(run.alpha, data["points"]))) != 0
        assert all(gamma[1:]) and all(d)


@pytest.mark.parametrize(("b", "c"), [(1, 1), (1, 7), (7, 1), (2, 3)])
def test_every_family_of_formulas(b, c):
    for candidate in [*kernels._kernels(b, c), *kernels._impostors(b, c)]:
        kernel = read(candidate.keys()["kernel"])
        points = candidate.points or ((0, 1, 2, 3) if candidate.domain else (-2, 0, 1, 3))
        rows = [[Fraction(str(kernel.subs({X: u, Y: v}).n(200))) for v in points] for u in points]
        assert reference.is_semidefinite(rows) == (not candidate.points), candidate
        if candidate.rewritten:
            assert sympy.expand(kernel - read(candidate.rewritten)) == 0


def test_no_ridge_fit_is_constant():
    assert all("x" in variant.answers["d"] for variant in exercises.generate("ridge", variants=25, max_denominator=3))


def test_a_sheet_mixes_kernels_with_others():
    counts = {[key.answer for key in sheet.exercise.keys.values()].count("yes") for sheet in sheets("kernel")}
    assert len(counts) > 1 and counts <= {1, 2, 3, 4}


@pytest.mark.parametrize("family", ["ridge", "ensembles"])
def test_each_statement_is_true_and_each_misprint_is_false(family, case):
    if family == "ridge":
        statements, hypotheses = misprints.RIDGE, misprints.RIDGE_HYPOTHESES
        general = Problem(kernel="1 + x*y", points=[0, 2, -1], outcomes=[1, 3, -2])
        examples = [ridge.Run((1, 1), a, (1, 2), outcomes) for a, outcomes in product((3, 40), [(2, 3), (1, -4)])]
    else:
        statements, hypotheses = misprints.ENSEMBLE, misprints.ENSEMBLE_HYPOTHESES
        keys = {"kernels": ["1 + x*y + x^2*y^2", "2 + x*y + x^3*y^3"], "points": [0, 2], "target": "1 + x"}
        general = Problem(**keys, weights=["s", "1 - s"])
        examples = [ensembles.Pair((1, 1, 3, 0), (1, 3, 1, 0), 1, (1, 4), share) for share in ensembles._SHARES]
    for statement, changes in statements.items():
        assert check(Claim(statement, assume=hypotheses), general), statement
        for false in (statement.replace(old, new, 1) for old, new in changes):
            assert not all(Solution(Document(""), example.keys()).value(false) for example in examples), false


def test_a_misprint_fails_on_its_counterexample_by_the_definitions():
    tried = 0
    for sheet in sheets("misprint", count=16):
        data, keys = sheet.exercise.data, sheet.exercise.keys
        if "kernel" in data:
            truths = [holds_for_ridge(statement, keys["b"].example) for statement in data["statements"]]
            assert truths == [str(place) != keys["a"].answer for place in (1, 2, 3)]
            tried += 1
    assert 5 < tried < 16


def holds_for_ridge(statement, example):
    """The claim language is near enough to Python for the reference to evaluate it."""
    kernel, points, outcomes, a = (
        as_function(read(example["kernel"])),
        *(example[k] for k in ("points", "outcomes", "ridge")),
    )
    run, gram = reference.ridge_run(kernel, points, outcomes, a), reference.gram(kernel, points)
    series = {"x": points, "y": outcomes, "gamma": run.gamma, "d": run.d, "alpha": run.alpha}
    words = {label: [None, *map(Fraction, values)] for label, values in series.items()} | {
        "a": Fraction(a),
        "T": 2,
        "steps": (1, 2),
        "K": kernel,
        "objective": run.objective,
        "prod": sympy.prod,
        "det": sympy.det,
        "G": sympy.Matrix(gram),
        "I": sympy.eye(2),
        "fit": lambda u: reference.prediction(kernel, points, outcomes, a, u),
        "form": reference.dot(outcomes, run.alpha),
        "size": reference.dot(run.alpha, [reference.dot(row, run.alpha) for row in gram]),
    }
    plain = statement.replace("Y.T @ inv(G + a*I) @ Y", "form").replace("norm2(fit)", "size").replace("^", "**")
    return bool(eval(plain, words))


@pytest.mark.parametrize("topic", exercises.topics)
def test_variants_are_distinct_seeded_and_independent_of_their_number(topic):
    def pages(found):
        return [repr(sheet.worked[1:]) for sheet in found]

    assert len({repr(sheet.exercise.question.blocks) for sheet in sheets(topic)}) == 8
    assert pages(make_sheets(topic, 2, seed=5, max_denominator=12)) == pages(sheets(topic)[:2])
    assert make_sheets(topic, 1, seed=6, max_denominator=12)[0].blocks != sheets(topic)[0].blocks


@pytest.mark.parametrize(("topic", "limit"), list(product(exercises.topics, (2, 5))))
def test_no_answer_and_no_printed_fraction_passes_the_limit(topic, limit):
    found = exercises.generate(topic, variants=3, max_denominator=limit)
    answers = " ".join(answer for variant in found for answer in variant.answers.values())
    assert all(int(below) <= limit for below in re.findall(r"/(\d+)", answers))
    for above, below in re.findall(r"\\frac\{(-?\d+)\}\{(\d+)\}", found.latex(solutions=True)):
        assert Fraction(int(above), int(below)).denominator <= limit


@pytest.mark.parametrize("text", ["1/5", "1/2 + 1/3", "(1/3)^2", "3*x/5", "[[1, 1/5]]", "40^2", "x + 1000"])
def test_the_limit_sees_values_that_are_only_implied(text):
    assert not is_nice([filled(text)], 4)
    assert is_nice([filled("10^2/8 + 3*x/4")], 4)


def test_a_scale_clears_just_enough_of_the_denominators():
    assert abs(Draws("", max_denominator=2, reach=2).scale([fmpq(1, 6)], [fmpq(1, 50)])) == 15


def test_a_false_step_is_never_printed(case):
    work = Solution(Document(""), ridge.Run((1, 1), 1, (1, 2), (1, 3)).keys())
    for write in (
        lambda: work.say("$d[1] == 3$"),
        lambda: work.say("$fit == x$"),
        lambda: work.say("$K(x, y) == 1 + x^2$"),
        lambda: work.chain("d[1]", "K(x[2], x[2])"),
    ):
        with pytest.raises(AssertionError):
            write()


@pytest.mark.parametrize(
    ("topic", "options", "message"),
    [
        ("norm", {}, "Did you mean 'norms'"),
        (None, {}, "The topics are projection"),
        ("norms", {"variants": 0}, "variants: a whole number from 1"),
        ("norms", {"variants": 2.5}, "variants: a whole number"),
        ("norms", {"seed": "week"}, "seed: a whole number"),
        ("norms", {"max_denominator": 0}, "max_denominator: a whole number"),
        ("ensembles", {"max_denominator": 1}, "0 distinct variants .* Allow a larger denominator"),
    ],
)
def test_bad_requests(topic, options, message):
    with pytest.raises(InputError, match=message):
        exercises.generate(topic, **options)
