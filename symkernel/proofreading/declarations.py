"""What a problem file declares for a paper, part by part: the problem, and the spellings of its names."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from symkernel import limits
from symkernel.errors import InputError, abridged
from symkernel.language.context import POINTS, Context
from symkernel.language.elaboration import Elaborator
from symkernel.language.formulas import Formula, Use
from symkernel.language.sorts import Sort
from symkernel.language.terms import Variable
from symkernel.language.words import VOCABULARY
from symkernel.problems import givens
from symkernel.problems.claim import Claim
from symkernel.problems.entries import about
from symkernel.problems.preparation import context_of, prepare, users_elaborator
from symkernel.problems.problem import Problem
from symkernel.problems.problem_files import Job, normal_keys, read_job
from symkernel.proofreading.lexicon import DECLARED, DECLARED_IN_A_PART, Entry
from symkernel.proofreading.notation import HOLE, entries_for, formula_of
from symkernel.proofreading.spellings import rational
from symkernel.tex.papers import Paper
from symkernel.tex.tokens import Place

_KEYS_OF_A_PART = ("given", "let", "assume", "notation")
_NORMAL = re.compile(r"\bfor\s+(\w+)\s+in\s+normal\s*\(\s*(\w+)\s*\)")


@dataclass(frozen=True)
class Part:
    """The declarations that are in force from the line `start` on, in the order of reading.

    `names` has the rank of each name that is read from its own letter. `normals` has the size of each column that a
    key of the notation binds, as `expect(#1 for z in normal(m))` does.
    """

    start: int
    problem: Problem
    notation: Sequence[Entry]
    names: Mapping[str, int]
    normals: Mapping[str, str]

    @cached_property
    def _texts(self) -> list[Formula]:
        meanings = [formula_of(entry.meaning) for entry in self.notation]
        return [*meanings, *self.problem.assume, *self.problem.let.values()]

    @cached_property
    def _context(self) -> Context:
        return context_of(Claim(Formula.of(self._texts)), self.problem)

    @cached_property
    def _context_with_count(self) -> Context:
        return context_of(Claim(Formula.of([*self._texts, Formula.of("T")])), self.problem)

    @property
    def has_points(self) -> bool:
        return POINTS in self._context

    @cached_property
    def taken(self) -> frozenset[str]:
        """The names that no definition or index of the paper may have, since a declaration or a claim needs them."""
        problem, has_kernel = self.problem, any(own.role == "part" for own in self._context.values)
        texts = [*map(str, self._texts), *problem.given.values(), *problem.given, *problem.let, *self._context.named]
        words = {word.name for word in VOCABULARY.values() if word.form == "call" and len(word.name) > 1}
        words |= {"K", "G", "a"} if has_kernel else set()
        return frozenset([*re.findall(r"\w+", " ".join(texts)), *words, "x", "T", "I", "pi", "steps", "members"])

    def elaborator(self, definitions: Mapping[str, Formula]) -> Elaborator:
        """A fresh one, which also knows the paper's definitions."""
        problem = replace(self.problem, let={**self.problem.let, **definitions})
        found = users_elaborator(problem, self._context_with_count)
        found.local_names = {
            name: Variable(name, Sort("matrix", int(size) if size.isdecimal() else size), "bound")
            for name, size in self.normals.items()
        }
        return found


Declarations = Sequence[Part]


def read_declarations(keys: Mapping[str, Any], paper: Paper) -> Declarations:
    """The file's own declarations, and then each part's, in the order of the paper."""
    job = read_job(normal_keys(keys))
    limits.require(len(job.parts), limits.PAPER_PARTS, "the number of parts")
    parts = [_part(None, [job], paper)]
    for count, table in enumerate(job.parts, start=1):
        with about(f"part {count}"):
            own = {str(key).lower(): value for key, value in table.items()}
            text = own.pop("from", None)
            if strays := own.keys() - {*_KEYS_OF_A_PART}:
                raise InputError(f"{min(strays)} is not a key of a part. It has from, {', '.join(_KEYS_OF_A_PART)}.")
            if not isinstance(text, str) or not text.strip():
                raise InputError('it needs from, a piece of the paper\'s source, as in from = "The dual problem".')
            if (place := paper.first_line_with(text)) is None:
                raise InputError(f"no line of the paper has {abridged(text)!r}. Copy a piece of one line into from.")
            if any(part.start == place.order for part in parts):
                raise InputError(f"it starts at {place}, as an earlier part does. Give from a text that comes later.")
            parts.append(_part(place, [job, read_job(own)], paper))
    return sorted(parts, key=lambda part: part.start)


