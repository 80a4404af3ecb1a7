"""What is timed. Each workload is a problem file for a size, so Python and the command line do the same job."""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random
from typing import Any

import papers

Keys = dict[str, Any]
OUTER_SIDES = "sum((gamma[t] - y[t])^2 / (1 + d[t]/a) for t in steps) == a * Y.T @ inv(G + a*I) @ Y"
REORDERED = "sum((gamma[t] - y[t])^2 / (1 + d[t]/a) for t in steps)"
MEMBERS = 5
PERCEPTRON = {
    "errs[t]": "y[t]*h[t](x[t]) <= 0",
    "h[1]": "0",
    "h[t + 1]": "h[t] + y[t]*K(x, x[t]) if errs[t] else h[t]",
    "paid": "sum(y[t]^2*K(x[t], x[t]) for t in steps if errs[t])",
}


@dataclass(frozen=True)
class Workload:
    """The sizes are those of a classroom, of research, and ten times that, or as far towards it as exact numbers go.

    `peer` names a function in peers.gp and, but for the ensemble, in peers.py. `status` is the verdict that must come.
    """

    what: str
    sizes: tuple[int, ...]
    keys: Callable[[int], Keys]
    verb: str = "check"
    peer: str | None = None
    status: str = "holds"


def data(size: int, inputs: int, spread: int, *, places: int = 0, distinct: bool = False) -> Keys:
    """Made-up points and outcomes from a fixed seed, as whole numbers or with this many decimal places."""
    draw, unit = Random(size), 10**places

    def number(limit: int) -> int | str:
        value = draw.randint(-limit * unit, limit * unit)
        return f"{value}/{unit}" if places else value

    points: list[list[int | str]] = []
    while len(points) < size:
        point = [number(spread) for _ in range(inputs)]
        points += [] if distinct and point in points else [point]
    return {"points": points, "outcomes": [number(99) for _ in points]}


def ridge(kernel: str, claim: str, inputs: int, spread: int, *, places: int = 0, **keys: Any) -> Callable[[int], Keys]:
    return lambda size: {"kernel": kernel, **data(size, inputs, spread, places=places), "claims": [claim], **keys}


def _ensemble(size: int) -> Keys:
    kernels = [f"({p} + dot(x, y))^6" for p in range(1, MEMBERS + 1)]
    points = data(size, 4, 9, distinct=True)["points"]
    return {
        "kernels": kernels,
        "points": points,
        "target": "(1 + x1 + x2 + x3 + x4)^6",
        "claims": ["ensemble_identity"],
    }


def _symbols(size: int) -> Keys:
    keys = ridge("(c + x*y)^3", "ridge_identity", 1, 9, assume=["c > 0"])(size)
    return keys | {"outcomes": ["z", *keys["outcomes"][1:]]}


def _gaussian(size: int) -> Keys:
    return {"kernel": "rbf", **data(size, 1, 5, places=3), "ridge": "1/10", "show": ["fit(1)"]}


def _projection(size: int) -> Keys:
    points = data(size, 4, 9, distinct=True)["points"]
    return {"kernel": "(1 + dot(x, y))^6", "points": points, "show": ["norm2(project((1 + x1 + x2 + x3 + x4)^6))"]}


