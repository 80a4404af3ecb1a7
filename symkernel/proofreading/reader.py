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
    Definitions,
    is_call,
    is_lone_name,
    mentions,
    subscript_letters,
    with_holes,
)
from symkernel.proofreading.failures import RefusedNameError, UnreadError, notation_line, quoted
from symkernel.proofreading.grammar import Grammar
from symkernel.proofreading.lexicon import DECLARED, DECLARED_IN_A_PART, Lexicon
from symkernel.proofreading.meanings import Meanings
from symkernel.proofreading.naming import name_for
from symkernel.proofreading.notation import own_entries
from symkernel.proofreading.readings import Reading, statement
from symkernel.proofreading.suppositions import with_suppositions
from symkernel.tex.atoms import Atom, Row, atoms_in
from symkernel.tex.chains import relations_of
from symkernel.tex.layout import row_of
from symkernel.tex.papers import Paper
from symkernel.tex.relations import Range, Relation
from symkernel.tex.writing import tex_of

_CONTINUED = "its display opens with the sign, and was taken to continue the one before"


def readings(paper: Paper, declarations: Declarations) -> list[Reading]:
    relations = _relations_in(paper)
    limits.require(len(relations), limits.PAPER_STEPS, "the number of steps in the paper", "Split it.")
    starts = [part.start for part in declarations]
    places = [bisect_right(starts, relation.place.order) - 1 for relation in relations]
    readers = {}
    for place in set(places):
        own = [relation for relation, other in zip(relations, places) if other == place]
        readers[place] = _PartReader(declarations[place], own, relations)
    return with_suppositions([readers[place].reading(own) for own, place in zip(relations, places)], paper)


def _relations_in(paper: Paper) -> list[Relation]:
    """A display that opens with a sign continues the one before it, which may be a formula without any sign."""
    relations: list[Relation] = []
    last: Row = ()
    for display in paper.displays:
        own = relations_of(display)
        if own and not own[0].left and last:
            own[0] = own[0]._replace(left=last, caveat=own[0].caveat or _CONTINUED)
        relations += own
        last = row_of(display.tokens) if not own else () if own[-1].obstacle else own[-1].right
        last = last[:-1] if last and last[-1].is_sign(",", ".") else last
    return relations


def _sides(relations: Sequence[Relation]) -> list[Row]:
    return [side for relation in relations for side in (relation.left, relation.right)]


