"""`symkernel theorems`: list the catalogue, show entries of it, or check all of it on its examples."""

from __future__ import annotations

import json
import textwrap
from argparse import Namespace
from typing import Any

from symkernel.errors import InputError, suggestion
from symkernel.problems.catalogue import theorems
from symkernel.problems.preparation import prepare
from symkernel.problems.problem_files import as_toml
from symkernel.problems.theorem import Theorem
from symkernel.verbs import checking
from symkernel.verbs.illustrations import illustrations

_ASYMPTOTICS = "asymptotics"
_WIDTH = 110


def run(options: Namespace) -> int:
    names = [name.lower() for name in options.names]
    for name in names:
        if name not in theorems and name != _ASYMPTOTICS:
            raise InputError(f"there is no theorem {name!r}.{suggestion(name, [*theorems, _ASYMPTOTICS])}")
    chosen = [theorems[name] for name in names or theorems if name != _ASYMPTOTICS]
    if options.check:
        return _check(chosen, as_json=options.json)
    if options.json:
        tables = {_ASYMPTOTICS: _tables()} if _ASYMPTOTICS in names else {}
        print(json.dumps({theorem.name: _entry(theorem) for theorem in chosen} | tables, indent=1))
    elif names:
        print("\n\n".join([*map(_description, chosen), *([_asymptotics()] if _ASYMPTOTICS in names else [])]))
    else:
        _list(chosen)
    return 0


def _wrapped(label: str, text: str, indent: int) -> str:
    return textwrap.fill(text, _WIDTH, initial_indent=f"  {label:{indent - 2}}", subsequent_indent=" " * indent)


def _list(chosen: list[Theorem]) -> None:
    indent = max(map(len, theorems)) + 4
    for title, is_true in (("Theorems", True), ("False variants", False)):
        print(title)
        print("\n".join(_wrapped(t.name, t.meaning, indent) for t in chosen if t.is_true == is_true))
    print("Illustrations\n" + _wrapped(_ASYMPTOTICS, "The talk's limits, as exact finite tables.", indent))
    print("\nShow one with: symkernel theorems NAME. Check them all with: symkernel theorems --check")


def _entry(theorem: Theorem) -> dict[str, Any]:
    return {
        "true": theorem.is_true,
        "meaning": theorem.meaning,
        "source": theorem.source,
        "statement": str(theorem.statement),
        "given": dict(theorem.given),
        "let": {label: str(text) for label, text in theorem.let.items()},
        "constants": list(theorem.constants),
        "assume": {label: str(text) for label, text in theorem.assume.items()},
        "hypotheses": [hypothesis.text for hypothesis in prepare(theorem, theorem.example_problem).hypotheses],
        "example": theorem.example_problem.keys(),
    }


def _description(theorem: Theorem) -> str:
    entry = _entry(theorem)
    rows = [("Meaning", theorem.meaning), ("Source", theorem.source)]
    rows += [("For every", f"{kind} {label}") for label, kind in entry["given"].items()]
    rows += [("Constant" if k in theorem.constants else "Let", f"{k} = {text}") for k, text in entry["let"].items()]
    named = {text: label for label, text in entry["assume"].items()}
    rows += [("Assume", f"{text}  [{named[text]}]" if text in named else text) for text in entry["hypotheses"]]
    rows += [("Statement", entry["statement"])]
    rows += [("Example" if theorem.is_true else "Refuted by", line) for line in as_toml(entry["example"]).splitlines()]
    labels = [label if label != before else "" for (label, _), before in zip(rows, ["", *(label for label, _ in rows)])]
    title = theorem.name if theorem.is_true else f"{theorem.name} (false)"
    return "\n".join([title, *(_wrapped(label, text, 14) for label, (_, text) in zip(labels, rows))])


def _tables() -> dict[str, Any]:
    return {
        name: [{"T": str(size), "exact": shown.exact, "decimal": shown.decimal} for size, shown in entry.table()]
        for name, entry in illustrations.items()
    }


def _asymptotics() -> str:
    lines = ["asymptotics: illustrations, not proofs. Each value is computed exactly (see --json), with a = 1."]
    for name, rows in _tables().items():
        entry = illustrations[name]
        lines += ["", entry.meaning, f"  K = {entry.kernel}; {entry.data}. The limit is {entry.limit}."]
        width = len(entry.expression) + 2
        lines.append(f"  {'T':{width}}" + "".join(f"{row['T']:>11}" for row in rows))
        lines.append(f"  {entry.expression:{width}}" + "".join(f"{row['decimal']:>11}" for row in rows))
    return "\n".join(lines)


def _check(chosen: list[Theorem], *, as_json: bool) -> int:
    """The status is 0 if each theorem holds on its example and each false variant is refuted by its own."""
    verdicts = [checking.check(prepare(t, t.example_problem)) for t in chosen]
    expected = ["holds" if theorem.is_true else "refuted" for theorem in chosen]
    surprises = sum(verdict.status != status for verdict, status in zip(verdicts, expected))
    if as_json:
        print(json.dumps({"values": {}, "claims": [verdict.as_dict() for verdict in verdicts]}, indent=1))
    else:
        width = max(map(len, theorems)) + 2
        print(f"{'claim':{width}}{'expected':10}{'verdict':14}where")
        for verdict, status in zip(verdicts, expected):
            print(f"{verdict.claim:{width}}{status:10}{verdict.status:14}{verdict.reason}")
        print(f"{len(chosen) - surprises} of {len(chosen)} as expected.")
    return int(surprises > 0)
