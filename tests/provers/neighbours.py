"""True statements, their near neighbours, and what the prover and the search each make of one."""

import re
from contextlib import suppress

from symkernel import theorems
from symkernel.deadline import OutOfTimeError, deadline
from symkernel.errors import InputError, UndecidedError
from symkernel.language.formulas import Formula
from symkernel.problems.problem_files import read_job
from symkernel.provers.failures import StuckError, VacuousError
from symkernel.provers.general import general_proof
from symkernel.provers.granting import granted, memberships
from symkernel.searching.space import SearchSpace
from symkernel.verbs.search import search
from tests.mutants import formula_mutants
from tests.provers.helpers import ENSEMBLE_THEOREMS, GENERAL_THEOREMS

_MATRICES = {"given": {"A": "pd(m)", "B": "pd(m)", "P": "psd(m)", "M": "matrix(m, k)", "v": "vector(m)"}}
_POINTS = {"given": {"u": "point", "z": "point", "g": "function", "L": "kernel", "Z": "points(m)"}}
_DESCENT = {"h[1]": "0", "h[t + 1]": "h[t] + y[t]*K(x, x[t])"}
STATEMENTS = [
    ("psd(inv(A) - inv(A + P))", _MATRICES),
    ("inv(A) - inv(B) == inv(A) @ (B - A) @ inv(B)", _MATRICES),
    ("inv(A + M @ M.T) @ M == inv(A) @ M @ inv(I + M.T @ inv(A) @ M)", _MATRICES),
    ("det(A + v @ v.T) == det(A)*(1 + v.T @ inv(A) @ v)", _MATRICES),
    ("(v.T @ v)^2 <= (v.T @ A @ v)*(v.T @ inv(A) @ v)", _MATRICES),
    ("trace(A @ P) >= 0 and trace(A) > 0", _MATRICES),
    ("log(det(A)) <= trace(A) - m", _MATRICES),
    ("det(A + P) >= det(A)", _MATRICES),
    ("psd(I - M @ pinv(M)) and rank(M) <= m", _MATRICES),
    ("psd(block([[A, M], [M.T, M.T @ inv(A) @ M]]))", _MATRICES),
    ("min(eig(P))*(v.T @ v) <= v.T @ P @ v", _MATRICES),
    ("expect((z.T @ v)^2 for z in normal(m)) == v.T @ v", _MATRICES),
    ("0 <= variance(u) <= K(u, u)", _POINTS),
    ("K(u, z)^2 <= K(u, u)*K(z, z)", _POINTS),
    ("norm2(project(g)) + norm2(g - project(g)) == norm2(g)", _POINTS),
    ("objective <= sum((g(x[t]) - y[t])^2 for t in steps) + a*norm2(g)", _POINTS),
    ("where(variance(u), points=join(X, Z)) <= variance(u)", _POINTS),
    ("psd(covariance(Z, Z)) and psd(gram(K + L) - G)", _POINTS),
    ("where(variance(u), ridge=0) <= variance(u)", _POINTS),
    ("all(where(fit, steps=steps[:t])(x[t]) == (a*gamma[t] + d[t]*y[t])/(a + d[t]) for t in steps)", {}),
    (
        "all(without(t)(x[t]) == y[t] - alpha[t]/inv(G + a*I)[t, t] for t in steps)",
        {"let": {"without(r)": "where(fit, steps=[s for s in steps if s != r])"}},
    ),
    ("diff(objective, a) == norm2(fit)", {}),
    ("gamma[1] == 0 and d[1] == K(x[1], x[1])", {"assume": ["T >= 1"]}),
    ("sum(y[t] for t in steps)^2 <= T*sum(y[t]^2 for t in steps)", {}),
    ("norm2(h[T + 1]) == Y.T @ G @ Y", {"let": _DESCENT}),
    ("Je <= Jm", {"weights": "any", "assume": ["all(w[p] >= 0 for p in members)"]}),
]
# Each pattern may give way to each of its replacements.
_WORDS = {
    r"\.T\b": [""],
    r"\b([A-FMPQSUVW])\b(?![.(\[])": [r"\1.T"],
    r"\b(\w+(?:\.T)?) @ (\w+(?:\.T)?)(?![\w.(\[])": [r"\2 @ \1"],
    r"\binv\(": ["pinv(", "("],
    r"\bpinv\(": ["inv(", "("],
    r"\bpsd\(": ["pd(", "symmetric("],
    r"\bpd\(": ["psd(", "symmetric("],
    r"^symmetric\((\w+)\)": [r"matrix(\1, \1)"],
    r"\bdet\(": ["trace("],
    r"\btrace\(": ["det(", "rank("],
    r"\bsum\(": ["prod(", "max("],
    r"\bprod\(": ["sum("],
    r"\bmax\(": ["min("],
    r"\bmin\(": ["max("],
    r"\ball\(": ["any("],
    r"\b(abs|log|sqrt|exp|project)\(": ["("],
    r"\b(objective|Je)\b": ["loss", "Jm"],
    r"\b(loss|Jm)\b": ["objective", "Je"],
    r"\b(gamma|d|alpha|y)\[": ["gamma[", "d[", "alpha[", "y["],
    r"\bvariance\((\w+)\)": [r"K(\1, \1)"],
    r"\ba\b": ["(2*a)", "1"],
    r"\bI\b": ["(2*I)"],
    r"\bT\b(?<!\.T)": ["(T + 1)", "(T - 1)"],
    r"(?<=[\[:])t(?=\])": ["t - 1", "t + 1", "T"],
    r"\bin steps\b(?!\[)": ["in steps[2:]"],
    r" == ": [" < ", " >= "],
    r"\*": ["/"],
}


