"""The fields of Moodle's question type "Embedded answers (Cloze)", as HTML."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from decimal import Decimal
from math import gcd, lcm

from flint import fmpq

from symkernel.exercises.moodle.forms import Form, Powers
from symkernel.typeset.html_writer import html_table

# Moodle adds the weights up to the question's default mark, for which it keeps five digits before the point.
_MOST_WEIGHT = 90_000
_GUARD_PLACES = 3
_BRACKETS = "border-collapse: separate; border: solid; border-width: 0 2px; border-radius: 12px"


def weights_for(forms: Mapping[str, Form], marks: Mapping[str, fmpq]) -> dict[str, list[int]]:
    """A whole number for each field of each part, since Moodle reads no other. Parts weigh as their marks do."""
    shares = {letter: marks[letter] / form.fields for letter, form in forms.items()}
    scale = fmpq(lcm(*(int(share.q) for share in shares.values())), gcd(*(int(share.p) for share in shares.values())))
    if all(share.q == 1 for share in shares.values()):
        scale = fmpq(1)
    scale = min(scale, _MOST_WEIGHT / sum((marks[letter] for letter in forms), fmpq(0)))
    weights = {}
    for letter, form in forms.items():
        # Only if the scale was cut down is anything left over.
        each, left = divmod(max(int((marks[letter] * scale).floor()), form.fields), form.fields)
        weights[letter] = [each + (place < left) for place in range(form.fields)]
    return weights


def how_to_type(forms: Sequence[Form], places: int) -> str:
    """The line that tells a student what the fields accept."""
    if not any(form.rows for form in forms):
        return ""
    example = Decimal(-22) / 7
    text = (
        f"Type one number in each box, as a whole number or a decimal. Round to {places} decimal places or more: "
        f"for −22/7, type {example:.{places}f}. The boxes do not read fractions or formulas. "
        "An empty box earns nothing, so type 0 for zero"
    )
    return text + (", also for a power that a polynomial lacks." if any(form.powers for form in forms) else ".")


def fields(form: Form, weights: Sequence[int], places: int) -> str:
    if form.kind == "choice":
        return f"<p>{{{weights[0]}:MULTICHOICE:{'=yes~no' if form.is_yes else 'yes~=no'}}}</p>"
    shares = iter(weights)
    rows = [[_box(entry, next(shares), places) for entry in row] for row in form.rows]
    if form.kind == "polynomial":
        terms = [f"{box}{_monomial(powers)}" for (box,), powers in zip(rows, form.powers)]
        line = " + ".join(f'<span style="white-space: nowrap">{term}</span>' for term in terms)
        return f'<p style="text-align: center">{line}</p>'
    return html_table(rows, _BRACKETS if form.fields > 1 else "")


def _box(value: fmpq, weight: int, places: int) -> str:
    """In units of the last place, a right rounding is within 0.5 of the value, and the centre is within 0.0005.

    So a tolerance of 0.51 accepts every right rounding, either way at a tie, with room for the error of floats.
    Moodle makes a box as wide as its answer, so a whole number is written with as many places as any other.
    """
    digits = places + _GUARD_PLACES
    centre = Decimal(int((value * 10**digits + fmpq(1, 2)).floor())).scaleb(-digits)
    return f"{{{weight}:NUMERICAL:={centre:f}:{Decimal(51).scaleb(-places - 2):f}}}"


def _monomial(powers: Powers) -> str:
    names = ["x"] if len(powers) == 1 else [f"x_{{{place + 1}}}" for place in range(len(powers))]
    tex = " ".join(name if power == 1 else f"{name}^{{{power}}}" for name, power in zip(names, powers) if power)
    return rf" \({tex}\)" if tex else ""
