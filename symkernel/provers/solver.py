"""Goals of real arithmetic as SMT-LIB scripts. z3 is given the very text that is exported."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import combinations, combinations_with_replacement, product

from symkernel.deadline import require_time, seconds_left
from symkernel.language.tree import Node, literal
from symkernel.language.unparser import unparse
from symkernel.provers.clearing import cleared
from symkernel.provers.formulas import conjuncts
from symkernel.provers.lemmas import LEMMAS
from symkernel.provers.record import Obligation

_SECONDS = 1.5
_MOST_RELATED_LOGARITHMS = 6
_RELATIONS = {"==": "=", "!=": "distinct"}
_LEMMA_FOR = {"log": "logarithm", "exp": "exponential", "sqrt": "root"}


class _Script:
    """Anything that is not arithmetic, such as d[t] or log(u), becomes a variable."""

    def __init__(self, *, without_division: bool) -> None:
        self.without_division, self.unknowns = without_division, 0
        self.variables: dict[Node, str] = {}
        self.axioms: list[str] = []
        self.lemmas: set[str] = set()

    def term(self, node: Node) -> str:
        parts = node.children
        if node.kind == "number":
            return f"{node.label.p}.0" if node.label.q == 1 else f"(/ {node.label.p}.0 {node.label.q}.0)"
        if node.kind == "power":
            return self._power(parts[0], int(literal(parts[1]).p))  # type: ignore[union-attr]
        if node.kind in ("name", "item") or node.is_call("K", *_LEMMA_FOR):
            return self._variable(node)
        if node.kind == "compare":
            return _joined("and", list(map(self._comparison, parts, node.label, parts[1:])))
        texts = list(map(self.term, parts))
        if node.kind in ("sum", "product"):
            result = texts[0]
            for sign, text in zip(node.label[1:], texts[1:]):
                result = f"({sign} {result} {text})"
            return result
        if node.kind in ("and", "or"):
            return _joined(node.kind, texts)
        if node.kind == "call":
            return self._piecewise(node.label, texts)
        return {"negative": "(- {0})", "not": "(not {0})", "if": "(ite {1} {0} {2})"}[node.kind].format(*texts)

    def _comparison(self, left: Node, relation: str, right: Node) -> str:
        """Where a divisor is not positive, a comparison without division says nothing: its truth is a new unknown."""
        left, right, divisors = cleared(left, right) if self.without_division else (left, right, [])
        text = f"({_RELATIONS.get(relation, relation)} {self.term(left)} {self.term(right)})"
        if not divisors:
            return text
        guard = _joined("and", [f"(> {self.term(divisor)} 0.0)" for divisor in divisors])
        self.unknowns += 1
        return f"(ite {guard} {text} open{self.unknowns})"

    def _power(self, base: Node, exponent: int) -> str:
        if base.is_call("sqrt") and exponent % 2 == 0:
            base, exponent = base.children[0], exponent // 2
        text = _joined("*", [self.term(base)] * abs(exponent)) if exponent else "1.0"
        return text if exponent >= 0 else f"(/ 1.0 {text})"

    def _piecewise(self, label: str, texts: list[str]) -> str:
        if label == "abs":
            return self._piecewise("max", [texts[0], f"(- {texts[0]})"])
        if label == "clip":
            return self._piecewise("min", [self._piecewise("max", texts[:2]), texts[2]])
        result = texts[0]
        for text in texts[1:]:
            result = f"(let ((u {result}) (v {text})) (ite ({'>=' if label == 'max' else '<='} u v) u v))"
        return result

    def _variable(self, node: Node) -> str:
        if node not in self.variables:
            stem = re.sub(r"[^A-Za-z0-9]+", "_", unparse(node)).strip("_")[:24]
            self.variables[node] = f"v{len(self.variables)}_{stem}"
            if node.is_call(*_LEMMA_FOR):
                self._assume(_LEMMA_FOR[node.label], u=node.children[0])
            elif node.is_name("pi"):
                self._assume("pi")
        return self.variables[node]

    def _assume(self, lemma: str, **numbers: Node) -> None:
        self.lemmas.add(lemma)
        self.axioms.append(self.term(LEMMAS[lemma].at(**numbers)))

    def relate_logarithms(self) -> bool:
        """Assume the lemmas that join two or three logarithms. False if there are too few for that."""
        arguments = [node.children[0] for node in self.variables if node.is_call("log")][:_MOST_RELATED_LOGARITHMS]
        for u, v in combinations(arguments, 2):
            self._assume("ratio", u=u, v=v)
        for (u, v), z in product(combinations_with_replacement(arguments, 2), arguments):
            if z not in (u, v):
                self._assume("product", u=u, v=v, z=z)
        return len(arguments) > 1

    def text(self, title: str, assertions: Sequence[str]) -> str:
        lines = [f"; {title}. The answer unsat proves it.", "(set-logic QF_NRA)"]
        lines += [f"(declare-const open{k + 1} Bool)" for k in range(self.unknowns)]
        for node, label in self.variables.items():
            lines.append(f"(declare-const {label} Real) ; {unparse(node).encode('ascii', 'replace').decode()[:100]}")
        return "\n".join([*lines, *(f"(assert {text})" for text in (*self.axioms, *assertions)), "(check-sat)", ""])


def _joined(operator: str, texts: list[str]) -> str:
    if not texts:
        return "true" if operator == "and" else "false"
    return texts[0] if len(texts) == 1 else f"({operator} {' '.join(texts)})"


def _is_unsatisfiable(script: str) -> bool:
    import z3

    require_time()
    solver = z3.SolverFor("QF_NRA", ctx=z3.Context())
    solver.set(timeout=max(1, int(1000 * min(_SECONDS, seconds_left()))), ctrl_c=False)
    solver.from_string(script)
    return bool(solver.check() == z3.unsat)


def shown(title: str, assumptions: Sequence[Node], claim: Node) -> Obligation | None:
    """The obligation, if the solver proves that the assumptions imply the claim.

    A division by zero has some value in SMT-LIB, and so has any term outside its axioms. That the claim's own terms
    are defined is a separate obligation.
    """
    assumptions = tuple(dict.fromkeys(assumptions))
    for without_division in (True, False):
        script = _Script(without_division=without_division)
        assertions = [*map(script.term, assumptions), f"(not {script.term(claim)})"]
        if _is_unsatisfiable(text := script.text(title, assertions)):
            return Obligation(title, assumptions, claim, text, frozenset(script.lemmas))
        if script.relate_logarithms() and _is_unsatisfiable(text := script.text(title, assertions)):
            return Obligation(title, assumptions, claim, text, frozenset(script.lemmas))
        if not script.unknowns:
            break
    return None


def leanest(obligation: Obligation) -> Obligation:
    """The same goal without any assumption that it can do without."""
    title, claim = obligation.title, obligation.claim
    parts = [part for node in obligation.assumptions for part in conjuncts(node)]
    for part in reversed(list(parts)):
        if shorter := shown(title, [other for other in parts if other != part], claim):
            obligation, parts = shorter, list(shorter.assumptions)
    return obligation
