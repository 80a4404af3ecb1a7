"""What the proofs take for granted, checked with SymPy on matrices of symbols, and by evaluation on data."""

from functools import cache
from itertools import product
from pathlib import Path
from random import Random
from types import SimpleNamespace

import pytest
import sympy
from sympy import QQ, Matrix, Rational
from sympy.polys.matrices import DomainMatrix

from symkernel import Claim, Ensemble, Kernel, Problem, Ridge, check
from symkernel.language.text import text_of
from symkernel.provers.formulas import in_letters
from symkernel.provers.lemmas import BY_ENTRIES, LEMMAS
from tests.provers.helpers import proof_of

SIZES = [1, 2, 3]
each_size = pytest.mark.parametrize("size", SIZES)


@cache
def generic(size):
    """Ridge regression from its definitions, with a symbol for each entry of G, each outcome and the ridge."""
    steps = range(size)
    gram = Matrix(size, size, lambda i, j: sympy.Symbol(f"k{min(i, j)}{max(i, j)}"))
    outcomes, ridge = Matrix(sympy.symbols(f"y:{size}")), sympy.Symbol("a")
    field = QQ.frac_field(*sorted(gram.free_symbols | outcomes.free_symbols | {ridge}, key=str))
    g, y, m = (DomainMatrix.from_Matrix(x).convert_to(field) for x in (gram, outcomes, gram + ridge * sympy.eye(size)))

    def form(left, t, right):
        return (left.transpose() * m[:t, :t].lu_solve(right))[0, 0].element if t else field.zero

    return SimpleNamespace(
        G=g,
        Y=y,
        M=m,
        a=field.from_sympy(ridge),
        y=[y[t, 0].element for t in steps],
        gamma=[form(g[:t, t], t, y[:t, :]) for t in steps],
        d=[g[t, t].element - form(g[:t, t], t, g[:t, t]) for t in steps],
        quadratic=form(y, size, y),
    )


@each_size
def test_bordering(size):
    run = generic(size)
    determinant = 1
    for variance in run.d:
        determinant *= variance + run.a
    assert run.M.det() == determinant
    assert run.quadratic == sum((y - gamma) ** 2 / (d + run.a) for y, gamma, d in zip(run.y, run.gamma, run.d))


@each_size
def test_completing_the_square(size):
    run = generic(size)
    alpha = run.M.lu_solve(run.Y)
    fitted = run.G * alpha
    error = fitted - run.Y
    objective = (error.transpose() * error)[0, 0].element + run.a * (alpha.transpose() * fitted)[0, 0].element
    assert objective == run.a * run.quadratic


@each_size
def test_the_first_step(size):
    run = generic(size)
    assert run.gamma[0] == 0
    assert run.d[0] == run.G[0, 0].element


@each_size
def test_the_complement_and_its_distance_from_the_corner_are_semidefinite_forms(size):
    """With c the coefficients of the last prediction and v = (-c, 1), they are v'Gv + a c'c and c'(G + aI)c."""
    run, t = generic(size + (size == 1)), max(size - 1, 1)
    c = run.M[:t, :t].lu_solve(run.G[:t, t])
    v = (-c).vstack(DomainMatrix.eye(1, c.domain).to_dense())
    assert run.d[t] == (v.transpose() * run.G * v)[0, 0].element + run.a * (c.transpose() * c)[0, 0].element
    assert run.G[t, t].element - run.d[t] == (c.transpose() * run.M[:t, :t] * c)[0, 0].element


@each_size
def test_the_determinant_is_a_power_of_the_ridge_plus_principal_minors(size):
    """No principal minor of a semidefinite matrix is negative, so the determinant is positive."""
    run = generic(size)
    subsets = [[t for t in range(size) if chosen[t]] for chosen in product([0, 1], repeat=size) if any(chosen)]
    minors = sum(run.G.extract(rows, rows).det() * run.a ** (size - len(rows)) for rows in subsets)
    assert run.M.det() == run.a**size + minors


