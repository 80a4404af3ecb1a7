"""A claim made ready for one problem: macros expanded, names checked, and every hypothesis written out."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from symkernel.errors import InputError, abridged, suggestion
from symkernel.evaluation.builtins import CALLS
from symkernel.language.parser import parse
from symkernel.language.tree import Node, call, free_uses, name, plain_names, substitute
from symkernel.language.unparser import unparse
from symkernel.problems import names
from symkernel.problems.claim import Claim
from symkernel.problems.dimension import input_dimension
from symkernel.problems.entries import about
from symkernel.problems.macros import Parts, expanded
from symkernel.problems.problem import Kind, Problem
from symkernel.problems.theorem import Theorem
from symkernel.problems.vocabulary import word_for

_IMPLICIT = {"members": "all(psd(kernel[p]) for p in members)", "K": "psd(K)", "G": "psd(G)"}
EQUAL_WEIGHTS = "all(w[p] == 1/n for p in members)"
_WEIGHTED = frozenset(["w", "fe", "Je", "Jm"])


class Hypothesis(NamedTuple):
    """Where one that is `stated` is undefined, it is simply not met. Where another is, the problem itself is."""

    text: str
    node: Node
    stated: bool = False


@dataclass(frozen=True)
class Goal:
    """`fixed` holds the givens to which `values` gives a value, and `symbols` those of the claim that stay open.

    Where the number of inputs is open, `dimension` is None and the claim is about each from `least_dimension` up.
    """

    claim: Claim
    kind: Kind
    dimension: int | None
    conclusion: Node
    hypotheses: tuple[Hypothesis, ...]
    given: Mapping[str, str]
    fixed: Mapping[str, Node]
    symbols: frozenset[str]
    macros: Mapping[str, Node]
    least_dimension: int

    def as_written(self, node: Node) -> Node:
        """The node with the claim's macros named again, for a reader."""
        label = next((label for label, body in self.macros.items() if body.size > 3 and body == node), None)
        if label is not None:
            return name(label)
        return node.rebuilt(list(map(self.as_written, node.children))) if self.macros and node.children else node

    def is_closed(self, problem: Problem) -> bool:
        """Whether nothing is left to vary."""
        unfixed = (problem.data_symbols | problem.ridge_symbols).difference(problem.values)
        return not (unfixed or self.symbols or self.given.keys() - self.fixed.keys())


def prepare(
    claim: Claim, problem: Problem, *, others: Sequence[Claim] = (), is_open: bool = False, symbols: Iterable[str] = ()
) -> Goal:
    """`others` are the other claims of the same file. With `is_open`, the claim's names tell the kind of problem.

    `symbols` are names that the caller vouches for, though they are neither in the data nor assumed about.
    """
    parts = expanded(claim, problem)
    everything = [parts, *(expanded(other, problem) for other in others if other is not claim)]
    nodes = [parts.conclusion, *(node for _, node in parts.assume)]
    mentions = [node for each in everything for node in (each.conclusion, *(node for _, node in each.assume))]
    kind = names.kind_of(nodes, problem) if is_open else problem.kind
    if not is_open:
        require_complete(problem)
    functions = [label for label, sort in parts.given.items() if sort == "function"]
    dimension = input_dimension(problem, nodes + list(problem.values.values()), functions)
    declared = dict.fromkeys(parts.given, "given") | dict.fromkeys(problem.let, "let")
    if not isinstance(claim, Theorem):
        declared |= dict.fromkeys(claim.let, "let")
    names.require_fresh_names(problem, kind, dimension.least, declared)
    symbols = _symbols(problem, kind, parts, everything).union(symbols)
    for role, node in [("claim", parts.conclusion), *(("assume", node) for _, node in parts.assume)]:
        with about(f"{role} {abridged(claim.text)!r}" if role == "claim" else role):
            names.require_known(node, problem, kind, symbols, parts.given)
    _require_sound_formulas(problem, kind, parts, mentions)
    values = {k: v for k, v in problem.values.items() if k not in parts.given and k not in names.plain_words(kind)}
    conclusion = substitute(parts.conclusion, values)
    assumed = [Hypothesis(text, substitute(node, values), stated=True) for text, node in parts.assume]
    used = {label for node in (conclusion, *(h.node for h in assumed)) for label in node.free}
    given = {label: what for label, what in parts.given.items() if label in used}
    fixed = {label: node for label, node in problem.values.items() if label in given}
    own = set().union(*map(plain_names, (conclusion, *(h.node for h in assumed)))) & symbols
    macros = {label: substitute(node, values) for label, node in parts.macros.items()}
    goal = Goal(
        claim,
        kind,
        dimension.fixed,
        conclusion,
        tuple(assumed),
        given,
        fixed,
        frozenset(own - names.plain_words(kind)),
        macros,
        dimension.least,
    )
    return replace(goal, hypotheses=tuple(_with_implicit(goal, problem, is_open=is_open)))


