"""The display of one fact: its two sides, and between them what a reader needs to get from one to the other."""

from __future__ import annotations

from collections.abc import Callable

from symkernel.checker.expressions import Expr, identity, of_monomial
from symkernel.checker.facts import Fact, Statement
from symkernel.checker.nodes import Letter
from symkernel.checker.rewriting import Rewriter
from symkernel.derivations.proofs.formulas import Formulas
from symkernel.derivations.proofs.rules import core
from symkernel.language import building
from symkernel.language.sorts import NUMBER
from symkernel.language.terms import Term
from symkernel.provers.derived import Derived, by
from symkernel.provers.showing import forms
from symkernel.provers.showing.tidying import are_same
from symkernel.typeset.document import Chain, Step, equation

_LONGEST_MIDDLE = 70
_OF_MATRICES = {">=": "psd", ">": "pd"}


def stated(formulas: Formulas, statement: Statement, sides: tuple[Term, Term] | None = None) -> Chain:
    """The statement alone."""
    (left, right), relation = sides or formulas.sides(statement), statement.relation
    if relation == "!=" and not statement.left.is_number:
        return Chain(forms.called("det", NUMBER, forms.subtracted(left, right)), [Step("!=", building.ZERO)])
    if not statement.left.is_number:
        return Chain(left, [Step(_OF_MATRICES.get(relation, relation), right)])
    if ">" in relation and formulas.is_turned(right):
        return Chain(right, [Step(relation.replace(">", "<"), left)])
    return Chain(left, [Step(relation, right)])


def worked(formulas: Formulas, fact: Derived, is_cited: Callable[[Derived], bool]) -> Chain:
    """A combination, or a sign that is plain from its form."""
    parts, rules = fact.arguments[3:] if fact.rule == "combine" else ((fact,), ())
    parts = [own for own in parts if not are_same(own.left, own.right)]
    if fact.relation == "==":
        return _equation(formulas, fact, parts, rules, is_cited)
    signs = [own for own in parts if own.relation != "=="]
    if fact.relation == "!=" or (signs and all(map(is_cited, signs)) and len(signs) < 3):
        return stated(formulas, fact)
    start = formulas.difference(fact)
    squares = forms.added([formulas.part(own, is_cited) for own in signs])
    if squares == start or set(forms.summands(squares)) == set(forms.summands(start)):
        return stated(formulas, fact)
    relation = fact.relation if fact.left.is_number else _OF_MATRICES[fact.relation]
    return Chain(start, [Step("==", squares), *[Step(relation, building.ZERO)] * bool(signs)])


def _is_plain_multiple(fact: Derived) -> bool:
    if fact.rule != "multiply":
        return fact is core(fact) or _is_plain_multiple(next(fact.premises))
    left, inner, right = fact.arguments
    return all(
        own.is_unit or own == identity(own.rows) or -own == identity(own.rows) for own in (left, right)
    ) and _is_plain_multiple(inner)


def _equation(
    formulas: Formulas,
    fact: Derived,
    parts: list[Derived],
    rules: tuple[Derived, ...],
    is_cited: Callable[[Derived], bool],
) -> Chain:
    left, right = formulas.sides(fact)
    if not all(map(_is_plain_multiple, parts)) and not any(own.reason == "multiplying out" for own in map(core, parts)):
        zeros = forms.added([formulas.part(own, is_cited) for own in _flattened(parts, is_cited)])
        if forms.length(zeros) <= _LONGEST_MIDDLE:
            return equation(forms.subtracted(left, right), zeros, building.ZERO)
    middles = []
    if not parts and fact.left.letter is None:
        common = Rewriter(rules).rewritten(fact.left)[0]
        is_reached = are_same(common, Rewriter(rules).rewritten(fact.right)[0])
        middles = [formulas.expanded(common)] if is_reached else []
        if any(own.uses("diff", "expect") for own in (left, right)):
            middles = [formulas.expanded(fact.left), *middles, formulas.expanded(fact.right)]
    middles = [
        own for own in dict.fromkeys(middles) if own not in (left, right) and forms.length(own) <= _LONGEST_MIDDLE
    ]
    return equation(left, *middles, right)


def _flattened(parts: list[Derived], is_cited: Callable[[Derived], bool]) -> list[Derived]:
    """In place of a multiple of a sum that is not displayed, the multiples of its parts."""
    found = []
    for part in parts:
        inner = part.arguments[1] if part.rule == "multiply" else part
        if inner.rule != "combine" or is_cited(inner) or inner.arguments[4] or len(inner.arguments[3]) < 2:
            found.append(part)
        elif inner is part:
            found += inner.arguments[3]
        else:
            found += [by("multiply", part.arguments[0], own, part.arguments[2]) for own in inner.arguments[3]]
    return found


def solved(fact: Derived) -> tuple[Letter, Expr] | None:
    """If the fact gives a named number as a multiple of one atom: that atom, and its value by the name."""
    name = fact.left.letter
    if fact.relation != "==" or name is None or name.kind != "let" or len(fact.right.terms) != 1:
        return None
    (((monomial, word), c),) = fact.right.terms.items()
    atoms = [(atom, k) for atom, k in monomial if atom.kind != "unit"]
    if word or len(atoms) != 1 or atoms[0][1] != 1 or not name.free & set(fact.context):
        return None
    factor = of_monomial(tuple(pair for pair in monomial if pair not in atoms), c)
    return atoms[0][0], factor**-1 * fact.left


def restated_as(goal: Statement, fact: Derived) -> Derived:
    """The fact with the goal's own two sides."""
    if (fact.left, fact.right) == (goal.left, goal.right):
        return fact
    arguments = fact.arguments[3:] if fact.rule == "combine" and not fact.cites else ((fact,), ())
    return Derived(
        Fact(goal, fact.context), "combine", (goal.left, goal.relation, goal.right, *arguments), 0, fact.reason
    )
