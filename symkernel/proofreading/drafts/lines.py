"""The lines of a draft: a name, a sort and a spelling for each letter, with the evidence for them."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Hashable
from dataclasses import replace
from itertools import chain, count
from typing import NamedTuple

from symkernel import limits
from symkernel.language.context import INPUT_DIM
from symkernel.language.words import VOCABULARY
from symkernel.proofreading.drafts.constraints import COLUMN, COLUMNS, FUNCTION, MATRIX, NUMBER, POINT, ROWS, Fixed
from symkernel.proofreading.drafts.letters import KERNEL, SECTION, core, holes_in
from symkernel.proofreading.drafts.shapes import Shapes
from symkernel.proofreading.drafts.sizes import Sum
from symkernel.proofreading.drafts.survey import Survey
from symkernel.proofreading.naming import name_for, own_letter, usual_form
from symkernel.proofreading.spellings import found_at, rational
from symkernel.tex.atoms import Atom, Row, atoms_in
from symkernel.tex.tokens import Place
from symkernel.tex.writing import tex_of

_RESERVED = {"x", "T", "I", "pi", "steps", "members", "inf", INPUT_DIM.name}
_RESERVED |= {word.name for word in VOCABULARY.values() if word.form == "call" and len(word.name) > 1}
_OF_KERNELS, _OF_ENSEMBLES = {"K", "G", "a"}, {"n", "f", "w", "fhat"}


class Line(NamedTuple):
    """An entry of a table, or with no `key` an item of a list. One that `is_offered` is written as a comment."""

    key: str
    value: str | list[str]
    comment: str = ""
    is_offered: bool = False


class Lines:
    """`remarks` are about what has no line. `file` is the paper's own, which a place need not name."""

    def __init__(self, survey: Survey, shapes: Shapes, file: str) -> None:
        self._survey, self._shapes, self._file = survey, shapes, file
        self.top, self.given, self.assume, self.notation = (list[Line]() for _ in range(4))
        self.remarks: list[str] = []
        self._sizes: dict[Hashable, str] = {}
        self._names: dict[Row, str] = {}
        self._forms: dict[str, set[tuple[str, str]]] = defaultdict(set)
        for atom in (atom for name in survey.names for atom in atoms_in(name)):
            self._forms[usual_form(atom.text)].add((atom.text, atom.font))
        names = [name for name in survey.names if name not in survey.defined and _can_be_spelt(name)]
        families = [name for name in names if holes_in(name)]
        self._fits = next((name for name in families if self._mark(name) == FUNCTION), None)
        has_kernel = survey.uses or any(map(self._mark, names))
        self._taken = _RESERVED.union(_OF_KERNELS if has_kernel else (), _OF_ENSEMBLES if self._fits else ())
        self._spare = (f"m{own}" for own in chain([""], count(2)))
        self._by_entries = {whole: survey.defined.get(own) for own, whole in shapes.wholes.items()}
        self._kernel()
        covered = self._ensemble(names) if self._fits else set()
        self._families: dict[str, list[Row]] = defaultdict(list)
        self._with_members: set[Row] = set()
        for family in families:
            self._families[family[0].text].append(family)
        names = [own for own in names if own not in covered and not self._is_member(own)]
        # The numbers come last, since a letter that is a size needs no line.
        for name in sorted(names, key=lambda own: (own in shapes.wholes, self._is_number(own))):
            if Fixed(name) not in self._sizes:
                self._declare(name)

    def at(self, place: Place) -> str:
        return f"line {place.line}" if place.file == self._file else str(place)

    def _is_number(self, name: Row) -> bool:
        return self._shapes.kinds.of(name) == NUMBER and not holes_in(name)

    def _is_squared(self, name: Row) -> bool:
        """Whether it is a Greek letter that has only even powers, as that of a variance does."""
        is_greek = len(name) == 1 and core(name[0]).text.startswith("\\") and not (name[0].above or name[0].primes)
        is_even = all(own is not None and own % 2 == 0 for own in self._survey.names[name])
        return is_greek and is_even and self._is_number(name)

    def _is_member(self, name: Row) -> bool:
        """Whether it is one of a family, as x_1 and x_t are of the x_i. It must not be a given of its own."""
        for family in () if holes_in(name) else self._families[name[0].text]:
            found = found_at(family, name, 0)
            if found and found.end == len(name) and not found.rest.has_scripts:
                marks = [atom for hole in found.holes.values() for atom in hole if atom.kind != "sign"]
                if marks and all(own.kind == "number" or own in self._survey.letters.indices for own in marks):
                    self._with_members.add(family)
                    return True
        return False

    def _mark(self, name: Row) -> Fixed | None:
        value = self._shapes.ties.value(self._shapes.ties.along(name, ROWS))
        return value if isinstance(value, Fixed) and value in (FUNCTION, POINT) else None

    def _kernel(self) -> None:
        if (kernel := self._survey.letters.kernel) is None:
            return
        if KERNEL in self._survey.uses:
            self.notation.append(Line("K(#1, #2)", f"{spelt((kernel,))}(#1, #2)", "a guess: this is the kernel"))
        if SECTION in self._survey.uses:
            self.notation.append(Line("K(x, #1)", f"{spelt((kernel,))}_{{#1}}", "a guess: it has a norm in the space"))

    def _ensemble(self, names: list[Row]) -> set[Row]:
        """No given is a list of functions, so such a family is taken for the fits of an ensemble."""
        ties, kinds, members = self._shapes.ties, self._shapes.kinds, self._fits
        length = ties.root(("length", members, 0))
        lists = [own for own in names if holes_in(own) == 1 and ties.root(("length", own, 0)) == length]
        size = ties.value(length)
        target = next((own for own in names if self._mark(own) == FUNCTION and not holes_in(own)), None)
        words = {
            "fhat[#1]": (members if members in lists else None, "the fits of an ensemble"),
            "w[#1]": (next((own for own in lists if kinds.of(own) == NUMBER), None), "its weights, whose sum is 1"),
            "f": (target, "its target"),
            "n": (size.label if isinstance(size, Fixed) and size.label in names else None, "the number of its members"),
        }
        found = {key: (name, role) for key, (name, role) in words.items() if isinstance(name, tuple)}
        self.notation += [Line(key, spelt(name), f"a guess: {role}") for key, (name, role) in found.items()]
        if "w[#1]" in found:
            self.top.append(Line("weights", "any", "a guess: any weights whose sum is 1"))
            self._bounds(found["w[#1]"][0], "all(w[p] {} for p in members)", is_squared=False)
        return {name for name, _ in found.values()}

    def _name(self, spelling: Row, *, is_spelt: bool = True) -> str:
        """A new name, with a line of notation unless the reader finds it by its own letter."""
        stem, first = name_for(spelling), spelling[0]
        stem += "_all" * bool(holes_in(spelling))
        candidates = chain([stem, f"{stem}0"], (f"{stem}_{own}" for own in count(2)))
        name = self._names[spelling] = next(own for own in candidates if own not in self._taken)
        self._taken.add(name)
        is_own = own_letter(name) == (first.text, ()) and spelling == (first.bare,)
        if is_spelt and not (is_own and self._forms[usual_form(first.text)] <= {(first.text, "")}):
            self.notation.append(Line(name, spelt(spelling)))
        return name

    def _size(self, size: Hashable) -> str:
        """Its name, or nothing if no declaration can say it."""
        ties = self._shapes.ties
        value = ties.value(size)
        if isinstance(value, Sum):
            parts = [own.label if isinstance(own := ties.value(part), Fixed) else "" for part in value.parts]
            counts = [rational(part) if isinstance(part, tuple) else None for part in parts]
            return "" if None in counts else str(sum(filter(None, counts)))
        if value is not None and isinstance(value.label, str):
            value = None
        if (key := value or ties.root(size)) not in self._sizes:
            if value is None or isinstance(value.label, str):
                name = next(own for own in self._spare if own not in self._taken and own not in self._forms)
                self._taken.add(name)
            elif value.label[0].kind == "number" or value.label == (Atom("letter", "T"),):
                name = value.label[0].text
            else:
                name = self._name(value.label)
            self._sizes[key] = name
        return self._sizes[key]

    def _declare(self, name: Row) -> None:
        shapes, kind, mark = self._shapes, self._shapes.kinds.of(name), self._mark(name)
        holes = ", ".join(f"#{place + 1}" for place in range(holes_in(name)))
        if name in shapes.wholes:
            # The reader takes entries unasked, but only in the same font and at an index of a sum.
            is_needed = shapes.wholes[name][0].font != name[0].font or name in self._with_members
            if is_needed and (whole := self._names.get(shapes.wholes[name])):
                self.notation.append(Line(f"{whole}[{holes}]", spelt(name), "a guess: these are its entries"))
            return
        axes = {NUMBER: (), COLUMN: (ROWS,)}.get(kind, (ROWS, COLUMNS)) if mark is None else ()
        lengths = [("length", name, place) for place in range(holes_in(name))]
        sizes = [self._size(own) for own in (*lengths, *(shapes.ties.along(name, axis) for axis in axes))]
        sorts = {None: ("number", "vector", "matrix"), POINT: ("point", "points"), FUNCTION: ("function",)}[mark]
        if len(sizes) >= len(sorts) or "" in sizes:
            noun = "has the size of several blocks" if "" in sizes else "is a family"
            self.remarks.append(f"{spelt(name)} {noun} that no sort describes, so it is left out.")
            return
        is_squared = self._is_squared(name)
        spelling = (replace(name[0], above=(Atom("number", "2"),)),) if is_squared else name
        label = self._name(spelling, is_spelt=not holes)
        if holes:
            key, comment = (f"{label}[{holes}, :].T", "its rows") if axes else (f"{label}[{holes}]", "its entries")
            self.notation.append(Line(key, spelt(name), f"this family is {comment}"))
        sort, evidence = sorts[len(sizes)], self._evidence(name)
        is_square = kind == MATRIX and sizes[0] == sizes[-1]
        stated = next((own for own in self._survey.statements[name] if own.sort and not own.is_squared), None)
        if is_square and stated:
            sort, sizes, evidence = stated.sort, sizes[:1], f"stated on {self.at(stated.place)}"
        elif is_square:
            evidence += f"; square by {self.at(shapes.ties.squares[name])}" if name in shapes.ties.squares else ""
            self.assume += [Line("", own, "if it is so", True) for own in (f"{label} == {label}.T", f"psd({label})")]
        evidence += "; it is tied to no other value of its function" * (len(name) > 1)
        if place := self._survey.equated.get(name) or self._by_entries.get(name):
            evidence += f"; {self.at(place)} may define it, and then it belongs in let"
        self.given.append(Line(label, f"{sort}({', '.join(sizes)})" if sizes else sort, evidence))
        if sort == "number" and not self._bounds(name, label + " {}", is_squared=is_squared):
            self.assume += [Line("", f"{label} >= 0", "it is a square")] * is_squared
            self.assume += [Line("", f"{label} > 0", "if it is so", True)]

    def _evidence(self, name: Row) -> str:
        place = self._shapes.kinds.places.get(name)
        if place is None:
            return "a guess: nothing forces it"
        is_stated = any(own.place == place and own.sign == r"\in" for own in self._survey.statements[name])
        return f"{'stated on' if is_stated else 'forced by'} {self.at(place)}"

    def _bounds(self, name: Row, pattern: str, *, is_squared: bool) -> bool:
        """Whether the paper bounds it. Only the first such formula is assumed, as later ones may be cases."""
        stated = [own for own in self._survey.statements[name] if own.bound]
        stated = [own for own in stated if own.is_squared == is_squared or (is_squared and own.bound == "> 0")]
        seen, sides = set[str](), set[str]()
        for own in stated:
            if own.bound not in seen:
                is_later = own.formula is not stated[0].formula or own.bound[0] in sides
                self.assume.append(Line("", pattern.format(own.bound), f"stated on {self.at(own.place)}", is_later))
                seen.add(own.bound)
                sides.add(own.bound[0])
        return bool(stated)


def spelt(spelling: Row) -> str:
    """Its LaTeX, with a space only after a command or a comma."""
    return re.sub(r"(\\[A-Za-z]+ |, |\d (?=\d))| ", r"\1", tex_of(spelling).replace(r"\#", "#"))


def _can_be_spelt(name: Row) -> bool:
    return holes_in(name) <= limits.SPELLING_HOLES and all(atom.kind != "unknown" for atom in atoms_in(name))
