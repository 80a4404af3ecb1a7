"""A key under which two formulas agree if they differ only in the order of terms and the placing of signs."""

from __future__ import annotations

from symkernel.syntax.tree import Node, literal

_EVEN, _ODD, _UNORDERED = ("abs", "cos"), ("sin", "tanh"), ("dot", "dist", "dist1", "dist2", "min", "max")


def canonical(node: Node) -> tuple[int, str]:
    """A sign and a text. Equal results mean equal values; different results mean nothing."""
    parts = [canonical(child) for child in node.children]
    signed = [f"{sign:+d}{text}" for sign, text in parts]
    if node.kind == "negative":
        return -parts[0][0], parts[0][1]
    if node.kind == "sum":
        terms = sorted((text, sign if operator == "+" else -sign) for operator, (sign, text) in zip(node.label, parts))
        return terms[0][1], f"sum({','.join(f'{sign * terms[0][1]:+d}{text}' for text, sign in terms)})"
    if node.kind == "product" and "@" not in node.label:
        negatives = sum(sign < 0 for sign, _ in parts)
        return (-1) ** negatives, f"product({','.join(sorted(op + text for op, (_, text) in zip(node.label, parts)))})"
    if node.kind == "power" and (exponent := literal(node.children[1])) is not None and exponent.q == 1:
        return parts[0][0] if exponent.p % 2 else 1, f"power({parts[0][1]},{exponent})"
    if node.is_call(*_EVEN, *_ODD) and len(parts) == 1:
        return parts[0][0] if node.label in _ODD else 1, f"{node.label}({parts[0][1]})"
    return 1, f"{node.kind}:{node.label}({','.join(sorted(signed) if node.is_call(*_UNORDERED) else signed)})"
