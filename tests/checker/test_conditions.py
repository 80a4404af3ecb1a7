"""Each side condition of each rule: an application that is accepted, and neighbours that lack one condition."""

import pytest
from flint import fmpq

from symkernel.checker import axioms, letters, logic, solver, tensors  # noqa: F401 (importing them enters their rules)
from symkernel.checker.binding import largest, previous, product_, recurrence, sum_
from symkernel.checker.expressions import Expr, dimension, identity, number, trace
from symkernel.checker.facts import Fact, Statement, case
from symkernel.checker.letters import RELATIONS, after, basis, before, det, end, function, index, name, place, prefix
from symkernel.checker.nodes import ONE, RejectedError
from symkernel.checker.rules import RULES, concluded
from tests.checker.generating import H, T, h, s, t
from tests.checker.models import times_true

A, C, B = name("A", T, T), name("C", T, T), name("B", T, H)
x, z, y, w = name("x", ONE, ONE), name("z", ONE, ONE), name("y", T, ONE), name("w", T, ONE)
zero, one, unit, first = number(0), number(1), identity(T), index(T, number(1))
entry, S = y.T * basis(t), letters.direct_sum((T, H))
SIGNED, ANY = ">= >", ">= > == !="


class Premise(Fact):
    """A fact with the first of these relations. The rule must take it with each of them, and with no other."""

    def __init__(self, left, relations, right=None, context=()):
        self.relations = relations.split()
        super().__init__(Statement(left, self.relations[0], right), context)


def equal(left, right=None):
    return Premise(left, "==", right)


def supposing(expr, relation=">=", is_true=True):
    return [case(relation, expr, is_true)]


def squares(time):
    return y.T * prefix(time) * prefix(time).T * y


def step(of, *context):
    """The statement `of(time) >= 0` after a place, supposing it before."""
    return Fact(Statement(of(after(t)), ">="), [*supposing(of(before(t))), *context])


def hidden(time):
    """It shows the place t, except at the start and at the end."""
    return squares(time) * (one - basis(t).T * prefix(time) * prefix(time).T * basis(t))


