"""A SymPy symbol is more than its name, and what comes out as SymPy goes back in."""

import builtins
import keyword
import pickle
import string

import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st
from sympy import Abs, And, Dummy, Eq, Min, Ne, Or, Piecewise, Rational, Symbol, sqrt, symbols

from symkernel import Claim, Ensemble, InputError, Kernel, Problem, Ridge, UndefinedError, check, kernels, prove, search
from symkernel.api.claim import claim_and_problem
from symkernel.evaluation.data import value_of
from symkernel.exact.deciding.signs import NumericCase
from symkernel.exact.numbers.printing import sympy_text
from symkernel.exact.numbers.quotient import symbol
from symkernel.language.parser import is_name
from symkernel.problems import claim as core
from symkernel.problems import entries
from symkernel.verbs import checking

x, y, a, c = symbols("x y a c")
xp, yp, cp = symbols("x y c", positive=True)
cn = Symbol("c", negative=True)
RUN = Ridge("1 + x*y", [0, 1], [1, 3])

MEETINGS = {
    "formula": lambda: Kernel(cp + cn * x * y),
    "plain-and-signed": lambda: Kernel(c + cp * x * y),
    "dummies": lambda: Kernel(Dummy("c") - Dummy("c") + x * y),
    "dummy-and-symbol": lambda: Kernel(Dummy("c") + c * x * y),
    "sum": lambda: Kernel(cp) + Kernel(cn * x * y),
    "scaling": lambda: cp * Kernel(c * x * y),
    "arguments": lambda: Kernel(x * y) * Kernel(Min(xp, yp)),
    "weights": lambda: Kernel(features=[cp * x], weights=[c]),
    "gram": lambda: Kernel(gram=[[cp, 0], [0, cn]]),
    "parameters": lambda: kernels.polynomial(gamma=cp, coef0=c),
    "points": lambda: Ridge(cp * x * y, [cn], [1]),
    "ridge": lambda: Ridge("x*y", [1], [cn], ridge=cp),
    "values": lambda: Ridge(cp * x * y, [1], [1], values={c: 1}),
    "assume": lambda: Kernel(cp * x * y, assume=c < 1),
    "members": lambda: Ensemble([cp * x * y, c + x * y], [1], "x"),
    "target": lambda: Ensemble([cp * x * y], [1], c * x),
    "spaces": lambda: Kernel(cp * x * y).rkhs & Kernel(c * x * y).rkhs,
    "call": lambda: Kernel(cp * x * y)(cn, 1),
    "value": lambda: Kernel(cp * x * y).value(cn),
    "function": lambda: Kernel(cp * x * y).rkhs.norm2(cn * x),
    "claim": lambda: check(c > 0, Kernel(cp * x * y)),
    "claim-object": lambda: check(Claim("c > 0", assume=c > -1), Kernel(cp * x * y)),
    "inside-a-claim": lambda: Claim(cp > 1, assume=c > 2),
}


@pytest.mark.parametrize("label", MEETINGS)
def test_two_symbols_of_one_name_are_refused_wherever_they_meet(label):
    with pytest.raises(InputError, match="two different symbols"):
        MEETINGS[label]()


def test_a_dummy_is_a_symbol_and_comes_back():
    dummy = Dummy("c", positive=True)
    assert Kernel(dummy * x * y, values={dummy: 2})(1, 1) == 2
    assert Kernel(dummy * x * y)(1, 2) == 2 * dummy
    assert check("psd(K)", Kernel(dummy * x * y))


@pytest.mark.parametrize(
    ("assumptions", "hypotheses"),
    [
        *[({fact: True}, None) for fact in ("real", "finite", "commutative")],
        *[({fact: True}, ["c > 0"]) for fact in ("positive", "extended_positive")],
        ({"negative": True}, ["c < 0"]),
        ({"negative": False}, ["c >= 0"]),
        ({"positive": False}, ["c <= 0"]),
        ({"nonnegative": True, "zero": False}, ["c > 0"]),
        ({"zero": False}, ["c != 0"]),
        ({"zero": True}, ["c == 0"]),
    ],
    ids=str,
)
def test_a_sign_is_a_hypothesis(assumptions, hypotheses):
    assert Kernel(Symbol("c", **assumptions) + x * y).keys().get("assume") == hypotheses


