"""Every word works in every verb, and a new one is one entry."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from symkernel import Claim, Problem, check, derive, prove, search
from symkernel.language.words import KERNEL_FORMULA, VOCABULARY
from symkernel.problems.preparation import prepare
from symkernel.problems.reading import read_problem

ROOT = Path(__file__).parent.parent
RUNNING_TOTAL = {"total[1]": "0", "total[t + 1]": "total[t] + y[t]"}
RUN = {"kernel": "1 + x*y", "points": [1, 2], "outcomes": [1, 3], "ridge": 1, "let": RUNNING_TOTAL}
PAIR = {"kernels": ["1 + x*y + x^2*y^2", "1 + x*y + x^3*y^3"], "points": [1], "target": "1 + 2*x"}
# Each has its value on RUN, worked out on paper: G = [[2, 3], [3, 5]] and inv(G + I) = [[6, -3], [-3, 3]]/9.
ON_A_RUN = {
    "sum(y[t] for t in steps if t > 1 or not t < 1 and T != 0)": "4",
    "prod(x[t] for t in reversed(steps)) - len(range(1, T + 3))": "-2",
    "(a if all(d[t] > 0 for t in steps) and any(gamma[t] == 1 for t in steps) else 0)": "1",
    "min(loss, 9) + max(abs(-objective), 0) + clip(alpha[1], 0, 1)": "5 + 5/3",
    "sqrt(4*a) + exp(a - 1) + log(a) + sin(pi*a) + cos(a - 1) + tanh(a - 1) + root(z^2 - 9, 2)": "7",
    "dot(Y, Y) + dist2(x[1], 4) + dist(x[1], 3) + dist1(Y, 0*Y)": "25",
    "det(G) + trace(dense(G)) + rank(gram(K)) + inv(G + a*I)[1, 1] + pinv(G)[2, 2]": "12 + 2/3",
    "Y.T @ k(0) + G[1, :] @ k(0) + K(2, 3)^2": "58",
    "fit(0) + variance(0) + where(loss, ridge=2*a)": "1/3 + 2/3 + 1 + 81/16",
    "norm2(project(1 + x)) + inner(x, 3*x) + dim + input_dim + len(basis(K)) + expansion(x, [1, 2])[2]": "11",
    "(1 if psd(G) and psd(K) and member(x) and in_domain(0) else 0) + phi(1).T @ Sigma @ Phi.T @ Y": "12",
    "asin(a - 1) + acos(a) + atan(a - 1) + sinh(a - 1) + cosh(a - 1) + erf(a - 1) + gcd(4, 2*T + 2) + lcm(T, 3)": "9",
    "matern_profile(1, a - 1) + matern_profile(3/2, a)*exp(a)": "3",
    "sum(alpha) + sum(gamma) + sum(d) + covariance(1, 2) + (1 if integer(a) and pd(G) else 0)": "6 + 2/3",
    "det(block([[G, Y], [ones(T).T, 1]])) + trace(kron(G, G)) + sum(diag(hadamard(G, G)))": "2 + 49 + 29",
    "sum(eig(G)) + len(subsets(steps)) + len(join(X, X)) + (K*kernel(x*y))(1, 2)": "21",
    "norm([3, 4]) + project(1 + x, [x])(2) + total[T + 1] + sum(K(X, 0))": "13",
    "diff(det(G + a*I), a) + integral(K(s, x[1]), s, 0, 2) + expect((z.T @ Y)^2 for z in normal(T))": "23",
}
# The members are 1 + x + x^2 and 1 + x + x^3. The metric is the sum of the kernels.
ON_A_PAIR = {
    "n + sum(w[p]*fhat[p](2) for p in members) + f(1) + fe(0)": "15",
    "Jm - Je + kernel[2](1, 2) + added(kernel[:])(1, 1)": "1/2 + 11 + 6",
    "len(common(kernel[:])) + share(f, 1)(1)": "2 + 3/2",
}
SAMPLES = [(RUN, *item) for item in ON_A_RUN.items()] + [(PAIR, *item) for item in ON_A_PAIR.items()]
FAMILIES = [word.name for word in VOCABULARY.values() if word.needs == KERNEL_FORMULA]


def test_the_samples_have_every_word():
    goals = [prepare(Claim(text), read_problem(keys), is_statement=False) for keys, text, _ in SAMPLES]
    # A word such as norm is read as others, so it shows only in the text.
    used = {word.key for goal in goals for word in goal.conclusion.words}
    used |= {use.word.key for goal in goals for use in goal.claim.statement.uses() if use.word}
    assert sorted(VOCABULARY.keys() - used - set(FAMILIES)) == []


@pytest.mark.parametrize(("keys", "text", "value"), SAMPLES, ids=[text[:24] for _, text, _ in SAMPLES])
def test_every_word_in_every_verb(keys, text, value):
    problem, true, false = Problem(**keys), f"{text} == {value}", f"{text} == {value} + 1"
    assert problem.value(text) == problem.value(value)
    assert [check(claim, problem).status for claim in (true, false)] == ["holds", "refuted"]
    pages = [derive(claim, problem) for claim in (true, false)]
    assert [page.verdict.status for page in pages] == ["holds", "refuted"]
    assert all(page.latex() and page.markdown() for page in pages)
    # With the data open, the value varies.
    open_data = Problem(**{key: keys[key] for key in ("kernel", "kernels", "let") if key in keys})
    varies = Claim(false, assume="T >= 2" if keys is RUN else ())
    assert search(varies, open_data, seconds=None, instances=300).status == "refuted"
    assert prove(varies, open_data, seconds=None).status == "refuted"


@pytest.mark.parametrize("name", FAMILIES)
def test_every_named_kernel_in_every_verb(name):
    kernel = {"kernel": f"1 + {name}(x, y{', input_dim=1, degree=1' * (name == 'anova')})"}
    problem = Problem(**kernel, points=["1/4", "1/2"])
    assert check("G[1, 1] >= 1", problem)
    assert derive("G[1, 1] < 1", problem).verdict.status == "refuted"
    assert search("trace(G) < 1", Problem(**kernel), seconds=None, instances=100).status == "refuted"
    assert prove("trace(G) < 1", Problem(**kernel), seconds=None).status == "refuted"


@pytest.fixture(scope="module")
def extended(tmp_path_factory):
    """A copy of the project with one more defined word and one more scalar function, and no other change."""
    folder = tmp_path_factory.mktemp("extended")
    for part in ("symkernel", "docs"):
        shutil.copytree(ROOT / part, folder / part)
    with (folder / "symkernel/spaces/words/ridge.py").open("a", encoding="utf-8") as file:
        file.write('define("regret", "The price of learning on-line", definition="loss - objective")\n')
    path = folder / "symkernel/exact/numbers/functions.py"
    arithmetic = "lambda v: fmpq(1, 2) * (elementary.exp(v) - elementary.exp(-v))"
    entry = f'ScalarFunction("shin", "The hyperbolic sine, by another name", {arithmetic}),'
    source = path.read_text("utf-8").replace("_FUNCTIONS = [", f"from flint import fmpq\n_FUNCTIONS = [{entry}", 1)
    path.write_text(source, "utf-8")
    return folder


def run_in(folder, *arguments):
    """The working folder comes first on the path, so its copy of the package is the one that runs."""
    done = subprocess.run([sys.executable, *arguments], cwd=folder, capture_output=True, encoding="utf-8", timeout=120)
    assert not done.stderr, done.stderr
    return done.stdout


DATA = ["--kernel", "1 + x*y", "--points", "1", "2", "--outcomes", "1", "3", "--ridge", "1"]


@pytest.mark.parametrize(
    ("verb", "claim", "data", "status", "scope"),
    [
        ("check", "regret == 10/3", DATA, "holds", "instance"),
        ("search", "regret <= 0", [], "refuted", "instance"),
        ("prove", "regret >= 0", [], "holds", "all"),
        ("check", "shin(log(2*a)) == 3/4 and 1 < shin(a) < 1.2", DATA, "holds", "instance"),
        ("search", "shin(loss) <= 1", [], "refuted", "instance"),
        ("prove", "shin(loss) <= 1", [], "refuted", "instance"),
    ],
)
def test_a_new_word_is_decided(extended, verb, claim, data, status, scope):
    output = json.loads(run_in(extended, "-m", "symkernel", verb, "--claim", claim, *data, "--seconds", "60", "--json"))
    assert [(verdict["status"], verdict["scope"]) for verdict in output["claims"]] == [(status, scope)]


def test_a_new_word_is_typeset_and_listed(extended):
    page = run_in(extended, "-m", "symkernel", "derive", "--claim", "regret > shin(a)", *DATA)
    assert re.search(r"\{regret\}.*shin", page)
    assert r"\frac{10}{3}" in page
    run_in(extended, "-c", "import runpy; runpy.run_path('docs/refresh.py', run_name='__main__')")
    manual = (extended / "docs/claims.md").read_text(encoding="utf-8")
    assert "| `regret` | The price of learning on-line: `loss - objective` |" in manual
    assert "| `shin(v)` | The hyperbolic sine, by another name |" in manual
