"""Runs of the checker's letters as the field's own signs: D* F F* D is G, and e_t* Y is y[t]."""

from __future__ import annotations

from itertools import groupby

from symkernel.checker.expressions import Expr, Word, of_letter, of_word, transposed
from symkernel.checker.nodes import ONE, Letter
from symkernel.checker.reading.state import FUNCTIONS
from symkernel.language import building
from symkernel.language.operators import APPLY
from symkernel.language.sorts import POINT, list_sort
from symkernel.language.terms import Applied, Term, Variable
from symkernel.provers.showing import forms
from symkernel.provers.showing.forms import COLUMN, MATRIX, called, entry, sort_of
from symkernel.provers.showing.letters import Letters, is_function
from symkernel.provers.showing.names import Parts

_POINTS = list_sort(POINT)


class Chunks(Letters):
    def chunks(self, word: Word) -> list[Term]:
        """Factors whose product is the word, each as long as it can be."""
        found, start = list[Term](), 0
        while start < len(word):
            for stop in range(len(word), start, -1):
                piece = word[start:stop]
                if any(x.columns is ONE for x in piece[:-1]):
                    continue
                if (own := self._chunk(piece)) is None and (own := self._chunk(transposed(piece))) is not None:
                    own = forms.transposed(own)
                if own is not None or len(piece) == 1:
                    found.append(own or self.letter(piece[0]))
                    start = stop
                    break
        return [forms.raised(own, len(list(run))) for own, run in groupby(found)]

    def _points(self, word: Word) -> Term | None:
        """The point or the list of points that the word is."""
        if not word or word[0].kind != "name" or word[0].rows is not FUNCTIONS or len(word) > 2:
            return None
        label, marks = word[0].args[0], word[0].args[3]
        if label in ("f", "phi") or word[0].columns is FUNCTIONS or (word[1:] and not _is_selector(word[1])):
            return None
        if label == "point":
            return self.term(marks[0])
        index = self._selection(word[1]) if word[1:] else None
        if label == "points":
            return building.word("X") if index is None else building.word("x[]", index)
        head = Variable(label.removeprefix("given ").removeprefix("#"), POINT if word[0].columns is ONE else _POINTS)
        if label == "Z":
            head = self.names.made(label, "Z U", _POINTS)
            self.names.glosses[head] = [head, " is any list of points"]
        return head if index is None else entry(head, POINT if word[1].kind == "basis" else _POINTS, index)

    def _selection(self, x: Letter) -> Term:
        return self.place(x.args[0]) if x.kind == "basis" else forms.first(self.count(x.args[0]))

    def _chunk(self, word: Word) -> Term | None:
        """The word as one sign, if it has the form of one."""
        value = of_word(word, ONE)
        if word[1:] and (named := self.phrase(value)) is not None and forms.length(named) == 1:
            return named
        for k in (1, 2)[: len(word) - 1]:
            if (points := self._points(transposed(word[:k]))) is not None:
                found = self._at_points(points, word[k:], value)
                if found is not None:
                    return self.meaning(found, value)
        if len(word) == 2 and word[0].kind == "features" and word[0].rows is FUNCTIONS and word[1] is word[0].T:
            return self.kernel(of_letter(word[0]))
        if word[0].kind == "eigenvectors" and len(word) == 2 and word[1].kind == "basis":
            gloss: Parts = [
                " runs through orthonormal eigenvectors of ",
                self.term(word[0].args[0]),
                ", by ascending eigenvalue",
            ]
            return self.made((word[0], "column"), "u v q", value, gloss, self.place(word[1].args[0]))
        if (found := self._eigenvalue(word, value)) is not None:
            return found
        if len(word) in (2, 3) and _is_selector(word[0].T) and not _is_selector(word[1]):
            return self._entry(word, value)
        return None

    def _eigenvalue(self, word: Word, value: Expr) -> Term | None:
        """The word u* M u, where u is an eigenvector of a multiple of M."""
        if (
            len(word) < 5
            or word[:2] != transposed(word[-2:])
            or (word[-2].kind, word[-1].kind) != ("eigenvectors", "basis")
        ):
            return None
        if [own for _, own in word[-2].args[0].terms] != [word[2:-2]]:
            return None
        vector = self.term(of_word(word[-2:], ONE))
        gloss: Parts = [" is the eigenvalue of ", self.term(of_word(word[2:-2], ONE)), " for ", vector]
        return self.made((word[-2], "value"), "lambda mu nu", value, gloss, self.place(word[-1].args[0]))

    def _entry(self, word: Word, value: Expr) -> Term | None:
        sort, index = sort_of(value.rows, value.columns), self._selection(word[0].T)
        if len(word) == 3:
            is_entry = value.is_number and word[2].kind == "basis" and word[1].rows is not FUNCTIONS
            return entry(self.letter(word[1]), sort, index, self._selection(word[2])) if is_entry else None
        if word[1].columns is not ONE:
            return None
        key = {"Y": "y[]", "w": "w[]"}.get(word[1].args[0]) if word[1].kind == "name" else None
        if key == "y[]" and not value.is_number:
            return self.meaning(forms.until(building.word("Y"), index.parts[1]), value)
        return called(key, sort, index) if key else self.meaning(entry(self.letter(word[1]), sort, index), value)

    def _at_points(self, points: Term, rest: Word, value: Expr) -> Term | None:
        """A function, a kernel or its features at these points."""
        sort, root = sort_of(value.rows, value.columns), rest[0]
        if len(rest) == 1 and root.kind == "name" and root.args[0] == "phi":
            if points.sort == POINT:
                return forms.transposed(called("phi", COLUMN, points))
            return _on_steps(building.word("Phi"), points)
        if len(rest) == 1 and root.columns is ONE and self._points(rest) is None:
            return Applied(APPLY, [self.letter(root), points], sort=sort)
        if root.kind != "features":
            return None
        if len(rest) == 1:
            return self._features(of_letter(root), points, value)
        if len(rest) == 2 and is_function(rest[1]) and rest[1].kind in ("let", "name", "recurrence"):
            return Applied(APPLY, [self.function(rest[1]), points], sort=sort)
        if rest[1] is not root.T or (others := self._points(rest[2:])) is None:
            return None
        kernel = self.kernel(of_letter(root))
        if points == others and (found := _on_steps(building.word("gram", kernel), points)) is not None:
            return _on_steps(building.word("G"), points) if kernel.is_word("K") else found
        return Applied(APPLY, [kernel, points, others], sort=sort)

    def _features(self, root: Expr, points: Term, value: Expr) -> Term:
        """The matrix whose rows are the sections of the kernel at the points."""
        kernel, family = self.kernel(root), self.family(root)
        heads: list[Term] = [
            self.names.made((family, k), wishes, sort)
            for k, (wishes, sort) in enumerate((("Phi Psi Xi Theta", MATRIX), ("phi psi xi theta", COLUMN)))
        ]
        rows, section = (entry(own, own.sort, *kernel.parts) if family == "members" else own for own in heads)
        self.names.features.setdefault(family, (kernel, rows, section))
        if points.sort != POINT and points.sort.kind != "number":
            return _on_steps(rows, points) or Applied(APPLY, [rows, points], sort=MATRIX)
        is_step = points.is_word("x[]") and family != "members"
        own = entry(section, COLUMN, *points.parts) if is_step else Applied(APPLY, [section, points], sort=COLUMN)
        return forms.transposed(self.meaning(own, value.T))


def _on_steps(term: Term, points: Term) -> Term | None:
    """The term, which is about all the data's points, for these, if they are all or the first ones."""
    if points.is_word("X"):
        return term
    return forms.until(term, points.parts[0].parts[1]) if points.is_word("x[]") and points.sort.is_points else None


def _is_selector(x: Letter) -> bool:
    return x.kind in ("basis", "prefix")
