"""What the checker's expressions and facts mean, worked out slowly on small random matrices.

It reads only the kinds and arguments of nodes, and uses none of the checker's algebra. `matrices` says what is exact.
"""

from math import prod
from random import Random

from flint import fmpq, fmpq_mat

from symkernel.checker.expressions import Expr
from symkernel.checker.nodes import Index, Space, Time
from tests.checker import matrices
from tests.checker.matrices import inclusion, matrix, scalar, sign, stands

_SIZES = (0, 1, 1, 2, 2, 2, 3, 3)
_ENTRIES = (0, 0, 1, 1, 1, -1, -1, 2, -2, 3, fmpq(1, 2), fmpq(-1, 3))
_DOMAINS = {
    "sqrt": lambda u: u >= 0,
    "log": lambda u: u > 0,
    "asin": lambda u: u * u <= 1,
    "acos": lambda u: u * u <= 1,
}
_PIECES = {"min": min, "max": max, "abs": abs, "clip": lambda u, low, high: min(max(u, low), high)}


class TooLargeError(Exception):
    """An exponential of this size would drown in the rounding errors, so the model says nothing."""


def random_matrix(random, rows, columns, is_symmetric):
    """Zero, singular, semidefinite and definite matrices and projections are all likely."""

    def drawn(m, n):
        return matrix(m, n, lambda i, j: random.choice(_ENTRIES))

    square = ("semidefinite", "definite", "definite", "marks", "symmetric") * (rows == columns)
    kind, inner = random.choice(("zero", "low rank", "any", "any", "any", "any", *square)), random.randint(1, 2)
    if kind == "marks":
        return matrix(rows, rows, lambda i, j: int(i == j and random.random() < 0.6))
    if kind in ("semidefinite", "definite"):
        half = drawn(rows, inner)
        return half * half.transpose() + inclusion(rows, rows) * (random.choice((1, fmpq(1, 4))) * (kind == "definite"))
    found = drawn(rows, 1) * drawn(1, columns) if kind == "low rank" else drawn(rows, columns) * int(kind != "zero")
    return found + found.transpose() if is_symmetric or kind == "symmetric" else found