def _part(place: Place | None, jobs: Sequence[Job], paper: Paper) -> Part:
    problem, names, spelt = jobs[0].problem, dict[str, int](), dict[str, list[tuple[int, str | list[str]]]]()
    for rank, job in zip((DECLARED, DECLARED_IN_A_PART), jobs):
        own = _own_names(job.problem)
        problem = problem if job is jobs[0] else _joined(problem, job.problem)
        names |= dict.fromkeys(own, rank)
        # A name that a part declares afresh does not keep its spelling.
        spelt = {key: tex for key, tex in spelt.items() if key not in {*job.problem.given, *job.problem.let}}
        for key, tex in job.notation.items():
            spelt.setdefault(key.strip(), []).append((rank, tex))
    normals = {name: size for key in spelt if HOLE.search(key) for name, size in _NORMAL.findall(key)}
    symbols = _assumed_symbols(problem, list(spelt)) - names.keys() - normals.keys()
    given = {name: text for name, text in problem.given.items() if name not in normals}
    problem = replace(problem, given=given | dict.fromkeys(sorted(symbols), "number"))
    names = dict.fromkeys([*symbols, *normals], DECLARED) | names
    prepare(Claim("0 == 0"), problem, others=[Claim(name) for name in problem.values], is_open=True)
    with about("notation"):
        notation = [
            entry
            for key, own in spelt.items()
            for rank, tex in own
            for entry in entries_for(key, tex, rank, problem, paper, None if rank == DECLARED else place)
        ]
        unspelt = {name: rank for name, rank in names.items() if name not in spelt}
        problem = replace(problem, assume=(*problem.assume, *_signs_of_squares(problem, notation)))
        part = Part(-1 if place is None else place.order, problem, notation, unspelt, normals)
        _require_meanings(part)
    return part


def _signs_of_squares(problem: Problem, notation: Sequence[Entry]) -> list[Formula]:
    """A number that is spelt as a square is not negative. The file may say more of it."""
    assumed = {name for text in problem.assume for name in text.names(problem.let)}
    squares = (own.meaning for own in notation if len(own.spelling) == 1 and rational(own.spelling[0].above) == 2)
    names = [name for name in dict.fromkeys(squares) if problem.given.get(name) == "number" and name not in assumed]
    return [Formula.of(f"{name} >= 0") for name in names]


def _own_names(problem: Problem) -> set[str]:
    symbols = problem.data_symbols | (problem.ridge_symbols - {"a"})
    return {*problem.given, *givens.size_names(problem.given), *problem.let, *symbols}


def _joined(whole: Problem, part: Problem) -> Problem:
    """A part's declaration of a name replaces the file's."""
    given = {name: text for name, text in whole.given.items() if name not in part.let}
    let = {name: text for name, text in whole.let.items() if name not in part.given}
    return replace(whole, given=given | {**part.given}, let=let | {**part.let}, assume=whole.assume + part.assume)


def _assumed_symbols(problem: Problem, keys: Sequence[str]) -> set[str]:
    """The plain names that only `assume` declares. One such as `a` or `d` is a word where other words are used too."""
    assumed = {name for text in problem.assume for name in text.names(problem.let)} - _own_names(problem) - {"x", "T"}
    words = {name for name in assumed if name in VOCABULARY and VOCABULARY[name].form == "name"}
    doubtful = {name for name in words if VOCABULARY[name].gives_way or (len(name) == 1 and name.islower())}
    others = {Use("name", name).word or Use("item", name).word for key in keys for name in re.findall(r"\w+", key)}
    others |= {use.word for text in problem.assume for use in text.uses(problem.let)}
    hidden = _own_names(problem) | doubtful | (assumed - words)
    is_of_kernels = problem.parts or any(
        word.needs in ("points", "ridge", "outcomes", "kernels", "target") and word.name not in hidden
        for word in filter(None, others)
    )
    return assumed - words if is_of_kernels else (assumed - words) | doubtful


def _require_meanings(part: Part) -> None:
    """A slip in a key would otherwise show only as steps that are not read."""
    for entry in part.notation:
        with about(abridged(entry.meaning)):
            elaborator, formula = part.elaborator({}), formula_of(entry.meaning)
            if not HOLE.search(entry.meaning):
                elaborator.term(formula)
            for use in formula.uses():
                is_known = use.form == "keyword" or use.name in elaborator.local_names or use.word is not None
                if not is_known and elaborator.scope.meaning(use) is None:
                    raise InputError(elaborator.scope.complaint(use))
