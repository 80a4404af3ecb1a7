"""Goals of real arithmetic as SMT-LIB scripts. z3 is given the very text that is exported."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import combinations, combinations_with_replacement, product

from symkernel.deadline import require_time, seconds_left
from symkernel.exact.deciding import smtlib
from symkernel.exact.deciding.smt import ask_z3
from symkernel.exact.deciding.smtlib import joined
from symkernel.language.building import conjuncts, whole_literal
from symkernel.language.operators import AND, COMPARE, IF, NEGATIVE, NOT, OR, POWER, PRODUCT, SUM
from symkernel.language.terms import Number, Term
from symkernel.language.text import text_of
from symkernel.provers.clearing import cleared
from symkernel.provers.lemmas import LEMMAS
from symkernel.provers.record import Obligation

_SECONDS = 1.5
_MOST_RELATED_LOGARITHMS = 6
_LAYOUTS = {NEGATIVE: "(- {0})", NOT: "(not {0})", IF: "(ite {1} {0} {2})"}


class _Script:
    """Anything that is not arithmetic, such as d[t] or log(u), becomes a variable."""

    def __init__(self, *, without_division: bool) -> None:
        self.without_division, self.unknowns = without_division, 0
        self.variables: dict[Term, str] = {}
        self.axioms: list[str] = []
        self.lemmas: set[str] = set()

    def written(self, term: Term) -> str:
        word, parts = term.word, term.parts
        if isinstance(term, Number):
            return smtlib.numeral(term.value)
        if word is POWER and (exponent := whole_literal(parts[1])) is not None:
            return self._power(parts[0], exponent)
        if word is COMPARE:
            return joined("and", list(map(self._comparison, parts, term.marks, parts[1:])))
        if word in (SUM, PRODUCT):
            result = self.written(parts[0])
            for sign, part in zip(term.marks[1:], parts[1:]):
                result = f"({sign} {result} {self.written(part)})"
            return result
        if word in (AND, OR):
            return joined("and" if word is AND else "or", list(map(self.written, parts)))
        if word in _LAYOUTS:
            return _LAYOUTS[word].format(*map(self.written, parts))
        if word is not None and word.scalar is not None and word.scalar.pieces is not None:
            return smtlib.in_pieces(word.scalar, list(map(self.written, parts)))
        return self._variable(term)

    def _comparison(self, left: Term, relation: str, right: Term) -> str:
        """Where a divisor is not positive, a comparison without division says nothing: its truth is a new unknown."""
        left, right, divisors = cleared(left, right) if self.without_division else (left, right, [])
        text = smtlib.compared(self.written(left), relation, self.written(right))
        if not divisors:
            return text
        guard = joined("and", [f"(> {self.written(divisor)} 0.0)" for divisor in divisors])
        self.unknowns += 1
        return f"(ite {guard} {text} open{self.unknowns})"

    def _power(self, base: Term, exponent: int) -> str:
        if base.is_word("sqrt") and exponent % 2 == 0:
            base, exponent = base.parts[0], exponent // 2
        text = joined("*", [self.written(base)] * abs(exponent) if exponent else [])
        return text if exponent >= 0 else f"(/ 1.0 {text})"

    def _variable(self, term: Term) -> str:
        if term not in self.variables:
            stem = re.sub(r"[^A-Za-z0-9]+", "_", text_of(term)).strip("_")[:24]
            self.variables[term] = f"v{len(self.variables)}_{stem}"
            if term.word is not None and term.word.scalar is not None and term.word.scalar.axioms is not None:
                self._assume(term.word.scalar.axioms.label, *term.parts)
        return self.variables[term]

    def _assume(self, lemma: str, *numbers: Term) -> None:
        self.lemmas.add(lemma)
        self.axioms.append(self.written(LEMMAS[lemma].at(*numbers)))

    def relate_logarithms(self) -> bool:
        """Assume the lemmas that join two or three logarithms. False if there are too few for that."""
        arguments = [term.parts[0] for term in self.variables if term.is_word("log")][:_MOST_RELATED_LOGARITHMS]
        for u, v in combinations(arguments, 2):
            self._assume("ratio", u, v)
        for (u, v), z in product(combinations_with_replacement(arguments, 2), arguments):
            if z not in (u, v):
                self._assume("product", u, v, z)
        return len(arguments) > 1

    def text(self, title: str, assertions: Sequence[str]) -> str:
        lines = [f"(declare-const open{k + 1} Bool)" for k in range(self.unknowns)]
        for term, label in self.variables.items():
            lines.append(f"(declare-const {label} Real) ; {text_of(term).encode('ascii', 'replace').decode()[:100]}")
        return f"; {title}. The answer unsat proves it.\n{smtlib.script(lines, [*self.axioms, *assertions])}"


def _is_unsatisfiable(script: str) -> bool:
    require_time()
    return ask_z3(script, min(_SECONDS, seconds_left())).status == "unsat"


def prove_by_z3(title: str, assumptions: Sequence[Term], claim: Term) -> Obligation | None:
    """The obligation, if the solver proves that the assumptions imply the claim.

    A division by zero has some value in SMT-LIB, and so has any term outside its axioms. That the claim's own terms
    are defined is a separate obligation.
    """
    assumptions = tuple(dict.fromkeys(assumptions))
    for without_division in (True, False):
        script = _Script(without_division=without_division)
        assertions = [*map(script.written, assumptions), f"(not {script.written(claim)})"]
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
    parts = [part for term in obligation.assumptions for part in conjuncts(term)]
    for part in reversed(list(parts)):
        if shorter := prove_by_z3(title, [other for other in parts if other != part], claim):
            obligation, parts = shorter, list(shorter.assumptions)
    return obligation
