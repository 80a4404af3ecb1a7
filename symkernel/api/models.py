"""Ridge regression and ensembles."""

from __future__ import annotations

from functools import reduce
from operator import add
from typing import Any

import sympy

from symkernel.api.arrays import input_names
from symkernel.api.assembly import read_on, source_key
from symkernel.api.incoming import Reader
from symkernel.api.kernel import Kernel, as_kernel, as_kernels
from symkernel.api.outgoing import as_sympy_matrix
from symkernel.api.problem import Problem
from symkernel.api.scikit import read_model
from symkernel.errors import InputError, abridged
from symkernel.language.context import OUTCOMES, TARGET
from symkernel.language.terms import Variable
from symkernel.problems import entries
from symkernel.problems.preparation import require_complete
from symkernel.problems.storage import PathLike


def _require_part(problem: Problem, part: Variable, fix: str) -> None:
    """Refuse a model without this part, or with a part that lacks the one it goes with."""
    require_complete(problem._problem)
    if part not in problem._problem:
        raise InputError(f"{part.name}: this is missing. {fix}")


class Ridge(Problem):
    """Kernel ridge regression with the system K + aI. A list of kernels stands for their sum.

    The ridge is a symbol, a number, 0, a formula that may use T, or a list with a positive entry for each point.

    >>> run = Ridge("1 + x*y", points=[0, 1], outcomes=[1, 3], ridge=1)
    >>> run.fit, run.gamma, run.d
    (x + 1, [0, 1/2], [1, 3/2])
    """

    _units: tuple[Any, Any] = 0, 1
    _input_names: list[Any] | None = None

    def __init__(
        self,
        kernel: Any,
        points: Any = None,
        outcomes: Any = None,
        ridge: Any = "a",
        *,
        assume: Any = None,
        let: Any = None,
        given: Any = None,
        values: Any = None,
    ) -> None:
        keys = {"points": points, "outcomes": outcomes, "ridge": ridge}
        self._read_with(kernel, **keys, assume=assume, let=let, given=given, values=values)
        _require_part(self, OUTCOMES, "Give one for each point; or use a Problem, whose variance needs none.")
        if hasattr(points, "itertuples"):
            self._input_names = input_names(points)

    def _read_with(self, kernel: Any, **keys: Any) -> None:
        self.kernels = as_kernels(kernel)
        self.kernel = reduce(add, self.kernels)
        several = {"kernels": [own._source for own in self.kernels]}
        read_on(self, self.kernels, **(several if len(self.kernels) > 1 else source_key(self.kernel)), **keys)

    @classmethod
    def from_table(
        cls,
        kernel: Any,
        path: PathLike,
        *,
        inputs: Any = None,
        outcome: Any = None,
        header: bool | int | None = None,
        separator: str | None = None,
        decimal: str | None = None,
        ridge: Any = "a",
    ) -> Ridge:
        """With the data of a CSV file, whose decimals are read exactly. `table` then says what was read."""
        keys = {"inputs": inputs, "outcome": outcome, "header": header, "separator": separator, "decimal": decimal}
        run = object.__new__(cls)
        run._read_with(kernel, data=path, ridge=ridge, **keys)
        return run

    @classmethod
    def from_sklearn(
        cls, model: Any, outcomes: Any = None, *, sample_weight: Any = None, target: int | None = None
    ) -> Ridge:
        """The problem that a fitted KernelRidge (with its outcomes) or GaussianProcessRegressor solves, exactly.

        White noise joins the ridge. With normalize_y the outcomes are the normalised ones, and `predict` and
        `variance` return to the original units. A KernelRidge's `sample_weight` divides its ridge, and a point of
        weight 0 is left out. Of a model with several targets, `target` says which, counted from 1.
        """
        found = read_model(model, outcomes, sample_weight, target)
        kernel = Kernel(found.keys.get("kernel"), gram=found.keys.get("gram"))
        run = cls(kernel, found.keys.get("points"), found.keys["outcomes"], found.keys["ridge"])
        run._units = found.offset, found.scale
        return run

    @property
    def fit(self) -> Any:
        """The function that minimises squared error plus the ridge times squared norm."""
        return self._evaluate("fit")

    @property
    def alpha(self) -> list[Any]:
        """The fit's coefficients on the sections: `inv(G + a*I) @ Y`."""
        return list(self._evaluate("alpha[:]"))

    @property
    def gamma(self) -> list[Any]:
        """The on-line predictions."""
        return list(self._evaluate("gamma[:]"))

    @property
    def d(self) -> list[Any]:
        """The on-line variances, without noise."""
        return list(self._evaluate("d[:]"))

    @property
    def loss(self) -> Any:
        """The on-line predictions' total squared error."""
        return self._evaluate("loss")

    @property
    def objective(self) -> Any:
        """Squared error plus the ridge times squared norm, at the fit. It is undefined with a ridge for each point."""
        return self._evaluate("objective")

    def predict(self, point: Any, *, digits: int = 15) -> Any:
        """The fit at one point, which may be symbolic; or a list of its values at several, one to a row.

        >>> run = Ridge("1 + x*y", points=[0, 1], outcomes=[1, 3], ridge=1)
        >>> run.predict(2), run.predict([[2]]), run.predict([2, 3])
        (3, [3], [3, 4])
        """
        return self._at_points(self._prediction, point, digits)

    def variance(self, point: Any, *, digits: int = 15) -> Any:
        """`K(u, u) - k(u).T @ inv(G + a*I) @ k(u)`, without noise, at one point or at several, as in `predict`."""
        return self._at_points(self._variance, point, digits)

    def covariance(self, points: Any, others: Any = None, *, digits: int = 15) -> Any:
        """The covariance without noise: a number for two points, or else a matrix with a row for each of `points`.

        `others` are by default the same points. Each side is one point or several, as in `predict`.

        >>> run = Ridge("1 + x*y", points=[0, 1], outcomes=[1, 3], ridge=1)
        >>> run.covariance(0, 1), run.covariance([0, 1]).tolist()
        (1/5, [[2/5, 1/5], [1/5, 3/5]])
        """
        reader = Reader(self._symbols)
        sides = [self._plain_points(own, reader) for own in (points, points if others is None else others)]
        left, right = (own if self._are_several(own) else [own] for own in sides)
        if not left or not right:
            return sympy.ImmutableMatrix.zeros(len(left), len(right))
        # A written list would be one point. As lists of points, all the entries share one solve.
        template = self._in_squared_units("covariance(where(X, points=left), where(X, points=right))")
        matrix = as_sympy_matrix(self._evaluate(template, reader, digits=digits, left=left, right=right))
        return matrix if any(map(self._are_several, sides)) else matrix[0]

    @property
    def _prediction(self) -> str:
        """The text for the fit at the point u, in the original units."""
        offset, scale = self._units
        return "fit(u)" if (offset, scale) == (0, 1) else f"{offset} + {scale} * fit(u)"

    @property
    def _variance(self) -> str:
        """The text for the variance at the point u, in the original units."""
        return self._in_squared_units("variance(u)")

    def _in_squared_units(self, text: str) -> str:
        scale = self._units[1]
        return text if scale == 1 else f"{scale**2} * {text}"

    def _at_points(self, template: str, points: Any, digits: int) -> Any:
        """The template's value with a point for u, or a list of its values at several."""
        reader = Reader(self._symbols)
        plain = self._plain_points(points, reader)

        def at(point: Any) -> Any:
            return self._evaluate(template, reader, digits=digits, u=point)

        return list(map(at, plain)) if self._are_several(plain) else at(plain)

    def _plain_points(self, points: Any, reader: Reader) -> Any:
        """One point or several as plain data. Named inputs must be those of the data, in their order."""
        own, given = self._input_names, input_names(points)
        is_named = hasattr(points, "itertuples") and any(isinstance(label, str) for label in given or ())
        if own and given and given != own and (set(given) == set(own) or (is_named and isinstance(own[0], str))):
            raise InputError(
                f"the inputs have other names or another order than in the data. Select them as {abridged(str(own))}."
            )
        with entries.about("point"):
            return reader.data(points)

    def _are_several(self, points: Any) -> bool:
        """Rows are points. A flat list is one point's coordinates, unless a point has one and the list has not."""
        if not isinstance(points, list | tuple):
            return False
        if all(isinstance(row, list | tuple) for row in points):
            return True
        return len(points) > 1 and self._goal(0).dimension == 1