BASE, MOST = Fact(Statement(zero, ">=")), largest(t, end(T), entry)
AT_MOST = supposing(MOST - entry, "==")
ACCEPTED = {
    "combine": (A + C * B * B.T, ">=", C, (Premise(A, ">= > =="),), (equal(B * B.T, unit),)),
    "multiply": (B.T, equal(A), y),
    "transpose": (Premise(A, ANY, C),),
    "symmetric": (Premise(A, SIGNED),),
    "trace": (Premise(A, "> >= =="),),
    "positive": (number(2), B),
    "square": (B, Premise(A, "> >=")),
    "scale": (Premise(x, SIGNED), Premise(A, "> >=")),
    "antisymmetry": (Premise(A, ">="), Premise(-A, ">=")),
    "cancel": (B, equal(trace(B.T * B))),
    "trace_of_product": (Premise(A, SIGNED), Premise(C, SIGNED)),
    "below_trace": (Premise(A, SIGNED),),
    "schwarz": (y, Premise(A, SIGNED), w),
    "factor": (Premise(A, SIGNED),),
    "selection": (A, equal(A * A.T, A)),
    "definite": (Premise(A, ">="), Premise(A, "!=")),
    "regular": (Premise(A, ">"),),
    "invertible": (A, letters.inverse(A), equal(A * letters.inverse(A), unit)),
    "nonsingular": (A, Premise(det(A), "!=")),
    "invert": (Premise(A, "!="),),
    "tangent": (Premise(A, ">"), Premise(C, ">")),
    "logarithm": (Premise(x, ">"), Premise(A, ">")),
    "exponential": (Premise(x, ">"),),
    "root": (Premise(x, SIGNED),),
    "absurd": (x, ">", x, Premise(zero, "> !=", context=supposing(x * x + one, "=="))),
    "arithmetic": (function("abs", (x,)), "==", x, (Premise(x, ">= > =="),)),
    "definition": (function("abs", (x,)),),
    "split": (t,),
    "order": (t, s),
    "whole": (T, one),
    "advance": (product_(s, end(T), y.T * basis(s)), t),
    "bounded": (t, entry),
    "distribute": (A, t, end(T), function("abs", (entry,)) * C, A, True),
    "exchange": (t, end(T), s, end(T), function("abs", (basis(s).T * A * basis(t),))),
    "congruent": (det(letters.let("v", A + A.T)), (equal(letters.let("v", A + A.T), A + A.T),)),
    "multiplicative": (A, C),
    "sylvester": (B, B.T * A),
    "mixed_product": (A, B, y, B.T),
    "factorwise": (A, B.T * B),
    "angles": (x, z),
    "power": (x, S, T, H, equal(zero)),
    "spectrum": (A, equal(A, A.T), t, s),
    "instance": (Premise(entry, ANY), (t,), (first,)),
    "add_up": (Premise(entry, "> >= =="), t, before(s)),
    "termwise": ("product", equal(entry, x), t, end(T)),
    "diagonal": (A, t, equal(A * basis(t), basis(t).T * A * basis(t) * basis(t))),
    "suppose": (x, ">=", z, False),
    "cases": (">=", x, Fact(Statement(z, ">"), supposing(x)), Fact(Statement(z, ">"), supposing(x, is_true=False))),
    "discharge": (Fact(Statement(z, ">"), supposing(x)), Premise(x, ANY)),
    "attained": (Premise(x - MOST, ANY, context=AT_MOST), t, entry, Premise(dimension(T), ">")),
    "induction": (t, (step(squares),), (BASE,)),
}
# The rule, its complaint, and the arguments that differ from the accepted ones, by their places.
REFUSED = [
    ("combine", "not equal", {2: A}),
    ("combine", "not equal", {4: ()}),
    ("combine", "only if a term", {1: ">"}),
    ("combine", "a premise has", {1: "=="}),
    ("combine", "a premise has", {1: "!="}),
    ("combine", "a premise has", {1: ">", 3: (Premise(A, "!="), Premise(unit, ">"))}),
    ("combine", "equal to another", {1: "!=", 3: (equal(A),)}),
    ("combine", "equal to another", {0: A + C + C, 1: "!=", 3: (Premise(A, "!="), Premise(C, "!="))}),
    ("combine", "no statement", {1: "<"}),
    ("combine", "no statement", {0: B, 2: B, 3: ()}),
    ("combine", "differ in shape", {2: B}),
    ("combine", "not one term", {4: (equal(number(2) * B * B.T, unit),)}),
    ("combine", "no word and no monomial", {4: (equal(x * B * B.T, unit),)}),
    ("combine", "no word and no monomial", {4: (equal(x * unit, A),)}),
    ("combine", "no word and no monomial", {4: (equal(unit, A),)}),
    ("combine", "does not end", {4: (equal(C, A), equal(A, C))}),
    ("combine", "does not end|too long", {4: (equal(C, C * C),)}),
    ("positive", "no positive rational", {0: zero}),
    ("positive", "no positive rational", {0: x}),
    ("scale", "only a number", {0: Premise(C, ">")}),
    ("antisymmetry", "not opposite", {1: Premise(A, ">=")}),
    ("cancel", "squared norm", {0: A, 1: equal(trace(A * A))}),
    ("trace_of_product", "different spaces", {0: Premise(x, ">=")}),
    ("schwarz", "do not fit", {2: x}),
    ("schwarz", "do not fit", {1: Premise(x, ">=")}),
    ("selection", "a projection", {1: equal(A * A, A)}),
    ("definite", "different operators", {1: Premise(C, "!=")}),
    ("invertible", "no inverse", {1: C}),
    ("invertible", "do not fit", {1: x, 2: equal(x * A, unit)}),
    ("invertible", "no statement", {0: B, 1: B.T, 2: equal(B * B.T, unit)}),
    ("nonsingular", "its determinant", {0: C}),
    ("tangent", "different spaces", {1: Premise(x, ">")}),
    ("logarithm", "no number", {0: Premise(C, ">")}),
    ("exponential", "does not take", {0: Premise(A, ">")}),
    ("absurd", "no contradiction", {3: Premise(x, ">")}),
    ("absurd", "no contradiction", {3: Premise(Expr(T, T), ">")}),
    ("arithmetic", "does not confirm", {3: ()}),
    ("arithmetic", "does not confirm", {0: function("sqrt", (x,)), 1: ">=", 2: zero, 3: ()}),
    ("arithmetic", "does not confirm", {0: letters.unit(x), 3: ()}),
    ("arithmetic", "numbers only", {0: A, 2: C, 3: ()}),
    ("definition", "a letter is needed", {0: x}),
    ("definition", "a letter is needed", {0: -function("abs", (x,))}),
    ("definition", "only the solver", {0: function("sin", (x,))}),
    ("order", "different spaces", {1: h}),
    ("whole", "no whole number", {1: number(fmpq(1, 2))}),
    ("whole", "no whole number", {1: x}),
    ("advance", "another space", {1: h}),
    ("advance", "a letter is needed", {0: MOST}),
    ("distribute", "depends on its index", {0: entry}),
    ("distribute", "depends on its index", {4: entry}),
    ("exchange", "ranges depend", {2: t}),
    ("exchange", "ranges depend", {1: after(s)}),
    ("exchange", "ranges depend", {3: after(t)}),
    ("congruent", "a letter is needed", {0: letters.features(A)}),
    ("multiplicative", "different spaces", {0: x}),
    ("sylvester", "different shapes", {0: x, 1: A}),
    ("mixed_product", "do not fit", {0: x}),
    ("mixed_product", "do not fit", {3: x}),
    ("mixed_product", "do not fit", {0: y, 1: y.T, 2: y, 3: x}),
    ("factorwise", "only a square", {0: y, 1: y.T}),
    ("factorwise", "only a square", {1: B}),
    ("angles", "does not take", {0: A, 1: A}),
    ("power", "no number", {0: A, 1: T, 3: T, 4: equal(-dimension(T))}),
    ("power", "dimensions differ", {1: T}),
    ("spectrum", "is symmetric", {0: C}),
    ("spectrum", "another space", {0: x, 1: equal(zero)}),
    ("spectrum", "another space", {3: h}),
    ("instance", "another space", {2: (h,)}),
    ("instance", "no variable", {1: (first,), 2: (t,)}),
    ("add_up", "supposed of the index", {0: Premise(entry, ">=", context=supposing(entry))}),
    ("add_up", "supposed of the index", {0: Premise(entry, ">=", context=[index(letters.steps(before(t)), "i")])}),
    ("termwise", "no product or maximum", {0: "sum"}),
    ("termwise", "supposed of the index", {1: Premise(entry, "==", x, supposing(entry - x, "=="))}),
    ("diagonal", "is diagonal", {0: C}),
    ("diagonal", "does not fit", {0: x, 2: equal(Expr(T, ONE))}),
    ("diagonal", "does not fit", {0: entry * unit, 2: equal(Expr(T, ONE))}),
    ("cases", "different statements", {3: Premise(z, ">=")}),
    ("attained", "no such place", {3: Premise(dimension(H), ">")}),
    ("attained", "no such place", {0: Premise(MOST - entry, "==", context=AT_MOST)}),
    ("attained", "supposed of the index", {2: -entry}),
    ("attained", "cannot be bound", {1: first, 2: y.T * basis(first)}),
    ("induction", "base case is missing", {2: ()}),
    ("induction", "base case is missing", {2: (Premise(one, ">="),)}),
    ("induction", "time alone", {1: (step(hidden),)}),
    ("induction", "has a place", {2: (Fact(BASE, [t]),)}),
    ("induction", "supposed of the index", {1: (step(squares, *supposing(entry)),)}),
    ("induction", "is fixed", {0: first}),
    ("square", "wrong kind", {1: Statement(A, ">=")}),
    ("combine", "wrong kind", {3: (A,)}),
    ("suppose", "wrong kind", {3: 0}),
]


