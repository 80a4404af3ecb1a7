"""Changing the givens of an instance so that it meets hypotheses which a drawn one seldom does.

A hypothesis that is affine in one given is solved for it. That it is affine, and its slopes, are read off its values
at a few places, so macros and words need no rules here. Every result is tested like any other instance.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial

from flint import fmpq

from symkernel.deadline import require_time
from symkernel.errors import InputError, UndecidedError, UndefinedError
from symkernel.evaluation.data import are_rational
from symkernel.exact.deciding.signs import at_rising_precision
from symkernel.exact.matrices.definiteness import is_definite, is_semidefinite
from symkernel.exact.matrices.matrix import Matrix
from symkernel.language.building import conjuncts, links, related
from symkernel.language.operators import COMPARE
from symkernel.language.terms import Term
from symkernel.problems.outcomes import Outcome, closed_outcome, evaluator_for
from symkernel.searching.affine import Form, step_meeting
from symkernel.searching.instance import Instance
from symkernel.searching.matrices import drawn_semidefinite
from symkernel.searching.numbers import Draw, rationals
from symkernel.searching.requirements import DEFINITENESS, Requirement, requirements
from symkernel.searching.space import SearchSpace
from symkernel.searching.strategy import Row, Strategy

_MOST_COORDINATES = 40
_FACTORS = rationals("1/4 1/100 10")
_Slopes = list[tuple[Requirement, list[Row]]]


class Builder:
    """It takes the hypotheses link by link, and changes one given for each link that is not met."""

    def __init__(self, space: SearchSpace, strategies: Sequence[Strategy]) -> None:
        self.space = space
        self._givens = [own for own in strategies if own.variable in space.context.declarations]
        split = [own._replace(term=link) for own in space.goal.hypotheses for link in _single_links(own.term)]
        self._goal = space.goal.assuming(split)

    def built(self, instance: Instance, outcome: Outcome, draw: Draw) -> Instance | None:
        """An instance like this excluded one that meets every hypothesis, or None."""
        unmet = outcome.unmet
        if unmet is None or not unmet.stated or not any(own.variable in unmet.term.free for own in self._givens):
            return None
        with suppress(InputError):
            place = self._links_met(instance)
            while place < len(self._goal.hypotheses):
                tried = ((other, self._links_met(other)) for other in self._attempts(instance, place, draw))
                if (better := next((pair for pair in tried if pair[1] > place), None)) is None:
                    return None
                instance, place = better
            return instance
        return None

    def _links_met(self, instance: Instance) -> int:
        """How many links are met before the first that is not. It is -1 if that cannot be told."""
        require_time()
        goal = self.space.goal_at(instance, self._goal)
        outcome = closed_outcome(goal, self.space.setting(instance), hypotheses_only=True)
        if outcome.unmet is not None:
            return goal.hypotheses.index(outcome.unmet)
        return len(goal.hypotheses) if outcome.result == "true" else -1

    def _attempts(self, instance: Instance, place: int, draw: Draw) -> Iterator[Instance]:
        """Instances that may meet the link in this place: by solving for a given, and then by a change of its scale."""
        hypotheses = self._goal.hypotheses[: place + 1]
        if not hypotheses or not hypotheses[-1].stated or hypotheses[-1].term.marks == ("!=",):
            return
        # A given that the earlier hypotheses say least about is the safest to change.
        givens = [own for own in self._givens if own.variable in hypotheses[-1].term.free]
        draw.shuffle(givens)
        givens.sort(key=lambda own: sum(own.variable in earlier.term.free for earlier in hypotheses))
        starts = [(own, own.coordinates(instance.values[own.variable], instance)) for own in givens]
        starts = [(own, start) for own, start in starts if start and are_rational(start)]
        for own, start in starts:
            terms = [each.term for each in hypotheses if each.stated and own.variable in each.term.free]
            for step in _steps(self._slopes(instance, own, start, terms), len(start), draw):
                yield _placed(instance, own, _moved(start, step))
        if not any("==" in term.marks for term in hypotheses[-1].term.walk()):
            for own, start in starts:
                yield from (_placed(instance, own, tuple(factor * entry for entry in start)) for factor in _FACTORS)

    def _slopes(self, instance: Instance, own: Strategy, start: Row, terms: list[Term]) -> _Slopes:
        """Each requirement that is affine in the given, with the slopes of each of its entries."""

        def asked(step: Sequence[int], term: Term) -> list[Requirement]:
            moved = _placed(instance, own, _moved(start, step))
            evaluator = evaluator_for(term, self.space.goal_at(moved), self.space.setting(moved))
            return requirements(evaluator, term, own.variable)

        def values(step: Sequence[int], term: Term, like: list[Requirement]) -> list[Matrix]:
            found = [each.value for each in at_rising_precision(partial(asked, step, term), patient=False)]
            if [value.shape for value in found] != [each.value.shape for each in like]:
                raise UndecidedError("the rounds of a loop depend on the given")
            if not all(are_rational(value.entries) for value in found):
                raise UndecidedError("only rationals are solved for")
            return found

        count, result = len(start), _Slopes()
        for term in reversed(terms) if count <= _MOST_COORDINATES else ():
            with suppress(InputError, UndecidedError, UndefinedError):
                base = at_rising_precision(partial(asked, [0] * count, term), patient=False)
                if not base or not all(are_rational(each.value.entries) for each in base):
                    continue
                line = [3 + place * place for place in range(count)]
                ahead, behind = values(line, term, base), values([-entry for entry in line], term, base)
                kept = [k for k, each in enumerate(base) if (ahead[k] + behind[k] - each.value - each.value).is_zero()]
                units = [values([int(i == j) for j in range(count)], term, base) for i in range(count if kept else 0)]
                result += [(base[k], list(zip(*((unit[k] - base[k].value).entries for unit in units)))) for k in kept]
            if not result:
                break  # The link that is not met comes first, and is not affine.
        return result


def _single_links(statement: Term) -> Iterator[Term]:
    for part in conjuncts(statement):
        is_chain = part.word is COMPARE and len(part.marks) > 1
        yield from (related(*link) for link in links(part)) if is_chain else [part]


def _moved(start: Row, step: Sequence[fmpq | int]) -> Row:
    return tuple(entry + change for entry, change in zip(start, step))


def _placed(instance: Instance, own: Strategy, coordinates: Row) -> Instance:
    return instance.with_value(own.variable, own.at(coordinates, instance))


def _steps(slopes: _Slopes, count: int, draw: Draw) -> Iterator[list[fmpq]]:
    """Changes of the coordinates that meet the requirements.

    A matrix that is not semidefinite is set equal to a drawn one, then to a small one, and then is only shifted.
    """
    equations, bounds, indefinite = list[Form](), list[Form](), _Slopes()
    for requirement, rows in slopes:
        relation, value = requirement
        if relation not in DEFINITENESS:
            forms = [Form(entry, row, relation == ">") for entry, row in zip(value.entries, rows)]
            (equations if relation == "==" else bounds).extend(forms)
        elif not (is_definite if relation == "pd" else is_semidefinite)(value):
            indefinite.append((requirement, rows))
    for attempt in range(3 if indefinite else 1 if slopes else 0):
        wanted = list(equations)
        for (relation, value), rows in indefinite:
            if attempt < 2:
                target = drawn_semidefinite(draw, value.height, is_definite=relation == "pd")
                target = target.scaled(1 / (1 + 2 * sum(target.diagonal()))) if attempt else target
            else:
                target = value.shifted(1 + max(sum(map(abs, row)) for row in value.rows()))
            wanted += map(Form, (value - target).entries, rows)
        if (step := step_meeting(wanted, bounds, count, draw)) is not None:
            yield step
