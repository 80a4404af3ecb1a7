"""The law of all rules: a formula that they prove is defined, and no points give it a certified negative form.

SYMKERNEL_FORMULAS sets how many formulas are drawn. Parameters fall on both sides of each rule's conditions.
"""

import os
import random
import re
from collections import Counter
from contextlib import suppress
from itertools import islice, product

from flint import fmpq

from symkernel.deadline import OutOfTimeError, deadline
from symkernel.errors import LimitError, UndecidedError, UndefinedError
from symkernel.exact.deciding.signs import NumericCase
from symkernel.exact.matrices.matrix import from_rows
from symkernel.problems.catalogue import as_claim
from symkernel.problems.preparation import prepare
from symkernel.problems.reading import read_problem
from symkernel.spaces.evaluator import setting_of
from symkernel.spaces.grids import suspect_grids
from symkernel.spaces.indefinite import failing_subset
from symkernel.verbs.checking import check

COUNT = int(os.environ.get("SYMKERNEL_FORMULAS", "60"))

# In a family, {a|b} is a choice. R is a distance, S its square, U a difference, P an inner product, and X and Y images.
RADIAL = [
    "exp(-{1/2|1|3}*R^({1/2|1|3/2|2|21/10|3}))",
    "(1 + {-1|0|1/2|1|11/10|2}*R)*exp(-R)",
    "(1 + R + {-1/3|0|1/4|1/3|2/5|1/2}*S)*exp(-R)",
    "(1 + R + 2*S/5 + R^3/{12|15|20})*exp(-R)",
    "(1 - {1/4|1/3|1/2|1|11/10}*R)*exp(-R)",
    "(1 - {-1/10|1/4|1/3|1/2|1|11/10}*S)*exp(-S/2)",
    "{1|7/5|3/2|2|3}*exp(-2*S) - exp(-S)",
    "{1|19/10|2|4|8}*exp(-2*R) - exp(-R)",
    "{1|19/10|2|3}*exp(-R) - {exp(-2*R)|exp(-S)}",
    "exp(-{1/2|1|2}*R)*(cos(R) + {-1|0|1/2|1|2}*sin(R))",
    "({0|1|2} + R^({1/2|1|2|5/2}))^({-2|-1|-1/2|1/2})",
    "log(1 + {-1/2|1|2}/(1 + {R|S|S^2}))",
    "matern_profile({1/3|1|2}, {R|S|sqrt(R)})",
    "max(0, 1 - R/{1|3})^({9/10|1|5/4|3/2|7/4|2|3})",
    "max(0, 1 - R)^{3|4|5}*(1 + {2|3|4|5|6}*R)",
    "max(0, 1 - R)^5*(1 + 5*R + {7|8|9}*S)",
    "(1 - {1|3/2}*R + {0|1/2}*R^{2|3} if R < {1/2|1} else 0)",
    "max(0, 2 - R)^3 - {3|4|5}*max(0, 1 - R)^3",
    "max({-1/4|0|1/4}, 1 - R, 1/2 - R/4)",
    "({9/10|1|2} if R == 0 else (sin({1|2}*R)/R)^{1|2})",
    "{1/2|1|2} - {R|S|erf(R)|tanh(R)}",
    "({-1|1|2} if {x == y|R == 0|R < 1} else {-1/2|0|1})",
]
OF_PRODUCTS = [
    "({-1|0|1} + P)^{1|2|3}",
    "{exp|cosh|sinh|cos|sin|tanh}({-1|1/2|1}*P)",
    "exp(P) - {1|2|1 + P|1 + 2*P}",
    "({1/2|1|2} {-|+} P)^({-2|-1|-1/2|1/2})",
    "{-1|1}*{log|sqrt}(1 {-|+} P) + {0|1/2|1}",
    "{asin|atan|acos}(P/sqrt(({1|2} + dot(x, x))*({1|2} + dot(y, y))))",
    "{1/4|1/2|1} - acos(P/sqrt(dot(x, x)*dot(y, y)))/pi",
    "P/(dot(x, x) + dot(y, y) {-|+} {1|2}*P)",
    "P/sqrt(dot(x, x)*dot(y, y))",
    "dot(x, x)^({1/2|1}) + dot(y, y)^({1/2|1}) - dist2(x, y)^({1/2|1})",
    "{arc_cosine(order=0)|arc_cosine(order=1)|fractional_brownian(hurst=1/3)|white()}",
]
ON_THE_LINE = [
    "{-1/2|0|1} + cos({1|2}*U)",
    "exp(-{-1|1|2}*(sin(U)/2)^{2|4})",
    "exp(-{U^2|abs(U)})*{cos|sin}(3*U)",
    "{min|max}(X, Y)^({-1|1/2|1|2})",
    "min(X, Y) - {1/4|1|2}*X*Y",
    "min(X, Y)/max(X, Y)",
    "{-1|0|1|3} - max(X, Y)",
    "{exp|sinh|sin}(min(x, y))*{exp|sinh|cos}(1 - max(x, y))",
    "min(x, y)^2*(3*max(x, y) - {1|2}*min(x, y))",
    "({-1|0|1} + X + Y)^({-2|-1|-1/2|1/2})",
    "{2*X*Y|X|1}/(X + Y)",
    "exp(-U^2/(X + Y))",
    "log(1 + {-1/2|1}/(X + Y))",
    "abs(X)^(H) + abs(Y)^(H) - {1/2|1|2}*abs(U)^(H)",
    "abs(X + Y)^(H) - abs(U)^(H)",
    "exp(-abs(U)) + {-2|-1|1}*exp(-abs(X + Y))",
    "({1|X*Y|-1} if {X == Y|x > 0 and y > 0|x > 0 or y > 0|x*y > 0} else 0)",
]
OF_WHOLE_NUMBERS = ["{gcd|lcm}(x, y)^({-1|1/2|1|2})", "log({gcd|lcm}(x, y))", "gcd(x, y)/{lcm(x, y)|(x*y)|(x + y)}"]
COMBINATIONS = ["A"] * 6 + ["A + B", "A*B", "A*B", "A - B", "{2|10}*A - B", "A - B/100", "A^2", "exp({1|-1}*A)"]
LINES = [None, None, "x > 0", "x >= 0", "0 <= x <= 1", "0 < x < 2", "-1 < x < 1", "x >= 1"]
SPACES = [None, None, "dot(x, x) > 0", "dot(x, x) < 1", "dot(x, x) <= 1"]
WHOLE = "x >= 1 and integer(x)"


