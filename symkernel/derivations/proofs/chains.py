"""The display of one fact: its two sides, and between them what a reader needs to get from one to the other."""

from __future__ import annotations

from collections.abc import Callable

from symkernel.checker.expressions import Expr, identity, number, of_monomial
from symkernel.checker.facts import Fact, Statement
from symkernel.checker.nodes import Letter
from symkernel.checker.rewriting import Rewriter
from symkernel.derivations.proofs.abbreviations import rewritten
from symkernel.derivations.proofs.formulas import Formulas
from symkernel.derivations.proofs.parts import Parts
from symkernel.derivations.proofs.rules import MULTIPLYING, core, is_of_rank_one
from symkernel.language import building
from symkernel.language.canonical import Key, canonical
from symkernel.language.sorts import NUMBER
from symkernel.language.terms import Term
from symkernel.provers.algebra.shapes import plain
from symkernel.provers.derived import Derived, by
from symkernel.provers.showing import forms
from symkernel.provers.showing.grouping import common_factor
from symkernel.typeset.document import Chain, Step, equation

_LONGEST_MIDDLE = 60
# The checker works these words out as it reads them, so no fact says what they come to.
_WORKED_BY_THE_READER = ("diff", "expect", "share", "projection")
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
    parts = [own for own in parts if not formulas.are_same(own.left, own.right)]
    if fact.relation == "==":
        return _equation(formulas, fact, _flattened(parts, is_cited), rules, is_cited)
    signs = [own for own in parts if own.relation != "=="]
    if fact.relation == "!=" or (1 < len(signs) < 4 and all(map(is_cited, signs))):
        return stated(formulas, fact)
    start, squares = formulas.difference(fact), Parts(formulas, is_cited).sum(signs)
    if _summands(squares) == _summands(start):
        squares = Parts(formulas, is_cited, opens_all=True).sum(signs)
    is_same = _summands(squares) == _summands(start)
    if is_same or (len(signs) == 1 and is_cited(signs[0]) and signs[0].right and signs[0].rule != "suppose"):
        return stated(formulas, fact)
    relation = fact.relation if fact.left.is_number else _OF_MATRICES[fact.relation]
    return Chain(start, [Step("==", squares), *[Step(relation, building.ZERO)] * bool(signs)])


def _is_short(term: Term) -> bool:
    """The matrix of an inverse does not count, since a long one gets a name."""
    return (
        forms.length(rewritten(term, lambda own: building.ONE if own.is_word("inv", "pinv") else None))
        <= _LONGEST_MIDDLE
    )


def _summands(term: Term) -> set[Key]:
    return {canonical(own) for each in forms.summands(term) for own in forms.summands(each)}


def is_plain_multiple(fact: Derived) -> bool:
    """Whether it is a fact that is cited, times no more than a unit."""
    if fact.rule != "multiply":
        return fact is core(fact) or is_plain_multiple(next(fact.premises))
    left, inner, right = fact.arguments
    are_plain = (own.is_unit or own in (identity(own.rows), -identity(own.rows)) for own in (left, right))
    return all(are_plain) and is_plain_multiple(inner)


def solved_for_left(formulas: Formulas, fact: Derived) -> Chain:
    """An equation whose left side is one term, without the unit that tidying puts before it."""
    left, right = map(formulas.tidied, (fact.left, fact.right))
    factor = common_factor(left)[0] if common_factor(left)[0].is_unit else number(1)
    is_update = len(right.terms) == 2 and (fact.left.letter is None or is_of_rank_one(right))
    write = formulas.term_by_term if is_update else formulas.term
    return equation(formulas.term(factor**-1 * left), write(factor**-1 * right))


def _equation(
    formulas: Formulas,
    fact: Derived,
    parts: list[Derived],
    rules: tuple[Derived, ...],
    is_cited: Callable[[Derived], bool],
) -> Chain:
    if fact.left.letter and plain(fact.left.letter).kind == "inverse" and not formulas.is_claimed(fact):
        return solved_for_left(formulas, fact)
    left, right = formulas.sides(fact)
    cited = [own for own in parts if is_cited(core(own)) and core(own).reason != MULTIPLYING]
    if not all(is_plain_multiple(own) or own.left.is_number for own in cited) or (
        cited[1:] and not all(map(is_plain_multiple, cited))
    ):
        zeros = Parts(formulas, is_cited).sum(cited)
        if _is_short(zeros):
            return equation(forms.subtracted(left, right), zeros, building.ZERO)
    middles = []
    if not parts and fact.left.letter is None:
        common, other = (Rewriter(rules).rewritten(own)[0] for own in (fact.left, fact.right))
        is_new = not any(formulas.are_same(common, own) for own in (fact.left, fact.right))
        middles = [formulas.term(common)] if is_new and formulas.are_same(common, other) else []
    if not fact.right and formulas.is_claimed(fact):
        middles = [formulas.expanded(fact.left)]
    if any(own.uses(*_WORKED_BY_THE_READER) for own in (left, right)):
        middles = [formulas.expanded(fact.left), *middles, formulas.expanded(fact.right)]
    ends = canonical(left), canonical(right)
    kept = [own for own in middles if canonical(own) not in ends and _is_short(own)]
    return equation(left, *dict.fromkeys(kept), right)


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
    if word or len(atoms) != 1 or atoms[0][1] != 1 or atoms[0][0].kind != "closed" or not name.free & fact.context:
        return None
    factor = of_monomial(tuple(pair for pair in monomial if pair not in atoms), c)
    return atoms[0][0], factor**-1 * fact.left


def restated_as(formulas: Formulas, goal: Statement, fact: Derived) -> Derived:
    """The fact with the goal's own two sides, and without the last steps if these only restate it."""
    inner = fact
    while inner.rule == "combine" and not inner.cites:
        needed = [own for own in inner.premises if not formulas.are_same(own.left, own.right)]
        is_restated = len(needed) == 1 and needed[0].relation == goal.relation and needed[0].rule == "combine"
        if not is_restated or needed[0].cites or not formulas.are_same(needed[0].expr, goal.expr):
            break
        inner = needed[0]
    if (inner.left, inner.right) == (goal.left, goal.right):
        return inner
    arguments = inner.arguments[3:] if inner.rule == "combine" and not inner.cites else ((inner,), ())
    sides = goal.left, goal.relation, goal.right
    return Derived(Fact(goal, fact.context), "combine", (*sides, *arguments), 0, inner.reason)


def length(chain: Chain) -> int:
    return forms.length(chain.start) + sum(forms.length(step.term) for step in chain.steps)
