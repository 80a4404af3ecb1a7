"""Profiles of a distance: each kernel beside a formula that is just past one of its conditions."""

import re

import pytest

from symkernel import Problem, check

U, R = "abs(x - y)", "dist(x, y)"
SPHERICAL = "1 - 3*r/2 + r^3/2 if r < 1 else 0"
PARZEN = "1 - 6*r^2 + 6*r^3"
CIRCULAR = "acos(r) - r*sqrt(1 - r^2) if r <= 1 else 0"

# A profile in r, and the largest dimension in which it is a kernel.
PROFILES = [
    ("max(0, 1 - r)", 1),
    ("max(0, 1 - r)^(3/2)", 2),
    ("max(0, 1 - r)^2", 3),
    ("(2 - r)^3 if r <= 2 else 0", 5),
    ("max(0, 1 - r)^3*(3*r + 1)", 1),
    ("max(0, 1 - r)^4*(4*r + 1)", 3),
    ("max(0, 1 - r)^(7/2)*(7*r/2 + 1)", 2),
    ("max(0, 1 - r)^6*(35*r^2 + 18*r + 3)", 3),
    ("max(0, 1 - r)^8*(32*r^3 + 25*r^2 + 8*r + 1)", 3),
    ("1 - 10*r^2 + 20*r^3 - 15*r^4 + 4*r^5 if r < 1 else 0", 3),
    (SPHERICAL, 3),
    (CIRCULAR, 2),
    ("1 - 15*r/8 + 5*r^3/4 - 3*r^5/8 if r < 1 else 0", 5),
    ("1 - 7*r^2 + 35*r^3/4 - 7*r^5/2 + 3*r^7/4 if r < 1 else 0", 3),
    ("1 if r == 0 else sin(r)/r", 3),
    ("(sin(pi*r)/(pi*r))^2 if r > 0 else 1", 3),
]

# A kernel on the line, and its false neighbour.
PAIRS = [
    (f"{PARZEN} if r <= 1/2 else 2*max(0, 1 - r)^3", f"({PARZEN} if r <= 1/2 else 2*max(0, 1 - r)^3) - 1/100"),
    ("max(0, 2 - r)^3 - 4*max(0, 1 - r)^3", "max(0, 2 - r)^3 - 5*max(0, 1 - r)^3"),
    ("max(0, 3 - r)^5 - 6*max(0, 2 - r)^5 + 15*max(0, 1 - r)^5", "max(0, 3/2 - r)^2 - 3*max(0, 1/2 - r)^2"),
    ("max(0, 2 - r) + max(0, 1 - r)/100", "max(0, 2 - r) - max(0, 1 - r)/100"),
    ("max(0, 3 - r) - 2*max(0, 2 - r) + 3*max(0, 1 - r)", "max(0, 3 - r) - 2*max(0, 2 - r) + 2*max(0, 1 - r)"),
    ("max(0, 1 - (x - y)) if x > y else max(0, 1 - (y - x))", "max(0, 1 - (x - y)) if x < y else max(0, 1 - (y - x))"),
    ("sin(x - y)/(x - y) if x < y or x > y else 1", "sin(x - y)/(x - y) if x < y else 1"),
    ("1 if x == y else sin(r)/r*cos(3*(x - y))", "1 if x == y else sin(r)/r*(2*cos(3*(x - y)) - 1)"),
    ("2 if x == y else sin(r)/r*(1 + exp(-r))", "3/2 if x == y else sin(r)/r*(1 + exp(-r))"),
    ("1 if x == y else sin(pi*x - pi*y)/(pi*(x - y))", "1 if x == y else sin(pi*x - pi*y)/(x - y)"),
    ("1 - min(1, r)", "1 - min(1, r^2)"),
    ("max(0, 1 - r)^5*(1 + 5*r + 8*(x - y)^2)", "max(0, 1 - r)^5*(1 + 6*r + 8*(x - y)^2)"),
    ("max(0, 1 - r)^(5/4)", "max(0, 1 - r)^(9/10)"),
    ("max(0, min(1 + (x - y), 1 - (x - y)))", "max(0, min(1 + 2*(x - y), 1 - (x - y)))"),
    ("1 - r if -1 < x - y < 1 else 0", "1 - r if -1/2 < x - y < 1/2 else 0"),
    ("1 - r if r < 1 else 0", "1 - r if r < 1 else (1 if r == 1 else 0)"),
    ("max(1 - r, 1/2 - r/4, 0)", "max(min(1 - r/4, 2 - 2*r), 0)"),
    ("max(1/3, 1 - r)", "max(-1/3, 1 - r)"),
    ("2 if x == y else max(0, 1 - r)", "9/10 if x == y else max(0, 1 - r)"),
    ("max(0, 1 - sqrt(r))", "max(0, 1 - r^(3/2))"),
    ("max(1/(1 + r), 1/2)", "min(1/(1 + r), 1/2)"),
    ("1 - r/sqrt(1 + r^2)", "1/2 - r/sqrt(1 + r^2)"),
    ("max(0, 1 - abs(x^3 - y^3))", "max(0, 1 - abs(x^3 - y^2))"),
    ("max(0, 1 - abs(exp(x) - exp(y)))", "max(0, 1 - abs(log(x) - log(y)))"),
    ("max(0, 1 - r)", "max(0, 1 - abs(x - y + 1/x - 1/x))"),
    ("max(0, 1 - r)", "max(0, 1 - r) + 0/(r - 3)"),
    ("3*max(0, 1 - r)^3*cos(x - y)*(3*r + 1)", "-3*max(0, 1 - r)^3*cos(x - y)*(3*r + 1)"),
    ("1 if x == y else sin(x - y)/(x - y)", "sin(x - y)/(x - y)"),
    ("sin(2*x - 2*y)/(y - x)*(-1) if x != y else 2", "sin(2*x - 2*y)/(x - y) if x != y else 1"),
    ("1 if x - y == 0 else sin(r)^3/r^3", "1 if x - y == 0 else sin(r)^3/r^2"),
    ("sin(x - y)/(x - y) if r > 0 else 1", "sin(x - y)/r if r > 0 else 1"),
    ("1 if x == y else sin(r)^2/(x - y)^2", "1 if x == y else sin(r)^2/sin(r)/r"),
    ("1 if x^2 == y^2 else sin(x^2 - y^2)/(x^2 - y^2)", "1 if x == y else sin(x^2 - y^2)/(x^2 - y^2)"),
    ("3 if x == y else sin(r)/r + sin(2*r)/r", "0 if x == y else 2*sin(r)/r - sin(2*r)/r"),
]