def chosen(text, draw):
    """Equal choices in one family get one answer, so that most formulas are symmetric."""
    answers = {}
    return re.sub(r"\{(.*?)\}", lambda own: answers.setdefault(own[1], draw.choice(own[1].split("|"))), text)


def family(families, draw, is_line):
    image = draw.choice(["#", "#", "#", "(2*#)", "(#^2)", "(#^3)", "exp(#)", "(1 - #)", "(1/#)"])
    first, second = image.replace("#", "x"), image.replace("#", "y")
    difference = f"({first} - {second})"
    distance = draw.choice(["dist(x, y)", "dist(x, y)", "norm(x - y)", "(dist(x, y)/2)", "dist1(x, y)"])
    distance = draw.choice([f"abs{difference}", f"sqrt({difference}^2)", distance]) if is_line else distance
    letters = {"R": distance, "S": f"({distance}^2)", "U": difference, "X": first, "Y": second, "P": "dot(x, y)"}
    letters["H"] = draw.choice(["1/2", "1", "3/2", "2", "5/2"])
    return f"({re.sub('[RSUXYPH]', lambda own: letters[own[0]], chosen(draw.choice(families), draw))})"


def drawn(seed):
    """The keys of a problem."""
    draw = random.Random(seed)
    dimension = draw.choice([1, 1, 1, 1, 1, 2, 3, 4, None])
    domain = draw.choice([*LINES, WHOLE] if dimension == 1 else SPACES)
    families = RADIAL + OF_PRODUCTS + (ON_THE_LINE * 2 if dimension == 1 else [])
    families += OF_WHOLE_NUMBERS * 20 if domain == WHOLE else []
    parts = {letter: family(families, draw, dimension == 1) for letter in "AB"}
    formula = re.sub("[AB]", lambda own: parts[own[0]], chosen(draw.choice(COMBINATIONS), draw))
    keys = {"kernel": formula, "domain": domain, "input_dim": dimension}
    return {key: str(value) for key, value in keys.items() if value}


