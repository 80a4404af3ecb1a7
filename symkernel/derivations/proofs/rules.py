"""How a reader meets each rule of the checker: not at all, by its name, or as a line of its own."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from symkernel.checker.expressions import Expr, Monomial, total
from symkernel.checker.nodes import ONE, Letter
from symkernel.provers.derived import Derived, in_order
from symkernel.provers.showing.tidying import are_same

# How these are shown depends on what they are applied to.
BY_THEIR_ARGUMENTS = ("combine", "definition", "split", "advance", "suppose", "selection")
# These are arguments of their own.
STRUCTURED = ("cases", "induction", "attained", "discharge")
# These are taken silently within the step that uses them.
SILENT = (
    *("multiply", "transpose", "symmetric", "trace", "positive", "square", "scale", "congruent", "instance"),
    *("definite", "regular", "distribute", "factor", "invert", "invertible", "nonsingular"),
)
# These are named in that step.
NAMED = {
    "absurd": "this cannot be",
    "add_up": "summing",
    "angles": "the addition formulas",
    "bounded": "the largest is at least each term",
    "exchange": "exchanging the sums",
    "exponential": "the exponential undoes the logarithm",
    "factorwise": "the trace and determinant of a Kronecker product",
    "logarithm": "the logarithm of a product",
    "mixed_product": "the mixed-product rule",
    "multiplicative": "the determinant of a product",
    "order": "comparing the places",
    "power": "the laws of powers",
    "root": "the definition of the square root",
    "termwise": "comparing the terms",
    "trace_of_product": "the trace of a product of semidefinite matrices is not negative",
    "whole": "a size is a whole number",
}
# These are displayed, after this reason.
DISPLAYED = {
    "antisymmetry": "each side is at least the other",
    "arithmetic": "real arithmetic (checked only by z3)",
    "below_trace": "a semidefinite matrix is at most its trace",
    "cancel": "the squared norm of the left side is 0",
    "diagonal": "the matrix is diagonal",
    "schwarz": "the Cauchy–Schwarz inequality",
    "spectrum": "the spectral theorem",
    "sylvester": "Sylvester's identity for determinants",
    "tangent": "the concavity of the logarithm",
}
# All the premises of these are side conditions.
CONDITIONAL = ("invert", "tangent", "logarithm", "root", "exponential", "factor", "spectrum", "power")
# The definition of a letter of such a kind is named in these words.
DEFINITIONS = {
    "inverse": "Penrose's equations",
    "coordinates": "Penrose's equations",
    "eigenvectors": "the eigenvectors are orthonormal",
    "indicator": "an indicator is 0 or 1",
}
OF_REGULARITY = {
    "regular": "the matrix is definite",
    "invertible": "it has an inverse",
    "nonsingular": "its determinant is not 0",
}
SUMMED_HYPOTHESIS = "summing the hypothesis"
MULTIPLYING = "multiplying out"
# The search gives these reasons to steps that a reader takes without a word.
UNSAID = frozenset(
    [
        "a square",
        "each entry is 1",
        "an absolute value",
        "the piece that applies",
        "Sylvester's identity",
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
        "the places that are kept",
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


def pieces(expr: Expr) -> list[str]:
    """The names of the functions in it that are made of linear pieces."""
    return sorted({own.args[0] for own in expr.letters if _is_piecewise(own)})


def _is_piecewise(atom: Letter) -> bool:
    return atom.kind == "function" and atom.args[0] in ("abs", "max", "min", "clip")


def _monomials(expr: Expr) -> Iterator[Monomial]:
    """Those in the arguments of such functions."""
    for own in (argument for atom in expr.letters if _is_piecewise(atom) for argument in atom.args[1]):
        yield from (*(monomial for monomial, _ in own.terms), *_monomials(own))


def is_plain_from_graphs(fact: Derived) -> bool:
    """Whether it is linear in such functions, in their arguments, and in any other plain atoms."""
    if not fact.left.is_number or not pieces(fact.expr):
        return False
    inner = set(_monomials(fact.expr))
    are_linear = (own in inner or sum(abs(k) for _, k in own) <= 1 for own, _ in fact.expr.terms)
    return all(are_linear) and all(_is_piecewise(own) for own in fact.expr.letters if own.kind == "function")


def outer_premises(fact: Derived) -> Iterator[Derived]:
    """What a fact rests on, other than the definitions of such functions and cases that it has itself gone through."""
    done, pending = {fact}, [fact]
    while pending:
        for own in pending.pop().premises:
            is_inner = not own.context <= fact.context or (
                own.rule != "hypothesis" and own.rule != "suppose" and _is_of_pieces(own)
            )
            if own not in done:
                done.add(own)
                pending += [own] * is_inner
                yield from [own] * (not is_inner)


def _is_of_pieces(fact: Derived) -> bool:
    return is_plain_from_graphs(fact) or any(own.kind == "indicator" for own in fact.expr.letters)


def premises_that_matter(fact: Derived) -> Iterable[Derived]:
    if fact.rule == "cancel":
        return _beneath_traces(fact)
    return fact.arguments[:1] if fact.rule == "definite" else fact.premises


def _beneath_traces(fact: Derived) -> Iterator[Derived]:
    """What it rests on, other than the expansion of a squared norm."""
    for own in fact.premises:
        is_expansion = own.rule in (*SILENT, "antisymmetry") or (own.rule == "combine" and own.left.is_number)
        yield from _beneath_traces(own) if is_expansion else [own]


def core(fact: Derived) -> Derived:
    """The fact that this one only multiplies, transposes or renames."""
    while fact.rule in ("multiply", "transpose", "instance") or (fact.rule == "trace" and fact.relation == "=="):
        fact = next(fact.premises)
    return fact


def is_of_rank_one(expr: Expr) -> bool:
    """Whether one of its terms is a column times a row."""
    return any(letter.rows is ONE for _, word in expr.terms for letter in word)


def inversion(fact: Derived) -> str:
    """How the inverse that the fact gives was found. Woodbury's formula has another name for an update of rank one."""
    if not fact.reason.endswith(("formula", "blocks", "product")):
        return MULTIPLYING
    is_update = fact.reason.startswith("Woodbury") and is_of_rank_one(fact.right)
    return f"{'the Sherman–Morrison formula' if is_update else fact.reason} (checked by {MULTIPLYING})"
