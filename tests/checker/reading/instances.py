"""The checker's model of one instance, and the comparison of a reading in it with the evaluator's outcome.

The functions of the model are those on a few points. These determine every polynomial that the tests use, so for a
polynomial kernel or a Gram matrix the model keeps norms as well as values.
"""

from contextlib import suppress
from itertools import product

from flint import fmpq, fmpq_mat

from symkernel.checker.nodes import ONE, RejectedError
from symkernel.checker.reading.state import AT, FIRST, SECOND
from symkernel.checker.reading.statements import read
from symkernel.errors import InputError
from symkernel.evaluation.operators import as_matrix, as_vector
from symkernel.exact.deciding.signs import at_rising_precision
from symkernel.exact.matrices.matrix import from_rows
from symkernel.language.context import OUTCOMES, POINTS, TARGET
from symkernel.language.operators import KERNEL_OF
from symkernel.language.text import text_of
from symkernel.problems.outcomes import Outcome, closed_outcome
from symkernel.problems.preparation import prepare
from symkernel.problems.problem_files import read_job
from symkernel.spaces.evaluator import ClaimEvaluator, setting_of
from symkernel.spaces.givens import given_values
from tests.checker import matrices
from tests.checker.models import Model, TooLargeError
from tests.provers.statements import goal_of

GRIDS = {1: [[k] for k in range(-2, 4)], 2: [[j, k] for j in (-1, 0, 1) for k in (-1, 0, 1)]}
_SUBSETS = range(8)


class NoModelError(Exception):
    """These few points, or rational numbers, do not serve for the instance."""


def _rational(matrix):
    if not all(type(own) is fmpq for own in matrix.entries):
        raise NoModelError
    return fmpq_mat(matrix.height, matrix.width, matrix.entries)


class InstanceModel(Model):
    """`goal` has the claim as the checker reads it, and `fixed` has it on the instance. `subset` is a mask of steps."""

    def __init__(self, goal, fixed, traits, subset=0):
        self.setting = setting = setting_of(fixed.context)
        constants = given_values(fixed.context, setting)
        constants |= {own: ClaimEvaluator(setting).value(fixed.context[own]) for own in fixed.context.symbols}
        self.evaluator, self.subset = ClaimEvaluator(setting, constants), subset
        self.named = {own.name: value for own, value in constants.items()}
        self.formulas = {text_of(own): own for term in goal.terms for own in term.walk() if own.word is KERNEL_OF}
        self.data = setting.points.rows() if POINTS in fixed.context else []
        is_table = any(isinstance(own, tuple) for own in fixed.context.sources)
        grid = setting.kernel.basis.points.rows() if is_table else GRIDS[setting.dimension]
        self.grid = [list(map(fmpq, own)) for own in (grid if "off the data" in traits else self.data)]
        self.grid = [own for k, own in enumerate(self.grid) if own not in self.grid[:k]]
        if "norms" in traits and setting.kernel.expansion() is None:
            raise NoModelError
        sizes = {**fixed.context.sizes, "T": len(self.data), "input_dim": setting.dimension}
        sizes |= {"#functions": len(self.grid), "#any points": len(self.grid)}
        sizes |= {"#features": setting.design.named_features.sigma.height} if "features" in traits else {}
        super().__init__(0, {f"size {label}": size for label, size in sizes.items()})

    def size(self, space, at):
        if space.kind != "space" or space.args[0] in "01":
            return super().size(space, at)
        label = space.args[0]
        return self.size(space.args[1][0].columns, at) if label == "basis" else self.given[f"size {label}"]

    def is_true(self, fact):
        """For every point in place of each blank."""
        blanks = [own.letter for own in (AT, FIRST, SECOND) if own.letter in fact.free]
        context = sorted(fact.context, key=lambda own: (len(own.free), own.key))
        points = product([self._units([own]) for own in self.grid], repeat=len(blanks))
        return all(self.holds(fact, at) for own in points for at in self.assignments(context, dict(zip(blanks, own))))

    def _units(self, points):
        if any(own not in self.grid for own in points):
            raise NoModelError
        return matrices.matrix(len(self.grid), len(points), lambda i, j: int(self.grid[i] == points[j]))

    def _meaning(self, letter, rows, columns, at):
        if letter.kind != "name":
            return super()._meaning(letter, rows, columns, at)
        label, setting, marks = letter.args[0], self.setting, letter.args[3]
        grid = from_rows(self.grid, setting.dimension)
        if letter.rows is letter.columns is ONE and label in self.named:
            return self.named[label]
        if label.startswith("given "):
            return self._given(self.named[label.removeprefix("given ")], letter, grid, at)
        if label in self.formulas:
            return _rational(self.evaluator.value(self.formulas[label]).gram(grid))
        if label.startswith("S#"):
            return self.subset >> (self.place(marks[0], at) - 1) & 1
        return {
            "K": lambda: _rational(
                (setting.kernels[self.place(marks[0], at) - 1] if marks else setting.kernel).gram(grid)
            ),
            "points": lambda: self._units(self.data),
            "point": lambda: self._units([self.value(marks[0], at).entries()]),
            "X": lambda: _rational(grid).transpose(),
            "Y": lambda: _rational(setting.outcomes) if OUTCOMES in setting.context else fmpq_mat(rows, 1),
            "#ridge": lambda: _rational(
                as_matrix(setting.ridge).dense if not setting.has_ridge_column else setting.ridge
            ),
            "f": lambda: _rational(setting.target.at(grid)) if TARGET in setting.context else fmpq_mat(rows, 1),
            "w": lambda: fmpq_mat(rows, 1, setting.weights),
            "phi": lambda: _rational(setting.design.named_features.basis.at(grid)),
            "Sigma": lambda: _rational(setting.design.named_features.sigma),
            "Z": lambda: self._units(self.grid),
            "basis": lambda: matrices.inclusion(rows, columns),
        }[label]()

    def _given(self, value, letter, grid, at):
        if hasattr(value, "gram"):
            return _rational(value.gram(grid))
        if letter.rows.kind == "feature space":
            root = matrices.cholesky(self.value(letter.rows.args[0], at))
            return matrices.pseudo_inverse(root) * _rational(value.at(grid))
        if letter.rows is AT.rows:
            return self._units([as_vector(own) for own in (value if isinstance(value, list) else [value])])
        return _rational(as_matrix(value).dense)


