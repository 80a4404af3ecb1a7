"""Seeded random expressions, with every kind of letter, on a few spaces."""

from random import Random

from flint import fmpq

from symkernel.checker import letters
from symkernel.checker.binding import largest, previous, product_, recurrence, sum_
from symkernel.checker.expressions import Expr, dimension, identity, number, trace
from symkernel.checker.letters import after, basis, before, direct_sum, end, index, name, prefix, space, start, steps
from symkernel.checker.nodes import EMPTY, ONE, RejectedError
from symkernel.checker.tensors import kronecker

T, H = space("T"), space("H")
t, s, h = index(T, "t"), index(T, "s"), index(H, "h")
# The last label is the one that a bound index is given, so a capture would show.
VARIABLES = (t, t, t, s, s, h, index(T, "#"))
FIXED = (index(T, number(1)), index(T, number(2)), index(T, dimension(T)), index(T, letters.place(s) - number(1)))
SPACES = (*[T] * 6, *[ONE] * 5, H, H, EMPTY, direct_sum((T, ONE)), steps(after(t)), steps(before(t)), steps(after(s)))
_FUNCTIONS = {"abs": 1, "max": 2, "min": 2, "clip": 3, "sqrt": 1, "log": 1, "exp": 1, "sin": 1, "pi": 0}


class Generator(Random):
    def space(self):
        return self.choice(SPACES)

    def index(self, of=None):
        known = [own for own in (*VARIABLES, *VARIABLES, *FIXED) if of in (None, own.space)]
        return self.choice(known) if known else index(of, "i")

    def time(self, of=T):
        kind = self.choice((start, end, end, end, before, after, after))
        return kind(of if kind in (start, end) else self.index(of))

    def rational(self):
        return number(self.choice((0, 1, 1, 2, -1, -1, fmpq(1, 2), 4)))

    def square(self, depth=2):
        own = self.space()
        return self.expr(own, own, depth)

    def expr(self, rows=None, columns=None, depth=2):
        rows, columns = rows or self.space(), columns or self.space()
        while True:
            try:
                found = self._composed(rows, columns, depth - 1) if depth > 0 else self._leaf(rows, columns)
            except RejectedError:
                continue
            if found is not None and (found.rows, found.columns) == (rows, columns):
                return found

    def _leaf(self, rows, columns):
        marks = self.choice(((), (), (), (t,), (s,), (after(t),)))
        choices = [lambda: name(self.choice("AB"), rows, columns, marks, rows is columns and self.random() < 0.3)] * 2
        if rows is columns:
            choices += [lambda: self.rational() * identity(rows)] * 2 + [lambda: letters.reversal(rows)]
        if rows is columns is ONE:
            choices += [lambda: dimension(self.space()), lambda: letters.place(self.index())]
        elif ONE in (rows, columns):
            choices += [lambda: basis(self.index(rows)) if columns is ONE else basis(self.index(columns)).T] * 3
        for big, small in ((rows, columns), (columns, rows)):
            found = [prefix(small.args[0])] if small.kind == "steps" else []
            found += [letters.part(big, k) for k in range(2)] if big.kind == "direct sum" else []
            choices += [lambda own=own: own if own.rows is rows else own.T for own in found] * 2
        return self.choice(choices)() if self.random() < 0.97 else Expr(rows, columns)

    def _composed(self, rows, columns, depth):
        def sub(left=rows, right=columns):
            return self.expr(left, right, self.randint(max(depth - 1, 0), depth))

        def through(inner):
            return sub(rows, inner.rows) * inner * sub(inner.columns, columns)

        def projected(inner):
            return through(self.choice((inner * inner.T, inner.T * inner)))

        at, middle = self.choice(VARIABLES), self.space()
        time, last = self.time(at.space), previous(at, Expr(rows, columns))
        choices = [
            lambda: self._leaf(rows, columns),
            lambda: sub() + sub(),
            lambda: sub() - sub(),
            lambda: sub(ONE, ONE) * sub(),
            lambda: sub(columns, rows).T,
            lambda: letters.inverse(sub(columns, rows)),
            lambda: letters.let("x", sub()),
            lambda: recurrence(at, time, "r", sub(), sub(rows, rows) * last + sub()),
            lambda: projected(prefix(time)),
            lambda: self.choice((through, projected))(self._special(sub(middle, middle))),
            *[lambda: sub(rows, middle) * sub(middle, columns)] * 4,
            *[lambda: sum_(at, time, sub())] * 2,
            lambda: through(kronecker(sub(middle, T), sub(self.space(), self.space()))),
            lambda: sum_(at, time, sub(ONE, at.space) * basis(at) * through(self.choice((basis(at), basis(at).T)))),
        ]
        if rows is columns is ONE:
            label = self.choice(list(_FUNCTIONS))
            choices += [
                lambda: trace(sub(middle, middle)),
                lambda: letters.det(sub(middle, middle)),
                lambda: letters.unit(sub()) ** self.choice((-2, -1, 1)),
                lambda: letters.indicator(self.choice(letters.RELATIONS), sub(middle, middle)),
                lambda: self.choice((product_, largest))(at, time, sub()),
                *[lambda: letters.function(label, tuple(sub() for _ in range(_FUNCTIONS[label])))] * 2,
            ]
        return self.choice(choices)()

    def _special(self, square):
        root = letters.features(self.choice((square, square * square.T)))
        choices = (root, letters.coordinates(root), letters.features(root * root.T), letters.chosen(square))
        return self.choice((*choices, letters.eigenvectors(square + square.T), letters.eigenvectors(square)))
