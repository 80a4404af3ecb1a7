"""Every input to our parsers gives a result or one of our own errors.

With SYMKERNEL_FUZZ_SECONDS set, each test goes on for that long on fresh random input.
"""

import os
import time
from contextlib import suppress

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from symkernel import SymkernelError
from symkernel.deadline import OutOfTimeError, deadline
from symkernel.language.parser import parse
from symkernel.language.unparser import unparse
from symkernel.language.words import VOCABULARY
from symkernel.problems.catalogue import as_claim
from symkernel.problems.preparation import prepare
from symkernel.problems.problem_files import KEYS, normal_keys, parse_keys, read_job
from symkernel.problems.reading import read_problem
from symkernel.problems.tables.reading import read_table
from symkernel.spaces.evaluator import setting_of
from symkernel.verbs import checking
from symkernel.verbs.showing import show

SECONDS = float(os.environ.get("SYMKERNEL_FUZZ_SECONDS", "0"))
CALLED = sorted({"K", "fit", "f", *(word.name for word in VOCABULARY.values() if word.form == "call")})
INDEXED = sorted({"G", "Y", "steps", *(word.name for word in VOCABULARY.values() if word.form == "item")})
NAMES = ["x", "y", "x1", "y2", "t", "c", *sorted(word.name for word in VOCABULARY.values() if word.form == "name")]
NUMBERS = ["0", "1", "2", "3", "1/2", "0.1", "1e30", "1e-30", "999999", "[]", "[1, 2]", "[[1, 2], [2, 1]]"]
SIGNS = ["+", "-", "*", "/", "^", "@", "==", "<", ">=", "!=", "and", "or"]
KEYWORDS = ["ridge", "steps", "outcomes", "target", "weights", "default", "length_scale", "degree", "input_dim", "base"]
PROBLEMS = [
    {"kernel": "1 + x*y", "points": [0, 1, 1], "outcomes": [1, 2, 0]},
    {"kernel": "x*y", "points": [2], "outcomes": [1], "ridge": 0},
    {"kernel": "1 + x*y", "points": list(range(9)), "outcomes": [1] * 9, "ridge": 2},
    {"kernel": "rbf", "points": [[0, 1], [1, 1]], "outcomes": [1, 2], "ridge": 1},
    {"gram": [[2, 1], [1, 2]], "outcomes": [1, "c"]},
    {"kernels": ["1 + x*y", "x*y"], "points": [1], "target": "x"},
    {"kernel": "x*y", "points": [], "outcomes": []},
]


def shapes(parts):
    def joined(text, *pieces):
        return st.tuples(*pieces).map(lambda values: text.format(*values))

    arguments = st.lists(parts | joined("{}={}", st.sampled_from(KEYWORDS), parts), max_size=3).map(", ".join)
    return st.one_of(
        joined("({}) {} ({})", parts, st.sampled_from(SIGNS), parts),
        joined("{}({})", st.sampled_from(CALLED), parts),
        joined("{}({})", st.sampled_from(CALLED), arguments),
        joined("{}[{}]", st.sampled_from(INDEXED), parts),
        joined("{}({} for t in {})", st.sampled_from(["sum", "prod", "max", "all"]), parts, st.just("steps") | parts),
        joined("({})[{}:{}]", parts, parts, parts),
        joined("({})({})", parts, arguments),
        joined("[{}, {}]", parts, parts),
        joined("({} if {} else {})", parts, parts, parts),
        joined("-({}).T", parts),
    )


