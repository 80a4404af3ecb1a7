"""Random claims that are well typed, with small problems on which they have a meaning.

A form is text with a hole for each of its parts, and a hole names the sort that fills it.
"""

import re
from typing import NamedTuple

SORT_OF_HOLE = re.compile(r"<(\w+)>")
# The first forms of each sort have no holes, or lead straight to one that has none.
LEAVES = {
    "number": ["0", "1", "2", "(1/2)", "(-3)", "T", "input_dim", "dim", "rank(G)", "K(x[<step>], x[<step>])"],
    "step": ["1", "T"],
    "point": ["x[<step>]"],
    "vector": ["k(x[<step>])", "G[:, <step>]", "ones(T)"],
    "kernel": ["K", "<semidefinite>"],
    "semidefinite": ["K", "kernel(2 + dot(x, y))", "(K*K)"],
    "matrix": ["G", "gram(K)", "(Phi @ Sigma @ Phi.T)"],
    "function": ["K(x, x[<step>])"],
    "truth": ["psd(G)", "in_domain(x[<step>])", "psd(K)"],
}
BRANCHES = {
    "number": [
        *("(<number> + <number>)", "(<number> - <number>)", "<number>*<number>", "(<number>)^2", "abs(<number>)"),
        *("<number>/(1 + (<number>)^2)", "min(<number>, <number>)", "max(<number> for t in steps)"),
        *("sum(<number> for t in steps)", "prod(<number> for t in steps)", "clip(<number>, -1, 2)"),
        *("sum(<number> for t in steps if <truth>)", "(<number> if <truth> else <number>)", "sqrt((<number>)^2)"),
        *("det(<matrix>)", "trace(<matrix>)", "rank(<matrix>)", "<matrix>[<step>, <step>]", "<vector>[<step>]"),
        *("(<vector>.T @ <matrix> @ <vector>)", "dot(<vector>, <vector>)", "dist2(<point>, <point>)"),
        *("dist1(<vector>, <vector>)", "<function>(<point>)", "norm2(<function>)", "inner(<function>, <function>)"),
        *("len(steps[<step>:])", "(phi(<point>).T @ Sigma @ phi(<point>))", "where(<closed>, steps=reversed(steps))"),
        *("where(<closed>, steps=steps[:<step>])", "sum(<vector>)", "norm2(<vector>)", "sum(<matrix>[:<step>, 1])"),
        *("trace(kron(<matrix>, <matrix>))", "det(block([[<matrix>, <vector>], [<vector>.T, <number>]]))"),
        *("sum(join(<vector>, <vector>))", "sum(<vector>[[<step>, <step>]])", "<kernel>(<point>, <point>)"),
        *("sum(len(S)*<number> for S in subsets(steps))", "expect((z.T @ <vector>)^2 for z in normal(T))"),
        *("integral(s^2*<number> + abs(s), s, -1, 2)", "where(<closed>, kernel=K + <semidefinite>)"),
    ],
    "point": ["x[<step>]", "(x[<step>] - x[<step>])", "(2*x[<step>])"],
    "vector": [
        "(<matrix> @ <vector>)",
        "(<vector> - <vector>)",
        "(<number>*<vector>)",
        "k(<point>)",
        "diag(<matrix>)",
        "<function>(X)",
        "<kernel>(X, <point>)",
    ],
    "kernel": ["(<kernel> - <kernel>)", "(<kernel>*<kernel>)", "(<number>*<kernel>)"],
    "matrix": [
        *("(<matrix> + <matrix>)", "(<matrix> @ <matrix>)", "(<number>*<matrix>)", "(<matrix> - I)", "<matrix>.T"),
        *("pinv(<matrix>)", "inv(G + 2*I)", "dense(<matrix>)", "(<vector> @ <vector>.T)"),
        *("hadamard(<matrix>, <matrix>)", "diag(<vector>)", "<kernel>(X, X)"),
    ],
    "function": ["(<function> - <function>)", "(<number>*<function>)", "project(<function>)", "K(x, <point>)"],
    "truth": [
        *(f"(<number> {relation} <number>)" for relation in ("<", "<=", "==", "!=", ">=", ">")),
        *("(<truth> and <truth>)", "(<truth> or <truth>)", "(not <truth>)", "all(<truth> for t in steps)"),
        *("any(<truth> for t in steps)", "psd(<matrix>)", "(<matrix> == <matrix>)", "(<function> == <function>)"),
        *("member(<function>)", "pd(<matrix>)"),
    ],
}
RIDGE_LEAVES = {
    "number": ["a", "loss", "objective", "y[<step>]", "gamma[<step>]", "d[<step>]", "alpha[<step>]"] * 2,
    "vector": ["Y", "alpha", "gamma", "d", "variance(X)"],
    "matrix": ["covariance(X, X)"],
    "function": ["fit"] * 2,
    "of_any_ridge": [
        "loss",
        "d[T]",
        "sum(alpha)",
        "fit(x[1])",
        "variance(2*x[T])",
        "where(loss, steps=reversed(steps))",
    ],
}
RIDGE_BRANCHES = {
    "number": [
        "variance(<point>)",
        "where(<closed>, ridge=2*a)",
        "where(<closed>, outcomes=<vector>)",
        "covariance(<point>, <point>)",
        "where(<closed>, points=join(X, X[:1]), outcomes=join(Y, [2]))",
        "where(<of_any_ridge>, ridge=[a + t for t in steps])",
    ],
    "matrix": ["inv(G + a*I)"],
    "function": ["where(fit, steps=steps[:<step>])", "where(fit, ridge=a + 1)"],
}
ENSEMBLE_LEAVES = {
    "number": ["n", "Je", "Jm", "w[<member>]", "kernel[<member>](x[<step>], x[<step>])"] * 2,
    "member": ["1", "n"],
    "matrix": ["gram(kernel[<member>])", "gram(added(kernel[:]))"],
    "function": ["f", "fe", "fhat[<member>]"],
}
ENSEMBLE_BRANCHES = {
    "number": ["sum(<number> for p in members)", "len(common(kernel[:]))", "where(<closed>, target=2*f)"],
    "function": ["share(<function>, <member>)"],
}
LOOPS = {" for t in steps": ("step", "t"), " for p in members": ("member", "p")}
KERNELS = {1: ["x*y", "1 + x*y", "(1 + x*y)^2", "2 + x^2*y^2"], 2: ["dot(x, y)", "1 + dot(x, y)", "(1 + dot(x, y))^2"]}


