"""Dividing by a number. Each irreducible factor becomes one unit, for which an atom of it is put if that can be."""

from __future__ import annotations

from flint import fmpq_mpoly_ctx

from symkernel.checker.expressions import Expr, number, of_letter, of_monomial, product, total
from symkernel.checker.facts import Statement
from symkernel.checker.letters import unit
from symkernel.checker.nodes import Letter
from symkernel.provers.algebra.equations import solved_atom
from symkernel.provers.algebra.evident import atom_sign, evident
from symkernel.provers.algebra.knowledge import Effort, Knowledge, prepares, restated, times
from symkernel.provers.algebra.shapes import denominator
from symkernel.provers.derived import Derived, by, each_by


def factors(value: Expr) -> tuple[Expr, list[tuple[Expr, int]]]:
    """A unit, and the irreducible polynomials with their powers, whose product is the number."""
    below = denominator(value)
    value, atoms = below * value, sorted((below * value).letters, key=lambda atom: atom.key)
    if not atoms:
        return value * below**-1, []
    ring = fmpq_mpoly_ctx.get(("v", len(atoms)), "lex")
    exponents = {tuple(dict(own).get(atom, 0) for atom in atoms): c for (own, _), c in value.terms.items()}
    content, found = ring.from_dict(exponents).factor()
    parts = [
        (
            total(of_monomial(tuple((x, int(k)) for x, k in zip(atoms, own) if k), c) for own, c in part.terms()),
            int(count),
        )
        for part, count in found
    ]
    units = (part**count for part, count in parts if part.is_unit)
    return product(units, number(content) * below**-1), [pair for pair in parts if not pair[0].is_unit]


def _adopt(knowledge: Knowledge, value: Expr, regular: Derived) -> None:
    """Make a unit of a number whose normal form is irreducible."""
    own, form = unit(value), knowledge.normal(value)
    assert own.letter is not None
    knowledge.prepared[own.letter] = True
    equation = each_by("invert", regular, reason="it is not 0")[2]
    for sign in (number(1), number(-1)):
        if positive := knowledge.prove(
            Statement(sign * value, ">"), Effort.SIDE if sign == number(1) else Effort.EVIDENT
        ):
            knowledge.learn(restated(Statement(sign * own, ">"), positive, times(sign, equation)))
            break
    form = knowledge.normal(value)
    if (solved := solved_atom(form)) is None:
        knowledge.open_units.add(own.letter)
        knowledge.add_rule(knowledge.follows(Statement(own, "==", form), [equation], "the unit's value"))
        return
    atom, reciprocal = of_letter(solved[0]), solved[1] ** -1
    if (sign_of_atom := atom_sign(knowledge, solved[0])) and sign_of_atom not in knowledge.signs:
        knowledge.learn(sign_of_atom)  # It could no longer be read off.
    solution = Statement(atom, "==", atom + reciprocal * (own - form))
    knowledge.add_rule(knowledge.follows(solution, [times(-reciprocal, equation)], "solving for it"))


@prepares("unit")
def _unit(knowledge: Knowledge, letter: Letter) -> bool:
    own, value = of_letter(letter), letter.args[0]
    knowledge.normal(value)
    if (regular := knowledge.prove(Statement(value, "!="), Effort.SIDE)) is None:
        return False
    equation, (multiplier, form) = each_by("invert", regular, reason="it is not 0")[2], knowledge.cleared(value)
    if not form:
        return True
    result, parts = factors(form)
    is_new = len(parts) == parts[0][1] == 1 and multiplier == number(1) if parts else False
    known = [x for x in knowledge.open_units if is_new and factors(knowledge.normal(of_letter(x)))[1] == parts]
    if is_new and not known:
        _adopt(knowledge, value, regular)
        return True
    for part, count in parts:
        result *= _unit_of_factor(knowledge, part, own, equation, form, multiplier) ** count
    knowledge.add_rule(knowledge.follows(Statement(own, "==", result * multiplier**-1), [equation], "factorising"))
    return True


def _unit_of_factor(
    knowledge: Knowledge, part: Expr, own: Expr, equation: Derived, form: Expr, multiplier: Expr
) -> Expr:
    """A unit that equals this factor of the form, which is the multiplier times the unit `own`."""
    for letter in sorted(knowledge.open_units, key=lambda own: own.key):
        scale, parts = factors(knowledge.normal(of_letter(letter)))
        if parts == [(part, 1)]:
            return of_letter(letter) * scale**-1
    scale, parts = factors(form)
    other = product((f ** (k - (f == part)) for f, k in parts), scale * (multiplier * own) ** -1)
    one = knowledge.follows(Statement(part * other, "==", number(1)), [times(-(own**-1), equation)])
    sign = number(-1 if evident(knowledge, Statement(-part, ">=")) else 1)
    _adopt(knowledge, sign * part, by("invertible", sign * part, sign * other, one))
    return sign * unit(sign * part)
