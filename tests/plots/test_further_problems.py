"""Plots of problems with a ridge for each point or in T, several kernels, givens, or no kernel."""

import numpy as np
import pytest

from symkernel import InputError, Kernel, Problem, Ridge, plots

MATRICES = Problem(given={"A": "matrix(2, 2)", "c": "number"}, values={"A": np.array([[1, 2], [3, 4]])})


def run(ridge, kernel="1 + x*y", **keys):
    return Ridge(kernel, [0, 1, 3], [1, 3, -2], ridge, **keys)


def curve(figure, place=0):
    return figure.axes[0].lines[place].get_data()


@pytest.mark.parametrize("size", [3, 14])
@pytest.mark.parametrize("follows_size", [True, False])
def test_the_fit_and_its_band(size, follows_size):
    points, outcomes = np.arange(size), np.arange(size) % 3
    ridges = np.full(size, size / 2) if follows_size else 1 + points % 2
    figure = plots.fit(Ridge(["rbf", "x*y"], points, outcomes, "T/2" if follows_size else ridges), samples=3)

    def gram(left, right):
        return np.exp(-(np.subtract.outer(left, right) ** 2) / 2) + np.outer(left, right)

    inverse, (xs, ys) = np.linalg.inv(gram(points, points) + np.diag(ridges)), curve(figure)
    assert np.allclose(ys, gram(xs, points) @ inverse @ outcomes)
    places, edges = figure.axes[0].collections[0].get_paths()[0].vertices.T
    sections = gram(places, points)
    variances = np.diag(gram(places, places) - sections @ inverse @ sections.T)
    assert np.allclose(np.abs(edges - sections @ inverse @ outcomes), 2 * np.sqrt(variances))


def test_the_loss_uses_the_ridge_of_the_whole_problem():
    assert np.allclose(curve(plots.loss(run("T/2")))[1], curve(plots.loss(run("3/2")))[1])


@pytest.mark.parametrize(("ridge", "total"), [("T*s", lambda s: 3 * s), ([1, "s", 2], lambda s: 3 + s)])
def test_the_sides_keep_the_ridge(ridge, total):
    xs, ys = curve(plots.sides("a > 0" if isinstance(ridge, str) else "sum(a) > 0", run(ridge), samples=3))
    assert np.allclose(ys, total(np.array(xs)))


def test_the_sides_of_a_claim_about_matrices():
    xs, ys = curve(plots.sides("det(c*A) <= 0", MATRICES, samples=3))
    assert np.allclose(ys, -2 * np.array(xs) ** 2)


def test_a_given_kernel_gets_its_value():
    xs, ys = curve(plots.functions(run(1, given={"L": "kernel"}), "L(x, 2)", values={"L": Kernel("x*y")}, samples=3))
    assert np.allclose(ys, 2 * np.array(xs))


REFUSED = {
    "noise": lambda: plots.fit(run([1, 2, 3]), noise=True),
    "loss": lambda: plots.loss(run([1, 2, 3])),
    "sides": lambda: plots.sides("loss >= 0", run([1, 2, 3])),
    "no-target": lambda: plots.ensemble(run(1, ["1", "x*y"])),
    "no-kernel": lambda: plots.functions(MATRICES, "x"),
    "no-outcomes": lambda: plots.fit(MATRICES),
    "matrix-side": lambda: plots.sides("c*A == A", MATRICES),
    "open-matrix": lambda: plots.sides("det(A) <= a", run("a", given={"A": "pd(2)"})),
    "kernel": lambda: plots.functions(run(1), "covariance"),
    "points": lambda: plots.functions(run(1), "X"),
}


@pytest.mark.parametrize("label", REFUSED)
def test_what_cannot_be_drawn_is_refused(label):
    with pytest.raises(InputError):
        REFUSED[label]()
