"""What kernels, ridge runs and ensembles have in common: any expression of the claim language has a value on them."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from flint import arb

from symkernel import limits
from symkernel.api.incoming import Reader
from symkernel.api.keys import plain_keys
from symkernel.api.meanings import kept_as_symbols, named_like_words, require_no_word, unmet_conditions
from symkernel.api.multiprecision import sympy_float
from symkernel.api.outgoing import ToSympy, as_sympy_matrix
from symkernel.api.progress import progress
from symkernel.api.symbols import CONSTANTS
from symkernel.derivations.display import problem_math
from symkernel.errors import InputError
from symkernel.exact.matrices.matrix import Matrix
from symkernel.exact.numbers.threads import rare_collections
from symkernel.language.formulas import Formula
from symkernel.language.text import text_of
from symkernel.problems import entries, names
from symkernel.problems import problem as core
from symkernel.problems.claim import Claim
from symkernel.problems.givens import size_names
from symkernel.problems.goal import Goal
from symkernel.problems.preparation import prepare
from symkernel.problems.problem_files import Job, as_toml, read_job, read_keys
from symkernel.problems.storage import PathLike, write
from symkernel.problems.tables.record import Table
from symkernel.spaces.evaluator import setting_of
from symkernel.spaces.setting import Setting
from symkernel.typeset.text import shortened
from symkernel.verbs.showing import Shown, show, whole_value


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
        self._read(keys, Reader())

    @rare_collections()
    def _read(self, keys: Mapping[str, Any], reader: Reader) -> None:
        job = _read_in_domain(plain_keys(keys, reader), reader)
        problem = job.problem
        statements = [*problem.assume, *problem.let.values()]
        mentioned = set(problem.given).union(*(statement.names() for statement in statements))
        require_no_word(reader.met & mentioned, problem)
        mentioned = {label for label in mentioned if not names.is_coordinate(label, problem)}
        signs = reader.symbols.hypotheses(problem.data_symbols | problem.ridge_symbols | mentioned)
        signs += kept_as_symbols(reader.met & mentioned, problem, [*problem.assume, *signs])
        assume = tuple(dict.fromkeys([*problem.assume, *signs]))
        # A copy would have to look through all the data again for its symbols.
        self._problem = problem if assume == problem.assume else replace(problem, assume=assume)
        self._symbols, self._settings = reader.symbols, dict[int | None, Setting]()
        self._job, self.claims, self.size = job._replace(problem=self._problem), job.claims, job.size

    def __getstate__(self) -> dict[str, Any]:
        """FLINT's objects do not pickle, and what they hold can be computed again."""
        return vars(self) | {"_settings": {}}

    @property
    def table(self) -> Table | None:
        """Which lines and columns of a file the data came from, if they came from one."""
        return self._job.table

    def _setting(self, goal: Goal) -> Setting:
        """The one setting for the goal's number of inputs, so that all claims and values share their work."""
        if goal.dimension not in self._settings:
            self._settings[goal.dimension] = setting_of(goal.context)
        return self._settings[goal.dimension]

    def value(self, expression: Any, *, digits: int = 15) -> Any:
        """The expression as SymPy: exact, or else a Float whose `digits` are all certified.

        Where some values of the symbols are exceptions to its formula, it is a `Piecewise`.
        """
        reader = Reader(self._symbols)
        problem, plain = self._with_expression(reader, expression)
        return problem._value(reader, plain, named_like_words(reader.met, self._problem), digits)

    @progress("value")
    def show(self, expression: Any, *, digits: int = 15) -> Value:
        """The expression's exact value, its certified digits, and the conditions under which it is valid."""
        reader = Reader(self._symbols)
        problem, plain = self._with_expression(reader, expression)
        goal = problem._goal(plain, named_like_words(reader.met, self._problem))
        shown = show(goal, problem._setting(goal), _digit_count(digits))
        exact = None if shown.exact is None else _as_sympy(shown.value, goal, reader)
        return Value(exact, shown.decimal, shown.conditions)

    def _with_expression(self, reader: Reader, expression: Any) -> tuple[Problem, Any]:
        """The problem on which a caller's expression has its value, and the expression as text or a formula."""
        plain = reader.plain(expression)
        require_no_word(reader.met, self._problem)
        return self._on_domain_of(reader), plain

    def _on_domain_of(self, reader: Reader) -> Problem:
        """This problem, or a copy on a smaller domain if the reader has met a function of an x that has a sign."""
        if not reader.kernels and not unmet_conditions(self._problem, reader.symbols, reader.met):
            return self
        return self._with(reader)

    def _with(self, reader: Reader, **tables: Mapping[str, Any]) -> Problem:
        """A copy with these further entries in its tables, and with what the reader's kernels and symbols bring."""
        keys, own, copy = self.keys(), Reader(self._symbols, reader.symbols), object.__new__(Problem)
        own.kernels, own.has_decimals = reader.kernels, self._problem.numerals.has_decimals
        copy._read(keys | {key: keys.get(key, {}) | dict(table) for key, table in tables.items() if table}, own)
        return copy

    def _goal(self, expression: Any, symbols: Collection[str] = (), hypotheses: Sequence[Formula] = ()) -> Goal:
        """The goal of showing a value. Every name that the problem assumes something of is a symbol in it."""
        claim, assumed = Claim(expression, assume=hypotheses), Claim(self._problem.assume)
        return prepare(claim, self._problem, symbols=symbols, others=[assumed], is_statement=False)

    @progress("value")
    def _shown(self, expression: Any, digits: int) -> Shown:
        goal = self._goal(expression)
        return whole_value(goal, self._setting(goal), digits)

    @progress("value")
    def _value(self, reader: Reader, expression: Any, symbols: Collection[str] = (), digits: int = 15) -> Any:
        digits = _digit_count(digits)
        hypotheses = reader.symbols.hypotheses(set(symbols) - self._problem.data_symbols)
        goal = self._goal(expression, symbols, hypotheses)
        shown = whole_value(goal, self._setting(goal), digits)
        return _as_sympy(_with_floats(shown.value, shown.digits, digits), goal, reader)

    def _evaluate(self, template: str, reader: Reader | None = None, *, digits: int = 15, **holes: Any) -> Any:
        """The value of our own text, whose words no macro or given can hide.

        Its holes are filled with what the reader has converted. Any new name in them is a symbol.
        """
        problem, formulas = self._problem, {hole: entries.formula(value) for hole, value in holes.items()}
        used = {name for formula in formulas.values() for name in formula.names()}
        symbols = {name for name in used if not names.is_coordinate(name, problem)}
        symbols -= {*CONSTANTS, *problem.let, *problem.given, *size_names(problem.given)}
        for name in sorted(symbols - problem.ridge_symbols):
            if names.is_plain_word(name, problem.context):
                raise InputError(f"the symbol {name} has the name of something else in this problem. Rename it.")
        return self._value(reader or Reader(self._symbols), Formula.around(template, **formulas), symbols, digits)

    def _of_functions(self, template: str, *, points: Any = (), **functions: Any) -> Any:
        """As `_evaluate`, with a caller's functions of x in the holes, and with data in the hole `points`."""
        reader = Reader(self._symbols)
        holes = {hole: reader.plain(function) for hole, function in functions.items()} | {"points": reader.data(points)}
        return self._on_domain_of(reader)._evaluate(template, reader, **holes)

    def keys(self) -> dict[str, Any]:
        """The problem as the keys of a problem file."""
        job = self._job
        dropped = sorted(job.claims[0].dropped) if job.claims else []
        rest = {"claims": [claim.changed(dropped=frozenset()).text for claim in job.claims], "drop": dropped}
        rest |= {"show": [claim.text for claim in job.show]}
        others = {"size": None if job.size is None else str(job.size), "notation": dict(job.notation)}
        every = {**rest, **others, "part": list(job.parts)}
        return self._problem.keys() | {key: value for key, value in every.items() if value}

    def save(self, path: PathLike) -> None:
        """Write the problem file, with the data inside it."""
        write(path, as_toml(self.keys()))

    def _repr_latex_(self) -> str:
        return problem_math(self._problem)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(f'{k}={shortened(repr(v))}' for k, v in self.keys().items())})"


