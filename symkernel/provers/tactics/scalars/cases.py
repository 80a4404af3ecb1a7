"""Proof by cases: on an indicator in the goal or in a hypothesis, and on the pieces of abs, max and min."""

from __future__ import annotations

from collections.abc import Iterable

from symkernel.checker.expressions import Expr, number, of_letter
from symkernel.checker.facts import Statement, case
from symkernel.checker.logic import moved, opposite
from symkernel.checker.nodes import Letter
from symkernel.provers.algebra.knowledge import Effort, Knowledge
from symkernel.provers.algebra.shapes import all_letters
from symkernel.provers.derived import Derived, by
from symkernel.provers.tactics.scalars.contradictions import contradiction
from symkernel.provers.tactics.scalars.functions import clash, statement_of
from symkernel.provers.tactics.scalars.pieces import IN_PIECES, Pieces
from symkernel.provers.tactics.scalars.premises import atoms_in, is_function, powers_of
from symkernel.provers.tactics.scalars.signs import on_a_guess
from symkernel.provers.tactics.scalars.steps import ABSURD, either_way, from_absurdity, supposed
from symkernel.provers.tactics.scalars.views import Scalars, is_plain

_DEEPEST = 8


def assuming(knowledge: Knowledge, split: Statement, is_true: bool) -> Knowledge:
    """A fork for one case. An equation that was guarded, or could not be solved, may now become a rule."""
    inside = knowledge.supposing(split, is_true)
    inside.notes["cases"] = knowledge.notes.get("cases", 0) + 1
    for equation in list(knowledge.notes.get("stated equations", {}).values()):
        if any(own.kind == "indicator" for own in equation.expr.letters) and inside.normal(equation.expr):
            inside.learn(equation)
    return inside


def in_both_cases(
    knowledge: Knowledge, statement: Statement, split: Statement, pieces: Pieces | None = None
) -> Derived | None:
    """The statement, where the split is true and where it is not. The split may be that of a function in pieces."""
    if knowledge.notes.get("cases", 0) >= _DEEPEST:
        return None
    proofs = []
    for is_true in (True, False):
        inside = assuming(knowledge, split, is_true)
        if pieces is not None:
            inside.learn(pieces.chosen(supposed(split, is_true)[0]))
        absurdity = contradiction(inside, split.expr)
        fact = None if absurdity else _within_case(inside, statement)
        if fact is None and (absurdity := absurdity or _absurd_case(inside, statement, split)):
            fact = from_absurdity(statement, absurdity)
        if fact is None or case(*split.form, is_true) not in fact.context:
            return fact
        proofs.append(fact)
    return either_way(split, proofs[0], proofs[1], "by cases")


def _within_case(inside: Knowledge, statement: Statement) -> Derived | None:
    """Further cases are split off at once, so that a search that fails does so only in the innermost."""
    if fact := inside.prove(statement, Effort.EVIDENT):
        return fact
    for atom in _atoms(inside, statement):
        if (found := _split_of(inside, atom)) and (atom.kind == "indicator" or not isinstance(inside, Scalars)):
            return in_both_cases(inside, statement, *found)
    return inside.prove(statement)


def _absurd_case(inside: Knowledge, statement: Statement, split: Statement) -> Derived | None:
    """A goal that shares no atom with the split gives the search no reason to look at it."""
    is_apart = not statement.expr.is_number or set(atoms_in(split.expr)).isdisjoint(
        atoms_in(inside.normal(statement.expr))
    )
    return on_a_guess(inside, ABSURD) if is_apart and split.expr.is_number and statement.form != ABSURD.form else None


def _atoms(knowledge: Knowledge, statement: Statement) -> list[Letter]:
    """The argument of a unit stays as it was written, so its atoms are brought to normal form too."""
    form = knowledge.normal(statement.expr)
    atoms = atoms_in(*(knowledge.normal(of_letter(own)) for own in atoms_in(form) if own.kind != "let"))
    return sorted(atoms, key=lambda own: own.kind != "indicator" and not _needs_each_piece(form, own))


def _needs_each_piece(form: Expr, atom: Letter) -> bool:
    """An upper bound for a maximum is one for each piece. The functions on the other side may then need no cases."""
    if not is_function(atom, *IN_PIECES) or set(powers := powers_of(atom, form)) - {0} != {1}:
        return False
    return all(c * Pieces.of(atom).sign < 0 for c in powers[1].terms.values())


def _split_of(knowledge: Knowledge, atom: Letter) -> tuple[Statement, Pieces | None] | None:
    """The statement on whose truth the atom depends, unless that is settled."""
    if atom.kind != "indicator" and not is_function(atom, *IN_PIECES):
        return None
    pieces = None if atom.kind == "indicator" else Pieces.of(atom)
    split = pieces.split if pieces else statement_of(atom)
    if any(case(*split.form, is_true) in knowledge.context for is_true in (True, False)):
        return None
    return (split, pieces) if atom in atoms_in(knowledge.normal(of_letter(atom))) else None


