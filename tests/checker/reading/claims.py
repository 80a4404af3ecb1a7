"""Random claims that press on the reader's edges, each with a small instance and a choice of what stays open."""

from tests import well_typed
from tests.checker.reading.instances import GRIDS

GIVEN = {
    "c": "number",
    "A": "matrix(m, m)",
    "B": "symmetric(m)",
    "v": "vector(m)",
    "r": "vector(T)",
    "u": "point",
    "Z": "points(m)",
    "g": "function",
    "L": "kernel",
    "q": "function(L)",
}
LEAVES = {
    "number": [
        "c",
        "c",
        "m",
        "trace(A)",
        "v[<entry>]",
        "B[<entry>, <entry>]",
        "r[<step>]",
        "K(u, u)",
        "g(u)",
        "h[T + 1]",
    ],
    "step": ["2", "(T - 1)"],
    "end": ["0", "1", "2", "T", "(T - 1)", "(T + 1)", "<step>", "<step>", "(<step> - 1)", "(<step> + 1)"],
    "entry": ["1", "m", "2"],
    "point": ["u", "u", "Z[<entry>]"],
    "vector": ["r", "r", "k(u)", "e[T + 1]"],
    "matrix": ["gram(L)", "(r @ r.T)"],
    "function": ["g", "K(x, u)", "L(u, x)", "q", "o[T + 1]", "o[<end>]"],
    "semidefinite": ["L", "(K + L)", "(2*L)", "(c*K)"],
    "kernel": ["L"],
    "places": ["steps", "steps[<end>:]", "steps[:<end>]", "steps[<end>:<end>]", "[<step>]", "[<step>, <step>]", "[]"],
    "points": ["X", "Z", "[u]", "X[:<end>]", "[u, u]"],
    "list": ["r", "v", "steps", "[c]", "[c, 2]", "eig(B)", "r[<end>:]"],
    "square": ["A", "B", "A.T", "K(Z, Z)", "(v @ v.T)"],
    "any": ["<matrix>", "<square>"],
}
BRANCHES = {
    "step": ["(<step> - 1)", "(<step> + 1)", *["<step>"] * 12],
    "places": [
        *("reversed(<places>)", "join(<places>, <places>)", "[t for t in steps if <truth>]", "range(<end>, <end>)"),
        *("[s for s in steps if s != <step>]", "[s for s in <places> if s <= <step>]", "<places>[:<end>]"),
        *("range(1, T + 1)", "range(1, T)", "[s + 1 for s in range(0, T)]", "[s for s in steps for i in range(1, 3)]"),
    ],
    "points": ["join(<points>, <points>)", "reversed(<points>)", "X[<places>]", "[x[s] for s in <places>]", "[1]"],
    "list": [
        *("<vector>", "<places>", "reversed(<list>)", "join(<list>, <list>)", "<list>[<end>:<end>]", "<list>[:<end>]"),
        *("[<number> for t in steps]", "[<number> for t in steps if <truth>]", "[z*<number> for z in <list>]"),
        *("[z for z in <list> if z > 0]", "<list>[<places>]", "(<list> if <truth> else <list>)", "diag(<any>)"),
        *("<function>(<points>)", "eig(<any>)", "where(<list>, steps=<places>)", "[<number>, <number>]", "ones(<end>)"),
        *("[sum(z*z2 for z2 in l) for l in [<list>] for z in l]", "<any>[:, 1]", "(<matrix>[<step>, :]).T"),
    ],
    "square": [
        *("(<square> @ <square>)", "(<square> + <number>*I)", "inv(<square>)", "pinv(<square>)", "(<square>)^2"),
        *("(<square>)^(-1)", "(<square>)^0", "hadamard(<square>, <square>)", "diag(v)", "(<square> if <truth> else I)"),
        *("sum(<number>*<square> for t in steps if <truth>)", "(<square>/<number>)", "(inv(<number>*I) @ <square>)"),
    ],
    "any": [
        *("<matrix>", "<square>", "<matrix>[:<end>, :<end>]", "[<matrix>[l, l] for l in [<places>]][1]"),
        *("[<kernel>(l, l) for l in [<points>]][1]", "where(<matrix>, steps=<places>)", "diag(<list>)"),
        *("block([[<square>, v], [v.T, <number>]])", "block([[I, K(X, Z)], [0, <square>]])", "[[c, 1], [<number>, 2]]"),
        *("[[z*z2 for z in l] for l in [<list>] for z2 in l]", "[l.T @ l for l in [<kernel>(<points>, <points>)]][1]"),
        *("kron(<square>, <matrix>)", "(kron(v, r) @ kron(r, v).T)", "kron(v, v.T)", "kron(<number>, <square>)"),
        *("where(<matrix>, kernel=<kernel>)", "[l.T @ l for l in [[<vector> for s in <places>]]][1]"),
    ],
    "number": [
        *(
            "sum(<list>)",
            "prod(<list>)",
            "len(<list>)",
            "max(<list>)",
            "min(<list>, default=<number>)",
            "<list>[<end>]",
        ),
        *("sum(<list>)", "<list>[1]", "sum(s*z for s in [2] for z in <list>)", "trace(<any>)", "det(<any> + I)"),
        *(
            "trace(<any> + I)",
            "rank(<any>)",
            "<any>[<end>, <end>]",
            "sum(<any>[1, :].T)",
            "<matrix>[<step>, :][<step>]",
        ),
        *(
            "(<number>/<number>)",
            "sqrt(<number>)",
            "log(<number>)",
            "(<number>)^T",
            "(<number>)^(<number>)",
            "h[<end>]",
        ),
        *("(<number>)^(T - m)", "c^(2*T - 1)", "(<number>)^(2*m + T)", "sum(c^(T - t) for t in steps)"),
        *("(<number>)^(-1)", "(<number>)^0", "(<number>)^(T + 1)", "clip(<number>, <number>, <number>)", "exp(c)"),
        *(
            "sum(<number> for t in <places>)",
            "prod(<number> for t in <places>)",
            "dot(<list>, <list>)",
            "norm(<vector>)",
        ),
        *("where(<number>, steps=<places>)", "where(<number>, steps=<places>)", "where(<closed>, kernel=<kernel>)"),
        *("where(trace(G @ G) + <closed>, points=<points>)", "norm2(<function>, <kernel>)", "diff(<number>, c)"),
        *("diff(c*<number>, c)", "diff(0*<number>, c)", "sum(diff(z^2*<number>/(z + 1), z) for z in [<number>])"),
        *("expect((z.T @ <square> @ z)^2 + z[1]*<number> for z in normal(m))", "<function>(<point>)", "len(basis(K))"),
        *("<kernel>(<point>, <point>)", "inner(<function>, <function>, <kernel>)", "K(c, 1)", "dist(<point>, <point>)"),
        *("sum(<function>(z) for z in <points>)", "([[c, 1]] if <truth> else [[2, 3]])[1][1]", "<point>[1]"),
    ],
    "vector": ["where(<vector>, steps=steps)", "[<number> for t in steps]", "e[<end>]", "<kernel>(<point>, X).T"],
    "kernel": ["(<kernel> + <kernel>)", "(<kernel> + 1)", "sum(<kernel> for t in steps)", "(<kernel>/<number>)"],
    "function": [
        *("sum(<function> for t in steps)", "<kernel>(x, <point>)", "project(<function>, [<function>, <function>])"),
        *("project(<function>, [K(x, z) for z in <points>])", "where(<function>, steps=<places>)", "(x1*<number>)"),
        *("(<function> if <truth> else <function>)", "(<function>*<function>)", "(<function>/<function>)", "K(x, x)"),
        *("where(<function>, kernel=<semidefinite>)", "abs(<function>)", "sqrt(<function>)"),
    ],
    "truth": [
        *("(<list> == <list>)", "(<list> != 0)", "psd(<any>)", "pd(<any>)", "psd(<kernel>)", "(<any> == 0)"),
        *("member(<function>, <kernel>)", "(<function> != 0)", "(<number> <= <number> <= <number>)"),
        *("all(<truth> for t in <places>)", "any(<truth> for t in <places>)", "all(z >= 0 for z in <list>)"),
        *("(<truth> if <truth> else <truth>)", "where(<truth>, steps=<places>)", "(T == 0 or <truth>)"),
        *("all(t == 1 or <truth> for t in steps)", "all(<truth> for t in steps if t < T)", "(<truth> == <truth>)"),
        *("(<truth> or <truth> or <truth>)", "all(member(z, <kernel>) for z in basis(K))"),
    ],
}
RIDGE_BRANCHES = {
    "number": [
        *("where(<closed>, ridge=0)", "where(<of_any_ridge>, ridge=0)", "where(<number>, ridge=<number>)"),
        *("diff(<closed>, a)", "where(<of_any_ridge>, ridge=<list>)", "where(<closed>, outcomes=<list>)"),
        *("where(<of_any_ridge>, points=Z, outcomes=v, ridge=2)", "where(objective, steps=<places>)"),
    ],
    "list": ["y[<end>:<end>]", "d[<places>]", "gamma[:<end>]", "alpha[<end>:]", "where(a, steps=<places>)"],
    "kernel": ["covariance"],
    "function": ["variance"],
}
ENSEMBLE_BRANCHES = {
    "number": ["where(<closed>, weights=[w[p]*<number> for p in members])", "where(<closed>, target=<function>)"],
    "semidefinite": ["kernel[<member>]", "added(kernel[:])", "added(kernel[:<member>])"],
}
_RECURRENCES = {
    "h[1]": ["0", "c"],
    "h[t + 1]": ["h[t] + r[t]", "h[t]*c + t", "1/(h[t] + r[t])", "h[t] + r[1]", "h[1] + r[t]", "max(h[t], r[t])"],
    "e[1]": ["0", "r"],
    "e[t + 1]": ["e[t] + k(x[t])", "G @ e[t] + h[t]*r", "r*sum(e[t])"],
    "o[1]": ["0", "K(x, u)", "q"],
    "o[t + 1]": ["o[t] + (r[t] - o[t](x[t]))*K(x, x[t])", "o[t]/2 + L(x, x[t])", "o[t] + h[t + 1]*K(x, x[t])"],
}
_KERNELS = {
    1: [*well_typed.KERNELS[1], "1", "0", "c^2 + x*y", "1/(1 + (x - y)^2)", "x*y - 1", "1 + x + y"],
    2: [*well_typed.KERNELS[2], "x1*y1"],
}
_RIDGES = [1, "1/2", 0, "a", "a", "lam", "T*lam", "T - 2", "1/T", "c"]


