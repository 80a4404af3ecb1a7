"""The rules and signs of indicators and of the scalar functions, which are added when one is first met."""

from __future__ import annotations

from functools import partial

from symkernel.checker.expressions import Expr, of_letter
from symkernel.checker.facts import Context, Statement
from symkernel.checker.letters import function
from symkernel.checker.logic import opposite
from symkernel.checker.nodes import Letter
from symkernel.provers.algebra.equations import define
from symkernel.provers.algebra.knowledge import Effort, Knowledge, prepares, restated
from symkernel.provers.derived import Derived, by, each_by
from symkernel.provers.tactics.scalars.pieces import IN_PIECES, Pieces
from symkernel.provers.tactics.scalars.premises import atoms_in, is_function
from symkernel.provers.tactics.scalars.signs import readily
from symkernel.provers.tactics.scalars.steps import (
    ABSURD,
    ZERO,
    either_way,
    from_absurdity,
    supposed,
    weighted,
)


def statement_of(indicator: Letter) -> Statement:
    return Statement(indicator.args[1], indicator.args[0])


def _decided(knowledge: Knowledge, statement: Statement) -> Derived | None:
    """The value of the statement's indicator, if the statement or its opposite is readily proved."""
    for proof in (partial(knowledge.prove, effort=Effort.EVIDENT), partial(readily, knowledge)):
        if fact := proof(statement):
            return by("discharge", supposed(statement)[0], fact, reason="the condition is true")
        if statement.expr.is_number and (fact := proof(opposite(statement))):
            value, assumed = supposed(statement, False)[0], supposed(statement)[1]
            return either_way(statement, from_absurdity(value, clash(assumed, fact)), value, "the condition is false")
    return None


def clash(fact: Derived, contrary: Derived) -> Derived:
    """The contradiction between a statement about numbers and its opposite."""
    if fact.relation in (">=", ">"):
        return restated(ABSURD, fact, contrary)
    equation, other = (fact, contrary) if fact.relation == "==" else (contrary, fact)
    return restated(Statement(ZERO, "!="), other, weighted(-1, equation))


def _is_worth_deciding(knowledge: Knowledge, letter: Letter) -> bool:
    """A letter that is still undecided is prepared again in each fork. Only a case about its atoms is news to it."""
    met: dict[Letter, Context] = knowledge.notes.setdefault("undecided letters", {})
    earlier, met[letter] = met.get(letter), knowledge.context
    if earlier is None:
        return True
    news = [own.args[1] for own in knowledge.context - earlier if own.kind == "case"]
    return not set(atoms_in(of_letter(letter))).isdisjoint(atoms_in(*news, *map(knowledge.rewritten, news)))


def _is_new(knowledge: Knowledge, letter: Letter) -> bool:
    return letter not in knowledge.notes.get("undecided letters", ())


def _learn_bounds(knowledge: Knowledge, *bounds: Derived) -> None:
    """They are noted, since a folded view finds those of its own letters for itself."""
    knowledge.notes.setdefault("bounds of functions", set()).update(bounds)
    for bound in bounds:
        knowledge.learn(bound)


def _is_settled(knowledge: Knowledge, letter: Letter) -> bool:
    return knowledge.rewritten(of_letter(letter)) != of_letter(letter)


@prepares("indicator")
def _indicator(knowledge: Knowledge, letter: Letter) -> bool:
    if _is_settled(knowledge, letter):
        return True
    is_new = _is_new(knowledge, letter)
    if value := _decided(knowledge, statement_of(letter)) if _is_worth_deciding(knowledge, letter) else None:
        define(knowledge, value)
    elif is_new:
        define(knowledge, by("definition", of_letter(letter), reason="an indicator is 0 or 1"))
    return value is not None


def _in_pieces(knowledge: Knowledge, letter: Letter) -> bool:
    pieces, is_new = Pieces.of(letter), _is_new(knowledge, letter)
    if equation := _piece_that_applies(knowledge, pieces) if _is_worth_deciding(knowledge, letter) else None:
        define(knowledge, equation)
    elif is_new:
        bounds = [pieces.bound(pieces.first), pieces.bound(pieces.second)]
        if is_function(letter, "abs"):
            bounds.append(pieces.not_negative())
            define(knowledge, pieces.squared())
        elif sign := _sign_of_pieces(knowledge, pieces):
            bounds.append(sign)
        _learn_bounds(knowledge, *bounds)
    return equation is not None