def test_the_logarithm():
    u, v = sympy.symbols("u v", positive=True)
    assert sympy.expand_log(sympy.log(u * v)) == sympy.log(u) + sympy.log(v)
    for gap, slope in [(u - 1 - sympy.log(u), (u - 1) / u), (sympy.log(u) - 1 + 1 / u, (u - 1) / u**2)]:
        assert gap.subs(u, 1) == 0 and sympy.cancel(gap.diff(u) - slope) == 0  # it falls to 0 at 1, and then rises


def true_at(text, **values):
    return check(Claim(text, let={label: f"({value})" for label, value in values.items()}), Kernel("1"))


NUMBERS = ["-3", "0", "1/1000", "1/2", "1", "2", "50"]


def runs():
    """Gram matrices of every rank, with the ridge open."""
    draw = Random(1)
    for rank in range(5):
        factor = Matrix(4, rank, lambda i, j: Rational(draw.randint(-5, 5), draw.randint(1, 3)))
        yield Problem(gram=(factor * factor.T).tolist(), outcomes=[draw.randint(-9, 9) for _ in range(4)])


@pytest.mark.parametrize("lemma", [*LEMMAS.values(), BY_ENTRIES], ids=[*LEMMAS, "entries"])
def test_each_lemma_of_the_table_is_true(lemma):
    for statement in lemma.statements:
        text = text_of(lemma._replace(statements=(statement,)).at())
        if statement.free or statement.uses("pi"):
            for u, v in product(NUMBERS, repeat=2):
                assert true_at(text, u=u, v=v, z=f"({u})*({v})"), (text, u, v)
        elif statement.uses("members"):
            assert check(text, Ensemble(["1 + x*y", "2 + x*y"], [1], "x", weights=["c", "1 - c"]), proofs=False), text
        else:
            assert all(check(text, run, proofs=False) for run in runs()), text


@pytest.mark.parametrize(
    ("label", "false", "claim"),
    [
        ("complement", "all(d[t] == 0 for t in steps)", "all(d[t] <= 0 for t in steps)"),
        ("minimum", "objective <= Y.T @ Y / 2", "2*objective <= Y.T @ Y"),
        ("logarithm", "log(u) == u - 1", "log(a) >= a - 1 + 0*loss"),
        ("pi", "pi == 3", "pi <= 3 + 0*loss"),
    ],
)
def test_the_provers_assume_what_the_table_says(label, false, claim, monkeypatch):
    """So a false lemma cannot get into a proof without failing the test above."""
    assert proof_of(claim) is None
    monkeypatch.setitem(LEMMAS, label, LEMMAS[label]._replace(statements=(in_letters(false),)))
    assert label in proof_of(claim).lemmas


def test_the_first_step_on_data():
    statement = "gamma[1] == 0 and d[1] == K(x[1], x[1])"
    assert all(check(statement, run) for run in runs())
    assert check(statement, Ridge("(1 + x*y)^2", ["u", "v"], ["p", "q"]))


def test_inner_products_are_bilinear_symmetric_and_not_negative():
    statement = "inner(c*g + h, j) == c*inner(j, g) + inner(j, h) and norm2(g) == inner(g, g) >= 0"
    claim = Claim(statement, assume="c^2 >= 0", given=dict.fromkeys("ghj", "function"))
    assert check(claim, Kernel("(1 + x*y)^2"))


def test_the_page_on_proofs_lists_every_lemma():
    page = (Path(__file__).parents[2] / "docs/proofs.md").read_text(encoding="utf-8")
    assert [label for label in LEMMAS if f"| `{label}` |" not in page] == []


@each_size
def test_the_objective_falls_short_of_that_of_zero_by_a_semidefinite_form(size):
    run = generic(size)
    alpha = run.M.lu_solve(run.Y)
    fitted = run.G * alpha
    gap = (fitted.transpose() * fitted)[0, 0].element + run.a * (alpha.transpose() * fitted)[0, 0].element
    assert sum(y * y for y in run.y) - run.a * run.quadratic == gap