FORMULAS = st.recursive(st.sampled_from(NAMES + NUMBERS), shapes, max_leaves=6)
TOKENS = st.sampled_from([*NAMES, *NUMBERS, *SIGNS, *CALLED, *"()[],:.= ", "for", "in", "if", "not", "²", "−"])
NOISE = st.text(max_size=30) | st.lists(TOKENS, max_size=12).map("".join)
ATOMS = st.sampled_from(["0", "1", "-1", "0.5", "nan", "inf", "true", "1e400", "1979-05-27", '"any"', '"point"', '""'])
VALUES = st.recursive(
    ATOMS | (FORMULAS | st.sampled_from(["1 + x*y", "ridge_identity", "x > 0", "loss >= 0"])).map('"{}"'.format),
    lambda inner: (
        st.lists(inner, max_size=3).map(lambda items: f"[{', '.join(items)}]")
        | st.tuples(st.sampled_from(NAMES), inner).map(lambda pair: f"{{ {pair[0]} = {pair[1]} }}")
    ),
    max_leaves=4,
)
SOUND_LINES = [
    {},
    {"kernel": '"c + x*y"', "points": "[0, 1]", "outcomes": "[1, 2]", "claims": '["loss >= objective"]'},
    {"kernels": '["1 + x*y", "x*y"]', "points": "[1]", "target": '"x"', "claims": '["Je <= Jm"]'},
    {"gram": "[[2, 1], [1, 2]]", "show": '["det(G)"]'},
]
CHANGES = st.dictionaries(st.sampled_from([key for key in KEYS if key != "data"]), VALUES, max_size=2)
FILES = NOISE | st.tuples(st.sampled_from(SOUND_LINES), CHANGES).map(
    lambda pair: "\n".join(f"{key} = {value}" for key, value in (pair[0] | pair[1]).items())
)
CELLS = [
    "1",
    "-2.5",
    "1,5",
    "1.234,5",
    "1,234",
    "1/3",
    "1/0",
    "1e5",
    "1e999999",
    "x",
    "y",
    "NA",
    "#N/A",
    "Total",
    '"',
    "−1",
]
TABLES = st.text(max_size=60) | st.lists(st.sampled_from([*CELLS, *",,;;\t |#\n\n\n", "-----"]), max_size=40).map(
    "".join
)


def fuzz(strategy, attempt):
    """Seeded and quick by default."""

    @given(strategy)
    def one(value):
        with suppress(SymkernelError, OutOfTimeError), deadline(2):
            attempt(value)

    options = {"max_examples": 300, "derandomize": not SECONDS, "suppress_health_check": list(HealthCheck)}
    run, end = settings(**options)(one), time.monotonic() + SECONDS
    run()
    while time.monotonic() < end:
        run()


def evaluate(claims, shown, problem):
    for claim in claims:
        checking.check(prepare(claim, problem))
    for claim in shown:
        goal = prepare(claim, problem, is_statement=False)
        show(goal, setting_of(goal.context), 15).exact  # noqa: B018


def test_formulas():
    def attempt(case):
        text, keys, role = case
        printed = unparse(parse(text))
        assert unparse(parse(printed)) == printed
        if role == "kernel":
            evaluate(
                [as_claim("psd(K)")], [as_claim("G")], read_problem({"kernel": text, "points": keys.get("points")})
            )
        else:
            evaluate([as_claim(text)] * (role == "claim"), [as_claim(text)], read_problem(keys))

    fuzz(st.tuples(FORMULAS | NOISE, st.sampled_from(PROBLEMS), st.sampled_from(["claim", "show", "kernel"])), attempt)


def test_problem_files():
    def attempt(text):
        job = read_job(normal_keys(parse_keys(text)))
        evaluate(job.claims, job.show, job.problem)

    fuzz(FILES, attempt)


def test_tables():
    def attempt(case):
        *arguments, header, separator = case
        data = read_table(*arguments, header=header, separator=separator)
        assert len(data.points) == len(data.outcomes) == len(data.table.rows)
        assert "\n" not in str(data.table)
        assert len({len(point) for point in data.points}) == 1

    choices = [[None, ["x"], ["1"]], [None, "y", "2"], [None, True, False, 1, 2], [None, ",", " ", "|"]]
    fuzz(st.tuples(TABLES, *map(st.sampled_from, choices)), attempt)
