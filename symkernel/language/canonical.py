"""A key under which terms agree if they differ only in the order of terms, signs, or the names of bound variables."""

from __future__ import annotations

from collections.abc import Mapping

from flint import fmpq

from symkernel.language.building import is_scalar_product, literal, whole_literal
from symkernel.language.operators import NEGATIVE, POWER, SUM
from symkernel.language.terms import Binder, Number, Term, Variable

Key = tuple[int, str]


def canonical(term: Term, bound: Mapping[Variable, int] | None = None) -> Key:
    """A sign and a text. Equal results mean equal values; different results mean nothing."""
    if isinstance(term, Number):
        return 1, str(term.value)
    if isinstance(term, Variable):
        return 1, f"#{bound[term]}" if bound and term in bound else f"{term.role} {term.name} {term.serial}"
    if isinstance(term, Binder):
        return _of_binder(term, dict(bound or {}))
    if is_scalar_product(term):
        return _of_product(term, bound)
    assert term.word is not None
    word, parts = term.word, [canonical(part, bound) for part in term.parts]
    if word is NEGATIVE:
        return -parts[0][0], parts[0][1]
    if word is SUM:
        terms = sorted((text, sign if mark == "+" else -sign) for mark, (sign, text) in zip(term.marks, parts))
        return terms[0][1], f"sum({','.join(f'{sign * terms[0][1]:+d}{text}' for text, sign in terms)})"
    if word is POWER and (exponent := whole_literal(term.parts[1])) is not None:
        return parts[0][0] if exponent % 2 else 1, f"power({parts[0][1]},{exponent})"
    if word.symmetry in ("even", "odd") and len(parts) == 1:
        return parts[0][0] if word.symmetry == "odd" else 1, f"{word.key}({parts[0][1]})"
    signed = [f"{sign:+d}{text}" for sign, text in parts]
    is_unordered = word.symmetry == "unordered" and not term.marks
    return 1, f"{word.key}{term.marks}({','.join(sorted(signed) if is_unordered else signed)})"


def _of_binder(term: Binder, bound: dict[Variable, int]) -> Key:
    keys = []
    for variable, clause in term.clauses:
        # A binder of a symbol, as a derivative is, reaches into the problem's parts. So that name matters.
        name = None if variable is None else variable.name * (variable.role == "symbol")
        keys.append((name, canonical(clause, bound)))
        if variable is not None:
            bound[variable] = 1 + max(bound.values(), default=0)
    return 1, f"{term.word.key}({canonical(term.body, bound)},{keys})"


def _of_product(term: Term, bound: Mapping[Variable, int] | None) -> Key:
    scale, texts, pending = fmpq(1), [], [("*", term)]
    while pending:
        mark, factor = pending.pop()
        if is_scalar_product(factor) and mark == "*":
            pending += zip(factor.marks, factor.parts)
        elif value := literal(factor):
            scale = scale * value if mark == "*" else scale / value
        else:
            sign, text = canonical(factor, bound)
            scale *= sign
            texts.append(mark + text)
    sign = 1 if scale > 0 else -1
    if abs(scale) == 1 and len(texts) == 1 and texts[0][0] == "*":
        return sign, texts[0][1:]
    return sign, f"product({abs(scale)},{','.join(sorted(texts))})"
