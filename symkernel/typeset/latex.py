"""Terms as LaTeX, in the notation of the papers. The syntax is printed here, and any other word by its layout."""

from __future__ import annotations

import re
from collections.abc import Sequence

from symkernel.language import operators as syntax
from symkernel.language.arguments import argument, place_of, sides
from symkernel.language.building import literal, number
from symkernel.language.sorts import MIXED, NUMBER
from symkernel.language.terms import Applied, Binder, Number, Term, Variable
from symkernel.typeset import forms, symbols
from symkernel.typeset.boxes import Piece, Pieces, piece, separated
from symkernel.typeset.calculus import BINDER_LAYOUTS
from symkernel.typeset.layouts import entry, first_of_a_run, laid_out
from symkernel.typeset.loops import carried_values, conditions, count_of, distinct
from symkernel.typeset.notation import Thing
from symkernel.typeset.printing import MOST_TERMS, BasePrinter
from symkernel.typeset.spelling import spelt_out
from symkernel.typeset.typesetting import (
    ATOM,
    FRACTION,
    LOGIC,
    MOST_ROWS,
    OPEN_RIGHT,
    PRODUCT,
    RELATION,
    SCRIPTED,
    SUM,
    Math,
)

RELATIONS = {"==": "=", "!=": r"\ne", "<": "<", "<=": r"\le", ">": ">", ">=": r"\ge", "~": r"\approx"}
RELATIONS |= {"psd": r"\succeq", "pd": r"\succ"}
# The free coefficients of a given g are symbols with the names g[1], g[2], …, and a matrix has A[1][2].
_COEFFICIENT = re.compile(r"([^[]+)((?:\[[0-9]+\])+)")
# The word whose value each keyword of a `where` changes.
_CHANGED = {"ridge": "a", "outcomes": "Y", "target": "f", "weights": "w", "points": "X", "kernel": "K"}
_ARITHMETIC = (syntax.SUM, syntax.NEGATIVE, syntax.PRODUCT, syntax.POWER, syntax.INDEX)
_FEW_TERMS, _MOST_LENGTH = 5, 240


