"""Each of the checker's letters as a term. One that the claim's language has no word for gets a name and a gloss."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping

from symkernel.checker.binding import leg, substituted
from symkernel.checker.expressions import Expr, dimension, number, of_letter
from symkernel.checker.letters import basis, features, steps
from symkernel.checker.nodes import ONE, Index, Letter, Space, Time
from symkernel.checker.reading.state import AT, FUNCTIONS
from symkernel.language import building
from symkernel.language.operators import POWER
from symkernel.language.sorts import FUNCTION, KERNEL, NUMBER, Sort, list_sort
from symkernel.language.terms import Applied, Term, Variable
from symkernel.language.words import VOCABULARY
from symkernel.provers.algebra.shapes import coefficients
from symkernel.provers.showing import forms
from symkernel.provers.showing.forms import COLUMN, MATRIX, called, entry, sort_of
from symkernel.provers.showing.names import Names, Parts
from symkernel.provers.showing.reading_back import Meaning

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
            stop = self.term(dimension(steps(time)) + number(1))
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
        if kind == "transposed" and x.T.kind == "sum" and x.columns is ONE and x.T.args[2].letter is None:
            return self._fold(x.T, x.T.args[2].T)
        if kind == "transposed":
            return forms.transposed(self.letter(x.T))
        if kind in ("let", "name", "recurrence") and is_function(x):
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
        if kind == "kronecker":
            return called("kron", sort, *(self._factor(own) for own in args))
        if kind == "place":
            return self.place(args[0])
        if kind == "dimension":
            return self._dimension(args[0])
        if kind == "indicator":
            return self.meaning(Applied(forms.INDICATOR, [self.condition(*args)]), own)
        if kind == "sum" and basis(args[0]) in (args[2], args[2].T) and args[1].kind == "end":
            ones = self.meaning(called("ones", COLUMN, self.count(args[1])), own if x.columns is ONE else own.T)
            return ones if x.columns is ONE else forms.transposed(ones)
        if kind == "sum" and args[1].kind == "end" and (column := _diagonal(args[0], args[2])) is not None:
            return self.meaning(called("diag", MATRIX, self.term(column)), own, True)
        if kind in _FOLDS:
            return self._fold(x, args[2])
        return self._operator(x)

    def _factor(self, matrix: Expr) -> Term:
        """In a Kronecker product, nothing else would fix the size of an identity."""
        if matrix.letters:
            return self.term(matrix)
        ones = called("ones", COLUMN, self.term(dimension(matrix.rows)))
        return self.meaning(called("diag", MATRIX, ones), matrix, True)

    def _fold(self, x: Letter, body: Expr) -> Term:
        at = self.names.bound(x.args[0].space, x)
        return self.folded(_FOLDS[x.kind], at, x.args[1], self.term(substituted(body, {x.args[0]: at})))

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
        return self.made(self.family(root), "F B C", own, gloss)

    def family(self, root: Expr) -> object:
        """The members' kernels share one name."""
        kernel = self.kernel(root) if root.rows is FUNCTIONS else None
        return "members" if kernel is not None and kernel.is_word("kernel[]") else root


def _diagonal(at: Index, body: Expr) -> Expr | None:
    """The column v, if the body is v[t] e e* for the unit vector e of the place."""
    e = basis(at)
    columns = (own for atom in body.letters if (own := leg(atom, e)) is not None and at not in own.free)
    return next((own for own in columns if body == own.T * e * e * e.T), None)


def is_function(x: Letter) -> bool:
    """Whether it is a column that holds a function, by its values or as a vector of a kernel's space."""
    if x.columns is not ONE:
        return False
    if x.rows is FUNCTIONS:
        return x.kind != "name" or x.args[0] == "f"
    return bool(x.rows.kind == "feature space" and x.rows.args[0].rows is FUNCTIONS)