class Model:
    """A size for each named space and a matrix for each name. `given` fixes some by label, and `salts` redraws some.

    Wherever a method takes `at`, that maps the variable indices to their places, from 1.
    """

    def __init__(self, seed, given=None, salts=None):
        self.seed, self.given, self.salts, self._known = seed, given or {}, salts or {}, {}

    def truths(self, fact):
        """Whether the fact is true, for each value of the indices in its context that meets the rest of it."""
        context = sorted(fact.context, key=lambda own: (own.kind == "case", len(own.free), own.key))
        return [self.holds(fact, at) for at in self.assignments(context, {})]

    def satisfies(self, *facts):
        return all(all(self.truths(fact)) for fact in facts)

    def holds(self, statement, at=None):
        return stands(self.value(statement.left, at) - self.value(statement.right, at), statement.relation)

    def assignments(self, context, at):
        """Each item of the context comes after those that it depends on."""
        if not context:
            yield at
            return
        first, *rest = context
        if first.kind == "case":
            relation, of, is_true = first.args
            choices = [at] * (stands(self.value(of, at), relation) == is_true)
        elif first.is_variable:
            choices = [at | {first: k + 1} for k in range(self.size(first.space, at))]
        else:
            label = self.number(first.args[1], at)
            choices = [at] * any(not sign(label - k - 1) for k in range(self.size(first.space, at)))
        for choice in choices:
            yield from self.assignments(rest, choice)

    def value(self, expr, at=None):
        at = at or {}
        rows, columns = self.size(expr.rows, at), self.size(expr.columns, at)
        found = fmpq_mat(rows, columns)
        for (monomial, word), coefficient in expr.terms.items():
            assert word or expr.rows is expr.columns
            factor = prod((self.letter(atom, at)[0, 0] ** k for atom, k in monomial), start=coefficient)
            found += self._word(word, at) * factor if word else inclusion(rows, rows) * factor
        return found

    def number(self, expr, at=None):
        return self.value(expr, at)[0, 0]

    def place(self, index, at):
        return at[index] if index.is_variable else int(self.number(index.args[1], at).round())

    def count(self, time, at):
        """The number of places up to this time."""
        if time.kind in ("start", "end"):
            return self.size(time.args[0], at) * (time.kind == "end")
        return self.place(time.args[0], at) - (time.kind == "before")

    def size(self, space, at):
        first = space.args[0]
        if space.kind == "space":
            sizes = {"0": 0, "1": 1, **self.given}
            is_given = first in sizes and not space.args[1:]
            return sizes[first] if is_given else self._random(first, space.args[1:], at).choice(_SIZES)
        if space.kind == "direct sum":
            return sum(self.size(part, at) for part in first)
        if space.kind == "tensor":
            return prod(self.size(own, at) for own in space.args)
        if space.kind == "steps":
            return self.count(first, at)
        return self._root(self.value(first, at), space.kind == "chosen places").ncols()

    def letter(self, letter, at):
        if letter in at:
            return at[letter]
        key = letter, *((own, str(value)) for own, value in at.items() if own in letter.free)
        if key not in self._known:
            rows, columns = self.size(letter.rows, at), self.size(letter.columns, at)
            found = self._meaning(letter, rows, columns, at)
            self._known[key] = found = found if isinstance(found, fmpq_mat) else scalar(found)
            assert (found.nrows(), found.ncols()) == (rows, columns)
        return self._known[key]

    def _word(self, word, at):
        return prod((self.letter(own, at) for own in word[1:]), start=self.letter(word[0], at))

    def _random(self, label, marks, at):
        def shown(mark):
            if isinstance(mark, tuple):
                return list(map(shown, mark))
            if isinstance(mark, Expr):
                return shown(tuple(self.value(mark, at).entries()))
            if isinstance(mark, Index | Time | Space):
                return {Index: self.place, Time: self.count, Space: self.size}[type(mark)](mark, at)
            return matrices.rounded(mark, 30) if isinstance(mark, fmpq) else mark

        return Random(f"{self.seed} {label} {self.salts.get(label, 0)} {shown(marks)}")

    @staticmethod
    def _root(form, of_projection):
        return matrices.cholesky(form * int(not of_projection or matrices.is_zero(form * form.transpose() - form)))

    def _meaning(self, letter, rows, columns, at):
        kind, args = letter.kind, letter.args
        match kind:
            case "name" if args[0] in self.given:
                return fmpq_mat(rows, columns, self.given[args[0]])
            case "name":
                return random_matrix(self._random(args[0], args[1:], at), rows, columns, args[4])
            case "transposed":
                return self.letter(args[0], at).transpose()
            case "closed" | "trace":
                square = self._word(args[0], at)
                return sum(square[k, k] for k in range(square.nrows()))
            case "dimension":
                return self.size(args[0], at)
            case "place":
                return self.place(args[0], at)
            case "basis":
                return inclusion(rows, 1, self.place(args[0], at) - 1)
            case "prefix":
                return inclusion(rows, columns)
            case "part":
                return inclusion(rows, columns, sum(self.size(own, at) for own in args[0].args[0][: args[1]]))
            case "reversal":
                return matrix(rows, rows, lambda i, j: int(i + j == rows - 1))
            case "kronecker":
                a, b = (self.value(own, at) for own in args)
                m, n = b.nrows(), b.ncols()
                return matrix(rows, columns, lambda i, j: a[i // m, j // n] * b[i % m, j % n])
            case "coordinates":
                return matrices.pseudo_inverse(self.letter(args[0], at))
            case "function":
                return self._function(args[0], [self.number(own, at) for own in args[1]])
            case "sum" | "product" | "largest" | "recurrence":
                return self._bound(letter, fmpq_mat(rows, columns), at)
        of = self.value(args[-1], at)
        return {
            "let": lambda: of,
            "chosen": lambda: self._root(of, True),
            "features": lambda: self._root(of, False),
            "eigenvectors": lambda: matrices.eigenvectors(of),
            "inverse": lambda: matrices.pseudo_inverse(of),
            "unit": lambda: 1 if matrices.is_zero(of) else of,
            "det": lambda: of.det(),
            "indicator": lambda: int(stands(of, args[0])),
        }[kind]()

    def _bound(self, letter, zero, at):
        index, time, *others, body = letter.args
        places = [at | {index: k + 1} for k in range(self.count(time, at))]
        if letter.kind == "recurrence":
            term, marks = self.value(others[1], at), ("#previous", body.rows, body.columns, (index,), False)
            previous = [own for own in body.free if own.args == marks]
            for own in places:
                term = self.value(body, own | dict.fromkeys(previous, term))
            return term
        terms = [self.value(body, own) for own in places]
        if letter.kind == "sum":
            return sum(terms, zero)
        numbers = [term[0, 0] for term in terms]
        return prod(numbers) if letter.kind == "product" else max(numbers, default=0)

    def _function(self, label, values):
        values = [value if sign(value) else fmpq(0) for value in values]
        if label in _PIECES:
            return _PIECES[label](*values)
        if label == "pi":
            return matrices.as_rational(matrices.NUMERICS.pi)
        if label in ("gcd", "lcm"):
            u, v = values
            if u.q == v.q == 1:
                return getattr(u.p, label)(v.p)
        elif label not in _DOMAINS or _DOMAINS[label](*values):
            (u,) = values
            if abs(u) > {"exp": 25, "sinh": 25, "cosh": 25, "tanh": 25, "erf": 6}.get(label, abs(u)):
                raise TooLargeError
            if label == "sqrt":
                return matrices.root(u)
            return matrices.as_rational(getattr(matrices.NUMERICS, label)(matrices.as_real(u)))
        return self._random(label, tuple(values), {}).choice(_ENTRIES)


def model_of(hypotheses, seed, tries=200):
    """A model that meets these facts, or None. The names of a fact that fails are drawn again, and now and then all."""
    random, salts, base = Random(seed), {}, f"{seed}"
    for attempt in range(1, tries + 1):
        model = Model(base, salts=salts)
        try:
            failed = next((fact for fact in hypotheses if not model.satisfies(fact)), None)
        except TooLargeError:
            failed = random.choice(hypotheses)
        if failed is None:
            return model
        labels = sorted({own.args[0] for item in (failed, *failed.context) for own in item.free if own.kind == "name"})
        salts = salts | dict.fromkeys(random.sample(labels, random.randint(1, len(labels))) if labels else [], attempt)
        base = f"{seed} {attempt}" if attempt % 40 == 0 or not labels else base
    return None


def times_true(facts, hypotheses=(), seeds=range(10)):
    """Fails if a fact is false on a model of the hypotheses. Gives the number of instances that were evaluated."""
    count = 0
    for model in filter(None, (model_of(hypotheses, seed) for seed in seeds)):
        for place, fact in enumerate(facts):
            try:
                truths = model.truths(fact)
            except TooLargeError:
                continue
            assert all(truths), f"fact {place} is false on the model {model.seed!r} with {model.salts}"
            count += len(truths)
    return count
