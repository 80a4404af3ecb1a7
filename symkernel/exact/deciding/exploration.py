"""Run a computation for every real value of its symbols.

It runs symbolically, with each question of sign answered at one sample point. The answers describe the set on which
it goes that way. Each answer in turn is then reversed and a new sample found, until the sets cover everything.
"""

from __future__ import annotations

from abc import abstractmethod
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from symkernel.deadline import require_time
from symkernel.errors import LimitError, UndecidedError, UndefinedError
from symkernel.exact.deciding.feasible import Point, find_point, is_on_a_line, linked
from symkernel.exact.deciding.quadratic import quadratic_form
from symkernel.exact.deciding.region import Region, normalised
from symkernel.exact.deciding.signs import is_identically_zero, sign_at
from symkernel.exact.matrices.definiteness import is_semidefinite
from symkernel.exact.numbers.case import ANY_SIGN, NONZERO, NULL, POSITIVE, Case, Constraint, current, mirrored
from symkernel.exact.numbers.column import Column
from symkernel.exact.numbers.logarithms import has_logarithms, without_logarithms
from symkernel.exact.numbers.printing import constraint_text, irreducible
from symkernel.exact.numbers.quotient import ONE, Quotient
from symkernel.exact.numbers.ring import Polynomial, Ring
from symkernel.exact.numbers.scalars import holds, rational_sign

Result = TypeVar("Result")
_MOST_CASES = 5_000
_FACTORED_TERMS = 300


class DependsError(UndecidedError):
    """The result differs between the values that meet this constraint and those that do not."""

    def __init__(self, constraint: Constraint) -> None:
        super().__init__(f"it depends on whether {constraint_text(constraint)}; say which with assume or values")
        self.constraint = constraint

    def __reduce__(self) -> tuple[type[UndecidedError], tuple[object, ...]]:
        """FLINT's polynomials do not pickle, and another process needs only the message."""
        return UndecidedError, self.args


class _SymbolicCase(Case):
    """Answers what is evident from the constraints so far, and leaves the rest to `_choose`."""

    def __init__(self, start: Sequence[Constraint]) -> None:
        super().__init__()
        self.region, self._start = Region(start), start
        self.path: list[Constraint] = []
        self._proved_batches: list[Constraint] = []
        self._on_logarithms: list[Constraint] = []  # These follow from the path, and are not yet on it.

    @abstractmethod
    def _choose(self, constraint: Constraint) -> bool:
        """Answer a question that the constraints so far leave open."""

    def test(self, constraint: Constraint) -> bool:
        ring, polynomial, signs, _ = constraint
        if type(polynomial) is Column:
            for proved in self._proved_batches:
                if proved[:3] == constraint[:3]:
                    self.log.append(proved)
                    return True
            return all(self.test(Constraint(ring, item, signs)) for item in polynomial.items)
        if polynomial.is_constant():
            return bool((rational_sign(polynomial.leading_coefficient()) if polynomial else NULL) & signs)
        constraint = normalised(constraint)
        ring, polynomial, signs, _ = constraint
        possible = self.region.signs(ring, polynomial)
        if possible & signs and possible & ~signs:
            if not ring.symbols:
                return bool(sign_at(Quotient(ring, polynomial), {}) & signs)
            if ring.has_atoms and is_identically_zero(Quotient(ring, polynomial)):
                return bool(signs & NULL)
            if (plain := without_logarithms(ring, polynomial)) is not None:
                answer = holds(plain, signs)
                self._on_logarithms.append((constraint if answer else constraint.negated())._replace(proved=True))
                return answer
            # A solver cannot work these out, but they would slow every question that has no logarithm in it.
            while self._on_logarithms and has_logarithms(ring):
                self._extend(self._on_logarithms.pop())
            answer = self._choose(constraint)
        else:
            answer = bool(possible & signs)
        self.log.append(constraint if answer else constraint.negated())
        return answer

    def evident_signs(self, ring: Ring, polynomial: Polynomial) -> int:
        if polynomial.is_constant():
            return ANY_SIGN
        known = normalised(Constraint(ring, polynomial, POSITIVE))
        signs = self.region.signs(known.ring, known.polynomial)
        if signs != ANY_SIGN:
            self.log.append(known._replace(signs=signs))
        return signs if known.signs == POSITIVE else mirrored(signs)

    def accept(self, constraint: Constraint) -> None:
        self.log.append(constraint)
        if type(constraint.polynomial) is Column:
            self._proved_batches.append(constraint)
        elif not constraint.polynomial.is_constant():
            self._extend(normalised(constraint))

    def known(self) -> list[Constraint]:
        constraints = [constraint for constraint in (*self._start, *self.path) if not constraint.proved]
        self.log += constraints
        return constraints

    def _extend(self, constraint: Constraint) -> None:
        self.region.add(constraint)
        self.path.append(constraint)


