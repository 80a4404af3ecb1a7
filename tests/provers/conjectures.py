"""Generated claims, of which many are true and many are near misses. Each comes with the keys of its problem."""

from random import Random

RELATIONS = ["<="] * 7 + ["<", "==", ">=", "!="]
# Each list rises, so that many comparisons are true, and many are near misses.
TERMS = [
    ["0", "d[t]/(a + d[t])", "log(1 + d[t]/a)", "d[t]/a", "K(x[t], x[t])/a", "1 + K(x[t], x[t])/a"],
    ["-abs(y[t])", "min(y[t], 0)", "clip(y[t], -1, 1)", "max(y[t], 0)", "abs(y[t])", "(1 + y[t]^2)/2"],
    ["-1", "a*(gamma[t] - y[t])^2/(a + d[t])", "(gamma[t] - y[t])^2", "2*gamma[t]^2 + 2*y[t]^2"],
    ["0", "1/(t + 1)", "1/t", "1", "t", "t^2"],
    ["0", "d[t]/K(x[t], x[t])", "1", "y[t]/y[t]", "1 + sqrt(d[t])", "2 + 1/d[t]"],
]
TOTALS = [
    ["0", "objective", "a * Y.T @ inv(G + a*I) @ Y", "loss", "loss + T"],
    ["0", "log(det(I + G/a))", "sum(d[t] for t in steps)/a", "trace(G)/a", "trace(G/a + I)"],
    ["0", "sum(d[t]/(a + d[t]) for t in steps)", "T", "8"],
    ["0", "1", "det(I + G/a)", "det(G + a*I)/a^T"],
]
HYPOTHESES = [
    "all(abs(y[t]) <= 1 for t in steps)",
    "all(K(x[t], x[t]) <= 1 for t in steps)",
    "all(d[t] > 0 for t in steps)",
    "T >= 1",
    "T >= 3",
    "a >= 1",
    "trace(G) <= 12",
    "sum(y[t] for t in steps) == 0",
    "loss >= 1",
    "max(y[t] for t in steps) >= 1",
    "all(alpha[t] >= 0 for t in steps)",
]
SPREAD = "sum(w[p]*w[q]*norm2(fhat[p] - fhat[q]) for p in members for q in members if p {} q)"
ERRORS = [
    ["0", "Je", "norm2(f - fe)", "Jm", "Jm + norm2(fe)", "2*Jm + norm2(fe)"],
    ["0", "Jm - Je", SPREAD.format("<"), SPREAD.format(">="), SPREAD.format("!=")],
    ["-norm2(f)", "2*inner(f, fe) - norm2(f)", "norm2(fe)", "sum(w[p]*norm2(fhat[p]) for p in members)"],
    ["0", "1/n", "sum(w[p] for p in members)", "n", "sum(1 for p in members for q in members if p <= q)", "6"],
]


def comparison(draw, chains, wrap="{}", relations=RELATIONS):
    chain = draw.choice(chains)
    sides = [chain[place] for place in sorted(draw.sample(range(len(chain)), 2))]
    if draw.random() < 0.25:
        side = draw.randrange(2)
        sides[side] = draw.choice(["2*({})", "({}) - 1", "-({})", "({}) + 1"]).format(sides[side])
    return f" {draw.choice(relations)} ".join(map(wrap.format, sides))


def hypotheses(draw):
    return {"assume": ["a > 0", *draw.sample(HYPOTHESES, draw.choice([0, 0, 1]))]}


def each_step(draw):
    condition = draw.choice(["", "", " if t > 1", " if d[t] > 0", " if y[t] != 0"])
    return f"all({comparison(draw, TERMS)} for t in steps{condition})", hypotheses(draw)


def sums(draw):
    folds = ["sum({} for t in steps)"] * 4 + ["sum({} for t in steps if t > 2)", "max([{} for t in steps], default=0)"]
    return comparison(draw, TERMS, draw.choice(folds)), hypotheses(draw)


def totals(draw):
    return comparison(draw, TOTALS), hypotheses(draw)


