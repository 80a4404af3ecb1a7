"""A proof for every size: the search finds a certificate, and the checker replays it."""

from __future__ import annotations

import json
from collections.abc import Callable, Sequence
from contextlib import suppress

from symkernel.checker.nodes import RejectedError
from symkernel.checker.reading.kernels import IS_FINITE
from symkernel.checker.reading.statements import MissingHypothesesError
from symkernel.checker.replay import replay
from symkernel.deadline import OutOfTimeError
from symkernel.errors import LimitError
from symkernel.language.definitions import filled
from symkernel.language.terms import Term
from symkernel.language.text import text_of
from symkernel.problems.goal import Goal
from symkernel.provers.failures import StuckError, VacuousError
from symkernel.provers.record import Proof
from symkernel.provers.search import ContradictionError, Found, find_proof

# What may be assumed, given what the checker's model lacks. It raises StuckError if one of those may not be.
Supply = Callable[[Sequence[Term]], Sequence[Term]]
# What may be assumed to make the claim's terms defined, given the conditions that the search suggests.
Remedy = Callable[[Sequence[Term]], Sequence[Term]]
_MOST_ATTEMPTS = 8


def general_proof(goal: Goal, supply: Supply, remedy: Remedy, earlier: Sequence[Proof] = ()) -> Proof:
    """Raises StuckError if there is none, and VacuousError if nothing meets the hypotheses."""
    extra, lemmas = tuple[Term, ...](), [proof.found for proof in earlier if proof.theorem is not None]
    if goal.conclusion.uses("phi") and filled(IS_FINITE) not in goal.terms[1:]:
        with suppress(StuckError):  # The checker knows less of the features if the rank may be infinite.
            extra = tuple(supply([filled(IS_FINITE)]))
    for _ in range(_MOST_ATTEMPTS):
        assumed = goal.also_assuming(extra)
        try:
            return _replayed(goal, extra, find_proof(goal.conclusion, assumed.context, lemmas))
        except MissingHypothesesError as error:
            stuck = StuckError(f"a proof needs {' and '.join(map(text_of, error.terms))}")
            further = supply(error.terms)
        except StuckError as error:
            stuck, further = error, remedy(error.conditions) if error.may_be_undefined or error.conditions else ()
        except RejectedError as error:
            raise StuckError(str(error)) from None
        except ContradictionError:
            raise VacuousError(extra) from None
        if not (new := [term for term in dict.fromkeys(further) if term not in assumed.terms[1:]]):
            break
        extra = (*extra, *new)
    raise stuck


def attempted_proof(goal: Goal, supply: Supply, remedy: Remedy, earlier: Sequence[Proof] = ()) -> Proof:
    """As `general_proof`, but every other failure is a StuckError too, so a verb can go on to compute or to refute."""
    try:
        return general_proof(goal, supply, remedy, earlier)
    except (StuckError, VacuousError):
        raise
    except OutOfTimeError:
        raise StuckError("time ran out during the proof. Allow more with seconds") from None
    except (LimitError, MemoryError, RecursionError):
        raise StuckError("the search for one grew too large") from None
    except Exception as fault:
        raise StuckError(
            f"the search for one had an internal fault ({type(fault).__name__}). Please report it"
        ) from fault


def _replayed(goal: Goal, extra: tuple[Term, ...], found: Found) -> Proof:
    """The checker gets only what a file would hold, so nothing that the search built can reach it."""
    entries = json.dumps(found.entries, separators=(",", ":"))
    try:
        theorem = replay(goal.conclusion, goal.also_assuming(extra).context, json.loads(entries))
    except RejectedError as error:
        raise StuckError(f"the checker rejects what the search found ({error}). Please report it") from None
    proof = Proof("certificate", goal, found.summary, extra, theorem.rests_on, theorem, entries, tuple(found.questions))
    vars(proof)["found"] = found  # They need not be rebuilt in this process.
    return proof