def fixed_goal(claim, keys, assumed=()):
    job = read_job({**keys, "claims": [claim], "assume": list(assumed)})
    return prepare(job.claims[0], job.problem)


def compared(claim, keys, data):
    """How the reading of the claim under `keys` fares on the instance that the `data` complete. It asserts the law."""
    try:
        job = read_job({**keys, "claims": [claim]})
        prepare(job.claims[0], job.problem, is_open=True)
    except InputError:
        return "ill typed"
    try:
        goal = goal_of(claim, **keys)
        reading = read(goal.conclusion, goal.context)
    except RejectedError:
        return "not read"
    values = keys.get("values", {}) | data.get("values", {})
    try:
        fixed = fixed_goal(claim, keys | data | {"values": values}, [own.text for own in goal.hypotheses])
        if closed_outcome(fixed, setting_of(fixed.context), hypotheses_only=True).result != "true":
            return "excluded"
    except InputError:
        return "ill typed"
    try:
        outcome = closed_outcome(fixed, setting_of(fixed.context))
    except InputError as error:
        outcome = Outcome("undefined", str(error))
    if outcome.result == "unknown" or goal.dimension not in (None, fixed.dimension):
        return "unknown"
    with suppress(NoModelError, TooLargeError):
        return at_rising_precision(lambda: _by_the_law(goal, fixed, reading, outcome))
    return "no model"


def _by_the_law(goal, fixed, reading, outcome):
    subsets = _SUBSETS if any(term.uses("subsets") for term in goal.terms) else [0]
    models = [InstanceModel(goal, fixed, reading.reader.traits, subset) for subset in subsets]
    for hypothesis in reading.hypotheses:
        assert all(model.is_true(hypothesis) for model in models), f"the hypothesis {hypothesis.purpose} is false"
    failed = next((own for own in reading.goals if not all(model.is_true(own) for model in models)), None)
    if failed is not None and failed.role != "claim":
        return "rightly open" if outcome.result == "undefined" else "needlessly open"
    assert (failed is None) == (outcome.result == "true"), f"it is {outcome.result}. {outcome.detail}"
    return "false" if failed else "true"