def require_complete(problem: Problem) -> None:
    if not problem.sources or (problem.kernel is None and problem.kernels is None):
        raise InputError("there is no kernel. Give kernel, features or gram; or use search or prove, which vary it.")
    has_points = problem.points is not None or isinstance(problem.sources[0], tuple)
    if problem.kind in ("ridge", "ensemble") and not has_points:
        raise InputError("points: none are given. Give points or data; or use search or prove, which vary them.")
    if problem.kind == "ensemble" and problem.target is None:
        raise InputError("target: an ensemble needs one, such as '1 + 2*x'.")
    if problem.ridge is not None and problem.outcomes is None:
        raise InputError("outcomes: there is a ridge but nothing to fit. Give outcomes or data.")
    if problem.weights == "any":
        raise InputError('weights: "any" is for search and prove. Give numbers or symbols that sum to 1.')


def _symbols(problem: Problem, kind: Kind, parts: Parts, everything: Iterable[Parts]) -> frozenset[str]:
    """Those of the data, those with a value, and the names that are both assumed about and claimed about."""
    claimed = set().union(*(plain_names(each.conclusion) for each in everything))
    if isinstance(problem.ridge, Node):
        claimed |= plain_names(problem.ridge)
    assumed = set().union(*(plain_names(node) for _, node in parts.assume))
    meant = names.plain_words(kind) | parts.given.keys() | CALLS
    shared = {label for label in claimed & assumed - meant if not names.is_coordinate(label, problem)}
    ridge = plain_names(problem.ridge) if isinstance(problem.ridge, Node) else set()
    return problem.data_symbols | problem.ridge_symbols | shared | (ridge | problem.values.keys()) - meant


def _require_sound_formulas(problem: Problem, kind: Kind, parts: Parts, mentions: list[Node]) -> None:
    """The target and the values of givens may use the kernel, and nothing else of the problem."""
    formulas = {"target": problem.target} | {f"values: {k}": v for k, v in problem.values.items() if k in parts.given}
    for role, node in formulas.items():
        if node is not None:
            with about(role):
                names.require_known(node, problem, "kernel", problem.data_symbols if role == "target" else (), ())
    trees = [*mentions, *problem.let.values(), *filter(None, [problem.domain])]
    known = set().union(*map(plain_names, trees)) - names.plain_words(kind) | problem.data_symbols | parts.given.keys()
    if kind == "ridge" and isinstance(ridge := problem.ridge_or_default, Node):
        known |= plain_names(ridge)
    for label in problem.values:
        if label not in known:
            raise InputError(f"values: {label} is not a symbol of this problem.{suggestion(label, known)}")


def rests_on(node: Node, kind: Kind) -> set[str]:
    words = [word for use in free_uses(node) if (word := word_for(use.kind, use.label)) and word.is_in(kind)]
    found = {subject for word in words for subject in word.rests_on}
    return found | {"members"} if "K" in found and any(word.label == "kernel" for word in words) else found


def _with_implicit(goal: Goal, problem: Problem, *, is_open: bool) -> list[Hypothesis]:
    """Each hypothesis comes after those that it needs in order to have a meaning."""
    first, later = list[Hypothesis](), list[Hypothesis]()
    for hypothesis in goal.hypotheses:
        is_simple = not rests_on(hypothesis.node, goal.kind) and hypothesis.node.free.isdisjoint(goal.given)
        (first if is_simple else later).append(hypothesis)
    texts = []
    ridge = problem.ridge_or_default
    if goal.kind == "ridge" and isinstance(ridge, Node) and plain_names(ridge) - {"pi"} - problem.values.keys():
        first.insert(0, Hypothesis("a > 0", parse("a > 0"), stated=True))
    if problem.domain is not None and any(key == "points" for key, _ in problem.formulas):
        texts.append("all(in_domain(x[t]) for t in steps)")
    if any(key == "weights" for key, _ in problem.formulas):
        texts.append("sum(w[p] for p in members) == 1")
    # On data the default weights are data. Where the data vary, they restrict what the claim is about.
    is_weighted = any(
        not node.free.isdisjoint(_WEIGHTED) for node in (goal.conclusion, *(h.node for h in goal.hypotheses))
    )
    if is_open and goal.kind == "ensemble" and problem.weights is None and is_weighted:
        texts.append(EQUAL_WEIGHTS)
    subjects = set().union(*(rests_on(node, goal.kind) for node in (goal.conclusion, *(h.node for h in later))))
    subjects |= {"K"} if "function" in goal.given.values() else set()
    dropped = {*goal.claim.dropped, *([_IMPLICIT["members"]] if "psd(K)" in goal.claim.dropped else [])}
    texts += [text for subject, text in _IMPLICIT.items() if subject in subjects and text not in dropped]
    nodes = list(map(parse, texts))
    for label, what in goal.given.items():
        if what == "point" or label in goal.fixed:
            nodes.append(call("in_domain" if what == "point" else "member", name(label)))
    ordered = [*first, *(Hypothesis(unparse(node), node) for node in nodes), *later]
    return list({hypothesis.node: hypothesis for hypothesis in ordered}.values())
