"""What an ensemble's hypotheses imply of its weights and its errors. The solver decides, so no spelling matters."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from itertools import product
from typing import NamedTuple

from symkernel.language.building import conjuncts
from symkernel.language.definitions import filled
from symkernel.language.substitution import substitute
from symkernel.language.terms import Term, Variable
from symkernel.provers.lemmas import MEMBERS_ARE_WHOLE
from symkernel.provers.loops import universal
from symkernel.provers.member_terms import MemberTerms
from symkernel.provers.members import Expander
from symkernel.provers.record import Obligation, StuckError
from symkernel.provers.solver import prove_by_z3


class Implied(NamedTuple):
    """`obligations` show each of the three that is true, unless a hypothesis states it outright."""

    equal_weights: bool
    nonnegative_weights: bool
    orthogonal_errors: bool
    obligations: tuple[Obligation, ...]


def implied_by(hypotheses: Sequence[Term], p: Variable, q: Variable) -> Implied:
    """What follows from the hypotheses, once those about all members are taken at two members p and q."""
    terms, facts, obligations = MemberTerms(Expander(), [p, q]), list[Term](), list[Obligation]()
    for hypothesis in hypotheses:
        variables, body = universal(hypothesis, "members") or ([], hypothesis)
        for members in product([p, q], repeat=len(variables)) if len(variables) <= 2 else ():
            for part in conjuncts(substitute(body, dict(zip(variables, members)))):
                with suppress(StuckError):
                    facts.append(terms.statement(part))

    def follows(title: str, text: str, subject: str, *known: str) -> bool:
        claim, about = (terms.statement(filled(own, p=p, q=q)) for own in (text, f"{subject} == 0"))
        if claim in facts:
            return True
        usable = [fact for fact in facts if fact.free.isdisjoint({p, q} - claim.free)]
        if not any(about.parts[0] in fact.walk() for fact in usable):
            return False
        context = [MEMBERS_ARE_WHOLE, *(filled(own, p=p, q=q) for own in known), *usable]
        obligations.extend(filter(None, [found := prove_by_z3(title, context, claim)]))
        return found is not None

    is_equal = follows("the weights are equal", "w[p] == 1/n", "w[p]", "1 <= p <= n")
    is_nonnegative = is_equal or follows("no weight is negative", "w[p] >= 0", "w[p]", "1 <= p <= n")
    # An inner product is symmetric, so it is enough to take the earlier member first.
    inner = "inner(f - fhat[p], f - fhat[q])"
    is_orthogonal = follows(
        "the errors are orthogonal", f"not p < q or {inner} == 0", inner, "1 <= p <= q - 1 <= n - 1"
    )
    return Implied(is_equal, is_nonnegative, is_orthogonal, tuple(obligations))
