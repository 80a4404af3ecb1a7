"""A key under which two formulas agree if they differ only in the order of terms and the placing of signs."""

from __future__ import annotations

from flint import fmpq

from symkernel.language.tree import Node, literal

_EVEN, _ODD, _UNORDERED = ("abs", "cos", "norm2"), ("sin", "tanh"), ("dot", "dist", "dist1", "dist2", "min", "max")


def canonical(node: Node) -> tuple[int, str]:
    """A sign and a text. Equal results mean equal values; different results mean nothing."""
    if node.kind == "product" and "@" not in node.label:
        return _product(node)
    parts = [canonical(child) for child in node.children]
    signed = [f"{sign:+d}{text}" for sign, text in parts]
    if node.kind == "negative":
        return -parts[0][0], parts[0][1]
    if node.kind == "sum":
        terms = sorted((text, sign if operator == "+" else -sign) for operator, (sign, text) in zip(node.label, parts))
        return terms[0][1], f"sum({','.join(f'{sign * terms[0][1]:+d}{text}' for text, sign in terms)})"
    if node.kind == "power" and (exponent := literal(node.children[1])) is not None and exponent.q == 1:
        return parts[0][0] if exponent.p % 2 else 1, f"power({parts[0][1]},{exponent})"
    if node.is_call(*_EVEN, *_ODD) and len(parts) == 1:
        return parts[0][0] if node.label in _ODD else 1, f"{node.label}({parts[0][1]})"
    return 1, f"{node.kind}:{node.label}({','.join(sorted(signed) if node.is_call(*_UNORDERED) else signed)})"


def _product(node: Node) -> tuple[int, str]:
    scale, texts, pending = fmpq(1), [], [("*", node)]
    while pending:
        operator, factor = pending.pop()
        if factor.kind == "product" and "@" not in factor.label and operator == "*":
            pending += zip(factor.label, factor.children)
        elif value := literal(factor):
            scale = scale * value if operator == "*" else scale / value
        else:
            sign, text = canonical(factor)
            scale *= sign
            texts.append(operator + text)
    sign = 1 if scale > 0 else -1
    if abs(scale) == 1 and len(texts) == 1 and texts[0][0] == "*":
        return sign, texts[0][1:]
    return sign, f"product({abs(scale)},{','.join(sorted(texts))})"