def catalogue():
    """The theorems for every size, each written out as a statement with the keys of a problem."""
    for label in GENERAL_THEOREMS:
        own = theorems[label]
        keys = {"assume": list(map(str, own.hypotheses)), "given": dict(own.given)}
        keys["let"] = {name: str(text) for name, text in {**own.let, **own.settings}.items()}
        yield str(own.statement), keys | ({"weights": "any"} if label in ENSEMBLE_THEOREMS[:2] else {})


def _reworded(text):
    for pattern, replacements in _WORDS.items():
        for found in re.finditer(pattern, text):
            yield from (text[: found.start()] + found.expand(own) + text[found.end() :] for own in replacements)


def _changed(text):
    return [
        own for own in (*(str(new) for *_, new in formula_mutants(Formula.of(text))), *_reworded(text)) if own != text
    ]


def neighbours(claim, keys):
    """Each differs in one constant, sign, relation, transpose, index, word or sort, or lacks one hypothesis."""
    found, assume = [(own, keys) for own in _changed(claim)], keys.get("assume", [])
    for k, text in enumerate(assume):
        others = [[], *([own] for own in _changed(text))]
        found += [(claim, keys | {"assume": [*assume[:k], *own, *assume[k + 1 :]]}) for own in others]
    for key, change in (("let", _changed), ("given", _reworded)):
        for name, text in keys.get(key, {}).items():
            if key == "let" or re.search(rf"\b{name}\b", str([claim, assume, keys.get("let")])):
                found += [(claim, keys | {key: keys[key] | {name: own}}) for own in change(str(text))]
    return found + [(claim, keys | {"drop": [own]}) for own in ("psd(G)", "psd(K)") if not keys.get("given")]


def space_of(claim, keys):
    """None if the claim does not fit its problem."""
    with suppress(InputError):
        job = read_job({**keys, "claims": [claim]})
        return SearchSpace(job.claims[0], job.problem)
    return None


def looked_at(space, instances, seconds):
    """What the search for a counterexample finds: "false", "undefined", "true" on some instance, or None."""
    with suppress(InputError, OutOfTimeError), deadline(seconds):
        verdict = search(space, instances=instances)
        if verdict.status == "refuted":
            return "false"
        if "undefined" in verdict.evidence:
            return "undefined"
        return "true" if verdict.evidence.get("met_hypotheses", "0") != "0" else None
    return None


class WrongProofError(Exception):
    """An instance speaks against what the search for a proof has found."""


def tried(space, seconds):
    """What the search for a proof comes to on its own. Whatever it finds is then put to the test."""
    goal = space.goal
    try:
        with deadline(seconds):
            proof = general_proof(goal, lambda needed: granted(goal, needed), lambda _: memberships(goal))
    except OutOfTimeError:
        return "out of time"
    except VacuousError:
        if looked_at(space, 60, 10) in ("false", "true"):
            raise WrongProofError("its hypotheses do not contradict each other") from None
        return "vacuous"
    except (StuckError, UndecidedError) as error:
        assert "Please report it" not in getattr(error, "reason", ""), error.reason
        return "open"
    if (found := looked_at(space.also_assuming(proof.extra), 60, 10)) in ("false", "undefined"):
        raise WrongProofError(f"it is proved, and is {found} on an instance")
    return "proved"
