"""A statement about sums, from one about their terms: at one place, or at a pair of places."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import permutations

from symkernel.checker.binding import indices_in, substituted, sum_
from symkernel.checker.expressions import Expr, dimension, number, of_letter
from symkernel.checker.facts import Statement
from symkernel.checker.letters import basis, end, unit
from symkernel.checker.nodes import ONE, Index, Letter, Time
from symkernel.provers.algebra.evident import scaled, unity
from symkernel.provers.algebra.knowledge import Effort, Knowledge, restated, times
from symkernel.provers.algebra.shapes import letters_in
from symkernel.provers.derived import Derived, by, each_by
from symkernel.provers.tactics.sums.flattening import concluded, flattened, symmetrised
from symkernel.provers.tactics.sums.inside import deep_letters, new_index, proved_at, unfolded
from symkernel.provers.tactics.sums.opening import Loop, added_up, opened, sites, terms_of

_UNITY = number(1)
# Such a function of a sum is better split into cases, or squared, before the terms are looked at.
_LEFT_TO_CASES = ("abs", "max", "min", "sqrt")


def times_in(knowledge: Knowledge, expr: Expr) -> list[Time]:
    """Those that it plainly sums up to."""
    expr = unfolded(expr).right
    return list(dict.fromkeys(own.args[1] for own in letters_in(expr) if own.kind == "sum"))


def _hidden_times(knowledge: Knowledge, expr: Expr) -> list[Time]:
    """The ends of the spaces that its products run over, if something is known of its entries there."""
    found = []
    for fact in knowledge.universal:
        varying = {own for atom in fact.expr.letters if indices_in(atom) for own in atom.free if own.kind == "name"}
        if fact.rule in ("hypothesis", "bounded") and varying and varying <= expr.free:
            found += [end(at.space) for at in sorted(indices_in(fact), key=lambda own: own.key) if at.is_variable]
    return [time for time in dict.fromkeys(found) if any(sites(term, time) for term in terms_of(expr))]


def _mean_weights(knowledge: Knowledge, expr: Expr, at: Index, time: Time) -> Iterator[Expr]:
    """Weights for the places, whose sum is 1: those that the expression uses, and equal ones."""
    for letter in deep_letters(expr):
        if letter.kind == "name" and (letter.rows, letter.columns) == (at.space, ONE):
            weight = basis(at).T * of_letter(letter)
            if (whole := knowledge.normal(sum_(at, time, weight))).is_unit:
                yield weight * whole**-1
    count = sum_(at, time, _UNITY)
    if knowledge.prove(Statement(count, ">"), Effort.EVIDENT):
        yield unit(count) ** -1


def mean_weight(knowledge: Knowledge, expr: Expr, at: Index, time: Time) -> Expr | None:
    return next(_mean_weights(knowledge, expr, at, time), None)


def above_term(sign: Derived, at: Index, other: Index) -> Derived:
    """A sum of semidefinite terms is at least its term at the other place."""
    same = basis(at).T * basis(other)
    square = by("square", _UNITY - same, unity(_UNITY))
    apart = restated(Statement(_UNITY, ">=", same), square, times(-_UNITY, each_by("order", at, other)[1]))
    rest = by("add_up", scaled(apart, sign), at, end(at.space))
    statement = Statement(sum_(at, end(at.space), sign.expr), ">=", substituted(sign.expr, {at: other}))
    return restated(statement, rest, reason="a sum of terms that are not negative is at least each of them")


def _strict_sum(knowledge: Knowledge, body: Expr, at: Index, effort: Effort) -> Derived | None:
    """A sum of definite terms is definite, if there is one."""
    some = knowledge.prove(Statement(dimension(at.space), ">"), Effort.SIDE)
    if some is None or (sign := proved_at(knowledge, [at], Statement(body, ">"), effort)) is None:
        return None
    other = new_index(knowledge, at.space, body, at)
    parts = above_term(sign, at, other), by("instance", sign, (at,), (other,))
    fact = restated(Statement(sum_(at, end(at.space), body), ">"), *parts)
    return by("attained", fact, other, number(0), some, reason="there is a term")


def _aside(knowledge: Knowledge, statement: Statement, effort: Effort) -> Derived | None:
    """A guess that fails is not what a user should be shown as the open goal."""
    count, fact = len(knowledge.open_goals), knowledge.prove(statement, effort)
    del knowledge.open_goals[count:]
    return fact


def _is_a_cost(rest: Expr) -> bool:
    """Whether it only takes away, and so is not worth a search of its own."""
    return all(c < 0 for c in rest.terms.values()) and not any(own.args[0] == "log" for own in rest.letters)


def _apart(
    knowledge: Knowledge, relation: str, body: Expr, rest: Expr, loop: Loop, effort: Effort
) -> list[Derived] | None:
    """Facts whose sum is that of the body plus the rest, if the two have their signs apart. One must be plain."""
    (at, time), weak = loop, relation if relation == "==" else ">="
    alone = knowledge.prove(Statement(rest, relation), Effort.SIDE)
    if relation == ">" and not alone and time.kind == "end":
        if (fact := knowledge.prove(Statement(rest, ">="), Effort.SIDE)) and (
            strict := _strict_sum(knowledge, body, at, effort)
        ):
            return [strict, fact]
    others = [own for own in knowledge.indices if own.space is at.space and own in rest.free and time.kind == "end"]
    if (not body.is_number or weak == ">=") and alone and _is_a_cost(body):
        effort = min(effort, Effort.SIDE)
    if not alone and (rest.rational is not None or (effort < Effort.FULL and not others)):
        return None
    if (sign := proved_at(knowledge, [at], Statement(body, weak), effort if alone else Effort.SIDE)) is None:
        return None
    for other in others if weak == ">=" and not alone else ():
        if fact := _aside(knowledge, Statement(rest + substituted(body, {at: other}), relation), effort):
            return [above_term(sign, at, other), fact]
    if not alone and _is_a_cost(rest):
        return None
    fact = alone or _aside(knowledge, Statement(rest, relation), effort)
    return fact and [added_up(sign, [loop], "summing"), *[fact] * bool(rest)]


def gathered(expr: Expr, at: Index, time: Time) -> tuple[Expr, Expr, list[Derived]]:
    """A body and a rest, with the equations that make the expression the sum of the one, plus the other."""
    equations = [unfolded(expr)]
    body = rest = expr - expr
    for term in terms_of(equations[0].right):
        if found := sites(term, time):
            body, equations = body + found[0].body(at), [*equations, found[0].equation(at)]
        else:
            rest += term
    return body, rest, [own for own in equations if own.expr]


def _slope(atom: Letter) -> Expr | None:
    """That of a tangent to the function, or to the reciprocal, at its argument."""
    own, (label, arguments) = of_letter(atom), atom.args if atom.kind == "function" else ("", ())
    if label == "log":
        return unit(arguments[0]) ** -1
    return own if label == "exp" else unit(own + own) ** -1 if label == "sqrt" else None


def _corrections(knowledge: Knowledge, body: Expr, rest: Expr, loop: Loop, weight: Expr | None) -> Iterator[Expr]:
    """Terms whose sum is 0, and which may give each term of the body its sign."""
    at, time = loop
    tangents = body - body
    for term in terms_of(rest) if weight is not None else ():
        for atom, k in next(iter(term.terms))[0]:
            mean = atom.args[1][0] if atom.kind == "function" else atom.args[0] if atom.kind == "unit" else None
            slope = number(k) * of_letter(atom) ** -1 if atom.kind == "unit" else _slope(atom) if k == 1 else None
            if mean is not None and slope is not None and any(own.kind in ("sum", "closed") for own in mean.letters):
                inner, outside, _ = gathered(mean, at, time)
                factor = term if atom.kind == "unit" else substituted(term, {atom: number(1)})
                tangents += factor * slope * (inner + weight * (outside - mean))  # type: ignore[operator]
    if tangents:
        yield tangents  # This is Jensen's argument.
    if rest and weight is not None:
        yield body - body
    if any(own.kind == "function" and own.args[0] == "log" for own in body.letters):
        for first, second in permutations(list(_mean_weights(knowledge, body, at, time))[:2], 2):
            yield first - second  # This is Gibbs's argument.
    symbols = [own for own in deep_letters(body) if own.kind == "name" and own.rows is own.columns is ONE]
    for rule in knowledge.rules if body.is_number else ():
        if not rule.right and rule.left.is_number and not indices_in(rule):
            inner, outside, _ = gathered(rule.left, at, time)
            for symbol in symbols[:3] if not outside else ():
                yield from (of_letter(symbol) * inner, -of_letter(symbol) * inner)  # A multiplier for a constraint.


def _at_one_place(knowledge: Knowledge, statement: Statement, time: Time, effort: Effort) -> Derived | None:
    at = new_index(knowledge, time.space, statement)
    body, rest, equations = gathered(statement.expr, at, time)
    if not body:
        return None
    if statement.relation == "==" and not any(own.kind in ("function", "indicator", "let") for own in letters_in(body)):
        effort = min(effort, Effort.SIDE)  # Flattening has done the algebra.
    if parts := _apart(knowledge, statement.relation, body, rest, (at, time), effort):
        return restated(statement, *equations, *parts)
    if statement.relation == ">" or knowledge.notes.get("averaged"):
        return None
    if any(own.kind == "function" and own.args[0] in _LEFT_TO_CASES for own in rest.letters):
        effort = min(effort, Effort.SIDE)
    weight = mean_weight(knowledge, statement.expr, at, time) if rest else None
    if rest and weight is None:
        return None
    knowledge.notes["averaged"] = True
    try:
        for correction in _corrections(knowledge, body, rest, (at, time), weight):
            whole = body + (weight * rest if weight else rest) + correction
            if fact := proved_at(knowledge, [at], Statement(whole, statement.relation), effort):
                return concluded(knowledge, statement, [*equations, added_up(fact, [(at, time)], "summing")])
    finally:
        knowledge.notes["averaged"] = False
    return None


def _by_terms(knowledge: Knowledge, statement: Statement, times_: list[Time], effort: Effort) -> Derived | None:
    facts = (_at_one_place(knowledge, statement, time, effort) for time in times_[:2])
    return next(filter(None, facts), None) if statement.relation != "!=" else None


def term_by_term(knowledge: Knowledge, statement: Statement, effort: Effort) -> Derived | None:
    return _by_terms(knowledge, statement, times_in(knowledge, statement.expr), effort)


def by_entries(knowledge: Knowledge, statement: Statement, effort: Effort) -> Derived | None:
    """For a statement that shows no sum, such as a bound on a trace or a norm from bounds on the entries."""
    if times_in(knowledge, statement.expr) or not (found := _hidden_times(knowledge, statement.expr)):
        return None
    return _by_terms(knowledge, statement, found, effort) or _by_pairs(knowledge, statement, found[0], effort)


def pair_by_pair(knowledge: Knowledge, statement: Statement, effort: Effort) -> Derived | None:
    """Lagrange's identity and its kin: a double sum is not negative if its two terms at each pair together are not."""
    found = times_in(knowledge, statement.expr)
    return _by_pairs(knowledge, statement, found[0], effort) if found else None


def _by_pairs(knowledge: Knowledge, statement: Statement, time: Time, effort: Effort) -> Derived | None:
    if statement.relation != ">=" or len(knowledge.indices) > 1:
        return None
    form = flattened(knowledge, statement.expr).right
    if not form:
        return concluded(knowledge, statement, reason="the laws of sums")
    parts = [own for term in terms_of(form) for own in opened(knowledge, term, time)]
    loops = max((own.loops for own in parts), key=len, default=())
    if len(loops) != 2:
        return None
    body = form - form
    for own in parts:
        term = substituted(own.body, {old: new for (old, _), (new, _) in zip(own.loops, loops)})
        for at, _ in loops[len(own.loops) :]:
            if (weight := mean_weight(knowledge, form, at, time)) is None:
                return None
            term = weight * term
        body += term
    mean, count = symmetrised(loops, body)[0], len(knowledge.open_goals)
    fact = proved_at(knowledge, [at for at, _ in loops], Statement(mean, ">="), effort)
    del knowledge.open_goals[count:]
    return fact and concluded(
        knowledge, statement, [added_up(fact, loops, "summing over the pairs")], "the laws of sums"
    )