def _merged(*tables):
    return {sort: [form for table in tables for form in table.get(sort, ())] for own in tables for sort in own}


class Writer(well_typed.Writer):
    def __init__(self, random, leaves, branches):
        super().__init__(random, _merged(LEAVES, leaves), {})
        self.branches = _merged(well_typed.BRANCHES, BRANCHES, branches)

    def text(self, sort, depth, indices=()):
        if sort == "step" and self.random.random() < 0.2 and "step" in dict(indices):
            return self.random.choice(["(t - 1)", "(t + 1)"])
        if sort in self.branches and depth > 0 and self.random.random() < 0.7:
            form = self.random.choice(self.branches[sort])
            indices = (*indices, ("step", "t")) if " for t in <places>" in form else indices
            indices += tuple(index for clause, index in well_typed.LOOPS.items() if clause in form)
            return well_typed.SORT_OF_HOLE.sub(lambda hole: self.text(hole[1], depth - 1, indices), form)
        return super().text(sort, depth if sort == "closed" else 0, indices)


def _table(random, count):
    rows = [[random.randint(-1, 2) for _ in range(2)] for _ in range(count)]
    return [[u[0] * v[0] + u[1] * v[1] for v in rows] for u in rows]


def _on_table(random, values):
    return values | {"u": 1, "Z": [1] * len(values["Z"]), "g": random.choice(["0", "K(x, 1)"]), "q": "L(x, 1)"}


