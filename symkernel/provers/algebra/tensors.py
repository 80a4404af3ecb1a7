"""The rules of Kronecker products: they are multiplied, traced and signed factor by factor."""

from __future__ import annotations

from symkernel.checker.expressions import Expr, number, of_letter
from symkernel.checker.facts import Statement
from symkernel.checker.letters import features
from symkernel.checker.nodes import Letter
from symkernel.checker.tensors import kronecker
from symkernel.provers.algebra.evident import unity
from symkernel.provers.algebra.knowledge import Effort, Knowledge, prepares, restated, times
from symkernel.provers.algebra.shapes import kronecker_factors
from symkernel.provers.derived import Derived, by, each_by

_REASON = "the Kronecker product"


def _sign(knowledge: Knowledge, a: Expr, b: Expr) -> Derived | None:
    """Semidefinite factors are squares, and so is their product then."""
    signs = [knowledge.prove(Statement(own, ">="), Effort.EVIDENT) for own in (a, b)]
    if signs[0] is None or signs[1] is None:
        return None
    f, g, minus = features(a), features(b), number(-1)
    equations = tuple(
        restated(Statement(own, "==", root * root.T), times(minus, by("factor", sign)))
        for own, root, sign in ((a, f, signs[0]), (b, g, signs[1]))
    )
    own, root = kronecker(a, b), kronecker(f, g)
    parts = by("congruent", own, equations), times(minus, by("mixed_product", f, g, f.T, g.T))
    return restated(Statement(own, ">="), by("square", root.T, unity(root.T)), *parts, reason=_REASON)


@prepares("kronecker")
def _products(knowledge: Knowledge, letter: Letter) -> None:
    if any(knowledge.normal(own) != own for own in letter.args):
        return  # The letters with the normal forms for arguments are prepared next.
    met: list[Letter] = knowledge.notes.setdefault("Kronecker products", [])
    met += dict.fromkeys((letter, letter.T))
    for left, right in [pair for own in met for pair in ((letter, own), (letter.T, own))]:
        (a, b), (c, d) = kronecker_factors(left), kronecker_factors(right)
        if a.columns is c.rows and b.columns is d.rows:
            knowledge.add_rule(by("mixed_product", a, b, c, d, reason="the mixed product"))
    if letter.T is letter and (sign := _sign(knowledge, *letter.args)):
        knowledge.learn(sign)


@prepares("trace", "det")
def _factorwise(knowledge: Knowledge, letter: Letter) -> None:
    is_trace = letter.kind == "trace"
    word = letter.args[0] if is_trace else (letter.args[0].letter,)
    if len(word) == 1 and word[0] is not None and "kronecker" in (word[0].kind, word[0].T.kind):
        a, b = kronecker_factors(word[0])
        if a.rows is a.columns and b.rows is b.columns and knowledge.rewritten(of_letter(letter)) == of_letter(letter):
            knowledge.add_rule(each_by("factorwise", a, b, reason=_REASON)[not is_trace])
