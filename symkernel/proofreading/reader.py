"""Each relation of a paper, in order, as a claim or a definition, or with the reason why it is neither."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from symkernel import limits
from symkernel.errors import InputError
from symkernel.language.arguments import is_argument_name
from symkernel.language.formulas import Formula
from symkernel.problems.claim import Claim
from symkernel.problems.givens import size_names
from symkernel.problems.names import unused_name
from symkernel.problems.preparation import prepare
from symkernel.problems.problem import Problem
from symkernel.proofreading.claims import SIGNS, claim_of
from symkernel.proofreading.declarations import Declarations, Part
from symkernel.proofreading.definitions import (
    is_lone_name,
    with_holes,
)
from symkernel.proofreading.failures import UnreadError, quoted
from symkernel.proofreading.lexicon import DECLARED, DECLARED_IN_A_PART, Lexicon
from symkernel.proofreading.meanings import Meanings
from symkernel.proofreading.names import CONTINUED, Names
from symkernel.proofreading.naming import name_for
from symkernel.proofreading.notation import own_entries
from symkernel.proofreading.readings import Reading, statement
from symkernel.proofreading.sequels import relations_in, updates_in
from symkernel.proofreading.suppositions import with_suppositions
from symkernel.tex.atoms import Atom, Row, atoms_in
from symkernel.tex.papers import Paper
from symkernel.tex.relations import Range, Relation
from symkernel.tex.tokens import Place
from symkernel.tex.writing import tex_of


def readings(paper: Paper, declarations: Declarations) -> list[Reading]:
    relations = relations_in(paper)
    limits.require(len(relations), limits.PAPER_STEPS, "the number of steps in the paper", "Split it.")
    starts = [part.start for part in declarations]
    places = [bisect_right(starts, relation.place.order) - 1 for relation in relations]
    readers, updates = {}, updates_in(paper)
    for place in set(places):
        own = [relation for relation, other in zip(relations, places) if other == place]
        readers[place] = _PartReader(declarations[place], own, relations, updates)
    return with_suppositions([readers[place].reading(own) for own, place in zip(relations, places)], paper)


def _sides(relations: Sequence[Relation]) -> list[Row]:
    return [side for relation in relations for side in (relation.left, relation.right)]


class _PartReader:
    """Reads the steps of one part of a paper. Its definitions end with it."""

    def __init__(
        self, part: Part, own: Sequence[Relation], everywhere: Sequence[Relation], updates: Sequence[tuple[Row, Place]]
    ) -> None:
        rows = {DECLARED: _sides(everywhere), DECLARED_IN_A_PART: _sides(own)}
        lexicon = Lexicon([*own_entries(part.names, part.notation, part.problem, rows), *part.notation])
        self.part, self.names = part, Names(part, lexicon)
        self.grammar, self.definitions = self.names.grammar, self.names.definitions
        self._seen: set[Relation] = set()
        self._unsure: dict[Atom, str] = {}  # These have a standard meaning, which the paper may have replaced.
        self._updates, self._since = updates, dict[str, int]()  # The second has the line of each definition.

    def reading(self, relation: Relation) -> Reading:
        source = tex_of((*relation.left, Atom("sign", relation.sign), *relation.right))
        blank = Reading(relation.place, source, "unread")
        try:
            if relation.obstacle or relation.sign not in SIGNS:
                raise UnreadError(relation.obstacle or f"{quoted((Atom('sign', relation.sign),))} makes no claim")
            if defined := self.names.defined(relation):
                return self._definition(blank, relation, *defined)
            return self._claim(blank, relation)
        except UnreadError as error:
            return replace(blank, reason=error.reason, advice=error.advice)
        except InputError as error:
            return replace(blank, reason=str(error).rstrip("."))
        except RecursionError:
            return replace(blank, reason="it is nested too deeply")
        finally:
            self._seen.add(relation)

    def _definition(self, blank: Reading, relation: Relation, name: Row, body: Row) -> Reading:
        if not name or any(atom.kind == "unknown" for atom in atoms_in(name)):
            raise UnreadError("what it defines could not be read")
        letters = self.names.parameters(name, body)
        spelling, meanings = with_holes(name, letters), self.names.meanings()
        try:
            if relation.caveat not in ("", CONTINUED) or not self._seen.issuperset(relation.premises):
                raise UnreadError(f"{quoted(name)} is defined only under a condition")
            expression = self.grammar.binding(*letters).expression(body)
            with meanings.binding(letters) as variables:
                text = meanings.of(expression).text
            if letters and not self.names.is_for_every_index(relation, spelling, letters, body):
                raise UnreadError(f"{quoted(name)} is defined here for only some of its indices")
            if any(entry.spelling == spelling for entry in meanings.entries):
                raise UnreadError(f"it updates {quoted(name)}, which therefore has more than one value")
        except UnreadError:
            self.definitions.refuse(spelling, name, relation.place)
            raise
        parameters = [variable.name for variable in variables]
        stem = name_for(with_holes(name, letters))
        label = unused_name(stem + "_" * is_argument_name(stem, "x"), {*meanings.taken, *parameters})
        doubt = self._doubt(relation, meanings, [text])
        if meanings.misfits:
            self.definitions.refuse(spelling, name, relation.place)
            return replace(blank, kind="misfit", text=f"{label} := {text}", reason=meanings.misfits[0], doubt=doubt)
        head = self.definitions.add(spelling, label, parameters, text, doubt and f"at {relation.place}, {doubt}")
        spellings, self._since[label] = self._spellings(meanings, [head]), relation.place.order
        return replace(blank, kind="definition", text=f"{head} := {text}", spellings=spellings)

    def _claim(self, blank: Reading, relation: Relation) -> Reading:
        meanings = self.names.meanings()
        if relation.sign in (":=", "=:"):
            name = relation.left if relation.sign == ":=" else relation.right
            free = self.names.free_indices(name) if isinstance(self.names.tried(name), UnreadError) else []
            shown = {own.letter for own in relation.ranges}
            relation = relation._replace(ranges=(*relation.ranges, *(Range(own) for own in free if own not in shown)))
        parts = claim_of(relation, self.grammar, meanings)
        text, premises = statement(*parts), self._premises(relation, meanings)
        self._doubt_what_may_define(relation, parts.left, parts.right, meanings)
        if meanings.misfits and any(map(self._may_be_equal_sizes, self.part.problem.assume)):
            meanings.doubts.append("its shapes do not fit as they are declared, but assume says that sizes are equal")
        problem = self._problem([text, *premises])
        reading = replace(blank, text=text, problem=problem, sides=(parts.left, parts.right), relation=parts.relation)
        reading = replace(reading, loops=parts.loops, premises=premises, spellings=self._spellings(meanings, [text]))
        reading = replace(reading, doubt=self._doubt(relation, meanings, [text]))
        if meanings.misfits:
            return replace(reading, kind="misfit", reason=meanings.misfits[0])
        prepare(Claim(text, assume=premises), problem, others=list(map(Claim, problem.values)), is_open=True)
        return replace(reading, kind="claim")

    def _doubt_what_may_define(self, relation: Relation, left: str, right: str, meanings: Meanings) -> None:
        name = {":=": left, "=:": right}.get(relation.sign, "").partition("[")[0]
        if name in self.part.problem.given:
            meanings.doubts.append(f"it defines {name}, which is declared as a given. Take it out of given")
        if relation.sign != "=" or not is_lone_name(relation.left):
            return
        is_primed = (
            relation.left[0].primes and left.endswith(".T") and (meanings.misfits or right != left.removesuffix(".T"))
        )
        is_number = left == "I" and (meanings.misfits or meanings.is_number(meanings.made(right)))
        if is_primed or is_number or left in ("T", "pi"):
            doubt = f"{quoted(relation.left)} may be a new name from {relation.place} on. Write := to define it"
            self._unsure[relation.left[0]] = doubt

    def _may_be_equal_sizes(self, hypothesis: Formula) -> bool:
        sizes = size_names(self.part.problem.given) | {"T", "n"}
        return len(sizes & hypothesis.names(self.part.problem.let)) > 0 and "==" in str(hypothesis)

    def _premises(self, relation: Relation, meanings: Meanings) -> tuple[str, ...]:
        """Those that can be read. One that defined a name is in force already."""
        texts = []
        for premise in relation.premises:
            text, own = None, self.names.meanings()
            with suppress(UnreadError):
                if premise.sign in SIGNS and not premise.obstacle:
                    parts = claim_of(premise, self.grammar, own)
                    text = None if parts.loops else statement(*parts)  # It may be meant index by index.
            if text is None or own.misfits:
                meanings.doubts.append("it depends on a premise that was not read")
            else:
                texts.append(text)
                meanings.doubts += own.doubts
        return tuple(texts)

    def _doubt(self, relation: Relation, meanings: Meanings, texts: Sequence[str]) -> str:
        inherited = [self.definitions.doubts.get(name, "") for name in self.definitions.used_by(texts)]
        atoms = {replace(atom, above=()) for atom in atoms_in(relation.left + relation.right)}
        unsure = [doubt for atom, doubt in self._unsure.items() if atom in atoms]
        since = {self.definitions.entries[name].spelling: self._since[name] for name in self.definitions.used_by(texts)}
        updated = [
            f"{quoted(row)} gets a new value at {place}"
            for row, place in self._updates
            if row in since and since[row] < place.order <= relation.place.order
        ]
        return next(filter(None, [relation.caveat, *meanings.doubts, *inherited, *unsure, *updated]), "")

    def _problem(self, texts: Sequence[str]) -> Problem:
        """The part's problem, with the definitions that these texts use. A normal column that is free is any column."""
        problem = self.part.problem
        let = {**problem.let, **{name: self.definitions.macros[name] for name in self.definitions.used_by(texts)}}
        free = {name for text in texts for name in Formula.of(text).names(let)}
        columns = {name: f"vector({size})" for name, size in self.part.normals.items() if name in free}
        return replace(problem, let=let, given={**problem.given, **columns})

    def _spellings(self, meanings: Meanings, texts: Sequence[str]) -> dict[str, str]:
        """Those of the step itself come last, and so win over another spelling of the same name."""
        defined = [self.definitions.entries[name] for name in self.definitions.used_by(texts)]
        entries = [*self.grammar.lexicon.declared(), *defined, *meanings.entries]
        return {entry.meaning: tex_of(entry.spelling) for entry in entries}