def _piece_that_applies(knowledge: Knowledge, pieces: Pieces) -> Derived | None:
    split = pieces.split
    if fact := readily(knowledge, split):
        return pieces.chosen(by("discharge", supposed(split)[0], fact))
    if (fact := readily(knowledge, Statement(split.right, ">=", split.left))) is None:
        return None
    # If the split is true as well, the two pieces are equal.
    (value, order), second = supposed(split), pieces.chosen(supposed(split, False)[0])
    tie = restated(second, pieces.chosen(value), weighted(pieces.sign, by("antisymmetry", order, fact)))
    return either_way(split, tie, second, "the piece that applies")


def _sign_of_pieces(knowledge: Knowledge, pieces: Pieces) -> Derived | None:
    for relation in (">", ">="):
        claim = Statement(pieces.value, relation)
        signs = [knowledge.prove(Statement(own, relation), Effort.EVIDENT) for own in (pieces.first, pieces.second)]
        for piece, sign in zip((pieces.first, pieces.second), signs):
            if sign and pieces.sign == 1:
                return restated(claim, pieces.bound(piece), sign)
        if signs[0] and signs[1]:
            return pieces.at_least(ZERO, signs[0], signs[1])
    return None


def _clip(knowledge: Knowledge, own: Expr, value: Expr, low: Expr, high: Expr) -> None:
    """It is a minimum of a maximum. That it is at least the lower end follows from neither alone."""
    definition, raised = by("definition", own, reason="the definition of clip"), function("max", (value, low))
    define(knowledge, definition)
    if (
        raised.letter
        and definition.right.letter
        and (order := knowledge.prove(Statement(high, ">=", low), Effort.SIDE))
    ):
        bound = Pieces.of(definition.right.letter).at_least(low, Pieces.of(raised.letter).bound(low), order)
        _learn_bounds(knowledge, restated(Statement(own, ">=", low), bound, definition, reason=definition.reason))


def _root(knowledge: Knowledge, letter: Letter) -> bool:
    own, (argument,) = of_letter(letter), letter.args[1]
    if (sign := knowledge.prove(Statement(argument, ">="), Effort.SIDE)) is None:
        return False
    square, weak = each_by("root", sign, reason="a square root")
    if positive := knowledge.prove(Statement(argument, ">"), Effort.EVIDENT):
        # If the root were 0, its square would be.
        claim = Statement(own, ">")
        excess = by("scale", weak, supposed(claim, False)[1])
        contradiction = restated(ABSURD, excess, square, positive)
        weak = either_way(claim, supposed(claim)[1], from_absurdity(claim, contradiction), "a positive root")
    _learn_bounds(knowledge, weak)
    define(knowledge, square)
    return True


def _logarithm_of_exponential(knowledge: Knowledge, own: Expr, argument: Expr) -> None:
    """The exponential may have become a unit."""
    power = argument.letters[0].args[0] if argument.is_unit and argument.letter is not None else argument
    if power.letter is not None and is_function(power.letter, "exp") and not _is_settled(knowledge, own.letters[0]):
        equation, sign = each_by("definition", power, reason="the logarithm undoes the exponential")
        if power != argument:
            same = by("congruent", own, (each_by("invert", by("regular", sign))[2],))
            equation = restated(Statement(own, "==", equation.right), same, equation, reason=equation.reason)
        define(knowledge, equation)


@prepares("function")
def _function(knowledge: Knowledge, letter: Letter) -> bool:
    own, (label, arguments) = of_letter(letter), letter.args
    if label in ("exp", "pi"):
        _learn_bounds(knowledge, each_by("definition", own, reason=f"{label} is positive")[-1])
    elif label == "clip":
        _clip(knowledge, own, *arguments)
    elif label == "sqrt":
        return _root(knowledge, letter)
    elif label in IN_PIECES:
        return _is_settled(knowledge, letter) or _in_pieces(knowledge, letter)
    elif label == "log":
        _logarithm_of_exponential(knowledge, own, arguments[0])
    return True
