"""The claim and the problem that a verb is given, in each of the forms that a caller may use."""

from __future__ import annotations

import dataclasses
from collections.abc import Mapping
from typing import Any

from symkernel.api.incoming import Reader
from symkernel.api.keys import plain_values
from symkernel.api.meanings import kept_as_symbols, require_no_word, unmet_conditions
from symkernel.api.problem import Problem, core_problem, load
from symkernel.api.symbols import SymbolTable
from symkernel.errors import InputError
from symkernel.language.formulas import Formula
from symkernel.language.text import text_of
from symkernel.problems import claim as core
from symkernel.problems import entries, names
from symkernel.problems.catalogue import as_claim
from symkernel.problems.givens import size_names
from symkernel.problems.theorem import Theorem


class Claim(core.Claim):
    __doc__ = f"{core.Claim.__doc__}\n`values` fixes some of its givens, or their sizes."

    _reader: Reader
    _values: dict[str, Formula]

    def __init__(
        self, statement: Any, *, assume: Any = (), let: Any = None, given: Any = None, values: Any = None
    ) -> None:
        reader = Reader()
        super().__init__(
            reader.plain(statement), assume=reader.plain(assume), let=reader.plain(let), given=reader.plain(given)
        )
        with entries.about("values"):
            fixed = {} if values is None else entries.named(plain_values(values, self.given, reader), entries.formula)
            if strangers := fixed.keys() - self.given.keys() - size_names(self.given):
                raise InputError(f"{min(strangers)} is no given of this claim. Declare it, or fix it in the problem.")
        vars(self).update(_reader=reader, _values=fixed)


def claim_and_problem(claim: Any, problem: Any) -> tuple[core.Claim, Problem | None]:
    """The claim, free of SymPy's objects, and the problem.

    A witness may stand for the problem, and a problem that has one claim may stand for both.
    """
    if problem is None and isinstance(claim, Mapping | Problem):
        problem = load(claim) if isinstance(claim, Mapping) else claim
        if len(problem.claims) != 1:
            raise InputError("name the claim first, as in check('ridge_identity', problem).")
        return problem.claims[0], problem
    if isinstance(claim, Problem) or not (problem is None or isinstance(problem, Mapping | Problem)):
        raise InputError("give the claim first, and then a Kernel, a Ridge, an Ensemble or a Problem.")
    problem = load(problem) if isinstance(problem, Mapping) else problem
    claim = claim if isinstance(claim, core.Claim) else Claim(claim)
    if isinstance(claim, Claim) and (claim._values or claim._reader.kernels):
        problem = _with_givens_of(claim, problem or Problem())
        claim = claim.changed(given={})
    return as_claim(_plain_claim(claim, problem) if isinstance(claim, Claim) else claim), problem


def _with_givens_of(claim: Claim, problem: Problem) -> Problem:
    """A copy of the problem that has the claim's givens and their values, since only a problem holds values."""
    data = problem._problem
    if clashes := claim.given.keys() & data.given.keys() | claim._values.keys() & data.values.keys():
        raise InputError(f"{min(clashes)} is defined both by the claim and by the problem. Keep one of them.")
    return problem._with(claim._reader, given=claim.given, values=claim._values)


def _plain_claim(claim: Claim, problem: Problem | None) -> core.Claim:
    """The same claim with the assumptions of its symbols among its hypotheses."""
    data, own = core_problem(problem), claim._reader.symbols.by_name.keys()
    symbols = SymbolTable(*([] if problem is None else [problem._symbols]), claim._reader.symbols)
    new = own - {*claim.given, *size_names(claim.given), *claim.let}
    require_no_word(new, data)
    if unmet := unmet_conditions(data, symbols, own):
        condition = " and ".join(map(text_of, unmet))
        raise InputError(
            f"the claim's symbols assume {condition}, and the problem's domain does not say so. "
            f"Give the kernel domain={condition!r}, or use symbols without assumptions."
        )
    coordinates = {label for label in own if names.is_coordinate(label, data)} | claim._reader.symbols.arguments
    signs = [sign for sign in symbols.hypotheses(own - coordinates) if sign not in data.assume]
    signs += kept_as_symbols(new, data, [*data.assume, *claim.hypotheses, *signs])
    fields = {field.name: getattr(claim, field.name) for field in dataclasses.fields(claim)}
    assume = {str(sign): sign for sign in signs if sign not in claim.assume.values()} | dict(claim.assume)
    return core.Claim(claim.statement).changed(**fields | {"assume": assume})


def with_example(claim: Any, problem: Any) -> tuple[core.Claim, Problem]:
    """As `claim_and_problem`, with a theorem's own example if no problem is given. Givens need none."""
    claim, problem = claim_and_problem(claim, problem)
    if problem is None and not isinstance(claim, Theorem):
        if claim.given:
            return claim, Problem()
        raise InputError("a problem is needed: a Kernel, a Ridge or an Ensemble. Without one, use search or prove.")
    return claim, load(claim.example) if problem is None else problem
