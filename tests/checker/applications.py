"""For each rule, random arguments that it is likely to accept, with premises that are true on some models."""

from symkernel.checker import letters
from symkernel.checker.binding import largest, previous, product_, recurrence, sum_
from symkernel.checker.expressions import dimension, identity, number, of_word, total, trace
from symkernel.checker.facts import Fact, Statement, case
from symkernel.checker.letters import RELATIONS, after, basis, before, det, end, function, place, prefix, start, steps
from symkernel.checker.logic import moved
from symkernel.checker.nodes import ONE, Index, Space, Time
from symkernel.checker.tensors import kronecker
from tests.checker.generating import VARIABLES, Generator, T, s, t

ZERO = number(0)


class Applications(Generator):
    """The method `of_combine` gives the arguments of the rule `combine`, and so on."""

    def arguments(self, rule):
        return tuple(getattr(self, f"of_{rule}")())

    def like(self, argument):
        """Something else of the same type."""
        if isinstance(argument, tuple):
            return tuple(self.like(own) if self.random() < 0.5 else own for own in argument[self.random() < 0.2 :])
        if isinstance(argument, Fact):
            other = self.choice((argument.expr, argument.expr, self.like(argument.expr)))
            return self.fact(other, *RELATIONS[: 4 if other.rows is other.columns else 1])
        if isinstance(argument, bool | str):
            return not argument if isinstance(argument, bool) else self.choice(RELATIONS)
        if isinstance(argument, Index | Time | Space):
            return {Index: self.index, Time: self.time, Space: self.space}[type(argument)]()
        return self.choice((self.small(), self.small(argument.rows, argument.columns), self.small(ONE, ONE), -argument))

    def small(self, rows=None, columns=None):
        return self.expr(rows, columns, self.choice((0, 0, 1, 1, 2)))

    def fact(self, expr, *relations, supposing=()):
        """It is supposed as a case, and so is true on every model, or else it is asserted for all its indices."""
        relation = self.choice(relations)
        context = [case(relation, expr, True)] * (self.random() < 0.3) + [self.index()] * (self.random() < 0.1)
        return Fact(Statement(expr, relation), [*context, *supposing])

    def form(self, of=None, *relations):
        of = of or self.space()
        half = self.small(of)
        square = self.choice((half * half.T, half * half.T + identity(of), self.small(of, of)))
        return self.fact(square, *relations or (">=", ">"))

    def equation(self, rows=None, columns=None):
        left = self.small(rows, columns)
        right = self.choice((letters.let("v", left), self.expr(left.rows, left.columns, 0), left - left))
        return Fact(Statement(left, "==", right), self.fact(left - right, "==").context)

    def any_fact(self, of=None):
        return self.choice((self.form(of, *RELATIONS), self.form(of), self.equation(of, of)))

    def of_combine(self):
        own, word = self.space(), self.expr(T, T, 0) * self.expr(T, None, 0)
        parts = tuple(self.any_fact(own) for _ in range(self.randint(0, 2)))
        left = self.choice((word, self.expr(ONE, ONE, 1) * self.expr(ONE, ONE, 0), self.expr(T, T, 0)))
        ((_, letters_of_word),) = list(left.terms)[:1] or [((), ())]
        left = of_word(letters_of_word, T) if letters_of_word else left
        right = self.choice((letters.let("v", left), self.small(left.rows, left.columns)))
        rule = Fact(Statement(left, "==", right), [case("==", left - right, True)])
        outer, inner = self.small(own, left.rows), self.small(left.columns, own)
        rest = outer * rule.expr * inner
        rest = self.choice(
            (rest, rest.T, trace(rest) * identity(own), (outer * left * inner) ** 2 - (outer * right * inner) ** 2)
        )
        side = self.small(own, own)
        return (
            total([side, rest, *(part.expr for part in parts)], own, own),
            self.choice(RELATIONS),
            side,
            parts,
            (rule,),
        )

    def of_multiply(self):
        equation = self.equation()
        return self.small(None, equation.left.rows), equation, self.small(equation.left.columns)

    def of_transpose(self):
        return [self.any_fact()]

    def of_symmetric(self):
        return [self.form()]

    of_trace = of_below_trace = of_factor = of_symmetric

    def of_positive(self):
        return self.rational(), self.small()

    def of_square(self):
        weight = self.form()
        return self.small(weight.left.rows), weight

    def of_scale(self):
        return self.form(ONE), self.form()

    def of_antisymmetry(self):
        form = self.form(None, ">=")
        return form, self.fact(-form.expr, ">=")

    def of_cancel(self):
        own = self.small()
        return own, self.fact(trace(own.T * own), "==")

    def of_trace_of_product(self):
        own = self.space()
        return self.form(own), self.form(own)

    def of_schwarz(self):
        first = self.small()
        return first, self.form(first.rows), self.small(first.rows, first.columns)

    def of_selection(self):
        own = self.small()
        marked = self.choice((own * letters.inverse(own), self.square(0)))
        return marked, self.fact(marked * marked.T - marked, "==")

    def of_definite(self):
        form = self.form(None, ">=")
        return form, self.fact(form.expr, "!=")

    def of_regular(self):
        return [self.form(None, ">")]

    def of_invertible(self):
        own = self.small(*[self.space()] * 2) if self.random() < 0.7 else self.small()
        return own, letters.inverse(own), self.fact(own * letters.inverse(own) - identity(own.rows), "==")

    def of_nonsingular(self):
        own = self.square(1)
        return own, self.fact(det(own), "!=")

    def of_invert(self):
        return [self.form(None, "!=")]

    def of_tangent(self):
        own = self.space()
        return self.form(own, ">"), self.form(own, ">")

    def of_logarithm(self):
        return self.form(ONE, ">"), self.form(None, ">")

    def of_exponential(self):
        return [self.form(ONE, ">")]

    def of_root(self):
        return [self.form(ONE)]

    def of_absurd(self):
        return number(-1), ">", ZERO, self.fact(ZERO, ">", "!=")

    def of_arithmetic(self):
        """The claim is about the meaning of atoms, or follows from a premise."""
        u, v, premise = self.expr(ONE, ONE, 0), self.expr(ONE, ONE, 0), self.form(ONE, *RELATIONS)
        label = self.choice(("abs", "sqrt", "exp", "log", "sin", "cos", "tanh", "atan", "asin", "acos", "erf", "cosh"))
        sides = [u, v, ZERO, number(1), premise.expr, function(label, (u,)), function("max", (u, v))]
        sides += [
            letters.unit(u) ** -1 * u,
            letters.indicator(self.choice(RELATIONS), u),
            function("clip", (u, v, ZERO)),
        ]
        return self.choice(sides), self.choice(RELATIONS), self.choice(sides), (premise,)

    def of_definition(self):
        a, square, u, v, z = self.small(), self.square(1), *(self.small(ONE, ONE) for _ in range(3))
        whole = letters.direct_sum((self.space(), self.space(), self.space()))
        choices = [letters.let("v", a), letters.inverse(a), letters.coordinates(letters.features(a * a.T))]
        choices += [letters.part(whole, 1), letters.eigenvectors(square), letters.indicator(">", square)]
        calls = {"exp": (u,), "abs": (u,), "min": (u, v), "max": (u, v), "clip": (u, v, z), "pi": (), "log": (u,)}
        return [self.choice([*choices, *(function(*call) for call in calls.items())])]

    def of_split(self):
        return [self.index()]

    def of_order(self):
        return self.index(), self.index()

    def of_whole(self):
        return self.space(), self.rational()

    def of_advance(self):
        at, body, u = self.choice(VARIABLES), self.small(), self.small(ONE, ONE)
        time, first = self.time(at.space), self.expr(body.rows, body.columns, 1)
        first += place(self.choice(VARIABLES)) * self.small(body.rows, body.columns)
        step = self.small(body.rows, body.rows) * previous(at, body) + body
        plain = sum_(at, time, function("abs", (u + place(at),))), product_(at, time, u)
        return self.choice((*plain, *[recurrence(at, time, "r", first, step)] * 2)), self.index(at.space)

    def of_bounded(self):
        return self.index(), self.small(ONE, ONE)

    def of_distribute(self):
        at, body, own = self.choice(VARIABLES), self.expr(), self.space()
        left, right = self.small(own, body.rows), self.small(body.columns, own)
        return left, at, self.time(at.space), body, right, self.random() < 0.5

    def of_exchange(self):
        first, second = self.choice(VARIABLES), self.choice(VARIABLES)
        body = function("abs", (place(first) - number(2) * place(second),)) * self.small()
        return first, self.time(first.space), second, self.time(second.space), body

    def of_congruent(self):
        equation = self.equation(*[self.choice((ONE, T))] * 2)
        own, u = equation.left, trace(equation.left)
        choices = [letters.let("w", own), letters.inverse(own), letters.unit(u), det(own), function("exp", (u,))]
        choices += [letters.indicator(">=", own), letters.name("f", T, ONE, (own, t)), letters.features(own)]
        choices += [kronecker(own, letters.name("A", T, T))]
        return self.choice(choices), (equation,)

    def of_multiplicative(self):
        own = self.space()
        return self.small(own, own), self.small(own, own)

    def of_sylvester(self):
        first = self.small()
        return first, self.small(first.columns, first.rows)

    def of_mixed_product(self):
        a, b = self.small(), self.small()
        return a, b, self.small(a.columns), self.small(b.columns)

    def of_factorwise(self):
        return self.square(1), self.square(1)

    def of_angles(self):
        return self.small(ONE, ONE), self.small(ONE, ONE)

    def of_power(self):
        first, second = self.space(), self.space()
        of = self.choice((self.space(), letters.direct_sum((first, second))))
        equation = self.fact(dimension(of) - dimension(first) - dimension(second), "==")
        return self.small(ONE, ONE), of, first, second, equation

    def of_spectrum(self):
        own = self.small(T, T)
        own = self.choice((own, own + own.T))
        return own, self.fact(own - own.T, "=="), self.index(T), self.index(T)

    def of_instance(self):
        old = tuple(self.index() for _ in range(self.randint(1, 2)))
        return self.any_fact(), old, tuple(self.index(own.space) for own in old)

    def of_add_up(self):
        at = self.index()
        return self.any_fact(), at, self.time(at.space)

    def of_termwise(self):
        at = self.index()
        return self.choice(("product", "largest")), self.equation(ONE, ONE), at, self.time(at.space)

    def of_diagonal(self):
        at, e = self.index(T), basis(s)
        own = self.choice((self.small(T, T), sum_(s, end(T), self.small(ONE, ONE) * e * e.T)))
        return own, at, self.fact(own * basis(at) - basis(at).T * own * basis(at) * basis(at), "==")

    def of_suppose(self):
        own = self.choice((ONE, self.space()))
        return self.small(own, own), self.choice(RELATIONS), self.small(own, own), self.random() < 0.5

    def of_cases(self):
        condition, goal = self.any_fact(), self.any_fact()
        goal = self.choice((goal, condition))
        branches = [Fact(goal, [case(*condition.form, self.random() < chance)]) for chance in (0.8, 0.2)]
        return *condition.form, *branches

    def of_discharge(self):
        supposed = self.any_fact()
        return Fact(self.choice((supposed, self.any_fact())), [case(*supposed.form, self.random() < 0.8)]), supposed

    def of_attained(self):
        at, body, bound = self.index(T), self.small(ONE, ONE) + place(t), self.small(ONE, ONE)
        most = largest(at, end(T), body)
        fact = self.fact(bound - self.choice((most, body)), ">=", supposing=[case("==", most - body, True)])
        return fact, at, body, self.fact(dimension(T), ">")

    def of_induction(self):
        """Some statements show the place in a term that vanishes at both ends."""
        first, count = prefix(after(t)), dimension(steps(after(t)))
        hidden = trace(first.T * self.expr(T, T, 0) * first) * (number(1) - basis(t).T * first * first.T * basis(t))
        choices = [count, trace(first.T * self.small(T, T) * first), sum_(s, after(t), self.small(ONE, ONE))]
        left = self.choice(choices) + self.choice((ZERO, ZERO, hidden))
        goal = Statement(left, self.choice(RELATIONS), self.small(ONE, ONE))

        def until(time):
            return moved(goal, {after(t): time, place(t).letter: dimension(steps(time))})

        return t, (Fact(goal, [case(*until(before(t)).form, True)]),), (Fact(until(start(T))),)
