"""Is it a kernel? Families of formulas that look alike, with a reason for each kernel and points against the others."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from string import ascii_lowercase
from typing import Any, NamedTuple

from symkernel.exercises.draws import Draws
from symkernel.exercises.exercise import Exercise
from symkernel.exercises.formulas import prose, written
from symkernel.exercises.marking import KernelKey, verdict_of
from symkernel.exercises.solution import Solution
from symkernel.language.arguments import X, Y
from symkernel.language.building import number
from symkernel.language.formulas import Formula
from symkernel.language.sorts import POINT
from symkernel.language.substitution import rewrite, substitute
from symkernel.language.terms import Term, Variable
from symkernel.language.tidying import signed_sum, tidy, without_sign
from symkernel.problems.claim import Claim
from symkernel.problems.reading import read_problem
from symkernel.typeset.document import Chain, Document, Step, equation

_QUESTIONS = 5
_FEATURES = "Each term is a product $g(x) * g(y)$ with a positive weight:"
_MINIMUM = (
    "The minimum is the integral of the product of the indicator functions of $[0, x]$ and $[0, y]$, so it is an "
    "inner product of features. A positive multiple of a kernel, plus a positive constant, is a kernel."
)
_EXPONENTIAL = "The series of $exp(exponent)$ is a sum of powers of the kernel $x*y$ with positive weights."
_GAUSSIAN = (
    "The middle factor below is a series in $x*y$ with positive weights, and the outer two make a product "
    "$g(x) * g(y)$:"
)


class Candidate(NamedTuple):
    """A formula with a `reason`, and perhaps a form that shows it, or else with `points` that refute it."""

    formula: str
    reason: str = ""
    rewritten: str = ""
    points: tuple[int, ...] = ()
    domain: str | None = None

    def keys(self) -> dict[str, Any]:
        return {"kernel": _without_ones(self.formula), "domain": self.domain}


def _without_ones(text: str) -> Term:
    """The formula's term, with no factor 1 or -1."""

    def tidied(term: Term) -> Term:
        is_negative, size = without_sign(term)
        return signed_sum([(is_negative, tidy(size))])

    return rewrite(written(text), tidied)


def _kernels(b: int, c: int) -> Iterator[Candidate]:
    yield Candidate(f"1 - {b}*(x + y) + {b * b + c}*x*y", _FEATURES, f"(1 - {b}*x)*(1 - {b}*y) + {c}*x*y")
    yield Candidate(f"({c} + {b}*x*y)^2", _FEATURES, f"{c * c} + {2 * b * c}*x*y + {b * b}*x^2*y^2")
    yield Candidate(f"{c} + {b}*(x + y)^2 - {b}*(x - y)^2", _FEATURES, f"{c} + {4 * b}*x*y")
    yield Candidate(f"{b}*x^2*y^2 + (x - {c})*(y - {c})", _FEATURES.replace(":", "."))
    yield Candidate(f"{c} + {b}*min(x, y)", _MINIMUM, domain="x >= 0")
    yield Candidate(f"{c}*exp({b}*x*y)", _EXPONENTIAL.replace("exponent", f"{b}*x*y" if b > 1 else "x*y"))
    yield Candidate(f"{c}*exp(-{b}*(x - y)^2)", _GAUSSIAN, f"{c}*exp(-{b}*x^2)*exp({2 * b}*x*y)*exp(-{b}*y^2)")


