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
from symkernel.proofreading.declarations import read_declarations
from symkernel.proofreading.reader import readings
from symkernel.spaces.evaluator import setting_of
from symkernel.tex.papers import paper_of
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

# A paper draws on one line of these. Those of one sort make steps that are read to their end.
LETTERS = r"""
    b c \lambda 2 0.5 0 1000000000 \pi
    A B I c 2
    A B X u v w c 0 \mathbf{1}_m I_m
    c u_i v_j A_{ij} i m 1 \delta_i
    f g u v k(u,v) k(\cdot,u) c y_t x_t k_* A y \sigma T
    A C X u y n i j t T e f k p z 12 \mathbf{u} \hat{w} w^* \delta_i \cdot
"""
CONSTRUCTS = r"""
    @+@ ; @-@ ; -@ ; @ @ ; @ @ @ ; @/@ ; @\cdot @ ; @\circ @ ; @\otimes @ ; (@) ; \left[@\right] ; {@}
    (@)^T ; (@)^{-1} ; @^\top ; @^{-T} ; @' ; @^2 ; @^{@} ; @_{@} ; [@]_{@,@} ; @^\dagger ; @^{(@)} ; \hat{@}
    \frac{@}{@} ; \sqrt{@} ; \sqrt[@]{@} ; |@| ; \|@\|^2 ; \|@\|_F ; \|@\|_{\mathcal H} ; \langle @,@\rangle
    \log @ ; \exp(@) ; \det(@) ; \operatorname{tr} @ ; \operatorname{diag}(@) ; \max(@,@) ; \sin^{@} @ ; e^{@}
    \sum_{i=1}^{m} @ ; \sum_{t=1}^T @ ; \sum_i @ ; \sum_{i,j} @ ; \prod_{j=@}^{@} @ ; \sum_{@<@} @ ; \max_{i\in[@]} @
    f(@) ; k(@,@) ; @(@) ; \mathbb{E}[@] ; \nabla @ ; \frac{\partial @}{\partial @} ; \frac{d}{d@} @ ; \inv{@}
    \begin{bmatrix}@&@\\@&@\end{bmatrix} ; \begin{pmatrix}@\\@\end{pmatrix} ; \underbrace{@}_{@}
"""
STEPS = r"""
    @&=@ ; @&=@\\&=@ ; @&\le @\\&\quad+@ ; @\preceq @ ; @\ne @ ; &=@ ; @:=@ ; @=:@ ; p=@ ; \hat{w}=@ ; \delta_i:=@
    @=@,\quad i=1,\dots,@ ; @=@\quad\forall @ ; @=@\Rightarrow @>@ ; @=@\quad\text{if }@>@ ; @=@=@,\ @\approx @
"""


def filled(templates, parts):
    """One of the templates, with a part in place of each @."""

    def fill(template):
        first, *others = template.split("@")
        return st.tuples(*(parts.map(lambda part, after=after: f" {part}{after}") for after in others)).map(
            lambda pieces: first + "".join(pieces)
        )

    return st.one_of(*(fill(own) for line in templates.strip().splitlines() for own in line.strip().split(" ; ")))


def mutated(text, changes):
    for place, length, new in changes:
        start = place % (len(text) + 1)
        text = text[:start] + new + text[start + length :]
    return text


def mathematics(letters):
    return st.recursive(st.sampled_from(letters.split()), lambda parts: filled(CONSTRUCTS, parts), max_leaves=4)


MATHEMATICS = [mathematics(letters) for letters in LETTERS.strip().splitlines()]
SLIPS = st.sampled_from(
    [*"{}()[]|^_&$%#',=\\\n", "", "#1", r"\\", r"\right.", r"\def\inv", r"\text", "\nCase 1 ", " suppose "]
) | st.text(max_size=2)
PAPERS = st.builds(
    mutated,
    st.one_of(*(st.lists(filled(STEPS, own), min_size=1, max_size=4) for own in MATHEMATICS)).map(
        lambda rows: (
            "\\newcommand{\\inv}[1]{#1^{-1}}\n" + "".join(f"\\begin{{align}}{row}\\end{{align}}\n" for row in rows)
        )
    ),
    st.just([]) | st.lists(st.tuples(st.integers(30, 400), st.integers(0, 3), SLIPS), max_size=3),
)
GIVEN = {"A": "psd(m)", "B": "matrix(m, m)", "X": "matrix(m, n)", "u": "vector(m)", "v": "vector(m)", "w": "vector(n)"}
GIVEN |= {"b": "number", "c": "number"}
DECLARATIONS = [
    {"given": GIVEN | {"y": "vector(m)"}, "assume": ["lam > 0", "c > 0"], "notation": {"lam": r"\lambda"}},
    {"given": GIVEN | {"C": "matrix(2, 2)"}, "let": {"p": "A @ u", "f(s)": "s^2"}, "assume": ["sigma > 0", "m == n"]},
    {"given": GIVEN, "notation": {"expect(#1 for z in normal(m))": r"\mathbb{E}[#1]", "B": [r"\lambda", "C"]}},
    {
        "given": {"f": "function", "g": "function", "u": "point", "v": "point", "c": "number"},
        "notation": {"G": "A", "Y": "y", "a": r"\sigma^2", "K": "k", "k(u)": "k_*", "X[#1]": "x_{#1}"},
    },
]
MEANINGS = st.sampled_from(["A", "u", "m", "T", "A @ u", "G", "fhat", "#1 @ #2", "diff(#1, c)", "sum(#1)"]) | FORMULAS
NOTATIONS = st.dictionaries(
    MEANINGS, MATHEMATICS[-1] | filled(CONSTRUCTS, st.sampled_from(["#1", "#2", "u"])), max_size=1
)


def changed(keys, notation, is_in_a_part):
    if is_in_a_part:
        return keys | {"part": [{"from": "align", "given": {"u": "number"}, "notation": notation}]}
    return keys | {"notation": keys.get("notation", {}) | notation}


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


def test_papers():
    def attempt(case):
        text, name, keys = case
        start = time.process_time()
        with suppress(SymkernelError, OutOfTimeError):
            paper = paper_of(text, name)
            for reading in readings(paper, read_declarations(keys, paper)):
                assert reading.reason if reading.kind == "unread" else reading.text
        # Reading has no time limit, so a long run also looks for input that is slow.
        assert not SECONDS or time.process_time() - start < 1

    notations = st.just({}) | NOTATIONS
    declarations = st.builds(changed, st.sampled_from(DECLARATIONS), notations, st.booleans())
    fuzz(st.tuples(PAPERS, st.sampled_from(["paper.tex", "paper.md"]), declarations), attempt)
