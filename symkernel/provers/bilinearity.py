"""Proofs for every n, in any inner-product space: both sides in normal form, and squared norms for the signs."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress

from symkernel.language.building import FALSE, conjunction, conjuncts, each, word
from symkernel.language.definitions import filled
from symkernel.language.sorts import NUMBER
from symkernel.language.substitution import bound_variable, free_in, substitute
from symkernel.language.terms import Term, Variable
from symkernel.problems.goal import Goal
from symkernel.provers.formulas import Names, definedness
from symkernel.provers.implied import implied_by
from symkernel.provers.lemmas import MEMBERS_ARE_WHOLE, in_order
from symkernel.provers.loops import universal
from symkernel.provers.member_terms import KEPT_WORDS, MemberTerms
from symkernel.provers.members import Expander, meaning_of
from symkernel.provers.record import Definition, Proof, StuckError, VacuousError
from symkernel.provers.solver import leanest, prove_by_z3
from symkernel.provers.words import in_words


def by_bilinearity(goal: Goal, known: Sequence[Term]) -> Proof:
    """For functions that all lie in the metric's space. `known` are further true statements about the problem."""
    hypotheses, names = list[Term](), Names(goal.terms)
    for hypothesis in conjuncts(conjunction([*known, *(own.term for own in goal.hypotheses)])):
        with suppress(StuckError):  # Leaving a hypothesis out can only make the proof harder.
            hypotheses += conjuncts(in_words(hypothesis, KEPT_WORDS))
    claims = [universal(part, "members") or ([], part) for part in conjuncts(in_words(goal.conclusion, KEPT_WORDS))]
    members = [names.fresh("p", "pqrs") for _ in range(max(2, *(len(variables) for variables, _ in claims)))]
    implied = implied_by(hypotheses, members[0], members[1])
    expander = Expander(equal_weights=implied.equal_weights, orthogonal=implied.orthogonal_errors)
    terms = MemberTerms(expander, members, names, has_nonnegative_weights=implied.nonnegative_weights)
    context = [MEMBERS_ARE_WHOLE]
    for hypothesis in hypotheses:
        with suppress(StuckError):
            context.append(terms.statement(hypothesis))
    restated = [terms.statement(substitute(body, dict(zip(variables, members)))) for variables, body in claims]
    wanted = conjunction([*map(definedness, restated), *restated])
    if prove_by_z3("", context, FALSE):
        raise VacuousError
    title = "the claim follows"
    last = prove_by_z3(title, context, wanted) or prove_by_z3(title, context + terms.facts, wanted)
    if last is None:
        last = prove_by_z3(title, [*context, *terms.facts, *map(terms.sign_of, _squares(terms))], wanted)
        if last is None:
            reason = "it does not follow from bilinearity and the signs of squared norms"
            raise StuckError(reason, conjunction(restated))
        last = leanest(last)
    used = free_in([*last.assumptions, wanted])
    definitions = [Definition(name, meaning_of(part)) for part, name in terms.parts.items() if name in used]
    definitions += [Definition(bound, extreme) for extreme, bound in terms.extremes.items()]
    obligations = (*implied.obligations, last)
    return Proof(
        "bilinearity",
        "by expanding the inner products into sums over the members",
        in_order(["bilinearity", *(label for obligation in obligations for label in obligation.lemmas)]),
        definitions=tuple(definitions),
        restated=tuple(restated),
        obligations=obligations,
        squares=tuple((terms.squares[fact], fact.parts[0]) for fact in last.assumptions if fact in terms.squares),
        preliminaries=len(implied.obligations),
    )


def _squares(terms: MemberTerms) -> Iterator[Term]:
    """Squared norms, and sums of them with weights u and v that are not negative."""
    p, q = bound_variable("p", NUMBER), bound_variable("q", NUMBER)
    yield from map(filled, ["norm2(f)", "norm2(fe)", "Je"])
    for u, v in zip(terms.weightings(p), terms.weightings(q)):

        def total(text: str, *indices: Variable, u: Term = u, v: Term = v) -> Term:
            return word("sum", each(filled(text, p=p, q=q, u=u, v=v), *((own, word("members")) for own in indices)))

        yield total("u * norm2(f - fhat[p])", p)
        yield total("u * norm2(fhat[p])", p)
        yield total("u * v * norm2(fhat[p] - fhat[q])", p, q)
        yield word("norm2", total("u * (f - fhat[p])", p))
        yield total("u * norm2(fhat[p] - fe)", p)
        yield total("u", p)
