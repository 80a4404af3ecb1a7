"""An equation between sums, from multiples of an equation that is assumed at each place or pair of places."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import permutations

from symkernel.checker.binding import indices_in, substituted
from symkernel.checker.expressions import Expr, number, of_monomial
from symkernel.checker.facts import Statement
from symkernel.checker.letters import end
from symkernel.checker.nodes import Index, Letter
from symkernel.provers.algebra.knowledge import Effort, Knowledge, restated, times
from symkernel.provers.algebra.shapes import plain, quotient
from symkernel.provers.derived import Derived, by
from symkernel.provers.tactics.sums.flattening import concluded, flattened, shows_sums
from symkernel.provers.tactics.sums.inside import new_index
from symkernel.provers.tactics.sums.opening import added_up, opened, terms_of

_MOST_MULTIPLES = 6


def _is_filter(atom: Letter) -> bool:
    return atom.kind == "indicator" or (atom.kind == "closed" and all(plain(x).kind == "basis" for x in atom.args[0]))


def _multipliers(knowledge: Knowledge, form: Expr, fact: Derived, indices: list[Index]) -> Iterator[Expr]:
    """Those that make a term of the hypothesis, without its filters, one of the form's."""
    for part in (own for term in terms_of(form) for own in opened(knowledge, term, None, tuple(indices))):
        for order in permutations(part.loops) if len(part.loops) == len(indices) else ():
            if all(at.space is own.space for (at, _), own in zip(order, indices)):
                ((above, _),) = substituted(part.body, {at: own for (at, _), own in zip(order, indices)}).terms
                for below, _ in fact.expr.terms:
                    below = tuple(pair for pair in below if not _is_filter(pair[0]))
                    if any({*indices} <= x.free for x, _ in below) and (found := quotient(above, below)) is not None:
                        yield of_monomial(tuple(pair for pair in found if not pair[0].free.isdisjoint(indices)))


def by_summed_hypotheses(knowledge: Knowledge, statement: Statement, effort: Effort) -> Derived | None:
    assumed = [own for own in knowledge.universal if own.rule == "hypothesis" and own.relation == "=="]
    assumed += knowledge.notes.get("assumed of each", ())
    assumed = [own for own in assumed if own.expr.is_number and len(own.context - knowledge.context) == 2]
    if not assumed or not statement.expr.is_number or knowledge.notes.get("summed") or not shows_sums(statement.expr):
        return None
    aside = knowledge.fork()
    # Their own instances would rewrite them to nothing.
    aside.universal, aside.notes["inside"], aside.notes["flat"] = (
        [x for x in aside.universal if x not in assumed],
        {},
        {},
    )
    aside.notes["summed"], flat = True, flattened(aside, statement.expr)
    for fact in assumed:
        old, new = sorted(indices_in(tuple(fact.context)) - knowledge.context, key=lambda own: own.key), list[Index]()
        for at in old:
            new.append(new_index(aside, at.space, fact, *new))
        fact = by("instance", fact, tuple(old), tuple(new), reason=fact.reason)
        for factor in list(dict.fromkeys(_multipliers(aside, flat.right, fact, new)))[:_MOST_MULTIPLES]:
            whole = added_up(times(factor, fact), [(at, end(at.space)) for at in new], "summing the hypothesis")
            simple = flattened(aside, whole.expr)
            aside.learn(restated(Statement(simple.right, "=="), whole, times(number(-1), simple)))
    if statement.relation == "==":
        return concluded(aside, statement)
    fact_ = aside.prove(Statement(flat.right, statement.relation), effort)
    return fact_ and restated(statement, flat, fact_)
