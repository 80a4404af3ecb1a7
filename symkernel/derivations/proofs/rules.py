"""How a reader meets each rule of the checker: not at all, by its name, or as a line of its own."""

from __future__ import annotations

from symkernel.checker.expressions import total
from symkernel.provers.derived import Derived, in_order
from symkernel.provers.showing.tidying import are_same

# These are taken silently within the step that uses them.
SILENT = frozenset(
    "multiply transpose symmetric trace positive square scale congruent instance definite regular distribute".split()
)
# These are named in that step.
NAMED = {
    "absurd": "this cannot be",
    "add_up": "summing",
    "bounded": "the largest is at least each term",
    "exchange": "exchanging the sums",
    "exponential": "the exponential undoes the logarithm",
    "factor": "factoring a semidefinite matrix",
    "invertible": "it has an inverse",
    "multiplicative": "the determinant of a product",
    "nonsingular": "its determinant is not 0",
    "order": "two places are the same, or one comes first",
    "power": "the laws of powers",
    "root": "the definition of the square root",
    "selection": "the places that are kept",
    "termwise": "comparing the terms",
    "trace_of_product": "the trace of a product of semidefinite matrices is not negative",
    "whole": "a size is a whole number",
}
# These are displayed, after this reason.
DISPLAYED = {
    "antisymmetry": "each side is at least the other",
    "below_trace": "a semidefinite matrix is at most its trace",
    "cancel": "only 0 has the norm 0",
    "diagonal": "the matrix is diagonal",
    "logarithm": "the logarithm of a product",
    "schwarz": "the Cauchy–Schwarz inequality",
    "spectrum": "the spectral theorem",
    "sylvester": "Sylvester's identity for determinants",
    "tangent": "the concavity of the logarithm",
}
# All the premises of these are side conditions.
CONDITIONAL = frozenset("invert tangent logarithm root exponential factor selection spectrum power".split())
# The search gives these reasons to steps that a reader takes without a word.
UNSAID = frozenset(
    [
        "a square",
        "by cases",
        "clearing denominators",
        "equal arguments",
        "factorising",
        "from two rules that overlap",
        "in this case",
        "it is definite",
        "it is not 0",
        "it is the inverse",
        "solving for it",
        "the blocks",
        "the induction hypothesis",
        "the unit's value",
        "adding the step to the induction hypothesis",
        "what one step adds",
        "the factor of one step",
        "the laws of sums",
        "distributing the sums",
        "splitting off the last step",
    ]
)
_DEEP = frozenset(["induction", "tangent", "schwarz", "spectrum"])


def is_deep(fact: Derived) -> bool:
    """Whether it rests on more than a reader would take for routine."""
    return any(own.rule in _DEEP for own in in_order([fact]))


def is_sum_of_parts(fact: Derived) -> bool:
    """Whether a combination needs no rewriting, but for the arithmetic of fractions."""
    return are_same(fact.expr, total((own.expr for own in fact.arguments[3]), fact.left.rows, fact.left.columns))


def core(fact: Derived) -> Derived:
    """The fact that this one only multiplies, transposes or renames."""
    while fact.rule in ("multiply", "transpose", "instance") or (fact.rule == "trace" and fact.relation == "=="):
        fact = next(fact.premises)
    return fact
