"""The main results of the two sources, computed on the spot."""

from __future__ import annotations

from argparse import Namespace

from symkernel.cli.verdicts import exit_status
from symkernel.language.text import text_of
from symkernel.problems.catalogue import theorems
from symkernel.problems.claim import Claim
from symkernel.problems.preparation import prepare
from symkernel.problems.problem import Problem
from symkernel.problems.theorem import Theorem
from symkernel.spaces.evaluator import setting_of
from symkernel.typeset.text import verdict_text
from symkernel.verbs import checking
from symkernel.verbs.showing import show
from symkernel.verbs.verdict import Verdict

_PAIRWISE = "sum(norm2(fhat[p] - fhat[q]) for p in members for q in members) / (2*n^2)"
_IN_SECTIONS = "{} on K(x, 0), …, K(x, 3)"
# The number of the paper's equation, a label, and the expression.
_ENSEMBLE = [
    ("25", "functions in both spaces", "common(kernel[p] for p in members)"),
    *((str(25 + p), f"fhat[{p}]", f"fhat[{p}]") for p in (1, 2)),
    *((str(27 + p), f"e{p} = f - fhat[{p}]", f"f - fhat[{p}]") for p in (1, 2)),
    ("", "dimension of the space of K = K1 + K2", "dim"),
    *((str(29 + p), _IN_SECTIONS.format(f"e{p}"), f"expansion(f - fhat[{p}], [0, 1, 2, 3])") for p in (1, 2)),
    ("32", "squared norms of e1 and e2", "[norm2(f - fhat[p]) for p in members]"),
    ("33", "Jm", "Jm"),
    ("34", "fe", "fe"),
    ("35", "f - fe", "f - fe"),
    ("36", _IN_SECTIONS.format("f - fe"), "expansion(f - fe, [0, 1, 2, 3])"),
    ("37", "Je", "Je"),
    ("38", "Jm - Je", "Jm - Je"),
    ("39", _IN_SECTIONS.format("fhat[1] - fhat[2]"), "expansion(fhat[1] - fhat[2], [0, 1, 2, 3])"),
    ("40", "the pairwise term", _PAIRWISE),
]


def run(options: Namespace) -> int:
    ensemble, ridge = theorems["ensemble_identity"], theorems["ridge_identity"]
    keys = ensemble.example
    print("1. An ensemble of two kernel regressors (the numbers are those of the paper's equations)\n")
    for number, kernel in enumerate(keys["kernels"], start=1):
        print(f"  ({22 + number}) K{number} = {kernel}")
    print(f"       f = {keys['target']}, learnt at the points {keys['points']}")
    for equation, label, expression in _ENSEMBLE:
        print(f"  {f'({equation})' if equation else '':4} {label} = {_value(expression, ensemble.example_problem)}")
    first = _verdict(ensemble)
    keys = ridge.example
    print("\n2. On-line ridge regression with a symbolic ridge a\n")
    print(f"  K = {keys['kernel']}, points {keys['points']}, outcomes {keys['outcomes']}")
    for step in range(1, len(keys["points"]) + 1):
        print(f"  gamma[{step}] = {_value(f'gamma[{step}]', ridge.example_problem)}")
        print(f"      d[{step}] = {_value(f'd[{step}]', ridge.example_problem)}")
    print("\n  Three routes, computed apart:")
    for side in map(text_of, prepare(ridge, ridge.example_problem).conclusion.parts):
        print(f"  {side}\n      = {_value(side, ridge.example_problem)}")
    second = _verdict(ridge)
    print("\nNow your own: symkernel check --kernel '(1 + dot(x, y))^2' --data runs.csv")
    return exit_status([first, second])


def _value(expression: str, problem: Problem) -> str | None:
    goal = prepare(Claim(expression), problem, is_statement=False)
    return show(goal, setting_of(goal.context), 15).exact


def _verdict(theorem: Theorem) -> Verdict:
    verdict = checking.check(prepare(theorem, theorem.example_problem))
    print("\n" + verdict_text(verdict))
    return verdict