class Printer(BasePrinter):
    def math(self, term: Term, flat: bool) -> Math:
        match term:
            case Number(value) if value.q == 1:
                found = Math([self.digits(str(value))], ATOM)
            case Number(value) if digits := self.notation.as_decimal(value):
                found = self.math(forms.decimal(digits), flat)
            case Number(value):
                found = self._quotient([number(value.p)], [number(value.q)], flat)
            case Variable():
                found = self._variable(term, flat)
            case Binder(syntax.EACH):
                found = self._comprehension(distinct(term), flat)
            case Binder(syntax.RECURRENCE):
                found = self._variable(forms.name_of(term), flat)
            case Binder(syntax.KERNEL_OF):
                sign = rf"({self.word('x').tex}, {self.word('y').tex}) \mapsto"
                found = Math(self.led(sign, self.at(term.body, SUM, flat=flat)), RELATION)
            case Binder(word) if word.layout in BINDER_LAYOUTS:
                found = BINDER_LAYOUTS[word.layout](self, term, flat)
            case Binder(word):
                found = self.operator(word.name, term.parts, flat)
            case _:
                assert isinstance(term, Applied)
                found = self._of_syntax(term, flat) or self._of_a_page(term, flat) or laid_out(self, term, flat)
        return Math(self.whole(found.pieces) if found.level >= OPEN_RIGHT else found.pieces, found.level)

    def _of_syntax(self, term: Applied, flat: bool) -> Math | None:
        parts = term.parts
        match term.word:
            case syntax.SUM:
                return self._sum(term, flat)
            case syntax.NEGATIVE:
                return self._negative(parts[0], flat)
            case syntax.PRODUCT:
                return self._product(term, flat)
            case syntax.POWER:
                return self._power(*parts, flat=flat)
            case syntax.TRANSPOSE:
                return self.raised(parts[0], Piece(r"^{\top}", 7), flat)
            case syntax.COMPARE:
                return self._comparison(term, flat)
            case syntax.AND | syntax.OR:
                joint, of_none = ("and", "true") if term.word is syntax.AND else ("or", "false")
                pieces = separated(self._statements(parts, flat), rf"\ \text{{ {joint} }}\ ")
                return Math(pieces or [piece(rf"\text{{{of_none}}}")], LOGIC)
            case syntax.NOT:
                return Math(self.led(r"\text{not }", self.at(parts[0], ATOM, flat=flat)), RELATION)
            case syntax.IF:
                value, condition, other = self._statements(parts, flat)
                return Math([*value, piece(r"\text{ if }"), *condition, piece(r"\text{, else }"), *other], LOGIC)
            case syntax.LIST:
                return Math(self._list(parts, flat), ATOM)
            case syntax.SLICE:
                start, end = ([] if part.word is syntax.BLANK else self.at(part, SUM, flat=True) for part in parts)
                return Math([*start, piece("{:}"), *end], RELATION)
            case syntax.INDEX if carried_values(term):
                return self._with_values(term, flat)
            case syntax.INDEX:
                return self._index(parts[0], parts[1:], flat)
            case syntax.APPLY:
                return self._application(parts[0], parts[1:], flat)
            case syntax.WHERE:
                return self._where(term, flat)
        return None

    def _of_a_page(self, term: Applied, flat: bool) -> Math | None:
        match term.word:
            case forms.MATRIX:
                cells = [[self.at(cell, flat=flat) for cell in row.parts[:MOST_ROWS]] for row in term.parts[:MOST_ROWS]]
                return Math([self.matrix(cells, int(term.sort.rows or 0), int(term.sort.columns or 0))], ATOM)
            case forms.DECIMAL:
                mantissa, _, exponent = term.marks[0].partition("e")
                tex = mantissa + (rf" \times 10^{{{int(exponent)}}}" if exponent else "")
                return Math([piece(tex)], SUM if mantissa[0] == "-" or exponent else ATOM)
            case forms.DOTS:
                return Math([piece(rf"\langle {term.marks[0]} \text{{ more}}\rangle")], ATOM)
            case forms.KEYWORD:
                name = spelt_out(term.marks[0], r"\mathrm")
                return Math(self.led(f"{name} =", self.at(term.parts[0], flat=flat)), RELATION)
        return None

    def _variable(self, variable: Variable, flat: bool) -> Math:
        """Its symbol. A coordinate is a superscript in brackets, and a free coefficient is a subscript."""
        if coefficient := _COEFFICIENT.fullmatch(variable.name):
            places = [number(int(place)) for place in re.findall("[0-9]+", coefficient[2])]
            return self._index(Variable(coefficient[1]), places, flat)
        thing = self.notation.thing(variable)
        assert thing is not None
        if not _is_coordinate(variable) or self.notation.is_chosen(thing):
            return self.symbol(thing)
        side, place = variable.name[0], variable.name[1:]
        found = self.raised(argument(side), Piece(f"^{{({place})}}", 9 + 5 * len(place)), flat)
        self.used[Thing("word", side)].add(symbols.Factor("", "", symbols.spelling(symbols.factors(f"({place})"))))
        return found

    def _sum(self, term: Term, flat: bool) -> Math:
        # Nobody reads the middle of a polynomial whose coefficients fill several lines.
        first, last, most = (2, 1, _FEW_TERMS) if forms.length(term) > _MOST_LENGTH else (4, 2, MOST_TERMS)
        terms = self.some(term.parts, first, last, most)
        signs = term.marks if len(term.marks) <= most else [*term.marks[:first], "+", *term.marks[-last:]]
        pieces = self.at(terms[0], SUM, flat=flat)
        for sign, part in zip(signs[1:], terms[1:]):
            pieces = [*pieces, *self.led(sign, self.at(part, OPEN_RIGHT, flat=flat))]
        return Math(pieces, SUM)

    def _negative(self, size: Term, flat: bool) -> Math:
        return Math(self.led("-", self.at(size, OPEN_RIGHT, flat=flat)), SUM)

    def _product(self, term: Term, flat: bool) -> Math:
        first, *rest = term.parts
        if first.word is syntax.NEGATIVE:
            return self._negative(Applied(syntax.PRODUCT, [*first.parts, *rest], term.marks, term.sort), flat)
        above = [part for sign, part in zip(term.marks, term.parts) if sign != "/"]
        below = [part for sign, part in zip(term.marks, term.parts) if sign == "/"]
        if not below:
            return self._juxtaposed(above, flat)
        if not flat and any(map(_is_bulky, above)):
            scalars = next(place for place, factor in enumerate(above) if _is_bulky(factor))
            scale = Applied(syntax.PRODUCT, [_side_by_side(above[:scalars]), _side_by_side(below)], "*/", MIXED)
            return self._juxtaposed([scale, *above[scalars:]], flat)
        return self._quotient(above, below, flat)

    def _quotient(self, above: list[Term], below: list[Term], flat: bool) -> Math:
        top, bottom = _side_by_side(above), _side_by_side(below)
        if not flat and (built := self.fraction(self.at(top, flat=True), self.at(bottom, flat=True))):
            return Math([built], FRACTION)
        slashed = [*self.at(top, PRODUCT, flat=True), *self.led("/", self.at(bottom, SCRIPTED, flat=True))]
        return Math(slashed, OPEN_RIGHT)

    def _juxtaposed(self, factors: list[Term], flat: bool) -> Math:
        # A number such as u.T @ A @ v keeps its brackets beside another matrix.
        forms_ = [f for f in factors if _is_closed_product(f)]
        apart = forms_ if len(forms_) + sum(f.sort.kind == "matrix" for f in factors) > 1 else []
        factors = self.some(
            [part for f in factors for part in (f.parts if _is_plain_product(f) and f not in apart else [f])]
        )
        pieces: Pieces = []
        level = PRODUCT
        for place, factor in enumerate(factors):
            found = self.math(factor, flat)
            is_call = factor.word is not None and factor.word.form == "call"
            is_big_and_last = place + 1 == len(factors) and is_call and found.level == OPEN_RIGHT
            level = OPEN_RIGHT if is_big_and_last else level
            own = (
                found.pieces
                if (found.level >= PRODUCT and factor not in apart) or is_big_and_last
                else self.fenced(found.pieces)
            )
            if place:
                sign = self._times(factors[place - 1], factor, own[0].tex)
                first, *rest = self.led(sign, own) if sign else own
                own = [first._replace(is_factor=sign != r"\cdot"), *rest]
            pieces += own
        return Math(pieces, level)

    def _times(self, before: Term, after: Term, start: str) -> str:
        """What stands between two factors, the second of which begins with `start`."""
        if start[0].isdigit() or start.startswith(r"\frac") or before.sort.kind == after.sort.kind == "kernel":
            return r"\cdot"
        if start.startswith(("(", r"\left(", r"\bigl(", r"\Bigl(")) and (
            literal(after) is not None or self._may_apply(before)
        ):
            return r"\cdot"
        is_letters = all(self._is_letter(factor) or literal(factor) is not None for factor in (before, after))
        return "" if is_letters or literal(before) is not None else r"\,"

    def _is_letter(self, term: Term) -> bool:
        """Whether it is one letter, or a power of one."""
        base = term.parts[0] if term.word is syntax.POWER else term
        if base.parts or (thing := self.notation.thing(base)) is None or len(thing.label) > 1:
            return False
        return bool(re.fullmatch(r"[A-Za-z]|\\[A-Za-z]+", self.notation.symbol(thing)))

    def _may_apply(self, term: Term) -> bool:
        """Whether a bracket after it could be read as its argument. A reader cannot see what a made-up name is."""
        if term.word in _ARITHMETIC:
            return any(self._may_apply(part) for part in term.parts if not _is_coefficient(part))
        if not isinstance(term, Variable):
            return term.sort.kind in ("function", "kernel") and term.word is not syntax.APPLY
        is_number = term.role == "argument" or (term.role == "symbol" and term.sort == NUMBER)
        return not is_number or self.notation.thing(term) == Thing("local", term.name)

    def _power(self, base: Term, exponent: Term, *, flat: bool) -> Math:
        inner = literal(base.parts[0]) if base.word is not None and base.word.layout == "exponential" else None
        if inner is not None and (outer := literal(exponent)) is not None:
            return self.math(base.rebuilt([number(inner * outer)]), flat)
        script = self.script("^", self.at(exponent, flat=True))
        return self.raised(base, script, flat) if script else self.operator("pow", [base, exponent], flat)

    def _comparison(self, term: Term, flat: bool) -> Math:
        pieces = self.at(term.parts[0], SUM, flat=flat)
        for relation, side in zip(term.marks, term.parts[1:]):
            pieces = [*pieces, *self.led(RELATIONS[relation], self.whole(self.at(side, SUM, flat=flat)))]
        return Math(pieces, RELATION)

    def _statements(self, terms: Sequence[Term], flat: bool) -> list[Pieces]:
        return [self.whole(self.at(term, RELATION, flat=flat)) for term in terms]

    def _list(self, items: Sequence[Term], flat: bool) -> Pieces:
        return self.fenced(self.listed(items, flat), "[", "]") if items else [piece(r"[\,]")]

    def _comprehension(self, loop: Binder, flat: bool) -> Math:
        body = self.at(loop.body, RELATION, flat=flat)
        return Math(self.fenced([*body, *self.led(":", conditions(self, loop))], "[", "]"), ATOM)

    def _with_values(self, term: Term, flat: bool) -> Math:
        """The expression in square brackets, with the value of each name as a subscript."""
        assert isinstance(term.parts[0], Binder)
        loop = distinct(term.parts[0])
        pairs = carried_values(term.rebuilt([loop, term.parts[1]]))
        values = [self.led(f"{self.tex(name)} =", self.at(value, SUM, flat=True)) for name, value in pairs]
        return self.qualified(loop.body, separated(values, r",\ "), flat)

    def _index(self, head: Term, indices: Sequence[Term], flat: bool) -> Math:
        head = forms.name_of(head) if head.word is syntax.RECURRENCE else head
        if head.word is not None and head.word.layout == "eigenvalues" and (thing := self.notation.thing(head)):
            return self.applied(entry(self, thing, indices, flat).pieces, head.parts, flat)
        if count_of(head) and len(indices) == 1 and indices[0].word is syntax.SLICE:
            start, end = indices[0].parts
            if start.word is syntax.BLANK and end.word is not syntax.BLANK:
                return first_of_a_run(self, end)
        if not head.parts and not _is_coordinate(head) and (thing := self.notation.thing(head)):
            return entry(self, thing, indices, flat)
        if script := self.script("_", self.listed(indices, True)):
            return Math(self.fenced(self.at(head, flat=flat), script=script), ATOM)
        return Math([*self.at(head, ATOM, flat=flat), *self._list(indices, flat)], ATOM)

    def _application(self, head: Term, points: Sequence[Term], flat: bool) -> Math:
        if "x" in sides(head) or head.word is forms.CONSTANT:
            # (1 + x)(2) would read as a product.
            return self.qualified(head, self.led(f"{self.word('x').tex} =", self.listed(points, True)), flat)
        is_named = isinstance(head, Variable) or (head.word is not None and head.word.form in ("name", "item"))
        is_named = is_named or head.word is forms.UNTIL
        is_named = is_named or (head.word is syntax.INDEX and not head.parts[0].parts)
        return self.applied(self.at(head, SCRIPTED if is_named else ATOM, flat=flat), points, flat)

    def _where(self, term: Term, flat: bool) -> Math:
        """The expression in square brackets, with its changes as a subscript."""
        changes = []
        for key, value in zip(term.marks[1:], term.parts[1:]):
            before = rf"{self.word(_CHANGED[key]).tex} \to" if key in _CHANGED else rf"\text{{{key} }}"
            changes.append(self.led(before, self.at(value, SUM, flat=True)))
        return self.qualified(term.parts[0], separated(changes, r",\ "), flat)