def ensembles(draw):
    free = {"weights": "any"}
    keys = draw.choice([{}, {}, free, free | {"assume": ["all(w[p] >= 0 for p in members)"]}])
    return comparison(draw, ERRORS) + draw.choice(["", " + 0*Je"]), keys


OPERATORS = {"A": "pd(m)", "B": "pd(m)", "P": "psd(m)", "S": "symmetric(m)", "M": "matrix(m, m)", "v": "vector(m)"}
MATRICES = [
    ["0*A", "inv(A + B + P)", "inv(A + P)", "inv(A)", "inv(A) + inv(B)"],
    ["-P", "P @ inv(P + A) @ P", "P", "P + M @ M.T", "(P + M @ M.T + A)"],
    ["M + M.T - I", "M.T @ M", "M @ M.T", "M @ M.T + M.T @ M", "(M + I) @ (M + I).T"],
    ["P @ pinv(P)", "S @ pinv(S)", "pinv(M) @ M", "I + 0*A", "(A + inv(A))/2"],
    ["A @ B + B @ A", "A @ A + B @ B", "(A + B) @ (A + B)", "2*A @ A + 2*B @ B"],
    ["v @ v.T", "v.T @ v*I + 0*A", "(v.T @ inv(A) @ v)*A", "trace(inv(A))*(v.T @ v)*A"],
]
MEASURES = ["trace({})", "det({})", "v.T @ ({}) @ v", "rank({})", "max(eig({}))", "trace(({})^2)", "log(det({}))"]
VALUES = [
    ["0", "variance(u)", "where(variance(u), steps=steps[:1])", "where(variance(u), ridge=2*a)", "K(u, u)"],
    ["0", "where(variance(u), ridge=0)", "variance(u)", "where(variance(u), kernel=K + L)", "K(u, u) + L(u, u)"],
    ["0", "project(g)(u)^2", "g(u)^2", "K(u, u)*norm2(project(g))", "K(u, u)*norm2(g)"],
    ["0", "norm2(g, K + L)", "norm2(g, 2*K)", "norm2(g)", "norm2(g) + norm2(fit)", "norm2(g - fit)"],
    ["0", "a*norm2(fit)", "objective", "where(objective, ridge=2*a)", "Y.T @ Y", "loss"],
    ["0", "covariance(u, z)^2", "variance(u)*variance(z)", "K(u, z)^2", "K(u, u)*K(z, z)"],
]
NUMBERS = [
    ["1 - 1/c", "log(c)", "(c - 1)/sqrt(c)", "c - 1", "exp(c - 1) - 1", "c^2"],
    ["2*b*c/(b + c)", "sqrt(b*c)", "(b + c)/2", "max(b, c)", "abs(b) + abs(c)", "sqrt(b^2 + c^2)"],
    ["0", "(clip(c, -1, 1) - clip(b, -1, 1))^2", "(abs(c) - abs(b))^2", "(c - b)^2", "2*c^2 + 2*b^2"],
]


def operators(draw):
    if draw.random() < 0.5:
        return comparison(draw, MATRICES, draw.choice(MEASURES)), {"given": OPERATORS}
    low, high = comparison(draw, MATRICES, "({})", ["<="]).split(" <= ")
    return f"{draw.choice(['psd', 'psd', 'pd'])}({high} - {low})", {"given": OPERATORS}


def values(draw):
    given = {"u": "point", "z": "point", "g": "function", "L": "kernel"}
    return comparison(draw, VALUES), {"given": given, **hypotheses(draw)}


def numbers(draw):
    assume = draw.sample(["b > 0", "c > 0", "c >= 1", "b >= 0", "b < c"], draw.randint(0, 2))
    return comparison(draw, NUMBERS), {"given": {"b": "number", "c": "number"}, "assume": assume}


FAMILIES = [each_step, sums, totals, ensembles, operators, values, numbers]


def generated(family, count):
    """At most so many, all different."""
    draw = Random(family.__name__)
    return list({str(own): own for own in (family(draw) for _ in range(count))}.values())