@pytest.mark.parametrize(
    "assumptions",
    [
        *({fact: True} for fact in ("integer", "rational", "irrational", "algebraic", "prime", "imaginary", "complex")),
        *({fact: False} for fact in ("integer", "real", "finite", "commutative")),
    ],
    ids=str,
)
def test_an_assumption_that_cannot_be_kept_is_refused(assumptions):
    m, u = Symbol("m", **assumptions), Symbol("x", **assumptions)
    for attempt in (
        lambda: Kernel(m * x * y),
        lambda: Kernel(u),
        lambda: Claim("1 > 0", let={"r": m}),
        lambda: RUN.predict(m),
    ):
        with pytest.raises(InputError, match="cannot be kept"):
            attempt()


def test_signed_arguments_are_a_domain():
    assert check("psd(K)", Kernel(Min(x, y))).status == "refuted"
    for kernel in (Kernel(Min(xp, yp)), Problem(kernel=Min(xp, yp)), 2 * Kernel(Min(xp, yp)) + Kernel("x*y")):
        assert kernel.keys()["domain"] == "x > 0"
        assert check("psd(K)", kernel)
    with pytest.raises(InputError, match="outside"):
        Ridge(Abs(xp * yp), [-1], [1])
    assert Kernel(xp * yp, domain=xp < 1).keys()["domain"] == "x < 1 and x > 0"


def test_each_coordinate_has_its_own_domain():
    (x1, y1), (x2, y2) = symbols("x1 y1"), symbols("x2 y2", nonnegative=True)
    assert Kernel(x1 * y1 + Min(x2, y2)).keys()["domain"] == "x2 >= 0"
    for base in (Min(xp, yp), Kernel(Min(xp, yp))):
        assert kernels.anova(input_dim=2, base=base).keys()["domain"] == "x1 > 0 and x2 > 0"


def test_the_two_arguments_must_agree():
    for attempt in (lambda: Kernel(xp * y), lambda: Kernel(xp) + Kernel(y), lambda: Problem(kernels=iter([x * yp]))):
        with pytest.raises(InputError, match="one domain"):
            attempt()


def test_features_targets_and_functions_bring_their_domain():
    kernel = Kernel(features=[1, sqrt(xp)])
    assert kernel.keys()["domain"] == "x > 0"
    assert Kernel(kernel.formula).keys()["domain"] == "x > 0"
    assert Ensemble(["x*y"], [1], Abs(xp)).keys()["domain"] == "x > 0"
    with pytest.raises(InputError, match="assumptions of the SymPy symbols"):
        Ensemble(["x*y"], [-1], Abs(xp))
    assert Kernel("1 + x*y").rkhs.norm2(1 + xp) == 2
    assert Kernel("x*y").value(Abs(xp - 1) + xp) == Abs(xp - 1) + xp
    assert Kernel(gram=[[1, 0], [0, 1]]).rkhs.norm2(xp) == 5
    with pytest.raises(InputError, match="outside"):
        Kernel("1 + x*y").on([-1]).value(xp)


def test_data_named_like_arguments_are_hypotheses_and_no_domain():
    points, outcomes = symbols("x1 x2", positive=True), symbols("y1 y2", negative=True)
    keys = Ridge("x*y", points, outcomes).keys()
    assert (keys.get("domain"), keys["assume"]) == (None, ["x1 > 0", "x2 > 0", "y1 < 0", "y2 < 0"])
    assert RUN.predict(xp) == RUN.fit.subs(x, xp)


def test_the_assumptions_of_a_claim_are_stated():
    verdict = check(cp**3 + 1 > cp**2 - cp, RUN)
    assert verdict
    assert "c > 0" in verdict.hypotheses
    assert check(c**3 + 1 > c**2 - c, Kernel(c * x * y)).status == "refuted"
    assert "c > 0" in check(cp**3 + 1 > cp**2 - cp, Kernel("c*x*y")).hypotheses
    assert check(Claim("r >= 0", let={"r": Abs(cp)}), Kernel("c*x*y"))
    assert check("c^2 < 1", Problem(kernel="x*y", assume=cp < 1))
    refuted = check(cn < -1, RUN)
    assert check(refuted.witness).status == "refuted"
    assert "c < 0" in refuted.witness["assume"]