def written(profile, distance):
    return re.sub(r"\br\b", distance, profile)


def is_proved(formula, **keys):
    return check("psd(K)", Problem(kernel=formula, **keys)).status == "holds"


@pytest.mark.parametrize(("profile", "dimension"), PROFILES)
def test_a_profile_holds_up_to_its_dimension(profile, dimension):
    formula = written(profile, R)
    assert is_proved(formula, input_dim=1)
    assert is_proved(formula, input_dim=dimension)
    assert not is_proved(formula, input_dim=dimension + 1)
    assert not is_proved(formula)


@pytest.mark.parametrize(("formula", "neighbour"), PAIRS)
def test_a_kernel_on_the_line_and_its_false_neighbour(formula, neighbour):
    assert is_proved(written(formula, U))
    assert not is_proved(written(neighbour, U))


@pytest.mark.parametrize(
    ("profile", "enough", "too_little"),
    [
        ("max(0, 1 - r/l)^4*(4*r/l + 1)", ["l > 0"], ["l != 0"]),
        ("max(0, 1 - r)^k", ["k >= 2"], ["k >= 19/10"]),
        ("max(0, 1 - r)^(k + 1)*((k + 1)*r + 1)", ["k >= 3"], ["k >= 29/10"]),
        ("c*(1 - 3*r/(2*l) + (r/l)^3/2) if r < l else 0", ["c >= 0", "l > 0"], ["c >= -1", "l > 0"]),
        ("w if x == y else sin(w*r)/r", ["w > 0"], ["w > -1"]),
    ],
)
def test_symbols_must_meet_the_conditions_at_every_value(profile, enough, too_little):
    assert is_proved(written(profile, R), input_dim=3, assume=enough)
    assert not is_proved(written(profile, R), input_dim=3, assume=too_little)


@pytest.mark.parametrize(
    ("distance", "dimension"),
    [
        ("abs(x1 + x2 - y1 - y2)", 1),
        ("dist([x1, x1^2], [y1, y1^2])", 2),
        ("sqrt((x1 - y1)^2/4 + 3*(x2 - y2)^2)", 2),
        ("dist(x/2, y/2)", 3),
        ("sqrt(dist2(x, y)/2)", 3),
        ("sqrt(dist2(x, y) + (x1^2 - y1^2)^2)", 4),
    ],
)
def test_the_dimension_is_that_of_the_images(distance, dimension):
    assert is_proved(f"max(0, 1 - {distance})^(({dimension} + 1)/2)", input_dim=3)
    assert not is_proved(f"max(0, 1 - {distance})^({dimension}/2)", input_dim=3)


@pytest.mark.parametrize(
    ("formula", "small", "large"),
    [
        (f"1 - {U}", "0 <= x <= 1", "0 <= x <= 21/10"),
        (f"(2 - {U})^3*(2 + 3*{U})", "-1 < x < 1", "x > -1"),
    ],
)
def test_a_profile_needs_no_cut_on_a_domain_within_its_root(formula, small, large):
    assert is_proved(formula, domain=small)
    assert not is_proved(formula, domain=large)


def test_a_condition_may_name_every_coordinate():
    sinc = f"sin({R})/{R}"
    assert is_proved(f"1 if x1 == y1 and y2 == x2 else {sinc}", input_dim=2)
    assert is_proved(f"{sinc} if x1 != y1 or y2 != x2 else 1", input_dim=2)
    assert not is_proved(f"1 if x1 == y1 and y2 == x2 else {sinc}", input_dim=3)
    assert not is_proved(f"1 if x1 == y1 or y2 == x2 else {sinc}", input_dim=2)


def test_each_polynomial_finds_its_truncated_power():
    first, second = (f"max(0, 1 - abs(x{i} - y{i}))^3*(1 + c*abs(x{i} - y{i}))" for i in (1, 2))
    assert is_proved(f"{first}*{second}".replace("c", "3"))
    assert not is_proved(f"{first.replace('c', '3')}*{second.replace('c', '4')}")
