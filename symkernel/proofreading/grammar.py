"""From a row of atoms to an expression. Names are looked up here, and whatever has two readings is refused."""

from __future__ import annotations

from dataclasses import dataclass, replace
from fractions import Fraction

from symkernel.proofreading.expressions import Expression
from symkernel.proofreading.failures import UndeclaredError, UnreadError, notation_line, quoted
from symkernel.proofreading.lexicon import Entry, Lexicon
from symkernel.proofreading.loops import loop_of, reach_of
from symkernel.proofreading.naming import is_set_apart
from symkernel.proofreading.spellings import Found, is_sum, rational
from symkernel.proofreading.standard import FOLDS, OPERATORS, TIMES, is_fold, is_label, is_transpose, name_in, norm_kind
from symkernel.tex.atoms import ANGLES, BARS, CURLY, DOUBLE_BARS, ROUND, SQUARE, Atom, Row, atoms_in, split


@dataclass(frozen=True)
class Grammar:
    """`bound` are the letters of the indices that are in force."""

    lexicon: Lexicon
    bound: frozenset[Atom] = frozenset()

    def binding(self, *letters: Atom) -> Grammar:
        return replace(self, bound=self.bound.union(letters))

    def knows(self, letter: Atom) -> bool:
        return letter in self.bound or self.lexicon.best((letter,), 0, ()) is not None

    def expression(self, row: Row) -> Expression:
        if not row:
            raise UnreadError("a formula is missing beside a sign, or inside brackets")
        if len(row) == 1 and row[0] == Atom("sign", r"\cdot"):
            return Expression("standard", row, label="x")
        if not is_sum(row):
            return self._product(row)
        if any(is_sum(entry.spelling) for entry, _ in self.lexicon.candidates(row, 0)):
            return self._factor(row, 0)[0]
        signs, terms, start, is_negative = [], [], 0, False
        for place in range(len(row) + 1):
            if place < len(row) and (not row[place].is_sign("+", "-") or row[place].has_scripts):
                continue
            if place > start or place == len(row):
                signs.append("-" if is_negative else "+")
                terms.append(self._product(row[start:place]))
                is_negative = False
            start, is_negative = place + 1, is_negative != (place < len(row) and row[place].text == "-")
        return Expression("sum", row, tuple(terms), tuple(signs))

    def _product(self, row: Row) -> Expression:
        signs, factors, place = list[str](), list[Expression](), 0
        while place < len(row) or not factors:
            is_sign = factors and row[place].kind == "sign" and not row[place].has_scripts
            signs.append(TIMES.get(row[place].text, "") if is_sign else "")
            if (place := place + bool(signs[-1])) == len(row):
                raise UnreadError(f"a factor is missing after {quoted(row)}" if row else "a term is missing")
            factor, place = self._factor(row, place)
            factors.append(factor)
        if len(factors) == 1 and factors[0].kind != "operator":
            return factors[0]
        return Expression("product", row, tuple(factors), tuple(signs))

    def _factor(self, row: Row, start: int) -> tuple[Expression, int]:
        """The factor that starts here, and the place after it."""
        atom = row[start]
        if match := self.lexicon.best(row, start, self.bound):
            return self._name(row, start, *match), match[1].end
        if is_fold(atom):
            loop = loop_of(atom, self.expression, self.knows)
            end = len(row) if atom.text == r"\sum" else reach_of(row, start, loop)  # A sum is the same either way.
            body = self.binding(*(index.letter for index in loop.indices))._product(row[start + 1 : end])
            return Expression("fold", row[start:end], (body,), (FOLDS[atom.text], loop)), end
        if atom.kind == "fraction" and not atom.has_scripts and (derivative := self._derivative(row, start)):
            return derivative
        if atom.bare not in self.bound and (word := name_in(row, start)):
            last, end = row[word[1] - 1], word[1]
            if last.below or last.primes or (last.above and (rational(last.above) or 0) < 1):
                raise UnreadError(f"the scripts of {quoted(row[start:end])} have no standard meaning")
            exponent = (self.expression(last.above),) if last.above else ()
            return Expression("operator", row[start:end], exponent, OPERATORS[word[0]]), end
        return self._atom(atom), start + 1

    def _name(self, row: Row, start: int, entry: Entry, found: Found) -> Expression:
        own, spelling = row[start : found.end], entry.spelling
        holes = tuple(self.expression(found.holes[key]) for key in sorted(found.holes))
        takes_more = spelling[-1].kind == "hole" and len(found.holes[spelling[-1].text]) > 1
        is_loose = takes_more or (start > 0 and spelling[0].kind == "hole" and len(spelling) > 1)
        doubt = f"it is not clear how far {quoted(spelling)} reaches in {quoted(row)}" if is_loose else ""
        if found.rest.below and own[-1].font:
            doubt = f"{quoted(own)} was read as an entry, but in its font it may be a vector of its own"
        ending = found.holes[spelling[-1].text] if spelling[-1].kind == "hole" else own[-1:]
        if len(spelling) > 1 and ending[0].kind == "fenced" and ending[0].above and holes:
            if spelling[-1].kind == "hole":
                raise UnreadError(f"in {quoted(own)}, the power may be inside or outside. Spell the brackets too")
            if ending[0].text == ROUND and len(holes) == 1 and holes[0].kind in ("sum", "product"):
                doubt = f"in {quoted(own)}, the power was taken last, but may be meant first"
        name, rest = Expression("name", own, holes, entry, doubt), found.rest
        if is_label(rest.above):
            raise UndeclaredError(own[-1]) if len(own) == 1 else UnreadError(f"{quoted(own)} is not declared")
        if found.degree is None:
            return self._scripted(name, rest)
        if rest.above and not (rest.below or rest.primes or is_transpose(rest.above)):
            return Expression("power", own, (name, self._over(rest.above, found.degree)))
        return self._scripted(Expression("power", own, (name, _number(1 / found.degree, own))), rest)

    def _over(self, exponent: Row, degree: Fraction) -> Expression:
        if (value := rational(exponent)) is not None:
            return _number(value / degree, exponent)
        return Expression("fraction", exponent, (self.expression(exponent), _number(degree, exponent)))

    def _derivative(self, row: Row, start: int) -> tuple[Expression, int] | None:
        top, bottom = row[start].parts
        if not top or len(bottom) < 2 or top[0] != bottom[0] or top[0].has_scripts:
            return None
        if top[0].text not in (r"\partial", "d") or (self.knows(top[0]) and len(bottom) > 2):
            return None
        body, end = (top[1:], start + 1) if top[1:] else (row[start + 1 :], len(row))
        doubt = f"other letters may depend on {quoted(bottom[1:])}, and they were taken to be constant"
        parts = self._product(body), self.expression(bottom[1:])
        return Expression("derivative", row[start:end], parts, doubt=doubt), end

    def _atom(self, atom: Atom) -> Expression:
        row = (atom,)
        match atom.kind:
            case "letter" | "accent" | "number" | "word":
                return self._standard(atom)
            case "fenced":
                return self._fenced(atom)
            case "fraction" | "root":
                parts = atom.parts if atom.kind == "fraction" else (atom.parts[0], *filter(None, atom.parts[1:]))
                inner = Expression(atom.kind, row, tuple(map(self.expression, parts)))
            case "matrix":
                inner = Expression("matrix", row, tuple(map(self.expression, atom.parts)), atom.columns)
            case "group" if len(atom.parts[0]) == 1:
                inner = self.expression(atom.parts[0])
            case "group":
                raise UnreadError(f"the scripts of {quoted(row)} are on invisible braces. Write brackets")
            case "unknown":
                raise UnreadError(f"it has {atom.text}")
            case _:
                raise UnreadError(f"{quoted((atom.bare,))} has no meaning here that is known")
        return self._scripted(inner, atom)

    def _standard(self, atom: Atom) -> Expression:
        """An index, a numeral, or a letter that needs no declaration."""
        row, without_subscript = (atom,), replace(atom, below=())
        if (atom.kind, atom.text) in (("letter", "I"), ("word", "Id")) and (
            atom.font == r"\mathbb" or not is_set_apart(atom)
        ):
            return self._scripted(Expression("standard", row, self._size(atom.below), "I"), without_subscript)
        if atom.kind == "number" and atom.text == "0":
            return self._scripted(Expression("number", row, label="0"), without_subscript)
        if atom.kind == "number" and atom.text == "1" and (atom.font or atom.below):
            if not (size := self._size(atom.below)):
                line = notation_line("ones(m)", (replace(atom, above=(), primes=0),))
                raise UnreadError(f"{quoted(row)} may be a column of ones, but it shows no size", line)
            return self._scripted(Expression("standard", row, size, "ones"), without_subscript)
        if not atom.below and not is_label(atom.above):
            if atom.bare in self.bound:
                return self._scripted(Expression("index", row, label=atom.bare), atom)
            if atom.kind == "number" and not atom.font:
                return self._scripted(Expression("number", row, label=atom.text), atom)
            if (atom.text, atom.font) in ((r"\pi", ""), ("T", "")):
                return self._scripted(Expression("standard", row, label=atom.text.lstrip("\\")), atom)
            # An undeclared e with a transpose or a square is more likely an error than Euler's number.
            is_exponent = atom.above and not is_transpose(atom.above) and rational(atom.above) is None
            if atom.text == "e" and (atom.font == r"\mathrm" or (not atom.font and is_exponent)):
                return self._scripted(Expression("standard", row, label="e"), atom)
        if atom.text == r"\nabla":
            raise UnreadError(f"{quoted(row)} is a gradient, and only a derivative in a number is read")
        if atom.kind == "word":
            raise UnreadError(f"{quoted(row)} is not a known function", notation_line("…", row))
        raise UndeclaredError(atom if is_label(atom.above) else replace(atom, above=(), primes=0))

    def _size(self, below: Row) -> tuple[Expression, ...]:
        try:
            return (self.expression(below),)
        except UnreadError:
            return ()

    def _fenced(self, atom: Atom) -> Expression:
        row, parts = (atom,), tuple(map(self.expression, split(atom.parts[0], ",")))
        if atom.text in (ROUND, SQUARE, CURLY):
            return self._scripted(Expression("bracket", row, parts, atom.text), atom)
        if atom.text == BARS and len(parts) == 1 and not atom.below:
            return self._scripted(Expression("bars", row, parts), atom)
        kind = {(DOUBLE_BARS, 1): "norm", (ANGLES, 2): "inner"}.get((atom.text, len(parts)))
        if kind is None or (space := norm_kind(atom.below)) is None:
            holes = sum(((Atom("sign", ","), Atom("hole", str(k + 1))) for k in range(min(len(parts), 9))), ())[1:]
            spelling = (replace(atom, parts=(holes,), above=(), primes=0),)
            raise UnreadError(f"{quoted(spelling)} has no standard meaning", notation_line("…", spelling))
        return self._scripted(Expression(kind, row, parts, space), replace(atom, below=()))

    def _scripted(self, base: Expression, scripts: Atom) -> Expression:
        """The base with an entry taken, then primes, and then what is above it."""
        row, above = base.row, scripts.above
        if scripts.below:
            indices = self._indices(scripts.below, row)
            is_inverse = (rational(above) or 0) < 0
            if len(indices) > 1 and (is_inverse or is_transpose(above)):
                raise UnreadError(f"in {quoted(row)}, the entry may be taken first or last. Write brackets")
            base = Expression("entry", row, (base, *indices))
        for _ in range(scripts.primes):
            base = Expression("transpose", row, (base,), "prime")
        if not above:
            return base
        if above in ((Atom("sign", r"\dagger"),), (Atom("sign", "+"),)):
            return Expression("transpose", row, (base,), "pinv", f"{quoted(row)} was read as a pseudo-inverse")
        if is_label(above):
            raise UnreadError(f"what stands above {quoted(row)} may be a label, and not a power")
        if not is_transpose(above):
            return Expression("power", row, (base, self.expression(above)))
        if above[-1] == Atom("letter", "T"):
            return Expression("transpose", row, (base, self.expression(above)), "T")
        inner = base if len(above) == 1 else Expression("power", row, (base, _number(Fraction(-1), above)))
        return Expression("transpose", row, (inner,), "top")

    def _indices(self, below: Row, row: Row) -> list[Expression]:
        if len(below) == 1 and below[0].kind == "number" and below[0].text.isdecimal() and len(below[0].text) == 2:
            return [Expression("number", below, label=digit) for digit in below[0].text]  # Only a matrix takes two.
        pieces = split(below, ",")
        if len(pieces) == 1 and len(below) > 1 and all(atom.kind in ("letter", "number") for atom in below):
            pieces = [(atom,) for atom in below]
        is_new = len(pieces) > 1 and any(own.kind == "letter" and own.bare not in self.bound for own in below)
        if is_new or any(own.kind == "number" and len(own.text) > 1 for own in atoms_in(below)):
            raise UnreadError(f"the subscript of {quoted(row)} is neither part of a declared name nor plainly an index")
        return list(map(self.expression, pieces))


def _number(value: Fraction, row: Row) -> Expression:
    return Expression("number", row, label=str(value))