def test_a_claim_does_not_narrow_the_domain_in_silence():
    claim = Claim("member(g)", let={"g": Abs(xp)})
    with pytest.raises(InputError, match="domain='x > 0'"):
        check(claim, Kernel("x*y"))
    assert check(claim, Kernel("x*y", domain="x > 0"))


def test_a_claim_reaches_the_verbs_without_sympy():
    claim, _ = claim_and_problem(Claim(cp > 1, assume={"large": cp > 2}), RUN)
    assert type(claim) is core.Claim
    assert list(claim.assume) == ["c > 0", "large"]
    assert b"sympy" not in pickle.dumps(claim)
    assert check(Claim(cp > 1, assume={"large": cp > 2}).without("large"), RUN).status == "refuted"


def test_all_that_goes_to_a_worker_is_free_of_sympy(monkeypatch):
    sent = []
    monkeypatch.setattr(checking, "bounded", lambda work, seconds: sent.append(pickle.dumps(work)) or work())
    root = sympy.CRootOf(x**3 - 2, 0)
    kernel = kernels.linear(sigma_0=cp) + Kernel(xp * yp)
    run = Ridge(kernel, [root], [Rational(1, 2)], ridge=cp, assume=cp < 3, let={"r": cp**2}, values={cp: root})
    claim = Claim(Symbol("r") + Symbol("s") > 1, let={"s": cp / 2})
    assert check(claim, run, seconds=60) and prove(claim, run, seconds=60)
    assert search(claim, run, seconds=60, instances=1).status == "undecided"
    assert len(sent) == 3
    assert not [work for work in sent if b"sympy" in work or b"symkernel.api" in work]


WORDS = {
    "pi": lambda: Kernel(Symbol("pi") * x * y),
    "pi-letter": lambda: Kernel("x*y")(Symbol("π"), 1),
    "family": lambda: Kernel(Symbol("linear") + x * y),
    "family-factor": lambda: Symbol("rbf") * Kernel("x*y"),
    "family-parameter": lambda: kernels.polynomial(coef0=Symbol("linear")),
    "family-weight": lambda: Kernel(features=["x"], weights=[Symbol("rbf")]),
    "claim": lambda: check(Eq(Symbol("T"), 2), RUN),
    "open-claim": lambda: prove(Symbol("T") >= 0),
    "value": lambda: RUN.value(Symbol("I") + 1),
    "show": lambda: RUN.show(Symbol("loss")),
    "assume": lambda: Ridge("x*y", [1], [1], assume=Symbol("T") > 5),
    "macro": lambda: Ridge("x*y", [1], [1], let={"r": Symbol("T")}),
    "point": lambda: RUN.predict(Symbol("T")),
    "data": lambda: Ridge("x*y", [1], [Symbol("T")]).loss,
    "fixed-ridge": lambda: check(Eq(a, 1), Ridge("x*y", [1], [1], ridge=1)),
}


@pytest.mark.parametrize("label", WORDS)
def test_a_symbol_never_becomes_a_word(label):
    with pytest.raises(InputError, match="the symbol"):
        WORDS[label]()


NAMED = [
    *(getattr(kernels, label)() for label in kernels.__all__ if label != "anova"),
    *(kernels.matern(nu=nu, length_scale=[1, 2]) for nu in ("1/2", "5/2")),
    kernels.anova(input_dim=2),
    kernels.periodic(input_dim=2, length_scale=cp),
    kernels.rational_quadratic(alpha="1/3"),
    *map(Kernel, ["clip(x*y, 0, 1)", "root(z^3 - z - 1, 1)*x*y", "abs(exp(x) * y)", "min([x, y, 2])", "abs(2^x)"]),
    Kernel("1 if x == y or (x > 1 and not y != 3) else 2 if 0 < x < y else 3"),
]


