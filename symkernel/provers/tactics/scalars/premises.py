"""The known facts about numbers that bear on a goal, in normal form."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from symkernel.checker.expressions import Expr, number, of_letter, of_monomial
from symkernel.checker.nodes import Letter
from symkernel.provers.algebra.evident import atom_sign, rewritten_signs
from symkernel.provers.algebra.knowledge import Knowledge
from symkernel.provers.derived import Derived

_ROUNDS, _MOST_PREMISES, _MOST_TERMS = 4, 48, 60


class Premise(NamedTuple):
    """The fact says that the form, which its own difference of sides rewrites to, has its relation to 0."""

    form: Expr
    fact: Derived

    @property
    def relation(self) -> str:
        return self.fact.relation


def is_function(letter: Letter, *labels: str) -> bool:
    return letter.kind == "function" and letter.args[0] in labels


def arguments_of(atom: Letter) -> tuple[Expr, ...]:
    """The numbers that fix the value of a function, a unit or an indicator. Other atoms have none."""
    found = atom.args[1] if atom.kind == "function" else atom.args[-1:] if atom.kind in ("unit", "indicator") else ()
    return tuple(own for own in found if own.is_number)


@lru_cache(maxsize=1 << 12)
def _within(atom: Letter) -> tuple[Letter, ...]:
    return (*atoms_in(*arguments_of(atom)), atom)


def atoms_in(*values: Expr) -> list[Letter]:
    """Their atoms and those of their arguments, each once, and the inner ones first."""
    own = (atom for value in values for monomial, _ in value.terms for atom, _ in monomial)
    return list({inner: None for atom in own for inner in _within(atom)})


def powers_of(atom: Letter, form: Expr) -> dict[int, Expr]:
    """The coefficient of each power of the atom."""
    found: dict[int, Expr] = {}
    for (monomial, _), c in form.terms.items():
        k = dict(monomial).get(atom, 0)
        found[k] = found.get(k, number(0)) + of_monomial(tuple(pair for pair in monomial if pair[0] is not atom), c)
    return found


def _known(knowledge: Knowledge) -> Iterator[Premise]:
    """A rule tells something only if its atoms stay in normal forms, or if a later rule has hidden its left side."""
    others = [
        (own, knowledge.rewritten(own.expr)) for own in (*knowledge.regular, *knowledge.equations) if own.expr.is_number
    ]
    for fact, form in (*rewritten_signs(knowledge), *others):
        if form.is_number and len(form.terms) <= _MOST_TERMS:
            yield Premise(form, fact)
    for rule in knowledge.rules:
        if not rule.left.is_number or ((atom := rule.left.letter) is not None and atom not in knowledge.open_units):
            continue
        is_hidden = atom is None and any(knowledge.rewritten(of_letter(x)) != of_letter(x) for x in rule.left.letters)
        yield Premise(
            (knowledge.rewritten(rule.left) if is_hidden else rule.left) - knowledge.rewritten(rule.right), rule
        )


def _is_idle(premise: Premise) -> bool:
    """Whether it is a true statement about a rational."""
    if (value := premise.form.rational) is None:
        return False
    return bool({"==": value == 0, ">=": value >= 0, ">": value > 0, "!=": value != 0}[premise.relation])


def _outside_units(*values: Expr) -> list[Letter]:
    """In a normal form, a unit has no more to do with its argument than the facts about it say."""
    own = [atom for value in values for atom in value.letters]
    return own + [x for atom in own if atom.kind != "unit" for x in _outside_units(*arguments_of(atom))]


def linked(premises: Iterable[Premise], values: Sequence[Expr], atoms_of: Callable[..., list[Letter]]) -> list[Premise]:
    """Those that a short chain of shared atoms links to the values, the nearest first. With no values, all are."""
    left = [(premise, set(atoms_of(premise.form))) for premise in premises]
    reached, found = set(atoms_of(*values)), list[Premise]()
    for _ in range(_ROUNDS):
        near = [pair for pair in left if not values or not pair[1] or not reached.isdisjoint(pair[1])]
        near.sort(key=lambda pair: len(pair[1] - reached))
        left = [pair for pair in left if values and pair[1] and reached.isdisjoint(pair[1])]
        found += [premise for premise, _ in near]
        reached = reached.union(*(atoms for _, atoms in near))
    return found[:_MOST_PREMISES]


def premises_for(knowledge: Knowledge, *forms: Expr) -> list[Premise]:
    """The facts that bear on these normal forms, with the evident sign of each atom. Of two alike, the strict stays."""
    found = linked(
        (own for own in _known(knowledge) if not _is_idle(own)), [own for own in forms if own.letters], _outside_units
    )
    atoms = {atom: None for form in (*forms, *(own.form for own in found)) for atom in form.letters}
    found += [Premise(of_letter(atom), sign) for atom in atoms if (sign := atom_sign(knowledge, atom))]
    best: dict[tuple[Expr, str], Premise] = {}
    for premise in found:
        key = premise.form, premise.relation.replace(">=", ">")
        if key not in best or (premise.relation, best[key].relation) == (">", ">="):
            best[key] = premise
    return list(best.values())