def _impostors(b: int, c: int) -> Iterator[Candidate]:
    yield Candidate(f"1 - {b + 1}*(x + y) + {max((b + 1) ** 2 - c, 1)}*x*y", points=(0, -1))
    yield Candidate(f"({c} - {b}*x*y)^2", points=(0, 1)) if b < 2 * c else Candidate(f"{c} - {b}*x*y", points=(0, 1))
    yield Candidate(f"{c} + {b}*(x - y)^2", points=(0, 1))
    yield Candidate(f"{c} + {b}*(x^2 + y^2)", points=(0, 1))
    yield Candidate(f"{c} + {b}*max(x, y)", points=(0, 1), domain="x >= 0")
    yield Candidate(f"{c} + {b}*min(x, y)", points=(0, -c - 1))
    yield Candidate(f"{c} + {b + 1}*x*y - x^2*y^2", points=(0, b + 2))
    yield Candidate(f"{c} + {b}*x*y^2", points=(1, 2))
    yield Candidate(f"{c}*exp({b}*(x - y)^2)", points=(0, 1))


def _justify(document: Document, candidate: Candidate, lead: str) -> None:
    """Write why the candidate is a kernel, which is checked too."""
    problem = read_problem(candidate.keys() | {"input_dim": 1})
    claims = [Claim("psd(K)")]
    document.say("Yes. ", *prose(candidate.reason), lead=lead)
    if candidate.rewritten:
        form = _without_ones(candidate.rewritten)
        at_points = substitute(form, {X: Variable("u", POINT), Y: Variable("v", POINT)})
        statement = Formula.around("K(u, v) == form", form=Formula.of(at_points))
        claims.append(Claim(statement, given={"u": "point", "v": "point"}))
        document.show(equation(written("K(x, y)"), form))
    if not all(verdict_of(claim, problem) for claim in claims):
        raise AssertionError(f"a solution was about to call {candidate.formula} a kernel")


def _refute(document: Document, candidate: Candidate, lead: str) -> None:
    """Write how the candidate's points show that it is no kernel."""
    work, (u, v) = Solution(document, candidate.keys() | {"points": candidate.points}), candidate.points
    if not work.value("G == G.T"):
        work.say(f"No. It is not symmetric, since $K({u}, {v}) != K({v}, {u})$:", lead=lead)
        work.show(f"K({u}, {v})", f"K({v}, {u})")
        return
    work.say(f"No. On the points ${u}$ and ${v}$ the Gram matrix has a negative determinant:", lead=lead)
    work.require("det(G) < 0")
    determinant = work.chain("det(G)")
    work.show("G", Chain(determinant.start, [*determinant.steps, Step("<", number(0))]))


class Candidates(NamedTuple):
    candidates: tuple[Candidate, ...]

    @property
    def identity(self) -> Hashable:
        return frozenset(self.candidates)

    def exercise(self) -> Exercise:
        page = Exercise({"candidates": [candidate.keys() for candidate in self.candidates]})
        page.tell(
            "Which of these are kernels? For each kernel, answer yes and give a reason. For each of the others, answer "
            "no and give points whose Gram matrix shows it."
        )
        for letter, candidate in zip(ascii_lowercase, self.candidates):
            keys, where = candidate.keys(), "for $x >= 0$ and $y >= 0$" if candidate.domain else "on the real line"
            page.ask(f"$K(x, y) == formula$ {where}.", KernelKey(keys, candidate.points), formula=keys["kernel"])
            (_refute if candidate.points else _justify)(page.solution, candidate, f"({letter})")
        page.remind(
            "A function $K$ is a kernel if, for any points, the Gram matrix $G$ with the entries $K(x[s], x[t])$ is "
            "symmetric and positive semidefinite. A product $g(x) * g(y)$ is a kernel, and so are the sums, products, "
            "positive multiples and limits of kernels."
        )
        return page


def draw(draws: Draws) -> Candidates:
    """No family comes twice, and there are always some of each sort, in a number that cannot be guessed."""
    count, chosen = draws.pick(range(1, _QUESTIONS)), []
    for families, size in ((_kernels, count), (_impostors, _QUESTIONS - count)):
        for place in draws.sample(range(len(list(families(1, 1)))), size):
            chosen.append(list(families(draws.positive(), draws.positive()))[place])
    return Candidates(tuple(draws.sample(chosen, _QUESTIONS)))