def point_sets(kernel, draw):
    """The plainest points, random ones at two scales, and grids."""
    size = kernel.dimension
    yield list(islice(kernel.samples(), 8))
    for denominator in (41, 8):
        points = ([fmpq(draw.randint(-40, 40), denominator) for _ in range(size)] for _ in range(60))
        yield list(islice(filter(kernel.domain.has, points), 10))
    steps = [fmpq(step, 4) for step in range(-3, 13)] if size == 1 else [fmpq(0), fmpq(1, 2), fmpq(-1, 2)]
    yield list(islice(filter(kernel.domain.has, map(list, product(steps, repeat=size))), 16))
    yield from suspect_grids(kernel, range(1, size + 1), thorough=False)


def fault_of(kernel, seed):
    """Points on which it is undefined or has a certified negative form. An open dimension is tried up to 4."""
    widths = kernel.in_dimensions()
    for own in dict.fromkeys([widths[0], widths[-1]]):
        for points in filter(None, point_sets(own, random.Random(seed))):
            with suppress(UndecidedError, LimitError), NumericCase(128):
                try:
                    own.gram(from_rows(points, own.dimension))
                except UndefinedError:
                    return points
            if found := failing_subset(own, points):
                return found
    return None


def goal_of(keys):
    return prepare(as_claim("psd(K)"), read_problem(keys))


def kernel_of(keys):
    return setting_of(goal_of(keys).context).kernel


def with_a_symbol(keys, draw):
    """One of the formula's numbers becomes a symbol in an interval round it. Gives that problem and instances."""
    found = draw.choice(list(re.finditer(r"(?<![\w=/])\d+", keys["kernel"])) or [re.search("$", keys["kernel"])])
    before, after = keys["kernel"][: found.start()] + "*" * (not found[0]), keys["kernel"][found.end() :]
    middle = fmpq(found[0] or "1")
    low, high = (middle + side * draw.choice([0, fmpq(1, 4), 1]) for side in (-1, 1))
    general = keys | {"kernel": f"{before}c{after}", "assume": [f"{low} <= c <= {high}"]}
    return general, [keys | {"kernel": f"{before}({value}){after}"} for value in dict.fromkeys([low, middle, high])]


def judged(seed):
    """Whether the rules prove the formula with this seed, and any instance and points that show that to be wrong."""
    keys = drawn(seed)
    with suppress(OutOfTimeError), deadline(30):
        with NumericCase():
            if kernel_of(keys).reason is None:
                return False, None
        general, instances = with_a_symbol(keys, random.Random(seed))
        is_general = check(goal_of(general)).status == "holds"
        faults = ((own, fault_of(kernel_of(own), seed)) for own in (instances if is_general else [keys]))
        return True, next(((general, *own) for own in faults if own[1]), None)
    return False, None


def test_no_proved_formula_has_a_negative_form():
    counts = Counter()
    for seed in range(COUNT):
        is_proved, fault = judged(seed)
        assert fault is None, drawn(seed)
        counts[is_proved] += 1
    assert min(counts[True], counts[False]) > COUNT / 8


def test_the_points_would_show_a_wrong_proof():
    for formula, dimension in [("max(0, 1 - dist(x, y))", 2), ("max(x, y)", 1), ("1/(x*y)", 1), ("exp(x - y)", 1)]:
        assert fault_of(kernel_of({"kernel": formula, "input_dim": str(dimension)}), 0)