def changed(rule, changes):
    return tuple(changes.get(k, own) for k, own in enumerate(ACCEPTED[rule]))


def is_accepted(rule, arguments):
    try:
        return bool(concluded(rule, arguments))
    except RejectedError:
        return False


@pytest.mark.parametrize("rule", sorted(RULES))
def test_a_rule_takes_premises_with_these_relations_only(rule):
    assert is_accepted(rule, ACCEPTED[rule])
    for k, argument in enumerate(ACCEPTED[rule]):
        own = argument[0] if isinstance(argument, tuple) else argument
        for relation in RELATIONS if isinstance(own, Premise) else ():
            if own.left.rows is not own.left.columns and relation != "==":
                continue
            other = Premise(own.left, relation, own.right, own.context)
            arguments = changed(rule, {k: (other,) if isinstance(argument, tuple) else other})
            assert is_accepted(rule, arguments) == (relation in own.relations), (k, relation)


@pytest.mark.parametrize(("rule", "complaint", "changes"), REFUSED)
def test_a_rule_refuses_without_its_condition(rule, complaint, changes):
    with pytest.raises(RejectedError, match=complaint):
        concluded(rule, changed(rule, changes))


@pytest.mark.parametrize(
    ("rule", "changes", "relation"),
    [
        ("trace", {}, ">="),
        ("square", {}, ">="),
        ("add_up", {}, ">="),
        ("scale", {}, ">="),
        ("scale", {0: Premise(x, ">"), 1: Premise(A, ">=")}, ">="),
        ("scale", {0: Premise(x, ">")}, ">"),
    ],
)
def test_strictness_is_lost_where_a_space_or_a_factor_may_be_zero(rule, changes, relation):
    assert [fact.relation for fact in concluded(rule, changed(rule, changes))] == [relation]


