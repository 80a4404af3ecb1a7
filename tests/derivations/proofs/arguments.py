"""Proofs as a page has them, with no search for counterexamples."""

from functools import cache

from symkernel.checker.expressions import Expr
from symkernel.checker.facts import Fact, Statement
from symkernel.checker.reading.algebra import alike
from symkernel.checker.reading.state import ANY_SIZE
from symkernel.derivations.naming import notation_for
from symkernel.derivations.proofs.page import Argument
from symkernel.derivations.statements import WrittenClaim
from symkernel.provers.search import find_proof
from symkernel.provers.showing import forms
from symkernel.typeset.document import Document
from tests.provers.statements import goal_of

POINT, FUNCTION = {"u": "point"}, {"g": "function"}
INDUCING = {"given": {"Z": "points(m)"}, "let": {"N": "K(X, Z) @ pinv(K(Z, Z)) @ K(Z, X)"}}
DESCENT = {"h[1]": "0", "h[t + 1]": "h[t] - y[t]*K(x, x[t])"}
# Between them, they use every way of printing.
CLAIMS = {
    "ridge": ("ridge_identity", {}),
    "determinant": ("determinant_identity", {}),
    "ensemble": ("ensemble_identity", {"weights": "any"}),
    "completed square": ("objective <= norm2(g(X) - Y) + a*norm2(g)", {"given": FUNCTION}),
    "variance": ("variance(u) <= K(u, u)", {"given": POINT}),
    "Schwarz": ("g(u)^2 <= norm2(g)*K(u, u)", {"given": POINT | FUNCTION}),
    "pseudo-inverse": ("trace(N) <= trace(G)", INDUCING),
    "other ridge": ("where(objective, ridge=2*a) <= 2*objective", {}),
    "logarithm": ("log(det(I + G/a)) <= trace(G)/a", {}),
    "eigenvalues": ("psd(a/4*I - a^2*G @ inv(G + a*I)^2)", {}),
    "recurrence": ("norm2(h[T + 1]) == sum(y[t]^2*K(x[t], x[t]) - 2*y[t]*h[t](x[t]) for t in steps)", {"let": DESCENT}),
    "cases": ("max(s, 0)*min(s, 0) == 0", {"given": {"s": "number"}}),
    "inverses": ("inv(A) - inv(A + B) == inv(A + A @ inv(B) @ A)", {"given": {"A": "pd(m)", "B": "pd(m)"}}),
    "invertible": ("det(A + A @ A) != 0", {"given": {"A": "pd(m)"}}),
    "blocks": ("det(block([[A, b], [b.T, 1]])) == det(A - b @ b.T)", {"given": {"A": "pd(m)", "b": "vector(m)"}}),
}


def argument_for(goal, found):
    written = WrittenClaim(goal)
    return Argument(found, written, written.statement)


@cache
def proved(label):
    """The goal, what the search found, and the argument that is printed."""
    claim, keys = CLAIMS[label]
    goal = goal_of(claim, **keys)
    found = find_proof(goal.conclusion, goal.context)
    return goal, found, argument_for(goal, found)


def document_of(label):
    goal, _, argument = proved(label)
    return Document(label, argument.blocks, notation_for(goal, {}))


def printed_facts(argument):
    """Each step of each line that supposes no case, as the checker reads its terms."""
    formulas = argument.formulas
    lines = [line for key, line in argument.outline._lines.items() if not key[-1]]
    indices = {variable: at for at, variable in reversed(formulas.names._indices.items())}
    for line in lines:
        terms = [line.chain.start, *(step.term for step in line.chain.steps)]
        used = {own: indices[own] for term in terms for own in term.free if own in indices}
        values = [formulas.reader.expression(_as_vector(term), used) for term in terms]
        for left, step, right in zip(values, line.chain.steps, values[1:]):
            left, right = alike(left, right)
            left, right = left or Expr(right.rows, right.columns), right or Expr(left.rows, left.columns)
            relation = {"psd": ">=", "pd": ">"}.get(step.relation, step.relation)
            if "<" in relation:
                left, relation, right = right, relation.replace("<", ">"), left
            if left.rows is not ANY_SIZE:
                yield Fact(Statement(left, relation, right), used.values())


def _as_vector(term):
    return forms.as_matrix(term) if term.sort.is_function else term
