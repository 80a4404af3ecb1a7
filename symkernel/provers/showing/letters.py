"""The checker's letters and words in the field's own names: D* F F* D is G, and e_t* Y is y[t]."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping
from itertools import groupby

from symkernel.checker.binding import substituted
from symkernel.checker.expressions import Expr, Word, dimension, of_letter, of_word, transposed
from symkernel.checker.letters import basis, features, steps
from symkernel.checker.nodes import ONE, Index, Letter, Space, Time
from symkernel.checker.reading.state import AT, FUNCTIONS
from symkernel.language import building
from symkernel.language.operators import APPLY, POWER
from symkernel.language.sorts import FUNCTION, KERNEL, NUMBER, POINT, Sort, list_sort
from symkernel.language.terms import Applied, Term, Variable
from symkernel.language.words import VOCABULARY
from symkernel.provers.algebra.shapes import coefficients
from symkernel.provers.showing import forms
from symkernel.provers.showing.forms import COLUMN, MATRIX, called, entry, sort_of
from symkernel.provers.showing.names import Names, Parts
from symkernel.provers.showing.reading_back import Meaning

_POINTS = list_sort(POINT)
_FOLDS = {"sum": "sum", "product": "prod", "largest": "max"}
_WORDS = {"Y": "Y", "f": "f", "Sigma": "Sigma", "#ridge": "a"}


class Letters(ABC):
    """`meanings` gets the value of each term that the reader of claims could not read."""

    def __init__(self, names: Names, meanings: dict[Term, Meaning], kernels: Mapping[Expr, Term]) -> None:
        self.names, self.meanings, self.kernels = names, meanings, kernels

    @abstractmethod
    def term(self, expr: Expr) -> Term:
        """Any expression."""

    @abstractmethod
    def phrase(self, expr: Expr) -> Term | None:
        """What the claim calls it."""

    def meaning(self, term: Term, value: Expr, is_needed: bool = False) -> Term:
        is_claim = all(own.role != "macro" for own in term.free) and forms.OWN.isdisjoint(term.words)
        if is_needed or not is_claim or term.is_word("block", "ones"):
            self.meanings[term] = Meaning(value, self.names.variables(value))
        return term

    def place(self, at: Index) -> Term:
        return self.names.variable(at) if at.is_variable else self.term(at.args[1])

    def count(self, time: Time) -> Term:
        """How many steps there are up to the time."""
        if time.kind not in ("before", "after") or not time.args[0].is_variable:
            return self.term(dimension(steps(time)))
        place = self.place(time.args[0])
        return place if time.kind == "after" else building.difference(place, building.ONE)

    def places(self, time: Time) -> Term:
        """The list that a sum up to this time runs over."""
        label = {"T": "steps", "n": "members"}.get(time.space.args[0]) if time.space.kind == "space" else None
        if label is None:
            stop = forms.added([self.count(time), building.ONE])
            return building.word("range", building.ONE, stop)
        whole = building.word(label)
        return whole if time.kind == "end" else building.indexed(whole, forms.first(self.count(time)))

    def folded(self, key: str, at: Index, time: Time, body: Term) -> Term:
        return called(key, body.sort, building.each(body, (self.names.variable(at), self.places(time))))

    def made(self, key: object, wishes: str, value: Expr, gloss: Parts, *scripts: Term) -> Term:
        """A new name for the value, with its indices below it. The gloss says what it is."""
        sort = sort_of(value.rows, value.columns)
        head = self.names.made(key, wishes, sort)
        below = scripts or tuple(self.names.variables(value))
        term = entry(head, sort, *below) if below else head
        self.names.glosses.setdefault(head, [term, *gloss])
        self.names.on_values.update([head] * (FUNCTIONS in (value.rows, value.columns)))
        return self.meaning(term, value)

    def letter(self, x: Letter) -> Term:
        own, kind, args = of_letter(x), x.kind, x.args
        sort = sort_of(x.rows, x.columns)
        if kind == "transposed":
            return forms.transposed(self.letter(x.T))
        if kind in ("let", "name", "recurrence") and _is_function(x):
            function = self.function(x)
            return function if x.rows is FUNCTIONS else self.meaning(Applied(forms.AS_VECTOR, [function]), own)
        if kind == "unit":
            return self.term(args[0])
        if kind in ("let", "name", "recurrence"):
            return self._named(x, sort, own)
        if kind == "det" and list(found := coefficients(args[0])) == [()]:
            return self.meaning(Applied(POWER, [self.term(found[()]), self.term(dimension(args[0].rows))]), own, True)
        if kind == "det":
            return called(kind, sort, min(self.term(args[0]), self.term(args[0].T), key=lambda own: own.size))
        if kind == "inverse" and own.is_number and self.inversion(x) == "inv":
            return forms.multiplied([], [self.term(args[0])])
        if kind == "inverse":
            return called(self.inversion(x), sort, forms.as_matrix(self.term(args[0])))
        if kind == "function":
            return called(args[0], NUMBER, *map(self.term, args[1]))
        if kind == "place":
            return self.place(args[0])
        if kind == "dimension":
            return self._dimension(args[0])
        if kind == "indicator":
            return self.meaning(Applied(forms.INDICATOR, [self.condition(*args)]), own)
        if kind == "sum" and basis(args[0]) in (args[2], args[2].T) and args[1].kind == "end":
            ones = self.meaning(called("ones", COLUMN, self.count(args[1])), own if x.columns is ONE else own.T)
            return ones if x.columns is ONE else forms.transposed(ones)
        if kind in _FOLDS:
            at = self.names.bound(args[0].space, own)
            body = self.term(substituted(args[2], {args[0]: at}))
            return self.folded(_FOLDS[kind], at, args[1], body)
        return self._operator(x)

    @abstractmethod
    def inversion(self, x: Letter) -> str:
        """The word for an inverse letter: "inv" or "pinv"."""

    @abstractmethod
    def condition(self, relation: str, of: Expr) -> Term:
        """That the expression stands in this relation to 0."""

    def _dimension(self, of: Space) -> Term:
        label = of.args[0] if of.kind == "space" and not of.args[1:] else ""
        if label in ("T", "n", "input_dim"):
            return building.word(label)
        if label.isidentifier():
            return Variable(label, role="size")
        if of.kind == "feature space":
            gloss: Parts = [" is the dimension of the space of ", self.kernel(features(of.args[0]))]
        else:
            gloss = [" is the number of ", "places that are kept" if of.kind == "chosen places" else "columns"]
        return self.made(of, "r l N", dimension(of), gloss)

    def _named(self, x: Letter, sort: Sort, value: Expr) -> Term:
        """A letter that has a name. For a function, the value is that at x."""
        label = x.args[2 if x.kind == "recurrence" else 0]
        if x.kind == "recurrence":
            step = forms.added([self.count(x.args[1]), building.ONE])
            step = self.place(x.args[1].args[0]) if x.args[1].kind == "before" else step
            return self.meaning(entry(Variable(label, list_sort(sort), "macro"), sort, step), value)
        if (found := self.phrase(of_letter(x))) is not None:
            return found.parts[0] if found.word is forms.AS_VECTOR else found
        if x.kind == "let":
            wishes = "h v" if sort == FUNCTION else "z c" if sort == NUMBER else "S P Q"
            is_usual = label not in VOCABULARY and f"{label}[]" not in VOCABULARY
            head = self.names.made(x, f"{label} mu {wishes}" if is_usual else wishes, sort)
            below = self.names.variables(value)
            term = self.meaning(entry(head, sort, *below) if below else head, value)
            if head not in self.names.glosses:
                self.names.glosses[head] = []
                self.names.glosses[head] = [term, " is ", self.term(x.args[1])]
            return term
        if label in _WORDS or label == "w":
            return self.meaning(building.word(_WORDS[label]) if label != "w" else Variable("w", COLUMN, "macro"), value)
        if label.removeprefix("given ").isidentifier() and not x.args[3] and label not in ("points", "phi", "X"):
            return self.meaning(Variable(label.removeprefix("given "), sort), value)
        if x.rows is x.columns is FUNCTIONS:
            return self.meaning(self.kernel(features(value)), value)
        gloss = {"points": "takes a function to its values at the points", "phi": "lists the features"}.get(label)
        gloss = gloss or {"X": "takes a point to its coordinates", "basis": "holds a basis"}.get(label, "is arbitrary")
        return self.made((label, x.rows), "D W Z" if x.columns is not ONE else "z v", value, [f" {gloss}"])

    def function(self, x: Letter) -> Term:
        """A named vector of values, or of a kernel's space, as a function."""
        root = None if x.rows is FUNCTIONS else features(x.rows.args[0])
        return self._named(x, FUNCTION, AT.T * (of_letter(x) if root is None else root * of_letter(x)))

    def kernel(self, root: Expr) -> Term:
        """The kernel that has these features."""
        assert root.letter is not None
        form = root.letter.args[0]
        if root in self.kernels or form.letter is None or form.letter.kind != "name":
            return self.kernels.get(root) or self.term(form)
        label, marks = form.letter.args[0], form.letter.args[3]
        if label == "K":
            return building.word("kernel[]", self.place(marks[0])) if marks else building.word("K")
        return Variable(label.removeprefix("given "), KERNEL)

    def _operator(self, x: Letter) -> Term:
        own, kind, args = of_letter(x), x.kind, x.args
        if kind == "basis":
            gloss: Parts = [" is the unit vector of that place"]
            return self.made((kind, x.rows), "e u v delta", own, gloss, self.place(args[0]))
        if kind == "prefix":
            count = self.count(args[0])
            return self.made(
                (kind, x.rows), "E P", own, [" is the first ", count, " columns of ", building.word("I")], count
            )
        if kind == "part":
            gloss = [" is the columns of ", building.word("I"), " for that block"]
            return self.made((kind, x.rows), "E P F", own, gloss, building.number(args[1] + 1))
        if kind == "chosen":
            gloss = [" has orthonormal columns that span the range of ", self.term(args[0])]
            return self.made(x, "S E P", own, gloss)
        if kind == "reversal":
            return self.made(x, "P S", own, [" is the permutation that reverses the order"])
        if kind == "eigenvectors":
            gloss = [" has orthonormal eigenvectors of ", self.term(args[0]), " for columns, by ascending eigenvalue"]
            return self.made(x, "U V Q", own, gloss)
        root = of_letter(args[0]) if kind == "coordinates" else own
        assert root.letter is not None
        if kind == "coordinates":
            return self.meaning(called("pinv", MATRIX, self.letter(root.letter)), own, True)
        if x.rows is FUNCTIONS:
            gloss = [
                " takes a vector of the space of ",
                self.kernel(root),
                " to its values, so that times its transpose it is that kernel",
            ]
        else:
            gloss = [" has independent columns, and times its transpose it is ", self.term(args[0])]
        return self.made(self._family(root), "F B C", own, gloss)

    def _family(self, root: Expr) -> object:
        """The members' kernels share one name."""
        kernel = self.kernel(root) if root.rows is FUNCTIONS else None
        return "members" if kernel is not None and kernel.is_word("kernel[]") else root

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
        if len(rest) == 2 and _is_function(rest[1]) and rest[1].kind in ("let", "name", "recurrence"):
            return Applied(APPLY, [self.function(rest[1]), points], sort=sort)
        if rest[1] is not root.T or (others := self._points(rest[2:])) is None:
            return None
        kernel = self.kernel(of_letter(root))
        if points == others and (found := _on_steps(building.word("gram", kernel), points)) is not None:
            return _on_steps(building.word("G"), points) if kernel.is_word("K") else found
        return Applied(APPLY, [kernel, points, others], sort=sort)

    def _features(self, root: Expr, points: Term, value: Expr) -> Term:
        """The matrix whose rows are the sections of the kernel at the points."""
        kernel, family = self.kernel(root), self._family(root)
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


def _is_function(x: Letter) -> bool:
    """Whether it is a column that holds a function, by its values or as a vector of a kernel's space."""
    if x.columns is not ONE:
        return False
    if x.rows is FUNCTIONS:
        return x.kind != "name" or x.args[0] == "f"
    return bool(x.rows.kind == "feature space" and x.rows.args[0].rows is FUNCTIONS)
