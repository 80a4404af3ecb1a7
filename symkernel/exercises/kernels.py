"""Is it a kernel? Families of formulas that look alike, with a reason for each kernel and points against the others."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from string import ascii_lowercase
from typing import Any, NamedTuple

from symkernel.exercises.draws import Draws
from symkernel.exercises.exercise import Exercise
from symkernel.exercises.formulas import prose
from symkernel.exercises.marking import KernelKey, verdict_of
from symkernel.exercises.solution import Solution
from symkernel.language.parser import parse
from symkernel.language.tree import Node, name, number, rewrite, substitute
from symkernel.problems.claim import Claim
from symkernel.problems.reading import read_problem
from symkernel.typeset.document import Chain, Document, Step, equation

_QUESTIONS = 5
_FEATURES = "Each term is a product $g(x) * g(y)$ with a positive weight:"
_MINIMUM = (
    "The minimum is the integral of the product of the indicator functions of $[0, x]$ and $[0, y]$, so it is an "
    "inner product of features. A positive multiple of a kernel, plus a positive constant, is a kernel."
)
_EXPONENTIAL = "The series of $exp(b*x*y)$ is a sum of powers of the kernel $x*y$ with positive weights."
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
        return {"kernel": _tidy(self.formula), "domain": self.domain}


def _tidy(text: str) -> Node:
    """Without factors of 1."""

    def without_ones(node: Node) -> Node:
        if node.kind != "product" or node.children[0] not in (number(1), number(-1)):
            return node
        rest = node.children[1] if len(node.children) == 2 else Node("product", node.children[1:], node.label[1:])
        return rest if node.children[0] == number(1) else Node("negative", [rest])

    return rewrite(parse(text), without_ones)


def _kernels(b: int, c: int) -> Iterator[Candidate]:
    yield Candidate(f"1 - {b}*(x + y) + {b * b + c}*x*y", _FEATURES, f"(1 - {b}*x)*(1 - {b}*y) + {c}*x*y")
    yield Candidate(f"({c} + {b}*x*y)^2", _FEATURES, f"{c * c} + {2 * b * c}*x*y + {b * b}*x^2*y^2")
    yield Candidate(f"{c} + {b}*(x + y)^2 - {b}*(x - y)^2", _FEATURES, f"{c} + {4 * b}*x*y")
    yield Candidate(f"{b}*x^2*y^2 + (x - {c})*(y - {c})", _FEATURES.replace(":", "."))
    yield Candidate(f"{c} + {b}*min(x, y)", _MINIMUM, domain="x >= 0")
    yield Candidate(f"{c}*exp({b}*x*y)", _EXPONENTIAL.replace("b*", f"{b}*" * (b > 1)))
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
    problem = read_problem(candidate.keys() | {"input_dim": 1})
    claims = [Claim("psd(K)")]
    document.say("Yes. ", *prose(candidate.reason), lead=lead)
    if candidate.rewritten:
        form = _tidy(candidate.rewritten)
        at_points = substitute(form, {"x": name("u"), "y": name("v")})
        claims.append(
            Claim(Node("compare", [parse("K(u, v)"), at_points], ("==",)), given={"u": "point", "v": "point"})
        )
        document.show(equation(parse("K(x, y)"), form))
    if not all(verdict_of(claim, problem) for claim in claims):
        raise AssertionError(f"a solution was about to call {candidate.formula} a kernel")


def _refute(document: Document, candidate: Candidate, lead: str) -> None:
    work, (u, v) = Solution(document, candidate.keys() | {"points": candidate.points}), candidate.points
    if not work.value("G == G.T"):
        work.say(f"No. It is not symmetric, since $K({u}, {v}) != K({v}, {u})$:", lead=lead)
        work.show(f"K({u}, {v})", f"K({v}, {u})")
        return
    work.say(f"No. On the points ${u}$ and ${v}$ the Gram matrix has a negative determinant:", lead=lead)
    work.require(parse("det(G) < 0"))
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
        page.reminder = (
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
