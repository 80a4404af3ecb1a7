"""The one rule that asks z3. It is about numbers, and the checker writes the question itself."""

from __future__ import annotations

from symkernel.checker.expressions import Expr
from symkernel.checker.facts import Fact, Statement
from symkernel.checker.nodes import Letter, require
from symkernel.checker.rules import rule
from symkernel.deadline import require_time, seconds_left
from symkernel.exact.deciding import smtlib
from symkernel.exact.deciding.smt import ask_z3
from symkernel.exact.numbers.functions import LETTERS, SCALAR_FUNCTIONS

_SECONDS = 20.0


class _Script:
    """Each atom is a real variable. Of a unit, an indicator and a scalar function, its meaning is asserted."""

    def __init__(self) -> None:
        self.variables: dict[tuple[Letter, bool], str] = {}
        self.assertions: list[str] = []

    def statement(self, relation: str, value: Expr) -> str:
        return smtlib.compared(self.number(value), relation, "0.0")

    def number(self, value: Expr) -> str:
        require(value.is_number, "the solver is asked about numbers only")
        terms = []
        for (monomial, _), coefficient in sorted(value.terms.items(), key=lambda t: [(x.key, k) for x, k in t[0][0]]):
            factors = [self.atom(atom, k < 0) for atom, k in monomial for _ in range(abs(k))]
            terms.append(smtlib.joined("*", [smtlib.numeral(coefficient), *factors]))
        return smtlib.joined("+", terms)

    def atom(self, atom: Letter, is_inverse: bool = False) -> str:
        if (atom, is_inverse) not in self.variables:
            self.variables[atom, is_inverse] = own = f"v{len(self.variables)}"
            self.assertions += [f"(= (* {own} {self.atom(atom)}) 1.0)"] if is_inverse else self._meaning(atom, own)
        return self.variables[atom, is_inverse]

    def _meaning(self, atom: Letter, own: str) -> list[str]:
        if atom.kind == "unit":
            return [f"(= {own} (ite {self.statement('==', atom.args[0])} 1.0 {self.number(atom.args[0])}))"]
        if atom.kind == "indicator" and atom.args[1].is_number:
            return [f"(= {own} (ite {self.statement(*atom.args)} 1.0 0.0))"]
        if atom.kind != "function":
            return []
        entry, arguments = SCALAR_FUNCTIONS[atom.args[0]], list(map(self.number, atom.args[1]))
        if entry.pieces is not None:
            return [f"(= {own} {smtlib.in_pieces(entry, arguments)})"]
        letters = ", ".join(LETTERS[: len(arguments)])
        known = dict(zip(LETTERS, arguments)) | {entry.name: own, f"{entry.name}({letters})": own}
        domain = smtlib.from_entry(entry.domain, known) if entry.domain else "true"
        texts = entry.axioms.statements if entry.axioms else ()
        return [f"(=> {domain} {smtlib.from_entry(text, known)})" for text in texts]


def question(claim: Statement, premises: tuple[Statement, ...]) -> str:
    """SMT-LIB text, to which the answer unsat says that the claim follows."""
    script = _Script()
    asked = [*(script.statement(*own.form) for own in premises), f"(not {script.statement(*claim.form)})"]
    return smtlib.script(
        [f"(declare-const {own} Real)" for own in script.variables.values()], script.assertions + asked
    )


@rule
def arithmetic(left: Expr, relation: str, right: Expr, premises: tuple[Fact, ...]) -> Statement:
    claim = Statement(left, relation, right)
    status = ask_z3(question(claim, premises), min(_SECONDS, seconds_left())).status
    require_time()
    require(status == "unsat", "z3 does not confirm a step")
    return claim