class Ensemble(Problem):
    """Kernel regressors that each project the target, and their weighted mean. Weights sum to 1, and are equal by
    default. Errors are measured in the space of `metric`, by default the sum of the kernels.

    >>> pair = Ensemble(["1 + x*y + x^2*y^2", "1 + x*y + x^3*y^3"], points=[0, 1], target="1 + 2*x")
    >>> pair.Jm - pair.Je == pair.spread
    True
    """

    def __init__(
        self,
        kernels: Any,
        points: Any = None,
        target: Any = None,
        *,
        weights: Any = None,
        metric: Any = None,
        assume: Any = None,
        let: Any = None,
        given: Any = None,
        values: Any = None,
    ) -> None:
        if not isinstance(kernels, list | tuple):
            raise InputError("kernels: a list of kernels is needed.")
        self.kernels = list(map(as_kernel, kernels))
        measure = [] if metric is None else [as_kernel(metric)]
        keys = {
            "kernels": [kernel._source for kernel in self.kernels],
            "metric": measure[0]._source if measure else None,
        }
        keys |= {"points": points, "target": target, "weights": weights}
        read_on(self, self.kernels + measure, **keys, assume=assume, let=let, given=given, values=values)
        _require_part(self, TARGET, "Give the function that the members project.")

    @property
    def members(self) -> list[Any]:
        """Each kernel's projection of the target."""
        return list(self._evaluate("fhat[:]"))

    @property
    def mean(self) -> Any:
        """The ensemble's own estimate."""
        return self._evaluate("fe")

    @property
    def errors(self) -> list[Any]:
        """The target less each member."""
        return list(self._evaluate("[f - fhat[p] for p in members]"))

    @property
    def Je(self) -> Any:
        """The squared error of the mean."""
        return self._evaluate("Je")

    @property
    def Jm(self) -> Any:
        """The weighted mean of the members' squared errors."""
        return self._evaluate("Jm")

    @property
    def spread(self) -> Any:
        """The pairwise term: half the weighted sum of the squared distances between members."""
        return self._evaluate("sum(w[p] * w[q] * norm2(fhat[p] - fhat[q]) for p in members for q in members) / 2")
