"""Our Markdown has nothing that GitHub blocks or mangles, and says what the LaTeX says."""

import re

import pytest

from symkernel import Claim, Ensemble, Kernel, Ridge, check, derive, exercises
from symkernel.typeset.escaping import markdown_text
from symkernel.typeset.portable import portable
from tests.derivations.samples import LINE, OWN_CLAIMS, SYMBOLIC, example_of
from tests.typeset.reader import displayed, read

MATHEMATICS = re.compile(r"^\$\$\n(.*?)\n\$\$$|\$([^$\n]+)\$", re.DOTALL | re.MULTILINE)
FAULTS = {
    "a command that GitHub or KaTeX refuses": r"\\(?:operatorname|tag|ensuremath|footnotesize|allowbreak)",
    "a backslash that Markdown removes": r"\\[^A-Za-z]",
    "emphasis": r"\*|(?<![A-Za-z0-9])_\S",
    "the end of a cell": r"\|",
    "a link, an element or code": r"\]\(|<[A-Za-z/]|`",
    "a list, a quotation, a heading or a new paragraph": r"(?m)^(?:[-+>#] |[-=]+$|$)",
}


def faults(page):
    formulas = [match[1] or match[2] for match in MATHEMATICS.finditer(page)]
    found = [(fault, tex) for tex in formulas for fault, pattern in FAULTS.items() if re.search(pattern, tex)]
    for match in MATHEMATICS.finditer(page):
        # GitHub takes a dollar sign for mathematics only after a space or a bracket.
        if match[2] and (match[2] != match[2].strip() or page[: match.start()][-1:] not in " (\n"):
            found.append(("a dollar sign that opens nothing", match[0]))
    return found + [("a stray dollar sign", line) for line in MATHEMATICS.sub("", page).splitlines() if "$" in line]


@pytest.mark.parametrize(
    "page", [r"$a \, b$", r"$a \\ b$", r"$\operatorname{tr}(G)$", r"$\hat{f}_{p}$", "$a^*$", "$$\n- a\n$$", "$ a$", "$"]
)
def test_a_fault_would_be_noticed(page):
    assert faults(page)


@pytest.mark.parametrize("label", sorted(OWN_CLAIMS.keys() - {"enclosures", "irrational members", "undecided"}))
def test_derivations_and_verdicts(label):
    claim, problem, _ = OWN_CLAIMS[label]
    assert not faults(derive(claim, problem).markdown())
    assert not faults(check(claim, problem)._repr_markdown_())


@pytest.mark.parametrize("label", ["ridge_identity", "ensemble_identity"])
def test_proofs(label):
    assert not faults(derive(label).markdown())


@pytest.mark.parametrize("topic", ["projection", "ridge"])
def test_exercises(topic):
    assert not faults(exercises.generate(topic, seed=1).markdown(solutions=True))


def test_awkward_names_and_notation():
    claim = Claim("-my_long_name <= abs(trace(G)) + rank(G)", let={"my_long_name": "where(loss, ridge=2*a)"})
    assert not faults(derive(claim, LINE, notation={"a": r"\lambda^*", "gamma": r"\hat{y}'"}).markdown())


@pytest.mark.parametrize(
    "problem",
    [
        Kernel("1 + abs(x)*abs(y)"),
        Kernel(gram=[[2, 1], [1, 2]]),
        Ridge("1 + x*y", range(30), range(30)),
        Ensemble(["1 + x*y", "x*y"], [0, 1], target="x"),
    ],
)
def test_a_problem_is_one_display_and_nothing_else(problem):
    text = problem._repr_latex_()
    assert text.count("$") == 4
    assert not faults(f"$$\n{text.strip('$').strip()}\n$$")


@pytest.mark.parametrize(
    ("claim", "problem"), [("ridge_identity", SYMBOLIC), ("ensemble_identity", example_of("ensemble_identity"))]
)
def test_markdown_reads_as_the_latex_does(claim, problem):
    workings = derive(claim, problem).latex().partition("On this data")[2]
    for tex in list(displayed(workings))[3:]:
        assert read(portable(tex).replace(r"\thinspace", " ").replace(r"\cr", r"\\")) == read(tex)


def test_a_users_text_opens_nothing():
    text = markdown_text("# cost_in_$ *net* [a](b) <i> `c` | \\(x\\) $")
    assert not re.search(r"[$<\[\]]|(?<!\\)[*_`|]|^#|\\\(", re.sub("</?span>", "", text))