class SampleCase(_SymbolicCase):
    """Answers as at one point. A symbol that no constraint has mentioned is 1 there."""

    def __init__(self, start: Sequence[Constraint], point: Point) -> None:
        super().__init__(start)
        self.point: Point = defaultdict(lambda: ONE, point)

    def _choose(self, constraint: Constraint) -> bool:
        values = {name: self.point[name] for name in constraint.ring.symbols}
        answer = bool(sign_at(Quotient(constraint.ring, constraint.polynomial), values) & constraint.signs)
        self._extend(constraint if answer else constraint.negated())
        return answer


class GenericCase(_SymbolicCase):
    """Answers for almost all of the admissible values, and lists the exceptions as conditions."""

    keeps_pieces = True

    def __init__(self, admissible: Sequence[Sequence[Constraint]]) -> None:
        super().__init__([c for c in admissible[0] if all(c in piece for piece in admissible)])
        self._admissible = admissible

    def _is_possible(self, constraint: Constraint, *, on_the_path: bool = True) -> bool:
        """What was taken not to vanish may rule out a whole piece that is thin, such as c == 0 in c*e == 0."""
        try:
            for piece in self._admissible:
                is_thin = on_the_path and any(own.signs == NULL for own in piece)
                known = [*piece, *(own for own in self.path if own not in piece)] if is_thin else piece
                # A piece that the path has emptied may show that only in constraints that this one is not linked to.
                if (
                    find_point([*(known if is_thin else linked(known, constraint)), constraint], _is_ruled_out)
                    is not None
                ):
                    return True
            return False
        except UndecidedError:
            return True

    def _choose(self, constraint: Constraint) -> bool:
        if constraint.signs in (NULL, NONZERO):
            nonzero = constraint._replace(signs=NONZERO)
            if not self._is_possible(nonzero):
                return constraint.signs == NULL
            self._extend(nonzero)
            return constraint.signs == NONZERO
        if not self._is_possible(constraint.negated()):
            return True
        if not self._is_possible(constraint):
            return False
        self.note_mode()  # whoever catches this has learnt nothing that another case could reuse
        raise DependsError(constraint)

    def conditions(self) -> list[Constraint]:
        """The factors that were taken not to vanish, and that might."""
        found: list[Constraint] = []
        for ring, polynomial, _, proved in self.path:
            if proved:
                continue
            for factor, _ in irreducible(ring, polynomial) if len(polynomial) < _FACTORED_TERMS else [(polynomial, 1)]:
                zero = normalised(Constraint(ring, factor, NULL))
                if zero.ring.symbols and zero.negated() not in found and self._is_possible(zero, on_the_path=False):
                    found.append(zero.negated())
        return found


def explore(run: Callable[[], Result]) -> Iterator[tuple[Point, list[Constraint], Result]]:
    """For each piece of a partition of all real values: a point in it, its constraints, and the result on it.

    If a piece could be neither sampled nor shown empty, UndecidedError is raised after all the others are given.
    """
    pending: list[tuple[list[Constraint], Point, bool]] = [([], {}, True)]
    doubt, count = None, 0
    while pending:
        require_time()
        start, point, is_inside = pending.pop()
        if not is_inside:
            try:
                found = find_point(linked(start, start[-1]), _is_ruled_out)
            except UndecidedError as error:
                doubt = error
                continue
            if found is None:
                continue
            point = point | found
        if (count := count + 1) > _MOST_CASES:
            raise UndecidedError(f"the symbols split into more than {_MOST_CASES:,} cases")
        with SampleCase(start, point) as case:
            result = run()
        yield case.point, start + case.path, result
        pending += _branches(start, case)
    if doubt:
        raise doubt


def always(condition: Callable[[], bool], within: Sequence[Constraint] | None = None) -> bool:
    """True only if the condition is defined and true at every real value that meets these constraints.

    They default to those of the current case, whose symbols the condition may share.
    """
    constraints = current().known() if within is None else within

    def run() -> bool:
        for constraint in constraints:
            if constraint.proved:
                current().accept(constraint)
            elif not current().test(constraint):
                return True
        return condition()

    try:
        return all(result for _, _, result in explore(run))
    except (UndecidedError, UndefinedError, LimitError):
        return False


def _is_ruled_out(constraints: Sequence[Constraint]) -> bool:
    """True only if nothing meets the constraints: the last says that a quadratic is negative, and its form never is.

    That leaves questions of the same kind in fewer symbols, which are explored in turn.
    """
    *others, last = constraints
    form = quadratic_form(last, others)
    return form is not None and always(lambda: is_semidefinite(form), others)


def _branches(start: list[Constraint], case: SampleCase) -> Iterator[tuple[list[Constraint], Point, bool]]:
    prefix = list(start)
    for constraint in case.path:
        if not constraint.proved:
            other = [*prefix, constraint.negated()]
            near = linked(other, constraint)
            if not is_on_a_line(near):
                yield other, dict(case.point), False
            elif (found := find_point(near, _is_ruled_out)) is not None:
                yield other, dict(case.point) | found, True
            else:
                continue  # the constraint follows from the others, and would only slow later questions
        prefix.append(constraint)