@pytest.mark.parametrize("kernel", NAMED, ids=lambda kernel: str(kernel)[:30])
def test_a_formula_goes_out_and_comes_back(kernel):
    back = Kernel(kernel.formula)
    assert back.formula == kernel.formula
    pairs = [([1, 2], [3, 1])] if "x2" in str(kernel) else [(1, 2), (2, 3), (1, 1), (3, 1)]
    for u, v in pairs:
        assert back.value(back(u, v) - kernel(u, v)) == 0


def test_a_formula_on_whole_points_keeps_every_dimension():
    assert Kernel(kernels.rbf().formula)([0, 0, 0], [1, 1, 1]) == sympy.exp(-Rational(3, 2))
    assert check("psd(K)", Kernel(kernels.rbf().formula))


@st.composite
def formulas(draw, depth=3):
    if not depth or not draw(st.integers(0, 4)):
        return draw(st.sampled_from(["x", "y", "2", "(-1/3)"]))
    form = draw(
        st.sampled_from(
            [
                *["({} + {})", "({} - {})", "({} * {})", "({} / (1 + {}^2))", "(-{})", "abs({})", "max({}, {})"],
                *["({} if x < y or y == 2 else {})", "({} if {} != 1 and not x >= 0 else {})", "dist2({}, {})"],
            ]
        )
    )
    return form.format(*(draw(formulas(depth - 1)) for _ in range(form.count("{}"))))


@given(formulas(), st.integers(-2, 2), st.integers(-2, 2))
def test_out_and_back_in_keeps_every_value(text, u, v):
    kernel = Kernel(text)
    assert Kernel(kernel.formula)(u, v) == kernel(u, v)


def test_results_go_back_in():
    run = Ridge(kernels.rbf(), [0, 1], [1, 2], ridge=1)
    assert run.value(run.fit.subs(x, 2) - run.predict(2)) == 0
    spline = Ridge(Min(xp, yp), [1, 2], [1, 3], ridge=cp)
    assert spline.value(spline.fit) == spline.fit
    root = RUN.value("root(z^5 - z - 1, 1)")
    assert RUN.value(root**5 - root) == 1
    assert RUN.value(sympy.CRootOf(Dummy("T") ** 3 - 2, 0) ** 3) == 2
    assert Kernel(RUN.value("G + a*I")).formula == RUN.value("G + a*I")
    assert Ridge("1 + x*y", [0, 1], RUN.value("Y")).objective == RUN.objective
    assert Kernel(Abs(sympy.exp(x * y)))(1, 2) == sympy.exp(2)


@pytest.mark.parametrize("rest", [[], [(sympy.nan, True)], [(sympy.nan, x < 0), (sympy.zoo, True)]], ids=str)
def test_a_piecewise_is_undefined_where_it_has_no_value(rest):
    kernel = Kernel(Piecewise((x * y, And(x > 0, y > 0)), (7, Or(Eq(x, 5), Ne(y, y**2) & (x > 9))), *rest))
    for each in (kernel, Kernel(kernel.formula), Kernel(str(kernel))):
        assert (each(2, 3), each(5, -1)) == (6, 7)
        with pytest.raises(UndefinedError):
            each(-1, 1)
    assert check("psd(K)", kernel).status != "holds"


def test_a_guard_comes_before_what_it_protects():
    assert Kernel(Piecewise((1, Or(1 / x > 1, Eq(x, 0))), (2, True)))(0, 0) == 1
    assert Kernel(Piecewise((1, And(1 / x > 1, x > 0)), (2, True)))(0, 0) == 2


def test_exact_text_means_the_same_to_sympify_whatever_the_names():
    labels = {*dir(sympy), *dir(builtins), *keyword.kwlist, *string.ascii_letters, "λ", "ℓ", "sigma_1", "E_1"}
    labels = sorted(filter(is_name, labels - {"pi"}))
    assert sympy.sympify([sympy_text(symbol(label)) for label in labels]) == list(map(Symbol, labels))


def test_exact_text_spells_out_only_the_symbols_that_need_it():
    with NumericCase():
        value = value_of(entries.datum("exp(E*x1) * pi * sigma"))
    assert sympy_text(value) == "exp(Symbol('E')*x1)*pi*sigma"
