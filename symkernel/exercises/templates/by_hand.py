"""The steps of a small ridge problem that a paper leaves out and a student writes down: the inverse, and each k(u)."""

from __future__ import annotations

from functools import partial

from symkernel.derivations.quantities import explain, has_ridge
from symkernel.derivations.workings import Workings
from symkernel.language.building import list_of, word
from symkernel.language.definitions import filled
from symkernel.language.operators import APPLY, WHERE
from symkernel.language.terms import Term

_MOST_POINTS = 4
_SYSTEM, _INVERSE = filled("G + a*I"), filled("inv(G + a*I)")


def write_steps_by_hand(workings: Workings, term: Term) -> None:
    """They come before the workings of the term, which then need not repeat them."""
    setting = workings.setting
    if not term.uses("fit", "alpha", "alpha[]", "variance", "covariance") or WHERE in term.words:
        return
    if not 1 < setting.points.height <= _MOST_POINTS or setting.has_ridge_column or not has_ridge(workings):
        return
    workings.once(_INVERSE, partial(_inverse, workings))
    for part in term.walk():
        is_at_points = part.word is APPLY and part.sort.kind == "number" and not part.sort.is_function
        if is_at_points and part.parts[0].is_word("fit", "variance", "covariance") and not part.free:
            workings.once(("chain", part), partial(_at_points, workings, part))


def _inverse(workings: Workings) -> None:
    ledger = workings.ledger
    explain(workings, word("G"))
    workings.document.say("With the ridge on its diagonal, its inverse is")
    workings.show(ledger.chain(_INVERSE, filled("inv(M)", M=ledger.result(_SYSTEM))))


def _at_points(workings: Workings, term: Term) -> None:
    ledger, (head, *points) = workings.ledger, term.parts
    if len(points) != (2 if head.is_word("covariance") else 1):  # The arguments are the coordinates of one point.
        points = [list_of(points)]
    left, right = (filled("k(u)", u=point) for point in (points[0], points[-1]))
    if head.is_word("fit"):
        workings.prepare_for(head)
        form, parts = "left.T @ weights", {"left": left, "weights": filled("alpha[:]")}
    else:
        prior = filled("K(u, v)", u=points[0], v=points[-1])
        form, parts = "prior - left.T @ M @ right", {"prior": prior, "left": left, "M": _INVERSE, "right": right}
    values = {name: ledger.result(filled("I @ v", v=own) if name == "weights" else own) for name, own in parts.items()}
    for column in (left, right):
        workings.once(("chain", column), partial(workings.show, ledger.chain(column)))
    workings.show(ledger.chain(term, filled(form, **parts), filled(form, **values)), apart=True)
    workings.done.add(term)