FIFTH = index(T, number(5))
CONDITION = supposing(z)


@pytest.mark.parametrize(
    ("rule", "changes", "context"),
    [
        ("multiply", {0: basis(FIFTH).T, 1: equal(unit), 2: basis(FIFTH)}, [FIFTH]),
        ("combine", {4: (Premise(B * B.T, "==", unit, CONDITION),)}, CONDITION),
        ("split", {0: first}, [first]),
        ("instance", {0: Premise(x, ">", context=[t]), 2: (FIFTH,)}, [FIFTH]),
        ("instance", {0: Premise(x, ">", context=supposing(entry)), 2: (s,)}, [s, *supposing(y.T * basis(s))]),
        ("add_up", {0: Premise(zero, ">=", context=CONDITION)}, [s, *CONDITION]),
        ("termwise", {1: Premise(one, "==", one, CONDITION), 3: after(s)}, [s, *CONDITION]),
        ("distribute", {}, []),
        ("distribute", {0: basis(FIFTH).T, 3: basis(FIFTH), 4: one}, [FIFTH]),
        ("exchange", {}, []),
        ("diagonal", {0: x * unit, 2: Premise(Expr(T, ONE), "==", context=CONDITION)}, CONDITION),
        ("suppose", {}, supposing(x - z, is_true=False)),
        ("cases", {}, []),
        ("cases", {3: ACCEPTED["cases"][2]}, supposing(x)),
        ("cases", {2: ACCEPTED["cases"][3]}, supposing(x, is_true=False)),
        ("discharge", {}, []),
        ("discharge", {1: Premise(x, ">=", context=CONDITION)}, CONDITION),
        ("discharge", {1: Premise(x, "!=")}, supposing(x)),
        ("attained", {3: Premise(dimension(T), ">", context=CONDITION)}, CONDITION),
        ("induction", {}, []),
        ("induction", {1: (step(squares, *CONDITION),)}, CONDITION),
        ("induction", {2: (Fact(BASE, CONDITION),)}, CONDITION),
    ],
)
def test_a_conclusion_keeps_what_was_supposed(rule, changes, context):
    assert concluded(rule, changed(rule, changes))[0].context == frozenset(context)


def test_a_rule_takes_no_further_arguments():
    with pytest.raises(RejectedError, match="wrong kind"):
        concluded("split", (t, t))


def test_only_numbers_have_an_opposite():
    assert [len(concluded("suppose", (own, ">=", own - own, False))) for own in (x, A)] == [2, 1]
    with pytest.raises(RejectedError, match="an opposite"):
        logic.opposite(Statement(A, ">="))


def test_a_step_of_a_recurrence_leaves_an_index_of_the_first_term_alone():
    """That index has the label which the bound one is given."""
    outer = index(T, "#")
    sequence = recurrence(t, end(T), "r", place(outer), previous(t, x) + entry)
    assert sequence.letter.args[0] is outer
    assert times_true(concluded("advance", (sequence, s))) > 10


def test_an_induction_may_count_its_steps():
    def of(time):
        return sum_(s, time, function("abs", (y.T * basis(s),))) + dimension(letters.steps(time))

    assert concluded("induction", (t, (step(of),), (BASE,)))[0].form == (">=", of(end(T)))


def test_the_exponential_of_a_sum_follows_from_the_rules():
    def exp(of):
        return function("exp", (of,))

    (log_x, x_positive), (log_z, z_positive) = (concluded("definition", (exp(own),)) for own in (x, z))
    (of_product,) = concluded("logarithm", (x_positive, z_positive))
    (added,) = concluded("combine", (of_product.left, "==", x + z, (of_product, log_x, log_z), ()))
    (undone,) = concluded("exponential", tuple(concluded("scale", (x_positive, z_positive))))
    (same,) = concluded("congruent", (undone.left, (added,)))
    assert times_true(concluded("combine", (exp(x + z), "==", exp(x) * exp(z), (undone,), (same,)))) == 10
