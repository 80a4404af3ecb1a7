"""The setting inside a `where`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Protocol

from flint import fmpq

from symkernel.errors import InputError, UndefinedError
from symkernel.evaluation.function import Function
from symkernel.evaluation.indexing import position, positions
from symkernel.evaluation.operators import Value, as_list, as_scalar, as_vector, noun
from symkernel.exact.matrices.matrix import Matrix, column
from symkernel.exact.numbers.quotient import Scalar
from symkernel.exact.numbers.scalars import is_zero, total
from symkernel.language.operators import COMPARE, EACH, INDEX, SLICE, is_column_of_ridges
from symkernel.language.terms import Binder, Term
from symkernel.spaces.kernel import Kernel
from symkernel.spaces.noise import ridge_column
from symkernel.spaces.setting import Setting, nonnegative_ridge


class Outside(Protocol):
    """The evaluator of the place where a `where` stands."""

    setting: Setting

    def value(self, term: Term) -> Value: ...

    def function(self, value: Value) -> Function: ...

    def points(self, values: list[Value]) -> Matrix: ...


def changed_setting(evaluator: Outside, where: Term) -> Setting:
    """The setting in which the body of the `where` is evaluated."""
    terms, setting, parts = dict(zip(where.marks[1:], where.parts[1:])), evaluator.setting, dict[str, Any]()
    steps = _chosen(evaluator, terms.pop("steps")) if "steps" in terms else None
    changes = {key: evaluator.value(term) for key, term in terms.items()}
    if "kernel" in changes:
        if not isinstance(changes["kernel"], Kernel):
            raise InputError(f"kernel= takes a kernel, such as K + kernel(x*y), not {noun(changes['kernel'])}.")
        parts["kernel"] = changes["kernel"]
    if "points" in changes:
        parts["points"] = evaluator.points(as_list(changes["points"]))
        setting.kernel.require_inside(parts["points"])
    count = parts["points"].height if "points" in parts else setting.count if steps is None else len(steps)
    if "ridge" in changes and is_column_of_ridges(terms["ridge"].sort):
        parts["ridge"] = ridge_column(_numbers(changes["ridge"], count, "entries of the ridge"))
    elif "ridge" in changes:
        parts["ridge"] = nonnegative_ridge(as_scalar(changes["ridge"], "the ridge"))
    if "outcomes" in changes:
        parts["outcomes"] = column(_numbers(changes["outcomes"], count, "outcomes"))
    if "target" in changes:
        parts["target"] = evaluator.function(changes["target"])
    if "weights" in changes:
        parts["weights"] = _numbers(changes["weights"], len(setting.kernels), "weights")
        if not is_zero(total(parts["weights"]) - fmpq(1)):
            raise UndefinedError("the weights do not sum to 1")
    return setting.changed(steps, list(terms.values()), **parts)


def _chosen(evaluator: Outside, steps: Term) -> Sequence[int]:
    """The places of these steps. A prefix comes as a range, and a slice of `steps` is never written out."""
    count = evaluator.setting.count
    if steps.word is INDEX and steps.parts[0].is_word("steps") and [p.word for p in steps.parts[1:]] == [SLICE]:
        return positions(evaluator.value(steps.parts[1]), count)
    unwanted = evaluator.value(term) if count and (term := _left_out(steps)) is not None else None
    if type(unwanted) is fmpq and unwanted.q == 1 and 1 <= unwanted < count:
        return [*range(int(unwanted) - 1), *range(int(unwanted), count)]
    places = [position(step, count) for step in as_list(evaluator.value(steps))]
    return range(len(places)) if places == list(range(len(places))) else places


def _left_out(steps: Term) -> Term | None:
    """The t of `[s for s in steps if s != t]`. A loop that leaves out each step would make T^2 such comparisons."""
    if not isinstance(steps, Binder) or steps.word is not EACH or len(steps.clauses) != 2:
        return None
    (step, source), (later, condition) = steps.clauses
    is_filter = later is None and source.is_word("steps") and steps.body == step
    if not (is_filter and condition.word is COMPARE and condition.marks == ("!=",)):
        return None
    other = condition.parts[condition.parts[0] == step]
    return other if step in condition.parts and step not in other.free else None


def _numbers(value: Value, count: int, role: str) -> list[Scalar]:
    entries = [as_scalar(entry, f"each of the {role}") for entry in as_vector(value)]
    if len(entries) != count:
        raise UndefinedError(f"{count} {role} are needed, and there are {len(entries)}")
    return entries
