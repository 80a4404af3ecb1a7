"""What kernels, ridge runs and ensembles have in common: any expression of the claim language has a value on them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import sympy
from flint import arb

from symkernel import limits
from symkernel.api.incoming import Intake
from symkernel.api.outgoing import Outlet
from symkernel.claims import entries, names
from symkernel.claims import problem as core
from symkernel.claims.claim import Claim
from symkernel.claims.evaluation import setting_of
from symkernel.claims.goal import Goal, prepare
from symkernel.claims.setting import Setting
from symkernel.claims.showing import Shown, show
from symkernel.errors import InputError
from symkernel.exact.matrix import Matrix
from symkernel.exact.threads import rare_collections
from symkernel.files.problem_files import as_toml, normal_keys, read_job, read_keys
from symkernel.files.storage import PathLike, write
from symkernel.render.display import problem_math
from symkernel.render.text import shortened
from symkernel.spaces.data import symbols_in
from symkernel.syntax.tree import Node, product_of, sum_of


@dataclass(frozen=True)
class Value:
    """`exact` is None where only an enclosure is known, and `decimal` where symbols remain.

    `conditions` say where a symbolic value is valid.
    """

    exact: Any
    decimal: str | None
    conditions: tuple[str, ...]


class Problem:
    """Any problem, from the keys of a problem file. For `search` and `prove`, keys may be left out.

    >>> Problem(kernel="1 + x*y", points=[0, 1]).value("det(G)")
    1
    """

    def __init__(self, **keys: Any) -> None:
        self._read(keys, Intake())

    @rare_collections()
    def _read(self, keys: Mapping[str, Any], intake: Intake) -> None:
        plain = {}
        for key, value in normal_keys(keys).items():
            if value is not None:
                with entries.about(key):
                    plain[key] = value if key == "data" else intake.plain(value)
        job = read_job(plain)
        signs = intake.assumptions(job.problem.data_symbols | job.problem.ridge_symbols)
        self._problem = replace(job.problem, assume=tuple(dict.fromkeys([*job.problem.assume, *signs])))
        self._symbols, self._settings = intake.symbols, dict[int | None, Setting]()
        self._job, self.claims, self.size = job._replace(problem=self._problem), job.claims, job.size

    def __getstate__(self) -> dict[str, Any]:
        """FLINT's objects do not pickle, and what they hold can be computed again."""
        return vars(self) | {"_settings": {}}

    def _setting(self, goal: Goal) -> Setting:
        if goal.dimension not in self._settings:
            self._settings[goal.dimension] = setting_of(self._problem, goal.dimension)
        return self._settings[goal.dimension]

    def value(self, expression: Any, *, digits: int = 15) -> Any:
        """The expression as SymPy: exact, or else a Float whose `digits` are all certified.

        A symbolic value is that for almost all values of the symbols; `show` names the exceptions.
        """
        return self._value(Intake(self._symbols), expression, digits=digits)

    def show(self, expression: Any, *, digits: int = 15) -> Value:
        """The expression's exact value, its certified digits, and the conditions under which it is valid."""
        intake = Intake(self._symbols)
        shown = self._shown(intake, expression, (), digits)
        return Value(
            None if shown.exact is None else Outlet(intake.symbols).value(shown.value), shown.decimal, shown.conditions
        )

    def _shown(self, intake: Intake, expression: Any, symbols: Iterable[str], digits: int) -> Shown:
        with entries.about("digits"):
            entries.count(digits, 1, limits.SHOWN_DIGITS)
        claim = Claim(intake.plain(expression), assume=intake.assumptions(set(symbols) - self._problem.data_symbols))
        goal = prepare(claim, self._problem, symbols=symbols, others=[Claim(Node("list", self._problem.assume))])
        return show(goal, self._problem, self._setting(goal), digits)

    def _value(self, intake: Intake, expression: Any, symbols: Iterable[str] = (), digits: int = 15) -> Any:
        shown = self._shown(intake, expression, symbols, digits)
        return Outlet(intake.symbols).value(_with_floats(shown.value, shown.digits, digits))

    def _call(self, label: str, *arguments: Any, digits: int = 15, offset: Any = 0, scale: Any = 1) -> Any:
        """A call of the claim language on a caller's objects, any new name in which is a symbol."""
        intake = Intake(self._symbols)
        nodes = [entries.tree(intake.plain(argument)) for argument in arguments]
        symbols = {name for node in nodes for name in symbols_in(node) if not names.is_coordinate(name, self._problem)}
        if taken := symbols & names.plain_words(self._problem.kind) - self._problem.ridge_symbols:
            raise InputError(f"the symbol {min(taken)} has the name of something else in this problem. Rename it.")
        result = Node("call", nodes, label)
        if offset or scale != 1:
            result = sum_of([entries.tree(offset), product_of([entries.tree(scale), result])])
        return self._value(intake, result, symbols - {*self._problem.let, *self._problem.given}, digits)

    def keys(self) -> dict[str, Any]:
        """The problem as the keys of a problem file."""
        job = self._job
        dropped = sorted(job.claims[0].dropped) if job.claims else []
        rest = {"claims": [claim.changed(dropped=frozenset()).text for claim in job.claims], "drop": dropped}
        rest |= {"show": [claim.text for claim in job.show]}
        others = {"size": None if job.size is None else str(job.size), "notation": dict(job.notation)}
        return self._problem.table() | {key: value for key, value in {**rest, **others}.items() if value}

    def save(self, path: PathLike) -> None:
        """Write the problem file, with the data inside it."""
        write(path, as_toml(self.keys()))

    def _repr_latex_(self) -> str:
        return problem_math(self._problem)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(f'{k}={shortened(repr(v))}' for k, v in self.keys().items())})"


def _with_floats(value: Any, texts: Any, digits: int) -> Any:
    if isinstance(value, Matrix) and texts is not None:
        return Matrix(value.height, value.width, _with_floats(value.entries, texts.entries, digits))
    if isinstance(value, list) and texts is not None:
        return [_with_floats(item, text, digits) for item, text in zip(value, texts)]
    return sympy.Float(texts, digits) if type(value) is arb else value


def load(source: PathLike | Mapping[str, Any]) -> Problem:
    """The problem in a file, or in a verdict's witness. Its claims are in `.claims`."""
    return Problem(**(source if isinstance(source, Mapping) else read_keys(source)))


def core_problem(problem: Problem | None) -> core.Problem:
    return core.Problem() if problem is None else problem._problem
