"""Leave one number of an instance open, and solve for it exactly.

This builds instances that meet tight hypotheses, such as an equation, and finds a failure in a narrow window.
"""

from __future__ import annotations

from contextlib import suppress
from itertools import islice
from random import Random

from symkernel.errors import LimitError, UndecidedError
from symkernel.evaluation.data import Datum, as_datum
from symkernel.language.sorts import NUMBER
from symkernel.language.terms import Term, Variable
from symkernel.problems.outcomes import Outcome, outcomes
from symkernel.searching.instance import Instance, Value
from symkernel.searching.proposals import Proposer
from symkernel.searching.strategy import Path
from symkernel.spaces.constants import scalar_term

_UNKNOWN = Variable("#unknown")
_MOST_PIECES = 12


def solved(proposer: Proposer, instance: Instance, outcome: Outcome, draw: Random) -> Instance | None:
    """The instance with one number changed so that the claim fails, or at least so that its hypotheses are met."""
    space, slots = proposer.space, _slots(proposer, instance)
    formulas = [space.goal.conclusion, *(source for source in space.problem.sources if isinstance(source, Term))]
    is_solvable, is_excluded = all(map(_is_algebraic, formulas)), outcome.result == "excluded"
    if not slots or not (is_solvable or is_excluded):
        return None
    (variable, path), best = draw.choice(slots), None

    def having(datum: Datum) -> Instance:
        return instance.with_value(variable, _put(instance.values[variable], path, datum))

    opened = having(_UNKNOWN)
    pieces = outcomes(space.goal_at(opened), space.setting(opened), hypotheses_only=not is_solvable)
    with suppress(UndecidedError, LimitError):
        for point, _, found in islice(pieces, _MOST_PIECES):
            if found.result == "false" or (found.result == "true" and is_excluded):
                best = having(as_datum(scalar_term(point[_UNKNOWN.name])))
            if found.result == "false":
                break
    return best


def _is_algebraic(term: Term) -> bool:
    """Whether its functions keep rationals rational, but for square roots, which can be solved for as well."""
    return all(word.scalar is None or word.scalar.is_rational or word.name == "sqrt" for word in term.words)


def _slots(proposer: Proposer, instance: Instance) -> list[tuple[Variable, Path]]:
    """The numbers to choose among. A symbol is there four times, since a tight hypothesis is most often about one."""
    slots = [(own.variable, path) for own in proposer.in_turn for path in own.slots(instance.values[own.variable])]
    named, parts = ([slot for slot in slots if slot[0].role == role] for role in ("symbol", "part"))
    return [slot for slot in named if slot[0].sort == NUMBER] * 3 + named + parts


def _put(value: Value, path: Path, datum: Datum) -> Value:
    """The value with the datum at the end of the path."""
    if not path:
        return datum
    items = list(value)
    items[path[0]] = _put(items[path[0]], path[1:], datum)
    return tuple(items)