def _side_by_side(factors: Sequence[Term]) -> Term:
    """A product that is only printed, so that * and @ need not be told apart."""
    if len(factors) > 1:
        return Applied(syntax.PRODUCT, factors, "*" * len(factors), MIXED)
    return factors[0] if factors else number(1)


def _is_coefficient(term: Term) -> bool:
    return isinstance(term, Variable) and bool(_COEFFICIENT.fullmatch(term.name))


def _is_coordinate(term: Term) -> bool:
    return isinstance(term, Variable) and term.role == "argument" and place_of(term) > 0


def _is_closed_product(term: Term) -> bool:
    return _is_plain_product(term) and "@" in term.marks and term.sort == NUMBER


def _is_plain_product(term: Term) -> bool:
    return term.word is syntax.PRODUCT and "/" not in term.marks and term.parts[0].word is not syntax.NEGATIVE


def _is_bulky(term: Term) -> bool:
    """Whether a person would keep it from above a fraction bar: a matrix, a big operator, or a sum of sections."""
    if term.word in (syntax.EACH, forms.MATRIX, syntax.TRANSPOSE):
        return True
    if term.word is syntax.SUM and len(term.parts) > 2 and term.uses("K"):
        return True
    if term.word is syntax.INDEX and (not term.parts[0].parts or term.parts[0].word is syntax.RECURRENCE):
        return False
    return any(map(_is_bulky, term.parts)) if term.parts else term.sort.kind == "matrix"