def instance(random):
    """A writer of claims, the keys that the reader sees, and those that complete the instance."""
    inputs, count, size = random.choice([1, 1, 1, 2]), random.choice([0, 1, 1, 2, 2, 3, 3]), random.randint(1, 2)

    def numbers(length):
        return [random.randint(-2, 2) for _ in range(length)]

    def points(length):
        return [random.choice(GRIDS[inputs]) for _ in range(length)]

    half, polynomials = numbers(3), well_typed.KERNELS[inputs]
    values = {"c": random.choice([0, 1, 2, -1, "1/2"]), "v": numbers(size), "r": numbers(count), "Z": points(size)}
    values |= {"A": [numbers(size) for _ in range(size)], "B": [half[k : k + size] for k in range(size)]}
    values |= {"u": points(1)[0], "L": random.choice(polynomials), "q": random.choice(["0", "x1", "x1 - 1", "1"])}
    values |= {
        "g": random.choice(["0", "K(x, [1] )", "K(x, [-1]) - 2*K(x, [0])"]).replace("]", ", 1]" if inputs > 1 else "]")
    }
    data = {"points": points(count), "input_dim": inputs}
    keys = {"given": GIVEN, "let": {key: random.choice(own) for key, own in _RECURRENCES.items()}}
    leaves, branches = {}, {}
    is_ensemble = random.random() < 0.25
    if is_ensemble:
        data |= {"kernels": [random.choice(polynomials) for _ in range(random.randint(1, 2))]}
        data |= {"target": random.choice(["x1", "1 - 2*x1^2", "0"])}
        keys |= {"metric": random.choice(polynomials)} if random.random() < 0.3 else {}
        if len(data["kernels"]) == 2 and random.random() < 0.6:
            keys["weights"], data["weights"] = "any", random.choice([["1/3", "2/3"], [2, -1], [0, 1]])
        leaves, branches = well_typed.ENSEMBLE_LEAVES, _merged(well_typed.ENSEMBLE_BRANCHES, ENSEMBLE_BRANCHES)
    else:
        data["kernel"] = random.choice(_KERNELS[inputs])
    if not is_ensemble or random.random() < 0.2:
        data["outcomes"] = numbers(count)
        column = [random.choice([1, 2, "1/2"]) for _ in range(count)]
        keys["ridge"] = ridge = random.choice([*_RIDGES, *[column] * bool(count)])
        values |= {name: random.choice([1, 3, "1/2"]) for name in ("a", "lam") if ridge in (name, f"T*{name}")}
        leaves = _merged(leaves, well_typed.RIDGE_LEAVES)
        branches = _merged(branches, well_typed.RIDGE_BRANCHES, RIDGE_BRANCHES)
    if not is_ensemble and count and inputs == 1 and random.random() < 0.15:
        keys["gram"], data, values = _table(random, count), {"outcomes": data["outcomes"]}, _on_table(random, values)
        values["L"] = _table(random, count)
    keys |= {key: own for key, own in data.items() if random.random() < (0.6 if key == "kernels" else 0.2)}
    keys["values"] = {"m": size} if random.random() < 0.2 else {}
    return Writer(random, leaves, branches), keys, data | {"values": values}
