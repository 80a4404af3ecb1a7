"""Pages about givens of every sort, kernels as values, other ridges, matrices, calculus and recurrences."""

import pytest

from symkernel.derivations.display import problem_math, verdict_document
from symkernel.derivations.series import derive_all
from symkernel.problems.preparation import prepare
from symkernel.problems.problem_files import read_job
from symkernel.typeset.writers import as_markdown, as_tex

LINE = {"kernel": "1 + x*y", "points": [0, 1, 2], "outcomes": [1, -1, 2], "ridge": 1}
MATRICES = {"given": {"A": "symmetric(m)", "v": "vector(m)"}, "values": {"A": [[2, 1], [1, 2]], "v": [1, 3]}}
OPEN = {"given": {"A": "matrix(2, 2)", "P": "symmetric(2)"}}
SAMPLE = LINE | {"given": {"Z": "points(r)", "L": "kernel"}, "values": {"Z": [3, 5], "L": "x*y"}}
SMALLER = {"kernel": "(1 + x*y)^2", "let": {"L": "kernel(1 + x*y)"}, "given": {"g": "function(L)"}}
DESCENT = LINE | {"let": {"h[1]": "0", "h[t + 1]": "h[t] + miss*K(x, x[t])/2", "miss": "y[t] - h[t](x[t])"}}
PAIR = LINE | {"let": {"p[1]": "1", "p[t + 1]": "p[t] + q[t]", "q[1]": "0", "q[t + 1]": "p[t]"}}
EMBEDDING = {"kernel": "rbf()", "let": {"mu": "integral(K(x, s), s, 0, 1)"}}
TWO_KERNELS = {"kernels": ["1", "x*y"], "points": [0, 1], "outcomes": [1, 2], "ridge": 1}

