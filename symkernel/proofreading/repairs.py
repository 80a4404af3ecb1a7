"""Small changes with which a false step is proved."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import Any, NamedTuple

from symkernel.deadline import OutOfTimeError, require_time
from symkernel.errors import SymkernelError
from symkernel.language.context import POINTS, RIDGE
from symkernel.language.declarations import declared
from symkernel.language.formulas import Formula
from symkernel.language.sizes import Sizes
from symkernel.language.slips import slips
from symkernel.language.sorts import NUMBER
from symkernel.language.substitution import substitute
from symkernel.problems.claim import Claim
from symkernel.problems.goal import Goal
from symkernel.problems.outcomes import closed_outcome
from symkernel.problems.preparation import elaborators, prepare
from symkernel.problems.problem import Problem
from symkernel.problems.witnesses import read_witness
from symkernel.proofreading.conditions import conditions_of
from symkernel.proofreading.settling import BRIEF_LOOK, assuming, restated, settled
from symkernel.proofreading.steps import Repair
from symkernel.searching.proposals import Proposer
from symkernel.searching.space import SearchSpace
from symkernel.searching.trials import tried
from symkernel.spaces.evaluator import setting_of
from symkernel.spaces.setting import Setting
from symkernel.verbs import shares

_PROBES, _DRAWN_FOR_PROBES, _LOOK_BEFORE_A_PROOF = 5, 40, 80
_MOST_CANDIDATES, _MOST_PROOFS, _MOST_SCALARS = 1_500, 6, 4
# Each kind of given has the hypotheses that it may lack, the weakest first.
_SYMMETRIC, _SEMIDEFINITE = ("symmetric", "{0} == {0}.T"), ("positive semidefinite", "psd({0})")
_DEFINITE = ("positive definite", "pd({0})")
_LACKING = {
    "matrix": (_SYMMETRIC, _SEMIDEFINITE, _DEFINITE),
    "symmetric": (_SEMIDEFINITE, _DEFINITE),
    "diagonal": (_SEMIDEFINITE, _DEFINITE),
    "psd": (_DEFINITE,),
    "number": (("not negative", "{0} >= 0"), ("positive", "{0} > 0")),
}
_Candidate = tuple[str, Claim, str]


class _Probe(NamedTuple):
    goal: Goal
    setting: Setting
    is_counterexample: bool


class _Sieve:
    """The witness and a few more instances. A candidate is read once and evaluated on these, which is cheap."""

    def __init__(self, claim: Claim, problem: Problem, witness: Mapping[str, Any], seed: int) -> None:
        space, closed = SearchSpace(claim, problem), prepare(*read_witness(witness))
        context = space.goal.context
        self._reader = elaborators(claim, problem, context, Sizes(context.sizes))[0]
        at_witness = _Probe(closed.assuming([]), setting_of(closed.context), is_counterexample=True)
        self._probes = [at_witness, *islice(_probes(space, seed), _PROBES)]
        self._conditions = conditions_of(space.goal.conclusion)
        named = [name for name, own in context.named.items() if own.sort == NUMBER]
        self.scalars = list(dict.fromkeys([*named, *["a"] * (RIDGE in context), *["T"] * (POINTS in context)]))

    def passes(self, statement: Formula) -> bool:
        """Whether it fits, is false on no instance, and is true on one where the step is false.

        It may be undefined on others only for a new divisor or inverse. A new root could hide where the step is false.
        """
        is_mended = is_undefined = False
        with suppress(SymkernelError):
            term = self._reader.statement(statement)
            for goal, setting, is_counterexample in self._probes:
                numbers = {own: value for own in goal.context.symbols if (value := goal.context[own]) is not None}
                result = closed_outcome(replace(goal, conclusion=substitute(term, numbers)), setting).result
                if result == "false":
                    return False
                is_mended |= is_counterexample and result == "true"
                is_undefined |= result == "undefined"
            new = (own for own in conditions_of(term) if own not in self._conditions) if is_undefined else ()
            return is_mended and all(own.marks == ("!=",) for own in new)
        return False


def _probes(space: SearchSpace, seed: int) -> Iterator[_Probe]:
    """Small instances that meet the hypotheses."""
    for instance in Proposer(space).batch(seed, 0, _DRAWN_FOR_PROBES):
        with suppress(SymkernelError):
            if max(instance.sizes.values()) <= 3 and (result := space.test(instance).result) in ("true", "false"):
                yield _Probe(space.goal_at(instance).assuming([]), space.setting(instance), result == "false")


def repairs_of(claim: Claim, problem: Problem, witness: Mapping[str, Any], seed: int) -> tuple[Repair, ...]:
    """At most one edit and one hypothesis. Without a witness the shapes do not fit, which no hypothesis can mend."""
    found: list[Repair | None] = []
    with suppress(OutOfTimeError), shares.REPAIRS_OF_A_STEP():
        sieve = _Sieve(claim, problem, witness, seed) if witness else None
        found.append(_first_proved(_edits(claim, sieve), problem, seed))
        if witness:
            found.append(_first_proved(_hypotheses(claim, problem, witness), problem, seed))
    return tuple(filter(None, found))


def _edits(claim: Claim, sieve: _Sieve | None) -> Iterator[_Candidate]:
    scalars = sieve.scalars[:_MOST_SCALARS] if sieve else []
    for change, statement in islice(slips(claim.statement, scalars), _MOST_CANDIDATES):
        require_time()
        if sieve is None or sieve.passes(statement):
            yield change, restated(claim, statement), ""


def _hypotheses(claim: Claim, problem: Problem, witness: Mapping[str, Any]) -> Iterator[_Candidate]:
    """Only one that the witness does not meet can help."""
    used, closed = claim.statement.names(problem.let), read_witness(witness)[1]
    for name in filter(used.__contains__, problem.given):
        declaration = declared(problem.given[name])
        is_square = declaration.sort.rows == declaration.sort.columns
        for quality, template in _LACKING.get(declaration.kind, ()) if is_square else ():
            goal = prepare(Claim(text := template.format(name)), closed, others=[claim])
            if closed_outcome(goal, setting_of(goal.context)).result == "false":
                yield f"assume that {name} is {quality}", assuming(claim, Formula.of(text)), text


def _first_proved(candidates: Iterator[_Candidate], problem: Problem, seed: int) -> Repair | None:
    likely = (own for own in candidates if _survives(own[1], problem, seed))
    for change, claim, hypothesis in islice(likely, _MOST_PROOFS):
        with suppress(SymkernelError, OutOfTimeError), shares.ONE_REPAIR():
            if (found := settled(claim, problem, seed, instances=BRIEF_LOOK)).verdict:
                return Repair(change, claim.text, hypothesis, found.conditions, found.verdict)
    return None


def _survives(claim: Claim, problem: Problem, seed: int) -> bool:
    require_time()
    with suppress(SymkernelError):
        tally = tried(SearchSpace(claim, problem), seed=seed, executor=None, most=_LOOK_BEFORE_A_PROOF)
        return tally.found is None and tally.counts["true"] > 0
    return False
