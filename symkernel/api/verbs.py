"""The verbs."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from concurrent.futures import Executor
from functools import partial
from typing import Any

from symkernel import limits
from symkernel.api.claim import claim_and_problem, with_example
from symkernel.api.derivation import Derivation
from symkernel.api.problem import Problem, core_problem
from symkernel.api.progress import progress
from symkernel.api.shown import claims_and_values
from symkernel.api.verdict import Verdict
from symkernel.deadline import deadline
from symkernel.derivations.values import derive_job
from symkernel.errors import InputError
from symkernel.problems import entries
from symkernel.problems.certificates import load_certificate, read_certificate
from symkernel.problems.entries import about, count, duration
from symkernel.problems.preparation import prepare
from symkernel.problems.storage import PathLike
from symkernel.provers.record import Proof
from symkernel.searching.space import SearchSpace
from symkernel.verbs import checking, fallback, proving
from symkernel.verbs import search as hunt
from symkernel.verbs.verdict import certified_in


@progress("check")
def check(claim: Any, problem: Any = None, *, seconds: float | None = None, proofs: bool = True) -> Verdict:
    """The verdict on this problem, for every admissible value of its symbols.

    Without a problem, a theorem is checked on its example. With `seconds`, the work runs in a process of its own.
    What is too large or slow to compute may be settled by a general proof, unless `proofs` is False.

    >>> check("Je <= Jm", symkernel.Ensemble(["1 + x*y", "1 + 2*x*y"], points=[1], target="x")).status
    'holds'
    """
    claim, problem = with_example(claim, problem)
    goal = prepare(claim, problem._problem, others=problem.claims)
    limit = duration(seconds)
    setting = problem._setting(goal) if limit is None else None  # A setting cannot go to another process.
    work = partial(fallback.check, goal, setting, proofs=proofs)
    return Verdict.of(checking.within(goal, work, limit), goal)


@progress("search")
def search(
    claim: Any,
    problem: Any = None,
    *,
    seconds: float | None = 5,
    seed: int = 0,
    instances: int | None = None,
    executor: Executor | None = None,
) -> Verdict:
    """Look for a small counterexample, varying whatever the problem leaves open. The verdict is never `holds`.

    It stops after `seconds`, or after this many `instances`. With an `executor`, batches of instances run there.

    >>> search("all(d[t] > 0 for t in steps)").witness["points"]
    ['0']
    """
    claim, problem = claim_and_problem(claim, problem)
    space, limit = SearchSpace(claim, core_problem(problem), problem.claims if problem else ()), duration(seconds)
    with about("instances"):
        most = None if instances is None else count(instances, 1, 10**12)
    work = partial(hunt.search, space, seed=entries.seed(seed), executor=executor, instances=most)
    with deadline(limit if executor else None):
        # An executor cannot be carried into another process, and its workers do the long calls anyway.
        return Verdict.of(checking.within(space.goal, work, None if executor else limit), space.goal)


@progress("prove")
def prove(
    claim: Any,
    problem: Any = None,
    *,
    size: int | None = None,
    seconds: float | None = 5,
    seed: int = 0,
    using: Verdict | Iterable[Verdict] = (),
) -> Verdict:
    """Prove the claim for every kernel and every size, or with `size` for T or n up to that. Failing that, search.

    What the problem fixes stays fixed. If it leaves nothing open, this is `check`. The proofs of the verdicts in
    `using` may serve as lemmas.

    >>> prove("loss >= objective").scope
    'all'
    """
    claim, problem = claim_and_problem(claim, problem)
    others, size = (problem.claims, problem.size if size is None else size) if problem else ((), size)
    with about("size"):
        size = None if size is None else count(size, 0, limits.PROOF_SIZE)
    goal = prepare(claim, core_problem(problem), others=others, is_open=True)
    options: dict[str, Any] = {"others": others, "size": size, "seed": entries.seed(seed), "earlier": _lemmas(using)}
    work = partial(proving.prove, claim, core_problem(problem), **options)
    return Verdict.of(checking.within(goal, work, duration(seconds)), goal)


def _lemmas(using: Any) -> list[Proof]:
    verdicts = list(using) if isinstance(using, Iterable) else [using]
    if not all(isinstance(verdict, Verdict) for verdict in verdicts):
        raise InputError("using: give verdicts of prove or verify, as in prove(claim, using=[prove(lemma)]).")
    return certified_in(verdicts)


@progress("verify")
def verify(certificate: PathLike | Mapping[str, Any], *, seconds: float | None = 60) -> Verdict:
    """The checker's verdict on a certificate, or on the file that holds one. It is `undecided` if the proof is bad.

    >>> verify(prove("G.T == G", seconds=60).certificate()).scope
    'all'
    """
    from symkernel.verbs import verifying  # Most programs never need the checker.

    is_path = isinstance(certificate, str | os.PathLike)
    read = load_certificate(certificate) if is_path else read_certificate(certificate)  # type: ignore[arg-type]
    return Verdict.of(checking.within(read.goal, partial(verifying.verify, read), duration(seconds)), read.goal)


@progress("derive")
def derive(
    claim: Any = None,
    problem: Any = None,
    *,
    show: Any = None,
    notation: Mapping[str, str] | None = None,
    seconds: float | None = None,
) -> Derivation:
    r"""The verdict of `check` with its workings, for LaTeX, Markdown or PDF. `notation` gives names your own symbols.

    Without a problem, or if it leaves something open, this is the verdict of `prove` with its proof.
    A list of claims gives one document, which says what they share once. `show` is an expression to work out, or a
    list of them, and needs no claim: `derive(problem, show="fit")`.

    >>> r"\lambda" in derive("ridge_identity", notation={"a": r"\lambda"}).latex()
    True
    """
    claims, problem, job = claims_and_values(claim, problem, show)
    if not claims and not job.show:
        raise InputError("derive needs a claim or a value to show, as in derive('ridge_identity').")
    asked = [(own, (its or Problem())._job) for own, its in (claim_and_problem(each, problem) for each in claims)]
    verdicts, values, document = derive_job(asked, job, notation=notation, seconds=duration(seconds))
    goals = [prepare(own, job.problem, others=job.claims, is_open=True) for own, job in asked]
    return Derivation(list(map(Verdict.of, verdicts, goals)), document, values)
