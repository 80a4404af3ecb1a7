"""The values that a witness gives to a step's letters and to its two sides, as text."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from symkernel.deadline import OutOfTimeError
from symkernel.errors import SymkernelError
from symkernel.language.context import INPUT_DIM, KERNEL, OUTCOMES, PARTS
from symkernel.language.definitions import unfolded
from symkernel.problems.claim import Claim
from symkernel.problems.preparation import prepare
from symkernel.problems.witnesses import read_witness
from symkernel.spaces.evaluator import setting_of
from symkernel.verbs import shares
from symkernel.verbs.showing import show

_NO_VALUES = ("assume", "let", "given", "values", "claims", "drop")
_DIGITS = 6


def letters_of(witness: Mapping[str, Any]) -> dict[str, str]:
    """The parts and the letters. A complete problem may have a kernel or outcomes that nothing uses: not those."""
    found = {key: value for key, value in witness.items() if key not in _NO_VALUES}
    terms = list(map(unfolded, prepare(*read_witness(witness)).terms)) if found else []
    if not any(term.uses("y[]") for term in terms):
        found.pop(OUTCOMES.name, None)
    if not any(word.needs in PARTS for term in terms for word in term.words):
        found.pop(KERNEL.name, None)
    if found.get(INPUT_DIM.name) == "1":
        del found[INPUT_DIM.name]
    return {name: _text(value) for name, value in (found | witness.get("values", {})).items()}


def _text(value: Any) -> str:
    return f"[{', '.join(map(_text, value))}]" if isinstance(value, list) else str(value)


def value_at(witness: Mapping[str, Any], side: str, at: Mapping[str, str]) -> str:
    """The side's value where its free indices are `at`, or nothing if it cannot be written."""
    claim, problem = read_witness(witness)
    loops = " ".join(f"for {name} in [{value}]" for name, value in at.items())
    with suppress(SymkernelError, OutOfTimeError), shares.VALUES_OF_A_STEP():
        expression = Claim(f"[{side} {loops}][1]" if at else side)
        goal = prepare(expression, problem, others=[claim], is_statement=False)
        shown = show(goal, setting_of(goal.context), _DIGITS)
        text = shown.exact or f"~{shown.decimal}"
        return (text.replace("Matrix(", "")[:-1] if "Matrix(" in text[:8] else text).replace("**", "^")
    return ""
