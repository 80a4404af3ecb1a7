"""Problems on which the theorems are tried, with the degenerate cases among them."""

from symkernel.language.context import KERNELS, OUTCOMES, POINTS
from symkernel.problems.preparation import prepare
from symkernel.problems.problem import Problem

PLANE = [[1, 0], [2, -1], [1, 1], [0, 3]]
RUNS = {
    "full rank": {"kernel": "(1 + x*y)^2", "points": [1, -2, "1/2"], "outcomes": [2, -1, 5], "ridge": "1/3"},
    "low rank": {"kernel": "2 + x*y", "points": [3, 1, -2, 0, 5], "outcomes": [1, -4, 2, 0, 3], "ridge": 2},
    "several inputs": {"kernel": "dot(x, y)", "points": PLANE, "outcomes": [1, -2, 3, 1], "ridge": "1/2"},
    "repeated points": {"kernel": "1 + x*y + x^2*y^2", "points": [2, 2, -1], "outcomes": [1, -1, 3], "ridge": 3},
    "one point": {"kernel": "x*y", "points": ["1/2"], "outcomes": [-3], "ridge": 5},
    "no points": {"kernel": "x*y", "points": [], "outcomes": [], "ridge": 2},
    "zero Gram matrix": {"kernel": "x*y", "points": [0, 0], "outcomes": [1, 2], "ridge": 1},
    "zero outcomes": {"kernel": "x*y", "points": [1, 2], "outcomes": [0, 0], "ridge": 1},
    "singular table": {"gram": [[1, 1, 0], [1, 2, 1], [0, 1, 1]], "outcomes": [1, 3, -2], "ridge": "1/10"},
    "extreme scales": {"kernel": "x*y", "points": ["1/1000", 1000], "outcomes": [10**6, -1], "ridge": "1/1000000"},
}
PAIR = ["1 + x*y + x^2*y^2", "2 + x*y + 3*x^3*y^3"]
ENSEMBLES = {
    "three members": {
        "kernels": [*PAIR, "1 + 2*x*y"],
        "points": [2],
        "target": "1 - 3*x",
        "weights": ["1/2", "1/3", "1/6"],
    },
    "repeated points": {"kernels": PAIR, "points": [1, 1, -2], "target": "2 + x"},
    "one point": {"kernels": PAIR, "points": [3], "target": "x + x^2 - x^3"},
    "no points": {"kernels": PAIR, "points": [], "target": "1 + x"},
    "one member": {"kernels": PAIR[:1], "points": [1], "target": "x"},
    "low rank": {"kernels": ["x*y", "1 + x*y"], "points": [0, 1, 2, 3], "target": "1 + x"},
    "several inputs": {"kernels": ["1 + dot(x, y)", "(1 + dot(x, y))^2"], "points": PLANE[:2], "target": "x1 - 2*x2"},
    "zero target": {"kernels": PAIR, "points": [1], "target": "0"},
}


def kind_of(claim):
    context = prepare(claim, Problem(), is_open=True).context
    kinds = {KERNELS: "ensemble", OUTCOMES: "ridge", POINTS: "points"}
    return next((kind for part, kind in kinds.items() if part in context), "kernel")


def samples_for(claim):
    kind = kind_of(claim)
    if kind in ("ridge", "ensemble"):
        return RUNS if kind == "ridge" else ENSEMBLES
    return {label: {k: v for k, v in keys.items() if k not in ("outcomes", "ridge")} for label, keys in RUNS.items()}
