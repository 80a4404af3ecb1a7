"""Which parts are numbers, columns, rows and matrices. Each rule strikes out the kinds that it cannot have."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import product

from symkernel.proofreading.drafts.constraints import KINDS, Demands, Node, Rule
from symkernel.tex.tokens import Place

_SCALED = [text for kind in KINDS for text in (f"n{kind}{kind}", f"{kind}n{kind}")]
_TIMES = [*_SCALED, "rcn", "crm", "mcc", "rmr", "mmm"]
_TABLES = {
    "same": [kind * 2 for kind in KINDS],
    "transpose": ["nn", "cr", "rc", "mm"],
    "rows": ["".join(pair) for own in ("nr", "cm") for pair in product(own, repeat=2)],
    "columns": ["".join(pair) for own in ("nc", "rm") for pair in product(own, repeat=2)],
    "square": ["n", "m"],
    "diag": ["cm", "mc"],
    "times": _TIMES,
    "dot": [*_TIMES, "ccn"],
}


class Kinds:
    """`places` has, for each node, the formula that last narrowed it. A guess leaves None there."""

    def __init__(self) -> None:
        self.places: dict[Node, Place | None] = {}
        self._kinds: dict[Node, str] = {}
        self._rules: dict[Node, list[tuple[Rule, Place]]] = defaultdict(list)

    def of(self, node: Node) -> str:
        return self._kinds.get(node, KINDS)

    def meet(self, demands: Demands) -> bool:
        """Whether they fit those before. If not, nothing is changed."""
        rules = [(rule, demands.place) for rule in demands.rules if rule.name in _TABLES]
        for own in rules:
            for node in own[0].nodes:
                self._rules[node].append(own)
        kinds = [(rule, demands.place) for rule in demands.rules if rule.name == "kind"]
        if self._narrow([*rules[::-1], *kinds], is_guess=False):
            return True
        for rule, _ in rules:
            for node in rule.nodes:
                self._rules[node].pop()
        return False

    def guess(self, node: Node, choices: Iterable[str]) -> None:
        """Take the first of these that fits."""
        for kinds in choices:
            if self._narrow([(Rule("kind", (node,), kinds), None)], is_guess=True):
                return

    def _narrow(self, rules: Sequence[tuple[Rule, Place | None]], *, is_guess: bool) -> bool:
        pending, before = list(rules), dict[Node, tuple[str, Place | None]]()
        while pending:
            rule, place = pending.pop()
            table = rule.detail if rule.name == "kind" else _TABLES[rule.name]
            allowed = [self.of(node) for node in rule.nodes]
            fitting = [row for row in table if all(map(str.__contains__, allowed, row))]
            if not fitting:
                for node, old in before.items():
                    self._kinds[node], self.places[node] = old
                return False
            for node, column in zip(rule.nodes, zip(*fitting)):
                if (kinds := "".join(kind for kind in self.of(node) if kind in column)) != self.of(node):
                    before.setdefault(node, (self.of(node), self.places.get(node)))
                    self._kinds[node], self.places[node] = kinds, None if is_guess else place
                    pending += self._rules[node] if kinds else [(Rule("kind", (node,), ""), place)]
        return True
