"""An expression as plain text."""

from __future__ import annotations

from typing import Any

from symkernel.checker.expressions import Expr
from symkernel.checker.facts import Statement
from symkernel.checker.nodes import Index, Letter, Node, Space, Time


def shown(value: Any) -> str:
    if isinstance(value, Statement):
        return f"{shown(value.left)} {value.relation} {shown(value.right)}"
    if isinstance(value, Expr):
        terms = []
        for (monomial, word), c in value.terms.items():
            factors = [shown(x) + f"^{k}" * (k != 1) for x, k in monomial] + [shown(word)] * bool(word)
            factors += ["I"] * (not word and not value.is_number)
            terms.append("*".join([str(c)] * (c != 1 or not factors) + factors).replace("-1*", "-"))
        return " + ".join(terms).replace("+ -", "- ") or "0"
    if isinstance(value, tuple):
        return " ".join(map(shown, value))
    return _of_node(value) if isinstance(value, Node) else str(value)


def _of_node(node: Node) -> str:
    kind, args = node.kind, node.args
    if isinstance(node, Index):
        return shown(args[1])
    if isinstance(node, Space) and kind == "space":
        return str(args[0])
    if isinstance(node, Time):
        return shown(args[0]) + "-1" * (kind == "before") if kind != "start" else "0"
    if not isinstance(node, Letter):
        return f"{kind}({', '.join(map(shown, args))})"
    if kind == "name":
        return str(args[0]).removeprefix("given ").replace("points", "D") + f"[{shown(args[3])}]" * bool(args[3])
    if kind == "let":
        return f"{args[0]}.{node.key % 100}"
    if kind == "features" and args[0].letter is not None:
        return f"F{shown(args[0])}"
    formats = {"transposed": "{}'", "closed": "({})", "unit": "<{}>", "basis": "e_{}", "prefix": "P_{}", "part": "E{1}"}
    formats |= {"function": "{}({})", "indicator": "[{1} {0} 0]", "place": "{}", "dimension": "|{}|"}
    texts = [
        ", ".join(map(shown, own)) if kind == "function" and isinstance(own, tuple) else shown(own) for own in args
    ]
    return formats[kind].format(*texts) if kind in formats else f"{kind}({', '.join(texts)})"