class _PartReader:
    """Reads the steps of one part of a paper. Its definitions end with it."""

    def __init__(self, part: Part, own: Sequence[Relation], everywhere: Sequence[Relation]) -> None:
        rows = {DECLARED: _sides(everywhere), DECLARED_IN_A_PART: _sides(own)}
        lexicon = Lexicon([*own_entries(part.names, part.notation, part.problem, rows), *part.notation])
        self.part, self.grammar, self.definitions = part, Grammar(lexicon), Definitions(lexicon)
        self._seen: set[Relation] = set()

    def reading(self, relation: Relation) -> Reading:
        source = tex_of((*relation.left, Atom("sign", relation.sign), *relation.right))
        blank = Reading(relation.place, source, "unread")
        try:
            if relation.obstacle or relation.sign not in SIGNS:
                raise UnreadError(relation.obstacle or f"{quoted((Atom('sign', relation.sign),))} makes no claim")
            if defined := self._defined(relation):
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

    def _meanings(self) -> Meanings:
        macros = self.definitions.macros
        return Meanings(self.part.elaborator(macros), self.part.taken.union(macros), has_points=self.part.has_points)

    def _tried(self, row: Row, bound: Sequence[Atom] = ()) -> Meanings | UnreadError:
        """What came of reading the row, with these letters as indices."""
        try:
            expression = self.grammar.binding(*bound).expression(row)
            with (meanings := self._meanings()).binding(bound):
                meanings.of(expression)
        except UnreadError as error:
            return error
        return meanings

    def _free_indices(self, row: Row) -> list[Atom]:
        return [letter for letter in subscript_letters(row) if not self.grammar.knows(letter)]

    def _is_declared(self, row: Row) -> bool:
        """Whether it has a plain meaning already, as it stands or for each value of its subscripts."""
        own = self._free_indices(row)
        outcomes = [self._tried(row, bound) for bound in ([], *[own] * bool(own))]
        return any(isinstance(found, Meanings) and not found.misfits and not found.doubts for found in outcomes)

    def _defined(self, relation: Relation) -> tuple[Row, Row] | None:
        """The name that the step defines, and the expression."""
        sides = [(relation.left, relation.right), (relation.right, relation.left)]
        if relation.sign in (":=", "=:"):
            name, body = sides[relation.sign == "=:"]
            is_standard = len(name) == 1 and name[0].kind == "letter" and not self.grammar.lexicon.best(name, 0, ())
            is_primed = is_lone_name(name) and name[0].primes and not self._is_spelt(name)
            is_again = self.definitions.has(with_holes(name, self._free_indices(name))) or self.definitions.has(name)
            return (name, body) if is_standard or is_primed or is_again or not self._is_declared(name) else None
        if relation.sign not in ("=", r"\equiv", r"\doteq") or (relation.caveat not in ("", _CONTINUED)):
            return None
        if is_call(relation.left) and self._is_new_name(relation.left[:1]) and self._is_new(relation.left):
            name = relation.left
            advice = notation_line("…", name)
            raise UnreadError(f"{quoted(name)} is not declared. Write := to define it, or give its meaning", advice)
        # An equation such as P^2 = P is about its letter, and leaves that to be defined later.
        named = ((name, body) for name, body in sides if self._is_new_name(name) and not mentions(body, name[0]))
        return next(named, None)

    def _is_spelt(self, row: Row) -> bool:
        return any(entry.spelling == row for entry, _ in self.grammar.lexicon.candidates(row, 0))

    def _is_new_name(self, row: Row) -> bool:
        return is_lone_name(row) and self._is_new(row)

    def _is_new(self, row: Row) -> bool:
        outcomes = [self._tried(row), self._tried(row, self._free_indices(row))]
        return all(isinstance(own, UnreadError) and not isinstance(own, RefusedNameError) for own in outcomes)

    def _definition(self, blank: Reading, relation: Relation, name: Row, body: Row) -> Reading:
        if not name or any(atom.kind == "unknown" for atom in atoms_in(name)):
            raise UnreadError("what it defines could not be read")
        # A subscript is a parameter only where the expression cannot be read without it.
        in_body = {atom.bare for atom in atoms_in(body)}
        is_plain = isinstance(self._tried(body), Meanings)
        letters = [] if is_plain else [letter for letter in self._free_indices(name) if letter in in_body]
        spelling, meanings = with_holes(name, letters), self._meanings()
        try:
            if relation.caveat not in ("", _CONTINUED) or not self._seen.issuperset(relation.premises):
                raise UnreadError(f"{quoted(name)} is defined only under a condition")
            expression = self.grammar.binding(*letters).expression(body)
            with meanings.binding(letters) as variables:
                text = meanings.of(expression).text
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
        spellings = self._spellings(meanings, [head])
        return replace(blank, kind="definition", text=f"{head} := {text}", spellings=spellings)

    def _claim(self, blank: Reading, relation: Relation) -> Reading:
        meanings = self._meanings()
        if relation.sign in (":=", "=:"):
            name = relation.left if relation.sign == ":=" else relation.right
            free = self._free_indices(name) if isinstance(self._tried(name), UnreadError) else []
            shown = {own.letter for own in relation.ranges}
            relation = relation._replace(ranges=(*relation.ranges, *(Range(own) for own in free if own not in shown)))
        parts = claim_of(relation, self.grammar, meanings)
        text, premises = statement(*parts), self._premises(relation, meanings)
        if not meanings.misfits:
            self._doubt_what_may_define(relation, parts.left, parts.right, meanings)
        elif any(self._may_be_equal_sizes(own) for own in self.part.problem.assume):
            meanings.doubts.append("its shapes do not fit as they are declared, but assume says that sizes are equal")
        elif relation.sign == "=" and is_lone_name(relation.left) and relation.left[0].primes:
            meanings.doubts.append(f"{quoted(relation.left)} may be a new name. Write := to define it")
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
        if relation.sign == "=" and left in ("T", "pi"):
            meanings.doubts.append(f"{left} has its standard meaning, but may be a new name. Write := to define it")

    def _may_be_equal_sizes(self, hypothesis: Formula) -> bool:
        sizes = size_names(self.part.problem.given) | {"T", "n"}
        return len(sizes & hypothesis.names(self.part.problem.let)) > 0 and "==" in str(hypothesis)

    def _premises(self, relation: Relation, meanings: Meanings) -> tuple[str, ...]:
        """Those that can be read. One that defined a name is in force already."""
        texts = []
        for premise in relation.premises:
            text, own = None, self._meanings()
            with suppress(UnreadError):
                if premise.sign in SIGNS and not premise.obstacle:
                    text = statement(*claim_of(premise, self.grammar, own))
            if text is None or own.misfits:
                meanings.doubts.append("it depends on a premise that was not read")
            else:
                texts.append(text)
                meanings.doubts += own.doubts
        return tuple(texts)

    def _doubt(self, relation: Relation, meanings: Meanings, texts: Sequence[str]) -> str:
        inherited = [self.definitions.doubts.get(name, "") for name in self.definitions.used_by(texts)]
        return next(filter(None, [relation.caveat, *meanings.doubts, *inherited]), "")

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
