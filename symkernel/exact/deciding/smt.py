"""The one bridge to z3. It takes SMT-LIB text, so any other solver can be given the very same question."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal, NamedTuple

from flint import fmpq, fmpq_poly

_MOST_MEGABYTES = 2_000


class Root(NamedTuple):
    """The distinct real root with this number, counting from the left and from 1."""

    polynomial: fmpq_poly
    number: int


class Answer(NamedTuple):
    """With "sat", `values` are those that z3 proposes. They are not trusted: callers check them."""

    status: Literal["sat", "unsat", "unknown"]
    values: tuple[fmpq | Root, ...] = ()


def ask_z3(script: str, seconds: float, wanted: Sequence[str] = (), *, work: int = 0) -> Answer:
    """The answer to a script of real arithmetic, with the values of the wanted constants if it has a model.

    `work` bounds z3's own count of its steps, which is the same on every machine. With 0 there is no such bound.
    """
    import z3  # Loading it takes longer than most checks do.

    context = z3.Context()
    solver = z3.SolverFor("QF_NRA", ctx=context)
    solver.set(timeout=max(1, int(1000 * seconds)), max_memory=_MOST_MEGABYTES, ctrl_c=False, rlimit=work)
    solver.from_string(script)
    if (status := solver.check()) != z3.sat:
        return Answer("unsat" if status == z3.unsat else "unknown")
    values: list[fmpq | Root] = []
    for name in wanted:
        value = solver.model().eval(z3.Real(name, context), model_completion=True)
        if z3.is_rational_value(value):
            values.append(fmpq(value.as_string()))
        else:
            values.append(Root(fmpq_poly([fmpq(c.as_string()) for c in value.poly()]), value.index()))
    return Answer("sat", tuple(values))
