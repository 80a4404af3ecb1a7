"""The commands that give verdicts."""

from __future__ import annotations

import json
import os
from argparse import Namespace
from collections.abc import Sequence
from functools import partial
from typing import Any

from symkernel import limits
from symkernel.cli.jobs import job_from
from symkernel.cli.progress import progress
from symkernel.deadline import OutOfTimeError
from symkernel.errors import InputError, UndecidedError, abridged
from symkernel.problems import entries
from symkernel.problems.goal import Goal
from symkernel.problems.preparation import prepare
from symkernel.problems.problem_files import Job, as_toml
from symkernel.problems.storage import write
from symkernel.provers.record import Proof, joined_scripts
from symkernel.spaces.evaluator import setting_of
from symkernel.spaces.setting import Setting
from symkernel.typeset.text import Shorten, shortened, value_text, verdict_text
from symkernel.verbs import checking, fallback
from symkernel.verbs.showing import show
from symkernel.verbs.verdict import Verdict, certified_in
from symkernel.workers.pool import bounded


def exit_status(verdicts: Sequence[Verdict]) -> int:
    statuses = {verdict.status for verdict in verdicts}
    return 1 if "refuted" in statuses else 3 if statuses - {"holds"} else 0


def run(options: Namespace) -> int:
    seconds = entries.duration(options.seconds)
    with entries.about("digits"):
        entries.count(options.digits, 1, limits.SHOWN_DIGITS)
    for flag in ("witness", "smt", "certificate"):
        if (path := getattr(options, flag, None)) and os.path.lexists(path):
            raise InputError(f"--{flag}: {path} exists already. Choose a new name, or remove that file.")
    is_open = options.command != "check"
    job = job_from(options, is_open=is_open)
    others = job.claims + job.show
    goals = [prepare(claim, job.problem, others=others, is_open=is_open) for claim in job.claims]
    wanted = [prepare(claim, job.problem, others=others, is_statement=False) for claim in job.show]
    # Without a time limit all the claims share their work. With one, each runs in a process of its own.
    shared = {} if seconds or is_open else {goal.dimension: setting_of(goal.context) for goal in goals + wanted}
    values, verdicts, abridged_texts = {}, list[Verdict](), []

    def shorten(text: str) -> str:
        short = text if options.full else shortened(text)
        if short != text:
            abridged_texts.append(text)
        return short

    def emit(text: str) -> None:
        if not options.json:
            print(text, flush=True)

    for goal in goals:
        with progress(goal.claim.text):
            work = _work(options, job, goal, shared.get(goal.dimension), certified_in(verdicts))
            verdicts.append(checking.within(goal, work, seconds))
        emit(verdict_text(verdicts[-1], shorten))
    for goal in wanted:
        with progress(goal.claim.text), entries.about("show"):
            values[goal.claim.text], text = _value(goal, shared.get(goal.dimension), options.digits, shorten, seconds)
        emit(text)
    if job.data:
        emit(f"Data: {job.data}")
    if abridged_texts:
        emit("Long values are abridged. Add --full or --json to see them whole.")
    if options.witness and (refuted := next((verdict for verdict in verdicts if verdict.witness), None)) is not None:
        emit(f"The witness is saved in {write(options.witness, as_toml(refuted.witness))}.")
    if getattr(options, "smt", None):
        scripts = [question for verdict in verdicts if verdict.proof for question in verdict.proof.questions]
        emit(
            f"The {len(scripts)} arithmetic goals are saved in {write(options.smt, joined_scripts(scripts))}."
            if scripts
            else "There is no arithmetic goal to save."
        )
    if getattr(options, "certificate", None):
        emit(_saved_certificate(verdicts, options.certificate, seconds))
    if options.json:
        print(
            json.dumps(
                {"values": values, "claims": [verdict.as_dict() for verdict in verdicts], "data": job.data}, indent=1
            )
        )
    return exit_status(verdicts) or (3 if any("reason" in value for value in values.values()) else 0)


def _saved_certificate(verdicts: Sequence[Verdict], path: str, seconds: float | None) -> str:
    from symkernel.problems.certificates import as_json
    from symkernel.verbs.certifying import certificate_of

    if not (proofs := certified_in(verdicts)):
        return "There is no certificate to save."
    saved = write(path, as_json(certificate_of(proofs[0], seconds)))
    return f"The certificate of {abridged(proofs[0].goal.claim.text)} is saved in {saved}."


def _work(options: Namespace, job: Job, goal: Goal, setting: Setting | None, earlier: list[Proof]) -> partial[Verdict]:
    if options.command == "check":
        return partial(fallback.check, goal, setting, proofs=options.proofs)
    if options.command == "prove":
        from symkernel.verbs.proving import prove

        others = job.claims + job.show
        return partial(prove, goal.claim, job.problem, others=others, size=job.size, seed=options.seed, earlier=earlier)
    from symkernel.searching.space import SearchSpace
    from symkernel.verbs.search import search

    return partial(search, SearchSpace(goal.claim, job.problem, job.claims + job.show), seed=options.seed)


def _value(
    goal: Goal, setting: Setting | None, digits: int, shorten: Shorten, seconds: float | None
) -> tuple[dict[str, Any], str]:
    try:
        exact, for_sympy, decimal, conditions = bounded(partial(_texts, goal, setting, digits), seconds)
    except (UndecidedError, OutOfTimeError) as error:
        reason = "time ran out" if isinstance(error, OutOfTimeError) else str(error)
        unknown: dict[str, Any] = {"exact": None, "decimal": None, "conditions": [], "reason": reason}
        return unknown, f"{goal.claim.text} is undecided: {reason}."
    text = value_text(goal.claim.text, exact, decimal, conditions, shorten)
    return {"exact": for_sympy, "decimal": decimal, "conditions": conditions}, text


def _texts(
    goal: Goal, setting: Setting | None, digits: int
) -> tuple[str | None, str | None, str | None, Sequence[str]]:
    shown = show(goal, setting or setting_of(goal.context), digits)
    return shown.exact, shown.for_sympy, shown.decimal, shown.conditions