CUBIC, CAUCHY = "(1 + dot(x, y))^3", "1/(1 + dist2(x, y))"
WORKLOADS = {
    "kernel_test": Workload(
        "psd(K) from dense coefficients, by degree",
        (3, 20, 200),
        lambda n: {"kernel": f"(1 + x + y + 2*x*y)^{n} - (x*y)^{n}/2", "claims": ["psd(K)"]},
        peer="kernel_test",
    ),
    "norm": Workload(
        "norm2, by degree",
        (3, 100, 1000),
        lambda n: {"kernel": f"(1 + x*y)^{n}", "show": [f"norm2((2 + x)^{n})"]},
        peer="norm",
    ),
    "projection": Workload("projection, rank 210", (3, 100, 1000), _projection, peer="projection"),
    "ensemble": Workload("ensemble_identity, 5 members", (3, 100, 1000), _ensemble, peer="ensemble"),
    "dense": Workload(
        "outer sides, symbolic ridge, full rank",
        (5, 140, 300),
        ridge("(1 + dot(x, y))^3", OUTER_SIDES, 11, 3),
        peer="dense",
    ),
    "dense_three": Workload("ridge_identity, likewise", (5, 140, 300), ridge(CUBIC, "ridge_identity", 11, 3)),
    "dense_decimals": Workload(
        "outer sides, three-place decimals", (5, 100), ridge(CUBIC, OUTER_SIDES, 11, 3, places=3), peer="dense"
    ),
    "dense_rational": Workload(
        "outer sides, kernel 1/(1 + dist2)", (5, 60), ridge(CAUCHY, OUTER_SIDES, 11, 3), peer="dense"
    ),
    "numeric": Workload(
        "outer sides, ridge 1, full rank", (5, 250, 600), ridge(CUBIC, OUTER_SIDES, 14, 3, ridge=1), peer="numeric"
    ),
    "numeric_three": Workload(
        "ridge_identity, likewise", (5, 250, 600), ridge(CUBIC, "ridge_identity", 14, 3, ridge=1)
    ),
    "numeric_decimals": Workload(
        "outer sides, three-place decimals",
        (5, 150),
        ridge(CUBIC, OUTER_SIDES, 11, 3, places=3, ridge=1),
        peer="numeric",
    ),
    "numeric_rational": Workload(
        "outer sides, kernel 1/(1 + dist2)", (5, 100), ridge(CAUCHY, OUTER_SIDES, 11, 3, ridge=1), peer="numeric"
    ),
    "rank4": Workload(
        "outer sides, symbolic ridge, rank 4",
        (5, 10_000, 100_000),
        ridge("(1 + x*y)^3", OUTER_SIDES, 1, 50),
        peer="low_rank",
    ),
    "rank4_three": Workload(
        "ridge_identity, likewise", (5, 10_000, 100_000), ridge("(1 + x*y)^3", "ridge_identity", 1, 50)
    ),
    "rank10": Workload(
        "outer sides, symbolic ridge, rank 10",
        (12, 2_000, 20_000),
        ridge("(1 + x*y)^9", OUTER_SIDES, 1, 50),
        peer="low_rank",
    ),
    "symbols": Workload("ridge_identity in three symbols", (3, 30, 300), _symbols),
    "inequality": Workload(
        "multiplicative_bound for every a, full rank", (3, 25, 50), ridge(CUBIC, "multiplicative_bound", 6, 3)
    ),
    "recurrence": Workload(
        "the perceptron as a recurrence, rank 4",
        (5, 1_600, 16_000),
        ridge("(1 + x*y)^3", "norm2(h[T + 1]) <= paid", 1, 50, ridge=1, let=PERCEPTRON),
    ),
    "prefixes": Workload(
        "the objective on every prefix, rank 4",
        (5, 1_600, 16_000),
        ridge("(1 + x*y)^3", "all(where(objective, steps=steps[:t]) >= 0 for t in steps)", 1, 50, ridge=1),
    ),
    "eigenvalues": Workload(
        "the least eigenvalue, full rank", (3, 30, 60), ridge(CUBIC, "eig(G)[1] > 0", 11, 3, ridge=1)
    ),
    "derivative": Workload(
        "the gradient of a log determinant, full rank",
        (3, 20, 60),
        ridge(CUBIC, "diff(log(det(G + a*I)), a) == trace(inv(G + a*I))", 11, 3),
    ),
    "search_matrices": Workload(
        "search on the order of inverses, by instances",
        (100, 1_000),
        lambda n: {
            "given": {"A": "pd(m)", "B": "symmetric(m)"},
            "assume": ["psd(B - A)"],
            "claims": ["psd(inv(A) - inv(B))"],
        },
        "search",
        status="undecided",
    ),
    "search": Workload(
        "search on loss >= objective, by instances",
        (100, 5_000, 50_000),
        lambda n: {"claims": ["loss >= objective"]},
        "search",
        status="undecided",
    ),
    "identity": Workload(
        "proof of ridge_identity for every T", (1,), lambda n: {"claims": ["ridge_identity"]}, "prove"
    ),
    "induction": Workload("proof of clipped_bound for every T", (1,), lambda n: {"claims": ["clipped_bound"]}, "prove"),
    "unknowns": Workload(
        "proof that order does not matter, by size",
        (2, 5, 6),
        lambda n: {"claims": [f"{REORDERED} == where({REORDERED}, steps=reversed(steps))"], "size": n},
        "prove",
    ),
    "gaussian": Workload("RBF fit, 30 certified digits", (5, 100, 400, 1000), _gaussian, peer="gaussian"),
    "derivation": Workload(
        "derive ridge_identity, rank 4", (3, 100, 1000), ridge("(1 + x*y)^3", "ridge_identity", 1, 9), "derive"
    ),
    "proofreading": Workload(
        "a paper with one false step in ten, by steps", (10, 100), lambda n: papers.KEYS, "proofread", status="refuted"
    ),
    "exercises": Workload("ridge sheets with solutions, by variants", (1, 30, 300), lambda n: {}, "exercises"),
    "table": Workload(
        "reading a table of 6 columns, by rows",
        (10, 10_000, 100_000),
        lambda n: {"kernel": "dot(x, y)", "data": "table.csv", "show": ["T"]},
    ),
    "printing": Workload(
        "objective as SymPy or as text, full rank",
        (3, 40, 140),
        lambda n: {"kernel": CUBIC, **data(n, 11, 3), "show": ["objective"]},
    ),
}
