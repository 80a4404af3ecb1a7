"""Claims of the sort that users write, each with a problem and its verdict."""

from symkernel import Claim, Ensemble, Kernel, Ridge, load, theorems

LINE = Ridge("1 + x*y", [0, 1, 2], [1, -6, 2], ridge=1)
SYMBOLIC = Ridge("1 + x*y", [0, 1], [1, 3])
GAUSSIAN = "exp(-(x - y)^2)"
TABLE = Kernel(gram=[[2, 1], [1, 2]])
SMOOTH_PAIR = Ensemble([GAUSSIAN, "1/(1 + (x - y)^2)"], [0, 1], target="1 + x")
EVERY = {"g": "function", "u": "point"}

OWN_CLAIMS = {
    "inequality": ("loss >= objective", LINE, "holds"),
    "symbolic inequality": ("d[2] < K(1, 1)", SYMBOLIC, "holds"),
    "refuted": ("loss <= objective", SYMBOLIC, "refuted"),
    "all": ("all(abs(gamma[t]) <= 1 for t in steps)", LINE, "refuted"),
    "any": ("any(gamma[t] < 0 for t in steps) and not loss == 0", LINE, "holds"),
    "or": ("a < 1 or a >= 1", SYMBOLIC, "holds"),
    "where": ("where(objective, ridge=2*a) >= objective", SYMBOLIC, "holds"),
    "let": (Claim("regret >= 0", let={"regret": "loss - objective"}), LINE, "holds"),
    "given": (Claim("g(u)^2 <= K(u, u)*norm2(g)", given=EVERY), Kernel("1 + x*y"), "holds"),
    "given refuted": (Claim("g(u)^2 <= norm2(g)", given=EVERY), Kernel("1 + x*y"), "refuted"),
    "not a kernel": ("psd(K)", Kernel("(x*y - 1)^2"), "refuted"),
    "not symmetric": ("psd(K)", Kernel("1 + x*y^2"), "refuted"),
    "not semidefinite": ("psd(G - 2*I)", LINE, "refuted"),
    "a kernel": ("psd(K)", Kernel("(1 + x*y)^2"), "holds"),
    "not a member": ("member(x^2)", Kernel("1 + x*y"), "refuted"),
    "table": ("ridge_identity", Ridge(TABLE, outcomes=[1, -2], ridge=1), "holds"),
    "table norm": ("norm2(K(x, 1) - K(x, 2)) == 2", TABLE, "holds"),
    "irrational": ("determinant_identity", Ridge(GAUSSIAN, [0, 1], [1, 2], 1), "holds"),
    "enclosures": ("loss >= objective", Ridge(GAUSSIAN, range(6), range(6), 1), "holds"),
    "irrational members": ("fhat[1](2) < fe(2)", SMOOTH_PAIR, "holds"),
    "many monomials": ("norm2(1 + x1*x2) < 2", Kernel("(1 + x1*y1 + x2*y2)^3"), "holds"),
    "in pieces": ("(1 if x > 0 else 2)(x[1]) == 2", LINE, "holds"),
    "variance of x": ("variance(x)(1) == variance(1)", LINE, "holds"),
    "constant function": ("all(g(1) <= 5 for g in basis(K))", Kernel("1 + x*y"), "holds"),
    "no points": ("ridge_identity", Ridge("1 + x*y", [], []), "holds"),
    "one point": ("ridge_identity", Ridge("1 + x*y", [2], [-3]), "holds"),
    "no ridge": ("fit(3) == 1", Ridge("1 + x*y", [0, 1, 2], [1, -6, 2], 0), "refuted"),
    "hypothesis fails": ("ridge_identity", Ridge("1 - x*y", [0, 2], [1, 3], 1), "inapplicable"),
    "undefined": ("d[0] > 0", LINE, "inapplicable"),
    "undecided": ("exp(a) >= 1 + a + sin(a)^2/9", SYMBOLIC, "undecided"),
}


def example_of(label):
    return load(theorems[label].example)