class Case(NamedTuple):
    """`keys` are those of a problem file."""

    keys: dict
    claim: str
    number: str


def case(random):
    """A problem, a claim about it, and an expression whose value is a number."""
    inputs, count = random.choice([1, 1, 2]), random.randint(1, 4)
    keys = {"points": [[random.randint(-2, 3) for _ in range(inputs)] for _ in range(count)]}
    if random.random() < 0.7:
        keys |= {"kernel": random.choice(KERNELS[inputs]), "ridge": random.choice([1, 3, "1/2", "(T + 1)/4"])}
        keys["outcomes"] = [random.randint(-3, 3) for _ in range(count)]
        writer = Writer(random, RIDGE_LEAVES, RIDGE_BRANCHES)
    else:
        keys |= {"kernels": random.sample(KERNELS[inputs][1:], 2), "target": "1 - 2*x1^2", "weights": ["1/3", "2/3"]}
        keys["kernels"][0] = KERNELS[inputs][2]
        writer = Writer(random, ENSEMBLE_LEAVES, ENSEMBLE_BRANCHES)
    return Case(keys, writer.text("truth", 3), writer.text("number", 3))


class Writer:
    """It fills holes from the forms that every problem has, and from these."""

    def __init__(self, random, leaves, branches):
        self.random = random
        self.leaves = {sort: LEAVES.get(sort, []) + leaves.get(sort, []) for sort in LEAVES | leaves}
        self.branches = {sort: forms + branches.get(sort, []) for sort, forms in BRANCHES.items()}

    def text(self, sort, depth, indices=()):
        """`indices` are the loop variables in scope, each with its sort. A "closed" number uses none of them."""
        if sort == "closed":
            sort, indices = "number", ()
        if sort in dict(indices) and self.random.random() < 0.8:
            return dict(indices)[sort]
        is_branch = depth > 0 and sort in self.branches and (sort == "truth" or self.random.random() < 0.8)
        form = self.random.choice((self.branches if is_branch else self.leaves)[sort])
        indices = (*indices, *(index for clause, index in LOOPS.items() if clause in form))
        return SORT_OF_HOLE.sub(lambda hole: self.text(hole[1], depth - 1, indices), form)