# Each has a problem, a claim, its verdict, and what the page must have, whatever the spaces.
PAGES = [
    (MATRICES, "norm2(A @ v) == 74", "holds", [r"symmetric $m \times m$ matrix", r"\lVert A v\rVert^2 = 74"]),
    (MATRICES, "norm(v) < 3", "refuted", [r"column of $m$ real numbers", r"\lVert v\rVert"]),
    (MATRICES, "pd(A - I)", "refuted", [r"A - I \succ 0", r"\det"]),
    (MATRICES, "pd(A - 2*I)", "refuted", ["quadratic form is negative"]),
    (MATRICES, "eig(A)[2] == 3", "holds", [r"\lambda_{2}(A)"]),
    (MATRICES, "det(block([[A, v], [v.T, 0]])) < 0", "holds", [r"\begin{pmatrix} A & v \\ v^{\top} & 0"]),
    (MATRICES, "hadamard(A, A) @ ones(m) == [5, 5]", "holds", [r"(A \circ A)\,\mathbf{1}_{m}"]),
    (MATRICES, "trace(kron(A, diag(v))) == 16", "holds", [r"A \otimes \operatorname{diag}(v)"]),
    (MATRICES, "all(det(A[S, S]) > 0 for S in subsets([1, 2]))", "holds", [r"S \subseteq [1, 2]", "A_{S, S}", "= 3"]),
    (MATRICES, "sum(join(v, v)) == 8 and integer(gcd(4, 6)/2)", "holds", [r"v \frown v", r"\in \mathbb{Z}"]),
    (OPEN, "trace(A @ P) == trace(P @ A)", "holds", ["A_{1, 1} & A_{1, 2}", "P_{1, 2} & P_{2, 2}"]),
    (OPEN, "A @ P == P @ A", "refuted", ["A counterexample", r"\begin{pmatrix}"]),
    (SAMPLE, "psd(covariance(Z, Z))", "holds", ["list of $r$ points", "Z = [3, 5]", r"K(Z, X)\,(G + aI)^{- 1}"]),
    (SAMPLE, "(K*L)(X, Z) == hadamard(K(X, Z), L(X, Z))", "holds", [r"(K \cdot L)(X, Z)", "L(x, y) = xy"]),
    (SAMPLE, "where(variance(1), kernel=K + L) > variance(1)", "holds", [r"_{K \to K + L}", "in place of $K$"]),
    (SAMPLE, "where(det(G), points=Z) == 4", "holds", [r"_{X \to Z}"]),
    (SMALLER, "norm2(g) <= norm2(g, L)", "holds", ["in the space of $L$", "L(x, y) = 1 + xy", r"\mathcal{H}_{L}"]),
    (SMALLER, "norm2(g) >= norm2(g, L)", "refuted", ["A counterexample"]),
    (SMALLER, "psd(K - kernel(3*x*y))", "refuted", [r"(x, y) \mapsto 3xy", "is negative"]),
    (LINE | {"ridge": [1, 2, 3]}, "fit(1) > 0", "holds", [r"(G + \operatorname{diag}(a))^{- 1}", "a = [1, 2, 3]"]),
    (LINE | {"ridge": [1, 2, 3]}, "variance(1) < norm2(fit)", "refuted", [r"\operatorname{diag}(a)"]),
    (LINE | {"ridge": "2*T"}, "fit(1) > 0", "holds", ["(G + 6I)^{- 1}", "a = 2T"]),
    (LINE, "G @ alpha + a*alpha == Y", "holds", [r"G\,\alpha", "The fit."]),
    (LINE, "norm2(gamma - Y) == loss", "holds", ["The on-line steps."]),
    ({"kernel": "1 + x*y", "points": [0, 1], "ridge": 1}, "sum(d) == 5/2", "holds", ["has the variance"]),
    (TWO_KERNELS, "fit(1) > 0", "holds", [r"\sum_{p = 1}^{n}K_{p}(x, y)"]),
    (LINE, "project(x, [1 + x]) == (1 + x)/2", "holds", []),
    (DESCENT, "h[T + 1](0) > 0", "holds", ["h_{1} = 0", r"h_{t + 1} = h_{t} +", "The terms of $h$"]),
    (PAIR, "p[4] == 3", "holds", ["p_{t + 1} = p_{t} + q_{t}", "q_{t + 1} = p_{t}"]),
    (
        LINE | {"let": {"twice(c)": "where(c + a, ridge=2*a)"}},
        "twice(a) == 3",
        "holds",
        [r"\mathit{twice}(a) = 3", r"\mathit{twice}(c) =", "_{c = a}"],
    ),
    (LINE, "diff(det(G + a*I), a) > 0", "holds", [r"\partial"]),
    (LINE, "diff(fit, x)(1) > 5", "refuted", [r"\partial"]),
    (LINE, "integral(K(s, 1), s, 0, 1) == 3/2", "holds", [r"\int_{0}^{1} K(s, 1)\,\mathrm{d}s"]),
    (LINE, "expect(z.T @ G @ z for z in normal(T)) == 8", "holds", [r"\mathbb{E}_{z \sim \mathcal{N}(0, I_{T})}"]),
    (EMBEDDING, "norm2(mu) < 1", "holds", [r"\approx 0.92431010"]),
    (LINE, "norm(fit) < 9", "holds", [r"\lVert f_{\mathrm{RR}}\rVert_{\mathcal{H}_{K}} < 9"]),
    (LINE, "atan(1) < sinh(erf(a))", "holds", [r"\arctan(1)", r"\sinh(\operatorname{erf}(a))"]),
]


def derived(keys, claim):
    job = read_job(keys | {"claims": [claim]})
    (verdict,), document = derive_all(job.claims[:1], job, notation=None, seconds=None)
    return job, verdict, document


@pytest.mark.parametrize(("keys", "claim", "status", "parts"), PAGES, ids=[page[1] for page in PAGES])
def test_a_page(keys, claim, status, parts):
    job, verdict, document = derived(keys, claim)
    text = as_tex(document).replace(" ", "")
    assert verdict.status == status
    assert [part for part in parts if part.replace(" ", "") not in text] == []
    assert "cannot be written out" not in as_markdown(document)
    assert problem_math(job.problem).startswith("$$")
    assert status in as_markdown(verdict_document(verdict, prepare(job.claims[0], job.problem)))


@pytest.mark.parametrize(
    ("keys", "claim", "falsehood"),
    [
        (LINE | {"ridge": [1, 2, 3]}, "fit(1) > variance(1) - 9", "aI"),
        (LINE | {"ridge": "2*T"}, "fit(1) > variance(1) - 9", "aI"),
        (MATRICES, "norm2(v) == 10", r"\mathcal{H}"),
        (TWO_KERNELS, "fit(1) > 0", "w_"),
    ],
)
def test_a_page_says_nothing_of_another_kind_of_problem(keys, claim, falsehood):
    assert falsehood not in as_tex(derived(keys, claim)[2])