def on_first_of(knowledge: Knowledge, statement: Statement, atoms: Iterable[Letter]) -> Derived | None:
    """By the cases of the first of these atoms that has any."""
    found = next(filter(None, (_split_of(knowledge, atom) for atom in atoms)), None)
    return found and in_both_cases(knowledge, statement, *found)


def by_indicators(knowledge: Knowledge, statement: Statement, effort: Effort) -> Derived | None:
    atoms = atoms_in(knowledge.normal(statement.expr))
    return on_first_of(knowledge, statement, (own for own in atoms if own.kind == "indicator"))


def by_exclusion(knowledge: Knowledge, statement: Statement, effort: Effort) -> Derived | None:
    """If a claim is plainly false in one case, as the rest of an `or` may be, the other case must be the true one."""
    atoms = [own for own in statement.expr.letters if own.kind == "indicator" and own.args[1].is_number]
    if len(atoms) != 1 or not statement.expr.is_number or len(knowledge.notes["pending"]) > 1:
        return None
    split = statement_of(atoms[0])
    for is_true in (True, False):
        if knowledge.prove(opposite(moved(statement, {atoms[0]: number(int(not is_true))})), Effort.EVIDENT):
            rest = on_a_guess(knowledge, moved(statement, {atoms[0]: number(int(is_true))}))
            if rest is None or (fact := knowledge.prove(split if is_true else opposite(split))) is None:
                return None
            value, other = supposed(split, is_true)[0], supposed(split, not is_true)[1]
            proof = by("combine", statement.left, statement.relation, statement.right, (rest,), (value,))
            branches = proof, from_absurdity(statement, clash(other, fact))
            return either_way(split, *(branches if is_true else branches[::-1]), "only one case is possible")
    return None


def as_guarded_regular(knowledge: Knowledge, statement: Statement, effort: Effort) -> Derived | None:
    """What is not 0 may have another sign in each case, so the cases come before the search for a sign."""
    return by_indicators(knowledge, statement, effort) if statement.relation == "!=" else None


def by_pieces(knowledge: Knowledge, statement: Statement, effort: Effort) -> Derived | None:
    """Outside a view, this serves only if an operator has a part in the goal. A view has tried the other cases."""
    if statement.expr.is_number and not isinstance(knowledge, Scalars) and is_plain(statement.expr):
        return None
    atoms = atoms_in(knowledge.normal(statement.expr))
    return on_first_of(
        knowledge, statement, _atoms(knowledge, statement) if any(own.kind == "function" for own in atoms) else ()
    )


def by_weights(knowledge: Knowledge, statement: Statement, effort: Effort) -> Derived | None:
    """A combination of matrices may be definite for one reason if a weight is positive, and for another if it is 0."""
    letter = statement.expr.letter
    matrix = letter.args[0] if letter is not None and letter.kind == "det" else statement.expr
    if statement.relation not in (">", "!=") or matrix.is_number:
        return None
    for sign in (own for own in knowledge.signs if own.rule == "hypothesis" and own.relation == ">="):
        split, letters = Statement(sign.left, ">", sign.right), sign.expr.letters
        is_weight = sign.expr.is_number and letters and all(x.kind == "name" and x in matrix.letters for x in letters)
        if is_weight and not any(case(*split.form, is_true) in knowledge.context for is_true in (True, False)):
            vanishing = assuming(knowledge, split, False)
            vanishing.learn(by("antisymmetry", sign, supposed(split, False)[1], reason="the weight is 0"))
            if (if_zero := on_a_guess(vanishing, statement)) is None:
                return None
            if_positive = on_a_guess(assuming(knowledge, split, True), statement)
            return if_positive and either_way(split, if_positive, if_zero, "by cases on the weight")
    return None


def _guards(knowledge: Knowledge) -> list[Letter]:
    """The indicators in the hypotheses, which come from `or`, `if` and filters."""
    stated = (*knowledge.signs, *knowledge.regular, *knowledge.notes.get("stated equations", {}).values())
    atoms = atoms_in(*(own.expr for own in stated if own.rule in ("hypothesis", "instance")))
    return [own for own in atoms if own.kind == "indicator"]


def by_values(knowledge: Knowledge, statement: Statement, effort: Effort) -> Derived | None:
    """A hypothesis that a number of the goal has one of a few values, as a label has, is best used at once."""
    guards = [own for own in _guards(knowledge) if own.args[0] == "==" and own.args[1].is_number]
    atoms = set(atoms_in(statement.expr)) if guards else set()
    return on_first_of(knowledge, statement, (own for own in guards if atoms.issuperset(own.args[1].letters)))


def by_guards(knowledge: Knowledge, statement: Statement, effort: Effort) -> Derived | None:
    """By the cases of a hypothesis. Those that share a letter with the goal come first."""
    if not (guards := _guards(knowledge)):
        return None
    letters = (*statement.expr.letters, *knowledge.normal(statement.expr).letters)
    wanted = frozenset[Letter]().union(*map(all_letters, letters))
    return on_first_of(knowledge, statement, sorted(guards, key=lambda own: wanted.isdisjoint(all_letters(own))))