def _read_in_domain(keys: Mapping[str, Any], reader: Reader) -> Job:
    """The job with these keys, on the part of its domain where the assumptions of the reader's x and y hold."""
    job = read_job(keys, has_decimals=reader.has_decimals)
    if not (unmet := unmet_conditions(job.problem, reader.symbols, reader.met)):
        return job
    stated = () if keys.get("domain") is None else entries.statements(keys["domain"])
    with entries.about(f"the assumptions of the SymPy symbols give the domain {' and '.join(map(text_of, unmet))}"):
        return read_job({**keys, "domain": [*stated, *unmet]}, has_decimals=reader.has_decimals)


def _as_sympy(value: Any, goal: Goal, reader: Reader) -> Any:
    """The goal's value in the caller's symbols. A matrix of a given size such as m stays one when m is 1."""
    found, sort = ToSympy(reader.symbols.for_kernel()).value(value), goal.conclusion.sort
    has_given_size = sort.kind == "matrix" and not size_names(goal.problem.given).isdisjoint((sort.rows, sort.columns))
    return as_sympy_matrix(found) if has_given_size else found


def _digit_count(digits: object) -> int:
    with entries.about("digits"):
        return entries.count(digits, 1, limits.SHOWN_DIGITS)


def _with_floats(value: Any, texts: Any, digits: int) -> Any:
    if isinstance(value, Matrix) and texts is not None:
        return Matrix(value.height, value.width, _with_floats(value.entries, texts.entries, digits))
    if isinstance(value, list) and texts is not None:
        return [_with_floats(item, text, digits) for item, text in zip(value, texts)]
    return sympy_float(texts, digits) if type(value) is arb else value


def load(source: PathLike | Mapping[str, Any]) -> Problem:
    """The problem in a file, or in a verdict's witness. Its claims are in `.claims`."""
    return Problem(**(source if isinstance(source, Mapping) else read_keys(source)))


def core_problem(problem: Problem | None) -> core.Problem:
    return core.Problem() if problem is None else problem._problem
